"""Playing a schedule on this machine's cores."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace

from joblib import Parallel, delayed

from balance.engine.playing.loop import GO_ON, STOP_AFTER_DEAL, STOP_NOW
from balance.engine.playing.simulator import Batch
from balance.runs.parts import Part, encode
from balance.runs.progress import Progress
from balance.runs.schedule import Schedule
from balance.runs.store import Store
from balance.study import Study

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 0.7  # to finish the deals in play after Ctrl-C


class ThreadedRun:
    """The main thread only watches, so that it can show progress and answer Ctrl-C at once."""

    def __init__(self, study: Study, store: Store, schedule: Schedule) -> None:
        self._store, self._schedule = store, schedule
        self._simulator = study.simulator
        pairs = zip(store.manifest.cells, study.cells, strict=True)
        self._cells = {info.play: cell for info, cell in pairs}
        self._lock = threading.Lock()
        self._in_play: dict[Part, Batch] = {}
        self._stored_games = 0
        self._stop = GO_ON

    def play(self, workers: int, progress: Progress) -> None:
        """On any error or interrupt, the whole deals played so far are stored first."""
        threads = Parallel(workers, backend="threading", batch_size=1)
        with ThreadPoolExecutor(1) as background:
            running = background.submit(threads, [delayed(self._work)()] * workers)
            try:
                while not wait([running], _POLL_SECONDS).done:
                    progress.advance(self._games_done())
            finally:
                self._wind_down(running)
        for error in filter(None, running.result()):
            raise error
        progress.advance(self._games_done())

    def _wind_down(self, running: Future[list[Exception | None]]) -> None:
        try:
            self._signal(STOP_AFTER_DEAL)
            wait([running], _GRACE_SECONDS)
        finally:
            self._signal(STOP_NOW)

    def _signal(self, stop: int) -> None:
        with self._lock:
            self._stop = stop
            for batch in self._in_play.values():
                batch.job.stop = stop

    def _games_done(self) -> int:
        with self._lock:
            return self._stored_games + sum(len(batch.games) for batch in self._in_play.values())

    def _work(self) -> Exception | None:
        """An error is returned, since joblib would not wait for the other threads if it rose."""
        try:
            while self._stop == GO_ON and (part := self._schedule.take()):
                self._play_part(part)
        except Exception as error:
            self._signal(STOP_AFTER_DEAL)
            return error
        return None

    def _play_part(self, part: Part) -> None:
        cell, manifest = self._cells[part.play], self._store.manifest
        batch = self._simulator.batch(cell.setup.rules, cell.seatings, manifest.seed, part.span)
        with self._lock:
            batch.job.stop = self._stop
            self._in_play[part] = batch
        began = time.perf_counter()
        self._simulator.play_with_traceback(batch)
        played = replace(part, deals=batch.job.done)
        torn = played != part and batch.job.stop == STOP_NOW  # its tallies hold part of a deal
        if played.deals and not torn:
            self._schedule.timed(played, time.perf_counter() - began)
            self._store.add(played, encode(batch, manifest.game, manifest.plays[part.play]))
        with self._lock:
            self._stored_games += len(self._in_play.pop(part).games)
