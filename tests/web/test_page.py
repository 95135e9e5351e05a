"""The link that the real command prints, in a real Chromium."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.sqlite_file, pytest.mark.slow]


@contextmanager
def serving(project, port=0):
    command = [sys.executable, "-m", "sameas", "serve", f"--port={port}"]
    arguments = [*command, "--store", project.store.name]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(arguments, text=True, **pipes) as server:
        try:
            link = next(line for line in server.stdout if "Review at" in line).split()[2]
            yield link
        finally:
            server.send_signal(signal.SIGINT)
        assert link.partition("token=")[2] not in server.stdout.read()
    assert server.returncode == 0


@pytest.fixture
def url(project):
    project.ingest(a="[ferry] and [boat]")
    project.store.propose("ferry", "boat")
    with serving(project) as link:
        yield link


def test_the_link_lets_one_browser_in_and_leaves_no_token_in_sight(project, url, page):
    home, token = url.split("?token=")
    assert page.goto(home).status == 403
    expect(page.locator("h1")).to_have_text("This page needs its link")

    referrers = []
    page.on("request", lambda request: referrers.append(request.headers.get("referer", "")))
    page.goto(url)
    expect(page.locator("h1 bdi").first).to_be_visible()
    assert page.url == home
    assert home in referrers
    assert token not in "".join([*referrers, page.content(), page.evaluate("document.cookie")])

    with serving(project) as second:
        assert page.goto(urljoin(second, "/history")).status == 403
        assert page.goto(second).ok
        assert page.goto(f"{home}history").ok


def test_a_page_left_open_over_a_restart_says_what_to_do(project, page):
    project.ingest(a="[ferry] and [boat]")
    project.store.merge("ferry", "boat")
    with serving(project) as old:
        page.goto(old.replace("/?", "/history?"))
    with serving(project, urlsplit(old).port) as new:
        page.get_by_role("button", name="Undo").press("Enter")
        expect(page.locator("#notice")).to_contain_text("Nothing was recorded. Open the link")
        assert page.goto(old).status == 403
        assert page.goto(new).ok


def test_other_origins_and_hosts_are_refused(project, url):
    address = urlsplit(url).netloc
    verdict = project.store.merge("ferry", "boat").verdict

    connection = HTTPConnection(address)
    connection.request("GET", f"/?{urlsplit(url).query}")
    cookie = connection.getresponse().getheader("Set-Cookie").partition(";")[0]

    def status(method, path, **headers):
        connection = HTTPConnection(address)
        headers["Cookie"] = cookie
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, f'{{"verdict": "{verdict}"}}', headers)
        return connection.getresponse().status

    assert status("GET", "/history") == 200
    assert status("GET", "/history", Host="rebound.example") == 403
    assert status("GET", "/history", Sec_Fetch_Site="cross-site") == 403
    assert status("POST", "/undo") == 403
    assert status("POST", "/undo", Origin="http://other.example") == 403
    assert not project.store.log()[0].statements[0].endswith("undone")
    assert status("POST", "/answer", Origin=f"http://{address}") == 409
    assert status("POST", "/undo", Origin=f"http://{address}") == 200
    assert status("GET", "/entities/none") == 404
    assert status("GET", f"/question?skip={10**30}") == 404
    assert status("GET", f"/near-misses?limit={10**30}") == 404
