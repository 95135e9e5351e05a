"""The laws, checked after every step of random histories."""

import json
from contextlib import suppress
from itertools import count
from tempfile import TemporaryDirectory

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from sameas import Name, SameasError
from sameas.graph.model import Triple
from sameas.ledger.entries import Reject
from sameas.ledger.state import Ledger
from sameas.pipeline.run import run
from sameas.store.graph import MEMBERS, edges_by_triple, load_graph
from sameas.store.history import latest_version
from sameas.store.ledger import load_entries
from tests.api.test_removing import everything_stored
from tests.export.replica import lines_of, replayed, rows_of
from tests.samples import firms, numbered, prose
from tests.world import World

NAMES = [
    *("IBM|org", "I.B.M.|ORG", "ibm", "IBM|location"),
    *("Harrowfen Mills Ltd|org", "Harrowfen Mills Limited|org", "Harrowfen Mills|org"),
    *("Ida Roe|person", "Roe|person", "Tom Roe|person", "IDA ROE|person"),
    *("ISO 27001", "ISO27001", "ISO 27002"),
]
names = st.sampled_from(NAMES)
spellings = st.sampled_from([name.partition("|")[0] for name in NAMES])
remarks = st.sampled_from(["It is new.", "Write to ida@example.com."])
sentences = (
    st.builds("[{}] uses [{}].".format, names, names) | names.map("See [{}].".format) | remarks
)
texts = st.lists(sentences, min_size=1, max_size=3).map("\n\n".join)
files = st.sampled_from(["a", "b", "c", "d", "tom@example.com"])

FIRMS = firms(8)
EDITIONS = {
    "own ids": lambda rows: [{"id": f"{at:03}", **row} for at, row in rows.items()],
    "unpadded": lambda rows: [{"id": at, **row} for at, row in rows.items()],
    "e-mail ids": lambda rows: [{"id": f"c{at}@example.com", **row} for at, row in rows.items()],
    "row numbers": lambda rows: numbered(rows.values()),
    "no ids": lambda rows: list(rows.values()),
}


