"""The parts of a query: its clauses, its terms with their weights, and the names in it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from sameas.search.bm25 import Scores
from sameas.search.terms import STOP_WORDS, inner_terms, whole_terms, word_spans

_BREAK = re.compile(r"[,;?](?!\d)|[，；？、。]|\b(?:and|or|but|while|whereas)\b")
_CAPITALISED = regex.compile(r"(?<=.)\b\p{Lu}[\w.]*(?:[ -]\p{Lu}[\w.]*)+")
_FEWEST_TERMS = 3
_NAME_DAMPING = 0.35
_INNER = 0.2
_LONGEST_NAME, _LONGEST_PLAIN_END, _LONGEST_PLAIN_NAME = 16, 6, 3
"""In words: of any name, of one that ends in lower case, and of one that begins so."""


class Query(NamedTuple):
    texts: list[str]
    """The whole query, and then each of its clauses, if it has any."""
    terms: list[str]
    weights: Scores
    """A row for each text and a column for each term, with 0 where the text lacks it."""
    pairs: list[tuple[int, int]]
    """The terms that follow one another."""


class WordRun(NamedTuple):
    """Words of a query that could be a name."""

    start: int
    text: str


def parse(query: str) -> Query:
    texts, whole = list(dict.fromkeys([query, *clauses(query)])), whole_terms(query)
    weight = dict.fromkeys(inner_terms(query), _INNER) | dict.fromkeys(whole, 1.0)
    # The words of a name come together, so each says less than a word on its own does.
    for name in map(whole_terms, _CAPITALISED.findall(query)):
        weight |= {term: len(name) ** -_NAME_DAMPING for term in name if term in weight}
    places = {term: place for place, term in enumerate(weight)}
    weights = np.zeros((len(texts), len(places)))
    weights[0] = list(weight.values())
    for row, text in zip(weights[1:], texts[1:], strict=True):
        for term in weight.keys() & [*whole_terms(text), *inner_terms(text)]:
            row[places[term]] = weight[term]
    pairs = dict.fromkeys((places[a], places[b]) for a, b in pairwise(whole) if a != b)
    return Query(texts, list(places), weights, list(pairs))


def clauses(query: str) -> list[str]:
    """A question often asks several things, which different passages answer."""
    parts = (part.strip() for part in _BREAK.split(query))
    return [part for part in parts if len(whole_terms(part)) >= _FEWEST_TERMS] or [query]


def names_in(runs: Iterable[WordRun], is_name: Callable[[str], bool]) -> Iterator[str]:
    """From left to right, the longest runs that are names."""
    done = 0
    for start, text in runs:
        if start >= done and is_name(text):
            yield text
            done = start + len(text)


def runs_of_words(query: str) -> Iterator[WordRun]:
    """From left to right, the longest first. Each costs a look-up, so unlikely ones are left out.

    A name has no stop word at an end. If the query has capitals, a long name has them at its ends.
    """
    spans = word_spans(query)
    words = [query[start:end] for start, end in spans]
    has_capitals = query[1:] != query[1:].lower()
    is_plain = [has_capitals and word.islower() for word in words]
    may_end = [word not in STOP_WORDS or word == "s" for word in words]
    for at in (at for at, word in enumerate(words) if word not in STOP_WORDS):
        most = _LONGEST_PLAIN_NAME if is_plain[at] else _LONGEST_NAME
        for last in reversed(range(at, min(at + most, len(words)))):
            if may_end[last] and not (is_plain[last] and last - at >= _LONGEST_PLAIN_END):
                yield WordRun(spans[at][0], query[spans[at][0] : spans[last][1]])
