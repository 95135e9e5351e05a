"""The forms that are in memory, as arrays."""

from collections.abc import Callable, Mapping
from itertools import compress

import numpy as np

from sameas.core.evidence import Name
from sameas.matching.names.arrays import Flags, Ints, flags, ints, numbered, places, spread, texts
from sameas.matching.names.descriptions import FIELDS, form_id, has_lower_case_end
from sameas.matching.names.legal_forms import ANY_COMPANY
from sameas.matching.names.vocabulary import Vocabulary
from sameas.matching.names.weights import Lexicon
from sameas.matching.names.wordlists import LOCATION, ORGANISATION, PERSON, TECHNOLOGY, VAGUE_TYPES

MOST_WORDS = 16
"""Only this many words of a name are paired with another's."""


class Forms:
    """One row for each form, in order of description, so ties fall alike whatever is loaded."""

    def __init__(
        self, bearers: Mapping[str, list[Name]], tenant: str, lexicon: Lexicon, *, inflected: bool
    ) -> None:
        descriptions = self.descriptions = sorted(bearers)
        self.tenant = tenant
        self.ids = ints(form_id(description, tenant) for description in descriptions)
        self._by_id = np.argsort(self.ids, kind="stable")
        self.names = [bearers[description] for description in descriptions]
        for its_names in self.names:
            its_names.sort()
        self.row = {name: row for row, its_names in enumerate(self.names) for name in its_names}

        fields = "\t".join(descriptions).split("\t") if descriptions else []
        cores, qualifiers, legal_forms, generations, affixes, capitals, types = (
            fields[at::FIELDS] for at in range(FIELDS)
        )
        self.legal_form = numbered(legal_forms)
        self.is_specific_company = flags(form not in ("", ANY_COMPANY) for form in legal_forms)
        self.generation = numbered(generations)
        self.affixes = numbered(affixes)
        self.is_acronym = flags(capitals)
        self.type = numbered(types)
        self.is_person, self.is_organisation, self.is_place, self.is_software = (
            texts(types) == type for type in (PERSON, ORGANISATION, LOCATION, TECHNOLOGY)
        )
        self.is_vague = flags(type in VAGUE_TYPES for type in types)
        self.is_lower_case = self.with_a_name_that(has_lower_case_end)
        self.has_comma = flags("," in its_names[-1].spelling for its_names in self.names)
        self.is_latin = flags(core[0] < "\u0370" for core in cores)

        self.core_size = ints(core.count(" ") + 1 for core in cores)
        self.size = self.core_size + ints(q.count(" ") + 1 if q else 0 for q in qualifiers)
        self.start = np.cumsum(self.size) - self.size
        rows: dict[str, int] = {}
        self.words = ints(
            rows.setdefault(word, len(rows))
            for core, qualifier in zip(cores, qualifiers, strict=True)
            for word in f"{core} {qualifier}".split()
        )
        """The words of all forms, end to end: for each, its core and then its qualifier."""
        self.vocabulary = Vocabulary(list(rows), lexicon, inflected=inflected)

        plain = dict(zip(rows, self.vocabulary.plain.tolist(), strict=True))
        self.letters = texts("".join([plain[word] for word in core.split()]) for core in cores)
        self.length = ints(map(len, self.letters))
        self.cores = cores

    def __len__(self) -> int:
        return len(self.names)

    def with_a_name_that(self, test: Callable[[Name], object]) -> Flags:
        found = np.zeros(len(self), np.bool_)
        found[list(compress(self.row.values(), map(test, self.row)))] = True
        return found

    def rows_of(self, ids: Ints) -> Ints:
        """The row of each id, or -1 if that form is not here."""
        return np.append(self._by_id, -1)[places(ids, self.ids[self._by_id])]

    def words_of(self, rows: Ints, most: int = MOST_WORDS) -> tuple[Ints, Ints, Ints]:
        """The words of these forms, end to end: which of `rows`, the place in it, and the word."""
        owner, place = spread(np.minimum(self.size[rows], most))
        return owner, place, self.words[self.start[rows][owner] + place]

    def types_agree(self, left: Ints, right: Ints) -> Flags:
        a, b = self.type[left], self.type[right]
        return (a == b) | (a == 0) | (b == 0)
