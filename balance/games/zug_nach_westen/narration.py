"""A game of Zug nach Westen in words."""

from balance.engine import Narrator, detail_of, kind_of
from balance.games.zug_nach_westen.records import (
    CREW_STAYS,
    CROSSINGS,
    DRIVE,
    EDGES,
    FERRY,
    HEAD_START,
    HIDDEN,
    LAY,
    LEAVE_TILE,
    MOVE_CREW,
    REVEAL,
    SWAP,
    TURN,
    WORKING,
    State,
    has,
    is_station,
    pattern_of,
)
from balance.games.zug_nach_westen.rules import has_arrived
from balance.words import counted, listed

_COMPASS = ("E", "NE", "NW", "W", "SW", "SE")


def cell_names(places: list[list[int]]) -> list[str]:
    """Name each cell: a letter for its row from the north, and a number for its column from the
    west.
    """
    return [f"{chr(ord('A') + row)}{along // 2 + 1}" for row, along in places]


class WestenNarrator(Narrator):
    def opening(self, state: State) -> list[str]:
        names, rules = cell_names(self.setup.facts["places"]), self.rules
        river = " ".join(names[cell] for cell in state.river[: rules.rows])
        reserve = [self._tile(p) for p, count in enumerate(state.reserve) for _ in range(count)]
        return [
            f"Chicago is on {names[rules.chicago]} and Kansas City on {names[rules.kansas_city]}.",
            f"The river runs {river}.",
            f"In reserve: {listed(reserve) or 'nothing'}.",
        ]

    def move(self, before: State, move: int, after: State) -> list[str]:
        kind, detail, site = kind_of(move), detail_of(move), self._cell(before.site)
        if kind == REVEAL:
            return [f"opens {self._cell(detail)} and finds {self._tile(after.in_hand)}"]
        if kind == MOVE_CREW:
            return [self._landing(before, detail, after)]
        if kind == CREW_STAYS:
            return [f"rolls {before.roll}, and the crew has nowhere to land"]
        if kind == LAY:
            return [f"lays it{self._tracks(detail)}"]
        if kind in (TURN, FERRY):
            is_aboard = before.locomotive[before.seat] == before.site
            aboard = " under the locomotive" if is_aboard else ""
            return [f"turns {site}{aboard}{self._tracks(detail)}"]
        if kind == SWAP:
            return [f"swaps {site} for {self._tile(pattern_of(detail))}{self._tracks(detail)}"]
        if kind == LEAVE_TILE:
            return [f"leaves {site} as it lies"]
        if kind == DRIVE:
            return self._drive(before, after)
        return [f"waits on {self._cell(before.locomotive[before.seat])}"]

    def result(self, state: State, seat: int) -> str:
        verb = "reached" if has_arrived(state, self.rules, seat) else "stands on"
        parts = [f"{verb} {self._cell(state.locomotive[seat])}"]
        if means := state.crossing[seat]:
            parts.append(f"crossed by {CROSSINGS[means]} in round {state.crossing_round[seat]}")
        parts.append(counted(state.swaps[seat], "swap"))
        return ", ".join([*parts, f"blocked in {counted(state.blocked_turns[seat], 'turn')}"])

    def _landing(self, before: State, cell: int, after: State) -> str:
        extra = " as a head start" if before.phase == HEAD_START else ""
        deed = f"rolls {before.roll}{extra} and moves the crew to {self._cell(cell)}"
        if before.face[cell] != HIDDEN:
            return deed
        if after.stage == WORKING:
            return f"{deed}, revealing {self._tile(after.in_hand)}"
        return f"{deed}, which touches no track and stays hidden"

    def _drive(self, before: State, after: State) -> list[str]:
        seat = before.seat
        cell = after.locomotive[seat]
        deed = f"drives from {self._cell(before.locomotive[seat])} to {self._cell(cell)}"
        if not self.rules.is_one_stop[pattern_of(after.face[cell])]:
            ends = (_COMPASS[edge] for edge in range(EDGES) if has(after.track[seat], edge))
            deed += f", on track {'–'.join(ends)}"
        if after.crossing[seat] != before.crossing[seat]:
            return [deed, f"That crosses the river, by {CROSSINGS[after.crossing[seat]]}."]
        return [deed]

    def _cell(self, cell: int) -> str:
        if is_station(self.rules, cell):
            return "Chicago" if cell == self.rules.chicago else "Kansas City"
        return cell_names(self.setup.facts["places"])[cell]

    def _tile(self, pattern: int) -> str:
        name = self.setup.facts["patterns"][pattern]["name"]
        if name[0].isdigit():
            return f"tile {name}"
        return name if name == "water" else f"a {name}"

    def _tracks(self, face: int) -> str:
        if self.rules.is_one_stop[pattern_of(face)]:
            ends = [_COMPASS[edge] for edge in range(EDGES) if has(self.rules.ends[face], edge)]
            return f", joining {listed(ends)}"
        tracks = [
            f"{_COMPASS[first]}–{_COMPASS[second]}"
            for first in range(EDGES)
            for second in range(first, EDGES)
            if has(self.rules.exits[face, first], second)
        ]
        return f", running {listed(tracks)}" if tracks else ""
