"""A game of Zug nach Westen in words."""

from balance.engine import detail_of, kind_of
from balance.games.zug_nach_westen.position import PositionNarrator
from balance.games.zug_nach_westen.records import (
    CREW_STAYS,
    CROSSINGS,
    DRIVE,
    FERRY,
    HEAD_START,
    HIDDEN,
    LAY,
    LEAVE_TILE,
    MOVE_CREW,
    REVEAL,
    RIVER,
    SWAP,
    TURN,
    WORKING,
    State,
    is_station,
    pattern_of,
    stop_cell,
    stop_track,
)
from balance.games.zug_nach_westen.rules import has_arrived
from balance.words import counted


class WestenNarrator(PositionNarrator):
    def opening(self, state: State) -> list[str]:
        names, rules = self._names, self.rules
        river = " ".join(names[cell] for cell in state.river[: rules.rows])
        return [
            f"Chicago is on {names[rules.chicago]} and Kansas City on {names[rules.kansas_city]}.",
            f"The river runs {river}.",
            self._reserve(state),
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

    def move_seen_by(self, viewer: int, before: State, move: int, after: State) -> list[str]:
        return self.move(before, move, after)  # no seat knows more than another

    def option(self, state: State, move: int) -> list[str]:
        kind, detail, site = kind_of(move), detail_of(move), self._cell(state.site)
        if kind in (REVEAL, MOVE_CREW):
            return ["open" if kind == REVEAL else "move the crew to", self._cell(detail)]
        if kind in (LAY, TURN, FERRY):
            return [("lay it" if kind == LAY else f"turn {site}") + self._tracks(detail)]
        if kind == SWAP:
            tile = f"for {self._tile(pattern_of(detail))}"
            layout = self._layout(detail)
            return [f"swap {site}", f"{tile},", layout] if layout else [f"swap {site}", tile]
        if kind == DRIVE:
            cell = stop_cell(detail)
            track = self._own_track(state, cell, stop_track(detail)).removeprefix(", ")
            return ["drive to", self._cell(cell), *filter(None, [track])]
        if kind == LEAVE_TILE:
            return [f"leave {site} as it lies"]
        return ["leave the crew where it is" if kind == CREW_STAYS else "wait"]

    def remark(self, state: State, move: int) -> str:
        kind, detail = kind_of(move), detail_of(move)
        if kind == DRIVE:
            return self._distance(stop_cell(detail))
        if kind != MOVE_CREW or is_station(self.rules, detail):
            return ""
        side = "face down" if state.face[detail] == HIDDEN else "face up"
        return f"river, {side}" if state.bank[detail] == RIVER else side

    def result(self, state: State, seat: int) -> str:
        verb = "reached" if has_arrived(state, self.rules, seat) else "stands on"
        parts = [f"{verb} {self._cell(state.locomotive[seat])}"]
        if state.score[seat]:
            parts.append(f"with {counted(-state.score[seat], 'tile')} between it and Kansas City")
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
        deed += self._own_track(after, cell, after.track[seat])
        if after.crossing[seat] != before.crossing[seat]:
            return [deed, f"That crosses the river, by {CROSSINGS[after.crossing[seat]]}."]
        return [deed]

    def _tracks(self, face: int) -> str:
        return f", {layout}" if (layout := self._layout(face)) else ""
