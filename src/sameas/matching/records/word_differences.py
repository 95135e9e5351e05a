"""Whether two texts differ by a word, and not only by how their words are written."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA

_SLIP = 0.72
_STEM = 7
_SHORT = 4
_DIGITS = re.compile(r"\d+")


def has_its_own(text: str, other: str) -> bool:
    """As "Anna Roe" has beside "Mary Roe", but not beside "A. Roe", "Ana Roe" or "Anna B. Roe"."""
    ours, theirs = text.split(), other.split()
    unpaired = [word for word in theirs if word not in ours]
    return any(word not in theirs and not _is_among(word, unpaired) for word in ours)


def _is_among(word: str, others: Sequence[str]) -> bool:
    if word[0].isdigit():
        return any(_DIGITS.findall(word) == _DIGITS.findall(other) for other in others)
    is_run_together = len(word) > 3 and word in "".join(others)
    return is_run_together or any(_are_variants(word, other) for other in others)


def _are_variants(left: str, right: str) -> bool:
    if left.startswith(right[:_STEM]) or right.startswith(left[:_STEM]):
        return True
    if len(left) == len(right) <= _SHORT:  # Mark is not Mary, but Jhon is John.
        return sorted(left) == sorted(right)
    return OSA.normalized_similarity(left, right) >= _SLIP
