"""Checks with bounds checks on: a short trial of plugins before they run, and `balance verify`.

Numba takes that setting for a whole process, so both run in a new one. This module is also its
program: it reads orders from standard input, and prints a verdict on each.
"""

import json
import os
import pickle
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balance.engine import Game
from balance.engine.authoring.bots import SEARCH
from balance.engine.checking import CheckingSimulator
from balance.engine.checking.conformance import ConformanceError, check_game, play_checked
from balance.engine.compiler import KernelError
from balance.engine.compiler.cache import cache_folder
from balance.engine.compiler.fingerprint import digest
from balance.engine.playing.base import simulator_for
from balance.engine.playing.digests import bots_digest, rules_digest
from balance.engine.playing.simulator import Batch
from balance.errors import InputError
from balance.learning.network.model import Model
from balance.learning.network.model_file import model_bytes, read_model
from balance.plain.definition import PlainGame
from balance.plain.trial import try_game
from balance.plugins import blamed_on_plugins, game_with
from balance.plugins.faults import cause_of, place_of
from balance.runs.describing import describe_study, restore_player, restore_setup
from balance.runs.identity import seated_in
from balance.runs.manifest import Manifest
from balance.runs.progress import Progress
from balance.study import Study
from balance.system.processes import start_module
from balance.system.waiting import use_the_wait
from balance.tables import DataFile

_TRIAL_GAMES = 400
_TRIAL_SECONDS = 4.0  # shared among the matchups, each of which gets one batch at least
_BATCH_GAMES = 20
_STUCK_SECONDS = 10.0  # a decision that takes this long counts as stuck
_VERDICT = "verdict: "  # starts its line, since a plugin may print too
_PASSED, _BROKEN, _BAD_INPUT, _LOST = range(4)  # the last is for a process that crashed or is stuck


@dataclass(frozen=True)
class Order:
    game: str
    plugins: Sequence[DataFile]
    manifest: str = ""  # as JSON, for a trial of its cells; otherwise the whole check
    deals: int = 0
    model: bytes = b""  # for the learned bot, if the whole check is to cover it


def verify(
    game: str,
    plugins: Sequence[DataFile],
    deals: int,
    model: Model | None = None,
    meanwhile: Callable[[], None] = lambda: None,
) -> str:
    """Run the whole check, and say what was checked or raise ConformanceError.

    `meanwhile` may compile a loop in this process.
    """
    content = model_bytes(model) if model else b""
    return _carried_out(Order(game, plugins, deals=deals, model=content), meanwhile)


def try_plugins(study: Study, progress: Progress) -> None:
    """Give the study's plugins a trial, if it has any: once for this code, rules and bots."""
    if not (plugins := study.source.plugins):
        return
    if isinstance(study.game, PlainGame):
        _try_plain_game(study, study.game)
        return
    source = digest(repr([plugin.digest for plugin in plugins]).encode())
    if _kept and not _has_passed(source):
        _kept[-1].start()  # an edit most likely needs a trial, and the key takes a while
    manifest = describe_study(study)
    if _has_passed(key := _trial_key(study, manifest)):
        _note_passed(source)
        return
    progress.notice("Trying the plugin with every move checked. New code is compiled first.")
    try:
        order = Order(manifest.game.name, plugins, manifest.model_dump_json())
        _carried_out(order, lambda: study.simulator.compile(study.cells[0].setup.rules))
    except ConformanceError as error:
        raise InputError(f"{', '.join(plugin.name for plugin in plugins)}: {error}") from None
    _note_passed(key)
    _note_passed(source)


