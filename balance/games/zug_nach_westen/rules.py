"""Zug nach Westen, by Michael Blumöhr: the set-up, what each move does, and the score.

The rules follow the German rulebook. `parameters.py` lists the readings where it leaves a choice.
"""

from balance.engine import (
    CAPPED,
    Luck,
    Stream,
    below,
    detail_of,
    end_game,
    fast_kernel,
    kind_of,
    next_seat,
    roll,
)
from balance.games.zug_nach_westen.driving import drive, explore, meets_a_piece
from balance.games.zug_nach_westen.hidden import deal_face_down, draw_tile
from balance.games.zug_nach_westen.laying import is_isolated, place, track_after_turn
from balance.games.zug_nach_westen.legal import is_due_in_opening
from balance.games.zug_nach_westen.records import (
    ARRIVAL,
    CHICAGO,
    DIE,
    DRIVE,
    DRIVING,
    EAST_BANK,
    FERRY,
    HEAD_START,
    HIDDEN,
    KANSAS_CITY,
    LAY,
    MOVE_CREW,
    OPENING,
    PICKING,
    RACE,
    REVEAL,
    RIVER,
    SOUTH_EAST,
    SOUTH_WEST,
    SWAP,
    TURN,
    WALKING,
    WEST_BANK,
    WORKING,
    Rules,
    State,
    face_of,
    is_station,
    neighbour,
    pattern_of,
    stop_cell,
    stop_track,
)

# A head start has its own die, so that it leaves the race's rolls alone.
COURSE_LUCK, RIVER_LUCK, LAND_LUCK, HEAD_START_LUCK = range(4)
_RIVER_AHEAD = 2  # steps that an uncrossed river counts for in the standing


@fast_kernel
def lay_river(state: State, rules: Rules, course: int) -> None:
    """Lay the river along a course. The legal courses are numbered from the west."""
    cell = 0
    while course >= rules.courses[cell]:
        course -= rules.courses[cell]
        cell += 1
    for row in range(rules.rows):
        state.river[row] = cell
        state.bank[rules.row_start[row] : cell] = WEST_BANK
        state.bank[cell : rules.row_start[row + 1]] = EAST_BANK
        state.bank[cell] = RIVER
        westward = rules.courses[neighbour(rules, cell, SOUTH_WEST)]
        cell = neighbour(rules, cell, SOUTH_WEST if course < westward else SOUTH_EAST)
        course -= westward * (course >= westward)


@fast_kernel
def _draw_course(rules: Rules, stream: Stream) -> int:
    courses = 0
    for cell in range(rules.row_start[1]):
        courses += rules.courses[cell]
    return below(stream, courses)


@fast_kernel
def setup(state: State, rules: Rules, luck: Luck) -> None:
    lay_river(state, rules, _draw_course(rules, luck[COURSE_LUCK]))
    place(state, rules, rules.chicago, face_of(CHICAGO, 0))
    place(state, rules, rules.kansas_city, face_of(KANSAS_CITY, 0))
    for pattern in range(rules.patterns):
        state.unseen[pattern] = rules.box[pattern]
    for _ in range(rules.river_reserve):
        state.reserve[draw_tile(state, rules, True, luck[RIVER_LUCK])] += 1
    for _ in range(rules.land_reserve):
        state.reserve[draw_tile(state, rules, False, luck[LAND_LUCK])] += 1
    deal_face_down(state, rules, luck[RIVER_LUCK], luck[LAND_LUCK])
    for seat in range(rules.players):
        state.crew[seat] = state.locomotive[seat] = rules.chicago
        state.track[seat] = rules.ends[face_of(CHICAGO, 0)]
        state.closest[seat] = rules.to_goal[rules.chicago]
    state.rounds, state.seat = 1, rules.players - 1
    _pass_on(state, rules, luck)


@fast_kernel
def has_arrived(state: State, rules: Rules, seat: int) -> bool:
    return state.locomotive[seat] == rules.kansas_city


@fast_kernel
def _begin_walk(state: State, seat: int, pips: int) -> None:
    state.seat, state.stage, state.roll = seat, WALKING, pips
    state.rolls += 1


@fast_kernel
def _continue_opening(state: State, rules: Rules) -> bool:
    for cell in range(rules.cells):
        if is_due_in_opening(state, rules, cell):
            state.seat, state.stage = next_seat(state.seat, rules), PICKING
            return True
    return False


@fast_kernel
def _continue_head_start(state: State, rules: Rules, luck: Luck) -> bool:
    seat = state.seat
    for _ in range(rules.players):
        seat = next_seat(seat, rules)
        if state.head_starts[seat] < rules.head_start[seat]:
            state.head_starts[seat] += 1
            _begin_walk(state, seat, below(luck[HEAD_START_LUCK], DIE) + 1)
            return True
    return False


