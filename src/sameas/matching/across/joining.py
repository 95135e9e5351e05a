"""Joining new names and rows to their entities in other sources, where nothing is in doubt."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence

from sameas.core.evidence import Name
from sameas.ledger.entries import Join
from sameas.ledger.state import Pins
from sameas.matching.across.names import RowsByCore, indexed_rows, is_bare_row, with_rows
from sameas.matching.across.namesakes import Pairing, core_key, types_agree
from sameas.matching.across.rows import ComparedTables
from sameas.matching.clustering import Clustering
from sameas.matching.matcher import Match
from sameas.matching.names.vetoes import veto
from sameas.matching.records import RecordTable
from sameas.matching.usage import Usage


class AcrossSources:
    """The rows that the `wanted` names and rows may be one with.

    `tables` are given only if there are new rows, and are then whole. Otherwise the index finds the
    rows, so that a new document loads no table. `shared` are the names that a new row may take.
    """

    def __init__(
        self,
        wanted: Collection[Name],
        shared: Iterable[Name],
        tables: Sequence[RecordTable],
        usage: Usage,
    ) -> None:
        self._tables = ComparedTables(tables)
        self._new_rows = [name for name in wanted if name in self._tables.table_of]
        self._names = [name for name in wanted if not name.scope]
        self.doubts: list[Match] = []
        """What `join` has left open."""
        if not tables:
            self._rows = indexed_rows(usage, self._names)
            return
        if shared := [name for name in shared if not (name.scope or name in wanted)]:
            cores = {core_key(row.spelling) for row in self._new_rows}
            self._names += (name for name in shared if core_key(name.spelling) in cores)
        self._rows = self._rows_in_tables()

    @property
    def rows(self) -> set[Name]:
        return {row for rows in self._rows.values() for row in rows}

    def join(self, clustering: Clustering, pins: Pins, ignored: Container[Name]) -> list[Join]:
        """By shared columns first, then rows by their names, and last the names of documents."""
        self._clustering, self._pins, self._ignored = clustering, pins, ignored
        tables, handle, joins = self._tables, clustering.groups.handle, list[Join]()
        for scored in tables.by_columns(self._new_rows, handle) if self._new_rows else ():
            joins += self._join(scored, rivals=[p for p in scored if not p.doubt])
        joins += self._join(list(tables.by_name(self._new_rows, handle)), rivals=())
        bare = {row for row in self.rows if is_bare_row(pins.get(row))}
        names = sorted(n for n in self._names if self._rows and core_key(n.spelling) in self._rows)
        named = list(with_rows(names, self._rows, handle, bare))
        return [*joins, *self._join(named, [p for p in named if types_agree(p.left, p.right)])]

    def _join(self, pairings: Sequence[Pairing], rivals: Iterable[Pairing]) -> Iterator[Join]:
        """Join those that have no doubt, and neither of whose sides fits another entity too."""
        handle = self._clustering.groups.handle
        partners: defaultdict[Name, set[Name]] = defaultdict(set)
        for left, right in ((handle(p.left), handle(p.right)) for p in rivals):
            partners[left].add(right)
            partners[right].add(left)
        is_torn = [any(len(partners[handle(side)]) > 1 for side in p[:2]) for p in pairings]
        for pairing, torn in zip(pairings, is_torn, strict=True):
            left, right = pairing.left, pairing.right
            if left in self._ignored or right in self._ignored or not self._is_known(right):
                continue
            if not self._clustering.may_join(left, right):
                continue
            if pairing.doubt or torn or self._were_told_apart(left, right):
                self.doubts.append(Match(left, right, pairing.score, sure=False))
            elif self._clustering.join(left, right):
                yield pairing.as_join()

    def _is_known(self, row: Name) -> bool:
        """A caller that resolves names elsewhere shares the store's index, but not its rows."""
        return row in self._pins or row in self._tables.table_of

    def _were_told_apart(self, left: Name, right: Name) -> bool:
        """Whether a matcher that knows more has seen both entities, and has not joined them."""
        table_of = self._tables.table_of
        ours, theirs = (self._clustering.groups.members(name) for name in (left, right))
        if not left.scope:
            core = core_key(left.spelling)
            names = (name for name in theirs if not name.scope)
            has_rows = any(name in table_of for name in ours)
            return has_rows or any(core_key(n.spelling) == core or veto(left, n) for n in names)
        tables = {table_of[name] for name in ours if name in table_of}
        return any(table_of.get(name) in tables for name in theirs)

    def _rows_in_tables(self) -> RowsByCore:
        tables = self._tables
        cores = {core_key(name.spelling) for name in self._names} if tables.tables else set[str]()
        return {
            core: {row: tables.lists_people(tables.table_of[row]) for row in tables.by_core[core]}
            for core in cores
            if core in tables.by_core
        }
