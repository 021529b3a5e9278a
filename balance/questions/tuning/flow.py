"""A tuning from start to end: claim the folder, search, and confirm the best few."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pydantic

from balance.engine import BaseRules
from balance.engine.compiler.stamp import digest
from balance.errors import InputError, located
from balance.learning.seating import is_learner
from balance.playing import get_ready, keep_totals
from balance.questions.tuning.problems import Problem, RulesProblem, Settings, WeightsProblem
from balance.questions.tuning.searching import Budget, Search
from balance.questions.tuning.surface import fitted_best, middle_of_best
from balance.runs.claiming import WAY_OUT, clear, free_folder, hold, open_folder
from balance.runs.describing import describe_study
from balance.runs.differences import differences
from balance.runs.manifest import Finalist, Manifest, Trial, Tuning
from balance.runs.running import RunOptions, play_missing
from balance.runs.store import MANIFEST, Folder, Store, read_manifest, written_files
from balance.study import Study
from balance.study.designs import line_up
from balance.study.flags import command_for

JOURNAL = "trials.json"
DEFAULT_TRIALS = {"rules": 60, "weights": 240}

_FINALISTS = 4
_STRIDES = (0.5, 1.0)  # toward the fitted best. Weights that act alike overshoot in a whole one
_CONFIRMING_GAMES = 2  # times the study's
_FRESH = 0x5DEECE66D  # xor-ed into the seed for deals that the search never saw


class Journal(pydantic.BaseModel):
    identity: str  # of all that a trial's result depends on
    trials: list[Trial] = []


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
    study, manifest = problem.study, describe_study(problem.study)
    bot = problem.bot.name if isinstance(problem, WeightsProblem) else None
    if not (budget.trials or budget.seconds):
        budget = Budget(DEFAULT_TRIALS["weights" if bot else "rules"], None)
    with _journal(problem, manifest, options) as (journal, folder):

        def save(trials: list[Trial]) -> None:
            journal.trials = trials
            if folder:
                folder.write({JOURNAL: journal.model_dump_json().encode()})

        rules, progress = study.cells[0].setup.rules, options.progress
        if not options.cluster:
            study.simulator.compile(rules, lambda: progress.compiling(study.game.title))
        search = Search(problem, options, journal.trials, save)
        try:
            search.run(budget)
        finally:
            progress.stop()
        chosen = _finalists(problem, search.trials)
        progress.notice(f"The search ended as {search.stopped}. Confirming on fresh deals.")
        final, names = problem.with_finalists([settings for settings, _ in chosen])
        final = replace(final, seed=study.seed ^ _FRESH, games=study.games * _CONFIRMING_GAMES)
        manifest = describe_study(final)
        manifest.tuning = Tuning(
            bot=bot,
            stopped=search.stopped,
            trials=search.trials,
            importances=search.importances() if bot else search.parts_of_the_gain(),
            is_by_undoing=not bot,
            finalists=[
                Finalist(name=name, settings=settings, distance=distance)
                for name, (settings, distance) in zip(names, chosen, strict=True)
            ],
        )
        store = _confirming_store(folder.path, manifest) if folder else Store(manifest)
        keep_totals(store, progress)
        play_missing(final, store, options)
        yield store


def _finalists(problem: Problem, trials: Sequence[Trial]) -> list[tuple[Settings, float]]:
    """The best of those that got most games, without the baseline itself."""
    played = [trial for trial in trials if trial.loss is not None and trial.distance]
    ranked = sorted(played, key=lambda trial: (-trial.games, trial.loss))
    points = [trial.point for trial in ranked[:_FINALISTS]]
    if isinstance(problem, WeightsProblem) and len(played) > 2 * _FINALISTS:
        start, dimensions = problem.start or {}, problem.dimensions
        fitted = [fitted_best(played, dimensions, start, stride) for stride in _STRIDES]
        points = [points[0], middle_of_best(played, dimensions), *fitted]
    distinct = {repr(problem.settings(p)): p for p in points if problem.distance(p)}.values()
    return [(problem.settings(point), problem.distance(point)) for point in distinct]


@contextmanager
def _journal(
    problem: Problem, manifest: Manifest, options: RunOptions
) -> Iterator[tuple[Journal, Folder | None]]:
    decisive = {"seed", "targets", "fingerprint", "bots", "plays"}
    identity = digest(f"{manifest.model_dump_json(include=decisive)}{problem.dimensions}".encode())

    def stored(path: Path) -> Journal | None:
        with suppress(OSError, ValueError):
            journal = Journal.model_validate_json((path / JOURNAL).read_bytes())
            return journal if journal.identity == identity else None
        return None

    path = options.out
    if path is None and options.default_out:
        path = free_folder(manifest.name, options.overwrite, lambda place: bool(stored(place)))
    if path is None:
        yield Journal(identity=identity), None
        return
    with hold(path):
        journal = None if options.overwrite else stored(path)
        if journal is None:
            if not options.overwrite and _is_damaged(path / JOURNAL):
                raise InputError(
                    f"{path / JOURNAL} is damaged, so the search cannot go on from it. "
                    "Search afresh with --overwrite, or in another folder"
                )
            if not options.overwrite and any(
                (path / name).exists() for name in (MANIFEST, JOURNAL)
            ):
                raise InputError(f"{path} holds another study. {WAY_OUT}")
            clear(path, also=(JOURNAL, "tuned.toml"))
        yield journal or Journal(identity=identity), Folder(path, manifest)


def _is_damaged(file: Path) -> bool:
    try:
        Journal.model_validate_json(file.read_bytes())
    except (OSError, ValueError):
        return file.name in written_files(file.parent) and file.exists()
    return False


def _confirming_store(path: Path, manifest: Manifest) -> Folder:
    """An earlier confirmation is continued if its finalists were the same."""
    with suppress(InputError):
        if differences(read_manifest(path), manifest):
            clear(path, keep=(JOURNAL,))
    return open_folder(path, manifest)
