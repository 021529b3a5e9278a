"""A toy in which cards are drawn and then played, so that each one's worth can be enumerated.

Each seat is dealt a hand. A turn plays a card for its points, and draws another.
"""

from balance import engine
from balance.engine import Array, column, kernel, parameter, pile, table
from balance.tables import DataFile


def cards(*rows):
    """Each is (name, copies, points), and perhaps whether playing it loses the game."""
    lines = ["card,copies,points,fatal", *(",".join(map(str, row)) for row in rows)]
    return DataFile("cards.csv", "\n".join(lines).encode())


class Cards(engine.Components, room=8):
    copies: Array = column("Copies in the deck", low=0, high=99)
    points: Array = column("Points for playing it, or for holding it at the end", low=0, high=30)
    fatal: Array = column("Playing it loses the game", False, kind=bool)


class Deal(engine.Parameters):
    cards: DataFile = table(Cards, cards(("A", 9, 1), ("B", 9, 2), ("C", 9, 3)), "The cards")
    hand: int = parameter(1, "Cards in a hand", low=1, high=6)
    length: int = parameter(1, "Rounds", low=1, high=6)
    is_a_draft: bool = parameter(False, "The hands are passed on, and nobody draws")
    head_start: int = parameter(0, "Points of the first seat", low=0, high=99)
    only_the_leader_draws: bool = parameter(False, "A seat that is behind draws nothing")


class Rules(engine.BaseRules):
    cards: Cards
    hand: int
    length: int
    is_a_draft: bool
    head_start: int
    only_the_leader_draws: bool


class State(engine.BaseState):
    deck: Array = pile(Cards, seen_by="nobody")
    hand: Array = pile(Cards, per_seat=True, seen_by="owner")
    played: Array = pile(Cards)


@kernel
def setup(state, rules, luck):
    state.rounds = 1
    for card in range(rules.cards.kinds):
        state.deck[card] = rules.cards.copies[card]
    for seat in range(rules.players):
        engine.draw_into(state.hand[seat], rules.hand, state.deck, state.played, luck[0])
    state.score[0] = rules.head_start * (engine.roll(luck, 0) - 3)


@kernel
def legal_moves(state, rules, moves):
    count = engine.add_move(moves, 0, 1, 0) if state.rounds > rules.length else 0
    for card in range(0 if count else rules.cards.kinds):
        if state.hand[state.seat, card]:
            count = engine.add_move(moves, count, 0, card)
    return count


@kernel
def apply(state, rules, move, luck):
    seat, card = state.seat, engine.detail_of(move)
    if engine.kind_of(move) == 1:
        for owner in range(rules.players):
            for held in range(rules.cards.kinds):
                state.score[owner] += state.hand[owner, held] * rules.cards.points[held]
        engine.end_game(state, 0)
        return
    state.hand[seat, card] -= 1
    state.played[card] += 1
    state.score[seat] += rules.cards.points[card] - 99 * rules.cards.fatal[card]
    is_behind = state.score[seat] < state.score[1 - seat] and rules.only_the_leader_draws
    if not (rules.is_a_draft or is_behind):
        engine.draw_into(state.hand[seat], 1, state.deck, state.played, luck[0])
    state.turns += 1
    state.seat = engine.next_seat(seat, rules)
    state.rounds += state.seat == 0
    if rules.is_a_draft and state.seat == 0:
        engine.pass_left(state.hand, rules.players)


@kernel
def planner(state, rules, bot, mind, whim, moves):
    best = engine.NO_BEST
    for move in moves[: legal_moves(state, rules, moves)]:
        best = engine.better(best, move, -1.0 * rules.cards.fatal[engine.detail_of(move)], whim)
    return best[0]


GAME = engine.Game(
    name="deal",
    title="Deal",
    players=(2, 2),
    parameters=Deal,
    pack=engine.plain_pack(Rules),
    state=State,
    endings=("last round",),
    move_kinds=("play", "count"),
    takes={"play": Cards},
    most_legal_moves=Cards.room,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    bots=(engine.Strategy("planner", "Keeps the fatal cards", planner),),
)
