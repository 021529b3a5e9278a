"""Oregon: farmers and buildings, placed by cards that name rows and columns."""

from balance.engine import Game, Gift
from balance.games.oregon import hidden, legal, measures, rules, scoring
from balance.games.oregon.bots import BOTS
from balance.games.oregon.bots.features import FEATURES
from balance.games.oregon.narration import OregonNarrator
from balance.games.oregon.packing import pack
from balance.games.oregon.parameters import READINGS, Oregon
from balance.games.oregon.records import (
    BUILDING_KEYS,
    ENDINGS,
    MAX_PLAYERS,
    MOVE_KINDS,
    Buildings,
    State,
)
from balance.tables import DataFile


def _stacks(size: int) -> dict[str, int]:
    return {f"buildings.{key}": size for key in BUILDING_KEYS}


_SMALLEST = DataFile("smallest", b"MM..R\n....R\n.W..R\n....R\n.....")
_LARGEST = DataFile("largest", b"MM..W...RR....M..W..\n" * 15)

GAME = Game(
    name="oregon",
    title="Oregon",
    version=1,
    players=(2, MAX_PLAYERS),
    parameters=Oregon,
    pack=pack,
    readings=READINGS,
    extremes=(
        {"farmers": 1, "hand_size": 3, "landscape_cards": 2, "start_points": [0, 100]},
        {"board": _SMALLEST, "extra_turn_flip": "after", "max_rounds": 25},
        {"board": _LARGEST, "farmers": 50, "hand_size": 10, "tiles_per_value": 40, **_stacks(20)},
        {"building_cards": 1, "end_stacks": 7, "tiles_per_value": 1, "gold": [100], **_stacks(1)},
        {"group_size": 2, "group_points": 100, "church_cap": 0, "coal": [0], **_stacks(0)},
        {"start_tiles": ["harbor"] * 4, "group_size": 20, "max_rounds": 1},
    ),
    levers=("farmers", "hand_size", "group_points", "start_points"),
    gifts=(Gift("start_points", (0, 1, 2, 4, 8)),),
    state=State,
    endings=ENDINGS,
    move_kinds=MOVE_KINDS,
    last_resorts=("new-hand",),
    takes={"building": Buildings},
    uses=("building",),
    component_of=legal.building_played,
    tallies_takes=False,
    most_legal_moves=legal.MOST_LEGAL_MOVES,
    setup=rules.setup,
    legal_moves=legal.legal_moves,
    apply=rules.apply,
    standing=scoring.standing,
    score=scoring.score,
    redeal=hidden.redeal,
    audit=hidden.audit,
    invariants=hidden.INVARIANTS,
    game_row=measures.GameMeasures,
    seat_row=measures.SeatMeasures,
    tallies=measures.BoardTallies,
    measure=measures.record,
    bots=BOTS,
    training_decisions=100_000_000,
    features=FEATURES,
    narrator=OregonNarrator,
    pictures=f"{__name__}.pictures",
)
