"""The landscape and building cards: playing them, and refilling a hand."""

from balance.engine import Luck, draw_or_reshuffle, fast_kernel, move_pile, pile_size
from balance.games.oregon.records import (
    BUILDINGS,
    CARD_RETIRED,
    NO_BUILDING_CARD,
    SYMBOLS,
    Rules,
    State,
)

LANDSCAPE_LUCK, BUILDING_LUCK, START_LUCK, ORE_LUCK = range(4)  # the second ore has the next stream


@fast_kernel
def symbols_held(state: State, times: int) -> int:
    """Return the set of symbols that the active seat holds at least `times` times."""
    symbols = 0
    for symbol in range(SYMBOLS):
        symbols |= (state.landscape_hand[state.seat, symbol] >= times) << symbol
    return symbols


@fast_kernel
def discard_landscapes(state: State, symbols: int, each: int) -> None:
    for symbol in range(SYMBOLS):
        cards = each * (symbols >> symbol & 1)
        state.landscape_hand[state.seat, symbol] -= cards
        state.landscape_discards[symbol] += cards


@fast_kernel
def discard_building(state: State, building: int) -> None:
    state.building_hand[state.seat, building] -= 1
    state.building_discards[building] += 1


@fast_kernel
def discard_hand(state: State) -> None:
    move_pile(state.landscape_hand[state.seat], state.landscape_discards)
    move_pile(state.building_hand[state.seat], state.building_discards)


@fast_kernel
def draw_landscape(state: State, seat: int, luck: Luck) -> None:
    """Draw a landscape card.

    There is always a card to draw, since the deck is large enough to fill every hand.
    """
    symbol = draw_or_reshuffle(state.landscape_deck, state.landscape_discards, luck[LANDSCAPE_LUCK])
    state.landscape_hand[seat, symbol] += 1


@fast_kernel
def can_draw_building(state: State) -> bool:
    return pile_size(state.building_deck) + pile_size(state.building_discards) > 0


@fast_kernel
def draw_building(state: State, seat: int, luck: Luck) -> None:
    building = draw_or_reshuffle(state.building_deck, state.building_discards, luck[BUILDING_LUCK])
    if state.stack[building]:
        state.building_hand[seat, building] += 1
    else:
        state.retired[building] += 1
        state.arose[CARD_RETIRED] = True


@fast_kernel
def retire_useless_cards(state: State) -> None:
    hand = state.building_hand[state.seat]
    for building in range(BUILDINGS if state.empty_stacks else 0):
        if hand[building] and not state.stack[building]:
            state.retired[building] += hand[building]
            hand[building] = 0
            state.arose[CARD_RETIRED] = True


@fast_kernel
def refill(state: State, rules: Rules, luck: Luck) -> bool:
    """Make the draws that leave no choice, and say whether the hand is full."""
    seat = state.seat
    while True:
        landscapes = pile_size(state.landscape_hand[seat])
        buildings = pile_size(state.building_hand[seat])
        if landscapes + buildings == rules.hand_size:
            return True
        if landscapes == 0:
            draw_landscape(state, seat, luck)
        elif not can_draw_building(state):
            state.arose[NO_BUILDING_CARD] |= buildings == 0
            draw_landscape(state, seat, luck)
        elif buildings == 0:
            draw_building(state, seat, luck)
        else:
            return False
