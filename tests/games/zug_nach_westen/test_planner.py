"""The planner's choices in positions set up by hand, and its searches against slow twins."""

import heapq

import numpy as np
import pytest

from balance.engine import Stream, detail_of, kind_of
from balance.engine.vectors import SPAN
from balance.games.zug_nach_westen import GAME
from balance.games.zug_nach_westen import records as r
from balance.games.zug_nach_westen.bots.jobs import readiness
from balance.games.zug_nach_westen.bots.lanes import first_lane
from balance.games.zug_nach_westen.bots.mind import FAR, JOB, PlannerMind
from balance.games.zug_nach_westen.bots.planner import planner
from balance.games.zug_nach_westen.bots.ways import own_start, start_at
from balance.games.zug_nach_westen.bots.worths import most_work_is_worth, work_worth
from balance.games.zug_nach_westen.legal import add_work
from tests.games.zug_nach_westen.positions import Position
from tests.helpers import new_match, own_record, play


def bot_for(match, name="planner", **weights):
    return own_record(GAME, GAME.player(name, weights=weights), match.rules)


def decide(match, name="planner", **weights):
    """One decision with a blank mind, which is returned with the move."""
    bot, mind = bot_for(match, name, **weights), PlannerMind()
    moves = np.zeros(GAME.most_legal_moves, np.int64)
    with np.errstate(over="ignore"):
        return int(planner(match.state, match.rules, bot, mind, Stream(), moves)), mind


def take_turn(position, name="planner", **weights):
    kinds = []
    while position.state.seat == 0 and not position.state.over:
        move = decide(position.match, name, **weights)[0]
        position.match.play(move)
        kinds.append(kind_of(move))
    return kinds


def chosen_stop(position, **weights):
    position.stops()
    position.match.play(decide(position.match, **weights)[0])
    return position.names[position.state.locomotive[0]]


def test_the_planner_turns_the_last_tile_and_wins():
    position = Position()
    position.lay("E4 E2", "03")
    position.lay("E3", "03", 1)
    position.park(0, "E4", "03")
    position.roll("D3", 1)
    assert take_turn(position) == [r.MOVE_CREW, r.TURN, r.DRIVE]
    assert position.state.over


def test_the_planner_swaps_a_bridge_into_open_water():
    position = Position()
    position.lay("D11 D10 D9 D8 D7 D5", "03")
    position.lay("A5 B5 C6 D6 E7 F7 G8 H8", "water")
    position.state.unseen[: r.FIRST_LAND] = 0
    position.stock("straight bridge")
    position.roll("D12", 6)
    assert take_turn(position) == [r.MOVE_CREW, r.SWAP, r.DRIVE]
    assert position.state.crossing[0] == r.BY_SWAPPED_BRIDGE


def test_the_planner_stops_a_rival_whose_line_is_open():
    position = Position()
    position.lay("E4 E3 E2", "03")
    position.park(1, "E4", "03")
    position.roll("D3", 1)
    take_turn(position)
    assert not any(stop.startswith("E1:") for stop in position.stops())


@pytest.mark.parametrize(("name", "breaks"), [("planner", False), ("saboteur", True)])
def test_only_the_saboteur_turns_a_tile_against_a_distant_leader(name, breaks):
    position = Position()
    position.lay("E6 E5 E4", "03")
    position.lay("D4", "03", 1)
    position.park(1, "E6", "03")
    position.land("E4")
    assert (kind_of(decide(position.match, name)[0]) == r.TURN) == breaks


def test_the_planner_stands_on_an_open_line_that_no_turn_can_break():
    position = Position()
    position.lay("E4 E3 E2", "turntable")
    position.park(1, "E4", "012345")
    position.roll("D3", 1)
    assert position.names[detail_of(decide(position.match)[0])] == "E3"


@pytest.mark.parametrize(("thrift", "kind"), [(0, r.TURN), (1, r.LEAVE_TILE)])
def test_thrift_leaves_a_job_to_the_rival_in_front(thrift, kind):
    position = Position()
    position.lay("E6", "03")
    position.lay("E5", "03", 1)
    position.lay("A5 B5 C6 D6 F7 G8 H8", "water")
    position.lay("E7", "straight bridge")
    position.park(1, "E6", "03")
    position.land("E5")
    assert kind_of(decide(position.match, thrift=thrift, locomotive_price=0)[0]) == kind


@pytest.mark.parametrize(("rivalry", "kind"), [(0, r.LEAVE_TILE), (0.2, r.TURN)])
def test_rivalry_spoils_a_tile_that_only_the_rival_needs(rivalry, kind):
    position = Position()
    position.lay("D5 D4 F5", "03")
    position.lay("C4", "03", 2)
    position.park(0, "F5", "03")
    position.park(1, "D5", "03")
    position.land("D4")
    assert kind_of(decide(position.match, rivalry=rivalry, wariness=0)[0]) == kind


