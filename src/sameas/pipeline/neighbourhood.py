"""Deciding in a store: a change is decided from its neighbourhood, which the index finds."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from functools import partial

from sqlalchemy import Connection

from sameas.core.evidence import Corpus, Name
from sameas.core.progress import step
from sameas.core.settings import Settings
from sameas.graph.model import Member
from sameas.ledger.entries import Entry, Founding, Join, Pin, Redecided, names_in
from sameas.ledger.ids import entity_id, ids_given
from sameas.ledger.state import Ledger
from sameas.matching.decide import Decision, decide, decide_nearby
from sameas.matching.index import Index, label_id
from sameas.matching.names.endings import Stemmer
from sameas.matching.record_names import Label, split_record_name
from sameas.matching.usage import Topic, term
from sameas.pipeline.corpus import names_in_prose, typed_corpus
from sameas.pipeline.find import around
from sameas.store.graph import ALL_MENTIONS, MEMBERS, SHARED_MEMBERS, index_key, members_by_name
from sameas.store.history import latest_version
from sameas.store.ledger import append_entries, has_endings, load_for_deciding, load_lesson
from sameas.store.name_index import IndexState, StoredIndex, load_state, replace_uses, save_index


class Neighbourhood:
    """The stored pins and verdicts that bear on some documents and names: a `Nearby`.

    The graph must be that of the last version, and may lack the documents or have them otherwise.
    """

    def __init__(
        self,
        tx: Connection,
        corpus: Corpus,
        names: Iterable[Name] = (),
        gone: Set[str] = frozenset(),
        brought: Iterable[Pin] = (),
    ) -> None:
        """`gone` are the scopes that the documents had in the last version.

        `brought` are pins that a source has added to the ledger since.
        """
        self._tx, self._stored = tx, StoredIndex(tx)
        self._brought = {pin.name: pin for pin in brought}
        names = {*names, *(name for evidence in corpus.values() for name in evidence.names())}
        self.labels = _labels_of(names)
        citing = self._stored.every_value(term(Topic.CITED, str(label)) for label in self.labels)
        self.corpus = {**typed_corpus(tx, citing - corpus.keys()), **corpus} if citing else corpus
        self._scopes = gone | {evidence.scope_as(id) for id, evidence in self.corpus.items()}
        for id, evidence in self.corpus.items():
            for name in evidence.names():
                names.update((name, name.within(evidence.scope_as(id))))
        self._names = names.union(self._stored.names(map(label_id, self.labels)))
        self.ledger = self._load()

    def widen(self, names: Iterable[Name]) -> Ledger:
        if more := set(names) - self._names:
            self._names |= more
            self.ledger = self._load()
        return self.ledger

    def decide(self, index: Index, *, doubts: bool = False) -> Decision | None:
        """None if the whole corpus has a bearing."""
        state, ledger = load_state(self._tx) or IndexState(), self.ledger
        ledger.guesser, ledger.alternations = state.guesser, index.stem.alternations
        ledger.has_endings, ledger.lesson = has_endings(self._tx), load_lesson(self._tx)
        in_prose = partial(names_in_prose, self._tx)
        return decide_nearby(
            self.corpus, ledger, index, self, state.pinned, in_prose, doubts=doubts
        )

    def _load(self) -> Ledger:
        while True:
            members, ledger = around(self._tx, self._names, self._scopes)
            ids = {member.entity_id for member in members.values()}
            members |= {m.name: m for m in SHARED_MEMBERS.where(self._tx, "entity_id", ids)}
            self._names.update(members, ledger.judged_names())
            # A link follows from its document, so those of the documents at hand are made again.
            pins = (m.own_pin if m.name.scope in self._scopes else m.pin for m in members.values())
            ledger.pins = {pin.name: pin for pin in pins if pin} | self._brought
            more = {member.name for member in self._equals_and_rivals(ledger)}
            # A name may have joined its entity through a row.
            more.update(pin.through for pin in ledger.pins.values() if isinstance(pin, Join))
            more -= self._names
            if not more:
                return ledger
            self._names |= more

    def _equals_and_rivals(self, ledger: Ledger) -> Iterable[Member]:
        """Those that could join one of the names by its key, or have the id that it would get."""
        shared = [name for name in self._names if not name.scope]
        unpinned = [name for name in shared if name not in ledger.pins]
        keys = {index_key(name.spelling) for name in unpinned}
        for member in SHARED_MEMBERS.where(
            self._tx, "key", (index_key(n.spelling) for n in shared)
        ):
            # A name that only a verdict knows has no pin, and joins by its key as soon as it may.
            if not member.pin or index_key(member.name.spelling) in keys:
                yield member
        given = ids_given(ledger.pins.values())
        ids = [entity_id(name, given) for name in unpinned]
        yield from MEMBERS.where(self._tx, "entity_id", ids)
        yield from MEMBERS.where(self._tx, "key", map(index_key, ids))  # An erased name is its id.


def stored_index(tx: Connection) -> Index:
    """The index of the store's names. If another version made it, it is made anew in memory."""
    weights = latest_version(tx).settings.weights
    if state := load_state(tx):
        stored = StoredIndex(tx)
        return Index(stored, Stemmer(state.alternations), stored, weights)
    pinned = (member.name for member in SHARED_MEMBERS.all(tx) if member.pin)
    return Index.of(typed_corpus(tx), pinned, load_for_deciding(tx).alternations, weights)


