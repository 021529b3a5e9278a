"""Where Europe's defaults differ from those of the USA map."""

from balance.engine import SOURCED, Numbers, parameter, table
from balance.games.ticket_to_ride.maps import route_cells, ticket_cells, ticket_source
from balance.games.ticket_to_ride.parameters import TicketToRide
from balance.games.ticket_to_ride.records import MAX_STATIONS, Routes, Tickets
from balance.tables import DataFile

_ABOUT = {name: info.description for name, info in TicketToRide.described().items()}


class Europe(TicketToRide):
    routes: DataFile = table(
        Routes,
        DataFile.shipped(__file__, "routes.csv"),
        _ABOUT["routes"],
        SOURCED,
        rows=route_cells,
    )
    tickets: DataFile | None = table(
        Tickets,
        DataFile.shipped(__file__, "tickets.csv"),
        _ABOUT["tickets"],
        SOURCED,
        rows=ticket_cells,
        source=ticket_source,
    )
    cities: DataFile | None = parameter(
        DataFile.shipped(__file__, "cities.csv"), _ABOUT["cities"], SOURCED
    )
    # The map has no route of 7.
    route_points: Numbers = parameter(
        (1, 2, 4, 7, 10, 15, 18, 21), _ABOUT["route_points"], SOURCED, low=0, high=1000
    )
    stations: int = parameter(3, _ABOUT["stations"], SOURCED, low=0, high=MAX_STATIONS)
