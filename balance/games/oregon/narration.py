"""A game of Oregon in words."""

from collections.abc import Iterator

from balance.engine import NOBODY, NOTHING, Narrator, detail_of, kind_of
from balance.games.oregon.position import ORE_NAMES, cards_in_words, hand_of, position_lines
from balance.games.oregon.records import (
    BUILDING,
    BUILDING_NAMES,
    COAL,
    DRAW_BUILDING,
    DRAW_LANDSCAPE,
    EXTRA_TURN,
    FARMER,
    JOKER,
    NEW_HAND,
    NO_EXTRA_TURN,
    ORES,
    OUT_OF_FARMERS,
    PLACE,
    SCORED,
    STARTING,
    STATION,
    STORE,
    SYMBOL_NAMES,
    SYMBOL_SETS,
    State,
)
from balance.games.oregon.scoring import is_mine
from balance.words import counted, listed

_SOURCES = ("post office", "harbour", "church", "coal", "gold", "store", "station", "group")
_SOURCES_IN_ALL = (
    "post offices",
    "harbours",
    "churches",
    "coal",
    "gold",
    "stores",
    "stations",
    "groups",
    "head start",
)
_MOVE_TEXTS = {
    JOKER: "uses the joker",
    EXTRA_TURN: "takes the extra turn",
    NO_EXTRA_TURN: "saves the extra turn",
    DRAW_LANDSCAPE: "draws a landscape card",
    DRAW_BUILDING: "draws a building card",
    NEW_HAND: "has no legal play, and discards the hand",
}

_OPTIONS = {
    JOKER: "use the joker in place of a landscape card",
    EXTRA_TURN: "take the extra turn",
    NO_EXTRA_TURN: "save the extra turn",
    DRAW_LANDSCAPE: "draw a landscape card",
    DRAW_BUILDING: "draw a building card",
    NEW_HAND: "discard the hand, which has no legal play",
}
_MARKERS = {STORE: "the joker", STATION: "the extra turn"}


class OregonNarrator(Narrator):
    def opening(self, state: State) -> list[str]:
        return [
            f"Seat {seat + 1} is dealt {cards_in_words(hand_of(state, seat))}."
            for seat in range(self.rules.players)
        ]

    def move(self, before: State, move: int, after: State) -> list[str]:
        return self.move_seen_by(None, before, move, after)

    def move_seen_by(self, viewer: int | None, before: State, move: int, after: State) -> list[str]:
        seat, kind = before.seat, kind_of(move)
        if kind in (FARMER, BUILDING):
            hands = zip(hand_of(before, seat), hand_of(after, seat), strict=True)
            return [f"plays {cards_in_words([old - new for old, new in hands])}"]
        deed = self._placing(before, detail_of(move)) if kind == PLACE else _MOVE_TEXTS[kind]
        lines = [deed, *self._gains(viewer, before, after), *self._consequences(before, after)]
        has_drawn = (
            after.turns > before.turns and before.stage != STARTING and after.ender == NOBODY
        )
        if has_drawn and viewer in (None, seat):
            lines.append(f"New hand: {cards_in_words(hand_of(after, seat))}.")
        return lines

    def position(self, state: State, viewer: int | None) -> list[str]:
        return [line.rstrip() for line in position_lines(self.setup, state, viewer)]

    def option(self, state: State, move: int) -> list[str]:
        kind, (building, symbols) = kind_of(move), divmod(detail_of(move), SYMBOL_SETS)
        cards = [name for bit, name in enumerate(SYMBOL_NAMES) if symbols >> bit & 1]
        if kind == FARMER:
            is_pair = len(cards) == 1 and not state.joker_played
            return ["settle a farmer", f"with {listed(cards * 2 if is_pair else cards)}"]
        if kind == BUILDING:
            return [f"build a {BUILDING_NAMES[building]}", f"with {listed(cards) or 'the joker'}"]
        if kind != PLACE:
            return [_OPTIONS[kind]]
        piece = state.start_tile[state.seat] if state.stage == STARTING else state.played_building
        name = "farmer" if piece == NOTHING else BUILDING_NAMES[piece]
        return [f"put the {name} on", self.setup.members["cells"][detail_of(move)]]

    def remark(self, state: State, move: int) -> str:
        """Say what a farmer would earn on a cell, or whose farmers a building would pay."""
        if kind_of(move) != PLACE or state.stage == STARTING:
            return ""
        cell, seats = detail_of(move), range(self.rules.players)
        if state.played_building != NOTHING:
            near = [(seat, state.farmers_near[seat, cell]) for seat in seats]
            paid = listed([f"{counted(n, 'farmer')} of seat {seat + 1}" for seat, n in near if n])
            return paid and f"pays {paid}"
        links, around = state.links[state.seat, cell], state.buildings_near[:, cell]
        is_group = links != SCORED and links + 1 >= self.rules.group_size
        points = state.offer[cell] + self.rules.group_points * is_group
        gains = [counted(points, "point")] if points else []
        for ore, name in enumerate(ORE_NAMES):
            if tiles := min(around[COAL + ore], self.rules.ore_total[ore] - state.mined[ore]):
                gains.append(counted(tiles, f"{name} tile"))
        return listed(gains + [marker for building, marker in _MARKERS.items() if around[building]])

    def result(self, state: State, seat: int) -> str:
        sources = zip(_SOURCES_IN_ALL, state.points[seat], strict=True)
        points = ", ".join(f"{name} {points}" for name, points in sources if points)
        return f"{points or 'no points'}; {counted(state.settled[seat], 'farmer')} placed"

    def _placing(self, state: State, cell: int) -> str:
        name = self.setup.members["cells"][cell]
        if state.stage == STARTING:
            return f"starts with a {BUILDING_NAMES[state.start_tile[state.seat]]} on {name}"
        if state.played_building == NOTHING:
            return f"puts farmer {state.settled[state.seat] + 1} on {name}"
        return f"builds a {BUILDING_NAMES[state.played_building]} on {name}"

    def _gains(self, viewer: int | None, before: State, after: State) -> Iterator[str]:
        for seat in range(self.rules.players):
            points = after.points[seat] - before.points[seat]
            gains = [
                f"{points[source]} ({name})"
                for source, name in enumerate(_SOURCES)
                if points[source] and not is_mine(source)
            ]
            for ore in range(ORES):
                if tiles := after.tiles_held[seat, ore] - before.tiles_held[seat, ore]:
                    taken = counted(tiles, f"{ORE_NAMES[ore]} tile")
                    worth = f" worth {points[COAL + ore]}" if viewer in (None, seat) else ""
                    gains.append(taken + worth)
            if after.has_joker[seat] > before.has_joker[seat]:
                gains.append("the joker")
            if after.has_extra[seat] > before.has_extra[seat]:
                gains.append("the extra turn")
            if gains:
                yield f"Seat {seat + 1} gets {listed(gains)}. Track: {after.score[seat]}."

    def _consequences(self, before: State, after: State) -> Iterator[str]:
        for building, name in enumerate(BUILDING_NAMES):
            if before.stack[building] and not after.stack[building]:
                yield f"That was the last {name}."
            if cards := after.retired[building] - before.retired[building]:
                yield f"Out of the game: {counted(cards, f'{name} card')}."
        if after.ender != before.ender:
            cause = "The last farmer" if after.ending == OUT_OF_FARMERS else "That empty stack"
            yield f"{cause} makes this the last round."
