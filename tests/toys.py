"""Small games whose answers are known exactly."""

from balance.engine import (
    ASSUMED,
    CAPPED,
    MISSING,
    NO_BEST,
    Array,
    BaseRules,
    BaseState,
    Bot,
    Game,
    GameRow,
    Numbers,
    Parameters,
    SeatRow,
    Setup,
    Strategy,
    Tallies,
    add_move,
    better,
    end_game,
    ints,
    kernel,
    may,
    measure,
    next_seat,
    note,
    nothing_hidden,
    parameter,
    roll,
    tally,
    weight,
)

MOVES = ("roll", "take-three", "take-nothing")
ROLL, TAKE_THREE, TAKE_NOTHING = range(3)


class Bonus(Parameters):
    six: int = parameter(0, "Extra points for a six", ASSUMED, low=0, high=9)


class DiceParameters(Parameters):
    """Each round a seat rolls its die, or takes three points, or nothing. Most points win."""

    length: int = parameter(1, "Rounds", ASSUMED, low=1, high=50)
    cap: int = parameter(60, "Rounds after which the game is capped", ASSUMED, low=1, high=99)
    head_start: Numbers = parameter((0,), "Points at the start", low=0, high=50, per_seat=True)
    sure_points: int = parameter(3, "Points for not rolling", ASSUMED, low=0, high=9)
    bonus: Bonus = Bonus()
    varnish: int = parameter(0, "Changes nothing", ASSUMED, low=0, high=999)
    wasted_rolls: int = parameter(0, "Changes only the luck", ASSUMED, low=0, high=99)


class DiceRules(BaseRules):
    length: int
    cap: int
    head_start: Array = ints(4)
    sure_points: int
    six: int
    varnish: int
    wasted_rolls: int


class DiceState(BaseState):
    first_roll: Array = ints(4)
    first_six: int


class DiceGameRow(GameRow):
    first_six: int = measure("Round of the first six", "rounds")


class DiceSeatRow(SeatRow):
    first_roll: int = measure("First roll", labels=tuple("123456"), dealt=True)


class DiceTallies(Tallies):
    opened_with: Array = tally(6, "Games that the first seat opens with this face", of="faces")


def pack(parameters, players):
    rules = DiceRules()
    parameters.copy_into(rules, players)
    rules.six = parameters.bonus.six
    return Setup(rules, members={"faces": list("123456")})


@kernel
def setup(state, rules, luck):
    state.rounds, state.first_six = 1, MISSING
    for seat in range(rules.players):
        state.score[seat] = rules.head_start[seat]
        for _ in range(rules.wasted_rolls):
            roll(luck, seat)


@kernel
def legal_moves(state, rules, moves):
    for kind in range(3):
        add_move(moves, kind, kind, 0)
    return 3


@kernel
def apply(state, rules, move, luck):
    seat, pips = state.seat, roll(luck, state.seat)
    if state.rounds == 1:
        state.first_roll[seat] = pips
    if pips == 6 and state.first_six == MISSING:
        state.first_six = state.rounds
    if move == ROLL:
        state.score[seat] += pips + rules.six * (pips == 6)
    elif move == TAKE_THREE:
        state.score[seat] += rules.sure_points
    state.turns += 1
    state.seat = next_seat(seat, rules)
    if state.seat == 0:
        if state.rounds == rules.length:
            end_game(state, 0)
        elif state.rounds == rules.cap:
            end_game(state, CAPPED)
        else:
            state.rounds += 1


@kernel
def record(state, rules, game, seats, tallies):
    game.first_six = state.first_six
    for seat in range(rules.players):
        seats[seat].first_roll = state.first_roll[seat] - 1
    for face in range(6):
        note(tallies.opened_with, face, state.first_roll[0] == face + 1)


@kernel
def roller(state, rules, bot, mind, whim, moves):
    return ROLL if may(bot, ROLL) else TAKE_THREE


class Steady(Bot):
    roll_worth: float = weight(1.0, "What it thinks a roll is worth", low=0, high=10)


@kernel
def steady(state, rules, bot, mind, whim, moves):
    best = better(NO_BEST, TAKE_THREE, rules.sure_points * may(bot, TAKE_THREE), whim)
    return better(best, ROLL, bot.roll_worth, whim)[0]


DICE_GAME = {
    "name": "dice",
    "title": "Dice",
    "players": (2, 4),
    "parameters": DiceParameters,
    "pack": pack,
    "state": DiceState,
    "endings": ("time",),
    "move_kinds": MOVES,
    "most_legal_moves": 3,
    "setup": setup,
    "legal_moves": legal_moves,
    "apply": apply,
    "redeal": nothing_hidden,
    "game_row": DiceGameRow,
    "seat_row": DiceSeatRow,
    "tallies": DiceTallies,
    "measure": record,
    "bots": (
        Strategy("greedy", "Takes the sure points", steady, Steady),
        Strategy("planner", "Always rolls", roller, Bot),
    ),
}
GAME = Game(**DICE_GAME)
