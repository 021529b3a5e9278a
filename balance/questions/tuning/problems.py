"""What is tuned: a game's rules against its targets, or a bot's weights against itself."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any, Protocol

from balance.analysis.estimates import analyse
from balance.engine import BaseRules, for_seats
from balance.engine.authoring.bots import Player
from balance.errors import InputError, unknown
from balance.experiments.levers import search_remedy
from balance.experiments.other_players import played_by
from balance.experiments.rollouts import add_rollouts
from balance.experiments.skills import experts_for, games_for_a_skill, with_skills
from balance.questions.tuning.analysis import strength
from balance.questions.tuning.few_changes import FewChanges, Point
from balance.questions.tuning.present import Present, play_present
from balance.questions.tuning.ranges import ranges_of_levers, usual_cell
from balance.questions.tuning.scoring import CANDIDATE, HOPE, Score, score_of
from balance.questions.tuning.stages import in_stages
from balance.runs.describing import describe_study
from balance.runs.options import RunOptions
from balance.runs.store import Store
from balance.study import Cell, Study
from balance.study.designs import Added, alone, extended
from balance.study.flags import flag_value
from balance.study.space import Dimension

Settings = dict[str, Any]

_TIMES_A_REPORT = 4  # the games of a report's search for a remedy, for the same search here
_USUAL_SPAN = 10  # stands for the range of a weight that has none
_SPREAD = 48  # candidates that a learned bot trains on


class Problem(Protocol):
    study: Study
    dimensions: Sequence[Dimension]
    start: Point | None  # the baseline, if it lies within the ranges
    few: FewChanges | None  # if a candidate may not change everything at once

    def first_points(self, options: RunOptions) -> Iterator[Point]:
        """Give the candidates to try before the sampler's own."""

    def settings(self, point: Point) -> Settings: ...

    def distance(self, point: Point) -> float: ...

    def candidate_study(self, settings: Settings) -> Study:
        """Return a study with only the cells that score a candidate.

        Raises InputError if the candidate's rules are illegal.
        """

    def scores(self, point: Point, options: RunOptions) -> Iterator[tuple[int, Score]]:
        """Play a candidate in stages, and give its games and its score after each."""

    def with_finalists(self, finalists: Sequence[Settings]) -> tuple[Study, list[str]]:
        """The study with a variant or a bot for each, and their names."""


