"""Comparing names of a few words, in which every word matters."""

from collections.abc import Callable

import numpy as np
from rapidfuzz.distance import OSA

from sameas.core.evidence import UNTYPED, Name
from sameas.matching.keys import key
from sameas.matching.names.arrays import compare, distinct, flags, ints, numbered, texts
from sameas.matching.names.numerals import with_digits
from sameas.matching.names.parts import take_apart
from sameas.matching.names.romanisation import skeleton
from sameas.matching.names.vetoes import caution, veto
from sameas.matching.names.wordlists import PARTICLES, PERSON
from sameas.matching.records import priors, words
from sameas.matching.records.arrays import UNSEEN_ROWS, Flags, Floats, IndexPairs
from sameas.matching.records.comparison import Comparison
from sameas.matching.records.distinct_rows import DistinctRows
from sameas.matching.records.kinds import IDENTIFYING, Kind
from sameas.matching.records.phrases import Aligned, Phrases
from sameas.matching.records.priors import NameGrade

# A word that no other name in the table has is still borne outside it, though seldom alone.
_UNSEEN_BEARERS, _UNSEEN_ALONE = 0.3, 0.01
_SHARE_WITH_AN_INITIAL = 0.07
_DOUBT_COUNTS = 0.7
_VALUES_OF_ONE_THING = 10


