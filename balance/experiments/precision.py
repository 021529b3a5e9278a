"""Playing until the win shares are precise enough.

Looking again and again until an interval is narrow would inflate its errors. So one pilot is
played, the count is planned from it, and that count is kept.
"""

import math
from dataclasses import replace

import numpy as np

from balance.analysis.totals import Totals
from balance.runs.manifest import Matchup
from balance.runs.options import RunOptions
from balance.runs.records import Stopping
from balance.runs.running import play_missing
from balance.runs.store import Store
from balance.stats.intervals import interval
from balance.study import Study

WIN_SHARES = ("seat_win", "bot_win")

_PILOT_GAMES = 1_000
_PILOT_DEALS = 200  # at least, however many seatings a deal has
_ALLOWANCE = 1.15  # for the pilot's own error


def pilot_of(study: Study) -> Study:
    seatings = max(len(cell.seatings) for cell in study.cells)
    return replace(study, games=min(study.games, max(_PILOT_GAMES, _PILOT_DEALS * seatings)))


def games_needed(pilot: Totals, precision: float) -> int | None:
    """Estimate the games that bring every win share's interval within `precision` either way.

    Returns None if every game of the pilot was capped.
    """
    if pilot.capped == pilot.games:
        return None
    reach = 0.0
    for metric, ratios in pilot.ratios():
        if metric in WIN_SHARES:
            low, high = interval(ratios)
            reach = max(reach, float(np.nanmax((high - low) / 2)))
    return math.ceil(pilot.games * (reach / precision) ** 2 * _ALLOWANCE)


def play_to_precision(study: Study, precision: float, store: Store, options: RunOptions) -> None:
    """Play a pilot, and then as many games as `precision` needs, up to the study's `games`.

    `store` must be planned for the pilot. Every cell gets the count of the one that needs most.
    """
    pilot, matchups = pilot_of(study).games, store.manifest.matchups
    play_missing(study, store, options)
    pilots = (
        Totals.of_matchup(store, n, deals=[range(_deals(pilot, matchup))])
        for n, matchup in enumerate(matchups)
    )
    needs = [games for totals in pilots if (games := games_needed(totals, precision))]
    needed = _rounded_up(max(needs)) if needs else None
    store.manifest.stopping = Stopping(
        precision=precision, pilot=pilot, needed=needed, cap=study.games
    )
    store.plan([_deals(min(max(needed or 0, pilot), study.games), matchup) for matchup in matchups])
    store.save_manifest()
    if not store.is_complete:
        play_missing(study, store, options)


def _deals(games: int, matchup: Matchup) -> int:
    return -(-games // len(matchup.seatings))


def _rounded_up(games: int) -> int:
    """Round a number of games up to three significant digits."""
    step = 10 ** max(0, len(str(games)) - 3)
    return -(-games // step) * step
