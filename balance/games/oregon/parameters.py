"""What a designer can change in Oregon."""

from typing import Any, Literal, Self

from pydantic import model_validator

from balance.engine import ASSUMED, RULES, SOURCED, Names, Numbers, Parameters, parameter
from balance.games.oregon.records import (
    BUILDING_KEYS,
    BUILDINGS,
    MAX_FARMERS,
    MAX_STACK,
    MAX_TILES,
    MAX_VALUES,
)
from balance.tables import DataFile


def _points(default: int, building: str) -> Any:
    about = f"Points for a farmer by a {building}"
    return parameter(default, about, RULES, low=0, high=100, label=f"{building} points")


def _stack(buildings: str) -> Any:
    return parameter(
        4,
        f"{buildings} to build, besides start tiles",
        SOURCED,
        low=0,
        high=MAX_STACK,
        label=buildings.lower(),
    )


class Points(Parameters):
    post: int = _points(3, "post office")
    harbor: int = _points(4, "harbour")
    store: int = _points(1, "store")
    station: int = _points(1, "station")


class Stacks(Parameters):
    post: int = _stack("Post offices")
    harbor: int = _stack("Harbours")
    church: int = _stack("Churches")
    coal: int = _stack("Coal mines")
    gold: int = _stack("Gold mines")
    store: int = _stack("Stores")
    station: int = _stack("Stations")


class Oregon(Parameters):
    board: DataFile = parameter(
        DataFile.shipped(__file__, "board.txt"),
        "The map, a letter for each cell: . green, M mountain, R rail, W water",
        ASSUMED,
    )
    farmers: int = parameter(14, "Farmers of each player", SOURCED, low=1, high=MAX_FARMERS)
    buildings: Stacks = Stacks()
    start_tiles: Names = parameter(
        BUILDING_KEYS, "The start tiles, one dealt to each player", SOURCED, choices=BUILDING_KEYS
    )
    points: Points = Points()
    church_cap: int = parameter(8, "Most points for a farmer by a church", RULES, low=0, high=8)
    group_points: int = parameter(5, "Points for a new group", RULES, low=0, high=100)
    group_size: int = parameter(3, "Connected farmers that make a group", RULES, low=2, high=20)
    coal: Numbers = parameter((1, 2, 3), "Values of the coal tiles", RULES, low=0, high=100)
    gold: Numbers = parameter((3, 4, 5), "Values of the gold tiles", RULES, low=0, high=100)
    tiles_per_value: int = parameter(
        7, "Tiles for each value in coal and in gold", RULES, low=1, high=MAX_TILES
    )
    hand_size: int = parameter(4, "Cards in a full hand", RULES, low=3, high=10)
    landscape_cards: int = parameter(10, "Cards of each of five symbols", SOURCED, low=2, high=100)
    building_cards: int = parameter(3, "Cards of each building", SOURCED, low=1, high=100)
    extra_turn_flip: Literal["before", "after"] = parameter(
        "before",
        "When the extra-turn marker is flipped. before: it can be regained in the extra turn, as "
        "in the full rules. after: it cannot, as in the summary",
        SOURCED,
    )
    end_stacks: int = parameter(
        0,
        "Empty building stacks that end the game; 0 is as many as there are players",
        RULES,
        low=0,
        high=BUILDINGS,
    )
    start_points: Numbers = parameter(
        (0,), "Points that a seat starts with", ASSUMED, low=0, high=100, per_seat=True
    )
    max_rounds: int = parameter(
        60, "Rounds after which a game is capped, the start tiles' too", ASSUMED, low=1, high=1000
    )

    @model_validator(mode="after")
    def _tiles_fit(self) -> Self:
        for ore, values in (("coal", self.coal), ("gold", self.gold)):
            if not 1 <= len(set(values)) <= MAX_VALUES:
                raise ValueError(f"{ore} needs 1 to {MAX_VALUES} different values")
            if (tiles := len(values) * self.tiles_per_value) > MAX_TILES:
                raise ValueError(
                    f"{len(values)} values of {ore} with tiles_per_value {self.tiles_per_value} "
                    f"make {tiles} tiles, and the limit is {MAX_TILES}"
                )
        return self


READINGS = (
    (SOURCED, "A hand starts with one building card. Joker and extra turn start active."),
    (SOURCED, "The player chooses which card is the row, and which deck to draw from."),
    (SOURCED, "Mines stand on mountains, the station on rail, and other buildings on green."),
    (SOURCED, "A church counts the new farmer. Joining two unscored pairs makes a new group."),
    (ASSUMED, "Start tiles are dealt face up. The start harbour stands by water, like any other."),
    (
        ASSUMED,
        "The joker replaces one landscape card. If regained, it serves in the extra turn too.",
    ),
    (ASSUMED, "A marker can be used in the turn that gained it. No cards are drawn in mid-turn."),
    (
        ASSUMED,
        "A building card whose stack is gone leaves the game when it is drawn, or when its holder "
        "next refills. Its replacement may come from either deck.",
    ),
    (ASSUMED, "With no building card left to draw, a hand is filled with landscape cards."),
    (
        ASSUMED,
        "A player with no legal play, even with the joker, discards the hand and draws anew. That "
        "is the whole turn.",
    ),
    (
        ASSUMED,
        "When coal or gold runs short, players take all that is due to them, clockwise from the "
        "active one. The rest get nothing.",
    ),
    (ASSUMED, "After the last farmer, an extra turn may still place a building."),
    (ASSUMED, "If both endings come about, the first one counts."),
)
