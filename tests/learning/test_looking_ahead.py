"""The look ahead, in a game whose right move is known. It runs as plain Python."""

from dataclasses import replace

import numpy as np
import pytest

from balance.engine import (
    WHOLE_WIN,
    BaseRules,
    BaseState,
    Features,
    Game,
    LookAhead,
    Parameters,
    Strategy,
    below,
    end_game,
    kernel,
    nothing_hidden,
    plain_pack,
)
from balance.engine.playing.base import simulator_for
from balance.learning.network.layers import MIDDLE
from balance.learning.network.looking_ahead import Contenders, drop_laggards
from balance.learning.training.growing import blank_model
from tests.helpers import new_match

DOORS = 3


class Doors(BaseState):
    """The first seat wins if it opens the door with the prize. The others then open any."""

    prize: int


@kernel
def hide_prize(state, rules, luck):
    state.rounds, state.prize = 1, below(luck[0], DOORS)


@kernel
def doors(state, rules, moves):
    for door in range(DOORS):
        moves[door] = door
    return DOORS


@kernel
def open_door(state, rules, move, luck):
    if state.seat == 0:
        state.score[0] = 1 if move == state.prize else -1
    state.turns += 1
    state.seat = state.turns % rules.players
    if state.seat == 0:
        end_game(state, 0)


@kernel
def hide_again(state, rules, seat, stream):
    state.prize = below(stream, DOORS)


@kernel
def first_door(state, rules, bot, mind, whim, moves):
    return 0


GAME = Game(
    name="doors",
    title="Doors",
    players=(2, 3),
    parameters=Parameters,
    pack=plain_pack(BaseRules),
    state=Doors,
    endings=("opened",),
    move_kinds=("left", "middle", "right"),
    most_legal_moves=DOORS,
    setup=hide_prize,
    legal_moves=doors,
    apply=open_door,
    redeal=nothing_hidden,
    bots=(Strategy("planner", "Opens the first door", first_door),),
    features=Features(look_ahead=LookAhead(replies=True, most_players=2)),
)


def wins(game, players=2, model=None, **weights):
    """Return whether an untrained bot in the first seat wins each of 30 deals."""
    bot = replace(
        game.player("learned", weights=weights), model=model or blank_model(game, True, 1)
    )
    return first_seat_wins(game, bot, players)


def first_seat_wins(game, bot, players=2):
    simulator = simulator_for(game, ["learned", "planner"])
    seating = [bot, *[game.player("planner")] * (players - 1)]
    batch = simulator.batch(new_match(game, players).rules, [seating], 1, range(30))
    return (simulator.play(batch, interpreted=True).seats["win"][:, 0] == WHOLE_WIN).tolist()


BY_ADVICE = [new_match(GAME, 2, deal).state.prize == 0 for deal in range(30)]


def test_it_finds_the_win_that_its_adviser_misses():
    assert not all(BY_ADVICE)
    assert all(wins(GAME))


def test_a_study_can_turn_it_off_and_on():
    assert wins(GAME, worlds=0) == BY_ADVICE
    assert wins(GAME, players=3) == BY_ADVICE
    assert all(wins(GAME, players=3, most_players=3))


def test_it_cannot_see_what_is_hidden():
    assert 4 <= sum(wins(replace(GAME, redeal=hide_again))) <= 17


def test_a_trusted_first_impression_outweighs_one_world():
    game = replace(GAME, features=Features(look_ahead=LookAhead(replies=True, trust=1.0)))
    assert wins(game) == BY_ADVICE


def test_an_unadvised_bot_does_not_lean_on_the_default_one():
    model = blank_model(GAME, False, 1)
    assert wins(GAME, model=model) == wins(GAME, model=model, worlds=0)


def test_it_never_tries_a_banned_move():
    bot = replace(GAME.player("learned", banned=["right"]), model=blank_model(GAME, True, 1))
    assert first_seat_wins(GAME, bot) == [new_match(GAME, 2, n).state.prize != 2 for n in range(30)]


def test_without_replies_it_goes_by_the_networks_guess_and_not_by_the_result():
    game = replace(GAME, features=Features(look_ahead=LookAhead()))
    model = blank_model(game, True, 1)
    model.weights["to_values"][MIDDLE] = 0.5  # it holds every position to be even
    assert wins(game, model=model) == BY_ADVICE


def test_moves_that_are_far_behind_drop_out():
    contenders = Contenders()
    contenders.count = 4
    contenders.candidates.raw[:4] = [(10, 1.0), (11, 1.6), (12, 1.2), (13, -np.inf)]
    assert drop_laggards(contenders) == 11
    assert contenders.candidates.raw["move"][: contenders.count].tolist() == [11, 12]


@pytest.mark.parametrize("wrong", [{"moves": 1}, {"moves": 99}, {"worlds": 0}, {"trust": -1}])
def test_absurd_settings_are_refused(wrong):
    with pytest.raises(ValueError, match="a look ahead"):
        LookAhead(**wrong)