def test_wariness_leaves_the_last_job_but_one_to_the_rival_in_front():
    position = Position()
    position.lay("E5 E4", "03")
    position.lay("E3", "03", 1)
    position.park(1, "E4", "03")
    position.park(0, "E5", "03")
    position.land("E3")
    calm = {"thrift": 0, "locomotive_price": 0, "defence": 5}
    kinds = [kind_of(decide(position.match, wariness=part, **calm)[0]) for part in (0, 1)]
    assert kinds == [r.TURN, r.LEAVE_TILE]


def test_the_planner_parks_on_a_tile_that_a_rival_has_to_turn():
    stops = []
    for parking in (0, 1):
        position = Position()
        position.lay("E6 E5 E4", "03")
        position.lay("D5 F4 F3 F2", "turntable")
        position.park(0, "E6", "03")
        position.park(1, "D5", "012345")
        stops.append(chosen_stop(position, parking=parking))
    assert stops == ["E4", "E5"]


def test_the_planner_drives_onto_a_tile_that_must_be_turned_under_it():
    position = Position()
    position.lay("E4 E3", "03")
    position.lay("E2", "01")
    position.park(0, "E4", "03")
    assert chosen_stop(position) == "E2"


def test_a_head_start_is_not_spent_on_the_line_that_others_drive_first():
    position = Position()
    position.lay("D11 D9", "03")
    position.lay("D10", "03", 1)
    position.land("D10")
    assert kind_of(decide(position.match)[0]) == r.TURN
    position.state.phase = r.HEAD_START
    assert kind_of(decide(position.match)[0]) == r.TURN  # the first seat drives first
    position.rules.late_start[0] = 1
    assert kind_of(decide(position.match)[0]) == r.LEAVE_TILE
    position.rules.late_start[0], position.state.seat = 0, 1
    position.post(0, "D2")
    position.land("D10")
    assert kind_of(decide(position.match)[0]) == r.LEAVE_TILE


def test_the_crew_waits_for_a_swap_where_a_six_reaches_the_water():
    position = Position()
    position.lay("D11 D10 D9 D8 D7 D5 D4 D3 D2 E2", "turntable")
    position.lay("A5 B5 C6 D6 E7 F7 G8 H8", "water")
    position.state.unseen[: r.FIRST_LAND] = 0
    position.stock("straight bridge")
    _, mind = decide(position.match)
    near, far = (readiness(position.rules, mind, position.cell(name)) for name in ("D7", "D12"))
    assert near == 0 < far


def test_the_planner_prefers_a_far_bridge_to_near_water():
    position = Position(river=" ".join(f"{row}6" for row in "ABCDEFGHIJKLMN"), river_length=14)
    position.lay(" ".join(f"{row}6" for row in "ABCDEFGHIJKLM"), "water")
    position.lay("N6", "straight bridge")
    position.state.unseen[: r.FIRST_LAND] = 0
    position.lay("A7", "03")
    position.park(0, "A7", "03")
    _, mind = decide(position.match)
    assert mind.own.through[position.rules.lane[position.cell("N6")]] == mind.own.best < FAR


BOARDS = [
    {},
    {"river_length": 14, "columns": 18},
    {"river_length": 4, "board": "same-box", "land_tiles": 200},
    {"river_length": 5, "board": "same-box", "land_tiles": 200},
    {"river_length": 11, "board": "same-box"},
]


@pytest.mark.parametrize("board", BOARDS)
def test_a_cells_neighbours_lie_at_fixed_distances_among_the_lanes(board):
    rules = new_match(GAME, 2, **board).rules
    cell_in = {rules.lane[cell]: cell for cell in range(rules.cells)}
    assert r.MARGIN <= min(cell_in) <= max(cell_in) < first_lane(rules.spans)
    assert max(rules.lanes_over) <= SPAN <= r.MARGIN <= r.MAX_LANES - first_lane(rules.spans)
    for lane, cell in cell_in.items():
        found = [cell_in.get(lane + over, r.OUTSIDE) for over in rules.lanes_over]
        assert found == [r.neighbour(rules, cell, edge) for edge in range(r.EDGES)]


def mid_game(deal, **board):
    moves = play(GAME, ["planner"] * 3, range(deal, deal + 1), traced=True, **board).moves
    match = new_match(GAME, 3, deal, **board)
    for number, move in enumerate(moves):
        if number > len(moves) // 2 and match.state.stage == r.WALKING:
            break
        match.play(move)
    return match


def dijkstra(queue, steps):
    found = {}
    heapq.heapify(queue)
    while queue:
        price, node = heapq.heappop(queue)
        if node not in found:
            found[node] = price
            for cost, following in steps(*node):
                heapq.heappush(queue, (price + cost, following))
    return found


