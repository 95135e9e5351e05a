from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import dok_array
from scipy.sparse.csgraph import shortest_path as distances

from sameas.graph.model import Citation, Edge
from sameas.graph.walks import rings, shortest_path


def edge(source, target, times=1, **options):
    return Edge(str(source), "USES", str(target), (Citation("d", 0, 0, ""),) * times, **options)


def among(edges):
    return lambda ids: [e for e in edges if e.source in ids or e.target in ids]


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=12, unique=True))
def test_walks_are_as_short_as_scipy_finds_whatever_the_order(pairs):
    edges, matrix = [edge(*pair) for pair in pairs], dok_array((8, 8))
    for pair in pairs:
        matrix[pair] = 1
    expected = distances(matrix.tocsr(), directed=False, indices=0)
    reached = {id: n for n, ring in enumerate(rings("0", among(edges)), 1) for id in ring}
    assert reached == {str(id): far for id, far in enumerate(expected) if 0 < far < 8}

    path = shortest_path("0", "7", among(edges))
    assert path == shortest_path("0", "7", among(edges[::-1]))
    assert (path and len(path)) == reached.get("7")
    at = "0"
    for hop in path or ():
        (at,) = {hop.source, hop.target} - {at}
    assert at == ("7" if path else "0")


def test_a_path_takes_the_best_attested_edge_and_no_inferred_one():
    edges = [edge(0, 1), edge(1, 0, times=2), edge(1, 2), edge(0, 2, times=0, inferred=True)]
    assert shortest_path("0", "2", among(edges)) == [edges[1], edges[2]]
    assert list(next(rings("0", among(edges)))) == ["1", "2"]
