"""The planner in a trade round: what to sell, whether for cards or money, and what to keep."""

import math

from balance.engine import fast_kernel, make_move, may, pile_size
from balance.games.taschkent.board import pair
from balance.games.taschkent.bots.economy import table_worth
from balance.games.taschkent.bots.forecast import forecast, outlet, survey_market
from balance.games.taschkent.bots.mind import TABLED_CARDS, UNTHINKABLE, PlannerMind, PlannerWeights
from balance.games.taschkent.bots.outlook import (
    horizon_for,
    later_demand,
    nearest_end,
    posts_placed,
)
from balance.games.taschkent.records import (
    GIVE_UP_POST,
    GOODS,
    KEEP_POST,
    MAX_PLAYERS,
    NO_GOOD,
    NOT_TRIGGERED,
    PASS,
    SELL_FOR_CARDS,
    SELL_FOR_MONEY,
    SUITS,
    Rules,
    State,
)
from balance.games.taschkent.scoring import RICHEST, card_points, only_money_counts
from balance.games.taschkent.trade import cards_for

_CERTAIN = 0.02  # lots or points of doubt when nothing can change any more
_MONEY_DOUBT, _POINTS_DOUBT = 0.045, 0.1  # further doubt, times the root of the sales to come
_WINNING = 3.0  # lots that the planner would give for a sure win
_HOARD = 0.35  # lots of later money in an unsold good
_KEEP_LEVEL = 0.45  # lots that a kept post gains for each hut that will lack a good
_SURE = 0.05  # what a lot sold now is worth over one that is only forecast
_TIE = 0.5  # the part of a Tugrik or a point that breaks a tie
_NEARLY = 0.5  # the planner still tries a pass up to this many lots over what it holds out for


@fast_kernel
def _chance_ahead(lead: float, doubt: float) -> float:
    """Return a chance that rises smoothly from 0 to 1 with the lead."""
    return 0.5 + 0.5 * lead / math.sqrt(lead * lead + doubt * doubt)


@fast_kernel
def _poorest_other(mind: PlannerMind, seat: int) -> int:
    least = RICHEST
    for other in range(MAX_PLAYERS):
        least = min(least, RICHEST if other == seat else mind.means[other])
    return least


@fast_kernel
def _share_out_cards(
    state: State, rules: Rules, mind: PlannerMind, chosen: int, for_cards: bool
) -> None:
    """Forecast who takes cards and who takes money.

    The first `chosen` sales follow `for_cards`. After those, a seat takes cards whenever someone
    else would still be poorer.
    """
    ahead, slot = mind.ahead, state.row_start
    for seat in range(MAX_PLAYERS):
        means = state.money[seat] + rules.sale_price * ahead.lots[seat]
        mind.means[seat] = means if seat < rules.players else RICHEST
        for suit in range(SUITS):
            mind.suits[seat, suit] = state.won[seat, suit]
    for sale in range(ahead.sales):
        seat, lacking = ahead.seller[sale], ahead.lacking[sale]
        left = mind.means[seat] - rules.sale_price * lacking
        cards = min(1 if rules.one_card else lacking, state.row_end - slot)
        if cards and (for_cards if sale < chosen else left > _poorest_other(mind, seat)):
            mind.means[seat] = left
            for _ in range(cards):
                mind.suits[seat, state.row[slot]] += 1
                slot += 1


@fast_kernel
def _points_of(rules: Rules, bot: PlannerWeights, silk: int, spice: int, silver: int) -> int:
    if max(silk, spice, silver) < TABLED_CARDS:
        return bot.points[silk, spice, silver]
    return card_points(rules, silk, spice, silver)


@fast_kernel
def _chances(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, chosen: int, for_cards: bool
) -> tuple[float, float]:
    """Return the planner's chances to escape elimination, and to also have the most points."""
    _share_out_cards(state, rules, mind, chosen, for_cards)
    own, best, means = 0.0, -1.0, mind.means[state.seat]
    poorest = _poorest_other(mind, state.seat)
    for seat in range(rules.players):
        suits = mind.suits[seat]
        points = _points_of(rules, bot, suits[0], suits[1], suits[2])
        tie_break = _TIE * (mind.means[seat] > means)
        if seat == state.seat:
            own = points + _TIE / 2
        elif mind.means[seat] > poorest:
            best = max(best, points + tie_break)
    unknown = math.sqrt(mind.ahead.sales - chosen)
    margin = (means - poorest - _TIE) * bot.lots_per_tugrik
    safe = _chance_ahead(margin, _CERTAIN + _MONEY_DOUBT * unknown)
    return safe, safe * _chance_ahead(own - best, _CERTAIN + _POINTS_DOUBT * unknown)


@fast_kernel
def _can_spare(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, lacking: int
) -> bool:
    """Return whether the planner can do without this sale's money, with another cycle to come."""
    own, poorest, leader = 0.0, UNTHINKABLE, 0
    for seat in range(rules.players):
        lots = mind.ahead.lots[seat] + _HOARD * pile_size(mind.ahead.goods[seat])
        means = state.money[seat] + rules.sale_price * lots
        if seat == state.seat:
            own = means - rules.sale_price * lacking
        else:
            poorest, leader = min(poorest, means), max(leader, state.score[seat])
    reserve = bot.reserve * bot.price_level
    if own < reserve or not rules.eliminate_poorest:
        return own >= reserve
    lead = (state.score[state.seat] - leader) * bot.lots_per_point * rules.sale_price
    return own - poorest > bot.cushion * bot.price_level + bot.chase * lead


