"""What work on a tile is worth, in jobs: the gain for its own way and the harm to a rival's."""

from balance.engine import detail_of, fast_kernel, kind_of
from balance.engine.vectors import SPAN, load_span, minimum, repeated, smallest
from balance.games.zug_nach_westen.bots.greedy import joined_lines
from balance.games.zug_nach_westen.bots.mind import (
    DEAREST,
    FAR,
    JOB,
    PASSAGES,
    PlannerMind,
    PlannerWeights,
    Ways,
    passage,
)
from balance.games.zug_nach_westen.bots.prices import in_prices, price_tile
from balance.games.zug_nach_westen.bots.ways import is_on_rivals_way, own_start, price_from
from balance.games.zug_nach_westen.laying import track_after_turn
from balance.games.zug_nach_westen.records import (
    EDGES,
    HEAD_START,
    LEAVE_TILE,
    RIVER,
    SWAP,
    Rules,
    State,
)

SLIGHTLY = 0.002
_LAST_JOB = 5.0  # a bonus for the work that opens the whole line
_LONG_STALL = 8  # a stall of this many turns is long
_MOST_HARM = 2 * JOB  # beyond this, a rival goes another way


@fast_kernel
def price_with(mind: PlannerMind, ways: Ways, lane: int) -> int:
    """Return the price of the best way through a cell, if `tile` lay there."""
    if ways.around_lane != lane:
        ways.around_lane = lane
        for leaving in range(EDGES):
            for entry in range(EDGES):
                around = ways.so_far[entry, lane] + mind.beyond[leaving, lane]
                ways.around.price[passage(leaving, entry)] = min(around, FAR)
    through = repeated(FAR)
    for start in range(0, PASSAGES, SPAN):
        prices = load_span(ways.around.price, start) + load_span(mind.tile.price, start)
        through = minimum(through, prices)
    return smallest(through)


@fast_kernel
def _gain(bot: PlannerWeights, mind: PlannerMind, lane: int, new: int) -> float:
    """Return the worth of a new price through a cell. Off the best way it counts for less."""
    old, new = min(mind.own.through[lane], mind.limit + JOB), min(new, mind.limit + JOB)
    saved = (old - new) * JOB / (JOB + bot.focus * max(0, old - mind.own.best))
    saved = max(saved, float(mind.own.best - new) if new < old else saved)
    opens = int(new < JOB) - int(old < JOB)
    before = min(mind.own.before[lane], mind.limit)
    return saved / (JOB + bot.urgency * before) + _LAST_JOB * opens


@fast_kernel
def _builds_for_others(state: State, rules: Rules) -> bool:
    """Whether this is a head start, and another locomotive will be the first to drive on it."""
    if state.phase != HEAD_START:
        return False
    seat = state.seat
    for other in range(rules.players):
        if (rules.late_start[other], other) < (rules.late_start[seat], seat):
            return True
    return False


@fast_kernel
def _stuck_behind(state: State, mind: PlannerMind) -> float:
    """Return how stuck the planner is, from 0 to 1.

    That rises with the best rival's lead, and with the planner's own turns without progress.
    """
    lag = min(max(mind.own.best - mind.rivals.best, 0) / JOB, 1.0)
    return lag * min(state.stalled[state.seat] / _LONG_STALL, 1.0)


@fast_kernel
def _harm(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, lane: int, new: int
) -> float:
    """Return the worth of a new price through a cell for the rivals. Help to them is negative."""
    best = mind.rivals.best
    if new < JOB:  # the line would be open, but for the crew that stands on it for a turn
        new += JOB
    if new < best:
        after, rate = max(new, 0), bot.thrift + bot.grudge * _stuck_behind(state, mind)
    elif is_on_rivals_way(mind, lane):
        after, rate = best + min(max(new - mind.rivals.through[lane], 0), _MOST_HARM), bot.rivalry
    else:
        return 0.0
    # The more rivals there are, the less it pays to work against one.
    rate *= 2 * JOB / (rules.players * (JOB + bot.foresight * mind.rivals.before[lane]))
    rate += bot.sabotage + bot.spite * _builds_for_others(state, rules)
    relief = bot.threat[min(best, DEAREST)] - bot.threat[min(after, DEAREST)]
    return rate * (after - best) * (1 / JOB) + relief


@fast_kernel
def work_worth(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    cell: int,
    move: int,
    to_beat: float,
) -> float:
    """Return the worth of a move on the crew's tile. A result below `to_beat` may be too high."""
    kind, face, lane = kind_of(move), detail_of(move), rules.lane[cell]
    if kind == LEAVE_TILE:
        on_way = is_on_rivals_way(mind, lane)
        return _harm(state, rules, bot, mind, lane, mind.rivals.through[lane]) if on_way else 0.0
    price_tile(state, rules, bot, mind, cell, face)
    if cell == state.locomotive[state.seat]:
        start = own_start(state, rules, bot, mind, cell, track_after_turn(state, cell, face))
        new = price_from(mind, lane, start)
    else:
        new = price_with(mind, mind.own, lane)
    loose_ends = EDGES - joined_lines(state, rules, cell, face)
    worth = _gain(bot, mind, lane, new) - SLIGHTLY * (1 + loose_ends + EDGES * (kind == SWAP))
    if is_on_rivals_way(mind, lane) or (mind.watching and worth >= to_beat):
        worth += _harm(state, rules, bot, mind, lane, price_with(mind, mind.rivals, lane))
    return worth


@fast_kernel
def reveal_worth(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, cell: int
) -> float:
    """Return the worth of revealing a tile. On average that saves one job, for rivals too."""
    lane = rules.lane[cell]
    saved = in_prices(bot.scouting) if state.bank[cell] == RIVER else JOB
    gain = _gain(bot, mind, lane, mind.own.through[lane] - saved)
    if not mind.watching:
        return gain
    return gain + _harm(state, rules, bot, mind, lane, mind.rivals.through[lane] - JOB)


@fast_kernel
def most_work_is_worth(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, cell: int
) -> float:
    """Return an upper bound for any turn or swap on the cell. It is 0 off the ways that count."""
    lane = rules.lane[cell]
    least, most = mind.own.before[lane] + mind.after[lane], 0.0
    if least < mind.limit:
        most = _gain(bot, mind, lane, least) + SLIGHTLY
    if is_on_rivals_way(mind, lane):
        most += _harm(state, rules, bot, mind, lane, FAR) + SLIGHTLY
    return most
