"""Games a second on one thread and on all, between two runs of the calibration loop."""

import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from balance.benchmarking.calibration import STEPS, calibration_loop
from balance.benchmarking.figures import CALIBRATED, PER_DECISION, PER_GAME, Measurement
from balance.benchmarking.work import Work
from balance.errors import InputError
from balance.runs.progress import Progress
from balance.words import counted

STEADY = 0.03  # how far a calibrated figure's interval may reach, as a share of it


@dataclass
class _Series:
    """The samples of some work on so many threads, as if each had played all of it."""

    work: Work
    threads: int
    seconds: list[float] = field(default_factory=list)
    # The time of one calibration step, on each thread.
    step_seconds: list[float] = field(default_factory=list)
    decisions: int = 0

    @property
    def steps(self) -> list[float]:
        """Return each sample's time for one game, in steps of the calibration loop."""
        pairs = zip(self.seconds, self.step_seconds, strict=True)
        return [seconds / self.work.study.games / step for seconds, step in pairs]

    @property
    def is_steady(self) -> bool:
        return Measurement.of("", CALIBRATED, self.steps, {}).noise <= STEADY

    def figures(self, proof: str) -> list[Measurement]:
        games, decisions = self.work.study.games, self.decisions
        pace = statistics.median(self.seconds) / self.threads
        name = f"{self.work.name}, {counted(self.threads, 'thread')}"
        details = {
            "games/s": f"{games / pace:.6g}",
            "decisions/s": f"{decisions / pace:.6g}",
            "games": str(games),
            "checksum": proof,
        }
        costs = {
            ("game", PER_GAME): [1e6 * s / self.threads / games for s in self.seconds],
            ("decision", PER_DECISION): [
                1e9 * s / self.threads / max(1, decisions) for s in self.seconds
            ],
            ("calibrated", CALIBRATED): self.steps,
        }
        return [
            Measurement.of(f"{name}: {what}", unit, samples, details)
            for (what, unit), samples in costs.items()
        ]


def speeds(
    work: Sequence[Work], threads: int, samples: range, progress: Progress
) -> list[Measurement]:
    """Time the work in rounds of one sample for each series, so a busy moment spoils few of any.

    A series stops once it has `samples.start` and is steady, or else at `samples.stop`.
    """
    calibration_loop()
    all_series = [_Series(one, count) for one in work for count in sorted({1, threads})]
    with ThreadPoolExecutor(threads) as pool:
        proofs = {one.name: _proof(one, pool) for one in work}
        for number in range(samples.stop):
            due = [one for one in all_series if number < samples.start or not one.is_steady]
            if due and number % 10 == 0:
                progress.notice(f"Timing {len(due)} of {len(all_series)}: round {number + 1}.")
            for series in due:
                _sample(series, pool, proofs[series.work.name])
    return [f for series in all_series for f in series.figures(proofs[series.work.name])]


def _proof(work: Work, pool: Executor) -> str:
    sample = work.sample(1, pool)
    _timed(pool, sample.tasks)
    return sample.outcomes().pop()[0]


def _sample(series: _Series, pool: Executor, proof: str) -> None:
    sample = series.work.sample(series.threads, pool)
    before = _step_seconds(pool, series.threads)
    series.seconds.append(_timed(pool, sample.tasks) * series.threads / sample.copies)
    series.step_seconds.append((before + _step_seconds(pool, series.threads)) / 2)
    (checksum, series.decisions), *others = sample.outcomes()
    if others or checksum != proof:
        raise InputError(f"{series.work.name}: the same deals gave other results the second time")


def _step_seconds(pool: Executor, threads: int) -> float:
    """Time one calibration step.

    Each thread times itself, since waking a thread takes a varying part of the loop's time.
    """
    others = [pool.submit(_timed, pool, [calibration_loop]) for _ in range(threads - 1)]
    own = _timed(pool, [calibration_loop])
    return statistics.fmean([own, *(other.result() for other in others)]) / STEPS


def _timed(pool: Executor, tasks: Sequence[Callable[[], Any]]) -> float:
    began = time.perf_counter()
    others = [pool.submit(task) for task in tasks[1:]]
    tasks[0]()
    for other in others:
        other.result()
    return time.perf_counter() - began
