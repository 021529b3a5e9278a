"""The Python interface: run a study or an experiment on it, or load a stored one."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.errors import InputError, located
from balance.experiments import designs
from balance.plugins import blamed_on_plugins
from balance.runs.progress import Progress
from balance.runs.running import RunOptions, open_store, play_missing
from balance.runs.store import Folder, Store
from balance.runs.trial import try_plugins
from balance.study import Study, load_study
from balance.study.flags import command_for

if TYPE_CHECKING:
    import pandas as pd

    from balance.analysis.ablation import AblationTables
    from balance.analysis.luck import LuckTables
    from balance.analysis.tournament import TournamentTables
    from balance.benchmarking.figures import Figure
    from balance.comparing import Comparison
    from balance.results import Results

_DESIGNS = {"tournament": designs.tournament, "ablate": designs.ablation, "luck": designs.luck}


def run(
    study: str | Path,
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    chunk_size: int | None = None,
    cluster: str | None = None,
    report: bool = True,
    progress: Progress | None = None,
    **overrides: Any,
) -> "Results":
    """Play a study: a study file, or just a game's name.

    Any key of a study file can be given to override it, such as `players=[2, 3]`, `games=10_000`,
    `bots=["planner", "greedy"]` or `rules={"name": value}`.

    Results stay in memory unless `out` names a folder, which then gets a report too. The same
    study again continues or extends that folder; another one needs `overwrite`. `jobs` (threads),
    `cluster` (a Dask scheduler's address) and `chunk_size` (games in a part) never change a game.
    Bad input raises `InputError`.
    """
    options: dict[str, Any] = {
        "out": out,
        "overwrite": overwrite,
        "jobs": jobs,
        "chunk_size": chunk_size,
    }
    options |= {"cluster": cluster, "report": report, "progress": progress}
    return _play("run", study, options | overrides)


def check(study: str | Path, **options: Any) -> "pd.DataFrame":
    """Play a study, and give a verdict on each target in each cell. Takes what `run` takes."""
    return _play("check", study, options).verdicts


def tournament(study: str | Path, **options: Any) -> "TournamentTables":
    """Play every bot against every other: (matrix, ratings, verdicts). Takes what `run` takes."""
    return _play("tournament", study, options).tournament


def ablate(study: str | Path, **options: Any) -> "AblationTables":
    """Ban one seat from each kind of move in turn: (bans, dealt). Takes what `run` takes."""
    return _play("ablate", study, options).ablation


def luck(study: str | Path, **options: Any) -> "LuckTables":
    """Weigh luck against skill: (ladder, variance). Takes what `run` takes."""
    return _play("luck", study, options).luck


def drama(study: str | Path, **options: Any) -> "pd.DataFrame":
    """The summary's rows on leads, comebacks and margins. Takes what `run` takes."""
    return _play("drama", study, options).drama


def tune(
    study: str | Path,
    *,
    bot: str | None = None,
    trials: int | None = None,
    seconds: float | None = None,
    **options: Any,
) -> "Results":
    """Search the study's `[search]` ranges for rules that meet its targets, or fit `bot`'s weights.

    The search ends when either budget is spent. The results are those of the best few on fresh
    deals: see `.tuned`, `.verdicts` and `.trials`. Also takes what `run` takes.
    """
    run_options, overrides = RunOptions.split(options)
    return tune_study(study_for("tune", study, overrides), bot, trials, seconds, run_options)


def bench(
    *games: str,
    bots: str | Sequence[str] = (),
    players: int | None = None,
    plugins: Sequence[str] = (),
    quick: bool = False,
    jobs: int | None = None,
) -> "pd.DataFrame":
    """Time these games, or all. A row for each figure: name, unit, value, spread, checksum."""
    import pandas as pd

    names = [bots] if isinstance(bots, str) else bots
    figures = bench_figures(games, names, players, plugins, quick, RunOptions(jobs=jobs))
    columns = ["name", "unit", "value", "spread", "checksum"]
    return pd.DataFrame([{key: getattr(figure, key) for key in columns} for figure in figures])


def compare(old: "Results | str | Path", new: "Results | str | Path") -> "Comparison":
    """What differs between two runs or result folders: `.differences`, then `.changes`."""
    from balance.comparing import Comparison

    stores = (Folder.open(Path(r)) if isinstance(r, str | Path) else r.store for r in (old, new))
    return Comparison(*stores)


def load(folder: str | Path) -> "Results":
    """Open a result folder. It needs nothing but the folder, and never runs any code from it."""
    from balance.results import Results

    store = Folder.open(Path(folder))
    if not store.is_complete:
        damaged = f" Damaged or missing: {', '.join(store.damaged)}." if store.damaged else ""
        stored = f"{store.games:,} of {store.planned_games:,} games"
        warnings.warn(f"{folder} holds only {stored}.{damaged}", stacklevel=2)
    return Results(store)


def _play(verb: str, study: str | Path, keywords: dict[str, Any]) -> "Results":
    options, overrides = RunOptions.split(keywords)
    return run_study(study_for(verb, study, overrides), options)


@blamed_on_plugins()
def study_for(verb: str, source: str | Path, overrides: dict[str, Any]) -> Study:
    """The study with the cells that the command adds."""
    study = load_study(source, overrides, verb)
    if verb in _DESIGNS:
        study = designs.extended(study, _DESIGNS[verb])
    return designs.extended(study, designs.robustness) if study.robust else study


@blamed_on_plugins()
def run_study(study: Study, options: RunOptions) -> "Results":
    """Analysis is imported late, since pandas is not needed to start playing."""
    _tell_what_was_read(study, options.progress)
    try_plugins(study, options.progress)
    with open_store(_first_stage(study), options) as store:
        if study.precision:
            from balance.experiments.precision import play_to_precision

            play_to_precision(study, study.precision, store, options)
        else:
            play_missing(study, store, options)
        return _finished(store, options)


@blamed_on_plugins()
def tune_study(
    study: Study, bot: str | None, trials: int | None, seconds: float | None, options: RunOptions
) -> "Results":
    from balance.experiments.tuning.flow import problem_of, tuned
    from balance.experiments.tuning.searching import Budget
    from balance.experiments.tuning.winner import tuned_study

    asked = {"bot": bot, "trials": trials, "seconds": seconds}
    for name, value in (("trials", trials), ("seconds", seconds)):
        if value is not None and not (isinstance(value, int | float) and 0 < value < 1e9):
            raise InputError(f"{name}: must be a number above 0, not {value}")
    overrides = {**study.source.overrides, **{k: v for k, v in asked.items() if v is not None}}
    study = replace(study, command=command_for(study.source.given, overrides, "tune"))
    with located(study.source.given if study.source.file else None):
        problem = problem_of(study, bot)
    _tell_what_was_read(study, options.progress)
    try_plugins(problem.study, options.progress)
    with tuned(problem, Budget(trials, seconds), options) as store:
        results = _finished(store, options)
        if store.path:
            results.write("tuned.toml", tuned_study(study, bot, results.tuned, store.path).encode())
        return results


@blamed_on_plugins()
def bench_figures(
    games: Sequence[str],
    bots: Sequence[str],
    players: int | None,
    plugins: Sequence[str],
    quick: bool,
    options: RunOptions,
) -> list["Figure"]:
    from balance.benchmarking.measuring import FULL, QUICK, measure
    from balance.benchmarking.work import chosen_work

    return measure(chosen_work(games, bots, players, plugins), QUICK if quick else FULL, options)


def _tell_what_was_read(study: Study, progress: Progress) -> None:
    setups = [cell.setup for cell in study.cells]
    for text in dict.fromkeys(text for setup in setups for text in setup.contents):
        progress.notice(text)
    for text in dict.fromkeys(text for setup in setups for text in setup.notices):
        progress.notice(f"Note: {text}")


def _finished(store: Store, options: RunOptions) -> "Results":
    from balance.results import Results

    results = Results(store)
    if store.path and options.report:
        results.report()
    elif store.path:
        results.save_summary()
    return results


def _first_stage(study: Study) -> Study:
    if not study.precision:
        return study
    from balance.experiments.precision import pilot_of

    return pilot_of(study)
