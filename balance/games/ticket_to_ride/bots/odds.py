"""The chance of getting through a tunnel, as far as a seat can know it."""

from balance.engine import Bot, fast_kernel, may
from balance.games.ticket_to_ride.records import (
    COLORS,
    GIVE_UP_TUNNEL,
    LOCOMOTIVE,
    PAY_SURCHARGE,
    Rules,
    State,
)
from balance.games.ticket_to_ride.tunnels import can_pay_surcharge


@fast_kernel
def chance_of_at_most(most: int, matches: int, cards: int, drawn: int) -> float:
    """Return the chance that `drawn` of `cards` hold no more than `most` of the `matches` among
    them.
    """
    drawn, chance, orders = min(drawn, cards), 0.0, 1.0
    for hits in range(min(most, drawn) + 1):
        in_one_order = 1.0  # the hits first, and then the others
        for place in range(drawn):
            fitting = matches - place if place < hits else cards - matches - (place - hits)
            in_one_order *= max(fitting, 0) / (cards - place)
        chance += orders * in_one_order
        orders *= (drawn - hits) / (hits + 1)
    return chance


@fast_kernel
def _unseen(state: State, rules: Rules, card: int) -> int:
    """Count the cards of this kind in the deck or in rivals' hands."""
    count = rules.locomotives if card == LOCOMOTIVE else rules.cards_per_color
    for slot in range(rules.display_size):
        count -= state.display[slot] == card
    return count - state.discards[card] - state.hand[state.seat, card]


@fast_kernel
def tunnel_chance(state: State, rules: Rules, card: int, spares: int) -> float:
    """Return the chance that a tunnel laid with this kind of card costs at most `spares` more."""
    has_color = card != LOCOMOTIVE
    if state.deck_size == 0:
        matches = state.discards[LOCOMOTIVE] + state.discards[card] * has_color
        cards = state.discards_size
    else:
        matches = _unseen(state, rules, LOCOMOTIVE) + _unseen(state, rules, card) * has_color
        cards = state.deck_size - state.hand_size[state.seat]
        for seat in range(rules.players):
            cards += state.hand_size[seat]
    return chance_of_at_most(spares, matches, cards, rules.tunnel_cards)


def mean_surcharge(rules: Rules) -> float:
    """Return a tunnel's mean surcharge, with the cards turned from a full deck."""
    cards = COLORS * rules.cards_per_color + rules.locomotives
    return rules.tunnel_cards * (rules.cards_per_color + rules.locomotives) / cards


@fast_kernel
def pay_if_possible(state: State, bot: Bot) -> int:
    if can_pay_surcharge(state) and (may(bot, PAY_SURCHARGE) or not may(bot, GIVE_UP_TUNNEL)):
        return PAY_SURCHARGE
    return GIVE_UP_TUNNEL
