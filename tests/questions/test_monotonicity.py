"""The check on gifts, on games whose answers are known."""

from dataclasses import replace

import pytest

from balance.engine import Gift, Strategy, kernel
from balance.engine.checking.conformance import ConformanceError
from balance.experiments import monotonicity as checking
from balance.experiments.monotonicity import check_gifts
from tests import toys

GIFTED = replace(toys.GAME, players=(2, 3), gifts=(Gift("head_start", (0, 1, 2)),))


@kernel
def complacent(state, rules, bot, mind, whim, moves):
    return toys.TAKE_NOTHING if rules.head_start[state.seat] == 2 else toys.ROLL


def test_every_seat_at_every_count_gets_every_amount():
    curves = check_gifts(GIFTED, 40_000)
    assert [(curve.players, curve.seat) for curve in curves] == [
        (2, 0),
        (2, 1),
        (3, 0),
        (3, 1),
        (3, 2),
    ]
    # One point turns a tie (6 in 36) into a win, and a loss by one (5 in 36) into a tie.
    gain, error = curves[1].change(0, 1)
    assert abs(gain - 5.5 / 36) < 3 * error < 0.02


def test_a_dip_is_found_in_the_bot_that_has_it():
    game = replace(GIFTED, bots=(*GIFTED.bots, Strategy("complacent", "", complacent)))
    assert check_gifts(game, 2000)
    with pytest.raises(ConformanceError, match=r"complacent and 2 players: a gift hurts\. Seat 1"):
        check_gifts(game, 2000, ["complacent"])


def test_a_gift_that_only_stirs_the_luck_raises_few_alarms(monkeypatch):
    game = replace(GIFTED, setup=stirring_setup)
    alarms = 0
    for seed in range(150):
        monkeypatch.setattr(checking, "_SEED", seed)
        try:
            check_gifts(game, 400)
        except ConformanceError:
            alarms += 1
    assert alarms <= 4  # 1% are allowed


@kernel
def stirring_setup(state, rules, luck):
    state.rounds = 1
    for seat in range(rules.players):
        for _ in range(rules.head_start[seat]):
            toys.roll(luck, seat)
