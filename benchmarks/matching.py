"""Measure resolution on every labelled set, with default settings, and print Markdown tables.

    python -m benchmarks.matching [SET ...] [--peers] [--fits FOLDER] [--no-batches]

The shipped weights were fitted on two of the sets, so each of those is measured with a fit that
leaves it out. `--peers` needs `splink` installed, and `goldenmatch` and `polars` in the Python
that GOLDENMATCH_PYTHON names, or else in this one.
"""

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import sameas
from benchmarks.labelled_sets import SHARED, Clustering, LabelledSet, Score, options_for, set_names
from benchmarks.peers.baselines import exact, fuzzy_80
from training.name_scorer.left_out import FITTED_ON, weights_without

BATCHES = 10

Resolver = Callable[[LabelledSet], Clustering]


class Result(NamedTuple):
    rows: int
    ours: Score
    seconds: float
    peers: list[Score]


class Batched(NamedTuple):
    whole: Score
    batched: Score
    changed: int
    """Rows whose entity id or canonical name changed after they first had one."""


def peers_for(folder: str, *, installed: bool) -> dict[str, Resolver]:
    """With `installed`, also those that are other people's tools."""
    peers: dict[str, Resolver] = (
        {} if folder == "tables" else {"Exact": exact, "Fuzzy 80": fuzzy_80}
    )
    if installed:
        from benchmarks.peers.fellegi_sunter import splink
        from benchmarks.peers.golden_match import golden_match
        from benchmarks.peers.tables_of_people import splink_for_people

        peers["Splink"] = splink_for_people if folder == "tables" else splink
        if folder in ("records", "tables"):
            peers["GoldenMatch"] = golden_match
    return peers


def measure(data: LabelledSet, peers: Iterable[Resolver], weights: Path | None = None) -> Result:
    started = time.process_time()
    rows = sameas.resolve(data.rows, weights=weights, **options_for(data))
    seconds = time.process_time() - started
    ours = data.score(_clustering(rows))
    return Result(len(rows), ours, seconds, [data.score(peer(data)) for peer in peers])


def measure_in_batches(data: LabelledSet, whole: Score, weights: Path | None = None) -> Batched:
    """The table grows by a tenth of its documents at a time, in one store, under `pinned`."""
    documents = sorted({row["doc"] for row in data.rows})
    given: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    with TemporaryDirectory() as folder, sameas.open(Path(folder, "batches.db")) as store:
        for batch in range(1, BATCHES + 1):
            so_far = set(documents[: len(documents) * batch // BATCHES])
            table = [row for row in data.rows if row["doc"] in so_far]
            rows = store.resolve(
                table, source="set", policy="pinned", weights=weights, **options_for(data)
            ).rows
            for row in rows:
                given[row["id"]].add((row["entity_id"], row["canonical_name"]))
    changed = sum(len(identities) > 1 for identities in given.values())
    return Batched(whole, data.score(_clustering(rows)), changed)


def _clustering(rows: Iterable[dict[str, Any]]) -> Clustering:
    return {row["id"]: row["entity_id"] or row["id"] for row in rows}


def print_results(results: dict[str, Result], peers: Mapping[str, Iterable[str]]) -> None:
    def scores(ours: Score, others: Iterable[Score]) -> list[str]:
        return [*(f"{x:.3f}" for x in ours), *(f"{s.f1:.3f} ({s.precision:.3f})" for s in others)]

    header = ["Set", "Rows", "CPU s", "F1", "Precision", "Recall"]
    for folder in dict.fromkeys(Path(name).parent.name for name in results):
        its = {name: result for name, result in results.items() if name.startswith(f"{folder}/")}
        lines = [
            [_marked(name), f"{r.rows:,}", f"{r.seconds:.1f}", *scores(r.ours, r.peers)]
            for name, r in its.items()
        ]
        ours = Score.mean([result.ours for result in its.values()])
        others = map(Score.mean, zip(*(result.peers for result in its.values()), strict=True))
        lines.append([f"**Mean of {len(its)}**", "", "", *scores(ours, others)])
        _print_table(
            folder, [*header, *(f"{peer}: F1 (precision)" for peer in peers[folder])], lines
        )


def print_batches(results: dict[str, Batched]) -> None:
    def line(name: str, whole: Score, batched: Score, changed: int) -> list[str]:
        figures = (whole.f1, batched.f1, whole.f1 - batched.f1, batched.precision)
        return [name, *(f"{x:z.3f}" for x in figures), f"{changed:,}"]

    whole, batched, changed = zip(*results.values(), strict=True)
    lines = [line(_marked(name), *result) for name, result in results.items()]
    lines.append(
        line(f"**Mean of {len(lines)}**", Score.mean(whole), Score.mean(batched), sum(changed))
    )
    header = ["Set", "F1 at once", "F1 in batches", "Loss", "Precision in batches"]
    _print_table(f"In {BATCHES} batches", [*header, "Ids or names changed, in all"], lines)


def _marked(name: str) -> str:
    return f"{name} (left out of the fit)" if name in FITTED_ON else name


def _print_table(title: str, header: list[str], lines: list[list[str]]) -> None:
    print(f"### {title}\n")
    for line in (header, ["---", *["---:"] * (len(header) - 1)], *lines):
        print(f"| {' | '.join(line)} |")
    print()


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.matching", description=__doc__)
    parser.add_argument("sets", nargs="*", help="only these, such as names or records/abt-buy")
    parser.add_argument("--peers", action="store_true", help="also run Splink and GoldenMatch")
    parser.add_argument("--fits", type=Path, help="keep the left-out fits here, and use any found")
    parser.add_argument("--no-batches", action="store_true", help="skip the run in ten batches")
    options = parser.parse_args()
    names = [name for name in set_names() if name.startswith((*options.sets,) or "")]
    if not names:
        parser.error(f"no such set in {SHARED}; set SAMEAS_SHARED if the data is elsewhere")

    peers: dict[str, dict[str, Resolver]] = {}
    results: dict[str, Result] = {}
    batches: dict[str, Batched] = {}
    with TemporaryDirectory() as scratch:
        for data in map(LabelledSet.read, names):
            print(data.name, file=sys.stderr)
            weights = weights_without(data.name, options.fits or Path(scratch))
            peers[data.folder] = peers_for(data.folder, installed=options.peers)
            results[data.name] = result = measure(data, peers[data.folder].values(), weights)
            if data.folder == "mentions" and not options.no_batches:
                batches[data.name] = measure_in_batches(data, result.ours, weights)
    print_results(results, peers)
    if batches:
        print_batches(batches)
    return int(any(result.changed for result in batches.values()))


if __name__ == "__main__":
    sys.exit(main())
