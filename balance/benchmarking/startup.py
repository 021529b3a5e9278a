"""Compile time, warm start and peak memory, which only a new process can show."""

import json
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from balance.benchmarking.figures import Measurement
from balance.benchmarking.work import Work, checksum, ready, work_for
from balance.engine.compiler.cache import KERNELS_ELSEWHERE
from balance.plugins import game_with
from balance.runs.options import RunOptions
from balance.runs.progress import Progress
from balance.runs.running import open_store, play_missing
from balance.study.spec import read_plugins
from balance.system.processes import run_module

COMPILE, WARM_START, PEAK_MEMORY = "compile", "warm start", "peak memory"


@dataclass
class _Probe(Progress):
    """What one process saw, as it ran the work the way `balance run` does."""

    launched: float  # times are by the wall clock, which processes share
    compiled_from: float | None = None
    playing_from: float = 0.0
    megabytes: float | None = None
    checksum: str = ""

    def compiling(self, title: str) -> None:
        self.compiled_from = time.time()

    def start(self, games: int, stored: int, workers: int) -> None:
        self.playing_from = time.time()


def startup_costs(work: Work, compiles: int, starts: int, progress: Progress) -> list[Measurement]:
    """Measure the costs of starting a game.

    If the usual cache lacks the game, filling it is timed too, and counts among `compiles`.
    """
    game = work.study.game
    progress.notice(f"Starting {game.title} in new processes. Each compile takes a while.")
    with tempfile.TemporaryDirectory() as empty:  # kept kernels would shorten the compile
        probes = [_probe(work, {KERNELS_ELSEWHERE: empty}) for _ in range(starts)]
    if probes[0].compiled_from:
        probes.append(_probe(work, {}))
    while sum(bool(probe.compiled_from) for probe in probes) < compiles:
        with tempfile.TemporaryDirectory() as empty:
            probes.append(_probe(work, {"BALANCE_CACHE_DIR": empty}))
        if not probes[-1].compiled_from:  # nothing is compiled under NUMBA_DISABLE_JIT
            break
    warm = [probe for probe in probes if not probe.compiled_from]
    costs = {
        (COMPILE, "s"): [p.playing_from - p.compiled_from for p in probes if p.compiled_from],
        (WARM_START, "s"): [probe.playing_from - probe.launched for probe in warm],
        (PEAK_MEMORY, "MB"): [probe.megabytes for probe in warm if probe.megabytes],
    }
    details = {"checksum": "/".join(dict.fromkeys(probe.checksum for probe in probes))}
    return [
        Measurement.of(f"{game.name}: {what}", unit, samples, details)
        for (what, unit), samples in costs.items()
        if samples
    ]


def _probe(work: Work, environment: Mapping[str, str]) -> _Probe:
    plugins = [plugin.name for plugin in work.study.source.plugins]
    order = [time.time(), work.study.game.name, work.bot, work.players, plugins]
    done = run_module(__name__, json.dumps(order).encode(), environment)
    if done.returncode:
        raise RuntimeError(f"{work.name} failed in a new process:\n{done.stderr.decode()}")
    return _Probe(**json.loads(done.stdout.splitlines()[-1]))


def _peak_megabytes() -> float | None:
    with suppress(OSError):  # on Linux, getrusage would count the parent's memory too
        for line in Path("/proc/self/status").read_text("ascii", "replace").splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) * 1024 / 1e6
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return None


def _main(launched: float, game: str, bot: str, players: int, plugins: list[str]) -> None:
    probe = _Probe(launched)
    work = work_for(game_with(game, read_plugins(plugins)), bot, players, plugins)
    options = RunOptions(jobs=1, progress=probe)
    work = ready(work, options)
    with open_store(work.study, options) as store:
        play_missing(work.study, store, options)
    probe.megabytes = _peak_megabytes()
    probe.checksum = checksum(work.study.simulator.play(work.batch()))
    print(f"\n{json.dumps(asdict(probe))}")


if __name__ == "__main__":
    _main(*json.load(sys.stdin))
