"""Cheapest ways across the map, given what a seat owns and what it plans."""

import numpy as np

from balance.engine import Array, Stream, below, fast_kernel, lot, shuffle
from balance.engine.vectors import SPAN, load_span, minimum, repeated, store_span
from balance.games.ticket_to_ride.bots.bans import is_shut_by_bans
from balance.games.ticket_to_ride.bots.loans import note_lendable
from balance.games.ticket_to_ride.bots.mind import Plan, PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.bots.prices import FAR, LEAST_PRICE, MOST_PRICE, POINT, SIXTEENTHS
from balance.games.ticket_to_ride.networks import copy_network, join_cities, padded_cities
from balance.games.ticket_to_ride.records import (
    CLOSED,
    COLORS,
    MAX_CITIES,
    MAX_ROUTES,
    OPENING,
    Rules,
    State,
)

_TASTE = POINT // 4  # a random surcharge below this breaks ties between ways
_UNREACHED = 1 << 22  # dearer than any way
_CLOSED = 2 * _UNREACHED  # the surcharge on a closed link
_NOT_WAITING = 2**31 - 1
_WAYS = 2 * MAX_ROUTES  # the most exits of all cities together
NOWHERE = -1


@fast_kernel
def draw_tastes(rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream) -> None:
    """Draw the random numbers by which the planner breaks ties in this game."""
    mind.salt = 1 + below(whim, 1 << 30)
    for link in range(rules.links):
        mind.list_price[link] = bot.link_price[link] + lot(mind.salt, MAX_ROUTES + link) % _TASTE
    for color in range(COLORS):
        mind.color_rank[color] = color
    shuffle(mind.color_rank, COLORS, whim)


@fast_kernel
def _touch_ends(rules: Rules, bot: PlannerWeights, plan: Plan, first: int, second: int) -> None:
    """Make two cities part of the plan's network."""
    near, one, other = plan.near, bot.between[first], bot.between[second]
    for start in range(0, rules.cities, SPAN):
        nearer = minimum(load_span(one, start), load_span(other, start))
        store_span(near, start, minimum(load_span(near, start), nearer))


@fast_kernel
def _join_links(rules: Rules, bot: PlannerWeights, plan: Plan, links: Array, count: int) -> None:
    for index in range(count):
        first, second = rules.link_ends[links[index], 0], rules.link_ends[links[index], 1]
        _touch_ends(rules, bot, plan, first, second)
        join_cities(plan.network, first, second)


