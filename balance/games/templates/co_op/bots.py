"""The bots of this game. Their only choice is the tree that a basket is filled from."""

from balance.engine import (
    NO_BEST,
    Array,
    Bot,
    Mind,
    Strategy,
    Stream,
    better,
    detail_of,
    kernel,
    weight,
)

from .parts import Rules
from .rules import State, legal_moves


class Taste(Bot):
    fullness: float = weight(1, "How much it likes a tree for each fruit on it", low=-1, high=1)


@kernel
def picker(state: State, rules: Rules, bot: Taste, mind: Mind, whim: Stream, moves: Array) -> int:
    best = NO_BEST
    for move in moves[: legal_moves(state, rules, moves)]:
        best = better(best, move, bot.fullness * state.orchard[detail_of(move)], whim)
    return best[0]


FULLEST = Strategy("fullest", "Picks from the fullest tree, which is best", picker, Taste)
BOTS = (FULLEST, FULLEST.style("emptiest", "Picks from the emptiest tree", fullness=-1))
