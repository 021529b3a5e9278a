"""The trial of a game: it must end, and the same deal must always give the same game.

As a program, this module plays some games under another hash seed, and writes how they went.
"""

import os
import pickle
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType

from balance.plain.playing.dealer import never_ends, one_game, play
from balance.plain.playing.faults import Fault, fault_in
from balance.plain.playing.loading import Loaded, load, loaded, run_unloaded
from balance.plain.playing.orders import Order, Played, Script
from balance.plain.playing.spying import namespaces, spying
from balance.plain.playing.starting import start_worker
from balance.plain.playing.structure import Structure
from balance.words import few_of

_CAPPED_IN_A_ROW = 3
_USE_THE_RNG = "Take all luck from game.rng or the module random, and a bot's from its rng."


def try_game(
    script: Script, orders: Sequence[Order], seconds: float, is_thorough: bool
) -> list[tuple[Order, Played]]:
    """Play each order for its share of the time, and again. Return the games, each on its own."""
    own = load(script) if is_thorough else loaded(script)
    with spying(own) as seen:
        games = [game for order in orders for game in _first(own, order, seconds / len(orders))]
        other = _first_that_differs(own, games[::-1])
    if seen.seeding:
        cause = "it seeds the game's luck, so every deal would be the same. Remove that call"
        raise fault_in(script, f"{seen.seeding}: {cause}: each game gets a seed of its own.")
    if other:
        raise fault_in(script, _why_not_twice(script, games, seen.clock), other)
    if is_thorough:
        _try_a_new_start(script, games)
    return games


def _first(own: Loaded, order: Order, seconds: float) -> list[tuple[Order, Played]]:
    stop, games = time.monotonic() + seconds, list[tuple[Order, Played]]()
    for deal in order.deals:
        single = one_game(order, deal, deal % len(order.seatings))
        games.append((single, play(own, single)))
        if any(played.placings[0].finished for _, played in games):
            if time.monotonic() > stop:
                break
        elif len(games) == _CAPPED_IN_A_ROW:
            raise never_ends(own, single)
    return games


def _first_that_differs(own: Loaded, games: Sequence[tuple[Order, Played]]) -> Order | None:
    return next((order for order, played in games if play(own, order) != played), None)


def _why_not_twice(script: Script, games: Sequence[tuple[Order, Played]], clock: str) -> str:
    own = load(script)
    before = _globals(own)
    for order, _ in games:
        play(own, order)
    after = _globals(own)
    changed = [name for name in after if before.get(name) != after[name]]
    start = "The same deal gave another game the second time"
    if changed:
        variables = [name for name in changed if not name.endswith("()")]
        return (
            f"{start}, since the game carries state from one game to the next: playing changes "
            f"{few_of(variables or changed)}. Make that anew inside the function."
        )
    if clock:
        return f"{start}. It depends on the clock, which it reads at {clock}."
    return (
        f"{start}. It may draw from a generator that has no seed, or loop over a set of objects, "
        f"whose order depends on where they lie in memory. {_USE_THE_RNG}"
    )


def _globals(own: Loaded) -> dict[str, str]:
    """Hash each global of the author's. A function's name ends in brackets."""
    found = {f"{own.game.__name__}()": Structure().digest(own.game.function)}
    for names in namespaces(own):
        for name, value in list(names.items()):
            is_code = isinstance(value, FunctionType) or value is own.game
            if not (name.startswith("__") or isinstance(value, ModuleType)):
                found[f"{name}()" if is_code else name] = Structure().digest(value)
    return found


def _try_a_new_start(script: Script, games: Sequence[tuple[Order, Played]]) -> None:
    """Run the script anew and under a false clock. Its games must stay the same."""
    own = load(script)
    with spying(own, has_false_clock=True) as seen:
        other = _first_that_differs(own, games)
    if other and seen.clock and not _first_that_differs(load(script), games):
        cause = f"The game changes with the clock, which it reads at {seen.clock}."
        raise fault_in(script, f"{cause} Count moves instead of seconds.", other)
    if other:
        raise fault_in(
            script,
            "The same deal gave another game after the script was run anew. It draws luck or reads "
            "the clock outside the function, as it is imported. Do that inside the function.",
            other,
        )


def _main() -> None:
    script, orders, file = pickle.load(sys.stdin.buffer)
    start_worker(os.getppid())
    played: list[Played] = []
    with suppress(Fault):  # the games that are missing will tell
        run_unloaded(script, lambda _: played.extend(play(loaded(script), o) for o in orders))
    Path(file).write_bytes(pickle.dumps(played))
    os._exit(0)  # a game may still be running


if __name__ == "__main__":
    _main()
