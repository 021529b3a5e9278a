"""The planner's turn: claim the next link of its plan, or collect the cards for it."""

from balance.engine import NO_BEST, NO_MOVE, Array, Stream, better, fast_kernel, kind_of, lot, may
from balance.games.ticket_to_ride.bots.bans import note_bans
from balance.games.ticket_to_ride.bots.extras import NO_ROUTE, best_block, best_extra, color_for
from balance.games.ticket_to_ride.bots.hand import (
    free_hand,
    is_wanted_face_up,
    note_new_cards,
    payment,
    pick_card,
    remember_hand,
    set_aside,
    share_out_hand,
)
from balance.games.ticket_to_ride.bots.mind import PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.bots.paths import draw_tastes
from balance.games.ticket_to_ride.bots.tickets import (
    choose_tickets,
    review_plan,
    turns_left,
    wants_tickets,
)
from balance.games.ticket_to_ride.legal import is_choosing_tickets, legal_moves, may_make
from balance.games.ticket_to_ride.records import (
    ACTION,
    CLAIM,
    DRAW_TICKETS,
    LOCOMOTIVE,
    MAX_CITIES,
    MAX_LENGTH,
    SECOND_CARD,
    Rules,
    State,
)

_LOCOMOTIVE_SPACES = 4  # a link must be longer by so much to be worth one more locomotive
_LOTS = 1 << 16


@fast_kernel
def _planned_claim(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> int:
    """A claim from its plan, or NO_MOVE. It prefers links without locomotives, then long ones.

    With time to spare, it first takes the face-up cards that it lacks, as those will not stay.
    """
    seat, best = state.seat, -1
    pressed = mind.turns_left <= mind.plan.count + bot.cash_in
    locomotives = state.hand[seat, LOCOMOTIVE] * (pressed | (mind.lacking <= bot.patience))
    for index in range(mind.plan.count):
        track = mind.track[index]
        length = rules.route_length[track]
        short = max(0, length - state.hand[seat, mind.color[index]])
        worth = length + _LOCOMOTIVE_SPACES * (MAX_LENGTH - short)
        choice = (worth * _LOTS + lot(mind.salt, track) % _LOTS) * MAX_CITIES + index
        best = max(best, choice if (short <= locomotives) & (length <= state.trains[seat]) else -1)
    if best < 0:
        return NO_MOVE
    if not pressed and mind.lacking > 0 and is_wanted_face_up(state, rules, mind):
        return NO_MOVE
    return payment(state, mind.track[best % MAX_CITIES], mind.color[best % MAX_CITIES])


@fast_kernel
def _pursue_extra(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """With the plan done, claim the best route, or set aside the cards that it has for it."""
    route = best_extra(state, rules, bot, mind, whim, mind.turns_left)
    if route == NO_ROUTE:
        return NO_MOVE
    color = color_for(rules, mind, route)
    is_paid = mind.spare[color] + mind.spare[LOCOMOTIVE] >= rules.route_length[route]
    set_aside(mind, color, rules.route_length[route])
    return payment(state, route, color) if is_paid else NO_MOVE


@fast_kernel
def _cash_in(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """The claim that earns most at once, whatever the plan."""
    free_hand(state, mind)
    route = best_extra(state, rules, bot, mind, whim, 0.0)
    return NO_MOVE if route == NO_ROUTE else payment(state, route, color_for(rules, mind, route))


@fast_kernel
def _claim_or_tickets(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """A claim or a draw of tickets, or NO_MOVE if it would rather take cards."""
    share_out_hand(state, rules, mind)
    if mind.plan.count == 0 and may(bot, DRAW_TICKETS) and wants_tickets(state, rules, bot, mind):
        return DRAW_TICKETS
    if not may(bot, CLAIM):
        return NO_MOVE
    move = _planned_claim(state, rules, bot, mind)
    if move == NO_MOVE and bot.blocking > 0:
        move = best_block(state, rules, bot, mind, whim)
    if move == NO_MOVE and mind.plan.count == 0:
        return _pursue_extra(state, rules, bot, mind, whim)
    return move


@fast_kernel
def _last_resort(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream, moves: Array
) -> int:
    """With no card to take: a claim, and only then tickets."""
    if state.stage == ACTION and may(bot, CLAIM):
        move = _cash_in(state, rules, bot, mind, whim)
        if move != NO_MOVE:
            return move
    best = NO_BEST
    for index in range(legal_moves(state, rules, moves)):
        move = moves[index]
        worth = 2 * may_make(state, rules, bot, move) - (kind_of(move) == DRAW_TICKETS)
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
        note_new_cards(state, mind)
    elif state.last_turns and state.stage == ACTION:
        move = _cash_in(state, rules, bot, mind, whim) if may(bot, CLAIM) else NO_MOVE
    else:
        mind.turns_left = turns_left(state, rules, bot)
        review_plan(state, rules, bot, mind)
        if is_choosing_tickets(state):
            return choose_tickets(state, rules, bot, mind, whim)
        move = _claim_or_tickets(state, rules, bot, mind, whim)
    if move == NO_MOVE:
        remember_hand(state, mind)
        move = pick_card(state, rules, bot, mind)
    return _last_resort(state, rules, bot, mind, whim, moves) if move == NO_MOVE else move
