"""Analysis of the whole graph, made on demand: hyperedges, communities, ranks and a summary."""

from functools import cached_property
from typing import Self

from msgspec import Struct, msgpack
from sqlalchemy import Connection

from sameas.core import versions
from sameas.core.evidence import Corpus
from sameas.graph.hyperedges import Hyperedge, find_hyperedges
from sameas.graph.model import Graph
from sameas.graph.network import NetworkPosition, standings
from sameas.graph.profile import GraphSummary, summarise
from sameas.store.cache import Cached, cache_if_possible, load_cached
from sameas.store.database import Database
from sameas.store.documents import load_in_graph
from sameas.store.graph import load_graph
from sameas.store.history import latest_version

_KIND = "analysis"


class Analysis(Struct, frozen=True):
    standings: dict[str, NetworkPosition]
    profile: GraphSummary


class Snapshot:
    """One snapshot's parts, each loaded on first use. With a store, the analysis is cached there.

    This module loads NumPy and SciPy, so an operation imports it late.
    """

    def __init__(self, tx: Connection, store: Database | None = None) -> None:
        self._tx, self._store = tx, store

    def loaded(self) -> Self:
        """With all read that it needs, so that one without a store outlives its transaction."""
        _ = self.corpus, self.graph
        return self

    @cached_property
    def corpus(self) -> Corpus:
        return load_in_graph(self._tx)

    @cached_property
    def graph(self) -> Graph:
        return load_graph(self._tx)

    @cached_property
    def hyperedges(self) -> list[Hyperedge]:
        """Not cached in the store: they quote most of the corpus, and are quick to find."""
        return find_hyperedges(self.corpus, self.graph.mentions)

    @cached_property
    def analysis(self) -> Analysis:
        if self._store is None:
            return self._analyse()
        key = f"{latest_version(self._tx).number} {versions.ANALYSIS.version}"
        if body := load_cached(self._tx, _KIND, [key]).get(key):
            return msgpack.decode(body, type=Analysis)
        analysis = self._analyse()
        new = [Cached(key, msgpack.encode(analysis))]
        cache_if_possible(self._store, self._tx, _KIND, new, only=())
        return analysis

    def _analyse(self) -> Analysis:
        found = standings(self.graph, self.hyperedges)
        return Analysis(found, summarise(self.corpus, self.graph, self.hyperedges, found))
