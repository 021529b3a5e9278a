"""A turn is one action, then one purchase, then a fresh hand. Action cards give more of each."""

from balance.engine import (
    CAPPED,
    Array,
    BaseState,
    Luck,
    add_move,
    detail_of,
    draw_into,
    end_game,
    fast_kernel,
    kind_of,
    move_pile,
    next_seat,
    own_luck,
    pile,
)

from .parts import ACTION, ESTATE, TREASURE, Cards, Rules

MOVE_KINDS = ("play", "stop-playing", "buy", "end-turn")
PLAY, STOP_PLAYING, BUY, END_TURN = range(len(MOVE_KINDS))
ENDINGS = ("last pile", "empty piles")
LAST_PILE, EMPTY_PILES = range(len(ENDINGS))


class State(BaseState):
    supply: Array = pile(Cards)
    deck: Array = pile(Cards, per_seat=True, seen_by="nobody", personal=True, seats=4)
    hand: Array = pile(Cards, per_seat=True, seen_by="owner", personal=True, seats=4)
    played: Array = pile(Cards, per_seat=True, seats=4)
    discards: Array = pile(Cards, per_seat=True, seats=4)
    actions: int  # left in this turn; 0 once the buying has begun
    buys: int
    coins: int


@fast_kernel
def setup(state: State, rules: Rules, luck: Luck) -> None:
    cards = rules.cards
    for card in range(cards.kinds):
        state.supply[card] = cards.pile[card]
        if cards.kind[card] == ESTATE and cards.pile[card]:
            state.supply[card] += rules.more_estates * (rules.players - 2)
        for seat in range(rules.players):
            state.deck[seat, card] = cards.start[card]
            state.score[seat] += cards.start[card] * cards.points[card]
    for seat in range(rules.players):
        draw_cards(state, rules, seat, rules.hand_size, luck)
    state.rounds = 1
    begin_turn(state, rules)


@fast_kernel
def draw_cards(state: State, rules: Rules, seat: int, count: int, luck: Luck) -> None:
    deck = state.deck[seat, : rules.cards.kinds]
    draw_into(
        state.hand[seat], count, deck, state.discards[seat, : len(deck)], own_luck(luck, seat)
    )


@fast_kernel
def begin_turn(state: State, rules: Rules) -> None:
    state.actions, state.buys, state.coins = 1, 1, 0
    if not holds_an_action(state, rules):
        begin_buying(state, rules)


@fast_kernel
def holds_an_action(state: State, rules: Rules) -> bool:
    for card in range(rules.cards.kinds):
        if rules.cards.kind[card] == ACTION and state.hand[state.seat, card]:
            return True
    return False


@fast_kernel
def begin_buying(state: State, rules: Rules) -> None:
    state.actions = 0
    for card in range(rules.cards.kinds):
        if rules.cards.kind[card] == TREASURE:
            state.coins += state.hand[state.seat, card] * rules.cards.coins[card]


@fast_kernel
def can_buy(state: State, rules: Rules, card: int) -> bool:
    return state.supply[card] > 0 and rules.cards.cost[card] <= state.coins


@fast_kernel
def legal_moves(state: State, rules: Rules, moves: Array) -> int:
    count = add_move(moves, 0, STOP_PLAYING if state.actions else END_TURN, 0)
    for card in range(rules.cards.kinds):
        if state.actions:
            if rules.cards.kind[card] == ACTION and state.hand[state.seat, card]:
                count = add_move(moves, count, PLAY, card)
        elif can_buy(state, rules, card):
            count = add_move(moves, count, BUY, card)
    return count


@fast_kernel
def apply(state: State, rules: Rules, move: int, luck: Luck) -> None:
    kind, card = kind_of(move), detail_of(move)
    if kind == PLAY:
        play(state, rules, card, luck)
    elif kind == STOP_PLAYING:
        begin_buying(state, rules)
    elif kind == BUY:
        buy(state, rules, card)
    if kind == END_TURN or state.buys == 0:
        end_turn(state, rules, luck)


@fast_kernel
def play(state: State, rules: Rules, card: int, luck: Luck) -> None:
    state.hand[state.seat, card] -= 1
    state.played[state.seat, card] += 1
    state.actions += rules.cards.actions[card] - 1
    state.buys += rules.cards.buys[card]
    state.coins += rules.cards.coins[card]
    draw_cards(state, rules, state.seat, rules.cards.cards[card], luck)
    if state.actions == 0 or not holds_an_action(state, rules):
        begin_buying(state, rules)


@fast_kernel
def buy(state: State, rules: Rules, card: int) -> None:
    state.supply[card] -= 1
    state.discards[state.seat, card] += 1
    state.score[state.seat] += rules.cards.points[card]
    state.coins -= rules.cards.cost[card]
    state.buys -= 1


@fast_kernel
def end_turn(state: State, rules: Rules, luck: Luck) -> None:
    seat = state.seat
    state.turns += 1
    state.tie_break[seat] -= 1  # a tie goes to whoever had fewer turns
    check_end(state, rules)
    if not state.over:
        move_pile(state.hand[seat], state.discards[seat])
        move_pile(state.played[seat], state.discards[seat])
        draw_cards(state, rules, seat, rules.hand_size, luck)
        state.seat = next_seat(seat, rules)
        state.rounds += state.seat == 0
        begin_turn(state, rules)


@fast_kernel
def check_end(state: State, rules: Rules) -> None:
    empty = 0
    for card in range(rules.cards.kinds):
        if state.supply[card] == 0 and rules.cards.pile[card] > 0:
            empty += 1
            if rules.cards.ends_game[card]:
                end_game(state, LAST_PILE)
                return
    if empty >= rules.empty_piles:
        end_game(state, EMPTY_PILES)
    elif state.turns == rules.max_rounds * rules.players:
        end_game(state, CAPPED)
