import sys

import pytest
from click.testing import CliRunner
from hypothesis import settings

from balance import checking_findings, games
from balance.cli import main
from tests import stall as stall_game
from tests import toys

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.register_profile("long", settings.get_profile("quick"), max_examples=5000)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption(
        "--update-playthroughs",
        action="store_true",
        help="Store each game's narrated playthrough again, after raising its rules version.",
    )
    parser.addoption("--runs", type=int, default=30, help="Runs for each rate of false alarms.")


def pytest_collection_modifyitems(items):
    """Slow tests go first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: not item.get_closest_marker("slow"))


@pytest.fixture(autouse=True)
def _no_panel_unless_asked(request, monkeypatch):
    """It would add seconds to every test that writes a report."""
    if not request.node.get_closest_marker("panel"):
        play = checking_findings.ask_the_panel
        monkeypatch.setattr(
            checking_findings,
            "ask_the_panel",
            lambda study, *more: study.panel and play(study, *more),
        )


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs `balance` with the given words, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def dice(monkeypatch):
    """Puts the toy game of `tests.toys` into the registry, and gives its name."""
    monkeypatch.setitem(games._PACKAGES, "dice", "dice")
    monkeypatch.setitem(sys.modules, "balance.games.dice", toys)
    return "dice"


@pytest.fixture
def stall(monkeypatch):
    """The same for the toy game of `tests.stall`."""
    monkeypatch.setitem(games._PACKAGES, "stall", "stall")
    monkeypatch.setitem(sys.modules, "balance.games.stall", stall_game)
    return "stall"
