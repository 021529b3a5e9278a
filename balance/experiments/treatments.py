"""Treatments: one seat is banned from a component or forced to take it, on the usual deals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from balance.engine import Array, BaseRules, names_of
from balance.engine.authoring.bots import Player
from balance.engine.authoring.taking import taken_tables
from balance.engine.playing.base import AnySimulator, BaseBatch, Seating
from balance.engine.playing.deals import Deals
from balance.engine.playing.digests import bots_digest
from balance.learning.network.model import Model
from balance.runs.identity import seated_in
from balance.runs.manifest import Manifest
from balance.runs.options import RunOptions
from balance.runs.probes import Arrays, Probe, Sample, measure
from balance.runs.records import GROUPS, Experiments, Wins
from balance.study import Cell, Study

_PILOT_DEALS = 16
_FORCING_SHARE = 0.6  # of a usual game's rounds, so that a chance to take it mostly still comes

Chosen = Mapping[str, Sequence[str]]  # by table, the components to try


@dataclass(frozen=True)
class Treatment:
    """What is done to one seat. Components are written as `TABLE.ROW`."""

    banned: tuple[str, ...] = ()
    forced: str = ""
    forced_by: tuple[str, ...] = ()  # the kinds of move that acquire the forced component
    model: Model | None = None  # in place of the seat's own


USUAL = Treatment()


@dataclass(frozen=True)
class Outcomes:
    """How the treated seat did. Each array is shaped (deal, treated seat)."""

    wins: Array
    finished: Array
    was_offered: Array

    def summed(self, among: Array | bool = True) -> Wins:
        counts = self.finished & among
        return Wins(wins=_by_group(self.wins * counts), games=_by_group(counts))


@dataclass(frozen=True)
class _TreatedSeat(Probe):
    """Records the outcome of seat N in seating N, which must take `forced` if that is named."""

    forced: str = ""
    forced_by: tuple[str, ...] = ()
    within_rounds: int = 0

    def batch(
        self,
        simulator: AnySimulator,
        rules: BaseRules,
        seatings: Sequence[Seating],
        seed: int,
        deals: range,
    ) -> BaseBatch:
        if not self.forced:
            return simulator.batch(rules, seatings, seed, deals)
        how = self.forced, self.within_rounds, self.forced_by
        return simulator.forced_batch(rules, seatings, seed, deals, *how)

    def arrays(self, batch: BaseBatch) -> Arrays:
        players = batch.seatings.shape[1]
        wins = batch.seats["win"].reshape(-1, players, players).diagonal(axis1=1, axis2=2)
        games = batch.games.reshape(-1, players)
        return {"wins": wins, "finished": games["finished"], "was_offered": games["was_offered"]}


@dataclass(frozen=True)
class _Rounds(Probe):
    def arrays(self, batch: BaseBatch) -> Arrays:
        return {"rounds": batch.rounds_in_play}


@dataclass(frozen=True)
class Lab:
    """One cell on fixed deals. Each deal is played once with the treatment in each seat."""

    study: Study
    cell: Cell
    seed: int
    deals: int
    options: RunOptions
    folder: Path | None = None  # the result folder, for checkpoints

    @classmethod
    def with_games(
        cls, study: Study, cell: Cell, games: int, options: RunOptions, folder: Path | None
    ) -> Self:
        """Make a lab that plays about so many games for each treatment."""
        deals = max(1, -(-games // cell.players))
        return cls(study, cell, Deals.COMPONENTS.seed(study.seed), deals, options, folder)

    @property
    def games(self) -> int:
        return self.deals * self.cell.players

    def measure(self, samples: Iterable[Sample]) -> dict[Sample, Arrays]:
        return measure(self.study.simulator, samples, self.options, self.folder)

    def pilot(self, sample: Sample) -> Arrays:
        """Play a few games that only prepare an experiment, without showing their progress."""
        return measure(self.study.simulator, [sample], self.options.muted)[sample]

    def play(self, treatments: Sequence[Treatment]) -> list[Outcomes]:
        played = self.measure(map(self.treated, treatments))
        return [Outcomes(**arrays) for arrays in played.values()]

    def treated(self, treatment: Treatment) -> Sample:
        """Plan the games of a treatment. Their arrays are the fields of `Outcomes`."""
        rounds = self._forcing_rounds if treatment.forced else 0
        probe = _TreatedSeat(treatment.forced, treatment.forced_by, rounds)
        return self.sample(self.seatings(treatment), range(self.deals), probe)

    def sample(self, seatings: Sequence[Seating], deals: range, probe: Probe) -> Sample:
        cell = replace(self.cell, seatings=tuple(map(tuple, seatings)))
        return Sample(cell, self.seed, deals, probe)

    def seatings(self, treatment: Treatment) -> list[Seating]:
        """Return a seating for each seat, in which that seat has the treatment's bans and model."""
        usual, players = self.cell.seatings, self.cell.players
        treated: dict[int, Player] = {}
        seatings: list[Seating] = []
        for seat in range(players):
            seating = list(usual[seat * len(usual) // players])
            bot = seating[seat]
            bans, model = (*bot.banned, *treatment.banned), treatment.model or bot.model
            seating[seat] = treated.setdefault(id(bot), replace(bot, banned=bans, model=model))
            seatings.append(seating)
        return seatings

    @cached_property
    def _forcing_rounds(self) -> int:
        """Return the number of rounds over which forced moves are spread.

        Always forcing at the first chance would flatter what is dear, as that comes later.
        """
        lengths = self.pilot(self.sample(self.seatings(USUAL), range(_PILOT_DEALS), _Rounds()))
        return max(1, round(_FORCING_SHARE * float(np.median(lengths["rounds"]))))


def groups_of(deals: int) -> list[range]:
    """Split the deals into the groups whose spread gives an experiment's intervals."""
    return [range(*ends) for ends in pairwise(deals * n // GROUPS for n in range(GROUPS + 1))]


def _by_group(values: Array) -> list[int]:
    return [int(values[deals.start : deals.stop].sum()) for deals in groups_of(len(values))]


def components_of(study: Study, cell: Cell) -> dict[str, Sequence[str]]:
    """Return the names of all components that the game's moves take, by table."""
    tables = taken_tables(study.game).items()
    return {table: names_of(components, cell.setup.rules) for table, components in tables}


def treatments_digest(study: Study, cell: Cell, components: Mapping[str, Iterable[str]]) -> str:
    """A hash of the cell's bots when banned from each component, or forced to take it.

    A strategy's `prepare` may heed bans, so an edit can change these records and no other.
    """
    rows = [f"{table}.{name}" for table, names in components.items() for name in names]
    bots = [bot for bot in seated_in(cell) if bot.strategy.prepare]
    banned = (replace(bot, banned=(*bot.banned, row), model=None) for bot in bots for row in rows)
    forced = (replace(bot, insists_on=row, model=None) for bot in bots for row in rows)
    return bots_digest(study.simulator, cell.setup.rules, [*banned, *forced])


def stale_experiments(study: Study, manifest: Manifest) -> list[Experiments]:
    """Return the manifest's experiments that the study's bots would now play otherwise."""
    cells = {info.matchup: cell for info, cell in zip(manifest.cells, study.cells, strict=True)}
    return [
        found
        for found in manifest.experiments
        if found.treatments_digest != treatments_digest(study, cells[found.matchup], found.tried)
    ]
