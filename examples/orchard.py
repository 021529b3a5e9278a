"""A co-operative game. All pick the orchard together, before the raven gets there.

    balance run examples/orchard.py --players 1,4 --sweep ravens=4..6

The die shows each of four trees, a basket and the raven. With the defaults, a table that always
fills its basket from the fullest tree wins exactly 63.14%.
"""

from balance.engine import (
    RULES,
    Array,
    BaseRules,
    BaseState,
    Cooperative,
    Game,
    Parameters,
    Strategy,
    add_move,
    detail_of,
    end_game,
    ints,
    kernel,
    kind_of,
    make_move,
    next_seat,
    nothing_hidden,
    parameter,
    pile_size,
    plain_pack,
    roll,
)

TREES = 4
BASKET, RAVEN = 5, 6  # faces of the die; the others are the trees
ROLL, PICK = 0, 1
HARVEST, EATEN = 0, 1


class Orchard(Parameters):
    fruit: int = parameter(4, "Fruit on each tree", RULES, low=1, high=50)
    ravens: int = parameter(5, "Ravens that lose the game", RULES, low=1, high=50)
    basket: int = parameter(1, "Fruit that a basket takes", RULES, low=1, high=5)


class Rules(BaseRules):
    fruit: int
    ravens: int
    basket: int


class State(BaseState):
    trees: Array = ints(TREES)
    ravens: int
    picks: int  # left in the basket


@kernel
def setup(state, rules, luck):
    state.rounds = 1
    state.trees[:] = rules.fruit


@kernel
def legal_moves(state, rules, moves):
    if not state.picks:
        return add_move(moves, 0, ROLL, 0)
    count = 0
    for tree in range(TREES):
        if state.trees[tree]:
            count = add_move(moves, count, PICK, tree)
    return count


@kernel
def take(state, tree):
    if state.trees[tree]:
        state.trees[tree] -= 1
        state.score[state.seat] += 1


@kernel
def apply(state, rules, move, luck):
    if kind_of(move) == PICK:
        take(state, detail_of(move))
        state.picks -= 1
    else:
        face = roll(luck, state.seat)
        if face == BASKET:
            state.picks = rules.basket
        elif face == RAVEN:
            state.ravens += 1
        else:
            take(state, face - 1)
    if not pile_size(state.trees) or state.ravens == rules.ravens:
        state.turns += 1
        end_game(state, EATEN if pile_size(state.trees) else HARVEST)
    elif not state.picks:
        state.turns += 1
        state.seat = next_seat(state.seat, rules)
        state.rounds += state.seat == 0


@kernel
def fullest(state, rules, bot, mind, whim, moves):
    return make_move(PICK, state.trees.argmax()) if state.picks else ROLL


@kernel
def emptiest(state, rules, bot, mind, whim, moves):
    best = state.trees.argmax()
    for tree in range(TREES):
        if 0 < state.trees[tree] < state.trees[best]:
            best = tree
    return make_move(PICK, best) if state.picks else ROLL


GAME = Game(
    name="orchard",
    title="Orchard",
    players=(1, 4),
    parameters=Orchard,
    pack=plain_pack(Rules),
    state=State,
    endings=("harvest", "raven"),
    outcome=Cooperative(won_by=("harvest",)),
    move_kinds=("roll", "pick"),
    most_legal_moves=TREES,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    redeal=nothing_hidden,
    bots=(
        Strategy("fullest", "Picks from the fullest tree", fullest),
        Strategy("emptiest", "Picks from the emptiest tree", emptiest),
    ),
)
