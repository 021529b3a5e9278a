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
from balance.games.ticket_to_ride.bots.odds import tunnel_chance
from balance.games.ticket_to_ride.cards import locomotives_for
from balance.games.ticket_to_ride.legal import legal_moves, may_make, purse
from balance.games.ticket_to_ride.records import (
    BUILD_STATION,
    CLAIM,
    DRAW_BLIND,
    KEEP_TICKETS,
    LOCOMOTIVE,
    PAY_SURCHARGE,
    PAYMENTS,
    TAKE_FACE_UP,
    Rules,
    State,
)
from balance.games.ticket_to_ride.tunnels import has_just_given_up


class GreedyWeights(Bot):
    least_points: float = weight(1, "Fewest points for which it claims a route", low=0, high=30)


@fast_kernel
def claim_value(state: State, rules: Rules, move: int) -> float:
    """Return the claim's points, less a tiny amount for each locomotive paid."""
    route, card = divmod(detail_of(move), PAYMENTS)
    length = rules.route_length[route]
    locomotives = locomotives_for(state, card, int(length), rules.route_ferry[route])
    return rules.length_points[length] - 0.01 * locomotives


@fast_kernel
def _chance_of_tunnel(state: State, rules: Rules, detail: int) -> float:
    route, card = divmod(detail, PAYMENTS)
    return tunnel_chance(state, rules, card, purse(state, card) - rules.route_length[route])


@fast_kernel
def _value(state: State, rules: Rules, bot: GreedyWeights, move: int) -> float:
    seat, kind, detail = state.seat, kind_of(move), detail_of(move)
    if kind == CLAIM:
        points = claim_value(state, rules, move)
        if rules.has_tunnels and rules.route_tunnel[detail // PAYMENTS]:
            if has_just_given_up(state) and not state.last_turns:
                return -0.5  # the bot takes cards first, or it might try a tunnel for ever
            points *= _chance_of_tunnel(state, rules, detail)
        return points + 1 if points + 0.5 >= bot.least_points or state.last_turns else -0.5
    if kind == TAKE_FACE_UP:
        card = state.display[detail]
        return 0.0 if card == LOCOMOTIVE else 0.001 * state.hand[seat, card]
    if kind == DRAW_BLIND:
        return 0.0005
    if kind == KEEP_TICKETS:  # every ticket is a likely loss
        at_risk = 0
        for index in range(state.offer_size[seat]):
            at_risk += rules.ticket_points[state.offer[seat, index]] * ((detail >> index) & 1)
        return -float(at_risk)
    if kind == PAY_SURCHARGE:
        return 1.0
    if kind == BUILD_STATION:  # the greedy bot has no thought for its tickets
        return -2.0
    return -1.0


@fast_kernel
def _without_banned(state: State, rules: Rules, bot: Bot, moves: Array) -> int:
    """Bring the moves that the bot may make to the front, and count them.

    If there is none, keep all.
    """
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
