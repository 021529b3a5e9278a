"""The search: Optuna proposes, and candidates that still look promising get more games.

The present rules are played first, with every skill. A skill that misses a goal at stake then plays
the candidates too.

For rules, Optuna's TPE proposes candidates. From the sixteenth on, every second one is a single
step from the best so far; with the game's levers or `--most-changes`, that starts at once. Each
plays a sixteenth of the study's games, then a quarter, then all, for as long as it could still beat
the best. Illegal rules are skipped, and the search steers away from them.

A candidate's loss is the sum of:
- how far its intervals reach beyond the limits at stake, each relative to its limit;
- 1 for each figure outside those limits;
- 0.05 times its mean move across the ranges;
- 1,000 for each goal that it breaks, even one that no target names. Goals that need experiments or
  rollouts are not watched here, except for suspense when it is at stake.

For a bot, CMA-ES searches each weight within 90% of its value either way, or a tenth of its range
if that is more. Even the best trial has most weights slightly wrong, so three more candidates go to
the fresh deals: the average of the best sixth, and two points on the way to the best of a quadratic
surface that is fitted to all trials.

The report finds which changes mattered by undoing each in turn. Two goals pull against each other
if their shortfalls have a clearly negative rank correlation across the candidates.
"""

import json
import math
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from balance.errors import InputError
from balance.questions.tuning.few_changes import Point
from balance.questions.tuning.problems import Problem, RulesProblem, WeightsProblem
from balance.runs.options import RunOptions
from balance.runs.records import Candidate
from balance.study.space import Dimension

_FIRST_STEP = 16  # candidates before it also steps from the best, unless its changes are few
_MOST_DRAWS = 2_000  # at random, in looking for a candidate that was not tried
_FEWEST_FOR_IMPORTANCE = 10


@dataclass(frozen=True)
class Budget:
    candidates: int | None
    seconds: float | None


