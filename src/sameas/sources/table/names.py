"""Finding the columns that hold a table's names, by their headings and the look of their cells."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from sameas.core.errors import SameasError
from sameas.matching.keys import fold
from sameas.sources.table.formats import Table, vocabulary
from sameas.sources.table.formats.headings import listed
from sameas.sources.table.formats.vocabulary import NameHeading, NamePart
from sameas.sources.table.placeholders import is_placeholder

_SAMPLE = 2000
_MOST, _MANY, _FEW = 0.7, 0.25, 0.1
# How much more varied than its rivals a column must be, if it stands first and if it does not.
_AHEAD, _FAR_AHEAD = 1.15, 1.5
_WORDS_IN_A_NAME = 12
_NO_NAME = re.compile(r"\S+@\S+|(?:https?://|www\.)\S+|\d+\w? .+|\S*\d\S*|[\W\d]+|(?i:true|false)")
_HONORIFIC = re.compile(r"(?i:mrs?|ms|miss|mx|dr|prof|sir|rev|herr|frau|mme|m|sra?)\.?")

Cells = Mapping[str, Sequence[str]]


class NameColumns(NamedTuple):
    """Where a table's names are. With no column, its rows have none."""

    columns: tuple[str, ...] = ()
    """One that holds the whole name, or its parts in order."""
    why: str = ""
    otherwise: tuple[str, ...] = ()
    """The same, for the rows that have nothing there."""

    @property
    def parts(self) -> tuple[str, ...]:
        return self.columns if len(self.columns) > 1 else ()

    @property
    def whole(self) -> str | None:
        return self.columns[0] if len(self.columns) == 1 else None

    def spellings(self, table: Table, *, as_written: bool = False) -> list[str]:
        """Each row's name, which is "" for a placeholder unless it is wanted `as_written`."""
        cells = {column: table.texts(column) for column in self.columns}
        names = _put_together(cells, self.columns, as_written) or [""] * len(table.rows)
        if self.otherwise and (blank := [row for row, name in enumerate(names) if not name]):
            cells = {c: [*map(table.texts(c).__getitem__, blank)] for c in self.otherwise}
            others = _put_together(cells, self.otherwise, as_written)
            for row, name in zip(blank, others, strict=True):
                names[row] = name
        return names


def _put_together(cells: Cells, columns: Sequence[str], as_written: bool = False) -> list[str]:
    @cache
    def real(name: str) -> str:
        tidy = " ".join(name.split()) if as_written or not is_placeholder(name) else ""
        return name if tidy == name else tidy  # One string fewer to keep.

    if len(columns) == 1:
        return list(map(real, cells[columns[0]]))
    rows = zip(*(cells[column] for column in columns), strict=True)
    # The whole is tried first, as "No" and "Name" are no placeholders by themselves.
    return [real(" ".join(row)) and real(" ".join(map(real, row))) for row in rows]


