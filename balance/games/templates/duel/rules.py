"""Two heroes give secret orders at once. The score is a hero's health.

A strike beats a feint, a feint beats a guard, and a guard beats a strike. A special attack hits
unless it is guarded, but leaves its hero open to a strike.
"""

from balance.engine import Array, ChoosingState, Luck, add_move, choose, end_game, kernel, per_seat

from .parts import Rules

ORDERS = ("strike", "feint", "guard", "use-special")
STRIKE, FEINT, GUARD, SPECIAL = range(len(ORDERS))
ENDINGS = ("knock-out", "time")
KNOCK_OUT, TIME = range(len(ENDINGS))


class State(ChoosingState):
    specials: Array = per_seat()  # the special attacks left to use


@kernel
def setup(state: State, rules: Rules, luck: Luck) -> None:
    state.rounds = 1
    for seat in range(2):
        state.score[seat] = rules.heroes.health[state.role[seat]]
        state.specials[seat] = rules.heroes.specials[state.role[seat]]


@kernel
def legal_moves(state: State, rules: Rules, moves: Array) -> int:
    count = 0
    for order in range(len(ORDERS)):
        if order != SPECIAL or state.specials[state.seat]:
            count = add_move(moves, count, order, 0)
    return count


@kernel
def damage(rules: Rules, hero: int, order: int, answer: int) -> int:
    if order == SPECIAL and answer != GUARD:
        return rules.heroes.special[hero]
    if order == STRIKE and answer != GUARD:
        return rules.clash if answer == STRIKE else rules.heroes.strike[hero]
    if order == FEINT and answer == GUARD:
        return rules.heroes.feint[hero]
    if order == GUARD and answer == STRIKE:
        return rules.heroes.guard[hero]
    return 0


@kernel
def apply(state: State, rules: Rules, move: int, luck: Luck) -> None:
    state.turns += 1
    if not choose(state, rules, move):
        return
    for seat in range(2):
        foe, order = 1 - seat, state.choice[seat]
        state.score[foe] -= damage(rules, state.role[seat], order, state.choice[foe])
        if order == SPECIAL:
            state.specials[seat] -= 1
    if min(state.score[0], state.score[1]) <= 0:
        end_game(state, KNOCK_OUT)
    elif state.rounds == rules.rounds:
        end_game(state, TIME)
    else:
        state.rounds += 1
