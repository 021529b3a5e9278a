"""A real server in a folder of its own, and a browser for it."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
import uuid

import pytest

from balance.web.live import LiveRun
from tests.helpers import ROOT
from tests.web.desk import Desk

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE = 180  # seconds, since a game may have to be compiled
# The server's games give way to all other work, so beside other tests they would hardly be played.
_AT_FULL_PRIORITY = "import balance.web.jobs as jobs; jobs._NICENESS = 0; import balance.__main__"


class Server:
    def __init__(self, folder, *words):
        self.folder, self._words, self.port = folder, words, 0
        self.start()

    def start(self):
        """On the same port as before."""
        command = ["serve", *self._words, "--port", str(self.port), "--no-browser"]
        self.process = subprocess.Popen(
            [sys.executable, "-c", _AT_FULL_PRIORITY, *command],
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": str(ROOT)},
            stdout=subprocess.PIPE,
            text=True,
        )
        found = re.search(r"(http://127.0.0.1:(\d+))/\?token=(\S+)", self.process.stdout.readline())
        self.address, self.origin, self.port, self.token = (
            found[0],
            found[1],
            int(found[2]),
            found[3],
        )

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        self.process.wait()
        self.process.stdout.close()  # idle workers may hold its other end for minutes

    def send(self, method, path, body=None, **headers):
        """Returns the status and the content."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"X-Token": self.token, "Content-Type": "application/json", **headers}
        request = urllib.request.Request(self.origin + path, data, headers, method=method)
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            is_json = response.headers.get_content_type() == "application/json"
            return response.status, json.load(response) if is_json else response.read()

    def ask(self, method, path, body=None):
        status, content = self.send(method, f"/api/{path}", body)
        assert status == 200, content
        return content

    def open(self, start, rules=(), **seating):
        """A tab with few games and no follow-ups."""
        tab = self.ask("POST", "tabs", {"start": start})
        for name, value in {"games": 600, "panel": False, "remedy": False, **seating}.items():
            tab = self.edit(tab, "seating", name=name, value=value)
        return self.set(tab, **dict(rules))

    def edit(self, tab, kind, **fields):
        edit = {"id": uuid.uuid4().hex, "kind": kind, **fields}
        return self.ask("POST", f"tabs/{tab['tab']}/edits", edit)

    def set(self, tab, **rules):
        for name, value in rules.items():
            tab = self.edit(tab, "rule", name=name, value=value)
        return tab

    def watch(self, tab, until=lambda live: not live["status"]["is_running"]):
        """Every state of the tab up to the one that is waited for."""
        states, deadline = [], time.monotonic() + PATIENCE
        while not states or not until(states[-1]):
            assert time.monotonic() < deadline, states[-1]
            states.append(self.ask("GET", f"tabs/{tab['tab']}/live"))
            time.sleep(0.05)
        return states

    def final(self, tab):
        live = self.watch(tab)[-1]
        assert not live["status"]["error"]
        return live["shown"]


@pytest.fixture
def desk_for(tmp_path, monkeypatch):
    (tmp_path / "inside").mkdir()
    monkeypatch.chdir(tmp_path / "inside")
    monkeypatch.setattr(LiveRun, "launch", lambda run: None)
    return Desk


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared, since it takes seconds to start. Each test has tabs of its own."""
    folder = tmp_path_factory.mktemp("served") / "inside"
    folder.mkdir()
    running = Server(folder)
    yield running
    running.stop()


@pytest.fixture
def own_server(tmp_path):
    started = []

    def start(*words):
        started.append(Server(tmp_path, *words))
        return started[-1]

    yield start
    for running in started:
        if running.process.returncode is None:
            running.stop()


@pytest.fixture(scope="module")
def browser():
    found = os.environ.get("BALANCE_BROWSER") or next(
        filter(None, map(shutil.which, _BROWSERS)), ""
    )
    if not found:
        pytest.skip("no browser: install Chromium, or set BALANCE_BROWSER, to test the live page")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        # Without a graphics card, Chromium would emulate one.
        launched = playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Opens a page. It must raise no error, and fetch nothing from elsewhere."""
    size, permissions = {"width": 1300, "height": 900}, ["clipboard-read", "clipboard-write"]
    context, faults = browser.new_context(viewport=size, permissions=permissions), []

    def open_page(server):
        page = context.new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "request",
            lambda r: r.url.startswith((server.origin, "blob:", "data:")) or faults.append(r.url),
        )
        page.goto(server.address)
        return page

    yield open_page
    context.close()
    assert faults == []
