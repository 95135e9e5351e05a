"""Telling which earlier row each row of a table's next edition is.

An id is a hint that content must bear out: rows get renumbered, and numbers get used again.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from sameas.core.evidence import UNTYPED, Evidence, Mention, Name
from sameas.core.scope import BY_CONTENT, has_own_id, is_row, key_of, source_of, unused_scope
from sameas.ledger.entries import PurgedRow, RowSeen
from sameas.ledger.sketches import RowHashes
from sameas.ledger.state import Ledger
from sameas.matching.keys import key
from sameas.matching.names.parts import take_apart
from sameas.matching.names.vetoes import veto

_MOST_CELLS = 64
# A value that more rows hold than this says nothing about which of them was edited.
_COMMON = 20
_ALIKE_NAMES = 85
# A spreadsheet turns `007`, `7` and `7.0` into each other.
_PADDING = re.compile(r"(?<![^#/])0+(?=\d)|(?<=\d)\.0+$")


def content_id(mention: Mention, cells: Mapping[str, str]) -> str:
    """The id of a row that has none: a hash of the whole, then of the name and each cell."""
    filled = sorted(cell for cell in cells.items() if cell[1])
    whole = _hash((mention.spelling, mention.type, filled), 8)
    parts = _hash(key(mention.spelling)), *sorted(map(_hash, filled))[:_MOST_CELLS]
    return ".".join([f"{BY_CONTENT}{whole:016x}", *(f"{part:08x}" for part in parts)])


def core_words(spelling: str) -> list[str]:
    """A name's words, less its titles and legal form."""
    return take_apart(spelling, UNTYPED).core


def sighting_of(id: str, row: Evidence, scope: str = "") -> RowSeen:
    """Headings and letter case play no part, since an export may well change them."""
    assert row.record is not None
    values = {_PADDING.sub("", cell.casefold()) for cell in row.record.cells.values() if cell}
    cells = tuple(sorted(map(_hash, values))[:_MOST_CELLS])
    hashes = RowHashes(_hash(key(row.mentions[0].spelling)), cells)
    return RowSeen(id, "" if scope == id else scope, hashes=hashes)


def as_purged(seen: RowSeen, own: Iterable[int], spelling: str) -> PurgedRow:
    words = sorted(_word_hashes(spelling)) if spelling else ()
    return PurgedRow(_id_hash(seen.document), seen.hashes, tuple(own), tuple(words))


class FollowedRows(NamedTuple):
    sightings: list[RowSeen]
    """For the rows that are new, edited or renumbered."""
    earlier: Mapping[str, str]
    """The scope that each row had before, by its id. A new row has none."""
    purged: set[str]
    by_content: int
    """How many rows had another id before, or have one that was another row's."""


def follow_rows(rows: Mapping[str, Evidence], ledger: Ledger) -> FollowedRows:
    """Match the rows of one source to those that the ledger has seen there, or has seen purged."""
    seen = ledger.sightings
    now = {id: sighting_of(id, rows[id]) for id in sorted(rows, key=_in_order)}
    unchanged = {
        id: was.scope
        for id, row in now.items()
        if isinstance(was := seen.by_document.get(id), RowSeen) and was.hashes == row.hashes
    }
    if len(unchanged) == len(now):
        return FollowedRows([], unchanged, set(), 0)

    spoken_of = ledger.names_by_scope()
    past = list(_earlier_rows(source_of(next(iter(now))), ledger, spoken_of))
    matched = _Matching(rows, now, past, unchanged, ledger).pairs()
    purged = {id for id, was in matched.items() if not was.scope}
    earlier = unchanged | {id: was.scope for id, was in matched.items() if was.scope}
    # A tombstone of format 0.1.0 knows a row by its id.
    purged.update(id for id in now.keys() - earlier.keys() if ledger.tombstones.has(id))

    # A scope that nothing speaks of is not carried along, so under `fresh` it leaves no trace.
    taken = {*spoken_of, *unchanged.values()}
    sightings: list[RowSeen] = []
    for id in now:
        if id not in unchanged and id not in purged:
            scope = earlier[id] if earlier.get(id) in spoken_of else unused_scope(id, taken)
            taken.add(scope)
            sightings.append(RowSeen(id, "" if scope == id else scope, hashes=now[id].hashes))

    used = {was.document for was in past if was.is_current}
    by_content = sum(
        matched[id].document != id if id in matched else id in used
        for id in now.keys() - unchanged.keys() - purged
        if has_own_id(id)
    )
    return FollowedRows(sightings, earlier, purged, by_content)


