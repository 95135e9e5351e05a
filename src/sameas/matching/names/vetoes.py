"""Differences that no likeness outweighs."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise, product
from typing import Any, TypeVar

from msgspec import Struct

from sameas.core.evidence import Name
from sameas.ledger.entries import Reason
from sameas.matching.keys import key
from sameas.matching.names.acronyms import initials
from sameas.matching.names.code_names import are_two_addresses, codes_in, is_code, may_both_be_code
from sameas.matching.names.honorifics import STATES
from sameas.matching.names.legal_forms import ANY_COMPANY
from sameas.matching.names.numerals import numbers_in, with_digits
from sameas.matching.names.opposites import NEGATIONS, are_opposed, may_be_opposed
from sameas.matching.names.parts import take_apart
from sameas.matching.names.wordlists import ORGANISATION, PARTICLES, PERSON

T = TypeVar("T")

_NOTHING = frozenset[Any]()
_NO_CODES = {"st", "nd", "rd", "th"}.union(word for word in PARTICLES if len(word) > 1)
_LONGEST_COUPLE = 6
_MOST_SWAPPED = 2
"""Names that differ by more words are not alike for the sake of one pair of them."""
_PSEUDONYM = re.compile(r"\]#([0-9a-f]{12})")
_SYMBOL = re.compile(r"[+#*]|-(?!\S)")
_COUPLE = re.compile(
    r"""(?: \S+ \s ){0,2}? (\w+) \.? (?: \s? & \s? | \s (?i: and|und|et|och|og|και|и ) \s ) (\w+)
    | (\w+) (?: / | \s (?: y|e|i|en ) \s ) (\w+)  # Further on, these tie one person's surnames.
    """,
    re.VERBOSE,
)


class _Marks(Struct, frozen=True, gc=False):
    """What tells a name from its siblings."""

    spelling: str
    core: tuple[str, ...]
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
    code_names: frozenset[str]
    """The keys of the hosts, paths and identifiers in it."""
    type: str


def veto(left: Name, right: Name) -> Reason | None:
    """Why the two names cannot be one thing, if their spellings say so. Types are not compared."""
    if "]#" in left.spelling and _redacted(left) != _redacted(right) != set():
        return Reason("redacted", "what was redacted from them differs")
    if are_two_addresses(left.spelling, right.spelling):
        return Reason("code", "hosts and paths are one only if they are equal")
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
    counted = [
        (word, number)
        for word, after in (pairwise(core) if len(numbers) > 1 else ())
        for number in numbers_in([after], type)
        if word.isalpha() and len(word) > 3
    ]
    return _Marks(
        spelling,
        tuple(core),
        frozenset(core),
        _set([word for word in core if len(word) == 1 and word.islower()]),
        _set(numbers),
        "".join(_SYMBOL.findall(" ".join(core))),
        generation,
        _set([form for form in legal_forms if form != ANY_COMPANY]),
        _set([word for word in qualifier if word not in PARTICLES]),
        _set(affixes),
        _set([*_codes(with_digits(core, type))] if numbers and type != PERSON else []),
        _set(counted),
        _set([*map(key, codes_in(spelling))]),
        type,
    )


def _set(items: list[T]) -> frozenset[T]:
    """Most are empty, and an empty set of its own would take 200 bytes."""
    return frozenset(items) if items else _NOTHING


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
    return f"opposite words: {x} and {y}" if are_opposed(x, y) else None


def _affixes_differ(a: _Marks, b: _Marks) -> str | None:
    left, right = sorted(a.words - b.words), sorted(b.words - a.words)
    if a.type == PERSON or _are_spaced_apart(a, b):
        return None
    if len(left + right) == 1 and (word := (left + right)[0]) in NEGATIONS:
        return f"only one says {word}"
    if not len(left) == len(right) <= _MOST_SWAPPED:
        return None
    found = next((pair for pair in product(left, right) if may_be_opposed(*pair)), None)
    return found and f"a prefix or suffix may make opposites of {' and '.join(found)}"


def _are_spaced_apart(a: _Marks, b: _Marks) -> bool:
    """Whether they are equal but for spaces and what is attached, such as a legal form."""
    return "".join(a.core) == "".join(b.core)


def _directions_differ(a: _Marks, b: _Marks) -> str | None:
    if a.words != b.words or "to" not in a.words:
        return None
    (our_start, our_end), (their_start, their_end) = (
        (set(core[: core.index("to")]), set(core[core.index("to") + 1 :]))
        for core in (a.core, b.core)
    )
    differ = (our_start - our_end) & their_end and (our_end - our_start) & their_start
    return "they run opposite ways" if differ else None


def _code_names_differ(a: _Marks, b: _Marks) -> str | None:
    differ = _each_has_its_own(a.code_names, b.code_names)
    return "names of code are one only if they are equal" if differ else None


def _may_be_other_code(a: _Marks, b: _Marks) -> str | None:
    if a.legal_forms or b.legal_forms or a.type == PERSON:
        return None
    differ = (
        may_both_be_code(a.spelling, b.spelling)
        or any(is_code(marks.spelling) for marks in (a, b))
        or any(code not in key(y.spelling) for x, y in ((a, b), (b, a)) for code in x.code_names)
    )
    if not differ:
        return None
    are_initials = key(a.spelling) in initials(b.core) or key(b.spelling) in initials(a.core)
    if are_initials or _are_spaced_apart(a, b):
        return None
    return "one is written as code, in which every character counts"


def _one_is_a_couple(a: _Marks, b: _Marks) -> str | None:
    """Ada and Abe Roe are not Ada Roe, and so cannot tie her to Abe."""
    for pair, single in ((a, b), (b, a)):
        if len(single.core) < 2 or single.core[-1] not in pair.words or single.type == ORGANISATION:
            continue
        found = len(pair.core) <= _LONGEST_COUPLE and _COUPLE.match(pair.spelling)
        if found and not _COUPLE.match(single.spelling):
            partners = [key(word) for word in found.groups() if word]
            if any(it in pair.words and not _has_like(single.core, it) for it in partners):
                return f"only one names both {' and '.join(partners)}"
    return None


def _has_like(words: tuple[str, ...], word: str) -> bool:
    return any(word[:4] == it[:4] or word == it[0] or it == word[0] for it in words)


def _last_particles_differ(a: _Marks, b: _Marks) -> str | None:
    """The scorer skips "do" and "le", but at the end of a name they are surnames."""
    ends = (x.core[-1] for x, y in ((a, b), (b, a)) if x.core[-1] not in y.words)
    word = next((end for end in ends if end in PARTICLES and len(end) > 1), None)
    return f"only one ends in {word}" if word and a.words & b.words else None


def _states_differ(a: _Marks, b: _Marks) -> str | None:
    left, right = a.affixes & STATES, b.affixes & STATES
    return _versus("the states or degrees", left, right) if _each_has_its_own(left, right) else None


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
    "direction": _directions_differ,
    "code": _code_names_differ,
}
_CAUTIONS: dict[str, _Check] = {
    "generation": _unequal("generation", "only one names a generation"),
    "number": _unequal("numbers", "one has a number that the other lacks"),
    "letter": _unequal("codes", "the letters beside a number differ"),
    "symbol": _unequal("symbols", "one has a symbol that the other lacks"),
    "opposites": _affixes_differ,
    "code": _may_be_other_code,
    "couple": _one_is_a_couple,
    "surname": _last_particles_differ,
    "qualifier": _states_differ,
}
