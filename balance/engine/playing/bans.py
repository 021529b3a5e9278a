"""Keeping a bot to its bans, on kinds of move and on single components."""

from collections.abc import Callable
from functools import cache
from typing import Any

from balance.engine.authoring.base import BaseRules
from balance.engine.authoring.bots import MAX_COMPONENT_BANS, Bot, Player, may, may_take
from balance.engine.authoring.chance import NOTHING
from balance.engine.authoring.components import MOST_ROOM
from balance.engine.authoring.contract import Game
from balance.engine.authoring.moves import NO_MOVE, detail_of, kind_of
from balance.engine.authoring.records import Array
from balance.engine.authoring.taking import banned_takes, kind_bits
from balance.engine.kernel import fast_kernel
from balance.errors import InputError


def set_bans(game: Game, bot: Bot, player: Player, rules: BaseRules) -> None:
    banned = {number for number, kind in enumerate(game.move_kinds) if kind in player.banned}
    takes = banned_takes(game, player.banned, rules)
    if player.insists_on:
        wanted = banned_takes(game, [player.insists_on], rules)
        kinds = player.insists_by or [game.move_kinds[kind_of(move)] for move in wanted]
        banned |= {number for number, kind in enumerate(game.move_kinds) if kind not in kinds}
        bot.only_take = 1 + detail_of(wanted[0])
        takes = takes or [NO_MOVE]  # bots look at single components only if some are banned
    if len(takes) > MAX_COMPONENT_BANS:
        raise InputError(f"it bans more than the limit of {MAX_COMPONENT_BANS} components")
    bot.banned = sum(1 << kind for kind in banned)
    bot.component_bans = len(takes)
    bot.banned_takes[: len(takes)] = takes


@fast_kernel
def has_bans(bot: Bot) -> bool:
    return bot.banned != 0 or bot.component_bans != 0


@fast_kernel
def _allows_kind(state: Any, rules: Any, bot: Bot, move: int) -> bool:
    return may(bot, kind_of(move))


@cache
def allows_kernel(game: Game) -> Callable[[Any, Any, Bot, int], bool]:
    """Make a kernel that says whether a bot is free to make a legal move."""
    if not game.takes:
        return _allows_kind
    component_of = game.component_of
    taking_kinds = kind_bits(game, game.takes)

    @fast_kernel
    def allows(state: Any, rules: Any, bot: Bot, move: int) -> bool:
        kind = kind_of(move)
        if bot.component_bans and taking_kinds >> kind & 1:
            for index in range(MOST_ROOM):
                component = component_of(state, rules, move, index)
                if component == NOTHING:
                    return may(bot, kind) and (index > 0 or bot.only_take == 0)
                if not may_take(bot, kind, component):
                    return False
        return may(bot, kind)

    return allows


@cache
def allowed_moves_kernel(game: Game) -> Callable[[Any, Any, Bot, Array], int]:
    """Make a kernel that lists the legal moves that a bot may make, or else all of them."""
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


def free_move_finder(game: Game) -> Callable[[Any, Any, Bot], bool]:
    """Make a kernel that says whether the seat to move has a move that this bot may make."""
    if not game.takes:
        return _finds_none
    allowed_moves, allows = allowed_moves_kernel(game), allows_kernel(game)

    @fast_kernel
    def has_a_free_move(work: Any, rules: Any, bot: Bot) -> bool:
        allowed_moves(work.state, rules, bot, work.moves)
        return allows(work.state, rules, bot, work.moves[0])

    return has_a_free_move


@fast_kernel
def _finds_none(work: Any, rules: Any, bot: Bot) -> bool:
    return False
