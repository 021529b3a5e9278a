"""The final score: routes, tickets and the longest path."""

from balance.engine import fast_kernel
from balance.games.ticket_to_ride.longest import longest_path
from balance.games.ticket_to_ride.records import Rules, State


@fast_kernel
def is_complete(state: State, rules: Rules, seat: int, ticket: int) -> bool:
    first, second = rules.ticket_ends[ticket, 0], rules.ticket_ends[ticket, 1]
    return state.network[seat, first] == state.network[seat, second]


@fast_kernel
def standing(state: State, rules: Rules, seat: int) -> int:
    """Points already safe: routes and completed tickets."""
    points = state.route_points[seat]
    for index in range(state.held_count[seat]):
        ticket = state.held[seat, index]
        points += rules.ticket_points[ticket] * is_complete(state, rules, seat, ticket)
    return points


@fast_kernel
def score_tickets(state: State, rules: Rules, seat: int) -> None:
    for index in range(state.held_count[seat]):
        ticket = state.held[seat, index]
        if is_complete(state, rules, seat, ticket):
            state.tickets_made[seat] += 1
            state.made_points[seat] += rules.ticket_points[ticket]
        else:
            state.failed_points[seat] -= rules.ticket_points[ticket]


@fast_kernel
def score(state: State, rules: Rules) -> None:
    longest = 1  # without a route there is no path
    for seat in range(rules.players):
        score_tickets(state, rules, seat)
        state.path_length[seat] = longest_path(state, rules, seat)
        longest = max(longest, state.path_length[seat])
    for seat in range(rules.players):
        has_longest = state.path_length[seat] == longest
        state.path_points[seat] = rules.longest_path_bonus * has_longest
        tickets = state.made_points[seat] + state.failed_points[seat]
        state.score[seat] = state.route_points[seat] + tickets + state.path_points[seat]
        state.tie_break[seat] = 2 * state.tickets_made[seat] + has_longest
