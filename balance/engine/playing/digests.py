"""Hashes of the records that the loop is given."""

from collections.abc import Iterable

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.bots import Player
from balance.engine.compiler.fingerprint import digest
from balance.engine.playing.simulator import Simulator


def rules_digest(rules: BaseRules) -> str:
    return digest(rules.raw.tobytes())


def bots_digest(simulator: Simulator, rules: BaseRules, players: Iterable[Player]) -> str:
    """A hash of these bots' records: their weights, bans and models, and what `prepare` adds."""
    records = (simulator.bot_record(player, rules.copy()) for player in players)
    return digest(repr([digest(record.raw.tobytes()) for record in records]).encode())
