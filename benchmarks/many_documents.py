"""What it costs to decide and build a store of many documents, beside one of a tenth as many.

    python -m benchmarks.many_documents [--documents 60000]

The documents are excerpts of about 300 words from the articles. Only 3,500 are extracted, by
`rules`, as that costs the same for each document. The rest are copies of their
evidence, with two in three of the names respelled at the same length.
"""

import argparse
import re
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import json

import sameas
from benchmarks.costs import megabytes_of
from benchmarks.labelled_sets import SHARED
from benchmarks.varied_text import CAPITALISED, common_words, excerpts, respelled
from sameas.core.batches import batched
from sameas.core.evidence import Evidence
from sameas.core.settings import Settings
from sameas.pipeline.run import run
from sameas.store.documents import (
    FILES,
    Document,
    StoredSource,
    load_corpus,
    replace_documents,
    save_evidence,
    save_source,
)


def extract(scratch: Path, size: int) -> str:
    articles = sorted((SHARED / "data/multihop/corpus").iterdir())
    texts = excerpts([file.read_text("utf-8") for file in articles], 300)[:size]
    (folder := scratch / "docs").mkdir()
    for at, text in enumerate(texts):
        (folder / f"{at:06}.md").write_text(text, "utf-8")
    started = time.process_time()
    sameas.open(scratch / "real.db").ingest(folder, extractor="rules", workers=0)
    return f"A whole ingest of {len(texts):,}: {time.process_time() - started:.1f} CPU s"


def store_copies(scratch: Path, size: int) -> None:
    with sameas.open(scratch / "real.db").reading() as tx:
        real = list(load_corpus(tx).values())
    common = common_words(evidence.content.text for evidence in real)
    # So that a word after an escaped line break is seen as one.
    bodies = [json.encode(evidence).decode().replace("\\n", "\\n\0") for evidence in real]

    def copied(at: int) -> Evidence:
        def varied(found: re.Match[str]) -> str:
            word = found[0]
            return word if word in common else respelled(word, at // len(real))[: len(word)]

        body = CAPITALISED.sub(varied, bodies[at % len(real)])
        return json.decode(body.replace("\0", ""), type=Evidence)

    with sameas.open(scratch / f"{size}.db").writing() as tx:
        save_source(tx, StoredSource("docs", FILES, "docs"))
        for batch in batched(range(size), 1000):
            copies = {f"{at:064}": copied(at) for at in batch}
            save_evidence(tx, copies)
            documents = (Document(f"docs/{k[-6:]}.md", "docs", k, "", k, k) for k in copies)
            replace_documents(tx, (), documents)


def build(scratch: Path, size: int) -> str:
    started = time.process_time()
    with sameas.open(scratch / f"{size}.db").writing() as tx:
        totals = run(tx, Settings(), {}, force=True)[0].totals
    megabytes = megabytes_of(resource.getrusage(resource.RUSAGE_SELF))
    return f"{totals}: {time.process_time() - started:.1f} CPU s, {megabytes:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=60_000)
    most = parser.parse_args().documents
    steps = [(step, size) for size in (most // 10, most) for step in (store_copies, build)]
    with (
        TemporaryDirectory() as scratch,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh,
    ):
        for step, size in [(extract, min(most // 2, 3500)), *steps]:
            if line := fresh.submit(step, Path(scratch), size).result():
                print(line, flush=True)


if __name__ == "__main__":
    main()
