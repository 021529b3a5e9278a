"""The compiled core. A game's code needs only the names here."""

from balance.engine.bots import Bot, Mind, Strategy, may, weight
from balance.engine.chance import (
    NOTHING,
    Luck,
    Stream,
    below,
    draw,
    draw_or_reshuffle,
    move_pile,
    pile_size,
    roll,
    shuffle,
    uniform,
)
from balance.engine.contract import (
    CAPPED,
    NOBODY,
    BaseRules,
    BaseState,
    Game,
    Setup,
    end_game,
    next_seat,
)
from balance.engine.kernel import kernel
from balance.engine.measures import (
    MISSING,
    WHOLE_WIN,
    GameRow,
    SeatRow,
    Tallies,
    measure,
    note,
    tally,
)
from balance.engine.moves import (
    NO_BEST,
    NO_MOVE,
    Best,
    add_move,
    better,
    detail_of,
    kind_of,
    make_move,
)
from balance.engine.parameters import (
    ASSUMED,
    RULES,
    SOURCED,
    Names,
    Numbers,
    Parameters,
    for_seats,
    parameter,
)
from balance.engine.records import Array, Record, Rows, field, ints
from balance.engine.story import Match, Narrator

__all__ = ["ASSUMED", "Array", "BaseRules", "BaseState", "Best", "Bot", "CAPPED", "Game", "GameRow", "Luck", "MISSING", "Match", "Mind", "NOBODY", "NOTHING", "NO_BEST", "NO_MOVE", "Names", "Narrator", "Numbers", "Parameters", "RULES", "Record", "Rows", "SOURCED", "SeatRow", "Setup", "Strategy", "Stream", "Tallies", "WHOLE_WIN", "add_move", "below", "better", "detail_of", "draw", "draw_or_reshuffle", "end_game", "field", "for_seats", "ints", "kernel", "kind_of", "make_move", "may", "measure", "move_pile", "next_seat", "note", "parameter", "pile_size", "roll", "shuffle", "tally", "uniform", "weight"]
