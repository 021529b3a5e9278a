"""The planner's landscape cards as one number, and the ways to play them for a cell.

A hand is rows of SYMBOLS bits: the symbols that it holds at least once, at least twice, and so on.
"""

from balance.engine import NOTHING, fast_kernel
from balance.games.oregon.records import ALL_SYMBOLS, PLACING, SYMBOLS, Rules, State

_ROWS = 4  # enough for two placements
_COLUMN = sum(1 << row * SYMBOLS for row in range(_ROWS))  # all the bits of the first symbol
_TWO_ROWS = (1 << 2 * SYMBOLS) - 1


@fast_kernel
def hand_of(state: State) -> int:
    hand = 0
    for symbol in range(SYMBOLS):
        cards = min(state.landscape_hand[state.seat, symbol], _ROWS)
        hand |= _COLUMN >> (_ROWS - cards) * SYMBOLS << symbol
    return hand


@fast_kernel
def played_hand(state: State) -> int:
    """Return the cards that were just played, as a hand. Their piece is yet to be placed."""
    symbols = int(state.played_symbols)
    is_pair = (symbols & symbols - 1 == 0) & (not state.joker_played)
    return symbols | symbols * is_pair << SYMBOLS


@fast_kernel
def symbols_in(cards: int) -> int:
    return (cards | cards >> SYMBOLS) & ALL_SYMBOLS


@fast_kernel
def lacking(hand: int) -> int:
    """Return the bits that the hand lacks.

    The hand can pay for a farmer where `rules.pair` has none of them.
    """
    return ~hand & _TWO_ROWS


@fast_kernel
def _less_one_each(hand: int, symbols: int) -> int:
    columns = symbols * _COLUMN
    return hand & ~columns | hand >> SYMBOLS & columns


@fast_kernel
def without(hand: int, cards: int) -> int:
    """Return the hand without `cards`.

    As in `rules.pair`, two of a kind are a bit in the second row.
    """
    return _less_one_each(_less_one_each(hand, symbols_in(cards)), cards >> SYMBOLS)


@fast_kernel
def ways_to_pay(
    state: State, rules: Rules, hand: int, piece: int, cell: int
) -> tuple[int, int, bool]:
    """Returns (the cards to play, other cards that would do or 0, whether it needs the joker)."""
    is_farmer, is_due = piece == NOTHING, state.stage != PLACING
    pair, either = int(rules.pair[cell]), rules.symbols[cell] & hand
    is_short = (pair & lacking(hand) != 0) & is_farmer | (either == 0)
    joker = (is_short | state.joker_played) & is_due
    needed = (1 + is_farmer - joker) * is_due
    one = either & -either
    return pair * (needed == 2) + one * (needed == 1), (either - one) * (needed == 1), joker
