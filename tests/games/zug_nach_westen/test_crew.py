"""The opening, the crew's move, and its work on tiles."""

import pytest

from balance.engine import kind_of
from balance.games.zug_nach_westen import GAME
from balance.games.zug_nach_westen import records as r
from tests.games.zug_nach_westen.positions import Position, mask
from tests.helpers import new_match


def test_the_opening_goes_round_until_three_rings_lie_face_up():
    match = new_match(GAME, 3)
    state, rules, seats = match.state, match.rules, []
    assert len(match.legal_moves()) == 3  # Chicago's neighbours
    while state.phase == r.OPENING:
        seats.append(state.seat)
        match.play(match.legal_moves()[0])
        assert {kind_of(move) for move in match.legal_moves()} == {r.LAY}
        match.play(match.legal_moves()[0])
    assert seats == [0, 1, 2] * 6 + [0]
    for cell in set(range(rules.cells)) - {rules.kansas_city}:
        assert (state.face[cell] != r.HIDDEN) == (rules.from_start[cell] <= 3)
    assert (state.seat, state.rounds, state.turns, state.stage) == (0, 1, 0, r.WALKING)


def test_a_wide_opening_leaves_the_river_hidden():
    match = new_match(GAME, 2, opening_radius=6, columns=9)
    while match.state.phase == r.OPENING:
        match.play(match.legal_moves()[0])
    assert not any(match.state.face[cell] for cell in match.state.river[:8])


def test_the_crew_uses_its_whole_roll_with_one_bend():
    position = Position()
    ring = {"C8", "C9", "D7", "D9", "E8", "E9"}
    assert position.landings("D8", 1) == ring
    assert len(position.landings("D8", 2)) == 18  # a sharp bend comes back to the first ring
    assert ring < position.landings("D8", 2)
    assert not (ring | {"D8", "D10"}) & position.landings("D8", 3)
    assert {"D5", "D11", "C7"} < position.landings("D8", 3)


def test_the_crew_passes_foreign_pieces_but_lands_only_with_its_own():
    position = Position(3)
    position.lay("D9 D10 C9", "03")
    position.post(1, "D7")
    position.park(2, "D9", "03")
    position.park(0, "C9", "03")
    assert position.landings("D8", 1) == {"C8", "C9", "E8", "E9"}
    assert {"D6", "D10"} < position.landings("D8", 2)


def test_stations_take_any_number_of_crews_and_are_never_turned_or_swapped():
    for station in ("D12", "E1"):
        position = Position()
        position.stock("02")
        position.post(1, station)
        position.land(station, 6)
        assert position.state.stage == r.DRIVING


def test_a_crew_with_no_landing_stays_and_the_locomotive_still_moves():
    position = Position(isolated_tile="illegal")
    position.lay("D11", "03")
    position.roll("A3", 1)
    assert position.match.legal_moves() == [r.CREW_STAYS]
    position.play(r.CREW_STAYS)
    assert position.names[position.state.crew[0]] == "A3"
    assert position.details(r.DRIVE)


def test_an_isolated_tile_stays_hidden_and_cannot_be_swapped():
    position = Position()
    position.stock("02")
    position.lay("D6", "water")
    position.land("D7", 6)
    assert position.state.stage == r.DRIVING
    assert position.state.face[position.cell("D7")] == r.HIDDEN


@pytest.mark.parametrize(
    ("name", "reading"), [("E2", "stays-hidden"), ("C11", "illegal"), ("A2", "revealed")]
)
def test_other_tiles_must_be_revealed(name, reading):
    position = Position(isolated_tile=reading)
    position.lay("D11", "03")  # touches C11, though no track points there
    position.land(name)
    assert {kind_of(move) for move in position.match.legal_moves()} == {r.LAY}


def test_a_revealed_tile_continues_a_line():
    position = Position()
    position.hide("D11", "02")
    position.land("D11")
    assert position.faces(r.LAY) == ["02", "04"]


