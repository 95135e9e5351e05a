"""How alike two rows are in one respect: from 0 to 1, or NaN where either has nothing to say."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist
from scipy.sparse import csr_matrix

from sameas.matching.records import priors, values
from sameas.matching.records.arrays import Floats, Pairs, encode
from sameas.matching.records.kinds import Kind
from sameas.matching.records.profiles import Profiles
from sameas.matching.records.vectors import cosines, grams, vectorise, word_grams


class Comparison:
    vectors: csr_matrix | None = None
    """A vector for each distinct value, if near values should be searched for."""
    blocks = False
    """Whether rows that share a value are worth scoring."""

    def __init__(self, label: str, prior: priors.Prior, cells: Iterable[str]) -> None:
        self.label = label
        self.prior = prior
        self.values, self.codes = encode(cells)

    def __call__(self, rows: Pairs) -> Floats:
        pairs, places = rows.through(self.codes).distinct()
        likeness = np.where(pairs.left == 0, np.nan, 1.0)
        unequal = (pairs.left != 0) & (pairs.left != pairs.right)
        if unequal.any():
            likeness[unequal] = self._likeness(pairs.where(unequal)).round(6)
        return likeness[places]

    def _likeness(self, pairs: Pairs) -> Floats:
        """Compare unequal values."""
        raise NotImplementedError


class Texts(Comparison):
    def __init__(self, label: str, prior: priors.Prior, cells: Iterable[str], terms=None) -> None:
        super().__init__(label, prior, cells)
        long = sum(map(len, self.values)) > 100 * len(self.values)
        self.vectors = vectorise(self.values, terms or (str.split if long else word_grams))

    def _likeness(self, pairs: Pairs) -> Floats:
        return cosines(self.vectors, pairs)


class Identifiers(Comparison):
    blocks = True

    def _likeness(self, pairs: Pairs) -> Floats:
        left, right = ([self.values[at] for at in side.tolist()] for side in pairs)
        slips = cpdist(left, right, scorer=OSA.distance, score_cutoff=1)
        return np.where(slips == 1, 0.4, 0.0)


class Numbers(Comparison):
    def __init__(self, label: str, prior: priors.Prior, cells: Iterable[str]) -> None:
        super().__init__(label, prior, cells)
        self._numbers = np.array([float(value or 0) for value in self.values])
        low, high = np.quantile(self._numbers[1:], [0.1, 0.9]) if len(self.values) > 1 else (0, 1)
        self._spread = high - low

    def _likeness(self, pairs: Pairs) -> Floats:
        gaps = np.abs(self._numbers[pairs.left] - self._numbers[pairs.right]) / self._spread
        return np.clip(-np.log10(gaps + 1e-9) / 4, 0, 1)


def codes_in(name):
    words = (values.text(w).replace(" ", "") for w in name.split())
    return " ".join(w for w in words if re.search(r"\d", w))


def comparisons_of(profiles: Profiles) -> Sequence[Comparison]:
    found: list[Comparison] = [Texts("name", priors.NAME, map(values.text, profiles.spellings), grams)]
    found.append(Texts("numbers in the name", priors.NUMBERS_IN_NAME, map(codes_in, profiles.spellings), word_grams))
    for header, kind in profiles.kinds.items():
        match kind:
            case Kind.IDENTIFIER | Kind.EMAIL | Kind.PHONE | Kind.DATE:
                compare = Identifiers
            case Kind.NUMBER | Kind.COORDINATE:
                compare = Numbers
            case _:
                compare = Texts
        found.append(compare(header, priors.BY_KIND[kind], profiles.columns[header]))
    return found
