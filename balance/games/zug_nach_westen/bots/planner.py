"""The planner: each turn it does the work that most cheapens its way to Kansas City."""

from balance.engine import NO_BEST, Array, Stream, better, detail_of, kernel, kind_of, may
from balance.engine.bits import Word, count_bits
from balance.games.zug_nach_westen.bots.greedy import BANNED, greedy, joined_lines
from balance.games.zug_nach_westen.bots.mind import (
    FAR,
    JOB,
    PlannerMind,
    PlannerWeights,
)
from balance.games.zug_nach_westen.bots.prices import in_prices, price_board, price_cell
from balance.games.zug_nach_westen.bots.ways import (
    best_exit,
    beyond,
    list_jobs,
    search_from_goal,
    search_from_locomotive,
    watch_leader,
)
from balance.games.zug_nach_westen.laying import add_swaps, is_isolated, track_after_turn
from balance.games.zug_nach_westen.legal import add_work, legal_moves
from balance.games.zug_nach_westen.records import (
    ALL_EDGES,
    DIE,
    DRIVE,
    DRIVING,
    EDGES,
    HIDDEN,
    LEAVE_TILE,
    MOVE_CREW,
    OPENING,
    RIVER,
    SWAP,
    WORKING,
    Rules,
    State,
    has,
    is_station,
    port_of,
    stop_cell,
    stop_track,
)

# Worths are in jobs.
_LAST_JOB = 5.0  # on top, for the work that opens the whole line
_STANDING_IN_THE_WAY = 0.5  # as a part of breaking the leader's way
_LATER_JOB = 0.8  # as a part of the job before it
_SLIGHTLY = 0.002


@kernel
def _plan(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream) -> None:
    mind.planned_at = state.rolls
    price_board(state, rules, bot, mind, whim)
    search_from_goal(state, rules, bot, mind)
    search_from_locomotive(state, rules, bot, mind)
    list_jobs(state, rules, bot, mind, whim)
    watch_leader(state, rules, bot, mind, whim)


@kernel
def _price_as_it_lies(state: State, mind: PlannerMind, cell: int) -> tuple[int, int]:
    """The price of the best way through a cell, and of getting to the cell at all."""
    if cell == state.locomotive[state.seat]:
        return mind.best, 0
    through = before = FAR
    for edge in range(EDGES):
        port = port_of(cell, edge)
        through = min(through, mind.so_far[port] + mind.onward[port])
        before = min(before, mind.so_far[port])
    return through, before


@kernel
def _price_with(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, cell: int, face: int
) -> int:
    """The price of the best way through a cell if it showed `face`."""
    if cell == state.locomotive[state.seat]:
        return best_exit(state, rules, bot, mind, cell, track_after_turn(state, cell, face))[0]
    prices = bot.face_price[face]
    if state.bank[cell] == RIVER:
        price_cell(state, rules, bot, mind, cell, face)
        prices = mind.price[cell]
    through = FAR
    for entry in range(EDGES):
        so_far = mind.so_far[port_of(cell, entry)]
        if so_far < FAR:
            for leaving in range(EDGES):
                rest = beyond(rules, mind, cell, leaving)
                through = min(through, so_far + prices[leaving, entry] + rest)
    return through


@kernel
def _gain(bot: PlannerWeights, mind: PlannerMind, old: int, new: int, before: int) -> float:
    """The worth of changing the price through a cell. Off the best way it counts for less."""
    old, new = min(old, mind.limit + JOB), min(new, mind.limit + JOB)
    saved = (old - new) / (1 + bot.focus * max(0, old - mind.best) / JOB)
    if new < old:
        saved = max(saved, float(mind.best - new))
    opens = int(new < JOB) - int(old < JOB)
    return saved / (JOB + bot.urgency * min(before, mind.limit)) + _LAST_JOB * opens


@kernel
def _carries(rules: Rules, face: int, track: int) -> bool:
    for edge in range(EDGES):
        if has(track, edge):
            return rules.exits[face, edge] & track != 0
    return False


