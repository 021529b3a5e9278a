"""The longest path. Branches without loops are folded up in one pass; only loops are searched."""

from balance.engine import Array, fast_kernel
from balance.games.ticket_to_ride.records import Branches, Rules, State, Trail

# The search is exponential on a dense grid of short routes. Beyond this many steps for one seat it
# settles for the best path so far, and the game is flagged.
PATH_STEPS = 3_000_000


@fast_kernel
def across(rules: Rules, route: int, city: int) -> int:
    return int(rules.route_ends[route, 0] + rules.route_ends[route, 1]) - city


@fast_kernel
def fold_branches(branches: Branches, rules: Rules, routes: Array, count: int) -> int:
    """Take dead ends off the routes until only loops and the ways between them are left.

    Returns the longest path along the routes taken off.
    """
    degree, last_route, deepest = branches.degree, branches.last_route, branches.deepest
    degree[:] = last_route[:] = deepest[:] = branches.second[:] = 0
    for index in range(count):
        route = routes[index]
        for city in (rules.route_ends[route, 0], rules.route_ends[route, 1]):
            degree[city] += 1
            last_route[city] ^= route
    waiting = longest = branches.folded = 0
    for city in range(rules.cities):
        branches.dead_ends[waiting] = city
        waiting += degree[city] == 1
    done = 0
    while done < waiting:  # first in, first out, so that the processor can work on several at once
        city = branches.dead_ends[done]
        done += 1
        if degree[city] == 0:  # its last route was taken off from the other end
            continue
        route = last_route[city]
        inner, depth = across(rules, route, city), deepest[city] + rules.route_length[route]
        longest = max(longest, depth + deepest[inner])
        branches.second[inner] = max(branches.second[inner], min(depth, deepest[inner]))
        deepest[inner] = max(deepest[inner], depth)
        degree[city] = 0
        degree[inner] -= 1
        last_route[inner] ^= route
        branches.order[branches.folded] = city
        branches.folded += 1
        branches.dead_ends[waiting] = inner
        waiting += degree[inner] == 1
    return longest


@fast_kernel
def _list_exits(state: State, rules: Rules, seat: int) -> None:
    """List each city's exits, over the routes that `fold_branches` has left."""
    trail, degree, listed = state.trail, state.trail.branches.degree, 0
    for city in range(rules.cities):
        listed += degree[city]
        trail.exit_start[city] = listed  # its end for now; filling in counts it down
    trail.exit_start[rules.cities] = listed
    for index in range(state.claimed_count[seat]):
        route = state.claimed[seat, index]
        trail.used[route] = False
        if degree[rules.route_ends[route, 0]] and degree[rules.route_ends[route, 1]]:
            for end in range(2):
                city = rules.route_ends[route, end]
                trail.exit_start[city] -= 1
                trail.exit_route[trail.exit_start[city]] = route


@fast_kernel
def _longest_from(trail: Trail, rules: Rules, start: int, steps: int) -> tuple[int, int]:
    """Depth-first over unused routes, with a folded branch at either end.

    Returns the longest path and the steps still allowed.
    """
    branches, longest, depth = trail.branches, 0, 0
    city, way, length = start, int(trail.exit_start[start]), int(branches.deepest[start])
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
            city = across(rules, route, city)
            way = trail.exit_start[city]
            branch = branches.second[city] if city == start else branches.deepest[city]
            longest = max(longest, length + branch)
        elif depth == 0:
            break
        else:
            depth -= 1
            route = trail.exit_route[trail.taken[depth]]
            trail.used[route] = False
            length -= rules.route_length[route]
            city = across(rules, route, city)
            way = trail.taken[depth] + 1
    return longest, steps


@fast_kernel
def _ridden_whole(state: State, rules: Rules, seat: int, label: int) -> int:
    """Return a network's whole length if it has at most two odd cities (Euler), and otherwise 0."""
    network, whole, odd = state.network[seat], 0, 0
    for city in range(rules.cities):
        odd += (network[city] == label) & state.degree[seat, city]
    for index in range(state.claimed_count[seat] * (odd <= 2)):
        route = state.claimed[seat, index]
        whole += rules.route_length[route] * (network[rules.route_ends[route, 0]] == label)
    return whole


@fast_kernel
def longest_path(state: State, rules: Rules, seat: int) -> int:
    """Return the length of the seat's longest path.

    If a network cannot be ridden whole, the search starts only where a branch joins its loops or
    where an odd number of routes meet. A path that starts anywhere else could be extended.
    """
    branches, routes = state.trail.branches, state.claimed_count[seat]
    longest = fold_branches(branches, rules, state.claimed[seat], routes)
    if branches.folded == routes:
        return longest
    _list_exits(state, rules, seat)
    steps, label, whole = PATH_STEPS, -1, 0
    for city in range(rules.cities):
        if branches.degree[city] == 0:
            continue
        if state.network[seat, city] != label:
            label = state.network[seat, city]
            whole = _ridden_whole(state, rules, seat, label)
            longest = max(longest, whole)
        if not whole and (branches.deepest[city] or branches.degree[city] & 1):
            length, steps = _longest_from(state.trail, rules, city, steps)
            longest = max(longest, length)
    state.path_search_cut |= steps == 0
    return longest
