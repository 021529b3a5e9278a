"""Rollouts: playing on twice from one position with fresh luck, to see how much it had settled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from balance.engine import Array, BaseRules
from balance.engine.authoring.description import ROLLOUTS
from balance.engine.authoring.measures import ROLLOUT_STAGES, WHOLE_WIN
from balance.engine.playing.base import AnySimulator, BaseBatch, Seating
from balance.runs.options import RunOptions
from balance.runs.probes import Arrays, Probe, Sample, measure
from balance.runs.records import Rollouts
from balance.runs.store import Store
from balance.study import Cell, Study

_GROUPS = 32  # of deals, whose spread gives the interval
_DEALS_FOR_A_SEATING = 100  # fewer would leave its seats' means too uncertain
_FEWEST_DEALS, _MOST_DEALS = 250, 50_000
_GAMES_FOR_A_DEAL = 4  # of the study's games, for each deal that is rolled out
_DEALS_AT_A_TIME = 100_000  # this bounds the memory


@dataclass(frozen=True)
class _RolloutProbe(Probe):
    """Records win shares by (deal, stage, rollout, seat). They are NaN in a capped game."""

    stages: tuple[int, ...]

    def batch(
        self,
        simulator: AnySimulator,
        rules: BaseRules,
        seatings: Sequence[Seating],
        seed: int,
        deals: range,
    ) -> BaseBatch:
        twice = [stage for stage in self.stages for _ in range(2)]
        return simulator.rollout_batch(rules, seatings[0], seed, deals, twice)

    def games_per_deal(self, seatings: int) -> int:
        return 1 + 2 * len(self.stages)

    def arrays(self, batch: BaseBatch) -> Arrays:
        wins = np.where(batch.games["finished"][:, None], batch.seats["win"] / WHOLE_WIN, np.nan)
        players = batch.seatings.shape[1]
        rollouts = wins.reshape(-1, self.games_per_deal(1), players)[:, 1:]
        return {"wins": rollouts.reshape(-1, len(self.stages), 2, players)}


def add_rollouts(study: Study, store: Store, options: RunOptions) -> None:
    """Measure `decided` at every stage in each of the study's own cells, unless that is stored."""
    if study.game.lacks(ROLLOUTS):
        return
    manifest = store.manifest
    cells = {
        info.matchup: cell for info, cell in zip(manifest.own_cells, study.cells, strict=False)
    }
    games = min(manifest.matchups[p].deals * len(manifest.matchups[p].seatings) for p in cells)
    deals = min(games, max(_FEWEST_DEALS, games // _GAMES_FOR_A_DEAL), _MOST_DEALS)
    manifest.rollouts = [rollouts for rollouts in manifest.rollouts if rollouts.deals == deals]
    missing = [
        matchup
        for matchup in cells
        if all(rollouts.matchup != matchup for rollouts in manifest.rollouts)
    ]
    if missing:
        text = "Playing on twice from each stage of some games, to see what is decided when."
        options.progress.notice(text)
    step = _DEALS_AT_A_TIME // deals
    for first in range(0, len(missing), step):
        some = {matchup: cells[matchup] for matchup in missing[first : first + step]}
        manifest.rollouts += play_rollouts(study, some, deals, ROLLOUT_STAGES, options, store.path)
        store.save_manifest()


def play_rollouts(
    study: Study,
    cells: Mapping[int, Cell],
    deals: int,
    stages: Sequence[int],
    options: RunOptions,
    folder: Path | None,
) -> list[Rollouts]:
    """Roll out so many deals in each cell. `cells` are keyed by their matchup in the manifest."""
    probe = _RolloutProbe(tuple(stages))
    planned = {matchup: _samples(cell, study.seed, deals, probe) for matchup, cell in cells.items()}
    samples = [sample for own in planned.values() for sample in own]
    played = measure(study.simulator, samples, options, folder)
    return [
        _summed(
            matchup,
            stages,
            np.concatenate([_about_the_seats_means(played[s]["wins"]) for s in own]),
        )
        for matchup, own in planned.items()
    ]


def _samples(cell: Cell, seed: int, deals: int, probe: _RolloutProbe) -> list[Sample]:
    """A mixed line-up shares the deals out among its seatings."""
    count = min(len(cell.seatings), max(1, deals // _DEALS_FOR_A_SEATING))
    return [
        Sample(
            replace(cell, seatings=(cell.seatings[number * len(cell.seatings) // count],)),
            seed,
            range(number * deals // count, (number + 1) * deals // count),
            probe,
        )
        for number in range(count)
    ]


def _about_the_seats_means(wins: Array) -> Array:
    """A pair with a capped game becomes NaN as a whole."""
    is_whole = ~np.isnan(wins).any(axis=(2, 3), keepdims=True)
    sums = np.where(is_whole, wins, 0).sum(axis=(0, 2), keepdims=True)
    means = sums / np.maximum(1, 2 * is_whole.sum(axis=0, keepdims=True))
    return np.where(is_whole, wins - means, np.nan)


def _summed(matchup: int, stages: Sequence[int], deviations: Array) -> Rollouts:
    def by_group(values: Array) -> list[list[float]]:
        sums = [np.nansum(values[group::_GROUPS], axis=0) for group in range(_GROUPS)]
        return np.round(sums, 6).tolist()

    shared = deviations.prod(axis=2).sum(axis=2)
    return Rollouts(
        matchup=matchup,
        deals=len(deviations),
        stages=list(stages),
        pairs=(~np.isnan(shared)).sum(axis=0).tolist(),
        shared=by_group(shared),
        total=by_group((deviations**2).mean(axis=2).sum(axis=2)),
    )
