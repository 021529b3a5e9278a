"""Kuhn poker as a plugin without a bot: three cards, one bet, and a known equilibrium."""

from balance.engine import (
    Array,
    BaseRules,
    BaseState,
    Components,
    Game,
    Parameters,
    Payoff,
    draw,
    end_game,
    kernel,
    pile,
    plain_pack,
)

PASS, BET = 0, 1
START = 1  # of the bidding, to which each move adds a binary digit


class Kuhn(Parameters):
    pass


class Cards(Components, names=("jack", "queen", "king")):
    pass


class State(BaseState):
    deck: Array = pile(Cards, seen_by="nobody")
    hand: Array = pile(Cards, per_seat=True, seen_by="owner", seats=2)
    bidding: int


@kernel
def setup(state, rules, luck):
    state.rounds, state.bidding = 1, START
    state.deck[:] = 1
    for seat in range(2):
        state.hand[seat, draw(state.deck, luck[0])] = 1


@kernel
def legal_moves(state, rules, moves):
    moves[0], moves[1] = PASS, BET
    return 2


@kernel
def apply(state, rules, move, luck):
    state.bidding = 2 * state.bidding + move
    state.turns += 1
    state.seat = 1 - state.seat
    if state.turns == 1 or state.bidding == 0b101:
        return
    winner = 0 if state.hand[0].argmax() > state.hand[1].argmax() else 1
    if state.bidding & 3 == 0b10:  # a fold
        winner = state.seat
    stake = 2 if state.bidding & 3 == 0b11 else 1
    state.score[winner], state.score[1 - winner] = stake, -stake
    end_game(state, 0)


GAME = Game(
    name="kuhn",
    title="Kuhn poker",
    players=(2, 2),
    parameters=Kuhn,
    pack=plain_pack(BaseRules),
    state=State,
    endings=("paid",),
    outcome=Payoff(-2, 2),
    move_kinds=("pass", "bet"),
    most_legal_moves=2,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
)
