"""A game of Oregon in words."""

from collections.abc import Iterator

from balance.engine import NOBODY, NOTHING, Narrator, detail_of, kind_of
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
    STARTING,
    SYMBOL_NAMES,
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
_CARD_NAMES = (*SYMBOL_NAMES, *BUILDING_NAMES)
_MOVE_TEXTS = {
    JOKER: "uses the joker",
    EXTRA_TURN: "takes the extra turn",
    NO_EXTRA_TURN: "saves the extra turn",
    DRAW_LANDSCAPE: "draws a landscape card",
    DRAW_BUILDING: "draws a building card",
    NEW_HAND: "has no legal play, and discards the hand",
}


def _hand(state: State, seat: int) -> list[int]:
    return [*state.landscape_hand[seat], *state.building_hand[seat]]


def _cards(counts: list[int]) -> str:
    return listed([name for name, n in zip(_CARD_NAMES, counts, strict=True) for _ in range(n)])


class OregonNarrator(Narrator):
    def opening(self, state: State) -> list[str]:
        return [
            f"Seat {seat + 1} is dealt {_cards(_hand(state, seat))}."
            for seat in range(self.rules.players)
        ]

    def move(self, before: State, move: int, after: State) -> list[str]:
        seat, kind = before.seat, kind_of(move)
        if kind in (FARMER, BUILDING):
            hands = zip(_hand(before, seat), _hand(after, seat), strict=True)
            return [f"plays {_cards([old - new for old, new in hands])}"]
        deed = self._placing(before, detail_of(move)) if kind == PLACE else _MOVE_TEXTS[kind]
        return [deed, *self._gains(before, after), *self._consequences(before, after)]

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

    def _gains(self, before: State, after: State) -> Iterator[str]:
        for seat in range(self.rules.players):
            points = after.points[seat] - before.points[seat]
            gains = [
                f"{points[source]} ({name})"
                for source, name in enumerate(_SOURCES)
                if points[source] and not is_mine(source)
            ]
            for ore in range(ORES):
                if tiles := after.tiles_held[seat, ore] - before.tiles_held[seat, ore]:
                    taken = counted(tiles, f"{_SOURCES[COAL + ore]} tile")
                    gains.append(f"{taken} worth {points[COAL + ore]}")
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
        if after.turns > before.turns and before.stage != STARTING and after.ender == NOBODY:
            yield f"New hand: {_cards(_hand(after, before.seat))}."
