"""Replaying the change feed gives the rows of a new export, and it says no more than it must."""

import json
import os
import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

import sameas
from sameas import SameasError
from sameas.store.tables import feed
from tests.api.test_removing import everything_stored
from tests.export.replica import lines_of, replayed, rows_of
from tests.support import command

NAMES = ["IBM|org", "I.B.M.|org", "Ida Roe|person", "Roe|person", "Ash", "Birch", "Fir", "Elm|tree"]
SCHEMAS = [
    "[types.tree]\n[relations.USES]\ntransitive = true\n",
    '[types.plant]\nsynonyms = ["tree"]\n[relations.USES]\nsymmetric = true\n',
]


class Story:
    """Random things that people do to a store."""

    def __init__(self, project, seed):
        self.project, self.store, self.rng = project, project.store, random.Random(seed)
        self.files = {name: [self.paragraph() for _ in range(5)] for name in ("a", "b", "i@x.org")}
        self.save()

    def paragraph(self):
        one, other = self.rng.sample(NAMES, 2)
        filler = " ".join(f"Crate {self.rng.randrange(999)} is on the quay." for _ in range(20))
        said = [f"[{one}] uses [{other}]. {filler}", f"# Note\n\nAsk ida@example.com of [{one}]."]
        return self.rng.choice([*said, said[0], "# Again\n\nThe same words.\n\n# Again"])

    def save(self, **options):
        shutil.rmtree(self.project.folder)
        self.project.folder.mkdir()
        self.project.ingest(options, **{name: "\n\n".join(p) for name, p in self.files.items()})

    def any(self, kind):
        lines = self.store.changes(kinds=kind).changes
        if found := sorted((line for line in lines if line.op == "upsert"), key=lambda c: c.id):
            return self.rng.choice(found)
        raise SameasError("There is none.")

    def file(self):
        return self.files.setdefault(self.rng.choice([*self.files, "new"]), [self.paragraph()])

    def insert(self):
        file = self.file()
        file.insert(self.rng.randint(1, len(file)), self.paragraph())
        self.save()

    def shuffle(self):
        file = self.file()
        file[1:] = self.rng.sample(file[1:], max(len(file) - 2, 0))
        self.save()

    def date(self):
        file, front = self.file(), f"---\ndate: 202{self.rng.randrange(9)}-03-01\n---"
        file[: file[0].startswith("---")] = [front]
        self.save()

    def rename_a_file(self):
        self.files[f"moved{self.rng.randrange(99)}"] = self.files.pop(min(self.files))
        self.save()

    def remove(self):
        self.files.pop(self.rng.choice(list(self.files)))
        self.insert()

    def add(self):
        relation = {"source": "Ash", "type": "USES", "target": self.rng.choice(["Fir", "Yew"])}
        self.store.add({"id": "fact", "text": "Ash grows.", "relations": [relation]})

    def merge(self):
        self.store.merge(self.any("entity").id, self.any("entity").id)

    def rename(self):
        self.store.rename(self.any("entity").id, f"Big Blue {self.rng.randrange(9)}")

    def ignore(self):
        self.store.ignore(self.any("entity").id)

    def reject(self):
        edge = self.any("edge")
        self.store.reject(edge.source, edge.type, edge.target)

    def retract(self):
        self.store.retract(self.any("passage").document)

    def undo(self):
        for act in [act for act in self.store.log() if act.can_undo][:1]:
            self.store.undo(act.id)

    def purge(self):
        self.store.purge(self.any("passage").document)

    def redact(self):
        self.save(redact=["emails"])

    def policy(self):
        self.save(policy="fresh")
        self.save(policy="pinned")

    def schema(self):
        (file := self.project.root / "schema.toml").write_text(self.rng.choice(SCHEMAS))
        self.save(schema=file)

    def steps(self):
        """Every kind of step, in a random order."""
        edits = [self.insert, self.shuffle, self.date, self.undo, self.merge] * 2
        edits += self.rename_a_file, self.remove, self.add, self.rename, self.ignore, self.reject
        edits += self.retract, self.purge, self.redact, self.policy, self.schema
        for step in self.rng.sample(edits, len(edits)):
            may_be_refused = step in (self.merge, self.undo, self.reject, self.ignore, self.rename)
            with suppress(*[SameasError] * may_be_refused):
                step()
            yield step.__name__


def exported_rows(project):
    folder = project.root / "with vectors"
    version = project.store.export(folder, vectors="sparse").version
    return version, rows_of({file.name: file.read_bytes() for file in folder.iterdir()})


def test_a_replay_from_any_earlier_version_gives_a_new_export(project, new_store):
    story = Story(project, os.environ.get("SEED", bool(new_store())))
    copies = dict([(0, {}), exported_rows(project)])
    slow, cursor = {}, 0
    for step in story.steps():
        version, rows = exported_rows(project)
        for since, old in copies.items():
            lines = lines_of(project.store.changes(since, vectors="sparse"))
            assert replayed(old, lines) == rows, (step, since)
            assert len({line["id"] for line in lines}) == len(lines)
        copies[version] = rows
        # This consumer is always in the middle of a version when the store changes.
        page = project.store.changes(cursor, vectors="sparse", limit=3)
        slow, cursor = replayed(slow, lines_of(page)), page.cursor
    assert len(copies) > 12
    assert replayed(slow, lines_of(project.store.changes(cursor, vectors="sparse"))) == rows
    assert project.store.verify(extractor=project.extractor, workers=0).identical


