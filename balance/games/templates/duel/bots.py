"""A simple bot. It mixes its orders, since any fixed one could be answered."""

from balance.engine import (
    NO_BEST,
    Array,
    Bot,
    Mind,
    Strategy,
    Stream,
    better,
    kernel,
    may,
    uniform,
    weight,
)

from .parts import Rules
from .rules import GUARD, State, damage, legal_moves


class Temper(Bot):
    whimsy: float = weight(2.0, "Most damage that a whim adds to an order's worth", low=0, high=20)
    caution: float = weight(1.0, "Weight of damage taken, beside damage dealt", low=0, high=3)


@kernel
def planner(state: State, rules: Rules, bot: Temper, mind: Mind, whim: Stream, moves: Array) -> int:
    """Judge each order against a foe that strikes, feints and guards equally often."""
    hero, foe, best = state.role[state.seat], state.role[1 - state.seat], NO_BEST
    for order in moves[: legal_moves(state, rules, moves)]:
        worth = bot.whimsy * uniform(whim) if may(bot, order) else -1e9
        for answer in range(GUARD + 1):
            taken = damage(rules, foe, answer, order)
            worth += (damage(rules, hero, order, answer) - bot.caution * taken) / 3
        best = better(best, order, worth, whim)
    return best[0]


PLANNER = Strategy("planner", "Leans to the orders that suit the two heroes", planner, Temper)
BOTS = (PLANNER, PLANNER.style("greedy", "Thinks only of the damage that it deals", caution=0))
