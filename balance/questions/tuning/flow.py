"""A tuning from start to end: claim the folder, search, and confirm the best few."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial

from balance.engine import BaseRules
from balance.engine.playing.deals import Deals
from balance.errors import InputError, located
from balance.experiments.confirming import confirm
from balance.experiments.main_run import get_ready
from balance.experiments.models import is_learner
from balance.questions.tuning.problems import Problem, RulesProblem, Settings, WeightsProblem
from balance.questions.tuning.searching import Budget, Search
from balance.questions.tuning.surface import fitted_best, middle_of_best
from balance.runs.identity import cells_digest
from balance.runs.journal import SearchKind, open_journal
from balance.runs.options import RunOptions
from balance.runs.records import Candidate, Finalist, Tuning
from balance.runs.store import Store
from balance.study import Study
from balance.study.designs import line_up
from balance.study.flags import command_for

DEFAULT_CANDIDATES = {"rules": 60, "weights": 240}

_FINALISTS = 4
_STRIDES = (0.5, 1.0)  # toward the fitted best. Weights that act alike overshoot in a whole one
_CONFIRMING_GAMES = 2  # times the study's


def play(
    study: Study,
    options: RunOptions,
    bot: str | None = None,
    trials: int | None = None,
    seconds: float | None = None,
) -> AbstractContextManager[Store]:
    """The search ends when either budget is spent."""
    for name, value in (("trials", trials), ("seconds", seconds)):
        if value is not None and not (isinstance(value, int | float) and 0 < value < 1e9):
            raise InputError(f"{name}: must be a number above 0, not {value}")
    asked = {"bot": bot, "trials": trials, "seconds": seconds}
    overrides = {**study.source.overrides, **{k: v for k, v in asked.items() if v is not None}}
    study = replace(study, command=command_for(study.source.given, overrides, "tune"))
    with located(study.source.given if study.source.file else None):
        problem = problem_of(study, bot)
    problem.study = get_ready(problem.study, options, _rules_to_learn(problem))
    if isinstance(problem, WeightsProblem):
        problem.bot = problem.study.cells[0].seatings[0][0]
    return tuned(problem, Budget(trials, seconds), options)


def _rules_to_learn(problem: Problem) -> list[BaseRules]:
    """A learned bot is trained once, on rules from all over the ranges."""
    study = problem.study
    learns = any(is_learner(study.game, bot) for bot in line_up(study))
    return problem.spread_of_rules() if learns and isinstance(problem, RulesProblem) else []


def problem_of(study: Study, bot: str | None) -> Problem:
    if len({cell.variant for cell in study.cells}) > 1 or study.precision or study.robust:
        raise InputError("tune takes a study without variants, sweep, precision or robust")
    return RulesProblem(study) if bot is None else WeightsProblem(study, bot)


@contextmanager
def tuned(problem: Problem, budget: Budget, options: RunOptions) -> Iterator[Store]:
    """The confirming run, with the search in its manifest. A folder is held until the end."""
    study = problem.study
    bot = problem.bot.name if isinstance(problem, WeightsProblem) else None
    if not (budget.candidates or budget.seconds):
        budget = Budget(DEFAULT_CANDIDATES["weights" if bot else "rules"], None)
    kind = SearchKind(
        Candidate, str(problem.dimensions), "tuned.toml", partial(_digest_of, problem)
    )
    with open_journal(kind, study, options) as journal:
        progress = options.progress
        search = Search(problem, options, journal.entries, journal.save)
        try:
            search.run(budget)
        finally:
            progress.stop()
        chosen = _finalists(problem, search.candidates)
        progress.notice(f"The search ended as {search.stopped}.")
        final, names = problem.with_finalists([settings for settings, _ in chosen])
        record = Tuning(
            bot=bot,
            stopped=search.stopped,
            candidates=search.candidates,
            importances=search.importances() if bot else search.parts_of_the_gain(),
            is_by_undoing=not bot,
            finalists=[
                Finalist(name=name, settings=settings, distance=distance)
                for name, (settings, distance) in zip(names, chosen, strict=True)
            ],
        )
        store_for = partial(journal.confirming_store, tuning=record)
        games = study.games * _CONFIRMING_GAMES
        yield confirm(final, final.cells, games, Deals.CONFIRM_TUNING, store_for, options)


def _digest_of(problem: Problem, candidate: Candidate) -> str:
    """The hash of what a candidate plays. It is empty if its rules are illegal."""
    try:
        study = problem.candidate_study(problem.settings(candidate.point))
    except InputError:
        return ""
    return cells_digest(study, study.cells)


def _finalists(problem: Problem, candidates: Sequence[Candidate]) -> list[tuple[Settings, float]]:
    """The best of those that got most games, without the baseline itself."""
    played = [
        candidate for candidate in candidates if candidate.loss is not None and candidate.distance
    ]
    ranked = sorted(played, key=lambda candidate: (-candidate.games, candidate.loss))
    points = [candidate.point for candidate in ranked[:_FINALISTS]]
    if isinstance(problem, WeightsProblem) and len(played) > 2 * _FINALISTS:
        start, dimensions = problem.start or {}, problem.dimensions
        fitted = [fitted_best(played, dimensions, start, stride) for stride in _STRIDES]
        points = [points[0], middle_of_best(played, dimensions), *fitted]
    distinct = {repr(problem.settings(p)): p for p in points if problem.distance(p)}.values()
    return [(problem.settings(point), problem.distance(point)) for point in distinct]
