"""The planner's turn: claim the next link of its plan, or collect the cards for it."""

from balance.engine import NO_BEST, NO_MOVE, Array, Stream, better, fast_kernel, kind_of, lot, may
from balance.games.ticket_to_ride.bots.bans import note_bans
from balance.games.ticket_to_ride.bots.extras import (
    best_block,
    best_extra,
    color_for,
    expected_points,
    has_unfinished,
)
from balance.games.ticket_to_ride.bots.hand import (
    count_spare,
    free_hand,
    is_sharing_stale,
    is_wanted_face_up,
    payment,
    pick_card,
    set_aside,
    set_aside_locomotives,
    share_out_hand,
)
from balance.games.ticket_to_ride.bots.loans import (
    NO_CITY,
    best_rescue,
    pay_for_station,
    planned_city,
)
from balance.games.ticket_to_ride.bots.mind import PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.bots.odds import pay_if_possible, tunnel_chance
from balance.games.ticket_to_ride.bots.offers import choose_tickets
from balance.games.ticket_to_ride.bots.paths import draw_tastes
from balance.games.ticket_to_ride.bots.tickets import (
    review_plan,
    steps,
    turns_left,
    wants_tickets,
)
from balance.games.ticket_to_ride.legal import is_choosing_tickets, legal_moves, may_make
from balance.games.ticket_to_ride.records import (
    ACTION,
    BUILD_STATION,
    CLAIM,
    DRAW_TICKETS,
    IN_TUNNEL,
    LOCOMOTIVE,
    MAX_CITIES,
    MAX_LENGTH,
    NO_ROUTE,
    SECOND_CARD,
    Rules,
    State,
)
from balance.games.ticket_to_ride.stations import stations_left
from balance.games.ticket_to_ride.tunnels import has_just_given_up

_LOCOMOTIVE_SPACES = 4  # a link must be longer by so much to be worth one more locomotive
_LOTS = 1 << 16


@fast_kernel
def _dares(state: State, rules: Rules, bot: PlannerWeights, color: int, spares: int) -> bool:
    """Return whether to try a tunnel.

    After a failure it takes cards first, or it might try for ever.
    """
    if has_just_given_up(state):
        return False
    return (
        spares > bot.tunnel_spares or tunnel_chance(state, rules, color, spares) >= bot.tunnel_nerve
    )


@fast_kernel
def _is_ready_to_cross(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, index: int, locomotives: int
) -> bool:
    """Return whether to try a planned ferry or tunnel now.

    The planner may spend `locomotives` beyond those that a ferry needs.
    """
    hand, track, color = state.hand[state.seat], mind.track[index], mind.color[index]
    ferry = rules.route_ferry[track]
    spares = hand[color] + locomotives + ferry - rules.route_length[track]
    if spares < 0 or hand[LOCOMOTIVE] < ferry + locomotives:
        return False
    if not rules.route_tunnel[track]:
        return True
    is_last_chance = mind.turns_left < steps(mind.plan) and not has_just_given_up(state)
    return is_last_chance or _dares(state, rules, bot, color, spares)


@fast_kernel
def _is_pressed(bot: PlannerWeights, mind: PlannerMind) -> bool:
    return mind.turns_left <= steps(mind.plan) + bot.cash_in


