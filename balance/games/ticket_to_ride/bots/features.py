"""What the learned bot is told about moves and positions, mostly from the planner's plan."""

from balance.engine import (
    Array,
    Features,
    Notes,
    add_move,
    detail_of,
    fast_kernel,
    feature,
    kind_of,
)
from balance.engine.bits import EMPTY, WORD_BITS, lowest_bit, without_lowest
from balance.games.ticket_to_ride.bots.hand import is_open, payment
from balance.games.ticket_to_ride.bots.mind import PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.cards import can_draw_blind, can_take, locomotives_for
from balance.games.ticket_to_ride.legal import purse
from balance.games.ticket_to_ride.networks import serves
from balance.games.ticket_to_ride.records import (
    ACTION,
    BUILD_STATION,
    CLAIM,
    COLORS,
    DRAW_BLIND,
    DRAW_TICKETS,
    GRAY,
    KEEP_TICKETS,
    LOCOMOTIVE,
    MAX_LENGTH,
    MOVE_KINDS,
    PAY_SURCHARGE,
    PAYMENTS,
    TAKE_FACE_UP,
    Rules,
    State,
)
from balance.games.ticket_to_ride.stations import station_cost, use_stations

OF_MOVE = (
    "spaces",
    "is planned",
    "locomotives paid",
    "cards left spare",
    "ends on its network",
    "ends on a rival's network",
    "spare cards of the colour",
    "cards of the colour",
    "is a locomotive",
    "worth of the tickets",
    "trains left spare",
)
(
    SPACES,
    IS_PLANNED,
    LOCOMOTIVES_PAID,
    LEFT_SPARE,
    OWN_ENDS,
    RIVAL_ENDS,
    SPARE_OF_COLOR,
    HELD_OF_COLOR,
    IS_LOCOMOTIVE,
    TICKET_WORTH,
    TRAINS_SPARE,
) = range(len(OF_MOVE))

OF_POSITION = (
    "links planned",
    "trains beyond the plan",
    "cards lacking",
    "turns left",
    "points of open tickets",
    "lead in known points",
    "most cards of a colour",
)
LINKS, TRAINS_BEYOND, LACKING, TURNS_LEFT, AT_STAKE, LEAD, MOST_CARDS = range(len(OF_POSITION))

_LONG_ROUTES = 3  # the long routes on a shortlist, beside the planned ones


@fast_kernel
def _is_planned(rules: Rules, mind: PlannerMind, route: int) -> bool:
    is_planned = False
    for index in range(mind.plan.count):
        is_planned |= mind.plan.links[index] == rules.route_link[route]
    return is_planned


@fast_kernel
def _note_surcharge(state: State, rules: Rules, mind: PlannerMind, notes: Notes) -> None:
    feature(notes, SPACES, rules.route_length[state.tunnel])
    feature(notes, IS_PLANNED, int(_is_planned(rules, mind, state.tunnel)))
    feature(notes, LOCOMOTIVES_PAID, locomotives_for(state, state.tunnel_card, state.surcharge, 0))


@fast_kernel
def _note_station(state: State, rules: Rules, mind: PlannerMind, detail: int, notes: Notes) -> None:
    (city, card), cost, is_planned = divmod(detail, PAYMENTS), station_cost(state), False
    for index in range(mind.plan.loan_count):
        ends = rules.link_ends[mind.plan.loans[index]]
        is_planned |= ends[0] == city or ends[1] == city
    feature(notes, IS_PLANNED, int(is_planned))
    feature(notes, LOCOMOTIVES_PAID, locomotives_for(state, card, cost, 0))
    feature(notes, LEFT_SPARE, mind.spare[card] - cost)


@fast_kernel
def _note_claim(state: State, rules: Rules, mind: PlannerMind, detail: int, notes: Notes) -> None:
    seat, (route, card) = state.seat, divmod(detail, PAYMENTS)
    length, is_planned = int(rules.route_length[route]), _is_planned(rules, mind, route)
    cards = length - locomotives_for(state, card, length, rules.route_ferry[route])
    first, second = rules.route_ends[route, 0], rules.route_ends[route, 1]
    own_ends = rival_ends = 0
    for other in range(rules.players):
        ends = int(state.degree[other, first] > 0) + int(state.degree[other, second] > 0)
        ends += (ends == 2) & (state.network[other, first] != state.network[other, second])
        own_ends += ends * (other == seat)
        rival_ends = max(rival_ends, ends * (other != seat))
    feature(notes, SPACES, length)
    feature(notes, IS_PLANNED, int(is_planned))
    feature(notes, LOCOMOTIVES_PAID, length - cards)
    feature(notes, LEFT_SPARE, mind.spare[card] - cards * (not is_planned))
    feature(notes, OWN_ENDS, own_ends)
    feature(notes, RIVAL_ENDS, rival_ends)
    if rules.route_tunnel[route]:
        feature(notes, SPARE_OF_COLOR, purse(state, card) - length)


