"""The `llm` extractor in a store, against a scripted endpoint."""

import json
import re

import pytest

from sameas import SameasError
from sameas.cli.file_report import print_files
from sameas.models.endpoint import rate_limit
from sameas.store.answers import answers_of, documents_with_answers
from tests.api.test_removing import everything_stored
from tests.endpoints import completion, fault, in_turn, scripted_endpoint
from tests.support import command

NOTHING = {"entities": [], "relations": []}
EIGHT = {f"d{n}": f"Acme uses Tool{n}." for n in range(8)}
LONG = " ".join(f"Sentence number {n} says that Acme uses Tool{n}." for n in range(200))


def passage_of(request):
    return request["messages"][-1]["content"]


def read_faithfully(request):
    """Both ends of each "A uses B", and each address."""
    pairs = re.findall(r"(\w+) uses (\w+)", passage_of(request))
    names = [*(name for pair in pairs for name in pair), *re.findall(r"\w+@\w+\.org", str(request))]
    entities = [{"name": name, "type": "product"} for name in names]
    relations = [{"source": a, "type": "USES", "target": b} for a, b in pairs]
    return completion({"entities": entities, "relations": relations})


class Model:
    def __init__(self, project):
        self.project, self.reply = project, read_faithfully

    def ingest(self, options=None, **texts):
        self.requests.clear()
        llm = {"extractor": "llm", "endpoint": self.url, "model": "scripted"}
        return self.project.ingest(llm | (options or {}), **texts)

    def passages(self):
        return sorted(map(passage_of, self.requests))


@pytest.fixture
def model(project):
    model = Model(project)
    with scripted_endpoint(lambda request: model.reply(request)) as (model.url, model.requests):
        yield model


def test_one_request_gives_entities_and_edges_and_is_not_repeated(project, model):
    report = model.ingest(a="Acme uses Redis.")
    assert (report.totals.entities, report.totals.edges) == (2, 1)
    [request] = model.requests
    entity = request["response_format"]["json_schema"]["schema"]["properties"]["entities"]["items"]
    assert "organisation" in entity["properties"]["type"]["enum"]
    assert model.ingest().version == report.version
    assert project.store.verify().identical
    assert model.requests == []


def test_an_edit_asks_only_about_its_passage_and_equals_a_rebuild(project, model):
    model.ingest(a=LONG)
    passages = len(model.requests)
    model.ingest(a=LONG.replace("Tool100.", "Kestrel, and a good many other things."))
    assert 1 <= len(model.requests) <= 2 < passages
    settings = {"extractor": "llm", "endpoint": model.url, "model": "scripted"}
    assert "Kestrel" in project.entities()
    assert project.export() == project.rebuild(project.ledger(), **settings)


def test_another_model_or_vocabulary_is_asked_afresh_but_not_for_new_terms(project, model):
    schema = project.root / "schema.toml"
    model.ingest(a="Acme uses Redis. So does Globex.")
    model.ingest({"model": "another"})
    assert [request["model"] for request in model.requests] == ["another"]
    schema.write_text("[types.product]")
    model.ingest({"schema": schema})
    assert len(model.requests) == 1
    schema.write_text("[types.product]\nterms = ['Globex']")
    model.ingest({"schema": schema})
    assert model.requests == []
    assert set(project.entities()) == {"Acme", "Redis", "Globex"}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        pytest.param(completion(""), "empty answer", id="empty"),
        pytest.param((200, {"choices": []}), "empty answer", id="no-choice"),
        pytest.param(completion(NOTHING), "found no name", id="empty-lists"),
        pytest.param(completion('{"entities": [', "length"), "cut its answer off", id="cut-off"),
        pytest.param(completion("Sure! Here it is."), "malformed", id="prose"),
        pytest.param(completion({}), "malformed", id="no-lists"),
        pytest.param((400, {}), "answered 400", id="refused"),
    ],
)
@pytest.mark.sqlite_file
def test_a_bad_answer_fails_its_document_and_keeps_the_last_version(project, model, reply, cause):
    model.ingest(a="Acme uses Redis.")
    model.reply = lambda asked: reply if "Acme" in passage_of(asked) else read_faithfully(asked)
    report = model.ingest(a="Acme uses Kafka.", b="Hooli uses Nginx.")
    [problem] = report.problems
    assert (problem.document, problem.outcome, report.added) == ("docs/a.md", "failed", 1)
    assert cause in problem.reason
    assert set(project.entities()) == {"Acme", "Redis", "Hooli", "Nginx"}

    model.reply = read_faithfully
    assert model.ingest().failed == 0
    assert model.passages() == ["Acme uses Kafka."]
    assert set(project.entities()) == {"Acme", "Kafka", "Hooli", "Nginx"}


def test_a_text_that_no_longer_names_anything_may_be_empty(project, model):
    model.ingest(a="Acme uses Redis.")
    assert model.ingest(a="It rained.").failed == 0
    assert project.entities() == {}


def test_the_answers_before_a_failure_are_not_asked_for_twice(model):
    model.reply = lambda asked: (400, {}) if "Tool199" in str(asked) else read_faithfully(asked)
    assert model.ingest(a=LONG).failed == 1
    model.reply = read_faithfully
    assert model.ingest().added == 1
    assert ["Tool199" in passage for passage in model.passages()] == [True]


def test_an_endpoint_that_refuses_the_key_is_not_asked_about_every_document(model):
    model.reply = lambda _: (401, {})
    report = model.ingest(**EIGHT)
    assert (report.failed, len(model.requests)) == (8, 3)
    assert all("SAMEAS_API_KEY" in problem.reason for problem in report.problems)


