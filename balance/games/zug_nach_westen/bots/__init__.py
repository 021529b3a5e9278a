"""Zug nach Westen's bots. The saboteur is the planner with other weights."""

from balance.engine import Strategy
from balance.games.zug_nach_westen.bots.greedy import GreedyMind, greedy
from balance.games.zug_nach_westen.bots.mind import PlannerMind, PlannerWeights
from balance.games.zug_nach_westen.bots.planner import planner
from balance.games.zug_nach_westen.bots.prices import price_faces

PLANNER = Strategy(
    "planner",
    "Works along the cheapest way to Kansas City, and stops a rival's last dash",
    planner,
    PlannerWeights,
    PlannerMind,
    prepare=price_faces,
)

BOTS = (
    Strategy(
        "greedy", "Extends its line westward by one tile, and drives", greedy, mind=GreedyMind
    ),
    PLANNER,
    PLANNER.style("saboteur", "Plans too, but turns tiles against the leader", sabotage=1.5),
)
