"""A fault in a game as an error for the user, and as a record that a debugger can repeat."""

import os
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import TracebackType
from typing import Any

from balance.engine.compiler.cache import cache_folder
from balance.engine.compiler.fingerprint import digest
from balance.errors import InputError
from balance.plain.authoring import GameFunction
from balance.plain.playing.dealer import one_game, play
from balance.plain.playing.deciders import advice_of
from balance.plain.playing.faults import Fault
from balance.plain.playing.in_play import LUCK, GameInPlay
from balance.plain.playing.loading import PICKLED, Loaded, load
from balance.plain.playing.orders import Order, Script
from balance.system.disk import write_atomically
from balance.system.libraries import is_local
from balance.words import counted, listed

_NAME_LETTERS = 8
_KEPT = 100  # records; older ones are removed


class GameError(InputError):
    """A plain game has failed."""

    source: tuple[Fault, Script] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """When it comes from a cluster, the record is written again where the user is."""
        return (error_for, self.source) if self.source else (GameError, self.args)


@contextmanager
def explained(script: Script) -> Iterator[None]:
    """Turn a fault into an error. `script` is the original, and not a worker's copy."""
    try:
        yield
    except Fault as fault:
        raise error_for(fault, script) from None


def error_for(fault: Fault, script: Script) -> GameError:
    text = fault.text.replace(f"{Path.cwd()}{os.sep}", "")
    if fault.missing_file and Path(script.folder, fault.missing_file).exists():
        text += (
            "\nThe run plays a copy of the script, with the files that it is known to read. "
            f'Add this one with @balance.game(files=["{Path(fault.missing_file).name}"]).'
        )
    if order := fault.order:
        rules = listed([counted(order.settings.players, "player"), *order.settings.changes])
        where = f"in deal {fault.deal} of seed {order.seed}, with {rules}"
        text = f"{script.game} failed {where}.\n\n{text}"
        if name := _recorded(fault, order, script):
            call = f'balance.debug("{name}", {script.game.replace("-", "_")})'
            command = call if script.entry.endswith(PICKLED) else f"balance debug {name}"
            text += f"\n\nTo play that game again under a debugger: {command}"
    else:
        text = f"{script.game} failed.\n\n{text}"
    error = GameError(text)
    error.source = fault, script
    return error


@dataclass(frozen=True)
class _Picks:
    """Stands in for the learned bots of a game, and picks as they did."""

    picks: Sequence[int]
    is_advised: bool

    def for_dealer(self, dealer: Any) -> Callable[..., Any]:
        advise = advice_of(dealer.game) if self.is_advised else None

        def pick(game: GameInPlay, seat: int, question: str, options: Any, sees: Any) -> Any:
            if advise:  # the fault may be the adviser's, and it may draw lots
                advise(game, seat, question, options, sees)
            made = len(game._picks)
            game._picks.append(self.picks[made] if made < len(self.picks) else 0)
            return options[game._picks[-1] % len(options)]

        return pick


def _folder() -> Path:
    return cache_folder().parent / "failures"


def _recorded(fault: Fault, order: Order, script: Script) -> str:
    """Keep the game that failed in the cache, and return its name. It is "" if nothing is kept."""
    bots = [
        replace(bot, policy=_Picks(fault.picks, bot.policy.is_advised)) if bot.policy else bot
        for bot in order.bots
    ]
    content = pickle.dumps((script, one_game(replace(order, bots=bots), fault.deal, fault.seating)))
    name = digest(content)[:_NAME_LETTERS]
    with suppress(OSError, InputError):
        write_atomically(_folder() / name, content)
        for file in sorted(_folder().iterdir(), key=os.path.getmtime)[:-_KEPT]:
            file.unlink()
        return name
    return ""


def authors_part(frames: TracebackType | None) -> TracebackType | None:
    """Cut a traceback down to the author's frames, so that a debugger stops in the last of them."""
    chain = []
    while frames:
        chain.append(frames)
        frames = frames.tb_next
    own = [link for link in chain if is_local(Path(link.tb_frame.f_code.co_filename).absolute())]
    own = [link for link in own if link.tb_frame.f_globals.get("__name__") != "__main__"]
    if own:
        own[-1].tb_next = None
    return own[0] if own else None


def debug(failure: str, game: GameFunction | None = None) -> None:
    """Play a game that has failed again in this process, with the code as it is now.

    An exception is raised as it is, so any debugger can stop at it. `failure` is the name that the
    error gave. A game that is in no file, as in a notebook, has to be given too.
    """
    if not (failure.isalnum() and (_folder() / failure).is_file()):
        raise InputError(f"no failure is kept as '{failure}'; run the study again")
    script, order = pickle.loads((_folder() / failure).read_bytes())
    if game is None and script.entry.endswith(PICKLED):
        raise InputError(f'that game is in no file; call balance.debug("{failure}", GAME)')
    luck = LUCK.getstate()
    try:
        play(Loaded(script, game) if game else load(script), order)
    finally:
        LUCK.setstate(luck)
