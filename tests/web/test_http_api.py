"""The HTTP API, as a team's programs use it."""

import shutil
import threading
from pathlib import Path

import msgspec
import pytest

import sameas
from sameas.operations.catalogue import OPERATIONS
from sameas.operations.operation import Operation
from sameas.web.guard import LARGEST_BODY
from tests.web.team import Team, filled

PUBLIC = {"where": "audience=public"}
WRITES = {
    "add": {"documents": [{"id": "note", "text": "Ida Roe joined Kelpworks Ltd in May."}]},
    "merge": {"survivor": "Halden", "other": "Northwind"},
    "separate": {"one": "Kafka", "other": "Redis"},
    "split": {"entity": "Halden", "documents": ["deal.md"]},
    "rename": {"entity": "Redis", "name": "Valkey"},
    "retype": {"entity": "Redis", "type": "product"},
    "ignore": {"entity": "ZooKeeper"},
    "reject": {"source": "Halden", "type": "USES", "target": "Kafka"},
    "propose_merge": {"left": "Kafka", "right": "Redis", "reason": "One team runs both."},
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    return filled(folder / "wiki.db", folder)


@pytest.fixture
def store(original, tmp_path):
    return sameas.open(shutil.copy(original.name, tmp_path))


@pytest.fixture
def team(store, tmp_path):
    return Team(tmp_path, wiki=store)


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def test_a_route_answers_as_the_library_does(tmp_path, new_store):
    store = filled(new_store() or tmp_path / "wiki.db", tmp_path)
    rex = Team(tmp_path, wiki=store).rex
    for name, arguments in {
        "search": {"query": "coffee"},
        "show": {"entity": "Halden"},
        "neighbours": {"entity": "Halden", "depth": 2, "shared_sentences": True},
        "path": {"start": "Redis", "end": "ZooKeeper"},
        "entities": {"text": "keeper"},
        "documents": {},
        "document": {"id": "cache.md", "start": 1, "length": 30},
        "changes": {"since": 0, "kinds": ["entity", "edge"]},
    }.items():
        wanted = msgspec.json.decode(msgspec.json.encode(getattr(store, name)(**arguments)))
        got = ok(rex.get(f"/api/{name}", params=arguments))
        assert got == ok(rex.post(f"/stores/wiki/api/{name}", json=arguments))
        assert {field: got[field] for field in wanted} == wanted, name
    for name, text in (("show", "entity"), ("document", "id")):
        assert rex.get(f"/api/{name}", params={text: "\0%_\\"}).status_code == 404


@pytest.mark.parametrize(
    ("route", "arguments", "field"),
    [
        ("search", {"query": "Halden coffee"}, "passages"),
        ("entities", {}, "entities"),
        ("documents", {}, "documents"),
        ("show", {"entity": "Halden"}, "relations"),
        ("neighbours", {"entity": "Halden", "depth": 2}, "neighbours"),
    ],
)
def test_pages_add_up_to_the_whole_list(team, route, arguments, field):
    whole = ok(team.rex.get(f"/api/{route}", params=arguments))
    total = len(whole[field])
    assert total > 2
    assert (whole["page"]["totals"][field], whole["page"]["next_offset"]) == (total, None)
    items, offset = [], 0
    while offset is not None:
        page = ok(team.rex.get(f"/api/{route}", params=arguments | {"limit": 2, "offset": offset}))
        assert len(page[field]) == min(2, total - offset)
        assert page["page"]["totals"][field] == total
        items, offset = items + page[field], page["page"]["next_offset"]
    assert items == whole[field]


def test_the_feed_is_followed_by_its_cursor(team, store):
    ids, feed = [], {"cursor": 0, "more": True}
    while feed["more"]:
        feed = ok(team.rex.get("/api/changes", params={"since": feed["cursor"], "limit": 7}))
        ids += [change["id"] for change in feed["changes"]]
    assert ids == [change.id for change in store.changes().changes]


@pytest.mark.parametrize(
    ("route", "arguments"),
    [
        ("search", {"query": "coffee merger"}),
        ("show", {"entity": "Halden"}),
        ("neighbours", {"entity": "Halden"}),
        ("entities", {"text": "night"}),
        ("documents", {}),
        ("search", {"query": "Nightjra"}),
        ("lookup", {"name": "Nightjra"}),
        ("show", {"entity": "Nightjra"}),
        ("path", {"start": "Halden", "end": "Nightjra"}),
    ],
)
def test_a_filter_hides_a_document_even_from_suggestions(team, route, arguments):
    def shows_it(response):
        return "Nightjar" in response.text or "deal.md" in response.text

    assert shows_it(team.rex.get(f"/api/{route}", params=arguments))
    by_get = team.rex.get(f"/api/{route}", params=arguments | PUBLIC)
    in_body = {"filter": {"where": {"audience": "public"}}}
    assert by_get.json() == team.rex.post(f"/api/{route}", json=arguments | in_body).json()
    assert by_get.status_code in (200, 404)
    assert not shows_it(by_get)


def test_a_hidden_document_is_as_absent_as_one_that_never_was(team):
    assert "merger" in ok(team.rex.get("/api/document?id=docs/deal.md"))["text"]
    hidden, absent = (
        team.rex.get("/api/document", params=PUBLIC | {"id": f"docs/{name}.md"})
        for name in ("deal", "none")
    )
    assert (hidden.status_code, hidden.text) == (404, absent.text.replace("none", "deal"))
    recent = ok(team.rex.get("/api/documents?since=2024&source=docs&path=*.md"))["documents"]
    assert [(each["id"], each["date"]) for each in recent] == [("docs/cache.md", "2024-06-01")]


def test_an_unknown_or_ambiguous_name_comes_with_choices(team):
    for route, status in (("show?entity", 404), ("lookup?score=false&name", 200)):
        response = team.rex.get(f"/api/{route}=Kakfa")
        assert (response.status_code, response.json()["suggestions"][0]["name"]) == (
            status,
            "Kafka",
        )
        response = team.rex.get(f"/api/{route}=Mercury")
        assert (response.status_code, len(response.json()["suggestions"])) == (409, 2)


@pytest.mark.parametrize("route", WRITES)
def test_only_a_writer_writes_and_the_token_signs(team, store, route):
    before = store.status()
    assert team.rex.post(f"/api/{route}", json=WRITES[route]).status_code == 403
    assert team.ida.get(f"/api/{route}").status_code == 405
    assert team.ida.post(f"/api/{route}", json=WRITES[route] | {"by": "rex"}).status_code == 400
    assert store.status() == before

    ok(team.ida.post(f"/api/{route}", json=WRITES[route]))
    if route == "add":
        assert ok(team.rex.get("/api/show?entity=Ida Roe"))["documents"] == ["facts/note"]
    else:
        [verdict] = ok(team.rex.get("/api/log"))["verdicts"]
        assert verdict["by"] == "ida"
        ok(team.ida.post("/api/undo", json={"verdict": verdict["id"]}))
        assert store.status().entities == before.entities


@pytest.mark.slow
def test_a_question_is_sent_back_with_its_answer(team, store):
    ok(team.ida.post("/api/propose_merge", json=WRITES["propose_merge"]))
    [question] = ok(team.rex.get("/api/questions?limit=1"))["questions"]
    answer = {"question": question, "reply": "same"}
    ignored = ok(team.ida.post("/api/ignore", json={"entity": "Redis"}))
    assert team.ida.post("/api/answer", json=answer).status_code == 409
    store.undo(ignored["verdict"])
    assert ok(team.ida.post("/api/answer", json=answer))["verdict"] == store.log()[0].id
    assert store.lookup("Redis") == store.lookup("Kafka")


def test_every_route_refuses_a_missing_or_wrong_token_and_every_write_a_readers(team):
    paths = ok(team.rex.get("/api/openapi.json"))["paths"]
    assert set(paths) == {f"/api/{operation.name}" for operation in OPERATIONS}
    others = ["/api/openapi.json", "/api/docs", "/api/stores", "/api/none", "/mcp", "/reconcile"]
    for client in (team.stranger, team.client(team.tokens["ida"][:-1])):
        for path in (*paths, *others):
            for response in (client.get(path), client.post(path, json={})):
                assert (response.status_code, list(response.json())) == (401, ["error"]), path
    writing = [path for path, methods in paths.items() if "get" not in methods]
    assert {f"/api/{name}" for name in (*WRITES, "answer", "undo")} == set(writing)
    for path in (*writing, "/answer", "/undo"):
        assert team.rex.post(path, json={}).status_code == 403, path


@pytest.mark.parametrize(
    ("method", "address", "body", "status", "words"),
    [
        ("GET", "search", None, 400, "missing required field `query`"),
        ("GET", "search?query=a&limit=1001", None, 400, "<= 1000"),
        ("GET", "search?query=a&wehre=a=b", None, 400, "unknown field `wehre`"),
        ("GET", "search?query=a&where=b", None, 400, "KEY=VALUE"),
        ("GET", "search?query=a&since=soon", None, 400, "soon"),
        ("GET", "changes?where=a=b", None, 400, "unknown field `where`"),
        ("POST", "search?where=a=b", b'{"query": "a"}', 400, "none in the URL"),
        ("POST", "search", b'{"query": "a", "filter": {"paths": "x"}}', 400, "`paths`"),
        ("POST", "search", b'{"query": "\xff"}', 400, "not JSON"),
        ("POST", "search", b"[" * 100_000, 400, "not JSON"),
        ("POST", "search", b'{"query": "%s"}' % (b"a" * 10_001), 400, "length <= 10000"),
        ("POST", "add", b'{"documents": [{"id": "a"}]}', 400, "no text"),
        ("POST", "add", b'{"documents": [{"id": "a"}], "weights": "w"}', 400, "`weights`"),
        ("POST", "undo", b"{}", 400, "`verdict`"),
        ("POST", "undo", b'{"verdict": "v0"}', 404, "no verdict"),
        ("GET", "ingest", None, 404, "/api/docs"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_request_is_told_why(team, method, address, body, status, words):
    response = team.ida.request(method, f"/api/{address}", content=body)
    assert response.status_code == status
    assert words in response.json()["error"]


@pytest.mark.parametrize("path", ["/api/add", "/mcp", "/reconcile", "/answer"])
def test_a_body_over_the_limit_is_refused_declared_or_not(team, path):
    declared = team.ida.post(path, content=b"{}", headers={"Content-Length": "9" * 12})
    streamed = team.ida.post(path, content=iter([b" " * LARGEST_BODY, b"{}"]))
    assert (declared.status_code, streamed.status_code) == (413, 413)
    assert "2,000,000 bytes" in streamed.json()["error"]


def test_no_client_names_a_file_of_the_server(team, original):
    file = str(Path(original.name).parent / "docs/deal.md")
    assert original.questions(0, document=file, floor=1) == []  # The library does take a path.
    for response in (
        team.ida.get("/api/document", params={"id": file}),
        team.ida.get("/api/questions", params={"document": file}),
        team.ida.post("/api/split", json={"entity": "Halden", "documents": [file]}),
    ):
        assert response.status_code == 404
    with pytest.raises(TypeError, match="is a path"):
        Operation(sameas.Store.import_ledger).parse({})


def test_a_fault_shows_no_traceback(team, monkeypatch):
    monkeypatch.setattr("sameas.api.documents.document_ids", lambda *_: 1 / 0)
    team.rex._transport.raise_server_exceptions = False
    response = team.rex.get("/api/documents")
    assert (response.status_code, response.json()) == (
        500,
        {"error": "The server failed. Its log says why."},
    )


def test_readers_are_answered_while_many_writers_wait(team, store):
    with team.ida as ida:
        body = WRITES["separate"]
        writers = [
            threading.Thread(target=lambda: ok(ida.post("/api/separate", json=body)))
            for _ in range(45)
        ]
        with store.writing():
            for writer in writers:
                writer.start()
            for _ in range(3):
                assert ok(ida.get("/api/search?query=coffee"))["passages"]
            assert all(writer.is_alive() for writer in writers)
        for writer in writers:
            writer.join()
    assert len(store.log()) == 1


def test_each_store_has_its_own_address_and_a_token_may_open_only_some(store, tmp_path):
    payroll = sameas.open(tmp_path / "payroll.db")
    payroll.add({"id": "pay", "entities": [{"name": "Salaries"}]})
    team = Team(tmp_path, wiki=store, payroll=payroll)
    assert ok(team.rex.get("/stores/payroll/api/entities"))["total"] == 1
    assert ok(team.rex.get("/stores/wiki/api/openapi.json"))["servers"] == [{"url": "/stores/wiki"}]
    assert team.rex.get("/api/entities").status_code == 404
    assert team.rex.get("/stores/wiki").headers["location"] == "/stores/wiki/"

    guest = team.client(team.file.add("guest", stores=["wiki"]))
    assert ok(guest.get("/api/stores")) == {"stores": [{"name": "wiki", "path": "/stores/wiki"}]}
    assert "payroll" not in guest.get("/").text
    key = ok(guest.get("/stores/wiki/reconcile"))["suggest"]["type"]["service_url"][-32:]
    for path in ("/api/entities", "/entities", "/mcp", "/reconcile", f"/reconcile/{key}"):
        assert guest.get(f"/stores/payroll{path}").status_code == 403, path

    for path, status, words in (("/payroll/", 403, "only: wiki"), ("/wikki/", 404, "No page")):
        page = guest.get(f"/stores{path}", headers={"Accept": "text/html"})
        assert (page.status_code, page.headers["content-type"][:9]) == (status, "text/html")
        assert words in page.text


def test_the_tokens_file_is_followed_while_the_server_runs(team):
    assert team.tokens["rex"] not in team.file.path.read_text()
    team.file.revoke("rex")
    assert (team.rex.get("/api/log").status_code, team.ida.get("/api/log").status_code) == (
        401,
        200,
    )
    team.file.path.write_text("[ida")
    assert team.ida.get("/api/log").status_code == 503


def test_a_browser_signs_in_by_a_form_and_never_by_the_address(team):
    browser, own = team.stranger, {"Origin": "http://graph.test"}
    token = {"token": team.tokens["ida"]}
    assert "Sign in" in browser.get("/history", params=token).text
    assert (
        browser.post("/history", data=token, headers={"Origin": "http://other.test"}).status_code
        == 403
    )
    assert not browser.cookies
    for name in ("rex", "ida"):  # The second time, it has a cookie already.
        form = {"token": team.tokens[name]}
        assert browser.post("/history", data=form, headers=own).status_code == 303
    assert browser.get("/history").status_code == 200
    for headers, status in (({}, 401), ({"Origin": "http://other.test"}, 403), (own, 200)):
        assert (
            browser.post("/api/merge", json=WRITES["merge"], headers=headers).status_code == status
        )


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(team, store):
    import schemathesis
    from hypothesis import Phase, given, settings
    from hypothesis import strategies as st
    from schemathesis import GenerationMode

    schema = schemathesis.openapi.from_dict(ok(team.ida.get("/api/openapi.json")))
    schema.validate()
    # Made-up names all end in a 404, so some are changed for names that the store has.
    known = st.sampled_from(["Halden", "Kafka", "Redis", "Mercury", "USES", "docs/cache.md"])
    named = {"entity", "start", "end", "survivor", "one", "other", "left", "right", "id", "target"}
    statuses = set()

    def check(operation, mode):
        @settings(max_examples=8, phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=mode), st.data())
        def run(case, data):
            for part in (case.query, case.body):
                if isinstance(part, dict):
                    for name in sorted(named & part.keys()):
                        if isinstance(part[name], str):
                            part[name] = data.draw(known | st.just(part[name]))
                    # The models have tests of their own.
                    part |= {name: False for name in ("dense", "rerank") if name in part}
                    part.pop("vectors", None)
            sent = case.as_transport_kwargs(base_url="http://graph.test")
            request = {name: sent[name] for name in ("params", "json") if name in sent}
            if len(str(request.get("params"))) > 5000:  # The client refuses so long a URL.
                return
            response = client.request(case.method, sent["url"], **request)
            statuses.add(response.status_code)
            assert response.status_code < 500
            operation.validate_response(response)

        run()

    with team.ida as client:
        for result in schema.get_all_operations():
            for mode in GenerationMode:
                check(result.ok(), mode)
    assert {200, 400, 404} <= statuses
    assert not store.verify().differences
