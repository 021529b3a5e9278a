"""Routes outside the planner's plan: for their points, for the longest path, or to block."""

import numpy as np

from balance.engine import NO_BEST, NO_MOVE, Stream, below, better, fast_kernel, lot, next_seat
from balance.engine.bits import EMPTY, WORD_BITS, lowest_bit, without_lowest
from balance.games.ticket_to_ride.bots.bans import may_claim
from balance.games.ticket_to_ride.bots.hand import is_open, tightest_color
from balance.games.ticket_to_ride.bots.mind import PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.bots.odds import tunnel_chance
from balance.games.ticket_to_ride.bots.prices import POINT
from balance.games.ticket_to_ride.legal import claim_move, within_means
from balance.games.ticket_to_ride.longest import across, fold_branches
from balance.games.ticket_to_ride.networks import serves
from balance.games.ticket_to_ride.records import (
    COLORS,
    GRAY,
    LOCOMOTIVE,
    MAX_CITIES,
    MAX_LENGTH,
    MAX_ROUTES,
    NO_ROUTE,
    OPEN,
    Branches,
    Rules,
    State,
)
from balance.games.ticket_to_ride.stations import use_stations

_SPACES_PER_TURN = 2.0  # the spaces that a player builds in a turn near the end, on average
_STEPS_PER_POINT = 1 << 12  # how finely a key tells values apart
_LOTS, _SALTS = 1 << 16, 1 << 30
_NO_KEY = -(1 << 62)
_BRANCH_SPACES = 7  # the spaces that each further dead end is guessed to take from a line
_ENDLESS = 999  # more cards than any hand has of a colour


@fast_kernel
def _note_line(state: State, rules: Rules, mind: PlannerMind, seat: int, folds: Branches) -> None:
    """Note the seat's longest path, leaving out the routes that closed loops."""
    mind.routes_in_line[seat] = state.joining_count[seat]
    mind.lines[seat] = fold_branches(folds, rules, state.joining[seat], state.joining_count[seat])


@fast_kernel
def _guess_line(state: State, rules: Rules, seat: int) -> int:
    """Guess a seat's longest line from its spaces, less some for each dead end beyond two."""
    dead_ends = np.uint8(0)
    for city in range(MAX_CITIES):
        dead_ends = np.uint8(dead_ends + (state.degree[seat, city] == 1))
    return rules.trains - state.trains[seat] - _BRANCH_SPACES * max(int(dead_ends) - 2, 0)


@fast_kernel
def _growth(state: State, bot: PlannerWeights, seat: int, turns: float) -> float:
    return bot.line_growth * min(state.trains[seat], _SPACES_PER_TURN * (turns + 1))


@fast_kernel
def _survey_rivals(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, turns: float
) -> None:
    """Near the end, find the longest line to expect of any rival.

    It measures the line that looks longest, and another only if that looks longer still.
    """
    mind.rival_line = 0
    if turns > bot.race_turns:
        return
    first = 0
    for other in range(rules.players):
        guess = _guess_line(state, rules, other) + _growth(state, bot, other, turns)
        mind.line_guess[other] = guess - _ENDLESS * (other == state.seat)
        first = other if mind.line_guess[other] > mind.line_guess[first] else first
    other = first
    for _ in range(rules.players):
        if other == first or mind.line_guess[other] > mind.rival_line:
            if mind.routes_in_line[other] != state.joining_count[other]:
                _note_line(state, rules, mind, other, mind.rivals_branches)
            line = mind.lines[other] + _growth(state, bot, other, turns)
            mind.rival_line = max(mind.rival_line, line)
        other = next_seat(other, rules)


@fast_kernel
def _survey_own_lines(state: State, rules: Rules, mind: PlannerMind) -> None:
    """Find the planner's longest line, and its longest from each city, unless it has built nothing
    since.
    """
    if mind.routes_in_line[state.seat] == state.joining_count[state.seat]:
        return
    branches = mind.branches
    _note_line(state, rules, mind, state.seat, branches)
    deepest, second = branches.deepest, branches.second
    for index in range(branches.folded - 1, -1, -1):  # from the middle out to the dead ends
        city = branches.order[index]
        length = rules.route_length[branches.last_route[city]]
        inner = across(rules, branches.last_route[city], city)
        is_on_the_way = deepest[inner] == deepest[city] + length
        inward = length + (second[inner] if is_on_the_way else deepest[inner])
        second[city] = max(second[city], min(inward, deepest[city]))
        deepest[city] = max(deepest[city], inward)


