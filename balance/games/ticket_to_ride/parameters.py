"""What a designer can change in Ticket to Ride."""

from typing import Literal, Self

from pydantic import model_validator

from balance.engine import ASSUMED, RULES, SOURCED, Numbers, Parameters, parameter, table
from balance.games.ticket_to_ride.maps import route_cells, ticket_cells, ticket_source
from balance.games.ticket_to_ride.records import (
    MAX_DISPLAY,
    MAX_OFFER,
    MAX_STATIONS,
    MAX_TURNED,
    Routes,
    Tickets,
)
from balance.tables import DataFile


class TicketToRide(Parameters):
    routes: DataFile = table(
        Routes,
        DataFile.shipped(__file__, "routes.csv"),
        "The map: from, to, length, color, tunnel, ferry. Own routes drop the built-in tickets and "
        "cities",
        SOURCED,
        rows=route_cells,
    )
    tickets: DataFile | None = table(
        Tickets,
        DataFile.shipped(__file__, "tickets.csv"),
        "The tickets: from, to, points, long",
        SOURCED,
        rows=ticket_cells,
        source=ticket_source,
    )
    cities: DataFile | None = parameter(
        DataFile.shipped(__file__, "cities.csv"),
        "Positions for the pictures: city with lat, lon or with x, y",
        SOURCED,
    )
    trains: int = parameter(45, "Trains of each player", RULES, low=1, high=250)
    end_trains: int = parameter(
        2,
        "Ending a turn with this many trains or fewer starts the last round",
        RULES,
        low=0,
        high=50,
    )
    longest_path_bonus: int = parameter(10, "Points for the longest path", RULES, low=0, high=1000)
    route_points: Numbers = parameter(
        (1, 2, 4, 7, 10, 15), "Points for a route of length 1, 2, …", SOURCED, low=0, high=1000
    )
    double_routes_from: int = parameter(
        4, "Fewest players with whom both tracks of a double route are open", SOURCED, low=2, high=6
    )
    cards_per_color: int = parameter(12, "Cards in each of eight colours", SOURCED, low=1, high=100)
    locomotives: int = parameter(14, "Locomotive cards", SOURCED, low=0, high=100)
    start_cards: int = parameter(4, "Cards dealt to each player", RULES, low=0, high=30)
    extra_cards: Numbers = parameter(
        (0,), "Further cards dealt to a seat", ASSUMED, low=0, high=30, per_seat=True
    )
    cards_drawn: int = parameter(2, "Cards taken in a turn", RULES, low=1, high=6)
    display_size: int = parameter(5, "Face-up cards", RULES, low=0, high=MAX_DISPLAY)
    display_locomotives: int = parameter(
        3, "This many face-up locomotives reset the display", RULES, low=1, high=MAX_DISPLAY + 1
    )
    locomotive_rule: Literal["rulebook", "summary"] = parameter(
        "rulebook",
        "rulebook: a face-up locomotive is the whole draw. summary: any locomotive ends the draw, "
        "and a face-up one may follow a blind card",
        SOURCED,
    )
    start_tickets: int = parameter(3, "Tickets dealt to each player", RULES, low=0, high=MAX_OFFER)
    long_tickets: int = parameter(
        1,
        "Long tickets dealt to each player on top, if the tickets mark any as long. With 0, or if "
        "no other tickets are dealt, all lie in one deck",
        SOURCED,
        low=0,
        high=MAX_OFFER - 1,
    )
    start_tickets_kept: int = parameter(
        2, "Fewest of the dealt tickets to keep", RULES, low=0, high=MAX_OFFER
    )
    tickets_drawn: int = parameter(3, "Tickets drawn in a turn", RULES, low=1, high=MAX_OFFER)
    tickets_kept: int = parameter(
        1, "Fewest of the drawn tickets to keep", RULES, low=1, high=MAX_OFFER
    )
    tunnel_cards: int = parameter(3, "Cards turned for a tunnel", SOURCED, low=0, high=MAX_TURNED)
    stations: int = parameter(0, "Stations of each player", SOURCED, low=0, high=MAX_STATIONS)
    station_points: int = parameter(4, "Points for each unused station", SOURCED, low=0, high=1000)

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        if self.tickets_kept > self.tickets_drawn:
            raise ValueError(
                f"tickets_kept ({self.tickets_kept}) is more than tickets_drawn "
                f"({self.tickets_drawn})"
            )
        if self.end_trains >= self.trains:
            raise ValueError(f"end_trains ({self.end_trains}) must be below trains ({self.trains})")
        if not self.route_points:
            raise ValueError("route_points needs at least one value")
        return self


READINGS = (
    (SOURCED, "An empty deck is rebuilt from the discards alone."),
    (SOURCED, "Nobody owns both tracks of a double route."),
    (SOURCED, "With too few tickets left, a player draws what is there and keeps at least one."),
    (SOURCED, "The longest path may loop, but uses no route twice. All tied players score it."),
    (
        SOURCED,
        "A tie goes to most completed tickets, then to fewest stations used, then to the longest "
        "path's bonus.",
    ),
    (
        ASSUMED,
        "The display is not reset when too few other cards are outside hands, nor more than ten "
        "times in a row. Its holes are refilled as soon as cards return.",
    ),
    (ASSUMED, "The second card is always taken if one is legal."),
    (
        ASSUMED,
        "A route is paid with all the cards of one colour that it needs and locomotives for the "
        "rest, or with locomotives alone. So is a station, and a tunnel's surcharge.",
    ),
    (ASSUMED, "Face-up cards may be taken when deck and discards are empty."),
    (ASSUMED, "A player with no legal move passes. When all pass in a row, the game is scored."),
)