@kernel
def _work_worth(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, cell: int, move: int
) -> float:
    kind, face = kind_of(move), detail_of(move)
    if kind == LEAVE_TILE:
        return 0.0
    old, before = _price_as_it_lies(state, mind, cell)
    worth = _SLIGHTLY * (joined_lines(state, rules, cell, face) - EDGES * (1 + (kind == SWAP)) - 1)
    if before < FAR:
        worth += _gain(bot, mind, old, _price_with(state, rules, bot, mind, cell, face), before)
    if mind.spite > 0:
        track = mind.leader_track[cell]
        helps = int(_carries(rules, face, track)) - int(_carries(rules, state.face[cell], track))
        worth -= mind.spite * helps
    return worth


@kernel
def _reveal_worth(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, cell: int
) -> float:
    """By the odds, revealing a tile saves the one job that it takes."""
    old, before = _price_as_it_lies(state, mind, cell)
    if before == FAR:
        return 0.0
    new = old - (in_prices(bot.scouting) if state.bank[cell] == RIVER else JOB)
    return _gain(bot, mind, old, new, before)


@kernel
def _readiness(rules: Rules, mind: PlannerMind, cell: int) -> float:
    """The chance that the next roll takes the crew from here to a job. Later jobs count less."""
    covered, chance, part = 0, 0.0, 1.0 / DIE
    for index in range(mind.job_count):
        rolls = rules.rolls_between[cell, mind.jobs[index]] & ~covered
        covered |= rolls
        chance += part * count_bits(Word(rolls))
        part *= 1.0 if mind.jobs[index] == cell else _LATER_JOB
    return chance


@kernel
def _landing_worth(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    cell: int,
    moves: Array,
    count: int,
) -> float:
    """`moves` is free from `count` on."""
    worth = bot.readiness * _readiness(rules, mind, cell)
    if is_station(rules, cell):
        return worth
    if mind.spite > 0 and mind.leader_track[cell] and state.face[cell] != HIDDEN:
        worth += mind.spite * _STANDING_IN_THE_WAY
    elif _price_as_it_lies(state, mind, cell)[1] == FAR:
        return worth
    if state.face[cell] != HIDDEN:
        work, stop = 0.0, add_work(state, rules, cell, moves, count)
    elif is_isolated(state, rules, cell):
        return worth
    else:
        work = _reveal_worth(state, rules, bot, mind, cell)
        stop = add_swaps(state, rules, cell, HIDDEN, moves, count)
    for index in range(count, stop):
        if may(bot, kind_of(moves[index])):
            work = max(work, _work_worth(state, rules, bot, mind, cell, moves[index]))
    return worth + work


@kernel
def _note_own_work(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Bring the crew's tile up to date. A second search would change little else."""
    cell = state.crew[state.seat]
    if is_station(rules, cell):
        return
    price_cell(state, rules, bot, mind, cell, state.face[cell])
    for entry in range(EDGES):
        onward = FAR
        for leaving in range(EDGES):
            step = mind.price[cell, leaving, entry]
            onward = min(onward, step + beyond(rules, mind, cell, leaving))
        mind.onward[port_of(cell, entry)] = onward


@kernel
def _stop_worth(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, move: int
) -> float:
    cell, track = state.locomotive[state.seat], state.track[state.seat]
    if kind_of(move) == DRIVE:
        cell, track = stop_cell(detail_of(move)), stop_track(detail_of(move))
    if cell == rules.kansas_city:
        return 1.0
    shared = mind.hindrance[cell] & ALL_EDGES != 0 and cell != rules.chicago
    price = best_exit(state, rules, bot, mind, cell, track)[0] / JOB
    return -price - bot.company_price * shared - _SLIGHTLY * (kind_of(move) == DRIVE)


@kernel
def planner(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream, moves: Array
) -> int:
    if state.phase == OPENING:  # all start from Chicago, so one seat's line is everyone's
        return greedy(state, rules, bot, mind, whim, moves)
    if mind.planned_at != state.rolls:
        _plan(state, rules, bot, mind, whim)
    if state.stage == DRIVING:
        _note_own_work(state, rules, bot, mind)
    count, best = legal_moves(state, rules, moves), NO_BEST
    for index in range(count):
        move, worth = moves[index], 0.0
        if state.stage == DRIVING:
            worth = _stop_worth(state, rules, bot, mind, move)
        elif state.stage == WORKING:
            worth = _work_worth(state, rules, bot, mind, state.site, move)
        elif kind_of(move) == MOVE_CREW:
            worth = _landing_worth(state, rules, bot, mind, detail_of(move), moves, count)
        best = better(best, move, worth - BANNED * (not may(bot, kind_of(move))), whim)
    return best[0]