@fast_kernel
def of_move(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, move: int, notes: Notes
) -> None:
    seat, kind, detail = state.seat, kind_of(move), detail_of(move)
    if kind == TAKE_FACE_UP:
        card = state.display[detail]
        feature(notes, SPARE_OF_COLOR, mind.spare[card])
        feature(notes, HELD_OF_COLOR, state.hand[seat, card])
        feature(notes, IS_LOCOMOTIVE, int(card == LOCOMOTIVE))
    elif kind == CLAIM:
        _note_claim(state, rules, mind, detail, notes)
    elif kind == KEEP_TICKETS and detail:
        feature(notes, TICKET_WORTH, mind.keep_worth[detail] / 3)
        feature(notes, TRAINS_SPARE, (state.trains[seat] - mind.keep_trains[detail]) // 2)
    elif kind == PAY_SURCHARGE:
        _note_surcharge(state, rules, mind, notes)
    elif kind == BUILD_STATION:
        _note_station(state, rules, mind, detail, notes)


@fast_kernel
def _richest_color(state: State) -> int:
    best = 0
    for color in range(COLORS):
        best = max(best, state.hand[state.seat, color] * COLORS + color)
    return best % COLORS


@fast_kernel
def of_position(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, notes: Notes
) -> None:
    seat, made, at_stake, best_rival = state.seat, 0, 0, 0
    use_stations(state, rules, seat, mind.loans)
    for index in range(state.held_count[seat]):
        ticket = state.held[seat, index]
        is_made = serves(mind.loans.network, rules, ticket)
        made += rules.ticket_points[ticket] * is_made
        at_stake += rules.ticket_points[ticket] * (not is_made)
    for other in range(rules.players):
        best_rival = max(best_rival, state.route_points[other] * (other != seat))
    feature(notes, LINKS, mind.plan.count + mind.plan.loan_count)
    feature(notes, TRAINS_BEYOND, state.trains[seat] - mind.plan.trains)
    feature(notes, LACKING, mind.lacking)
    feature(notes, TURNS_LEFT, mind.turns_left)
    feature(notes, AT_STAKE, at_stake // 2)
    feature(notes, LEAD, (state.route_points[seat] + made - best_rival) // 3)
    feature(notes, MOST_CARDS, state.hand[seat, _richest_color(state)])


@fast_kernel
def _add_cards(state: State, rules: Rules, moves: Array) -> int:
    """Add the moves that take a card. Of equal face-up cards, only one is listed."""
    count = listed = 0
    for slot in range(rules.display_size):
        card = 1 << state.display[slot] + 1
        add_move(moves, count, TAKE_FACE_UP, slot)
        count += can_take(state, rules, slot) & (listed & card == 0)
        listed |= card
    return add_move(moves, count, DRAW_BLIND, 0) if can_draw_blind(state) else count


@fast_kernel
def _add_planned_claims(
    state: State, rules: Rules, mind: PlannerMind, moves: Array, count: int
) -> int:
    seat = state.seat
    for index in range(mind.plan.count):
        route, color = mind.track[index], mind.color[index]
        cards = state.hand[seat, color] + state.hand[seat, LOCOMOTIVE]
        is_paid = rules.route_length[route] <= min(cards, state.trains[seat])
        is_paid &= rules.route_ferry[route] <= state.hand[seat, LOCOMOTIVE]
        moves[count] = payment(state, rules, route, color)
        count += is_open(state, route) & is_paid
    return count


@fast_kernel
def _add_long_claims(state: State, rules: Rules, moves: Array, count: int) -> int:
    """Add a few of the longest routes that the seat can pay for without locomotives."""
    seat, richest = state.seat, _richest_color(state)
    longest = min(state.hand[seat, richest], state.trains[seat], MAX_LENGTH)
    most = count + _LONG_ROUTES
    for length in range(longest, max(longest - 3, 0), -1):
        for word in range(rules.route_words):
            routes = EMPTY
            for color in range(COLORS):
                fitting = (
                    rules.payable[color, length, word] & ~rules.payable[color, length - 1, word]
                )
                routes |= fitting if state.hand[seat, color] >= length else EMPTY
            routes &= state.open_routes[seat, word] & rules.afloat[0, word]
            while routes and count < most:
                route, routes = word * WORD_BITS + lowest_bit(routes), without_lowest(routes)
                color = rules.route_color[route]
                moves[count] = payment(
                    state, rules, route, richest if color == GRAY else int(color)
                )
                count += 1
        if count > most - _LONG_ROUTES:
            break
    return count


@fast_kernel
def shortlist(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, moves: Array
) -> int:
    if state.stage != ACTION:
        return 0
    count = _add_cards(state, rules, moves)
    if state.tickets_left:
        count = add_move(moves, count, DRAW_TICKETS, 0)
    if not state.last_turns:  # the planner has just shared out its hand
        count = _add_planned_claims(state, rules, mind, moves, count)
    return _add_long_claims(state, rules, moves, count)


FEATURES = Features(
    move=OF_MOVE,
    of_move=of_move,
    position=OF_POSITION,
    of_position=of_position,
    shortlist=shortlist,
    patience=0.95,
    margin_weight=2.0,
    skipped_fields=(
        *("deck", "discards", "display", "hand.size", "unseen train_cards", "deck_size"),
        *("discards_size", "offer", "held", "laid"),
    ),
    skipped_kinds=MOVE_KINDS,
)
