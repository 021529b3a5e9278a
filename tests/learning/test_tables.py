"""Who sits at the tables of a training."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from balance.engine import Features
from balance.games import find_game
from balance.learning.curriculum import self_play
from balance.learning.settings import LearnSpec
from balance.learning.training.growing import blank_model
from balance.learning.training.stages import Course, _Scheduler
from tests.helpers import new_match

TASCHKENT = find_game("taschkent")


def learners_at(players, share, is_advised=True, is_alone=False):
    """Return the number of learners in each of many games."""
    rules = [new_match(TASCHKENT, count).rules for count in (2, 4)]
    trainer = SimpleNamespace(
        game=replace(TASCHKENT, features=Features(self_play=share)),
        lessons=self_play(TASCHKENT, rules, LearnSpec()).lessons,
    )
    model = blank_model(TASCHKENT, is_advised, 1)
    fixtures = _Scheduler(trainer, model, Course(1, 0, is_alone), 0).deal(20_000, players)
    return [seats.bit_count() for seats in fixtures["learners"].tolist()]


@pytest.mark.parametrize(
    ("players", "share", "lone", "mixed"),
    [(4, 0.2, 0.6, 0.2), (4, 0.8, 0.15, 0.05), (4, 0, 0.75, 0.25), (2, 0.8, 0.6, 0.2)],
)
def test_a_game_sets_the_share_of_self_play_for_over_two_players(players, share, lone, mixed):
    learners = learners_at(players, share)
    by_chance = mixed / 2 ** (players - 1)  # a mixed table may draw one learner, or all
    assert learners.count(1) / len(learners) == pytest.approx(lone + by_chance, abs=0.01)
    full = 1 - lone - mixed + by_chance
    assert learners.count(players) / len(learners) == pytest.approx(full, abs=0.01)


def test_the_share_holds_neither_for_an_exploiter_nor_for_an_unadvised_bot():
    assert set(learners_at(4, 1, is_alone=True)) == {1}
    assert set(learners_at(4, 0, is_advised=False)) == {4}


@pytest.mark.parametrize("share", [-0.1, 80, float("nan")])
def test_a_share_outside_0_to_1_is_refused(share):
    with pytest.raises(ValueError, match=f"self_play is a share from 0 to 1, not {share}"):
        Features(self_play=share)
