"""No route answers without the token."""

import pytest
from fastapi.testclient import TestClient

from sameas.web.app import create_pages
from sameas.web.guard import Gate
from sameas.web.server import create_app
from sameas.web.users import User

pytestmark = pytest.mark.sqlite_file

ORIGIN, TOKEN = "http://127.0.0.1:8765", "0123abcd" * 6


@pytest.fixture
def client(project):
    project.ingest(a="[Quillbase] and [ferry]")
    app = create_app({"": project.store}, Gate(8765, {TOKEN: User(None, True)}))
    return TestClient(app, ORIGIN, headers={"Origin": ORIGIN}, follow_redirects=False)


@pytest.mark.parametrize("guess", ["", TOKEN[:-1], TOKEN + "0", "é"])
def test_every_route_needs_the_token(project, client, guess):
    routes = [route for route in create_pages(project.store).routes if route.path != "/static"]
    known = [(method, route.path) for route in routes for method in route.methods]
    assert ("POST", "/answer") in known
    cookie = {"Cookie": f"sameas-8765={guess}".encode()}
    for method, path in [*known, ("GET", "/static/page.js"), ("GET", "/none"), ("HEAD", "/")]:
        response = client.request(method, path, params={"token": guess}, headers=cookie)
        assert response.status_code == 403, path
        assert "set-cookie" not in response.headers
        assert "Quillbase" not in response.text
        assert TOKEN not in response.text


def test_the_link_is_exchanged_for_a_cookie(client):
    response = client.get("/entities", params={"q": "quill", "token": TOKEN})
    assert response.headers["location"] == f"{ORIGIN}/entities?q=quill"
    flags = set(response.headers["set-cookie"].split("; "))
    assert {f"sameas-8765={TOKEN}", "HttpOnly", "SameSite=strict"} <= flags
    assert "Quillbase" in client.get(response.headers["location"]).text


def test_the_token_lifts_no_other_guard(client):
    for headers in ({"Host": "rebound.example"}, {"Sec-Fetch-Site": "cross-site"}):
        response = client.get("/", params={"token": TOKEN}, headers=headers)
        assert response.status_code == 403
        assert "set-cookie" not in response.headers


def test_the_redirect_stays_on_this_server(client):
    response = client.get(f"{ORIGIN}//other.example/?token={TOKEN}")
    assert response.headers["location"].startswith(f"{ORIGIN}/")
