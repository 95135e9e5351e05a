"""One tenant's names by form and by term: those in a store, overlaid with those that are new."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import Protocol

import numpy as np

from sameas.core.evidence import Name
from sameas.core.progress import steps
from sameas.matching.names.arrays import Ints, as_pairs, batches, ints
from sameas.matching.names.descriptions import describe, form_id
from sameas.matching.names.endings import Stemmer
from sameas.matching.names.forms import Forms
from sameas.matching.names.postings import Postings
from sameas.matching.names.terms import MOST_HOLDERS, TermKind, word_terms
from sameas.matching.names.weights import Lexicon

_COUNTED_AT_ONCE = 2000


class StoredNames(Protocol):
    def names(self, forms: Iterable[int]) -> Iterable[Name]:
        """The names that have these forms."""
        ...

    def postings(self, terms: Ints) -> Postings:
        """Those that the terms find. Of a common one, any holders will do that are too many."""
        ...


class NameIndex:
    """A first build has nothing stored, and so finds candidates by the very code of an update."""

    def __init__(
        self, stored: StoredNames | None, stem: Stemmer, tenant: str, lexicon: Lexicon
    ) -> None:
        self.stem, self._stored, self._tenant, self._lexicon = stem, stored, tenant, lexicon
        self._names: list[Name] = []
        self._descriptions: list[str] = []
        self._asked: set[int] = set()
        self._counted: dict[int, int] = {}
        self._new_names: list[Name] = []
        self.new_postings: list[Postings] = []
        self.proposed: defaultdict[str, set[str]] = defaultdict(set)
        """Further candidates of a form, which a source's prefilter has found."""

    @cached_property
    def forms(self) -> Forms:
        """Those that are in memory. It is another object once more have come."""
        return self._forms_of(self._names, self._descriptions)

    def _forms_of(self, names: Sequence[Name], descriptions: Sequence[str]) -> Forms:
        return Forms(names, descriptions, self._tenant, self._lexicon, inflected=self.stem.inflects)

    def add(self, names: Collection[Name]) -> None:
        """None may be given twice."""
        if not names:
            return
        described = [describe(name, self.stem) for name in steps(names, len(names), 0.15)]
        self.load(map(self.id_of, described))
        known_names, known_forms = set(self._names), set(self._descriptions)
        is_new = [name not in known_names for name in names]
        names, described = [*compress(names, is_new)], [*compress(described, is_new)]
        self._new_names += names
        self._take(names, described)
        if any(is_fresh := [description not in known_forms for description in described]):
            fresh = ([*compress(names, is_fresh)], [*compress(described, is_fresh)])
            forms = self._forms_of(*fresh) if known_names else self.forms
            self.new_postings.append(Postings.of_forms(forms, np.arange(len(forms))))

    def new_names(self) -> Iterator[tuple[int, Name]]:
        """Those that the store lacks, each after the id of its form."""
        if names := self._new_names:
            ids = self.forms.ids[ints(map(self.forms.row.__getitem__, names))]
            yield from zip(map(int, ids), names, strict=True)

    def load(self, ids: Iterable[int]) -> None:
        """Bring the stored forms with these ids into memory. Ask for many at once."""
        if self._stored and (wanted := set(ids) - self._asked):
            self._asked |= wanted
            names = list(self._stored.names(wanted))
            self._take(names, [describe(name, self.stem) for name in names])

    def _take(self, names: list[Name], descriptions: list[str]) -> None:
        if names:
            self._names += names
            self._descriptions += descriptions
            self.__dict__.pop("forms", None)

    def load_names(self, names: Iterable[Name]) -> None:
        self.load(self.id_of(describe(name, self.stem)) for name in names)

    def id_of(self, description: str) -> int:
        return form_id(description, self._tenant)

    def terms_of(self, rows: Ints) -> Postings:
        ids = self.forms.ids[rows]
        known = (part for part in self.new_postings if np.array_equal(part.forms, ids))
        return next(known, None) or Postings.of_forms(self.forms, rows)

    def postings(self, *terms: Ints) -> Postings:
        """Those of these terms, and perhaps of others."""
        stored = [self._stored.postings(np.concatenate(terms))] if self._stored else []
        return Postings.joined([*stored, *self.new_postings])

    def count_holders(self, words: Ints) -> Ints:
        """How many forms hold the word with each of these hashes, up to just too many."""
        terms, which = np.unique(word_terms(words, self._tenant), return_inverse=True)
        counts = sum((part.find(terms)[2] for part in self.new_postings), self._count_stored(terms))
        return np.clip(counts, 1, MOST_HOLDERS[TermKind.WORD] + 1)[which]

    def _count_stored(self, terms: Ints) -> Ints:
        if not self._stored:
            return np.zeros_like(terms)
        uncounted = ints(term for term in terms.tolist() if term not in self._counted)
        # A stored word's holders are loaded to be counted, so only so many words at a time.
        for batch in batches(uncounted, _COUNTED_AT_ONCE):
            counts = self._stored.postings(batch).find(batch)[2]
            self._counted.update(as_pairs(batch, counts))
        return ints(map(self._counted.__getitem__, terms.tolist()))