def test_one_of_several_lines_is_enough():
    position = Position()
    position.lay("D10", "03")
    position.hide("D11", "01")
    position.land("D11")
    assert position.faces(r.LAY) == ["01", "05", "23", "34"]


def test_with_no_line_to_continue_any_rotation_goes():
    position = Position()
    position.lay("D11", "03")
    position.land("C11")
    assert position.faces(r.LAY) == ["03", "14", "25"]


def test_a_turn_continues_a_line_but_a_tile_may_be_left_as_it_lies():
    position = Position()
    position.lay("D11", "02", 1)
    position.land("D11")
    assert position.faces(r.TURN) == ["02", "04"]
    position.play(r.LEAVE_TILE)
    assert position.tracks(position.state.face[position.cell("D11")]) == "13"


def test_tiles_are_never_mirrored():
    position = Position()
    position.hide("D11", "02 03")
    position.land("D11")
    assert position.faces(r.LAY) == ["02 03", "03 35", "04 14"]


def test_the_locomotive_turns_with_its_tile_even_if_the_tile_looks_the_same():
    position = Position()
    position.lay("D11", "03 14 25")
    position.park(0, "D11", "03")
    position.land("D11")
    assert len(position.details(r.TURN)) == 2
    position.play(r.TURN, position.details(r.TURN)[0])
    assert position.state.track[0] == mask("14")


@pytest.mark.parametrize(
    ("pattern", "faces"),
    [("straight bridge", ["03", "14"]), ("curved bridge", ["01", "34"]), ("water", [""])],
)
def test_track_ends_on_the_river_face_land(pattern, faces):
    position = Position(isolated_tile="revealed")
    position.hide("D6", pattern)  # the river comes from the north-west and goes south-east
    position.land("D6")
    assert position.faces(r.LAY) == faces


def test_a_bridge_does_not_lead_off_the_board():
    position = Position(isolated_tile="revealed")
    position.hide("A5", "straight bridge")
    position.land("A5")
    assert position.faces(r.LAY) == ["03"]


@pytest.mark.parametrize(("pattern", "faces"), [("curved bridge", 1), ("peninsula", 2)])
def test_only_the_peninsula_need_not_continue_a_line(pattern, faces):
    position = Position()
    position.lay("D7", "03")
    position.hide("D6", pattern)
    position.land("D6")
    assert len(position.faces(r.LAY)) == faces


def test_a_six_swaps_the_revealed_tile_with_the_reserve():
    position = Position()
    position.stock("02", "straight bridge")
    position.land("D11", 6)
    assert position.faces(r.SWAP) == ["02", "04"]
    position.work(r.SWAP, "04")
    reserve = {name for at, name in enumerate(position.patterns) if position.state.reserve[at]}
    assert reserve == {"03", "straight bridge"}
    assert (position.state.swaps[0], position.state.stage) == (1, r.DRIVING)


def test_the_river_takes_only_river_tiles():
    position = Position()
    position.stock("02", "straight bridge")
    position.lay("D7", "03")
    position.lay("D6", "water")
    position.land("D6", 6)
    assert position.faces(r.SWAP) == ["03"]


@pytest.mark.parametrize(
    ("swap_roll", "pips", "parked", "allowed"),
    [(6, 6, False, True), (6, 5, False, False), (6, 6, True, False), (2, 2, False, True)]
    + [(swap_roll, 6, False, False) for swap_roll in (0, 2)],
)
def test_a_swap_needs_its_roll_and_no_locomotive(swap_roll, pips, parked, allowed):
    position = Position(swap_roll=swap_roll)
    position.stock("02")
    position.lay("D11", "03")
    if parked:
        position.park(0, "D11", "03")
    position.land("D11", pips)
    assert bool(position.details(r.SWAP)) == allowed


def test_by_default_a_crew_lands_only_where_it_can_reveal():
    position = Position(isolated_tile=GAME.parameters.resolve({}).isolated_tile)
    position.lay("C9", "03")
    position.lay("A5", "water")
    assert position.landings("B7", 1) == {"B8", "C8"}