@fast_kernel
def _list_unfinished(state: State, rules: Rules, mind: PlannerMind) -> int:
    """List the seat's unfinished tickets, and return their count.

    This leaves the seat's network, with its stations, in `mind.loans`.
    """
    seat, count = state.seat, 0
    use_stations(state, rules, seat, mind.loans)
    for index in range(state.held_count[seat]):
        mind.unfinished[count] = state.held[seat, index]
        count += not serves(mind.loans.network, rules, state.held[seat, index])
    return count


@fast_kernel
def has_unfinished(state: State, rules: Rules, mind: PlannerMind) -> bool:
    return _list_unfinished(state, rules, mind) > 0


@fast_kernel
def _ticket_gain(rules: Rules, mind: PlannerMind, count: int, route: int) -> int:
    """Return what completing unfinished tickets by this route would add to the score."""
    network, points = mind.loans.network, 0
    here, there = network[rules.route_ends[route, 0]], network[rules.route_ends[route, 1]]
    for index in range(count):
        ticket = mind.unfinished[index]
        start, goal = network[rules.ticket_ends[ticket, 0]], network[rules.ticket_ends[ticket, 1]]
        closes = (start == here) & (goal == there) | (start == there) & (goal == here)
        points += rules.ticket_points[ticket] * closes
    return 2 * points  # a completed ticket counts for the seat, and no longer against it


@fast_kernel
def chance_to_pass(state: State, rules: Rules, mind: PlannerMind, route: int) -> float:
    """Return the chance that the cards beyond a tunnel's price would pay its surcharge."""
    if not rules.route_tunnel[route]:
        return 1.0
    color = color_for(rules, mind, route)
    spares = mind.spare[color] + mind.spare[LOCOMOTIVE] - rules.route_length[route]
    return tunnel_chance(state, rules, color, max(spares, 0))


@fast_kernel
def expected_points(state: State, rules: Rules, mind: PlannerMind, route: int) -> float:
    tickets = _ticket_gain(rules, mind, _list_unfinished(state, rules, mind), route)
    points = rules.length_points[rules.route_length[route]] + tickets
    return points * chance_to_pass(state, rules, mind, route)


@fast_kernel
def _line_with(state: State, rules: Rules, mind: PlannerMind, route: int) -> int:
    first, second = rules.route_ends[route, 0], rules.route_ends[route, 1]
    one, other = mind.branches.deepest[first], mind.branches.deepest[second]
    is_loop = state.network[state.seat, first] == state.network[state.seat, second]
    through_it = one + other - min(one, other) * is_loop + rules.route_length[route]
    return max(mind.lines[state.seat], through_it)


@fast_kernel
def color_for(rules: Rules, mind: PlannerMind, route: int) -> int:
    if rules.route_color[route] == GRAY:
        spares = rules.tunnel_cards * rules.route_tunnel[route]
        return tightest_color(mind, rules.route_length[route] + spares - rules.route_ferry[route])
    return rules.route_color[route]


@fast_kernel
def _key(value: float, salt: int, route: int) -> int:
    """Pack a route's value, its place among equals and its number, so that the largest wins."""
    return (int(value * _STEPS_PER_POINT) * _LOTS + lot(salt, route) % _LOTS) * MAX_ROUTES + route


