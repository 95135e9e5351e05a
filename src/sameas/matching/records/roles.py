"""The role of each column: what it is compared as, or why it is not compared."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import combinations, pairwise, starmap
from statistics import fmean, median
from typing import NamedTuple

from sameas.core.evidence import UNTYPED, ColumnRules
from sameas.matching.names.parts import take_apart
from sameas.matching.records import values
from sameas.matching.records.kinds import (
    FEW_WORDS,
    IDENTIFYING,
    Guess,
    Kind,
    Stance,
    guess,
    is_maker,
    read,
)

# How many cases overturn a presumption.
_FEW, _MANY = 3, 10
# Agreement under one name, beyond chance.
_NEVER, _SELDOM, _OFTEN, _MOSTLY, _ALWAYS = 0.05, 0.2, 0.3, 0.6, 0.9
_ROWS_THAT_MAY_BE_ONE = 5
_PAIRS_PER_NAME = 10
_NAMES_FOR_CHANCE = 60
_SAMPLE = 2000
_SAMPLE_OF_CODES = 50
_SAME_NUMBER = 1e-4


class Role(NamedTuple):
    kind: Kind
    why: str

    def __str__(self) -> str:
        return f"{self.kind} ({self.why})"


_VARIES = Role(Kind.IGNORED, "it varies among rows with one name")
_UNPROVEN = Role(Kind.IGNORED, "nothing shows that it stays the same within one thing")


def assign_roles(
    names: Sequence[str], columns: Mapping[str, Sequence[str]], rules: ColumnRules
) -> dict[str, Role]:
    """Give each column a role. `names` holds the words of each row's name."""
    filled = {
        header: sorted(filter(cache(values.text), cells)) for header, cells in columns.items()
    }
    guesses = {header: guess(header, cells) for header, cells in filled.items() if cells}
    events = _rows_are_events(guesses.values())
    repeated = (name for name, rows in Counter(names).items() if rows > 1)
    firms = {name for name in repeated if take_apart(name, UNTYPED).legal_forms}
    roles: dict[str, Role] = {}
    for header, cells in columns.items():
        if why := _ruled_out(header, rules) or ("" if header in guesses else "it is empty"):
            roles[header] = Role(Kind.IGNORED, why)
        elif header in rules.match_on:
            roles[header] = Role(guesses[header].kind, "you chose to match on it")
        elif _repeats(names, cells) and not is_maker(header):
            roles[header] = Role(Kind.IGNORED, "it repeats the name")
        elif guesses[header].stance is Stance.EVENT:
            roles[header] = Role(Kind.IGNORED, "it belongs to an event, such as an invoice")
        else:
            readings = list(map(cache(partial(read, guesses[header].kind)), cells))
            roles[header] = _role(guesses[header], names, readings, firms, events=events)
            if rules.unique_within and _is_each_sources_own(roles[header].kind, readings):
                roles[header] = Role(Kind.IGNORED, "no two sources share a value in it")
    if not events and any(role.kind is not Kind.IGNORED for role in roles.values()):
        for header, role in roles.items():
            if role in (_VARIES, _UNPROVEN) and guesses[header].kind is Kind.NUMBER:
                roles[header] = Role(
                    Kind.NUMBER, "it counts if the table's duplicates are close in it"
                )
    return roles


