"""Tunnels, ferries, stations and long tickets, on positions set up by hand."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from balance.engine import NOBODY, Stream, detail_of, kind_of
from balance.engine.authoring.chance import start
from balance.engine.authoring.story import tell
from balance.games.ticket_to_ride import records as r
from balance.games.ticket_to_ride.bots.odds import chance_of_at_most
from balance.games.ticket_to_ride.legal import station_move
from balance.games.ticket_to_ride.rules import place_trains
from balance.games.ticket_to_ride.scoring import score_tickets
from balance.games.ticket_to_ride.stations import place_station
from balance.games.ticket_to_ride.tunnels import enter_tunnel
from balance.games.ticket_to_ride_europe import GAME
from tests.games.ticket_to_ride import positions
from tests.games.ticket_to_ride.positions import (
    CARDS,
    RED,
    claim,
    hold,
    kinds,
    own,
    pile,
    set_cards,
    set_hand,
    tracks,
)
from tests.helpers import new_match

DISPLAY = ["red", "blue", "green", "white", "black"]
TUNNEL = "Erzurum–Sochi"  # red, 3
FERRY = "Erzurum–Sevastopol"  # 4, with 2 locomotives


def table(players=2, deck=None, discards=None, hand=None, **settings):
    match = positions.table(players, GAME, **settings)
    set_cards(match, DISPLAY, deck, discards)
    set_hand(match, 0, **hand or {})
    return match


def payments(match, name):
    moves = [detail_of(move) for move in match.legal_moves() if kind_of(move) == r.CLAIM]
    return [CARDS[m % r.PAYMENTS] for m in moves if m // r.PAYMENTS in tracks(match, name)]


def city(match, name):
    return match.setup.members["cities"].index(name)


def scored(match):
    GAME.score(match.state, match.rules)
    return match.state


def test_the_map():
    match = new_match(GAME, 2)
    rules, facts = match.rules, match.setup.facts
    assert (rules.cities, rules.routes, rules.links, rules.route_length.sum()) == (47, 101, 90, 300)
    assert (len(facts["tunnels"]), len(facts["ferries"]), rules.route_ferry.sum()) == (18, 13, 17)
    assert (rules.tickets, rules.ticket_points.sum(), rules.ticket_long.sum()) == (46, 444, 6)
    assert (rules.length_points[8], len(facts["positions"]), match.setup.notices) == (21, 47, [])


@pytest.mark.parametrize(
    ("hand", "ways"),
    [
        ({"red": 4}, []),
        ({"red": 4, "locomotive": 1}, []),
        ({"red": 1, "blue": 1, "locomotive": 2}, []),
        ({"red": 2, "locomotive": 2}, ["red"]),
        ({"red": 1, "locomotive": 3}, ["red"]),
        ({"blue": 1, "locomotive": 4}, ["blue", "locomotive"]),
    ],
)
def test_a_ferry_needs_its_locomotives(hand, ways):
    assert payments(table(hand=hand), FERRY) == ways


def test_a_ferry_takes_its_locomotives_though_the_colour_would_do():
    match = table(hand={"red": 5, "locomotive": 3})
    match.play(claim(match, FERRY, "red"))
    assert match.state.hand[0].tolist() == pile(red=3, locomotive=1)
    assert match.state.discards.tolist() == pile(red=2, locomotive=2)


def test_a_ferry_of_locomotives_alone_is_one_move():
    assert payments(table(hand={"red": 2, "locomotive": 2}), "Amsterdam–London") == ["locomotive"]


def test_a_tunnel_without_a_match_costs_nothing_more():
    match = table(deck=pile(orange=20), hand={"red": 3})
    match.play(claim(match, TUNNEL, "red"))
    state = match.state
    assert (state.seat, state.route_points[0], state.trains[0]) == (1, 4, 42)
    assert state.discards.tolist() == pile(red=3, orange=3)


def test_each_match_costs_a_card_of_the_colour_or_a_locomotive():
    match = table(deck=pile(red=1, locomotive=1, blue=1), hand={"red": 4, "locomotive": 2})
    match.play(claim(match, TUNNEL, "red"))
    state = match.state
    assert (state.seat, state.surcharge, state.turns) == (0, 2, 0)
    assert kinds(match) == ["pay-surcharge", "give-up-tunnel"]
    match.play(r.PAY_SURCHARGE)
    assert state.hand[0].tolist() == pile(locomotive=1)
    assert state.discards.tolist() == pile(red=5, locomotive=2, blue=1)
    assert (state.owner[tracks(match, TUNNEL)[0]], state.seat, state.trains[0]) == (0, 1, 42)


@pytest.mark.parametrize(("reds", "moves"), [(4, 1), (6, 2)])
def test_who_cannot_or_will_not_pay_takes_the_cards_back(reds, moves):
    match = table(deck=pile(red=2, blue=1), hand={"red": reds, "blue": 5})
    match.play(claim(match, TUNNEL, "red"))
    assert len(match.legal_moves()) == moves
    match.play(r.GIVE_UP_TUNNEL)
    state = match.state
    assert (state.hand[0].tolist(), state.hand_size[0]) == (pile(red=reds, blue=5), reds + 5)
    assert state.discards.tolist() == pile(red=2, blue=1)
    assert (state.owner[tracks(match, TUNNEL)[0]], state.seat, state.turns) == (NOBODY, 1, 1)


def test_if_only_locomotives_are_laid_only_they_count_and_pay():
    match = table(deck=pile(red=2, locomotive=1), hand={"red": 5, "locomotive": 3})
    match.play(claim(match, TUNNEL))
    assert (match.state.surcharge, kinds(match)) == (1, ["give-up-tunnel"])


def test_a_gray_tunnel_goes_by_the_colour_that_is_laid():
    match = table(deck=pile(red=1, blue=2), hand={"blue": 1, "locomotive": 1})
    match.play(claim(match, "Sarajevo–Sofia", "blue"))
    assert match.state.surcharge == 2


@pytest.mark.parametrize(
    ("deck", "discards", "asked"),
    [({"red": 1}, {"red": 5}, 3), ({"red": 1}, {"red": 1}, 2), ({"red": 1}, {}, 1), ({}, {}, 0)],
)
def test_with_few_cards_left_it_turns_what_there_is(deck, discards, asked):
    """Neither the cards that were laid nor those just turned are shuffled in."""
    match = table(deck=pile(**deck), discards=pile(**discards), hand={"red": 3})
    match.play(claim(match, TUNNEL, "red"))
    assert (match.state.surcharge, match.state.seat) == (asked, 0 if asked else 1)


@pytest.mark.filterwarnings("ignore:overflow")
def test_surcharges_follow_the_exact_odds():
    match, tries = table(), 6000
    full, route = [12] * 8 + [14], tracks(match, TUNNEL)[0]
    for _ in range(tries):
        set_cards(match, DISPLAY, full)
        set_hand(match, 0, red=3)
        enter_tunnel(match.state, match.rules, route, RED, match.luck)
    exact = stats.hypergeom(110, 26, 3).pmf(range(4))
    assert exact[0] == pytest.approx(0.441, abs=0.0005)
    assert stats.chisquare(match.state.surcharges_asked[:4], tries * exact).pvalue > 0.01


def test_the_bots_reckon_with_the_exact_odds():
    for most, matches, cards, drawn in itertools.product(range(4), (0, 2, 5), (5, 110), (0, 3, 6)):
        exact = stats.hypergeom(cards, matches, min(drawn, cards)).cdf(most) if drawn else 1
        assert chance_of_at_most(most, matches, cards, drawn) == pytest.approx(exact)


def test_stations_cost_one_two_and_three_cards_of_a_colour():
    match = table(hand={"red": 1, "blue": 2, "green": 2, "white": 3, "locomotive": 1})
    for name, card, ways in (
        ("Wien", "red", ["blue", "green", "red", "white", "locomotive"]),
        ("Roma", "blue", ["blue", "green", "white"]),
        ("Riga", "green", ["green", "white"]),
    ):
        moves = [detail_of(m) for m in match.legal_moves() if kind_of(m) == r.BUILD_STATION]
        assert [CARDS[m % r.PAYMENTS] for m in moves if m // r.PAYMENTS == 0] == ways
        match.play(station_move(city(match, name), CARDS.index(card)))
        assert match.state.seat == 1
        match.state.seat = 0
    assert match.state.hand[0].tolist() == pile(white=3)
    assert "build-station" not in kinds(match)


def test_a_city_takes_one_station_and_none_follows_a_card():
    match = table(hand={"red": 1})
    place_station(match.state, 1, city(match, "Wien"))
    assert station_move(city(match, "Wien"), RED) not in match.legal_moves()
    assert station_move(city(match, "Roma"), RED) in match.legal_moves()
    match.play(r.DRAW_BLIND)
    assert "build-station" not in kinds(match)


def test_a_station_lends_one_route_for_all_tickets_and_none_to_the_longest_path():
    match = table()
    hold(match, 0, "Paris–Wien", "Paris–Zagreb")  # 8 and 7 points
    own(match, 0, "Frankfurt–Paris", "Frankfurt–Munchen", "Venezia–Zagreb")
    own(match, 1, "Munchen–Wien", "Munchen–Venezia")
    place_station(match.state, 0, city(match, "Munchen"))
    assert GAME.standing(match.state, match.rules, 0) == 8 + 8 + 2 * 4
    state = scored(match)
    assert (state.made_points[0], state.failed_points[0]) == (8, -7)
    assert state.lent[0, 0] == tracks(match, "Munchen–Wien")[0]
    assert state.path_length[:2].tolist() == [5, 5]
    assert state.score[:2].tolist() == [8 + 8 - 7 + 2 * 4 + 10, 6 + 3 * 4 + 10]


def test_a_station_lends_no_free_route_and_nothing_to_a_rival():
    match = table(3)
    hold(match, 0, "Budapest–Sofia")
    hold(match, 1, "Paris–Wien")
    own(match, 0, "Budapest–Sarajevo")
    own(match, 1, "Frankfurt–Paris", "Frankfurt–Munchen")
    own(match, 2, "Munchen–Wien")
    place_station(match.state, 0, city(match, "Sarajevo"))
    place_station(match.state, 0, city(match, "Munchen"))
    assert scored(match).tickets_made[:2].tolist() == [0, 0]


def test_ties_go_to_tickets_then_to_fewest_stations_then_to_the_longest_path():
    match = table(4)
    hold(match, 0, "Budapest–Sofia")
    own(match, 0, "Budapest–Sarajevo", "Sarajevo–Sofia")
    own(match, 2, "Petrograd–Stockholm")
    for seat, name in ((0, "Wien"), (0, "Roma"), (0, "Riga"), (2, "Brest"), (3, "Cadiz")):
        place_station(match.state, seat, city(match, name))
    first, second, third, fourth = scored(match).tie_break[:4]
    assert first > second > third > fourth


def best_by_trying_all(facts, owners, stations, tickets):
    """Seat 0's best points and count of tickets."""
    own_routes = [
        route[:2] for route, owner in zip(facts["routes"], owners, strict=True) if owner == 0
    ]
    rivals = [route[:2] for route, owner in zip(facts["routes"], owners, strict=True) if owner > 0]
    best = (0, 0)
    for lent in itertools.product(
        *([[at, at], *(e for e in rivals if at in e)] for at in stations)
    ):
        made = []
        for first, goal, points in (facts["tickets"][ticket] for ticket in tickets):
            seen = {first}
            while more := {c for e in (*own_routes, *lent) if seen & {*e} for c in e} - seen:
                seen |= more
            made += [points] if goal in seen else []
        best = max(best, (sum(made), len(made)))
    return best


