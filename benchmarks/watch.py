"""How soon a saved file is searchable under `ingest --watch`, and what one edit costs.

    python -m benchmarks.watch [--files 6000] [--saves 20] [--extractor joint]

The folder holds a paragraph of the `2wiki` corpus in each file. Edits append a sentence, and new
files are whole `multihop` articles. The time runs from the write until a search from this process
finds the file, so it is wall time, and wants an idle machine.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

import sameas
from benchmarks.labelled_sets import SHARED

_POLL_SECONDS = 0.05
_PATIENCE = 60


def texts_of(name: str) -> Iterator[str]:
    files = sorted((SHARED / "data" / name / "corpus").iterdir())
    return (file.read_text(encoding="utf-8") for file in cycle(files))


def fill(folder: Path, files: int) -> None:
    for number, text in enumerate(islice(texts_of("2wiki"), files)):
        file = folder / f"{number % 20}/{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")


@contextmanager
def watched(folder: Path, store: sameas.Store) -> Iterator[psutil.Process]:
    command = [sys.executable, "-m", "sameas", "ingest", folder, "--watch", "--store", store.name]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            next(line for line in process.stderr if line.startswith(b"Watching"))
            yield psutil.Process(process.pid)
        finally:
            process.terminate()


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))


def seconds_until_found(store: sameas.Store, file: Path, text: str) -> float:
    word = f"quillon{time.time_ns()}"
    started = time.perf_counter()
    file.write_text(f"{text}\n\nIda Roe sold the {word} to Halden Robotics.", encoding="utf-8")
    while not any(word in hit.text for hit in store.search(word).passages):
        if time.perf_counter() - started > _PATIENCE:
            raise SystemExit(f"{file} was not found.")
        time.sleep(_POLL_SECONDS)
    return time.perf_counter() - started


def measure(root: Path, arguments: argparse.Namespace) -> None:
    folder, store = root / "docs", sameas.open(root / "sameas.db")
    if not folder.exists():
        fill(folder, arguments.files)
        store.ingest(folder, extractor=arguments.extractor)
    edited = sorted(folder.glob("*/*.md"))[:: arguments.files // arguments.saves]
    new = (folder / f"new-{time.time_ns()}.md" for _ in edited)
    saves = {
        "An edit": [(file, file.read_text(encoding="utf-8")) for file in edited],
        "A new article": list(zip(new, texts_of("multihop"), strict=False)),
    }
    print("| Saved | Median | Slowest | CPU of the watch, median |\n| --- | --- | --- | --- |")
    with watched(folder, store) as process:
        store.search("warm")
        for label, each in saves.items():
            seconds, cpu = [], []
            for file, text in each:
                before = cpu_seconds(process)
                seconds.append(seconds_until_found(store, file, text))
                time.sleep(0.3)
                cpu.append(cpu_seconds(process) - before)
            figures = median(seconds), max(seconds), median(cpu)
            print(f"| {label} |", " | ".join(f"{figure:.2f} s" for figure in figures), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--files", type=int, default=6000)
    parser.add_argument("--saves", type=int, default=20, help="of each kind")
    parser.add_argument("--extractor", default="joint")
    parser.add_argument("--keep", type=Path, help="a folder for the files and the store, to reuse")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        measure(arguments.keep or Path(scratch), arguments)


if __name__ == "__main__":
    main()
