import numpy as np
import pytest

import sameas
from sameas.api import passage_vectors
from sameas.api.export_files import Exported
from sameas.core.errors import SameasError
from sameas.models import embedder
from sameas.models.reranker import load_reranker
from tests.support import Project

pytestmark = pytest.mark.slow

TEXTS = {
    "car": "The automobile would not start, so [Ida] called a mechanic.",
    "bread": "Knead the dough and let it rise overnight. " * 12,
    "sky": "Jupiter has dozens of moons.",
}


@pytest.fixture
def embedded(monkeypatch):
    """The passages that are embedded. The real model still does the work."""
    texts, embed_alone = [], embedder.embed_alone
    monkeypatch.setattr(
        embedder, "embed_alone", lambda model, text: texts.append(text) or embed_alone(model, text)
    )
    return texts


def vectors(store):
    with store.reading() as tx:
        return passage_vectors.as_matrix(
            passage_vectors.dense_vectors(store, tx, Exported(tx).passages)
        )


@pytest.mark.parametrize("texts", [TEXTS, {"car": TEXTS["car"]}])
def test_dense_matches_by_meaning(project, texts):
    project.ingest(**texts)
    assert project.store.search("broken car").passages == []
    assert project.store.search("broken car", dense=True).passages[0].document == "docs/car.md"


def test_a_filter_holds_for_both_models(project):
    project.ingest(**TEXTS)
    options = {"dense": True, "rerank": True, "filter": sameas.Filter(path="!car.md")}
    before = project.store.search("a broken car on the moons", **options)
    project.ingest(car=None)
    assert before.passages
    assert before == project.store.search("a broken car on the moons", **options)


def test_a_change_embeds_only_what_changed_and_unused_vectors_go(project, embedded):
    def embeds(**texts):
        embedded.clear()
        project.ingest(**texts)
        project.store.search("moons", dense=True)
        return len(embedded)

    assert embeds(**TEXTS) == 3
    project.store.rename("Ida", "Ida Roe")
    assert embeds() == 0
    assert embeds(sky="Saturn has rings.") == 1
    assert embeds(sky=TEXTS["sky"]) == 1


def test_vectors_and_rankings_do_not_depend_on_history(project, tmp_path):
    for name, text in TEXTS.items():
        project.ingest(**{name: text})
        vectors(project.store)
    rebuilt = Project(tmp_path / "rebuilt")
    rebuilt.ingest(**TEXTS)
    assert vectors(project.store).tobytes() == vectors(rebuilt.store).tobytes()
    asked = {"query": "planets and baking", "dense": True, "rerank": True}
    assert project.store.search(**asked) == rebuilt.store.search(**asked)


def test_an_open_store_reads_only_the_new_vectors_and_ranks_as_a_new_one(project, monkeypatch):
    project.ingest(**TEXTS)
    project.store.search("moons", dense=True)
    project.ingest(bread=None, art="Monet painted lilies.")
    keyed, vector_key = [], embedder.vector_key
    monkeypatch.setattr(embedder, "vector_key", lambda text: keyed.append(text) or vector_key(text))
    found = project.store.search("flowers in space", dense=True)
    assert len(keyed) == 1
    assert found == sameas.open(project.store.name).search("flowers in space", dense=True)


def test_a_purge_takes_the_vectors_of_a_document_under_its_old_name_too(project):
    project.ingest(a="# Sky\n\nJupiter has dozens of moons.", b=TEXTS["car"])
    vector = vectors(project.store)[0].tobytes()
    project.ingest(a=None, moved="# Sky\n\nJupiter has dozens of moons.")
    project.store.purge("docs/moved.md")
    stored = b"".join(file.read_bytes() for file in project.store.files if file.exists())
    assert vector[:64] not in stored


def test_token_vectors_come_from_the_same_embedder(project):
    project.ingest(sky=TEXTS["sky"])
    with project.store.reading() as tx:
        (tokens,) = passage_vectors._token_vectors(Exported(tx).passages, None)
    pooled = tokens.mean(axis=0)
    assert pooled @ vectors(project.store)[0] / np.linalg.norm(pooled) > 0.95


def test_the_reranker_prefers_an_answer_to_an_echo(project):
    project.ingest(
        answer="Berlin has a population of 3,520,031 people.",
        echo="Many people live to see Berlin museums.",
        other="Many people live long.",
    )

    def lead(**options):
        hits = project.store.search("How many people live in Berlin?", **options).passages
        scores = {hit.document: hit.score for hit in hits}
        return scores["docs/answer.md"] / scores["docs/echo.md"]

    assert lead(rerank=True) > lead() + 0.1


@pytest.mark.parametrize(
    ("query", "read"),
    [
        ("rain", "Rain fell."),
        ("moons", "Jupiter has moons."),
        ("dough", "The dough rose."),
        ("notes", "Rain fell. Jupiter has moons. The dough rose."),
    ],
)
def test_the_reranker_reads_the_sentence_that_matches(project, monkeypatch, query, read):
    project.ingest(z="---\ntitle: Notes\n---\nRain fell. Jupiter has moons. The dough rose.")
    project.ingest(a=TEXTS["car"])
    given = []
    monkeypatch.setattr(load_reranker(), "scores", lambda pairs: given.extend(pairs) or [0.0])
    project.store.search(query, rerank=True)
    assert [(asked, text.strip()) for asked, text in given] == [(query, read)]


def test_the_reranker_takes_texts_of_any_length_and_scores_each_alone():
    pairs = [("moons", TEXTS["sky"]), ("moons " * 600, "dough " * 600)]
    assert load_reranker().scores(pairs)[0] == load_reranker().scores(pairs[:1])[0] > 0


def test_a_missing_reranker_is_explained(tmp_path):
    with pytest.raises(SameasError, match=r"no such folder.*without --rerank"):
        load_reranker(str(tmp_path / "absent"))