class History(RuleBasedStateMachine):
    def __init__(self, policy, store):
        super().__init__()
        self.scratch = TemporaryDirectory()
        self.project = World(self.scratch.name, store, policy)
        self.policy = policy
        self.texts, self.identities, self.firm_of = {}, {}, {}
        self.extracts_every_new_text = True
        self.ledgers, self.erased = [], set()
        self.rebuild_from = None
        self.serial = count()
        self.copy, self.cursor = {}, 0

    def teardown(self):
        self.project.store.close()
        self.scratch.cleanup()

    def feed(self, kind):
        self.rebuild_from = self.project.ledger()
        self.ledgers.append(self.rebuild_from)
        self.project.feed(kind)

    def run(self, **edits):
        had = set(self.texts.values())
        self.texts = {file: text for file, text in (self.texts | edits).items() if text}
        self.project.write(**edits)
        self.feed("files")
        calls = self.project.extractor.calls()
        assert not self.extracts_every_new_text or calls == sorted(set(self.texts.values()) - had)

    def with_its_own(self, text):
        """The text, with a name and some lines that no other has."""
        serial = next(self.serial)
        return f"{text}\n\n[Only{serial}x]\n\n{prose(serial, lines=3).strip()}"

    def say(self, verdict, *arguments, **options):
        with suppress(SameasError):  # A refusal must leave the laws standing too.
            verdict(*arguments, **options)
        self.identities.clear()

    def pick(self, data, file="entities", field="id"):
        choices = sorted({record[field] for record in self.project.records(file)}) or ["none"]
        return data.draw(st.sampled_from(choices))

    @initialize(first=texts, second=texts)
    def start(self, first, second):
        self.project.feed("files")
        self.run(a=first, b=self.with_its_own(second))

    @rule(edits=st.dictionaries(files, texts, min_size=1, max_size=2), are_long=st.booleans())
    def add_or_edit(self, edits, are_long):
        self.run(**{f: self.with_its_own(text) if are_long else text for f, text in edits.items()})

    @precondition(lambda self: self.texts)
    @rule(data=st.data(), to=files, added=st.just("") | sentences.map("\n\n{}".format))
    def move(self, data, to, added):
        file = data.draw(st.sampled_from(sorted(self.texts)))
        self.run(**{file: None, to: self.texts[file] + added})

    @precondition(lambda self: self.texts)
    @rule(data=st.data())
    def remove(self, data):
        self.run(**{data.draw(st.sampled_from(sorted(self.texts))): None})

    @rule(
        order=st.lists(st.integers(0, len(FIRMS) - 1), min_size=3, unique=True),
        edition=st.sampled_from(sorted(EDITIONS)),
        edit=st.sampled_from([None, "name", "phone"]),
    )
    def resolve_a_table(self, order, edition, edit):
        rows = {at: dict(FIRMS[at]) for at in order}
        if edit:
            rows[order[0]][edit] += " Group"
        self.project.rows = EDITIONS[edition](rows)
        self.feed("table")

    @rule(id=files, user=spellings, used=spellings, text=remarks)
    def add_facts(self, id, user, used, text):
        relations = [{"source": user, "type": "USES", "target": used}]
        self.project.facts[id] = {"id": id, "text": f"{id}: {text}", "relations": relations}
        self.feed("facts")

    @rule(links=st.lists(st.tuples(spellings, spellings, remarks), min_size=1, max_size=3))
    def resolve_a_graph(self, links):
        self.project.links = links
        self.feed("graph")

    @precondition(lambda self: "emails" not in self.project.redact)
    @rule()
    def tighten_redaction(self):
        edges = len(self.project.records("edges"))
        self.project.redact.append("emails")
        self.extracts_every_new_text = False
        self.run()
        self.rebuild_from = None  # Redaction rewrites the ledger.
        self.erased.add("example.com")
        assert len(self.project.records("edges")) == edges

    @rule(data=st.data())
    def import_an_older_ledger(self, data):
        before = self.project.export()
        self.project.store.import_ledger(data.draw(st.sampled_from(self.ledgers)))
        assert self.project.export() == before

    @rule(data=st.data(), act=st.sampled_from(["merge", "rename", "retract", "purge"]))
    def import_a_colleagues_ledger(self, data, act):
        name, document = (self.pick(data, "mentions", field) for field in ("name", "document"))
        arguments = {"merge": (name, self.pick(data)), "rename": (name, "Little Red")}
        with self.project.replica(self.project.ledger()) as theirs:
            self.say(getattr(theirs, act), *arguments.get(act, [document]))
            theirs.export_ledger(file := self.project.ledger(), overwrite=True)
        assert not self.project.store.import_ledger(file).conflicts
        self.extracts_every_new_text &= act in arguments
        assert act in arguments or document not in self.documents()

    @rule(data=st.data(), verdict=st.sampled_from(["merge", "separate"]))
    def judge_a_pair(self, data, verdict):
        pair = self.pick(data, "mentions", "name"), self.pick(data, "mentions", "name")
        self.say(getattr(self.project.store, verdict), *pair)

    @rule(data=st.data(), correction=st.sampled_from(["split", "rename", "retype", "ignore"]))
    def correct(self, data, correction):
        options = {
            "split": {"documents": [self.pick(data, "mentions", "document")]},
            "rename": {"name": "Big Blue"},
            "retype": {"type": "product"},
            "ignore": {},
        }
        self.say(getattr(self.project.store, correction), self.pick(data), **options[correction])

    @precondition(lambda self: self.project.store.status().edges)
    @rule(data=st.data())
    def reject(self, data):
        edge = data.draw(st.sampled_from(self.project.records("edges")))
        self.say(self.project.store.reject, edge["source"], edge["type"], edge["target"])

    @rule(data=st.data(), way=st.sampled_from(["retract", "purge"]))
    def keep_out(self, data, way):
        document, mentions = (
            self.pick(data, "mentions", "document"),
            self.project.records("mentions"),
        )
        self.say(getattr(self.project.store, way), document)
        self.extracts_every_new_text = False
        assert document not in self.documents()
        if way == "purge":
            names = (m["name"].lower() for m in mentions if m["document"] == document)
            self.erased.update(name for name in names if name.startswith("only"))

    @precondition(lambda self: self.project.store.log())
    @rule(data=st.data())
    def undo(self, data):
        acts = self.project.store.log()
        self.say(self.project.store.undo, acts[data.draw(st.integers(0, len(acts) - 1))].id)
        if not self.extracts_every_new_text:  # A file may have changed while it was kept out.
            self.run()

    @invariant()
    def exact_and_idempotent(self):
        ledger, self.rebuild_from = self.rebuild_from or self.project.ledger(), None
        export, feed = self.project.export(), self.project.store.changes(self.cursor)
        assert export == self.project.rebuild(ledger)
        self.copy, self.cursor = replayed(self.copy, lines_of(feed)), feed.cursor
        assert self.copy == rows_of(export)
        version = self.project.store.status().version
        assert self.project.feed(self.project.fed[-1]) == version
        assert not self.project.extractor.calls()

    @invariant()
    def erasable(self):
        stored = everything_stored(self.project) if self.erased else b""
        assert not [text for text in self.erased if text.encode() in stored]

    @invariant()
    def stored_rows_are_those_of_a_whole_build(self):
        with self.project.store.writing() as tx:
            last = latest_version(tx)
            before = [set(part) for part in load_graph(tx)]
            version, _ = run(tx, last.settings, {}, force=True)
            assert (before, last.totals) == ([set(part) for part in load_graph(tx)], version.totals)
            tx.rollback()

    @invariant()
    def stable(self):
        if self.policy != "pinned":
            return
        entities = self.project.records("entities")
        for entity in entities:
            identity = entity["id"], entity["name"], entity["type"]
            assert self.identities.setdefault(entity["id"], identity) == identity
        for name, member in self.members().items():
            if not name.scope and member.pin:
                assert self.identities.setdefault(name, member.entity_id) == member.entity_id

    @invariant()
    def no_id_passes_to_another_firm(self):
        if self.project.store.log():  # People may say that two firms are one.
            return
        for mention in self.project.records("mentions"):
            if mention["document"].startswith("firms.csv/"):
                firm = mention["name"].removesuffix(" Group")
                assert self.firm_of.setdefault(mention["entity_id"], firm) == firm

    @invariant()
    def people_outrank(self):
        with self.project.store.reading() as tx:
            ledger = Ledger(load_entries(tx))
        entity = {name: member.entity_id for name, member in self.members().items()}
        assert all(entity[v.left] == entity[v.right] for v in ledger.sames)
        assert all(entity[v.left] != entity[v.right] for v in ledger.aparts)
        for v in ledger.of_kind(Reject):
            triple = Triple(entity[v.source], v.type, entity[v.target])
            with self.project.store.reading() as tx:
                assert not edges_by_triple(tx, [triple])

    @invariant()
    def nothing_dangles(self):
        export = self.project.export()
        ids, mentions, edges = (
            [json.loads(line) for line in export[f"{file}.jsonl"].splitlines()]
            for file in ("entities", "mentions", "edges")
        )
        ids = [entity["id"] for entity in ids]
        assert sorted({mention["entity_id"] for mention in mentions}) == ids
        assert all(edge["source"] != edge["target"] for edge in edges)
        assert {edge[end] for edge in edges for end in ("source", "target")} <= set(ids)

    def documents(self):
        return {mention["document"] for mention in self.project.records("mentions")}

    def members(self) -> dict[Name, object]:
        with self.project.store.reading() as tx:
            return {member.name: member for member in MEMBERS.all(tx)}


def check(policy, new_store, histories):
    limits = settings(max_examples=histories, stateful_step_count=12, phases=[Phase.generate])
    run_state_machine_as_test(lambda: History(policy, new_store()), settings=limits)


@pytest.mark.parametrize("policy", ["pinned", "preferred", "fresh"])
def test_the_laws_hold_after_every_step(policy, new_store):
    check(policy, new_store, histories=2)


@pytest.mark.slow
@pytest.mark.sqlite_file
@pytest.mark.parametrize("policy", ["pinned", "preferred", "fresh"])
def test_the_laws_hold_over_many_histories(policy, new_store):
    check(policy, new_store, histories=7)
