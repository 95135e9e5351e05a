"""The steps of resolution, in order, for the names that have no pin yet."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain
from typing import Protocol

from sameas.core.evidence import Corpus, Name
from sameas.core.scope import is_row
from sameas.ledger.entries import Founding, Ignore, Join, Lesson, Retype, Rule, is_link
from sameas.ledger.naming import Naming, name_mentions
from sameas.ledger.overlay import Overlay
from sameas.ledger.state import Ledger, Pins
from sameas.matching.across.joining import AcrossSources
from sameas.matching.anchors import Anchors
from sameas.matching.clustering import Clustering, Traits
from sameas.matching.decision_records import DecisionRecords
from sameas.matching.equal_keys import join_equal_keys, with_equal_keys
from sameas.matching.index import Index, by_tenant
from sameas.matching.judge_answers import join_judged, unanswered
from sameas.matching.learning.corrected import corrected
from sameas.matching.matcher import Match, Matcher
from sameas.matching.pins import pin_trees
from sameas.matching.record_names import Label
from sameas.matching.records import RecordTable, find_tables
from sameas.matching.retyped_names import inherit
from sameas.matching.rows import join_rows, renamed_rows
from sameas.matching.spelling import spelling_merit
from sameas.matching.type_votes import absorb_stray_guesses


class Nearby(Protocol):
    """The rest of a store, where the corpus and the ledger are only those near a change."""

    labels: set[Label]
    """The decision records for which the corpus has every document that cites them."""

    def widen(self, names: Iterable[Name]) -> Ledger:
        """The ledger, with the lines on these names' entities too."""
        ...


def extend(
    old: Pins,
    corpus: Corpus,
    ledger: Ledger,
    index: Index,
    nearby: Nearby | None = None,
    *,
    doubts: bool = False,
    reasons: bool = True,
) -> tuple[Pins, list[Match]]:
    """Pin every name that `old` does not, after the pins of `old`, whose entities stay.

    With `doubts`, also return the pairs that a judge could settle, likeliest first. Without
    `reasons`, a join by score does not say what its score is made of.
    """
    judged = ledger.judged_names()
    naming = name_mentions(corpus, old, ledger)
    records = DecisionRecords(corpus, naming, nearby.labels if nearby else None)
    cited = records.nearest(old, judged)
    if not (cited or any(_unpinned(naming, old, judged))):
        return old, []

    heirs = inherit(corpus, naming, old, ledger, ledger.guesser if old or nearby else "")
    index.add(pin.name for pin in heirs)
    old = {**old, **{pin.name: pin for pin in heirs}}
    tables = find_tables(corpus, naming)
    direct = [
        *absorb_stray_guesses(corpus, naming, chain(judged, old), index.usage),
        *join_rows(tables, naming, old),
        *cited,
    ]
    pins = {**old, **{join.name: join for join in direct}}
    if direct:
        naming = name_mentions(corpus, pins, ledger)
    counts = naming.counts.copy() if direct else naming.counts
    for join in direct:
        counts[join.through] += naming.counts[join.name]
    # Where pins are not kept, only a verdict remembers the name that a row used to have.
    rows = (row for table in tables for row in table.rows if row not in old)
    renamed = renamed_rows(rows, sorted(judged - old.keys()), naming)
    # In the order of the documents, in which a million names are read much faster than in a set's.
    new = dict.fromkeys(_unpinned(naming, pins, judged | {join.through for join in direct}))
    new.update(dict.fromkeys(join.through for join in renamed))
    mentioned = new if all(map(counts.get, new)) else {n: None for n in new if counts[n]}
    ranked = _ranked(new, counts, judged, records.own_names)
    equals = with_equal_keys(old, ranked)

    index.add(mentioned)
    needs_doubts = doubts or bool(ledger.judgements)
    scoring = matchers(mentioned, tables, index, ledger.lesson, doubts=needs_doubts)
    scored = [(matcher, matcher.matches(names)) for matcher, names in scoring]
    anchors = Anchors(corpus, naming, index, mentioned)
    has_new_rows = any(row not in old for table in tables for row in table.rows)
    across = AcrossSources(mentioned, counts, tables if has_new_rows else (), index.usage)
    known = old
    if nearby:
        matched = (m for _, its in scored for m in its if m.sure or needs_doubts)
        ledger = nearby.widen(
            anchors.names.union(across.rows, *((m.left, m.right) for m in matched))
        )
        known = {**ledger.pins, **old}
        pins = {**known, **pins}

    overlay = Overlay(naming.over(pins), ledger)
    groups = overlay.groups
    alike = Overlay(overlay.joins, Ledger()).groups if ledger.sames or ledger.inferred else groups
    traits = _traits(known, new, tables, ledger, has_new_rows=has_new_rows)
    clustering = Clustering(groups, traits, alike)
    joins = [join for join in renamed if clustering.join(join.name, join.through)]
    joins += join_equal_keys(clustering, old, equals)
    joins += records.join(clustering, new, old)

    # What is ignored takes its equals with it, but must not swallow what merely resembles it.
    ignored = set(filter(overlay.ignores, chain(known, new))) if ledger.of_kind(Ignore) else ()
    matches: list[Match] = []
    for matcher, found in scored:
        found = [m for m in found if not (m.left in ignored or m.right in ignored)]
        sides = (name for match in found if match.sure for name in (match.left, match.right))
        index.load(member for name in sides for member in alike.members(name))
        joins += _explained(clustering.join_sure(found, matcher.fits), matcher if reasons else None)
        matches += found if needs_doubts else ()
    linked = {n for n in anchors.names if (n in known or n in mentioned) and n not in ignored}
    joins += anchors.join(clustering, linked)
    joins += across.join(clustering, pins, ignored)
    matches += across.doubts if needs_doubts else ()
    joins += join_judged(clustering, matches, ledger.judgements)

    # A name that only a verdict knows stays unpinned until something in the corpus bears it.
    def is_live(name: Name) -> bool:
        return name in counts or any(m in counts or m in known for m in groups.members(name))

    trees = pin_trees(list(filter(is_live, ranked)), joins, pins)
    pins = {pin.name: pin for pin in chain(old.values(), trees, direct)}
    return pins, unanswered(clustering, matches, ledger.judgements) if doubts else []