@pytest.mark.parametrize(("deal", "board"), list(enumerate(BOARDS)))
def test_the_searches_agree_with_dijkstras(deal, board):
    match = mid_game(deal, **board)
    state, rules, bot = match.state, match.rules, bot_for(match)
    mind, lane = decide(match, breadth=4)[1], rules.lane
    price = np.array(mind.price, int) + np.array(mind.toll)

    def over(cell, edge):
        return r.neighbour(rules, cell, edge), r.opposite(edge)

    def steps(cell, prices):
        inside = [edge for edge in range(r.EDGES) if r.neighbour(rules, cell, edge) != r.OUTSIDE]
        return [(prices[edge], over(cell, edge)) for edge in inside if prices[edge] < FAR]

    entrances = [0 if edge in (5, 0, 1) else FAR for edge in range(r.EDGES)]
    beyond = dijkstra(
        steps(rules.kansas_city, entrances), lambda c, e: steps(c, price[e, :, lane[c]])
    )
    within = {node: cost for node, cost in beyond.items() if cost <= mind.limit}
    assert len(within) > 100
    assert within == {(c, e): mind.beyond[e, lane[c]] for c, e in within}

    for ways, is_own in ((mind.own, True), (mind.rivals, False)):
        first_steps = []
        for seat in (seat for seat in range(3) if (seat == state.seat) == is_own):
            stop = state.locomotive[seat], state.track[seat]
            track, turned, turn = (
                own_start(state, rules, bot, mind, *stop)
                if is_own
                else start_at(state, rules, bot, *stop, 0)
            )
            leaving = [0 if track >> e & 1 else turn if turned >> e & 1 else FAR for e in range(6)]
            first_steps += steps(stop[0], leaving)
        so_far = dijkstra(first_steps, lambda c, e: steps(c, price[:, e, lane[c]]))
        whole = {node: cost + beyond.get(over(*node), FAR) for node, cost in so_far.items()}
        assert ways.best == min(whole.values()) <= mind.limit
        on_ways = [node for node in whole if whole[node] <= ways.limit]
        assert [ways.so_far[e, lane[c]] for c, e in on_ways] == [so_far[node] for node in on_ways]


@pytest.mark.parametrize("deal", [0, 1, 3])
def test_no_work_is_worth_more_than_the_bound_by_which_it_is_skipped(deal):
    match = mid_game(deal)
    state, rules, bot = match.state, match.rules, bot_for(match, "saboteur")
    state.roll = rules.swap_roll
    mind, moves, best = decide(match, "saboteur")[1], np.zeros(GAME.most_legal_moves, int), 0
    for cell in range(rules.cells):
        most = most_work_is_worth(state, rules, bot, mind, cell)
        if most and r.pattern_of(state.face[cell]) >= r.WATER:
            for move in moves[: add_work(state, rules, cell, moves, 0)].tolist():
                worth = work_worth(state, rules, bot, mind, cell, move, -JOB)
                assert worth <= most
                best = max(best, worth)
    assert best > 0.5


def test_when_stuck_it_does_not_open_the_way_of_a_rival_in_front():
    """E2 and E3 are jobs on both ways, but the rival would drive over them first."""
    position = Position()
    position.lay("E4 E6", "03")
    position.lay("E3 E2 E5", "03", 1)
    position.park(0, "E6", "03")
    position.park(1, "E4", "03")
    position.post(1, "D12")
    position.land("E2")
    assert kind_of(decide(position.match)[0]) == r.TURN
    position.state.stalled[0] = 8
    assert kind_of(decide(position.match, grudge=0)[0]) == r.TURN
    assert kind_of(decide(position.match)[0]) == r.LEAVE_TILE


def shuttles(weights):
    """How many seats drive back to Chicago twice or more, and how many drives repeat a stop."""
    twice, returns, chicago = 0, 0, Position().rules.chicago
    for deal in range(300):
        bots = [GAME.player("planner", weights=weights)] * 4
        moves = play(GAME, bots, range(deal, deal + 1), traced=True).moves
        turns = [move for move in moves if kind_of(move) in (r.DRIVE, r.WAIT)]
        for seat in range(4):
            stops = [r.stop_cell(detail_of(m)) for m in turns[seat::4] if kind_of(m) == r.DRIVE]
            twice += stops.count(chicago) > 1
            returns += len(stops) - len(set(stops))
    return twice, returns


def test_it_seldom_drives_back_to_where_it_has_been():
    (twice, returns), (twice_before, returns_before) = shuttles({}), shuttles({"shuttling": 0})
    assert twice < twice_before / 2
    assert returns < returns_before / 2


def test_the_first_seat_builds_in_its_head_start():
    wins = [play(GAME, ["planner"] * 4, 3000, head_start=[n, 0]).seats["win"] for n in (0, 3)]
    assert wins[1][:, 0].mean() > wins[0][:, 0].mean()
