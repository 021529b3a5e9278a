"""Work in the background, which the page can watch and stop."""

import logging
import os
import sys
import threading
import time
from typing import Any

from balance.errors import InputError
from balance.runs.progress import Progress
from balance.runs.store import Store
from balance.web.workspace import FOLDER

_NOTICES_KEPT = 6
_NICENESS = 10  # so that the browser, and the answers to it, come before the games


class Stopped(BaseException):
    """Raised to stop a job. A run handles it as it does Ctrl-C."""


class Job(Progress):
    def __init__(self) -> None:
        self.store: Store | None = None  # the first store that the job has opened
        self.error = ""
        self.is_compiling = False
        self._text, self._done, self._games = "Starting", 0.0, 0
        self._notices: list[str] = []
        self._since = time.monotonic()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def work(self) -> None:
        raise NotImplementedError

    def ended(self) -> None:
        """The job's thread calls this last, whether the work was done, stopped or refused."""

    def launch(self) -> None:
        self._thread.start()

    def cancel(self) -> None:
        self._stopping.set()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def status(self) -> dict[str, Any]:
        return {
            "is_running": self.is_running,
            "is_stopped": self._stopping.is_set(),
            "text": self._text,
            "done": self._done or None,
            "seconds": round(time.monotonic() - self._since),  # the time spent on this step
            "notices": self._notices[-_NOTICES_KEPT:],
            "error": self.error,
        }

    def _run(self) -> None:
        # Only on Linux does niceness apply to one thread and its children.
        if sys.platform == "linux":
            os.nice(_NICENESS)
        try:
            self.work()
        except Stopped:
            pass
        except InputError as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("A run failed.")
            self.error = f"The run failed with {error!r}. The terminal has the details."
        finally:
            self.is_compiling = False
            self.ended()

    def tell(self, text: str, done: float = 0.0) -> None:
        self.heartbeat()
        self._since = self._since if text == self._text else time.monotonic()
        self._text, self._done, self.is_compiling = text, done, False

    def heartbeat(self) -> None:
        if self._stopping.is_set():
            raise Stopped

    def notice(self, text: str) -> None:
        if FOLDER not in text:  # what is said of a table stands beside that table
            self.tell(text)
            self._notices.append(text)

    def compiling(self, title: str) -> None:
        self.tell(f"Compiling {title}. That takes about half a minute, once.")
        self.is_compiling = True

    def opened(self, store: Store) -> None:
        self.store = self.store or store

    def start(self, games: int, stored: int, workers: int) -> None:
        self._games = games
        self.heartbeat()

    def advance(self, games: int) -> None:
        if self._games:
            self.tell(f"Playing {self._games:,} games", games / self._games)
        self.heartbeat()

    def searched(self, candidates: int, done: float) -> None:
        self.tell(f"Searching: {candidates:,} candidates tried", done)

    def trained(self, games: int, done: float) -> None:
        self.tell("Training the learned bot", done)