@pytest.mark.sqlite_file
def test_three_like_refusals_stop_the_asking_and_each_document_says_why(model, capsys):
    model.reply = lambda _: fault(400, f"This model is retired. Request {len(model.requests)}")
    report = model.ingest(**EIGHT)
    assert (report.failed, len(model.requests)) == (8, 3)
    assert all("400 (This model is retired." in problem.reason for problem in report.problems)
    print_files(report)
    assert capsys.readouterr().out.count("retired") == 4


@pytest.mark.sqlite_file
@pytest.mark.parametrize(
    "replies",
    [
        pytest.param([fault(400, f"Bad {word}") for word in "abababa"], id="unlike"),
        pytest.param([fault(400, "Filtered", code="content_filter")] * 7, id="of-the-texts"),
    ],
)
def test_other_refusals_do_not_stop_it(model, replies):
    model.reply = in_turn(*replies, completion(NOTHING))
    report = model.ingest(**EIGHT)
    assert (report.failed, report.added) == (7, 1)


@pytest.mark.sqlite_file
def test_three_documents_that_always_fail_do_not_keep_the_rest_out(model):
    def reply(asked):
        return fault(400, "No") if re.search("Tool[012]", str(asked)) else read_faithfully(asked)

    model.reply = reply
    assert model.ingest(**EIGHT).added == 0
    assert model.ingest().added == 5


@pytest.mark.sqlite_file
def test_a_rate_limit_fails_no_document(model, caplog):
    def reply(asked):
        limited = fault(429, "Slow down", {"Retry-After": "0.01"})
        return limited if len(model.requests) % 7 else read_faithfully(asked)

    model.reply = reply
    report = model.ingest(**EIGHT)
    assert (report.failed, report.added) == (0, 8)
    assert caplog.text.count("Slowed by the rate limit") == 1


@pytest.mark.sqlite_file
def test_a_limit_that_never_lifts_stops_the_run_and_keeps_its_answers(project, model, monkeypatch):
    monkeypatch.setattr(rate_limit, "_PATIENCE_SECONDS", 0)
    model.reply = in_turn(completion(NOTHING), fault(429, "Tomorrow", {"Retry-After": "0.001"}))
    with pytest.raises(SameasError, match=r"has not lifted.*Tomorrow"):
        model.ingest(**EIGHT)
    model.reply = read_faithfully
    report = model.ingest()
    assert (report.version, report.added, len(model.requests)) == (1, 8, 7)


def test_a_schema_that_cannot_be_applied_is_not_frozen(project, model):
    model.ingest(a="Acme uses Redis.")
    before, schema = project.export(), project.root / "schema.toml"
    schema.write_text("[types.product]")
    model.reply = lambda _: completion("")
    with pytest.raises(SameasError, match=r"docs/a\.md.*empty answer"):
        project.store.freeze_schema(schema, workers=0)
    assert not project.store.schema().frozen
    assert project.export() == before


def test_purge_erases_the_answers_about_every_version(project, model):
    model.ingest(a="Acme uses Zanzibar.", b="Acme uses Redis.")
    model.ingest(a="Acme uses Quixote.")
    assert b"quixote" in everything_stored(project)
    project.store.purge("a.md")
    assert not re.search(b"zanzibar|quixote", everything_stored(project))
    with project.store.reading() as tx:
        assert documents_with_answers(tx) == {"docs/b.md"}


def test_answers_go_with_a_removed_document(project, model):
    model.ingest(a="Acme uses Kafka.", b="Acme uses Redis.")
    model.ingest(a=None)
    with project.store.reading() as tx:
        assert documents_with_answers(tx) == {"docs/b.md"}


def test_tighter_redaction_erases_the_answers(project, model):
    address = "quixote@example.org"
    model.ingest(a=f"Acme uses Redis. Write to {address}.")
    with project.store.reading() as tx:
        assert address in str(answers_of(tx, "docs/a.md"))
    model.ingest({"redact": ["emails"]})
    assert address not in str(model.requests)
    assert b"quixote" not in everything_stored(project)
    assert set(project.entities()) == {"Acme", "Redis"}


@pytest.mark.sqlite_file
@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({"extractor": "llm"}, "no default endpoint"),
        ({"extractor": "llm", "endpoint": "localhost:1", "model": "m"}, "base URL"),
        ({"extractor": "rules", "endpoint": "localhost:1"}, "Add --extractor llm"),
    ],
)
def test_settings_that_cannot_work_are_refused(project, options, fix):
    with pytest.raises(SameasError, match=fix):
        project.ingest(options, a="Acme")


@pytest.mark.slow
@pytest.mark.sqlite_file
def test_the_command_keeps_the_endpoint_but_not_the_key(project, model):
    project.write(a="Acme uses Redis.")
    llm = ("--extractor", "llm", "--endpoint", model.url, "--model", "scripted")
    command("ingest", "docs", *llm, cwd=project.root, env={"SAMEAS_API_KEY": "open-sesame"})
    assert model.requests[0]["authorization"] == "Bearer open-sesame"
    assert b"open-sesame" not in everything_stored(project)

    before = project.export()
    project.write(a="Acme uses Kafka.")
    model.reply = lambda _: completion("{", "length")
    done = command("ingest", "docs", "--json", cwd=project.root)
    assert (done.returncode, json.loads(done.stdout)["failed"]) == (1, 1)
    assert project.export() == before
