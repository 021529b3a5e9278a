"""The Python interface: run a study, ask a question of it, or load a stored one."""

import inspect
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from inspect import Parameter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.api.pipeline import answer
from balance.plugins import blamed_on_plugins
from balance.questions import Question, by_verb
from balance.runs.options import RunOptions
from balance.runs.progress import Progress
from balance.runs.store import Folder
from balance.study.spec import Given, read_plugins

if TYPE_CHECKING:
    import pandas as pd

    from balance.benchmarking.figures import Measurement
    from balance.results import Results
    from balance.results.comparing import Comparison


def run(
    study: Given,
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
    """Play a study: a study file, a game's name or file, or a function under `@balance.game`.

    Any key of a study file can be given to override it, such as `players=[2, 3]`, `games=10_000`,
    `bots=["planner", "greedy"]` or `rules={"name": value}`.

    Results stay in memory unless `out` names a folder, which then gets a report too. Either way the
    headlines are checked with other kinds of player, unless `panel=False`. The same
    study again continues or extends that folder; another one needs `overwrite`. `jobs` (cores),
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
    def ask(study: Given, **options: Any) -> Any:
        run_options, keywords = RunOptions.split(options)
        if question.returns_results or not question.tables:
            return answer(question, study, keywords, run_options)
        if not run_options.out:  # nobody can read a report, so its follow-ups are not played
            run_options = replace(run_options, report=False)
        results = answer(question, study, keywords, run_options)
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
    from balance.results.comparing import Comparison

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
    from balance.results.combining import write_combined

    loaded = [load(run) if isinstance(run, str | Path) else run for run in runs]
    return write_combined(loaded, Path(out), xlsx, overwrite)


def load(folder: str | Path, plugins: Sequence[Given] = ()) -> "Results":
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
