"""The planner's judgement, on positions set up by hand."""

import pytest

from balance.engine import kind_of, make_move
from balance.games.taschkent.records import (
    BUILD_HUT,
    CARDS,
    FIRST_INDIGO,
    GIVE_UP_POST,
    HORSES,
    INDIGO,
    IRON,
    JADE,
    JADE_CAMEL,
    KEEP_POST,
    LAST_ACTION_CARD,
    MOVE_KINDS,
    NOT_TRIGGERED,
    PASS,
    PLACE_LINK,
    PLACE_POST,
    SECOND_INDIGO,
    SELL_FOR_CARDS,
    SELL_FOR_MONEY,
    TAKE_TUGRIK,
    USE_FIELD,
    VISIT_CAMEL,
    VISIT_CARDS,
    VISIT_HORSES,
    VISIT_WAGON,
    WAGON,
)
from tests.games.taschkent.positions import (
    choice,
    open_market,
    put_driver,
    put_posts,
    put_stall,
    sale,
    table,
    think,
    visit,
)

DRIVES = [kind for kind in MOVE_KINDS if kind.startswith("visit-")]


def last_round(players=3, **settings):
    match = table(players, huts=0, **settings)
    match.state.trigger, match.state.cycle_round = LAST_ACTION_CARD, 2
    return match


def turn(match, **options):
    """Play out the turn of the seat to move, and return its moves."""
    moves, turns = [], match.state.turns
    while match.state.turns == turns:
        moves.append(choice(match, **options))
        match.play(moves[-1])
    return moves


def to_camel(camel):
    return make_move(VISIT_CAMEL, camel)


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
    match.state.trigger, match.state.demand[5, IRON] = trigger, 8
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


@pytest.mark.parametrize(("goods", "kind"), [(9, SELL_FOR_MONEY), (0, SELL_FOR_CARDS)])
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


def test_it_fetches_the_good_for_the_post_that_it_will_place_next():
    match = last_round()
    match.state.demand[3, JADE] = 4
    assert turn(match) == [to_camel(JADE_CAMEL), make_move(PLACE_POST, 3)]


def test_it_takes_two_goods_in_the_order_that_saves_the_fee():
    match = last_round(start_posts=0)
    put_driver(match, 0, CARDS)
    put_posts(match, 0, 0)
    put_posts(match, 0, 1)
    match.state.supply[FIRST_INDIGO], match.state.demand[0, INDIGO] = 0, 6
    match.state.demand[1, JADE] = 3
    assert turn(match) == [to_camel(JADE_CAMEL), to_camel(SECOND_INDIGO)]
    assert match.state.money[0] == 5


def test_it_leaves_its_driver_in_the_way_of_rivals():
    match = table(start_posts=0, start_money=0, huts=0)
    put_posts(match, 0, 2)
    match.state.demand[2, INDIGO], match.state.supply[FIRST_INDIGO] = 6, 0
    match.state.cycle_round = 4
    assert turn(match) == [to_camel(SECOND_INDIGO), make_move(VISIT_WAGON, WAGON)]


@pytest.mark.parametrize(("weights", "region"), [({}, 2), ({"harm": 0}, 0)])
def test_it_places_a_post_where_it_sells_ahead_of_rivals(weights, region):
    match = last_round(4)
    match.state.demand[0, IRON] = match.state.demand[2, IRON] = 3
    match.state.huts[0], match.state.goods[0, IRON], match.state.driven = 4, 1, True
    match.state.money[0] = 9
    for rival in (1, 2, 3):
        put_stall(match, rival, 2, IRON)
    assert choice(match, **weights) == make_move(PLACE_POST, region)


@pytest.mark.parametrize(
    ("cycle_round", "trigger", "kind"), [(1, NOT_TRIGGERED, VISIT_WAGON), (2, IRON, TAKE_TUGRIK)]
)
def test_it_fetches_posts_only_with_time_to_use_them(cycle_round, trigger, kind):
    match = table(start_posts=0, huts=0)
    put_stall(match, 0, 2, IRON)
    match.state.driven, match.state.cycle_round, match.state.trigger = True, cycle_round, trigger
    assert kind_of(choice(match)) == kind