@fast_kernel
def _puts_cards_first(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> bool:
    """Return whether its claims can wait for a face-up card that it lacks, which will not stay."""
    has_time = not _is_pressed(bot, mind)
    return has_time & (mind.lacking > 0) & is_wanted_face_up(state, rules, mind)


@fast_kernel
def _planned_claim(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> int:
    """Return a claim from the plan, or NO_MOVE.

    The planner prefers links without locomotives, then the most urgent.
    """
    seat, best, pressed = state.seat, -1, _is_pressed(bot, mind)
    locomotives = max(mind.spare[LOCOMOTIVE], 0) * (pressed | (mind.lacking <= bot.patience))
    for index in range(mind.plan.count):
        track = mind.track[index]
        length = rules.route_length[track]
        short = max(0, length - state.hand[seat, mind.color[index]])
        is_paid = short <= locomotives
        if rules.route_ferry[track] or rules.route_tunnel[track]:
            short = max(0, short - rules.route_ferry[track])
            is_paid = _is_ready_to_cross(state, rules, bot, mind, index, locomotives)
        worth = bot.urgency[track] + _LOCOMOTIVE_SPACES * (MAX_LENGTH - short)
        choice = (worth * _LOTS + lot(mind.salt, track) % _LOTS) * MAX_CITIES + index
        best = max(best, choice if is_paid & (length <= state.trains[seat]) else -1)
    if best < 0:
        return NO_MOVE
    return payment(state, rules, mind.track[best % MAX_CITIES], mind.color[best % MAX_CITIES])


@fast_kernel
def _pursue_extra(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """With the plan done, claim the best route, or set aside the cards that it has for it."""
    route = best_extra(state, rules, bot, mind, whim, mind.turns_left)
    if route == NO_ROUTE:
        return NO_MOVE
    color = color_for(rules, mind, route)
    spares = mind.spare[color] + mind.spare[LOCOMOTIVE] - rules.route_length[route]
    set_aside(mind, color, bot.cards_wanted[route])
    set_aside_locomotives(mind, rules.route_ferry[route])
    if spares < 0 or (rules.route_tunnel[route] and not _dares(state, rules, bot, color, spares)):
        return NO_MOVE
    return payment(state, rules, route, color)


@fast_kernel
def _could_use_station(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> bool:
    has_one = stations_left(state, rules, state.seat) > 0 and may(bot, BUILD_STATION)
    return has_one and has_unfinished(state, rules, mind)


@fast_kernel
def _cash_in(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """Return the claim or the station that earns most at once, whatever the plan."""
    free_hand(state, mind)
    route = best_extra(state, rules, bot, mind, whim, 0.0) if may(bot, CLAIM) else NO_ROUTE
    move = NO_MOVE
    if route != NO_ROUTE:
        move = payment(state, rules, route, color_for(rules, mind, route))
    if _could_use_station(state, rules, bot, mind):
        city, gain = best_rescue(state, rules, mind, whim)
        if gain > (0.0 if route == NO_ROUTE else expected_points(state, rules, mind, route)):
            station = pay_for_station(state, rules, mind, city)
            return move if station == NO_MOVE else station
    return move


@fast_kernel
def _city_for_station(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """Choose a station's city once the links are claimed: for the plan, or for a lost ticket."""
    if mind.plan.loan_count:
        return planned_city(state, rules, mind, whim)
    if not _could_use_station(state, rules, bot, mind):
        return NO_CITY
    city, gain = best_rescue(state, rules, mind, whim)
    return city if gain > bot.station_price else NO_CITY


@fast_kernel
def _build_or_tickets(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """Return a claim, a station or a draw of tickets, or NO_MOVE if it would rather take cards."""
    count_spare(state, mind)
    waits = mind.is_shared and _puts_cards_first(state, rules, bot, mind)
    if not waits and is_sharing_stale(state, mind):
        share_out_hand(state, rules, bot, mind)
        waits = _puts_cards_first(state, rules, bot, mind)
    if mind.plan.count == 0 and rules.stations:
        city = _city_for_station(state, rules, bot, mind, whim)
        if city != NO_CITY:
            return pay_for_station(state, rules, mind, city)
    if mind.plan.count == 0 and may(bot, DRAW_TICKETS) and wants_tickets(state, rules, bot, mind):
        return DRAW_TICKETS
    if not may(bot, CLAIM):
        return NO_MOVE
    move = NO_MOVE if waits else _planned_claim(state, rules, bot, mind)
    if move == NO_MOVE and bot.blocking > 0:
        move = best_block(state, rules, bot, mind, whim)
    if move == NO_MOVE and mind.plan.count == 0:
        return _pursue_extra(state, rules, bot, mind, whim)
    return move


@fast_kernel
def _last_resort(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream, moves: Array
) -> int:
    """Choose a move when no card can be taken: a claim, or else tickets or a useless station."""
    if state.stage == ACTION:
        move = _cash_in(state, rules, bot, mind, whim)
        if move != NO_MOVE:
            return move
    best = NO_BEST
    for index in range(legal_moves(state, rules, moves)):
        move = moves[index]
        worth = 2 * may_make(state, rules, bot, move) - (kind_of(move) == DRAW_TICKETS)
        worth -= kind_of(move) == BUILD_STATION
        best = better(best, move, worth, whim)
    return best[0]


@fast_kernel
def planner(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream, moves: Array
) -> int:
    if not mind.salt:
        draw_tastes(rules, bot, mind, whim)
        note_bans(rules, bot, mind)
    move = NO_MOVE
    if state.stage == SECOND_CARD:
        count_spare(state, mind)
    elif state.stage == IN_TUNNEL:
        return pay_if_possible(state, bot)
    elif state.last_turns and state.stage == ACTION:
        move = _cash_in(state, rules, bot, mind, whim)
    else:
        mind.turns_left = turns_left(state, rules, bot)
        review_plan(state, rules, bot, mind)
        if is_choosing_tickets(state):
            return choose_tickets(state, rules, bot, mind, whim)
        move = _build_or_tickets(state, rules, bot, mind, whim)
    if move == NO_MOVE:
        move = pick_card(state, rules, bot, mind)
    return _last_resort(state, rules, bot, mind, whim, moves) if move == NO_MOVE else move
