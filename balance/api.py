"""The Python interface: run a study, or load a stored one."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.runs.progress import Progress
from balance.runs.running import RunOptions, open_store, play_missing
from balance.runs.store import Folder
from balance.study import Study, load_study

if TYPE_CHECKING:
    from balance.results import Results


def run(
    study: str | Path,
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    chunk_size: int | None = None,
    report: bool = True,
    progress: Progress | None = None,
    **overrides: Any,
) -> "Results":
    """Play a study: a study file, or just a game's name.

    Any key of a study file can be given to override it, such as `players=[2, 3]`, `games=10_000`,
    `bots=["planner", "greedy"]` or `rules={"name": value}`.

    Results stay in memory unless `out` names a folder, which then gets a report too. The same
    study again continues or extends that folder; another one needs `overwrite`. `jobs` (threads)
    and `chunk_size` (games in a part) never change a game. Bad input raises `InputError`.
    """
    options = RunOptions(
        out=None if out is None else Path(out),
        overwrite=overwrite,
        jobs=jobs,
        chunk_size=chunk_size,
        progress=progress or Progress(),
    )
    return run_study(load_study(study, overrides), options, report)


def run_study(study: Study, options: RunOptions, report: bool) -> "Results":
    with open_store(study, options) as store:
        play_missing(study, store, options)
        from balance.results import Results  # pandas is not needed to start playing

        results = Results(store)
        if store.path and report:
            results.report()
        elif store.path:
            results.save_summary()
    return results


def load(folder: str | Path) -> "Results":
    """Open a result folder. It needs nothing but the folder, and never runs any code from it."""
    from balance.results import Results

    store = Folder.open(Path(folder))
    if not store.is_complete:
        damaged = f" Damaged or missing: {', '.join(store.damaged)}." if store.damaged else ""
        stored = f"{store.games:,} of {store.planned_games:,} games"
        warnings.warn(f"{folder} holds only {stored}.{damaged}", stacklevel=2)
    return Results(store)
