"""Cheapest ways across the map, given what a seat owns and what it plans."""

import numpy as np

from balance.engine import Stream, below, kernel
from balance.games.ticket_to_ride.bots.mind import Plan, PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.records import (
    CLOSED,
    COLORS,
    GRAY,
    MAX_CITIES,
    MAX_ROUTES,
    OPEN,
    Rules,
    State,
)
from balance.games.ticket_to_ride.rules import join_cities

POINT = 32  # prices are whole numbers, this many to a point
_LEAST_PRICE, _MOST_PRICE = POINT // 2, 200 * POINT
_TASTE = POINT // 4  # a random surcharge below this breaks ties between ways
_FAR = 0xFFFF  # the price of a closed link, and the most that a table holds
_UNREACHED = 1 << 30
_FULL_HAND = 10  # cards
_PLACES = 1024  # more than the frontier holds
NOWHERE = -1


def price_map(rules: Rules, bot: PlannerWeights) -> None:
    """Price each link, and the cheapest way between any two cities (Floyd–Warshall)."""
    lengths = rules.link_length[: rules.links]
    prices = bot.claim_price + bot.train_price * lengths
    prices -= bot.route_appeal * rules.length_points[lengths]
    bot.link_price[: rules.links] = np.clip(POINT * prices, _LEAST_PRICE, _MOST_PRICE)
    between = np.full((rules.cities, rules.cities), _FAR)
    first, second = rules.link_ends[: rules.links].T
    between[first, second] = between[second, first] = bot.link_price[: rules.links]
    np.fill_diagonal(between, 0)
    for via in range(rules.cities):
        np.minimum(between, between[:, [via]] + between[via], out=between)
    bot.between[: rules.cities, : rules.cities] = between


@kernel
def set_list_prices(rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream) -> None:
    for link in range(rules.links):
        mind.list_price[link] = bot.link_price[link] + below(whim, _TASTE)
    mind.color_order = below(whim, COLORS)
    mind.has_prices = True


@kernel
def _touch(bot: PlannerWeights, plan: Plan, city: int) -> None:
    """Make a city part of the plan's network."""
    if plan.near[city]:
        near, between = plan.near, bot.between[city]
        for other in range(MAX_CITIES):  # a fixed count compiles to a few vector instructions
            near[other] = min(near[other], between[other])


@kernel
def _add_link(rules: Rules, bot: PlannerWeights, plan: Plan, link: int) -> None:
    first, second = rules.link_ends[link, 0], rules.link_ends[link, 1]
    plan.price[link] = 0
    _touch(bot, plan, first)
    _touch(bot, plan, second)
    join_cities(plan.network, first, second)


@kernel
def mark_network(state: State, rules: Rules, bot: PlannerWeights, plan: Plan) -> None:
    """Start the plan's network from the routes that the seat owns and the links it plans."""
    seat = state.seat
    plan.near[:] = _FAR
    for city in range(MAX_CITIES):
        plan.network[city] = state.network[seat, city]
    for index in range(state.claimed_count[seat]):
        route = state.claimed[seat, index]
        _touch(bot, plan, rules.route_ends[route, 0])
        _touch(bot, plan, rules.route_ends[route, 1])
    for index in range(plan.count):
        _add_link(rules, bot, plan, plan.links[index])


@kernel
def _price_lacking_cards(state: State, rules: Rules, bot: PlannerWeights, plan: Plan) -> None:
    """With a full hand, a way in the colours that it holds is quicker than a cheaper one."""
    hand, per_card = state.hand[state.seat], int(POINT * bot.card_price)
    for link in range(rules.links):
        first, last = rules.link_start[link], rules.link_start[link + 1] - 1
        held = max(hand[rules.route_color[first]], hand[rules.route_color[last]])
        lacking = max(0, rules.link_length[link] - held) * (rules.route_color[first] != GRAY)
        plan.price[link] += per_card * lacking * (0 < plan.price[link] < _FAR)


@kernel
def refresh_prices(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, plan: Plan
) -> None:
    """Bring a plan's prices and network up to date with the board."""
    access = state.access[state.seat]
    for link in range(rules.links):
        price = mind.list_price[link] * (access[link] == OPEN)
        plan.price[link] = _FAR if access[link] == CLOSED else price
    if state.hand_size[state.seat] >= _FULL_HAND:
        _price_lacking_cards(state, rules, bot, plan)
    mark_network(state, rules, bot, plan)


@kernel
def _search(
    rules: Rules, bot: PlannerWeights, plan: Plan, mind: PlannerMind, start: int, goal: int
) -> int:
    """A* from `start` to the first city that the plan joins to `goal`. Returns it, or NOWHERE.

    What is left from a city is at least the cheaper of the direct way and the way over the
    network, both on an open board. The frontier is short, so a scan beats a heap.
    """
    frontier, reached, to_goal = mind.frontier, mind.reached, bot.between[goal]
    reached[:] = _UNREACHED
    reached[start], city, waiting = 0, int(start), 0
    while plan.network[city] != plan.network[goal]:
        so_far = reached[city] // MAX_ROUTES
        for way in range(rules.exit_start[city], rules.exit_start[city + 1]):
            # No branches in here: whether a way is better is as good as a coin toss.
            link, neighbour = rules.exit_link[way], rules.exit_city[way]
            total, known = so_far + plan.price[link], reached[neighbour]
            is_better = (total < known // MAX_ROUTES) & (plan.price[link] != _FAR)
            reached[neighbour] += (total * MAX_ROUTES + link - known) * is_better
            left = min(to_goal[neighbour], plan.near[neighbour] + plan.near[goal])
            frontier[waiting] = (total + int(left)) * MAX_CITIES + neighbour
            waiting += is_better
        if waiting == 0:
            return NOWHERE
        best = frontier[0] * _PLACES
        for place in range(1, waiting):
            best = min(best, frontier[place] * _PLACES + place)
        waiting -= 1
        frontier[best % _PLACES] = frontier[waiting]
        city = best // _PLACES % MAX_CITIES
    return city


@kernel
def connect(rules: Rules, bot: PlannerWeights, plan: Plan, mind: PlannerMind, ticket: int) -> bool:
    """Add the cheapest way between a ticket's cities to the plan, if there is one."""
    start, goal = int(rules.ticket_ends[ticket, 0]), int(rules.ticket_ends[ticket, 1])
    if plan.near[start] == 0:  # a search that starts on the network floods all of it at once
        start, goal = goal, start
    city = _search(rules, bot, plan, mind, start, goal)
    if city == NOWHERE:
        return False
    plan.cost += mind.reached[city] // MAX_ROUTES
    while city != start:
        link = mind.reached[city] % MAX_ROUTES
        first, second = rules.link_ends[link, 0], rules.link_ends[link, 1]
        if plan.network[first] != plan.network[second]:
            _add_link(rules, bot, plan, link)
            plan.links[plan.count] = link
            plan.count += 1
            plan.trains += rules.link_length[link]
        city = int(first + second) - city
    return True
