"""A toy whose fair prices are known: a card should cost what it is worth.

Each seat rolls two dice for points, and then takes a card in each round, none of them twice.
"""

from balance import engine
from balance.engine import Array, column, kernel, parameter, per_seat, table
from balance.tables import DataFile


def cards(*rows):
    """Each is (name, worth, cost), perhaps with the further columns."""
    lines = ["card,worth,cost,colour,trophy,staple", *(",".join(map(str, row)) for row in rows)]
    return DataFile("cards.csv", "\n".join(lines).encode())


class Cards(engine.Components, room=32):
    worth: Array = column("Points that it gives", low=0, high=30)
    cost: Array = column("Points that it takes", low=0, high=12)
    colour: Array = column("Changes nothing", "red", kind=str)
    weight: Array = column("Changes nothing either", 1.0, kind=float, low=0, high=9)
    trophy: Array = column("The bot takes it if, and only if, it rolled high", False, kind=bool)
    staple: Array = column("It gets no verdict", False, kind=bool)


class Stall(engine.Parameters):
    cards: DataFile = table(Cards, cards(("A", 1, 1), ("B", 2, 2), ("C", 3, 3)), "The cards")
    length: int = parameter(1, "Rounds", low=1, high=3)
    combo: int = parameter(0, "Points for having both of the first two cards", low=0, high=9)


class Rules(engine.BaseRules):
    cards: Cards
    length: int
    combo: int


class State(engine.BaseState):
    taken: Array = per_seat()  # a bit for each card


@kernel
def setup(state, rules, luck):
    state.rounds = 1
    for seat in range(rules.players):
        state.score[seat] = engine.roll(luck, seat) + engine.roll(luck, seat)


@kernel
def legal_moves(state, rules, moves):
    count = 0
    for card in range(rules.cards.kinds):
        if not state.taken[state.seat] >> card & 1:
            count = engine.add_move(moves, count, 0, card)
    return count


@kernel
def apply(state, rules, move, luck):
    seat, card = state.seat, engine.detail_of(move)
    state.taken[seat] |= 1 << card
    state.score[seat] += rules.cards.worth[card] - rules.cards.cost[card]
    if card < 2 and state.taken[seat] & 3 == 3:
        state.score[seat] += rules.combo
    state.turns += 1
    state.seat = engine.next_seat(seat, rules)
    if state.turns == rules.length * rules.players:
        engine.end_game(state, 0)
    elif state.seat == 0:
        state.rounds += 1


@kernel
def planner(state, rules, bot, mind, whim, moves):
    best = engine.NO_BEST
    for move in moves[: legal_moves(state, rules, moves)]:
        card = engine.detail_of(move)
        gain = rules.cards.worth[card] - rules.cards.cost[card] + rules.combo / 2 * (card < 2)
        if rules.cards.trophy[card]:
            gain += 0.5 if state.score[state.seat] >= 10 else -0.5
        best = engine.better(best, move, gain if engine.may_take(bot, 0, card) else -99.0, whim)
    return best[0]


GAME = engine.Game(
    name="stall",
    title="Stall",
    players=(2, 3),
    default_players=2,
    parameters=Stall,
    pack=engine.plain_pack(Rules),
    state=State,
    endings=("last round",),
    move_kinds=("take",),
    takes={"take": Cards},
    most_legal_moves=Cards.room,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    redeal=engine.nothing_hidden,
    bots=(engine.Strategy("planner", "Takes the best bargain", planner),),
)
