"""Ticket to Ride: Europe. It is the same code as Ticket to Ride, with other defaults."""

from dataclasses import replace

from balance.games.ticket_to_ride import GAME as CLASSIC
from balance.games.ticket_to_ride.bots import bots_with
from balance.games.ticket_to_ride_europe.parameters import Europe

# configs/ticket-to-ride-europe-planner.toml says where these come from.
_WEIGHTS = {
    "train_price": 1.5,
    "claim_price": 4.2,
    "gray_discount": 0.5,
    "redraw_gain": 5,
    "spare_trains": 2.7,
    "caution": 1.65,
    "link_risk": 0.012,
    "pace": 2,
    "rival_pace": 1.15,
    "turn_price": 6,
    "filler_train_price": 0.8,
}
# On this map, shortcuts in planning cost wins sooner.
_EFFORT = {"guesswork": 1.1, "detour": 2, "doubt": 15}

GAME = replace(
    CLASSIC,
    name="ticket-to-ride-europe",
    title="Ticket to Ride: Europe",
    parameters=Europe,
    bots=bots_with(**_WEIGHTS, **_EFFORT),
    extremes=(
        {"trains": 1, "end_trains": 0, "start_cards": 0, "stations": 5, "station_points": 0},
        {"trains": 250, "end_trains": 0, "tunnel_cards": 6, "station_points": 1000},
        {"cards_per_color": 1, "locomotives": 0, "start_cards": 0, "display_size": 8},
        {"cards_per_color": 2, "locomotives": 100, "display_size": 0},
        {"start_tickets": 5, "start_tickets_kept": 0, "tickets_drawn": 6, "tunnel_cards": 0},
        {"long_tickets": 0, "stations": 1, "double_routes_from": 6},
        {"routes.Amsterdam–London.tunnel": True, "routes.Essen–Frankfurt.ferry": 1},
    ),
)
