"""A game with roles and secret orders. Two heroes strike, guard or feint at the same time.

A strike beats a feint, a feint beats a guard, and a guard beats a strike. Each hero scores more
with one of the three.
"""

from balance.engine import (
    BaseRules,
    Bot,
    ChoosingState,
    Game,
    Parameters,
    Strategy,
    below,
    choose,
    end_game,
    kernel,
    nothing_hidden,
    parameter,
    plain_pack,
    uniform,
    weight,
)

ORDERS = ("strike", "feint", "guard")  # each beats the next, and the last beats the first
HEROES = ("knight", "rogue", "monk")  # in the order of what they are best at
KNIGHT = 0


class Skirmish(Parameters):
    rounds: int = parameter(5, "Rounds in a game", low=1, high=100)
    skill: int = parameter(2, "Points for a hero's own order; others score 1", low=1, high=9)
    might: int = parameter(2, "The same for the knight", low=1, high=9)


class Rules(BaseRules):
    rounds: int
    skill: int
    might: int


@kernel
def setup(state, rules, luck):
    state.rounds = 1


@kernel
def legal_moves(state, rules, moves):
    for order in range(len(ORDERS)):
        moves[order] = order
    return len(ORDERS)


@kernel
def points(rules, hero, order):
    if order != hero:
        return 1
    return rules.might if hero == KNIGHT else rules.skill


@kernel
def apply(state, rules, move, luck):
    state.turns += 1
    if not choose(state, rules, move):
        return
    for seat in range(2):
        if (state.choice[seat] + 1) % len(ORDERS) == state.choice[1 - seat]:
            state.score[seat] += points(rules, state.role[seat], state.choice[seat])
    if state.rounds == rules.rounds:
        end_game(state, 0)
    else:
        state.rounds += 1


class Habit(Bot):
    habit: float = weight(0.4, "Chance that it just gives its hero's own order", low=0, high=1)


@kernel
def by_habit(state, rules, bot, mind, whim, moves):
    return state.role[state.seat] if uniform(whim) < bot.habit else below(whim, len(ORDERS))


GAME = Game(
    name="skirmish",
    title="Skirmish",
    players=(2, 2),
    roles=HEROES,
    parameters=Skirmish,
    pack=plain_pack(Rules),
    state=ChoosingState,
    endings=("last round",),
    move_kinds=ORDERS,
    most_legal_moves=len(ORDERS),
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    redeal=nothing_hidden,  # but for the orders, which the engine hides
    bots=(Strategy("planner", "Favours its hero's own order", by_habit, Habit),),
)
