"""The laws, checked after every step of random histories."""

import json
from contextlib import suppress
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings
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
from sameas.ledger.state import Ledger
from sameas.operations.run import run
from sameas.store.graph import MEMBERS, load_graph
from sameas.store.history import latest_version
from sameas.store.ledger import load_entries
from tests.support import Project

NAMES = [
    *("IBM|org", "I.B.M.|ORG", "ibm", "IBM|location"),
    *("Harrowfen Mills Ltd|org", "Harrowfen Mills Limited|org", "Harrowfen Mills|org"),
    *("Ida Roe|person", "Roe|person", "Tom Roe|person", "IDA ROE|person"),
    *("ISO 27001", "ISO27001", "ISO 27002"),
]
names = st.sampled_from(NAMES)
sentences = st.builds("[{}] uses [{}].".format, names, names) | names.map("See [{}].".format)
texts = st.lists(sentences, min_size=1, max_size=3).map("\n\n".join)
files = st.sampled_from("abcde")


class History(RuleBasedStateMachine):
    def __init__(self, policy, store):
        super().__init__()
        self.scratch = TemporaryDirectory()
        self.project = Project(self.scratch.name, store)
        self.policy = policy
        self.texts = {}
        self.identities = {}
        self.has_kept_out = False

    def teardown(self):
        self.project.store.close()
        self.scratch.cleanup()

    def run(self, **edits):
        before = self.project.ledger()
        had = set(self.texts.values())
        self.texts = {file: text for file, text in (self.texts | edits).items() if text}
        self.project.ingest({"policy": self.policy}, **edits)

        calls = self.project.extractor.calls()
        assert self.has_kept_out or calls == sorted(set(self.texts.values()) - had)
        assert self.project.export() == self.project.rebuild(before, policy=self.policy)

    def say(self, verdict, *arguments, **options):
        with suppress(SameasError):  # A refusal must leave the laws standing too.
            verdict(*arguments, **options)
        self.identities.clear()

    def pick(self, data, file="entities", field="id"):
        choices = sorted({record[field] for record in self.project.records(file)}) or ["none"]
        return data.draw(st.sampled_from(choices))

    @initialize(first=texts, second=texts)
    def start(self, first, second):
        self.texts = {"a": first, "b": second}
        self.project.ingest({"policy": self.policy}, **self.texts)
        self.project.extractor.calls()

    @rule(edits=st.dictionaries(files, texts, min_size=1, max_size=2))
    def add_or_edit(self, edits):
        self.run(**edits)

    @precondition(lambda self: self.texts)
    @rule(data=st.data(), to=files)
    def rename_file(self, data, to):
        file = data.draw(st.sampled_from(sorted(self.texts)))
        self.run(**{file: None, to: self.texts[file]})

    @precondition(lambda self: self.texts)
    @rule(data=st.data())
    def remove(self, data):
        self.run(**{data.draw(st.sampled_from(sorted(self.texts))): None})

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

    @precondition(lambda self: self.texts)
    @rule(data=st.data(), way=st.sampled_from(["retract", "purge"]))
    def keep_out(self, data, way):
        file = data.draw(st.sampled_from(sorted(self.texts)))
        self.say(getattr(self.project.store, way), f"docs/{file}.md")
        self.has_kept_out = True
        assert f"docs/{file}.md" not in {m["document"] for m in self.project.records("mentions")}

    @precondition(lambda self: self.project.store.log())
    @rule(data=st.data())
    def undo(self, data):
        acts = self.project.store.log()
        self.say(self.project.store.undo, acts[data.draw(st.integers(0, len(acts) - 1))].id)
        if self.has_kept_out:  # A file may have changed while it was kept out.
            self.run()

    @invariant()
    def idempotent(self):
        version, ledger = self.project.store.status().version, self.project.ledger()
        again = self.project.ingest()
        assert (again.version, again.extracted) == (version, 0)
        rebuilt = self.project.rebuild(ledger, policy=self.policy)
        assert self.project.export() == rebuilt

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
    def people_outrank(self):
        with self.project.store.reading() as tx:
            ledger = Ledger(load_entries(tx))
        entity = {name: member.entity_id for name, member in self.members().items()}
        assert all(entity[v.left] == entity[v.right] for v in ledger.sames)
        assert all(entity[v.left] != entity[v.right] for v in ledger.aparts)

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

    def members(self) -> dict[Name, object]:
        with self.project.store.reading() as tx:
            return {member.name: member for member in MEMBERS.all(tx)}


def check(policy, new_store, histories):
    limits = settings(max_examples=histories, stateful_step_count=12)
    run_state_machine_as_test(lambda: History(policy, new_store()), settings=limits)


@pytest.mark.parametrize("policy", ["pinned", "preferred", "fresh"])
def test_the_laws_hold_after_every_step(policy, new_store):
    check(policy, new_store, histories=3)


@pytest.mark.slow
@pytest.mark.sqlite_file
@pytest.mark.parametrize("policy", ["pinned", "preferred", "fresh"])
def test_the_laws_hold_over_many_histories(policy, new_store):
    check(policy, new_store, histories=20)
