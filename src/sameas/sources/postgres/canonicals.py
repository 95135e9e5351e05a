"""Which canonical each name takes, and what the store is to remember of it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection

from sameas.core.evidence import Corpus, Name
from sameas.ledger.entries import Entry, Founding, Join, Pin, Same, Signature, names_in
from sameas.ledger.ids import entity_id, ids_given
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger, Pins
from sameas.matching.index import Index
from sameas.matching.matcher import Match
from sameas.matching.pins import prefer_oldest
from sameas.matching.resolver import Nearby, extend
from sameas.sources.postgres.naming import TableNames
from sameas.store.ledger import load_entries


class Choice(NamedTuple):
    canonical: str
    reason: str


class Choices(NamedTuple):
    by_name: dict[Name, Choice]
    """For the names that change."""
    entries: list[Entry]
    documents: Corpus
    doubts: list[Match]


class Canonicals:
    """The table's canonicals count as entities, but are pinned only once they have mattered."""

    def __init__(self, tx: Connection, naming: TableNames, rows: Mapping[Name, int]) -> None:
        """`rows` has the names to resolve, and how many rows hold each."""
        self._tx, self._naming, self._rows = tx, naming, rows
        self._existing: set[Name] = set()
        self._remembered: dict[Name, bool] = {}
        self._new: dict[Name, Pin] = {}
        """The pins that the store lacks."""

    def resolve_run(
        self, index: Index, nearby: Nearby, equal_to: Callable[[Collection[Name]], set[Name]]
    ) -> Choices:
        """`equal_to` finds the canonicals that have the keys of some names."""
        rows, self._nearby, self.labels = self._rows, nearby, nearby.labels
        equals = equal_to(rows)
        ledger = self._found(equals, nearby.widen({*rows, *equals}))
        old = dict(ledger.pins)
        pins, doubts = extend(old, self._corpus(rows), ledger, index, self, doubts=True)
        new = {name: pin for name, pin in pins.items() if name not in old}
        self._new |= new
        ledger = self.widen(())
        overlay = Overlay(ledger.pins, ledger)

        # Another source in the store may have pinned a name to one that only the table holds.
        members = {member for name in rows for member in overlay.groups.members(name)}
        if unsure := members.difference(self._new, self._existing, rows):
            self._existing |= equal_to(unsure)
        met = {*rows, *(name for pin in new.values() for name in names_in(pin))}
        return self._choices(overlay, ledger, ledger.pins, met, doubts)

    def widen(self, names: Iterable[Name]) -> Ledger:
        """As the resolver's `Nearby`. A match that has no pin is one of the table's canonicals."""
        others = {name for name in names if not (name.scope or name in self._rows)}
        ledger = self._nearby.widen(others)
        return self._found(others - ledger.pins.keys(), ledger)

    def merge_existing(self, index: Index, signed: Signature) -> Choices:
        """Group the canonicals anew. A merge is a verdict, since no pin ever ties two of them."""
        ledger = self._found(self._rows, Ledger(load_entries(self._tx)))
        overlay = Overlay(ledger.pins, ledger)
        head_of = self._heads(overlay, ledger)
        heads: Counter[Name] = Counter()
        for name, count in self._rows.items():
            heads[head_of(name)] += count
        regrouped, doubts = extend({}, self._corpus(heads), ledger, index, doubts=True)
        regrouped = prefer_oldest(regrouped, ledger.foundings)

        anew = Overlay(regrouped, ledger)
        pairs = [(anew.identity(name).first_name, name) for name in sorted(heads)]
        merges = [
            Same(survivor, name, signed)
            for survivor, name in pairs
            if head_of(survivor) != name
            and not overlay.ignores(name)
            and overlay.groups.unite(survivor, name)
        ]
        merged = Ledger([*ledger.verdicts, *merges])
        met = {name for merge in merges for name in names_in(merge)}
        reasons = {**ledger.pins, **regrouped}
        choices = self._choices(Overlay(ledger.pins, merged), merged, reasons, met, doubts)
        return choices._replace(entries=[*choices.entries, *merges])

    def _choices(
        self, overlay: Overlay, ledger: Ledger, reasons: Pins, met: set[Name], doubts: list[Match]
    ) -> Choices:
        """Of the many names that were near, only those that mattered are remembered."""
        head_of = self._heads(overlay, ledger)
        heads = {name: head_of(name) for name in self._rows}
        choices: dict[Name, Choice] = {}
        kept = met.union(*((doubt.left, doubt.right) for doubt in doubts))
        for name, head in heads.items():
            identity, pin = overlay.identity(name), reasons.get(name)
            is_renamed = identity.name != identity.first_name.spelling
            if (canonical := identity.name if is_renamed else head.spelling) != name.spelling:
                choices[name] = Choice(
                    canonical, pin.summary() if isinstance(pin, Join) else "a verdict"
                )
                kept.update((name, head))

        self._remembered |= self._naming.remembered(self._tx, kept - self._remembered.keys())
        canonicals = {*heads.values(), *filter(self._stands, kept)}
        documents = (
            self._naming.document(n, is_canonical=n in canonicals) for n in kept if not n.scope
        )
        pins: list[Entry] = [pin for name, pin in self._new.items() if name in kept]
        return Choices(choices, pins, dict(documents), doubts)

    def _heads(self, overlay: Overlay, ledger: Ledger) -> Callable[[Name], Name]:
        """An entity's first name is its canonical, unless the table knows it by another."""
        groups = overlay.groups
        merged = {groups.handle(same.left) for same in (*ledger.sames, *ledger.inferred)}
        members = {member for name in self._rows for member in groups.members(name)}
        self._remembered |= self._naming.remembered(self._tx, members - self._new.keys())

        def head_of(name: Name) -> Name:
            if (self._stands(name) and groups.handle(name) not in merged) or overlay.ignores(name):
                return name
            first = overlay.identity(name).first_name
            return next(filter(self._stands, (first, *sorted(groups.members(name)))), first)

        return head_of

    def _stands(self, name: Name) -> bool:
        """A spelling that we once replaced is no canonical for being in a row not yet resolved."""
        return self._remembered.get(name, name in self._existing)

    def _found(self, existing: Collection[Name], ledger: Ledger) -> Ledger:
        """Count these names as entities, and so give a pin to each that has none."""
        self._existing.update(existing)
        given = ids_given(ledger.pins.values())
        for name in sorted(n for n in existing if not (n in ledger.pins or n in self._new)):
            self._new[name] = Founding(name, entity_id(name, given), name.type)
        ledger.pins |= self._new
        return ledger

    def _corpus(self, rows: Mapping[Name, int]) -> Corpus:
        """A mention for each doubling of a name's rows is enough to rank its spellings."""
        return dict(self._naming.document(n, mentions=rows[n].bit_length()) for n in sorted(rows))
