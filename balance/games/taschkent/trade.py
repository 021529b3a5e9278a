"""The trade round: sales region by region, and the clearing up after them."""

from balance.engine import NOTHING, Luck, draw, fast_kernel, next_seat
from balance.engine.bits import EMPTY, Word, bit, lowest_bit, without_lowest
from balance.games.taschkent.board import add_posts, linked_regions, turn_link
from balance.games.taschkent.records import GOODS, TRADE_CARD_LUCK, Rules, State
from balance.games.taschkent.scoring import card_points

HUT_ROUNDS = (2, 4)  # the round fields that hold a neutral hut


@fast_kernel
def outlets(state: State, good: int) -> Word:
    """Return the regions in which a post of the market can sell the good, if they lack it."""
    return bit(state.market) | linked_regions(state, state.market, good)


@fast_kernel
def can_sell(state: State, seat: int) -> bool:
    if state.posts[seat, state.market] == 0:
        return False
    for good in range(GOODS):
        regions = outlets(state, good) if state.goods[seat, good] else EMPTY
        while regions:
            if state.demand[lowest_bit(regions), good]:
                return True
            regions = without_lowest(regions)
    return False


@fast_kernel
def cards_for(state: State, rules: Rules, lacking: int) -> int:
    """Return the cards that a sale yields where `lacking` huts lack the good."""
    return min(1 if rules.one_card else lacking, state.row_end - state.row_start)


@fast_kernel
def sell(state: State, rules: Rules, good: int, region: int, for_cards: bool) -> None:
    seat, lacking = state.seat, state.demand[region, good]
    if for_cards:
        for _ in range(cards_for(state, rules, lacking)):
            state.won[seat, state.row[state.row_start]] += 1
            state.row_start += 1
        won = state.won[seat]
        state.score[seat] = card_points(rules, won[0], won[1], won[2])
    else:
        state.money[seat] += rules.sale_price * lacking
    state.goods[seat, good] -= 1
    state.demand[region, good] -= 1
    if region != state.market:
        turn_link(state, rules, rules.border_between[state.market, region], good)
        state.use.link_sales[seat] += 1
    state.use.sales[region, good] += 1
    state.use.goods_sold[seat] += 1


@fast_kernel
def rest_posts(state: State, seat: int, count: int) -> None:
    state.posts[seat, state.market] -= count
    state.resting[seat, state.market] += count


@fast_kernel
def give_up_post(state: State) -> None:
    add_posts(state, state.market, -1)
    state.posts_in_supply[state.seat] += 1


@fast_kernel
def keep_post(state: State, rules: Rules) -> None:
    state.posts_in_hand[state.seat] -= rules.keep_cost
    state.posts_in_supply[state.seat] += rules.keep_cost
    rest_posts(state, state.seat, 1)
    state.use.posts_kept[state.seat] += 1


@fast_kernel
def find_seller(state: State, rules: Rules, seat: int) -> bool:
    """Give the move to the first who can sell, from `seat` on and then in later regions."""
    while state.market < rules.regions:
        for _ in range(rules.players):
            if can_sell(state, seat):
                state.seat = seat
                return True
            seat = next_seat(seat, rules)
        for other in range(rules.players):
            rest_posts(state, other, state.posts[other, state.market])
        state.market += 1
        seat = state.starter
    return False


@fast_kernel
def wake_posts(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        for region in range(rules.regions):
            state.posts[seat, region] += state.resting[seat, region]
            state.resting[seat, region] = 0


@fast_kernel
def refill_row(state: State, rules: Rules, luck: Luck) -> None:
    size = state.row_end - state.row_start
    for slot in range(size):
        state.row[slot] = state.row[state.row_start + slot]
    while size < rules.row_size:
        card = draw(state.trade_deck, luck[TRADE_CARD_LUCK])
        if card == NOTHING:
            break
        state.row[size] = card
        size += 1
    state.row_start, state.row_end = 0, size


@fast_kernel
def clear_up(state: State, rules: Rules, luck: Luck) -> None:
    state.stone_on_field, state.cycle_round = True, 0
    for field in HUT_ROUNDS:
        if state.spare_huts and not state.round_huts[field]:
            state.spare_huts -= 1
            state.round_huts[field] = 1
    refill_row(state, rules, luck)
    if rules.clear_huts:
        for region in range(rules.regions):
            for good in range(GOODS):
                state.cleared[good] += state.huts[region] - state.demand[region, good]
                state.demand[region, good] = state.huts[region]
