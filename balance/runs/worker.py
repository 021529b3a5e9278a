"""What a cluster's worker does. It needs only the package: all else travels with the work."""

import platform
import time
from functools import lru_cache
from typing import Any

from balance.engine import Setup
from balance.engine.playing.simulator import Seating, Simulator, simulator_for
from balance.errors import InputError
from balance.plugins import blamed_on_plugins, game_with
from balance.runs.describing import restore_player, restore_setup
from balance.runs.differences import code_differences
from balance.runs.identity import bots_digest, fingerprint, rules_digest
from balance.runs.manifest import Manifest
from balance.runs.parts import encode
from balance.tables import DataFile
from balance.version import __version__

Plugins = tuple[tuple[str, bytes], ...]  # each one's path, and its source or packed folder


def order_for(manifest: Manifest, play: int) -> str:
    """The manifest cut down to one play."""
    cell = next(cell for cell in manifest.cells if cell.play == play)
    only = {"cells": [cell.model_copy(update={"facts": {}})], "plays": [manifest.plays[play]]}
    unneeded: dict[str, Any] = {"tuning": None, "learning": None, "playtests": None, "forks": []}
    return manifest.model_copy(update=only | unneeded).model_dump_json()


def play_part(
    order: str, plugins: Plugins, first: int, deals: int
) -> tuple[dict[str, bytes], float]:
    """The part's tables, and the seconds that playing it took."""
    with blamed_on_plugins():
        manifest, simulator, setup, seatings = _prepared(order, plugins)
        began = time.perf_counter()
        batch = simulator.batch(setup.rules, seatings, manifest.seed, range(first, first + deals))
        simulator.play_with_traceback(batch)
    return encode(batch, manifest.game, manifest.plays[0]), time.perf_counter() - began


@lru_cache(maxsize=64)
def _prepared(order: str, plugins: Plugins) -> tuple[Manifest, Simulator, Setup, list[Seating]]:
    """The order holds the identity of its games, so a cached answer to it is never stale."""
    manifest = Manifest.model_validate_json(order)
    if (wanted := manifest.versions["balance"]) != __version__:
        raise InputError(f"a worker has balance {__version__}, but this is {wanted}")
    files = [DataFile(*plugin) for plugin in plugins]
    game = game_with(manifest.game.name, files)
    simulator = simulator_for(game, [bot.base for bot in manifest.bots.values()])
    code = fingerprint(simulator)
    for change in code_differences(manifest, code, platform.python_version()):
        raise InputError(f"a worker would play other games: there, {change}")
    setup, play = restore_setup(game, manifest, manifest.cells[0]), manifest.plays[0]
    if rules_digest(setup.rules) != play.rules_digest:
        raise InputError("a worker would play other games: there, the parameters give other rules")
    simulator.compile(setup.rules)
    players = {name: restore_player(game, manifest, name) for name in play.bots}
    if bots_digest(simulator, setup.rules, players.values()) != play.bots_digest:
        raise InputError("a worker would play other games: there, a bot prepares other values")
    return (
        manifest,
        simulator,
        setup,
        [[players[name] for name in order] for order in play.seatings],
    )
