"""Comparing titles and other long names, which are worded freely, by the text that they share."""

import numpy as np

from sameas.core.evidence import Name
from sameas.matching.names.arrays import spread
from sameas.matching.names.vetoes import veto
from sameas.matching.records import priors, values
from sameas.matching.records.arrays import Floats, IndexPairs
from sameas.matching.records.comparison import ValueComparison
from sameas.matching.records.distinct_rows import DistinctRows
from sameas.matching.records.kinds import FEW_WORDS, Kind
from sameas.matching.records.model_numbers import share_a_long_code
from sameas.matching.records.vectors import UNSEEN_TEXTS, TfIdfVectors, grams
from sameas.matching.records.word_differences import has_its_own

_NEIGHBOURS = 3
_USUAL_BACKGROUND, _UNSEEN_BACKGROUND, _MOST_BACKGROUND = 0.27, 0.45, 0.6
_BACKGROUND_COUNTS = 0.75
_OPENED_BY_A_MAKER = 0.3
_NEAR_COPY = 0.6
# Names that are worded differently differ in their numbers for many idle reasons.
_SAME_WORDING = 0.55


class LongNames(ValueComparison):
    """Local scaling: a likeness counts by how far it stands out among the names' neighbours."""

    def __init__(self, rows: DistinctRows, candidates: IndexPairs) -> None:
        super().__init__(rows.name, priors.LONG_NAME)
        self._vectors = TfIdfVectors(_with_makers(rows), grams)
        names, _ = candidates.mapped(self.codes).distinct()
        names = names.where(np.not_equal(*names))
        owners, likeness = np.concatenate(names), np.tile(self._vectors.cosines(names), 2)
        _, rank = spread(np.bincount(owners))
        # The nearest may be the name's own duplicate.
        near = np.lexsort((-likeness, owners))[(rank > 0) & (rank <= _NEIGHBOURS)]
        found = np.bincount(owners[near], likeness[near], len(self.values)) / _NEIGHBOURS
        unseen = _UNSEEN_BACKGROUND * UNSEEN_TEXTS / (len(self.values) + UNSEEN_TEXTS)
        self._background = np.clip(found, unseen, _MOST_BACKGROUND)

    def _grade(self, pairs: IndexPairs) -> Floats:
        crowding = np.add(*pairs.through(self._background)) / 2 - _USUAL_BACKGROUND
        scaled = self._vectors.cosines(pairs) - _BACKGROUND_COUNTS * crowding
        return np.clip(scaled, 0, 1) * self.equal


def _with_makers(rows: DistinctRows) -> list[str]:
    """The names' words, and those of any column, such as a brand, that many names open with."""
    titles = [values.words(name) for name in rows.name.values]
    for field in rows.fields:
        makers = {value.partition(" ")[0] for value in field.values[1:]}
        opened = sum(title.partition(" ")[0] in makers for title in titles)
        if field.kind in (Kind.CATEGORY, Kind.TEXT) and opened > _OPENED_BY_A_MAKER * len(titles):
            for name, maker in dict(IndexPairs(rows.name.codes, field.codes).tuples()).items():
                titles[name] += " " + field.values[maker]
    return titles


class ListedNames(ValueComparison):
    """Names that list several things, such as a department, a university and a town."""

    sampled = 12

    def __init__(self, rows: DistinctRows, candidates: IndexPairs) -> None:
        texts = [values.words(name) for name in rows.name.values]
        # What a list keeps when it is cut short is what names the thing.
        self._vectors = TfIdfVectors(texts, grams, favour_short=True)
        names = candidates.mapped(rows.name.codes)
        copied = np.unique(names.where(rows.name_vectors.cosines(names) >= _NEAR_COPY))
        super().__init__(rows.name, priors.listed_name(len(copied) / (len(texts) + UNSEEN_TEXTS)))

    def _grade(self, pairs: IndexPairs) -> Floats:
        return np.minimum(self._vectors.cosines(pairs), 1) * self.equal


class NameContrast(ValueComparison):
    """What tells apart two names that follow one pattern: a number, a colour, an edition."""

    def __init__(self, rows: DistinctRows) -> None:
        super().__init__(rows.name._replace(label="wording of the name"), priors.CONTRAST)
        self._vectors = rows.name_vectors
        self._words = [values.words(spelling) for spelling in self.values]

    def _grade(self, pairs: IndexPairs) -> Floats:
        grades = np.full(len(pairs.left), np.nan)
        close = self._vectors.overlaps(pairs) > _SAME_WORDING
        grades[close] = [self._contrast(*pair) for pair in pairs.where(close).tuples()]
        return grades

    def _contrast(self, left: int, right: int) -> int:
        spellings = self.values[left], self.values[right]
        if not share_a_long_code(*spellings) and veto(*map(Name, spellings)):
            return 0
        texts = self._words[left], self._words[right]
        ours, theirs = (set(text.split()) for text in texts)
        if len(ours & theirs) < max(FEW_WORDS, len(ours ^ theirs)):
            return self.equal
        return self.equal - has_its_own(*texts) - has_its_own(*texts[::-1])
