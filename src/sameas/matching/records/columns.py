"""How each kind of column is graded."""

import numpy as np
from rapidfuzz.distance import OSA, Postfix

from sameas.matching.names.arrays import compare, flags, ints, numbered, texts
from sameas.matching.records import priors, values
from sameas.matching.records.arrays import Floats, IndexPairs
from sameas.matching.records.comparison import Comparison, ValueComparison
from sameas.matching.records.distinct_rows import DistinctRows, Field
from sameas.matching.records.kinds import Kind
from sameas.matching.records.phrases import Phrases
from sameas.matching.records.vectors import TfIdfVectors, word_grams
from sameas.matching.records.words import Words

_PROSE_LENGTH = 100
_LONGEST_PLACE_CODE = 3
_KM_PER_DEGREE = 111


class Exact(ValueComparison):
    def _grade(self, pairs: IndexPairs) -> Floats:
        return np.zeros(len(pairs.left))


class Codes(ValueComparison):
    """Identifiers, e-mail addresses and the like, which are equal or not, but can be mistyped."""

    def __init__(self, field: Field, scale: priors.Scale) -> None:
        super().__init__(field, scale)
        self._texts, self._lengths = texts(self.values), ints(map(len, self.values))
        self._letters = numbered("".join(filter(str.isalpha, value)) for value in self.values)

    def _grade(self, pairs: IndexPairs) -> Floats:
        slips = compare(OSA.distance, *pairs.through(self._texts))
        length = np.minimum(*pairs.through(self._lengths))
        is_slip = (slips <= 1 + length // 16) & (length > 4)
        return np.where(is_slip, 2.0, slips <= 1 + (length + 3) // 9)


class Emails(Codes):
    """Namesakes have addresses that differ only in their numbers."""

    def _grade(self, pairs: IndexPairs) -> Floats:
        return np.where(np.equal(*pairs.through(self._letters)), 0.0, super()._grade(pairs))


class Identifiers(Codes):
    """One may have a prefix that the other lacks: a country's letters, or a dialling code."""

    def __init__(self, field: Field, scale: priors.Scale) -> None:
        super().__init__(field, scale)
        self._is_phone = field.kind is Kind.PHONE
        self._stems = numbered(value[:-1] for value in self.values)
        next_in_order = compare(OSA.distance, self._texts[1:-1], self._texts[2:])
        self._is_serial = 2 * np.count_nonzero(next_in_order == 1) >= len(next_in_order)

    def _grade(self, pairs: IndexPairs) -> Floats:
        # Numbers are dealt out in turn, and a product's variants get other letters.
        is_next = self._is_serial | np.equal(*pairs.through(self._stems))
        is_next |= np.not_equal(*pairs.through(self._letters))
        grades = np.minimum(super()._grade(pairs), np.where(is_next, 1, 2))
        length = np.minimum(*pairs.through(self._lengths))
        ending = compare(Postfix.similarity, *pairs.through(self._texts))
        within = np.flatnonzero((ending == length) & (length > 5))
        each = zip(*pairs.where(within).through(self._texts), strict=True)
        grades[within[flags(self._is_prefixed(*both) for both in each)]] = self.equal
        return grades

    def _is_prefixed(self, left: str, right: str) -> bool:
        short, long = sorted((left, right), key=len)
        prefix = long.removesuffix(short)
        return len(prefix) < 5 and (self._is_phone or prefix.rstrip("0").isalpha())


class Dates(ValueComparison):
    def __init__(self, field: Field, scale: priors.Scale) -> None:
        super().__init__(field, scale)
        dates = [date.removesuffix(values.EITHER_WAY) for date in self.values]
        self._dates, self._years = texts(dates), texts(date[:4] for date in dates)
        self._swapped = texts(date[:4] + date[6:] + date[4:6] for date in dates)
        self._is_year = flags(len(date) == 4 for date in dates)
        self._either_way = flags(date.endswith(values.EITHER_WAY) for date in self.values)

    def _grade(self, pairs: IndexPairs) -> Floats:
        grades = np.maximum(self.equal - compare(OSA.distance, *pairs.through(self._dates)), 0.0)
        swapped = self._dates[pairs.left] == self._swapped[pairs.right]
        either_way = np.logical_or(*pairs.through(self._either_way))
        grades[swapped] = np.where(either_way, self.equal, 2)[swapped]
        by_year = np.where(np.equal(*pairs.through(self._years)), 2.5, 0.0)
        return np.where(np.logical_or(*pairs.through(self._is_year)), by_year, grades)


class Numbers(ValueComparison):
    """By their ratio, as a share of the ratio that the column spans, so the unit is idle."""

    def __init__(self, field: Field, scale: priors.Scale) -> None:
        super().__init__(field, scale)
        # A logarithm that also takes what is near or below nought.
        self._logs = np.arcsinh([100 * float(value or 0) for value in self.values])
        held = self._logs[self.codes[self.codes > 0]]
        span = np.ptp(np.quantile(held, [0.1, 0.9])) if len(held) else 0
        self._span = float(span) or 1.0

    def _grade(self, pairs: IndexPairs) -> Floats:
        gaps = np.abs(np.subtract(*pairs.through(self._logs))) / self._span
        return np.interp(gaps, (0.006, 0.045, 0.15, 0.36), (3, 2, 1, 0))


class Coordinates(ValueComparison):
    def __init__(self, field: Field, scale: priors.Scale) -> None:
        super().__init__(field, scale)
        axes = max(len(value.split()) for value in self.values)
        self._points = np.array([value.split() or [0] * axes for value in self.values], float)

    def _grade(self, pairs: IndexPairs) -> Floats:
        degrees = np.abs(self._points[pairs.left] - self._points[pairs.right]).max(axis=1)
        return np.clip(3 - np.log10(degrees * _KM_PER_DEGREE + 1e-9), 0, self.equal - 0.5)


class Texts(ValueComparison):
    def __init__(self, field: Field, scale: priors.Scale) -> None:
        super().__init__(field, scale)
        is_prose = sum(map(len, self.values)) > _PROSE_LENGTH * len(self.values)
        self._vectors = TfIdfVectors(self.values, str.split if is_prose else word_grams)

    def _grade(self, pairs: IndexPairs) -> Floats:
        return np.minimum(self._vectors.overlaps(pairs) * self.equal, self.equal - 0.5)


class Addresses(ValueComparison):
    """Another number or street makes another address, however much of the rest is equal."""

    def __init__(self, field: Field, scale: priors.Scale) -> None:
        super().__init__(field, scale)
        self._phrases = Phrases([value.split() for value in self.values])
        self._words = Words(self._phrases.words)
        self._runs = texts(value.replace(" ", "") for value in self.values)
        self._lengths = ints(map(len, self._runs))
        self._digits = texts("".join(filter(str.isdigit, run)) for run in self._runs)

    def _grade(self, pairs: IndexPairs) -> Floats:
        ours, theirs = self._phrases.align(pairs, self._words.fit_in_addresses)
        own = ours.total(ours.fits == 0), theirs.total(theirs.fits == 0)
        shared = 1 - (own[0] + own[1]) / (ours.sizes + theirs.sizes)
        slips = compare(OSA.distance, *pairs.through(self._runs))
        is_respelt = (slips <= np.minimum(*pairs.through(self._lengths)) // 5) & (slips <= 2)
        is_respelt &= np.equal(*pairs.through(self._digits))
        return np.select(
            [is_respelt | (shared == 1), (np.minimum(*own) == 0) & (shared > 0.4)],
            [4.0, 3.0],
            np.interp(shared, (0.25, 0.6, 1), (0, 1, 1.5)),
        )


class Places(Addresses):
    """Towns, countries and postcodes."""

    def _grade(self, pairs: IndexPairs) -> Floats:
        slips = compare(OSA.distance, *pairs.through(self._runs))
        length = np.minimum(*pairs.through(self._lengths))
        by_slips = np.select([(slips == 1) & (length > 3), slips <= length / 2.5], [2.0, 1.0])
        # Whether "DE" is "Germany" cannot be told from the spelling.
        comparable = np.equal(*pairs.through(self._lengths <= _LONGEST_PLACE_CODE))
        return np.where(comparable, np.maximum(super()._grade(pairs), by_slips), np.nan)


_BY_KIND: dict[Kind, type[ValueComparison]] = {
    Kind.IDENTIFIER: Identifiers,
    Kind.CODE: Identifiers,
    Kind.PHONE: Identifiers,
    Kind.EMAIL: Emails,
    Kind.WEBSITE: Codes,
    Kind.DATE: Dates,
    Kind.GENDER: Exact,
    Kind.ADDRESS: Addresses,
    Kind.PLACE: Places,
    Kind.COORDINATE: Coordinates,
    Kind.NUMBER: Numbers,
    Kind.CATEGORY: Texts,
    Kind.TEXT: Texts,
    Kind.DESCRIPTION: Texts,
}


def compare_field(field: Field, rows: DistinctRows) -> Comparison:
    return _BY_KIND[field.kind](
        field,
        priors.of_column(field.kind, chosen=rows.columns_are_chosen, of_people=rows.are_people),
    )
