"""Experiments on components: bans, forced choices, and the draws that luck makes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

import numpy as np

from balance.engine import Array, names_of
from balance.engine.authoring.bots import RANDOM, Player
from balance.engine.authoring.taking import taken_tables
from balance.engine.network.model import Model
from balance.engine.playing.draws import draws_of, watched_tables
from balance.engine.playing.offers import counts_of
from balance.engine.playing.simulator import Batch, Seating
from balance.runs.component_records import GROUPS, Experiments, Offers, Tried, Wins
from balance.runs.draw_effects import Draws, acquiring_kinds, wins_after_draws
from balance.runs.identity import bots_digest, seated_in
from balance.runs.manifest import Manifest
from balance.study import Cell, Study

_BATCH_GAMES = 4_000
_PILOT_DEALS = 16
_GAMES_TO_CLASSIFY = 50  # of random play, which show how seats get a table's components
_FORCING_SHARE = 0.6  # of a usual game's rounds, so that a chance to take it mostly still comes

Job = TypeVar("Job")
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

    @cached_property
    def acquired_by(self) -> dict[str, tuple[str, ...]]:
        """By table, the kinds of move by which a seat chooses to get its components."""
        game = self.study.game
        at_random = [game.player(RANDOM.name)] * self.cell.players
        seen = self._watched(at_random, range(_GAMES_TO_CLASSIFY)) if watched_tables(game) else {}
        return {t: acquiring_kinds(game, t, seen.get(t)) for t in taken_tables(game)}

    def draws(self, table: str, games: int) -> dict[str, tuple[Wins, Wins]]:
        """For each component, a seat's wins after drawing it, and after any draw."""
        if table not in watched_tables(self.study.game):
            return {}
        seatings = self.cell.seatings
        spans = _spans(games, GROUPS)

        def watched(group: int) -> Draws:
            return self._watched(seatings[group * len(seatings) // GROUPS], spans[group])[table]

        groups = self._on_all_threads(watched, range(GROUPS), lambda group: len(spans[group]))
        return wins_after_draws(groups, components_of(self.study, self.cell)[table])

    def _watched(self, seating: Seating, deals: range) -> dict[str, Draws]:
        simulator = self.study.simulator
        batch = simulator.batch(self.cell.setup.rules, [seating], self.seed, deals)
        batch.job.watches_draws = True
        work = simulator.play_with_traceback(batch).work
        return {table: work[draws_of(table)].copy() for table in watched_tables(self.study.game)}

    def play(self, treatments: Sequence[Treatment]) -> list[Outcomes]:
        parts = max(-(-self.games // _BATCH_GAMES), -(-self.threads // max(1, len(treatments))))
        jobs = [(one, span) for one in treatments for span in _spans(self.deals, parts)]
        found = self._on_all_threads(
            lambda job: self._outcomes(*job), jobs, lambda job: self._games_in(job[1])
        )
        own = (found[first : first + parts] for first in range(0, len(found), parts))
        return [Outcomes(*map(np.concatenate, zip(*some, strict=True))) for some in own]

    def offers(self) -> dict[str, dict[str, Offers]]:
        """How often any seat could take each component, and did."""
        names = components_of(self.study, self.cell)

        def counted(span: range) -> dict[str, tuple[Array, Array]]:
            batch = self._batch(USUAL, span)
            batch.job.counts_offers = True
            work = self.study.simulator.play_with_traceback(batch).work
            counts = {table: work[counts_of(table)] for table in names}
            return {table: (own.offered.copy(), own.taken.copy()) for table, own in counts.items()}

        groups = self._on_all_threads(counted, _spans(self.deals, GROUPS), self._games_in)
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

    def _games_in(self, deals: range) -> int:
        return len(deals) * self.cell.players

    def _on_all_threads(
        self, work: Callable[[Job], Result], jobs: Sequence[Job], games_of: Callable[[Job], int]
    ) -> list[Result]:
        pool, found = ThreadPoolExecutor(self.threads), []
        try:
            for job, result in zip(jobs, pool.map(work, jobs), strict=True):
                found.append(result)
                self.on_games(games_of(job))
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
            kinds = self.acquired_by[treatment.forced.partition(".")[0]]
            return simulator.forced_batch(
                rules, seatings, self.seed, span, treatment.forced, self._forcing_rounds, kinds
            )
        return simulator.batch(rules, seatings, self.seed, span)


def treatments_for(banned: Chosen, forced: Chosen) -> list[Treatment]:
    bans = (Treatment((f"{table}.{name}",)) for table in banned for name in banned[table])
    forces = (Treatment(forced=f"{table}.{name}") for table in forced for name in forced[table])
    return [USUAL, *bans, *forces]


def experiment(lab: Lab, play: int, banned: Chosen, judged: Chosen) -> Experiments:
    """Ban each of `banned`, and measure what each of `judged` is worth to a seat that gets it.

    One that seats choose to get is forced on a seat. For one that they draw, the draws of as many
    games are watched. Whatever is judged must also be banned.
    """
    forced = {table: names for table, names in judged.items() if lab.acquired_by[table]}
    drawn = {table: lab.games * len(judged[table]) for table in judged if table not in forced}
    treatments = treatments_for(banned, forced)
    played = dict(zip(treatments, lab.play(treatments), strict=True))
    after_draws = {
        f"{table}.{name}": wins
        for table, games in drawn.items()
        for name, wins in lab.draws(table, games).items()
        if name in judged[table]
    }

    def tried(component: str) -> Tried:
        without = played[Treatment((component,))]
        if component in after_draws:
            with_it, with_any = after_draws[component]
            return Tried(banned=without.summed(), with_it=with_it, without_it=with_any)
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
        drawn=drawn,
        tried={
            table: {name: tried(f"{table}.{name}") for name in banned[table]} for table in banned
        },
    )
