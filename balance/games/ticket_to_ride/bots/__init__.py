"""Ticket to Ride's bots. The styles are the planner with other weights."""

from balance.engine import Strategy
from balance.games.ticket_to_ride.bots.greedy import GreedyWeights, greedy
from balance.games.ticket_to_ride.bots.mind import PlannerMind, PlannerWeights
from balance.games.ticket_to_ride.bots.planner import planner
from balance.games.ticket_to_ride.bots.prices import fill_tables

PLANNER = Strategy(
    "planner",
    "Builds a network for its tickets, replans when blocked, watches the end",
    planner,
    PlannerWeights,
    PlannerMind,
    prepare=fill_tables,
)


def bots_with(**weights: float) -> tuple[Strategy, ...]:
    """All bots, with other default weights for the planner and its styles."""

    def style(name: str, description: str, **own: float) -> Strategy:
        return PLANNER.style(name, description, **(weights | own))

    return (
        Strategy("greedy", "Claims the route with the most points now", greedy, GreedyWeights),
        style(PLANNER.name, PLANNER.description),
        style(
            "long-routes",
            "Keeps few tickets, never draws more, and goes for the longest routes",
            route_appeal=1.3,
            ticket_appeal=1.0,
            redraw_gain=60,
            turn_price=1.5,
            filler_train_price=2.4,
            line_worth=0,
        ),
        style(
            "ticket-hungry",
            "Takes the shortest ways, and draws tickets whenever they might fit",
            route_appeal=0.8,
            ticket_appeal=3.0,
            redraw_gain=-5,
        ),
        style("blocker", "Spends spare cards on the gaps in other players' networks", blocking=12),
    )


BOTS = bots_with()
