"""What many tests share."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd

from balance.engine import Match
from balance.engine.simulator import simulator_for

ROOT = Path(__file__).parent.parent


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
