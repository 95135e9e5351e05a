"""The company that a name keeps in one document: the names in its sentences and its relations."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from sameas.core.evidence import Evidence
from sameas.core.hashing import hash63

_MOST_NEIGHBOURS = 8
_MARK = 6


def neighbours_in(evidence: Evidence, forms: Sequence[str]) -> dict[str, str]:
    """The marks of each form's neighbours, end to end. `forms` has one for each mention."""
    related = ((relation.source, relation.target) for relation in evidence.relations)
    found: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for one, other in ((forms[a], forms[b]) for a, b in (*related, *_in_one_sentence(evidence))):
        for form, neighbour in ((one, other), (other, one)) if one != other else ():
            if len(found[form]) < _MOST_NEIGHBOURS:
                found[form][mark_of(neighbour)] = None
    return {form: "".join(marks) for form, marks in found.items()}


@lru_cache(maxsize=1 << 14)
def mark_of(form: str) -> str:
    """A few digits of a hash, which keep the index small."""
    return f"{hash63(form):016x}"[-_MARK:]


def marks_in(neighbours: str) -> Iterator[str]:
    return (neighbours[at : at + _MARK] for at in range(0, len(neighbours), _MARK))


def _in_one_sentence(evidence: Evidence) -> Iterator[tuple[int, int]]:
    """The mentions that follow each other in a sentence."""
    starts = [sentence.start for sentence in evidence.sentences]
    placed = sorted((m.start, at) for at, m in enumerate(evidence.mentions) if m.start is not None)
    for (start, one), (next_start, other) in pairwise(placed if starts else ()):
        if bisect_right(starts, start) == bisect_right(starts, next_start):
            yield one, other
