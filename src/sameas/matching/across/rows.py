"""Pairing the rows of tables that have different columns or options."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple

from sameas.core.evidence import Name
from sameas.matching.across.columns import ColumnsCompared, TablePair
from sameas.matching.across.namesakes import (
    MOST_NAMESAKES,
    Pairing,
    by_name,
    core_key,
    is_personal,
    types_agree,
)
from sameas.matching.matcher import Match, strongest_first
from sameas.matching.names.vetoes import veto
from sameas.matching.records import RecordTable

Handle = Callable[[Name], Name]
"""Gives the name that stands for a name's entity."""

_MOST_COMPARED = 5
_MOST_SAMPLED = 200
_MANY = 0.25


class _Bearer(NamedTuple):
    """An entity's rows of one name in one table."""

    table: int
    entity: Name
    rows: list[Name]


class ComparedTables:
    """The tables whose rows are more than names."""

    def __init__(self, tables: Sequence[RecordTable]) -> None:
        self.tables = [table for table in tables if not table.names_only]
        self._pair = cache(self._pair_of)
        self.lists_people = cache(self._lists_people)

    @cached_property
    def table_of(self) -> dict[Name, int]:
        return {row: at for at, table in enumerate(self.tables) for row in table.rows}

    @cached_property
    def by_core(self) -> dict[str, list[Name]]:
        """The rows of each name, in the order of their tables."""
        found: defaultdict[str, list[Name]] = defaultdict(list)
        for table in self.tables:
            for row in sorted(row for row in table.rows if row.spelling):
                found[core_key(row.spelling)].append(row)
        return dict(found)

    def by_columns(self, wanted: Collection[Name], handle: Handle) -> Iterator[list[Pairing]]:
        """For each two tables, the best pair between each two entities, by a model of both."""
        for one, other in combinations(range(len(self.tables)), 2):
            pair = self._pair(one, other)
            rows = {row for row in wanted if self.table_of.get(row) in (one, other)}
            if not (rows and pair.columns) or (both := pair.as_one_table()).names_only:
                continue
            matcher, best = both.matcher(), dict[tuple[Name, Name], Match]()
            for match in strongest_first(matcher.matches(rows)):
                left, right = sorted(match[:2], key=self.table_of.__getitem__)
                is_across = self.table_of[left] != self.table_of[right]
                if is_across and handle(left) != handle(right):
                    best.setdefault((handle(left), handle(right)), Match(left, right, *match[2:]))
            reasons = matcher.reasons([(m.left, m.right) for m in best.values()]) if best else []
            yield [
                Pairing(m.left, m.right, m.score, its, self._doubt(pair, m), is_scored=True)
                for m, its in zip(best.values(), reasons, strict=True)
            ]

    def by_name(self, wanted: Collection[Name], handle: Handle) -> Iterator[Pairing]:
        """Namesakes of two tables. Any sign that two things bear the name is a doubt for all."""
        if len(self.tables) < 2:
            return
        for core in sorted({core_key(row.spelling) for row in wanted if row.spelling}):
            bearers = self._bearers(core, handle)
            pairs = [
                (one, other, self._pair(one.table, other.table).compare(one.rows, other.rows))
                for one, other in combinations(bearers if len(bearers) <= MOST_NAMESAKES else (), 2)
                if one.table != other.table and one.entity != other.entity and _fit(one, other)
            ]
            for one, other, agreement in pairs:
                near = [b for b in bearers if _fit(b, one) or _fit(b, other)]
                rivals = max(Counter(bearer.table for bearer in near).values()) - 1
                is_disputed = any(its.differing for a, b, its in pairs if a in near and b in near)
                yield by_name(
                    one.rows[0],
                    other.rows[0],
                    rivals=rivals or int(is_disputed and not agreement.differing),
                    of_people=self.lists_people(one.table) or self.lists_people(other.table),
                    agreeing=agreement.telling,
                    objection=_objection(agreement),
                )

    def _bearers(self, core: str, handle: Handle) -> list[_Bearer]:
        rows: defaultdict[tuple[int, Name], list[Name]] = defaultdict(list)
        for row in self.by_core.get(core, ()):
            rows[self.table_of[row], handle(row)].append(row)
        return [_Bearer(*at, its[:_MOST_COMPARED]) for at, its in rows.items()]

    def _doubt(self, pair: TablePair, match: Match) -> str:
        """A model that sees so few columns may be sure on the name alone."""
        found = pair.compare([match.left], [match.right])
        of_people = any(self.lists_people(self.table_of[row]) for row in match[:2])
        if not match.sure:
            return "the score leaves it open"
        if found.telling or len(found.equal) > of_people + len(found.differing):
            return ""
        return _objection(found) or "no column that the two tables share tells them from others"

    def _pair_of(self, one: int, other: int) -> TablePair:
        firsts = (
            {self.table_of[row]: row for row in reversed(rows)} for rows in self.by_core.values()
        )
        namesakes = [(its[one], its[other]) for its in firsts if one in its and other in its]
        return TablePair(self.tables[one], self.tables[other], sorted(namesakes))

    def _lists_people(self, at: int) -> bool:
        """Not every given name is known, so the rows that have one speak for the others."""
        table = self.tables[at]
        names = sorted({row.unscoped() for row in table.rows if row.spelling})
        sample = names[:: len(names) // _MOST_SAMPLED + 1]
        return bool(table.rules.name_parts) or sum(map(is_personal, sample)) > _MANY * len(sample)


def _fit(one: _Bearer, other: _Bearer) -> bool:
    return types_agree(one.rows[0], other.rows[0]) and not veto(one.rows[0], other.rows[0])


def _objection(agreement: ColumnsCompared) -> str:
    return f"they differ in {', '.join(agreement.differing)}" if agreement.differing else ""
