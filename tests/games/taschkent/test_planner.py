"""The planner's judgement, on positions set up by hand."""

import pytest

from balance.engine import kind_of, make_move
from balance.games.taschkent.records import (
    BUILD_HUT,
    HORSES,
    INDIGO,
    IRON,
    JADE,
    JADE_CAMEL,
    MOVE_KINDS,
    NOT_TRIGGERED,
    PASS,
    PLACE_POST,
    SELL_FOR_CARDS,
    SELL_FOR_MONEY,
    TAKE_TUGRIK,
    VISIT_CAMEL,
    VISIT_HORSES,
)
from tests.games.taschkent.positions import choice, open_market, put_posts, sale, table

DRIVES = [kind for kind in MOVE_KINDS if kind.startswith("visit-")]


def put_stall(match, seat, region, good):
    put_posts(match, seat, region)
    match.state.goods[seat, good] += 1


def test_it_claims_a_good_region_before_it_has_a_good():
    match = table(huts=0)
    match.state.driven = True
    assert choice(match, banned=DRIVES) in [make_move(PLACE_POST, region) for region in (2, 4, 5)]


@pytest.mark.parametrize(("cycle_round", "kind"), [(1, TAKE_TUGRIK), (4, BUILD_HUT)])
def test_it_builds_its_hut_when_trade_is_near(cycle_round, kind):
    match = table(start_posts=0)
    put_stall(match, 0, 2, IRON)
    put_posts(match, 1, 2)
    match.state.driven, match.state.cycle_round = True, cycle_round
    assert kind_of(choice(match, banned=DRIVES)) == kind


@pytest.mark.parametrize(("region", "takes"), [(2, True), (4, False)])
def test_it_takes_the_start_stone_to_sell_ahead_of_rivals(region, takes):
    match = table(start_posts=9)  # so that the wagon has none to give
    put_stall(match, 0, 2, IRON)
    for rival in (1, 2):
        put_stall(match, rival, region, IRON)
    match.state.next_starter = 1
    assert (choice(match) == make_move(VISIT_HORSES, HORSES)) == takes


@pytest.mark.parametrize("spoilt", [IRON, JADE])
def test_it_sells_first_what_a_rival_will_spoil_further_on(spoilt):
    match = table()
    put_stall(match, 0, 2, IRON)
    put_stall(match, 0, 4, JADE)
    put_stall(match, 1, 4, spoilt)
    match.state.starter, match.state.trigger = 1, INDIGO
    open_market(match)
    assert choice(match, banned=["sell-for-cards"]) == sale(spoilt, 2)


@pytest.mark.parametrize(("trigger", "passes"), [(NOT_TRIGGERED, True), (JADE, False)])
def test_it_saves_good_and_post_from_a_poor_sale_while_the_game_lasts(trigger, passes):
    match = table()
    put_stall(match, 0, 0, IRON)
    match.state.trigger = trigger
    open_market(match)
    assert (choice(match) == PASS) == passes


@pytest.mark.parametrize(("lacking", "kind"), [(2, SELL_FOR_MONEY), (1, SELL_FOR_CARDS)])
def test_it_reckons_what_the_poorest_rival_will_still_earn(lacking, kind):
    match = table(start_money=[15, 10, 30])
    put_stall(match, 0, 2, IRON)
    put_stall(match, 1, 4, JADE)
    match.state.demand[4, JADE], match.state.trigger = lacking, IRON
    open_market(match)
    assert choice(match) == sale(IRON, 2, kind)


@pytest.mark.parametrize(("goods", "kind"), [(5, SELL_FOR_MONEY), (0, SELL_FOR_CARDS)])
def test_it_sees_money_in_the_goods_that_a_rival_holds_back(goods, kind):
    match = table(start_money=[20, 10, 30])
    put_stall(match, 0, 2, IRON)
    match.state.goods[1, JADE] = goods
    open_market(match)
    assert choice(match) == sale(IRON, 2, kind)


@pytest.mark.parametrize(("stalls", "takes"), [(0, True), (3, False)])
def test_it_does_not_end_the_game_for_a_rival_who_is_about_to_sell(stalls, takes):
    match = table(start_money=[9, 9, 2])
    match.state.score[0], match.state.supply[JADE_CAMEL] = 6, 1
    match.state.goods[1, IRON] = 3
    put_posts(match, 1, 2, stalls)
    match.state.goods[0, IRON] = 3
    assert (choice(match, "rusher") == make_move(VISIT_CAMEL, JADE_CAMEL)) == takes
