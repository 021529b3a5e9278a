"""Tunnels: the cards are laid, others are turned, and each that matches costs one more."""

from balance.engine import NOTHING, Luck, fast_kernel, move_pile, pile_size
from balance.games.ticket_to_ride.cards import discard_payment, draw_card, locomotives_for
from balance.games.ticket_to_ride.records import CARD_KINDS, LOCOMOTIVE, Rules, State


@fast_kernel
def enter_tunnel(state: State, rules: Rules, route: int, card: int, luck: Luck) -> None:
    seat, length = state.seat, int(rules.route_length[route])
    locomotives = locomotives_for(state, card, length, rules.route_ferry[route])
    state.laid[card] = length - locomotives
    state.laid[LOCOMOTIVE] = locomotives
    state.hand[seat, card] -= length - locomotives
    state.hand[seat, LOCOMOTIVE] -= locomotives
    state.hand_size[seat] -= length
    state.tunnel, state.tunnel_card = route, card
    _turn_cards(state, rules, luck)
    state.surcharge = state.turned[LOCOMOTIVE] + (0 if card == LOCOMOTIVE else state.turned[card])
    state.tunnels_tried[seat] += 1
    state.surcharges_asked[state.surcharge] += 1


@fast_kernel
def _turn_cards(state: State, rules: Rules, luck: Luck) -> None:
    """Turn the cards for a tunnel.

    They are discarded only once all lie face up, so that none comes up twice.
    """
    state.turned[:] = 0
    for _ in range(rules.tunnel_cards):
        card = draw_card(state, luck)
        if card != NOTHING:
            state.turned[card] += 1
    for card in range(CARD_KINDS):
        state.discards[card] += state.turned[card]
        state.discards_size += state.turned[card]


@fast_kernel
def can_pay_surcharge(state: State) -> bool:
    hand, card = state.hand[state.seat], state.tunnel_card
    return hand[LOCOMOTIVE] + (0 if card == LOCOMOTIVE else hand[card]) >= state.surcharge


@fast_kernel
def pay_surcharge(state: State) -> None:
    discard_payment(state, state.tunnel_card, state.surcharge, 0)
    state.surcharges_paid[state.seat] += state.surcharge
    state.surcharge = 0
    state.discards_size += pile_size(state.laid)
    move_pile(state.laid, state.discards)


@fast_kernel
def give_up_tunnel(state: State) -> None:
    seat = state.seat
    state.surcharge = 0
    state.hand_size[seat] += pile_size(state.laid)
    move_pile(state.laid, state.hand[seat])
    state.gave_up_in[seat] = state.rounds
    state.tunnels_failed[seat] += 1
    state.failures_at[state.tunnel] += 1


@fast_kernel
def has_just_given_up(state: State) -> bool:
    """Return whether the seat's last turn ended in a tunnel that it did not pay for."""
    return state.gave_up_in[state.seat] > 0 and state.gave_up_in[state.seat] == state.rounds - 1
