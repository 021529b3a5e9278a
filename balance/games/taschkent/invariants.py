"""What must always add up, besides the action cards in their declared piles."""

from balance.engine import fast_kernel, pile_size
from balance.games.taschkent.board import is_linked
from balance.games.taschkent.caravan import goods_on_camels
from balance.games.taschkent.records import (
    CARDS,
    FIELDS,
    GOODS,
    KALMYK,
    MAX_LINKS,
    SUITS,
    Rules,
    State,
)
from balance.games.taschkent.trade import HUT_ROUNDS

INVARIANTS = (
    "every good is on a camel, with a player, on a hut or cleared away",
    "every post is in the supply, in hand or in a region",
    "every hut is spare, on the round track, with the Kalmyk, in hand or in a region",
    "every trade card is in the deck, in the row or won",
    "the sizes of the action cards' deck and of the hands are up to date",
    "money is never negative",
    "regions are linked just where a link lies",
)
GOODS_LOST, POSTS_LOST, HUTS_LOST, TRADE_CARDS_LOST, SIZES_WRONG, IN_DEBT, LINKS_ASTRAY = range(
    1, len(INVARIANTS) + 1
)


@fast_kernel
def _goods_add_up(state: State, rules: Rules) -> bool:
    for good in range(GOODS):
        count = goods_on_camels(state, good) + state.cleared[good]
        for field in range(FIELDS):
            count -= rules.supply[field] * (rules.good_on[field] == good)
            if state.supply[field] < 0:
                return False
        for seat in range(rules.players):
            count += state.goods[seat, good]
            if state.goods[seat, good] < 0:
                return False
        for region in range(rules.regions):
            count += state.huts[region] - state.demand[region, good]
            if not 0 <= state.demand[region, good] <= state.huts[region]:
                return False
        if count:
            return False
    return True


@fast_kernel
def _posts_add_up(state: State, rules: Rules) -> bool:
    for seat in range(rules.players):
        in_hand, in_supply = state.posts_in_hand[seat], state.posts_in_supply[seat]
        placed = pile_size(state.posts[seat]) + pile_size(state.resting[seat])
        if min(in_hand, in_supply) < 0 or in_hand + in_supply + placed != rules.posts:
            return False
    for region in range(rules.regions):
        count = 0
        for seat in range(rules.players):
            count += state.posts[seat, region] + state.resting[seat, region]
            if state.posts[seat, region] < 0:
                return False
        if count != state.all_posts[region]:
            return False
    return True


@fast_kernel
def _huts_add_up(state: State, rules: Rules) -> bool:
    neutral = pile_size(state.huts) + pile_size(state.round_huts)
    neutral += state.spare_huts + state.supply[KALMYK]
    for seat in range(rules.players):
        built = pile_size(state.own_huts[seat])
        neutral -= built
        if built > rules.huts or built + state.huts_in_hand[seat] != rules.huts:
            return False
    at_start = pile_size(rules.neutral_huts) + len(HUT_ROUNDS) + rules.spare_huts
    return neutral == at_start and state.spare_huts >= 0


@fast_kernel
def _trade_cards_add_up(state: State, rules: Rules) -> bool:
    for suit in range(SUITS):
        count = state.trade_deck[suit]
        for slot in range(state.row_start, state.row_end):
            count += state.row[slot] == suit
        for seat in range(rules.players):
            count += state.won[seat, suit]
        if count != rules.trade_cards:
            return False
    return True


@fast_kernel
def _sizes_agree(state: State, rules: Rules) -> bool:
    for seat in range(rules.players):
        if pile_size(state.action_hand[seat]) != state.action_hand_size[seat]:
            return False
    return pile_size(state.action_deck) == state.supply[CARDS]


@fast_kernel
def _links_agree(state: State, rules: Rules) -> bool:
    for border in range(rules.borders):
        here, there = rules.border_ends[border, 0], rules.border_ends[border, 1]
        for good in range(GOODS):
            lying = 0
            for link in range(good * MAX_LINKS, (good + 1) * MAX_LINKS):
                lying += state.link_border[link] == border
            ways = is_linked(state, here, there, good) + is_linked(state, there, here, good)
            if ways != 2 * lying:
                return False
    return True


@fast_kernel
def audit(state: State, rules: Rules) -> int:
    if not _goods_add_up(state, rules):
        return GOODS_LOST
    if not _posts_add_up(state, rules):
        return POSTS_LOST
    if not _huts_add_up(state, rules):
        return HUTS_LOST
    if not _trade_cards_add_up(state, rules):
        return TRADE_CARDS_LOST
    if not _sizes_agree(state, rules):
        return SIZES_WRONG
    for seat in range(rules.players):
        if state.money[seat] < 0:
            return IN_DEBT
    return 0 if _links_agree(state, rules) else LINKS_ASTRAY
