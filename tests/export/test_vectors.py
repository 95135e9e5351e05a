"""The vectors go into Qdrant's own in-process engine, by the steps that the manual gives."""

import json

import pytest

from sameas.api.passage_vectors import embedding_model

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_file]


def test_qdrant_loads_every_kind_of_vector_and_finds_the_passage(project, out):
    from qdrant_client import QdrantClient, models

    from sameas.models.embedder import embed_alone, embed_tokens

    project.ingest(a="[Ida Roe] bakes sourdough bread.", b="[Tom Pike] repairs diesel engines.")
    project.store.export(out, vectors="dense, sparse,tokens")

    client = QdrantClient(":memory:")
    shape = models.CreateCollection.model_validate_json((out / "collection.json").read_bytes())
    client.create_collection("passages", shape.vectors, shape.sparse_vectors)
    with (out / "vectors.jsonl").open("rb") as lines:
        client.upload_points("passages", map(models.PointStruct.model_validate_json, lines))

    postings = map(json.loads, (out / "postings.jsonl").read_bytes().splitlines())
    diesel = next(posting for posting in postings if posting["term"] == "diesel")
    queries = {
        "dense": embed_alone(embedding_model(), "a motor mechanic").tolist(),
        "tokens": embed_tokens(embedding_model(), "a motor mechanic").tolist(),
        "sparse": models.SparseVector(indices=[diesel["number"]], values=[1]),
    }
    for kind, query in queries.items():
        best = client.query_points("passages", query, using=kind).points[0]
        assert (best.id, best.payload["document"]) == (
            project.records("passages")[1]["id"],
            "docs/b.md",
        )
    length = project.records("passages")[1]["length"]
    assert best.score == pytest.approx(diesel["idf"] * 2.2 / (1.3 + 0.9 * length / 100), rel=1e-4)
