"""Playing on twice from the same position, with fresh luck, to see how much it had settled."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from balance.engine import WHOLE_WIN, Array
from balance.engine.playing.simulator import Seating
from balance.runs.manifest import Forks
from balance.study import Cell, Study

_GROUPS = 32  # of deals, whose spread gives the interval
_DEALS_FOR_A_SEATING = 100  # fewer would leave its seats' means too uncertain
_BATCH_DEALS = 64


def games_for_a_deal(stages: Sequence[int]) -> int:
    return 1 + 2 * len(stages)


def play_forks(
    study: Study,
    cell: Cell,
    play: int,
    deals: int,
    stages: Sequence[int],
    threads: int,
    on_games: Callable[[int], None],
) -> Forks:
    """A mixed line-up shares the deals out among its seatings."""
    count = min(len(cell.seatings), max(1, deals // _DEALS_FOR_A_SEATING))
    seatings = [cell.seatings[number * len(cell.seatings) // count] for number in range(count)]
    twice = [stage for stage in stages for _ in range(2)]

    def outcomes(seating: Seating, span: range) -> Array:
        """Win shares by (deal, stage, fork, seat). They are NaN in a capped game."""
        batch = study.simulator.forked_batch(cell.setup.rules, seating, study.seed, span, twice)
        study.simulator.play_with_traceback(batch)
        wins = np.where(batch.games["finished"][:, None], batch.seats["win"] / WHOLE_WIN, np.nan)
        forks = wins.reshape(len(span), -1, cell.players)[:, 1:]
        return forks.reshape(len(span), len(stages), 2, cell.players)

    pool, deviations = ThreadPoolExecutor(threads), []
    try:
        for number, seating in enumerate(seatings):
            own, found = range(number * deals // count, (number + 1) * deals // count), []
            step = max(1, min(_BATCH_DEALS, len(own) // (2 * threads)))
            spans = [own[first : first + step] for first in range(0, len(own), step)]
            for wins in pool.map(outcomes, [seating] * len(spans), spans):
                found.append(wins)
                on_games(len(wins) * games_for_a_deal(stages))
            deviations.append(_about_the_seats_means(np.concatenate(found)))
    finally:
        pool.shutdown(cancel_futures=True)
    return _summed(play, stages, np.concatenate(deviations))


def _about_the_seats_means(wins: Array) -> Array:
    """A pair with a capped game becomes NaN as a whole."""
    is_whole = ~np.isnan(wins).any(axis=(2, 3), keepdims=True)
    sums = np.where(is_whole, wins, 0).sum(axis=(0, 2), keepdims=True)
    means = sums / np.maximum(1, 2 * is_whole.sum(axis=0, keepdims=True))
    return np.where(is_whole, wins - means, np.nan)


def _summed(play: int, stages: Sequence[int], deviations: Array) -> Forks:
    def by_group(values: Array) -> list[list[float]]:
        sums = [np.nansum(values[group::_GROUPS], axis=0) for group in range(_GROUPS)]
        return np.round(sums, 6).tolist()

    shared = deviations.prod(axis=2).sum(axis=2)
    return Forks(
        play=play,
        deals=len(deviations),
        stages=list(stages),
        pairs=(~np.isnan(shared)).sum(axis=0).tolist(),
        shared=by_group(shared),
        total=by_group((deviations**2).mean(axis=2).sum(axis=2)),
    )
