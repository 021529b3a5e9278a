"""Windows, Intel Macs and other programs in the same environment, each simulated."""

import json
import mimetypes
import os
import platform
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from balance.engine import compiler
from balance.engine.compiler import cache
from balance.version import __version__
from balance.web.app import make_app
from tests.helpers import ROOT, python

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
CONSTRAINTS = (ROOT / "constraints.txt").read_text().splitlines()


def allowed(lines, package, versions, system="linux", machine="x86_64"):
    """Those of the versions that an installer may take on such a machine."""
    here = {"sys_platform": system, "platform_machine": machine}
    for need in (Requirement(line) for line in lines if not line.startswith("#")):
        if need.name == package and (not need.marker or need.marker.evaluate(here)):
            versions = list(need.specifier.filter(versions))
    return versions


@pytest.mark.parametrize(
    ("system", "machine", "by_pip", "by_make"),
    [
        ("darwin", "x86_64", ["0.62.1"], ["0.62.1"]),
        ("darwin", "arm64", ["0.68.1", "0.69.0"], ["0.68.1"]),
        ("linux", "x86_64", ["0.68.1", "0.69.0"], ["0.68.1"]),
        ("win32", "AMD64", ["0.68.1", "0.69.0"], ["0.68.1"]),
    ],
)
def test_each_machine_gets_a_numba_that_is_built_for_it(system, machine, by_pip, by_make):
    needs, releases = PROJECT["dependencies"], ["0.61.2", "0.62.1", "0.63.0", "0.68.1", "0.69.0"]
    assert allowed(needs, "numba", releases, system, machine) == by_pip
    assert allowed(needs + CONSTRAINTS, "numba", releases, system, machine) == by_make


def test_make_installs_the_newest_tested_numba():
    releases = [f"0.{minor}" for minor in range(60, 100)]
    assert allowed(CONSTRAINTS, "numba", releases) == [compiler.TESTED_NUMBA[-1]]


def test_an_openpyxl_that_refuses_filters_is_not_allowed():
    assert allowed(PROJECT["dependencies"], "openpyxl", ["3.1.2", "3.1.3"]) == ["3.1.3"]


def test_the_version_tells_this_code_from_the_release_that_stored_a_folder():
    """A replay that fails names the version to go back to."""
    stored = json.loads((ROOT / "tests/runs/format-1/manifest.json").read_bytes())
    assert Version(__version__) > Version(stored["versions"]["balance"])


def test_an_intel_mac_is_not_told_to_install_what_does_not_exist(monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    monkeypatch.setattr(sys, "platform", "linux")
    assert 'pip install "numba==0.68.*"' in compiler.choose("", "0.69.0")[1]
    monkeypatch.setattr(sys, "platform", "darwin")
    name, notice = compiler.choose("", "0.62.1")
    assert (name, "Intel Macs" in notice, "pip" in notice) == ("stock", True, False)


def test_another_numba_program_imports_nothing_of_the_package():
    code = (
        "import sys, numba.core.entrypoints as hooks; hooks.init_all(); "
        "print(*(name for name in sys.modules if name.startswith('balance')))"
    )
    assert python("-c", code).stdout.split() == ["balance_numba_hook"]


@pytest.mark.parametrize("protected", ["loops", "loops/play_1"])
def test_a_protected_cache_on_windows_is_given_up_at_once(tmp_path, monkeypatch, protected):
    """Windows refuses each new file there, though `os.access` calls the folder writable."""
    refused, compile_loop = [], cache._load_or_compile
    if compile_loop.__name__ == "skip":
        pytest.skip("--quick has replaced the function under test")

    def guarded(usual):
        def open_file(path, *more, **named):
            if tmp_path / protected in (Path(path), Path(path).parent):
                refused.append(path)
                assert len(refused) == 1, "it tries again"
                raise PermissionError(13, "Access is denied")
            return usual(path, *more, **named)

        return open_file

    windows = SimpleNamespace(**vars(os) | {"name": "nt", "open": guarded(os.open)})
    monkeypatch.setattr("tempfile._os", windows)
    monkeypatch.setattr(Path, "open", guarded(Path.open))
    monkeypatch.setenv("BALANCE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "_uncached", lambda *_: "compiled for this process")
    assert compile_loop(None, (), "play_1", lambda: None) == "compiled for this process"


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("/?token=t", "text/html"),
        ("/static/page.js", "text/javascript"),
        ("/static/page.css", "text/css"),
        ("/library/plotly.js", "text/javascript"),
    ],
)
def test_the_pages_files_keep_their_types_whatever_the_registry_says(monkeypatch, path, kind):
    mimetypes.init()
    for ending in (".html", ".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")
    client = make_app(None, None, "t", 8450).test_client()
    with client.get(path, headers={"Host": "localhost:8450"}) as response:
        assert (response.status_code, response.mimetype) == (200, kind)


@pytest.mark.parametrize(
    ("port", "host", "status"),
    [(80, "127.0.0.1", 200), (80, "localhost", 200), (80, "other", 403), (81, "localhost", 403)],
)
def test_a_browser_leaves_port_80_out_of_the_address(port, host, status):
    client = make_app(None, None, "t", port).test_client()
    headers = {"Host": host, "Origin": f"http://{host}", "X-Token": "t"}
    assert client.get("/api/upload-limit", headers=headers).status_code == status
