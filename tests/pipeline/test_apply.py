"""What `apply` does for one source it does for all."""

import json

import pytest
from sqlalchemy import Engine, event

import sameas
from sameas import Mention, SameasError
from sameas.core.evidence import Evidence
from sameas.matching.records.roles import assign_roles
from sameas.pipeline.apply import apply
from sameas.sources.protocol import Edition, Source, WriteBack
from sameas.store.documents import StoredSource
from tests.api.test_judging import Scripted
from tests.api.test_removing import everything_stored
from tests.graphs import write_graphml
from tests.support import Project

DOUBTFUL = {"Tellmark Insurance": "It raised its premiums.", "Tellmark": "It raised them again."}
DOUBTFUL["Tellmark Shipping"] = "It bought a ferry."
WITH_ADDRESSES = {
    "Ash": "Write to ida@example.com. Or call. Birch has the key.",
    "Birch": "Ask tom@example.com.",
    "Desk of eve@example.com": "It is upstairs.",
}


def as_files(project, things, **options):
    texts = {f"{at}": f"[{name}|org]: {said}" for at, (name, said) in enumerate(things.items())}
    return project.ingest(options, **texts)


def facts(things):
    first = next(iter(things))
    return [
        {
            "id": at,
            "text": f"{name}: {said}",
            "entities": [{"name": name, "type": "org"}, {"name": first, "type": "org"}],
            "relations": [{"source": name, "type": "KNOWS", "target": first}],
        }
        for at, (name, said) in enumerate(things.items())
    ]


def as_facts(project, things, **options):
    return project.store.add(facts(things), **options)


def as_table(project, things, **options):
    rows = [{"name": name, "type": "org", "doc": at} for at, name in enumerate(things)]
    texts = {at: f"{name}: {said}" for at, (name, said) in enumerate(things.items())}
    out = project.root / "out.csv"
    return project.store.resolve(rows, documents=texts, out=out, **options).report


def as_graph(project, things, **options):
    nodes = {name: {"type": "org", "description": said} for name, said in things.items()}
    edges = [(name, next(iter(things)), {"description": said}) for name, said in things.items()]
    file = write_graphml(project.root / "g.graphml", nodes, edges[1:], "directed")
    return project.store.resolve_graph(file, project.root / "out.graphml", **options)


every_source = pytest.mark.parametrize("run", [as_files, as_facts, as_table, as_graph])


@every_source
def test_a_judge_joins_a_doubtful_pair(project, run):
    judge = Scripted("Tellmark", "Tellmark Insurance")
    assert run(project, DOUBTFUL, judge=judge).judged.same == 1
    assert [step.rule for step in project.store.explain(*judge.same).steps] == ["judge"]
    judge.asked.clear()
    assert run(project, DOUBTFUL, judge=judge).version == 1
    assert not judge.asked


def test_a_judge_sees_the_sentences_of_a_stored_name_and_of_a_new_one(project):
    project.ingest(a="[Tellmark Insurance|org] rose.", b="[Tellmark Shipping|org] sank.")
    judge = Scripted("Tellmark", "Tellmark Insurance")
    project.ingest({"judge": judge}, c="[Tellmark|org] rose again.")
    assert {side.name: side.examples for pair in judge.asked for side in pair} == {
        "Tellmark": ("[Tellmark|org] rose again.",),
        "Tellmark Insurance": ("[Tellmark Insurance|org] rose.",),
        "Tellmark Shipping": ("[Tellmark Shipping|org] sank.",),
    }
    assert project.entities()["Tellmark Insurance"] == judge.same


@every_source
def test_a_dry_run_reports_the_run_and_changes_nothing(project, run):
    project.store.add({"id": 1, "entities": [{"name": "Elm"}]}, source="other")
    before, ledger, judge = project.export(), project.ledger().read_bytes(), Scripted()
    assert run(project, DOUBTFUL, dry_run=True, judge=judge).version == 2
    assert (project.export(), project.ledger().read_bytes()) == (before, ledger)
    assert not judge.asked
    assert not list(project.root.glob("out.*"))
    assert run(project, DOUBTFUL).version == 2