def _try_plain_game(study: Study, game: PlainGame) -> None:
    """Try the rules and bots that are new. The first trial of some code and bots is thorough."""
    simulator = simulator_for(game)
    code, keys = simulator.fingerprint(), {}
    for cell in study.cells:
        bots = bots_digest(simulator, cell.setup.rules, seated_in(cell))
        keys[digest(repr((code, rules_digest(cell.setup.rules), bots)).encode())] = cell
    strategies = {bot.strategy.name for cell in study.cells for bot in seated_in(cell)}
    whole = digest(repr((code, sorted(strategies))).encode())
    if new := {key: cell for key, cell in keys.items() if not _has_passed(key)}:
        matchups = [(cell.setup.rules, cell.seatings) for cell in new.values()]
        try_game(game, matchups, study.seed, is_thorough=not _has_passed(whole))
        for key in (*new, whole):
            _note_passed(key)


def _has_passed(key: str) -> bool:
    return os.path.exists(cache_folder().parent / "trials" / key)  # noqa: PTH110 (never raises)


def _note_passed(key: str) -> None:
    with suppress(OSError):
        (folder := cache_folder().parent / "trials").mkdir(parents=True, exist_ok=True)
        (folder / key).touch()


def _trial_key(study: Study, manifest: Manifest) -> str:
    """Return a trial's key.

    It covers the checking code, all that sizes memory, the rules and the bots.
    """
    decisive: Any = {
        "bots": True,
        "fingerprint": True,
        "matchups": {"__all__": {"rules_digest", "bots_digest", "seatings"}},
    }
    assert isinstance(study.game, Game)
    checker = CheckingSimulator(study.game, *_general_bots(manifest))
    layout = study.cells[0].setup.rules.dtype
    parts = manifest.model_dump_json(include=decisive), checker.fingerprint(), layout
    return digest(repr(parts).encode())


def _general_bots(manifest: Manifest) -> tuple[bool, bool]:
    """Return whether the run seats `search`, and whether it seats `learned`."""
    bots = manifest.bots.values()
    return any(bot.base == SEARCH for bot in bots), any(bot.model for bot in bots)


class _Process:
    """The process that runs checks. It starts with its first order, and again if it is lost."""

    def __init__(self) -> None:
        self._lock, self._cleaning = threading.RLock(), ExitStack()
        self._running: Any = None

    def carry_out(self, order: Order, meanwhile: Callable[[], None]) -> str:
        with self._lock:
            status = _LOST
            try:
                status, verdict = self._verdict_on(order, meanwhile)
            finally:
                if status == _LOST:
                    self.close()
        if status != _PASSED:
            raise (InputError if status == _BAD_INPUT else ConformanceError)(verdict)
        return verdict

    def close(self) -> None:
        self._running = None
        self._cleaning.close()

    def start(self) -> None:
        with self._lock:
            if not self._running:
                scratch = self._cleaning.enter_context(tempfile.TemporaryDirectory())
                started = start_module(__name__, {"NUMBA_BOUNDSCHECK": "1", "TMPDIR": scratch})
                self._running = self._cleaning.enter_context(started)
                self._cleaning.callback(started.kill)  # a kernel may still be running

    def _verdict_on(self, order: Order, meanwhile: Callable[[], None]) -> tuple[int, str]:
        self.start()
        with ThreadPoolExecutor(1) as background:
            asking = background.submit(_ask, self._running, order)
            try:
                with suppress(KernelError):  # the check meets the same mistake, and explains it
                    meanwhile()
                    use_the_wait()
                return asking.result()
            finally:
                if not asking.done():
                    self._running.kill()


def _ask(process: Any, order: Order) -> tuple[int, str]:
    fields = order.game, list(order.plugins), order.manifest, order.deals, order.model
    with suppress(OSError):  # if it has died, its output says why
        process.stdin.write(pickle.dumps((Path.cwd(), fields)))
        process.stdin.flush()
    last = ""
    for line in (line.decode(errors="replace").strip() for line in process.stdout):
        if line.startswith(_VERDICT):
            status, verdict = json.loads(line.removeprefix(_VERDICT))
            return status, verdict
        last = line or last
    return _LOST, f"the check crashed with status {process.wait()}: {last}"


_kept: list[_Process] = []


