"""Where cards reach, and which moves are legal. Sets of cells come a word at a time."""

from balance.engine import NOTHING, Array, add_move, detail_of, fast_kernel
from balance.engine.bits import EMPTY, WORD_BITS, Word, count_bits, lowest_bit, without_lowest
from balance.games.oregon.cards import symbols_held
from balance.games.oregon.records import (
    ALL_SYMBOLS,
    BUILDING,
    BUILDINGS,
    DRAW_BUILDING,
    DRAW_LANDSCAPE,
    EXTRA_TURN,
    FARMER,
    JOKER,
    MAX_CELLS,
    NEW_HAND,
    NO_EXTRA_TURN,
    OFFERED_EXTRA,
    PLACE,
    PLACING,
    PLAYING,
    STARTING,
    SYMBOL_SETS,
    Rules,
    State,
)

MOST_LEGAL_MOVES = MAX_CELLS + 1

# Landscape cards: the set of their symbols, the set of symbols that occur twice, and the joker
Cards = tuple[int, int, bool]


@fast_kernel
def cards_held(state: State, joker: bool) -> Cards:
    return symbols_held(state, 1), symbols_held(state, 2), joker


@fast_kernel
def cards_for(symbols: int, joker: bool) -> Cards:
    """Return the cards of one play.

    A farmer with a single symbol and no joker takes two of a kind.
    """
    return symbols, symbols if count_bits(Word(symbols)) == 1 else 0, joker


@fast_kernel
def farmer_cells(state: State, rules: Rules, cards: Cards, word: int) -> Word:
    symbols, twice, joker = cards
    if joker:
        return state.free[word] & rules.lines[symbols, word]
    return state.free[word] & (rules.crossings[symbols, word] | rules.diagonals[twice, word])


@fast_kernel
def building_cells(state: State, rules: Rules, building: int, cards: Cards, word: int) -> Word:
    symbols, _, joker = cards
    lines = rules.lines[ALL_SYMBOLS if joker else symbols, word]
    return state.free[word] & rules.sites[building, word] & lines


@fast_kernel
def open_cells(state: State, rules: Rules, piece: int, cards: Cards, word: int) -> Word:
    """Return one word of the set of cells on which the cards can place a piece.

    `piece` is a building, or NOTHING for a farmer.
    """
    if piece == NOTHING:
        return farmer_cells(state, rules, cards, word)
    return building_cells(state, rules, piece, cards, word)


@fast_kernel
def has_piece(state: State, rules: Rules, piece: int) -> bool:
    """Whether the active seat has a farmer left, or the card of a building that is in stock."""
    if piece == NOTHING:
        return state.settled[state.seat] < rules.farmers
    return (state.building_hand[state.seat, piece] > 0) & (state.stack[piece] > 0)


@fast_kernel
def _has_room(state: State, rules: Rules, piece: int, cards: Cards) -> bool:
    cells = EMPTY
    for word in range(rules.words):
        cells |= open_cells(state, rules, piece, cards, word)
    return bool(cells != EMPTY)


@fast_kernel
def can_play(state: State, rules: Rules, joker: bool) -> bool:
    """Return whether the seat has a legal play.

    Any that works without the joker also works with it.
    """
    cards = cards_held(state, joker)
    for piece in range(NOTHING, BUILDINGS):
        if has_piece(state, rules, piece) and _has_room(state, rules, piece, cards):
            return True
    return False


@fast_kernel
def _can_pay(state: State, piece: int, symbols: int) -> bool:
    """Return whether these symbols are a valid play for the piece, and the hand has the cards."""
    needed = (2 if piece == NOTHING else 1) - int(state.joker_played)
    different = count_bits(Word(symbols))
    if different != needed and (different, needed) != (1, 2):
        return False
    return symbols & ~symbols_held(state, 1 if different == needed else 2) == 0


@fast_kernel
def _card_plays(state: State, rules: Rules, moves: Array) -> int:
    count, held = 0, symbols_held(state, 1)
    for piece in range(NOTHING, BUILDINGS):
        for symbols in range(SYMBOL_SETS if has_piece(state, rules, piece) else 0):
            if symbols & ~held or not _can_pay(state, piece, symbols):
                continue
            if _has_room(state, rules, piece, cards_for(symbols, state.joker_played)):
                kind = FARMER if piece == NOTHING else BUILDING
                count = add_move(moves, count, kind, symbols + SYMBOL_SETS * max(piece, 0))
    if state.has_joker[state.seat] and can_play(state, rules, True):
        count = add_move(moves, count, JOKER, 0)
    return count if count else add_move(moves, 0, NEW_HAND, 0)


@fast_kernel
def to_place(state: State) -> tuple[int, Cards]:
    """Return the piece that waits for a cell, and the cards played for it.

    A start tile goes anywhere.
    """
    if state.stage == STARTING:
        return int(state.start_tile[state.seat]), cards_for(0, True)
    return int(state.played_building), cards_for(int(state.played_symbols), state.joker_played)


@fast_kernel
def _placements(state: State, rules: Rules, moves: Array) -> int:
    piece, cards = to_place(state)
    count = 0
    for word in range(rules.words):
        cells = open_cells(state, rules, piece, cards, word)
        while cells:
            count = add_move(moves, count, PLACE, word * WORD_BITS + lowest_bit(cells))
            cells = without_lowest(cells)
    return count


@fast_kernel
def legal_moves(state: State, rules: Rules, moves: Array) -> int:
    if state.stage == PLAYING:
        return _card_plays(state, rules, moves)
    if state.stage in (STARTING, PLACING):
        return _placements(state, rules, moves)
    if state.stage == OFFERED_EXTRA:
        moves[0], moves[1] = EXTRA_TURN, NO_EXTRA_TURN
    else:
        moves[0], moves[1] = DRAW_LANDSCAPE, DRAW_BUILDING
    return 2


@fast_kernel
def building_played(state: State, rules: Rules, move: int, index: int) -> int:
    return detail_of(move) // SYMBOL_SETS if index == 0 else NOTHING
