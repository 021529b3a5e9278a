import pytest

from balance.engine import make_move
from balance.games.ticket_to_ride import GAME
from balance.games.ticket_to_ride import cards as card_rules
from balance.games.ticket_to_ride.hidden import audit
from balance.games.ticket_to_ride.records import (
    DRAW_BLIND,
    DRAW_TICKETS,
    KEEP_TICKETS,
    LOCOMOTIVE,
    PASS,
    TAKE_FACE_UP,
)
from tests.games.ticket_to_ride.positions import (
    CARDS,
    RED,
    claim,
    claimable,
    display,
    kinds,
    own,
    pile,
    set_cards,
    set_hand,
    table,
    tracks,
)
from tests.helpers import new_match

LOCO = "locomotive"


def take(slot):
    return make_move(TAKE_FACE_UP, slot)


def keep(bits):
    return make_move(KEEP_TICKETS, bits)


def test_the_usa_map():
    facts = new_match(GAME, 2).setup.facts
    routes = facts["routes"]
    assert (len(facts["cities"]), len(routes), len({(a, b) for a, b, *_ in routes})) == (
        36,
        100,
        78,
    )
    spaces = [sum(length for *_, length, color in routes if color == c) for c in range(9)]
    assert spaces == [27] * 8 + [93]
    assert (len(facts["tickets"]), sum(points for *_, points in facts["tickets"])) == (30, 349)


def test_the_deal():
    match = new_match(GAME, 3)
    state = match.state
    assert state.hand[:3].sum(axis=1).tolist() == [4, 4, 4]
    assert state.trains[:3].tolist() == [45, 45, 45]
    assert len(display(match)) == 5
    assert state.deck.sum() + state.discards.sum() == 110 - 12 - 5
    assert match.legal_moves() == [keep(0b011), keep(0b101), keep(0b110), keep(0b111)]
    returned = state.offer[0, 2]
    match.play(keep(0b011), keep(0b111), keep(0b111))
    assert state.ticket_stack[state.ticket_top + state.tickets_left - 1] == returned
    assert (state.seat, state.turns, state.rounds, state.tickets_left) == (0, 0, 1, 22)


def test_extra_cards_leave_the_rest_of_the_deal_alone():
    plain, more = new_match(GAME, 4), new_match(GAME, 4, extra_cards=[0, 2])
    added = more.state.hand - plain.state.hand
    assert added.min() == 0
    assert added.sum(axis=1).tolist() == [0, 2, 2, 2, 0]
    assert display(more) == display(plain)
    assert (more.state.offer == plain.state.offer).all()


def test_two_cards_make_a_turn_and_the_display_is_refilled_between():
    match = table()
    match.play(take(0))
    assert display(match)[0] == "orange"
    assert set(kinds(match)) == {"take-face-up", "draw-blind"}
    match.play(take(0))
    assert match.state.hand[0].tolist() == pile(red=1, orange=1)
    assert (match.state.seat, match.state.turns) == (1, 1)


@pytest.mark.parametrize(
    ("rule", "first", "deck", "turn_goes_on", "locomotive_may_follow"),
    [
        ("rulebook", take(0), "orange", False, False),
        ("rulebook", take(1), "orange", True, False),
        ("rulebook", DRAW_BLIND, "orange", True, False),
        ("rulebook", DRAW_BLIND, LOCO, True, False),
        ("summary", take(0), "orange", False, False),
        ("summary", take(1), "orange", True, False),
        ("summary", DRAW_BLIND, "orange", True, True),
        ("summary", DRAW_BLIND, LOCO, False, False),
    ],
)
def test_locomotives_in_a_draw(rule, first, deck, turn_goes_on, locomotive_may_follow):
    match = table(locomotive_rule=rule)
    set_cards(match, [LOCO, "red", "red", "red", "red"], pile(**{deck: 9}))
    match.play(first)
    assert (match.state.seat == 0) == turn_goes_on
    assert (turn_goes_on and take(0) in match.legal_moves()) == locomotive_may_follow


def deal_in_order(monkeypatch, cards):
    upcoming = iter(cards)
    monkeypatch.setattr(card_rules, "draw_card", lambda state, luck: CARDS.index(next(upcoming)))


def test_a_reset_display_with_three_locomotives_is_reset_again(monkeypatch):
    match = table()
    set_cards(match, ["red", LOCO, LOCO, "red", "red"])
    deal_in_order(monkeypatch, [LOCO, *[LOCO, LOCO, LOCO, "blue", "blue"], *["green"] * 5])
    match.play(take(0))
    assert display(match) == ["green"] * 5
    assert match.state.discards.tolist() == pile(locomotive=6, red=2, blue=2)


def test_the_display_is_reset_at_most_ten_times_in_a_row(monkeypatch):
    match = table()
    set_cards(match, ["red", LOCO, LOCO, "red", "red"])
    deal_in_order(monkeypatch, [LOCO] * (1 + 5 * 10))
    match.state.resets = 0
    match.play(take(0))
    assert (display(match), match.state.resets) == ([LOCO] * 5, 10)


