"""The planner in a trade round: what to sell, whether for cards or money, and what to keep."""

import math

from balance.engine import kernel, make_move, may
from balance.games.taschkent.board import pair, post_cost
from balance.games.taschkent.bots.mind import PlannerMind, PlannerWeights
from balance.games.taschkent.bots.outlook import best_outlet
from balance.games.taschkent.bots.values import hand_value
from balance.games.taschkent.records import (
    GIVE_UP_POST,
    GOODS,
    KEEP_POST,
    NOT_TRIGGERED,
    PASS,
    SELL_FOR_CARDS,
    SELL_FOR_MONEY,
    Rules,
    State,
)
from balance.games.taschkent.scoring import card_points, only_money_counts
from balance.games.taschkent.trade import cards_for

_CERTAIN = 0.02  # lots of doubt when nothing can change any more
_TIE = 0.5  # Tugrik: to tie with the poorest is to be out
_LASTING_WORTH = 0.5  # the share of a card's worth that later sets give it, while the game lasts


@kernel
def _chance_ahead(lead: float, doubt: float) -> float:
    """Rises smoothly from 0 to 1 with the lead."""
    return 0.5 + 0.5 * lead / math.sqrt(lead * lead + doubt * doubt)


@kernel
def _coming_lots(state: State, rules: Rules, mind: PlannerMind, seat: int) -> float:
    """A rough count of what a rival will still sell in this trade round."""
    lots = 0
    for post in range(state.market, rules.regions):
        for good in range(GOODS):
            lots += state.posts[seat, post] * state.goods[seat, good] * state.demand[post, good]
    return lots * mind.share[seat]


@kernel
def _chances_to_win(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    later_lots: float,
    points: float,
    price: int,
) -> tuple[float, float]:
    """With this sale's points, and with its price.

    It must be richer than one rival, and have more points than those who stay in.
    """
    seat, is_last = state.seat, state.trigger != NOT_TRIGGERED
    money = state.money[seat] + bot.own_cash * rules.sale_price * later_lots - bot.cushion
    poorest_by_cards = poorest_by_money = 1.0
    odds_of_all = 0.0
    for rival in range(rules.players):
        if rival != seat:
            lots = _coming_lots(state, rules, mind, rival)
            lead = money - state.money[rival] - bot.rival_cash * rules.sale_price * lots - _TIE
            doubt = bot.sale_doubt * (lots + later_lots) + (_CERTAIN if is_last else bot.doubt)
            richer = _chance_ahead(lead / rules.sale_price, doubt)
            poorest_by_cards *= 1 - richer
            poorest_by_money *= 1 - _chance_ahead((lead + price) / rules.sale_price, doubt)
            mind.odds_out[rival] = richer / (1 - richer + _CERTAIN)
            odds_of_all += mind.odds_out[rival]
    by_cards, by_money = 1 - poorest_by_cards, 1 - poorest_by_money
    doubt = bot.card_points * bot.card_doubt * (1 if is_last else 2)
    for rival in range(rules.players):
        if rival != seat:
            out, lead = mind.odds_out[rival] / odds_of_all, state.score[seat] - state.score[rival]
            by_cards *= out + (1 - out) * _chance_ahead(lead + points, doubt)
            by_money *= out + (1 - out) * _chance_ahead(float(lead), doubt)
    return by_cards, by_money


@kernel
def _points_gained(state: State, rules: Rules, bot: PlannerWeights, cards: int) -> float:
    won = state.won[state.seat]
    silk, spice, silver = won[0], won[1], won[2]
    for slot in range(state.row_start, state.row_start + cards):
        suit = state.row[slot]
        silk, spice, silver = silk + (suit == 0), spice + (suit == 1), silver + (suit == 2)
    now = card_points(rules, silk, spice, silver) - state.score[state.seat]
    later = _LASTING_WORTH if state.trigger == NOT_TRIGGERED else 0.0
    return (1 - later) * now + later * cards * bot.card_points


@kernel
def _wants_cards(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, sale: int
) -> bool:
    lacking = state.demand[mind.sale_region[sale], mind.sale_good[sale]]
    cards = cards_for(state, rules, lacking)
    if cards == 0 or not may(bot, SELL_FOR_CARDS):
        return False
    if not may(bot, SELL_FOR_MONEY):
        return True
    if only_money_counts(rules):
        return False
    later_lots = 0.0
    for other in range(mind.sales):
        later_lots += mind.sale_lots[other] * (other != sale)
    funds = state.money[state.seat] + rules.sale_price * later_lots
    if state.trigger == NOT_TRIGGERED and funds < bot.reserve:
        return False
    points = _points_gained(state, rules, bot, cards)
    if not rules.eliminate_poorest:
        return points > 0
    price = rules.sale_price * lacking
    by_cards, by_money = _chances_to_win(state, rules, bot, mind, later_lots, points, price)
    return by_cards * bot.appetite > by_money


@kernel
def choose_sale(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> int:
    """The best sale planned for this region, unless the good should fetch far more next time."""
    for sale in range(mind.sales):
        good = mind.sale_good[sale]
        elsewhere = bot.patience * mind.best_demand[good] * (state.trigger == NOT_TRIGGERED)
        worth_it = mind.sale_lots[sale] >= elsewhere or not may(bot, PASS)
        if mind.sale_post[sale] == state.market and worth_it:
            kind = SELL_FOR_CARDS if _wants_cards(state, rules, bot, mind, sale) else SELL_FOR_MONEY
            if may(bot, kind):
                return make_move(kind, pair(good, mind.sale_region[sale]))
    return PASS


@kernel
def choose_keeping(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> int:
    """Keeping saves an action and the cost of a new post, if it would want one here."""
    anywhere, best = 0.0, 0.0
    for good in range(GOODS):
        best = max(best, best_outlet(state, mind, state.market, good)[0])
        anywhere = max(anywhere, mind.best_demand[good])
    saved = bot.keep_appeal + (post_cost(state, state.market) - 1) * mind.coin
    left = state.posts_in_hand[state.seat] - rules.keep_cost
    paid = hand_value(bot, bot.rounds_to_come[0] + 1, left, rules.keep_cost)
    keeps = best >= 1 and saved - (anywhere - best) > paid
    return KEEP_POST if keeps else GIVE_UP_POST
