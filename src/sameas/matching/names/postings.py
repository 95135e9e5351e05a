"""Postings: which forms hold which terms."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack  # pyright: ignore[reportUnknownVariableType]

from sameas.matching.names.arrays import Column, Ints, places


class Postings:
    """A sparse matrix with a row for each of `forms`, and a column for each of `terms`."""

    def __init__(self, forms: Ints, rows: Column, terms: Ints) -> None:
        self.forms = forms
        # A term's postings lie together once they are sorted, which makes them its row.
        order = np.argsort(terms)
        rows, terms = rows.astype(np.int32, copy=False)[order], terms[order]
        del order
        is_first = np.ones(len(terms), np.bool_)
        is_first[1:] = terms[1:] != terms[:-1]
        self.terms = terms[is_first]
        starts = np.append(np.flatnonzero(is_first), [len(rows)] * 2).astype(np.int32)
        cells = np.ones(len(rows), np.bool_), rows, starts
        self._by_term = csr_array(cells, shape=(len(self.terms) + 1, len(forms)))
        """With an empty last row, for the terms that are absent."""
        self._by_term.sum_duplicates()

    @staticmethod
    def of(forms: Ints, terms: Ints) -> "Postings":
        """From one form's id and one term for each posting."""
        return Postings(*np.unique(forms, return_inverse=True), terms)

    def listed(self, start: int, end: int) -> tuple[Ints, Ints]:
        """What `of` takes, for the terms from `start` up to `end`."""
        first, last = np.searchsorted(self.terms, (start, end))
        held = self._by_term[first:last]
        return self.forms[held.indices], np.repeat(self.terms[first:last], np.diff(held.indptr))

    def holders(self, terms: Ints) -> csr_array:
        """A row for each of these terms, and a column for each form."""
        return self._by_term[places(terms, self.terms)]

    @cached_property
    def by_form(self) -> csr_array:
        return csr_array(self._by_term[:-1].T)


def holders_in(parts: Sequence[Postings], terms: Ints) -> tuple[Ints, csr_array]:
    """The ids of all parts' forms, and a row for each term with a column for each of those."""
    matrix = hstack([part.holders(terms) for part in parts], format="csr")
    return np.concatenate([part.forms for part in parts]), csr_array(matrix)
