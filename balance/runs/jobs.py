"""A job is the executor's unit of work: some deals of one cell, and what to record of them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

from balance.engine import BaseRules
from balance.engine.playing.base import AnySimulator, BaseBatch, Seating
from balance.study import Cell

Recorded = Mapping[str, bytes]  # what one batch of games gave, by the name of a table


class Recording:
    """Says how a job's games are set up, and what is kept of them.

    A recording may travel to a cluster, so each subclass is a frozen dataclass of plain data.
    """

    def batch(
        self,
        simulator: AnySimulator,
        rules: BaseRules,
        seatings: Sequence[Seating],
        seed: int,
        deals: range,
    ) -> BaseBatch:
        return simulator.batch(rules, seatings, seed, deals)

    def games_per_deal(self, seatings: int) -> int:
        return seatings

    def encode(self, batch: BaseBatch) -> Recorded:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Job:
    cell: Cell
    seed: int
    deals: int  # all of the job's deals, with any that were played earlier
    missing: Sequence[range]  # the deals to play now
    recording: Recording
    keep: Callable[[range, Recorded], None]  # any thread may call it, with the deals in any order
    pace_group: Hashable  # jobs in one group are taken to play equally fast

    @property
    def games_per_deal(self) -> int:
        return self.recording.games_per_deal(len(self.cell.seatings))

    def batch(self, simulator: AnySimulator, deals: range) -> BaseBatch:
        rules, seatings = self.cell.setup.rules, self.cell.seatings
        return self.recording.batch(simulator, rules, seatings, self.seed, deals)


@dataclass(frozen=True)
class Chunk:
    """Consecutive deals of a job, which one thread plays as one batch."""

    job: Job
    deals: range

    @property
    def games(self) -> int:
        return len(self.deals) * self.job.games_per_deal


def gaps_in(planned: range, played: Sequence[range]) -> list[range]:
    """Return the planned deals that were not played. `played` is sorted and has no overlap."""
    gaps, reached = [], planned.start
    for span in played:
        gaps.append(range(reached, span.start))
        reached = span.stop
    gaps.append(range(reached, planned.stop))
    return [gap for gap in gaps if gap]
