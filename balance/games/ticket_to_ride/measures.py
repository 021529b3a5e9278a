"""What is recorded of each game of Ticket to Ride."""

from collections.abc import Sequence

from balance.engine import (
    NOBODY,
    Array,
    GameRow,
    SeatRow,
    Tallies,
    fast_kernel,
    hold,
    holding,
    measure,
    note,
    pile_size,
    tally,
)
from balance.games.ticket_to_ride.networks import serves
from balance.games.ticket_to_ride.records import (
    MAX_CITIES,
    MAX_ROUTES,
    MAX_TICKETS,
    MAX_TURNED,
    Rules,
    State,
)
from balance.games.ticket_to_ride.scoring import is_complete, unused_station_points
from balance.games.ticket_to_ride.tickets import opening_size


class GameMeasures(GameRow):
    path_search_cut: bool = measure(
        "The search for a longest path ran out of steps, so its bonus may be misplaced",
        warning=True,
    )


class SeatMeasures(SeatRow):
    route_points: int = measure("Routes", "points", source=True)
    ticket_points: int = measure("Tickets made", "points", source=True)
    failed_ticket_points: int = measure("Tickets failed", "points", source=True)
    longest_path_points: int = measure("Longest path", "points", source=True)
    tickets_held: int = measure("Tickets held at the end", "tickets")
    tickets_completed: int = measure(
        "Tickets completed", "tickets", out_of="tickets_held", key=True
    )
    ticket_draws: int = measure("Turns spent drawing tickets", "turns")
    routes_claimed: int = measure("Routes claimed", "routes")
    longest_path: int = measure("Length of the longest path", "spaces")
    trains_left: int = measure("Trains left at the end", "trains")
    ended_game: bool = measure("Triggered the last round")
    station_points: int = measure("Unused stations", "points", source=True)
    stations_built: int = measure("Stations built", "stations")
    tickets_by_station: int = measure(
        "Tickets that a station saved", "tickets", out_of="tickets_held"
    )
    tunnels_tried: int = measure("Tries at a tunnel", "tries")
    tunnels_failed: int = measure("Tries at a tunnel that failed", "tries", out_of="tunnels_tried")
    surcharges_paid: int = measure("Further cards paid for tunnels", "cards")
    ferries_claimed: int = measure("Ferries claimed", "routes")
    dealt_tickets: Array = holding(MAX_TICKETS, of="tickets", dealt=True)
    held_tickets: Array = holding(MAX_TICKETS, of="tickets")


class MapTallies(Tallies):
    route_claimed: Array = tally(MAX_ROUTES, "Games in which the route is claimed", of="routes")
    ticket_kept: Array = tally(MAX_TICKETS, "Games in which someone keeps the ticket", of="tickets")
    ticket_kept_when_dealt: Array = tally(
        MAX_TICKETS, "How often the ticket is kept from an opening hand", of="tickets"
    )
    ticket_completed: Array = tally(
        MAX_TICKETS, "How often the ticket is completed when kept", of="tickets"
    )
    ticket_dealt_win: Array = tally(
        MAX_TICKETS,
        "Win share of a seat that is dealt the ticket at the start",
        of="tickets",
        wins=True,
        dealt=True,
    )
    ticket_win: Array = tally(
        MAX_TICKETS, "Win share of the ticket's holder (a correlation)", of="tickets", wins=True
    )
    ticket_by_station: Array = tally(
        MAX_TICKETS, "How often a station saves the ticket when kept", of="tickets"
    )
    city_failed: Array = tally(MAX_CITIES, "How often a kept ticket to the city fails", of="cities")
    city_by_station: Array = tally(
        MAX_CITIES, "How often a station saves a kept ticket to the city", of="cities"
    )
    city_station: Array = tally(MAX_CITIES, "Games in which the city gets a station", of="cities")
    tunnel_failed: Array = tally(MAX_ROUTES, "Tries at the tunnel that fail", of="routes")
    tunnel_surcharge: Array = tally(
        MAX_TURNED + 1, "Tries at a tunnel that ask so many further cards", of="surcharges"
    )


