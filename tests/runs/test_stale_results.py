"""After any edit, a second run in the same folder and cache equals a run from nothing."""

import random
import sys
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance.api.pipeline import answer
from balance.learning.curriculum import self_play
from balance.learning.network.model_file import model_bytes
from balance.learning.settings import LearnSpec
from balance.learning.teaching import model_cache_for
from balance.learning.training.growing import blank_model
from balance.plugins import game_with, loading
from balance.questions import by_verb
from balance.runs.options import RunOptions
from balance.study import load_study
from balance.study.spec import read_plugins
from tests.helpers import ROOT

pytestmark = pytest.mark.usefixtures("_no_pictures", "_no_trial")

BOT = """
import tastes

BIAS = 0
HERE = Path(__file__).parent
LIMIT = int((HERE / "limit.txt").read_text())


class Taste(engine.Bot):
    thrift: float = engine.weight(1.0, "What a coin is worth", low=0, high=9)
    liking: Array = engine.ints(Cards.room)


def prepare(rules, bot):
    bot.liking[0] = tastes.FIRST + 0
    bot.liking[1] = int((HERE / f"liking-{rules.length}.txt").read_text())
    bot.liking[2] = LIMIT + 0 * bot.component_bans


@kernel
def planner(state, rules, bot, mind, whim, moves):
    best = engine.NO_BEST
    for move in moves[: legal_moves(state, rules, moves)]:
        card = engine.detail_of(move)
        gain = rules.cards.worth[card] - bot.thrift * rules.cards.cost[card] + bot.liking[card]
        gain += 3 * engine.uniform(whim) + BIAS * card
        best = engine.better(best, move, gain if engine.may_take(bot, 0, card) else -99.0, whim)
    return best[0]


PLANNER = engine.Strategy("planner", "Has tastes", planner, Taste, prepare=prepare)
"""
STUDY = """
game = "stall"
plugins = ["game.py"]
games = 600
seed = 1
minutes_per_turn = 1
rules = { cards = "cards.csv", combo = 0 }
targets.minutes.min = 3
search = { length = [1, 2], cards = ["cards.csv", "other.csv"] }
price.column = "cost"
bot.planner.thrift = 1.0
"""
# Each is a file, a text in it, and what takes its place.
EDITS = {
    "a kernel's constant": ("game.py", "BIAS = 0", "BIAS = 1"),
    "prepare": ("game.py", "FIRST + 0", "FIRST + 2"),
    "prepare under a ban": ("game.py", "0 * bot.component_bans", "9 * bot.component_bans"),
    "an ending's name": ("game.py", "last round", "dusk"),
    "a local module": ("tastes.py", "0", "3"),
    "a file read at the start": ("limit.txt", "0", "3"),
    "a file read by prepare": ("liking-1.txt", "0", "3"),
    "a file that only a candidate reads": ("liking-2.txt", "0", "3"),
    "a cell of the sheet": ("cards.csv", "C,5,5", "C,9,5"),
    "a name in the sheet": ("cards.csv", "Dragon", "Drake"),
    "a candidate's sheet": ("other.csv", "C,5,5", "C,9,5"),
    "the seed": ("s.toml", "seed = 1", "seed = 2"),
    "a weight": ("s.toml", "thrift = 1.0", "thrift = 0.2"),
    "the pace": ("s.toml", "minutes_per_turn = 1", "minutes_per_turn = 2"),
    "a target": ("s.toml", "min = 3", "min = 1"),
    "more games": ("s.toml", "games = 600", "games = 900"),
}


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch):
    """The game of `tests.stall` as a plugin, with a bot that depends on much around it."""
    monkeypatch.chdir(tmp_path)
    source = (ROOT / "tests/stall.py").read_text()
    rules, definition = source[: source.index("@kernel\ndef planner")], source.partition("GAME")[2]
    bots = 'bots=(PLANNER, PLANNER.style("bold", "Spends", thrift=0.5)),\n)'
    definition = definition.partition("bots=")[0] + bots
    cards = "card,worth,cost\nA,3,3\nB,4,4\nC,5,5\nDragon,6,2\n"
    files = {
        "game.py": f"from pathlib import Path\n{rules}{BOT}GAME{definition}",
        "tastes.py": "FIRST = 0",
        "s.toml": STUDY,
        **dict.fromkeys(("cards.csv", "other.csv"), cards),
        **dict.fromkeys(("limit.txt", "liking-1.txt", "liking-2.txt"), "0"),
    }
    for name, text in files.items():
        Path(name).write_text(text)


def edit(file, old, new):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new))