@every_source
def test_a_dry_run_creates_no_store(project, run):
    assert run(project, DOUBTFUL, dry_run=True).version == 1
    assert not project.store.exists()


def test_a_dry_run_stores_nothing_that_the_store_redacts(project):
    project.ingest({"redact": ["emails"]}, a="[Ash] is at ida@example.com.")
    with pytest.raises(SameasError, match="cannot loosen"):
        project.ingest({"redact": ["none"], "dry_run": True})


@every_source
def test_progress_runs_from_nothing_to_all(project, run):
    calls = []
    run(project, DOUBTFUL, progress=lambda *call: calls.append(call))
    total = calls[0][1]
    assert total > 0
    assert (calls[0], calls[-1]) == ((0, total), (total, total))
    assert calls == sorted(calls)


@pytest.mark.parametrize("has_store", [True, False])
def test_the_progress_of_a_table_follows_its_matching(project, has_store):
    shares = []
    resolve = project.store.resolve if has_store else sameas.resolve
    resolve(list(DOUBTFUL), progress=lambda done, total: shares.append(done / total))
    assert len([share for share in shares if 0.1 < share < 0.9]) > 3


def test_the_roles_of_a_tables_columns_are_worked_out_once(project, monkeypatch):
    calls = []

    def counted(*arguments):
        calls.append(arguments)
        return assign_roles(*arguments)

    monkeypatch.setattr("sameas.matching.records.table.assign_roles", counted)
    monkeypatch.setattr("sameas.matching.records.table._last_roles", {})
    rows = [{"name": "Ida Roe", "email": email} for email in ("ida@roe.org", "i.roe@lund.se")]
    project.store.resolve(rows)
    assert len(calls) == 1
    project.store.resolve([*rows, {"name": "Abe Poe", "email": "abe@poe.org"}])
    assert len(calls) == 2


@every_source
def test_redacting_what_is_stored_equals_redacting_at_once(project, run):
    run(project, WITH_ADDRESSES)
    version = project.store.ingest(
        project.folder, extractor=project.extractor, workers=0, redact=["emails"]
    ).version
    assert b"example.com" not in everything_stored(project)
    assert {"Ash", "Birch"} <= set(project.entities())
    assert run(project, WITH_ADDRESSES).version == version


def test_a_name_that_is_only_in_a_secret_is_not_stored(project):
    secret = "Tr0ub4dor-x9"
    relations = [{"source": name, "type": "OPENS", "target": "Vault"} for name in (secret, "Ash")]
    project.store.add({"id": 1, "text": f"Ash has password={secret}", "relations": relations})
    assert set(project.entities()) == {"Ash", "Vault"}
    assert len(project.records("edges")) == 1
    assert b"tr0ub4dor" not in everything_stored(project)


def test_a_name_that_is_also_outside_a_secret_stays(project):
    text = "Ida is at Ida@example.com."
    project.store.add({"id": 1, "text": text, "entities": [{"name": "Ida"}]}, redact=["emails"])
    assert project.records("documents")[0]["text"] == "Ida is at [redacted]."
    assert set(project.entities()) == {"Ida"}


def test_looser_redaction_restores_facts_once_their_file_reads_again(project):
    file = project.folder / "a.facts.jsonl"
    line = json.dumps({"id": 1, "text": "Ask ida@example.com.", "entities": [{"name": "Ash"}]})
    for content, redact in ((line, "emails"), ("{", "none"), (line, None)):
        file.write_text(content)
        project.ingest({"redact": redact})
    assert "ida@example.com" in project.records("documents")[0]["text"]


def test_an_unknown_option_is_refused(project):
    with pytest.raises(TypeError, match="dryrun"):
        project.store.add(facts(DOUBTFUL), dryrun=True)


