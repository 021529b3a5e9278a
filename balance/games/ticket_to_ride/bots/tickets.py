"""The planner's tickets: which to keep, which to pursue, and when to draw more."""

from balance.engine import NO_BEST, Stream, better, fast_kernel, lot, make_move
from balance.engine.bits import Word, count_bits, lowest_bit
from balance.games.ticket_to_ride.bots.bans import is_shut_by_bans
from balance.games.ticket_to_ride.bots.loans import review_stations
from balance.games.ticket_to_ride.bots.mind import Plan, PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.bots.paths import (
    POINT,
    connect,
    mark_network,
    refresh_prices,
)
from balance.games.ticket_to_ride.legal import may_keep, may_make
from balance.games.ticket_to_ride.records import (
    CLOSED,
    KEEP_TICKETS,
    OWNED,
    Rules,
    State,
)
from balance.games.ticket_to_ride.scoring import is_complete
from balance.games.ticket_to_ride.tickets import has_in_hand, is_out_of_stack

_TRAINS_PER_CLAIM = 4.0  # the trains in a claim by a player who heads for the end
_USABLE_CARDS = 0.75  # the part of a hand that will end up on the board
_TYPICAL_LINK = 3.0  # a typical link's length, in spaces
_HOPE = 1.25  # the planner keeps to a plan that needs up to this many times the turns left
_NEVER = 1e9
_BANNED = 1e6  # what a banned choice costs, in points
_TOO_LATE = 4.0  # with fewer turns or trains than this, a draw is not worth weighing


@fast_kernel
def turns_left(state: State, rules: Rules, bot: PlannerWeights) -> float:
    """How many turns the seat expects after this one, before another player ends the game."""
    if state.last_turns:
        return 0.0
    soonest, turns_per_card = _NEVER, 1 / rules.cards_drawn
    for other in range(rules.players):
        trains = state.trains[other] - rules.end_trains
        to_draw = max(0.0, trains + 2 - _USABLE_CARDS * state.hand_size[other])
        turns = trains / _TRAINS_PER_CLAIM + to_draw * turns_per_card
        soonest = min(soonest, turns + _NEVER * (other == state.seat))
    return max(soonest * bot.rival_pace, 1.0)


@fast_kernel
def steps(plan: Plan) -> float:
    """Return the turns that the plan needs for building."""
    return float(plan.count + plan.loan_count)


@fast_kernel
def turns_needed(
    state: State, rules: Rules, bot: PlannerWeights, links: float, trains: float
) -> float:
    to_draw = max(0.0, trains - _USABLE_CARDS * state.hand_size[state.seat])
    return links + to_draw / (bot.pace * rules.cards_drawn / 2)


@fast_kernel
def _prospects(
    state: State, rules: Rules, bot: PlannerWeights, links: float, trains: float, turns: float
) -> float:
    """Return the chance of building these links with the trains and the turns that are left."""
    spare_trains = state.trains[state.seat] - trains
    in_trains = (spare_trains + 1) / (min(bot.spare_trains, max(links - 1, 0.0)) + 1)
    spare_turns = turns - turns_needed(state, rules, bot, links, trains)
    in_turns = 0.5 + 0.5 * spare_turns / bot.caution
    unspoilt = max(0.0, 1 - bot.link_risk * links)
    chance = min(max(in_trains, 0.0), 1.0) * min(max(in_turns, 0.0), 1.0) * unspoilt
    return chance if links else 1.0


@fast_kernel
def _dearest_open_ticket(state: State, rules: Rules, below_order: int) -> int:
    """Return the seat's next unfinished ticket, by falling points, or -1 if there is none.

    The result is points * 256 + ticket, and is the largest such number under `below_order`.
    """
    seat, dearest = state.seat, -1
    for index in range(state.held_count[seat]):
        ticket = state.held[seat, index]
        order = rules.ticket_points[ticket] * 256 + ticket
        if dearest < order < below_order and not is_complete(state, rules, seat, ticket):
            dearest = order
    return dearest