def in_the_default_folder(verb="run", **keys):
    options = RunOptions(default_out=True)
    return answer(by_verb()[verb], "s.toml", keys, options)


def from_nothing(verb, **keys):
    """In memory, and as a new process would: with no plugin or local module loaded yet."""
    loading._loaded.clear()
    sys.modules.pop("tastes", None)
    return getattr(balance, verb)("s.toml", **keys)


def assert_equal(second, fresh):
    for table in ("summary", "components"):
        pd.testing.assert_frame_equal(getattr(second, table), getattr(fresh, table))
    assert second.findings == fresh.findings
    assert second.manifest.pricing == fresh.manifest.pricing
    if second.manifest.tuning:
        candidates = (results.manifest.tuning.candidates for results in (second, fresh))
        one, other = ([(t.point, t.loss, t.misses) for t in some] for some in candidates)
        assert one == other


@pytest.mark.slow
@pytest.mark.parametrize(("verb", "edits"), [("run", len(EDITS)), ("tune", 6), ("price", 3)])
def test_after_each_edit_a_second_run_equals_a_run_from_nothing(verb, edits, monkeypatch):
    monkeypatch.setattr("balance.report.writing.report_files", lambda document: {})
    in_the_default_folder(verb)
    for name in random.Random(verb).sample(sorted(EDITS), edits):
        edit(*EDITS[name])
        print("After an edit to", name)
        assert_equal(in_the_default_folder(verb), from_nothing(verb))


def test_without_an_edit_nothing_is_played_again():
    for verb in ("run", "tune", "price"):
        first, second = in_the_default_folder(verb), in_the_default_folder(verb)
        assert (second.path, second.store.new_games) == (first.path, 0)


def test_an_edit_to_prepare_is_named_and_blends_no_games():
    balance.run("s.toml", out="R", report=False)
    edit(*EDITS["prepare"])
    with pytest.raises(balance.InputError, match="a bot's prepare now gives other values"):
        balance.run("s.toml", games=1200, out="R", report=False)
    with pytest.raises(balance.InputError, match="cannot replay: a bot's prepare"):
        balance.load("R").replay(0, plugins=["game.py"])


def test_an_edit_that_changes_no_game_keeps_the_folder():
    balance.run("s.toml", out="R", report=False)
    edit("game.py", "Has tastes", "Has its likings")
    assert balance.run("s.toml", out="R", report=False).store.new_games == 0


@pytest.mark.panel
def test_the_other_skills_play_an_edited_bot_again():
    """The edit changes only what a bot with noise prepares, so the study's own games stay."""

    def casual_score(**keys):
        panel = balance.run("s.toml", out="R", **keys).panel
        return panel.query("table == 'casual' and metric == 'score'").estimate.tolist()

    (before,) = casual_score()
    edit("game.py", "FIRST + 0", "FIRST + 0\n    bot.liking[3] = -99 * (bot.noise > 0)")
    assert casual_score(panel=False) == []
    (after,) = casual_score()
    assert before - after > 1


@pytest.mark.parametrize(
    "name", ["prepare", "a local module", "a file read by prepare", "a cell of the sheet"]
)
def test_a_model_in_the_cache_serves_only_the_game_that_trained_it(name):
    def place_in_the_cache():
        study = load_study("s.toml")
        return model_cache_for(
            self_play(study.game, [study.cells[0].setup.rules], LearnSpec())
        )._folder

    before = place_in_the_cache()
    assert place_in_the_cache() == before
    edit(*EDITS[name])
    assert place_in_the_cache() != before


@pytest.mark.slow
def test_another_model_in_the_same_file_makes_other_games():
    game, paths = game_with("stall", read_plugins(["game.py"])), []
    for seed in (1, 2, 2):
        Path("model.npz").write_bytes(model_bytes(blank_model(game, False, seed)))
        keys = {"bots": ["expert"], "bot": {"expert": {"model": "model.npz"}}, "games": 50}
        second = in_the_default_folder(**keys)
        pd.testing.assert_frame_equal(second.seats, balance.run("s.toml", **keys).seats)
        paths.append(second.path)
    assert paths[0] != paths[1] == paths[2]


def test_two_plugins_each_get_their_own_module_of_one_name(tmp_path, monkeypatch):
    usual = balance.run("s.toml").seats
    Path("copy").mkdir()
    for file in (file for file in Path().iterdir() if file.is_file()):
        Path("copy", file.name).write_bytes(file.read_bytes())
    edit("copy/tastes.py", "0", "9")
    assert not balance.run("copy/s.toml").seats.equals(usual)
    assert balance.run("s.toml").seats.equals(usual)
