"""An Oregon position in words, with the board drawn in letters."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from balance.engine import NOBODY, NOTHING, Setup, seat_label
from balance.games.oregon.records import (
    BUILDING_NAMES,
    CHURCH,
    COAL,
    GOLD,
    ORES,
    PLACING,
    STARTING,
    STATION,
    STORE,
    SYMBOL_NAMES,
    TERRAIN_LETTERS,
    State,
)
from balance.words import counted, listed

ORE_NAMES = ("coal", "gold")

_CARD_NAMES = (*SYMBOL_NAMES, *BUILDING_NAMES)
_TERRAIN_SIGNS = dict(zip(TERRAIN_LETTERS, ".^=~", strict=True))
_BUILDING_SIGNS = ("Po", "Ha", "Ch", "Co", "Go", "So", "St")
_CELL_WIDTH = 3
_MARGIN = 14  # letters before the first column, for a row's symbol and number


def hand_of(state: State, seat: int) -> list[int]:
    return [*state.landscape_hand[seat], *state.building_hand[seat]]


def cards_in_words(counts: Sequence[int]) -> str:
    return listed([name for name, n in zip(_CARD_NAMES, counts, strict=True) for _ in range(n)])


def track(state: State, seat: int) -> int:
    """Return a seat's points on the track, which shows no coal or gold before the end."""
    points = state.points[seat]
    return sum(points) - points[COAL] - points[GOLD]


def position_lines(setup: Setup, state: State, viewer: int | None) -> Iterator[str]:
    yield from _board(setup, state)
    stacks = zip(BUILDING_NAMES, state.stack, strict=True)
    yield f"Buildings left: {', '.join(f'{name} {count}' for name, count in stacks)}."
    if viewer is not None and not state.over:
        yield _what_buildings_pay(setup)
    for seat in range(setup.rules.players):
        parts = _holdings(setup, state, seat, viewer in (None, seat))
        yield f"{seat_label(seat, viewer)}: {'; '.join(parts)}."
    if state.ender != NOBODY and not state.over:
        yield "This is the last round."
    if state.stage == PLACING:
        symbols = [name for bit, name in enumerate(SYMBOL_NAMES) if state.played_symbols >> bit & 1]
        building = (
            [] if state.played_building == NOTHING else [BUILDING_NAMES[state.played_building]]
        )
        played = listed([*symbols, *building, *["the joker"] * state.joker_played])
        yield f"Seat {state.seat + 1} has played {played}."
    elif state.joker_played:
        yield f"Seat {state.seat + 1} has played the joker, in place of one landscape card."


def _what_buildings_pay(setup: Setup) -> str:
    rules = setup.rules
    pays = [str(points) for points in rules["points"][: len(BUILDING_NAMES)]]
    pays[CHURCH] = f"1 for each farmer around it (at most {rules['church_cap']})"
    pays[COAL] = pays[GOLD] = "a tile"
    pays[STORE] += " and the joker"
    pays[STATION] += " and the extra turn"
    each = ", ".join(f"{name} {pay}" for name, pay in zip(BUILDING_NAMES, pays, strict=True))
    group = f"A new group of {rules['group_size']} farmers scores {rules['group_points']}."
    return f"A building pays each farmer next to it: {each}. {group}"


def _board(setup: Setup, state: State) -> Iterator[str]:
    rows, rules = setup.facts["board"], setup.rules
    width = len(rows[0])
    spans = [(s, len([*same]) * _CELL_WIDTH) for s, same in groupby(rules["column_symbol"][:width])]
    yield " " * _MARGIN + "".join(SYMBOL_NAMES[s][: room - 1].ljust(room) for s, room in spans)
    yield " " * _MARGIN + "".join(chr(ord("A") + x).ljust(_CELL_WIDTH) for x in range(width))
    for y, row in enumerate(rows):
        signs = [_sign(state, y * width + x, letter) for x, letter in enumerate(row)]
        symbol = SYMBOL_NAMES[rules["row_symbol"][y * width]]
        yield f" {symbol:<9}{y + 1:>2}  " + "".join(sign.ljust(_CELL_WIDTH) for sign in signs)
    buildings = [f"{s} {name}" for s, name in zip(_BUILDING_SIGNS, BUILDING_NAMES, strict=True)]
    yield " . green, ^ mountain, = rail, ~ water, 1 a farmer of seat 1,"
    yield f" {', '.join(buildings[:4])},"
    yield f" {', '.join(buildings[4:])}"


def _sign(state: State, cell: int, terrain: str) -> str:
    if state.farmer[cell] != NOBODY:
        return str(state.farmer[cell] + 1)
    building = state.building[cell]
    return _TERRAIN_SIGNS[terrain] if building == NOTHING else _BUILDING_SIGNS[building]


def _holdings(setup: Setup, state: State, seat: int, sees_all: bool) -> Iterator[str]:
    yield f"{counted(track(state, seat), 'point')} on the track"
    for ore in range(ORES):
        if tiles := state.tiles_held[seat, ore]:
            worth = f" worth {state.points[seat, COAL + ore]}" if sees_all else ""
            yield counted(tiles, f"{ORE_NAMES[ore]} tile") + worth
    yield f"{counted(setup.rules['farmers'] - state.settled[seat], 'farmer')} left"
    markers = ["joker"] * state.has_joker[seat] + ["extra turn"] * state.has_extra[seat]
    yield f"{listed(markers) or 'no marker'} ready"
    if state.stage == STARTING and seat >= state.seat:
        yield f"start tile {BUILDING_NAMES[state.start_tile[seat]]}"
    if sees_all:
        yield f"hand: {cards_in_words(hand_of(state, seat)) or 'empty'}"
    else:
        landscapes = counted(sum(state.landscape_hand[seat]), "landscape card")
        yield f"hand: {landscapes} and {counted(sum(state.building_hand[seat]), 'building card')}"
