import json
import random
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from sameas.api.components import ComponentMetadata, EntityResolver
from sameas.core.errors import SameasError
from sameas.models.embedder import load_embedder

REVIEWS = "Reviews code for quality, security and maintainability."
REVIEWS_TOO = "Reviews source code for quality, security issues and maintainability."
BAKES = "Plans weekly meals and writes a shopping list for the family."


@pytest.fixture(scope="module")
def model():
    return load_embedder()


@pytest.fixture(params=["with the model", "fuzzy only"])
def resolver(request, model):
    return EntityResolver(model if request.param == "with the model" else None)


def component(name, description=REVIEWS, component_type="agent", id=None, **fields):
    return ComponentMetadata(
        id=id or name, name=name, component_type=component_type, description=description, **fields
    )


@pytest.mark.parametrize(("left", "right", "merged"), [
    pytest.param("code-reviewer", "code-reviewer", True, id="same name"),
    pytest.param("code-reviewer", "code_reviewer", True, id="separators"),
    pytest.param("code-reviewer", "Reviewer: Code", True, id="order and case"),
    pytest.param("code-reviewer", "code-review", True, id="ending"),
    pytest.param("code-reviewer", "pr-checker", False, id="unlike names"),
    pytest.param("python2-reviewer", "python3-reviewer", False, id="numbers"),
    pytest.param("code-reviewer", "code-reviewer-2", False, id="one number"),
    pytest.param("c++-reviewer", "c#-reviewer", False, id="symbols"),
    pytest.param("rust-code-reviewer", "ruby-code-reviewer", False, id="a word exchanged"),
    pytest.param("csv-to-json", "json-to-csv", False, id="direction"),
    pytest.param("queue-purge", "queue-purge-all", False, id="a word added"),
    pytest.param("mail-automation", "mail-calendar-automation", False, id="a word inserted"),
    pytest.param("sync-job-runner", "async-job-runner", False, id="opposites"),
    pytest.param("", "", False, id="no names"),
])  # fmt: skip
def test_names_with_like_descriptions(resolver, left, right, merged):
    found = resolver.resolve([component(left), component(right, REVIEWS_TOO)])
    assert len(found) == (1 if merged else 2)


def test_a_copy_under_another_prefix_merges(resolver):
    assert (
        len(
            resolver.resolve(
                [component(f"{kit}-code-quality-reviewer") for kit in ("base", "main")]
            )
        )
        == 1
    )


def test_a_copied_description_does_not_make_a_narrower_component_the_wider_one(resolver):
    both = [component("volume-snapshot"), component("volume-snapshot-delete")]
    assert resolver.resolve(both) == both


def test_an_agent_and_a_skill_of_one_name_stay_two(resolver):
    both = [component("code-reviewer"), component("code-reviewer", component_type="skill")]
    assert resolver.resolve(both) == both


@pytest.mark.parametrize("name", ["code-reviewer", "code-review"])
def test_unlike_descriptions_keep_like_names_apart(model, name):
    both = [component("code-reviewer"), component(name, BAKES)]
    assert EntityResolver(model).resolve(both) == both
    assert len(EntityResolver().resolve(both)) == 1
    assert len(EntityResolver(model, embedding_threshold=0).resolve(both)) == 1


def test_the_fuzzy_threshold_decides_what_is_compared():
    both = [component("code-reviewer"), component("code-review")]
    assert EntityResolver(fuzzy_threshold=95).resolve(both) == both


def test_nothing_gives_nothing(resolver):
    assert resolver.resolve([]) == []


def test_without_duplicates_the_order_is_kept(resolver):
    unlike = [component(name) for name in ("zebra", "apple", "mango")]
    assert resolver.resolve(unlike) == unlike


def test_like_names_do_not_chain():
    chain = [component(name) for name in ("pro-rust-api-tester", "rust-api-tester", "api-tester")]
    assert [len(EntityResolver().resolve(chain[at : at + 2])) for at in (0, 1)] == [1, 1]
    assert len(EntityResolver().resolve(chain)) == 2


def test_the_richest_survives_with_all_tags_all_tools_and_the_latest_date(resolver):
    class Listed(ComponentMetadata):
        stars: int

    def listed(stars, *args, **fields):
        return Listed(stars=stars, **component(*args, **fields).model_dump())

    latest = datetime(2025, 6, 1)
    given = [
        listed(1, "code_reviewer", tags=["a", "b"], tools=["Grep"], last_updated=latest),
        listed(2, "planner", BAKES),
        listed(3, "code-reviewer", REVIEWS_TOO, tags=["c", "a"], tools=["Read"]),
        listed(4, "Code Reviewer", last_updated=datetime(2024, 1, 1, tzinfo=UTC)),
    ]
    before = [each.model_copy(deep=True) for each in given]
    united = {"tags": ["c", "a", "b"], "tools": ["Read", "Grep"], "last_updated": latest}
    assert resolver.resolve(given) == [listed(3, "code-reviewer", REVIEWS_TOO, **united), given[1]]
    assert given == before


@pytest.mark.parametrize("option", [{"fuzzy_threshold": 101}, {"embedding_threshold": 85}])
def test_a_threshold_out_of_range_is_refused(option):
    with pytest.raises(SameasError, match=next(iter(option))):
        EntityResolver(**option)


def test_fuzzy_only_needs_no_fastembed():
    code = (
        "import sys; sys.modules['fastembed'] = None;"
        "from sameas.api.components import EntityResolver; EntityResolver().resolve([])"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_order_of_a_real_catalogue_changes_no_component(shared):
    with (shared / "data/components.jsonl").open(encoding="utf-8") as lines:
        given = [ComponentMetadata(**json.loads(line)) for line in lines]
    shuffled = random.Random(0).sample(given, len(given))
    first, second = ({c.id: c for c in EntityResolver().resolve(cs)} for cs in (given, shuffled))
    assert first == second
    assert len(first) < len(given)


@pytest.mark.parametrize(("left", "right", "count"), [
    ("nestjs-expert", "nextjs-expert", 2),
    ("java-developer", "javascript-developer", 2),
    ("create-pr", "create-prd", 2),
    ("code-review", "code-reviewer", 1),
    ("write-test", "write-tests", 1),
    ("debug-helper", "debugger-helper", 1),
])  # fmt: skip
def test_a_short_word_may_be_inflected_but_not_respelled(left, right, count):
    both = [
        ComponentMetadata(id=name, name=name, component_type="agent", description=f"About {name}.")
        for name in (left, right)
    ]
    assert len(EntityResolver().resolve(both)) == count