@fast_kernel
def make_plan(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Connect the tickets, dearest first, leaving out any that is hopeless or not worth it."""
    seat, plan, turns = state.seat, mind.plan, mind.turns_left + 1
    plan.count = plan.loan_count = plan.trains = plan.cost = 0
    refresh_prices(state, rules, bot, mind)
    order = _dearest_open_ticket(state, rules, 1 << 30)
    while order >= 0:
        points, ticket = divmod(order, 256)
        mind.drafts[0] = plan
        draft = mind.drafts[0]
        if connect(rules, bot, draft, mind, ticket) and draft.trains <= state.trains[seat]:
            needed = turns_needed(state, rules, bot, steps(draft), float(draft.trains))
            in_time = needed <= _HOPE * turns + 1 or steps(draft) == steps(plan)
            if in_time and draft.cost - plan.cost <= (2 * points + 4 * bot.train_price) * POINT:
                mind.plan = draft
        order = _dearest_open_ticket(state, rules, order)
    mind.tickets_seen, mind.builds_seen = state.held_count[seat], state.builds


@fast_kernel
def _strike_out_claimed(state: State, rules: Rules, plan: Plan) -> bool:
    """Drop the links that the seat now owns. Returns whether the rest can still be built."""
    kept, intact = 0, True
    for index in range(plan.count):
        link = plan.links[index]
        access = state.access[state.seat, link]
        plan.links[kept] = link
        kept += access != OWNED
        plan.trains -= rules.link_length[link] * (access == OWNED)
        intact &= access != CLOSED
    plan.count = kept
    return intact and plan.trains <= state.trains[state.seat]


@fast_kernel
def _checksum(state: State, kept: int) -> int:
    """Return a checksum of the seat's tickets, with this subset of its offer. It is never 0."""
    seat, checksum = state.seat, 0
    for index in range(state.held_count[seat]):
        checksum ^= lot(1, state.held[seat, index])
    for index in range(state.offer_size[seat]):
        checksum ^= lot(1, state.offer[seat, index]) * (kept >> index & 1)
    return checksum | 1


@fast_kernel
def review_plan(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Plan again if the seat has new tickets, is blocked, or first runs short of time."""
    plan = mind.plan
    stale = mind.tickets_seen != state.held_count[state.seat]
    if mind.tickets_meant:  # noise may have kept others
        stale |= mind.tickets_meant != _checksum(state, 0)
        mind.tickets_meant = 0
    if mind.builds_seen != state.builds:
        mind.builds_seen = state.builds
        stale |= not _strike_out_claimed(state, rules, plan)
        if rules.stations:
            stale |= not review_stations(state, rules, mind)
        for index in range(plan.count if bot.component_bans else 0):
            stale |= is_shut_by_bans(state, rules, mind, plan.links[index])
        if plan.count > 1 and not mind.hurried:
            needed = turns_needed(state, rules, bot, steps(plan), float(plan.trains))
            mind.hurried = needed > _HOPE * (mind.turns_left + 1) + 1
            stale |= mind.hurried
    if stale:
        make_plan(state, rules, bot, mind)


@fast_kernel
def choose_tickets(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """Try each subset of the offer on top of the plan, and keep the one that adds most.

    Subsets come in counting order, so each extends the latest draft with one ticket fewer.
    """
    seat, turns = state.seat, mind.turns_left
    offered = state.offer_size[seat]
    refresh_prices(state, rules, bot, mind)
    mind.plan.cost = mind.plan.points = mind.plan.forfeit = 0
    mind.drafts[0] = mind.plan
    best = better(NO_BEST, 0, 0.0, whim) if may_keep(state, rules, 0) else NO_BEST
    hopeless = 0  # tickets that it cannot build even alone
    for kept in range(1, 1 << offered):
        size, newest = count_bits(Word(kept)), lowest_bit(Word(kept))
        if not may_keep(state, rules, kept | ((1 << newest) - 1)):
            continue  # neither it nor any subset that extends it is large enough
        ticket = state.offer[seat, newest]
        mind.drafts[size] = mind.drafts[size - 1]
        draft = mind.drafts[size]
        is_built = not (hopeless >> newest) & 1 and connect(rules, bot, draft, mind, ticket)
        if is_built and draft.trains <= state.trains[seat]:
            draft.points += rules.ticket_points[ticket]
        else:
            mind.drafts[size] = mind.drafts[size - 1]
            draft.forfeit += rules.ticket_points[ticket]
            hopeless |= kept * (size == 1)
        if may_keep(state, rules, kept):
            chance = _prospects(state, rules, bot, steps(draft), float(draft.trains), turns)
            gain = draft.points * (chance * (bot.ticket_appeal + 1) - 1) - draft.cost / POINT
            worth = max(gain, -float(draft.points)) - draft.forfeit
            mind.keep_worth[kept], mind.keep_trains[kept] = worth, draft.trains
            if bot.component_bans and not may_make(
                state, rules, bot, make_move(KEEP_TICKETS, kept)
            ):
                worth -= _BANNED
            best = better(best, kept, worth, whim)
            if best[0] == kept:
                mind.plan = draft
    mind.tickets_seen = state.held_count[seat] + count_bits(Word(best[0]))
    mind.tickets_meant = _checksum(state, best[0])
    mind.draws_lost += (best[1] < 0) & (state.held_count[seat] > 0)
    mind.hurried = False
    return make_move(KEEP_TICKETS, best[0])


@fast_kernel
def _gain_from_drawing(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> float:
    """What a draw adds on average, judging each unseen ticket by its distance from the network."""
    seat, turns = state.seat, mind.turns_left
    link_price = bot.claim_price + _TYPICAL_LINK * bot.train_price
    link_price = max(1.0, link_price - bot.route_appeal * rules.length_points[int(_TYPICAL_LINK)])
    plan = mind.plan
    mark_network(state, rules, bot, mind)
    unseen, good = rules.tickets - state.held_count[seat], 0
    gains = losses = 0.0
    for ticket in range(rules.tickets):
        first, second = rules.ticket_ends[ticket, 0], rules.ticket_ends[ticket, 1]
        by_network = plan.near[first] + plan.near[second]
        cost = min(by_network, bot.between[first, second]) / POINT
        links = cost / link_price
        trains = links * _TYPICAL_LINK
        chance = _prospects(state, rules, bot, links, trains, turns)
        points = rules.ticket_points[ticket]
        mind.gain[ticket] = max(points * (chance * (bot.ticket_appeal + 1) - 1) - cost, -points)
    for index in range(state.held_count[seat]):
        mind.gain[state.held[seat, index]] = 0.0
    for ticket in range(rules.tickets if rules.long_tickets else 0):
        is_gone = rules.ticket_long[ticket] != 0 or is_out_of_stack(state, rules, seat, ticket)
        if is_gone and not has_in_hand(state, seat, ticket):
            mind.gain[ticket] = 0.0
            unseen -= 1
    for ticket in range(rules.tickets):
        good += mind.gain[ticket] > 0
        gains += max(mind.gain[ticket], 0.0)
        losses += min(mind.gain[ticket], 0.0)
    drawn = min(rules.tickets_drawn, state.tickets_left)
    all_bad = 1.0
    for _ in range(drawn - rules.tickets_kept + 1):
        all_bad *= 1 - good / unseen
    least_loss = 0.6 * losses / max(unseen - good, 1)  # the planner would keep the mildest of them
    return drawn * gains / unseen + all_bad * least_loss


@fast_kernel
def wants_tickets(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> bool:
    """Return whether to draw tickets.

    The planner decides once the plan is done, and again after each claim. It gives up after bad
    draws, as the tickets that it hopes for may be held or blocked.
    """
    claims = state.claimed_count[state.seat] + 1
    if state.tickets_left == 0 or mind.weighed_at == claims or mind.draws_lost >= bot.bad_draws:
        return False
    if min(state.trains[state.seat], mind.turns_left) < _TOO_LATE:
        return False
    if _gain_from_drawing(state, rules, bot, mind) >= bot.redraw_gain:
        return True
    mind.weighed_at = claims
    return False
