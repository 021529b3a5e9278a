"""Positions of Ticket to Ride, set up by hand."""

from balance.engine import NOBODY, NOTHING, detail_of, kind_of
from balance.games.ticket_to_ride import GAME
from balance.games.ticket_to_ride.legal import claim_move
from balance.games.ticket_to_ride.records import CLAIM, PAYMENTS
from balance.games.ticket_to_ride.rules import place_trains
from tests.helpers import new_match

CARDS = ("black", "blue", "green", "orange", "purple", "red", "white", "yellow", "locomotive")
RED = CARDS.index("red")


def table(players=2, game=GAME, **settings):
    """Seat 1 to move; nobody holds a ticket or a card."""
    match = new_match(
        game, players, start_tickets=0, start_tickets_kept=0, start_cards=0, **settings
    )
    set_cards(match, display=["red", "blue", "green", "white", "black"])
    return match


def pile(**cards):
    return [cards.get(name, 0) for name in CARDS]


def set_cards(match, display, deck=None, discards=None):
    state = match.state
    state.display[:] = NOTHING
    state.display[: len(display)] = [CARDS.index(card) for card in display]
    state.deck[:] = pile(orange=20) if deck is None else deck
    state.discards[:] = discards or pile()
    state.deck_size, state.discards_size = state.deck.sum(), state.discards.sum()
    state.display_at_rest = False


def set_hand(match, seat, **cards):
    match.state.hand[seat] = pile(**cards)
    match.state.hand_size[seat] = sum(cards.values())


def display(match):
    return [CARDS[card] for card in match.state.display if card != NOTHING]


def tracks(match, name):
    return [
        i for i, full in enumerate(match.setup.members["routes"]) if full.split(" (")[0] == name
    ]


def own(match, seat, *names):
    for name in names:
        free = [track for track in tracks(match, name) if match.state.owner[track] == NOBODY]
        place_trains(match.state, match.rules, seat, free[0])


def hold(match, seat, *names):
    state = match.state
    for name in names:
        state.held[seat, state.held_count[seat]] = match.setup.members["tickets"].index(name)
        state.held_count[seat] += 1


def claim(match, name, card="locomotive", track=0):
    return claim_move(tracks(match, name)[track], CARDS.index(card))


def claimable(match):
    claims = [move for move in match.legal_moves() if kind_of(move) == CLAIM]
    return {detail_of(move) // PAYMENTS for move in claims}


def kinds(match):
    return [GAME.move_kinds[kind_of(move)] for move in match.legal_moves()]
