"""The way that a ticket still needs, as a player reads it off the map."""

import numpy as np

from balance.engine.bits import has_member
from balance.games.ticket_to_ride.records import Rules, State

_OWN = 1e-6  # the length that a seat's own route counts for, as 0 would mean no route


def routes_needed(state: State, rules: Rules, seat: int, ticket: int) -> list[int] | None:
    """Return the free routes of the way with the fewest trains, or None if there is no way."""
    from scipy.sparse.csgraph import dijkstra  # it is slow to import, and runs do not need it

    lengths, routes = np.zeros((rules.cities, rules.cities)), {}
    for route in range(rules.routes):
        first, second = sorted(rules.route_ends[route])
        length = _OWN if state.owner[route] == seat else rules.route_length[route]
        is_usable = state.owner[route] == seat or has_member(state.open_routes[seat], route)
        if is_usable and not 0 < lengths[first, second] <= length:
            lengths[first, second], routes[first, second] = length, route
    city, goal = rules.ticket_ends[ticket]
    _, next_city = dijkstra(lengths, directed=False, indices=goal, return_predecessors=True)
    way = []
    while city != goal:
        if next_city[city] < 0:
            return None
        way.append(routes[min(city, next_city[city]), max(city, next_city[city])])
        city = next_city[city]
    return [route for route in way if state.owner[route] != seat]
