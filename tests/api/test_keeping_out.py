"""What a purge reaches, and what does not bring a purged or retracted document back."""

import pytest

from sameas.core.digests import digest
from sameas.core.evidence import ColumnRules, Evidence, Mention, Record
from sameas.pipeline.update import stored_document
from tests.api.test_removing import everything_stored
from tests.graphs import write_graphml
from tests.samples import firms, numbered, prose, save

SECRET = f"[Quenneville] uses [Ash].\n{prose(1)}"
EDITED = f"# Notes\n\n{SECRET}{prose(2, lines=2)}"


@pytest.mark.parametrize("removal", ["retract", "purge"])
@pytest.mark.parametrize(
    "runs",
    [
        [{"secret": None, "moved": EDITED}],
        [{"secret": None, "moved": SECRET}, {"moved": "[Quenneville], written anew."}],
        [{"secret": "[Quenneville], anew."}, {"secret": None, "moved": "[Quenneville], anew."}],
        [{"secret": None, "moved": SECRET.replace("\n", "\r\n")}],
        [{"copy": EDITED}],
    ],
)
def test_a_file_stays_out_through_moves_and_edits(project, removal, runs):
    project.ingest(a="[Ash]", secret=SECRET)
    getattr(project.store, removal)("secret.md")
    for edits in runs:
        ledger = project.ledger()
        assert project.ingest(**edits).skipped
        assert set(project.entities()) == {"Ash"}
        assert project.export() == project.rebuild(ledger)
    assert removal == "retract" or b"quenneville" not in everything_stored(project)


def test_undoing_a_retraction_brings_back_what_the_file_became(project):
    project.ingest(a="[Ash]", secret=SECRET)
    project.store.retract("secret.md")
    project.ingest(secret=None, moved=EDITED)
    project.store.undo()
    assert set(project.entities()) == {"Ash", "Quenneville"}


@pytest.mark.parametrize("removal", ["retract", "purge"])
def test_documents_made_from_the_same_template_come_in(project, removal):
    def letter(name, seed):
        return f"{prose(0, lines=20)}[{name}]\n{prose(seed, lines=3)}"

    project.ingest(a=letter("Ash", 1), b=letter("Birch", 2))
    getattr(project.store, removal)("a.md")
    project.ingest(c=letter("Cedar", 3))
    assert set(project.entities()) == {"Birch", "Cedar"}


@pytest.mark.parametrize("removal", ["retract", "purge"])
def test_the_first_letter_from_a_template_does_not_keep_out_the_second(project, removal):
    project.ingest(a=f"Dear [Ida Roe],\n{prose(0)}[Personnel]")
    getattr(project.store, removal)("a.md")
    project.ingest(b=f"Dear [Tom Ash],\n{prose(0)}[Personnel]")
    assert set(project.entities()) == {"Tom Ash", "Personnel"}


@pytest.mark.parametrize("more", [{}, {"town": "Leeds"}])
@pytest.mark.parametrize("name", ["QUENNEVILLE QUARRY LTD.", "Quenneville Quarry Limited"])
def test_a_purged_bare_name_stays_out(project, name, more):
    project.store.resolve(["Quenneville Quarry Ltd", "Ash"])
    project.store.purge(project.store.show("Quenneville Quarry Ltd").documents)
    assert project.store.resolve([{"name": each, **more} for each in (name, "Ash")]).report.purged
    assert b"quenneville" not in everything_stored(project)


def test_a_purged_list_of_mentions_stays_out_under_another_id(project):
    other = [{"name": "Ash", "doc": "2"}]
    project.store.resolve([{"name": n, "doc": "1"} for n in ("Quenneville", "Ash")] + other)
    project.store.purge("rows/1")
    project.store.resolve([{"name": n, "doc": "3"} for n in ("Ash", "Elm", "Quenneville")] + other)
    assert b"quenneville" not in everything_stored(project)


def test_a_purged_node_stays_out_when_it_gains_an_edge(project):
    def resolve(edges):
        file = write_graphml(project.root / "g.graphml", {"Quenneville": {}, "Ash": {}}, edges)
        project.store.resolve_graph(file, project.root / "out.graphml")

    resolve([])
    project.store.purge(project.store.show("Quenneville").documents)
    resolve([("Ash", "Quenneville", {})])
    assert b"quenneville" not in everything_stored(project)


def test_the_digests_in_tombstones_of_the_first_release_still_match():
    row = Evidence(mentions=(Mention("A", ""),), record=Record({"b": "1"}, ColumnRules()))
    as_then = b'{"mentions":[["A","",null,null]],"record":{"cells":{"b":"1"},"rules":{}}}'
    assert stored_document("t/#1", "t", row).digest == digest(as_then)


