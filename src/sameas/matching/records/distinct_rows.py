"""A table's rows, read field by field and deduplicated, so that equal rows are scored once."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple, cast

import numpy as np

from sameas.core.evidence import UNTYPED, ColumnRules, Name, Record
from sameas.matching.keys import key
from sameas.matching.names.given_names import nicknames_of
from sameas.matching.names.parts import take_apart
from sameas.matching.names.wordlists import PERSON
from sameas.matching.records import values
from sameas.matching.records.arrays import Floats, Indexes, encode
from sameas.matching.records.fields import fields_of, read_field
from sameas.matching.records.kinds import FEW_WORDS, IDENTIFYING, Kind, are_lists
from sameas.matching.records.vectors import TfIdfVectors, grams

_SAMPLE = 500
_KNOWN_GIVEN_NAMES = 0.2
# So many unlike names share a value only if it stands for "unknown", or for a switchboard.
_FEWEST_FOR_A_DUMMY = 2.7
_ORDINARY_RANK = 10
_FAR_IN_YEARS = 25


class Field(NamedTuple):
    """A column, or several that are read as one."""

    label: str
    kind: Kind
    values: list[str]
    """The distinct values in order. The first is the empty one."""
    codes: Indexes
    """The place of each row's value."""

    def cells(self) -> list[str]:
        return [self.values[at] for at in cast(list[int], self.codes.tolist())]


class DistinctRows:
    """The rows in order of content, which every index in this package refers to."""

    def __init__(
        self, records: Mapping[Name, Record], kinds: Mapping[str, Kind], rules: ColumnRules
    ) -> None:
        self.columns_are_chosen = bool(rules.match_on)
        self.names_are_put_together = bool(rules.name_parts)
        self.names_are_lists = not kinds and are_lists({row.spelling for row in records})
        fields, names = fields_of(kinds), list(records)

        def cells(header: str) -> list[str]:
            return [record.cells.get(header, "") for record in records.values()]

        columns = [
            encode(map(cache(key), (row.spelling for row in names))),
            encode(row.type for row in names),
            encode(map(str.strip, cells(rules.unique_within))),
            *(encode(read_field(kinds[own[0]], list(map(cells, own)))) for own in fields),
        ]
        profiles = np.array([codes for _, codes in columns])
        by_name = np.array(sorted(range(len(names)), key=names.__getitem__), np.intp)
        order: Indexes = by_name[np.lexsort(profiles[::-1, by_name])]
        # Equal rows of one source are rivals, not copies.
        is_new = np.diff(profiles[:, order], prepend=-1).any(axis=0) | (profiles[2, order] > 0)
        firsts, ordered = np.flatnonzero(is_new), [names[int(at)] for at in order]
        self.rows = [ordered[a:b] for a, b in pairwise(map(int, [*firsts, len(names)]))]
        self.index = {row: at for at, equal in enumerate(self.rows) for row in equal}

        self.name = Field("name", Kind.TEXT, *encode(equal[0].spelling for equal in self.rows))
        codes = [own[order[firsts]] for _, own in columns]
        self.keys, self.types, self.sources = codes[:3]
        self.fields = [
            self._without_dummies(Field(" + ".join(headers), kinds[headers[0]], held, own))
            for headers, (held, _), own in zip(fields, columns[3:], codes[3:], strict=True)
        ]
        types = columns[1][0][1:]
        self.are_people = (
            self.names_are_put_together
            or types == [PERSON]
            or (not types and (Kind.DATE in kinds.values() or _are_personal(self.name.values[1:])))
        )

    @cached_property
    def name_vectors(self) -> TfIdfVectors:
        return TfIdfVectors([values.words(name) for name in self.name.values], grams)

    @cached_property
    def names_are_long(self) -> bool:
        # Neither a legal form nor the parts of a model number make a name long.
        names = _sample(self.name.values[1:])
        sizes = [min(len(name.split()), len(take_apart(name, UNTYPED).core)) for name in names]
        return bool(sizes) and median(sizes) > FEW_WORDS and not self.are_people

    def unlike_holders(self, field: Field) -> Floats:
        """For each value, how many unlike names hold it."""
        return self.name_vectors.variety(field.codes, self.name.codes, len(field.values))

    def _without_dummies(self, field: Field) -> Field:
        if field.kind not in IDENTIFYING:
            return field
        holders = self.unlike_holders(field)
        if field.kind is Kind.DATE:
            holders[[len(value) <= 4 for value in field.values]] = 0
            holders[_far_new_years(field.values)] = np.inf
        ordinary = np.sort(holders[np.isfinite(holders)])[:-_ORDINARY_RANK].max(initial=1)
        most = _FEWEST_FOR_A_DUMMY * ordinary
        return field._replace(codes=np.where(holders[field.codes] >= most, 0, field.codes))


def _far_new_years(dates: Sequence[str]) -> list[bool]:
    """The first of January of a year that is far from all other dates stands for "unknown"."""
    years = [int(date[:4]) for date in dates if date and date[4:8] != "0101"] or [0, 9999]
    usual = range(min(years) - _FAR_IN_YEARS, max(years) + _FAR_IN_YEARS)
    return [date[4:8] == "0101" and int(date[:4]) not in usual for date in dates]


def _sample(names: Sequence[str]) -> Sequence[str]:
    return names[:: len(names) // _SAMPLE + 1]


def _are_personal(names: Sequence[str]) -> bool:
    """Whether many are of two or three words, and open with a known given name."""
    cores = [take_apart(name, UNTYPED) for name in _sample(names)]
    personal = (
        1 < len(c.core) < 4 and not c.legal_forms and nicknames_of(c.core[0]) for c in cores
    )
    return sum(map(bool, personal)) > _KNOWN_GIVEN_NAMES * len(cores)
