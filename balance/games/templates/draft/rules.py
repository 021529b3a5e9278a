"""All pick a card at once, to buy or to sell, and pass the rest of the hand to the left."""

from balance import engine
from balance.engine import Array, ChoosingState, Luck, kernel, per_seat, pile, seen_in

from .parts import Cards, Rules

BUY, SELL = 0, 1


class State(ChoosingState):
    deck: Array = pile(Cards, seen_by="nobody")
    hand: Array = pile(Cards, per_seat=True, seen_by="owner")
    seen: Array = seen_in(hand)  # a seat remembers the hands that it has passed on
    town: Array = pile(Cards, per_seat=True)  # the cards that a seat has bought
    sold: Array = pile(Cards)
    coins: Array = per_seat()


@kernel
def setup(state: State, rules: Rules, luck: Luck) -> None:
    for card in range(rules.cards.kinds):
        state.deck[card] = rules.cards.copies[card]
    state.rounds = 1
    deal_hands(state, rules, luck)


@kernel
def deal_hands(state: State, rules: Rules, luck: Luck) -> None:
    for seat in range(rules.players):
        state.coins[seat] += rules.income
        for _ in range(rules.hand_size):
            state.hand[seat, engine.draw(state.deck, luck[0])] += 1


@kernel
def legal_moves(state: State, rules: Rules, moves: Array) -> int:
    count = 0
    for card in range(rules.cards.kinds):
        if state.hand[state.seat, card]:
            count = engine.add_move(moves, count, SELL, card)
            if rules.cards.cost[card] <= state.coins[state.seat]:
                count = engine.add_move(moves, count, BUY, card)
    return count


@kernel
def apply(state: State, rules: Rules, move: int, luck: Luck) -> None:
    state.turns += 1
    if not engine.choose(state, rules, move):
        return
    for seat in range(rules.players):
        reveal(state, rules, seat, state.choice[seat])
    engine.pass_hands(state.hand, state.seen, rules.players)
    if state.rounds == rules.hands * rules.hand_size:
        engine.end_game(state, 0)
    else:
        if state.rounds % rules.hand_size == 0:
            deal_hands(state, rules, luck)
        state.rounds += 1
    for seat in range(rules.players):
        state.score[seat] = points(state, rules, seat)


@kernel
def reveal(state: State, rules: Rules, seat: int, move: int) -> None:
    card = engine.detail_of(move)
    engine.play_card(state.hand, state.seen, seat, card)
    if engine.kind_of(move) == BUY:
        state.town[seat, card] += 1
        state.coins[seat] += rules.cards.coins[card] - rules.cards.cost[card]
    else:
        state.sold[card] += 1
        state.coins[seat] += rules.sale_price


@kernel
def points(state: State, rules: Rules, seat: int) -> int:
    total, cards = state.coins[seat] // rules.coins_per_point, rules.cards
    for card in range(cards.kinds):
        copies = state.town[seat, card]
        total += copies * cards.points[card]
        total += copies // cards.set_size[card] * cards.set_points[card]
        total += majority_points(state, rules, seat, card)
    return total


@kernel
def majority_points(state: State, rules: Rules, seat: int, card: int) -> int:
    copies, leaders = state.town[seat, card], 0
    for other in range(rules.players):
        if copies == 0 or state.town[other, card] > copies:
            return 0
        leaders += state.town[other, card] == copies
    return rules.cards.majority[card] // leaders