class _Earlier(NamedTuple):
    """A row as it was last seen. A purged one has hashes only."""

    id: int
    hashes: RowHashes
    document: str = ""
    scope: str = ""
    names: Sequence[Name] = ()
    is_current: bool = True
    """No other row has had its id since."""
    purged: PurgedRow | None = None


def _earlier_rows(
    source: str, ledger: Ledger, spoken_of: Mapping[str, Sequence[Name]]
) -> Iterator[_Earlier]:
    seen = ledger.sightings
    for scope, line in seen.by_scope.items():
        if isinstance(line, RowSeen) and source_of(scope) == source:
            id, names = line.document, spoken_of.get(scope, ())
            yield _Earlier(_id_hash(id), line.hashes, id, scope, names, seen.is_current(line))
    # A ledger of format 0.1.0 has no sightings. Its names and ids tell what they can.
    for scope, names in spoken_of.items():
        if names and scope not in seen.by_scope and source_of(scope) == source and is_row(scope):
            hashes = RowHashes(_hash(key(names[-1].spelling)), _cells_in(scope))
            is_current = scope not in seen.by_document
            yield _Earlier(_id_hash(scope), hashes, scope, scope, names, is_current)


class _Matching:
    """Pairs the rows that are not as they were with earlier rows, the likest first."""

    def __init__(
        self,
        rows: Mapping[str, Evidence],
        now: Mapping[str, RowSeen],
        past: Sequence[_Earlier],
        unchanged: Mapping[str, str],
        ledger: Ledger,
    ) -> None:
        self._rows, self._now, self._past, self._ledger = rows, now, past, ledger
        self._ids = {id: _id_hash(id) for id in now}
        self._open = [id for id in now if id not in unchanged]
        kept = set(unchanged.values())
        vacant = (was for was in past if was.scope not in kept)
        self._vacant = sorted(vacant, key=lambda was: (not was.is_current, _in_order(was.document)))
        self._purged = [_Earlier(row.id, row.hashes, purged=row) for row in ledger.tombstones.rows]

    def pairs(self) -> dict[str, _Earlier]:
        matched = dict(self._identical())
        taken = {was.scope for was in matched.values()}
        others = [was for was in (*self._vacant, *self._purged) if was.scope not in taken]
        for *_, id, at in sorted(self._alike([i for i in self._open if i not in matched], others)):
            if id not in matched and others[at].scope not in taken:
                matched[id] = others[at]
                taken.update(filter(None, [others[at].scope]))  # A purged row keeps out any number.
        return matched

    def _identical(self) -> Iterator[tuple[str, _Earlier]]:
        """Rows with the same content are paired in order, as a shift would leave them."""
        by_content: defaultdict[RowHashes, list[_Earlier]] = defaultdict(list)
        for was in reversed(self._vacant):
            if was.hashes.cells:
                by_content[was.hashes].append(was)
        for id in self._open:
            if equal := by_content.get(self._now[id].hashes):
                yield id, equal.pop()

    def _alike(
        self, ids: Iterable[str], others: Sequence[_Earlier]
    ) -> Iterator[tuple[int, bool, str, int]]:
        """The pairs that may be one row, each with its rank first."""
        holders: defaultdict[int, list[int]] = defaultdict(list)
        for at, was in enumerate(others):
            for mark in (was.id, *_marks(was.hashes)):
                holders[mark].append(at)
        for id in ids:
            marks = _marks(self._now[id].hashes).union(_cells_in(id))
            lists = (holders.get(mark, ()) for mark in (self._ids[id], *marks))
            for at in {at for found in lists if len(found) <= _COMMON for at in found}:
                was = others[at]
                same_id = was.id == self._ids[id] and was.is_current
                vouched = same_id and self._ids_are_steady
                shared = marks & _marks(was.hashes)
                if self._is_same_row(id, was, shared, vouched):
                    yield -len(shared) - vouched, not same_id, id, at

    def _is_same_row(self, id: str, was: _Earlier, shared: set[int], vouched: bool) -> bool:
        """Each of a steady id, a like name and a value that no other row has speaks for it."""
        hashes = self._now[id].hashes
        if was.purged and hashes in self._living:
            return False
        if not (vouched or was.purged) and self._is_told_apart_by_id(id, was):
            return False
        agreeing = shared - {hashes.name}
        compared = min(len(hashes.cells), len(was.hashes.cells))
        telling = self._telling(agreeing, was)
        has_most = 2 * len(shared) > compared
        if self._has_like_name(id, was):
            is_equal = hashes.name in shared
            return has_most or (vouched and (is_equal or 2 * len(agreeing) >= compared))
        return has_most and telling + vouched + (len(agreeing) == compared) >= 3

    def _telling(self, cells: Iterable[int], was: _Earlier) -> int:
        """How many of the cells the earlier row had, and no other row."""
        own = was.purged.own if was.purged else was.hashes.cells
        return sum(cell in own and self._uses[cell] <= 1 for cell in cells)

    def _is_told_apart_by_id(self, id: str, was: _Earlier) -> bool:
        """Where ids are steady, one that has gone and one that is new are two rows."""
        if not (has_own_id(id) and has_own_id(was.document) and self._ids_are_steady):
            return False
        return self._ids[id] not in self._by_id and was.id not in self._ids_now

    def _has_like_name(self, id: str, was: _Earlier) -> bool:
        """Where either has no name, a value that no other row has stands in for it."""
        hashes = self._now[id].hashes
        if _hash("") in (hashes.name, was.hashes.name):
            return hashes == was.hashes or self._telling(hashes.cells, was) > 0
        if hashes.name == was.hashes.name:
            return True
        spelling = self._rows[id].mentions[0].spelling
        if was.purged:
            fewer, more = sorted((_word_hashes(spelling), set(was.purged.words)), key=len)
            return bool(fewer) and fewer <= more
        return any(_are_alike(Name(spelling, name.type), name) for name in was.names)

    @cached_property
    def _ids_are_steady(self) -> bool:
        """Whether most ids are still there, and still go with the names that they had."""
        again = [(id, was) for id in self._now if (was := self._by_id.get(self._ids[id]))]
        if not again:
            return not self._by_id
        return 2 * sum(self._has_like_name(id, was) for id, was in again) >= len(again)

    @cached_property
    def _by_id(self) -> dict[int, _Earlier]:
        return {was.id: was for was in self._past if was.is_current and has_own_id(was.document)}

    @cached_property
    def _ids_now(self) -> set[int]:
        return set(self._ids.values())

    @cached_property
    def _uses(self) -> Counter[int]:
        """How many rows hold each cell, or held it."""
        then = Counter(cell for was in self._past for cell in was.hashes.cells)
        return then | Counter(cell for row in self._now.values() for cell in row.hashes.cells)

    @cached_property
    def _living(self) -> set[RowHashes]:
        """The rows, of any source, that a purge has spared."""
        seen = self._ledger.sightings.by_scope.values()
        return {line.hashes for line in seen if isinstance(line, RowSeen)}


def _are_alike(one: Name, other: Name) -> bool:
    from rapidfuzz import fuzz, utils

    likeness = fuzz.token_set_ratio(one.spelling, other.spelling, processor=utils.default_process)
    return likeness >= _ALIKE_NAMES and veto(one, other) is None


def _word_hashes(spelling: str) -> set[int]:
    return set(map(_hash, core_words(spelling)))


def _cells_in(id: str) -> tuple[int, ...]:
    """The hashes in an id that was made from content. A ledger of format 0.1.0 has no others."""
    parts = () if has_own_id(id) else key_of(id).split(".")[2:]
    return tuple(int(part.partition("~")[0], 16) for part in parts)


def _marks(hashes: RowHashes) -> set[int]:
    return {hashes.name, *hashes.cells}


def _hash(value: object, size: int = 4) -> int:
    return int.from_bytes(blake2b(ascii(value).encode(), digest_size=size).digest())


def _id_hash(id: str) -> int:
    return _hash(_PADDING.sub("", id), 6)


def _in_order(id: str) -> tuple[int, str]:
    return len(id), id