class RulesProblem:
    present: Present  # once `look_at_the_present` has played it

    def __init__(self, study: Study, most_changes: int | None = None) -> None:
        self.study = study
        self.dimensions: Sequence[Dimension] = study.space or ranges_of_levers(study)
        self._usual = self._point_of(usual_cell(study))
        inside = all(d.holds(self._usual[d.name]) for d in self.dimensions)
        self.start: Point | None = self._usual if inside else None
        # Among the game's levers, a candidate should not move those that it does not need.
        most = most_changes or (0 if study.space else len(self.dimensions))
        self.few = FewChanges(most, self.dimensions, self._usual) if most else None
        self._skills: set[str] = set()
        self._baseline: tuple[Study, Store] | None = None

    def look_at_the_present(self, options: RunOptions) -> None:
        self.present = play_present(self.study, options)
        self._skills = self.present.other_skills
        if any(target.change for target in self.study.targets):
            study = self._seated(self.study.cells)
            self._baseline = study, Store(describe_study(study))

    @property
    def has_nothing_to_mend(self) -> bool:
        """A study that gives both its targets and its ranges is searched in any case."""
        return not (self.present.problems or (self.study.targets and self.study.space))

    def first_points(self, options: RunOptions) -> Iterator[Point]:
        """Yield the starting point, if there is one, and then any remedy that a report would find.

        A remedy is sought only when the game's own levers are tuned.
        """
        if self.start is not None:
            yield self.start
        missed = [r for r in self.present.problems if r.verdict == "missed"]
        if self.study.space or not missed or missed[0].goal.is_relative:
            return
        goal, skill = missed[0].goal, missed[0].skill
        seated = {
            cell.players: cell.seatings
            for cell in self._seated(self.study.cells).cells
            if not cell.purpose or cell.purpose["detail"] == skill
        }
        cells = tuple(replace(cell, seatings=seated[cell.players]) for cell in self.study.cells)
        study = replace(self.study, cells=cells, playtests=None)
        rows = [row for row in missed if (row.goal, row.skill) == (goal, skill)]
        games = _TIMES_A_REPORT * study.games
        remedy = search_remedy(study, self.present.manifest, rows, games, options)
        for point in map(self._point_of, remedy.cells):
            if all(d.holds(point[d.name]) for d in self.dimensions):
                yield point

    def _point_of(self, cell: Cell) -> Point:
        return {
            d.name: _position(d, cell.parameters.value_of(d.parameter)) for d in self.dimensions
        }

    def settings(self, point: Point) -> Settings:
        settings: Settings = {}
        changed = self.few.changed(point) if self.few else None
        for dimension in (d for d in self.dimensions if changed is None or d.parameter in changed):
            value = point[dimension.name]
            if dimension.seat is not None:
                settings.setdefault(dimension.parameter, []).append(value)
            elif dimension.choices:
                settings[dimension.parameter] = dimension.choices[value]
            else:
                settings[dimension.parameter] = value if dimension.step else _rounded(value)
        return settings

    def distance(self, point: Point) -> float:
        """The mean move across the ranges, from 0 to 1. Another choice counts as 1."""
        moves = [
            float(point[d.name] != self._usual[d.name])
            if d.choices or self._usual[d.name] is None
            else abs(point[d.name] - self._usual[d.name]) / (d.high - d.low)
            for d in self.dimensions
            if d.name in point
        ]
        return sum(moves) / len(self.dimensions)

    def candidate_study(self, settings: Settings) -> Study:
        """Return a candidate's study, with the baseline if a target on a change needs it."""
        baseline = self.study.cells if self._baseline else ()
        return self._seated((*baseline, *self._cells(settings, CANDIDATE)))

    def _seated(self, cells: Sequence[Cell]) -> Study:
        """Return a study of these cells, with the other skills that a candidate answers to."""
        study = replace(self.study, cells=tuple(cells))
        if not self._skills:
            return study
        games = games_for_a_skill(study, study.games)
        every = with_skills(study, experts_for(self.study), games).cells
        kept = (c for c in every if not c.purpose or c.purpose["detail"] in self._skills)
        return replace(study, cells=tuple(kept))

    def with_each_change_undone(self, point: Point) -> dict[str, Point]:
        usual = {name: value for name, value in self._usual.items() if value is not None}
        return {
            name: {**point, name: value}
            for name, value in usual.items()
            if point.get(name, value) != value
        }

    def spread_of_rules(self) -> list[BaseRules]:
        """Return the rules of some random candidates, which are the same on every call."""
        rng, rules = Random(0), []
        for _ in range(_SPREAD):
            point = {d.name: _random_position(d, rng) for d in self.dimensions}
            with suppress(InputError):  # some cannot be played
                rules += [
                    cell.setup.rules for cell in self.candidate_study(self.settings(point)).cells
                ]
        return rules

    def scores(self, point: Point, options: RunOptions) -> Iterator[tuple[int, Score]]:
        study, distance = self.candidate_study(self.settings(point)), self.distance(point)
        for games, store in in_stages(study, options, self._baseline):
            if self.present.needs_rollouts:
                add_rollouts(study, store, options)
            share = games / study.games
            yield games, score_of(self.present, store.manifest, analyse(store), distance, share)

    def with_finalists(self, finalists: Sequence[Settings]) -> tuple[Study, list[str]]:
        names = [self._name(settings) for settings in finalists]
        added = [c for name, s in zip(names, finalists, strict=True) for c in self._cells(s, name)]
        return replace(self.study, cells=(*self.study.cells, *added)), names

    def _name(self, settings: Settings) -> str:
        """Name a candidate by its settings, except those unchanged at every player count."""
        usual = self.settings(self.start) if self.start else {}
        cells = self.study.cells
        flats = [{key: cell.parameters.value_of(key) for key in settings} for cell in cells]
        return ", ".join(
            f"{key}={flag_value(value)}"
            for key, value in settings.items()
            if value != usual.get(key) or any(flat[key] != flats[0][key] for flat in flats)
        )

    def _cells(self, settings: Settings, name: str) -> Iterator[Cell]:
        game, folder = self.study.game, self.study.source.folder("search")
        for cell in self.study.cells:
            parameters = game.parameters.resolve(cell.parameters.flat() | settings, folder)
            setup = game.prepare(parameters, cell.players)
            yield replace(cell, variant=name, family=name, parameters=parameters, setup=setup)


