import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from hypothesis import settings

from balance import games
from balance.api import follow_ups
from balance.charts.files import figure_of
from balance.cli import main
from balance.experiments import compiling
from balance.plugins.loading import _game_with
from balance.questions.tuning import present
from balance.runs.trial import keeping_the_process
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
    parser.addoption(
        "--quick", action="store_true", help="Skip every test that needs a compiled loop."
    )
    parser.addoption("--runs", type=int, default=30, help="Runs for each rate of false alarms.")


def pytest_collection_modifyitems(config, items):
    """Slow tests go first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: not item.get_closest_marker("slow"))
    if config.getoption("--quick"):
        items[:] = [
            item
            for item in items
            if not item.get_closest_marker("slow") and item.path.parent.name != "web"
        ]


@pytest.fixture(scope="session", autouse=True)
def _one_process_for_trials():
    with keeping_the_process():
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_compiling_if_quick(request):
    def skip(*_, **__):
        pytest.skip("it needs a compiled loop or a new process")

    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("--quick"):
            patch.setattr("balance.engine.compiler.cache._load_or_compile", skip)
            patch.setattr("balance.runs.describing.fingerprint", skip)  # a run's first step
            patch.setattr("balance.system.processes._command", skip)
            patch.setattr("tests.helpers.subprocess", SimpleNamespace(run=skip))
        yield


@pytest.fixture(autouse=True)
def _no_skills_or_remedy_unless_asked(request, monkeypatch):
    """They would add seconds to every test that writes a report."""
    if not request.node.get_closest_marker("panel"):
        follow_up = follow_ups.follow_up

        def with_fewer(store, options):
            store.study = replace(store.study, panel=bool(store.study.panel), remedy=False)
            return follow_up(store, options)

        monkeypatch.setattr(follow_ups, "follow_up", with_fewer)
        monkeypatch.setattr(compiling, "experts_for", lambda study: [])
        monkeypatch.setattr(present, "_has_a_panel", lambda study: bool(study.panel))


@pytest.fixture(autouse=True)
def _no_pixels_unless_asked(request, monkeypatch):
    """A report's pictures are drawn, so a mistake in one shows, but they do not become PNGs."""

    def without_pixels(picture):
        figure_of(picture)
        return picture.caption.encode(), set()

    if not (request.node.get_closest_marker("pixels") or request.path.parent.name == "report"):
        monkeypatch.setattr("balance.report.writing.render_checked", without_pixels)


@pytest.fixture
def _no_pictures(_no_pixels_unless_asked, monkeypatch):
    """A report's pictures are not even drawn, for tests in which only their files matter."""
    monkeypatch.setattr(
        "balance.report.writing.render_checked", lambda picture: (picture.caption.encode(), set())
    )


@pytest.fixture
def _no_trial(monkeypatch):
    """Plugins run without their trial, which would compile each of them a second time."""
    for module in ("main_run", "side_runs", "levers", "models"):
        monkeypatch.setattr(f"balance.experiments.{module}.try_plugins", lambda *_: None)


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
def change_dice(dice, monkeypatch):
    """Changes the toy for one test. Games are cached by name, so the cache must forget it."""

    def change(**changes):
        monkeypatch.setattr(toys, "GAME", replace(toys.GAME, **changes))
        _game_with.cache_clear()

    yield change
    _game_with.cache_clear()


@pytest.fixture
def stall(monkeypatch):
    """The same for the toy game of `tests.stall`."""
    monkeypatch.setitem(games._PACKAGES, "stall", "stall")
    monkeypatch.setitem(sys.modules, "balance.games.stall", stall_game)
    return "stall"


@pytest.fixture
def count(request):
    """Count the seeds for which something happens, and return that with the number of seeds."""

    def counting(happens, share_of_the_runs=1.0):
        runs = round(share_of_the_runs * request.config.getoption("--runs"))
        found = sum(bool(happens(seed)) for seed in range(1, runs + 1))
        print(f"{request.node.name}: {found} of {runs}")
        return found, runs

    return counting
