from collections import Counter
from importlib import import_module

import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra

import balance
from balance.engine import Stream, detail_of, kind_of, make_move
from balance.engine.playing.base import simulator_for
from balance.games.ticket_to_ride import GAME, legal
from balance.games.ticket_to_ride.bots import extras, paths
from balance.games.ticket_to_ride.bots.hand import is_open
from balance.games.ticket_to_ride.records import (
    CLOSED,
    DRAW_BLIND,
    DRAW_TICKETS,
    KEEP_TICKETS,
    KEEPING,
    LOCOMOTIVE,
    OPEN,
    PAYMENTS,
    TAKE_FACE_UP,
)
from balance.games.ticket_to_ride_europe import GAME as EUROPE
from tests.games.ticket_to_ride.positions import claim, hold, own, set_cards, set_hand, table
from tests.helpers import estimate, new_match, own_record, play

NO_GUESSES = {"card_discount": 0, "gray_discount": 0, "guesswork": 1}


class Seat:
    """A bot at a position, interpreted."""

    def __init__(self, match, name="planner", **weights):
        player = GAME.player(name, weights=weights)
        self.match, self.decide = match, player.strategy.policy
        self.bot = own_record(GAME, player, match.rules)
        self.mind, self.whim = player.strategy.mind(), Stream()

    def move(self):
        moves = np.zeros(GAME.most_legal_moves, int)
        return self.decide(
            self.match.state, self.match.rules, self.bot, self.mind, self.whim, moves
        )

    def plan(self):
        self.move()
        names, starts, plan = (
            self.match.setup.members["routes"],
            self.match.rules.link_start,
            self.mind.plan,
        )
        return {names[starts[link]].split(" (")[0] for link in plan.links[: plan.count]}


@pytest.mark.parametrize(
    ("players", "turns", "score", "top"), [(2, 99.4, -51.6, -22.9), (4, 188.7, -29.1, 12.5)]
)
def test_random_play_matches_two_independent_engines(players, turns, score, top):
    batch = play(GAME, ["random"] * players, 100_000)
    assert batch.games["turns"].mean() == pytest.approx(turns, abs=0.3)
    assert batch.seats["score"].mean() == pytest.approx(score, abs=0.7)
    assert batch.seats["score"].max(axis=1).mean() == pytest.approx(top, abs=0.7)
    assert not batch.games["path_search_cut"].any()


def test_the_fast_random_move_is_uniform_over_the_listed_moves(monkeypatch):
    match = new_match(GAME, 4)
    for number, move in enumerate(play(GAME, ["random"] * 4, 1, traced=True).moves):
        if number % 7 == 0 and not legal.is_choosing_tickets(match.state):
            listed, picked = match.legal_moves(), []
            for index in range(len(listed)):
                monkeypatch.setattr(
                    legal, "below", lambda _, n, i=index, to=picked: to.append(n) or i
                )
                assert legal.random_move(match.state, match.rules, None) == listed[index]
            assert set(picked) == {len(listed)}
        match.play(move)


@pytest.mark.parametrize(("players", "score"), [(2, 105), (4, 98), (5, 90)])
def test_planners_score_and_complete_their_tickets(players, score):
    seats = play(GAME, ["planner"] * players, 4000).seats
    assert seats["score"].mean() >= score
    assert seats["tickets_completed"].sum() >= 0.85 * seats["tickets_held"].sum()


@pytest.mark.parametrize(
    ("strong", "weak", "share"), [("planner", "greedy", 0.95), ("greedy", "random", 0.9)]
)
def test_the_ladder(strong, weak, share):
    results = balance.run(GAME.name, players=2, bots=[strong, weak], games=2000)
    assert estimate(results, "bot_win", strong).low > share


@pytest.mark.parametrize(("bad_draws", "is_ruined"), [({}, False), ({"bad_draws": 20}, True)])
def test_the_planner_stops_hoping_for_tickets_that_a_slow_rival_holds(bad_draws, is_ruined):
    study = {"players": 2, "bots": ["planner", "random"], "bot": {"planner": bad_draws}}
    seats = balance.run("ticket-to-ride", games=6000, **study).seats.query("bot == 'planner'")
    assert (seats.failed_ticket_points.min() < -100) == (seats.win.min() == 0) == is_ruined


