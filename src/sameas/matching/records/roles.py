"""The role of each column: what it is compared as, or why it is not compared."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from sameas.evidence import ColumnRules
from sameas.matching.records import values
from sameas.matching.records.kinds import Guess, Kind, Stance, guess, read

# So many names must repeat before they can show that a column follows them, or that it does not.
_NAMES_TO_PROVE = 3
_NAMES_TO_DISPROVE = 10
# Agreement under one name, beyond chance, that shows each of the two.
_STEADY = 0.6
_UNRELATED = 0.05
_ROWS_PER_NAME = 20


class Role(NamedTuple):
    kind: Kind
    why: str

    def __str__(self) -> str:
        return f"{self.kind} ({self.why})"


class _Steadiness(NamedTuple):
    names: int
    """How many names have two cells to compare."""
    agreement: float
    """How far those cells agree: 0 by chance, and 1 always."""


def assign_roles(
    names: Sequence[str], columns: Mapping[str, Sequence[str]], rules: ColumnRules
) -> dict[str, Role]:
    """Give each column a role. `names` holds the key of each row's name."""
    filled = {header: sorted(filter(values.text, cells)) for header, cells in columns.items()}
    guesses = {header: guess(header, cells) for header, cells in filled.items() if cells}
    events = any(g.stance is Stance.EVENT for g in guesses.values()) or {Kind.DATE, Kind.NUMBER} <= {
        g.kind for g in guesses.values() if g.stance is Stance.UNPROVEN
    }
    roles: dict[str, Role] = {}
    for header, cells in columns.items():
        if why := _ruled_out(header, rules) or ("" if header in guesses else "it is empty"):
            roles[header] = Role(Kind.IGNORED, why)
        elif header in rules.match_on:
            roles[header] = Role(guesses[header].kind, "you chose to match on it")
        else:
            readings = [read(guesses[header].kind, cell) for cell in cells]
            roles[header] = _role(guesses[header], names, readings, events=events)
    return roles


def _ruled_out(header: str, rules: ColumnRules) -> str:
    if header in rules.ignore:
        return "you chose to ignore it"
    if header == rules.unique_within:
        return "rows that share a value in it are never duplicates"
    if header in rules.match_on:
        return ""
    if rules.match_on:
        return "you chose other columns to match on"
    return "it says where a row came from" if header == "source" else ""


def _role(guessed: Guess, names: Sequence[str], cells: Sequence[str], *, events: bool) -> Role:
    kind, stance = guessed
    filled = [cell for cell in cells if cell]
    distinct = len(set(filled))
    if len(filled) < 2:
        return Role(Kind.IGNORED, "it has no two values to compare")
    if stance is Stance.EVENT:
        return Role(Kind.IGNORED, "it belongs to an event, so it varies within one thing")
    # Two rows with one e-mail address are telling. Twenty with one country are not.
    if distinct == 1 and (kind in (Kind.PLACE, Kind.CATEGORY) or len(filled) > 5):
        return Role(Kind.IGNORED, "it has one value")
    if stance is Stance.LASTING:
        return Role(kind, "such a value belongs to the thing itself")

    repeated, agreement = _steadiness(kind, names, cells)
    if kind is Kind.IDENTIFIER and distinct < len(filled) and _follows_names(names, cells):
        if agreement >= _STEADY / 2 or not repeated:
            return Role(kind, "rows that share a value have like names")
    elif repeated >= _NAMES_TO_PROVE and agreement >= _STEADY:
        return Role(kind, "rows with one name tend to agree on it")
    if repeated >= _NAMES_TO_DISPROVE and agreement < _UNRELATED:
        return Role(Kind.IGNORED, "it varies among rows with one name")
    if stance is Stance.UNPROVEN or events:
        return Role(Kind.IGNORED, "nothing shows that it stays the same within one thing")
    return Role(kind, "it seems to describe the thing")


def _steadiness(kind: Kind, names: Sequence[str], cells: Sequence[str]) -> _Steadiness:
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for name, cell in zip(names, cells, strict=True):
        if cell and len(by_name[name]) < _ROWS_PER_NAME:
            by_name[name].append(cell)
    repeated = [group for group in by_name.values() if len(group) > 1]
    if not repeated:
        return _Steadiness(0, 0.0)
    within = fmean(fmean(_agreement(kind, *pair) for pair in pairwise(g)) for g in repeated)
    firsts = [group[0] for _, group in sorted(by_name.items())]
    across = list(zip(firsts, firsts[(len(firsts) + 1) // 2 :], strict=False))
    chance = fmean(_agreement(kind, *pair) for pair in across) if across else 0.0
    return _Steadiness(len(repeated), (within - chance) / (1 - chance) if chance < 1 else 0.0)


def _agreement(kind: Kind, left: str, right: str) -> float:
    if kind is Kind.NUMBER:
        return float(abs(float(left) - float(right)) <= 1e-4 * abs(float(left)))
    return _shared_words(left, right) if kind in (Kind.TEXT, Kind.CATEGORY) else left == right


def _shared_words(left: str, right: str) -> float:
    ours, theirs = set(left.split()), set(right.split())
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


def _follows_names(names: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether rows that share a value mostly share a word of their names."""
    holders = sorted((cell, name) for name, cell in zip(names, cells, strict=True) if cell)
    alike = [_shared_words(a, b) > 0 for (x, a), (y, b) in pairwise(holders) if x == y]
    return fmean(alike) >= 0.5
