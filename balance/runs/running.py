"""A run from start to end: claim the folder, compile, and play what is missing."""

import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from joblib import cpu_count

from balance.errors import InputError
from balance.runs.claiming import Request, claim
from balance.runs.cluster import connected, play_on_cluster, threads_of
from balance.runs.describing import describe_study
from balance.runs.experimenting import stale_experiments
from balance.runs.forecast import Forecasting
from balance.runs.progress import Progress
from balance.runs.reusing import take_over
from balance.runs.schedule import USUAL_PART_SECONDS, Schedule
from balance.runs.store import Folder, Store
from balance.runs.threads import ThreadedRun
from balance.study import Study

MAX_JOBS = 1024
MAX_CHUNK_GAMES = 1_000_000


@dataclass(frozen=True)
class RunOptions:
    """How to run. Nothing here changes any game."""

    out: Path | None = None
    default_out: bool = False  # without `out`, use reports/<study> instead of memory
    overwrite: bool = False
    jobs: int | None = None
    chunk_size: int | None = None
    cluster: str | None = None  # the address of a Dask scheduler
    report: bool = True
    progress: Progress = field(default_factory=Progress)
    part_seconds: float = USUAL_PART_SECONDS  # less, for one who watches the figures come in
    earlier: Store | None = None  # a run in memory, whose games need not be played again

    @classmethod
    def split(cls, keywords: Mapping[str, Any]) -> tuple[Self, dict[str, Any]]:
        """A Python caller's keywords as options, and the rest, which override the study."""
        names = {spec.name for spec in fields(cls)} - {"default_out", "part_seconds", "earlier"}
        given = {key: v for key, v in keywords.items() if key in names and v is not None}
        given |= {"out": Path(given["out"])} if "out" in given else {}
        return cls(**given), {key: v for key, v in keywords.items() if key not in names}

    def request(self, study: Study, *more_files: str) -> Request | None:
        """What the run asks of its folder. None if it stays in memory."""
        if self.out is None and not self.default_out:
            return None
        return Request(study, self.out, self.overwrite, more_files)

    def __post_init__(self) -> None:
        for name, most in (("jobs", MAX_JOBS), ("chunk_size", MAX_CHUNK_GAMES)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and 1 <= value <= most):
                raise InputError(f"{name}: {value} is out of range (1 to {most:,})")


@contextmanager
def open_store(study: Study, options: RunOptions) -> Iterator[Store]:
    """The study's store, with any parts of earlier runs. A folder is held until the end."""
    manifest = describe_study(study)
    if request := options.request(study):
        with claim(request, manifest) as folder:
            stale = {found.play for found in stale_experiments(study, manifest)}
            manifest.experiments = [e for e in manifest.experiments if e.play not in stale]
            manifest.pairs = [pairs for pairs in manifest.pairs if pairs.play not in stale]
            yield folder
        return
    store = Store(manifest)
    if options.earlier:
        take_over(options.earlier, store)
    yield store


def play_missing(study: Study, store: Store, options: RunOptions) -> None:
    progress, store.study = options.progress, study
    if isinstance(store, Folder):
        for file in store.damaged:
            progress.notice(f"{store.path / file} is damaged or missing, and is played again.")
        store.drop_damaged()
    with ExitStack() as stack:
        on_cluster = options.cluster and not store.is_complete
        client = stack.enter_context(connected(options.cluster or "")) if on_cluster else None
        workers = threads_of(client) if client else options.jobs or cpu_count()
        schedule = Schedule(store, workers, options.chunk_size, options.part_seconds)
        if schedule.games and not client:
            rules = study.cells[0].setup.rules
            study.simulator.compile(rules, lambda: progress.compiling(study.game.title))
        progress.start(schedule.games, store.games, workers)
        stack.callback(progress.stop)
        forecasting, began = Forecasting(progress, store, schedule.games), time.perf_counter()
        if client:
            play_on_cluster(client, study, store, schedule, forecasting)
        else:
            ThreadedRun(study, store, schedule).play(workers, forecasting)
    if schedule.games:
        store.seconds_played += time.perf_counter() - began
    store.save_manifest()
