"""Playing a schedule on a Dask cluster.

It uses Dask's futures directly. joblib's Dask back end hangs when workers die.
"""

import logging
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from typing import Any

from balance.errors import InputError
from balance.runs.parts import Part
from balance.runs.progress import Progress
from balance.runs.schedule import Schedule
from balance.runs.store import Store
from balance.runs.worker import order_for, play_part
from balance.study import Study
from balance.version import __version__

CONNECT_SECONDS = 8.0
ALONE_SECONDS = 20.0  # without any worker, which is time for one to be restarted

_POLL_SECONDS = 0.2
_PARTS_PER_THREAD = 2  # in flight
_MOST_TRIES = 2  # of a part, each of which Dask has tried on several workers
_KEPT = "The parts played so far are kept; the same command goes on"


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A client of the scheduler, once it has a worker and all have balance and this Python."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--cluster needs Dask; in the project, run pip install '.[cluster]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # each failure gets one message
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address} ({error})") from None
    try:
        try:
            client.wait_for_workers(1, timeout=ALONE_SECONDS)
        except TimeoutError:
            raise InputError(f"the scheduler at {address} has no workers") from None
        _check_workers(client)
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=1)


def _check_workers(client: Any) -> None:
    """No code of ours is sent for this, since another version of Python could not run it.

    A worker compares balance's version and code itself, before it plays.
    """
    ours = "{}.{}".format(*sys.version_info)
    for worker, found in client.get_versions()["workers"].items():
        python = ".".join(found["host"]["python"].split(".")[:2])
        if python != ours:
            raise InputError(f"the worker {worker} has Python {python}, but this is {ours}")
    for worker, package in client.run(find_spec, "balance").items():
        if package is None:
            raise InputError(f"the worker {worker} has no balance; install {__version__} there")


def threads_of(client: Any) -> int:
    try:
        return sum(client.nthreads().values())
    except (OSError, AttributeError):  # a client that has lost its scheduler closes itself
        raise InputError(f"the cluster's scheduler was lost. {_KEPT}") from None


def play_on_cluster(
    client: Any, study: Study, store: Store, schedule: Schedule, progress: Progress
) -> None:
    from distributed import KilledWorker

    plugins = tuple((plugin.name, plugin.content) for plugin in study.source.plugins)
    order = cache(lambda play: order_for(store.manifest, play))
    in_flight, news = dict[Any, Part](), threading.Event()
    tries, stored, last_worker = Counter[Part](), store.games, time.monotonic()

    def submit(part: Part) -> None:
        tries[part] += 1
        arguments = order(part.play), plugins, part.first_deal, part.deals
        future = client.submit(play_part, *arguments, pure=False)
        future.add_done_callback(lambda _: news.set())
        in_flight[future] = part

    while True:
        if threads := threads_of(client):
            last_worker = time.monotonic()
        elif time.monotonic() - last_worker > ALONE_SECONDS:
            raise InputError(f"the cluster has lost every worker. {_KEPT}")
        while len(in_flight) < max(1, threads) * _PARTS_PER_THREAD and (part := schedule.take()):
            submit(part)
        if not in_flight:
            return
        news.wait(_POLL_SECONDS)
        news.clear()
        for future in [future for future in in_flight if future.done()]:
            part = in_flight.pop(future)
            try:
                tables, seconds = future.result(timeout=ALONE_SECONDS)
            except (
                KilledWorker,
                CancelledError,
                OSError,
            ):  # its result may be lost with its worker
                if tries[part] >= _MOST_TRIES:
                    raise InputError(f"workers keep dying on the same games. {_KEPT}") from None
                threads_of(client)
                submit(part)
            else:
                schedule.timed(part, seconds)
                store.add(part, tables)
        progress.advance(store.games - stored)
