"""The action round, rule by rule. Regions count from 0 here."""

import pytest

from balance.engine import make_move
from balance.games.taschkent import GAME
from balance.games.taschkent.board import lay_link, pair, unpair
from balance.games.taschkent.records import (
    ACTION_CARD_NAMES,
    BUILD_HUT,
    CARDS,
    END_TURN,
    FIRST_INDIGO,
    GOODS,
    HORSES,
    INDIGO,
    IRON,
    IRON_CAMEL,
    JADE,
    JADE_CAMEL,
    KALMYK,
    LEAVE_NEUTRAL_HUT,
    MAX_LINKS,
    NOT_TRIGGERED,
    PLACE_LINK,
    PLACE_NEUTRAL_HUT,
    PLACE_POST,
    PLAY_EXCHANGE,
    PLAY_FREE_DRIVE,
    PLAY_FREE_POST,
    PLAY_MONEY,
    PLAY_MOVE_POST,
    PLAY_POSTS,
    SECOND_INDIGO,
    STAY,
    TAKE_TUGRIK,
    TURN,
    VISIT_CAMEL,
    VISIT_CARDS,
    VISIT_HORSES,
    VISIT_WAGON,
    WAGON,
)
from tests.games.taschkent.positions import (
    destinations,
    details,
    give_card,
    idle_round,
    idle_turns,
    kinds,
    put_driver,
    put_posts,
    table,
    visit,
)
from tests.helpers import new_match


@pytest.mark.parametrize(("players", "row"), [(2, 6), (3, 8), (4, 10)])
def test_set_up(players, row):
    state = table(players, start_money=[4, 6]).state
    n = players
    assert list(state.supply) == [0, 12, 3 * n, 2 * n, 3 * n, 0, 2 * n, 0]
    assert list(state.huts[:6]) == [1, 1, 2, 1, 2, 2]
    assert list(state.money[:n]) == [4, 6, 6, 6][:n]
    assert (state.row_end, sum(state.trade_deck)) == (row, 45 - row)
    assert (state.posts_in_hand[1], state.posts_in_supply[1], state.huts_in_hand[1]) == (3, 7, 1)
    assert (list(state.round_huts), state.spare_huts) == ([0, 0, 1, 0, 1], 8)


def test_the_driver_move_is_compulsory():
    match = table()
    match.play(TAKE_TUGRIK)
    assert (match.state.money[0], match.state.seat) == (6, 0)
    assert kinds(match) == {VISIT_HORSES, VISIT_CARDS, VISIT_CAMEL, VISIT_WAGON}
    visit(match, WAGON)
    assert (match.state.seat, match.state.turns) == (1, 1)


def test_the_free_action_may_be_a_second_drive():
    match = table()
    visit(match, IRON_CAMEL)
    assert {PLACE_POST, BUILD_HUT, TAKE_TUGRIK} < kinds(match)
    assert IRON_CAMEL not in destinations(match)
    visit(match, JADE_CAMEL)
    assert (list(match.state.goods[0]), match.state.seat) == ([1, 1, 0], 1)


def test_a_driver_enters_anywhere_on_the_caravan_for_nothing():
    match = table(start_money=0)
    assert destinations(match) == list(range(7))


@pytest.mark.parametrize(
    ("start", "field", "others", "fee"),
    [
        (HORSES, FIRST_INDIGO, 0, 0),
        (HORSES, JADE_CAMEL, 0, 1),
        (HORSES, SECOND_INDIGO, 2, 5),
        (SECOND_INDIGO, IRON_CAMEL, 0, 1),
        (IRON_CAMEL, WAGON, 1, 1),
        (HORSES, KALMYK, 0, 0),
        (HORSES, KALMYK, 2, 2),
        (KALMYK, HORSES, 0, 0),
    ],
)
def test_driving_fees(start, field, others, fee):
    match = table()
    put_driver(match, 0, start)
    for seat in range(1, others + 1):
        put_driver(match, seat, field)
    if fee:
        match.state.money[0] = fee - 1
        assert field not in destinations(match)
    match.state.money[0] = fee
    visit(match, field)
    assert list(match.state.money[:3]) == [0, 5, 5]


def test_a_driver_stays_only_if_nothing_can_be_paid_after_the_free_action():
    match = table(free_steps=0, start_money=0)
    put_driver(match, 0, WAGON)
    put_driver(match, 1, KALMYK)
    assert kinds(match) == {TAKE_TUGRIK, BUILD_HUT}
    match.play(make_move(BUILD_HUT, 0))
    assert match.legal_moves() == [STAY]
    match.play(STAY)
    assert (match.state.posts_in_hand[0], match.state.seat) == (3, 1)


