"""A tuning from start to end: claim the folder, search, and confirm the best few."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial

from balance.analysis.labels import parameter_label
from balance.engine import BaseRules
from balance.engine.playing.deals import Deals
from balance.errors import InputError, located
from balance.experiments.components import can_experiment, experiment_for_a_report
from balance.experiments.confirming import confirm
from balance.experiments.main_run import drop_stale_experiments, get_ready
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
    most_changes: int | None = None,
) -> AbstractContextManager[Store]:
    """The search ends when either budget is spent."""
    for name, value in (("trials", trials), ("seconds", seconds)):
        if value is not None and not (isinstance(value, int | float) and 0 < value < 1e9):
            raise InputError(f"{name}: must be a number above 0, not {value}")
    if most_changes is not None and not (type(most_changes) is int and most_changes > 0):
        raise InputError(f"most_changes: must be a whole number above 0, not {most_changes}")
    if most_changes and bot:
        raise InputError("most_changes limits the changes to the rules, so it does not go with bot")
    asked = {"bot": bot, "most_changes": most_changes, "trials": trials, "seconds": seconds}
    overrides = {**study.source.overrides, **{k: v for k, v in asked.items() if v is not None}}
    study = replace(study, command=command_for(study.source.given, overrides, "tune"))
    with located(study.source.given if study.source.file else None):
        problem = problem_of(study, bot, most_changes)
    problem.study = get_ready(problem.study, options, _rules_to_learn(problem))
    if isinstance(problem, WeightsProblem):
        problem.bot = problem.study.cells[0].seatings[0][0]
    if isinstance(problem, RulesProblem):
        problem.look_at_the_present(options)
    return tuned(problem, Budget(trials, seconds), options)


def _rules_to_learn(problem: Problem) -> list[BaseRules]:
    """A learned bot is trained once, on rules from all over the ranges."""
    study = problem.study
    learns = any(is_learner(study.game, bot) for bot in line_up(study))
    return problem.spread_of_rules() if learns and isinstance(problem, RulesProblem) else []


def problem_of(study: Study, bot: str | None, most_changes: int | None) -> Problem:
    if len({cell.variant for cell in study.cells}) > 1 or study.precision or study.robust:
        raise InputError("tune takes a study without variants, sweep, precision or robust")
    return RulesProblem(study, most_changes) if bot is None else WeightsProblem(study, bot)


@contextmanager
def tuned(problem: Problem, budget: Budget, options: RunOptions) -> Iterator[Store]:
    """The confirming run, with the search in its manifest. A folder is held until the end."""
    study = problem.study
    bot = problem.bot.name if isinstance(problem, WeightsProblem) else None
    if not (budget.candidates or budget.seconds):
        budget = Budget(DEFAULT_CANDIDATES["weights" if bot else "rules"], None)
    kind = SearchKind(Candidate, _settings_of(problem), "tuned.toml", partial(_digest_of, problem))
    with open_journal(kind, study, options) as journal:
        progress = options.progress
        search = Search(problem, options, journal.entries, journal.save)
        try:
            if isinstance(problem, RulesProblem) and problem.has_nothing_to_mend:
                search.stopped = "the present rules showed no problem that it could mend"
            else:
                search.run(budget)
        finally:
            progress.stop()
        chosen = _finalists(problem, search.candidates)
        ended = "The search ended" if search.candidates else "Nothing was searched,"
        progress.notice(f"{ended} as {search.stopped}.")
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
        tried = _levers_in_words(problem) if search.candidates else []
        store_for = partial(journal.confirming_store, tuning=record, levers_tried=tried)
        games = study.games * _CONFIRMING_GAMES
        store = confirm(final, final.cells, games, Deals.CONFIRM_TUNING, store_for, options)
        if not (bot or study.targets) and options.report and can_experiment(study):
            assert store.study is not None  # its goals are the whole scorecard, components too
            drop_stale_experiments(store.study, store.manifest)
            experiment_for_a_report(store.study, store, options)
        yield store


def _settings_of(problem: Problem) -> str:
    """Return all that tells two searches on one study apart."""
    if not isinstance(problem, RulesProblem):
        return str(problem.dimensions)
    present = problem.present
    goals = [(r.goal, r.players, r.skill, r.verdict, present.is_at_stake(r)) for r in present.rows]
    return str((problem.dimensions, problem.few and problem.few.most, goals))


def _levers_in_words(problem: Problem) -> list[str]:
    if not isinstance(problem, RulesProblem):
        return []
    names = dict.fromkeys(dimension.parameter for dimension in problem.dimensions)
    return [parameter_label(problem.present.manifest, name) for name in names]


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
