"""The check must catch each kind of fault that it names."""

import numba
import pytest

from balance.engine import Game, Strategy, below, kernel, next_seat
from balance.engine.checking.conformance import ConformanceError, check_game
from tests import toys


@pytest.fixture(autouse=True)
def interpreted(monkeypatch):
    """Each faulty game would cost a compile."""
    monkeypatch.setattr(numba.config, "DISABLE_JIT", True)


def peeks(state, rules, bot, mind, whim, moves):
    return state.first_roll[3] % 2


def hides_a_die(state, rules, seat, stream):
    state.first_roll[3] = below(stream, 6)


def keeps_traces(state, rules, seat, stream):
    state.first_roll[3] += below(stream, 1000)


def never_ends(state, rules, move, luck):
    state.seat = next_seat(state.seat, rules)


def bad_seat(state, rules, move, luck):
    state.seat = 5


def out_of_range(state, rules, move, luck):
    state.first_roll[4] = 1


def bot(policy):
    return (Strategy("planner", "", kernel(policy)),)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"bots": bot(lambda *_: 7)},
            r"deal 0 of seed \d+, at move \d \(seat \d\), the bot chose an illegal",
        ),
        ({"bots": bot(peeks), "redeal": hides_a_die}, "reads something hidden"),
        ({"redeal": keeps_traces}, "keeps traces"),
        ({"legal_moves": lambda *_: 0}, "no move is legal"),
        ({"apply": never_ends, "move_cap": 20}, "at move 20 .*still has not ended"),
        ({"apply": bad_seat}, "not at the table"),
        ({"apply": out_of_range}, "index is out of range"),
        ({"endings": ()}, "undeclared ending"),
        ({"move_kinds": ("roll",)}, "no declared kind"),
        (
            {"audit": lambda state, _: state.turns == 2, "invariants": ("cards add up",)},
            "cards add up",
        ),
    ],
)
def test_faults_are_caught(changes, message):
    with pytest.raises(ConformanceError, match=message):
        check_game(
            Game(
                **toys.DICE_GAME | {k: kernel(v) if callable(v) else v for k, v in changes.items()}
            ),
            deals=2,
        )


def test_a_sound_game_passes():
    assert check_game(toys.GAME, deals=2).games == 2 * 9 * 3 + 2


@kernel
def overflows(state, rules, bot, mind, whim, moves):
    return 1 if (state.turns + 2) ** 70 > 2**62 else 0


def test_compiled_must_equal_interpreted(monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", False)
    with pytest.raises(ConformanceError, match="compiled and interpreted code choose differently"):
        check_game(Game(**toys.DICE_GAME | {"bots": bot(overflows)}), deals=1, search=False)
