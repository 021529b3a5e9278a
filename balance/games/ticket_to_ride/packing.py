"""Packs the parameters and a map into the rules record."""

from collections.abc import Iterator
from itertools import groupby

from balance.engine import Setup
from balance.engine.bits import add_member, words_for
from balance.errors import InputError
from balance.games.ticket_to_ride.maps import Map, Route, read_files
from balance.games.ticket_to_ride.parameters import TicketToRide
from balance.games.ticket_to_ride.records import (
    COLORS,
    GRAY,
    LOCOMOTIVE,
    MAX_LENGTH,
    MAX_OFFER,
    Rules,
)
from balance.tables import DataFile
from balance.words import counted, few_of

_POINTS_PER_FURTHER_SPACE = 3
# All players' trains, divided by the spaces of track open to them. The USA map has 0.35 to 0.73.
_USUAL_TRAINS_PER_SPACE = (0.15, 1.0)


def pack(parameters: TicketToRide, players: int) -> Setup:
    board = read_files(parameters)
    rules = Rules()
    parameters.copy_into(rules, players)
    rules.summary_locomotives = parameters.locomotive_rule == "summary"
    rules.doubles_open = players >= parameters.double_routes_from
    if not (rules.start_tickets and any(ticket.is_long for ticket in board.tickets)):
        rules.long_tickets = 0
    _check_opening(rules)
    if not board.tickets:
        rules.start_tickets = rules.start_tickets_kept = 0
    for length in range(1, MAX_LENGTH + 1):
        listed = min(length, len(parameters.route_points))
        further = _POINTS_PER_FURTHER_SPACE * (length - listed)
        rules.length_points[length] = parameters.route_points[listed - 1] + further
    _pack_map(board, rules)
    _check_supplies(rules, players)
    credit = "City positions: GeoNames" if board.positions and _is_usa(parameters.cities) else ""
    return Setup(
        rules,
        members={
            "routes": board.route_names(),
            "tickets": board.ticket_names(),
            "cities": board.cities,
            "surcharges": [str(cards) for cards in range(rules.tunnel_cards + 1)],
        },
        facts={**board.as_facts(), "credit": credit},
        notices=[*board.notices, *_notices(board, rules, len(parameters.route_points), players)],
        contents=board.contents,
        unused=list(_unused(rules)),
    )


def _unused(rules: Rules) -> Iterator[str]:
    if not rules.has_tunnels:
        yield from ("tunnels_tried", "tunnel_price", "tunnel_nerve", "tunnel_spares")
    if not (rules.has_tunnels and rules.tunnel_cards):
        yield from ("pay-surcharge", "give-up-tunnel", "tunnels_failed", "surcharges_paid")
        yield from ("tunnel_failed", "tunnel_surcharge")
    if not rules.has_ferries:
        yield from ("ferries_claimed", "ferry_price")
    if not rules.stations:
        yield from ("build-station", "stations_built", "station_points", "tickets_by_station")
        yield from ("station_price", "ticket_by_station", "city_by_station", "city_station")


def _is_usa(cities: DataFile | None) -> bool:
    """Return whether this is the built-in file of cities, or a copy of it."""
    return (
        cities is not None and cities.content == TicketToRide.model_fields["cities"].default.content
    )


def _pack_map(board: Map, rules: Rules) -> None:
    number = {city: index for index, city in enumerate(board.cities)}
    rules.cities, rules.routes = len(board.cities), len(board.routes)
    rules.tickets, rules.route_words = len(board.tickets), words_for(len(board.routes))
    exits: list[list[tuple[int, int]]] = [[] for _ in board.cities]
    for ends, group in groupby(enumerate(board.routes), key=lambda item: item[1].ends):
        tracks, link = list(group), rules.links
        first, second = number[ends[0]], number[ends[1]]
        rules.links += 1
        rules.link_start[link], rules.link_ends[link] = tracks[0][0], (first, second)
        rules.link_length[link] = min(route.length for _, route in tracks)
        exits[first].append((link, second))
        exits[second].append((link, first))
        for index, route in tracks:
            rules.route_ends[index], rules.route_link[index] = (first, second), link
            rules.route_length[index], rules.route_color[index] = route.length, route.color
            _pack_price(rules, index, route)
    rules.link_start[rules.links] = rules.routes
    for cards in range(1, MAX_LENGTH + 1):
        rules.payable[:, cards] |= rules.payable[:, cards - 1]
        rules.afloat[cards] |= rules.afloat[cards - 1]
    rules.has_tunnels, rules.has_ferries = any(rules.route_tunnel), any(rules.route_ferry)
    for city, ways in enumerate(exits):
        start = rules.exit_start[city]
        stop = rules.exit_start[city + 1] = start + len(ways)
        rules.exit_link[start:stop], rules.exit_city[start:stop] = zip(*ways, strict=True)
    for index, ticket in enumerate(board.tickets):
        rules.ticket_ends[index] = [number[city] for city in ticket.ends]
        rules.ticket_points[index] = ticket.points
        rules.ticket_long[index] = ticket.is_long and rules.long_tickets > 0


