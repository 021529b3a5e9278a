"""The trial of a plain game under a study's rules, before any of its games are stored."""

import pickle
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from balance.engine.authoring.base import BaseRules
from balance.engine.playing.base import Seating
from balance.plain.definition import PlainGame
from balance.plain.failures import explained
from balance.plain.playing import trying
from balance.plain.playing.faults import fault_in
from balance.plain.playing.loading import run_unloaded
from balance.plain.playing.orders import BotOrder, Order, Played, Script
from balance.plain.simulator import PlainSimulator
from balance.plain.workers import ENVIRONMENT, in_a_worker
from balance.system.processes import run_module

_MOST_GAMES = 60  # of each set of rules
_SECONDS = 0.03  # for them all; each plays one game at least, and all are played several times
_OTHER_HASH_SEEDS = ("1", "2")


def try_game(
    game: PlainGame,
    matchups: Sequence[tuple[BaseRules, Sequence[Seating]]],
    seed: int,
    is_thorough: bool,
    effort: int = 1,
) -> int:
    """Raise InputError if the game fails, never ends or cannot be repeated. Return the games tried.

    A thorough trial also starts the script anew: under a false clock, and with other hash seeds.
    """
    simulator, parcel = PlainSimulator(game, learned=False), game.blueprint.parcel
    batches = (simulator.batch(*one, seed, range(_MOST_GAMES * effort)) for one in matchups)
    orders = [_without_learners(game, simulator.order_of(batch)) for batch in batches]
    task = trying.try_game, orders, _SECONDS * effort, is_thorough
    with explained(parcel.original):
        games = in_a_worker(run_unloaded, parcel.script, *task)
        if is_thorough:
            with ThreadPoolExecutor(len(_OTHER_HASH_SEEDS)) as pool:
                list(pool.map(lambda s: _try_hash_seed(parcel.script, games, s), _OTHER_HASH_SEEDS))
    return len(games)


def _without_learners(game: PlainGame, order: Order) -> Order:
    """Seat the default bot, which advises a learned one, in its place."""
    default = BotOrder(next(iter(game.blueprint.declaration.bots), ""))
    return replace(order, bots=[default if bot.policy else bot for bot in order.bots])


def _try_hash_seed(script: Script, games: Sequence[tuple[Order, Played]], hash_seed: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "played")
        task = pickle.dumps((script, [order for order, _ in games], str(file)))
        done = run_module(trying.__name__, task, ENVIRONMENT | {"PYTHONHASHSEED": hash_seed})
        if not file.exists():
            raise RuntimeError(f"the trial failed in a new process:\n{done.stderr.decode()}")
        there = pickle.loads(file.read_bytes())
    for number, (order, played) in enumerate(games):
        if there[number : number + 1] != [played]:
            raise fault_in(
                script,
                "The game changes with Python's hash seed, which differs from run to run. It loops "
                "over a set, makes a list of one, or calls hash(). Write sorted(…) around the set.",
                order,
            )
