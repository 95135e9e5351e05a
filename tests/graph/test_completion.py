import random
from itertools import pairwise

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sameas.core.evidence import Name
from sameas.graph.completion import (
    LONGEST_CHAIN,
    MOST_CHAINS,
    Declarations,
    infer,
    infer_again,
    rejected_triples,
)
from sameas.graph.model import Edge, Member, Triple
from sameas.ledger.entries import Reject

DECLARED = Declarations(
    inverses=[("child", "parent"), ("in", "holds")],
    symmetric=["wed", "like"],
    transitive=["in", "like"],
)


def edges(*statements):
    return [Edge(*statement.split(), ()) for statement in statements]


def said(triple):
    return f"{triple.source} {triple.type} {triple.target}"


def inferred(*statements):
    return {said(e): [*map(said, e.premises)] for e in infer(edges(*statements), DECLARED)}


@pytest.mark.parametrize(
    ("asserted", "expected"),
    [
        pytest.param(["a uses b", "b uses c"], {}, id="undeclared"),
        pytest.param(["a wed b"], {"b wed a": ["a wed b"]}, id="symmetric"),
        pytest.param(["a wed b", "b wed a"], {}, id="asserted-wins"),
        pytest.param(["a child b"], {"b parent a": ["a child b"]}, id="inverse"),
        pytest.param(["b parent a"], {"a child b": ["b parent a"]}, id="inverse-goes-both-ways"),
        pytest.param(
            ["a in b", "c holds b"],
            {
                "b holds a": ["a in b"],
                "b in c": ["c holds b"],
                "a in c": ["a in b", "c holds b"],
                "c holds a": ["c holds b", "a in b"],
            },
            id="chain-through-an-inverse",
        ),
    ],
)
def test_what_follows(asserted, expected):
    assert inferred(*asserted) == expected


def test_a_long_chain_is_followed_only_so_far():
    chain = [f"{n} in {n + 1}" for n in range(2000)]
    found = infer(edges(*chain), Declarations(transitive=["in"]))
    assert {int(e.target) - int(e.source) for e in found} == set(range(2, LONGEST_CHAIN + 1))


def test_a_hub_does_not_square_the_graph():
    spokes = [f"s{n} in hub" for n in range(300)] + [f"hub in t{n}" for n in range(20_000)]
    assert len(infer(edges(*spokes), Declarations(transitive=["in"]))) == 300 * MOST_CHAINS


pairs = st.permutations("abcdef").map(lambda nodes: tuple(nodes[:2]))


@given(st.lists(pairs, unique=True, max_size=12), st.sampled_from(["in", "like"]))
def test_a_small_graph_gets_its_whole_closure_by_shortest_chains_in_any_order(links, type):
    asserted = [Edge(source, type, target, ()) for source, target in links]
    found = infer(asserted, DECLARED)
    assert found == infer(reversed(asserted), DECLARED)

    graph = (networkx.Graph if type == "like" else networkx.DiGraph)(links)
    distances = {
        (source, target): length
        for source, lengths in networkx.all_pairs_shortest_path_length(graph)
        for target, length in lengths.items()
        if source != target and (source, target) not in links
    }
    assert {(e.source, e.target): len(e.premises) for e in found if e.type == type} == distances
    for edge in found:
        ends = [{premise.source, premise.target} for premise in edge.premises]
        assert all(a & b for a, b in pairwise([{edge.source}, *ends, {edge.target}]))
        assert set(edge.premises) <= {e.triple for e in asserted}


class Stored:
    def __init__(self, triples, declared, rejected):
        asserted = [Edge(t.source, t.type, t.target, ()) for t in triples]
        self.inferred = set(infer(asserted, declared, rejected))
        self.edges = {edge.triple: edge for edge in (*asserted, *self.inferred)}

    def at(self, end, id, type):
        return [e for e in self.edges.values() if (getattr(e, end), e.type) == (id, type)]

    def having(self, triples):
        return [self.edges[triple] for triple in triples if triple in self.edges]


@pytest.mark.parametrize(
    "declared",
    [
        Declarations(transitive=["a"], symmetric=["b"]),
        Declarations(transitive=["a"], inverses=[("a", "b")]),
        Declarations(transitive=["a", "b"], inverses=[("a", "b")]),
        Declarations(transitive=["a"], symmetric=["a"], inverses=[("a", "b"), ("b", "c")]),
    ],
)
def test_inferring_by_difference_is_exact_even_at_the_limits(declared, monkeypatch):
    monkeypatch.setattr("sameas.graph.completion.MOST_CHAINS", 3)
    monkeypatch.setattr("sameas.graph.completion.LONGEST_CHAIN", 3)
    rng = random.Random(0)

    def some(count):
        ends = (rng.sample("ABCDEFGHIJKL", 2) for _ in range(count))
        return {Triple(source, rng.choice("aabc"), target) for source, target in ends}

    def rejecting(triples):
        lines = [Reject(Name(t.source), t.type, Name(t.target), None) for t in triples]
        return rejected_triples(lines, [Member(Name(id), id) for id in "ABCDEFGHIJKL"], declared)

    def rejected_at(id):
        return {triple for triple in now if id in (triple.source, triple.target)}

    for _ in range(150):
        stated, lasting = some(rng.randint(4, 24)), some(rng.choice([0, 8]))
        was, now = (rejecting(lasting | some(rng.choice([0, 0, 3]))) for _ in range(2))
        edited = (stated | some(rng.randint(0, 2))) - {
            *rng.sample(sorted(stated), rng.randint(0, 2))
        }
        before, after = stated - was, edited - now
        stored = Stored(before, declared, was)
        stale, fresh = infer_again(
            after - before, before - after, declared, stored, was ^ now, rejected_at
        )
        expected = Stored(after, declared, now).inferred
        assert stored.inferred.difference(stale).union(fresh) == expected
        assert now.isdisjoint(edge.triple for edge in expected)
