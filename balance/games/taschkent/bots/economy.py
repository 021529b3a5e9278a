"""What a stock of goods and posts is worth for each time left, worked out before the game.

The model is a small game for one trader on an average board, who fetches goods, fetches and places
posts, and sells at a typical price when the dice bring a trade round. Backward induction on that
game gives the worth of any stock, in lots (see `mind.py`).
"""

from functools import lru_cache
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from balance.engine import Array, fast_kernel, may
from balance.games.taschkent.bots.mind import (
    HORIZONS,
    MOST_GOODS,
    MOST_IN_HAND,
    MOST_PLACED,
    STOCKS,
    TABLED_CARDS,
    UNTHINKABLE,
    USUAL_PRICE,
    PlannerWeights,
)
from balance.games.taschkent.bots.outlook import nearest_end
from balance.games.taschkent.caravan import drive_fee, halts_on, is_destination
from balance.games.taschkent.legal import may_make
from balance.games.taschkent.records import (
    CARDS,
    DIE_FACES,
    FIELDS,
    KALMYK,
    KEEP_POST,
    LONGEST_CYCLE,
    MAX_PLAYERS,
    NOWHERE,
    PLAY_MONEY,
    SHORTEST_CYCLE,
    SUITS,
    USE_FIELD,
    VISIT_WAGON,
    Rules,
    State,
)
from balance.games.taschkent.rules import roll_needed
from balance.games.taschkent.scoring import card_points

_OTHER_ACTION_WORTH = 0.6  # lots from an action spent on something else
_TURN_VARIATION = 0.7  # lots by which fees and openings vary from turn to turn
# The chances that a round shortens the horizon by 1, 2 or 3
_HORIZON_STEP_CHANCES = {1: 0.25, 2: 0.5, 3: 0.25}
# How good each field is to wait on. A good one makes rivals pay, and has many fields in reach.
_BERTHS = (0.0, 0.3, 0.65, 0.3, 0.65, 1.0, 0.0, 0.6)
_RENT_WITH_FEWER_PLAYERS = 0.62  # a share of the rent at a full table: cheap sites are left
_IMPASSABLE = 2.0**31  # a fee that nobody can pay
_OUT_OF_REACH = 0.3  # what a berth loses for each field that a driver may not go back to
_ROUNDS_PER_TAKING, _ROUNDS_TO_SPARE = 4, 4  # in a game that nobody drags out
_GOODS, _PLACED, _HAND = np.indices(STOCKS).reshape(len(STOCKS), -1)
_SALES = np.minimum(_GOODS, _PLACED)


class Economy(NamedTuple):
    sale: float  # what a sale brings, in lots
    post_cost: float  # what a post costs, in lots
    posts: int
    posts_fetched: int  # the posts that one drive fetches
    keep_cost: int
    trade_chance: tuple[float, ...]


def _stock(goods: Array, placed: Array, hand: Array) -> Array:
    return np.ravel_multi_index((goods, placed, hand), STOCKS, mode="clip")


def _round_later(table: Array, horizon: int) -> Array:
    later = [max(horizon - step, 0) for step in _HORIZON_STEP_CHANCES]
    return np.average(table[later], axis=0, weights=list(_HORIZON_STEP_CHANCES.values()))


def _soft_maximum(*options: Array) -> Array:
    """A little above the maximum, since a choice is worth something when circumstances vary."""
    best = np.maximum.reduce(options)
    return best + _TURN_VARIATION * np.log(
        sum(np.exp((option - best) / _TURN_VARIATION) for option in options)
    )


