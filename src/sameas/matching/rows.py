"""Rows that need no score: those seen before, and those whose name is all there is to go on."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b

from sameas.evidence import Mention, Name
from sameas.ledger.entries import Join, Reason, Rule
from sameas.ledger.naming import Naming
from sameas.ledger.state import Pins
from sameas.matching.keys import key
from sameas.matching.names.vetoes import veto
from sameas.matching.records import Table

_SAME_ID = (Reason("row", "the same row of the same source, under a new name"),)
_EDITED = (Reason("row", "it replaces a row of the same source that had most of its values"),)
_NAME_ONLY = (Reason("key", "an equal name, and no column that tells rows apart"),)

_BY_CONTENT = "~"
_MOST_CELLS = 64
# A value that more rows hold than this says nothing about which of them was edited.
_COMMON = 20
# A row under another name is the same row if it keeps this many values that no other row had.
_TELLING_CELLS = 3
_ALIKE_NAMES = 85

Cell = tuple[str, str]
"""A source, and the hash of a column's name and value."""


def content_scope(mention: Mention, cells: Mapping[str, str]) -> str:
    """The scope of a row that has no id: a hash of the whole, then a short one of each cell.

    The ledger holds no cells, so these hashes are how an edited row is recognised.
    """
    filled = sorted((column, value) for column, value in cells.items() if value)
    hashes = sorted(_hash(cell, 4) for cell in filled)[:_MOST_CELLS]
    whole = _hash((mention.spelling, mention.type, filled), 8)
    return ".".join([_BY_CONTENT + whole, _hash(key(mention.spelling), 4), *hashes])


def is_content_scope(scope: str) -> bool:
    return scope.partition("/")[2].startswith(_BY_CONTENT)


def join_rows(tables: Sequence[Table], naming: Naming, old: Pins) -> list[Join]:
    new = [row for table in tables for row in table.rows if row not in old]
    if not new:
        return []
    gone = [name for name in old if name.scope and name not in naming.counts]
    by_scope = {name.scope: name for name in gone}
    joins = {r: Join(r, by_scope[r.scope], Rule.ROW, _SAME_ID) for r in new if r.scope in by_scope}
    joins |= {row: Join(row, was, Rule.ROW, _EDITED) for row, was in _edited(new, gone, old)}
    for table in tables:
        if table.names_only:
            for row in table.rows:
                if row not in old and row not in joins:
                    joins[row] = Join(row, row.within(""), Rule.KEY, _NAME_ONLY)
    return list(joins.values())


def _hash(value: object, size: int) -> str:
    return blake2b(ascii(value).encode(), digest_size=size).hexdigest()


def _cells(row: Name) -> set[Cell]:
    source, _, id = row.scope.partition("/")
    return {(source, cell) for cell in id.split(".")[1:]} if is_content_scope(row.scope) else set()


def _edited(new: Sequence[Name], gone: Sequence[Name], old: Pins) -> Iterator[tuple[Name, Name]]:
    """Pair each new row with the gone row that has most of its cells, a rare one among them."""
    holders: defaultdict[Cell, list[Name]] = defaultdict(list)
    for row in gone:
        for cell in _cells(row):
            holders[cell].append(row)
    if not holders:
        return
    # The versions of one row count as one holder.
    firsts = (n for n, pin in old.items() if not (isinstance(pin, Join) and pin.rule is Rule.ROW))
    uses = Counter(cell for name in firsts for cell in _cells(name))
    age = {row: at for at, row in enumerate(gone)}
    pairs: list[tuple[int, int, Name, Name]] = []
    for row in new:
        cells = _cells(row)
        rare = {was for c in cells if uses[c] <= _COMMON for was in holders.get(c, ())}
        for was in rare:
            shared = cells & _cells(was)
            telling = sum(uses[cell] <= 1 for cell in shared) >= _TELLING_CELLS
            most = 2 * len(shared) >= min(len(cells), len(_cells(was)))
            if row.type == was.type and most and (telling or _alike(row, was)):
                pairs.append((-len(shared), -age[was], row, was))
    taken: set[Name] = set()
    for *_, row, was in sorted(pairs):
        if row not in taken and was not in taken:
            taken.update((row, was))
            yield row, was


def _alike(row: Name, was: Name) -> bool:
    from rapidfuzz import fuzz, utils

    likeness = fuzz.token_set_ratio(row.spelling, was.spelling, processor=utils.default_process)
    return key(row.spelling) == key(was.spelling) or (
        likeness >= _ALIKE_NAMES and veto(row, was) is None
    )
