"""Drawing a report's pictures on all cores, since that is most of a short run's time."""

import multiprocessing
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

from joblib import cpu_count

from balance.drawing import render_checked
from balance.sections import Picture

Drawn = dict[str, tuple[bytes, set[str]]]  # by name: the PNG, and the letters that no font has

_FEWEST_FOR_A_PROCESS = 2


def draw_all(pictures: Sequence[Picture]) -> Drawn:
    """A picture that fails elsewhere is drawn again here, where its error can be explained."""
    painters = min(cpu_count(), len(pictures) // _FEWEST_FOR_A_PROCESS)
    drawn = _draw_in_processes(pictures, painters) if painters > 1 and _can_fork() else {}
    return {one.name: drawn.get(one.name) or render_checked(one) for one in pictures}


def _can_fork() -> bool:
    """A picture holds a closure, which only a fork inherits. Other threads could hold locks."""
    is_alone = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    return sys.platform == "linux" and is_alone


def _draw_in_processes(pictures: Sequence[Picture], painters: int) -> Drawn:
    context, drawn = multiprocessing.get_context("fork"), Drawn()
    largest_first = sorted(pictures, key=lambda picture: -picture.height)
    with ExitStack() as stack, suppress(OSError, EOFError):
        taken, inboxes = context.Value("i", 0), []
        for _ in range(painters):
            inbox, outbox = map(stack.enter_context, context.Pipe(duplex=False))
            painter = context.Process(target=_paint, args=(largest_first, taken, inbox, outbox))
            painter.start()
            stack.callback(painter.join)
            stack.callback(painter.kill)
            outbox.close()
            inboxes.append(inbox)
        for inbox in inboxes:
            drawn |= inbox.recv()
    return drawn


def _paint(pictures: Sequence[Picture], taken: Any, inbox: Any, outbox: Any) -> None:
    inbox.close()  # so that sending fails if the parent is gone
    drawn = Drawn()
    with suppress(Exception, KeyboardInterrupt):
        while (number := _take(taken)) < len(pictures):
            drawn[pictures[number].name] = render_checked(pictures[number])
        outbox.send(drawn)


def _take(taken: Any) -> int:
    with taken.get_lock():
        taken.value += 1
        return taken.value - 1
