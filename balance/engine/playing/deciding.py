"""Joins a game's policies into one kernel that makes any seat's decision."""

from collections.abc import Sequence
from typing import Any

from balance.engine.authoring.bots import Bot, Policy
from balance.engine.authoring.chance import Stream, below, uniform
from balance.engine.authoring.contract import Game
from balance.engine.authoring.records import Array
from balance.engine.kernel import fast_kernel
from balance.engine.playing.bans import allowed_moves_kernel, allows_kernel, has_bans

AT_RANDOM = -1  # the policy number of the `random` bot


def decider(game: Game, policies: Sequence[Policy]) -> Policy:
    """Make a policy that branches on `bot.policy`, so that a line-up needs no recompile.

    It also applies the bot's noise, and enforces its bans.
    """
    allows, allowed_moves = allows_kernel(game), allowed_moves_kernel(game)
    scripted = _by_number(policies, 0)
    at_random = random_policy(game)

    @fast_kernel
    def decide(state: Any, rules: Any, bot: Bot, mind: Any, whim: Stream, moves: Array) -> int:
        if bot.policy == AT_RANDOM or (bot.noise > 0 and uniform(whim) < bot.noise):
            return at_random(state, rules, bot, mind, whim, moves)
        move = scripted(state, rules, bot, mind, whim, moves)
        if not allows(state, rules, bot, move):
            count = allowed_moves(state, rules, bot, moves)
            if allows(state, rules, bot, moves[0]):
                return moves[below(whim, count)]
        return move

    return decide


def random_policy(game: Game) -> Policy:
    allowed_moves, random_move = allowed_moves_kernel(game), game.random_move

    @fast_kernel
    def pick(state: Any, rules: Any, bot: Bot, mind: Any, whim: Stream, moves: Array) -> int:
        return moves[below(whim, allowed_moves(state, rules, bot, moves))]

    if random_move is None:
        return pick

    @fast_kernel
    def pick_fast(state: Any, rules: Any, bot: Bot, mind: Any, whim: Stream, moves: Array) -> int:
        if has_bans(bot):
            return pick(state, rules, bot, mind, whim, moves)
        return random_move(state, rules, whim)

    return pick_fast


def _by_number(policies: Sequence[Policy], number: int) -> Policy:
    if not policies:
        return _never_called
    this = policies[number]
    if number == len(policies) - 1:
        return this
    others = _by_number(policies, number + 1)

    @fast_kernel
    def choose(state: Any, rules: Any, bot: Bot, mind: Any, whim: Stream, moves: Array) -> int:
        if bot.policy == number:
            return this(state, rules, bot, mind, whim, moves)
        return others(state, rules, bot, mind, whim, moves)

    return choose


@fast_kernel
def _never_called(state: Any, rules: Any, bot: Bot, mind: Any, whim: Stream, moves: Array) -> int:
    """Stands in for the scripted policies of a game that has none."""
    return 0
