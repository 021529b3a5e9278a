"""What a cluster's worker does. It needs only the package, since all else travels in an order."""

import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from balance.engine import BaseRules
from balance.engine.authoring.bots import Player
from balance.engine.authoring.description import BaseGame
from balance.engine.playing.base import AnySimulator, Seating, simulator_for
from balance.engine.playing.digests import bots_digest, rules_digest
from balance.errors import InputError
from balance.learning.network.model_file import model_bytes, read_model
from balance.plugins import blamed_on_plugins
from balance.plugins.fingerprint import fingerprint
from balance.plugins.loading import maker_of
from balance.runs.jobs import Job, Recorded, Recording
from balance.version import __version__
from balance.words import listed


@dataclass(frozen=True)
class _Bot:
    """A player without its code."""

    name: str
    base: str
    weights: Mapping[str, float]
    banned: Sequence[str]
    model: bytes

    @classmethod
    def of(cls, bot: Player) -> "_Bot":
        model = model_bytes(bot.model) if bot.model else b""
        return cls(bot.name, bot.strategy.name, dict(bot.weights), bot.banned, model)

    def in_game(self, game: BaseGame) -> Player:
        model = read_model(self.model, game) if self.model else None
        return replace(game.player(self.base, self.name, self.banned, self.weights), model=model)


@dataclass(frozen=True)
class _Order:
    """A job without its code, and hashes by which a worker checks that it would play it alike."""

    game: Callable[[], BaseGame]
    general_bots: Sequence[str]
    parameters: Mapping[str, Any]
    bots: Sequence[_Bot]
    seatings: Sequence[Sequence[int]]  # each seating, as indexes of `bots`
    seed: int
    recording: Recording
    fingerprint: Mapping[str, str]
    rules_digest: str
    bots_digest: str


def order_for(simulator: AnySimulator, code: Mapping[str, str], job: Job) -> bytes:
    """Pack a job for the workers. `code` is the simulator's fingerprint."""
    cell, rules = job.cell, job.cell.setup.rules
    bots = {id(bot): bot for seating in cell.seatings for bot in seating}
    places = {key: place for place, key in enumerate(bots)}
    order = _Order(
        game=maker_of(simulator.game),
        general_bots=simulator.general_bots,
        parameters=cell.parameters.flat(),
        bots=[_Bot.of(bot) for bot in bots.values()],
        seatings=[[places[id(bot)] for bot in seating] for seating in cell.seatings],
        seed=job.seed,
        recording=job.recording,
        fingerprint=code,
        rules_digest=rules_digest(rules),
        bots_digest=bots_digest(simulator, rules, bots.values()),
    )
    return pickle.dumps(order)


def play_chunk(version: str, packed: bytes, deals: range) -> tuple[Recorded, float]:
    """Return what these deals of an order record, and the seconds that playing them took."""
    if version != __version__:
        raise InputError(f"a worker has balance {__version__}, but this is {version}")
    with blamed_on_plugins():
        order, simulator, rules, seatings = _prepared(packed)
        began = time.perf_counter()
        batch = order.recording.batch(simulator, rules, seatings, order.seed, deals)
        simulator.play_with_traceback(batch)
    return order.recording.encode(batch), time.perf_counter() - began


@lru_cache(maxsize=64)
def _prepared(packed: bytes) -> tuple[_Order, AnySimulator, BaseRules, list[Seating]]:
    """Unpack an order, and return it with its simulator, rules and seatings.

    The order holds the identity of its games, so a cached answer to it is never stale.
    """
    order: _Order = pickle.loads(packed)
    game = order.game()
    simulator = simulator_for(game, order.general_bots)
    code = fingerprint(simulator)
    if changed := [part for part in code if code[part] != order.fingerprint.get(part)]:
        raise _other_games(f"the code of the {listed(changed)} has changed")
    parameters = game.parameters.resolve(order.parameters)
    rules = game.prepare(parameters, len(order.seatings[0])).rules
    if rules_digest(rules) != order.rules_digest:
        raise _other_games("the parameters give other rules")
    simulator.compile(rules)
    bots = [bot.in_game(game) for bot in order.bots]
    if bots_digest(simulator, rules, bots) != order.bots_digest:
        raise _other_games("a bot prepares other values")
    return order, simulator, rules, [[bots[place] for place in places] for places in order.seatings]


def _other_games(cause: str) -> InputError:
    return InputError(f"a worker would play other games: there, {cause}")
