"""The sitting, its menu, and what is said of a log."""

import random
from dataclasses import replace

import numpy as np
import pytest

from balance.engine.playing.position import Option
from balance.games import find_game
from balance.questions.playtests.choices import nearest_skill
from balance.runs.progress import Progress
from balance.sitting.menu import entries, matching
from balance.sitting.saving import Request
from balance.sitting.session import Lineup, Sitting
from balance.sitting.starting import start
from balance.study.playtests import Likeness
from balance.study.skills import MISTAKES
from tests.helpers import new_match, play
from tests.sitting.helpers import drawn_log


def test_the_bots_play_as_they_do_in_a_run():
    lineup = start(Request(source="oregon", game=5), Progress()).sitting.lineup
    bots = [lineup.game.player(name) for name in ("planner", "random", "greedy", "planner")]
    last = Sitting(replace(lineup, bots=bots)).game_of_the_bots()[-1]
    assert list(last.moves) == play(lineup.game, bots, range(5, 6), traced=True).moves


def test_playouts_win_as_often_as_the_games_of_a_run():
    game = find_game("co-op")
    bot = game.player(game.default_bot)
    position = Sitting(Lineup(game, new_match(game, 2).setup, {0}, [bot, bot])).position
    wins = position.playouts(bot, position.options()[0].move, range(20_000))
    usual = (play(game, [bot, bot], 20_000).seats["win"] > 0).mean()
    assert wins.mean() == pytest.approx(usual, abs=0.015)


@pytest.mark.parametrize("skill", ["casual", "regular", "expert", "no"])
def test_logs_of_each_skill_are_told_apart(skill):
    request = Request(source="taschkent", overrides={"players": [3]}, seats=(1, 2, 3))
    lineup = start(request, Progress()).sitting.lineup
    bots = {"regular": lineup.regular, "expert": lineup.expert, "no": lineup.game.player("random")}
    bots["casual"] = lineup.game.player("planner", weights={"noise": MISTAKES})
    nearest = nearest_skill(list(drawn_log(lineup, bots[skill], 8)))
    assert nearest.skills == ([] if skill == "no" else [skill]), str(nearest)


def test_the_interval_of_the_experts_lead_covers_the_truth():
    rng, covered = np.random.default_rng(1), 0
    for _ in range(400):
        games = [
            Likeness(
                choices_judged=n, like_regular=r, like_expert=r + rng.normal(0, 0.05), slip_rate=0
            )
            for n, r in zip(rng.integers(40, 80, 5), rng.uniform(0.2, 0.6, 5), strict=True)
        ]
        covered += "expert" in (skills := nearest_skill(games).skills) and len(skills) > 1
    assert 0.91 <= covered / 400 <= 0.98
    assert "That takes at least two games" in str(nearest_skill(games[:1]))


def test_hundreds_of_moves_are_chosen_in_steps_or_by_a_part():
    cities = ["Zürich", *(f"A{number}" for number in range(1, 30))]
    steps = [("claim", city, f"with {n} red") for city in cities for n in range(9)]
    options = [Option(move, one) for move, one in enumerate([("pass",), *steps])]
    assert [entry.text for entry in entries(options)] == ["pass", "claim … (270 ways)"]
    for wanted in random.Random(1).sample(options, 20):
        left = options
        for _ in range(3):
            (left,) = [entry.options for entry in entries(left) if wanted in entry.options]
        assert left == [wanted]
    assert [o.text for o in matching(options, "ZURI 3")] == ["claim Zürich with 3 red"]
    assert {option.steps[1] for option in matching(options, "a1")} == {"A1"}
    assert matching([one for one in options if "A1" not in one.steps], "a1") == []
    cells = [Option(0, ("x(1,1)",)), Option(1, ("x(0,1)",)), Option(2, ("x(1,0)",))]
    assert [matching(cells, typed) for typed in ("1,1", "0 1", "0,0")] == [
        cells[:1],
        cells[1:2],
        [],
    ]
    assert matching(options, "blue") == matching(options, "z") == matching(options, "…") == []
