"""What is tuned: a game's rules against its targets, or a bot's weights against itself."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Protocol

from balance.analysis.verdicts import shortfall
from balance.engine import BaseRules, for_seats
from balance.engine.authoring.bots import Player
from balance.errors import InputError, unknown
from balance.experiments.other_players import played_by
from balance.questions.targets.analysis import judged
from balance.questions.tuning.analysis import strength
from balance.runs.manifest import Manifest
from balance.study import Cell, Study
from balance.study.designs import Added, alone, extended
from balance.study.flags import flag_value
from balance.study.space import Dimension
from balance.study.targets import Target
from balance.views import RunView

Point = Mapping[str, Any]  # by dimension; a choice is given by its index
Settings = dict[str, Any]

_PRICE_OF_CHANGE = 0.05  # of moving every dimension across its whole range, beside a shortfall
_HOPE = 0.7  # the part of an interval by which a candidate may yet turn out better
_SPREAD = 48  # candidates that a learned bot trains on
_MOST_CAPPED = Target("unfinished", "unfinished", "", max=0.01)


@dataclass(frozen=True)
class Score:
    """Less is better."""

    loss: float
    best_case: float
    misses: dict[str, float]  # each target's shortfall


class Problem(Protocol):
    study: Study
    dimensions: Sequence[Dimension]
    start: Point | None  # the baseline, if it lies within the ranges

    def settings(self, point: Point) -> Settings: ...

    def distance(self, point: Point) -> float: ...

    def candidate_study(self, settings: Settings) -> Study:
        """Only the cells that score a candidate. Raises InputError if its rules are illegal."""

    def score(self, manifest: Manifest, view: RunView, point: Point) -> Score: ...

    def with_finalists(self, finalists: Sequence[Settings]) -> tuple[Study, list[str]]:
        """The study with a variant or a bot for each, and their names."""


class RulesProblem:
    def __init__(self, study: Study) -> None:
        if not study.space:
            raise InputError("the study has no [search] table, so there is nothing to tune")
        if not study.targets:
            raise InputError("the study has no [targets], so there is nothing to tune for")
        # A game that nobody wins has no seat gap; that loophole is always closed.
        closed = any(target.metric == "unfinished" for target in study.targets)
        self.study = study if closed else replace(study, targets=(*study.targets, _MOST_CAPPED))
        self.dimensions: Sequence[Dimension] = study.space
        usual = max(study.cells, key=lambda cell: cell.players).parameters
        self._usual = {d.name: _position(d, usual.value_of(d.parameter)) for d in self.dimensions}
        inside = all(_is_within(d, self._usual[d.name]) for d in self.dimensions)
        self.start: Point | None = self._usual if inside else None

    def settings(self, point: Point) -> Settings:
        settings: Settings = {}
        for dimension in self.dimensions:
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
        ]
        return sum(moves) / len(moves)

    def candidate_study(self, settings: Settings) -> Study:
        return replace(self.study, cells=tuple(self._cells(settings, "candidate")))

    def with_each_change_undone(self, point: Point) -> dict[str, Point]:
        usual = {name: value for name, value in self._usual.items() if value is not None}
        return {
            name: {**point, name: value} for name, value in usual.items() if point[name] != value
        }

    def spread_of_rules(self) -> list[BaseRules]:
        """Of random candidates, always the same ones."""
        rng, rules = Random(0), []
        for _ in range(_SPREAD):
            point = {d.name: _random_position(d, rng) for d in self.dimensions}
            with suppress(InputError):  # some cannot be played
                rules += [
                    cell.setup.rules for cell in self.candidate_study(self.settings(point)).cells
                ]
        return rules

    def score(self, manifest: Manifest, view: RunView, point: Point) -> Score:
        """A target counts as met only with the room that an interval over all games will need."""
        loss = best_case = _PRICE_OF_CHANGE * self.distance(point)
        misses: dict[str, float] = {}
        for cell, verdict in judged(manifest, view):
            figure, target = verdict.estimate, verdict.target
            value = math.nan if verdict.reason else figure.estimate
            reach = [end - value if math.isfinite(end) else 0 for end in (figure.low, figure.high)]
            narrowing = math.sqrt(min(1, cell.games / self.study.games))
            loss += max(shortfall(value + narrowing * side, target) for side in reach)
            low, high = (value + _HOPE * side for side in reach)
            nearest = min(max(low, -math.inf if target.min is None else target.min), high)
            best_case += shortfall(nearest, target)
            misses[verdict.name] = misses.get(verdict.name, 0) + shortfall(value, target)
        return Score(loss, best_case, misses)

    def with_finalists(self, finalists: Sequence[Settings]) -> tuple[Study, list[str]]:
        names = [self._name(settings) for settings in finalists]
        added = [c for name, s in zip(names, finalists, strict=True) for c in self._cells(s, name)]
        return replace(self.study, cells=(*self.study.cells, *added)), names

    def _name(self, settings: Settings) -> str:
        """It leaves out what stays as it was at every player count."""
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
    """Each weight is searched near its present value; tuning again goes on from the result."""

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

    def _dimensions(self) -> Iterator[Dimension]:
        strategy = self.bot.strategy
        for name, weight in strategy.declared.items():
            if weight.tuned and name not in self.study.unused:
                now, whole = self.bot.weights[name], strategy.weights.fields[name].dtype.kind == "i"
                reach = max(0.9 * abs(now), 0.1 * (weight.high - weight.low), whole)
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
        bot = self._fitted(settings, "candidate")
        cells = (
            replace(c, seatings=tuple(map(tuple, alone(bot, self.bot, c.players))))
            for c in self.study.cells
        )
        return replace(self.study, cells=tuple(cells))

    def score(self, manifest: Manifest, view: RunView, point: Point) -> Score:
        found = strength(view.cells, f"{self.bot.name}, candidate")
        if not found.n:
            return Score(0, 0, {})
        return Score(-found.estimate, -found.estimate - _HOPE * (found.high - found.estimate), {})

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
    """To four digits, which a person can read and type."""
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


def _is_within(dimension: Dimension, position: Any) -> bool:
    if dimension.choices or position is None:
        return position is not None
    return dimension.low <= position <= dimension.high and dimension.nearest(position) == position
