"""The planner's tickets: which to pursue, and when to draw more."""

from balance.engine import fast_kernel, lot, next_seat
from balance.games.ticket_to_ride.bots.bans import is_shut_by_bans
from balance.games.ticket_to_ride.bots.hand import is_open
from balance.games.ticket_to_ride.bots.loans import review_stations
from balance.games.ticket_to_ride.bots.mind import (
    QUARTERS,
    TRAINS_PER_CLAIM,
    TYPICAL_LINK,
    USABLE_QUARTERS,
    Plan,
    PlannerMind,
    PlannerWeights,
)
from balance.games.ticket_to_ride.bots.paths import (
    connect_quickly,
    distance,
    mark_network,
    refresh_prices,
)
from balance.games.ticket_to_ride.bots.prices import POINT
from balance.games.ticket_to_ride.records import (
    CLOSED,
    LOCOMOTIVE,
    OWNED,
    Rules,
    State,
)
from balance.games.ticket_to_ride.scoring import is_complete
from balance.games.ticket_to_ride.tickets import has_in_hand, is_out_of_stack

_USABLE_CARDS = USABLE_QUARTERS / QUARTERS
_HOPE = 1.25  # the planner keeps to a plan that needs up to this many times the turns left
_NEVER = 1 << 30
_TOO_LATE = 4.0  # with fewer turns or trains than this, a draw is not worth weighing


@fast_kernel
def turns_left(state: State, rules: Rules, bot: PlannerWeights) -> float:
    """How many turns the seat expects after this one, before another player ends the game."""
    if state.last_turns:
        return 0.0
    soonest = _NEVER  # in parts of a turn, so that whole numbers and no branches will do
    per_train, other = QUARTERS * rules.cards_drawn, state.seat
    for _ in range(rules.players - 1):
        other = next_seat(other, rules)
        trains = state.trains[other] - rules.end_trains
        to_draw = max(0, QUARTERS * (trains + 2) - USABLE_QUARTERS * state.hand_size[other])
        soonest = min(soonest, per_train * trains + TRAINS_PER_CLAIM * to_draw)
    return max(soonest * bot.turns_per_part, 1.0)


@fast_kernel
def steps(plan: Plan) -> float:
    """Return the turns that the plan needs for building."""
    return float(plan.count + plan.loan_count)


@fast_kernel
def turns_needed(
    rules: Rules, bot: PlannerWeights, cards: int, links: float, trains: float
) -> float:
    """Return the turns in which a seat that holds so many cards can build these links."""
    to_draw = max(0.0, trains - _USABLE_CARDS * cards)
    return links + to_draw * bot.turns_per_card


@fast_kernel
def prospects(
    rules: Rules,
    bot: PlannerWeights,
    supply: int,
    cards: int,
    links: float,
    trains: float,
    turns: float,
) -> float:
    """Return the chance of building these links with the `supply` of trains and the turns left."""
    in_trains = (supply - trains + 1) / (min(bot.spare_trains, max(links - 1, 0.0)) + 1)
    spare_turns = turns - turns_needed(rules, bot, cards, links, trains)
    in_turns = 0.5 + spare_turns * (0.5 / bot.caution)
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
        is_built = connect_quickly(rules, bot, draft, mind, ticket)
        if is_built and draft.trains <= state.trains[seat]:
            needed = turns_needed(
                rules, bot, state.hand_size[seat], steps(draft), float(draft.trains)
            )
            in_time = needed <= _HOPE * turns + 1 or steps(draft) == steps(plan)
            if in_time and draft.cost - plan.cost <= (2 * points + 4 * bot.train_price) * POINT:
                mind.plan = draft
        order = _dearest_open_ticket(state, rules, order)
    mind.tickets_seen, mind.builds_seen = state.held_count[seat], state.builds
    mind.is_shared = False


@fast_kernel
def _strike_out_claimed(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> bool:
    """Drop the links that the seat now owns, and free the cards that were set aside for them.

    Returns whether the rest can still be built.
    """
    plan, kept, intact = mind.plan, 0, True
    for index in range(plan.count):
        link, track, color = plan.links[index], mind.track[index], mind.color[index]
        plan.links[kept], mind.track[kept], mind.color[kept] = link, track, color
        if mind.is_shared & is_open(state, track):
            kept += 1
            continue
        access = state.access[state.seat, link]
        if access == OWNED:
            plan.trains -= rules.link_length[link]
            mind.needs[color] -= bot.cards_wanted[track]
            mind.needs[LOCOMOTIVE] -= rules.route_ferry[track]
        else:
            kept, mind.is_shared = kept + 1, False
            intact &= access != CLOSED
    mind.is_shared &= kept > 0
    plan.count = kept
    return intact and plan.trains <= state.trains[state.seat]


@fast_kernel
def ticket_checksum(state: State, kept: int) -> int:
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
        stale |= mind.tickets_meant != ticket_checksum(state, 0)
        mind.tickets_meant = 0
    if mind.builds_seen != state.builds:
        mind.builds_seen = state.builds
        stale |= not _strike_out_claimed(state, rules, bot, mind)
        if rules.stations:
            stale |= not review_stations(state, rules, mind)
        for index in range(plan.count if bot.component_bans else 0):
            stale |= is_shut_by_bans(state, rules, mind, plan.links[index])
        if plan.count > 1 and not mind.hurried:
            needed = turns_needed(
                rules, bot, state.hand_size[state.seat], steps(plan), float(plan.trains)
            )
            mind.hurried = needed > _HOPE * (mind.turns_left + 1) + 1
            stale |= mind.hurried
    if stale:
        make_plan(state, rules, bot, mind)


@fast_kernel
def _turn_into_gains(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Replace each ticket's distance in `mind.gain` by what keeping it would gain."""
    supply, cards = state.trains[state.seat], state.hand_size[state.seat]
    turns, per_price = mind.turns_left, 1 / bot.typical_price
    for ticket in range(rules.tickets):
        cost, points = mind.gain[ticket] / POINT, float(rules.ticket_points[ticket])
        links = cost * per_price
        chance = prospects(rules, bot, supply, cards, links, links * TYPICAL_LINK, turns)
        mind.gain[ticket] = max(points * (chance * (bot.ticket_appeal + 1) - 1) - cost, -points)


@fast_kernel
def _gain_from_drawing(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> float:
    """What a draw adds on average, judging each unseen ticket by its distance from the network."""
    seat = state.seat
    plan = mind.plan
    mark_network(state, rules, bot, mind)
    unseen, good = rules.tickets - state.held_count[seat], 0
    gains = losses = 0.0
    for ticket in range(rules.tickets):
        mind.gain[ticket] = distance(rules, bot, plan, ticket)
    _turn_into_gains(state, rules, bot, mind)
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
