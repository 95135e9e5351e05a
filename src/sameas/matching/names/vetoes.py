"""Differences that no likeness outweighs."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from sameas.core.evidence import Name
from sameas.ledger.entries import Reason
from sameas.matching.keys import key
from sameas.matching.names.legal_forms import ANY_COMPANY
from sameas.matching.names.numerals import numbers_in, with_digits
from sameas.matching.names.parts import take_apart
from sameas.matching.names.wordlists import (
    CONTRASTS,
    OPPOSITE_PREFIXES,
    PARTICLES,
    PERSON,
)

_NO_CODES = {"st", "nd", "rd", "th"}.union(word for word in PARTICLES if len(word) > 1)
CONTRASTED = {word for group in CONTRASTS for word in group}
SHARED_ENDING = 4
"""Words that differ by an opposite prefix have at least this many letters after it."""
_PSEUDONYM = re.compile(r"\]#([0-9a-f]{12})")
_SYMBOL = re.compile(r"[+#*]|-(?!\S)")


class _Marks(NamedTuple):
    """What tells a name from its siblings."""

    words: frozenset[str]
    letters: frozenset[str]
    numbers: frozenset[str]
    symbols: str
    generation: str
    legal_forms: frozenset[str]
    qualifier: frozenset[str]
    affixes: frozenset[str]
    codes: frozenset[str]
    """The few letters beside a number, as in "TM-6" and "6E"."""
    counted: frozenset[tuple[str, str]]
    """Each number with the word before it, as in "page 4"."""


def veto(left: Name, right: Name) -> Reason | None:
    """Why the two names cannot be one thing, if their spellings say so. Types are not compared."""
    if "]#" in left.spelling and _redacted(left) != _redacted(right) != set():
        return Reason("redacted", "what was redacted from them differs")
    return _first_objection(_VETOES, left, right)


def caution(left: Name, right: Name) -> Reason | None:
    """Why only a person may join two names that no veto parts, however well they score."""
    return _first_objection(_CAUTIONS, left, right)


def _redacted(name: Name) -> set[str]:
    return set(_PSEUDONYM.findall(name.spelling))


_Check = Callable[[_Marks, _Marks], str | None]


def _first_objection(checks: dict[str, _Check], left: Name, right: Name) -> Reason | None:
    type = left.type or right.type
    a, b = _marks(left.spelling, type), _marks(right.spelling, right.type or type)
    for feature, check in checks.items():
        if (why := check(a, b)) and key(left.spelling) != key(right.spelling):
            return Reason(feature, why)
    return None


@lru_cache(maxsize=1 << 16)
def _marks(spelling: str, type: str) -> _Marks:
    core, qualifier, legal_forms, generation, affixes = take_apart(spelling, type)
    numbers = numbers_in(core, type) + numbers_in(qualifier, type)
    return _Marks(
        frozenset(core),
        frozenset(word for word in core if len(word) == 1 and word.islower()),
        frozenset(numbers),
        "".join(_SYMBOL.findall(" ".join(core))),
        generation,
        frozenset(legal_forms) - {ANY_COMPANY},
        frozenset(qualifier) - PARTICLES,
        frozenset(affixes),
        frozenset(_codes(with_digits(core, type)) if numbers and type != PERSON else ()),
        frozenset(
            (word, number)
            for word, after in (pairwise(core) if len(numbers) > 1 else ())
            for number in numbers_in([after], type)
            if word.isalpha() and len(word) > 3
        ),
    )


def _codes(words: list[str]) -> Iterator[str]:
    for before, after in pairwise(words):
        if after[0].isdigit() and len(before) <= 3 and before not in PARTICLES:
            yield before
        if before[0].isdigit() and len(after) <= 2 and after not in _NO_CODES:
            yield after


def _each_has_its_own(a: frozenset[str], b: frozenset[str]) -> bool:
    return not (a <= b or b <= a)


def _versus(what: str, a: frozenset[str], b: frozenset[str]) -> str:
    return f"{what} differ: {' '.join(sorted(a - b))} and {' '.join(sorted(b - a))}"


def _numbers_differ(a: _Marks, b: _Marks) -> str | None:
    if _each_has_its_own(a.numbers, b.numbers):
        return _versus("the numbers", a.numbers, b.numbers)
    for word in sorted({word for word, _ in a.counted}) if a.counted else ():
        left, right = (frozenset(n for w, n in marks.counted if w == word) for marks in (a, b))
        if _each_has_its_own(left, right):
            return _versus(f"the numbers after {word}", left, right)
    return None


def _generations_differ(a: _Marks, b: _Marks) -> str | None:
    differ = a.generation and b.generation and a.generation != b.generation
    return f"the generations differ: {a.generation} and {b.generation}" if differ else None


def _letters_differ(a: _Marks, b: _Marks) -> str | None:
    differ = _each_has_its_own(a.letters, b.letters) and a.words - a.letters == b.words - b.letters
    return _versus("the letters", a.words, b.words) if differ else None


def _symbols_differ(a: _Marks, b: _Marks) -> str | None:
    if a.symbols == b.symbols:
        return None
    left, right = ({word.rstrip("+#*-") for word in marks.words} - {""} for marks in (a, b))
    differ = left == right or (a.symbols and b.symbols)
    return (
        f"the symbols differ: {a.symbols or 'none'} and {b.symbols or 'none'}" if differ else None
    )


def _legal_forms_differ(a: _Marks, b: _Marks) -> str | None:
    differ = _each_has_its_own(a.legal_forms, b.legal_forms)
    return _versus("the legal forms", a.legal_forms, b.legal_forms) if differ else None


def _qualifiers_differ(a: _Marks, b: _Marks) -> str | None:
    differ = a.words == b.words and _each_has_its_own(a.qualifier, b.qualifier)
    return _versus("the words in brackets", a.qualifier, b.qualifier) if differ else None


def _words_are_opposed(a: _Marks, b: _Marks) -> str | None:
    left, right = a.words - b.words, b.words - a.words
    if not (left and right):
        left, right = a.affixes - b.affixes, b.affixes - a.affixes
    if len(left) != 1 or len(right) != 1:
        return None
    (x,), (y,) = left, right
    return f"opposite words: {x} and {y}" if _are_opposed(x, y) else None


def _are_opposed(x: str, y: str) -> bool:
    if x[-SHARED_ENDING:] != y[-SHARED_ENDING:] and x not in CONTRASTED:
        return False
    return any(x in group and group.get(y, group[x]) != group[x] for group in CONTRASTS) or any(
        len(one) >= len(p) + SHARED_ENDING and one.startswith(p) and other == q + one[len(p) :]
        for one, other in ((x, y), (y, x))
        for p, q in OPPOSITE_PREFIXES
    )


def _unequal(mark: str, why: str) -> _Check:
    return lambda a, b: why if getattr(a, mark) != getattr(b, mark) else None


_VETOES: dict[str, _Check] = {
    "number": _numbers_differ,
    "generation": _generations_differ,
    "letter": _letters_differ,
    "symbol": _symbols_differ,
    "legal form": _legal_forms_differ,
    "qualifier": _qualifiers_differ,
    "opposites": _words_are_opposed,
}
_CAUTIONS: dict[str, _Check] = {
    "generation": _unequal("generation", "only one names a generation"),
    "number": _unequal("numbers", "one has a number that the other lacks"),
    "letter": _unequal("codes", "the letters beside a number differ"),
    "symbol": _unequal("symbols", "one has a symbol that the other lacks"),
}
