"""Recall@10 on `2wiki` and `multihop`, what each part of search adds, and a query's time.

    python -m benchmarks.search [--stores FOLDER] [--dense] [--rerank N]

A store is ingested only if FOLDER lacks it (`2wiki.db`, `multihop.db`). The weights were chosen on
the first half of each set's questions in a seeded order, so the second half is given apart.
"""

import argparse
import json
import random
import runpy
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean, median, quantiles

import numpy as np

import sameas
from benchmarks.labelled_sets import SHARED
from sameas.core.evidence import Corpus, Name
from sameas.graph.citations import cite
from sameas.graph.enrichment import Passage, enrich
from sameas.graph.model import Edge, Entity, Graph, Mentions
from sameas.matching.keys import key
from sameas.pipeline.run import current
from sameas.search.bm25 import Bm25, weights
from sameas.search.index import SearchIndex
from sameas.search.indexing import IndexUpdate, SearchState, name_keys
from sameas.search.ranking import rank
from sameas.search.terms import terms
from sameas.store.documents import load_in_graph
from sameas.store.graph import load_graph
from sameas.store.search import StoredSearchIndex

SEED = 0

Method = Callable[[str], list[str]]
"""From a query to the texts of its ten best passages."""

PLAIN = "plain BM25, with titles"
NO_GRAPH = "search with no graph"
UNRESOLVED = "search with each spelling its own entity"
NO_EDGES = "search with no edges"
DEFAULT = "search"


class InMemory(StoredSearchIndex):
    """The index of a graph that no store holds."""

    def __init__(self, corpus: Corpus, graph: Graph) -> None:
        self.update = IndexUpdate(SearchState(), None)
        self.update.add(corpus, graph)
        super().__init__(None, self.update)
        self._by_id = {entity.id: entity for entity in graph.entities}
        self._by_key = defaultdict(list)
        for entity in graph.entities:
            for name in {*name_keys(entity), *map(key, entity.local_names)}:
                self._by_key[name].append(entity)

    def entities(self, ids):
        return {id: self._by_id[id] for id in ids}

    def ids_that_may_bear(self, keys):
        return [entity.id for name in keys for entity in self._by_key.get(name, ())]


def plain_bm25(passages: Sequence[Passage]) -> Method:
    bm25 = Bm25(Counter(terms(passage.titled)) for passage in passages)
    lengths = np.array(bm25.lengths)

    def search(query: str) -> list[str]:
        scores = np.zeros(len(passages))
        for term in sorted(bm25.vocabulary.keys() & terms(query)):
            numbers, idf = bm25.postings[term], bm25.idf[bm25.vocabulary[term]]
            counts = np.array([bm25.bags[number][term] for number in numbers])
            scores[numbers] += weights(idf, counts, lengths[numbers], bm25.average_length)
        return [passages[n].text for n in np.argsort(-scores, kind="stable")[:10]]

    return search


def ranked_on(corpus: Corpus, graph: Graph) -> Method:
    tables = InMemory(corpus, graph)
    index = SearchIndex(tables.update.state, tables, {})
    return lambda query: [found.passage.text for found in rank(index, query, 10)[0]]


def searched(store: sameas.Store, **options: object) -> Method:
    return lambda query: [hit.text for hit in store.search(query, **options).passages]


def unresolved(corpus: Corpus) -> Graph:
    """The graph that the same evidence gives if only identical spellings are one entity."""
    mentions, edges = [], []
    for document, evidence in corpus.items():
        found = evidence.mentions
        mentions += [
            Mentions(document, Name(m.spelling), m.spelling, ((m.start, m.end),)) for m in found
        ]
        for relation in evidence.relations:
            source, target = found[relation.source], found[relation.target]
            cited = cite(document, evidence, relation.sentence, source.start)
            edges.append(Edge(source.spelling, relation.type, target.spelling, (cited,)))
    spellings = {found.entity_id for found in mentions}
    entities = [Entity(name, name, "", (), (), 0, 0, (), Name(name)) for name in spellings]
    return Graph(entities, [], mentions, edges, [])


def recalls(method: Method, questions: Sequence[dict]) -> list[float]:
    score = runpy.run_path(str(SHARED / "score_search.py"))["score"]
    return [score([each], {each["query"]: method(each["query"])})[0] for each in questions]


