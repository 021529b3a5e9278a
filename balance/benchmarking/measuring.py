"""A whole benchmark: what starting each game costs, and then the speeds."""

from collections.abc import Sequence
from dataclasses import dataclass

from joblib import cpu_count

from balance.benchmarking.editing import waiting_times
from balance.benchmarking.figures import Measurement
from balance.benchmarking.speed import speeds
from balance.benchmarking.startup import startup_costs
from balance.benchmarking.work import Work, ready
from balance.runs.options import RunOptions
from balance.runs.trial import try_plugins


@dataclass(frozen=True)
class Effort:
    samples: range  # the fewest and the most samples of each speed
    starts: int
    compiles: int
    edits: int


FULL = Effort(samples=range(31, 63), starts=5, compiles=2, edits=3)
QUICK = Effort(samples=range(9, 45), starts=2, compiles=0, edits=0)


def measure(work: Sequence[Work], effort: Effort, options: RunOptions) -> list[Measurement]:
    progress, costs = options.progress, []
    work = [ready(one, options) for one in work]
    for one in work:
        try_plugins(one.study, progress)
    for game in dict.fromkeys(one.study.game for one in work):
        own = [one for one in work if one.study.game is game]
        usual = next((one for one in own if one.bot == game.default_bot), own[0])
        costs += startup_costs(usual, effort.compiles, effort.starts, progress)
        if effort.edits and usual.starter:
            costs += waiting_times(game, usual.starter, effort.edits, progress)
    return speeds(work, options.jobs or cpu_count(), effort.samples, progress) + costs
