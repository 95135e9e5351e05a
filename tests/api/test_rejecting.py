"""A rejected edge stays out of the graph, with what was inferred from it."""

import pytest

from sameas import SameasError
from tests.api.test_removing import everything_stored
from tests.pipeline.test_graph_update import assert_as_built_whole, fact
from tests.support import command


def edges(project):
    assert_as_built_whole(project.store)
    names = {entity["id"]: entity["name"] for entity in project.records("entities")}
    return {
        f"{names[e['source']]} {e['type']} {names[e['target']]}" for e in project.records("edges")
    }


def test_it_takes_its_inferences_along_and_undoing_brings_them_back(project):
    project.store.add([fact("a", "Quay PART_OF Port"), fact("b", "Port PART_OF Town")])
    before = project.export()
    assert project.store.reject("Port", "part of", "Town").verdict
    assert edges(project) == {"Quay PART_OF Port"}
    assert project.store.reject("Port", "PART_OF", "Town").verdict is None
    project.store.undo()
    assert project.export() == before


def test_it_is_not_inferred_again_nor_passed_through(project):
    chain = "Quay PART_OF Port", "Port PART_OF Town", "Town PART_OF Shire"
    project.store.add([fact("a", *chain), fact("b", "Quay PART_OF Town")])
    project.store.reject("Quay", "PART_OF", "Town")
    assert edges(project) == {*chain, "Port PART_OF Shire"}
    project.store.reject("Port", "PART_OF", "Shire")
    project.store.add(fact("c", "Crane PART_OF Quay"))
    assert edges(project) == {
        *chain,
        "Crane PART_OF Quay",
        "Crane PART_OF Port",
        "Crane PART_OF Town",
        "Crane PART_OF Shire",
    }


@pytest.mark.sqlite_file
@pytest.mark.parametrize("back", ["Tom MARRIED_TO Ida", "Tom PARENT_OF Ida"])
def test_the_same_fact_stated_from_the_other_end_goes_too(project, back):
    forth = "Ida MARRIED_TO Tom" if "MARRIED" in back else "Ida CHILD_OF Tom"
    project.store.add([fact("a", forth, "Ida USES Tom"), fact("b", back)])
    project.store.reject(*forth.split())
    assert edges(project) == {"Ida USES Tom"}
    assert project.store.reject(*back.split()).verdict is None


def test_it_lasts_through_edits_merges_and_rebuilds(project):
    project.ingest(a="[Ash] uses [Oak].", b="[Birch] uses [Oak]. [Oak] uses [Ash].")
    project.store.reject("Ash", "USES", "Oak")
    project.ingest(a="Now [ASH] uses [Oak].", c="Still, [Ash] uses [Oak].")
    assert edges(project) == {"Birch USES Oak", "Oak USES Ash"}
    project.store.merge("Birch", "Ash")
    assert edges(project) == {"Oak USES Birch"}
    assert project.export() == project.rebuild(project.ledger())
    project.store.undo()
    assert edges(project) == {"Birch USES Oak", "Oak USES Ash"}


def test_a_purge_of_either_end_erases_it(project):
    project.ingest(a="[Zebedee Quoin] uses [Oak].", b="[Oak] stands.")
    project.store.reject("Zebedee Quoin", "USES", "Oak", note="Zebedee Quoin never did")
    older = project.ledger()
    project.store.purge("a.md")
    project.store.import_ledger(older)
    assert b"zebedee" not in everything_stored(project)
    assert not project.store.log()


@pytest.mark.sqlite_file
def test_it_outlasts_the_purge_of_the_name_that_it_was_said_of(project):
    project.ingest(a="[Zebedee Quoin] uses [Oak].", b="[Ash] uses [Oak].")
    project.store.merge("Zebedee Quoin", "Ash")
    project.store.reject("Ash", "USES", "Oak")
    project.store.purge("a.md")
    assert project.records("edges") == []
    assert b"zebedee" not in everything_stored(project)


@pytest.mark.sqlite_file
def test_the_command_records_it_and_the_log_marks_it_once_an_end_has_gone(project):
    project.ingest(a="[Ash] uses [Oak].", b="[Oak] stands.")
    with pytest.raises(SameasError, match="Between the two there is: Ash —USES→ Oak"):
        project.store.reject("Oak", "USES", "Ash")
    said = 'the edge "Ash" —USES→ "Oak" is wrong'
    assert said in command("reject", "Ash", "USES", "Oak", cwd=project.root).stdout
    project.store.rename("Oak", "Holm")
    assert [act.statements for act in project.store.log("Ash")] == [[said]]
    project.ingest(a=None)
    assert [(act.statements, act.lapsed) for act in project.store.log()[1:]] == [
        ([said], ['"Ash"'])
    ]
