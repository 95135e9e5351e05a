"""The learned matcher for names: from names to forms, through both forests, and back."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import repeat
from math import log

import numpy as np

from sameas.core.evidence import Name
from sameas.core.partitions import map_partitions
from sameas.ledger.entries import Reason
from sameas.matching.keys import key
from sameas.matching.matcher import Match
from sameas.matching.names.arrays import (
    Column,
    Flags,
    Floats,
    Ints,
    batches,
    distinct,
    ints,
    logistic,
)
from sameas.matching.names.candidates import find_candidates
from sameas.matching.names.certainty import DOUBTFUL, are_sure
from sameas.matching.names.cohesion import Cohesion
from sameas.matching.names.comparison import BATCH, FormComparison
from sameas.matching.names.explanation import explain
from sameas.matching.names.features import Columns
from sameas.matching.names.forms import Forms
from sameas.matching.names.index import NameIndex
from sameas.matching.names.parts import take_apart
from sameas.matching.names.rivals import rival_columns
from sameas.matching.names.romanisation import differ_as_by_an_umlaut
from sameas.matching.names.trees import Forest
from sameas.matching.names.vetoes import caution, veto
from sameas.matching.names.weights import Model
from sameas.matching.usage import Topic, Usage

_WEIGHED_AT_ONCE = 16_384
_ONE_FORM = 0.99
"""Names of one form leave the features nothing to weigh, so this is set and not learned."""
_ONE_FORM_REASONS = (
    Reason("prior", "no leaning either way", 0.0),
    Reason(
        "form",
        "equal but for inflection, degrees, a surname put first, or how an umlaut or a legal form "
        "is written",
        round(log(_ONE_FORM / (1 - _ONE_FORM)), 3),
    ),
)


class NameMatcher:
    """A `Matcher` that loads from the index only what a question needs.

    That is the candidates of the names that are asked about, and those of their plausible partners,
    which are the rivals. So a pair's score depends on the corpus, and not on what was asked.
    """

    def __init__(self, index: NameIndex, usage: Usage, model: Model, *, doubts: bool) -> None:
        """Without `doubts`, it is quicker, and finds only the sure pairs."""
        self._doubts = doubts
        self._index, self._usage, self._model = index, usage, model
        self._compared: FormComparison | None = None
        self._cohesion: Cohesion | None = None
        self._sure = ints([]), ints([])

    def matches(self, names: Collection[Name]) -> list[Match]:
        """The sure and the doubtful pairs that hold one of `names`, less those vetoed."""
        self._index.load_names(names)
        row = self._forms.row
        asked = ints(map(row.get, names, repeat(-1)))
        ids = self._forms.ids[distinct(asked[asked >= 0])]  # A search may move the rows.
        self._search(self._forms.rows_of(ids))
        plausible = self._comparison.plausible_pairs(self._forms.rows_of(ids), doubts=self._doubts)
        self._search(np.concatenate(plausible))
        rows = self._forms.rows_of(ids)
        left, right = self._comparison.plausible_pairs(rows, doubts=self._doubts)
        parts = [(left[at], right[at]) for at in batches(np.arange(len(left)), _WEIGHED_AT_ONCE)]
        weigh = partial(_weighed, self._comparison, self._model.rivals, self._doubts)
        weighed = map_partitions(weigh, parts, share=0.3) or [weigh((left, right))]
        left, right, scores, sure = map(np.concatenate, zip(*weighed, strict=True))
        self._sure = self._forms.ids[left[sure]], self._forms.ids[right[sure]]

        forms = self._forms
        shared = rows[forms.name_count[rows] > 1].tolist()
        bearers = {name for row in shared for name in forms.names(row)}
        wanted = bearers.intersection(names)
        matches = [match for row in shared for match in _within_form(forms.names(row), wanted)]

        def spokesmen(rows: Ints) -> Iterator[Name]:
            for row, first in zip(rows.tolist(), forms.first_names(rows), strict=True):
                its = forms.names(row) if first in bearers else ()
                yield next((name for name in its if name in wanted), first)

        found = zip(spokesmen(left), spokesmen(right), scores.tolist(), sure.tolist(), strict=True)
        for one, other, score, is_sure in found:
            if key(one.spelling) != key(other.spelling):
                held = is_sure and (
                    caution(one, other)
                    or differ_as_by_an_umlaut(one.spelling, other.spelling)
                    or self._share_only_a_noun(one, other)
                )
                if self._doubts or not held:
                    matches.append(Match(one, other, score, is_sure and not held))
        return matches

    def fits(self, left: Sequence[Name], right: Sequence[Name]) -> bool:
        """Whether two groups fit as wholes. Members that have not been loaded do not count."""
        comparison, row = self._comparison, self._forms.row
        if self._cohesion is None:
            self._cohesion = Cohesion(comparison, *map(self._forms.rows_of, self._sure))
        return self._cohesion.fits(*({row[n] for n in side if n in row} for side in (left, right)))

    def scores(self, pairs: Sequence[tuple[Name, Name]]) -> list[float]:
        """The probability for any two known names, whatever their types. A veto makes it 0."""
        left, right = self._sides(pairs)
        scores = np.where(left == right, _ONE_FORM, logistic(self._log_odds(left, right)))
        return [0.0 if veto(*pair) else s for pair, s in zip(pairs, scores.tolist(), strict=True)]

    def reasons(self, pairs: Sequence[tuple[Name, Name]]) -> list[tuple[Reason, ...]]:
        """Lines whose weights add up to the log-odds of each score, or else the veto."""
        left, right = self._sides(pairs)
        reasons: list[tuple[Reason, ...]] = [_ONE_FORM_REASONS] * len(pairs)
        for at in batches(np.flatnonzero(left != right), BATCH):
            log_odds = self._log_odds(left[at], right[at])
            explained = explain(
                self._comparison.pairs(left[at], right[at]), self._model.pair, log_odds
            )
            for place, lines in zip(at.tolist(), explained, strict=True):
                reasons[place] = lines
        suspects = self._comparison.suspects.may_be_vetoed(left, right)
        for at in np.flatnonzero(suspects).tolist():
            if objection := veto(*pairs[at]):
                reasons[at] = (objection,)
        return reasons

    @property
    def _forms(self) -> Forms:
        return self._index.forms

    @property
    def _comparison(self) -> FormComparison:
        earlier = self._compared
        if earlier and earlier.forms is self._forms:
            return earlier
        self._compared = FormComparison(self._index, self._usage, self._model.pair)
        self._cohesion = None
        if earlier:
            self._compared.take_over(earlier)
        return self._compared

    def _search(self, rows: Ints) -> None:
        """Choose the partners of these forms. It loads their candidates, so all rows may move."""
        rows = distinct(rows[~self._comparison.searched[rows]] if self._compared else rows)
        if len(rows):
            ids, found = self._forms.ids[rows], find_candidates(self._index, self._usage, rows)
            self._comparison.choose_partners(self._forms.rows_of(ids), found)

    def _rows(self, names: Collection[Name]) -> Ints:
        return ints(self._forms.row[name] for name in names)

    def _sides(self, pairs: Sequence[tuple[Name, Name]]) -> tuple[Ints, Ints]:
        names = {name for pair in pairs for name in pair}
        self._index.load_names(names)
        self._search(self._rows(names))
        return self._rows([left for left, _ in pairs]), self._rows([right for _, right in pairs])

    def _log_odds(self, left: Ints, right: Ints) -> Column:
        log_odds = np.zeros(len(left))
        for at in batches(np.arange(len(left)), BATCH):
            columns = rival_columns(self._comparison, left[at], right[at])
            log_odds[at] = _with_rivals(self._model.rivals, columns)
        return log_odds

    def _share_only_a_noun(self, left: Name, right: Name) -> bool:
        forms = (self._forms.descriptions[self._forms.row[name]] for name in (left, right))
        return bool(self._usage.of(Topic.COMMON_NOUN, forms)) and (
            take_apart(left.spelling, left.type).core == take_apart(right.spelling, right.type).core
        )


def _weighed(
    comparison: FormComparison, rivals: Forest, doubts: bool, pairs: tuple[Ints, Ints]
) -> tuple[Ints, Ints, Floats, Flags]:
    """The pairs that matter once their rivals are weighed, their scores, and which are sure."""
    left, right = pairs
    columns = rival_columns(comparison, left, right)
    scores = logistic(_with_rivals(rivals, columns))
    sure = are_sure(comparison.compare(left, right), columns, scores)
    kept = scores >= DOUBTFUL if doubts else sure
    return left[kept], right[kept], scores[kept], sure[kept]


def _with_rivals(rivals: Forest, columns: Columns) -> Column:
    agreement = np.maximum(columns["documents agree"], 1e-9)
    return np.maximum(rivals.log_odds(columns), np.log(agreement / (1 - agreement)))


def _within_form(bearers: Sequence[Name], wanted: Collection[Name]) -> Iterator[Match]:
    first, *others = bearers
    for other in others:
        asked = first in wanted or other in wanted
        if asked and key(first.spelling) != key(other.spelling) and not veto(first, other):
            yield Match(first, other, _ONE_FORM, sure=True)