def test_styles_play_their_way():
    def first_seats(bot):
        seats = play(GAME, [bot, "planner", "planner"], 2000).seats
        return seats[:, 0], seats[:, 1:]

    (usual, beside_usual), (_, beside_blocker) = first_seats("planner"), first_seats("blocker")
    hungry, long = first_seats("ticket-hungry")[0], first_seats("long-routes")[0]
    assert long["ticket_draws"].sum() < 0.05 * len(long)
    assert (
        hungry["tickets_held"].mean() > usual["tickets_held"].mean() > long["tickets_held"].mean()
    )
    per_claim = [s["route_points"].sum() / s["routes_claimed"].sum() for s in (hungry, usual, long)]
    assert (np.diff(per_claim) > 0.2).all()
    assert beside_blocker["score"].mean() < beside_usual["score"].mean() - 1


def test_noise_weakens_a_bot():
    noisy = [GAME.player("planner", weights={"noise": noise}) for noise in (0, 0.1, 0.5, 1)]
    scores = [play(GAME, [bot, "planner"], 500).seats["score"][:, 0].mean() for bot in noisy]
    assert (np.diff(scores) < -5).all()


def test_another_bot_leaves_the_opening_deal_alone():
    for deal in range(5):
        one, other = (play(GAME, [bot] * 3, range(deal, deal + 1)) for bot in ("planner", "random"))
        assert (one.work.state.dealt == other.work.state.dealt).all()
        assert (one.work.state.dealt == new_match(GAME, 3, deal).state.offer).all()


@pytest.mark.parametrize("bot", ["greedy", "planner"])
def test_twin_tracks_are_claimed_equally_often(bot):
    claims = play(GAME, [bot] * 2, 6000).tallies["route_claimed"][:, :100, 0].sum(axis=0)
    routes = new_match(GAME, 2).setup.facts["routes"]
    for first in (i for i in range(99) if routes[i] == routes[i + 1]):
        assert abs(claims[first] - claims[first + 1]) < 4 * np.sqrt(
            claims[first] + claims[first + 1]
        )


def test_the_planner_goes_round_a_block():
    match = table()
    hold(match, 0, "Denver–El Paso")
    seat = Seat(match, route_appeal=0, claim_price=0, train_price=1)
    assert seat.plan() == {"Denver–Santa Fe", "El Paso–Santa Fe"}
    own(match, 1, "El Paso–Santa Fe")
    detour = seat.plan()
    own(match, 0, *detour)
    match.score()
    assert "El Paso–Santa Fe" not in detour
    assert match.state.tickets_made[0] == 1


def test_the_planner_collects_the_colour_it_needs_and_then_claims():
    match = table()
    hold(match, 0, "Calgary–Salt Lake City")
    own(match, 0, "Calgary–Helena")
    set_cards(match, ["red", "blue", "purple", "white", "black"])
    seat = Seat(match)
    match.play(seat.move())
    assert match.state.hand[0, 4] == 1
    match.play(seat.move(), *[1, 1])
    set_hand(match, 0, purple=3)
    assert seat.move() == claim(match, "Helena–Salt Lake City", "purple")


def test_the_planner_keeps_the_ticket_that_fits_its_network():
    match = table()
    own(match, 0, "Denver–Santa Fe", "El Paso–Santa Fe")
    state, names = match.state, match.setup.members["tickets"]
    state.trains[0], state.stage, state.offer_size[0] = 8, KEEPING, 3
    state.offer[0, :3] = [
        names.index(n) for n in ("Boston–Miami", "Denver–El Paso", "New York–Seattle")
    ]
    assert divmod(Seat(match).move(), 32) == (0b010, KEEP_TICKETS)


@pytest.mark.parametrize(("their_trains", "draws"), [(45, True), (4, False)])
def test_the_planner_draws_tickets_only_with_time_left(their_trains, draws):
    match = table()
    own(match, 0, "Helena–Seattle", "Duluth–Helena", "Chicago–Duluth", "Chicago–Pittsburgh")
    own(match, 0, "New York–Pittsburgh", "Seattle–Vancouver", "Denver–Helena", "Denver–Phoenix")
    match.state.trains[1] = their_trains
    assert (kind_of(Seat(match).move()) == DRAW_TICKETS) == draws


