"""The models that come with the built-in games."""

from dataclasses import replace
from pathlib import Path

import pytest

from balance.engine import WHOLE_WIN
from balance.engine.checking.checker import CheckingSimulator
from balance.engine.checking.conformance import play_checked
from balance.experiments.models import model_at_hand
from balance.games import find_game, game_names
from balance.learning.curriculum import self_play
from balance.learning.model_cache import shipped_folder, shipped_models
from balance.learning.network.model import with_all_features
from balance.learning.network.model_file import read_model
from balance.learning.settings import LearnSpec
from balance.learning.teaching import start_of
from balance.learning.training.contests import learned_player
from balance.study.designs import alone
from tests.helpers import new_match

GAMES = [find_game(name) for name in game_names()]
each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)


def test_all_of_them_take_under_six_megabytes():
    sizes = [file.stat().st_size for game in GAMES for file in shipped_folder(game).iterdir()]
    assert len(sizes) >= len(GAMES)
    assert sum(sizes) < 6e6


@each_game
def test_the_usual_rules_need_no_training_and_others_start_from_it(game):
    usual = [new_match(game, players).rules for players in game.player_counts]
    first = shipped_models(game)[0]
    assert model_at_hand(self_play(game, usual, LearnSpec())).digest == first.digest
    gift = game.gifts[0]
    other = self_play(game, [new_match(game, 3, **{gift.parameter: [9, 8, 7]}).rules], LearnSpec())
    assert not other.is_covered_by(first)
    assert start_of(other).digest == first.digest


@pytest.mark.slow
@each_game
def test_it_plays_legally_sees_no_secret_and_beats_the_planner(game):
    """One compiled loop serves for both, since that takes most of the time."""
    checker, model = CheckingSimulator(game, learned=True), shipped_models(game)[0]
    learned, planner = learned_player(game, model), game.player("planner")
    noisy = replace(learned, name="noisy", weights={**learned.weights, "noise": 0.2})
    banned = [replace(learned, name=kind, banned=(kind,)) for kind in game.move_kinds]
    for players in game.player_counts:
        seatings = [[bot, *[learned] * (players - 1)] for bot in (noisy, *banned)]
        play_checked(checker, new_match(game, players).setup, seatings, range(2))
    seatings = alone(learned, planner, 4)
    wins = play_checked(checker, new_match(game, 4).setup, seatings, range(800)).seats["win"]
    assert wins.reshape(-1, 16)[:, ::5].mean() / WHOLE_WIN > 0.26
    if game.features.look_ahead:  # which it does only with two players
        seatings = alone(learned, planner, 2)
        wins = play_checked(checker, new_match(game, 2).setup, seatings, range(120)).seats["win"]
        assert wins.reshape(-1, 4)[:, ::3].mean() / WHOLE_WIN > 0.55


@pytest.mark.slow
def test_a_stored_model_chooses_as_it_did_before_its_game_gained_features():
    """The scores are those of version 0.1, which shipped this model."""
    game = find_game("oregon")
    model = read_model((Path(__file__).parent / "stored" / "oregon-0.1.npz").read_bytes(), game)
    assert with_all_features(model, game).inputs["position"].rows > model.inputs["position"].rows
    seating = [learned_player(game, model), *[game.player("planner")] * 3]
    checker = CheckingSimulator(game, learned=True)
    games = play_checked(checker, new_match(game, 4).setup, [seating], range(8), seed=1)
    assert games.seats["score"][:, 0].tolist() == [120, 44, 65, 67, 75, 74, 73, 59]
