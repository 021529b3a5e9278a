"""Hashes of the records that the loop is given."""

from collections.abc import Iterable

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.bots import Player
from balance.engine.compiler.fingerprint import digest
from balance.engine.playing.base import AnySimulator


def rules_digest(rules: BaseRules) -> str:
    return digest(rules.raw.tobytes())


def bots_digest(simulator: AnySimulator, rules: BaseRules, players: Iterable[Player]) -> str:
    """A hash of these bots' records: their weights, bans and models, and what `prepare` adds."""
    return digest(repr([simulator.bot_digest(player, rules) for player in players]).encode())
