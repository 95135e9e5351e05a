"""An update gives the rows of a whole build, and costs what it touches."""

import random
import re
from contextlib import contextmanager, suppress

import pytest
from sqlalchemy import Engine, event, select

from sameas import Name, SameasError
from sameas.graph.model import Triple
from sameas.ledger.entries import Apart, Founding, Join, Rule, Same
from sameas.pipeline.run import run
from sameas.pipeline.verdicts import append_verdicts, sign
from sameas.store.history import latest_version, touched_since
from sameas.store.ledger import append_entries
from sameas.store.tables import DERIVED
from tests.support import Project

NAMES = [
    *("IBM|org", "I.B.M.|org", "ibm", "IBM|location", "Ash|org", "ASH|org", "Birch|org", "Fir|org"),
    *("Harrowfen Mills Ltd|org", "Harrowfen Mills Limited|org", "Harrowfen Mills|org"),
    *("Ida Roe|person", "Roe|person", "Roe|person", "Tom Roe|person", "IDA ROE|person"),
]


def fact(id, *statements):
    fields = ("source", "type", "target")
    relations = [dict(zip(fields, said.split(), strict=True)) for said in statements]
    return {"id": id, "text": f"{id}: {statements}", "relations": relations}


def stored(tx):
    rows = {table.name: set(tx.execute(select(table))) for table in DERIVED}
    return rows, latest_version(tx).totals


def assert_as_built_whole(store):
    store.status()
    with store.writing() as tx:
        before, last = stored(tx), latest_version(tx)
        assert touched_since(tx, 1) is not None, "a change was built whole"
        run(tx, last.settings, {}, force=True)
        assert before == stored(tx)
        assert last.ledger_position == latest_version(tx).ledger_position
        tx.rollback()


def change_at_random(project, rng):
    store, file = project.store, rng.choice("abcde")
    marks = [f"[{rng.choice(NAMES)}] uses [{rng.choice(NAMES)}]." for _ in range(rng.randint(0, 3))]
    one, other, third = (rng.choice(NAMES[:8]).partition("|")[0] for _ in range(3))
    types = rng.choices(["PART_OF", "PART_OF", "PARTNERS_WITH", "CHILD_OF"], k=2)
    ids = [entity["id"] for entity in project.records("entities")] or ["none"]
    entity, spelling = rng.choice(ids), rng.choice(NAMES).partition("|")[0]
    edges = [(e["source"], e["type"], e["target"]) for e in project.records("edges")]
    edits = [
        lambda: edges and store.reject(*rng.choice(edges)),
        lambda: project.ingest(**{file: " ".join([f"File {file}.", *marks])}),
        lambda: store.add(fact(file, f"{one} {types[0]} {other}", f"{other} {types[1]} {third}")),
        lambda: store.undo(rng.choice([act.id for act in store.log()] or [None])),
    ]
    verdicts = [
        lambda: (project.folder / f"{file}.md").exists() and project.ingest(**{file: None}),
        lambda: store.merge(entity, rng.choice(ids)),
        lambda: store.separate(entity, spelling),
        lambda: store.split(entity, documents=[f"{file}.md"]),
        lambda: store.split(entity, names=[spelling]),
        lambda: store.rename(entity, "Big Blue"),
        lambda: store.retype(entity, "product"),
        lambda: store.ignore(entity),
        lambda: store.retract(f"{file}.md"),
    ]
    with suppress(SameasError):
        rng.choice(edits * 3 + verdicts)()


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_every_change_is_an_update_and_gives_the_rows_of_a_whole_build(project, seed):
    rng = random.Random(seed)
    project.ingest(
        a="[Ida Roe|person] uses [Ash|org]. [Roe|person] uses [Ash|org].", b="[Roe|person]"
    )
    for _ in range(40):
        change_at_random(project, rng)
        assert_as_built_whole(project.store)


def test_undoing_a_retraction_restores_the_joins_that_rested_on_it(project):
    violin, bridge, granite = map(Name, ("Violin", "Bridge", "Granite"))
    joins = Join(bridge, violin, Rule.SCORE), Join(granite, bridge, Rule.SCORE)
    with project.store.writing() as tx:
        append_entries(tx, [Founding(violin, "e1"), *joins])
    project.ingest(a="[Violin]", b="[Bridge]", c="[Granite] uses [Ash].", d="[GRANITE]")
    before = project.export()
    assert "leaves the entity" in str(project.store.retract("b.md").statements)
    assert_as_built_whole(project.store)
    project.store.undo()
    assert_as_built_whole(project.store)
    assert project.export() == before


def test_what_was_touched_adds_up_over_versions(project):
    project.ingest(a="[Ash] uses [Birch].", b="[Fir]", c="No names.", d="[Oak]")
    ash, birch, fir = (project.store.show(name).id for name in ("Ash", "Birch", "Fir"))
    project.store.merge("Fir", "Ash")
    project.store.retract("c.md")
    with project.store.reading() as tx:
        touched = touched_since(tx, 1)
        assert touched_since(tx, 0) is None
        assert not touched_since(tx, 3).documents
    assert touched.documents == {"docs/a.md", "docs/c.md"}
    assert (touched.entities, touched.names) == ({ash, fir}, {Name("Ash"), Name("Fir")})
    assert touched.edges == {Triple(ash, "USES", birch), Triple(fir, "USES", birch)}


