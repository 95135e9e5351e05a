"""What resolving a large table costs, beside Splink and an earlier release.

    python -m benchmarks.many_names [PART ...] [--release PATH_OR_REVISION] [--rows N]

  peers            100,000 names, with a store and without, beside Splink
  people           historical-50k with no store, beside Splink
  full             all the 855,000 names into a store
  million_names    5 million names, beside the real ones that they are made from
  million_records  1 million records, likewise

sameas is timed as a command, from a file to a file. Splink (pip install splink) is timed from rows
in memory, once it is imported, and so is the library. Every side may use every core. Release 0.1.0
also needs sparse-dot-topn.
"""

import argparse
import json
import os
import resource
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.costs import Cost, megabytes_of, run
from benchmarks.labelled_sets import LabelledSet, Row
from benchmarks.updates import real_names, source_of, written
from benchmarks.varied_rows import more_names, more_people

BESIDE_SPLINK = 100_000
PEOPLE = "tables/historical-50k"

Resolver = Callable[[LabelledSet], object]


@dataclass
class Bench:
    """Prints a table, in which each run's CPU time for a row is set against the first run's."""

    scratch: Path
    release: Path | None
    options: argparse.Namespace
    first: float = 0

    def names(self) -> Iterator[Row]:
        return islice(real_names(), self.options.rows)

    def file(self, rows: Iterable[Row]) -> Path:
        return written(self.scratch / "rows.jsonl", rows)

    def resolve(self, file: Path, *options: str, store: bool, source: Path | None = None) -> None:
        with TemporaryDirectory(dir=self.scratch) as folder:
            where = ["--store", Path(folder, "store.db")] if store else ["--no-store"]
            out = Path(folder, "out.jsonl")
            cost, _ = run("resolve", file, "-o", out, *where, *options, source=source)
            disk = sum(part.stat().st_size for part in Path(folder).glob("store.db*"))
        side = "Release" if source else "Now"
        self.show(f"{side}, {'into a store' if store else 'no store'}", file, cost, disk)

    def resolve_as_release(self, file: Path, *options: str, store: bool) -> None:
        if self.release:
            self.resolve(file, *options, store=store, source=self.release)

    def in_memory(
        self, label: str, resolver: Callable[[], Resolver], name: str, file: Path
    ) -> None:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            cost = process.submit(_cost_in_memory, resolver, name, file).result()
        self.show(f"{label}, from rows in memory", file, cost)

    def show(self, label: str, file: Path, cost: Cost, disk: int = 0) -> None:
        with file.open("rb") as lines:
            rows = sum(1 for _ in lines)
        if not self.first:
            self.first = cost.cpu_seconds / rows
            print("| Run | Rows | CPU s | Wall s | MB | MB on disk | CPU for a row, relative |")
            print("| --- |" + " ---: |" * 6)
        times = f"{cost.cpu_seconds:.1f} | {cost.seconds:.1f}"
        room = f"{cost.peak_megabytes:,.0f} | {f'{disk / 2**20:,.0f}' if disk else ''}"
        share = cost.cpu_seconds / rows / self.first
        print(f"| {label} | {rows:,} | {times} | {room} | {share:.2f} |", flush=True)


def _splink() -> Resolver:
    from benchmarks.peers.fellegi_sunter import THRESHOLD, splink
    from benchmarks.peers.tables_of_people import splink_for_people

    for_people = partial(splink_for_people, thresholds=[THRESHOLD])
    for_names = partial(splink, threads=os.cpu_count() or 1)
    return lambda data: for_people(data) if data.name == PEOPLE else for_names(data)


def _library() -> Resolver:
    from sameas import resolve

    return lambda data: resolve(data.rows)


def _cost_in_memory(imported: Callable[[], Resolver], name: str, file: Path) -> Cost:
    data = LabelledSet(name, [*map(json.loads, file.read_bytes().splitlines())], {})
    cluster = imported()
    started, cpu_started = time.perf_counter(), time.process_time()
    cluster(data)
    seconds = time.perf_counter() - started, time.process_time() - cpu_started
    return Cost(*seconds, megabytes_of(resource.getrusage(resource.RUSAGE_SELF)))


def peers(bench: Bench) -> None:
    file = bench.file(islice(bench.names(), BESIDE_SPLINK))
    bench.in_memory("Splink", _splink, "names/scale", file)
    bench.in_memory("Now", _library, "names/scale", file)
    for store in (False, True):
        bench.resolve(file, store=store)
        bench.resolve_as_release(file, store=store)


def people(bench: Bench) -> None:
    file = bench.file(LabelledSet.read(PEOPLE).rows[: bench.options.rows])
    bench.in_memory("Splink", _splink, PEOPLE, file)
    bench.in_memory("Now", _library, PEOPLE, file)
    bench.resolve(file, store=False)
    bench.resolve_as_release(file, "--name-column", "full_name", store=False)


def full(bench: Bench) -> None:
    file = bench.file(bench.names())
    bench.resolve_as_release(file, store=True)
    bench.resolve(file, store=True)


def million_names(bench: Bench) -> None:
    real = list(bench.names())
    for rows in (real, islice(more_names(real), bench.options.names)):
        bench.resolve(bench.file(rows), store=bench.options.store)


def million_records(bench: Bench) -> None:
    real = LabelledSet.read(PEOPLE).rows[: bench.options.rows]
    for rows in (real, islice(more_people(real), bench.options.records)):
        bench.resolve(bench.file(rows), store=bench.options.store)


def main() -> None:
    parts = {p.__name__: p for p in (peers, people, full, million_names, million_records)}
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.many_names",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--release", help="a checkout or a git revision to measure too")
    parser.add_argument("--rows", type=int, help="use only the first of the real rows")
    parser.add_argument("--names", type=int, default=5_000_000, help="in million_names")
    parser.add_argument("--records", type=int, default=1_000_000, help="in million_records")
    parser.add_argument("--store", action="store_true", help="resolve those two into a store")
    options = parser.parse_args()
    for part in options.parts:
        with TemporaryDirectory() as scratch:
            release = source_of(options.release, Path(scratch)) if options.release else None
            print(f"\n## {part}\n", flush=True)
            parts[part](Bench(Path(scratch), release, options))


if __name__ == "__main__":
    main()
