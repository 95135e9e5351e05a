import csv
import json
import math

import networkx
import pyarrow.parquet
import pytest

from sameas import SameasError
from tests.support import Project, command

TABLES = ["entities", "edges", "hyperedges", "mentions", "documents", "passages", "postings"]


def test_names_that_share_a_sentence_are_one_hyperedge_and_no_edge(filled):
    names = {entity["id"]: entity["name"] for entity in filled.records("entities")}
    hyperedges = {
        frozenset(map(names.get, h["entities"])): [cited["sentence"] for cited in h["evidence"]]
        for h in filled.records("hyperedges")
    }
    assert hyperedges == {
        frozenset({"Harrowfen", "Kafka"}): ["[Harrowfen|org] uses [Kafka|tech]."],
        frozenset({"Ida Roe", "Tom Pike"}): [
            "Then [Ida Roe|person] met [Tom Pike].",
            "[Tom Pike] wrote to [Ida Roe|person] about the mills.",
        ],
    }
    assert [edge["type"] for edge in filled.records("edges")] == ["USES"]


def test_hyperedges_and_standings_follow_a_merge(filled):
    filled.export()
    filled.store.merge("Ida Roe", "Tom Pike")
    assert len(filled.records("hyperedges")) == 1
    assert filled.export() == filled.rebuild(filled.ledger())


def test_a_sentence_with_thousands_of_names_is_one_small_hyperedge(project):
    project.ingest(table=", ".join(f"[Part {n}]" for n in range(1500)))
    hyperedges = project.records("hyperedges")
    assert sum(len(h["entities"]) for h in hyperedges) == 1500
    assert len(project.export()["hyperedges.jsonl"]) < 60 * 1500


def test_the_postings_and_statistics_are_those_of_the_passages(filled):
    passages, statistics = filled.records("passages"), json.loads(filled.export()["bm25.json"])
    postings = {posting["term"]: posting for posting in filled.records("postings")}
    assert [passages[n]["document"] for n in postings["harrowfen"]["passages"]] == ["docs/a.md"]
    assert postings["harrowfen"]["idf"] == pytest.approx(math.log(2), abs=1e-6)
    words = sum(sum(posting["counts"]) for posting in postings.values())
    assert words == sum(p["length"] for p in passages) == statistics["average_length"] * 2


def test_parquet_holds_the_same_records(filled, out):
    filled.store.export(out, format="parquet")
    for name in TABLES:
        table = pyarrow.parquet.read_table(out / f"{name}.parquet")
        assert table.to_pylist(maps_as_pydicts="strict") == filled.records(name)


def test_parquet_types_do_not_depend_on_the_data(filled, tmp_path):
    empty = Project(tmp_path / "other")
    empty.ingest(a="No names at all.")
    schemas = []
    for project in (filled, empty):
        project.store.export(project.root / "out", format="parquet")
        files = sorted((project.root / "out").glob("*.parquet"))
        schemas.append([pyarrow.parquet.read_schema(file) for file in files])
    assert schemas[0] == schemas[1]


def test_csv_has_the_same_columns_and_runs_no_formula(project, out):
    project.ingest(a="[=SUM(A1)] uses [@home], with [Zoë].")
    project.store.export(out, format="CSV")
    with (out / "entities.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["name"] for row in rows} == {"'=SUM(A1)", "'@home", "Zoë"}
    assert list(rows[0]) == list(project.records("entities")[0])
    assert json.loads(rows[0]["aliases"]) == []


def test_graphml_survives_any_character(filled, out):
    filled.store.rename("Kafka", name="<a> & \"b\" 'c' \x01\uffff 😀 ]]>")
    filled.store.export(out, format="graphml")
    graph = networkx.read_graphml(out / "graph.graphml")
    ((source, target, edge),) = graph.edges(data=True)
    assert graph.nodes[target]["name"] == "<a> & \"b\" 'c' \ufffd\ufffd 😀 ]]>"
    assert (graph.nodes[source]["name"], graph.nodes[source]["degree"]) == ("Harrowfen", 1)
    assert (edge["type"], edge["inferred"], len(graph)) == ("USES", False, 4)
    assert json.loads(edge["evidence"])[0]["document"] == "docs/a.md"


@pytest.mark.parametrize("format", ["jsonl", "csv", "parquet", "graphml"])
def test_an_empty_graph_exports(project, out, format):
    project.ingest(a="[Acme]")
    project.ingest(a=None)
    files = project.store.export(out, format=format, vectors="sparse").files
    assert {count for name, count in files.items() if not name.endswith(".json")} == {0}


@pytest.mark.parametrize("options", [{"format": "xml"}, {"vectors": ["dense", "bold"]}])
def test_an_unknown_choice_is_refused_with_the_choices(filled, out, options):
    with pytest.raises(SameasError, match="Choose from"):
        filled.store.export(out, **options)
    assert not out.exists()


@pytest.mark.slow
@pytest.mark.sqlite_file
def test_another_process_and_hash_seed_write_the_same_bytes(project, out):
    pairs = [(n % 41, n * n % 53) for n in range(120)]
    project.ingest(a="\n\n".join(f"[Unit {a}] uses [Unit {b}]." for a, b in pairs))
    assert command("export", out, cwd=project.root, env={"PYTHONHASHSEED": "7"}).returncode == 0
    assert {file.name: file.read_bytes() for file in out.iterdir()} == project.rebuild()
