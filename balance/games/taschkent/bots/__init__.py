"""Taschkent's bots. The styles are the planner with other weights."""

from balance.engine import Strategy
from balance.games.taschkent.bots.economy import fill_tables
from balance.games.taschkent.bots.greedy import GreedyWeights, greedy
from balance.games.taschkent.bots.mind import PlannerMind, PlannerWeights
from balance.games.taschkent.bots.planner import planner

PLANNER = Strategy(
    "planner",
    "Matches goods to posts, weighs the dice, and races not to be poorest",
    planner,
    PlannerWeights,
    PlannerMind,
    prepare=fill_tables,
)

BOTS = (
    Strategy("greedy", "Takes what pays most now, and money when poorest", greedy, GreedyWeights),
    PLANNER,
    PLANNER.style(
        "merchant", "Money first: sells for cards only when well ahead", cushion=12, appetite=0.9
    ),
    PLANNER.style(
        "collector", "Cards first: sells for money only when it must", cushion=-9, appetite=4
    ),
    PLANNER.style("rusher", "Empties the scarcest supply when it is ahead", haste=6),
)
