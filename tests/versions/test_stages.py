"""A stage's version changes whenever its output may, and with nothing else."""

import json
import shutil
import sys
from importlib import metadata
from pathlib import Path

import grimp
import pytest

import sameas
from sameas.core.versions import STAGES
from sameas.text.kinds import KINDS
from tests.support import command
from tests.versions.outputs import DOCUMENTS, digest_of_output
from tests.versions.pin import PINS, must_raise

DOWNLOADS = "NER_EXTRACTOR", "EMBEDDING", "LOOKALIKES"


@pytest.mark.parametrize(
    "stage", [pytest.param(s, marks=[pytest.mark.slow] * (s in DOWNLOADS)) for s in STAGES]
)
def test_an_output_changes_only_with_its_number(stage):
    pin = json.loads(PINS.read_text()).get(stage, {})
    assert pin.get("number") == STAGES[stage].number, "Run `python -m tests.versions.pin`."
    assert digest_of_output(stage) == pin["output"], must_raise(stage)


def test_every_reader_has_an_input():
    assert {KINDS[file.suffix] for file in DOCUMENTS} == set(KINDS.values())


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("sameas", include_external_packages=True, cache_dir=None)


@pytest.fixture(scope="module")
def distributions():
    return metadata.packages_distributions()


def libraries_of(stage):
    return {*stage.libraries, *(name for used in stage.uses for name in libraries_of(used))}


# These fetch, select or serialise, and shape no output.
INERT = {"filelock", "huggingface-hub", "httpx", "msgspec", "openai", "pathspec", "platformdirs"}
CODE = {
    "REDACTION": "text.redaction",
    "READING": "text.readers text.chunking extract.links extract.structure",
    "CONVERSION": "models.convert",
    "EMBEDDING": "models.embedder",
    "RULES_EXTRACTOR": "extract.rules",
    "LLM_EXTRACTOR": "extract.llm.validation extract.llm.passages",
    "NER_EXTRACTOR": "models.token_classifier",
    "ANALYSIS": "graph.network graph.profile",
    "SEARCH_INDEX": "search.terms",
}


@pytest.mark.parametrize("stage", CODE)
def test_a_stage_lists_the_libraries_that_it_imports(stage, imports, distributions):
    upstream = {
        module
        for root in CODE[stage].split()
        for module in imports.find_upstream_modules(f"sameas.{root}", as_package=True)
    }
    outside = {m for m in upstream if not m.startswith("sameas")} - sys.stdlib_module_names
    used = {distributions[module][0].lower().replace("_", "-") for module in outside}
    assert used - INERT <= libraries_of(STAGES[stage])


def test_every_library_that_is_listed_is_installed():
    assert all(metadata.version(name) for stage in STAGES.values() for name in stage.libraries)


def test_editing_comments_extracts_nothing_again(tmp_path):
    def commented(source, target):
        if source.endswith((".py", ".toml")):
            Path(target).write_bytes(Path(source).read_bytes() + b"# A comment.\n")
        else:
            Path(target).symlink_to(source)

    def ingest(**env):
        options = "--extractor=rules", "--workers=0", "--json"
        return json.loads(command("ingest", DOCUMENTS[0], *options, cwd=tmp_path, env=env).stdout)

    package, no_bytecode = Path(sameas.__file__).parent, shutil.ignore_patterns("__pycache__")
    shutil.copytree(package, tmp_path / "edited/sameas", False, no_bytecode, commented)
    first, second = ingest(), ingest(PYTHONPATH=str(tmp_path / "edited"))
    assert (first["extracted"], second["extracted"], second["version"]) == (1, 0, first["version"])