@contextmanager
def counting_steps():
    """Tens of SQLite's own instructions on the graph and the ledger. A scan counts too."""
    steps = []

    def watch(connection, _, statement, *__):
        counts = not re.search("documents|evidence", statement)
        count = (lambda: steps.append(1)) if counts else None
        connection.connection.driver_connection.set_progress_handler(count, 10)

    event.listen(Engine, "before_cursor_execute", watch)
    try:
        yield steps
    finally:
        event.remove(Engine, "before_cursor_execute", watch)


def test_a_change_beside_a_hub_costs_the_same_whatever_its_size(tmp_path):
    def cost(size):
        project = Project(tmp_path / str(size))
        store, hub = project.store, "[Ida Roe|person] uses [Ash]. [Roe|person] uses [Site {}]."
        project.ingest(**{f"d{n}": hub.format(n) for n in range(size)})
        store.add(fact(n, f"P{n} PART_OF Ash", "Ash PART_OF Oak") for n in map(str, range(size)))
        aliases = "".join(f"Place {n},Site {n}\n" for n in range(size))
        (tmp_path / "aliases.csv").write_text(f"alias,canonical\n{aliases}")
        store.import_aliases(tmp_path / "aliases.csv")
        store.rename("Ida Roe", "Ida B. Roe")
        costs = []
        for change in (
            lambda: store.add(fact("0", "Oak USES P1", "Ash PART_OF Oak")),
            lambda: store.add(fact("new", "P0 PART_OF Ash", "Ash PART_OF Oak")),
            lambda: project.ingest(d1=hub.format(2)),
            lambda: store.retype("Ida Roe", "org"),
            lambda: store.undo(store.ignore("Site 3").verdict),
            lambda: store.undo(store.reject("Ida Roe", "USES", "Site 4").verdict),
        ):
            with counting_steps() as steps:
                change()
            costs.append(len(steps))
        return costs

    for small, large in zip(cost(10), cost(200), strict=True):
        assert large <= 1.2 * small


def test_a_retype_lets_in_an_alias_that_was_waiting(project):
    project.ingest(a="See [Quill|org].")
    project.store.merge(Name("QUILL", "product"), Name("Qb", "product"))
    project.store.retype("Quill", "product")
    assert project.entities() == {"Quill": {"Quill", "QUILL", "Qb"}}
    assert project.store.verify().identical


def test_merging_two_readings_lets_in_an_untyped_alias(project):
    readings = [Name("Jordan", "person"), Name("Jordan", "location")]
    project.store.resolve([{"name": name.spelling, "type": name.type} for name in readings])
    project.store.merge(Name("JORDAN"), Name("Jd"))
    project.store.merge(*readings)
    assert project.entities() == {"Jordan": {"Jordan", "JORDAN", "Jd"}}
    assert project.store.verify().identical


def test_a_stray_guess_takes_one_of_two_declared_readings_as_a_rebuild_does(project):
    types = ["person", "person", "location"]
    project.ingest(a="See [Kim].")
    project.store.resolve([{"name": "Jordan", "type": t, "doc": d} for d, t in enumerate(types)])
    project.ingest(b="See [Jordan|org].")
    mentions = {e["type"]: e["mentions"] for e in project.records("entities")}
    assert "organisation" not in mentions
    assert mentions["person"] + mentions["location"] == 4
    assert project.store.verify().identical


def test_a_verdict_that_the_graph_does_not_show_yet_holds_whole_entities_apart(project):
    project.ingest(a="[Ash], [Ash], [ASH], [Oak], [Oak] and [OAK]")
    with project.store.writing() as tx:
        append_verdicts(tx, [Apart(Name("ASH"), Name("OAK"), sign("ida"))])
        with pytest.raises(SameasError, match="contradicts"):
            append_verdicts(tx, [Same(Name("Ash"), Name("Oak"), sign("ida"))])


def test_a_large_first_build_leaves_every_index_in_place(tmp_path, monkeypatch):
    def schema(folder):
        project = Project(tmp_path / folder)
        project.ingest(a="[Ash] uses [Birch]. [Fir] uses [Oak]. [Oak] uses [Ash].")
        with project.store.reading() as tx:
            return set(tx.exec_driver_sql("SELECT name, sql FROM sqlite_master"))

    usual = schema("small")
    monkeypatch.setattr("sameas.store.sql.BATCH", 2)
    assert schema("large") == usual


def test_importing_aliases_costs_in_proportion_to_their_number(tmp_path):
    def cost(size):
        project = Project(tmp_path / str(size))
        project.store.add(fact(str(n), f"Site{n} USES Ash") for n in range(size))
        aliases = "".join(f"Place{n},Site{n}\n" for n in range(size))
        (tmp_path / "aliases.csv").write_text(f"alias,canonical\n{aliases}")
        with counting_steps() as steps:
            assert project.store.import_aliases(tmp_path / "aliases.csv").recorded == size
        return len(steps)

    assert cost(200) <= 12 * cost(20)
