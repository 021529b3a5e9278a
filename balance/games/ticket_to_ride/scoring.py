"""The final score: routes, tickets, unused stations and the longest path."""

from balance.engine import Array, fast_kernel
from balance.games.ticket_to_ride.longest import longest_path
from balance.games.ticket_to_ride.networks import copy_network, serves
from balance.games.ticket_to_ride.records import Rules, State
from balance.games.ticket_to_ride.stations import stations_left, use_stations


@fast_kernel
def is_complete(state: State, rules: Rules, seat: int, ticket: int) -> bool:
    """Return whether the seat's own routes, without its stations, complete a ticket."""
    return serves(state.network[seat], rules, ticket)


@fast_kernel
def points_served(state: State, rules: Rules, seat: int, network: Array) -> int:
    points = 0
    for index in range(state.held_count[seat]):
        ticket = state.held[seat, index]
        points += rules.ticket_points[ticket] * serves(network, rules, ticket)
    return points


@fast_kernel
def unused_station_points(state: State, rules: Rules, seat: int) -> int:
    return rules.station_points * stations_left(state, rules, seat)


@fast_kernel
def standing(state: State, rules: Rules, seat: int) -> int:
    """Return the points that a seat has so far: routes, completed tickets and unused stations."""
    points = state.route_points[seat] + unused_station_points(state, rules, seat)
    if state.stations_built[seat] == 0:
        return points + points_served(state, rules, seat, state.network[seat])
    use_stations(state, rules, seat, state.loans)
    return points + points_served(state, rules, seat, state.loans.network)


@fast_kernel
def score_tickets(state: State, rules: Rules, seat: int) -> None:
    use_stations(state, rules, seat, state.loans)
    copy_network(state.loans.network, state.served[seat])
    for station in range(state.stations_built[seat]):
        state.lent[seat, station] = state.loans.lent[station]
    for index in range(state.held_count[seat]):
        ticket = state.held[seat, index]
        if serves(state.served[seat], rules, ticket):
            state.tickets_made[seat] += 1
            state.made_points[seat] += rules.ticket_points[ticket]
        else:
            state.failed_points[seat] -= rules.ticket_points[ticket]


@fast_kernel
def _tie_break(state: State, rules: Rules, seat: int, has_longest: bool) -> int:
    """Return a seat's tie-break: most completed tickets, fewest stations, longest path."""
    before_path = state.tickets_made[seat] * (rules.stations + 1) + stations_left(
        state, rules, seat
    )
    return 2 * before_path + has_longest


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
        bonuses = state.path_points[seat] + unused_station_points(state, rules, seat)
        state.score[seat] = state.route_points[seat] + tickets + bonuses
        state.tie_break[seat] = _tie_break(state, rules, seat, has_longest)
