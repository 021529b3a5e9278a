"""Taschkent's bots. The styles are the planner with other weights."""

from balance.engine import Strategy
from balance.games.taschkent.bots.greedy import GreedyWeights, greedy
from balance.games.taschkent.bots.mind import PlannerMind, PlannerWeights, fill_odds
from balance.games.taschkent.bots.planner import planner


def _style(name: str, description: str, **values: float) -> Strategy:
    return Strategy(name, description, planner, PlannerWeights, PlannerMind, values, fill_odds)


BOTS = (
    Strategy("greedy", "Takes what pays most now, and money when poorest", greedy, GreedyWeights),
    _style("planner", "Matches goods to posts, weighs the dice, and races not to be poorest"),
    _style(
        "merchant", "Money first: sells for cards only when well ahead", cushion=6, appetite=0.7
    ),
    _style("collector", "Cards first: sells for money only when it must", cushion=-3, appetite=1.6),
    _style("rusher", "Empties the scarcest supply when it is ahead", haste=6),
)
