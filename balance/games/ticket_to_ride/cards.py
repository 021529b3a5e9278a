"""The train cards: deck, display and hands."""

from balance.engine import NOTHING, Luck, draw_among, fast_kernel, move_pile
from balance.games.ticket_to_ride.records import COLORS, LOCOMOTIVE, Rules, State

CARD_LUCK, TICKET_LUCK, LONG_TICKET_LUCK = 0, 1, 2
MOST_RESETS = 10  # the most resets of the display in a row


@fast_kernel
def draw_card(state: State, luck: Luck) -> int:
    """Draw a train card, or return NOTHING if the deck and the discards are empty."""
    if state.deck_size == 0:
        if state.discards_size == 0:
            return NOTHING
        move_pile(state.discards, state.deck)
        state.deck_size, state.discards_size = state.discards_size, 0
    state.deck_size -= 1
    return draw_among(state.deck, state.deck_size + 1, luck[CARD_LUCK])


@fast_kernel
def give_card(state: State, seat: int, card: int) -> None:
    state.hand[seat, card] += 1
    state.hand_size[seat] += 1


@fast_kernel
def discard(state: State, seat: int, card: int, count: int) -> None:
    state.hand[seat, card] -= count
    state.hand_size[seat] -= count
    state.discards[card] += count
    state.discards_size += count


@fast_kernel
def locomotives_for(state: State, card: int, price: int, ferry: int) -> int:
    """How many locomotives the seat pays: those of a ferry, and what its colour does not cover."""
    return price if card == LOCOMOTIVE else max(price - state.hand[state.seat, card], int(ferry))


@fast_kernel
def discard_payment(state: State, card: int, price: int, ferry: int) -> None:
    locomotives = locomotives_for(state, card, int(price), ferry)
    discard(state, state.seat, card, price - locomotives)
    discard(state, state.seat, LOCOMOTIVE, locomotives)


@fast_kernel
def can_draw_blind(state: State) -> bool:
    return state.deck_size + state.discards_size > 0


@fast_kernel
def can_take_locomotive(state: State, rules: Rules) -> bool:
    return not state.took_face_up if rules.summary_locomotives else state.cards_taken == 0


@fast_kernel
def can_take(state: State, rules: Rules, slot: int) -> bool:
    card = state.display[slot]
    return (card != NOTHING) & ((card != LOCOMOTIVE) | can_take_locomotive(state, rules))


@fast_kernel
def can_take_any(state: State, rules: Rules) -> bool:
    if can_draw_blind(state):
        return True
    for slot in range(rules.display_size):
        if can_take(state, rules, slot):
            return True
    return False


@fast_kernel
def _can_be_cleared(state: State, rules: Rules) -> bool:
    """Return whether enough other cards are outside hands for a display with fewer locomotives."""
    others = 0
    for color in range(COLORS):
        others += state.deck[color] + state.discards[color]
    for slot in range(rules.display_size):
        others += NOTHING < state.display[slot] < LOCOMOTIVE
    return others > rules.display_size - rules.display_locomotives


@fast_kernel
def refill_display(state: State, rules: Rules, luck: Luck) -> None:
    for resets in range(MOST_RESETS + 1):
        locomotives = holes = 0
        for slot in range(rules.display_size):
            if state.display[slot] == NOTHING:
                state.display[slot] = draw_card(state, luck)
            locomotives += state.display[slot] == LOCOMOTIVE
            holes += state.display[slot] == NOTHING
        state.display_at_rest = locomotives < rules.display_locomotives and not holes
        if locomotives < rules.display_locomotives:
            return
        if resets == MOST_RESETS or not _can_be_cleared(state, rules):
            return
        state.resets += 1
        for slot in range(rules.display_size):
            if state.display[slot] != NOTHING:
                state.discards[state.display[slot]] += 1
                state.discards_size += 1
                state.display[slot] = NOTHING


@fast_kernel
def replace_card(state: State, rules: Rules, slot: int, luck: Luck) -> None:
    """Fill one slot as `refill_display` would, but skip its checks if a colour fills the hole."""
    card = draw_card(state, luck) if state.display_at_rest else NOTHING
    state.display[slot] = card
    if not NOTHING < card < LOCOMOTIVE:
        refill_display(state, rules, luck)
