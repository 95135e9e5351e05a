"""From a query to its passages, best first. Equal scores are in order of document and offset."""

from collections.abc import Callable, Iterable, Sequence
from math import fsum, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sameas.core.evidence import Span
from sameas.graph.enrichment import Passage
from sameas.graph.model import Ref
from sameas.matching.keys import key
from sameas.search.bm25 import Numbers, Scores
from sameas.search.hops import hop, spread
from sameas.search.index import SearchIndex, Superseded
from sameas.search.query import names_in, parse, runs_of_words
from sameas.search.terms import whole_terms
from sameas.search.wording import CloseReading, posted_scores

# Each weight is beside 1 for the words of the whole query.
_CLAUSE = 1.7
_WINNER = 1.1
_MEANING = 0.2
_SENTENCE_MEANING = 0.3
_READING = 0.25
_TITLE = 1.5
_NAMED = 2.5
"""More than any other passage can score."""
_ALIAS = 1.5
"""Times the rarity of an entity, for another of its names."""
_SUPERSEDED = 0.9

_READ_CLOSELY = 80
_JUDGED = 30
_SEEDS = 5
_DECIMALS = 6

Reader = Callable[[Sequence[tuple[str, str]]], Sequence[float]]
"""A logit for each pair of a query and a text."""


class Meaning(NamedTuple):
    embed: Callable[[str], NDArray[np.float32]]
    numbers: list[int]
    passages: NDArray[np.float32]
    """A unit vector for each passage, in order of number."""

    def cosines(self, text: str, others: Sequence[str] | None = None) -> Scores:
        """With each of the other texts, or else with every passage."""
        vectors = np.array([self.embed(other) for other in others]) if others else self.passages
        # Not `@`: the bits of a BLAS product can depend on the number of threads.
        return np.einsum("pd,d", vectors, self.embed(text)).astype(np.float64)


class Ranked(NamedTuple):
    passage: Passage
    score: float
    via: Ref | None
    """The entity that led here from a better match, if that counted more than its own match."""


def rank(
    index: SearchIndex,
    query: str,
    limit: int,
    meaning: Meaning | None = None,
    reader: Reader | None = None,
) -> tuple[list[Ranked], int]:
    """The best passages, and how many match at all. The order does not depend on the limit."""
    candidates, superseded = _Candidates(index, query, meaning), index.superseded()
    numbers, own = candidates.numbers, candidates.scores(reader)
    hops = hop(
        {int(numbers[at]): float(own[at]) for at in _best(index, numbers, own, _SEEDS)}, index
    )

    successors = [new.start for old in superseded.values() for new in old.successors.values()]
    reached, places = _placed(index, [numbers, list(hops), successors])
    direct, gains = np.zeros((2, len(reached)))
    direct[places[numbers]] = own
    gains[places[list(hops)]] = [found.strength for found in hops.values()]
    scores = direct + gains
    scores[places[candidates.mentioning(query)]] += _NAMED
    _put_under_successors(reached, scores, superseded.values())
    scores = scores.round(_DECIMALS)

    best = {int(reached[at]): at for at in _best(index, reached, scores, limit)}
    found = index.passages(best)
    ranked = [
        Ranked(found[n].passage, float(scores[at]), hops[n].via if gains[at] > direct[at] else None)
        for n, at in best.items()
    ]
    return ranked, int(np.count_nonzero(scores))


