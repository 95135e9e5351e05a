"""Rows that need no score: those seen before, and those whose name is all there is to go on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

from sameas.evidence import Name
from sameas.ledger.entries import Join, Reason, Rule
from sameas.ledger.naming import Naming
from sameas.ledger.state import Pins
from sameas.matching.records import Table

_SAME_ID = (Reason("row", "the same row of the same source, under a new name"),)
_EDITED = (Reason("row", "it replaces a row of the same source that had most of its values"),)
_NAME_ONLY = (Reason("key", "an equal name, and no column that tells rows apart"),)

_BY_CONTENT = "/~"
# A value that more rows hold than this says nothing about which of them was edited.
_COMMON = 20


def content_scope(source: str, cells: Iterable[str]) -> str:
    """The scope of a row that has no id: a short hash of each cell, its name first.

    The ledger holds no cells, so these hashes are how an edited row is recognised.
    """
    hashes = (blake2b(cell.encode(), digest_size=4).hexdigest() if cell else "" for cell in cells)
    return source + _BY_CONTENT + ".".join(hashes)


def join_rows(tables: Sequence[Table], naming: Naming, old: Pins) -> list[Join]:
    new = [row for table in tables for row in table.rows if row not in old]
    gone = [name for name in old if name.scope and name not in naming.counts] if new else []
    by_scope = {name.scope: name for name in gone}
    joins = {r: Join(r, by_scope[r.scope], Rule.ROW, _SAME_ID) for r in new if r.scope in by_scope}
    joins |= {row: Join(row, was, Rule.ROW, _EDITED) for row, was in _edited(new, gone)}
    for table in tables:
        if table.names_only:
            for row in table.rows:
                if row not in old and row not in joins:
                    joins[row] = Join(row, row.within(""), Rule.KEY, _NAME_ONLY)
    return list(joins.values())


def _cells(row: Name) -> list[tuple[str, int, str]]:
    source, by_content, hashes = row.scope.partition(_BY_CONTENT)
    return [(source, at, cell) for at, cell in enumerate(hashes.split(".")) if by_content and cell]


def _edited(new: Sequence[Name], gone: Sequence[Name]) -> Iterator[tuple[Name, Name]]:
    """Pair each new row with the gone row that has most of its cells, a rare one among them."""
    holders: defaultdict[tuple[str, int, str], list[Name]] = defaultdict(list)
    for row in gone:
        for cell in _cells(row):
            holders[cell].append(row)
    if not holders:
        return
    pairs: list[tuple[int, int, Name, Name]] = []
    age = {row: at for at, row in enumerate(gone)}
    for row in new:
        cells = _cells(row)
        rare = Counter(was for c in cells if len(holders[c]) <= _COMMON for was in holders[c])
        for was in rare:
            shared = len(set(cells).intersection(_cells(was)))
            same_name = row.spelling == was.spelling
            if row.type == was.type and 2 * shared + same_name > len(cells):
                pairs.append((-shared, -age[was], row, was))
    taken: set[Name] = set()
    for *_, row, was in sorted(pairs):
        if row not in taken and was not in taken:
            taken.update((row, was))
            yield row, was
