"""What huts, links, the start stone, action cards and the end are worth to the planner, in lots."""

from balance.engine import NO_BEST, Best, detail_of, fast_kernel, make_move, may, pile_size
from balance.engine.bits import EMPTY, lowest_bit, without_lowest
from balance.engine.vectors import (
    QUAD,
    load_quad,
    minimum,
    store_span,
)
from balance.games.taschkent.board import hut_cost, is_linked, movable_link, pair
from balance.games.taschkent.bots.economy import table_worth
from balance.games.taschkent.bots.matching import basket_of, hut_costs, worth_with
from balance.games.taschkent.bots.mind import (
    MARGIN,
    ONE_OF,
    UNTHINKABLE,
    PlannerMind,
    PlannerWeights,
)
from balance.games.taschkent.bots.outlook import (
    clamp,
    coin,
    counts,
    demand_across,
    posts_placed,
    rival_posts,
    shortfall,
    turns_until,
)
from balance.games.taschkent.caravan import NEVER, SUPPLY_FIELDS, takings_to_end
from balance.games.taschkent.records import (
    BUILD_HUT,
    CARDS,
    GOODS,
    HORSES,
    KALMYK,
    MAX_PLAYERS,
    NOWHERE,
    PLACE_LINK,
    PLACE_NEUTRAL_HUT,
    SHORTEST_CYCLE,
    TAKE_TUGRIK,
    Rules,
    State,
)
from balance.games.taschkent.scoring import only_money_counts

_WEARINESS = 0.15  # lots per round
_CLEAR_LEAD = 2.0  # a lead of this many lots is clear
_LINK_ENVY = 0.5  # lots that a link loses for each rival post that could use it
_LINK_TIMING = 0.6  # lots that a link loses if rivals have time to prepare
_PLAYS_WANTED = 3.0  # turns in which to find a good use for an action card


@fast_kernel
def higher(best: Best, move: int, value: float) -> Best:
    """Pick as `better` does but without branches, for values whose ties are already broken."""
    is_higher = value > best[1]
    return move if is_higher else best[0], value if is_higher else best[1], 1


@fast_kernel
def best_hut(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, kind: int, money: int
) -> Best:
    """Choose where to put an own or a neutral hut.

    A hut adds one lot to each sale in its region, now and later.
    """
    best, seat, far_off = NO_BEST, state.seat, 1 - mind.closing
    goods = pile_size(state.goods[seat]) + (not state.driven and not state.acted) + 2 * far_off
    lasting = bot.hut_lasting * mind.later_trades
    envy = (1 + lasting) * bot.envy * bot.rivalry
    for start in range(0, rules.regions, QUAD):
        costs = hut_costs(state, start) * (1.0 if kind == PLACE_NEUTRAL_HUT else 0.0)
        own = counts(state.posts[seat], start)
        values = minimum(own, goods) + own * lasting - (counts(state.all_posts, start) - own) * envy
        values = values + load_quad(mind.lot, start) - bot.hut_timing * far_off
        store_span(
            mind.hut_worth, start, values - costs * coin(bot) - shortfall(costs, float(money))
        )
    for region in range(rules.regions):
        best = higher(best, make_move(kind, region), mind.hut_worth[region])
    return best


@fast_kernel
def _link_gain(state: State, mind: PlannerMind, post: int, other: int, good: int) -> float:
    """The lots across the border, less what the post or the good would fetch without the link."""
    cell = MARGIN + basket_of(state)
    elsewhere = mind.matched[cell] - mind.matched[cell - ONE_OF[good]]
    elsewhere += mind.typical - mind.unsold_loss
    lots = demand_across(state, post, other, good) * mind.taste[good, other]
    return lots * mind.taste[good, post] - max(mind.own_offer[post], elsewhere)


@fast_kernel
def _best_link(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, least: float
) -> Best:
    """The best link from one of its posts for one of its goods, if any gains more than `least`."""
    best, posts = NO_BEST, mind.own_regions
    while posts:
        post, posts = lowest_bit(posts), without_lowest(posts)
        cost = rules.link_cost * coin(bot) + _LINK_TIMING * (1 - mind.closing)
        cost += bot.link_appeal * _LINK_ENVY * bot.rivalry * rival_posts(state, post)
        may_pay = bot.link_appeal * (mind.most_demand - mind.own_offer[post]) - cost > least
        others = rules.neighbours[post] if may_pay else EMPTY
        while others:
            other, others = lowest_bit(others), without_lowest(others)
            for good in range(GOODS):
                if state.goods[state.seat, good] and not is_linked(state, post, other, good):
                    gain = bot.link_appeal * _link_gain(state, mind, post, other, good) - cost
                    link = movable_link(state, rules, good) if gain > least else NOWHERE
                    if link != NOWHERE:
                        detail = pair(link, rules.border_between[post, other])
                        best = higher(best, make_move(PLACE_LINK, detail), gain)
    return best


