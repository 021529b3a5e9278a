"""What a designer can change in Zug nach Westen."""

from typing import Any, Literal, Self

from pydantic import model_validator

from balance.engine import ASSUMED, RULES, SOURCED, Numbers, Parameters, parameter, table
from balance.games.zug_nach_westen.records import DIE, MAX_ROWS, Tiles
from balance.games.zug_nach_westen.tiles import tile_cells
from balance.tables import DataFile


def _group(tiles: str, built_in: int) -> Any:
    text = f"{tiles}, before scaling to the board. Unset, as in the file ({built_in} built in)"
    return parameter(None, text, ASSUMED, low=0, high=1000)


class TileGroups(Parameters):
    single: int | None = _group("Tiles with one track", 15)
    switch: int | None = _group("Tiles whose tracks share an edge", 33)
    double: int | None = _group("Tiles with two separate tracks", 26)
    triple: int | None = _group("Tiles with three separate tracks", 10)
    crossing: int | None = _group("Crossings", 3)
    turntable: int | None = _group("Turntables", 3)


class ZugNachWesten(Parameters):
    river_length: int = parameter(
        8, "Tiles in the river, and so the board's rows", RULES, low=4, high=MAX_ROWS
    )
    board: Literal["same-width", "same-box"] = parameter(
        "same-width",
        "What stays when the river's length changes. same-width: columns, and so the race. "
        "same-box: land_tiles, so a longer river makes a shorter race",
    )
    columns: int = parameter(12, "Cells in a row of a same-width board", ASSUMED, low=4, high=18)
    land_tiles: int = parameter(86, "Land tiles on a same-box board", RULES, low=30, high=200)
    tiles: DataFile = table(
        Tiles,
        DataFile.shipped(__file__, "tiles.csv"),
        "The land tiles: pattern, count, group",
        rows=tile_cells,
    )
    tile_groups: TileGroups = TileGroups()
    straight_bridges: int = parameter(2, "River tiles with a straight track", low=0, high=20)
    curved_bridges: int = parameter(
        1, "River tiles with a tight curve, on which nobody stops", low=0, high=20
    )
    peninsulas: int = parameter(
        1, "River tiles that can be turned to ferry a locomotive", low=0, high=20
    )
    land_reserve: int = parameter(4, "Land tiles set aside face up", RULES, low=0, high=20)
    river_reserve: int = parameter(2, "River tiles set aside face up", RULES, low=0, high=6)
    opening_radius: int = parameter(
        3, "Land tiles this near Chicago are revealed first", RULES, low=0, high=6
    )
    swap_roll: int = parameter(
        6, "The roll that allows a swap with the reserve; 0 for none", RULES, low=0, high=DIE
    )
    isolated_tile: Literal["stays-hidden", "illegal", "revealed"] = parameter(
        "illegal", "A crew's landing on a hidden tile that touches no face-up track"
    )
    finish_round: bool = parameter(
        False, "Play the round out after an arrival; all who arrive share the win", RULES
    )
    head_start: Numbers = parameter(
        (0,), "A seat's extra crew moves before the first round", low=0, high=10, per_seat=True
    )
    late_start: Numbers = parameter(
        (0,), "Rounds that a seat sits out at the start", low=0, high=10, per_seat=True
    )
    max_rounds: int = parameter(200, "Rounds after which a game is capped", low=1, high=5000)

    @property
    def water(self) -> int:
        """The number of river tiles without a track."""
        with_track = self.straight_bridges + self.curved_bridges + self.peninsulas
        return self.river_length + self.river_reserve - with_track

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        if self.water < 0:
            tiles = self.river_length + self.river_reserve
            raise ValueError(
                f"straight_bridges, curved_bridges and peninsulas make {tiles - self.water} tiles, "
                f"but river_length and river_reserve have room for {tiles}"
            )
        return self


READINGS = (
    (SOURCED, "Chicago has three exits, and Kansas City three entrances."),
    (SOURCED, "A locomotive never reverses within a move, but may set off either way in the next."),
    (
        ASSUMED,
        "The river's course is drawn by lot from the legal ones, with land on both sides in every "
        "row. Every track end on the river faces land, so a tight curve never spans it.",
    ),
    (
        ASSUMED,
        "A tile that is revealed, turned or swapped in continues a line if any rotation can. "
        "Leaving a face-up tile as it lies is always legal, and the peninsula is exempt.",
    ),
    (
        ASSUMED,
        "The crew's bend is 60° or 120°. It may cross and land on the river, and stays on the "
        "board. With no legal landing it stays and does no work; the locomotive may still move.",
    ),
    (
        ASSUMED,
        "Pieces on a station never block. A locomotive may return to Chicago, but not run "
        "through it.",
    ),
    (
        ASSUMED,
        "A foreign locomotive blocks its track and those that share an edge with it. A crossing "
        "or a turntable holds one locomotive, which may leave by any track.",
    ),
    (ASSUMED, "Nobody stops on the curved bridge."),
    (ASSUMED, "A swap follows the reveal, and the old tile joins the open reserve."),
)
