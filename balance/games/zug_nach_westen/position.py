"""The cells, tiles and positions of Zug nach Westen in words."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from balance.engine import Narrator, seat_label
from balance.games.zug_nach_westen.records import (
    EAST_BANK,
    EDGES,
    HEAD_START,
    HIDDEN,
    OPENING,
    RIVER,
    WALKING,
    WATER,
    WORKING,
    State,
    has,
    is_station,
    pattern_of,
)
from balance.words import counted, listed

COMPASS = ("E", "NE", "NW", "W", "SW", "SE")

_SHAPES = {3: "straight", 2: "wide curve", 1: "tight curve"}  # by the steps between its edges
_HALF_A_CELL = 2  # letters, in the drawing of the board


def cell_names(places: list[list[int]]) -> list[str]:
    """Name each cell: a letter for its row from the north, and a number for its column from the
    west.
    """
    return [f"{chr(ord('A') + row)}{along // 2 + 1}" for row, along in places]


class PositionNarrator(Narrator):
    """The part of the game's narrator that tells positions. Every seat sees the same."""

    def position(self, state: State, viewer: int | None) -> list[str]:
        lines = [*self._board(state), *self._face_up(state), self._reserve(state)]
        for seat in range(self.rules.players):
            cell = state.locomotive[seat]
            bank = {EAST_BANK: "east of", RIVER: "on"}.get(state.bank[cell], "west of")
            lines.append(
                f"{seat_label(seat, viewer)}: locomotive on {self._cell(cell)}"
                f"{self._own_track(state, cell, state.track[seat])}, {bank} the river, "
                f"{self._distance(cell)}; crew on {self._cell(state.crew[seat])}."
            )
        return lines if state.over else [*lines, *self._turn(state)]

    def _board(self, state: State) -> Iterator[str]:
        rows = [" "] * self.rules.rows
        for cell, (row, along) in enumerate(self.setup.facts["places"]):
            sign = self._names[cell]
            if is_station(self.rules, cell):
                sign = "CHI" if cell == self.rules.chicago else "KAN"
            elif state.face[cell] == HIDDEN:
                sign = "~~" if state.bank[cell] == RIVER else sign.lower()
            rows[row] = rows[row].ljust(1 + along * _HALF_A_CELL) + sign
        yield from rows
        yield " Tiles in capitals lie face up. ~~ is a river tile that lies face down."
        yield " A tile is named by its tracks' edges, from 0 in the east anticlockwise."

    def _face_up(self, state: State) -> Iterator[str]:
        for row in range(self.rules.rows):
            tiles = []
            for cell in range(self.rules.row_start[row], self.rules.row_start[row + 1]):
                face = state.face[cell]
                if face != HIDDEN and not is_station(self.rules, cell):
                    kind = f" is {self._tile(pattern_of(face))}," * (state.bank[cell] == RIVER)
                    tiles.append(f"{self._names[cell]}{kind} {self._layout(face)}".strip(" ,"))
            if tiles:
                yield f"Row {chr(ord('A') + row)}: {'; '.join(tiles)}."

    def _reserve(self, state: State) -> str:
        tiles = [
            self._with_shapes(p) for p, count in enumerate(state.reserve) for _ in range(count)
        ]
        return f"In reserve: {listed(tiles) or 'nothing'}."

    def _turn(self, state: State) -> Iterator[str]:
        seat = f"Seat {state.seat + 1}"
        if state.phase != OPENING and state.stage in (WALKING, WORKING):
            extra = " as a head start" if state.phase == HEAD_START else ""
            yield f"{seat} has rolled {state.roll}{extra}."
        if state.stage == WORKING and state.in_hand != HIDDEN:
            tile = self._with_shapes(state.in_hand)
            yield f"{seat} has revealed {tile} on {self._cell(state.site)}."

    def _distance(self, cell: int) -> str:
        return f"{counted(self.rules.to_goal[cell], 'step')} from Kansas City"

    def _own_track(self, state: State, cell: int, track: int) -> str:
        """Name a locomotive's track, on a tile that has several places to stand."""
        if self.rules.is_one_stop[pattern_of(state.face[cell])]:
            return ""
        return f", on track {'–'.join(COMPASS[edge] for edge in range(EDGES) if has(track, edge))}"

    @cached_property
    def _names(self) -> list[str]:
        return cell_names(self.setup.facts["places"])

    def _cell(self, cell: int) -> str:
        if is_station(self.rules, cell):
            return "Chicago" if cell == self.rules.chicago else "Kansas City"
        return self._names[cell]

    def _tile(self, pattern: int) -> str:
        name = self.setup.facts["patterns"][pattern]["name"]
        if name[0].isdigit():
            return f"tile {name}"
        return name if pattern == WATER else f"a {name}"

    def _with_shapes(self, pattern: int) -> str:
        """Name a tile, and tell its tracks' shapes if its name only numbers their edges."""
        name = self.setup.facts["patterns"][pattern]["name"]
        spans = (abs(int(one) - int(other)) for one, other in re.findall(r"\b(\d)(\d)\b", name))
        counts = Counter(min(span, EDGES - span) for span in spans)
        shapes = [counted(counts[span], shape) for span, shape in _SHAPES.items() if counts[span]]
        return f"{self._tile(pattern)} ({', '.join(shapes)})" if shapes else self._tile(pattern)

    def _layout(self, face: int) -> str:
        """Tell how a tile's tracks lie. The text is empty for water."""
        if self.rules.is_one_stop[pattern_of(face)]:
            ends = [COMPASS[edge] for edge in range(EDGES) if has(self.rules.ends[face], edge)]
            return f"joining {listed(ends)}"
        tracks = [
            f"{COMPASS[first]}–{COMPASS[second]}"
            for first in range(EDGES)
            for second in range(first, EDGES)
            if has(self.rules.exits[face, first], second)
        ]
        return f"running {listed(tracks)}" if tracks else ""
