"""An entity's page reads the sentences and names of only what it shows."""

from sameas.store.graph import ENTITIES, STATEMENTS
from tests.pipeline.test_graph_update import fact
from tests.web.team import Team


def test_a_page_of_a_hub_reads_one_page_of_relations(project, monkeypatch):
    project.store.add(fact(f"d{n}", f"Hub USES S{n}") for n in range(100))
    client, hub = Team(project.root, wiki=project.store).rex, project.store.lookup("Hub")
    read = {STATEMENTS: [], ENTITIES: []}
    for shelf, bodies in read.items():
        decode = shelf._decode
        monkeypatch.setattr(shelf, "_decode", lambda *r, d=decode, s=bodies: s.append(r) or d(*r))
    page = client.get(f"/entities/{hub.id}", params={"relations": 2})
    assert "100 relations" in page.text
    assert len(read[STATEMENTS]) == 15
    assert len(set(read[ENTITIES])) < 60
