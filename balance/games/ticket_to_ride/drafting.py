"""Tickets for a map that has none, drafted from its shortest paths."""

import csv
import io
from collections import Counter
from typing import Any

import numpy as np

from balance.games.ticket_to_ride.layout import distances
from balance.games.ticket_to_ride.maps import Map, read_files
from balance.games.ticket_to_ride.parameters import TicketToRide
from balance.games.ticket_to_ride.records import MAX_PLAYERS, MAX_TICKETS
from balance.tables import DataFile

_TICKETS_PER_CITY = 30 / 36  # as on the USA map
_FEWEST_TICKETS = 20
_SHORTEST, _LONGEST = 0.1, 0.97  # as quantiles of the distances between cities
_MOST_SHARE_OF_TRAINS = 0.5  # the largest share of a player's trains that one ticket may need


def complete(parameters: TicketToRide) -> tuple[dict[str, Any], list[str]]:
    """The parameters that a user's own map still needs in order to play, and notices about them."""
    board, added, notices = read_files(parameters), dict[str, Any](), []
    count = len(board.tickets)
    if not count:
        tickets = draft(board, parameters.trains)
        text, count = io.StringIO(), len(tickets)
        csv.writer(text, lineterminator="\n").writerows([("from", "to", "points"), *tickets])
        added["tickets"] = DataFile("drafted-tickets.csv", text.getvalue().encode("utf-8-sig"))
        notices.append(f"The map had no tickets, so {count} were drafted from its shortest paths.")
    long = sum(ticket.is_long for ticket in board.tickets)
    too_few_long = long < MAX_PLAYERS * parameters.long_tickets
    if long and (too_few_long or count - long < MAX_PLAYERS * parameters.start_tickets):
        added["long_tickets"] = 0
        lacking = "long" if too_few_long else "other"
        notices.append(
            f"The {lacking} tickets are too few to deal long ones to {MAX_PLAYERS} players."
        )
    if 0 < count < MAX_PLAYERS * parameters.start_tickets:
        dealt = count // MAX_PLAYERS
        added |= {"start_tickets": dealt, "start_tickets_kept": min(dealt, 1)}
        notices.append(f"With only {count} tickets, each player is dealt {dealt}.")
    return added, notices


def draft(board: Map, trains: int) -> list[tuple[str, str, int]]:
    """Draft tickets, spread evenly from short to long, between the cities that are used least.

    Each is worth the length of its shortest path.
    """
    spaces = distances(board.as_facts())
    within = np.triu(spaces <= max(_MOST_SHARE_OF_TRAINS * trains, spaces[spaces > 0].min()), 1)
    pairs = {(int(a), int(b)): int(spaces[a, b]) for a, b in zip(*np.nonzero(within), strict=True)}
    count = min(
        len(pairs), MAX_TICKETS, max(_FEWEST_TICKETS, round(_TICKETS_PER_CITY * len(spaces)))
    )
    uses, tickets = Counter[int](), []
    for wanted in np.quantile(list(pairs.values()), np.linspace(_LONGEST, _SHORTEST, count)):
        first, second = min(
            pairs, key=lambda p: abs(pairs[p] - wanted) + 2 * (uses[p[0]] + uses[p[1]])
        )
        uses.update((first, second))
        tickets.append((board.cities[first], board.cities[second], pairs.pop((first, second))))
    return sorted(tickets)
