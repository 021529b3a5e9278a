"""Keeping a bot to its bans, on kinds of move and on single components."""

from collections.abc import Callable
from functools import cache
from typing import Any

from balance.engine.authoring.bots import Bot, may, may_take
from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.components import MOST_ROOM
from balance.engine.authoring.contract import Game
from balance.engine.authoring.moves import kind_of
from balance.engine.authoring.records import Array
from balance.engine.kernel import fast_kernel


@fast_kernel
def has_bans(bot: Bot) -> bool:
    return bot.banned != 0 or bot.component_bans != 0


@fast_kernel
def _allows_kind(state: Any, rules: Any, bot: Bot, move: int) -> bool:
    return may(bot, kind_of(move))


@cache
def allows_kernel(game: Game) -> Callable[[Any, Any, Bot, int], bool]:
    """It says whether a bot is free to make a legal move."""
    if not game.takes:
        return _allows_kind
    component_of = game.component_of
    taking_kinds = sum(1 << game.move_kinds.index(kind) for kind in game.takes)

    @fast_kernel
    def allows(state: Any, rules: Any, bot: Bot, move: int) -> bool:
        kind = kind_of(move)
        if bot.component_bans and taking_kinds >> kind & 1:
            for index in range(MOST_ROOM):
                component = component_of(state, rules, move, index)
                if component == NOTHING:
                    break
                if not may_take(bot, kind, component):
                    return False
        return may(bot, kind)

    return allows


@cache
def allowed_moves_kernel(game: Game) -> Callable[[Any, Any, Bot, Array], int]:
    """As `legal_moves`, but without a bot's banned moves, unless that leaves none."""
    legal_moves, allows = game.legal_moves, allows_kernel(game)

    @fast_kernel
    def allowed_moves(state: Any, rules: Any, bot: Bot, moves: Array) -> int:
        count = legal_moves(state, rules, moves)
        if not has_bans(bot):
            return count
        kept = 0
        for index in range(count):
            if allows(state, rules, bot, moves[index]):
                moves[kept] = moves[index]
                kept += 1
        return kept if kept else count

    return allowed_moves
