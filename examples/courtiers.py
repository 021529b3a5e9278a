"""A round in the manner of Love Letter: draw a card, play one, and hold the highest at the end."""

from pathlib import Path

from balance import engine
from balance.engine import NOTHING, Array, add_move, column, kernel, parameter, pile, row, table
from balance.tables import DataFile


class Cards(engine.Components, room=8):
    copies: Array = column("Copies in the deck", low=0, high=9)
    value: Array = column("Its rank, for the Baron and at the end", low=0, high=9)
    guard: int = row("Guard")  # guess a hand, to put that seat out
    priest: int = row("Priest")  # look at a hand
    baron: int = row("Baron")  # compare hands, and the lower is out
    handmaid: int = row("Handmaid")  # be safe until your next turn
    prince: int = row("Prince")  # have any seat discard its hand, and draw anew
    king: int = row("King")  # trade hands
    countess: int = row("Countess")  # must be played if held with the King or a Prince
    princess: int = row("Princess")  # whoever discards her is out


class Courtiers(engine.Parameters):
    cards: DataFile = table(Cards, Path(__file__).with_name("courtiers.csv"), "The card list")
    baron_wins_ties: bool = parameter(False, "The seat that plays a Baron wins a tie")


class Rules(engine.BaseRules):
    cards: Cards
    baron_wins_ties: bool


class State(engine.BaseState):
    deck: Array = pile(Cards, seen_by="nobody")
    spare: Array = pile(Cards, seen_by="nobody")
    face_up: Array = pile(Cards)
    hand: Array = pile(Cards, per_seat=True, seen_by="owner")
    seen: Array = engine.seen_in(hand)
    discards: Array = pile(Cards, per_seat=True)
    safe: Array = engine.per_seat()


PLAY = engine.Parts(card=Cards, target=engine.SEAT, guess=Cards)


@kernel
def setup(state, rules, luck):
    state.deck, state.rounds = rules.cards.copies, 1
    state.spare[engine.draw(state.deck, luck[0])] += 1
    for _ in range(3 if rules.players == 2 else 0):
        state.face_up[engine.draw(state.deck, luck[0])] += 1
    for seat in range(rules.players + 1):  # the first seat also draws for its turn
        state.hand[seat % rules.players, engine.draw(state.deck, luck[0])] += 1


@kernel
def legal_moves(state, rules, moves):
    cards, me, hand, count = rules.cards, state.seat, state.hand[state.seat], 0
    if hand[cards.countess] and (hand[cards.king] or hand[cards.prince]):
        return add_move(moves, 0, 0, PLAY.detail(cards.countess))
    for card in range(cards.kinds):
        first, aims = count, card not in (cards.handmaid, cards.countess, cards.princess)
        for seat in range(rules.players if hand[card] and aims else 0):
            if not (state.out[seat] or state.safe[seat]) and (seat != me or card == cards.prince):
                for guess in range(NOTHING, cards.kinds):
                    if guess != cards.guard and (guess != NOTHING) == (card == cards.guard):
                        count = add_move(moves, count, 0, PLAY.detail(card, seat, guess))
        if hand[card] and count == first:  # there is nobody to aim it at
            count = add_move(moves, count, 0, PLAY.detail(card))
    return count


@kernel
def discard_hand(state, seat, is_out):
    engine.move_pile(state.hand[seat], state.discards[seat])
    engine.forget_hand(state.seen, seat)
    state.out[seat] = is_out


@kernel
def aim(state, rules, card, target, guess, luck):
    cards, me, held = rules.cards, state.seat, state.hand[target].argmax()
    if card in (cards.priest, cards.baron):
        engine.show_hand(state.hand, state.seen, target, me)
    if card == cards.guard and held == guess:
        discard_hand(state, target, True)
    elif card == cards.baron:
        engine.show_hand(state.hand, state.seen, me, target)
        lead = cards.value[state.hand[me].argmax()] - cards.value[held]
        if lead or rules.baron_wins_ties:
            discard_hand(state, me if lead < 0 else target, True)
    elif card == cards.prince:
        discard_hand(state, target, held == cards.princess)
        if not state.out[target]:
            engine.draw_into(state.hand[target], 1, state.deck, state.spare, luck[0])
    elif card == cards.king:
        engine.swap_hands(state.hand, state.seen, me, target)


@kernel
def apply(state, rules, move, luck):
    me, (card, target, guess) = state.seat, PLAY.of(move)
    engine.play_card(state.hand, state.seen, me, card)
    state.discards[me, card] += 1
    state.safe[me], state.turns = card == rules.cards.handmaid, state.turns + 1
    if card == rules.cards.princess:
        discard_hand(state, me, True)
    elif target != NOTHING:
        aim(state, rules, card, target, guess, luck)
    is_alone = sum(state.out) == rules.players - 1
    if is_alone or not state.deck.any():
        for seat in range(rules.players):
            for kind in range(rules.cards.kinds):
                state.score[seat] += state.hand[seat, kind] * rules.cards.value[kind]
                state.tie_break[seat] += state.discards[seat, kind] * rules.cards.value[kind]
        engine.end_game(state, 0 if is_alone else 1)
        return
    while state.seat == me or state.out[state.seat]:
        state.seat = engine.next_seat(state.seat, rules)
    state.safe[state.seat], state.rounds = False, state.rounds + (state.seat < me)
    state.hand[state.seat, engine.draw(state.deck, luck[0])] += 1


GAME = engine.Game(
    name="courtiers", title="Courtiers", players=(2, 4), endings=("last one standing", "showdown"),
    parameters=Courtiers, pack=engine.plain_pack(Rules), state=State,
    move_kinds=("play",), parts={"play": PLAY}, takes={"play": Cards}, most_legal_moves=30,
    setup=setup, legal_moves=legal_moves, apply=apply,
)  # fmt: skip
