"""The greedy bot: the most route points that it can get now, with no thought for its tickets."""

from balance.engine import (
    NO_BEST,
    Array,
    Bot,
    Mind,
    Stream,
    better,
    detail_of,
    fast_kernel,
    kind_of,
    weight,
)
from balance.games.ticket_to_ride.legal import legal_moves, may_make
from balance.games.ticket_to_ride.records import (
    CLAIM,
    DRAW_BLIND,
    KEEP_TICKETS,
    LOCOMOTIVE,
    PAYMENTS,
    TAKE_FACE_UP,
    Rules,
    State,
)


class GreedyWeights(Bot):
    least_points: float = weight(1, "Fewest points for which it claims a route", low=0, high=30)


@fast_kernel
def claim_value(state: State, rules: Rules, move: int) -> float:
    """The claim's points, less a tiny amount for each locomotive paid."""
    route, card = divmod(detail_of(move), PAYMENTS)
    length = rules.route_length[route]
    locomotives = length if card == LOCOMOTIVE else max(0, length - state.hand[state.seat, card])
    return rules.length_points[length] - 0.01 * locomotives


@fast_kernel
def _value(state: State, rules: Rules, bot: GreedyWeights, move: int) -> float:
    seat, kind, detail = state.seat, kind_of(move), detail_of(move)
    if kind == CLAIM:
        points = claim_value(state, rules, move)
        return points + 1 if points + 0.5 >= bot.least_points or state.last_turns else -0.5
    if kind == TAKE_FACE_UP:
        card = state.display[detail]
        return 0.0 if card == LOCOMOTIVE else 0.001 * state.hand[seat, card]
    if kind == KEEP_TICKETS:  # every ticket is a likely loss
        at_risk = 0
        for index in range(state.offer_size[seat]):
            at_risk += rules.ticket_points[state.offer[seat, index]] * ((detail >> index) & 1)
        return -float(at_risk)
    return 0.0005 if kind == DRAW_BLIND else -1.0


@fast_kernel
def _without_banned(state: State, rules: Rules, bot: Bot, moves: Array) -> int:
    """Brings the moves that it may make to the front, and counts them. If there is none, all."""
    kept = 0
    for move in moves:
        if may_make(state, rules, bot, move):
            moves[kept] = move
            kept += 1
    return kept or len(moves)


@fast_kernel
def greedy(
    state: State, rules: Rules, bot: GreedyWeights, mind: Mind, whim: Stream, moves: Array
) -> int:
    count = legal_moves(state, rules, moves)
    if bot.banned or bot.component_bans:
        count = _without_banned(state, rules, bot, moves[:count])
    best = NO_BEST
    for index in range(count):
        best = better(best, moves[index], _value(state, rules, bot, moves[index]), whim)
    return best[0]
