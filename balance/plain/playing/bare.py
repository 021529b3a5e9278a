"""A game's function with nothing around it, against which the benchmark times the toolkit."""

import random
import zlib
from collections.abc import Sequence
from typing import Any

from balance.plain.playing.dealer import Dealer
from balance.plain.playing.in_play import LUCK, in_order
from balance.plain.playing.loading import Loaded
from balance.plain.playing.orders import Order


class _BareGame:
    """Chooses at random, and records nothing but the number of decisions."""

    rng = LUCK

    def __init__(self, players: int, roles: Sequence[str]) -> None:
        self.players, self.seats, self.roles = players, range(players), roles[:players]
        self.decisions = 0

    def choose(
        self, seat: int, question: str, options: Any, sees: Any = None, secret: bool = False
    ) -> Any:
        self.decisions += 1
        return random.choice(options if type(options) is list else in_order(options))

    def note(self, *arguments: Any, **keywords: Any) -> None:
        pass

    tell = end_round = note


def play_bare(loaded: Loaded, order: Order) -> tuple[str, int]:
    """Play as many games as the order has, and return a checksum and their decisions."""
    dealer = Dealer(loaded, order)
    game = _BareGame(order.settings.players, dealer.declaration.roles)
    LUCK.seed(order.seed)
    for _ in order.deals:
        loaded.game.function(game, **dealer.keywords())
    return f"{zlib.crc32(repr(LUCK.random()).encode()):08x}", game.decisions