def _pack_price(rules: Rules, index: int, route: Route) -> None:
    rules.route_tunnel[index], rules.route_ferry[index] = route.tunnel, route.ferry
    add_member(rules.afloat[route.ferry], index)
    add_member(rules.payable[LOCOMOTIVE, route.length], index)
    for color in range(COLORS):
        if route.color in (color, GRAY) and route.ferry < route.length:
            add_member(rules.payable[color, route.length], index)


def _check_opening(rules: Rules) -> None:
    dealt, named = (
        rules.start_tickets + rules.long_tickets,
        f"start_tickets ({rules.start_tickets})",
    )
    if rules.long_tickets:
        named += f" and long_tickets ({rules.long_tickets}) together"
    if rules.start_tickets_kept > dealt:
        raise InputError(f"start_tickets_kept ({rules.start_tickets_kept}) is more than {named}")
    if dealt > MAX_OFFER:
        raise InputError(f"{named} are over the limit of {MAX_OFFER}")


def _check_supplies(rules: Rules, players: int) -> None:
    cards = COLORS * rules.cards_per_color + rules.locomotives
    dealt = players * rules.start_cards + sum(rules.extra_cards) + rules.display_size
    if dealt > cards:
        raise InputError(f"the deal and the display need {dealt} cards, but there are {cards}")
    long = int(rules.ticket_long.sum())
    if players * rules.long_tickets > long:
        raise InputError(
            f"dealing {counted(rules.long_tickets, 'long ticket')} to each of {players} players "
            f"needs {players * rules.long_tickets}, but the tickets mark {long} as long; mark "
            "more, or set long_tickets to 0"
        )
    if players * rules.start_tickets > rules.tickets - long:
        beside = " beside the long ones" if long else ""
        raise InputError(
            f"dealing {rules.start_tickets} tickets to {players} players needs "
            f"{players * rules.start_tickets}, but there are {rules.tickets - long}{beside}; "
            "lower start_tickets"
        )


def _notices(board: Map, rules: Rules, scored_lengths: int, players: int) -> list[str]:
    notices = []
    if beyond := sorted({r.length for r in board.routes if r.length > scored_lengths}):
        scores = ", ".join(f"{length} scores {rules.length_points[length]}" for length in beyond)
        notices.append(
            f"Routes longer than route_points score {_POINTS_PER_FURTHER_SPACE} more for each "
            f"further space: length {scores}."
        )
    if not rules.long_tickets and any(ticket.is_long for ticket in board.tickets):
        notices.append("No long tickets are dealt, so they lie in the deck with the others.")
    cards = rules.locomotives
    if beyond_reach := [
        n for n, r in zip(board.route_names(), board.routes, strict=True) if r.ferry > cards
    ]:
        notices.append(
            f"With {counted(cards, 'locomotive')}, nobody can claim {few_of(beyond_reach)}."
        )
    spaces = sum(rules.route_length if rules.doubles_open else rules.link_length)
    fewest, most = _USUAL_TRAINS_PER_SPACE
    trains = players * rules.trains
    if not fewest <= trains / spaces <= most:
        effect = "games may stall" if trains > spaces else "players will hardly meet"
        notices.append(
            f"With {players} players there are {trains} trains for {spaces} spaces of track, "
            f"so {effect}. Consider changing trains."
        )
    return notices