class Listed(Source):
    """All that a new source needs."""

    kind = "list"

    def __init__(self, *names, gone=None, write_back=None):
        self.names, self.gone, self.write_back = names, gone, write_back

    def read(self, tx, run):
        documents = {f"list/{name}": Evidence(mentions=(Mention(name),)) for name in self.names}
        return Edition(StoredSource("list", self.kind, ""), documents, self.gone)

    def report(self, applied, run):
        return {found.name.spelling: entity.id for found, entity in applied.mentions()}


def test_a_source_says_what_is_gone(project):
    ids = apply(project.store, Listed("Ash", "ash", "Birch", "Elm"), {})
    assert ids["Ash"] == ids["ash"] != ids["Birch"]
    assert apply(None, Listed("Ash", "ash", "Birch", "Elm"), {}) == ids
    apply(project.store, Listed("Fir", gone=["list/Birch"]), {})
    assert set(project.entities()) == {"Ash", "Elm", "Fir"}
    apply(project.store, Listed("Elm"), {})
    assert set(project.entities()) == {"Elm"}


@pytest.mark.parametrize(("before_commit", "kept"), [(True, {"Ash"}), (False, {"Birch"})])
def test_a_write_back_that_fails_undoes_the_run_if_it_goes_first(project, before_commit, kept):
    def fail(report):
        raise SameasError("The disk is full.")

    apply(project.store, Listed("Ash"), {})
    with pytest.raises(SameasError, match="full"):
        apply(project.store, Listed("Birch", write_back=WriteBack(fail, before_commit)), {})
    assert set(project.entities()) == kept


def steps_of(change):
    """How many steps SQLite's virtual machine takes for the change, in tens."""
    steps = []

    def count(connection, *_):
        connection.connection.driver_connection.set_progress_handler(lambda: steps.append(1), 10)

    event.listen(Engine, "before_cursor_execute", count)
    try:
        change()
    finally:
        event.remove(Engine, "before_cursor_execute", count)
    return len(steps)


def add_one(project):
    project.store.add({"id": 1, "text": "Part 2", "entities": [{"name": "Part 2"}]})


def add_with_a_judge(project):
    project.store.add({"id": "new", "entities": [{"name": "Tellmark"}]}, judge=Scripted())


def edit_one_file(project):
    project.ingest(a="[Part 2] again.")


@pytest.mark.parametrize("change", [add_one, add_with_a_judge, edit_one_file])
def test_a_small_change_costs_the_same_in_a_larger_store(tmp_path, change):
    def cost(size):
        project, others = Project(tmp_path / str(size)), tmp_path / f"{size}.facts.jsonl"
        lines = [{"id": at, "entities": [{"name": f"Part {at}"}]} for at in range(size)]
        others.write_text("\n".join(map(json.dumps, lines)))
        project.store.add(lines)
        project.store.ingest(others, extractor=project.extractor)
        project.ingest(a="[Part 2]")
        return steps_of(lambda: change(project))

    assert cost(600) < 1.5 * cost(60)


def test_one_saved_file_and_its_changes_cost_the_same_in_a_larger_folder(tmp_path):
    def costs(size):
        project = Project(tmp_path / str(size))
        version = project.ingest(
            **{f"n{at}": f"[Hub] uses [Part {at}]." for at in range(size)}
        ).version
        saving = steps_of(lambda: project.ingest({"only": "n1.md"}, n1="[Hub] uses [Part 2]."))
        return saving, steps_of(lambda: project.store.changes(version))

    assert all(large < 1.5 * small for large, small in zip(costs(200), costs(20), strict=True))


def test_what_a_dry_run_extracted_is_reused_or_else_deleted(project):
    project.ingest(a="[Ash]")
    project.ingest({"dry_run": True}, b="[Birch]", c="[Cedar]")
    project.extractor.calls()
    project.ingest(c=None)
    assert not project.extractor.calls()
    with project.store.reading() as tx:
        assert len(tx.exec_driver_sql("SELECT key FROM evidence").all()) == 2
