"""`decide(evidence, ledger) -> new pins`: the steps of resolution, in order."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from sameas.evidence import Corpus, Name
from sameas.ledger.entries import Founding, Join, Pin, Retype, Rule
from sameas.ledger.naming import Naming, name_mentions
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger, Pins
from sameas.matching.clustering import Clustering, Traits
from sameas.matching.equal_keys import join_equal_keys
from sameas.matching.matcher import Matcher
from sameas.matching.names import NameMatcher
from sameas.matching.pinning import changed_pins, pin_trees, prefer_oldest
from sameas.matching.records import Table, find_tables
from sameas.matching.rows import join_rows
from sameas.matching.spelling import spelling_rank
from sameas.matching.votes import absorb_stray_guesses
from sameas.settings import Policy


class Decision(NamedTuple):
    pins: Pins
    """The pins to build the graph from."""
    new: list[Pin]
    """The pins to add to the ledger."""
    retired: list[Founding]
    """The entities that a regrouping, now or earlier, has taken into others."""


def decide(corpus: Corpus, ledger: Ledger, policy: Policy) -> Decision:
    match policy:
        case Policy.PINNED:
            pins = _extend(ledger.pins, corpus, ledger)
            new = list(pins.values())[len(ledger.pins) :]
        case Policy.PREFERRED:
            pins = prefer_oldest(_extend({}, corpus, ledger), ledger.foundings)
            new = changed_pins(pins, ledger.pins)
        case Policy.FRESH:
            return Decision(_extend({}, corpus, ledger), [], [])
    retired = [old for name, old in ledger.foundings.items() if isinstance(pins.get(name), Join)]
    return Decision(pins, new, retired)


def _extend(old: Pins, corpus: Corpus, ledger: Ledger) -> Pins:
    """Pin every name that `old` does not, after the pins of `old`, which stay as they are."""
    judged = ledger.judged_names()
    naming = name_mentions(corpus, old, ledger)
    if not _unpinned(naming, old, judged):
        return old

    tables = find_tables(corpus, naming)
    direct = [
        *absorb_stray_guesses(corpus, naming, judged | old.keys()),
        *join_rows(tables, naming, old),
    ]
    pins = {**old, **{join.name: join for join in direct}}
    if direct:
        naming = name_mentions(corpus, pins, ledger)
    counts = naming.counts.copy()
    for join in direct:
        counts[join.through] += naming.counts[join.name]
    new = _unpinned(naming, pins, judged | {join.through for join in direct})
    ranked = sorted(new, key=lambda name: (name not in judged, spelling_rank(name, counts)))

    overlay = Overlay(naming.over(pins), ledger)
    groups = overlay.groups
    clustering = Clustering(groups, traits_of(old, ranked, tables, ledger))
    joins = join_equal_keys(clustering, [n for n in (*old, *ranked) if not n.scope], new)

    # What is ignored takes its equals with it, but must not swallow what merely resembles it.
    scored = {name for name in new if counts[name] and not overlay.ignores(name)}
    if names := {name for name in scored if not name.scope}:
        known = names.union(n for n in old if not n.scope and not overlay.ignores(n))
        joins += _joined(clustering, NameMatcher(known, corpus, naming), names)
    for table in tables:
        if rows := scored.intersection(table.rows):
            joins += _joined(clustering, table.matcher(), rows)

    # A name that only a verdict knows stays unpinned until something in the corpus bears it.
    live = {groups.handle(name) for name in (*old, *counts)}
    trees = pin_trees([name for name in ranked if groups.handle(name) in live], joins, pins)
    return {**old, **{pin.name: pin for pin in (*trees, *direct)}}


def _unpinned(naming: Naming, pins: Pins, spoken_of: Collection[Name]) -> set[Name]:
    shared = {name for name in spoken_of if not name.scope}
    linked_to = {join.through for join in naming.links.values()}
    return (naming.counts.keys() | shared | linked_to) - pins.keys() - naming.links.keys()


def traits_of(
    old: Pins, new: Iterable[Name], tables: Sequence[Table], ledger: Ledger
) -> Iterator[tuple[Name, Traits]]:
    for name, pin in old.items():
        stray = isinstance(pin, Join) and pin.rule is Rule.TYPE
        yield name, Traits.of("" if stray else name.type, exists=True)
    for name in new:
        yield name, Traits.of(name.type, exists=False)
    for retype in ledger.of_kind(Retype):
        yield retype.name, Traits.of(retype.to, exists=False)
    for table in tables:
        for row, value in table.unique_within.items():
            yield row, Traits(exclusive=frozenset({value}))


def _joined(clustering: Clustering, matcher: Matcher, names: set[Name]) -> Iterator[Join]:
    joined = clustering.join_sure(matcher.matches(names), matcher)
    explained = matcher.reasons([(match.left, match.right) for match in joined])
    for match, reasons in zip(joined, explained, strict=True):
        yield Join(match.left, match.right, Rule.SCORE, reasons, round(match.score, 4))
