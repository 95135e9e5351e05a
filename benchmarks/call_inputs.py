"""The inputs of `benchmarks.calls`: technical documents, other tools' graphs and a catalogue."""

import json
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as parquet

from benchmarks.labelled_sets import SHARED
from tests.graphs import SEP, write_graphml

DATA = SHARED / "data"
_PASSAGES_A_DOCUMENT = 5


def _lines(file: str) -> Iterator[dict]:
    with (DATA / file).open("rb") as lines:
        yield from map(json.loads, lines)


def write_documents(folder: Path, count: int) -> None:
    """Each has five passages from the documentation of one open-source project."""
    passages = sorted(_lines("extraction/technical-unlabelled.jsonl"), key=lambda p: p["source"])
    starts = range(0, len(passages), _PASSAGES_A_DOCUMENT)
    folder.mkdir()
    for at, start in enumerate(random.Random(0).sample(starts, count)):
        own = passages[start : start + _PASSAGES_A_DOCUMENT]
        (folder / f"{at:04}.md").write_text("\n\n".join(p["text"] for p in own), "utf-8")


def components(count: int) -> list[dict]:
    return random.Random(0).sample(list(_lines("components.jsonl")), count)


class Network(NamedTuple):
    """A graph as an LLM extracts it: a node for each spelling, with the texts that have it."""

    types: dict[str, str]
    descriptions: dict[str | tuple[str, str], str]
    chunks: dict[str | tuple[str, str], list[str]]

    @staticmethod
    def of(count: int) -> "Network":
        """From what people labelled in that many Wikipedia openings."""
        made = Network({}, {}, {})
        for document in islice(_lines("relations/redocred.jsonl"), count):
            text, entities, found = document["text"], document["entities"], {}
            for entity in entities:
                for mention in entity["mentions"]:
                    made.types.setdefault(mention["name"], entity["type"])
                    found[mention["name"]] = text[max(mention["start"] - 80, 0) :][:200]
            for relation in document["relations"]:
                ends = {entities[relation[end]]["mentions"][-1]["name"] for end in ("head", "tail")}
                if len(ends) == 2:
                    found[tuple(sorted(ends))] = relation["type"]
            for item, description in found.items():
                made.descriptions.setdefault(item, description)
                made.chunks.setdefault(item, []).append(document["id"])
        return made

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [item for item in self.chunks if isinstance(item, tuple)]

    def write_lightrag(self, folder: Path) -> None:
        """With no vectors. Its GraphML file is an input by itself too."""

        def values(item: str | tuple[str, str]) -> dict:
            return {
                "description": self.descriptions[item],
                "source_id": SEP.join(self.chunks[item]),
            }

        nodes = {n: {"entity_id": n, "entity_type": t, **values(n)} for n, t in self.types.items()}
        folder.mkdir()
        edges = [(*pair, values(pair)) for pair in self.pairs]
        write_graphml(folder / "graph_chunk_entity_relation.graphml", nodes, edges)
        stores = {
            "entity_chunks": {name: {"chunk_ids": self.chunks[name]} for name in self.types},
            "relation_chunks": {SEP.join(p): {"chunk_ids": self.chunks[p]} for p in self.pairs},
            "full_entities": {d: {"entity_names": its} for d, its in self._of(self.types).items()},
            "full_relations": {
                d: {"relation_pairs": its} for d, its in self._of(self.pairs).items()
            },
            "text_chunks": {},
        }
        for store, rows in stores.items():
            (folder / f"kv_store_{store}.json").write_text(json.dumps(rows))

    def write_graphrag(self, folder: Path) -> None:
        """With the columns of a real output folder, and no communities."""

        def row(item: str | tuple[str, str], **more: object) -> dict:
            described = {"description": self.descriptions[item], "text_unit_ids": self.chunks[item]}
            return {"id": str(item), **described, **more}

        stated = self._of(self.pairs)
        tables = {
            "entities": [row(name, title=name, type=type) for name, type in self.types.items()],
            "relationships": [row(p, source=p[0], target=p[1], weight=1.0) for p in self.pairs],
            "text_units": [
                {"id": id, "entity_ids": names, "relationship_ids": [*map(str, stated.get(id, ()))]}
                for id, names in self._of(self.types).items()
            ],
            "communities": [],
        }
        folder.mkdir()
        for name, rows in tables.items():
            schema = parquet.read_schema(DATA / f"graphs/graphrag/{name}.parquet")
            parquet.write_table(pa.Table.from_pylist(rows, schema), folder / f"{name}.parquet")

    def load_into(self, database) -> None:
        nodes = [[name, type, self.descriptions[name]] for name, type in self.types.items()]
        database.run(
            "CREATE CONSTRAINT things IF NOT EXISTS FOR (n:Thing) REQUIRE n.name IS UNIQUE"
        )
        database.run(
            "UNWIND $rows AS r CREATE (:Thing {name: r[0], type: r[1], description: r[2]})",
            rows=nodes,
        )
        database.run(
            """UNWIND $rows AS r MATCH (a:Thing {name: r.a}) MATCH (b:Thing {name: r.b})
               CREATE (a)-[:RELATED]->(b)""",
            rows=[{"a": a, "b": b} for a, b in self.pairs],
        )

    def _of(self, items) -> dict[str, list]:
        """The items of each chunk."""
        found: dict[str, list] = {}
        for item in items:
            for chunk in self.chunks[item]:
                found.setdefault(chunk, []).append(item)
        return found
