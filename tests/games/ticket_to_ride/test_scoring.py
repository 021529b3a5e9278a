import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.engine import NOBODY
from balance.games.ticket_to_ride import GAME, scoring
from balance.games.ticket_to_ride.rules import place_trains
from tests.games.ticket_to_ride.positions import hold, own, table
from tests.helpers import play

TWELVE = ["Helena–Seattle", "Duluth–Helena"]


def longest(match, seat=0):
    return scoring.longest_path(match.state, match.rules, seat)


def longest_by_trying_everything(routes):
    def onward(city, unused):
        ways = [(r, r[0] + r[1] - city) for r in unused if city in r[:2]]
        return max((r[2] + onward(there, unused - {r}) for r, there in ways), default=0)

    return max((onward(city, frozenset(routes)) for r in routes for city in r[:2]), default=0)


@pytest.mark.parametrize(
    ("routes", "length"),
    [
        ([], 0),
        (["Atlanta–Nashville", *TWELVE], 12),
        (["Atlanta–Nashville", "Nashville–Pittsburgh", "Nashville–Raleigh"], 7),
        (
            [
                "Denver–Santa Fe",
                "Phoenix–Santa Fe",
                "Denver–Phoenix",
                "Denver–Helena",
                "Denver–Omaha",
            ],
            18,
        ),
        (["Atlanta–Raleigh", "Charleston–Raleigh", "Atlanta–Charleston"], 6),
    ],
)
def test_longest_path(routes, length):
    match = table()
    own(match, 0, *routes)
    assert longest(match) == length


@settings(max_examples=200)
@given(st.randoms(use_true_random=False), st.integers(1, 16))
def test_longest_path_against_trying_everything(random, count):
    match = table(trains=250)
    routes, owned = match.setup.facts["routes"], {}
    cities = {random.randrange(36), random.randrange(36)}
    for _ in range(count):
        near = [i for i, r in enumerate(routes) if cities & {*r[:2]} and tuple(r[:2]) not in owned]
        route = random.choice(near)
        place_trains(match.state, match.rules, 0, route)
        owned[tuple(routes[route][:2])] = tuple(routes[route][:3])
        cities |= {*routes[route][:2]}
    assert longest(match) == longest_by_trying_everything(owned.values())


def test_a_search_out_of_steps_is_flagged(monkeypatch):
    match = table()
    own(match, 0, "Atlanta–Raleigh", "Charleston–Raleigh", "Atlanta–Charleston")
    own(match, 0, "Atlanta–Nashville", "Raleigh–Washington", "Charleston–Miami")
    assert (longest(match), match.state.path_search_cut) == (10, False)
    monkeypatch.setattr("balance.games.ticket_to_ride.longest.PATH_STEPS", 1)
    assert (longest(match) < 10, match.state.path_search_cut) == (True, True)


@pytest.mark.parametrize(
    ("first", "second", "bonuses"),
    [
        (TWELVE, ["Atlanta–Miami"], [10, 0]),
        (["Helena–Seattle"], ["Duluth–Helena"], [10, 10]),
        ([], [], [0, 0]),
    ],
)
def test_longest_path_bonus(first, second, bonuses):
    match = table()
    own(match, 0, *first)
    own(match, 1, *second)
    match.score()
    assert match.state.path_points[:2].tolist() == bonuses


def test_tickets_count_for_or_against_and_only_over_own_routes():
    match = table()
    own(match, 0, "Denver–Santa Fe", "El Paso–Santa Fe", "Dallas–Houston")
    own(match, 1, "Dallas–Oklahoma City", "Kansas City–Oklahoma City")
    hold(match, 0, "Denver–El Paso", "Houston–Kansas City")
    match.score()
    assert match.state.score[:2].tolist() == [5 + 4 - 5 + 10, 4 + 10]


def test_a_tie_goes_to_more_completed_tickets():
    match = table(longest_path_bonus=0)
    own(match, 0, "Denver–Santa Fe", "El Paso–Santa Fe")
    own(match, 0, "Dallas–Houston", "Dallas–Oklahoma City", "Kansas City–Oklahoma City")
    hold(match, 0, "Denver–El Paso", "Houston–Kansas City")
    own(match, 1, "Calgary–Helena", "Helena–Salt Lake City")
    hold(match, 1, "Calgary–Salt Lake City", "Atlanta–New York", "Chicago–New Orleans")
    match.state.route_points[1] += 13
    match.score()
    assert (match.state.score[:2].tolist(), match.ranks()) == ([18, 18], [1, 2])


@pytest.mark.parametrize(
    ("second", "points", "ranks"), [("Atlanta–Miami", 15, [1, 2]), ("Duluth–Helena", 0, [1, 1])]
)
def test_then_to_the_longest_path_and_then_it_is_shared(second, points, ranks):
    match = table()
    own(match, 0, "Helena–Seattle")
    own(match, 1, second)
    match.state.route_points[1] += points
    match.score()
    assert (match.state.score[:2].tolist(), match.ranks()) == ([25, 25], ranks)


@pytest.mark.parametrize("bot", ["random", "planner"])
def test_compiled_measures_match_the_final_board(bot):
    for deal in range(12):
        batch = play(GAME, [bot] * 3, range(deal, deal + 1))
        state, rules, tallies = batch.work.state, batch.rules[0], batch.tallies[deal]
        owners = state.owner[:100].tolist()
        assert tallies["route_claimed"][:100].tolist() == [[o != NOBODY, 1] for o in owners]
        for seat, row in enumerate(batch.seats[0]):
            mine = [r for r in range(100) if owners[r] == seat]
            routes = [(*rules.route_ends[r].tolist(), rules.route_length[r]) for r in mine]
            assert row["longest_path"] == longest_by_trying_everything(routes)
            assert row["route_points"] == sum([0, 1, 2, 4, 7, 10, 15][r[2]] for r in routes)
            held = state.held[seat, : state.held_count[seat]].tolist()
            made = [t for t in held if joined(routes, *rules.ticket_ends[t].tolist())]
            assert row["ticket_points"] == sum(rules.ticket_points[t] for t in made)
            for ticket in held:
                assert tallies["ticket_kept"][ticket].tolist() == [1, 1]
                assert tallies["ticket_completed"][ticket].tolist() == [ticket in made, 1]
                assert tallies["ticket_win"][ticket].tolist() == [row["win"], 1]
        assert tallies["ticket_kept"][:, 0].sum() == state.held_count.sum()
        assert tallies["ticket_kept_when_dealt"].sum(axis=0).tolist() == [
            state.kept_at_start.sum(),
            9,
        ]


def joined(routes, start, goal):
    reached = {start}
    for _ in routes:
        reached |= {city for route in routes if reached & {*route[:2]} for city in route[:2]}
    return goal in reached
