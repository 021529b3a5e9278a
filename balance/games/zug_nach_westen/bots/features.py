"""What the learned bot is told about moves and positions, mostly from the planner's prices."""

from balance.engine import Features, LookAhead, Notes, detail_of, fast_kernel, feature, kind_of
from balance.games.zug_nach_westen.bots.greedy import joined_lines
from balance.games.zug_nach_westen.bots.jobs import readiness
from balance.games.zug_nach_westen.bots.mind import JOB, PlannerMind, PlannerWeights
from balance.games.zug_nach_westen.bots.planner import worth_of
from balance.games.zug_nach_westen.bots.worths import price_with
from balance.games.zug_nach_westen.records import (
    DRIVE,
    DRIVING,
    HIDDEN,
    LAY,
    LEAVE_TILE,
    MOVE_CREW,
    MOVE_KINDS,
    OPENING,
    RIVER,
    WORKING,
    Rules,
    State,
    stop_cell,
)

OF_MOVE = (
    "worth, behind the best",
    "worth, far behind the best",
    "steps beyond its locomotive",
    "detour of its own way",
    "jobs before it on its own way",
    "detour of the rivals' way",
    "jobs before it on the rivals' way",
    "is face down",
    "is river",
    "readiness",
    "lines joined",
    "price of its way then",
    "price of the rivals' way then",
    "is shared",
    "steps ahead of the rivals",
)
(
    BEHIND,
    FAR_BEHIND,
    BEYOND,
    OWN_DETOUR,
    OWN_BEFORE,
    RIVAL_DETOUR,
    RIVAL_BEFORE,
    IS_HIDDEN,
    IS_RIVER,
    READINESS,
    JOINED,
    OWN_PRICE,
    RIVAL_PRICE,
    IS_SHARED,
    AHEAD,
) = range(len(OF_MOVE))

OF_POSITION = (
    "price of its way",
    "price of the rivals' way",
    "lag in price",
    "worth of the best move",
    "steps to go",
    "steps ahead of the rivals",
    "steps of its crew beyond it",
)
OWN_WAY, RIVAL_WAY, LAG, BEST_WORTH, TO_GO, STEPS_AHEAD, CREW_BEYOND = range(len(OF_POSITION))

_HALF_JOB = JOB // 2
_CLOSE = 1.0  # jobs behind the best move, beyond which a rough worth will do


@fast_kernel
def _steps_to_go(state: State, rules: Rules, seat: int) -> int:
    return rules.to_goal[state.locomotive[seat]]


@fast_kernel
def _steps_of_best_rival(state: State, rules: Rules) -> int:
    steps = rules.cells
    for other in range(rules.players):
        if other != state.seat:
            steps = min(steps, _steps_to_go(state, rules, other))
    return steps


@fast_kernel
def _note_cell(state: State, rules: Rules, mind: PlannerMind, cell: int, notes: Notes) -> None:
    lane = rules.lane[cell]
    feature(notes, BEYOND, _steps_to_go(state, rules, state.seat) - rules.to_goal[cell])
    feature(notes, OWN_DETOUR, min((mind.own.through[lane] - mind.own.best) // _HALF_JOB, 4))
    feature(notes, OWN_BEFORE, min(mind.own.before[lane] // _HALF_JOB, 12))
    if mind.watching:
        detour = (mind.rivals.through[lane] - mind.rivals.best) // _HALF_JOB
        feature(notes, RIVAL_DETOUR, 1 + min(detour, 4))
        feature(notes, RIVAL_BEFORE, min(mind.rivals.before[lane] // _HALF_JOB, 12))


@fast_kernel
def _note_work(state: State, rules: Rules, mind: PlannerMind, face: int, notes: Notes) -> None:
    """Note the features of work on a tile. The planner has just priced the tile with this face."""
    lane = rules.lane[state.site]
    feature(notes, JOINED, joined_lines(state, rules, state.site, face))
    feature(notes, OWN_PRICE, min((price_with(mind, mind.own, lane) - mind.own.best) // 5, 12))
    if mind.watching:
        rise = price_with(mind, mind.rivals, lane) - mind.rivals.best
        feature(notes, RIVAL_PRICE, min(rise // 5, 12))


@fast_kernel
def _note_stop(state: State, rules: Rules, mind: PlannerMind, move: int, notes: Notes) -> None:
    cell = stop_cell(detail_of(move)) if kind_of(move) == DRIVE else state.locomotive[state.seat]
    _note_cell(state, rules, mind, cell, notes)
    feature(notes, IS_SHARED, int(mind.occupied[cell] != 0))
    feature(notes, AHEAD, _steps_of_best_rival(state, rules) - rules.to_goal[cell])


@fast_kernel
def of_move(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, move: int, notes: Notes
) -> None:
    kind, detail = kind_of(move), detail_of(move)
    if state.phase == OPENING:
        if kind == LAY:
            feature(notes, JOINED, joined_lines(state, rules, state.site, detail))
        return
    behind = mind.best_worth - worth_of(state, rules, bot, mind, move, mind.best_worth - _CLOSE)
    feature(notes, BEHIND, min(16 * behind, 16.0))
    feature(notes, FAR_BEHIND, min(2 * behind, 16.0))
    if state.stage == DRIVING:
        _note_stop(state, rules, mind, move, notes)
    elif kind == MOVE_CREW:
        _note_cell(state, rules, mind, detail, notes)
        feature(notes, IS_HIDDEN, int(state.face[detail] == HIDDEN))
        feature(notes, IS_RIVER, int(state.bank[detail] == RIVER))
        feature(notes, READINESS, 10 * readiness(rules, mind, detail))
    elif state.stage == WORKING:
        _note_cell(state, rules, mind, state.site, notes)
        if kind != LEAVE_TILE:
            _note_work(state, rules, mind, detail, notes)


@fast_kernel
def of_position(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, notes: Notes
) -> None:
    if state.phase == OPENING:
        return
    steps = _steps_to_go(state, rules, state.seat)
    feature(notes, OWN_WAY, mind.own.best // _HALF_JOB)
    feature(notes, RIVAL_WAY, mind.rivals.best // _HALF_JOB if mind.watching else -1)
    feature(notes, LAG, (mind.own.best - mind.rivals.best) // 5 if mind.watching else -16)
    feature(notes, BEST_WORTH, 4 * mind.best_worth * (state.stage != DRIVING))
    feature(notes, TO_GO, steps)
    feature(notes, STEPS_AHEAD, _steps_of_best_rival(state, rules) - steps)
    feature(notes, CREW_BEYOND, steps - rules.to_goal[state.crew[state.seat]])


FEATURES = Features(
    move=OF_MOVE,
    of_move=of_move,
    position=OF_POSITION,
    of_position=of_position,
    skipped_fields=("face", "bank", "river", "unseen", "site", "crew", "locomotive", "track"),
    skipped_kinds=MOVE_KINDS,
    look_ahead=LookAhead(moves=3, most_players=2),
)
