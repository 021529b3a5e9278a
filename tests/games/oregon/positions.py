"""Oregon positions set up by hand. Cells are named as in a spreadsheet, on the built-in board:

   ABCDEFGHIJKLMNO
 1 MMM....R....MMM    wagon
 2 MM.....R.....MM
 3 M..WW..R..M....    buffalo
 4 ...WW..R..MM...
 5 ....W..R.......    settler
 6 RRRRRRRR...WW..
 7 .......RR..WWW.    eagle
 8 .MM.....R......
 9 .MMM....RRRRRRR    campfire
10 ..M...MM....MM.
"""

import numpy as np

from balance.engine import NOTHING, Stream, detail_of, kind_of, make_move
from balance.engine.authoring.chance import start
from balance.games.oregon import GAME
from balance.games.oregon.pieces import put_building, put_farmer
from balance.games.oregon.records import (
    BUILDING,
    BUILDING_KEYS,
    FARMER,
    MOVE_KINDS,
    PLACE,
    PLACING,
    PLAYING,
    SYMBOL_NAMES,
    SYMBOL_SETS,
)
from tests.helpers import new_match


def cell(name):
    return (int(name[1:]) - 1) * 15 + ord(name[0]) - ord("A")


def position(players=2, markers=False, **settings):
    """The second round on an empty board, with the first seat to play."""
    match = new_match(GAME, players, **settings)
    state = match.state
    state.rounds, state.turns, state.stage = 2, players, PLAYING
    state.has_joker[:players] = state.has_extra[:players] = markers
    state.began_with_joker = state.began_with_extra = markers
    return match


def give(match, cards, seat=0):
    """Replace a hand. The decks are left alone."""
    names = cards.split()
    match.state.landscape_hand[seat] = [names.count(name) for name in SYMBOL_NAMES]
    match.state.building_hand[seat] = [names.count(name) for name in BUILDING_KEYS]


def hand(match, seat=0):
    counts = [*match.state.landscape_hand[seat], *match.state.building_hand[seat]]
    names = zip((*SYMBOL_NAMES, *BUILDING_KEYS), counts, strict=True)
    return " ".join(name for name, count in names for _ in range(count))


def farmers(match, seat, names):
    active, match.state.seat = match.state.seat, seat
    for name in names.split():
        put_farmer(match.state, match.rules, cell(name))
    match.state.seat = active


def buildings(match, **places):
    for key, names in places.items():
        for name in names.split():
            put_building(match.state, match.rules, BUILDING_KEYS.index(key), cell(name))


def cards(names):
    """The move that plays these cards."""
    symbols = sum(1 << n for n, name in enumerate(SYMBOL_NAMES) if name in names.split())
    for building, key in enumerate(BUILDING_KEYS):
        if key in names.split():
            return make_move(BUILDING, symbols + SYMBOL_SETS * building)
    return make_move(FARMER, symbols)


def at(name):
    return make_move(PLACE, cell(name))


def place(match, name, building=None):
    """Put a farmer or a building down as if with the joker, and then draw as far as is forced."""
    state = match.state
    give(match, "wagon buffalo post", state.seat)
    state.stage, state.joker_played = PLACING, True
    state.played_symbols = 1 << match.rules.row_symbol[cell(name)]
    state.played_building = NOTHING if building is None else BUILDING_KEYS.index(building)
    match.play(at(name))


def finish_turn(match):
    """Decline the extra turn, and draw landscape cards."""
    turns = match.state.turns
    while match.state.turns == turns:
        legal = {MOVE_KINDS[kind_of(move)]: move for move in match.legal_moves()}
        match.play(legal.get("no-extra-turn") or legal["draw-landscape"])


def open_cells(match):
    return {match.setup.members["cells"][detail_of(move)] for move in match.legal_moves()}


def block(columns, rows):
    return {f"{column}{row}" for column in columns for row in rows}


def stream(number):
    whim = Stream()
    with np.errstate(over="ignore"):
        start(whim, 7, number, 0)
    return whim
