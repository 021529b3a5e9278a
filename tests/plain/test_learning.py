"""The learned bot in plain games: what it reads, and that it learns from that."""

from dataclasses import dataclass
from pathlib import Path

import pytest

import balance
from balance.learning.network.numbers import FLOAT_UNIT
from balance.learning.shown.practice import _foresight
from balance.learning.shown.things import Reader, frozen
from balance.learning.shown.trainer import ShownTrainer
from tests.helpers import estimate


class Player:
    def __init__(self, seat):
        self.seat, self.hand = seat, ["a secret"]


@dataclass(frozen=True)
class Bid:
    coins: int


def read(thing, seat=1, players=3):
    reader = Reader(seat, players, {"cards": {"Mill": {"cost": 4, "colour": "red"}}})
    return {name: value for name, value, _ in reader.numbers("x", frozen(thing))}


def test_a_list_by_seat_starts_at_the_readers_own():
    found = read([10, 20, 30])
    assert [found[f"x[{place}]"] / FLOAT_UNIT for place in range(3)] == [20, 30, 10]


def test_an_object_shows_its_seat_and_none_of_its_secrets():
    assert read(Player(0)) == {"x is seat +2": 1}
    assert read(object()) == {}


def test_a_row_shows_its_cells_and_a_hand_its_counts():
    assert read("Mill") == {"x is Mill": 1, "x.cost": 4 * FLOAT_UNIT, "x.colour is red": 1}
    hand = read(["Mill", "Inn", "Mill", "Mill"])
    assert (hand["x has Mill"], hand["x has Inn"], hand["x: length"]) == (3, 1, 4)
    assert read(Bid(7)) == {"x.coins": 7 * FLOAT_UNIT}


def test_each_part_of_an_option_is_read():
    option = frozen(("Inn", Player(2), None))
    names = {name for name, _, _ in Reader(1, 3, {}).of_option("play", option)}
    assert {"play, part 1 is Inn", "play, part 2 is seat +1", "play, part 3 is None"} < names


@pytest.fixture
def _in_small_steps(monkeypatch):
    """A short training needs more rounds, and shorter surveys, than its share of a whole one."""
    monkeypatch.setattr(ShownTrainer, "round_decisions", 256)
    monkeypatch.setattr(ShownTrainer, "survey_moves", 300)
    monkeypatch.setattr(ShownTrainer, "warm_up_rounds", 4)


@pytest.fixture
def guessing(script):
    """Each seat scores by naming who has the coin, which it sees, and a die, which it does not."""
    body = """
        scores = []
        for seat in game.seats:
            holder, die = game.rng.choice(game.seats), game.rng.choice("ab")
            sees = {"coins": [int(other == holder) for other in game.seats]}
            options = [(face, other) for face in "ab" for other in game.seats]
            face, named = game.choose(seat, "name", options, sees)
            game.note(seat, found=named == holder, guessed=face == die)
            scores.append((named == holder) + (face == die))
        return scores
    """
    return script(body, declared="players=3")


@pytest.mark.slow
@pytest.mark.usefixtures("_in_small_steps")
def test_it_learns_what_is_shown_and_no_more_on_any_number_of_cores(guessing, monkeypatch):
    models = []
    for jobs in (1, 2):
        how = {"games": 300, "learn": {"effort": 0.01}, "jobs": jobs, "report": False}
        cache = Path(f"cache-{jobs}/loops").absolute
        monkeypatch.setattr("balance.learning.model_cache.cache_folder", cache)
        results = balance.learn(guessing, out=f"on-{jobs}", **how)
        models.append(Path(f"on-{jobs}/learned.npz").read_bytes())
    assert models[0] == models[1]
    assert estimate(results, "found", variant="baseline").low > 0.9
    guessed = estimate(results, "guessed", variant="baseline")
    assert guessed.low - 0.01 < 0.5 < guessed.high + 0.01
    assert len(results.replay(1).chances) > 0


def test_foresight_is_the_share_of_the_results_that_the_guesses_explain():
    wins = [0.0, 1.0] * 4
    assert _foresight(list(zip(wins, wins, strict=True))) == 1
    assert _foresight([(0.25 + win / 2, win) for win in wins]) == 0.75
    assert _foresight([(1 - win, win) for win in wins]) == _foresight([(0.3, 1.0)]) == 0


@pytest.mark.calibration
def test_kuhn_poker_nears_its_value():
    how = {"games": 100_000, "learn": {"effort": 0.2}, "report": False}
    results = balance.learn("openspiel:kuhn_poker", **how)
    value = estimate(results, "seat_score", "1", "baseline").estimate
    assert value == pytest.approx(-1 / 18, abs=0.02)
