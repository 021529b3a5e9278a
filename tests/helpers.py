"""What many tests share."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd

from balance.engine import Match
from balance.engine.playing.base import simulator_for
from balance.engine.playing.roster import fill_in

ROOT = Path(__file__).parent.parent
# The start of a program whose plugins get no trial, as with the fixture `_no_trial`.
NO_TRIAL = "from balance.experiments import main_run; main_run.try_plugins = lambda *_: None\n"
PIG_PICTURES = """
from balance.sections import Finding, Picture, Section

def sections(view):
    busts = view.main.get("busts")
    picture = Picture("seats", "Pots lost.", lambda fig: fig.subplots().bar(1, busts.estimate))
    return [Section("Busts", [picture], [Finding(f"A seat loses {busts} pots.", facts=[busts])])]
"""


def own_record(game, player, rules):
    """The record that a player's policy is given."""
    return fill_in(game, player.strategy.weights(), player, rules)


def new_match(game, players, deal=0, **settings):
    """A dealt game whose state a test can set up by hand. Write `a.b` as `**{"a.b": 1}`."""
    return Match(game, game.prepare(game.parameters.resolve(settings), players), seed=1, deal=deal)


def play(game, bots, deals, *, seed=1, traced=False, **settings):
    """One seating's games from the compiled loop. A bot is a name or a Player."""
    setup = game.prepare(game.parameters.resolve(settings), len(bots))
    seating = [game.player(bot) if isinstance(bot, str) else bot for bot in bots]
    deals = range(deals) if isinstance(deals, int) else deals
    simulator = simulator_for(game, [bot.strategy.name for bot in seating])
    return simulator.play(simulator.batch(setup.rules, [seating], seed, deals, traced=traced))


def estimate(results, metric, of="", variant="baseline", players=None):
    """The one row of the summary that fits."""
    rows = results.summary
    rows = rows[(rows.metric == metric) & (rows.of == of) & (rows.variant == variant)]
    rows = rows if players is None else rows[rows.players == players]
    assert len(rows) == 1, rows
    return next(rows.itertuples())


def assert_same(one, other):
    for table in ("games", "seats", "summary"):
        pd.testing.assert_frame_equal(getattr(one, table), getattr(other, table), check_exact=True)


def python(*arguments, cwd=ROOT, check=True, **environment):
    """Runs a new interpreter that imports this checkout."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done


def write_pig_folder(target=50):
    """Pig as the plugin `race/`: two modules, a data file that holds the target, and a picture."""
    pig = (ROOT / "examples/pig.py").read_text()
    pig = pig.replace("parameter(100,", "parameter(int(TARGET.read_text()),")
    pig = pig.replace(
        "ROLL, HOLD = ", 'TARGET = Path(__file__).parent / "data/target.txt"\nROLL, HOLD = '
    )
    pig = pig.replace("from balance.engine", "from pathlib import Path\nfrom balance.engine")
    pig = pig.replace(
        "    state=State,", '    pictures=f"{__package__}.pictures",\n    state=State,'
    )
    files = {
        "__init__.py": "from .rules import GAME\n",
        "rules.py": pig,
        "data/target.txt": str(target),
        "pictures.py": PIG_PICTURES,
    }
    for name, text in files.items():
        Path("race", name).parent.mkdir(parents=True, exist_ok=True)
        Path("race", name).write_text(text)