@fast_kernel
def _choose_yield(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, lacking: int
) -> tuple[int, float]:
    """Choose cards or money. Returns the kind of sale, and its worth in wins or 0 if unknown.

    For a pass, `lacking` is 0.
    """
    has_cards = cards_for(state, rules, lacking) > 0 and may(bot, SELL_FOR_CARDS)
    if has_cards and not may(bot, SELL_FOR_MONEY):
        return SELL_FOR_CARDS, 0.0
    if only_money_counts(rules):
        return SELL_FOR_MONEY, 0.0
    if state.trigger == NOT_TRIGGERED:
        for_cards = has_cards and _can_spare(state, rules, bot, mind, lacking)
        return SELL_FOR_CARDS if for_cards else SELL_FOR_MONEY, 0.0
    if not rules.eliminate_poorest:
        return SELL_FOR_CARDS if has_cards else SELL_FOR_MONEY, 0.0
    safe, by_money = _chances(state, rules, bot, mind, min(lacking, 1), False)
    if has_cards:
        still_safe, by_cards = _chances(state, rules, bot, mind, 1, True)
        if bot.appetite * by_cards + bot.survival * still_safe > by_money + bot.survival * safe:
            return SELL_FOR_CARDS, by_cards + bot.survival * still_safe
    return SELL_FOR_MONEY, by_money + bot.survival * safe


@fast_kernel
def _worth_trying(state: State, bot: PlannerWeights, mind: PlannerMind) -> tuple[int, bool]:
    """Return the least demand for which the planner might sell, and whether it might pass."""
    seat, top, holds_out = state.seat, 0, False
    for good in range(GOODS):
        lacking = state.demand[outlet(state, state.demand, state.market, good), good]
        if lacking * (state.goods[seat, good] > 0) > top:
            top, holds_out = lacking, lacking < mind.unsold[good] + _NEARLY
    posts = pile_size(state.posts[seat])
    is_short = pile_size(state.goods[seat]) <= posts - state.posts[seat, state.market]
    slack = posts > 1 and state.trigger != NOT_TRIGGERED
    return max(top - slack, 1), (holds_out or is_short) and may(bot, PASS)


@fast_kernel
def choose_sale(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> int:
    """Choose the good, or the pass, after which the rest of the trade round goes best."""
    seat, market, ahead = state.seat, state.market, mind.ahead
    survey_market(state, rules, bot, mind)
    least, may_pass = _worth_trying(state, bot, mind)
    best, choice = -UNTHINKABLE, PASS
    for good in range(NO_GOOD if may_pass else 0, GOODS):
        region, lacking = market, 0
        if good != NO_GOOD:
            region = outlet(state, state.demand, market, good)
            lacking = state.demand[region, good]
            if lacking < least or state.goods[seat, good] == 0:
                continue
        forecast(state, rules, mind, good)
        kind, chance = _choose_yield(state, rules, bot, mind, lacking)
        others = pile_size(ahead.lots) - ahead.lots[seat]
        value = ahead.lots[seat] - bot.spite * bot.rivalry * others + _WINNING * chance
        for kept in range(GOODS):
            value += ahead.goods[seat, kept] * mind.unsold[kept]
        value += _SURE * lacking * mind.taste[max(good, 0), region]
        if value > best and (good == NO_GOOD or may(bot, kind)):
            best, choice = value, PASS if good == NO_GOOD else make_move(kind, pair(good, region))
    return choice


@fast_kernel
def choose_keeping(state: State, rules: Rules, bot: PlannerWeights) -> int:
    """Keep the post or give it up, allowing for the posts that it could keep in later regions."""
    if state.trigger != NOT_TRIGGERED:
        return GIVE_UP_POST
    seat, later, demand = state.seat, 0, 0.0
    for region in range(state.market, rules.regions):
        posts = state.posts[seat, region] - (region == state.market)
        later, demand = later + posts, demand + posts * later_demand(state, rules, bot, region)
    usual = bot.hope * bot.huts - 1
    here = bot.keep_appeal + _KEEP_LEVEL * (later_demand(state, rules, bot, state.market) - usual)
    further = bot.keep_appeal + _KEEP_LEVEL * (demand / max(later, 1) - usual)
    goods, hand = pile_size(state.goods[seat]), state.posts_in_hand[seat]
    sales = min(goods, later)
    placed = posts_placed(state, rules, seat) - 1 - sales
    horizon = horizon_for(rules, bot, nearest_end(state, rules))
    keeping = giving_up = -UNTHINKABLE
    for kept in range(min(sales + 1, hand // rules.keep_cost) + 1):
        left = hand - kept * rules.keep_cost
        worth = table_worth(bot, horizon, 0, goods - sales, placed + kept, left) + kept * further
        giving_up = max(giving_up, worth - UNTHINKABLE * (kept > sales))
        keeping = max(keeping, worth - further + here - UNTHINKABLE * (kept == 0))
    return KEEP_POST if keeping > giving_up else GIVE_UP_POST