class _Candidates:
    """The passages that a query's words and names lead to. An array of scores follows `numbers`."""

    def __init__(self, index: SearchIndex, query: str, meaning: Meaning | None) -> None:
        self._index, self._query, self._meaning = index, parse(query), meaning
        self._words = index.words(self._query.terms)
        runs = list(runs_of_words(query))
        self._named = index.named({key(query), *(key(run.text) for run in runs)})
        names = names_in(runs, lambda text: key(text) in self._named)
        self._written = index.written(filter(whole_terms, names))
        """For each name in the query, the passages that have all its words."""
        parts: list[Numbers | list[int]] = [meaning.numbers] if meaning else []
        parts += (part for w in self._words.values() for part in (w.passages, w.documents))
        for subjects, titled, mentioned_in in self._named.values():
            parts += titled, mentioned_in, *(list(subject.about) for subject in subjects)
        self.numbers, self._places = _placed(index, parts)

    def scores(self, reader: Reader | None) -> Scores:
        """How well each matches by itself, from 0 to 1."""
        matches = posted_scores(self._query, self._words, self._places, len(self.numbers))
        self._credit_other_names(matches)
        likeness = self._likeness()
        if len(close := _clearly_best(_combined(_scaled(matches)), _READ_CLOSELY)):
            matches[:, close] += self._read(close).scores
        matches = _scaled(matches) if likeness is None else _scaled(_scaled(matches) + likeness)
        if len(matches) > 2:
            self._favour_winners(matches[1:])
        direct = _scaled(_combined(matches) + _TITLE * self._about_names())
        if (self._meaning or reader) and (
            best := _best(self._index, self.numbers, direct, _JUDGED)
        ):
            direct[best] += self._judged(best, matches, reader)
        return _scaled(direct)

    def mentioning(self, name: str) -> Numbers:
        named = self._named.get(key(name))
        return named.mentioned_in if named else self.numbers[:0]

    def _read(self, places: Numbers | list[int]) -> CloseReading:
        passages = self._index.passages(self.numbers[places].tolist()).values()
        return CloseReading(self._query, self._words, self._index.size, list(passages))

    def _credit_other_names(self, matches: Scores) -> None:
        """Another name of an entity is as good as the query's, if that one usually means it."""
        for name, written in self._written.items():
            mentioning = self.mentioning(name)
            others = mentioning[
                written.searchsorted(mentioning) == written.searchsorted(mentioning, "right")
            ]
            if len(others):
                meant = (len(mentioning) - len(others)) / len(written) if len(written) else 1
                credit = _ALIAS * meant * log(1 + self._index.size / len(mentioning))
                for row, text in zip(matches, self._query.texts, strict=True):
                    row[self._places[others]] += credit * (name in text)

    def _favour_winners(self, by_clause: Scores) -> None:
        """Each clause's best passage goes ahead of the others' second best."""
        for row in by_clause:
            row[_best(self._index, self.numbers, row, 1)] *= _WINNER

    def _likeness(self) -> Scores | None:
        """What their vectors add, for each text of the query."""
        if not self._meaning:
            return None
        cosines = np.array([self._meaning.cosines(text) for text in self._query.texts])
        # As if one more passage had nothing in common, so that a lone passage can stand out.
        usual = np.array([[fsum(row) / (len(row) + 1)] for row in cosines.tolist()])
        return _MEANING * _scaled(np.maximum(cosines - usual, 0))

    def _about_names(self) -> Scores:
        """Passages about a name in the query. A name whose words are everywhere says little."""
        scores = np.zeros(len(self.numbers))
        for name, written in self._written.items():
            rarity = 1 - log(max(len(written), 1)) / log(self._index.size + 1)
            subjects, titled, _ = self._named[key(name)]
            for about in (dict.fromkeys(titled, 1.0), *(subject.about for subject in subjects)):
                if shares := spread(about):
                    earned = rarity * np.array(list(shares.values()))
                    np.maximum.at(scores, self._places[list(shares)], earned)
        return scores

    def _judged(self, places: list[int], matches: Scores, reader: Reader | None) -> Scores:
        """What the models add. They judge one sentence much better than a whole passage."""
        texts, reading = self._query.texts, self._read(places)
        first = min(1, len(texts) - 1)
        asked: list[int] = (matches[first:, places].argmax(axis=0) + first).tolist()
        sentences = [reading.best_sentence(text, at) for at, text in enumerate(asked)]
        added = np.zeros(len(places))
        if self._meaning:
            added += _SENTENCE_MEANING * np.maximum(self._meaning.cosines(texts[0], sentences), 0)
        if reader:
            pairs = [(texts[text], each) for text, each in zip(asked, sentences, strict=True)]
            added += _READING / (1 + np.exp(-np.array(reader(pairs)) / 4))
        return added


def _combined(matches: Scores) -> Scores:
    """Of the whole query and of the clause that a passage matches best."""
    return _scaled(matches[0] + _CLAUSE * matches[1:].max(axis=0, initial=0))


def _put_under_successors(numbers: Numbers, scores: Scores, old: Iterable[Superseded]) -> None:
    """A successor's best passage, or else its first, comes just above its predecessor's best."""

    def within(span: Span) -> Scores:
        return scores[slice(*numbers.searchsorted([span.start, span.end]))]

    for document in old:
        within(document.numbers)[:] *= _SUPERSEDED
    for document in old:
        if best := within(document.numbers).max(initial=0):
            for newer in map(within, document.successors.values()):
                newer[newer.argmax()] = max(newer.max(), best + 10 ** (1 - _DECIMALS))


def _placed(index: SearchIndex, parts: Iterable[Numbers | list[int]]) -> tuple[Numbers, Numbers]:
    """The numbers in any of the parts, in order, and a table from each number to its place."""
    is_in = np.zeros(index.state.next_number, bool)
    for part in parts:
        is_in[part] = True
    numbers, places = np.flatnonzero(is_in), np.empty(len(is_in), np.intp)
    places[numbers] = np.arange(len(numbers))
    return numbers, places


def _scaled(scores: Scores) -> Scores:
    """Each row, with 1 for its highest."""
    highest = scores.max(axis=-1, initial=0, keepdims=True)
    return scores / np.where(highest, highest, 1)


def _clearly_best(scores: Scores, most: int) -> Numbers:
    """The places of the highest scores, less any that tie with one that is left out."""
    floor = np.partition(scores, -most - 1)[-most - 1] if len(scores) > most else 0
    return np.flatnonzero(scores > floor)


def _best(index: SearchIndex, numbers: Numbers, scores: Scores, count: int) -> list[int]:
    """The places of the highest scores, leaving out passages that score nothing."""
    floor = np.partition(scores, -count)[-count] if len(scores) > count else 0
    tied = np.flatnonzero(scores == floor) if floor else numbers[:0]
    # The first build's numbers are in order, so of its ties only the lowest need be read.
    tied = tied[(np.arange(len(tied)) < count) | (numbers[tied] >= index.state.in_order)]
    rivals = {
        int(numbers[at]): at for at in (*np.flatnonzero(scores > floor).tolist(), *tied.tolist())
    }
    found = index.passages(rivals)
    best = sorted(rivals, key=lambda n: (-scores[rivals[n]], found[n].passage.document, n))
    return [rivals[number] for number in best[:count]]
