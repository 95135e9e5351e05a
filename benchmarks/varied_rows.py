"""As many names or records as a benchmark needs, made by varying the real ones.

A copy swaps letters for others throughout, so its things are new and keep the slips of the real.
"""

import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from anyascii import anyascii

from benchmarks.labelled_sets import Row

_COMMON = 100
"""A word that so many names have, such as "John" or "University", is shared by the copies."""
_YEAR = re.compile(r"^\d{4}")


def _swaps(letters: Iterable[str], copy: int) -> dict[int, str]:
    """Each letter goes to one of its script, and a vowel to a vowel."""
    kinds = defaultdict(list)
    for letter in sorted(c for c in set(letters) if c.isalpha() and c == c.lower()):
        script = unicodedata.name(letter, "").partition(" ")[0]
        kinds[script, letter.isascii(), anyascii(letter) in set("aeiou")].append(letter)
    rng, swaps = random.Random(copy), dict[str, str]()
    for kind in kinds.values():
        swaps.update(zip(kind, rng.sample(kind, len(kind)), strict=True))
    capitals = {a.upper(): b.upper() for a, b in swaps.items() if len(a.upper()) == 1}
    return str.maketrans(capitals | swaps)


def _copy_of(row: Row, copy: int, **cells: str) -> Row:
    return row | cells | {key: f"{row[key]}-{copy}" for key in ("id", "doc") if key in row}


def more_names(rows: Sequence[Row]) -> Iterator[Row]:
    """The rows, and then copies without end. A name's rarest word changes even if it is common."""
    yield from rows
    uses = Counter(word for row in rows for word in row["name"].lower().split())
    for copy in count(1):
        swaps = _swaps("".join(uses), copy)
        for row in rows:
            words = [(word, uses[word.lower()]) for word in row["name"].split()]
            rare = max(_COMMON, min((n for _, n in words), default=0))
            name = " ".join(word.translate(swaps) if n <= rare else word for word, n in words)
            yield _copy_of(row, copy, name=name)


def more_people(rows: Sequence[Row]) -> Iterator[Row]:
    """The same for historical-50k. The copies share its first names, places and occupations."""
    yield from rows
    for copy in count(1):
        swaps = _swaps("abcdefghijklmnopqrstuvwxyz", copy)
        for row in rows:
            cells = {key: row[key].translate(swaps) for key in ("surname", "postcode_fake")}
            for key in ("full_name", "first_and_surname"):
                first, space, rest = row[key].partition(" ")
                cells[key] = first + space + rest.translate(swaps)
            if year := _YEAR.match(row["dob"]):
                cells["dob"] = f"{int(year[0]) + 7 * copy:04}{row['dob'][4:]}"
            yield _copy_of(row, copy, **cells)