@pytest.mark.parametrize(("lead", "kind"), [(0, SELL_FOR_CARDS), (18, SELL_FOR_MONEY)])
def test_it_wants_more_money_in_hand_when_its_cards_lead(lead, kind):
    match = table(start_money=[14, 10, 30])
    put_stall(match, 0, 2, IRON)
    match.state.score[0] = lead
    open_market(match)
    assert choice(match) == sale(IRON, 2, kind)


@pytest.mark.parametrize(("later", "kind"), [(3, SELL_FOR_MONEY), (1, SELL_FOR_CARDS)])
def test_it_spends_its_margin_on_the_sale_that_wins(later, kind):
    """It can spare the money of either sale, but not of both."""
    match = table(start_money=[8, 10, 30])
    state = match.state
    put_stall(match, 0, 2, IRON)
    put_stall(match, 0, 4, JADE)
    state.demand[4, JADE], state.demand[2, JADE], state.trigger = later, 0, INDIGO
    state.row[:4], state.won[2, 0] = (0, 1, 2, 0), 2 if later == 3 else 1
    open_market(match)
    assert choice(match) == sale(IRON, 2, kind)


@pytest.mark.parametrize(("ready", "ends"), [(0, True), (1, False)])
def test_it_ends_the_game_when_it_is_readier_than_its_rivals(ready, ends):
    match = table(start_money=[9, 9, 9], huts=0)
    state = match.state
    state.supply[CARDS], state.cycle_round, state.starter = 1, 2, 1
    state.driven, state.posts_in_hand[:], state.posts_in_supply[:] = True, 0, 10
    for seat in range(3):
        put_posts(match, seat, 2 * seat, 2)
        state.goods[seat, :2] = (seat == 0) != ready
    assert (
        choice(match, banned=["visit-camel", "visit-wagon"]) == make_move(VISIT_CARDS, CARDS)
    ) == ends


@pytest.mark.parametrize(("has_post_there", "kind"), [(False, PLACE_LINK), (True, USE_FIELD)])
def test_it_places_no_link_for_a_good_that_sells_as_well_without(has_post_there, kind):
    match = last_round()
    put_stall(match, 0, 0, JADE)
    put_posts(match, 0, 3, has_post_there)
    match.state.demand[3, JADE] = 6
    visit(match, HORSES)
    assert kind_of(choice(match)) == kind


@pytest.mark.parametrize(("lacking", "move"), [(1, KEEP_POST), (6, GIVE_UP_POST)])
def test_it_saves_the_price_of_keeping_for_a_better_region(lacking, move):
    match = table(start_posts=2)
    put_stall(match, 0, 2, IRON)
    put_stall(match, 0, 4, JADE)
    match.state.demand[4] = lacking
    open_market(match)
    match.play(sale(IRON, 2))
    assert choice(match) == move


@pytest.mark.parametrize(("players", "races"), [(2, False), (4, True)])
def test_it_races_for_the_start_stone_only_among_many_rivals(players, races):
    match = table(players, huts=0)
    put_stall(match, 0, 2, IRON)
    put_stall(match, 1, 2, JADE)
    match.state.driven = True
    assert (choice(match) == make_move(VISIT_HORSES, HORSES)) == races


@pytest.mark.parametrize(
    ("weights", "kind"), [({}, SELL_FOR_MONEY), ({"survival": 0}, SELL_FOR_CARDS)]
)
def test_among_lost_positions_it_stays_in(weights, kind):
    """Cards would give it the most points, and leave it the poorest."""
    match = table(start_money=[9, 10, 30])
    put_stall(match, 0, 2, IRON)
    match.state.trigger = IRON
    match.state.won[0], match.state.won[2] = (2, 2, 1), (2, 2, 2)
    match.state.demand[2, IRON], match.state.row[:4] = 4, (2, 0, 1, 2)
    open_market(match)
    assert choice(match, **weights) == sale(IRON, 2, kind)


def test_its_tugrik_and_its_patience_follow_the_rules():
    usual = think(table(4))[1]
    ample = {f"goods.{good}": 6 for good in ("iron", "jade", "indigo")}
    other = think(table(4, sale_price=6, **ample, **{"action_cards.money": 14}))[1]
    assert (usual.price_level, usual.patient_rounds) == (1, 16)
    assert (other.price_level, other.patient_rounds) == (2, 28)
