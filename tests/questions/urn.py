"""A plugin with known answers for teams and payoffs.

Each seat in turn takes a sure number of points, or the pips of its die.
"""

from dataclasses import replace

from balance.engine import (
    BaseRules,
    BaseState,
    Bot,
    Game,
    Parameters,
    Payoff,
    Strategy,
    Teams,
    end_game,
    kernel,
    nothing_hidden,
    parameter,
    plain_pack,
    roll,
    uniform,
    weight,
)

SURE, DIE = 0, 1


class Urn(Parameters):
    sure: int = parameter(3, "Points without the die", low=0, high=6)
    times: int = parameter(1, "The first seat's points count so often", low=1, high=9)


class Rules(BaseRules):
    sure: int
    times: int


class State(BaseState):
    loner: int


@kernel
def setup(state, rules, luck):
    state.rounds = 1
    state.loner = (roll(luck, 7) - 1) % rules.players


@kernel
def legal_moves(state, rules, moves):
    moves[0], moves[1] = SURE, DIE
    return 2


@kernel
def apply(state, rules, move, luck):
    points = roll(luck, state.seat) if move == DIE else rules.sure
    state.score[state.seat] = points * (1 if state.seat else rules.times)
    state.turns += 1
    if state.turns == rules.players:
        end_game(state, 0)
    else:
        state.seat, state.rounds = state.seat + 1, state.rounds + 1


class Daring(Bot):
    daring: float = weight(1.0, "Chance that it takes the die", low=0, high=1)


@kernel
def dare(state, rules, bot, mind, whim, moves):
    return DIE if uniform(whim) < bot.daring else SURE


@kernel
def first_seat_alone(state, rules, seat):
    return 1 if seat else 0


@kernel
def dealt_seat_alone(state, rules, seat):
    return 0 if seat == state.loner else 1


BOLD = Strategy("bold", "Takes the die", dare, Daring)
RANKED = Game(
    name="urn",
    title="Urn",
    players=(2, 3),
    parameters=Urn,
    pack=plain_pack(Rules),
    state=State,
    endings=("last turn",),
    move_kinds=("sure", "die"),
    most_legal_moves=2,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    redeal=nothing_hidden,
    bots=(BOLD, BOLD.style("timid", "Mostly takes the sure points", daring=0.2)),
)
OUTCOMES = {
    "teams": Teams(("one", "rest"), first_seat_alone),
    "dealt": Teams(("one", "rest"), dealt_seat_alone, dealt=True),
    "payoff": Payoff(0, 12),
}
GAME = replace(RANKED, outcome=OUTCOMES["teams"])