@fast_kernel
def _weigh_ending(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind
) -> tuple[float, float]:
    """Return the planner's lead if the end were triggered now, and how much less it would forgo
    than its rivals.
    """
    per_point = 0.0 if only_money_counts(rules) else bot.lots_per_point
    per_tugrik = rules.eliminate_poorest * bot.lots_per_tugrik
    own, leader, spared = 0.0, -UNTHINKABLE, 0.0
    for seat in range(rules.players):
        has_turn = 0 < turns_until(state, rules, seat) <= mind.to_move
        goods, placed = pile_size(state.goods[seat]), posts_placed(state, rules, seat)
        hand, now = state.posts_in_hand[seat], state.cycle_round
        last = min(now, SHORTEST_CYCLE)
        stock = mind.richness * table_worth(bot, 0, last - has_turn, goods, placed, hand)
        going_on = table_worth(bot, mind.horizon, now - has_turn, goods, placed, hand)
        loss = mind.richness * going_on - stock
        wealth = per_tugrik * state.money[seat] + per_point * state.score[seat] + stock
        if seat == state.seat:
            own, spared = wealth, spared - loss
        else:
            leader, spared = max(leader, wealth), spared + loss / (rules.players - 1)
    return own - leader, spared


@fast_kernel
def _price_ending(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Add the worth of bringing the end nearer to each field with a supply.

    If it wants the end, every taking counts. Otherwise only the very last of a supply does. The
    wish grows in a long game, which stops players who trail from stalling for ever.
    """
    lead, spared = _weigh_ending(state, rules, bot, mind)
    wish = clamp(lead / _CLEAR_LEAD, -1.0, 1.0) * (bot.haste if lead > 0 else bot.caution)
    wish += _WEARINESS * max(state.rounds - bot.patient_rounds, 0.0)
    for field in SUPPLY_FIELDS:
        left = takings_to_end(state, rules, field)
        if state.supply[field] and left == 1:
            mind.extra[field] += wish + bot.readiness * spared
            mind.ends_at[field] = 1
        elif state.supply[field] and left < NEVER:
            mind.extra[field] += max(wish, 0.0) / left


@fast_kernel
def _stone_worth(state: State, bot: PlannerWeights, mind: PlannerMind) -> float:
    """The start stone's worth: the rival posts that it would sell ahead of, or stay ahead of."""
    passed, regions, protect = 0.0, mind.own_regions, 1 - mind.ending
    while regions:
        region, regions = lowest_bit(regions), without_lowest(regions)
        for rival in range(MAX_PLAYERS):
            shared = min(state.posts[rival, region], state.posts[state.seat, region])
            passed += shared * (rival != state.seat) * (1.0 if mind.is_ahead[rival] else protect)
    return bot.stone_race * passed


@fast_kernel
def _price_links(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    least = max(min(mind.extra[HORSES], mind.extra[CARDS]), 0.0)
    mind.link, gain, _ = _best_link(state, rules, bot, mind, least)
    if gain > least:
        basket = basket_of(state)
        post = worth_with(state, rules, bot, mind, basket, 1)
        post -= worth_with(state, rules, bot, mind, basket, 0)
        for field in (HORSES, CARDS):
            if gain > mind.extra[field] + post * (field == HORSES):
                mind.extra[field], mind.price[field] = gain, rules.link_cost
                mind.links_at[field] = 1


@fast_kernel
def price_fields(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    seat, extra = state.seat, mind.extra
    extra[:], mind.price[:], mind.links_at[:], mind.ends_at[:] = 0.0, 0, 0, 0
    if state.stone_on_field:
        extra[HORSES] = _stone_worth(state, bot, mind)
    plays = mind.later_turns + (not state.card_played) - state.action_hand_size[seat]
    card = bot.card_appeal * bot.playable_cards * clamp(plays * (1 / _PLAYS_WANTED), 0.0, 1.0)
    extra[CARDS] = card * (state.supply[CARDS] > 0)
    if state.supply[KALMYK] and may(bot, PLACE_NEUTRAL_HUT):
        money = state.money[seat] - state.drivers[KALMYK]
        move, value, _ = best_hut(state, rules, bot, mind, PLACE_NEUTRAL_HUT, money)
        extra[KALMYK] = max(value, 0.0)
        mind.price[KALMYK] = hut_cost(state, detail_of(move)) * (value > 0)
    is_eager = bot.haste > 0 or state.rounds > bot.patient_rounds
    if mind.nearest == 1 or (is_eager and mind.nearest < NEVER):
        _price_ending(state, rules, bot, mind)
    if may(bot, PLACE_LINK):
        _price_links(state, rules, bot, mind)


@fast_kernel
def choose_fallback(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    best: Best = TAKE_TUGRIK, coin(bot) if may(bot, TAKE_TUGRIK) else -UNTHINKABLE, 1
    if state.huts_in_hand[state.seat] and may(bot, BUILD_HUT):
        move, value, _ = best_hut(state, rules, bot, mind, BUILD_HUT, 0)
        best = higher(best, move, value + bot.hut_appeal * min(mind.later_turns, 1.0))
    mind.fallback, mind.fallback_gain, _ = best
