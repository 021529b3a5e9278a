"""Taschkent, with a reconstructed set-up."""

from balance.engine import Features, Game, Gift
from balance.games.taschkent import invariants, legal, measures, rules, scoring
from balance.games.taschkent.bots import BOTS
from balance.games.taschkent.narration import TaschkentNarrator
from balance.games.taschkent.packing import pack
from balance.games.taschkent.parameters import READINGS, Taschkent
from balance.games.taschkent.records import (
    ACTION_CARD_NAMES,
    ENDINGS,
    MAX_PLAYERS,
    MOVE_KINDS,
    PLAY_FREE_DRIVE,
    PLAY_MONEY,
    ActionCards,
    State,
)

GAME = Game(
    name="taschkent",
    title="Taschkent",
    version=2,
    players=(2, MAX_PLAYERS),
    parameters=Taschkent,
    pack=pack,
    readings=READINGS,
    extremes=(
        {"start_money": 0, "free_steps": 0, "posts": 1, "start_posts": 0, "huts": 0, "links": 0},
        {"goods.iron": 1, "goods.indigo": 1, "last_good": "of-a-camel", "third_round_roll": 7},
        {"third_round_roll": 1, "fourth_round_roll": 1, "last_good": "of-all", "clear_huts": True},
        {"links": 3, "link_cost": 0, "keep_cost": 1, "posts": 30, "start_posts": 30, "huts": 10},
        {"row_per_player": 5, "row_extra": 12, "trade_cards": 11, "start_money": [1000, 0]},
        {"driver_direction": "forward", "start_money": 0, "action_cards.free_drive": 20},
        {"kalmyk_stopover": True, "action_cards.free_drive": 20},
        {"card_yield": "one", "set_points": [0, 0, 1000], "eliminate_poorest": False},
        {"max_trade_rounds": 1, "spare_huts": 0, "wagon_posts": 0, "sale_price": 100},
        {f"action_cards.{card}": 0 for card in ACTION_CARD_NAMES},
        {"end_triggers": ["action-cards"], "action_cards.free_drive": 100, "goods.jade": 100},
    ),
    levers=("third_round_roll", "fourth_round_roll", "sale_price", "start_money"),
    gifts=(Gift("start_money", range(7)),),
    state=State,
    endings=ENDINGS,
    move_kinds=MOVE_KINDS,
    last_resorts=("stay", "pass"),
    takes=dict.fromkeys(MOVE_KINDS[PLAY_MONEY : PLAY_FREE_DRIVE + 1], ActionCards),
    uses=MOVE_KINDS[PLAY_MONEY : PLAY_FREE_DRIVE + 1],
    component_of=legal.card_played,
    tallies_takes=False,
    most_legal_moves=legal.MOST_LEGAL_MOVES,
    setup=rules.setup,
    legal_moves=legal.legal_moves,
    apply=rules.apply,
    standing=scoring.standing,
    score=scoring.score,
    audit=invariants.audit,
    invariants=invariants.INVARIANTS,
    game_row=measures.GameMeasures,
    seat_row=measures.SeatMeasures,
    tallies=measures.UseTallies,
    measure=measures.record,
    bots=BOTS,
    features=Features(self_play=0.8),
    training_decisions=200_000_000,
    narrator=TaschkentNarrator,
    pictures=f"{__name__}.pictures",
)
