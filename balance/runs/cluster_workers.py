"""Which of a Dask cluster's workers may be given games.

Nothing here waits for a worker, so one that is frozen holds nothing up.
"""

import platform
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from balance.errors import InputError
from balance.version import __version__

SILENT_SECONDS = 20.0  # a worker that sends no heartbeat for this long counts as frozen


@dataclass
class _Worker:
    threads: int
    checks: tuple[Any, Any]  # the futures of its Python's version and of its package balance
    heartbeat: float  # the worker's latest heartbeat, by the scheduler's clock
    heard_at: float  # when that heartbeat was noticed, by this machine's clock
    is_checked: bool = False


class Workers:
    """Checks each worker when it joins, and watches its heartbeat from then on."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._known: dict[str, _Worker] = {}

    def ready(self) -> dict[str, int]:
        """Return the threads of each worker that is checked and not frozen, by its address."""
        present = self._client.scheduler_info(n_workers=-1).get("workers", {})
        self._known = {
            address: self._known.get(address) or self._joined(address, about)
            for address, about in present.items()
        }
        now = time.monotonic()
        for address, worker in self._known.items():
            if worker.heartbeat != present[address]["last_seen"]:
                worker.heartbeat, worker.heard_at = present[address]["last_seen"], now
            if not worker.is_checked and all(check.done() for check in worker.checks):
                self._check(address, worker)
        return {
            address: worker.threads
            for address, worker in self._known.items()
            if worker.is_checked and now - worker.heard_at < SILENT_SECONDS
        }

    def is_checking(self) -> bool:
        """Whether a worker is alive but has not answered yet, as when it is busy for others."""
        return any(
            not worker.is_checked and time.monotonic() - worker.heard_at < SILENT_SECONDS
            for worker in self._known.values()
        )

    def _joined(self, address: str, about: dict[str, Any]) -> _Worker:
        return _Worker(about["nthreads"], self._ask(address), about["last_seen"], time.monotonic())

    def _ask(self, address: str) -> tuple[Any, Any]:
        """Ask with the standard library's functions, since another Python could not run ours."""
        there = {"workers": [address], "pure": False}
        submit = self._client.submit
        return submit(platform.python_version, **there), submit(find_spec, "balance", **there)

    def _check(self, address: str, worker: _Worker) -> None:
        try:
            python, package = (check.result(timeout=SILENT_SECONDS) for check in worker.checks)
        except (OSError, CancelledError):  # the answer was lost on its way
            worker.checks = self._ask(address)
        else:
            refuse_unlike(address, python, has_balance=package is not None)
            worker.is_checked = True


def refuse_unlike(address: str, python: str, has_balance: bool) -> None:
    """Refuse another Python or a missing package. A worker compares balance's code itself."""
    theirs, ours = (".".join(one.split(".")[:2]) for one in (python, platform.python_version()))
    if theirs != ours:
        raise InputError(f"the worker {address} has Python {theirs}, but this is {ours}")
    if not has_balance:
        raise InputError(f"the worker {address} has no balance; install {__version__} there")
