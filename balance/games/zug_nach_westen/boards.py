"""The board's shape, its stations, the river's legal courses and the crew's landings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

from balance.errors import InputError
from balance.games.zug_nach_westen.records import (
    EAST,
    EDGES,
    NORTH_WEST,
    SOUTH_EAST,
    SOUTH_WEST,
    WEST,
)

Place = tuple[int, int]  # the row from the north, and half cells from the west

STATIONS = 2
RIVER_CLEARANCE = 4  # steps between the river and either station, at least
_RAY_LENGTH = 3  # land tiles wanted in each westerly direction from Chicago
_STEPS = ((0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1), (1, 1))


def step(place: Place, edge: int, count: int = 1) -> Place:
    down, along = _STEPS[edge % EDGES]
    return place[0] + count * down, place[1] + count * along


def distance(first: Place, second: Place) -> int:
    down, along = abs(first[0] - second[0]), abs(first[1] - second[1])
    return max(down, (down + along) // 2)


@dataclass(frozen=True)
class Board:
    places: tuple[Place, ...]  # the cells' places, in the order of the cells
    chicago: Place
    kansas_city: Place

    @cached_property
    def cell(self) -> dict[Place, int]:
        return {place: cell for cell, place in enumerate(self.places)}

    @property
    def rows(self) -> int:
        return self.places[-1][0] + 1

    @property
    def land_tiles(self) -> int:
        return len(self.places) - self.rows - STATIONS

    @property
    def race(self) -> int:
        return distance(self.chicago, self.kansas_city)

    @cached_property
    def rays(self) -> int:
        """How many of the tiles that the rules want west of Chicago are on the board."""
        wanted = product((NORTH_WEST, WEST, SOUTH_WEST), range(1, _RAY_LENGTH + 1))
        return sum(step(self.chicago, edge, count) in self.cell for edge, count in wanted)

    @property
    def has_all_rays(self) -> bool:
        return self.rays == 3 * _RAY_LENGTH

    @cached_property
    def courses(self) -> dict[Place, int]:
        """For each place, the number of legal river courses from it to the southern rim."""
        courses: dict[Place, int] = {}
        for place in reversed(self.places):
            onward = sum(courses.get(step(place, edge), 0) for edge in (SOUTH_WEST, SOUTH_EAST))
            if place[0] == self.rows - 1:  # a course ends here
                onward += 1
            courses[place] = onward if self._may_be_river(place) else 0
        return courses

    @property
    def course_count(self) -> int:
        return sum(count for place, count in self.courses.items() if place[0] == 0)

    def _may_be_river(self, place: Place) -> bool:
        clearance = min(distance(place, self.chicago), distance(place, self.kansas_city))
        has_banks = step(place, EAST) in self.cell and step(place, WEST) in self.cell
        return has_banks and clearance >= RIVER_CLEARANCE

    def landings(self, start: Place, roll: int) -> list[int]:
        """Return the cells on which a crew's move can end, if no piece is in the way."""
        return sorted({self.cell[place] for place in self._walks(start, roll)})

    def _walks(self, start: Place, roll: int) -> Iterator[Place]:
        for heading in range(EDGES):
            for before_bend in self._straight_on(start, heading, roll):
                corner, rest = step(start, heading, before_bend), roll - before_bend
                for bend in (-2, -1, 1, 2):
                    if len(self._straight_on(corner, heading + bend, rest)) == rest:
                        yield step(corner, heading + bend, rest)

    def _straight_on(self, start: Place, heading: int, most: int) -> range:
        """Return the counts of steps, from 1, that stay on the board."""
        return range(1, 1 + min(most, self._steps_to_rim[start][heading % EDGES]))

    @cached_property
    def _steps_to_rim(self) -> dict[Place, list[int]]:
        room = {place: [0] * EDGES for place in self.places}
        for place, edge in product(self.places, range(EDGES)):
            while step(place, edge, room[place][edge] + 1) in self.cell:
                room[place][edge] += 1
        return room


@lru_cache(maxsize=64)
def same_width(rows: int, columns: int) -> Board:
    places = [(row, 2 * column + row % 2) for row in range(rows) for column in range(columns)]
    return _best_legal_board([_with_stations(places, rows)], "raise columns")


@lru_cache(maxsize=64)
def same_box(rows: int, land_tiles: int) -> Board:
    """Return a board for `land_tiles` tiles: the cells nearest a north–south centre line.

    The line may lie in either of two places, and the better board is taken.
    """
    cells = land_tiles + rows + STATIONS
    grid = [(r, x) for r in range(rows) for x in range(-cells, cells) if (x - r) % 2 == 0]
    boards = []
    for centre in (1.5, 0.5):
        by_nearness = sorted((abs(x - centre), abs(2 * r - rows + 1), r, x) for r, x in grid)
        boards.append(_with_stations([(r, x) for *_, r, x in by_nearness[:cells]], rows))
    return _best_legal_board(boards, "raise land_tiles or lower river_length")


def _with_stations(places: Sequence[Place], rows: int) -> Board:
    west = min(along for _, along in places)
    shifted = sorted((row, along - west) for row, along in places)
    middle_first = sorted(shifted, key=lambda place: abs(2 * place[0] - rows + 1))
    chicago = max(middle_first, key=lambda place: place[1])
    kansas_city = min(middle_first, key=lambda place: place[1])
    return Board(tuple(shifted), chicago, kansas_city)


def _best_legal_board(boards: Sequence[Board], remedy: str) -> Board:
    board = max(boards, key=lambda board: (board.course_count > 0, board.rays))
    if not board.course_count:
        raise InputError(
            f"there is no legal river: it must stay {RIVER_CLEARANCE} cells from both stations, "
            f"which lie only {board.race} apart; {remedy}"
        )
    return board
