"""A real Chromium for each file of tests, and a server for each test."""

import shutil
import socket
from threading import Thread

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from sameas.web.guard import Gate
from sameas.web.server import create_app
from sameas.web.users import User
from tests.conftest import missing


@pytest.fixture(scope="module")
def browser():
    """Playwright holds the thread's event loop, so it must stop before other files' tests."""
    if not (chromium := shutil.which("chromium")):
        missing("needs Chromium: apt-get install chromium, or put chromium on PATH")
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def window(browser):
    return browser.new_context()


@pytest.fixture
def page(window):
    page, faults = window.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on("response", lambda response: response.status >= 500 and faults.append(response))
    yield page
    for tab in window.pages:
        tab.close()
    window.clear_cookies()
    assert faults == []


@pytest.fixture
def visit(project, page):
    """Opens a path of the project's store, which is served under a prefix. Rex may only read."""
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    gate = Gate(port, {"ida": User("ida", may_write=True), "rex": User("rex", may_write=False)})
    app = create_app({"ours": project.store, "theirs": project.store}, gate)
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none"))
    thread = Thread(target=server.run, args=([listener],))
    thread.start()

    def go(path, tab=page, user="ida"):
        joint = "&" if "?" in path else "?"
        return tab.goto(f"http://127.0.0.1:{port}/stores/ours{path}{joint}token={user}")

    yield go
    server.should_exit = True
    thread.join()
