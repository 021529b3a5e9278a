"""How the planner looks ahead. Each position is played with and without the weight at issue."""

import pytest

from balance.engine import kind_of
from balance.games.oregon.records import BUILDING, FARMER, GROUPS, HARBOR
from tests.games.oregon.positions import block, buildings, cards, farmers, give, position
from tests.games.oregon.test_bots import choose, placement

NO_HOPES = {"promise": 0, "foresight": 0}
LOTS = range(10)


def with_extra_turn(hand, last_round=False):
    match = position()
    match.state.has_extra[0] = True
    if last_round:
        match.state.ender = 1
    give(match, hand)
    return match


def after_turn(match, **weights):
    while match.state.seat == 0:
        match.play(choose(match, **weights))
    return match.state


def cells(set_up, **weights):
    """All that it chooses, as the lots fall."""
    return {placement(set_up(), whim=whim, **weights) for whim in LOTS}


def test_it_settles_where_it_can_build_in_the_extra_turn():
    def points(**weights):
        match = with_extra_turn("wagon wagon wagon harbor", last_round=True)
        buildings(match, station="A3")  # lures a farmer to A2, away from the water
        farmers(match, 1, "B2")
        return after_turn(match, **weights).points[0, HARBOR]

    assert points() == 4
    assert points(breadth=0) == 0


def test_it_makes_a_pair_that_the_extra_turn_completes():
    def groups(**weights):
        match = with_extra_turn("wagon wagon wagon wagon", last_round=True)
        farmers(match, 0, "D1")
        buildings(match, station="A3")
        return after_turn(match, **weights).points[0, GROUPS]

    assert groups() == 5
    assert groups(breadth=0) == 0


def test_it_keeps_the_cards_that_the_extra_turn_needs():
    def plays(**weights):
        match = with_extra_turn("wagon buffalo settler post", last_round=True)
        farmers(match, 0, "C1 E1 C2 D2 E2")  # around D1, which wagon or buffalo reaches
        buildings(match, harbor="F4")  # by G3 and G4, which take buffalo and settler
        farmers(match, 1, "G5 F5 F3")
        return {choose(match, whim=whim, **weights) for whim in LOTS}

    assert plays() <= {cards("wagon post"), cards("buffalo settler")}
    assert cards("buffalo post") in plays(breadth=0)


def test_it_saves_the_station_for_the_extra_turn_to_regain_the_marker():
    def has_marker(**weights):
        match = with_extra_turn("wagon settler eagle eagle")
        buildings(match, station="H1", post="G3 K6")
        return after_turn(match, **NO_HOPES, **weights).has_extra[0]

    assert has_marker()
    assert not has_marker(breadth=0)


def test_it_settles_where_its_building_card_would_pay_several_farmers():
    def set_up():
        match = position()
        farmers(match, 0, "A3 C3")
        give(match, "wagon wagon wagon post")
        match.play(cards("wagon"))
        return match

    plain = {**NO_HOPES, "huddle": 0, "pair_appeal": 0, "elbow_room": 0, "breadth": 20}
    assert cells(set_up, **plain) <= block("ABC", "2")
    assert cells(set_up, **plain, kept_card=0, kept_reach=0) & block("ABC", "1")


def test_it_builds_where_the_others_gain_no_rich_cell():
    def set_up():
        match = position()
        farmers(match, 0, "K1")
        buildings(match, gold="M1 N2", store="J1 J2 K2")
        farmers(match, 0, "F1")
        give(match, "wagon post post post")
        match.play(cards("wagon post"))
        return match

    rich = {"L1", "L2"}
    assert not cells(set_up, breadth=20) & rich
    assert cells(set_up, breadth=20, exposure=0) & rich


def test_it_gives_a_pair_room_to_grow():
    def set_up():
        match = position()
        farmers(match, 0, "K2")
        give(match, "wagon eagle")
        match.play(cards("wagon eagle"))
        return match

    assert cells(set_up, **NO_HOPES) == {"J2", "L2"}
    assert "K1" in cells(set_up, **NO_HOPES, elbow_room=0)


@pytest.mark.parametrize(("card", "hope"), [("church", "church_hope"), ("store", "store_hope")])
def test_hope_of_a_church_or_a_store_outweighs_a_point_now(card, hope):
    def set_up():
        match = position()
        buildings(match, station="I10")  # where green sites are few
        match.state.has_extra[0] = True
        give(match, f"settler campfire {card}")
        match.play(cards("settler campfire"))
        return match

    plain = {"promise": 0, "foresight": 2, "breadth": 0}
    assert cells(set_up, **plain) <= block("MNO", "56")
    assert not cells(set_up, **plain, **{hope: 0}) & block("MNO", "56")


def test_it_builds_more_readily_near_the_end():
    def piece(**weights):
        match = position(farmers=3)
        farmers(match, 0, "E1 G1")
        buildings(match, post="D1 D2")
        give(match, "wagon wagon wagon post")
        return kind_of(choose(match, **NO_HOPES, breadth=0, **weights))

    assert piece() == BUILDING
    assert piece(late_building=0) == FARMER