class WeightsProblem:
    """The problem of tuning a bot's weights.

    Each weight is searched near its present value, so tuning again goes on from the result.
    """

    def __init__(self, study: Study, name: str) -> None:
        if name not in study.bots and name not in study.game.strategies:
            raise unknown("bot", name, [*study.game.strategies, *study.bots])
        self.bot = study.bots.get(name) or study.game.player(name)
        self.study = replace(study, cells=played_by(self.bot, study.cells), targets=())
        self.dimensions: Sequence[Dimension] = list(self._dimensions())
        if not self.dimensions:
            raise InputError(f"the bot {name} has no weights to tune")
        self._usual = {d.name: self.bot.weights[d.name] for d in self.dimensions}
        self.start: Point | None = self._usual
        self.few: FewChanges | None = None

    def first_points(self, options: RunOptions) -> Iterator[Point]:
        yield self._usual

    def _dimensions(self) -> Iterator[Dimension]:
        strategy = self.bot.strategy
        for name, weight in strategy.declared.items():
            if weight.tuned and name not in self.study.unused:
                now, whole = self.bot.weights[name], strategy.weights.fields[name].dtype.kind == "i"
                span = (
                    weight.high - weight.low
                    if math.isfinite(weight.high - weight.low)
                    else _USUAL_SPAN
                )
                reach = max(0.9 * abs(now), 0.1 * span, whole)
                reach = math.floor(reach) if whole else reach
                yield Dimension(name, now - reach, now + reach, whole=whole)

    def settings(self, point: Point) -> Settings:
        """The search starts in the middle of its ranges, so they may pass a weight's limits."""
        limits = self.bot.strategy.declared
        return {n: min(max(_rounded(point[n]), limits[n].low), limits[n].high) for n in self._usual}

    def distance(self, point: Point) -> float:
        moves = [
            abs(point[d.name] - self._usual[d.name]) / (d.high - d.low) for d in self.dimensions
        ]
        return sum(moves) / len(moves)

    def candidate_study(self, settings: Settings) -> Study:
        bot = self._fitted(settings, CANDIDATE)
        cells = (
            replace(c, seatings=tuple(map(tuple, alone(bot, self.bot, c.players))))
            for c in self.study.cells
        )
        return replace(self.study, cells=tuple(cells))

    def scores(self, point: Point, options: RunOptions) -> Iterator[tuple[int, Score]]:
        for games, store in in_stages(self.candidate_study(self.settings(point)), options):
            found = strength(analyse(store).cells, f"{self.bot.name}, {CANDIDATE}")
            hoped = found.estimate + HOPE * (found.high - found.estimate)
            yield games, Score(-found.estimate, -hoped, {}) if found.n else Score(0, 0, {})

    def with_finalists(self, finalists: Sequence[Settings]) -> tuple[Study, list[str]]:
        bots = [self._fitted(weights, f"fit {n}") for n, weights in enumerate(finalists, 1)]

        def design(study: Study, players: int) -> Iterator[Added]:
            for bot in bots:
                yield Added(bot.name, alone(bot, self.bot, players), "fitted", (bot, self.bot))

        return extended(self.study, design), [bot.name for bot in bots]

    def _fitted(self, weights: Settings, label: str) -> Player:
        return replace(
            self.bot, name=f"{self.bot.name}, {label}", weights={**self.bot.weights, **weights}
        )


def _rounded(value: float) -> float:
    """Round a float to four significant digits, which a person can read and type."""
    return value if isinstance(value, int) else float(f"{value:.4g}")


def _position(dimension: Dimension, value: Any) -> Any:
    if dimension.seat is not None:
        return for_seats(tuple(value), dimension.seat + 1)[-1]
    if dimension.choices:
        value = getattr(value, "name", value)  # a data file
        return dimension.choices.index(value) if value in dimension.choices else None
    return value


def _random_position(dimension: Dimension, rng: Random) -> Any:
    if dimension.choices:
        return rng.randrange(len(dimension.choices))
    if dimension.steps is not None:
        return dimension.after(rng.randint(0, dimension.steps))
    return rng.uniform(dimension.low, dimension.high)
