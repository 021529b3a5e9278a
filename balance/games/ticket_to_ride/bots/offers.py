"""Which tickets of an offer the planner keeps."""

from balance.engine import NO_BEST, Stream, better, fast_kernel, make_move
from balance.engine.bits import Word, count_bits, lowest_bit
from balance.games.ticket_to_ride.bots.mind import Outlook, PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.bots.paths import connect_quickly, distance, refresh_prices
from balance.games.ticket_to_ride.bots.prices import POINT
from balance.games.ticket_to_ride.bots.tickets import prospects, steps, ticket_checksum
from balance.games.ticket_to_ride.legal import may_keep, may_make
from balance.games.ticket_to_ride.records import KEEP_TICKETS, OPENING, Rules, State

_BANNED = 1e6  # what a banned choice costs, in points


@fast_kernel
def _worth(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, outlook: Outlook
) -> float:
    supply, cards = state.trains[state.seat], state.hand_size[state.seat]
    chance = prospects(rules, bot, supply, cards, outlook.steps, outlook.trains, mind.turns_left)
    gain = outlook.points * (chance * (bot.ticket_appeal + 1) - 1) - outlook.cost / POINT
    return max(gain, -float(outlook.points)) - outlook.forfeit


@fast_kernel
def _add_by_estimate(
    rules: Rules, bot: PlannerWeights, mind: PlannerMind, size: int, offered: int, ticket: int
) -> None:
    """Add what the ticket adds alone, or less if the draft has come nearer to it."""
    outlook, added = mind.outlooks[size], mind.added[offered]
    share = distance(rules, bot, mind.drafts[outlook.draft], ticket) / max(added.distance, 1)
    share = min(share, 1.0)
    outlook.cost += share * added.cost
    outlook.steps += share * added.steps
    outlook.trains += share * added.trains
    outlook.points += rules.ticket_points[ticket]
    outlook.is_searched = False


@fast_kernel
def _add_by_search(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, size: int, offered: int
) -> bool:
    """Connect a ticket on offer in a new draft. Returns whether the seat's trains allow that."""
    ticket, outlook, added = (
        state.offer[state.seat, offered],
        mind.outlooks[size],
        mind.added[offered],
    )
    before = mind.drafts[outlook.draft]
    mind.drafts[size] = before
    draft = mind.drafts[size]
    if (
        not connect_quickly(rules, bot, draft, mind, ticket)
        or draft.trains > state.trains[state.seat]
    ):
        return False
    if size == 1:
        added.distance, added.cost = distance(rules, bot, before, ticket), draft.cost - before.cost
        added.steps, added.trains = steps(draft) - steps(before), draft.trains - before.trains
    outlook.draft, outlook.cost = size, draft.cost
    outlook.steps, outlook.trains = steps(draft), draft.trains
    outlook.points += rules.ticket_points[ticket]
    return True


@fast_kernel
def _start_drafts(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    refresh_prices(state, rules, bot, mind)
    mind.plan.cost, mind.is_shared = 0, False
    mind.drafts[0] = mind.plan
    outlook = mind.outlooks[0]
    outlook.is_searched, outlook.steps, outlook.trains = True, steps(mind.plan), mind.plan.trains


@fast_kernel
def choose_tickets(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """Try each subset of the offer on top of the plan, and keep the one that adds most.

    Subsets come in counting order, so each extends the latest draft with one ticket fewer. After
    the opening it seldom keeps several tickets, so it first estimates those from what each adds
    alone. It finds their ways only if they might beat the best so far.
    """
    seat = state.seat
    _start_drafts(state, rules, bot, mind)
    best = better(NO_BEST, 0, 0.0, whim) if may_keep(state, rules, 0) else NO_BEST
    may_estimate = state.stage != OPENING and may_keep(state, rules, 1) and not bot.component_bans
    hopeless = 0  # tickets that it cannot build even alone
    for kept in range(1, 1 << state.offer_size[seat]):
        size, newest = count_bits(Word(kept)), lowest_bit(Word(kept))
        if not may_keep(state, rules, kept | ((1 << newest) - 1)):
            continue  # neither it nor any subset that extends it is large enough
        ticket, outlook = state.offer[seat, newest], mind.outlooks[size]
        mind.outlooks[size] = mind.outlooks[size - 1]
        is_lost, is_promising = (hopeless >> newest) & 1 == 1, outlook.is_searched
        if not is_lost and may_estimate and size > 1:
            _add_by_estimate(rules, bot, mind, size, newest, ticket)
            is_promising &= (
                _worth(state, rules, bot, mind, outlook) + bot.estimate_margin >= best[1]
            )
            if is_promising:
                mind.outlooks[size] = mind.outlooks[size - 1]
        if not is_lost and is_promising:
            is_lost = not _add_by_search(state, rules, bot, mind, size, newest)
        if is_lost:
            outlook.forfeit += rules.ticket_points[ticket]
            hopeless |= kept * (size == 1)
        if may_keep(state, rules, kept):
            worth = _worth(state, rules, bot, mind, outlook)
            mind.keep_worth[kept], mind.keep_trains[kept] = worth, int(outlook.trains)
            if bot.component_bans and not may_make(
                state, rules, bot, make_move(KEEP_TICKETS, kept)
            ):
                worth -= _BANNED
            if outlook.is_searched:
                best = better(best, kept, worth, whim)
                if best[0] == kept:
                    mind.plan = mind.drafts[outlook.draft]
    mind.tickets_seen = state.held_count[seat] + count_bits(Word(best[0]))
    mind.tickets_meant = ticket_checksum(state, best[0])
    mind.draws_lost += (best[1] < 0) & (state.held_count[seat] > 0)
    mind.hurried = False
    return make_move(KEEP_TICKETS, best[0])