def test_the_planners_last_turn_counts_tickets():
    match = table()
    hold(match, 0, "Los Angeles–Seattle")
    own(match, 0, "Los Angeles–San Francisco", "Portland–San Francisco")
    set_hand(match, 0, red=6)
    match.state.last_turns = 1
    assert Seat(match).move() in {
        claim(match, "Portland–Seattle", "red", track) for track in (0, 1)
    }


@pytest.mark.parametrize(("their_trains", "waits"), [(45, True), (4, False)])
def test_a_claim_waits_for_a_face_up_card_while_there_is_time(their_trains, waits):
    match = table()
    hold(match, 0, "Calgary–Salt Lake City")
    set_hand(match, 0, red=4, purple=1)
    set_cards(match, ["red", "blue", "purple", "white", "black"])
    seat = Seat(match, card_price=0, card_discount=0, gray_discount=0, hub_appeal=0)
    assert seat.plan() == {"Calgary–Helena", "Helena–Salt Lake City"}
    match.state.trains[1] = their_trains
    set_hand(match, 1, green=8)
    wanted = make_move(TAKE_FACE_UP, 2) if waits else claim(match, "Calgary–Helena", "red")
    assert seat.move() == wanted


def test_a_short_gray_route_spares_the_cards_for_a_long_one():
    match = table()
    hold(match, 0, "Denver–El Paso")
    own(match, 0, "Denver–Santa Fe")
    set_hand(match, 0, red=6, blue=2, green=1)
    assert Seat(match).move() == claim(match, "El Paso–Santa Fe", "blue")


@pytest.mark.parametrize(("their_trains", "kind"), [(45, DRAW_BLIND), (4, TAKE_FACE_UP)])
def test_the_planner_takes_a_locomotive_when_time_is_short(their_trains, kind):
    match = table()
    hold(match, 0, "Calgary–Salt Lake City")
    own(match, 0, "Calgary–Helena")
    set_hand(match, 0, purple=1)
    set_cards(match, ["red", "blue", "locomotive", "white", "black"])
    match.state.trains[1] = their_trains
    set_hand(match, 1, green=8)
    assert kind_of(Seat(match).move()) == kind


@pytest.mark.parametrize(("far_ahead", "length"), [(False, 1), (True, 3)])
def test_the_last_turn_gives_up_points_only_to_win_the_longest_path(far_ahead, length):
    """Its line of 13 ends at Seattle, where one more space draws level with a line of 14."""
    match = table()
    own(match, 0, "Helena–Seattle", "Helena–Omaha", "Duluth–Omaha")
    own(match, 1, "El Paso–Los Angeles", "El Paso–Houston", "Dallas–Houston")
    own(match, 1, "Chicago–Duluth", "Duluth–Sault St. Marie")
    own(match, 1, "Houston–New Orleans", *["Miami–New Orleans"] * far_ahead)
    match.state.trains[1], match.state.last_turns = 0, 1
    set_hand(match, 0, white=3)
    route = detail_of(Seat(match, race_spaces=1, race_appeal=1).move()) // PAYMENTS
    assert match.rules.route_length[route] == length


def test_lines_from_each_city_against_trying_everything():
    for deal in range(4):
        batch = play(GAME, ["planner"] * 3, range(deal, deal + 1))
        state, rules, seat = batch.work.state, batch.rules[0], Seat(table())
        extras._survey_own_lines(state, rules, seat.mind)
        spaces = np.zeros((36, 36))
        for route in state.joining[state.seat, : state.joining_count[state.seat]]:
            spaces[tuple(rules.route_ends[route])] = rules.route_length[route]
        farthest = np.nan_to_num(dijkstra(spaces, directed=False), posinf=0).max(axis=1)
        assert seat.mind.branches.deepest[:36].tolist() == farthest.tolist()
        assert seat.mind.lines[state.seat] == farthest.max()