@fast_kernel
def _tally_tickets(
    state: State, rules: Rules, seat: int, row: SeatMeasures, tallies: MapTallies
) -> None:
    for index in range(state.held_count[seat]):
        ticket = state.held[seat, index]
        tallies.ticket_kept[ticket, 0] += 1
        is_made = serves(state.served[seat], rules, ticket)
        note(tallies.ticket_completed, ticket, is_made)
        for end in range(2):
            note(tallies.city_failed, rules.ticket_ends[ticket, end], not is_made)
        note(tallies.ticket_win, ticket, row.win)
        hold(row.held_tickets, ticket)
    # Tickets are held in the order of their offers, so those kept at the start come first.
    kept = 0
    for index in range(opening_size(rules)):
        ticket = state.dealt[seat, index]
        was_kept = kept < state.kept_at_start[seat] and state.held[seat, kept] == ticket
        note(tallies.ticket_kept_when_dealt, ticket, was_kept)
        note(tallies.ticket_dealt_win, ticket, row.win)
        hold(row.dealt_tickets, ticket)
        kept += was_kept


@fast_kernel
def _record_stations(
    state: State, rules: Rules, seats: Sequence[SeatMeasures], tallies: MapTallies
) -> None:
    for city in range(rules.cities):
        note(tallies.city_station, city, state.station_owner[city] != NOBODY)
    for seat in range(rules.players):
        row = seats[seat]
        row.station_points = unused_station_points(state, rules, seat)
        row.stations_built = state.stations_built[seat]
        for index in range(state.held_count[seat]):
            ticket = state.held[seat, index]
            is_made = serves(state.served[seat], rules, ticket)
            is_saved = is_made and not is_complete(state, rules, seat, ticket)
            row.tickets_by_station += is_saved
            note(tallies.ticket_by_station, ticket, is_saved)
            for end in range(2):
                note(tallies.city_by_station, rules.ticket_ends[ticket, end], is_saved)


@fast_kernel
def _record_tunnels(
    state: State, rules: Rules, seats: Sequence[SeatMeasures], tallies: MapTallies
) -> None:
    for seat in range(rules.players):
        seats[seat].tunnels_tried = state.tunnels_tried[seat]
        seats[seat].tunnels_failed = state.tunnels_failed[seat]
        seats[seat].surcharges_paid = state.surcharges_paid[seat]
    for route in range(rules.routes):
        if rules.route_tunnel[route] and state.owner[route] != NOBODY:
            note(tallies.tunnel_failed, route, False)
        for _ in range(state.failures_at[route]):
            note(tallies.tunnel_failed, route, True)
    for cards in range(rules.tunnel_cards + 1):
        tallies.tunnel_surcharge[cards, 0] += state.surcharges_asked[cards]
        tallies.tunnel_surcharge[cards, 1] += pile_size(state.surcharges_asked)


@fast_kernel
def record(
    state: State,
    rules: Rules,
    game: GameMeasures,
    seats: Sequence[SeatMeasures],
    tallies: MapTallies,
) -> None:
    game.path_search_cut = state.path_search_cut
    for route in range(rules.routes):
        note(tallies.route_claimed, route, state.owner[route] != NOBODY)
    for ticket in range(rules.tickets):
        note(tallies.ticket_kept, ticket, False)  # its holder, if any, adds the amount
    for seat in range(rules.players):
        row = seats[seat]
        row.route_points = state.route_points[seat]
        row.ticket_points = state.made_points[seat]
        row.failed_ticket_points = state.failed_points[seat]
        row.longest_path_points = state.path_points[seat]
        row.tickets_held = state.held_count[seat]
        row.tickets_completed = state.tickets_made[seat]
        row.ticket_draws = state.ticket_draws[seat]
        row.routes_claimed = state.claimed_count[seat]
        row.longest_path = state.path_length[seat]
        row.trains_left = state.trains[seat]
        row.ended_game = state.ender == seat
        _tally_tickets(state, rules, seat, row, tallies)
    if rules.stations:
        _record_stations(state, rules, seats, tallies)
    if rules.has_tunnels:
        _record_tunnels(state, rules, seats, tallies)
    for route in range(rules.routes if rules.has_ferries else 0):
        if rules.route_ferry[route] and state.owner[route] != NOBODY:
            seats[state.owner[route]].ferries_claimed += 1
