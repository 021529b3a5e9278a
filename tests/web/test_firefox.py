"""The live page in Firefox, which is driven by WebDriver BiDi, since Playwright needs its own."""

import json
import re
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

from tests.web.conftest import PATIENCE

ENTER, TAB, DOWN, CONTROL = "\ue006", "\ue004", "\ue015", "\ue009"


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self._ask("session.new", capabilities={})
        self._context = self._ask("browsingContext.create", type="tab")["context"]

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]

    def go_to(self, url):
        self._ask("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def find(self, selector, text=""):
        """Waits until an element has this text, and returns it."""
        script = f"[...document.querySelectorAll({selector!r})].find((one) => "
        script += f"one.checkVisibility() && one.textContent.includes({text!r}))"
        deadline, target = time.monotonic() + PATIENCE, {"context": self._context}
        while True:
            found = self._ask(
                "script.evaluate", expression=script, target=target, awaitPromise=False
            )
            if found["result"]["type"] == "node":
                return {"sharedId": found["result"]["sharedId"]}
            assert time.monotonic() < deadline, (selector, text)
            time.sleep(0.1)

    def click(self, selector, text=""):
        origin = {"type": "element", "element": self.find(selector, text)}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *presses])

    def type(self, keys, holding=""):
        steps = [(kind, key) for key in keys for kind in ("keyDown", "keyUp")]
        steps = [("keyDown", holding), *steps, ("keyUp", holding)] if holding else steps
        self._act("key", [{"type": kind, "value": key} for kind, key in steps])

    def _act(self, kind, actions):
        sources = [{"type": kind, "id": kind, "actions": actions}]
        self._ask("input.performActions", context=self._context, actions=sources)


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    flags = ["--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port=0"]
    with subprocess.Popen([program, *flags], stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(m[0] for line in process.stderr if (m := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


@pytest.mark.slow
def test_a_table_is_edited_played_and_undone_after_a_reload(firefox, server):
    version = server.open("draft")["version"]
    firefox.go_to(server.address)
    firefox.find("#charts .main-svg")
    firefox.click("[role=tab]", "Tables")
    firefox.click("#grid td", "Mill")
    firefox.type(f"Forge{TAB}11{ENTER}")
    firefox.type(TAB)  # Enter has led back to the column of names
    firefox.type("c", holding=CONTROL)  # the Tower's 8 copies
    firefox.type(DOWN)
    firefox.type("v", holding=CONTROL)
    firefox.find("#version-title", "Palace, copies 8")
    firefox.find("#grid thead", f"in version {version + 3}")
    firefox.go_to(server.address)
    firefox.find("#version", f"Version {version + 3}")
    firefox.click("[role=tab]", "Tables")
    firefox.find("#grid tr", "Forge11")
    firefox.type("zzz", holding=CONTROL)
    firefox.find("#grid tr", "Mill10")