def _repeats(names: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether nearly every cell holds only words of its row's name, which is short."""
    stride = len(names) // _SAMPLE + 1
    both = zip(names[::stride], map(values.text, cells[::stride]), strict=True)
    within = [set(cell.split()) <= set(name.split()) for name, cell in both if cell]
    are_short = median(len(name.split()) for name in names[::stride]) <= FEW_WORDS
    return are_short and len(within) >= _FEW and fmean(within) >= _ALWAYS


def _is_each_sources_own(kind: Kind, cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return kind is Kind.IDENTIFIER and len(set(filled)) == len(filled) >= _SAMPLE_OF_CODES


def _rows_are_events(guesses: Collection[Guess]) -> bool:
    """Whether the rows are invoices or the like, in which much varies within one thing."""
    unproven = {kind for kind, stance in guesses if stance is Stance.UNPROVEN}
    return any(g.stance is Stance.EVENT for g in guesses) or {Kind.DATE, Kind.NUMBER} <= unproven


def _ruled_out(header: str, rules: ColumnRules) -> str:
    if header in rules.ignore:
        return "you chose to ignore it"
    if header == rules.unique_within:
        return "rows that share a value in it are never duplicates"
    if header in rules.name_parts:
        return "it is part of the name"
    if header in rules.match_on:
        return ""
    if rules.match_on:
        return "you chose other columns to match on"
    return "it says where a row came from" if header == "source" else ""


def _role(
    guessed: Guess, names: Sequence[str], cells: Sequence[str], firms: set[str], *, events: bool
) -> Role:
    kind, stance = guessed
    filled = [cell for cell in cells if cell]
    # One identifier or birth date is enough to tell a row from a namesake in another table.
    if len(filled) < (1 if stance is Stance.LASTING and kind in IDENTIFYING else 2):
        return Role(Kind.IGNORED, "it has no two values to compare")
    # Two rows with one e-mail address are telling. Two with one country are not.
    may_be_one = len(filled) <= _ROWS_THAT_MAY_BE_ONE and kind not in (Kind.PLACE, Kind.CATEGORY)
    if len(set(filled)) == 1 and not may_be_one:
        return Role(Kind.IGNORED, "it has one value")
    if stance is Stance.LASTING:
        return _lasting(kind, names, cells, firms, events=events)

    repeated, agreement = _steadiness(kind, names, cells)
    if kind is Kind.CODE and _likeness_of_holders(names, cells).share >= 0.5:
        if not repeated or agreement >= (_ALWAYS if events else _OFTEN):
            return Role(kind, "rows that share a value have like names")
    elif repeated >= _FEW and agreement >= (_ALWAYS if events else _MOSTLY):
        # Codes and dates that unlike names share too identify nothing.
        mild = Kind.CATEGORY if kind in (Kind.CODE, Kind.DATE) else kind
        return Role(mild, "rows with one name tend to agree on it")
    if repeated >= _MANY and agreement < _NEVER:
        return _VARIES
    if repeated >= _MANY and kind is Kind.DESCRIPTION:
        kind = Kind.TEXT
    presumed = stance is Stance.LIKELY and not events
    return Role(kind, "it seems to describe the thing") if presumed else _UNPROVEN


def _lasting(
    kind: Kind, names: Sequence[str], cells: Sequence[str], firms: set[str], *, events: bool
) -> Role:
    if kind is Kind.IDENTIFIER:
        shared, alike = _likeness_of_holders(names, cells)
        if shared >= _MANY and alike < _SELDOM:
            return Role(Kind.PLACE, "unlike names share its values, as staff share an employer")
    elif kind is Kind.PLACE and events and 2 * len(set(names)) <= len(names):
        # It may be where each event took place.
        repeated, agreement = _steadiness(kind, names, cells)
        if repeated >= _FEW and agreement < _SELDOM:
            return _VARIES
    if kind is not Kind.IDENTIFIER:
        # A registered name is one firm's, which may have several sites.
        of_firms = [cell if name in firms else "" for name, cell in zip(names, cells, strict=True)]
        repeated, agreement = _steadiness(kind, names, of_firms)
        if repeated >= _MANY and agreement < _MOSTLY:
            return _VARIES
    return Role(kind, "such a value belongs to the thing itself")


class Rate(NamedTuple):
    cases: int
    share: float


def _steadiness(kind: Kind, names: Sequence[str], cells: Sequence[str]) -> Rate:
    """Over the names that repeat, how far their cells agree: 0 by chance, and 1 always."""
    by_name = _grouped((name, cell) for name, cell in zip(names, cells, strict=True) if cell)
    repeated = [own for own in by_name if len(own) > 1]
    if not repeated:
        return Rate(0, 0.0)
    within = fmean(_agreement_within(kind, own) for own in repeated)
    chance = _agreement_by_chance(kind, [own[0] for own in by_name])
    return Rate(len(repeated), (within - chance) / (1 - chance))


def _likeness_of_holders(names: Sequence[str], cells: Sequence[str]) -> Rate:
    """Over the values that repeat, how many belong to names that have a word in common."""
    by_cell = _grouped((cell, name) for name, cell in zip(names, cells, strict=True) if cell)
    alike = [all(starmap(_shared_words, pairwise(own))) for own in by_cell if len(own) > 1]
    return Rate(len(alike), fmean(alike) if alike else 0.0)


def _grouped(pairs: Iterable[tuple[str, str]]) -> list[list[str]]:
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for key, member in pairs:
        groups[key].append(member)
    return list(groups.values())


def _agreement_within(kind: Kind, cells: Sequence[str]) -> float:
    # Neighbours may be the lines of one invoice, so the two halves are compared.
    half = len(cells) // 2
    starts = range(0, len(cells) - half, half // _PAIRS_PER_NAME + 1)
    return fmean(_agree(kind, cells[at], cells[at + half]) for at in starts)


def _agreement_by_chance(kind: Kind, cells: Sequence[str]) -> float:
    pairs = list(combinations(cells[:: len(cells) // _NAMES_FOR_CHANCE + 1], 2))
    # Among few names, those that agree may well be spellings of one. So one pair more differs.
    return sum(_agree(kind, *pair) for pair in pairs) / (len(pairs) + 1)


def _agree(kind: Kind, left: str, right: str) -> float:
    if kind is Kind.NUMBER:
        return abs(float(left) - float(right)) <= _SAME_NUMBER * abs(float(left))
    return (
        _shared_words(left, right)
        if kind in (Kind.TEXT, Kind.DESCRIPTION, Kind.CATEGORY)
        else left == right
    )


def _shared_words(left: str, right: str) -> float:
    ours, theirs = set(left.split()), set(right.split())
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))
