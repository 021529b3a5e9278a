"""A bot's plugin can import the game's plugin."""

from pathlib import Path

import pytest

import balance
from balance.plugins import game_with
from balance.plugins.folders import read_plugin
from tests.helpers import ROOT, estimate, write_pig_folder

PIG = (ROOT / "examples/pig.py").read_text()
BOT = """
from balance.engine import Strategy, kernel
from {module} import GAME, HOLD, ROLL

@kernel
def timid(state, rules, bot, mind, whim, moves):
    return HOLD if state.pot else ROLL

BOTS = {{GAME.name: [Strategy("timid", GAME.title, timid)]}}
"""


@pytest.mark.parametrize("bot", ["timid.py", "bots/timid.py"])
def test_it_gets_the_game_as_it_is_now_in_either_order(cli, bot):
    Path("bots").mkdir()
    Path(bot).write_text(BOT.format(module="pig"))
    for title, order in (("Hog", 1), ("Boar", -1), ("Sow", 1)):
        Path("pig.py").write_text(PIG.replace('title="Pig"', f'title="{title}"'))
        game = game_with("pig", [read_plugin(path) for path in ["pig.py", bot][::order]])
        assert (game.title, game.strategies["timid"].description) == (title, title)


def test_it_plays_with_a_module_of_a_folder(cli):
    write_pig_folder()
    Path("bots").mkdir()
    Path("bots/timid.py").write_text(BOT.format(module="race.rules"))
    bots = ["timid", "planner"]
    results = balance.run("race", plugins=["bots/timid.py"], bots=bots, games=200, report=False)
    assert estimate(results, "bot_win", "timid").high < 0.3
