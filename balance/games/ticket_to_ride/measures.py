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
    tally,
)
from balance.games.ticket_to_ride.records import MAX_ROUTES, MAX_TICKETS, Rules, State
from balance.games.ticket_to_ride.scoring import is_complete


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


@fast_kernel
def _tally_tickets(
    state: State, rules: Rules, seat: int, row: SeatMeasures, tallies: MapTallies
) -> None:
    for index in range(state.held_count[seat]):
        ticket = state.held[seat, index]
        tallies.ticket_kept[ticket, 0] += 1
        note(tallies.ticket_completed, ticket, is_complete(state, rules, seat, ticket))
        note(tallies.ticket_win, ticket, row.win)
        hold(row.held_tickets, ticket)
    # Tickets are held in the order of their offers, so those kept at the start come first.
    kept = 0
    for index in range(rules.start_tickets):
        ticket = state.dealt[seat, index]
        was_kept = kept < state.kept_at_start[seat] and state.held[seat, kept] == ticket
        note(tallies.ticket_kept_when_dealt, ticket, was_kept)
        note(tallies.ticket_dealt_win, ticket, row.win)
        hold(row.dealt_tickets, ticket)
        kept += was_kept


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
