"""Oregon's bots. All are the planner's policy, with other weights."""

from balance.engine import Strategy
from balance.games.oregon.bots.mind import PlannerMind, PlannerWeights
from balance.games.oregon.bots.planner import planner
from balance.games.oregon.bots.tables import prepare

PLANNER = Strategy(
    "planner",
    "Counts what a move gives to others, plans double turns, builds toward groups",
    planner,
    PlannerWeights,
    PlannerMind,
    prepare=prepare,
)

BOTS = (
    PLANNER.style(
        "greedy",
        "Takes the most points now, with no thought for later turns or for the others",
        mine_appeal=1,
        group_appeal=1,
        rivalry=0,
        envy=0,
        denial=0,
        pair_appeal=0,
        joker_price=0,
        extra_price=0,
        extra_least=0,
        building_bonus=0,
        promise=0,
        open_ground=0,
        foresight=0,
        huddle=0,
        company=0,
        hurry=0,
        turnover=0,
        reluctance=0,
        late_building=0,
        draw_hope=0,
        draw_held=0,
        draw_stall=0,
        start_choice=0,
        start_shelter=0,
        start_apart=0,
        breadth=0,
        slack=0,
    ),
    PLANNER,
    PLANNER.style("miner", "Settles by the mountains, and prizes coal and gold", mine_appeal=2.0),
    PLANNER.style("settler", "Forms as many groups as it can", group_appeal=2.0, pair_appeal=1.4),
    PLANNER.style(
        "builder",
        "Keeps its farmers together, builds early, and ends with two building cards",
        building_bonus=1.5,
        huddle=0.5,
        second_card=0.7,
    ),
)
