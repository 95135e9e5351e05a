"""Resolve 855,736 names, beside RapidFuzz and Splink.

    python -m benchmarks.many_names [full] [peers] [mixed] [records] [people] [--rows N]

`peers` needs Splink: pip install splink. Every side may use every core.
"""

import argparse
import gzip
import json
import os
import random
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from rapidfuzz import fuzz, process, utils

import sameas
from benchmarks.costs import Cost, run
from benchmarks.labelled_sets import SHARED, LabelledSet, Row, set_names
from sameas.core.evidence import Name
from sameas.matching.index import Index
from sameas.matching.names.candidates import find_candidates
from tests.matching.records.tables import customers

SEED = 0
BESIDE_SPLINK = 100_000
RECORDS = 50_000
PEOPLE = "tables/historical-50k"
_SAMPLED_ROWS = 8192


def resolve(rows: Iterable[Row], file: Path, *options: object) -> Cost:
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return run("resolve", file, "-o", file.with_suffix(".out.jsonl"), *options)[0]


def all_pairs_seconds(rows: Sequence[Row]) -> float:
    """Each pair once. Every row costs the same, so a seeded sample of them is timed."""
    names = [" ".join(sorted(utils.default_process(row["name"]).split())) for row in rows]
    sample = random.Random(SEED).sample(names, min(_SAMPLED_ROWS, len(names)))
    started = time.perf_counter()
    for at in range(0, len(sample), 1024):
        batch = sample[at : at + 1024]
        process.cdist(batch, names, scorer=fuzz.ratio, score_cutoff=80, dtype=np.uint8, workers=-1)
    return (time.perf_counter() - started) * len(names) / len(sample) / 2


def full(rows: list[Row], scratch: Path) -> None:
    tenth = resolve(rows[: len(rows) // 10], scratch / "tenth.jsonl", "--store", scratch / "a.db")
    print(f"{len(rows) // 10:,} names into a store: {tenth}")
    store = scratch / "b.db"
    whole = resolve(rows, scratch / "names.jsonl", "--store", store)
    print(
        f"{len(rows):,} names into a store: {whole}, {store.stat().st_size / 2**20:,.0f} MB on disk"
    )
    print(f"  {whole.seconds / tenth.seconds:.1f} times the time of a tenth")
    theirs = all_pairs_seconds(rows)
    print(f"RapidFuzz over all pairs: {theirs:.0f} s, {theirs / whole.seconds:.1f} times as long")


def peers(rows: list[Row], scratch: Path) -> None:
    from benchmarks.peers.fellegi_sunter import splink

    rows = rows[:BESIDE_SPLINK]
    print(f"{len(rows):,} names, no store: {resolve(rows, scratch / 'few.jsonl', '--no-store')}")
    print(f"  into a store: {resolve(rows, scratch / 'few.jsonl', '--store', scratch / 'c.db')}")
    started, cpu_started = time.perf_counter(), time.process_time()
    splink(LabelledSet("names/scale", rows, {}), threads=os.cpu_count())
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    print(f"  Splink, from rows in memory: {seconds:.1f} s ({cpu_seconds:.1f} CPU s)")
    print(f"  RapidFuzz over all pairs: {all_pairs_seconds(rows):.1f} s")


def mixed(rows: list[Row], _scratch: Path) -> None:
    sets = [LabelledSet.read(name) for name in set_names() if name.startswith("names/")]
    for data in sets:
        rows = rows + [_within(data, row) for row in data.rows]
    crowded = _index(rows)
    kept = {}
    for data in sets:
        alone = _found(_index(data.rows), _true_pairs(data))
        kept[data.name] = len(_found(crowded, alone)) / len(alone)
    del crowded
    entities = {row["id"]: row["entity_id"] for row in sameas.resolve(rows)}
    print("| Set | Candidate pairs kept | F1 (precision) alone | Mixed in |")
    print("| --- | ---: | ---: | ---: |")
    for data in sets:
        scores = (
            data.score({row["id"]: row["entity_id"] for row in sameas.resolve(data.rows)}),
            data.score({row["id"]: entities[_within(data, row)["id"]] for row in data.rows}),
        )
        shown = " | ".join(f"{score.f1:.3f} ({score.precision:.3f})" for score in scores)
        print(f"| {data.name} | {kept[data.name]:.1%} | {shown} |")


def records(_rows: list[Row], scratch: Path) -> None:
    """Made-up customers, with namesakes, and with duplicates that have slips, gaps and changes."""
    rows = customers(RECORDS)
    given = [{column: cell for column, cell in row.items() if column != "is"} for row in rows]
    cost = resolve(given, scratch / "customers.jsonl", "--store", scratch / "d.db")
    resolved = map(json.loads, (scratch / "customers.out.jsonl").read_bytes().splitlines())
    labelled = [found | {"entity": row["is"]} for found, row in zip(resolved, rows, strict=True)]
    print(f"{RECORDS:,} records into a store: {cost}; {sameas.evaluate(labelled).pairwise}")


def people(_rows: list[Row], scratch: Path) -> None:
    rows = LabelledSet.read(PEOPLE).rows
    print(f"{PEOPLE}, no store: {resolve(rows, scratch / 'people.jsonl', '--no-store')}")


def _within(data: LabelledSet, row: Row) -> Row:
    return row | {column: f"{data.name}/{row[column]}" for column in ("id", "doc")}


def _index(rows: Iterable[Row]) -> Index:
    names = {Name(row["name"], row["type"]) for row in rows}
    return Index.of({}, names)


def _true_pairs(data: LabelledSet) -> set[tuple[Name, Name]]:
    labels, names = data.labels(), defaultdict(set)
    for row in data.rows:
        names[labels[row["id"]]].add(Name(row["name"], row["type"]))
    return {pair for same in names.values() for pair in combinations(sorted(same), 2)}


def _found(index: Index, pairs: set[tuple[Name, Name]]) -> set[tuple[Name, Name]]:
    """Those of the pairs that share a form, or of which one is the other's candidate."""
    row = index.names().forms.row
    asked = np.unique([row[name] for pair in pairs for name in pair])
    found = find_candidates(index.names(), index.usage, asked)
    near = {frozenset(pair) for pair in np.column_stack(found).tolist()}
    return {(a, b) for a, b in pairs if row[a] == row[b] or {row[a], row[b]} in near}


def main() -> None:
    parts = {part.__name__: part for part in (full, peers, mixed, records, people)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.many_names", description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--rows", type=int, help="use only the first of the names")
    options = parser.parse_args()
    with gzip.open(SHARED / "data" / "scale.jsonl.gz") as lines:
        rows = [json.loads(line) for line in islice(lines, options.rows)]
    for part in options.parts:
        with TemporaryDirectory() as scratch:
            parts[part](rows, Path(scratch))


if __name__ == "__main__":
    main()