@fast_kernel
def best_extra(
    state: State,
    rules: Rules,
    bot: PlannerWeights,
    mind: PlannerMind,
    whim: Stream,
    turns: float,
) -> int:
    """Return the route that earns most for its turns and trains, or NO_ROUTE.

    It must be payable with the spare cards and those drawn in `turns` turns. No cards may have been
    set aside yet.
    """
    trains = state.trains[state.seat]
    _survey_rivals(state, rules, bot, mind, turns)
    _survey_own_lines(state, rules, mind)
    unfinished, any_color = _list_unfinished(state, rules, mind), tightest_color(mind, _ENDLESS)
    train_price = bot.filler_train_price * min(1.0, turns / max(trains, 1))
    card_price = bot.turn_price * bot.turns_per_card
    closeness = (turns <= bot.race_turns) / (bot.race_spaces + _SPACES_PER_TURN * turns)
    salt, best = below(whim, _SALTS), _NO_KEY
    longest, to_come = min(trains, MAX_LENGTH), int(turns / bot.turns_per_card)
    for word in range(rules.route_words):
        routes = EMPTY
        for color in range(COLORS):
            cards = mind.spare[color] + mind.spare[LOCOMOTIVE] + to_come
            routes |= rules.payable[color, min(cards, longest), word]
        routes |= rules.payable[LOCOMOTIVE, min(mind.spare[LOCOMOTIVE], longest), word]
        routes &= within_means(state, rules, word) & ~mind.banned_routes[word]
        while routes:
            route, routes = word * WORD_BITS + lowest_bit(routes), without_lowest(routes)
            length, color = rules.route_length[route], rules.route_color[route]
            cards = mind.spare[any_color if color == GRAY else int(color)] + mind.spare[LOCOMOTIVE]
            value = rules.length_points[length] - train_price * length
            value -= card_price * max(0, length - cards)
            tickets = _ticket_gain(rules, mind, unfinished, route)
            value += tickets
            line = _line_with(state, rules, mind, route)
            race = min(max((line - mind.rival_line) * closeness, -0.5), 0.5)
            value += rules.longest_path_bonus * (bot.race_appeal * race + bot.line_worth * line)
            if rules.route_tunnel[route] and _key(value, salt, route) > best:
                at_stake = bot.turn_price if turns >= 1 else rules.length_points[length] + tickets
                value -= at_stake * (1 - chance_to_pass(state, rules, mind, route))
            best = max(best, _key(value, salt, route))
    return NO_ROUTE if best == _NO_KEY else best % MAX_ROUTES


@fast_kernel
def _bridges_gap(state: State, rules: Rules, other: int, link: int) -> float:
    """1 if the link would join two parts of the other's network, and a half if it nearly would."""
    network, degree, near = state.network[other], state.degree[other], 0.0
    for end in range(2):
        here, there = rules.link_ends[link, end], rules.link_ends[link, 1 - end]
        if degree[here] == 0 or network[here] == network[there]:
            continue
        if degree[there]:
            return 1.0
        for way in range(rules.exit_start[there], rules.exit_start[there + 1]):
            beyond = rules.exit_city[way]
            is_free = state.access[other, rules.exit_link[way]] == OPEN
            if is_free and degree[beyond] and network[beyond] != network[here]:
                near = 0.5
    return near


@fast_kernel
def best_block(
    state: State, rules: Rules, bot: PlannerWeights, mind: PlannerMind, whim: Stream
) -> int:
    """The last open track in a gap of another's network, if spare cards surely pay for it."""
    best = better(NO_BEST, NO_MOVE, 0.0, whim)
    trains = state.trains[state.seat] - mind.plan.trains
    for route in range(rules.routes):
        length, link = rules.route_length[route], rules.route_link[route]
        color = color_for(rules, mind, route)
        if length > min(trains, mind.spare[color]) or not may_claim(state, mind, route):
            continue
        if rules.route_tunnel[route] or rules.route_ferry[route]:
            continue
        free_tracks = 0
        for track in range(rules.link_start[link], rules.link_start[link + 1]):
            free_tracks += is_open(state, track)
        if free_tracks > 1 and rules.doubles_open:
            continue
        harm = 0.0
        for other in range(rules.players):
            if other != state.seat and state.access[other, link] == OPEN:
                harm += _bridges_gap(state, rules, other, link)
        if harm:
            value = bot.blocking * harm - mind.list_price[link] / POINT
            best = better(best, claim_move(route, color), value, whim)
    return best[0]
