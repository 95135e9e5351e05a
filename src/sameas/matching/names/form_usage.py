"""What the other names and the documents say of each form in memory, as arrays."""

from collections.abc import Hashable, Iterable

import numpy as np
from scipy.sparse import csr_array

from sameas.core.hashing import hash63
from sameas.matching.names.arrays import Column, Flags, Ints
from sameas.matching.names.descriptions import acronym_in
from sameas.matching.names.index import NameIndex
from sameas.matching.neighbours import mark_of, marks_in
from sameas.matching.usage import Topic, Usage

_MOST_READINGS = 20
_DISSENT = 0.5
"""Each name that a short form could stand for counts as this many documents against a reading."""
_DISSENT_OF_USE = 0.1
"""So does each document that needs no fuller name for it, unless it is an acronym."""


class FormUsage:
    def __init__(self, index: NameIndex, usage: Usage) -> None:
        forms = index.forms
        counts = index.count_holders(np.append(forms.vocabulary.hashes, hash63("")))
        self.holders, self.population = counts[:-1], int(counts[-1])
        """How many forms hold each word, and how many there are, as far as the index counts."""
        mentioned = usage.of(Topic.MENTIONED, forms.descriptions)
        short_for = usage.of(Topic.SHORT_FOR, forms.descriptions)
        acronyms = telling_acronyms(usage, forms.descriptions)
        row = (
            {form: at for at, form in enumerate(forms.descriptions)}
            if mentioned or short_for or acronyms
            else {}
        )
        documents = ((row[form], use.document) for form, uses in mentioned.items() for use in uses)
        self._mentioned = _counted(documents, len(forms))
        self.documents: Column = self._mentioned.sum(axis=1)
        """How many documents of running text mention each form."""
        bearers = np.maximum(self.holders[forms.words[forms.start]] - 1, 1)
        alone = _DISSENT * bearers + _DISSENT_OF_USE * self.documents
        self._dissent = np.where(forms.is_acronym, _DISSENT, alone)
        # A form's own mark and its neighbours' share their columns, in two halves of one matrix.
        marks = [(row[form], mark_of(form)) for form in mentioned]
        marks += (
            (len(forms) + row[form], mark)
            for form, uses in mentioned.items()
            for mark in marks_in("".join(use.value for use in uses))
        )
        halves = _counted(dict.fromkeys(marks), 2 * len(forms))
        self._marks, self._neighbours = halves[: len(forms)], halves[len(forms) :]
        self.neighbours: Column = self._neighbours.sum(axis=1)
        """How many other forms stand beside each form in a sentence or a relation."""
        self._acronyms = _counted(
            ((row[f], it) for f in acronyms for it in acronyms[f]), len(forms)
        )

        # The last column stands for the forms that are not in memory.
        links = [(row[f], row.get(u.value, len(forms))) for f in short_for for u in short_for[f]]
        cells = np.ones(len(links), np.float32), tuple(np.array(links, np.int32).reshape(-1, 2).T)
        self._links = csr_array(cells, shape=(len(forms), len(forms) + 1))
        self.times_short: Column = self._links.sum(axis=1)
        """In how many documents each form is short for another."""

    def shared_documents(self, left: Ints, right: Ints) -> Column:
        return _overlap(self._mentioned, left, right)

    def shared_neighbours(self, left: Ints, right: Ints) -> Column:
        return _overlap(self._neighbours, left, right)

    def are_neighbours(self, left: Ints, right: Ints) -> Flags:
        marks, beside = self._marks, self._neighbours
        return _overlap(marks, left, right, beside) + _overlap(marks, right, left, beside) > 0

    def shared_acronyms(self, left: Ints, right: Ints) -> Column:
        return _overlap(self._acronyms, left, right)

    def times_linked(self, left: Ints, right: Ints) -> Column:
        """In how many documents one of the two is short for the other."""
        if not (self._links.nnz and len(left)):
            return np.zeros(len(left))
        return np.asarray(self._links[left, right] + self._links[right, left])

    def agreement(self, short: Ints, full: Ints, spelled_out: Flags) -> Column:
        """The chance that a short form means here what it does wherever a document explains it.

        What one document calls a thing says nothing of the others, unless it spells an acronym out.
        """
        linked = self.times_linked(short, full)
        explained = np.maximum(self.times_short[short], linked)
        return np.where(spelled_out | (linked > 1), linked / (explained + self._dissent[short]), 0)


def telling_acronyms(usage: Usage, forms: Iterable[str]) -> dict[str, dict[str, set[str]]]:
    """The acronyms that documents give each form, with their readings, unless they have many."""
    given = {
        form: {acronym_in(use.value) for use in uses}
        for form, uses in usage.of(Topic.LONG_FOR, forms).items()
    }
    found = usage.of(Topic.ACRONYM_OF, {letters for its in given.values() for letters in its})
    readings = {letters: {use.value for use in uses} for letters, uses in found.items()}
    few = {letters for letters, its in readings.items() if len(its) <= _MOST_READINGS}
    return {form: {it: readings[it] for it in its & few} for form, its in given.items()}


def _counted(cells: Iterable[tuple[int, Hashable]], height: int) -> csr_array:
    columns: dict[Hashable, int] = {}
    places = (at for row, it in cells for at in (row, columns.setdefault(it, len(columns))))
    flat = np.fromiter(places, np.int32)
    ones = np.ones(len(flat) // 2, np.float32)
    return csr_array((ones, (flat[::2], flat[1::2])), shape=(height, len(columns) + 1))


def _overlap(matrix: csr_array, left: Ints, right: Ints, other: csr_array | None = None) -> Column:
    if not matrix.nnz:
        return np.zeros(len(left))
    return matrix[left].multiply((matrix if other is None else other)[right]).sum(axis=1)
