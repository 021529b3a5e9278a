"""Locomotives, the river crossing and the end."""

import random

import pytest

from balance.engine import CAPPED, kind_of
from balance.games.zug_nach_westen import GAME
from balance.games.zug_nach_westen import records as r
from balance.games.zug_nach_westen.boards import step
from balance.games.zug_nach_westen.rules import standing
from balance.games.zug_nach_westen.tiles import ALL_TRACKS
from tests.games.zug_nach_westen.positions import Position, mask
from tests.helpers import new_match


def line(players=2, **settings):
    """Straight track from Chicago to the river."""
    position = Position(players, **settings)
    position.lay("D11 D10 D9 D8 D7", "03")
    return position


def test_a_locomotive_goes_any_distance_but_jumps_no_gap():
    position = line()
    position.lay("D9", "03", 1)
    assert position.stops() == ["D10:03", "D11:03"]
    assert r.WAIT in position.match.legal_moves()


def test_it_may_set_off_either_way_but_not_run_through_chicago():
    position = line()
    position.lay("C12", "03", 2)
    position.park(0, "D9", "03")
    assert position.stops() == ["D10:03", "D11:03", "D12:234", "D7:03", "D8:03"]


def test_a_switch_offers_both_branches_from_its_stem():
    position = Position()
    position.lay("D11", "02 03")
    assert position.stops() == ["D11:02", "D11:03"]


def test_no_move_goes_from_branch_to_branch():
    position = Position()
    position.lay("D11", "02 03", 3)  # its stem points west
    position.lay("E12", "03", 2)
    position.lay("D10", "03")
    assert position.stops() == ["D10:03", "D11:03"]
    position.park(0, "D10", "03")
    assert "E12:25" in position.stops()


def test_a_foreign_crew_blocks_its_whole_tile_and_its_own_does_not():
    position = line()
    position.post(0, "D11")
    position.post(1, "D9")
    assert position.stops() == ["D10:03", "D11:03"]
    assert position.state.blocked_turns[0] == 1


@pytest.mark.parametrize(
    ("pattern", "track", "passes"),
    [("03", "03", False), ("02 03", "02", False), ("03 14", "14", True), ("01 03", "01", False)],
)
def test_a_foreign_locomotive_blocks_tracks_that_share_an_edge(pattern, track, passes):
    position = line()
    position.lay("D10", pattern)
    position.park(1, "D10", track)
    stops = position.stops()
    assert ("D7:03" in stops) == ("D10:03" in stops) == passes
    assert position.state.blocked_turns[0] == (not passes)


def test_a_piece_behind_the_locomotive_does_not_count_as_blocking():
    position = line()
    position.park(0, "D9", "03")
    position.post(1, "D10")
    assert position.stops() == ["D7:03", "D8:03"]
    assert position.state.blocked_turns[0] == 0


@pytest.mark.parametrize(
    ("pattern", "edges", "beyond"),
    [
        ("crossing", "0134", {"C11:14", "D9:03", "E10:14"}),
        ("turntable", "012345", {"C11:14", "D9:03", "E10:14", "C10:25", "E11:25"}),
    ],
)
def test_a_junction_leads_every_way_and_holds_one_locomotive(pattern, edges, beyond):
    position = Position()
    position.lay("D11 D9", "03")
    position.lay("C11 E10", "03", 1)
    position.lay("C10 E11", "03", 2)
    position.lay("D10", pattern)
    assert set(position.stops()) == {"D11:03", f"D10:{edges}", *beyond}
    position.drive("D10", edges)
    assert position.stops() == ["D11:03"]
    position.state.seat = 0
    assert set(position.stops()) == {"D11:03", "D12:234", *beyond}


def test_nobody_stops_on_a_curved_bridge():
    position = line()
    position.lay("D6", "curved bridge")
    position.lay("C7", "03", 1)
    stops = position.stops()
    assert "C7:14" in stops
    assert not any(stop.startswith("D6") for stop in stops)


@pytest.mark.parametrize("swapped", [False, True])
def test_a_bridge_crosses_the_river(swapped):
    position = line()
    position.lay("D5", "03")
    position.stock("straight bridge")
    position.hide("D6", "water" if swapped else "straight bridge")
    position.land("D6", 6)
    position.work(r.SWAP if swapped else r.LAY, "03")
    position.drive("D6", "03")
    assert position.state.crossing[0] == r.NOT_CROSSED
    position.idle()
    position.drive("D5", "03")
    assert position.state.crossing[0] == (r.BY_SWAPPED_BRIDGE if swapped else r.BY_BRIDGE)
    assert position.state.crossing_round[0] == 2


def test_the_peninsula_ferries_a_parked_locomotive():
    position = line()
    position.lay("D6", "peninsula")
    position.lay("D5", "03")
    assert "D5:03" not in position.stops()
    position.drive("D6", "01")
    position.idle()
    position.land("D6")
    assert position.faces(r.FERRY) == ["34"]
    position.work(r.FERRY, "34")
    position.drive("D5", "03")
    assert position.state.crossing[0] == r.BY_FERRY


def test_parking_on_a_peninsula_beyond_a_bridge_is_no_ferry():
    position = line()
    position.lay("D6", "straight bridge")
    position.lay("D5 E6", "turntable")
    position.lay("E7", "peninsula", 3)
    position.drive("E7", "34")
    position.idle()
    position.drive("E6", "012345")
    assert (position.state.crossing[0], position.state.crossing_round[0]) == (r.BY_BRIDGE, 1)


def test_no_ferry_where_the_far_bank_offers_one_edge():
    position = Position(river="A6 B5 C6 D6 E6 F6 G7 H7")  # D6 has only D5 to its west
    position.lay("D6", "peninsula")
    position.park(0, "D6", "01")
    position.land("D6")
    assert position.faces(r.FERRY) == ["05"]


