"""Oregon's scoring, by hand and against a slow twin."""

from collections import Counter

import numpy as np
import pytest

from balance.engine import detail_of, kind_of
from balance.games.oregon import GAME
from balance.games.oregon.records import (
    BUILDING_KEYS,
    COAL,
    GOLD,
    ORE_RAN_OUT,
    PLACE,
    STARTING,
)
from tests.games.oregon.positions import buildings, farmers, place, position, stream
from tests.helpers import new_match, play

# For each building: a site, two cells around it (by a side and by a corner), and one too far away
PLACES = dict.fromkeys(BUILDING_KEYS, ("F8", "F7", "G9", "F10"))
PLACES |= dict.fromkeys(("coal", "gold"), ("K3", "K2", "J4", "K5"))
PLACES |= {"harbor": ("F3", "G3", "G2", "H3"), "station": ("H2", "G2", "I3", "J2")}
# Points, coal tiles, gold tiles, joker, extra turn
PAY = {
    "post": [3, 0, 0, 0, 0],
    "harbor": [4, 0, 0, 0, 0],
    "coal": [0, 1, 0, 0, 0],
    "gold": [0, 0, 1, 0, 0],
    "store": [1, 0, 0, 1, 0],
    "station": [1, 0, 0, 0, 1],
}


def holdings(match, seat):
    state = match.state
    return [
        state.score[seat],
        *state.tiles_held[seat],
        state.has_joker[seat],
        state.has_extra[seat],
    ]


@pytest.mark.parametrize("building", PAY)
@pytest.mark.parametrize("where", [1, 2, 3])
def test_a_farmer_is_paid_by_the_buildings_around_it(building, where):
    match = position()
    buildings(match, **{building: PLACES[building][0]})
    place(match, PLACES[building][where])
    assert holdings(match, 0) == (PAY[building] if where < 3 else [0] * 5)
    assert holdings(match, 1) == [0] * 5


@pytest.mark.parametrize("building", PAY)
def test_a_building_pays_everyones_farmers(building):
    match = position(3)
    site, side, corner, far = PLACES[building]
    farmers(match, 1, f"{side} {corner}")
    farmers(match, 2, far)
    place(match, site, building)
    assert holdings(match, 1) == [2 * pay for pay in PAY[building][:3]] + PAY[building][3:]
    assert holdings(match, 0) == holdings(match, 2) == [0] * 5


def test_several_buildings_pay_one_farmer_and_not_its_neighbours_again():
    match = position(**{"points.post": 10})
    buildings(match, post="G2 G3", harbor="F4", station="H4")
    farmers(match, 1, "F2")
    place(match, "F3")
    assert match.state.score[:2].tolist() == [24, 0]


def test_the_board_does_not_wrap_around():
    match = position()
    buildings(match, post="O4")
    farmers(match, 0, "O5 N5")
    place(match, "A6")
    place(match, "A5")
    assert match.state.score[0] == 0


@pytest.mark.parametrize(("cap", "points"), [(8, 4), (3, 3)])
def test_a_church_counts_all_farmers_around_it(cap, points):
    match = position(church_cap=cap)
    buildings(match, church="F8")
    farmers(match, 0, "E7")
    farmers(match, 1, "G7 G9 H9")
    place(match, "E9")
    assert match.state.score[:2].tolist() == [points, 0]


def test_a_new_church_pays_each_farmer_for_all():
    match = position()
    farmers(match, 0, "E7 G7 E9 G9 F7")
    farmers(match, 1, "E8 G8 F9")
    match.state.score[:] = 0
    place(match, "F8", "church")
    assert match.state.score[:2].tolist() == [40, 24]


@pytest.mark.parametrize(
    ("own", "others", "new", "points"),
    [
        ("E8 F8", "", "G8", 5),
        ("E8 F8", "", "F9", 5),
        ("E8 G8", "", "F8", 5),
        ("D8 E8 G8 H8", "", "F8", 5),  # two pairs
        ("E8", "", "F8", 0),
        ("E8 F8", "", "G9", 0),  # by a corner
        ("E8", "F8", "G8", 0),
        ("E8 F8 G8", "", "H8", 0),  # an extension
        ("C8 D8 E8 G8 H8", "", "F8", 0),  # a pair joins a group
        ("C8 D8 E8 G8 H8 I8", "", "F8", 0),
        ("C8 D8 E8 G7 H7", "", "F7", 5),  # a second group, touching the first by a corner
    ],
)
def test_groups(own, others, new, points):
    match = position()
    farmers(match, 0, own)
    farmers(match, 1, others)
    before = match.state.score[0]
    place(match, new)
    assert match.state.score[0] - before == points


@pytest.mark.parametrize(("size", "points"), [(4, 7), (5, 0)])
def test_a_chain_touched_twice_counts_once(size, points):
    match = position(group_size=size, group_points=7)
    farmers(match, 0, "E8 F8 F9")
    place(match, "E9")
    assert match.state.score[0] == points