def test_the_best_use_of_stations_against_trying_everything():
    chance, used = random.Random(1), Counter()
    for _ in range(60):
        match = table(3, trains=250, double_routes_from=2)
        state, facts = match.state, match.setup.facts
        for route in range(match.rules.routes):
            if (seat := chance.choice([0, 0, 1, 2, NOBODY])) != NOBODY:
                place_trains(state, match.rules, seat, route)
        stations, tickets = chance.sample(range(47), 3), chance.sample(range(46), 8)
        for at in stations:
            place_station(state, 0, at)
        state.held[0, :8], state.held_count[0] = tickets, 8
        score_tickets(state, match.rules, 0)
        best = best_by_trying_all(facts, state.owner[:101].tolist(), stations, tickets)
        assert (state.made_points[0], state.tickets_made[0]) == best
        used[int((state.lent[0, :3] != r.NO_ROUTE).sum())] += 1
    assert min(used[0], used[1], used[2]) > 0


def stack(state):
    return np.roll(state.ticket_stack, -state.ticket_top)[: state.tickets_left].tolist()


def test_each_is_dealt_one_long_ticket_and_what_is_given_back_leaves_the_game():
    match = new_match(GAME, 5)
    state, is_long = match.state, match.rules.ticket_long
    assert [is_long[state.offer[seat, :4]].sum() for seat in range(5)] == [1] * 5
    assert sorted(bin(detail_of(move)).count("1") for move in match.legal_moves()) == [
        *[2] * 6,
        *[3] * 4,
        4,
    ]
    left = stack(state)
    assert (len(left), is_long[left].sum()) == (40 - 15, 0)
    for _ in range(5):
        match.play(match.legal_moves()[0])
    assert stack(state) == left
    match.play(r.DRAW_TICKETS)
    match.play(match.legal_moves()[0])
    assert stack(state) == left[3:] + left[1:3]


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_redeal_keeps_the_two_decks_apart_and_what_the_seat_gave_back_out():
    match, stream = new_match(GAME, 3), Stream()
    for _ in range(3):
        match.play(match.legal_moves()[0])
    state, is_long = match.state, match.rules.ticket_long
    own_deal, longs_held = set(state.dealt[0, :4].tolist()), set()
    start(stream, 1, 0, 99)
    for _ in range(40):
        GAME.redeal(state, match.rules, 0, stream)
        others = state.held[1:3, :2].tolist()
        assert not own_deal & {*stack(state), *others[0], *others[1]}
        assert (len(stack(state)), is_long[stack(state)].sum()) == (31, 0)
        longs_held.add(is_long[others[0]].sum())
    assert longs_held == {0, 1}


def test_the_story_tells_what_a_rivals_claim_and_a_better_use_do_to_a_station():
    match = table(3, hand={"purple": 3})
    hold(match, 1, "Budapest–Sofia", "Budapest–Zurich")
    own(match, 1, "Sarajevo–Sofia", "Munchen–Zurich")
    own(match, 2, "Budapest–Wien")
    place_station(match.state, 1, city(match, "Budapest"))
    set_hand(match, 1, orange=3)
    moves = [claim(match, "Budapest–Sarajevo", "purple"), claim(match, "Munchen–Wien", "orange")]
    first, second = tell(match, moves, ["a", "b", "c"]).steps[1:3]
    assert first.lines[1:] == ["  That completes seat 2's Budapest–Sofia (5), by a station."]
    assert second.lines[1:] == [
        "  That completes Budapest–Zurich (6), by a station.",
        "  The station then no longer serves Budapest–Sofia (5).",
    ]
