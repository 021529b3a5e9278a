"""The Python interface: run a study, ask a question of it, or load a stored one."""

import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from inspect import Parameter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.cores import using_at_most
from balance.playing import play
from balance.plugins import blamed_on_plugins
from balance.questions import Question, all_questions, by_verb
from balance.runs.layout import VERDICTS
from balance.runs.progress import Progress
from balance.runs.running import RunOptions
from balance.runs.store import Folder, Store
from balance.study import Study, load_study
from balance.study.designs import extended
from balance.study.spec import read_plugins

if TYPE_CHECKING:
    import pandas as pd

    from balance.benchmarking.figures import Measurement
    from balance.comparing import Comparison
    from balance.results import Results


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

    Results stay in memory unless `out` names a folder, which then gets a report too. A report
    checks its headlines with other kinds of player, unless `panel=False`. The same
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
    run_options, keywords = RunOptions.split(options | overrides)
    return answer(by_verb()["run"], study, keywords, run_options)


def _function_of(question: Question) -> Callable[..., Any]:
    def ask(study: str | Path, **options: Any) -> Any:
        run_options, keywords = RunOptions.split(options)
        results = answer(question, study, keywords, run_options)
        if question.returns_results or not question.tables:
            return results
        return getattr(results, next(iter(question.tables)))

    usual = inspect.signature(ask)
    first, rest = usual.parameters.values()
    own = [Parameter(f.name, Parameter.KEYWORD_ONLY, default=None) for f in question.flags]
    vars(ask)["__signature__"] = usual.replace(parameters=[first, *own, rest])
    returned = [] if question.returns_results else list(question.tables)[:1]
    ask.__name__ = ask.__qualname__ = question.verb
    ask.__doc__ = (
        f"{inspect.cleandoc(question.help)}\n\n"
        f"Takes what `run` takes, and returns `{'.'.join(['Results', *returned])}`."
    )
    return ask


for _verb, _question in by_verb().items():
    globals().setdefault(_verb, _function_of(_question))  # `run` is written out above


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


def combine(
    runs: Sequence["Results | str | Path"],
    out: str | Path,
    xlsx: bool = False,
    overwrite: bool = False,
) -> Path:
    """Write one report, and perhaps one workbook, on several runs. Returns the path of the page.

    A folder that holds the report on other runs needs `overwrite`.
    """
    from balance.combining import write_combined

    loaded = [load(run) if isinstance(run, str | Path) else run for run in runs]
    return write_combined(loaded, Path(out), xlsx, overwrite)


def load(folder: str | Path, plugins: Sequence[str | Path] = ()) -> "Results":
    """Open a result folder. It needs nothing but the folder, and never runs any code from it.

    Name the run's `plugins` to get their own pictures in its report.
    """
    from balance.results import Results

    store = Folder.open(Path(folder))
    if not store.is_complete:
        damaged = f" Damaged or missing: {', '.join(store.damaged)}." if store.damaged else ""
        stored = f"{store.games:,} of {store.planned_games:,} games"
        warnings.warn(f"{folder} holds only {stored}.{damaged}", stacklevel=2)
    return Results(store, read_plugins(plugins))


def answer(
    question: Question, source: str | Path, keywords: dict[str, Any], options: RunOptions
) -> "Results":
    """`keywords` override the study's keys, apart from those that the question's `play` takes."""
    own = [flag.name for flag in question.flags] if question.play else []
    overrides = {key: value for key, value in keywords.items() if key not in own}
    flags = {name: keywords.get(name) for name in own}
    return run_study(study_for(question.verb, source, overrides), options, **flags)


@blamed_on_plugins()
def study_for(verb: str, source: str | Path, overrides: dict[str, Any]) -> Study:
    """The study with the cells that the command adds, and those that its keys ask for."""
    question = by_verb()[verb]
    study = load_study(source, overrides, verb, question.title)
    if question.has_own_games:
        study = replace(study, name=f"{study.name}-{verb}")
    by_key = [q for q in all_questions() if q.study_key and getattr(study, q.study_key)]
    for asked in (question, *by_key):
        if asked.cells:
            study = extended(study, asked.cells)
    return study


@blamed_on_plugins()
def run_study(study: Study, options: RunOptions, **flags: Any) -> "Results":
    """Results are imported late, since pandas is not needed to start playing."""
    question = by_verb()[study.verb]
    with using_at_most(options.jobs), (question.play or play)(study, options, **flags) as store:
        results = _checked_results(store, options)
        if isinstance(store, Folder):
            _write_results(question, study, results, store, options.report)
        return results


def _write_results(
    question: Question, study: Study, results: "Results", folder: Folder, has_report: bool
) -> None:
    """Write the report and the question's own files. None of an earlier run's are left."""
    if has_report:
        results.report()
    else:
        results.save_summary()
    files: Mapping[str, bytes] = {}
    outdated = [VERDICTS]
    if extra := question.extra_file:
        content = extra.content(study, folder, results.view)
        files = {extra.name: content} if isinstance(content, bytes) else content
        outdated.append(extra.name.split("/")[0])
    folder.write(files, outdated)


def _checked_results(store: Store, options: RunOptions) -> "Results":
    """With the further games that its findings rest on."""
    from balance import checking_findings, weighing
    from balance.panel.playing import drop_stale_panel
    from balance.results import Results

    study = store.study
    assert study is not None
    drop_stale_panel(study, store)
    checking_findings.measure_decided(study, store, options)
    results = Results(store, study.source.plugins)
    if options.report and not by_verb()[study.verb].play and weighing.can_experiment(study):
        results.play_experiments = lambda: weighing.weigh_for_a_report(study, store, options)
    if (options.report or study.panel) and checking_findings.confirm(
        study, store, results.view, options
    ):
        results.take_in_side_runs()
    if study.panel is not False and (options.report or study.panel):
        results.play_panel = lambda: checking_findings.ask_the_panel(
            study, store, results.view, options
        )
    if study.panel:
        results.ask_the_panel()
    return results


@blamed_on_plugins()
def bench_figures(
    games: Sequence[str],
    bots: Sequence[str],
    players: int | None,
    plugins: Sequence[str],
    quick: bool,
    options: RunOptions,
) -> list["Measurement"]:
    from balance.benchmarking.measuring import FULL, QUICK, measure
    from balance.benchmarking.work import chosen_work

    return measure(chosen_work(games, bots, players, plugins), QUICK if quick else FULL, options)