@pytest.mark.parametrize(
    ("camel", "good"),
    [(IRON_CAMEL, IRON), (FIRST_INDIGO, INDIGO), (JADE_CAMEL, JADE), (SECOND_INDIGO, INDIGO)],
)
def test_a_camel_gives_one_good(camel, good):
    match = table()
    visit(match, camel)
    assert match.state.goods[0, good] == sum(match.state.goods[0]) == 1
    assert match.state.supply[camel] == match.rules.supply[camel] - 1


@pytest.mark.parametrize("field", [CARDS, JADE_CAMEL, KALMYK])
def test_an_empty_field_gives_nothing(field):
    match = table(links=0)
    put_driver(match, 0, IRON_CAMEL)
    match.state.supply[field] = 0
    visit(match, field)
    state = match.state
    assert (sum(state.goods[0]), state.action_hand_size[0], state.stage) == (0, 0, TURN)
    assert state.trigger == NOT_TRIGGERED


@pytest.mark.parametrize(("start", "after"), [(3, 6), (9, 10)])
def test_the_wagon_gives_up_to_three_posts(start, after):
    match = table(start_posts=start)
    visit(match, WAGON)
    assert (match.state.posts_in_hand[0], match.state.posts_in_supply[0]) == (after, 10 - after)


def test_the_start_stone_goes_to_the_first_visitor_and_counts_from_the_next_round():
    match = table(links=0, third_round_roll=7)
    state = match.state
    idle_turns(match, 1)
    for seat in (1, 2):
        assert state.seat == seat
        visit(match, HORSES)
        match.play(TAKE_TUGRIK)
    assert (state.rounds, state.seat, list(state.posts_in_hand[:3])) == (2, 1, [3, 4, 4])
    assert not state.stone_on_field
    idle_round(match)
    assert (state.trade_rounds, state.seat, state.stone_on_field) == (1, 1, True)


def test_a_post_costs_one_for_each_post_and_each_hut_not_its_own():
    match = table(start_money=9)
    state = match.state
    state.huts[2] += 2
    state.own_huts[0, 2] = state.own_huts[1, 2] = 1
    put_posts(match, 0, 2)
    put_posts(match, 2, 2, 2)
    state.money[0] = 5
    assert details(match, PLACE_POST) == [0, 1, 3, 4, 5]
    state.money[0] = 6
    match.play(make_move(PLACE_POST, 2))
    assert (state.money[0], state.posts[0, 2], state.posts_in_hand[0]) == (0, 2, 2)
    assert PLACE_POST not in kinds(table(start_posts=0))


def test_a_hut_is_free_and_wants_all_three_goods():
    match = table()
    match.play(make_move(BUILD_HUT, 4))
    assert (match.state.money[0], list(match.state.demand[4])) == (5, [3, 3, 3])
    match.state.acted = False
    assert BUILD_HUT not in kinds(match)


def test_the_kalmyk_offers_one_hut_for_one_per_hut_not_its_own():
    match = table(start_money=1)
    state = match.state
    put_driver(match, 0, WAGON)
    state.supply[KALMYK], state.huts[0], state.own_huts[0, 0] = 2, 2, 1
    visit(match, KALMYK)
    assert details(match, PLACE_NEUTRAL_HUT) == [0, 1, 3]
    assert LEAVE_NEUTRAL_HUT in kinds(match)
    match.play(make_move(PLACE_NEUTRAL_HUT, 0))
    assert (state.money[0], state.huts[0], state.supply[KALMYK], state.stage) == (0, 3, 1, TURN)


@pytest.mark.parametrize(("roll", "rounds", "huts", "spare"), [(7, 3, 1, 7), (1, 4, 2, 6)])
def test_a_round_hut_goes_to_the_kalmyk_if_its_round_is_played(roll, rounds, huts, spare):
    match = table(third_round_roll=1, fourth_round_roll=roll)
    for _ in range(rounds):
        idle_round(match)
    state = match.state
    assert (state.trade_rounds, state.supply[KALMYK], state.spare_huts) == (1, huts, spare)
    assert list(state.round_huts) == [0, 0, 1, 0, 1]


@pytest.mark.parametrize("field", [HORSES, CARDS])
def test_a_link_replaces_the_action_of_the_first_two_fields(field):
    match = table()
    state = match.state
    visit(match, field)
    assert len(details(match, PLACE_LINK)) == 3 * 7
    match.play(make_move(PLACE_LINK, pair(JADE * MAX_LINKS, 0)))
    assert (state.money[0], state.posts_in_hand[0], state.action_hand_size[0]) == (3, 3, 0)
    assert state.stone_on_field
    assert GAME.audit(state, match.rules) == 0


def test_a_link_needs_two_tugrik():
    match = table(start_money=1)
    visit(match, CARDS)
    assert (match.state.stage, match.state.action_hand_size[0]) == (TURN, 1)


