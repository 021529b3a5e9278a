"""The planner in a trade round: what to sell, whether for cards or money, and what to keep."""

import math

from balance.engine import kernel, make_move, may, pile_size
from balance.games.taschkent.board import pair, post_cost
from balance.games.taschkent.bots.forecast import (
    begin_forecast,
    book_sale,
    finish_forecast,
    outlet,
    survey_market,
)
from balance.games.taschkent.bots.mind import PlannerMind, PlannerWeights
from balance.games.taschkent.bots.outlook import best_outlet, clamp
from balance.games.taschkent.bots.values import UNTHINKABLE, hand_value
from balance.games.taschkent.records import (
    GIVE_UP_POST,
    GOODS,
    KEEP_POST,
    NO_GOOD,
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
_SURE = 0.05  # what a lot sold now is worth over one that is only forecast
_TIE = 0.5  # Tugrik: to tie with the poorest is to be out
_LASTING_WORTH = 0.5  # the share of a card's worth that later sets give it, while the game lasts


@kernel
def _chance_ahead(lead: float, doubt: float) -> float:
    """Rises smoothly from 0 to 1 with the lead."""
    return 0.5 + 0.5 * lead / math.sqrt(lead * lead + doubt * doubt)


@kernel
def _later_cards(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, seat: int, row: int
) -> float:
    """The cards that a seat can yet take and still outbid the poorest of the others."""
    poorest = UNTHINKABLE
    for other in range(rules.players):
        poorest = min(poorest, UNTHINKABLE if other == seat else mind.means[other])
    most = min(mind.coming[seat], row) if state.trigger != NOT_TRIGGERED else rules.row_size
    return bot.conversion * clamp((mind.means[seat] - poorest) / rules.sale_price, 0.0, float(most))


@kernel
def _chance_to_win(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, points: float, row: int
) -> float:
    """With so many more points, and so many cards left in the row.

    It must be richer than one rival, and have more points than those who stay in.
    """
    seat, is_last = state.seat, state.trigger != NOT_TRIGGERED
    money = mind.means[seat] - _TIE - (0.0 if is_last else bot.cushion)
    poorest, odds_of_all = 1.0, _CERTAIN**2
    for rival in range(rules.players):
        if rival != seat:
            doubt = bot.sale_doubt * (mind.coming[rival] + mind.coming[seat])
            doubt += _CERTAIN if is_last else bot.doubt
            richer = _chance_ahead((money - mind.means[rival]) / rules.sale_price, doubt)
            poorest *= 1 - richer
            mind.odds_out[rival] = richer / (1 - richer + _CERTAIN)
            odds_of_all += mind.odds_out[rival]
    chance = 1 - poorest
    doubt = bot.card_points * (bot.last_doubt if is_last else 2 * bot.card_doubt)
    points += state.score[seat] + bot.card_points * _later_cards(state, rules, bot, mind, seat, row)
    for rival in range(rules.players):
        if rival != seat:
            later = bot.card_points * _later_cards(state, rules, bot, mind, rival, row)
            out = mind.odds_out[rival] / odds_of_all
            chance *= out + (1 - out) * _chance_ahead(points - state.score[rival] - later, doubt)
    return chance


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
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, lacking: int
) -> bool:
    cards = cards_for(state, rules, lacking)
    if cards == 0 or not may(bot, SELL_FOR_CARDS):
        return False
    if not may(bot, SELL_FOR_MONEY):
        return True
    if only_money_counts(rules):
        return False
    funds = state.money[state.seat] + rules.sale_price * mind.coming[state.seat]
    if state.trigger == NOT_TRIGGERED and funds < bot.reserve:
        return False
    points = _points_gained(state, rules, bot, cards)
    if not rules.eliminate_poorest:
        return points > 0
    row = state.row_end - state.row_start
    by_cards = _chance_to_win(state, rules, bot, mind, points, row - cards)
    mind.means[state.seat] += rules.sale_price * lacking
    return by_cards * bot.appetite > _chance_to_win(state, rules, bot, mind, 0.0, row)


@kernel
def _note_means(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, lacking: int
) -> None:
    """What the forecast leaves each seat, apart from this sale."""
    for seat in range(rules.players):
        is_own = seat == state.seat
        mind.coming[seat] = mind.ahead.lots[seat] - lacking * is_own
        lots = bot.last_cash * mind.coming[seat]
        if state.trigger == NOT_TRIGGERED:
            lots = (bot.own_cash if is_own else bot.rival_cash) * mind.coming[seat]
            lots += bot.hoard * pile_size(mind.ahead.goods[seat])
        mind.means[seat] = state.money[seat] + rules.sale_price * lots


@kernel
def choose_sale(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> int:
    """The good, or the pass, after which the rest of the trade round goes best for it."""
    seat, market, ahead = state.seat, state.market, mind.ahead
    survey_market(state, rules, bot, mind)
    best, choice, chosen_region = -UNTHINKABLE, NO_GOOD, market
    may_pass = may(bot, PASS)
    for good in range(GOODS - 1, NO_GOOD - 1, -1):
        if not (may_pass if good == NO_GOOD else state.goods[seat, good] > 0):
            continue
        begin_forecast(state, ahead)
        region = market if good == NO_GOOD else outlet(state, ahead, market, good)
        if good != NO_GOOD and state.demand[region, good] == 0:
            continue
        book_sale(state, mind, seat, market, good)
        lacking = ahead.lots[seat]
        finish_forecast(state, rules, mind)
        value = ahead.gain - bot.spite * (pile_size(ahead.lots) - ahead.lots[seat])
        value += 0.0 if good == NO_GOOD else _SURE * lacking * mind.taste[region, good]
        if value > best:
            best, choice, chosen_region = value, good, region
            _note_means(state, rules, bot, mind, lacking)
            is_top_price = lacking >= max(mind.best_demand[good], mind.unsold[good])
            may_pass = may(bot, PASS) and not is_top_price
    if choice == NO_GOOD:
        return PASS
    for_cards = _wants_cards(state, rules, bot, mind, state.demand[chosen_region, choice])
    kind = SELL_FOR_CARDS if for_cards else SELL_FOR_MONEY
    return make_move(kind, pair(choice, chosen_region)) if may(bot, kind) else PASS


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
