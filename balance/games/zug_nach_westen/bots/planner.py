"""The planner: each turn it does the work that most cheapens its way, and not a rival's."""

from balance.engine import NO_BEST, Array, Stream, better, detail_of, fast_kernel, kind_of
from balance.games.zug_nach_westen.bots.greedy import greedy, price_of_ban
from balance.games.zug_nach_westen.bots.jobs import list_jobs, readiness
from balance.games.zug_nach_westen.bots.mind import FAR, JOB, PlannerMind, PlannerWeights, passage
from balance.games.zug_nach_westen.bots.prices import price_board, price_tile
from balance.games.zug_nach_westen.bots.ways import (
    is_on_rivals_way,
    own_start,
    price_from,
    search_from_goal,
    search_from_locomotive,
    search_from_rivals,
)
from balance.games.zug_nach_westen.bots.worths import (
    SLIGHTLY,
    most_work_is_worth,
    reveal_worth,
    work_worth,
)
from balance.games.zug_nach_westen.laying import add_swaps, is_isolated
from balance.games.zug_nach_westen.legal import add_work, legal_moves, may_make
from balance.games.zug_nach_westen.records import (
    DRIVE,
    DRIVING,
    EDGES,
    HIDDEN,
    MOVE_CREW,
    OPENING,
    WORKING,
    Rules,
    State,
    is_station,
    opposite,
    stop_cell,
    stop_track,
)

_ARRIVAL = 100.0  # in jobs, as all worths are
_MOST_DEPARTURES = 3  # counted from one cell; the limit keeps a way back from closing for good


@fast_kernel
def _plan(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream) -> None:
    price_board(state, rules, bot, mind, whim)
    search_from_goal(state, rules, bot, mind)
    search_from_locomotive(state, rules, bot, mind)
    search_from_rivals(state, rules, bot, mind)
    list_jobs(state, rules, bot, mind)
    mind.planned_at = state.rolls


@fast_kernel
def _landing_worth(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    cell: int,
    to_beat: float,
) -> float:
    """A landing's worth: the best work there, plus how well it places the crew for the next roll.

    Work that cannot bring the total up to `to_beat` is skipped.
    """
    most = work = 0.0
    spare = mind.work_moves
    if not is_station(rules, cell):
        most = most_work_is_worth(state, rules, bot, mind, cell)
    if not most and bot.readiness < to_beat:
        return 0.0
    place = bot.readiness * readiness(rules, mind, cell)
    if not most or is_isolated(state, rules, cell):
        return place
    if state.face[cell] == HIDDEN:
        work = reveal_worth(state, rules, bot, mind, cell)
    if place + most < to_beat:
        return place + work
    if state.face[cell] == HIDDEN:
        count = add_swaps(state, rules, cell, HIDDEN, spare, 0)
    else:
        count = add_work(state, rules, cell, spare, 0)
    for index in range(count):
        if may_make(bot, spare[index]):
            work = max(work, work_worth(state, rules, bot, mind, cell, spare[index], work))
    return place + work


@fast_kernel
def _note_own_work(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Bring the ways into the crew's tile up to date. A second search would change little else."""
    cell = state.crew[state.seat]
    if is_station(rules, cell):
        return
    price_tile(state, rules, bot, mind, cell, state.face[cell])
    lane = rules.lane[cell]
    for entry in range(EDGES):
        onward = FAR
        for leaving in range(EDGES):
            onward = min(
                onward, mind.tile.price[passage(leaving, entry)] + mind.beyond[leaving, lane]
            )
        mind.beyond[opposite(entry), lane + rules.lanes_over[entry]] = onward


@fast_kernel
def _stop_worth(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, move: int
) -> float:
    cell, track = state.locomotive[state.seat], state.track[state.seat]
    if kind_of(move) == DRIVE:
        cell, track = stop_cell(detail_of(move)), stop_track(detail_of(move))
    if cell == rules.kansas_city:
        return _ARRIVAL
    lane = rules.lane[cell]
    price = price_from(mind, lane, own_start(state, rules, bot, mind, cell, track))
    blocks, shares = (
        is_on_rivals_way(mind, lane) and cell != rules.chicago,
        mind.occupied[cell] != 0,
    )
    worth = bot.parking * blocks - bot.company_price * shares - price / JOB
    if kind_of(move) == DRIVE:  # prices waver from turn to turn, which is no reason to go back
        worth -= SLIGHTLY + bot.shuttling * mind.departures[cell] * mind.departures[cell]
    return worth


@fast_kernel
def worth_of(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, move: int, to_beat: float
) -> float:
    """Return a move's worth. A result below `to_beat` may be rough."""
    if state.stage == DRIVING:
        return _stop_worth(state, rules, bot, mind, move)
    if state.stage == WORKING:
        return work_worth(state, rules, bot, mind, state.site, move, to_beat)
    if kind_of(move) == MOVE_CREW:
        return _landing_worth(state, rules, bot, mind, detail_of(move), to_beat)
    return 0.0


@fast_kernel
def planner(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream, moves: Array
) -> int:
    if state.phase == OPENING:  # all start from Chicago, so one seat's line is everyone's
        return greedy(state, rules, bot, mind, whim, moves)
    if mind.planned_at != state.rolls:
        _plan(state, rules, bot, mind, whim)
    count, best = legal_moves(state, rules, moves), NO_BEST
    if count == 1 and state.stage == DRIVING:
        return moves[0]
    if state.stage == DRIVING:
        _note_own_work(state, rules, bot, mind)
    ban = price_of_ban(bot, moves, count)
    for index in range(count):
        move = moves[index]
        worth = worth_of(state, rules, bot, mind, move, best[1])
        best = better(best, move, worth - ban * (not may_make(bot, move)), whim)
    mind.best_worth = best[1]
    if kind_of(best[0]) == DRIVE:
        here = state.locomotive[state.seat]
        mind.departures[here] = min(mind.departures[here] + 1, _MOST_DEPARTURES)
    return best[0]