def test_the_blocker_takes_the_gap():
    match = table()
    hold(match, 0, "Calgary–Salt Lake City")
    own(match, 0, "Calgary–Helena")
    own(match, 1, "Portland–San Francisco", "Helena–Seattle")
    set_hand(match, 0, white=1, locomotive=0)
    gap = {claim(match, "Portland–Seattle", "white", track) for track in (0, 1)}
    assert Seat(match, "blocker").move() in gap
    assert Seat(match).move() not in gap


def test_the_planners_search_finds_the_cheapest_way():
    outcomes = Counter()
    for deal in range(6):
        match = new_match(GAME, 3, deal)
        match.play(
            *play(GAME, ["planner"] * 3, range(deal, deal + 1), traced=True).moves[: 30 * deal]
        )
        seat, state, rules = Seat(match, **NO_GUESSES), match.state, match.rules
        paths.draw_tastes(rules, seat.bot, seat.mind, seat.whim)
        paths.refresh_prices(state, rules, seat.bot, seat.mind)
        prices = np.zeros((36, 36))
        for link in range(rules.links):
            if (access := state.access[state.seat, link]) != CLOSED:
                price = seat.mind.price[link] * (access == OPEN)
                prices[tuple(rules.link_ends[link])] = price + 1e-6
        cheapest = dijkstra(prices, directed=False)
        for ticket in range(rules.tickets):
            plan, wanted = seat.mind.plan.copy(), cheapest[tuple(rules.ticket_ends[ticket])]
            found = paths.connect(rules, seat.bot, plan, seat.mind, ticket)
            assert (plan.cost if found else np.inf) == pytest.approx(wanted, abs=0.01)
            outcomes[plan.count > 0] += 1
    assert outcomes[True] > 100


def test_on_an_open_board_a_walk_is_as_cheap_as_a_search(monkeypatch):
    match = new_match(GAME, 3)
    seat, rules = Seat(match, **NO_GUESSES), match.rules
    paths.draw_tastes(rules, seat.bot, seat.mind, seat.whim)
    seat.mind.list_price[:] = seat.bot.link_price
    paths.refresh_prices(match.state, rules, seat.bot, seat.mind)
    search = paths.connect
    monkeypatch.setattr(paths, "connect", None)  # a walk that gave up would call it
    for ticket in range(rules.tickets):
        walked, searched = seat.mind.plan.copy(), seat.mind.plan.copy()
        assert paths.connect_quickly(rules, seat.bot, walked, seat.mind, ticket)
        assert search(rules, seat.bot, searched, seat.mind, ticket)
        assert walked.cost == searched.cost > 0
        assert len(set(walked.network[rules.ticket_ends[ticket]])) == 1


@pytest.mark.parametrize("game", [GAME, EUROPE], ids=lambda game: game.name)
def test_a_kept_sharing_of_the_hand_fits_the_plan(game, monkeypatch):
    planner = import_module("balance.games.ticket_to_ride.bots.planner")
    usual, checked = planner._planned_claim, []

    def check_first(state, rules, bot, mind):
        needs, count = np.zeros_like(mind.needs), mind.plan.count
        for link, track, color in zip(
            mind.plan.links[:count], mind.track, mind.color, strict=False
        ):
            assert rules.route_link[track] == link
            assert is_open(state, track)
            needs[color] += bot.cards_wanted[track]
            needs[LOCOMOTIVE] += rules.route_ferry[track]
        assert mind.spare.tolist() == (state.hand[state.seat] - needs).tolist()
        checked.append(count)
        return usual(state, rules, bot, mind)

    monkeypatch.setattr(planner, "_planned_claim", check_first)
    simulator, noisy = simulator_for(game), game.player("planner", weights={"noise": 0.1})
    batch = simulator.batch(new_match(game, 4).rules, [[noisy] * 4], 1, range(3))
    simulator.play(batch, interpreted=True)
    assert np.count_nonzero(checked) > 100


def test_every_extra_card_helps():
    """No size of the dealt hand may tip the choice of the opening tickets."""
    shares = [
        play(GAME, ["planner"] * 2, 6000, extra_cards=[0, cards]).seats["win"][:, 1].mean()
        for cards in range(7)
    ]
    assert shares == sorted(shares)