class ShortNames(Comparison):
    def __init__(self, rows: DistinctRows) -> None:
        super().__init__(rows.name, priors.PERSONAL_NAME if rows.are_people else priors.SHORT_NAME)
        self._of_people, self._are_in_order = rows.are_people, rows.names_are_put_together
        self._type = PERSON if self._of_people else UNTYPED
        parts = [take_apart(spelling, self._type) for spelling in self.values]
        cores = [with_digits(part.core, self._type) for part in parts]
        telling = [
            [word for word in core if word not in PARTICLES or len(word) == 1] or core
            for core in cores
        ]

        self._phrases = Phrases(telling)
        self._words = words.NameWords(self._phrases.words, of_people=self._of_people)
        self._keys = numbered(map(key, self.values))
        self._runs = texts(map("".join, cores))
        self._lengths = ints(map(len, self._runs))
        initials = ("".join(word[0] for word in own) for own in telling)
        self._run_numbers, self._initials = np.split(numbered([*self._runs, *initials]), 2)
        # No veto parts two plain names of people that their words do not.
        self._is_plain = self._of_people & flags(
            run.isalpha() and "and" not in part.core and not (part.qualifier or part.generation)
            for run, part in zip(self._runs, parts, strict=True)
        )
        self._has_title = flags(part.affixes for part in parts)
        self._is_foreign = flags(not run.isascii() for run in self._runs)
        self._namesakes = _count_namesakes(rows) / (len(rows.rows) + UNSEEN_ROWS)
        self.detail = np.minimum(self._phrases.sizes, 2.0) ** 2

    def _grades_and_shares(self, pairs: IndexPairs) -> tuple[Floats, Floats]:
        ours, theirs = self._phrases.align(pairs, self._words.fit)
        grades = self._by_words(ours, theirs)
        shares = np.maximum(self._share(ours), self._share(theirs))

        as_wholes = self._as_wholes(pairs, ours.sizes != theirs.sizes)
        shares[as_wholes > grades] = 0
        grades = np.maximum(grades, as_wholes)
        self._apply_vetoes(pairs, grades)
        grades[np.equal(*pairs.through(self._keys))] = NameGrade.EQUAL
        shares += np.maximum(*pairs.through(self._namesakes))
        return grades, np.where(grades == NameGrade.DIFFERENT, 1.0, shares)

    def _by_words(self, ours: Aligned, theirs: Aligned) -> Floats:
        def count(test: Callable[[Aligned], Flags]) -> Floats:
            return np.maximum(ours.total(test(ours)), theirs.total(test(theirs)))

        def has(test: Callable[[Aligned], Flags]) -> Flags:
            return count(test) > 0

        shared = count(lambda side: side.fits > words.INITIAL)
        each_has_its_own = (ours.total(ours.fits == 0) > 0) & (theirs.total(theirs.fits == 0) > 0)
        renamed = has(self._is_first_name) & ~has(lambda side: side.are_last & (side.fits > 0))
        # Relatives share surnames, and seldom a given name.
        doubtful = each_has_its_own & (shared > 1) & has(self._is_given_name)
        cases = {
            NameGrade.RENAMED: each_has_its_own & renamed,
            NameGrade.DIFFERENT: ~has(lambda s: s.fits > 0) | (each_has_its_own & (shared == 0)),
            NameGrade.SIBLING: each_has_its_own & ~doubtful,
            NameGrade.DOUBTFUL: doubtful | has(self._may_be_another),
            NameGrade.LONGER: has(lambda side: (side.fits == 0) & ~self._is_middle_name(side)),
            NameGrade.SHORTENED: has(lambda side: side.fits <= words.INITIAL),
            NameGrade.VARIANT: has(lambda side: side.fits < 1),
        }
        return np.select(list(cases.values()), list(map(float, cases)), float(NameGrade.EQUAL))

    def _may_be_another(self, side: Aligned) -> Flags:
        """A long surname that is only nearly equal is no sign of a relative."""
        is_surname = self._of_people & side.are_last & (self._words.lengths[side.words] > 5)
        return (side.fits == words.DOUBTFUL) & ~is_surname

    def _is_middle_name(self, side: Aligned) -> Flags:
        return self._of_people & (side.places > 0) & ~side.are_last

    def _is_first_name(self, side: Aligned) -> Flags:
        """Whether each word opens a person's name, as a given name that the other has too."""
        is_given = self._are_in_order | self._words.is_given_name[side.words]
        return self._of_people & is_given & (side.places == 0) & (side.fits >= words.VARIANT)

    def _is_given_name(self, side: Aligned) -> Flags:
        is_given = self._words.is_given_name[side.words] & ~side.are_last
        return self._of_people & is_given & (side.fits >= words.VARIANT)

    def _share(self, side: Aligned) -> Floats:
        """The share of other names that would have all the words that these have in common."""
        holders = np.maximum(
            *IndexPairs(side.words, side.counterparts).through(self._phrases.holders)
        )
        is_whole = (side.sizes[side.pairs] == 1) & (side.fits >= words.VARIANT)
        others = np.maximum(holders - 2, np.where(is_whole, _UNSEEN_ALONE, _UNSEEN_BEARERS))
        shares = others / (len(self.values) + UNSEEN_ROWS)
        shares[side.fits == words.INITIAL] = _SHARE_WITH_AN_INITIAL
        shares[side.fits == words.DOUBTFUL] **= _DOUBT_COUNTS
        return np.exp(side.total(np.log(shares) * (side.fits > 0)))

    def _as_wholes(self, pairs: IndexPairs, are_cut_otherwise: Flags) -> Floats:
        """Words may be run together, in one script or across two, or stand as their initials."""
        runs, initials = pairs.through(self._run_numbers), pairs.through(self._initials)
        lengths = pairs.through(self._lengths)
        length = np.minimum(*lengths)
        is_acronym = (length > 2) & ((runs[0] == initials[1]) | (runs[1] == initials[0]))
        is_slip = are_cut_otherwise & (length > 6) & (np.maximum(*lengths) <= length + 1)
        is_slip[is_slip] = compare(OSA.distance, *pairs.where(is_slip).through(self._runs)) == 1
        across = np.not_equal(*pairs.through(self._is_foreign))
        each = zip(*pairs.where(across).through(self._runs), strict=True)
        is_slip[across] = flags(skeleton(left) == skeleton(right) for left, right in each)
        grades = [float(NameGrade.EQUAL), float(NameGrade.SHORTENED)]
        return np.select([np.equal(*runs) & are_cut_otherwise, is_slip | is_acronym], grades, 0.0)

    def _apply_vetoes(self, pairs: IndexPairs, grades: Floats) -> None:
        marked = ~np.logical_and(*pairs.through(self._is_plain))
        marked |= np.logical_and(*pairs.through(self._has_title))
        chosen = np.flatnonzero(marked & np.not_equal(*pairs) & (grades > NameGrade.SIBLING))
        at_most = NameGrade.DOUBTFUL if self._of_people else NameGrade.LONGER
        for at, pair in zip(chosen, pairs.where(chosen).tuples(), strict=True):
            left, right = (Name(self.values[side], self._type) for side in pair)
            if veto(left, right):
                grades[at] = NameGrade.SIBLING
            elif grades[at] > at_most and caution(left, right):
                grades[at] = at_most


def _count_namesakes(rows: DistinctRows) -> Floats:
    """How many things bear each name, where it has more of every detail than one thing could."""
    fewest = np.full(len(rows.name.values), np.inf)
    for field in rows.fields:
        if field.kind in (*IDENTIFYING, Kind.ADDRESS, Kind.COORDINATE):
            names = distinct((rows.name.codes << 32 | field.codes)[field.codes > 0]) >> 32
            held = np.bincount(names, minlength=len(fewest))
            fewest = np.where(held > 0, np.minimum(fewest, held), fewest)
    return np.maximum(np.nan_to_num(fewest, posinf=0) - _VALUES_OF_ONE_THING, 0)