@fast_kernel
def _end_round(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        if has_arrived(state, rules, seat):
            end_game(state, ARRIVAL)
            return
    if state.rounds == rules.max_rounds:
        end_game(state, CAPPED)
    else:
        state.rounds += 1


@fast_kernel
def _continue_race(state: State, rules: Rules, seat: int, luck: Luck) -> None:
    """Give the turn to the first seat from `seat` on that does not sit this round out."""
    while not state.over:
        if seat == rules.players:
            seat = 0
            _end_round(state, rules)
        elif state.rounds <= rules.late_start[seat]:
            seat += 1
        else:
            _begin_walk(state, seat, roll(luck, seat))
            return


@fast_kernel
def _pass_on(state: State, rules: Rules, luck: Luck) -> None:
    following = state.seat + 1
    if state.phase == OPENING:
        if _continue_opening(state, rules):
            return
        state.phase, state.seat = HEAD_START, rules.players - 1
    if state.phase == HEAD_START:
        if _continue_head_start(state, rules, luck):
            return
        state.phase, following = RACE, 0
    _continue_race(state, rules, following, luck)


@fast_kernel
def _reveal(state: State, cell: int) -> None:
    state.in_hand, state.face_down[cell] = state.face_down[cell], HIDDEN
    state.unseen[state.in_hand] -= 1


@fast_kernel
def _begin_work(state: State, cell: int) -> None:
    state.site, state.stage = cell, WORKING
    if state.face[cell] == HIDDEN:
        _reveal(state, cell)


@fast_kernel
def _turn_tile(state: State, kind: int, face: int) -> None:
    seat, cell = state.seat, state.site
    state.tiles_turned[seat] += kind == TURN
    if state.locomotive[seat] == cell:
        state.track[seat] = track_after_turn(state, cell, face)


@fast_kernel
def _swap_tile(state: State, rules: Rules, face: int) -> None:
    cell = state.site
    old = state.in_hand if state.in_hand != HIDDEN else pattern_of(state.face[cell])
    state.reserve[old] += 1
    state.reserve[pattern_of(face)] -= 1
    state.swaps[state.seat] += 1
    if state.bank[cell] == RIVER:
        state.river_swapped[rules.row[cell]] = True


@fast_kernel
def begin_drive(state: State, rules: Rules) -> None:
    """Begin the seat's drive.

    The turn counts as blocked if the locomotive could get nearer with no one in the way.
    """
    state.stage = DRIVING
    explore(state, rules, state.reach, False)
    if meets_a_piece(state, rules, state.reach):
        unhindered = state.reach.nearest
        explore(state, rules, state.reach, True)
        state.blocked_turns[state.seat] += unhindered < state.reach.nearest


@fast_kernel
def _end_turn(state: State, rules: Rules) -> None:
    seat = state.seat
    steps = rules.to_goal[state.locomotive[seat]]
    state.stalled[seat] = 0 if steps < state.closest[seat] else state.stalled[seat] + 1
    state.closest[seat] = min(state.closest[seat], steps)
    state.turns += 1
    if has_arrived(state, rules, seat) and not rules.finish_round:
        end_game(state, ARRIVAL)


@fast_kernel
def apply(state: State, rules: Rules, move: int, luck: Luck) -> None:
    kind, detail = kind_of(move), detail_of(move)
    if kind == REVEAL:
        _begin_work(state, detail)
        return
    if kind == MOVE_CREW:
        state.crew[state.seat] = detail
        if not is_station(rules, detail) and not is_isolated(state, rules, detail):
            _begin_work(state, detail)
            return
    elif kind == DRIVE:
        drive(state, rules, stop_cell(detail), stop_track(detail))
    elif kind in (LAY, TURN, FERRY, SWAP):
        if kind == SWAP:
            _swap_tile(state, rules, detail)
        elif kind != LAY:
            _turn_tile(state, kind, detail)
        place(state, rules, state.site, detail)
        state.in_hand = HIDDEN

    if state.stage == DRIVING:
        _end_turn(state, rules)
    elif state.phase == RACE:
        begin_drive(state, rules)
        return
    _pass_on(state, rules, luck)


@fast_kernel
def standing(state: State, rules: Rules, seat: int) -> int:
    cell = state.locomotive[seat]
    return -rules.to_goal[cell] - _RIVER_AHEAD * (state.bank[cell] == EAST_BANK)


@fast_kernel
def score(state: State, rules: Rules) -> None:
    """Score each seat as minus the tiles between its locomotive and Kansas City.

    That is 0 both in Kansas City and next to it, so arrival breaks the tie.
    """
    for seat in range(rules.players):
        state.score[seat] = min(0, 1 - rules.to_goal[state.locomotive[seat]])
        state.tie_break[seat] = has_arrived(state, rules, seat)
