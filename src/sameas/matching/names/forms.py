"""The forms that are in memory, as arrays."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from sameas.core.evidence import Name
from sameas.matching.names.arrays import (
    Column,
    Flags,
    Ints,
    Numbering,
    Texts,
    batches,
    flags,
    ints,
    joined,
    places,
    run_starts,
    spread,
    texts,
)
from sameas.matching.names.descriptions import FIELDS, form_id, has_lower_case_end
from sameas.matching.names.legal_forms import ANY_COMPANY
from sameas.matching.names.vocabulary import Vocabulary
from sameas.matching.names.weights import Lexicon
from sameas.matching.names.wordlists import LOCATION, ORGANISATION, PERSON, TECHNOLOGY, VAGUE_TYPES

MOST_WORDS = 16
"""Only this many words of a name are paired with another's."""
_READ_AT_ONCE = 1 << 14


class Forms:
    """One row for each form, in order of description, so ties fall alike whatever is loaded."""

    def __init__(
        self,
        names: Sequence[Name],
        descriptions: Sequence[str],
        tenant: str,
        lexicon: Lexicon,
        *,
        inflected: bool,
    ) -> None:
        """There is a description for each name."""
        self.tenant = tenant
        order = ints(sorted(range(len(names)), key=descriptions.__getitem__))
        described = texts(descriptions)[order]
        self._first_name = np.append(run_starts(described), len(names))
        self.descriptions = described[self._first_name[:-1]]
        self._names: Column = np.fromiter(names, np.object_)[order]
        self.name_count = np.diff(self._first_name).astype(np.int32)
        for row in np.flatnonzero(self.name_count > 1).tolist():
            self._names[self._first_name[row] : self._first_name[row + 1]].sort()

        words, legal_forms, types = Numbering(), Numbering([""]), Numbering([""])
        numberings = words, legal_forms, Numbering([""]), Numbering([""]), Numbering([""]), types
        parts = batches(self.descriptions, _READ_AT_ONCE) if len(self) else [self.descriptions]
        read = [list(self._read(part, *numberings)) for part in parts]
        columns = map(np.concatenate, zip(*read, strict=True))
        self.ids, self.core_size, self.size, self.words = (next(columns) for _ in range(4))
        """The words of all forms lie end to end: for each, its core and then its qualifier."""
        self.legal_form, self.generation, self.affixes, capitals, self.type = columns
        self.start = np.cumsum(self.size) - self.size
        self._by_id = np.argsort(self.ids, kind="stable")
        self.vocabulary = Vocabulary(list(words), lexicon, inflected=inflected)

        is_specific = flags(form not in ("", ANY_COMPANY) for form in legal_forms)
        self.is_specific_company = is_specific[self.legal_form]
        self.is_acronym = capitals > 0
        self.types = texts(types)
        self.is_person, self.is_organisation, self.is_place, self.is_software = (
            (self.types == type)[self.type] for type in (PERSON, ORGANISATION, LOCATION, TECHNOLOGY)
        )
        self.is_vague = flags(type in VAGUE_TYPES for type in types)[self.type]
        self.is_lower_case = self.with_a_name_that(has_lower_case_end)
        self.has_comma = flags("," in it.spelling for it in self._names[self._first_name[1:] - 1])
        self.is_latin = self.vocabulary.initial[self.words[self.start]] < 0x370
        parts = batches(np.arange(len(self)), _READ_AT_ONCE)
        self.letters = texts(letters for rows in parts for letters in self._letters(rows))
        self.length = np.fromiter(map(len, self.letters), np.int32)

    def __len__(self) -> int:
        return len(self.descriptions)

    @cached_property
    def row(self) -> dict[Name, int]:
        rows = np.repeat(np.arange(len(self)), self.name_count).tolist()
        return dict(zip(self._names.tolist(), rows, strict=True))

    def names(self, row: int) -> list[Name]:
        """In order."""
        return self._names[self._first_name[row] : self._first_name[row + 1]].tolist()

    def first_names(self, rows: Ints | list[int]) -> list[Name]:
        return self._names[self._first_name[rows]].tolist()

    def with_a_name_that(self, test: Callable[[Name], object]) -> Flags:
        return np.logical_or.reduceat(flags(map(test, self._names)), self._first_name[:-1])

    def rows_of(self, ids: Ints) -> Ints:
        """The row of each id, or -1 if that form is not here."""
        return np.append(self._by_id, -1)[places(ids, self.ids[self._by_id])]

    def words_of(self, rows: Ints) -> tuple[Ints, Ints, Ints]:
        """The words of these forms, end to end: which of `rows`, the place in it, and the word."""
        owner, place = spread(np.minimum(self.size[rows], MOST_WORDS))
        return owner, place, self.words[self.start[rows][owner] + place].astype(np.int64)

    def types_agree(self, left: Ints, right: Ints) -> Flags:
        a, b = self.type[left], self.type[right]
        return (a == b) | (a == 0) | (b == 0)

    def _read(self, part: Texts, words: Numbering, *others: Numbering) -> Iterator[Column]:
        descriptions: list[str] = part.tolist()
        fields = "\t".join(descriptions).split("\t") if descriptions else []
        cores, qualifiers, *rest = (fields[at::FIELDS] for at in range(FIELDS))
        yield ints([form_id(description, self.tenant) for description in descriptions])
        yield (size := np.fromiter([core.count(" ") + 1 for core in cores], np.int32))
        yield size + np.fromiter([it.count(" ") + 1 if it else 0 for it in qualifiers], np.int32)
        yield words.of(" ".join(map(" ".join, zip(cores, qualifiers, strict=True))).split())
        yield from map(Numbering.of, others, rest)

    def _letters(self, rows: Ints) -> list[str]:
        owner, place = spread(self.core_size[rows])
        words = self.words[self.start[rows][owner] + place]
        return joined(self.vocabulary.plain[words], self.core_size[rows])