class Search:
    """The sampler is seeded and stored candidates are looked up, not played. So going on after an
    interruption is just starting again, and ends as an undisturbed search would."""

    def __init__(
        self,
        problem: Problem,
        options: RunOptions,
        stored: list[Candidate],
        save: Callable[[list[Candidate]], None],
    ) -> None:
        self.problem, self._save, self._progress = problem, save, options.progress
        self._options = options.muted
        self._stored = {_key(candidate.point): candidate for candidate in stored}
        self._space = {d.name: _distribution(d) for d in problem.dimensions}
        self._size = math.prod(d.size for d in problem.dimensions)
        if few := problem.few:
            parameters = CategoricalDistribution(range(len(few.parameters)))
            self._space |= dict.fromkeys(few.picks, parameters)
            self._size = few.size
        self.candidates: list[Candidate] = []
        self.stopped = ""

    def run(self, budget: Budget) -> None:
        with _without_optuna_logs():
            search = optuna.create_study(sampler=self._sampler())
            for first in self.problem.first_points(self._options):
                self._enqueue(search, first)
            seen: dict[str, Candidate] = {}
            while not self.stopped:
                asked = search.ask(self._space)
                point = self._point_of(asked)
                key = _key(point)
                if key not in seen:
                    seen[key] = self._try(point, budget)
                    self.stopped = self._reason_to_stop(budget)
                    if neighbour := self._neighbour(seen):
                        self._enqueue(search, neighbour)
                elif untried := self._untried(seen):  # in a small space the sampler circles
                    self._enqueue(search, untried)
                else:
                    self.stopped = "it found no new candidate"
                # Samplers ignore a failed candidate, so illegal rules count as the worst result.
                loss = seen[key].loss
                search.tell(asked, math.inf if loss is None else loss)

    def _enqueue(self, search: optuna.Study, point: Point) -> None:
        few = self.problem.few
        search.enqueue_trial({**point, **(few.picks_for(point) if few else {})})

    def _point_of(self, asked: optuna.Trial) -> dict[str, Any]:
        drawn, few = asked.params, self.problem.few
        point = {d.name: d.nearest(drawn[d.name]) for d in self.problem.dimensions}
        return few.cut(point, drawn) if few else point

    def _reason_to_stop(self, budget: Budget) -> str:
        """Why the search must end now, if it must."""
        if len(self.candidates) >= self._size:
            return "every candidate was tried"
        if budget.candidates and len(self.candidates) >= budget.candidates:
            return f"its budget of {budget.candidates:,} trials was spent"
        if (
            budget.seconds
            and sum(candidate.seconds for candidate in self.candidates) >= budget.seconds
        ):
            return f"its budget of {budget.seconds:g} seconds was spent"
        return ""

    def importances(self) -> dict[str, float]:
        """Return each dimension's part in telling the best candidates from the rest (PED-ANOVA)."""
        losses = {candidate.loss for candidate in self.candidates if candidate.loss is not None}
        if len(losses) < _FEWEST_FOR_IMPORTANCE or len(self._space) < 2:
            return {}
        with _without_optuna_logs():
            distinct = optuna.create_study()
            for candidate in (
                candidate for candidate in self.candidates if candidate.loss is not None
            ):
                distinct.add_trial(
                    optuna.create_trial(
                        params=candidate.point, distributions=self._space, value=candidate.loss
                    )
                )
            evaluator = optuna.importance.PedAnovaImportanceEvaluator(target_quantile=0.25)
            return optuna.importance.get_param_importances(distinct, evaluator=evaluator)

    def parts_of_the_gain(self) -> dict[str, float]:
        """Return the share of the best candidate's gain that depends on each changed rule."""
        played = [candidate for candidate in self.candidates if candidate.loss is not None]
        if not played or not isinstance(self.problem, RulesProblem):
            return {}
        best = min(played, key=lambda candidate: (-candidate.games, candidate.loss))
        undone = self.problem.with_each_change_undone(best.point)
        if len(undone) < 2:
            return {}
        losses = {}
        for name, point in undone.items():
            candidate = self._stored.get(_key(point))
            if not candidate or candidate.games < best.games:
                candidate = self._play(point, is_raced=False)
            if not candidate.illegal:
                losses[name] = max(0.0, sum(candidate.misses.values()) - sum(best.misses.values()))
        ranked = sorted(losses, key=lambda name: -losses[name])
        return {
            name: losses[name] / sum(losses.values()) for name in ranked if any(losses.values())
        }

    def _sampler(self) -> optuna.samplers.BaseSampler:
        """Choose the sampler: an evolution strategy for several weights, and otherwise TPE.

        Many smooth, noisy weights suit an evolution strategy; a few mixed rules suit TPE.
        """
        seed = self.problem.study.seed % 2**32
        self._random = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed))
        if isinstance(self.problem, WeightsProblem) and len(self._space) > 1:
            return optuna.samplers.CmaEsSampler(seed=seed, use_separable_cma=True)
        return optuna.samplers.TPESampler(seed=seed, multivariate=True)

    def _neighbour(self, seen: dict[str, Candidate]) -> dict[str, Any] | None:
        """Make every second candidate an untried step from the best, which TPE often misses."""
        few = self.problem.few
        is_early = len(seen) < _FIRST_STEP and not few
        if isinstance(self.problem, WeightsProblem) or is_early or len(seen) % 2:
            return None
        played = (candidate for candidate in self.candidates if candidate.loss is not None)
        best = sorted(played, key=lambda candidate: candidate.loss or 0)
        steps = (point for candidate in best for point in _steps(candidate.point, self.problem))
        if few:
            steps = (point for point in steps if len(few.changed(point)) <= few.most)
        return next((point for point in steps if _key(point) not in seen), None)

    def _untried(self, seen: dict[str, Candidate]) -> dict[str, Any] | None:
        points = (self._point_of(self._random.ask(self._space)) for _ in range(_MOST_DRAWS))
        return next((point for point in points if _key(point) not in seen), None)

    def _try(self, point: Point, budget: Budget) -> Candidate:
        candidate = self._stored.get(_key(point))
        if candidate is None:
            began = time.perf_counter()
            candidate = self._stored[_key(point)] = self._play(point)
            candidate.seconds = time.perf_counter() - began
            self._save(list(self._stored.values()))
        self.candidates.append(candidate)
        by_time = sum(t.seconds for t in self.candidates) / budget.seconds if budget.seconds else 0
        done = max(by_time, len(self.candidates) / budget.candidates if budget.candidates else 0)
        self._progress.searched(len(self.candidates), min(done, 1))
        return candidate

    def _play(self, point: Point, is_raced: bool = True) -> Candidate:
        problem, settings = self.problem, self.problem.settings(point)
        candidate = Candidate(
            point=dict(point), settings=settings, distance=problem.distance(point)
        )
        try:
            problem.candidate_study(settings)
        except InputError as error:
            candidate.illegal = str(error)
            return candidate
        full = problem.study.games
        to_beat = min(
            (t.loss for t in self.candidates if t.games == full and t.loss is not None),
            default=math.inf,
        )
        for games, score in problem.scores(point, self._options):
            candidate.loss, candidate.games, candidate.misses = score.loss, games, {**score.misses}
            if is_raced and score.best_case > to_beat:
                break
        return candidate


def _steps(point: Point, problem: Problem) -> list[dict[str, Any]]:
    """List the points that are one step from `point`.

    A step changes one whole number, all seats of a list at once, or one choice.
    """
    stepped = [d for d in problem.dimensions if d.whole and d.name in point]
    lists = dict.fromkeys(d.parameter for d in stepped if d.seat is not None)
    groups = [[d for d in stepped if d.parameter == name] for name in lists] + [
        [d] for d in stepped
    ]
    moves = [{d.name: n} for d in problem.dimensions for n in range(len(d.choices))]
    for group, sign in product(groups, (-1, 1)):
        move = {d.name: point[d.name] + sign * int(d.step or 1) for d in group}
        if all(d.low <= move[d.name] <= d.high for d in group):
            moves.append(move)
    points = sorted(({**point, **move} for move in moves), key=problem.distance)
    if few := problem.few:  # the parameters that are changed already get their steps first
        points.sort(key=lambda other: len(few.changed(other)))
    return points


def _key(point: Point) -> str:
    return json.dumps(point, sort_keys=True)


def _distribution(dimension: Dimension) -> BaseDistribution:
    if dimension.choices:
        return CategoricalDistribution(range(len(dimension.choices)))
    if dimension.whole:
        return IntDistribution(
            int(dimension.low), int(dimension.high), step=int(dimension.step or 1)
        )
    return FloatDistribution(dimension.low, dimension.high, step=dimension.step)


@contextmanager
def _without_optuna_logs() -> Iterator[None]:
    usual = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            yield
    finally:
        optuna.logging.set_verbosity(usual)
