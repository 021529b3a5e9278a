"""The die shows each tree, a basket and the raven. All win with the last fruit."""

from balance.engine import (
    Array,
    BaseState,
    Luck,
    add_move,
    below,
    detail_of,
    end_game,
    kernel,
    kind_of,
    next_seat,
    own_luck,
    pile,
    pile_size,
)

from .parts import Rules, Trees

MOVE_KINDS = ("roll", "pick")
ROLL, PICK = range(len(MOVE_KINDS))
ENDINGS = ("harvest", "raven")
HARVEST, EATEN = range(len(ENDINGS))


class State(BaseState):
    orchard: Array = pile(Trees)
    crate: Array = pile(Trees, per_seat=True)  # the fruit that a seat has picked
    ravens: int
    picks: int  # the picks left in the basket


@kernel
def setup(state: State, rules: Rules, luck: Luck) -> None:
    state.rounds = 1
    for tree in range(rules.trees.kinds):
        state.orchard[tree] = rules.trees.fruit[tree]


@kernel
def legal_moves(state: State, rules: Rules, moves: Array) -> int:
    if not state.picks:
        return add_move(moves, 0, ROLL, 0)
    count = 0
    for tree in range(rules.trees.kinds):
        if state.orchard[tree]:
            count = add_move(moves, count, PICK, tree)
    return count


@kernel
def pick(state: State, tree: int) -> None:
    if state.orchard[tree]:
        state.orchard[tree] -= 1
        state.crate[state.seat, tree] += 1
        state.score[state.seat] += 1


@kernel
def roll_die(state: State, rules: Rules, luck: Luck) -> None:
    trees = rules.trees.kinds
    face = below(own_luck(luck, state.seat), trees + 2)
    if face < trees:
        pick(state, face)
    elif face == trees:
        state.picks = rules.basket
    else:
        state.ravens += 1


@kernel
def apply(state: State, rules: Rules, move: int, luck: Luck) -> None:
    if kind_of(move) == PICK:
        pick(state, detail_of(move))
        state.picks -= 1
    else:
        roll_die(state, rules, luck)
    if not pile_size(state.orchard) or state.ravens == rules.ravens:
        state.turns += 1
        end_game(state, EATEN if pile_size(state.orchard) else HARVEST)
    elif not state.picks:
        state.turns += 1
        state.seat = next_seat(state.seat, rules)
        state.rounds += state.seat == 0