def find_names(table: Table, free: Sequence[str]) -> NameColumns:
    """The likeliest of the `free` columns. A real ambiguity is refused."""
    cells = {column: table.texts(column) for column in free}
    if len(table.rows) > _SAMPLE:
        # By content, so that the order of the rows plays no part.
        rows = sorted(zip(*cells.values(), strict=True))[:: len(table.rows) // _SAMPLE + 1]
        cells = dict(zip(free, zip(*rows, strict=True), strict=True))
    headings = {c: found for c in free if (found := vocabulary.name_heading(table.heading(c)))}
    headed = list(_by_heading(headings, cells))
    usual = table.find_column("name")
    is_placed = any(usual in found.columns for found in headed)
    if usual and usual in free and not is_placed and (any(cells[usual]) or not headed):
        headed.insert(0, _Candidate((usual,), _OWN, _BY_HEADING))
    candidates = headed or list(_by_look(table, cells))
    if not candidates:
        return NameColumns()
    best = _choose(table, candidates, cells, usual)
    others = (found.columns for found in headed if found.columns != best.columns)
    otherwise = next((its for its in others if _stands_in(its, best.columns, cells)), ())
    return NameColumns(best.columns, best.why, otherwise)


class _Candidate(NamedTuple):
    columns: tuple[str, ...]
    tier: int
    why: str
    says_name: bool = False


# The tiers, best first: "Full name"; "First name" and "Surname"; "Site name" or "Company";
# "Contact name"; cells with legal forms or given names; other words; "City" or "Description".
_OWN, _OWN_PARTS, _OF_A_THING, _RELATED, _TELLING_LOOK, _LOOK, _LAST_RESORT = range(7)
_BY_HEADING = "by its heading"


def _by_heading(headings: Mapping[str, NameHeading], cells: Cells) -> Iterator[_Candidate]:
    by_owner: defaultdict[str, dict[NamePart, list[str]]] = defaultdict(dict)
    for column, heading in headings.items():
        by_owner[heading.owner].setdefault(heading.part, []).append(column)
    for owner, its in by_owner.items():
        tier = _OWN if not owner else _RELATED if vocabulary.is_related(owner) else _OF_A_THING
        wholes = [c for c in its.pop(NamePart.WHOLE, []) if _mostly(_may_be_a_name, cells[c])]
        parts = {part: columns[0] for part, columns in its.items()}
        lacking = {NamePart.GIVEN, NamePart.FAMILY} - parts.keys()
        if len(lacking) == 1 and wholes:
            # "Name" is the given name beside "Surname", and the family name beside "Vorname".
            other = parts.get(NamePart.GIVEN) or parts[NamePart.FAMILY]
            if headings[wholes[0]].says_name and not _holds(cells[wholes[0]], cells[other]):
                parts[lacking.pop()] = wholes.pop(0)
        for column in wholes:
            yield _Candidate((column,), tier, _BY_HEADING, headings[column].says_name)
        columns = tuple(column for _, column in sorted(parts.items()))
        if not any(_put_together(cells, columns)):
            continue
        if not lacking:
            tier = max(tier + bool(wholes), _OWN_PARTS)
            yield _Candidate(columns, tier, "a part of the name, by its heading", says_name=True)
        elif len(lacking) == 1 and any(headings[column].says_name for column in columns):
            yield _Candidate(columns, _RELATED, _BY_HEADING, says_name=True)


def _by_look(table: Table, cells: Cells) -> Iterator[_Candidate]:
    worded = [column for column in cells if _mostly(_looks_like_a_name, cells[column])]
    plain = [column for column in worded if not vocabulary.is_detail(table.heading(column))]
    following = dict(zip(table.columns, table.columns[1:], strict=False))
    for column in plain:
        its, after = cells[column], following.get(column, "")
        if _share(vocabulary.is_a_given_name, its) >= _MANY and after in plain:
            why = "a part of the name, as given names are followed by other words"
            yield _Candidate((column, after), _OWN_PARTS, why)
        elif _share(vocabulary.is_a_person_or_firm, its) >= _MANY:
            yield _Candidate((column,), _TELLING_LOOK, "it holds names of people or firms")
        elif len(cells) == 1 or _variety(its) >= _MANY * len(its):
            yield _Candidate((column,), _LOOK, "its cells look like names")
    # A list of towns or of goods, unless something else says whose each row is.
    if not any(vocabulary.is_contact_detail(c) or _share(_has_at, cells[c]) for c in cells):
        for column in worded:
            if vocabulary.may_stand_for_a_name(column):
                yield _Candidate((column,), _LAST_RESORT, "no other column names the rows")


def _choose(
    table: Table, candidates: Sequence[_Candidate], cells: Cells, usual: str | None
) -> _Candidate:
    """Of the best tier, the most varied: a table has many songs to one album."""
    tier = min(found.tier for found in candidates)
    rivals = [found for found in candidates if found.tier == tier]
    rivals.sort(key=lambda found: min(map(table.columns.index, found.columns)))
    names = {found: _put_together(cells, found.columns) for found in rivals}
    if len(rivals) == 1:
        return rivals[0]
    if tier == _OWN:
        if named := [found for found in rivals if found.columns == (usual,)]:
            return named[0]
        fullest = max(rivals, key=lambda found: sum(map(len, names[found])))
        return fullest._replace(why="the fullest of the names")
    variety = {found: _variety(names[found]) for found in rivals}
    most = max(variety.values())
    first, *others = (found for found in rivals if variety[found] * _FAR_AHEAD >= most)
    tied = [
        found
        for found in others
        if variety[found] * _AHEAD > variety[first]
        and found.says_name == first.says_name
        and not _holds(names[first], names[found])
    ]
    if tied:
        choices = listed(",".join(found.columns) for found in (first, *tied))
        raise SameasError(
            f"The names of {table.name} could be in any of {choices}. Say which with --name-column."
        )
    return first._replace(why=f"{first.why}, and the first that varies from row to row")


def _stands_in(others: Sequence[str], chosen: Sequence[str], cells: Cells) -> bool:
    """Whether the `others` hold the same names, or those of other rows: firms among people."""
    ours, theirs = _put_together(cells, chosen), _put_together(cells, others)
    both = sum(bool(one and other) for one, other in zip(ours, theirs, strict=True))
    return _holds(ours, theirs) or both <= _FEW * sum(map(bool, theirs))


def _holds(wholes: Sequence[str], parts: Sequence[str]) -> bool:
    """Whether most of the `parts` have no word that their `wholes` lack."""
    pairs = [(_words(a), _words(b)) for a, b in zip(wholes, parts, strict=True) if a and b]
    return 2 * sum(part <= whole for whole, part in pairs) > len(pairs)


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", fold(name)))


def _variety(names: Sequence[str]) -> int:
    return len(set(filter(None, names)))


def _share(test: Callable[[str], object], cells: Sequence[str]) -> float:
    filled = [cell for cell in cells if not is_placeholder(cell)]
    return sum(bool(test(cell)) for cell in filled) / max(1, len(filled))


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return _share(test, cells) >= _MOST


def _has_at(cell: str) -> bool:
    return "@" in cell


def _may_be_a_name(cell: str) -> bool:
    """A "Customer" may be a number, and a "Title" may be "Mrs"."""
    letters = sum(map(str.isalpha, cell))
    is_code = " " not in cell and letters <= sum(map(str.isdigit, cell))
    return bool(letters) and not (is_code or _HONORIFIC.fullmatch(cell) or _is_email(cell))


def _is_email(cell: str) -> bool:
    return "@" in cell[1:] and " " not in cell


def _looks_like_a_name(cell: str) -> bool:
    is_short = len(cell) > 1 and cell.count(" ") < _WORDS_IN_A_NAME
    return is_short and _may_be_a_name(cell) and not _NO_NAME.fullmatch(cell)