def test_scarce_gold_goes_clockwise_from_the_builder():
    match = position(3, gold=[5], tiles_per_value=3)
    for seat, names in enumerate(("J2 J4", "K2 L3", "J3 L2")):
        farmers(match, seat, names)
    match.state.seat = 2
    place(match, "K3", "gold")
    assert match.state.points[:3, GOLD].tolist() == [5, 0, 10]
    assert match.state.arose[ORE_RAN_OUT]


def test_coal_and_gold_count_only_at_the_end():
    match = position(coal=[2], gold=[5])
    buildings(match, coal="K3", gold="K4", post="J2")
    place(match, "J3")
    assert (match.state.score[0], GAME.standing(match.state, match.rules, 0)) == (3, 10)
    match.score()
    assert match.state.score[0] == 10


@pytest.mark.parametrize(
    ("second", "points", "ranks"), [("O1 O3", 0, [2, 1]), ("O1", 0, [1, 1]), ("O1 O3", 1, [1, 2])]
)
def test_a_tie_goes_to_more_farmers_or_is_shared(second, points, ranks):
    match = position(start_points=[points, 0])
    farmers(match, 0, "A1")
    farmers(match, 1, second)
    match.score()
    assert match.ranks() == ranks


def test_a_redeal_changes_only_what_the_seat_cannot_see():
    match = new_match(GAME, 3)
    match.play(*play(GAME, ["miner"] * 3, 1, traced=True).moves[:-25])
    state, twins = match.state, []
    for number in range(8):
        twins.append(state.copy())
        with np.errstate(over="ignore"):
            GAME.redeal(twins[-1], match.rules, 0, stream(number))
    for name in ("landscape_hand", "building_hand", "points"):
        seen = [getattr(twin, name).tolist() for twin in twins]
        assert all(rows[0] == getattr(state, name)[0].tolist() for rows in seen)
        assert any(rows[1:] != seen[0][1:] for rows in seen)
    assert all(np.array_equal(twin.score, state.score) for twin in twins)
    assert all(twin.building_hand[1].sum() == state.building_hand[1].sum() for twin in twins)


@pytest.mark.parametrize(
    ("field", "index", "broken"),
    [
        ("stack", 0, "every building"),
        ("ore_pile", (1, 0), "every coal"),
        ("settled", 1, "farmers"),
        ("free", 0, "a cell"),
        ("score", 0, "track"),
    ],
)
def test_the_audit_notices_a_lost_piece(field, index, broken):
    match = new_match(GAME, 2)
    assert GAME.audit(match.state, match.rules) == 0
    getattr(match.state, field)[index] -= 1
    assert broken in GAME.invariants[GAME.audit(match.state, match.rules) - 1]


def slow_scores(placements, group_size):
    """Points, or tiles for mines, by (seat, source). A piece is a seat or a building's name."""
    board, totals, scored = {}, Counter(), set()

    def around(x, y):
        return [p for p in board if p != (x, y) and max(abs(p[0] - x), abs(p[1] - y)) == 1]

    def is_farmer(place):
        return isinstance(board[place], int)

    for new, piece in placements:
        board[new] = piece
        for other in around(*new):
            if is_farmer(new) != is_farmer(other):
                farmer, site = (new, other) if is_farmer(new) else (other, new)
                church = sum(map(is_farmer, around(*site)))
                pay = {"post": 3, "harbor": 4, "church": church}.get(board[site], 1)
                totals[board[farmer], board[site]] += pay
        if is_farmer(new):
            group, own = {new}, [place for place in board if board[place] == piece]
            for _ in own:
                group |= {p for p in own for q in group if abs(p[0] - q[0]) + abs(p[1] - q[1]) == 1}
            if len(group) >= group_size:
                totals[piece, "group"] += 0 if group & scored else 5
                scored |= group
    return totals


@pytest.mark.parametrize("deal", range(12))
def test_whole_games_against_the_slow_twin(deal):
    bots = ["settler", "greedy", "builder", "planner"][: 2 + deal % 3]
    settings = {"group_size": 2 + deal % 4, "tiles_per_value": 40, "coal": [1], "gold": [1]}
    batch = play(GAME, bots, range(deal, deal + 1), traced=True, **settings)
    match, placements = new_match(GAME, len(bots), deal, **settings), []
    for move in batch.moves:
        state = match.state
        if kind_of(move) == PLACE:
            piece = (
                state.start_tile[state.seat] if state.stage == STARTING else state.played_building
            )
            placements.append(
                (divmod(detail_of(move), 15), BUILDING_KEYS[piece] if piece >= 0 else state.seat)
            )
        match.play(move)
    totals = slow_scores(placements, settings["group_size"])
    for seat, row in enumerate(batch.seats[0]):
        for source in (*BUILDING_KEYS, "group"):
            assert row[f"{source}_points"] == totals[seat, source]
        assert row["coal_tiles"] == match.state.points[seat, COAL]
        assert row["score"] == sum(points for (who, _), points in totals.items() if who == seat)
