"""Stations: building one, and the best use of them at the end."""

from balance.engine import NOBODY, Array, fast_kernel
from balance.games.ticket_to_ride.cards import discard_payment
from balance.games.ticket_to_ride.networks import copy_network, join_cities, serves
from balance.games.ticket_to_ride.records import MAX_TICKETS, NO_ROUTE, Loans, Rules, State


@fast_kernel
def stations_left(state: State, rules: Rules, seat: int) -> int:
    return rules.stations - state.stations_built[seat]


@fast_kernel
def station_cost(state: State) -> int:
    """Return a station's cost in cards: one for the seat's first, two for its second, and so on."""
    return state.stations_built[state.seat] + 1


@fast_kernel
def build_station(state: State, city: int, card: int) -> None:
    discard_payment(state, card, station_cost(state), 0)
    place_station(state, state.seat, city)


@fast_kernel
def place_station(state: State, seat: int, city: int) -> None:
    state.station_owner[city] = seat
    state.station_city[seat, state.stations_built[seat]] = city
    state.stations_built[seat] += 1
    state.builds += 1


@fast_kernel
def rivals_track(state: State, rules: Rules, seat: int, link: int) -> int:
    """Return a route of the link that another seat owns, or NO_ROUTE."""
    for route in range(rules.link_start[link], rules.link_start[link + 1]):
        if state.owner[route] != NOBODY and state.owner[route] != seat:
            return route
    return NO_ROUTE


@fast_kernel
def _list_choices(state: State, rules: Rules, seat: int, station: int, loans: Loans) -> None:
    """List the rivals' routes from a station's city to cities that the seat does not reach."""
    city, network, count = state.station_city[seat, station], state.network[seat], 0
    for way in range(rules.exit_start[city], rules.exit_start[city + 1]):
        route = rivals_track(state, rules, seat, rules.exit_link[way])
        if route != NO_ROUTE and network[rules.exit_city[way]] != network[city]:
            loans.choices[station, count] = route
            count += 1
    loans.choice_count[station] = count


@fast_kernel
def _tried_route(loans: Loans, station: int) -> int:
    choice = loans.trying[station]
    return int(loans.choices[station, choice - 1]) if choice else NO_ROUTE


@fast_kernel
def _try_next(loans: Loans, stations: int) -> bool:
    """Count on through all combinations of choices. Returns False after the last."""
    for station in range(stations):
        if loans.trying[station] < loans.choice_count[station]:
            loans.trying[station] += 1
            return True
        loans.trying[station] = 0
    return False


@fast_kernel
def _worth(state: State, rules: Rules, seat: int, network: Array) -> int:
    """The points of the tickets that it serves, and then their number, which breaks a tie."""
    worth = 0
    for index in range(state.held_count[seat]):
        ticket = state.held[seat, index]
        if serves(network, rules, ticket):
            worth += rules.ticket_points[ticket] * (MAX_TICKETS + 1) + 1
    return worth


@fast_kernel
def use_stations(state: State, rules: Rules, seat: int, loans: Loans) -> None:
    """Fill `loans` with the use of the seat's stations that scores best."""
    stations = state.stations_built[seat]
    copy_network(state.network[seat], loans.network)
    if stations == 0:
        return
    for station in range(stations):
        _list_choices(state, rules, seat, station, loans)
        loans.trying[station], loans.lent[station] = 0, NO_ROUTE
    best = _worth(state, rules, seat, loans.network)
    while _try_next(loans, stations):
        copy_network(state.network[seat], loans.tried_network)
        for station in range(stations):
            route = _tried_route(loans, station)
            if route != NO_ROUTE:
                join_cities(
                    loans.tried_network, rules.route_ends[route, 0], rules.route_ends[route, 1]
                )
        worth = _worth(state, rules, seat, loans.tried_network)
        if worth > best:
            best = worth
            copy_network(loans.tried_network, loans.network)
            for station in range(stations):
                loans.lent[station] = _tried_route(loans, station)
