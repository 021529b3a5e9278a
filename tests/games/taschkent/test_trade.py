"""The trade round, rule by rule. Regions count from 0 here."""

import pytest

from balance.games.taschkent.board import lay_link, pair
from balance.games.taschkent.records import (
    GIVE_UP_POST,
    INDIGO,
    IRON,
    JADE,
    KEEP_POST,
    MAX_LINKS,
    PAIR,
    PASS,
    SELL_FOR_CARDS,
    SELL_FOR_MONEY,
    SELLING,
    TURN,
)
from tests.games.taschkent.positions import details, kinds, open_market, put_posts, sale, table


def market(posts, goods=(2, 2, 2), **settings):
    """`posts` lists (seat, region). Nobody can pay to keep one unless `start_posts` is given."""
    match = table(**{"start_posts": 0, **settings})
    for seat, region in posts:
        put_posts(match, seat, region)
    match.state.goods[:] = goods
    return match


def test_a_sale_pays_three_for_each_hut_that_lacks_the_good_and_costs_the_post():
    match = market([(0, 2)] * 3)
    state = match.state
    open_market(match)
    match.play(sale(IRON, 2))
    assert (state.money[0], state.posts[0, 2], state.posts_in_supply[0]) == (11, 2, 8)
    match.play(sale(IRON, 2))
    assert (state.money[0], state.goods[0, IRON]) == (14, 0)
    state.goods[0, IRON] = 1
    assert details(match, SELL_FOR_MONEY) == [pair(JADE, 2), pair(INDIGO, 2)]


@pytest.mark.parametrize(("reading", "won"), [("per-hut", [0, 1, 1]), ("one", [0, 0, 1])])
def test_cards_come_from_the_left(reading, won):
    match = market([(0, 2)] * 2, card_yield=reading)
    match.state.row[:3] = 2, 1, 0
    open_market(match)
    match.play(sale(IRON, 2, SELL_FOR_CARDS))
    assert (list(match.state.won[0]), match.state.money[0]) == (won, 5)


def test_a_short_row_gives_its_rest_and_is_not_refilled_meanwhile():
    match = market([(0, 2)] * 2)
    match.state.row_end = 1
    open_market(match)
    match.play(sale(IRON, 2, SELL_FOR_CARDS))
    assert sum(match.state.won[0]) == 1
    assert kinds(match) == {SELL_FOR_MONEY, PASS}


def test_regions_trade_in_order_and_seats_sell_one_good_each_from_the_starter():
    match = market([(0, 4), (2, 4), (0, 2), (0, 2), (1, 2), (1, 2), (2, 2)])
    state, order = match.state, []
    state.starter = state.next_starter = 1
    open_market(match)
    while state.stage == SELLING:
        order.append((state.market, state.seat))
        match.play(match.legal_moves()[1])
    assert order == [(2, 1), (2, 2), (2, 0), (2, 1), (2, 0), (4, 2), (4, 0)]


def test_passing_is_final_in_that_region_alone():
    match = market([(0, 2), (1, 2), (1, 2), (0, 4)])
    state = match.state
    open_market(match)
    match.play(PASS, sale(IRON, 2))
    assert state.seat == 1
    match.play(sale(JADE, 2))
    assert (state.market, state.seat) == (4, 0)
    match.play(PASS)
    assert (state.stage, state.posts[0, 2], state.posts[0, 4]) == (TURN, 1, 1)


def test_a_kept_post_costs_two_and_sells_no_more_this_time():
    match = market([(0, 2)] * 2, start_posts=4)
    state = match.state
    open_market(match)
    match.play(sale(IRON, 2), KEEP_POST)
    assert (state.posts_in_hand[0], state.posts_in_supply[0], state.stage) == (2, 6, SELLING)
    match.play(sale(JADE, 2), GIVE_UP_POST)
    assert (state.trade_rounds, state.posts[0, 2], state.posts_in_supply[0]) == (1, 1, 7)


def test_one_post_in_hand_cannot_keep_another():
    match = market([(0, 2)], start_posts=1)
    open_market(match)
    match.play(sale(IRON, 2))
    assert (match.state.stage, match.state.posts[0, 2]) == (TURN, 0)


def test_a_link_sells_its_colour_next_door_for_anyone_either_way_and_again():
    match = market([(0, 1), (1, 1), (2, 2)])
    state, link = match.state, JADE * MAX_LINKS
    lay_link(state, match.rules, link, match.rules.border_between[1, 2])
    open_market(match)
    assert [d for d in details(match, SELL_FOR_MONEY) if d % PAIR != 1] == [pair(JADE, 2)]
    match.play(sale(JADE, 2))
    assert (state.money[0], state.link_used[link], state.posts[0, 1]) == (11, 1, 0)
    match.play(sale(JADE, 2), sale(JADE, 1))
    assert list(state.money[:3]) == [11, 8, 8]
    assert (state.demand[1, JADE], state.demand[2, JADE]) == (0, 0)


def test_a_link_lets_a_post_in_a_sated_region_sell():
    match = market([(0, 1)])
    match.state.demand[1] = 0
    lay_link(match.state, match.rules, 0, match.rules.border_between[1, 2])
    open_market(match)
    assert details(match, SELL_FOR_MONEY) == [pair(IRON, 2)]


@pytest.mark.parametrize(("clear", "lacking"), [(False, 1), (True, 2)])
def test_clearing_up(clear, lacking):
    match = market([(0, 2)], clear_huts=clear)
    state, row = match.state, list(match.state.row[:8])
    open_market(match)
    match.play(sale(IRON, 2, SELL_FOR_CARDS))
    assert (list(state.row[:6]), state.row_start, state.row_end) == (row[2:], 0, 8)
    assert (state.demand[2, IRON], state.cycle_round, state.stage) == (lacking, 1, TURN)


def test_the_row_stays_short_when_the_deck_is_empty():
    match = market([(0, 2)], trade_cards=3)
    open_market(match)
    match.play(sale(IRON, 2, SELL_FOR_CARDS))
    assert match.state.row_end == 7
