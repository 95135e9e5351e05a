"""Measure `lookup` for known names and aliases, in a store of real names.

python -m benchmarks.lookup [--names N] [--store STORE]
"""

import argparse
import gzip
import json
import random
import statistics
import tempfile
import time
from itertools import islice
from pathlib import Path

import sameas
from benchmarks.labelled_sets import SHARED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--names", type=int, default=20_000)
    parser.add_argument("--store", help="An empty store. By default, a temporary file.")
    arguments = parser.parse_args()
    with gzip.open(SHARED / "data/scale.jsonl.gz", "rt") as lines:
        rows = [json.loads(line) for line in islice(lines, arguments.names)]
    rows = [{"name": row["name"], "type": row.get("type", "")} for row in rows]

    with tempfile.TemporaryDirectory() as scratch:
        store = sameas.open(arguments.store or Path(scratch, "sameas.db"))
        resolved = store.resolve(rows).rows
        wall, cpu = [], []
        for row in random.Random(0).sample(resolved, min(1000, len(resolved))):
            started = time.perf_counter(), time.process_time()
            found = store.lookup(row["name"], row["type"])
            wall.append(time.perf_counter() - started[0])
            cpu.append(time.process_time() - started[1])
            assert found is not None
            assert found.id == row["entity_id"]
        started = time.process_time()
        store.lookup("A name that nobody has")
        unknown = time.process_time() - started

    for clock, seconds in {"wall": wall, "CPU": cpu}.items():
        median, p99 = (statistics.quantiles(seconds, n=100)[at] * 1000 for at in (49, 98))
        print(f"known, of {len(rows):,} names, {clock}: median {median:.2f} ms, p99 {p99:.2f} ms")
    print(f"unknown, scored, CPU: {unknown:.2f} s")


if __name__ == "__main__":
    main()
