"""Rows that need no score: those seen before, and those whose name is all there is to go on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sameas.core.evidence import Name
from sameas.core.scope import key_of, source_of
from sameas.ledger.entries import Join, Reason, Rule
from sameas.ledger.naming import Naming
from sameas.ledger.state import Pins
from sameas.matching.records import RecordTable

_RENAMED = (Reason("row", "the same row of the same source, under a new name"),)
_COPIED = (Reason("row", "a copy of a row of another source"),)
_NAME_ONLY = (Reason("key", "an equal name, and no column that tells rows apart"),)


def join_rows(tables: Sequence[RecordTable], naming: Naming, old: Pins) -> list[Join]:
    new = [row for table in tables for row in table.rows if row not in old]
    if not new:
        return []
    joins = {join.name: join for table in tables for join in _copies(table, old)}
    joins |= {join.name: join for join in renamed_rows(new, old, naming)}
    for table in tables:
        if table.names_only:
            for row in table.rows:
                if row.spelling and row not in old and row not in joins:
                    joins[row] = Join(row, row.unscoped(), Rule.KEY, _NAME_ONLY)
    return list(joins.values())


def renamed_rows(rows: Iterable[Name], earlier: Iterable[Name], naming: Naming) -> list[Join]:
    """Join each row to those of the `earlier` names that it no longer has."""
    former: defaultdict[str, list[Name]] = defaultdict(list)
    for name in earlier:
        if name.scope and name not in naming.counts:
            former[name.scope].append(name)
    return [Join(r, was, Rule.ROW, _RENAMED) for r in rows for was in former.get(r.scope, ())]


def _copies(table: RecordTable, old: Pins) -> Iterator[Join]:
    """So that an extract of a table gets the table's entities, with the verdicts on them."""
    if table.names_only or len({source_of(row.scope) for row in table.rows}) < 2:
        return
    equal: defaultdict[tuple[object, ...], list[Name]] = defaultdict(list)
    for row, record in table.rows.items():
        equal[row.spelling, row.type, *sorted(record.cells.items())].append(row)
    for rows in equal.values():
        pinned = {key_of(row.scope): row for row in rows if row in old}
        for row in rows if pinned else ():
            # Two rows with no name may be equal and still be two things.
            any_equal = next(iter(pinned.values())) if row.spelling else row
            original = pinned.get(key_of(row.scope), any_equal)
            if row not in old and source_of(original.scope) != source_of(row.scope):
                yield Join(row, original, Rule.ROW, _COPIED)
