"""Postings: which forms hold which terms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sameas.matching.names.arrays import Column, Ints, distinct, ints, narrowed, run_starts, spread
from sameas.matching.names.forms import Forms
from sameas.matching.names.terms import TYPE_CLASSES, of_any_type, terms_of

_FORMS_AT_ONCE = 1 << 16


class Postings(NamedTuple):
    """Each term's holders, end to end in the order of the terms."""

    forms: Ints
    """Their ids."""
    terms: Ints
    starts: Column
    """Where each term's holders start, and where the last one's end."""
    holders: Column
    """Places in `forms`."""

    @staticmethod
    def of(forms: Ints, terms: Ints) -> "Postings":
        """From one form's id and one term for each posting."""
        return _sorted(*np.unique(forms, return_inverse=True), terms)

    @staticmethod
    def of_forms(forms: Forms, rows: Ints) -> "Postings":
        parts = (rows[at : at + _FORMS_AT_ONCE] for at in range(0, len(rows), _FORMS_AT_ONCE))
        return Postings.joined([_sorted(forms.ids[it], *terms_of(forms, it)) for it in parts])

    @staticmethod
    def joined(parts: Sequence["Postings"]) -> "Postings":
        """Their forms end to end. It is a counting sort, which needs no copy of the parts."""
        parts = [part for part in parts if len(part.forms)] or [Postings.of(ints([]), ints([]))]
        if len(parts) == 1:
            return parts[0]
        terms = distinct(np.concatenate([part.terms for part in parts]))
        starts = np.zeros(len(terms) + 1, np.int64)
        for part in parts:
            starts[np.searchsorted(terms, part.terms) + 1] += np.diff(part.starts)
        starts = narrowed(np.cumsum(starts, out=starts))
        holders, free, first = np.empty(starts[-1], np.int32), starts.copy(), 0
        for part in parts:
            at, sizes = np.searchsorted(terms, part.terms), np.diff(part.starts)
            shifts = np.repeat(free[at] - part.starts[:-1], sizes)
            holders[shifts + np.arange(len(shifts))] = part.holders + first
            free[at] += sizes
            first += len(part.forms)
        return Postings(np.concatenate([part.forms for part in parts]), terms, starts, holders)

    def listed(self, start: int, end: int) -> tuple[Ints, Ints]:
        """What `of` takes, for the terms from `start` up to `end`."""
        first, last = np.searchsorted(self.terms, (start, end))
        starts = self.starts[first : last + 1]
        held = self.forms[self.holders[starts[0] : starts[-1]]]
        return held, np.repeat(self.terms[first:last], np.diff(starts))

    def find(self, terms: Ints) -> tuple[Ints, Ints, Ints]:
        """Each given term's place beside that of each term here that it finds, and their counts.

        A term finds itself in forms of its own type, and of none. Without a type it finds all.
        """
        bare = of_any_type(terms)
        first = np.searchsorted(self.terms, bare)
        at, place = spread(np.searchsorted(self.terms, bare + TYPE_CLASSES) - first)
        found = first[at] + place
        asked, held, bare = terms[at], self.terms[found], bare[at]
        agree = (asked == held) | (asked == bare) | (held == bare)
        at, found = at[agree], found[agree]
        counts = np.bincount(at, self.starts[found + 1] - self.starts[found], len(terms))
        return at, found, counts.astype(np.int64)

    def by_term(self, dtype: type[np.generic] = np.bool_) -> csr_array:
        """A matrix of ones, with a row for each term and a column for each form."""
        cells = np.ones(len(self.holders), dtype), self.holders, self.starts
        return csr_array(cells, shape=(len(self.terms), len(self.forms)))


def _sorted(forms: Ints, holders: Column, terms: Ints) -> Postings:
    order = np.argsort(terms)
    terms = terms[order]
    starts = narrowed(np.append(run_starts(terms), len(terms)))
    matrix = Postings(forms, terms[starts[:-1]], starts, holders[order].astype(np.int32)).by_term()
    matrix.sum_duplicates()
    return Postings(forms, terms[run_starts(terms)], matrix.indptr, matrix.indices)