def matchers(
    wanted: Collection[Name],
    tables: Sequence[RecordTable],
    index: Index,
    lesson: Lesson | None = None,
    *,
    doubts: bool = False,
) -> Iterator[tuple[Matcher, Collection[Name]]]:
    """The matchers that score the `wanted` names, each with its share of them."""
    for tenant, names in sorted(by_tenant(wanted).items()):
        yield corrected(index.matcher(tenant, doubts=doubts or bool(lesson)), lesson), names
    for table in tables:
        if not table.names_only and (rows := table.rows.keys() & wanted):
            yield corrected(table.matcher(), lesson), rows


def _unpinned(naming: Naming, pins: Pins, spoken_of: Collection[Name]) -> Iterator[Name]:
    """Those that the documents mention come first."""
    shared = {name for name in spoken_of if not name.scope}
    others = sorted(shared.union(join.through for join in naming.links.values()))
    return (n for n in chain(naming.counts, others) if not (n in pins or n in naming.links))


def _ranked(
    names: Iterable[Name], counts: Mapping[Name, int], judged: Set[Name], titles: Set[Name]
) -> list[Name]:
    """The fittest to name an entity first."""
    by_merit: defaultdict[tuple[object, ...], list[Name]] = defaultdict(list)
    for name in names:
        first = not name.spelling, name not in judged, name not in titles
        by_merit[first + spelling_merit(name, counts)].append(name)
    return [name for merit in sorted(by_merit) for name in sorted(by_merit[merit])]


def _traits(
    old: Pins,
    new: Collection[Name],
    tables: Sequence[RecordTable],
    ledger: Ledger,
    *,
    has_new_rows: bool,
) -> Callable[[Name], Iterator[Traits]]:
    retyped: defaultdict[Name, list[str]] = defaultdict(list)
    for retype in ledger.of_kind(Retype):
        retyped[retype.name].append(retype.to)
    exclusive = {row: value for table in tables for row, value in table.unique_within.items()}

    def of(name: Name) -> Iterator[Traits]:
        if (pin := old.get(name)) and not is_link(pin):
            stray = isinstance(pin, Join) and pin.rule is Rule.TYPE and bool(name.scope)
            type = "" if stray else name.type
            # A neighbourhood has only some of an entity's rows, but always the one that founded it.
            if is_row(name.scope) and not has_new_rows:
                type = pin.type if isinstance(pin, Founding) else ""
            yield Traits.of(type, exists=True)
        elif name in new:
            yield Traits.of(name.type, exists=False)
        for type in retyped.get(name, ()):
            yield Traits.of(type, exists=False)
        if name in exclusive:
            yield Traits(exclusive=frozenset({exclusive[name]}))

    return of


def _explained(joined: Sequence[Match], matcher: Matcher | None) -> Iterator[Join]:
    pairs = [(match.left, match.right) for match in joined]
    explained = matcher.reasons(pairs) if matcher else [()] * len(pairs)
    for match, reasons in zip(joined, explained, strict=True):
        yield Join(match.left, match.right, Rule.SCORE, reasons, round(match.score, 4))