def test_the_way_is_kept_until_the_locomotive_returns_to_chicago():
    position = line()
    position.drive("D10", "03")
    position.idle()
    position.drive("D8", "03")
    way = position.state.way_tracks[0]
    passed = {position.names[cell]: bits for cell, bits in enumerate(way) if bits}
    assert passed == dict.fromkeys(["D9", "D10", "D11"], 1 << ALL_TRACKS.index((0, 3)))
    assert position.patterns[position.state.way_pattern[0, position.cell("D8")]] == "03"
    position.idle()
    position.drive("D12", "234")
    assert not way.any()


def near_the_goal(**settings):
    position = Position(3, **settings)
    position.lay("E2 E3", "03")
    position.lay("D1", "03", 1)
    position.park(0, "E3", "03")
    position.park(1, "D1", "14")
    position.post(2, "E1")
    position.drive("E1", "501")
    return position


def test_the_first_arrival_ends_the_game():
    position = near_the_goal()
    assert position.state.over
    position.match.score()
    assert list(position.state.score[:3]) == [0, 0, -11]
    assert position.match.ranks() == [1, 2, 3]


def test_with_finish_round_arrivals_share_the_win():
    position = near_the_goal(finish_round=True)
    position.drive("E1", "501")
    assert not position.state.over
    position.idle()
    assert (position.state.over, position.state.rounds, position.state.turns) == (True, 1, 3)
    position.match.score()
    assert position.match.ranks() == [1, 1, 3]


def test_the_cap_comes_after_the_last_round():
    position = Position(max_rounds=2)
    for _ in range(4):
        position.idle()
    assert (position.state.over, position.state.end, position.state.rounds) == (True, CAPPED, 2)


def test_the_nearer_locomotive_leads_and_the_river_counts():
    position = Position(3)
    position.park(0, "C7", "03")
    position.park(1, "H6", "03")
    leads = [standing(position.state, position.rules, seat) for seat in range(3)]
    assert (
        position.rules.to_goal[position.cell("C7")] == position.rules.to_goal[position.cell("H6")]
    )
    assert leads[1] > leads[0] > leads[2]


def walks(**settings):
    """Who rolls what in three rounds, and whether the locomotive may move after it."""
    match, seen = new_match(GAME, 2, opening_radius=0, max_rounds=3, **settings), []
    while not match.state.over:
        state, move = match.state, match.legal_moves()[0]
        if state.stage == r.WALKING:
            seen.append([state.seat, state.rounds, state.roll, False])
        seen[-1][3] |= kind_of(move) == r.WAIT
        match.play(move)
    return seen


def test_a_head_start_moves_only_the_crew_and_leaves_the_dice_alone():
    seen = walks(head_start=[1, 2])
    assert [(seat, drives) for seat, _, _, drives in seen[:3]] == [(0, 0), (1, 0), (1, 0)]
    assert seen[3:] == walks()


def test_a_late_start_sits_rounds_out():
    assert [tuple(walk[:2]) for walk in walks(late_start=[2, 1])] == [(1, 2), (0, 3), (1, 3)]


def slow_stops(position):
    """Follow every track from every track, as a finger would."""
    state, rules = position.state, position.rules
    places = [tuple(place) for place in position.match.setup.facts["places"]]
    rivals = range(1, rules.players)
    start = state.locomotive[0], state.track[0]
    stops, seen = set(), set()
    todo = [(start[0], edge) for edge in range(6) if r.has(start[1], edge)]
    while todo:
        leaving = todo.pop()
        place, entry = step(places[leaving[0]], leaving[1]), (leaving[1] + 3) % 6
        if leaving in seen or place not in places:
            continue
        seen.add(leaving)
        cell = places.index(place)
        name = position.patterns[r.pattern_of(state.face[cell])]
        tracks = position.tracks(state.face[cell]).split()
        if station := {"Chicago": "234", "Kansas City": "015"}.get(name):
            stops |= {(cell, mask(station))} if str(entry) in station else set()
        if any(state.crew[rival] == cell for rival in rivals):
            continue
        taken = [state.track[rival] for rival in rivals if state.locomotive[rival] == cell]
        for track in tracks:
            if str(entry) in track and not any(mask(track) & other for other in taken):
                todo.append((cell, int(track.replace(str(entry), ""))))
                if name != "curved bridge":
                    junction = name in ("crossing", "turntable")
                    stops.add((cell, mask("".join(tracks) if junction else track)))
    return stops - {start}


def test_the_reach_agrees_with_its_slow_twin():
    position, lot, sizes = Position(4), random.Random(1), []
    names = [*position.patterns[r.WATER :], *["turntable", "crossing"] * 8]
    cells = [name for name in position.names if name not in ("D12", "E1")]
    for _ in range(40):
        for name in cells:
            position.lay(name, lot.choice(names), lot.randrange(6))
        for _ in range(5):
            for seat, name in enumerate(lot.sample(cells, 4)):
                face = position.state.face[position.cell(name)]
                tracks = position.tracks(face).split() or ["03"]
                whole = position.rules.is_one_stop[r.pattern_of(face)]
                position.park(seat, name, "".join(tracks) if whole else lot.choice(tracks))
                position.post(seat, lot.choice([other for other in cells if other != name]))
            position.stops()
            found = [(r.stop_cell(stop), r.stop_track(stop)) for stop in position.details(r.DRIVE)]
            assert sorted(found) == sorted(slow_stops(position))
            sizes.append(len(found))
    assert sum(size > 20 for size in sizes) > 30
