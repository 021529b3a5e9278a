"""The final score: routes, tickets and the longest path."""

from balance.engine import kernel
from balance.games.ticket_to_ride.records import Rules, State, Trail

# The search is exponential on a dense grid of short routes. Beyond this many steps for one seat it
# settles for the best path so far, and the game is flagged.
PATH_STEPS = 3_000_000


@kernel
def is_complete(state: State, rules: Rules, seat: int, ticket: int) -> bool:
    first, second = rules.ticket_ends[ticket, 0], rules.ticket_ends[ticket, 1]
    return state.network[seat, first] == state.network[seat, second]


@kernel
def standing(state: State, rules: Rules, seat: int) -> int:
    """Points already safe: routes and completed tickets."""
    points = state.route_points[seat]
    for index in range(state.held_count[seat]):
        ticket = state.held[seat, index]
        points += rules.ticket_points[ticket] * is_complete(state, rules, seat, ticket)
    return points


@kernel
def _list_exits(state: State, rules: Rules, seat: int) -> None:
    trail, listed = state.trail, 0
    for city in range(rules.cities):
        listed += state.degree[seat, city]
        trail.exit_start[city] = listed  # its end for now; filling in counts it down
    trail.exit_start[rules.cities] = listed
    for index in range(state.claimed_count[seat]):
        route = state.claimed[seat, index]
        trail.used[route] = False
        for end in range(2):
            city = rules.route_ends[route, end]
            trail.exit_start[city] -= 1
            trail.exit_route[trail.exit_start[city]] = route


@kernel
def _across(rules: Rules, route: int, city: int) -> int:
    return rules.route_ends[route, 0] + rules.route_ends[route, 1] - city


@kernel
def _longest_from(trail: Trail, rules: Rules, city: int, steps: int) -> tuple[int, int]:
    """Depth-first over unused routes. Returns the longest path and the steps still allowed."""
    longest = length = depth = 0
    way = int(trail.exit_start[city])
    while steps > 0:
        steps -= 1
        if way < trail.exit_start[city + 1]:
            route = trail.exit_route[way]
            if trail.used[route]:
                way += 1
                continue
            trail.used[route], trail.taken[depth] = True, way
            depth += 1
            length += rules.route_length[route]
            longest = max(longest, length)
            city = _across(rules, route, city)
            way = trail.exit_start[city]
        elif depth == 0:
            break
        else:
            depth -= 1
            route = trail.exit_route[trail.taken[depth]]
            trail.used[route] = False
            length -= rules.route_length[route]
            city = _across(rules, route, city)
            way = trail.taken[depth] + 1
    return longest, steps


@kernel
def longest_path(state: State, rules: Rules, seat: int) -> int:
    """A network with at most two odd cities can be ridden whole (Euler). In any other, a longest
    path joins two odd cities, since anywhere else it could go on."""
    _list_exits(state, rules, seat)
    network, degree = state.network[seat], state.degree[seat]
    longest, steps = 0, PATH_STEPS
    for label in range(rules.cities):
        if network[label] != label or degree[label] == 0:
            continue
        whole = odd = 0
        for index in range(state.claimed_count[seat]):
            route = state.claimed[seat, index]
            whole += rules.route_length[route] * (network[rules.route_ends[route, 0]] == label)
        if whole <= longest:
            continue
        for city in range(rules.cities):
            odd += (network[city] == label) & degree[city]
        if odd <= 2:
            longest = whole
            continue
        for city in range(rules.cities):
            if (network[city] == label) & degree[city] and odd > 1:
                odd -= 1  # paths from the last odd city have been seen from their other end
                length, steps = _longest_from(state.trail, rules, city, steps)
                longest = max(longest, length)
    state.path_search_cut |= steps == 0
    return longest


@kernel
def score_tickets(state: State, rules: Rules, seat: int) -> None:
    for index in range(state.held_count[seat]):
        ticket = state.held[seat, index]
        if is_complete(state, rules, seat, ticket):
            state.tickets_made[seat] += 1
            state.made_points[seat] += rules.ticket_points[ticket]
        else:
            state.failed_points[seat] -= rules.ticket_points[ticket]


@kernel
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
