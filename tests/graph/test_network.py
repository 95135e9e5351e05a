import random
from itertools import combinations

import networkx
import pytest

from sameas import Name
from sameas.graph.hyperedges import Hyperedge
from sameas.graph.model import Citation, Edge, Entity, Graph
from sameas.graph.network import standings

CITED = (Citation("doc", 0, 0, ""),)


def graph_of(ids, links):
    entities = [Entity(id, id, "", (), (), 1, 1, (), Name(id)) for id in ids]
    return Graph(entities, [], [], [Edge(a, "USES", b, CITED) for a, b in links], [])


def test_two_cliques_and_a_bridge_are_one_component_and_two_communities():
    links = [*combinations("abcd", 2), *combinations("vwxyz", 2), ("d", "v")]
    found = standings(graph_of("abcdvwxyzm", links), [])
    assert [found[id].component for id in "avm"] == [0, 0, 1]
    assert [found[id].community for id in "vwxyzabcdm"] == [0] * 5 + [1] * 4 + [2]
    assert [found[id].degree for id in "adm"] == [3, 4, 0]


def test_a_shared_sentence_links_entities_but_adds_no_degree():
    found = standings(graph_of("abcd", []), [Hyperedge("h", ("b", "c", "d"), CITED)])
    assert [(s.degree, s.component) for s in found.values()] == [(0, 1), (0, 0), (0, 0), (0, 0)]


def test_an_inferred_edge_changes_nothing():
    graph = graph_of("abc", ["ab", "bc"])
    more = graph._replace(edges=[*graph.edges, Edge("a", "USES", "c", (), inferred=True)])
    assert standings(more, []) == standings(graph, [])


def test_centrality_is_pagerank_and_order_changes_nothing():
    network = networkx.relabel_nodes(networkx.gnm_random_graph(300, 450, seed=1), str)
    ids, links = list(network), list(network.edges)
    found = standings(graph_of(ids, links), [])
    for id, rank in networkx.pagerank(network, tol=1e-12, max_iter=500).items():
        assert found[id].centrality == pytest.approx(rank * 300, abs=1e-4)

    random.Random(1).shuffle(ids)
    random.Random(1).shuffle(links)
    assert list(standings(graph_of(ids, links), []).items()) == list(found.items())