def section(number):
    return f"# Part {number}\n\n[Ash] uses [Tool {number}]."


def said_since(project, version, **options):
    return [(line.kind, line.op) for line in project.store.changes(version, **options).changes]


@pytest.mark.sqlite_file
def test_what_merely_moved_has_no_line(project):
    first = project.ingest(a="\n\n".join(map(section, range(3))))
    text = "\n\n".join([section(0), "# New\n\nWords.", section(2), section(1)])
    project.ingest(a=text)
    [line] = project.store.changes(first.version).changes
    assert (line.op, line.text) == ("upsert", "# New\n\nWords.")


@pytest.mark.sqlite_file
def test_a_new_date_reaches_passages_and_edges(project):
    first = project.ingest(a="---\ndate: 2021-03-01\n---\n[Ash] uses [Birch].")
    project.ingest(a="---\ndate: 2024-05-02\n---\n[Ash] uses [Birch].")
    edge, passage = project.store.changes(first.version).changes
    assert edge.first_stated == edge.last_stated == passage.date == "2024-05-02"


@pytest.mark.sqlite_file
def test_repeated_text_has_ids_of_its_own(project):
    same = "# Note\n\nThe same."
    first = project.ingest(a="\n\n".join([same] * 3), b=same)
    assert len({passage["id"] for passage in project.records("passages")}) == 4
    project.ingest(a="\n\n".join([same] * 2))
    assert said_since(project, first.version) == [("passage", "delete")]


@pytest.mark.sqlite_file
def test_a_passage_without_words_has_an_empty_sparse_vector(project):
    project.ingest(a="?!")
    [line] = project.store.changes(vectors="sparse").changes
    assert line.vector == {"sparse": {"indices": [], "values": []}}


@pytest.mark.sqlite_file
def test_a_sparse_vector_does_not_depend_on_other_documents(project):
    first = project.ingest(a="[Ash] burns well, and ash is left.")
    before = exported_rows(project)[1]
    project.ingest(b="Aardvarks burn well. " * 9)
    assert said_since(project, first.version) == [("passage", "upsert")]
    assert before.items() <= exported_rows(project)[1].items()


def test_a_purge_gives_deletes_and_leaves_only_ids(project):
    project.ingest(a="[Ash] stays.", secret="[Quillon] uses [Ash], says the whistleblower.")
    copy = replayed({}, lines_of(project.store.changes()))
    project.ingest(b="[Birch]")
    project.store.purge("secret.md")
    lines = lines_of(project.store.changes(1))
    assert replayed(copy, lines) == rows_of(project.export())
    assert [line["kind"] for line in lines if line["op"] == "delete"] == [
        "passage",
        "edge",
        "entity",
    ]
    said = json.dumps(lines_of(project.store.changes())).lower().encode()
    for word in b"quillon", b"whistleblower", b"secret.md":
        assert word not in said + everything_stored(project)
    with project.store.reading() as tx:
        left = tx.execute(feed.select().where(feed.c.subject == "")).all()
    assert [(row.document, row.digest) for row in left] == [(None, None)] * 3


@pytest.mark.sqlite_file
def test_verify_checks_the_feed(project):
    project.ingest(a="[Ash] uses [Birch].")
    with project.store.writing() as tx:
        tx.execute(feed.delete().where(feed.c.kind == "edge"))
    [difference] = project.store.verify(extractor=project.extractor, workers=0).differences
    assert difference.file == "feed table"


@pytest.mark.sqlite_file
@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"since": 2}, "its latest is 1"),
        ({"since": -1}, "no place in the feed"),
        ({"since": "1:" + "9" * 30}, "no place in the feed"),
        ({"kinds": "node"}, "no kind 'node'"),
        ({"vectors": "colour"}, "no vector 'colour'"),
        ({"limit": 0}, "1 or more"),
    ],
)
def test_a_bad_request_is_refused(project, options, why):
    project.ingest(a="[Ash]")
    with pytest.raises(SameasError, match=why):
        project.store.changes(**options)


def test_a_store_of_the_release_is_fed_from_0_and_from_its_upgrade(tmp_path):
    release = Path(__file__).parents[1] / "store/formats/0.1.0/store.sqlite"
    store = sameas.open(shutil.copy(release, tmp_path))
    everything = store.changes()
    store.export(tmp_path / "out")
    export = {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()}
    assert replayed({}, lines_of(everything)) == rows_of(export) != {}
    assert store.changes(everything.cursor).changes == []
    with pytest.raises(SameasError, match=r"earlier release.*since 0"):
        store.changes(everything.version - 1)


@pytest.mark.sqlite_file
def test_the_command_prints_pages_and_says_where_to_go_on(project):
    project.ingest(a=" ".join(f"[Name {number}]." for number in range(510)))
    first = command("changes", "--limit=505", cwd=project.root)
    assert first.stderr == "505 changes. There are more. Go on with --since 1:505\n"
    rest = command("changes", "--since=1:505", cwd=project.root)
    assert rest.stderr.endswith("That is all up to version 1. Go on with --since 1\n")
    lines = map(json.loads, (first.stdout + rest.stdout).splitlines())
    assert list(lines) == lines_of(project.store.changes())