def gain(after: Sequence[float], before: Sequence[float]) -> str:
    """The mean difference, with a 95% bootstrap interval over the questions that both answered."""
    differences = np.array(after) - before[: len(after)]
    samples = np.random.default_rng(SEED).choice(differences, (10_000, len(differences)))
    low, high = np.percentile(samples.mean(axis=1), [2.5, 97.5])
    return f"{differences.mean():+.3f} [{low:+.3f}, {high:+.3f}]"


def timing(method: Method, questions: Sequence[dict]) -> str:
    """In CPU time, which other work on the machine does not inflate."""
    times = []
    for question in questions:
        started = time.process_time()
        method(question["query"])
        times.append((time.process_time() - started) * 1000)
    return f"median {median(times):.1f} ms, 95th percentile {quantiles(times, n=20)[-1]:.1f} ms"


def measure(name: str, arguments: argparse.Namespace) -> None:
    folder, path = SHARED / "data" / name, arguments.stores / f"{name}.db"
    store = sameas.open(path)
    if not path.exists():
        store.ingest(folder / "corpus", extractor=arguments.extractor)
    with (folder / "queries.jsonl").open(encoding="utf-8") as lines:
        questions = [json.loads(line) for line in lines]
    random.Random(SEED).shuffle(questions)
    # The second half goes first, so that a sample is drawn from it.
    tuned_on = len(questions) // 2
    questions, second = questions[tuned_on:] + questions[:tuned_on], len(questions) - tuned_on

    with current(store) as tx:
        corpus, graph = load_in_graph(tx), load_graph(tx)
    no_graph = Graph([], [], [], [], [])
    passages = enrich(corpus, no_graph)
    methods = {
        PLAIN: plain_bm25(passages),
        NO_GRAPH: ranked_on(corpus, no_graph),
        UNRESOLVED: ranked_on(corpus, unresolved(corpus)),
        NO_EDGES: ranked_on(corpus, graph._replace(edges=[])),
        DEFAULT: searched(store),
    }
    if arguments.dense:
        methods["search --dense"] = searched(store, dense=True)
    results = {label: recalls(method, questions) for label, method in methods.items()}
    if arguments.rerank:
        label = f"{list(methods)[-1]} --rerank"
        reranked = searched(store, dense=arguments.dense, rerank=True)
        results[label] = recalls(reranked, questions[: arguments.rerank])

    print(f"\n{name}: {len(passages):,} passages, {store.status().settings.extractor}\n")
    print("| Method | Questions | Recall@10 | First half | Second half | Over plain BM25 |")
    print("| --- | --- | --- | --- | --- | --- |")
    for label, found in results.items():
        parts = found, found[second:], found[:second]
        figures = " | ".join(f"{mean(part):.3f}" if part else "" for part in parts)
        print(f"| {label} | {len(found)} | {figures} | {gain(found, results[PLAIN])} |")
    print(f"\nThe graph adds {gain(results[DEFAULT], results[NO_GRAPH])}")
    print(f"Of that, resolution adds {gain(results[DEFAULT], results[UNRESOLVED])}")
    print(f"Of that, edges add {gain(results[DEFAULT], results[NO_EDGES])}")
    for label in (label for label in results if label.startswith("search --")):
        print(f"{label} adds {gain(results[label], results[DEFAULT])}")
    for label, filter in ("", None), (" with a filter", sameas.Filter(path="[a-m]*")):
        method = searched(sameas.open(path), filter=filter)
        method("warm up")
        print(f"A new query{label}: {timing(method, questions)}")
        print(f"The same again: {timing(method, questions)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--sets", nargs="+", default=["2wiki", "multihop"])
    parser.add_argument("--stores", type=Path, default=Path("build/search"))
    parser.add_argument("--extractor", default="joint", help="for a store that must be ingested")
    parser.add_argument("--dense", action="store_true")
    parser.add_argument("--rerank", type=int, default=0, metavar="N", help="rerank N questions")
    arguments = parser.parse_args()
    for name in arguments.sets:
        measure(name, arguments)


if __name__ == "__main__":
    main()