@lru_cache(maxsize=64)
def _solve(economy: Economy) -> Array:
    taken = np.clip(economy.posts - _PLACED - _HAND, 0, economy.posts_fetched)
    camel, wagon = _stock(_GOODS + 1, _PLACED, _HAND), _stock(_GOODS, _PLACED, _HAND + taken)
    placing = _stock(_GOODS, _PLACED + 1, _HAND - 1)
    cost = np.where(_HAND > 0, economy.post_cost, np.inf)
    kept = np.minimum.outer(range(MOST_PLACED + 1), np.minimum(_SALES, _HAND // economy.keep_cost))
    traded = _stock(_GOODS - _SALES, _PLACED - _SALES + kept, _HAND - kept * economy.keep_cost)

    def drives(after: Array) -> tuple[Array, ...]:
        return after + _OTHER_ACTION_WORTH, after.take(camel, -1), after.take(wagon, -1)

    def before_turn(after: Array) -> Array:
        return _soft_maximum(*drives(_soft_maximum(*drives(after), after.take(placing, -1) - cost)))

    worth = np.zeros((HORIZONS, LONGEST_CYCLE + 1, len(_SALES)))
    worth[0, SHORTEST_CYCLE:] = takings = economy.sale * _SALES
    for cycle_round in reversed(range(SHORTEST_CYCLE)):
        worth[0, cycle_round] = before_turn(worth[0, cycle_round + 1])
    for horizon in range(1, HORIZONS):
        worth[horizon, :-1] = before_turn(_round_later(worth, horizon)[1:])
        trade = takings + worth[horizon, 0][traded].max(axis=0)
        worth[horizon] += np.array(economy.trade_chance)[:, None] * (trade - worth[horizon])
    return (worth - worth[..., :1]).reshape(*worth.shape[:2], *STOCKS)


@lru_cache(maxsize=64)
def _count_ahead(trade_chance: tuple[float, ...], per_turn: int, per_trade: int) -> Array:
    count = np.zeros((HORIZONS, LONGEST_CYCLE + 1))
    count[0] = per_trade + per_turn * np.maximum(SHORTEST_CYCLE - np.arange(LONGEST_CYCLE + 1), 0)
    for horizon in range(1, HORIZONS):
        count[horizon, :-1] = per_turn + _round_later(count, horizon)[1:]
        count[horizon] += trade_chance * (per_trade + count[horizon, 0] - count[horizon])
    return count


@lru_cache(maxsize=64)
def _point_table(triple: int, pair: int, single: int) -> Array:
    rules, shape = Rules(), (TABLED_CARDS,) * SUITS
    rules.triple_points, rules.pair_points, rules.single_points = triple, pair, single
    return np.reshape([card_points(rules, *cards) for cards in np.ndindex(shape)], shape)


def _note_bans(rules: Rules, bot: PlannerWeights) -> None:
    playable = (n for card, n in enumerate(rules.action_cards) if may_make(bot, PLAY_MONEY + card))
    bot.playable_cards = sum(playable) / max(rules.supply[CARDS], 1)
    for field, visit in enumerate(rules.visit_kind):
        forces_link = field <= CARDS and rules.links and not may(bot, USE_FIELD)
        bot.barred[field] = UNTHINKABLE if forces_link or not may(bot, visit) else 0


def _note_fees(rules: Rules, bot: PlannerWeights) -> None:
    state = State()
    state.forward_only = rules.forward_only
    for start, field in product(range(NOWHERE, FIELDS), range(FIELDS)):
        state.driver[state.seat] = start
        fee = drive_fee(state, rules, field) if is_destination(state, field) else _IMPASSABLE
        bot.first_fees[1 + start, field], bot.stands_on[1 + start, field] = fee, field == start
        if start != NOWHERE:
            bot.second_fees[field, start] = _IMPASSABLE if halts_on(rules, start) else fee


def _patient_rounds(rules: Rules) -> float:
    """The rounds in which the scarcest supply runs out without haste, but no more than the cap."""
    state = State()
    state.supply[:] = rules.supply
    usual = _ROUNDS_TO_SPARE + _ROUNDS_PER_TAKING * nearest_end(state, rules) / rules.players
    return min(usual, SHORTEST_CYCLE * rules.max_trade_rounds)


def fill_tables(rules: Rules, bot: PlannerWeights) -> None:
    _note_bans(rules, bot)
    _note_fees(rules, bot)
    bot.points = _point_table(rules.triple_points, rules.pair_points, rules.single_points)
    bot.berths[:] = _BERTHS
    if rules.forward_only:
        bot.berths[:KALMYK] -= _OUT_OF_REACH * np.arange(KALMYK)
    bot.patient_rounds, bot.price_level = _patient_rounds(rules), rules.sale_price / USUAL_PRICE
    per_card = rules.triple_points / SUITS, rules.pair_points / 2, rules.single_points
    bot.lots_per_point, bot.lots_per_tugrik = 1 / (max(per_card) or 1), 1 / rules.sale_price
    bot.rivalry = (MAX_PLAYERS - 1) / (rules.players - 1)
    # With few rivals, the planner can wait for the stone
    bot.stone_race = bot.stone_contest / bot.rivalry**1.5
    better_half = sorted(rules.neutral_huts[: rules.regions])[rules.regions // 2 :]
    bot.huts = max(fmean(better_half) + rules.players * rules.huts / rules.regions, 1)
    chance = tuple((roll_needed(rules, n) - 1) / DIE_FACES for n in range(LONGEST_CYCLE + 1))
    bot.trade_chance[:] = chance
    bot.turns_left, bot.trades_left = _count_ahead(chance, 1, 0), _count_ahead(chance, 0, 1)
    rent = bot.rent if rules.players == MAX_PLAYERS else _RENT_WITH_FEWER_PLAYERS * bot.rent
    wagon_posts = rules.wagon_posts if may(bot, VISIT_WAGON) else 0
    economy = Economy(
        sale=bot.hope * bot.huts,
        post_cost=rent * (bot.huts + 1) * bot.lots_per_tugrik,
        posts=rules.posts,
        posts_fetched=max(wagon_posts, 1),  # or one from the horses
        keep_cost=rules.keep_cost if may(bot, KEEP_POST) else MOST_IN_HAND + 1,
        trade_chance=chance,
    )
    bot.worth = _solve(economy)


@fast_kernel
def table_worth(
    bot: PlannerWeights, horizon: int, cycle_round: int, goods: int, placed: int, hand: int
) -> float:
    goods, placed, hand = min(goods, MOST_GOODS), min(placed, MOST_PLACED), min(hand, MOST_IN_HAND)
    worths = bot.worth[horizon, cycle_round]
    return float(np.float64(worths[goods, placed, hand]))