def are_first_pins(tx: Connection, pins: Sequence[Pin]) -> bool:
    """Whether pins that a source brought only add names, and so can be taken in by an update."""
    return not (
        any(pin.name.scope or (isinstance(pin, Founding) and pin.guesser) for pin in pins)
        or any(member.pin for member in members_by_name(tx, (pin.name for pin in pins)).values())
    )


def decide_change(
    tx: Connection, documents: Set[str], entries: Sequence[Entry], *, doubts: bool = False
) -> Decision | None:
    """What `decide` would add under the pinned policy, or None if that takes the whole store.

    `documents` have changed, moved or gone, or hold a name that one of `entries` speaks of.
    `entries` are the ledger's lines since the last version, and those that they undo.
    """
    state = load_state(tx)
    if state is None or any(isinstance(entry, Redecided) for entry in entries):
        return None
    corpus = typed_corpus(tx, documents)
    replace_uses(tx, documents, corpus, Stemmer(state.alternations))
    before = {found.name for found in ALL_MENTIONS.where(tx, "document", documents)}
    names = before.union(*map(names_in, entries))
    brought, index = [entry for entry in entries if isinstance(entry, Pin)], stored_index(tx)
    index.add(pin.name for pin in brought)
    near = Neighbourhood(tx, corpus, names, {name.scope for name in before if name.scope}, brought)
    return near.decide(index, doubts=doubts)


def pin_change(tx: Connection, documents: Set[str], entries: Sequence[Entry]) -> list[Pin]:
    """Decide a change, and store the new pins in the ledger and their names in the index."""
    state, decision = load_state(tx), decide_change(tx, documents, entries)
    if not (state and decision):
        ledger = load_for_deciding(tx)
        decision = pin_all(tx, typed_corpus(tx), ledger, latest_version(tx).settings)
    elif pins := [line for line in (*entries, *decision.new) if isinstance(line, Pin)]:
        names = [pin.name for pin in pins if not pin.name.scope]
        append_entries(tx, decision.new)
        decision.index.add(names)
        save_index(tx, decision.index, _guesser(decision, state.guesser), state.pinned + len(names))
    return [pin for pin in decision.new if isinstance(pin, Pin)]


def pin_all(tx: Connection, corpus: Corpus, ledger: Ledger, settings: Settings) -> Decision:
    """Decide for the whole store, add the new lines to the ledger, and replace the index."""
    with step(0.62):
        decision = decide(corpus, ledger, settings.policy, settings.weights)
    append_entries(tx, decision.new)
    decision.index.add(decision.pins)
    pinned = sum(not name.scope for name in decision.pins)
    save_index(tx, decision.index, _guesser(decision, ledger.guesser), pinned)
    # The build that follows needs the room.
    return replace(decision, index=Index.of({}, ()))


def _guesser(decision: Decision, last: str) -> str:
    marks = (pin.guesser for pin in decision.new if isinstance(pin, Founding) and pin.guesser)
    return next(marks, last)


def _labels_of(names: Iterable[Name]) -> set[Label]:
    return {found[0] for name in names if (found := split_record_name(name.spelling))}
