"""The Reconciliation API, asked as OpenRefine asks it: with no header, and from another origin."""

import json

import pytest

from tests.web.team import MARKUP, Team, filled

REFINE = {"Origin": "http://127.0.0.1:3333", "Sec-Fetch-Site": "cross-site"}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reconcile")
    return filled(folder / "wiki.db", folder)


@pytest.fixture
def team(store, tmp_path):
    return Team(tmp_path, wiki=store)


@pytest.fixture
def endpoint(team):
    page = team.rex.get("/stores/wiki/reconcile", headers={"Accept": "text/html"}).text
    return page.partition('id="endpoint">')[2].partition("<")[0]


def test_the_manifest_leads_to_suggestions_a_preview_and_a_page(team, store, endpoint):
    response = team.stranger.get(endpoint, headers=REFINE)
    assert response.headers["access-control-allow-origin"] == "*"
    manifest = response.json()
    assert manifest == team.rex.get("/stores/wiki/reconcile").json()
    assert manifest["versions"] == ["0.2"]
    assert {"id": "person", "name": "person"} in manifest["defaultTypes"]

    def suggested(kind, **query):
        url = "{service_url}{service_path}".format_map(manifest["suggest"][kind])
        return [each["name"] for each in team.stranger.get(url, params=query).json()["result"]]

    assert suggested("entity", prefix="North", spell="always", type="") == ["Northwind"]
    assert suggested("entity", prefix="North", cursor=1) == []
    assert suggested("type", prefix="Pers") == ["person"]

    id = store.lookup("Northwind").id
    preview = team.stranger.get(manifest["preview"]["url"].replace("{{id}}", id), headers=REFINE)
    assert "brews coffee &lt;img" in preview.text
    assert MARKUP not in preview.text
    assert "frame-ancestors" not in preview.headers["content-security-policy"]
    view = manifest["view"]["url"].replace("{{id}}", id)
    assert view == manifest["identifierSpace"] + id
    followed = {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"}
    assert "Northwind" in team.rex.get(view, headers=followed).text


def test_only_a_sure_name_is_a_match(team, store, endpoint):
    properties = [{"pid": "city", "v": "Oslo"}, {"pid": "owner", "v": {"id": "e1", "name": "Ida"}}]
    queries = {
        "q0": {
            "query": "HALDEN",
            "type": "company",
            "type_strict": "should",
            "properties": properties,
        },
        "q1": {"query": "Mercury", "limit": 3},
        "q2": {"query": "Mercury", "type": ["place"]},
        "q3": {"query": "Keeper", "limit": 1},
        "q4": {"query": store.lookup("Redis").id},
        "q5": {"query": "Zanzibar"},
        "q6": {"properties": properties},
        "q7": {"query": "long " * 5000},
    }
    before = store.status()
    results = team.stranger.post(endpoint, data={"queries": json.dumps(queries)}).json()
    assert {
        id: [(c["name"], c["match"]) for c in found["result"]] for id, found in results.items()
    } == {
        "q0": [("Halden", True)],
        "q1": [("Mercury", False), ("Mercury", False)],
        "q2": [("Mercury", True), ("Mercury", False)],
        "q3": [("ZooKeeper", False)],
        "q4": [("Redis", True)],
        "q5": [],
        "q6": [],
        "q7": [],
    }
    sure, other = results["q2"]["result"]
    assert sure["id"] == store.lookup("Mercury", "place").id
    assert sure["score"] == 100 > other["score"]
    by_get = team.stranger.get(endpoint, params={"queries": json.dumps({"q0": queries["q0"]})})
    assert by_get.json() == {"q0": results["q0"]}
    assert store.status() == before


@pytest.mark.parametrize(
    ("queries", "status"),
    [("", 400), ("{", 400), ("[]", 400), ('{"q": {"query": 1}}', 400), (None, 413)],
)
def test_a_bad_batch_is_told_why(team, endpoint, queries, status):
    many = json.dumps({f"q{at}": {"query": "a"} for at in range(51)})
    response = team.stranger.post(endpoint, data={"queries": many if queries is None else queries})
    assert (response.status_code, list(response.json())) == (status, ["error"])


def test_the_key_opens_nothing_else_and_ends_with_its_token(team, endpoint):
    key = endpoint.rpartition("/")[2]
    assert key not in team.tokens["rex"]
    assert team.client(key).get("/api/entities").status_code == 401
    for url in (endpoint[:-1], "/reconcile/", "/reconcile", "/api/entities"):
        response = team.rex.get(url, headers=REFINE)
        assert response.status_code in (401, 403), url
        assert "access-control-allow-origin" not in response.headers
    team.file.revoke("rex")
    assert team.stranger.get(endpoint).status_code == 401
