"""Fit the name scorer on the sets whose licences allow it. One seed gives one file."""

import argparse
import random
from collections import Counter, defaultdict
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks.labelled_sets import SHARED
from sameas.ledger.naming import name_mentions
from sameas.ledger.state import Ledger
from sameas.matching.names.arrays import Column, Flags, Ints, flags
from sameas.matching.names.candidates import find_candidates
from sameas.matching.names.comparison import FormComparison
from sameas.matching.names.endings import Stemmer, find_alternations
from sameas.matching.names.features import Pairs
from sameas.matching.names.form_usage import FormUsage
from sameas.matching.names.index import NameIndex
from sameas.matching.names.rivals import rival_columns
from sameas.matching.names.trees import Forest
from sameas.matching.names.weights import SHIPPED, Lexicon, Weights
from sameas.matching.usage import CorpusUses, is_prose
from training.articles import read_collections
from training.name_scorer.boosting import Examples, boost
from training.name_scorer.corpora import PROSE_SETS, Sample, part_of_articles, parts_of, read_sets
from training.name_scorer.lexicon import Lexicons, Tally

_PAIR_TREES = 160
_RIVAL_TREES = 64
_DISTANT_PAIRS_KEPT = 0.12

# What is known beforehand keeps the trees sensible where examples are few.
_PAIR_DIRECTIONS = {
    "shorter covered": 1,
    "longer covered": 1,
    "letters alike": 1,
    "rarest shared word here": -1,
    "least idle extra in shorter": 1,
    "least idle extra in longer": 1,
    "extra words in shorter": -1,
    "extra letters in shorter": -1,
    "worst respelling": 1,
    "sides with a number of their own": -1,
    "legal forms differ": -1,
    "share an acronym": 1,
    "short for the other": 1,
    "short for something else": -1,
    "side by side": -1,
    "shared neighbours": 1,
}
_RIVAL_DIRECTIONS = {"chance alone": 1} | {
    f"{feature} {side}": direction
    for feature, direction in (
        ("best rival for", -1),
        ("all rivals for", -1),
        ("lead over rivals for", 1),
        ("support through", 1),
    )
    for side in ("shorter", "longer")
}


class Lesson:
    """One sample, indexed as the resolver would, with the truth about its forms."""

    def __init__(self, sample: Sample, lexicon: Lexicon, rng: np.random.Generator) -> None:
        naming = name_mentions(sample.corpus, {}, Ledger())
        names = {name for name in naming.counts if not name.scope}
        in_prose = (n for its in sample.corpus.values() if is_prose(its) for n in its.names())
        stem = Stemmer(find_alternations(in_prose))
        self._index = NameIndex(None, stem, "", lexicon)
        self._index.add(names)
        self._usage = CorpusUses(sample.corpus, stem)
        self._rows = np.arange(len(self._index.forms))
        self._candidates = find_candidates(self._index, self._usage, self._rows)
        self._weight, self._rng = sample.weight, rng
        self._entities: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for document, its_names in naming.by_document.items():
            for name, entity in zip(its_names, sample.entities[document], strict=True):
                if name in names:
                    self._entities[self._index.forms.row[name]][entity] += 1

    def pair_examples(self) -> Examples:
        forms, usage = self._index.forms, FormUsage(self._index, self._usage)
        left, right = np.unique(
            np.sort(self._candidates.nonzero(), axis=0).astype(np.int64), axis=1
        )
        same, columns = self._same(left, right), Pairs(forms, usage, left, right).columns
        # Most candidates are plainly apart. A few of those, weighed up, teach as much as all.
        distant = ~same & (columns["shorter covered"] < 1) & (columns["longer covered"] < 1)
        kept = ~distant | (self._rng.random(len(same)) < _DISTANT_PAIRS_KEPT)
        weights: Column = self._weight * np.where(distant, 1 / _DISTANT_PAIRS_KEPT, 1)
        return Examples({f: c[kept] for f, c in columns.items()}, same[kept], weights[kept])

    def rival_examples(self, pair: Forest) -> Examples:
        comparison = FormComparison(self._index, self._usage, pair)
        comparison.choose_partners(self._rows, self._candidates)
        left, right = comparison.plausible_pairs(self._rows)
        weights = np.full(len(left), self._weight)
        return Examples(rival_columns(comparison, left, right), self._same(left, right), weights)

    def _same(self, left: Ints, right: Ints) -> Flags:
        """A form may name several things, so the answer is drawn as for one mention of each."""
        draws = self._rng.random(len(left)).tolist()
        pairs = zip(left.tolist(), right.tolist(), draws, strict=True)
        return flags(
            draw < _agreement(self._entities[a], self._entities[b]) for a, b, draw in pairs
        )


def _agreement(ours: Counter[str], theirs: Counter[str]) -> float:
    agreeing = sum(count * theirs[entity] for entity, count in ours.items() if entity in theirs)
    return agreeing and agreeing / (ours.total() * theirs.total())


def fit(data: Path, leave_out: str | None, seed: int) -> Weights:
    sets = read_sets(data, leave_out)
    articles = [part_of_articles(its) for its in read_collections(data).values()]
    total = Tally()
    for rows in (*sets.values(), *(part.rows for part in articles)):
        total.add(rows)
    lexicons = Lexicons(total)
    rng = np.random.default_rng(seed)
    lessons: list[Lesson] = []
    for part in chain(parts_of(sets, data, random.Random(seed)), articles):
        # The trees must learn how far to trust the lexicon on names that it has not seen.
        unseen = lexicons.without(Tally().add(part.rows))
        lessons += (Lesson(sample, unseen, rng) for sample in part.samples)

    pair = boost([one.pair_examples() for one in lessons], _PAIR_TREES, _PAIR_DIRECTIONS, seed)
    forest = Forest(pair)
    examples = [lesson.rival_examples(forest) for lesson in lessons]
    rivals = boost(examples, _RIVAL_TREES, _RIVAL_DIRECTIONS, seed)
    return Weights(lexicons.without(Tally()), pair, rivals)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.name_scorer", description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED / "data", help="the labelled sets")
    parser.add_argument("--leave-out", choices=PROSE_SETS, help="fit without this set")
    parser.add_argument("--output", type=Path, help="write here, for `sameas resolve --weights`")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.leave_out and not options.output:
        parser.error("--leave-out needs --output, so that the shipped weights stay whole")
    output = options.output or SHIPPED
    fit(options.data, options.leave_out, options.seed).save(output)
    print(f"Wrote {output}")


if __name__ == "__main__":
    main()
