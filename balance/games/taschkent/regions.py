"""The board from its file: regions, their neutral huts and their borders."""

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from balance.errors import InputError
from balance.games.taschkent.records import MAX_NEUTRAL_HUTS, MAX_REGIONS
from balance.tables import Column, DataFile, Row, read_table
from balance.tables.columns import NOTHING_WORDS

_FARTHEST = 1e9  # the largest coordinate of a position

_COLUMNS = (
    Column("region", "number,no,nr,id,area,gebiet,nummer", "whole"),
    Column("huts", "neutral huts,hut,hütten,huetten,neutrale hütten", "whole"),
    Column("neighbours", "neighbors,neighbour,neighbor,borders,adjacent,nachbarn"),
    Column("x", "coord x,pos x", "real", required=False),
    Column("y", "coord y,pos y", "real", required=False),
)


@dataclass(frozen=True)
class Board:
    """The regions of a board. Regions count from 0 here, in the order in which they trade."""

    huts: list[int]
    borders: list[tuple[int, int]]
    positions: list[tuple[float, float]]
    notices: list[str] = field(default_factory=list)


@lru_cache(maxsize=16)
def read_board(file: DataFile) -> Board:
    table = read_table(file, _COLUMNS, [column.name for column in _COLUMNS])
    rows = [_edited(row, file) for row in _in_order(file, table.rows)]
    for row in rows:
        if not 0 <= row["huts"] <= MAX_NEUTRAL_HUTS:
            raise row.error(f"'huts' must be 0 to {MAX_NEUTRAL_HUTS}, not {row['huts']}")
    neighbours = [_neighbours(row, len(rows)) for row in rows]
    for region, row in enumerate(rows):
        for other in neighbours[region]:
            if region not in neighbours[other]:
                raise row.error(
                    f"region {region + 1} has {other + 1} as a neighbour, "
                    f"but region {other + 1} does not have {region + 1}"
                )
    borders = [(a, b) for a, others in enumerate(neighbours) for b in others if a < b]
    return Board([row["huts"] for row in rows], borders, _positions(rows), table.notices)


def region_name(region: int) -> str:
    return f"region {region + 1}"


def region_cells(parameters: Any) -> dict[str, dict[str, Any]]:
    board, cells = read_board(parameters.regions), {}
    for region, huts in enumerate(board.huts):
        others = sorted(sum(ends) - region + 1 for ends in board.borders if region in ends)
        neighbours = " ".join(map(str, others)) or "none"
        cells[region_name(region)] = {"huts": huts, "neighbours": neighbours}
    return cells


def _edited(row: Row, file: DataFile) -> Row:
    name = region_name(row["region"] - 1)
    edits = file.edits_of(name)
    return Row(f"regions.{name}", row.values | edits) if edits else row


def _in_order(file: DataFile, rows: list[Row]) -> list[Row]:
    if not 1 <= len(rows) <= MAX_REGIONS:
        raise InputError(f"{file.name}: it has {len(rows)} regions, but needs 1 to {MAX_REGIONS}")
    by_number: dict[int, Row] = {}
    for row in rows:
        number = row["region"]
        if number in by_number:
            raise row.error(f"region {number} is listed twice")
        if not 1 <= number <= len(rows):
            raise row.error(f"the regions must be numbered 1 to {len(rows)}, but this is {number}")
        by_number[number] = row
    return [by_number[number] for number in sorted(by_number)]


def _neighbours(row: Row, regions: int) -> list[int]:
    text = row["neighbours"]
    if text.casefold() in NOTHING_WORDS:
        return []
    numbers = set()
    for word in filter(None, re.split(r"[\s,;/|+&]+", text)):
        whole = re.fullmatch(r"'?(\d{1,9})(\.0+)?", word)
        if not whole:
            raise row.error(f"'neighbours' must be region numbers such as '2 4', not '{text}'")
        number = int(whole[1])
        if number == row["region"]:
            raise row.error(f"region {number} cannot be its own neighbour")
        if not 1 <= number <= regions:
            raise row.error(f"the neighbour {number} is not a region (1 to {regions})")
        numbers.add(number - 1)
    return sorted(numbers)


def _positions(rows: list[Row]) -> list[tuple[float, float]]:
    """Return the regions' positions as given, or else clockwise on a circle."""
    places = [(row["x"], row["y"]) for row in rows]
    if all(place == (None, None) for place in places):
        angles = (2 * math.pi * region / len(rows) for region in range(len(rows)))
        return [(round(math.sin(angle), 4), round(math.cos(angle), 4)) for angle in angles]
    for region, (row, place) in enumerate(zip(rows, places, strict=True)):
        if None in place:
            raise row.error("give x and y for every region, or for none")
        if max(map(abs, place)) > _FARTHEST:
            raise row.error(f"x and y must lie within {_FARTHEST:,.0f} of zero")
        if place in places[:region]:
            raise row.error(f"region {places.index(place) + 1} has the same x and y")
    return places
