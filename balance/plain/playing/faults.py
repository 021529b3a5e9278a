"""A fault in a game, told with the author's own traceback and the game in which it happened."""

import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from balance.errors import nearest
from balance.plain.playing.orders import Order, Script
from balance.plain.playing.rows import Row, cells_of

NOW = SimpleNamespace(game=None)  # the game in play, its order, its deal and its seating

_OWN_FOLDER = str(Path(__file__).parents[2])
_POLL_SECONDS = 0.25
_STACK_BYTES = 16 * 2**20  # some systems give a thread far less stack than a program has


@dataclass(eq=False)
class Fault(Exception):
    """Something went wrong in a game's code."""

    text: str
    order: Order | None = None  # None if no game was in play
    deal: int = 0
    seating: int = 0
    picks: list[int] = field(default_factory=list)  # the indexes that learned bots have picked
    missing_file: str = ""
    is_stuck: bool = False  # the game is still running, so its worker must be killed

    def __reduce__(self) -> tuple[Any, ...]:
        return Fault, tuple(getattr(self, spec.name) for spec in fields(self))


def guarded(script: Script, task: Callable[[], Any]) -> Any:
    """Run a task in a thread, and return its result. Raise Fault if it fails or is stuck."""
    outcome, finished = list[Any](), threading.Event()

    def work() -> None:
        try:
            outcome.append(task())
        except BaseException as error:
            outcome.append(error if isinstance(error, Fault) else _fault_from(script, error))
        finally:
            finished.set()

    NOW.game = None
    threading.stack_size(_STACK_BYTES)
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    last, waited = None, 0.0
    while not finished.wait(_POLL_SECONDS):
        game = NOW.game and NOW.game[0]
        now = game and (game, game._moves, len(game._standings))
        last, waited = now, waited + _POLL_SECONDS if now and now == last else 0.0
        if waited >= script.seconds:
            raise _stuck(script, thread)
    if isinstance(outcome[0], Fault):
        raise outcome[0]
    return outcome[0]


def _fault_from(script: Script, error: BaseException) -> Fault:
    summary = traceback.TracebackException.from_exception(error)
    link: Any = summary
    while link:
        link.stack = _authors_frames(link.stack)
        link = link.__cause__ or link.__context__
    if summary.stack or not isinstance(error, ValueError):
        text = "".join(summary.format()).rstrip() + _hint(error)
    else:  # the function has returned, and this is about its result or its notes
        text = str(error)
    missing = str(error.filename or "") if isinstance(error, FileNotFoundError) else ""
    return _in_this_game(script, text, missing)


def _stuck(script: Script, thread: threading.Thread) -> Fault:
    frames = _authors_frames(traceback.extract_stack(sys._current_frames()[thread.ident or 0]))
    text = (
        f"Traceback (most recent call last):\n{''.join(frames.format())}"
        f"The game has run for {script.seconds:g} seconds without a decision, so it seems never to "
        "return. If it is only slow, allow more with @balance.game(seconds=…)."
    )
    return replace(_in_this_game(script, text), is_stuck=True)


def _authors_frames(stack: traceback.StackSummary) -> traceback.StackSummary:
    """Drop the frames of balance itself, and of what called it."""
    own = [at for at, frame in enumerate(stack) if frame.filename.startswith(_OWN_FOLDER)]
    frames = (
        frame for at, frame in enumerate(stack) if at not in own and at > min(own, default=-1)
    )
    return traceback.StackSummary.from_list([f for f in frames if "<frozen" not in f.filename])


def _hint(error: BaseException) -> str:
    if isinstance(error, AttributeError) and type(error.obj) is Row:
        columns = ["name", *cells_of(error.obj)]
        return f"\nThe sheet has no column '{error.name}'. {nearest(error.name or '', columns)}"
    if isinstance(error, EOFError):
        return "\nNobody can answer input() here. Ask a seat with game.choose."
    if isinstance(error, SystemExit):
        return "\nA game must return its result. It cannot end the program."
    return ""


def fault_in(script: Script, text: str, game: Order | None = None) -> Fault:
    """Return a fault that is no exception's. `game` is the order of the one game that shows it."""
    text = script.with_original_paths(text)
    return Fault(text, game, game.deals[0], game.first_seating) if game else Fault(text)


def _in_this_game(script: Script, text: str, missing_file: str = "") -> Fault:
    text = script.with_original_paths(text)
    if NOW.game is None:
        return Fault(text, missing_file=missing_file)
    game, order, deal, seating = NOW.game
    return Fault(text, order, deal, seating, game._picks if game else [], missing_file)
