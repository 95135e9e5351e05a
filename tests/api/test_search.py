import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import sameas
from sameas.api.search import read_queries
from sameas.core.errors import SameasError
from sameas.search.indexing import IndexUpdate
from tests.support import Project, command

FILMS = {
    "film": "# Winter Harbour\n\nA film of 1961, directed by [Ida Roe].",
    "director": "# Ida Roe (artist)\n\nShe grew up in Tartu, and painted.",
    "decoy": "# Festivals\n\nWhere a film director was born matters to no winter festival.",
    "other": "# Bread\n\nFlour, water and salt.",
}


def found(store, query, **options):
    passages = store.search(query, **options).passages
    return [hit.document.removeprefix("docs/").removesuffix(".md") for hit in passages]


def test_a_hop_reaches_a_passage_that_shares_no_word_with_the_query(project):
    project.ingest(**FILMS)
    hits = project.store.search("Where was the director of Winter Harbour born?").passages
    assert [(hit.title, hit.via and hit.via.name) for hit in hits] == [
        ("Winter Harbour", None),
        ("Ida Roe (artist)", "Ida Roe"),
        ("Festivals", None),
    ]
    assert hits[0].text == FILMS["film"][hits[0].start : hits[0].end]


def test_each_clause_gets_its_passage(project):
    tariffs = {f"t{n}": f"Steel import tariffs rose sharply again, quarter {n}." for n in range(5)}
    project.ingest(
        **tariffs, bees="Honey bees swarmed.", **{f"b{n}": f"Bees {n}" for n in range(9)}
    )
    query = "Steel import tariffs rose sharply again each quarter, while honey bees swarmed"
    assert "bees" in found(project.store, query, limit=5)


def test_any_alias_finds_all_the_entitys_passages_first(project):
    project.ingest(
        a="[IBM] raised its revenue.",
        b="[Big Blue] makes mainframes.",
        c="[Who] is a nickname too.",
        decoy="A big blue whale: big, blue, big and blue.",
        rival="Oracle raised its revenue.",
    )
    assert "a" not in found(project.store, "Big Blue")
    project.store.merge("IBM", "Big Blue")
    project.store.merge("IBM", "Who")
    for alias in ("IBM", "big blue", "WHO"):
        assert set(found(project.store, alias, limit=3)) == {"a", "b", "c"}
    ranked = found(project.store, "Big Blue revenue")
    assert ranked.index("a") < ranked.index("rival")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("北京的大学", "zh"),
        ("タワー", "ja"),
        ("서울", "ko"),
        ("МОСКВА", "ru"),
        ("กรุงเทพ", "th"),
        ("القاهره", "ar"),
    ],
)
def test_queries_in_other_scripts(project, query, expected):
    project.ingest(
        zh="清华大学位于北京市海淀区。",
        ja="東京タワーは港区にあります。",
        ko="서울은 한국의 수도입니다.",
        ru="Москва стоит на реке.",
        th="กรุงเทพมหานครเป็นเมืองหลวง",
        ar="القاهرة مدينة كبيرة.",
    )
    assert found(project.store, query)[0] == expected


def test_an_updated_store_ranks_exactly_as_a_rebuilt_one(project, tmp_path):
    twins = dict.fromkeys("zyx", "[Ida Roe] uses [Oil Paint].")
    project.ingest(**twins, gone="Ida painted a winter film.", film="An early draft.")
    assert "gone" in found(project.store, "winter")
    ledger = project.ledger()
    project.ingest(**FILMS, w=twins["x"], gone=None)
    rebuilt = Project(tmp_path / "rebuilt")
    rebuilt.store.import_ledger(ledger)
    rebuilt.ingest(**FILMS, **twins, w=twins["x"])

    for query in ("winter", "Ida Roe", "Who directed Winter Harbour, and who uses oil paint?"):
        assert project.store.search(query) == rebuilt.store.search(query)
    assert found(project.store, "oil", limit=4) == ["w", "x", "y", "z"]


def test_a_version_is_indexed_once(project, monkeypatch):
    project.ingest(**FILMS)
    first = project.store.search("Winter Harbour")
    monkeypatch.setattr(IndexUpdate, "add", None)
    assert sameas.open(project.store.name).search("Winter Harbour") == first


@pytest.mark.parametrize("query", ["zebra", "the of", "?!", "\udcff", "' OR 1=1 --"])
def test_a_query_may_match_nothing(project, query):
    project.ingest(**FILMS)
    assert found(project.store, query) == []


