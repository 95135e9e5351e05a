"""Print a seeded sample of a store's joins, each name in its context, for someone to read.

    python -m benchmarks.joins STORE [--seed N] [--size N]

A join counts once for each pair of spellings. Those of equal keys, and of decision records, which
go by their numbers, are left out as too easy.
"""

import argparse
import random
from pathlib import Path

import sameas
from sameas.core.evidence import Corpus, Name
from sameas.ledger.entries import Join
from sameas.ledger.naming import name_mentions
from sameas.ledger.state import Ledger
from sameas.matching.keys import key
from sameas.matching.record_names import split_record_name
from sameas.pipeline.corpus import typed_corpus
from sameas.store.ledger import load_entries

_AROUND = 50


def in_context(name: Name, document: str, corpus: Corpus) -> str:
    for evidence in [corpus[document]] if document in corpus else corpus.values():
        for found in evidence.mentions:
            if found.spelling == name.spelling and found.start is not None and found.end:
                words = evidence.content.text[max(found.start - _AROUND, 0) : found.end + _AROUND]
                return " ".join(words.split())
    return ""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.joins", description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, default=100)
    options = parser.parse_args()
    with sameas.open(options.store) as store, store.reading() as tx:
        corpus, ledger = typed_corpus(tx), Ledger(load_entries(tx))
    pins = name_mentions(corpus, ledger.pins, ledger).over(ledger.pins).values()
    joins = {
        (join.name.spelling, join.through.spelling): join
        for join in pins
        if isinstance(join, Join)
        and key(join.name.spelling) != key(join.through.spelling)
        and not split_record_name(join.through.spelling)
    }
    print(f"{len(joins)} joins")
    sample = random.Random(options.seed).sample(sorted(joins), min(options.size, len(joins)))
    for number, join in enumerate(map(joins.__getitem__, sample), start=1):
        print(f"{number}. {join.name.spelling} = {join.through.spelling} ({join.rule.value})")
        for name in (join.name, join.through):
            print(f"    {in_context(name, join.name.scope, corpus)}")


if __name__ == "__main__":
    main()
