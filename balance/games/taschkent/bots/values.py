"""What goods, posts, huts, links and caravan fields are worth to the planner, in lots."""

from balance.engine import NO_BEST, Best, Stream, better, kernel, make_move, may
from balance.engine.bits import lowest_bit, without_lowest
from balance.games.taschkent.board import hut_cost, is_linked, movable_link, pair
from balance.games.taschkent.bots.mind import PlannerMind, PlannerWeights
from balance.games.taschkent.bots.outlook import best_outlet, clamp
from balance.games.taschkent.caravan import NEVER, SUPPLY_FIELDS, goods_on_camels, takings_to_end
from balance.games.taschkent.records import (
    CARDS,
    GOODS,
    HORSES,
    NOT_TRIGGERED,
    NOWHERE,
    PLACE_LINK,
    PLACE_NEUTRAL_HUT,
    WAGON,
    Rules,
    State,
)
from balance.games.taschkent.scoring import only_money_counts

UNTHINKABLE = 1e6
_PATIENT_ROUNDS = 16  # after so many, ending the game appeals more with each round
_CLEAR_LEAD = 2.0  # lots
_WEARINESS = 0.15  # lots per round


@kernel
def higher(best: Best, move: int, value: float) -> Best:
    """Like `better` without its branches, for values whose ties a lot has already settled."""
    is_higher = value > best[1]
    return move if is_higher else best[0], value if is_higher else best[1], 1


@kernel
def _chances(state: State, mind: PlannerMind) -> float:
    """The actions that it expects after the one being weighed, of either sort."""
    return mind.later_turns + (not state.driven and not state.acted)


@kernel
def _spare_good_value(
    bot: PlannerWeights, mind: PlannerMind, good: int, others: int, placings: float
) -> float:
    """Of a good that needs a post yet, beside so many other spare goods."""
    in_time, alike = clamp(placings - others, 0.0, 1.0), min(mind.spare[good], others)
    return bot.stock * mind.best_demand[good] * in_time / (1 + bot.glut * (others + alike))


@kernel
def price_goods(state: State, bot: PlannerWeights, mind: PlannerMind) -> None:
    chances, spare = _chances(state, mind), mind.spare_goods
    placings = min(chances, state.posts_in_hand[state.seat] + mind.later_turns)
    in_time = clamp(chances - mind.idle_posts, 0.0, 1.0)
    prospect = bot.foresight * in_time / (1 + bot.glut * mind.idle_posts)
    for good in range(GOODS):
        mind.prospect[good] = prospect * (goods_on_camels(state, good) > 0)
        mind.good_worth[good] = _spare_good_value(bot, mind, good, spare, placings)
        kept = _spare_good_value(bot, mind, good, max(spare - 1, 0), placings)
        mind.forgone[good] = kept + UNTHINKABLE * (mind.spare[good] == 0)
    for sale in range(mind.sales):
        good = mind.sale_good[sale]
        mind.forgone[good] = min(mind.forgone[good], mind.sale_lots[sale])
    posts = mind.idle_regions
    pressing = 1 + bot.eagerness * min(mind.later_turns, 1.0)
    while posts:
        post, posts = lowest_bit(posts), without_lowest(posts)
        for good in range(GOODS):
            lots = best_outlet(state, mind, post, good)[0]
            mind.good_worth[good] = max(mind.good_worth[good], lots * pressing)


@kernel
def post_value(state: State, mind: PlannerMind, region: int) -> float:
    """Of one more post in the region."""
    best = 0.0
    for good in range(GOODS):
        lots = best_outlet(state, mind, region, good)[0]
        best = max(best, lots - mind.forgone[good], lots * mind.prospect[good])
    return best


@kernel
def hand_value(bot: PlannerWeights, chances: float, held: int, more: int) -> float:
    """Of more posts in a hand that holds some, with so many chances to place them."""
    value = 0.0
    for before in range(held, held + more):
        value += clamp(chances - before, 0.0, 1.0) / (1 + bot.glut * before)
    return bot.post_appeal * value


@kernel
def taking_posts(state: State, bot: PlannerWeights, mind: PlannerMind, wanted: int) -> float:
    more = min(wanted, state.posts_in_supply[state.seat])
    return hand_value(bot, _chances(state, mind), state.posts_in_hand[state.seat], more)


