"""Matching the components of a catalogue: like names find pairs, and descriptions confirm them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.fuzz import token_sort_ratio
from rapidfuzz.process import extract

from sameas.core.evidence import Name, Profile
from sameas.core.scope import BY_ID, Scope
from sameas.ledger.groups import Groups
from sameas.matching.clustering import Clustering
from sameas.matching.keys import fold, key, split_words
from sameas.matching.matcher import Match
from sameas.matching.names.nouns import american
from sameas.matching.names.vetoes import caution, veto

_ENDING = re.compile(r"(?<=...)(?:[eo]r|(?:er)?ing|ed|at(?:ion|[eo]r|e)|ion|ment|e)?s?$")
_DOUBLED = re.compile(r"(.)\1$")

Ratios = Mapping[tuple[Name, Name], float]
"""The `token_sort_ratio` of pairs of names, each pair in order."""
Vectors = Mapping[Name, NDArray[np.float32]]


def as_rows(profiles: Iterable[Profile]) -> dict[Name, Profile]:
    """Each distinct profile as a row, in order. So namesakes differ, and exact copies are one."""
    return {
        Name(profile.spelling, profile.type, Scope(f"catalogue/{BY_ID}{at:010}")): profile
        for at, profile in enumerate(sorted(set(profiles)))
    }


def like_names(profiles: Mapping[Name, Profile], threshold: float) -> Ratios:
    """The pairs of one type whose spellings are alike, less those vetoed."""
    by_type: defaultdict[str, defaultdict[str, list[Name]]] = defaultdict(lambda: defaultdict(list))
    for name in sorted(profiles):
        by_type[name.type][_words(name)].append(name)
    return {
        (min(left, right), max(left, right)): ratio
        for by_words in by_type.values()
        for left, right, ratio in _like_pairs(by_words, threshold)
        if not _are_told_apart(profiles[left], profiles[right])
    }


def _words(name: Name | Profile) -> str:
    return " ".join(split_words(fold(name.spelling))) or name.spelling


def _like_pairs(
    by_words: Mapping[str, Sequence[Name]], threshold: float
) -> Iterator[tuple[Name, Name, float]]:
    spellings = list(by_words)
    for at, words in enumerate(spellings):
        yield from ((*pair, 100.0) for pair in combinations(by_words[words], 2))
        for other, ratio, _ in extract(
            words, spellings[:at], scorer=token_sort_ratio, score_cutoff=threshold, limit=None
        ):
            yield from ((*pair, ratio) for pair in product(by_words[words], by_words[other]))


def _are_told_apart(left: Profile, right: Profile) -> bool:
    if key(left.spelling) == key(right.spelling):
        return False
    # As words, since one component is a slug in one catalogue and a title in the next.
    names = [Name(_words(profile), profile.type) for profile in (left, right)]
    if veto(*names) or caution(*names):
        return True
    ours, theirs = map(_stems, names)
    if sorted(ours) == sorted(theirs) or "".join(ours) == "".join(theirs):
        return False
    # Catalogues put their own prefix on a component that they copy, and keep its description.
    return not (left.context and left.context == right.context and ours[-1:] == theirs[-1:])


def _stems(name: Name) -> list[str]:
    """Less the endings that say nothing here: code-review and code-reviewer do one job."""
    words = map(american, name.spelling.split())
    return [_DOUBLED.sub(r"\1", _ENDING.sub("", word, count=1)) for word in words]


def group(ratios: Ratios, vectors: Vectors | None, threshold: float) -> Groups:
    """Join like names whose vectors confirm it, or all if there are none. Pairs do not chain."""
    if vectors is None:
        scores = {pair: ratio / 100 for pair, ratio in ratios.items()}
    else:
        cosines = {(a, b): round(float(vectors[a] @ vectors[b]), 5) for a, b in ratios}
        scores = {pair: cosine for pair, cosine in cosines.items() if cosine >= threshold}

    def fits(left: Sequence[Name], right: Sequence[Name]) -> bool:
        return all((min(pair), max(pair)) in scores for pair in product(left, right))

    clustering = Clustering(Groups())
    clustering.join_sure((Match(*pair, score, sure=True) for pair, score in scores.items()), fits)
    return clustering.groups
