"""The manual's program, as it is printed there, keeps a real pgvector table in step."""

import json
import re
import sys
from pathlib import Path

import pytest

from tests.conftest import missing
from tests.postgres import running_server, sql

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_file]
ROOT = Path(__file__).parents[2]
PROGRAMS = ROOT / ".venv/pgvector/bin"


@pytest.fixture
def url(monkeypatch):
    if not (PROGRAMS / "postgres").exists():
        missing("needs PostgreSQL with pgvector: run .ci/pgvector")
    monkeypatch.setenv("PATH", str(PROGRAMS), prepend=":")
    with running_server("fsync=off") as server:
        yield server.url()


def test_the_program_keeps_a_table_in_step(project, url, out, monkeypatch):
    from sameas.api.passage_vectors import embedding_model
    from sameas.models.embedder import embed_alone

    [program] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/changes.md").read_text(), re.DOTALL
    )
    monkeypatch.chdir(project.root)
    monkeypatch.setattr(sys, "argv", ["sync.py", url])

    def synced():
        """The transaction that last wrote each row, by its document."""
        exec(program, {})
        project.store.export(out, vectors="dense")
        points = map(json.loads, (out / "vectors.jsonl").read_bytes().splitlines())
        rows = sql(url, "SELECT id::text, text, entity_ids, embedding::real[] FROM passages")
        assert {id: row for id, *row in rows} == {
            p["id"]: [
                said["text"],
                said["entity_ids"],
                pytest.approx(p["vector"]["dense"], abs=1e-6),
            ]
            for p in points
            if (said := p["payload"])
        }
        return dict(sql(url, "SELECT document, xmin::text FROM passages"))

    project.ingest(a="[Ida Roe] bakes bread.", b="[Tom Pike] sings.", c="[Ash]", d="[Fir] [Elm]")
    before = synced()
    project.ingest(b="[Tom Pike] repairs diesel engines.")
    project.store.merge("Fir", "Elm")
    project.store.purge("c.md")
    after = synced()
    assert [document for document in after if after[document] == before[document]] == ["docs/a.md"]
    assert synced() == after

    query = str(embed_alone(embedding_model(), "a motor mechanic").tolist())
    nearest = "SELECT document FROM passages ORDER BY embedding <=> %s::vector LIMIT 1"
    assert sql(url, nearest, query) == [("docs/b.md",)]