@kernel
def best_hut(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    kind: int,
    money: int,
) -> Best:
    """Where to put an own or a neutral hut. It adds a lot to each sale there."""
    best, later = NO_BEST, min(_chances(state, mind), 1.0)
    appeal = later * (bot.hut_appeal - bot.hut_timing * (1 - mind.closing))
    for region in range(rules.regions):
        cost = hut_cost(state, region) if kind == PLACE_NEUTRAL_HUT else 0
        own, idle = state.posts[state.seat, region], mind.idle[region]
        unfilled = max(idle - mind.spare_goods, 0) * (1 - bot.foresight * later)
        value = own - unfilled - bot.envy * (state.all_posts[region] - own)
        value += appeal - cost * mind.coin - UNTHINKABLE * (cost > money)
        best = higher(best, make_move(kind, region), value + mind.lot[region])
    return best


@kernel
def _better_link(
    best: Best,
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    post: int,
    good: int,
    forgone: float,
    whim: Stream,
) -> Best:
    """Fold in the links from a post's region, for a good that brings `forgone` lots without one."""
    link, others = movable_link(state, rules, good), rules.neighbours[post]
    forgone += bot.link_envy * (state.all_posts[post] - state.posts[state.seat, post])
    while others and link != NOWHERE:
        other, others = lowest_bit(others), without_lowest(others)
        gain = mind.demand[other, good] - forgone
        if gain > 0 and not is_linked(state, post, other, good):
            move = make_move(PLACE_LINK, pair(link, rules.border_between[post, other]))
            best = better(best, move, gain, whim)
    return best


@kernel
def best_link(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> Best:
    best = NO_BEST
    if state.money[state.seat] < rules.link_cost or not may(bot, PLACE_LINK):
        return best
    for sale in range(mind.sales):
        post, good, lots = mind.sale_post[sale], mind.sale_good[sale], mind.sale_lots[sale]
        if mind.best_demand[good] > lots:
            best = _better_link(best, state, rules, bot, mind, post, good, lots, whim)
    posts = mind.idle_regions
    while posts and mind.spare_goods:
        post, posts = lowest_bit(posts), without_lowest(posts)
        for good in range(GOODS):
            if mind.spare[good]:
                best = _better_link(
                    best, state, rules, bot, mind, post, good, mind.forgone[good], whim
                )
    if best[2] == 0:
        return best
    return best[0], bot.link_appeal * best[1] - rules.link_cost * mind.coin, best[2]


@kernel
def wish_to_end(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> float:
    """Lots for triggering the end now, by who would lead once the goods that have posts are sold.

    Weariness stops players who trail from stalling for ever.
    """
    if state.trigger != NOT_TRIGGERED:
        return 0.0
    per_point = 0.0 if only_money_counts(rules) else 1 / bot.card_points
    per_tugrik = rules.eliminate_poorest / rules.sale_price
    lead, safety = UNTHINKABLE, -UNTHINKABLE if rules.eliminate_poorest else UNTHINKABLE
    for rival in range(rules.players):
        if rival != state.seat:
            richer = per_tugrik * (state.money[state.seat] - state.money[rival])
            richer += bot.readiness * (mind.ready[state.seat] - mind.ready[rival])
            lead = min(lead, richer + per_point * (state.score[state.seat] - state.score[rival]))
            safety = max(safety, richer)
    ahead = clamp(min(lead, safety) / _CLEAR_LEAD, -1.0, 1.0)
    wish = ahead * (bot.haste if ahead > 0 else bot.caution)
    return wish + _WEARINESS * max(state.rounds - _PATIENT_ROUNDS, 0)


@kernel
def price_ending(state: State, rules: Rules, mind: PlannerMind) -> None:
    """Who wants the end works towards it. Others only shun the very last of a supply."""
    wish, reach = mind.wish, NEVER - 1 if mind.wish > 0 else 1
    for field in SUPPLY_FIELDS:
        left = max(takings_to_end(state, rules, field), 1)
        mind.end_worth[field] = wish / left if left <= reach else 0.0


@kernel
def price_fields(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """What using each of the seven fields would bring."""
    worth, seat = mind.field_worth, state.seat
    share = 0.5 if state.next_starter == seat else 1.0  # it would only stay the starter
    rivals = 0  # posts that it would sell ahead of
    for sale in range(mind.sales):
        post = mind.sale_post[sale]
        rivals += state.all_posts[post] - state.posts[seat, post]
    first = bot.stone_appeal * mind.sales + bot.stone_contest * rivals
    stone = state.stone_on_field * share * first
    worth[HORSES] = stone + taking_posts(state, bot, mind, 1)
    worth[WAGON] = taking_posts(state, bot, mind, rules.wagon_posts)
    plays = mind.later_turns + (not state.card_played) - state.action_hand_size[seat]
    card = bot.card_appeal * bot.playable_cards * clamp(plays / 2, 0.0, 1.0)
    for field in SUPPLY_FIELDS:
        value = card if field == CARDS else mind.good_worth[rules.good_on[field]]
        worth[field] = (value + mind.end_worth[field]) * (state.supply[field] > 0)
