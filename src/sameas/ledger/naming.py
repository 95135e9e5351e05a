"""Which name each mention stands for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import TypeGuard

from sameas.core.evidence import Corpus, Name
from sameas.core.packed import lone_names, without_lone_names
from sameas.ledger.entries import Join, Pin, Reason, Rule
from sameas.ledger.state import Ledger, Pins

_SAME_SPELLING = (Reason("spelling", "the same spelling as in the other documents"),)


@dataclass(frozen=True)
class Naming:
    others: dict[str, list[Name]]
    """The name of each mention, with the documents in order of id, but for those in `lone`."""
    links: dict[Name, Join]
    """Joins that the evidence proposes. Not being pins, they follow every edit."""
    counts: Counter[Name]
    lone: Mapping[str, Name] = field(default_factory=dict[str, Name])
    """The documents that the corpus holds as a name, and that nothing speaks of."""

    @cached_property
    def by_document(self) -> dict[str, list[Name]]:
        """The name of each mention, with all the documents in order of id."""
        every = self.others | {id: [name] for id, name in self.lone.items()}
        return {id: every[id] for id in sorted(every)} if self.lone else self.others

    def over(self, pins: Pins) -> Pins:
        """The pins, with this corpus's links laid over them."""
        return {**pins, **self.links} if self.links else pins

    def borne(self, pins: Pins) -> Counter[Name]:
        """The counts, with each short form, stray guess or bare row under what it stands for."""
        counts: Counter[Name] = Counter()
        for name, count in self.counts.items():
            while name.scope and _stands_in(pin := self.links.get(name) or pins.get(name)):
                name = pin.through
            counts[name] += count
        return counts


def _stands_in(pin: Pin | None) -> TypeGuard[Join]:
    return isinstance(pin, Join) and pin.rule in (Rule.LOCAL, Rule.TYPE, Rule.KEY)


def name_mentions(corpus: Corpus, pins: Pins, ledger: Ledger) -> Naming:
    """A mention has its document's scope if anything speaks of it there, and else none."""
    judged = ledger.judged_names()
    scopes = {name.scope for name in chain(pins, judged)}
    judged_in: defaultdict[str, list[Name]] = defaultdict(list)
    for name in sorted(name for name in judged if name.scope):
        judged_in[name.scope].append(name)
    lone = lone_names(corpus)
    if spoken_of := {scope for scope in scopes if scope in lone}:
        lone = {id: name for id, name in lone.items() if id not in spoken_of}
    naming, known = Naming({}, {}, Counter(), lone), dict[Name, Name]()
    for document in sorted([*without_lone_names(corpus), *spoken_of]):
        evidence = corpus[document]
        shared = evidence.names()
        if len(shared) > 1:  # Texts repeat their names, so each is kept once.
            shared = [*map(known.setdefault, shared, shared)]
        scope = evidence.scope_as(document)
        local: dict[Name, Name] = {}
        for link in evidence.links:
            local[shared[link.short]] = shared[link.short].within(scope)
        if evidence.record is not None:
            local = {name: name.within(scope) for name in shared}
        elif scope in scopes:
            for name in dict.fromkeys(shared):
                here = name.within(scope)
                if here in pins:
                    local[name] = here
                elif here in judged:
                    local[name] = here
                    naming.links[here] = Join(here, name, Rule.LOCAL, _SAME_SPELLING)
            if evidence.guessed_types:
                for name, here in _retyped(shared, judged_in.get(scope, ())):
                    local[name] = here
                    naming.links[here] = Join(here, name, Rule.LOCAL, _SAME_SPELLING)
        names = [local.get(name, name) for name in shared] if local else shared
        for link in evidence.links:
            short, full = names[link.short], names[link.full]
            reasons = (Reason("local link", link.reason),)
            naming.links[short] = Join(short, full, Rule.LOCAL, reasons)
        naming.others[document] = names
    naming.counts.update(chain.from_iterable(naming.others.values()))
    naming.counts.update(map(lone.__getitem__, sorted(lone)))
    return naming


def _retyped(found: list[Name], judged: Collection[Name]) -> Iterator[tuple[Name, Name]]:
    """A verdict on a name in one document holds when a model guesses another type for it there."""
    readings: defaultdict[str, list[Name]] = defaultdict(list)
    for name in dict.fromkeys(found) if judged else ():
        readings[name.spelling].append(name)
    for here in judged:
        names = readings.pop(here.spelling, [])
        if len(names) == 1 and names[0].within(here.scope) not in judged:
            yield names[0], here
