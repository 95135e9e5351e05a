import json

import pytest

from sameas.core.errors import SameasError
from tests.support import command


@pytest.fixture
def chain(project):
    project.ingest(
        a="[Gateway] uses [session store].",
        b="[Limiter] uses [Session Store]. [Limiter] uses [Clock].",
        c="[Island] stands alone.",
    )
    return project


def arrows(relations):
    return [(r.source.name.lower(), r.target.name.lower()) for r in relations]


def test_a_path_walks_against_an_edge_and_shows_its_true_direction(chain):
    hops = chain.store.path("Gateway", "limiter").hops
    assert arrows(hops) == [("gateway", "session store"), ("limiter", "session store")]
    assert [hop.evidence[0].document for hop in hops] == ["docs/a.md", "docs/b.md"]
    assert chain.store.path("Limiter", "Gateway").hops == hops[::-1]


def test_neighbours_come_ring_by_ring(chain):
    def near(depth):
        found = chain.store.neighbours("Gateway", depth=depth).neighbours
        return [(each.distance, *arrows(each.relations)) for each in found]

    assert near(1) == [(1, ("gateway", "session store"))]
    assert near(99)[1:] == [(2, ("limiter", "session store")), (3, ("limiter", "clock"))]
    with pytest.raises(SameasError, match="1 or more"):
        near(0)


def test_no_path_differs_from_an_empty_one(chain):
    apart, same = chain.store.path("Gateway", "Island"), chain.store.path("Gateway", "gateway")
    assert (apart.connected, apart.hops, same.connected, same.hops) == (False, [], True, [])


@pytest.mark.sqlite_file
def test_the_commands_print_edges_with_their_sentences(chain):
    printed = command("path", "Gateway", "Clock", cwd=chain.root).stdout
    assert "Gateway to Clock: 3 hops" in printed
    assert "Limiter —USES→ Clock" in printed
    assert "[Limiter] uses [Clock].  [docs/b.md]" in printed
    done = command("neighbours", "Clock", "--depth", 2, "--json", cwd=chain.root)
    assert [each["distance"] for each in json.loads(done.stdout)["neighbours"]] == [1, 2]


def test_shared_sentences_are_followed_on_request_and_are_no_edges(chain):
    chain.ingest(d="[Clock] was found on [Island].", e="[Gateway] and [session store] are old.")
    assert not chain.store.path("Limiter", "Island").connected
    edge, shared = chain.store.path("Limiter", "Island", shared_sentences=True).hops
    assert arrows([edge]) == [("limiter", "clock")]
    assert {entity.name for entity in shared.entities} == {"Clock", "Island"}
    assert [cited.document for cited in shared.evidence] == ["docs/d.md"]

    (near,) = chain.store.neighbours("Gateway", shared_sentences=True).neighbours
    assert [cited.document for cited in near.relations[0].evidence] == ["docs/a.md"]
    assert [cited.document for cited in near.shared_sentences[0].evidence] == ["docs/e.md"]
    assert chain.store.neighbours("Gateway").neighbours[0].shared_sentences == []


def test_of_two_paths_as_short_the_one_of_edges_is_taken(project):
    project.ingest(
        a="[Ash] met [Birch]. [Birch] uses [Fir]. So [Birch] uses [Fir].",
        b="[Ash] uses [Cedar]. [Cedar] uses [Fir].",
    )
    hops = project.store.path("Ash", "Fir", shared_sentences=True).hops
    assert arrows(hops) == [("ash", "cedar"), ("cedar", "fir")]


@pytest.mark.sqlite_file
def test_the_command_says_that_a_shared_sentence_is_no_edge(chain):
    chain.ingest(d="[Clock] was found on [Island].")
    printed = command("path", "Clock", "Island", "--shared-sentences", cwd=chain.root).stdout
    assert "share 1 sentence  (no edge)" in printed
    assert "→" not in printed
