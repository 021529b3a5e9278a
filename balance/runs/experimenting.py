"""Playing a cell again with one seat banned from a component, or forced to take it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

import numpy as np

from balance.engine import Array, names_of
from balance.engine.authoring.bots import Player
from balance.engine.authoring.taking import taken_tables
from balance.engine.network.model import Model
from balance.engine.playing.offers import counts_of
from balance.engine.playing.simulator import Batch
from balance.runs.component_records import GROUPS, Experiments, Offers, Tried, Wins
from balance.runs.identity import bots_digest, seated_in
from balance.runs.manifest import Manifest
from balance.study import Cell, Study

_BATCH_GAMES = 4_000
_PILOT_DEALS = 16
_FORCING_SHARE = 0.6  # of a usual game's rounds, so that a chance to take it mostly still comes

Result = TypeVar("Result")
Chosen = Mapping[str, Sequence[str]]  # by table, the components to try


@dataclass(frozen=True)
class Treatment:
    """What is done to one seat. Components are written as `TABLE.ROW`."""

    banned: tuple[str, ...] = ()
    forced: str = ""
    model: Model | None = None  # in place of its own


USUAL = Treatment()


@dataclass(frozen=True)
class Outcomes:
    """Of the treated seat. Each array is shaped (deal, seat)."""

    wins: Array
    finished: Array
    was_offered: Array

    def summed(self, among: Array | bool = True) -> Wins:
        counts = self.finished & among
        return Wins(wins=by_group(self.wins * counts), games=by_group(counts))


def by_group(values: Array) -> list[int]:
    """The first axis is the deal."""
    return [int(values[span.start : span.stop].sum()) for span in _spans(len(values), GROUPS)]


def _spans(deals: int, count: int) -> list[range]:
    return [range(*ends) for ends in pairwise(deals * part // count for part in range(count + 1))]


def components_of(study: Study, cell: Cell) -> dict[str, Sequence[str]]:
    """By table, all that the game's moves take."""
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
    """Those in the study's manifest that its bots would now play otherwise."""
    cells = {info.play: cell for info, cell in zip(manifest.cells, study.cells, strict=True)}
    return [
        found
        for found in manifest.experiments
        if found.treatments_digest != treatments_digest(study, cells[found.play], found.tried)
    ]


@dataclass(frozen=True)
class Lab:
    """One cell on fixed deals. Each deal is played once with the treatment in each seat."""

    study: Study
    cell: Cell
    seed: int
    deals: int
    threads: int
    on_games: Callable[[int], None] = field(default=lambda games: None)

    @property
    def games(self) -> int:
        return self.deals * self.cell.players

    @cached_property
    def _forcing_rounds(self) -> int:
        """Always forcing at the first chance would flatter what is dear, as that comes later."""
        batch = self.study.simulator.play_with_traceback(self._batch(USUAL, range(_PILOT_DEALS)))
        return max(1, round(_FORCING_SHARE * float(np.median(batch.games["rounds"]))))

    def play(self, treatments: Sequence[Treatment]) -> list[Outcomes]:
        parts = max(-(-self.games // _BATCH_GAMES), -(-self.threads // max(1, len(treatments))))
        jobs = [(one, span) for one in treatments for span in _spans(self.deals, parts)]
        found = self._on_all_threads(self._outcomes, jobs)
        own = (found[first : first + parts] for first in range(0, len(found), parts))
        return [Outcomes(*map(np.concatenate, zip(*some, strict=True))) for some in own]

    def offers(self) -> dict[str, dict[str, Offers]]:
        """How often any seat could take each component, and did."""
        names = components_of(self.study, self.cell)

        def counted(_: Treatment, span: range) -> dict[str, tuple[Array, Array]]:
            batch = self._batch(USUAL, span)
            batch.job.counts_offers = True
            work = self.study.simulator.play_with_traceback(batch).work
            counts = {table: work[counts_of(table)] for table in names}
            return {table: (own.offered.copy(), own.taken.copy()) for table, own in counts.items()}

        groups = self._on_all_threads(counted, [(USUAL, s) for s in _spans(self.deals, GROUPS)])
        return {
            table: {
                name: Offers(
                    offered=[int(group[table][0][number]) for group in groups],
                    taken=[int(group[table][1][number]) for group in groups],
                )
                for number, name in enumerate(names[table])
            }
            for table in names
        }

    def _on_all_threads(
        self, work: Callable[[Treatment, range], Result], jobs: Sequence[tuple[Treatment, range]]
    ) -> list[Result]:
        pool, found = ThreadPoolExecutor(self.threads), []
        try:
            for job, result in zip(jobs, pool.map(lambda job: work(*job), jobs), strict=True):
                found.append(result)
                self.on_games(len(job[1]) * self.cell.players)
        finally:
            pool.shutdown(cancel_futures=True)
        return found

    def _outcomes(self, treatment: Treatment, span: range) -> tuple[Array, Array, Array]:
        batch = self.study.simulator.play_with_traceback(self._batch(treatment, span))
        players = self.cell.players
        wins = batch.seats["win"].reshape(-1, players, players).diagonal(axis1=1, axis2=2)
        games = batch.games.reshape(-1, players)
        return wins.copy(), games["finished"].copy(), games["was_offered"].copy()

    def _batch(self, treatment: Treatment, span: range) -> Batch:
        simulator, rules, players = self.study.simulator, self.cell.setup.rules, self.cell.players
        treated: dict[int, Player] = {}
        seatings = []
        for seat in range(players):
            seating = list(self.cell.seatings[seat * len(self.cell.seatings) // players])
            bot = seating[seat]
            bans, model = (*bot.banned, *treatment.banned), treatment.model or bot.model
            seating[seat] = treated.setdefault(id(bot), replace(bot, banned=bans, model=model))
            seatings.append(seating)
        if treatment.forced:
            return simulator.forced_batch(
                rules, seatings, self.seed, span, treatment.forced, self._forcing_rounds
            )
        return simulator.batch(rules, seatings, self.seed, span)


def treatments_for(banned: Chosen, forced: Chosen) -> list[Treatment]:
    bans = (Treatment((f"{table}.{name}",)) for table in banned for name in banned[table])
    forces = (Treatment(forced=f"{table}.{name}") for table in forced for name in forced[table])
    return [USUAL, *bans, *forces]


def experiment(lab: Lab, play: int, banned: Chosen, forced: Chosen) -> Experiments:
    """Whatever is forced must also be banned."""
    treatments = treatments_for(banned, forced)
    played = dict(zip(treatments, lab.play(treatments), strict=True))

    def tried(component: str) -> Tried:
        without = played[Treatment((component,))]
        if not (taking := played.get(Treatment(forced=component))):
            return Tried(banned=without.summed())
        offered = taking.was_offered & taking.finished & without.finished
        return Tried(
            banned=without.summed(),
            with_it=taking.summed(offered),
            without_it=without.summed(offered),
        )

    return Experiments(
        play=play,
        treatments_digest=treatments_digest(lab.study, lab.cell, banned),
        deals=lab.deals,
        capped=sum(int((~outcomes.finished).sum()) for outcomes in played.values()),
        usual=played[USUAL].summed(),
        tried={
            table: {name: tried(f"{table}.{name}") for name in banned[table]} for table in banned
        },
    )