@pytest.mark.parametrize(("spare_red", "is_reset"), [(0, False), (1, True)])
def test_a_reset_needs_three_other_cards_outside_hands(spare_red, is_reset):
    match = table()
    set_cards(match, [LOCO, LOCO, LOCO, "red", "red"], pile(red=spare_red))
    match.state.resets = 0
    card_rules.refill_display(match.state, match.rules, match.luck)
    assert (match.state.resets > 0) == is_reset
    assert "take-face-up" in kinds(match)


@pytest.mark.parametrize("place", ["display", "deck", "discards"])
def test_the_last_card_anywhere_is_taken_and_the_turn_ends(place):
    match = table()
    set_cards(
        match,
        ["red"] * (place == "display"),
        pile(red=place == "deck"),
        pile(red=place == "discards"),
    )
    match.play(take(0) if place == "display" else DRAW_BLIND)
    assert (match.state.hand[0, RED], match.state.seat) == (1, 1)


def test_paid_cards_fill_an_empty_display():
    match = table()
    set_cards(match, [], pile())
    set_hand(match, 0, red=12)
    set_hand(match, 1, **{name: 12 for name in CARDS[:8] if name != "red"}, locomotive=14)
    assert not {"take-face-up", "draw-blind"} & set(kinds(match))
    match.play(claim(match, "Dallas–El Paso", "red"))
    assert display(match) == ["red"] * 4
    match.play(take(0), take(1))
    assert match.state.hand.sum() + len(display(match)) == 110
    assert audit(match.state, match.rules) == 0


def test_an_empty_deck_is_rebuilt_from_the_discards_alone():
    match = table()
    set_cards(match, ["red"] * 5, pile(), pile(blue=3))
    match.play(DRAW_BLIND)
    assert match.state.hand[0].tolist() == pile(blue=1)
    assert (match.state.deck.tolist(), display(match)) == (pile(blue=2), ["red"] * 5)


def test_paying_for_routes():
    match = table()
    set_hand(match, 0, red=2, blue=1, locomotive=4)
    legal = match.legal_moves()
    assert claim(match, "Dallas–El Paso", "red") in legal
    assert claim(match, "Dallas–El Paso", LOCO) in legal
    assert claim(match, "Dallas–El Paso", "blue") not in legal
    assert claim(match, "Calgary–Helena", "blue") in legal  # gray
    assert claim(match, "Calgary–Helena", "green") not in legal  # holds none
    assert claim(match, "Miami–New Orleans", LOCO) not in legal
    match.play(claim(match, "Dallas–El Paso", "red"))
    assert match.state.hand[0].tolist() == pile(blue=1, locomotive=2)
    assert (match.state.discards[RED], match.state.discards[LOCOMOTIVE]) == (2, 2)
    assert (match.state.trains[0], match.state.route_points[0]) == (41, 7)


def test_a_route_needs_its_trains():
    match = table()
    set_hand(match, 0, red=4)
    match.state.trains[0] = 3
    assert tracks(match, "Dallas–El Paso")[0] not in claimable(match)
    match.state.trains[0] = 4
    assert tracks(match, "Dallas–El Paso")[0] in claimable(match)


@pytest.mark.parametrize(("players", "others_may"), [(2, False), (3, False), (4, True), (5, True)])
def test_double_routes(players, others_may):
    match = table(players)
    own(match, 0, "Dallas–Houston")
    first, second = tracks(match, "Dallas–Houston")
    for seat in range(players):
        set_hand(match, seat, red=1)
        match.state.seat = seat
        assert first not in claimable(match)
        assert (second in claimable(match)) == (others_may and seat != 0)


def test_after_two_trains_everyone_plays_once_more_and_that_player_last():
    match, order = table(3), []
    set_hand(match, 1, red=2)
    match.state.trains[1] = 4
    match.play(DRAW_BLIND, DRAW_BLIND, claim(match, "Atlanta–Charleston", "red"))
    while not match.state.over:
        order.append(match.state.seat)
        match.play(DRAW_BLIND, DRAW_BLIND)
    assert order == [2, 0, 1]
    assert (GAME.endings[match.state.end], match.state.turns, match.state.rounds) == (
        "trains",
        5,
        2,
    )


def test_three_trains_do_not_end_the_game():
    match = table()
    match.state.trains[0] = 3
    match.play(*[DRAW_BLIND] * 12)
    assert not match.state.over


@pytest.mark.parametrize(("left", "choices"), [(3, range(1, 8)), (2, [1, 2, 3]), (1, [1])])
def test_drawing_tickets_keeps_at_least_one(left, choices):
    match = table()
    match.state.tickets_left = left
    match.play(DRAW_TICKETS)
    assert match.legal_moves() == [keep(bits) for bits in choices]
    match.play(keep(1))
    assert (match.state.held_count[0], match.state.tickets_left, match.state.seat) == (
        1,
        left - 1,
        1,
    )


def test_no_tickets_left_is_no_such_move():
    match = table()
    match.state.tickets_left = 0
    assert "draw-tickets" not in kinds(match)


def test_when_all_pass_in_a_row_the_game_stalls():
    match = table(3)
    set_cards(match, [], pile())
    set_hand(match, 1, red=1)
    match.state.tickets_left = 0
    assert match.legal_moves() == [PASS]
    match.play(PASS, claim(match, "Atlanta–Nashville", "red"), take(0), PASS, PASS)
    assert not match.state.over
    set_hand(match, 2)
    match.play(PASS)
    assert GAME.endings[match.state.end] == "stalled"
