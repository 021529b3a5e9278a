"""How the planner looks ahead. Each position is played with and without the weight at issue."""

from balance.games.oregon.records import GROUPS, HARBOR
from tests.games.oregon.positions import buildings, cards, farmers, give, position
from tests.games.oregon.test_bots import choose, placement

NO_HOPES = {"promise": 0, "foresight": 0}
LOTS = range(4)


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
