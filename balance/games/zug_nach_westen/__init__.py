"""Zug nach Westen, a race from Chicago to Kansas City over tiles that the players turn."""

from balance.engine import Game, Gift
from balance.games.zug_nach_westen import hidden, legal, measures, rules
from balance.games.zug_nach_westen.bots import BOTS
from balance.games.zug_nach_westen.bots.features import FEATURES
from balance.games.zug_nach_westen.narration import WestenNarrator
from balance.games.zug_nach_westen.packing import pack
from balance.games.zug_nach_westen.parameters import READINGS, ZugNachWesten
from balance.games.zug_nach_westen.records import ENDINGS, MAX_PLAYERS, MOVE_KINDS, State, Tiles

GAME = Game(
    name="zug-nach-westen",
    title="Zug nach Westen",
    version=2,
    players=(2, MAX_PLAYERS),
    parameters=ZugNachWesten,
    pack=pack,
    readings=READINGS,
    extremes=(
        {"river_length": 14, "columns": 18, "opening_radius": 6, "max_rounds": 15},
        {"river_length": 14, "board": "same-box", "isolated_tile": "revealed", "max_rounds": 30},
        {"river_length": 4, "board": "same-box", "land_tiles": 200, "max_rounds": 15},
        {
            "river_length": 4,
            "columns": 9,
            "opening_radius": 0,
            "isolated_tile": "stays-hidden",
            "land_reserve": 0,
            "river_reserve": 0,
            "max_rounds": 30,
        },
        {
            "tile_groups.turntable": 1000,
            "straight_bridges": 0,
            "peninsulas": 9,
            "finish_round": True,
            "head_start": [0, 10, 1],
            "late_start": [10, 1],
            "max_rounds": 30,
        },
        {
            "straight_bridges": 0,
            "peninsulas": 0,
            "curved_bridges": 8,
            "land_reserve": 20,
            "swap_roll": 1,
            "max_rounds": 20,
        },
        {"late_start": [10], "max_rounds": 1, "swap_roll": 0},
    ),
    levers=("river_length", "straight_bridges", "finish_round", "head_start"),
    gifts=(Gift("head_start", range(4)),),
    state=State,
    endings=ENDINGS,
    move_kinds=MOVE_KINDS,
    last_resorts=("crew-stays",),
    takes={"swap": Tiles},
    component_of=legal.tile_swapped_in,
    tallies_takes=False,
    most_legal_moves=legal.MOST_LEGAL_MOVES,
    bench_games=200,
    setup=rules.setup,
    legal_moves=legal.legal_moves,
    apply=rules.apply,
    standing=rules.standing,
    score=rules.score,
    redeal=hidden.redeal,
    audit=hidden.audit,
    invariants=hidden.INVARIANTS,
    game_row=measures.GameMeasures,
    seat_row=measures.SeatMeasures,
    tallies=measures.WayTallies,
    measure=measures.record,
    bots=BOTS,
    training_decisions=60_000_000,
    features=FEATURES,
    narrator=WestenNarrator,
    pictures=f"{__name__}.pictures",
)
