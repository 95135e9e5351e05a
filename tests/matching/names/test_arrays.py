from hypothesis import given
from hypothesis import strategies as st

from sameas.matching.names.arrays import components, ints

NODES = 20
nodes = st.integers(0, NODES - 1)


@given(st.lists(st.tuples(nodes, nodes), max_size=25))
def test_components_are_named_by_their_lowest_node(edges):
    expected = list(range(NODES))
    for edge in edges:
        ends = [expected[node] for node in edge]
        expected = [min(ends) if lowest in ends else lowest for lowest in expected]
    left, right = ints(a for a, _ in edges), ints(b for _, b in edges)
    assert components(left, right, NODES).tolist() == expected
