"""Zug nach Westen's bots. The saboteur is the planner with other weights."""

from balance.engine import Strategy
from balance.games.zug_nach_westen.bots.greedy import GreedyMind, greedy
from balance.games.zug_nach_westen.bots.mind import PlannerMind, PlannerWeights
from balance.games.zug_nach_westen.bots.planner import planner
from balance.games.zug_nach_westen.bots.prices import prepare

PLANNER = Strategy(
    "planner",
    "Works along its cheapest way to Kansas City, and keeps an eye on the leading rival's",
    planner,
    PlannerWeights,
    PlannerMind,
    prepare=prepare,
)

BOTS = (
    Strategy(
        "greedy", "Extends its line westward by one tile, and drives", greedy, mind=GreedyMind
    ),
    PLANNER,
    PLANNER.style("saboteur", "Plans too, but turns tiles against the leader", sabotage=1.5),
)
