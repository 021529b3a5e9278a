"""A simple bot. It judges every card by its columns, so it can play any card list."""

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
    kind_of,
    may,
    may_take,
    weight,
)

from .parts import Rules
from .rules import BUY, SELL, State, legal_moves


class Tastes(Bot):
    coin_worth: float = weight(0.75, "Points that a coin is worth early on", low=0, high=3)
    hope: float = weight(0.3, "Chance that a pick brings a card that it collects", low=0, high=1)
    rivalry: float = weight(0.3, "Part of a majority that one card is worth", low=0, high=1)


@kernel
def set_worth(state: State, rules: Rules, bot: Tastes, card: int, picks_left: int) -> float:
    """Return the card's part of a set, if the set is likely to be finished."""
    size = rules.cards.set_size[card]
    lacking = size - 1 - state.town[state.seat, card] % size
    chance = min(1.0, picks_left * bot.hope / (lacking + 1)) if lacking else 1.0
    return chance * rules.cards.set_points[card] / (lacking + 1)


@kernel
def majority_worth(state: State, rules: Rules, bot: Tastes, card: int, picks_left: int) -> float:
    """Return a card's worth for a majority: most in a close race, and more as the end nears."""
    rival = 0
    for other in range(rules.players):
        if other != state.seat:
            rival = max(rival, state.town[other, card])
    lead = state.town[state.seat, card] + 0.5 - rival
    return (
        bot.rivalry
        * rules.cards.majority[card]
        / (1 + picks_left / 20)
        / max(1.0, 2 * abs(lead)) ** 0.7
    )


@kernel
def planner(state: State, rules: Rules, bot: Tastes, mind: Mind, whim: Stream, moves: Array) -> int:
    picks_left, cards = rules.hands * rules.hand_size - state.rounds, rules.cards
    has_plenty = state.coins[state.seat] > 3 * picks_left
    coin = 1 / rules.coins_per_point if has_plenty else bot.coin_worth
    best = NO_BEST
    for move in moves[: legal_moves(state, rules, moves)]:
        card = detail_of(move)
        if kind_of(move) == SELL and may(bot, SELL):
            best = better(best, move, coin * rules.sale_price, whim)
        elif kind_of(move) == BUY and may_take(bot, BUY, card):
            worth = cards.points[card] + coin * (cards.coins[card] - cards.cost[card])
            worth += set_worth(state, rules, bot, card, picks_left)
            best = better(
                best, move, worth + majority_worth(state, rules, bot, card, picks_left), whim
            )
        else:
            best = better(best, move, -1e9, whim)
    return best[0]


PLANNER = Strategy("planner", "Weighs points, sets and majorities against coins", planner, Tastes)
BOTS = (PLANNER, PLANNER.style("greedy", "Does not plan for sets, or save", hope=0, coin_worth=0))
