"""How well passages' words match a query: quickly by the postings, then closely for the best."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from sameas.search.bm25 import Numbers, Scores, idf, term_number
from sameas.search.index import Word
from sameas.search.indexing import IndexedPassage
from sameas.search.query import Query
from sameas.search.related_words import related_words

_SENTENCE = 2.2
_PHRASE = 0.6
_IN_TITLE = 0.4
"""What a word of the title counts for in a sentence that lacks it."""
_BREVITY = 0.15
"""How much of a sentence's score depends on its length."""


def posted_scores(query: Query, words: Mapping[str, Word], places: Numbers, count: int) -> Scores:
    """For each text of the query and each passage, the BM25 score of it and of its document.

    `places` has the column, out of `count`, for the number of each passage and document.
    """
    scores, of_documents = np.zeros((2, len(query.texts), count))
    owners = np.arange(count)
    for term, weights in zip(query.terms, query.weights.T.tolist(), strict=True):
        if word := words.get(term):
            passages, documents = places[word.passages], places[word.documents]
            owners[passages] = places[word.owners]
            for row, weight in enumerate(weights):
                if weight:
                    np.add.at(scores[row], passages, weight * word.weights)
                    np.add.at(of_documents[row], documents, weight * word.document_weights)
    return scores + of_documents.take(owners, axis=1) * (scores[0] > 0)


class CloseReading:
    """A few passages, sentence by sentence. Related words and the query's phrases count too."""

    def __init__(
        self, query: Query, words: Mapping[str, Word], size: int, passages: Sequence[IndexedPassage]
    ) -> None:
        self._passages = passages
        lengths = np.fromiter(chain.from_iterable(p.lengths for p in passages), np.intp)
        counts = np.array([len(p.lengths) for p in passages])
        self._titles = titles = counts.cumsum() - counts
        """The parts of all passages are in one row. This is where those of each begin."""
        text = np.frombuffer(b"".join(p.words for p in passages), "<u4")
        credits, phrases = _matches(
            query, text, np.arange(len(lengths)).repeat(lengths), len(lengths)
        )

        found = np.array([len(words[t].passages) if t in words else 0 for t in query.terms])
        weights = query.weights * idf(found, size)
        best = np.maximum.reduceat(credits, titles)
        # The postings have counted the words that a passage does have.
        instead = np.einsum("qt,pt->qp", weights, np.where(best < 1, best, 0))

        self._has_word = (credits == 1).any(axis=1)
        credits = np.maximum(credits, (_IN_TITLE * (credits[titles] == 1)).repeat(counts, axis=0))
        brevity = 1 / (1 - _BREVITY + _BREVITY * lengths / max(lengths.mean(), 1))
        first, second = np.array(query.pairs, np.intp).reshape(-1, 2).T
        of_pairs = np.minimum(weights[:, first], weights[:, second])
        self._sentences = _SENTENCE * brevity * np.einsum("qt,st->qs", weights, credits)
        self._sentences += _PHRASE * np.einsum("qt,st->qs", of_pairs, phrases)
        self._sentences[:, titles] = 0
        self.scores: Scores = instead + np.maximum.reduceat(self._sentences, titles, axis=1)
        """For each text of the query and each passage."""

    def best_sentence(self, text: int, place: int) -> str:
        """Where a passage matches a text best. That is all of it, if no sentence has a term."""
        found = self._passages[place]
        starts = found.sentence_starts
        own = slice(first := self._titles[place] + 1, first + len(starts))
        if not self._has_word[own].any():
            return found.passage.text
        best = int(self._sentences[text, own].argmax())
        return found.passage.text[starts[best] : [*starts, None][best + 1]]


def _matches(query: Query, text: Numbers, parts: Numbers, count: int) -> tuple[Scores, Scores]:
    """For each of `count` parts: its credit for each term, and whether it has each pair of terms.

    `parts` has the part that each word of the text is in.
    """
    numbers, size = np.array(list(map(term_number, query.terms)), np.uint32), len(query.terms)
    terms, others, credits = related_words(numbers)
    wanted, rows = np.unique(np.concatenate([numbers, others]), return_inverse=True)
    table = np.zeros((len(wanted), size))
    table[rows[size:], terms] = credits
    table[rows[:size], range(size)] = 1

    # Most words are ruled out by their low bits, which is quicker than to search for each.
    may_be_wanted = np.zeros(1 << 16, bool)
    may_be_wanted[wanted.astype(np.uint16)] = True
    hits = np.flatnonzero(may_be_wanted.take(text.astype(np.uint16)))
    at = np.searchsorted(wanted[:-1], text[hits])
    is_wanted = wanted[at] == text[hits]
    hits, at, parts = hits[is_wanted], at[is_wanted], parts[hits[is_wanted]]
    starts = np.flatnonzero(np.diff(parts, prepend=-1))
    found = np.zeros((count, size))
    found[parts[starts]] = np.maximum.reduceat(table[at], starts)

    term_at = np.full(len(wanted), size)
    term_at[rows[:size]] = range(size)
    pair_of = np.full((size + 1, size + 1), -1)
    for place, pair in enumerate(query.pairs):
        pair_of[pair] = place
    pairs = pair_of[term_at[at[:-1]], term_at[at[1:]]]
    adjacent = (pairs >= 0) & (np.diff(hits) == 1) & (np.diff(parts) == 0)
    phrases = np.zeros((count, len(query.pairs)))
    phrases[parts[1:][adjacent], pairs[adjacent]] = 1
    return found, phrases
