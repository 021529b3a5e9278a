"""The greedy bot: what pays most now, with no thought for the dice, its rivals or the end."""

from balance.engine import (
    NO_BEST,
    Array,
    Bot,
    Mind,
    Stream,
    better,
    detail_of,
    fast_kernel,
    kind_of,
    pile_size,
    weight,
)
from balance.games.taschkent.board import hut_cost, post_cost, unpair
from balance.games.taschkent.bots.mind import USUAL_PRICE
from balance.games.taschkent.caravan import drive_fee
from balance.games.taschkent.legal import legal_moves, may_make
from balance.games.taschkent.records import (
    BUILD_HUT,
    GOODS,
    HORSES,
    KEEP_POST,
    NO_GOOD,
    PLACE_LINK,
    PLACE_NEUTRAL_HUT,
    PLACE_POST,
    PLAY_EXCHANGE,
    PLAY_FREE_DRIVE,
    PLAY_FREE_POST,
    PLAY_MONEY,
    PLAY_MOVE_POST,
    PLAY_POSTS,
    SELL_FOR_CARDS,
    SELL_FOR_MONEY,
    TAKE_TUGRIK,
    VISIT_KALMYK,
    WAGON,
    Rules,
    State,
)
from balance.games.taschkent.scoring import money_lead, only_money_counts

_BANNED = -1e9
_TRIFLE = 0.1
_STONE = 1.5  # Tugrik for selling first, at each post


class GreedyWeights(Bot):
    least_lead: float = weight(
        3, "Tugrik ahead of the poorest rival from which it sells for cards", low=-20, high=40
    )


@fast_kernel
def _field_value(state: State, rules: Rules, field: int) -> float:
    """Return a field's value in Tugrik, like all values here.

    A good and a post are each half a sale.
    """
    seat, good = state.seat, rules.good_on[field]
    if field in (HORSES, WAGON):
        posts = min(1 if field == HORSES else rules.wagon_posts, state.posts_in_supply[seat])
        stone = field == HORSES and state.stone_on_field and state.next_starter != seat
        return stone * _STONE * pile_size(state.posts[seat]) + posts * (
            2.0 if state.posts_in_hand[seat] == 0 else _TRIFLE
        )
    if good == NO_GOOD or state.supply[field] == 0:
        return 1.0 if state.supply[field] else 0.0
    lacking = 0
    for region in range(rules.regions):
        lacking = max(lacking, state.demand[region, good])
    return 1 + 0.5 * rules.sale_price * lacking / (1 + pile_size(state.goods[seat]))


@fast_kernel
def _post_value(state: State, rules: Rules, region: int) -> float:
    seat, lacking = state.seat, 0
    if pile_size(state.goods[seat]) > pile_size(state.posts[seat]):
        for good in range(GOODS):
            if state.goods[seat, good]:
                lacking = max(lacking, state.demand[region, good] - state.posts[seat, region])
    return float(rules.sale_price * lacking)


@fast_kernel
def _value(state: State, rules: Rules, bot: GreedyWeights, kind: int, detail: int) -> float:
    seat = state.seat
    if kind <= VISIT_KALMYK or kind == PLAY_FREE_DRIVE:
        fee = 0 if kind == PLAY_FREE_DRIVE else drive_fee(state, rules, detail)
        return _field_value(state, rules, detail) - fee
    if kind in (PLACE_POST, PLAY_FREE_POST):
        cost = post_cost(state, detail) if kind == PLACE_POST else _TRIFLE
        return _post_value(state, rules, detail) - cost
    if kind in (BUILD_HUT, PLACE_NEUTRAL_HUT):
        cost = hut_cost(state, detail) if kind == PLACE_NEUTRAL_HUT else 0
        return rules.sale_price * state.posts[seat, detail] - cost + _TRIFLE
    if kind in (SELL_FOR_CARDS, SELL_FOR_MONEY):
        good, region = unpair(detail)
        least_lead = bot.least_lead * rules.sale_price / USUAL_PRICE
        is_safe = money_lead(state, rules, seat) >= least_lead or not rules.eliminate_poorest
        wants_cards = is_safe and not only_money_counts(rules)
        return state.demand[region, good] + _TRIFLE * (wants_cards == (kind == SELL_FOR_CARDS))
    if kind in (TAKE_TUGRIK, PLAY_MONEY, PLAY_POSTS):
        return 1.0 if kind == TAKE_TUGRIK else 2.0
    return -1.0 if kind in (PLAY_MOVE_POST, PLAY_EXCHANGE, PLACE_LINK, KEEP_POST) else 0.0


@fast_kernel
def greedy(
    state: State, rules: Rules, bot: GreedyWeights, mind: Mind, whim: Stream, moves: Array
) -> int:
    best = NO_BEST
    for index in range(legal_moves(state, rules, moves)):
        kind, detail = kind_of(moves[index]), detail_of(moves[index])
        value = _value(state, rules, bot, kind, detail) if may_make(bot, kind) else _BANNED
        best = better(best, moves[index], value, whim)
    return best[0]