def test_only_a_used_link_moves_and_is_then_unused():
    match = table()
    state = match.state
    for good in range(GOODS):
        lay_link(state, match.rules, good * MAX_LINKS, 0)
    state.link_used[0] = 1
    visit(match, HORSES)
    assert list(map(unpair, details(match, PLACE_LINK))) == [(0, b) for b in range(1, 7)]
    match.play(make_move(PLACE_LINK, pair(0, 6)))
    assert (state.link_border[0], state.link_used[0], state.linked[0, IRON]) == (6, 0, 0)


def test_a_card_can_be_played_at_once_and_only_one_in_a_turn():
    only_money = {f"action_cards.{name}": 0 for name in ACTION_CARD_NAMES[1:]}
    match = table(links=0, **only_money, **{"action_cards.money": 3})
    give_card(match, PLAY_MONEY)
    visit(match, CARDS)
    match.play(PLAY_MONEY)
    assert (match.state.money[0], match.state.action_hand_size[0]) == (7, 1)
    assert PLAY_MONEY not in kinds(match)
    assert TAKE_TUGRIK in kinds(match)


def test_a_card_may_follow_both_actions_or_be_saved():
    match = table()
    give_card(match, PLAY_POSTS)
    idle_turns(match, 1)
    assert kinds(match) == {END_TURN, PLAY_POSTS}
    match.play(END_TURN)
    idle_turns(match, 2)
    match.play(PLAY_POSTS)
    assert match.state.posts_in_hand[0] == 5


def test_free_post_card():
    match = table(start_money=0)
    give_card(match, PLAY_FREE_POST)
    match.play(make_move(PLAY_FREE_POST, 2))
    state = match.state
    assert (state.posts[0, 2], state.posts_in_hand[0], state.money[0], state.acted) == (1, 2, 0, 0)


def test_move_post_card():
    match = table()
    give_card(match, PLAY_MOVE_POST)
    put_posts(match, 0, 0)
    put_posts(match, 1, 5)
    assert details(match, PLAY_MOVE_POST) == [pair(0, 1), pair(0, 3)]
    match.play(make_move(PLAY_MOVE_POST, pair(0, 3)))
    assert list(match.state.posts[0, :6]) == [0, 0, 0, 1, 0, 0]


def test_exchange_card():
    match = table()
    state = match.state
    give_card(match, PLAY_EXCHANGE)
    state.goods[0, INDIGO] = 1
    state.supply[SECOND_INDIGO], state.supply[JADE_CAMEL], state.supply[IRON_CAMEL] = 2, 1, 0
    assert details(match, PLAY_EXCHANGE) == [pair(INDIGO, JADE_CAMEL)]
    match.play(make_move(PLAY_EXCHANGE, pair(INDIGO, JADE_CAMEL)))
    assert (list(state.goods[0]), state.supply[SECOND_INDIGO]) == ([0, 1, 0], 3)
    assert state.trigger == JADE


def test_free_drive_card():
    match = table(start_money=0)
    give_card(match, PLAY_FREE_DRIVE)
    put_driver(match, 0, HORSES)
    put_driver(match, 1, SECOND_INDIGO)
    match.play(make_move(PLAY_FREE_DRIVE, SECOND_INDIGO))
    state = match.state
    assert (state.goods[0, INDIGO], state.money[0], state.driven, state.acted) == (1, 0, 0, 0)


@pytest.mark.parametrize("stopover", [False, True])
def test_a_driver_that_reaches_the_kalmyk_goes_no_further_in_that_turn(stopover):
    match = table(kalmyk_stopover=stopover)
    put_driver(match, 0, HORSES)
    give_card(match, PLAY_FREE_DRIVE)
    assert (KALMYK in details(match, PLAY_FREE_DRIVE)) == stopover
    visit(match, KALMYK)
    onward = list(range(KALMYK)) if stopover else []
    assert destinations(match) == details(match, PLAY_FREE_DRIVE) == onward
    match.play(TAKE_TUGRIK, END_TURN)
    idle_turns(match, 2)
    assert destinations(match) == list(range(KALMYK))


def test_a_driver_that_goes_forward_only_returns_by_the_kalmyk():
    match = table(driver_direction="forward", start_money=9)
    assert destinations(match) == list(range(KALMYK))
    visit(match, JADE_CAMEL)
    assert destinations(match) == [WAGON, SECOND_INDIGO, KALMYK]
    visit(match, KALMYK)
    idle_turns(match, 2)
    assert destinations(match) == list(range(KALMYK))


def test_everyone_starts_with_the_publishers_three_tugrik():
    assert list(new_match(GAME, 4).state.money) == [3, 3, 3, 3]
