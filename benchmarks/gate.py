"""Prove that an updated store equals a rebuild, and time each step.

    python -m benchmarks.gate [--extractor joint] [--dense] [--articles N] [--keep FILE]

It ingests 90% of the articles, adds the rest, edits 20 and removes 20, then rebuilds in a new
store, under `pinned` and under `fresh`. It exits 1 unless every exported file and every ranking
is identical. The two policies share their extraction; the update and the rebuild share nothing.
"""

import argparse
import json
import random
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import sameas
from benchmarks.costs import Cost, run_for_bytes
from benchmarks.labelled_sets import SHARED

POLICIES = ("pinned", "fresh")
SEED = 0


class Gate:
    def __init__(self, scratch: Path, extractor: str, dense: bool, queries: Path) -> None:
        self.scratch, self.extractor, self.dense, self.queries = scratch, extractor, dense, queries
        self.folder = scratch / "corpus"
        self.folder.mkdir()
        self.costs: dict[tuple[str, str], Cost] = {}

    def command(self, store: str, *arguments: object, step: str = "") -> bytes:
        cost, output = run_for_bytes(*arguments, "--store", self.scratch / store)
        if step:
            self.costs[step, store.split("-")[0]] = cost
        return output

    def ingest(self, side: str, step: str) -> None:
        for policy in POLICIES:
            options = ("--extractor", self.extractor, "--policy", policy)
            self.command(f"{policy}-{side}", "ingest", self.folder, *options, step=step)
            self.share(policy, side, "evidence")
        if self.dense:
            self.command(
                f"pinned-{side}", "search", "news", "--dense", step=f"… then embed ({step})"
            )
            self.share("pinned", side, "cache WHERE kind = 'passage vectors'")

    def share(self, policy: str, side: str, rows: str) -> None:
        """Hand what the pinned store has just computed to the fresh one on the same side."""
        if policy == "pinned":
            with sameas.open(self.scratch / f"fresh-{side}").writing():
                pass
            with closing(sqlite3.connect(self.scratch / f"fresh-{side}")) as fresh, fresh:
                fresh.execute("ATTACH ? AS other", [str(self.scratch / f"pinned-{side}")])
                fresh.execute(f"INSERT OR IGNORE INTO {rows.split()[0]} SELECT * FROM other.{rows}")

    def results(self, store: str) -> dict[str, bytes]:
        out = self.scratch / f"{store}-export"
        vectors = "dense,sparse" if self.dense else "sparse"
        self.command(store, "export", out, "--vectors", vectors, step="Export")
        found = {file.name: file.read_bytes() for file in out.iterdir()}
        search = ("search", "--queries", self.queries)
        found["rankings"] = self.command(store, *search, step="Search every question")
        if self.dense:
            found["dense rankings"] = self.command(store, *search, "--dense")
        return found

    def run(self, articles: list[Path], changes: int, keep: Path | None) -> bool:
        rng = random.Random(SEED)
        articles = rng.sample(articles, len(articles))
        cut = len(articles) * 9 // 10
        for step, batch in (("Ingest 90%", articles[:cut]), ("Add 10%", articles[cut:])):
            for article in batch:
                shutil.copyfile(article, self.folder / article.name)
            self.ingest("updated", step)
        if keep:
            shutil.copyfile(self.scratch / "pinned-updated", keep)

        picked = [self.folder / article.name for article in rng.sample(articles, 4 * changes)]
        edited, removed, retracted, purged = (picked[at::4] for at in range(4))
        for file in edited:
            # Lose a paragraph, and gain one from elsewhere, with its names and relations.
            lines = file.read_text(encoding="utf-8").splitlines()
            lines[len(lines) // 2] = max(
                rng.choice(articles).read_text("utf-8").split("\n"), key=len
            )
            file.write_text("\n".join(lines), encoding="utf-8")
        self.ingest("updated", f"Edit {changes}")
        self.command("pinned-updated", "ledger", "export", self.scratch / "ledger.jsonl")
        for file in removed:
            file.unlink()
        self.ingest("updated", f"Remove {changes}")

        self.command("pinned-rebuilt", "ledger", "import", self.scratch / "ledger.jsonl")
        self.ingest("rebuilt", "Rebuild")
        identical = [self.compare(policy) for policy in POLICIES]
        self.command("pinned-updated", "retract", *retracted, step=f"Retract {changes}")
        self.command("pinned-updated", "purge", *purged, "--yes", step=f"Purge {changes}")
        return all(identical)

    def compare(self, policy: str) -> bool:
        updated, rebuilt = (self.results(f"{policy}-{side}") for side in ("updated", "rebuilt"))
        differing = sorted(
            name for name in updated | rebuilt if updated.get(name) != rebuilt.get(name)
        )
        rankings = [json.loads(line)["passages"] for line in updated["rankings"].splitlines()]
        print(
            f"{policy}: {', '.join(sorted(updated))}; {sum(map(bool, rankings))} questions answered"
        )
        print(f"  DIFFERENT: {', '.join(differing)}" if differing else "  identical")
        return any(rankings) and bool(updated["edges.jsonl"]) and not differing

    def print_times(self) -> None:
        full = self.costs["Rebuild", "pinned"].seconds
        print("\n| Step | `pinned`, s | Of the rebuild | Largest process, MB | `fresh`, s |")
        print("| --- | ---: | ---: | ---: | ---: |")
        for step in dict.fromkeys(step for step, _ in self.costs):
            seconds, _, megabytes = self.costs[step, "pinned"]
            fresh = f"{cost.seconds:.1f}" if (cost := self.costs.get((step, "fresh"))) else ""
            print(f"| {step} | {seconds:.1f} | {seconds / full:.1%} | {megabytes:.0f} | {fresh} |")
        print("\nThe times under `fresh` are without extraction.")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gate", description=__doc__)
    parser.add_argument("--extractor", default="rules")
    parser.add_argument("--dense", action="store_true", help="also compare embeddings")
    parser.add_argument("--articles", type=int, help="use only this many, and as many questions")
    parser.add_argument("--keep", type=Path, help="save a store of all the articles here")
    options = parser.parse_args()
    data = SHARED / "data" / "multihop"
    articles = sorted(data.glob("corpus/*"), key=lambda file: (file.stat().st_size, file.name))
    if not articles:
        parser.error(f"no articles in {data}; set SAMEAS_SHARED if the data is elsewhere")
    articles = articles[: options.articles]
    with TemporaryDirectory() as scratch:
        questions = (data / "queries.jsonl").read_bytes().splitlines(keepends=True)
        queries = Path(scratch, "queries.jsonl")
        queries.write_bytes(b"".join(questions[: options.articles]))
        gate = Gate(Path(scratch), options.extractor, options.dense, queries)
        identical = gate.run(articles, min(20, len(articles) // 10), options.keep)
        gate.print_times()
    return 0 if identical else 1


if __name__ == "__main__":
    sys.exit(main())
