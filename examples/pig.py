"""A whole game in one file. In Pig you roll to grow a pot and hold to bank it; a one loses the pot.

If two players both hold at 20, the first wins exactly 53.47%: try `balance run examples/pig.py`.
"""

from balance.engine import (
    RULES,
    Array,
    BaseRules,
    BaseState,
    Bot,
    Game,
    Numbers,
    Parameters,
    SeatRow,
    Strategy,
    end_game,
    ints,
    kernel,
    measure,
    next_seat,
    nothing_hidden,
    parameter,
    plain_pack,
    roll,
    weight,
)

ROLL, HOLD = 0, 1
MOST_PLAYERS = 4


class Pig(Parameters):
    target: int = parameter(100, "Points that win", RULES, low=1, high=1000)
    head_start: Numbers = parameter((0,), "Points at the start", low=0, high=99, per_seat=True)


class Rules(BaseRules):  # each field is filled from the parameter of its name
    target: int
    head_start: Array = ints(MOST_PLAYERS)


class State(BaseState):  # it has seat, score, turns and rounds already
    pot: int
    busts: Array = ints(MOST_PLAYERS)


class Seat(SeatRow):
    busts: int = measure("Pots lost to a one", "pots")


@kernel
def setup(state, rules, luck):
    state.rounds = 1
    for seat in range(rules.players):
        state.score[seat] = rules.head_start[seat]


@kernel
def legal_moves(state, rules, moves):
    moves[0], moves[1] = ROLL, HOLD
    return 2 if state.pot else 1


@kernel
def apply(state, rules, move, luck):
    seat = state.seat
    if move == HOLD:
        state.score[seat] += state.pot
    else:
        pips = roll(luck, seat)
        if pips > 1:
            state.pot += pips
            return
        state.busts[seat] += 1
    state.pot = 0
    state.turns += 1
    if state.score[seat] >= rules.target:
        end_game(state, 0)  # the first of its endings; the highest score wins
    else:
        state.seat = next_seat(seat, rules)
        state.rounds += state.seat == 0


@kernel
def record(state, rules, game, seats, tallies):
    for seat in range(rules.players):
        seats[seat].busts = state.busts[seat]


class Nerve(Bot):
    hold_at: int = weight(20, "Pot at which it holds", low=1, high=100)


@kernel
def steady(state, rules, bot, mind, whim, moves):
    enough = min(bot.hold_at, rules.target - state.score[state.seat])
    return HOLD if state.pot >= max(enough, 1) else ROLL


GAME = Game(
    name="pig",
    title="Pig",
    players=(2, MOST_PLAYERS),
    default_players=2,
    parameters=Pig,
    pack=plain_pack(Rules),
    state=State,
    endings=("target",),
    move_kinds=("roll", "hold"),
    most_legal_moves=2,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    redeal=nothing_hidden,
    seat_row=Seat,
    measure=record,
    bots=(Strategy("planner", "Holds at a fixed pot", steady, Nerve),),
)