def test_a_hit_has_its_ids_and_what_its_document_says_of_itself(project):
    front = "---\nowner: night-shift\ntags: [cron, Oslo]\ndate: 4 May 2021\n---\n"
    project.ingest(a=front + "[Acme] runs jobs.", b="The shift ends.")
    hit = project.store.search("night-shift").passages[0]
    row = next(row for row in project.records("passages") if row["document"] == "docs/a.md")
    assert (hit.id, hit.entity_ids) == (row["id"], (project.store.show("Acme").id,))
    assert (hit.metadata["tags"], hit.date) == ("cron, Oslo", "2021-05-04")


def test_an_identifier_is_found_whole_and_by_its_words(project):
    project.ingest(a="Set `idleSocketTimeout`.", b="Set `idle_socket_timeout`.", c="Set it.")
    assert set(found(project.store, "socket timeout")) == {"a", "b"}
    assert found(project.store, "idleSocketTimeout") == ["a", "b"]


@pytest.mark.parametrize(
    ("query", "better", "worse"),
    [
        ("firm lawsuit", "The firm faces litigation.", "The firm faces winter."),
        ("error budget", "An error budget caps risk.", "A budget error caps risk."),
        ("red kite", "Rain fell. A kite was red.", "A kite fell. Rain was red."),
    ],
    ids=["related-word", "phrase", "one-sentence"],
)
def test_the_best_passages_are_read_closely(project, query, better, worse):
    project.ingest(a=worse, z=better)
    assert found(project.store, query) == ["z", "a"]


def test_a_hop_prefers_the_entity_of_an_edge(project):
    project.ingest(
        seed="[Gateway] uses [Zinc]. It hums near [Amber].",
        a="# Amber\n\nSoft.",
        z="# Zinc\n\nHard.",
    )
    assert found(project.store, "hums") == ["seed", "z", "a"]


def test_a_longer_list_goes_on_from_a_shorter_one(project):
    project.store.add([{"id": n, "text": "Steel. " + "Iron. " * (n % 9)} for n in range(120)])
    everything = project.store.search("steel", limit=500)
    assert everything.total == len(everything.passages) == 120
    for limit in 1, 15, 100:
        assert project.store.search("steel", limit=limit).passages == everything.passages[:limit]


def test_threads_share_one_update_and_get_what_one_thread_gets(project, monkeypatch):
    project.ingest(**FILMS)
    queries = ["Winter Harbour", "Who directed the film?", "bread", "Ida Roe"] * 6
    added, add = [], IndexUpdate.add
    monkeypatch.setattr(IndexUpdate, "add", lambda *given: added.append(add(*given)))
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(project.store.search, queries))
    assert together == list(map(sameas.open(project.store.name).search, queries))
    assert len(added) == 1


def test_refusals(project):
    project.store.resolve([{"name": "Acme", "city": "Oslo"}], source="firms")
    with pytest.raises(SameasError, match=r"no text to search.*sameas show"):
        project.store.search("Acme")
    with pytest.raises(SameasError, match="empty"):
        project.store.search(" ")
    with pytest.raises(SameasError, match="shorter"):
        project.store.search("Acme " * 3000)
    with pytest.raises(SameasError, match="1 or more"):
        project.store.search("Acme", limit=0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"query": "a"}\n\n{"question": "b"}', "no query in line 3"),
        (b'{"query": 7}', "no query in line 1"),
        (b"Who runs Acme?", "line 1"),
        (b"\xff\xfe{", "UTF-8"),
    ],
)
def test_a_bad_file_of_queries_is_refused(tmp_path, content, cause):
    (tmp_path / "queries").write_bytes(content)
    with pytest.raises(SameasError, match=cause):
        read_queries(tmp_path / "queries")


@pytest.mark.sqlite_file
def test_the_command_answers_a_file_line_by_line(project):
    project.ingest(**FILMS)
    (project.root / "q.txt").write_text('\ufeff{"query": "flour "}\r\n{"query": "zebra"}\r\n')
    done = command("search", "--queries", "q.txt", "--limit", 1, cwd=project.root)
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["query"], first["passages"][0]["document"]) == ("flour ", "docs/other.md")
    assert second == {"query": "zebra", "passages": [], "total": 0, "suggestions": []}
    assert command("search", cwd=project.root).returncode == 2
