"""One tenant's names by form and by term: those in a store, overlaid with those that are new."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from sameas.core.evidence import Name
from sameas.core.progress import steps
from sameas.matching.names.arrays import Ints, ints
from sameas.matching.names.descriptions import describe, form_id
from sameas.matching.names.endings import Stemmer
from sameas.matching.names.forms import Forms
from sameas.matching.names.postings import Postings, holders_in
from sameas.matching.names.terms import MOST_HOLDERS, TermKind, terms_of, word_terms
from sameas.matching.names.weights import Lexicon

_COUNTED_AT_ONCE = 2000


class StoredNames(Protocol):
    def names(self, forms: Iterable[int]) -> Iterable[Name]:
        """The names that have these forms."""
        ...

    def postings(self, terms: Ints) -> Postings:
        """Of a term that is too common, any holders will do that are too many."""
        ...


class NameIndex:
    """A first build has nothing stored, and so finds candidates by the very code of an update."""

    def __init__(
        self, stored: StoredNames | None, stem: Stemmer, tenant: str, lexicon: Lexicon
    ) -> None:
        self.stem, self._stored, self._tenant, self._lexicon = stem, stored, tenant, lexicon
        self._bearers: defaultdict[str, list[Name]] = defaultdict(list)
        self._asked: set[int] = set()
        self._counted: dict[str, int] = {}
        self.new_names: dict[Name, str] = {}
        """Those that the store lacks, with the description of each."""
        self.new_postings: list[Postings] = []
        self.proposed: defaultdict[str, set[str]] = defaultdict(set)
        """Further candidates of a form, which a source's prefilter has found."""

    @cached_property
    def forms(self) -> Forms:
        """Those that are in memory. It is another object once more have come."""
        return self._forms_of(self._bearers)

    def _forms_of(self, bearers: Mapping[str, list[Name]]) -> Forms:
        return Forms(bearers, self._tenant, self._lexicon, inflected=self.stem.inflects)

    def add(self, names: Sequence[Name]) -> None:
        described = {name: describe(name, self.stem) for name in steps(names, len(names), 0.15)}
        self.load(self.id_of(description) for description in described.values())
        fresh = dict.fromkeys(d for d in described.values() if d not in self._bearers)
        for name, description in described.items():
            if name not in self._bearers[description]:
                self._bearers[description].append(name)
                self.new_names[name] = description
                self.__dict__.pop("forms", None)
        if fresh:
            part = {description: self._bearers[description] for description in fresh}
            is_all = len(part) == len(self._bearers)
            forms = self.forms if is_all else self._forms_of(part)
            self.new_postings.append(Postings(forms.ids, *terms_of(forms, np.arange(len(forms)))))
            self._counted.clear()

    def load(self, ids: Iterable[int]) -> None:
        """Bring the stored forms with these ids into memory. Ask for many at once."""
        if self._stored and (wanted := set(ids) - self._asked):
            self._asked |= wanted
            for name in self._stored.names(wanted):
                self._bearers[describe(name, self.stem)].append(name)
                self.__dict__.pop("forms", None)

    def load_names(self, names: Iterable[Name]) -> None:
        self.load(self.id_of(describe(name, self.stem)) for name in names)

    def id_of(self, description: str) -> int:
        return form_id(description, self._tenant)

    def terms_of(self, rows: Ints) -> Postings:
        ids = self.forms.ids[rows]
        known = (part for part in self.new_postings if np.array_equal(part.forms, ids))
        return next(known, None) or Postings(ids, *terms_of(self.forms, rows))

    def holders(self, terms: Ints) -> tuple[Ints, csr_array]:
        """Ids of forms, and a row for each term that marks which of those hold it."""
        stored = self._stored.postings(terms) if self._stored else Postings.of(ints([]), ints([]))
        return holders_in([stored, *self.new_postings], terms)

    def count_holders(self, words: list[str]) -> Ints:
        """How many forms hold each word, up to just too many."""
        uncounted = [word for word in words if word not in self._counted]
        # A stored word's holders are loaded to be counted, so only so many words at a time.
        step = _COUNTED_AT_ONCE if self._stored else len(words) + 1
        for unknown in (uncounted[at : at + step] for at in range(0, len(uncounted), step)):
            counts = np.diff(self.holders(word_terms(unknown, self._tenant))[1].indptr)
            counts = np.clip(counts, 1, MOST_HOLDERS[TermKind.WORD] + 1)
            self._counted.update(zip(unknown, counts.tolist(), strict=True))
        return ints(map(self._counted.__getitem__, words))
