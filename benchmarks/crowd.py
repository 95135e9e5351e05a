"""What a crowd costs: each labelled set of names, alone and among 855,736 other names.

    python -m benchmarks.crowd [--no-scores]

It counts the true pairs that candidate search finds in a set alone, and the share of them that it
still finds in the crowd. The second share leaves out ambiguous acronyms: pairs of an acronym and a
name without that word, where a name of that type in the crowd has exactly those initials.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

import numpy as np

import sameas
from benchmarks.labelled_sets import LabelledSet, Row, set_names
from benchmarks.updates import real_names
from sameas.core.evidence import Name
from sameas.matching.index import Index
from sameas.matching.names.acronyms import initials, is_acronym
from sameas.matching.names.candidates import find_candidates
from sameas.matching.names.parts import take_apart

Pair = tuple[Name, Name]


def print_pairs_kept(sets: list[LabelledSet], crowd: list[Row]) -> None:
    crowded = Index.of({}, _names([*crowd, *(row for data in sets for row in data.rows)]))
    taken = initials_of(_names(crowd))
    print("| Set | True pairs found alone | Kept | Less ambiguous acronyms | Kept |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for data in sets:
        alone = found(Index.of({}, _names(data.rows)), true_pairs(data))
        kept, clear = found(crowded, alone), {it for it in alone if not is_ambiguous(it, taken)}
        shares = (f"{len(its):,} | {len(its & kept) / len(its):.1%}" for its in (alone, clear))
        print(f"| {data.name} | {' | '.join(shares)} |")


def print_scores(sets: list[LabelledSet], crowd: list[Row]) -> None:
    rows = crowd + [_within(data, row) for data in sets for row in data.rows]
    entities = {row["id"]: row["entity_id"] for row in sameas.resolve(rows)}
    print("\n| Set | F1 (precision) alone | In the crowd |\n| --- | ---: | ---: |")
    for data in sets:
        scores = (
            data.score({row["id"]: row["entity_id"] for row in sameas.resolve(data.rows)}),
            data.score({row["id"]: entities[_within(data, row)["id"]] for row in data.rows}),
        )
        shown = " | ".join(f"{score.f1:.3f} ({score.precision:.3f})" for score in scores)
        print(f"| {data.name} | {shown} |")


def true_pairs(data: LabelledSet) -> set[Pair]:
    labels, names = data.labels(), defaultdict(set)
    for row in data.rows:
        names[labels[row["id"]]].add(Name(row["name"], row["type"]))
    return {pair for same in names.values() for pair in combinations(sorted(same), 2)}


def found(index: Index, pairs: set[Pair]) -> set[Pair]:
    """Those of the pairs that share a form, or of which one is the other's candidate."""
    row = index.names().forms.row
    asked = np.unique([row[name] for pair in pairs for name in pair])
    candidates = find_candidates(index.names(), index.usage, asked)
    near = {frozenset(pair) for pair in np.column_stack(candidates.nonzero()).tolist()}
    return {(a, b) for a, b in pairs if row[a] == row[b] or {row[a], row[b]} in near}


def initials_of(names: Iterable[Name]) -> set[tuple[str, str]]:
    """Each with its name's type."""
    return {(letters, name.type) for name in names for letters in initials(_words(name))}


def is_ambiguous(pair: Pair, taken: set[tuple[str, str]]) -> bool:
    letters = (("".join(_words(a)), b) for a, b in (pair, pair[::-1]) if is_acronym(a.spelling))
    return any((it, other.type) in taken and it not in _words(other) for it, other in letters)


def _words(name: Name) -> list[str]:
    return take_apart(name.spelling, name.type).core


def _names(rows: Iterable[Row]) -> list[Name]:
    return [Name(row["name"], row["type"]) for row in rows]


def _within(data: LabelledSet, row: Row) -> Row:
    return row | {column: f"{data.name}/{row[column]}" for column in ("id", "doc")}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.crowd", description=__doc__)
    parser.add_argument("--no-scores", action="store_true", help="only count the pairs")
    options = parser.parse_args()
    sets = [LabelledSet.read(name) for name in set_names() if name.startswith("names/")]
    crowd = list(real_names())
    print_pairs_kept(sets, crowd)
    if not options.no_scores:
        print_scores(sets, crowd)


if __name__ == "__main__":
    main()