@fast_kernel
def mark_network(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Start the plan's network from what the seat owns or borrows, and the links that it plans."""
    seat, plan = state.seat, mind.plan
    plan.near[:] = FAR
    copy_network(state.network[seat], plan.network)
    for index in range(state.joining_count[seat]):
        route = state.joining[seat, index]
        _touch_ends(rules, bot, plan, rules.route_ends[route, 0], rules.route_ends[route, 1])
    _join_links(rules, bot, plan, plan.links, plan.count)
    if rules.stations:
        _join_links(rules, bot, plan, plan.loans, plan.loan_count)
        _join_links(rules, bot, plan, mind.borrowed, mind.borrowed_count)


@fast_kernel
def _padded_links(rules: Rules) -> int:
    return (rules.links + SPAN - 1) // SPAN * SPAN


@fast_kernel
def distance(rules: Rules, bot: PlannerWeights, plan: Plan, ticket: int) -> int:
    """Estimate a ticket's price on an open board: directly, or over the plan's network."""
    first, second = rules.ticket_ends[ticket, 0], rules.ticket_ends[ticket, 1]
    return min(int(plan.near[first]) + int(plan.near[second]), int(bot.between[first, second]))


@fast_kernel
def _price_by_hand(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Adjust the prices to the planner's hand.

    Links in the colours that it holds are quicker to build.
    """
    hand, cards = state.hand[state.seat], state.hand_size[state.seat]
    sway = POINT * min(1.0, cards / max(bot.full_hand, 1.0))
    per_lacking, per_card = int(sway * bot.card_price), int(sway * bot.card_discount)
    per_gray = int(sway * bot.gray_discount)
    for start in range(0, rules.links, SPAN):
        spaces = lacking = load_span(bot.colored_spaces, start)
        for color in range(COLORS):
            held = minimum(load_span(bot.takes[color], start), repeated(hand[color]))
            lacking = minimum(lacking, spaces - held)
        store_span(mind.lacking_for, start, lacking)
    for link in range(_padded_links(rules)):
        change = (per_lacking + per_card) * mind.lacking_for[link]
        change -= per_card * bot.colored_spaces[link] + per_gray * bot.gray_spaces[link]
        mind.price[link] = max(np.int32(mind.price[link] + change), np.int32(LEAST_PRICE))


@fast_kernel
def refresh_prices(state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind) -> None:
    """Bring the prices and the plan's network up to date with the board."""
    access = state.access[state.seat]
    for link in range(_padded_links(rules)):
        mind.price[link] = mind.list_price[link] + _CLOSED * (access[link] == CLOSED)
    for link in range(rules.links if bot.component_bans else 0):
        mind.price[link] += _CLOSED * is_shut_by_bans(state, rules, mind, link)
    if state.stage != OPENING:  # the dealt cards say little of those that a whole game brings
        _price_by_hand(state, rules, bot, mind)
    if rules.stations:
        note_lendable(state, rules, bot, mind)
    mark_network(state, rules, bot, mind)


@fast_kernel
def _search(
    rules: Rules, bot: PlannerWeights, plan: Plan, mind: PlannerMind, start: int, goal: int
) -> int:
    """A* from `start` to the first city that the plan joins to `goal`. Returns it, or NOWHERE.

    The heuristic is the cheaper of the direct way and the way over the network, both on an open
    board and before any discount, times `guesswork`. The cities are few, so a scan is faster than
    a heap.
    """
    queue, reached, network = mind.queue, mind.reached, plan.network
    to_goal, last_leg = bot.between[goal], plan.near[goal]
    for other in range(padded_cities(rules)):
        reached[other], queue[other] = _UNREACHED * MAX_ROUTES, _NOT_WAITING
    reached[start], city = 0, start
    while network[city] != network[goal]:
        so_far, label = reached[city] // MAX_ROUTES, network[city]
        queue[city], first = _NOT_WAITING, np.int32(_NOT_WAITING)
        for other in range(padded_cities(rules)):
            first = min(first, queue[other])
        best = int(first)
        for way in range(rules.exit_start[city], rules.exit_start[city + 1]):
            # No branches in here: the processor cannot predict whether a way is better.
            link, neighbour = rules.exit_link[way], rules.exit_city[way]
            total = so_far + mind.price[link] * (network[neighbour] != label)
            left = min(to_goal[neighbour], plan.near[neighbour] + last_leg)
            way_in = total * MAX_ROUTES + link
            is_better = total < reached[neighbour] // MAX_ROUTES
            reached[neighbour] += (way_in - reached[neighbour]) * is_better
            place = (total + int(left) * bot.guess_factor // SIXTEENTHS) * MAX_CITIES + neighbour
            place = min(queue[neighbour], place | _NOT_WAITING * (not is_better))
            queue[neighbour], best = place, min(best, place)
        if best == _NOT_WAITING:
            return NOWHERE
        city = best % MAX_CITIES
    return city


@fast_kernel
def _price_loans(rules: Rules, mind: PlannerMind, price: int) -> None:
    for link in range(rules.links):
        if mind.lendable[link]:
            mind.price[link] = price + mind.list_price[link] % _TASTE


@fast_kernel
def _loans_on_way(rules: Rules, plan: Plan, mind: PlannerMind, start: int, city: int) -> int:
    loans = 0
    while city != start:
        link = mind.reached[city] % MAX_ROUTES
        first, second = rules.link_ends[link, 0], rules.link_ends[link, 1]
        loans += mind.lendable[link] != 0 and plan.network[first] != plan.network[second]
        city = int(first + second) - city
    return loans


@fast_kernel
def _search_with_loans(
    rules: Rules, bot: PlannerWeights, plan: Plan, mind: PlannerMind, start: int, goal: int
) -> int:
    """Search as `_search` does, but across rivals' links too.

    Their price doubles until the stations suffice.
    """
    spare = mind.stations_left - plan.loan_count
    price = max(int(POINT * (rules.station_points + bot.station_price)), LEAST_PRICE)
    while True:
        _price_loans(rules, mind, price if spare > 0 and price < MOST_PRICE else _CLOSED)
        city = _search(rules, bot, plan, mind, start, goal)
        if city == NOWHERE or _loans_on_way(rules, plan, mind, start, city) <= spare:
            return city
        price *= 2


@fast_kernel
def _add_link(rules: Rules, bot: PlannerWeights, plan: Plan, mind: PlannerMind, link: int) -> None:
    """Add a link or a loan to the plan, unless the plan joins its cities already."""
    first, second = rules.link_ends[link, 0], rules.link_ends[link, 1]
    is_new = plan.network[first] != plan.network[second]
    plan.cost += mind.price[link] * is_new
    if not mind.lendable[link]:
        plan.links[plan.count] = link
        plan.count += is_new
        plan.trains += rules.link_length[link] * is_new
    elif is_new:
        plan.loans[plan.loan_count] = link
        plan.loan_count += 1
    join_cities(plan.network, first, second)
    _touch_ends(rules, bot, plan, first, second)


@fast_kernel
def connect(rules: Rules, bot: PlannerWeights, plan: Plan, mind: PlannerMind, ticket: int) -> bool:
    """Search for a way between a ticket's cities, and add it to the plan if there is one."""
    start, goal = rules.ticket_ends[ticket, 0], rules.ticket_ends[ticket, 1]
    if plan.near[start] < plan.near[goal]:  # start far off, as meeting the network ends the search
        start, goal = goal, start
    if mind.stations_left:
        city = _search_with_loans(rules, bot, plan, mind, start, goal)
    else:
        city = _search(rules, bot, plan, mind, start, goal)
    if city == NOWHERE:
        return False
    while city != start:
        link = mind.reached[city] % MAX_ROUTES
        _add_link(rules, bot, plan, mind, link)
        city = int(rules.link_ends[link, 0] + rules.link_ends[link, 1]) - city
    return True


@fast_kernel
def _walk(
    rules: Rules, bot: PlannerWeights, mind: PlannerMind, left: Array, city: int, count: int
) -> tuple[int, int]:
    """Walk from a city to one whose price `left` is 0, by the best link that lowers that price.

    The links follow the first `count` in `mind.way`. Returns the last city and the new count. The
    city is NOWHERE if a step costs so much more than on an open board that a search might pay.
    """
    while left[city]:
        here, best = int(left[city]), _UNREACHED * _WAYS
        for way in range(rules.exit_start[city], rules.exit_start[city + 1]):
            there = int(left[rules.exit_city[way]])
            total = mind.price[rules.exit_link[way]] + there + _UNREACHED * (there >= here)
            best = min(best, total * _WAYS + way)
        total, way = divmod(best, _WAYS)
        link = rules.exit_link[way]
        if total > here + bot.step_limit or mind.lendable[link]:
            return NOWHERE, count
        mind.way[count], city = link, rules.exit_city[way]
        count += 1
    return city, count


@fast_kernel
def connect_quickly(
    rules: Rules, bot: PlannerWeights, plan: Plan, mind: PlannerMind, ticket: int
) -> bool:
    """Do as `connect` does, but without a search where the ways of the open board still serve."""
    start, goal = rules.ticket_ends[ticket, 0], rules.ticket_ends[ticket, 1]
    if int(plan.near[start]) + int(plan.near[goal]) <= bot.between[start, goal]:
        one, count = _walk(rules, bot, mind, plan.near, start, 0)
        other, count = _walk(rules, bot, mind, plan.near, goal, count)
    else:
        one, count = _walk(rules, bot, mind, bot.between[goal], start, 0)
        other = int(goal)
    if min(one, other) == NOWHERE or plan.network[one] != plan.network[other]:
        return connect(rules, bot, plan, mind, ticket)
    for index in range(count):
        _add_link(rules, bot, plan, mind, mind.way[index])
    return True
