"""`serve --host` and `tokens`, as commands, with a real MCP client and a real browser."""

import asyncio
import os
import shutil
import signal
import stat
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

import sameas
from sameas.cli import app
from tests.conftest import missing
from tests.web.team import filled


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def test_a_token_is_shown_once_and_kept_as_a_hash(tmp_path):
    file = "--tokens", tmp_path / "tokens.toml"
    token = run("tokens", "add", "Ida Roe", "--write", *file).strip()
    run("tokens", "add", "wiki.bot", "--only", "wiki", *file)
    assert token not in file[1].read_text()
    assert stat.S_IMODE(file[1].stat().st_mode) == 0o600
    assert run("tokens", "list", *file).split() == [
        "Ida",
        "Roe",
        "write",
        "every",
        "store",
        "wiki.bot",
        "read",
        "wiki",
    ]
    with pytest.raises(sameas.SameasError, match="has a token"):
        run("tokens", "add", "Ida Roe", *file)
    run("tokens", "revoke", "Ida Roe", *file)
    assert "Ida" not in run("tokens", "list", *file)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("serve --host 127.0.0.2", "needs tokens"),
        ("serve --tokens none.toml", "sameas tokens add"),
        ("serve --tokens empty.toml", "has no tokens"),
        ("serve --tokens other.toml", "not a file of tokens"),
        ("serve --tokens empty.toml --by ida", "names its own author"),
        ("serve --store a/wiki.db --store b/wiki.db", "NAME=STORE"),
        ("serve --store wiki=none.db", "no store at none.db"),
        ("tokens add ida --tokens other.toml", "not a file of tokens"),
    ],
)
def test_a_wrong_start_is_refused(tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.toml").touch()
    (tmp_path / "other.toml").write_text('ida = "pasted-secret"')
    with pytest.raises(sameas.SameasError, match=words) as refusal:
        run(*arguments.split())
    assert "pasted-secret" not in str(refusal.value)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    store, file = filled(folder / "wiki.db", folder), folder / "tokens.toml"
    shutil.copy(store.name, folder / "second.db")
    ida = run("tokens", "add", "ida", "--write", "--tokens", file).strip()
    rex = run("tokens", "add", "rex", "--tokens", file).strip()
    options = "--host 127.0.0.2 --port 0 --tokens tokens.toml --store wiki.db --store hr=second.db"
    command = [sys.executable, "-m", "sameas", "serve", *options.split(), "--workers=2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as process:
        try:
            url = next(line for line in process.stdout if "Review at" in line).split()[2]
            yield SimpleNamespace(url=url, store=store, ida=ida, rex=rex, pid=process.pid)
        finally:
            process.send_signal(signal.SIGINT)
        # Reading ends only when every worker has gone, and so closed its end of the pipe.
        output = url + process.stdout.read()
    assert process.returncode == 0
    assert not any(word in output for word in (ida, rex, "token=", "/reconcile/", "Traceback"))


@pytest.mark.slow
def test_a_worker_that_dies_is_replaced(server):
    import httpx2
    import psutil

    def workers():
        children = psutil.Process(server.pid).children()
        lines = ((child.pid, child.as_dict(["cmdline"])["cmdline"] or ()) for child in children)
        return {pid for pid, words in lines if "--multiprocessing-fork" in words}

    [first] = workers()
    psutil.Process(first).kill()
    psutil.Process(first).wait(60)
    deadline = time.monotonic() + 60
    while not workers() and time.monotonic() < deadline:
        time.sleep(0.1)
    os.kill(server.pid, signal.SIGSTOP)  # So that only the new worker can answer.
    try:
        headers = {"Authorization": f"Bearer {server.rex}"}
        reply = httpx2.get(f"{server.url}api/stores", headers=headers, trust_env=False, timeout=60)
    finally:
        os.kill(server.pid, signal.SIGCONT)
    assert reply.status_code == 200


@pytest.mark.slow
def test_an_assistant_has_its_tokens_rights_over_http(server):
    from httpx2 import AsyncClient
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client

    async def session(token):
        http = AsyncClient(
            headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60
        )
        transport = streamable_http_client(f"{server.url}stores/wiki/mcp", http_client=http)
        async with http, Client(transport) as client:
            tools = {tool.name for tool in (await client.list_tools()).tools}
            found = await client.call_tool("search", {"query": "sessions"})
            assert found.structured_content["passages"][0]["document"] == "docs/cache.md"
            proposal = {"left": "Kafka", "right": "Redis", "reason": "One team runs both."}
            refused = (await client.call_tool("propose_merge", proposal)).is_error
            return "propose_merge" in tools, refused, [each.by for each in server.store.log()]

    assert asyncio.run(session(server.rex)) == (False, True, [])
    assert asyncio.run(session(server.ida)) == (True, False, ["ida"])


@pytest.mark.slow
def test_a_browser_signs_in_tries_the_api_and_reconciles_from_another_site(server, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := shutil.which("chromium")):
        missing("needs Chromium: apt-get install chromium, or put chromium on PATH")
    elsewhere = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=elsewhere.serve_forever, daemon=True).start()
    with elsewhere, sync_playwright() as playwright:
        page, asked, errors = (
            playwright.chromium.launch(executable_path=chromium).new_page(),
            [],
            [],
        )
        expect.set_options(timeout=30_000)
        page.on("request", lambda request: asked.append(request.url))
        page.goto(server.url)
        for token in ("wrong", server.rex):
            page.get_by_label("Token").fill(token)
            page.get_by_role("button", name="Sign in").click()
            expect(page.get_by_role("alert")).to_have_count(int(token == "wrong"))
        expect(page.get_by_role("link")).to_have_text(["wiki", "hr"])

        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.goto(f"{server.url}stores/hr/api/docs#/Read/search")
        page.get_by_role("button", name="Try it out").click()
        page.get_by_placeholder("query").fill("sessions")
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text("docs/cache.md")
        assert errors == []
        assert all(url.startswith((server.url, "data:")) and server.rex not in url for url in asked)

        page.goto(f"{server.url}stores/hr/reconcile")
        endpoint = page.locator("#endpoint").inner_text()
        page.goto(f"http://127.0.0.1:{elsewhere.server_port}/")
        read = "([url, credentials]) => fetch(url, {credentials}).then(r => r.json(), () => null)"
        manifest = page.evaluate(read, [endpoint, "omit"])
        for path in ("reconcile", "api/entities"):
            assert page.evaluate(read, [f"{server.url}stores/hr/{path}", "include"]) is None
        id = server.store.lookup("Northwind").id
        preview, view = (
            manifest[each]["url"].replace("{{id}}", id) for each in ("preview", "view")
        )
        page.set_content(f'<iframe src="{preview}"></iframe><a href="{view}">view</a>')
        expect(page.frame_locator("iframe").locator("q")).to_contain_text("brews coffee <img")
        page.get_by_role("link", name="view").click()
        page.get_by_role("link", name="go on").click()
        expect(page.locator("h1")).to_contain_text("Northwind")
        elsewhere.shutdown()
