"""What the planner knows beyond the points at hand.

Each position is played by `greedy`, and by `greedy` with the weights at issue.
"""

import pytest

from balance.engine import kind_of
from balance.games.oregon.records import (
    BUILDING,
    DRAW_BUILDING,
    DRAW_LANDSCAPE,
    DRAWING,
    FARMER,
    JOKER,
    STARTING,
)
from tests.games.oregon.positions import block, buildings, cards, farmers, give, position
from tests.games.oregon.test_bots import choose, placement

LOTS = range(4)
ONE_AHEAD = {"breadth": 8, "slack": 20, "kept_card": 0, "kept_reach": 0, "kept_line": 0}
ONE_AHEAD |= {"exposure": 0, "elbow_room": 0}


def cells(match, **weights):
    """All that it chooses for the cards played, as the lots fall."""
    return {placement(match, "greedy", whim=whim, **weights) for whim in LOTS}


def playing(played, kept=""):
    match = position()
    give(match, f"{played} {kept}")
    match.play(cards(played))
    return match


def test_it_takes_a_cell_that_pays_anyone_before_a_group_that_only_it_can_complete():
    match = playing("wagon settler")
    farmers(match, 0, "A7 A8")
    buildings(match, harbor="D5")
    assert cells(match) == {"A6"}
    assert cells(match, denial=1) <= {"C5", "C6"}


@pytest.mark.parametrize(("seat", "weight"), [(0, "sharing"), (1, "crowding")])
def test_it_settles_by_sites_that_farmers_already_border(seat, weight):
    match = playing("buffalo campfire")
    farmers(match, seat, "E7 F7 G7")
    plain = {"promise": 1, "sharing": 0, "crowding": 0}
    assert cells(match, **plain | {weight: 3}) <= {"E9", "F9"}
    assert not cells(match, **plain) & {"E9", "F9"}


def test_it_settles_on_open_ground():
    match = playing("wagon wagon")
    assert cells(match, open_ground=1) == {"B2"}


@pytest.mark.parametrize(("card", "hope"), [("church", "church_hope"), ("store", "store_hope")])
def test_hope_of_a_church_or_a_store_outweighs_a_point_now(card, hope):
    stacks = {f"buildings.{key}": 0 for key in ("post", "harbor", "coal", "gold", "station")}
    match = position(**stacks)
    buildings(match, station="I10")  # where green sites are few
    give(match, "settler campfire")
    match.play(cards("settler campfire"))
    plain = {"promise": 3, "church_hope": 0, "store_hope": 0}
    assert cells(match, **plain) <= block("H", ["9", "10"]) | {"I9"}
    assert not cells(match, **plain | {hope: 16}) & {"H10", "I9"}


def test_it_settles_next_to_the_best_site_for_its_building_card():
    match = playing("wagon wagon", "post")
    farmers(match, 0, "E1 E3")  # around D2
    assert cells(match, foresight=1) <= {"C1", "C2"}
    assert cells(match) - {"C1", "C2"}


def test_it_settles_where_its_building_card_would_pay_several_farmers():
    match = playing("wagon wagon", "post")
    farmers(match, 0, "E1 E3")
    plain = ONE_AHEAD | {"breadth": 12}
    assert cells(match, **plain | {"kept_card": 1}) <= {"C1", "C2"}
    assert cells(match, **plain) - {"C1", "C2"}


def test_it_gives_a_pair_room_to_grow():
    match = playing("wagon eagle")
    farmers(match, 0, "K2")
    plain = ONE_AHEAD | {"pair_appeal": 1}
    assert cells(match, **plain | {"elbow_room": 1}) <= {"J2", "L2"}
    assert any(placement(match, "greedy", whim=whim, **plain) == "K1" for whim in range(30))


def test_it_keeps_the_card_in_line_with_a_rich_cell():
    def plays(**weights):
        return {choose(match, "greedy", whim=whim, **ONE_AHEAD | weights) for whim in LOTS}

    match = position()
    give(match, "wagon buffalo post")
    farmers(match, 0, "C1 E1 C2 D2 E2")  # around D1, which wagon or buffalo reaches
    buildings(match, gold="N10 M10", post="O10")  # a rich cell in the bands of campfire alone
    buildings(match, harbor="K7 K5 K6")  # and one in those of settler and eagle
    buildings(match, store="A7", coal="B8 C8")
    assert plays(kept_line=1, cell_par=0, slack=2) == {cards("buffalo post")}
    assert cards("wagon post") in plays(slack=2)


@pytest.mark.parametrize(
    ("card", "hasty", "plain"), [("coal", BUILDING, FARMER), ("church", FARMER, BUILDING)]
)
def test_it_gets_rid_of_a_poor_card_and_saves_a_good_one(card, hasty, plain):
    match = position()
    give(match, f"wagon wagon wagon {card}")
    farmers(match, 0, "D1 F1")  # a church between them pays 4, and a coal mine beside one 2
    buildings(match, post="A3")
    assert kind_of(choose(match, "greedy", turnover=2)) == hasty
    assert kind_of(choose(match, "greedy")) == plain


def test_it_builds_more_readily_near_the_end():
    match = position(farmers=5)
    farmers(match, 0, "E1 G1")
    buildings(match, harbor="D2", post="D1")
    give(match, "wagon wagon wagon post")
    assert kind_of(choose(match, "greedy", late_building=5)) == BUILDING
    assert kind_of(choose(match, "greedy")) == FARMER


@pytest.mark.parametrize(("seat", "is_used"), [(0, True), (1, False)])
def test_it_spends_the_joker_when_a_later_seat_is_about_to_end_the_game(seat, is_used):
    match = position(farmers=4)
    farmers(match, 1 - seat, "A10 O8 O6")
    match.state.seat, match.state.has_joker[seat] = seat, True
    buildings(match, post="E1")
    give(match, "wagon wagon wagon", seat)
    move = choose(match, "greedy", joker_price=5, marker_horizon=1)
    assert (move == JOKER) == is_used


@pytest.mark.parametrize(
    ("held", "own", "deck"),
    [
        ("coal", "E7 F7 G7 E9 F9 G9", DRAW_BUILDING),
        ("harbor", "F2 G2 G3 G4 F4 E2", DRAW_LANDSCAPE),
        ("coal", "E7 F7", DRAW_LANDSCAPE),
    ],
)
def test_it_draws_a_second_building_card_for_a_site_that_the_first_cannot_use(held, own, deck):
    match = position()
    farmers(match, 0, own)
    give(match, f"wagon eagle {held}")
    match.state.stage = DRAWING
    assert choose(match) == deck


def test_its_start_tile_opens_cells_to_its_own_hand_and_few_to_the_others():
    match = position()
    match.state.stage, match.state.start_tile[0] = STARTING, 0
    give(match, "wagon campfire campfire")
    reached = block("MNO", "12") | block("ABCMNO", ["9", "10"])
    corners = {"A10", "O10"}
    assert {placement(match, whim=whim, promise=0, open_ground=0) for whim in LOTS} <= reached
    assert cells(match, start_shelter=1) <= corners
    assert cells(match) - corners