def test_rows_that_share_a_word_and_a_town_with_a_purged_one_come_in(project):
    def person(name, town="Leeds"):
        return {"id": name[::-1], "name": name, "town": town, "country": "UK", "desk": name[::2]}

    others = [person("Ann Lee", "York"), person("Bo Chan")]
    project.store.resolve([person("Priya Raman"), *others])
    project.store.purge(project.store.show("Priya Raman").documents)
    rows = project.store.resolve([*others, person("Priya Shah"), person("Arun Raman")]).rows
    assert all(row["entity_id"] for row in rows)


def test_a_purge_leaves_ordinary_words_in_notes(project):
    project.ingest(a="[Ash] [Birch]", secret="[Will Price]")
    project.store.separate("Ash", "Birch", note="will check the price with Price")
    project.store.purge("secret.md")
    assert project.store.log()[0].note == "will check the price with [redacted]"


def test_a_purge_takes_what_the_file_held_before_it_was_moved_and_edited(project):
    project.ingest(a="[Ash]", dossier=SECRET)
    project.ingest(dossier=None, moved=EDITED.replace("Quenneville", "Birch"))
    assert project.store.purge("moved.md").documents == ["docs/dossier.md", "docs/moved.md"]
    stored = everything_stored(project)
    assert b"quenneville" not in stored
    assert b"dossier" not in stored


@pytest.mark.parametrize(
    "edits",
    [
        {"secret": None, "moved": EDITED},
        {"a": None, "secret": "[Ash]"},
        {"a": "[Birch]", "secret": "[Ash]"},
    ],
)
def test_what_becomes_of_a_purged_file_is_noted_in_one_version(project, edits):
    project.ingest(a="[Ash]", b="[Cedar]", secret=SECRET)
    project.store.purge("secret.md")
    project.ingest(**edits)
    version = project.store.status().version
    project.ingest()
    assert project.store.status().version == version


def test_notes_and_schema_terms_lose_a_purged_name(project):
    schema = project.root / "schema.toml"
    schema.write_text('[types.client]\nterms = ["Marisol Quenneville", "Ash"]\n')
    project.ingest({"schema": schema}, a="[Ash] [Birch]", secret="[Marisol Quenneville] [Ash]")
    project.store.separate("Ash", "Birch", note="Ms Quenneville told us")
    project.store.purge("secret.md")
    assert project.store.log()[0].note == "Ms [redacted] told us"
    version = project.store.status().version
    assert project.ingest({"schema": schema}).version <= version + 1
    assert b"quenneville" not in everything_stored(project)


@pytest.mark.parametrize("edition", [numbered, list])
class TestRows:
    @pytest.fixture(autouse=True)
    def start(self, project, edition):
        self.rows = [firms(1, seed=1)[0] | {"name": "Quenneville Ltd"}, *firms(12)]
        self.resolve = lambda rows: project.store.resolve(
            save(project.root / "firms.csv", edition(rows))
        )
        self.resolve(self.rows)

    def purge_first(self, project):
        name = self.rows[0]["name"]
        (id,) = [m["document"] for m in project.records("mentions") if m["name"] == name]
        project.store.purge(id)

    def test_a_purge_takes_the_earlier_name_of_an_edited_row(self, project):
        self.rows[0]["name"] = "Quenneville Group Ltd"
        self.resolve(self.rows)
        self.purge_first(project)
        assert b"quenneville" not in everything_stored(project)

    @pytest.mark.parametrize("column", ["name", "street", "phone"])
    @pytest.mark.parametrize("order", [1, -1])
    def test_a_purged_row_stays_out_with_a_cell_edited(self, project, column, order):
        self.purge_first(project)
        self.rows[0][column] += " 2"
        rows, report = self.resolve(self.rows[::order])
        assert (report.purged, rows[::order][0]["entity_id"]) == (1, None)
        assert b"quenneville" not in everything_stored(project)

    def test_a_row_that_gets_a_purged_rows_number_comes_in(self, project):
        self.purge_first(project)
        new = [firms(1, seed=2)[0] | {"name": "Hillside Ltd"}]
        assert all(row["entity_id"] for row in self.resolve(new + self.rows[1:]).rows)

    @pytest.mark.parametrize("by_path", [False, True])
    def test_a_whole_table_is_purged(self, project, by_path):
        project.ingest(a="[Ash]")
        self.resolve(self.rows[1:])
        project.store.purge(str(project.root / "firms.csv") if by_path else "firms.csv")
        assert set(project.entities()) == {"Ash"}
        stored = everything_stored(project)
        assert not [
            cell for row in self.rows for cell in row.values() if cell.lower().encode() in stored
        ]
        assert self.resolve(self.rows).report.purged == 13