@contextmanager
def keeping_the_process() -> Iterator[None]:
    """Keep the checking process for many trials, as starting it takes far longer than a trial."""
    if _kept:
        yield
        return
    with closing(_Process()) as process:
        _kept.append(process)
        try:
            yield
        finally:
            _kept.remove(process)


def _carried_out(order: Order, meanwhile: Callable[[], None]) -> str:
    with nullcontext(_kept[-1]) if _kept else closing(_Process()) as process:
        return process.carry_out(order, meanwhile)


class _Watched(CheckingSimulator):
    """Names the plugin's line for a bad index, and gives up on a decision that never ends."""

    def play(self, batch: Batch, *, interpreted: bool = False) -> Batch:
        self.compile(batch.rules[0])
        finished = threading.Event()
        threading.Thread(target=_watch, args=(batch, finished), daemon=True).start()
        try:
            return super().play(batch, interpreted=interpreted)
        finally:
            finished.set()

    def explain(self, error: Exception) -> str:
        place = place_of(error)
        return f"{place}: {cause_of(error)}" if place else super().explain(error)


def _watch(batch: Batch, finished: threading.Event) -> None:
    job, last, seconds = batch.job, None, 0
    while not finished.wait(1):
        now = job.first_deal + job.done, job.seating, job.move_number
        seconds = seconds + 1 if now == last else 0
        if seconds >= _STUCK_SECONDS:
            where = f"in deal {now[0]} of seed {job.seed}, at move {now[2] + 1}"
            _say(_LOST, f"{where} (seat {batch.work.state.seat + 1}), a kernel never returns")
            os._exit(1)
        last = now


def _try_cells(game: Game, manifest: Manifest) -> None:
    checker = _Watched(game, *_general_bots(manifest))
    players = {name: restore_player(game, manifest, name) for name in manifest.bots}
    for number, cell in {cell.matchup: cell for cell in manifest.cells}.items():
        matchup, setup = manifest.matchups[number], restore_setup(game, manifest, cell)
        seatings = [
            [players[name] for name in seating] for seating in matchup.seatings[:_BATCH_GAMES]
        ]
        checker.compile(setup.rules)
        searching = any(player.strategy.name == SEARCH for player in seatings[0])
        stop = time.monotonic() + _TRIAL_SECONDS / len(manifest.matchups)
        step = 1 if searching else max(1, _BATCH_GAMES // len(seatings))
        if not searching:  # one game alone, in case the next undoes what it wrote to the rules
            play_checked(checker, setup, seatings[:1], range(1), seed=manifest.seed)
        for first in range(0, max(1, _TRIAL_GAMES // len(seatings)), step):
            play_checked(checker, setup, seatings, range(first, first + step), seed=manifest.seed)
            if time.monotonic() > stop:
                break


def _say(status: int, verdict: str) -> None:
    print(f"\n{_VERDICT}{json.dumps([status, verdict])}", flush=True)


def _checked(order: Order) -> tuple[int, str]:
    try:
        with blamed_on_plugins():
            game = game_with(order.game, order.plugins)
            assert isinstance(game, Game)
            if order.manifest:
                _try_cells(game, Manifest.model_validate_json(order.manifest))
                return _PASSED, ""
            model = read_model(order.model, game) if order.model else None
            checked = check_game(game, order.deals, simulator=_Watched, model=model)
            return _PASSED, f"{checked.games:,} games and {checked.decisions:,} decisions"
    except InputError as error:
        return _BAD_INPUT, str(error)
    except ConformanceError as error:
        return _BROKEN, str(error)
    except KernelError as error:  # a built-in kernel, on what a plugin gave it
        files = ", ".join(plugin.name for plugin in order.plugins)
        return _BAD_INPUT, f"{files}: {error.file}, line {error.line}: {cause_of(error)}"


def _main() -> None:
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        folder, fields = pickle.load(sys.stdin.buffer)
        os.chdir(folder)  # a plugin's path may be relative
        _say(*_checked(Order(*fields)))


if __name__ == "__main__":
    _main()
