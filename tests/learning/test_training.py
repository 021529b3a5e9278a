"""Trainings that are small and seeded: what they reach, and that they can be repeated."""

import io
import json
import shutil
from contextlib import suppress
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balance import InputError
from balance.engine import WHOLE_WIN, Stream
from balance.engine.playing.base import simulator_for
from balance.games import find_game
from balance.learning import teaching
from balance.learning.curriculum import self_play
from balance.learning.network.model_file import model_bytes, read_model
from balance.learning.settings import LearnSpec
from balance.learning.training.contests import learned_player
from balance.learning.training.growing import blank_model
from balance.runs.progress import Progress
from examples import pig
from tests.helpers import new_match, play, python
from tests.learning import kuhn
from tests.questions import urn

DRAFT = find_game("draft")


def train(game, players, effort, *, jobs=2, seed=1, progress=None, cells=({},), **settings):
    rules = [new_match(game, players, **cell).rules for cell in cells]
    curriculum = self_play(game, rules, LearnSpec(effort=effort, **settings), seed)
    return teaching.trained_model(curriculum, jobs, progress or Progress())


@pytest.fixture
def new_model_cache(monkeypatch, tmp_path):
    """Each call empties the cache of models. Compiled code stays."""

    def empty():
        shutil.rmtree(tmp_path / "models", ignore_errors=True)

    monkeypatch.setattr("balance.learning.model_cache.cache_folder", lambda: tmp_path / "loops")
    return empty


class Listener(Progress):
    def __init__(self, stop_at=2.0):
        self.notices, self.stop_at, self.shares = [], stop_at, []

    def notice(self, text):
        self.notices.append(text)

    def trained(self, games, done):
        self.shares.append(done)
        if done > self.stop_at:
            raise KeyboardInterrupt


def test_the_seed_alone_decides_the_model(new_model_cache):
    first = train(DRAFT, 2, 0.001, jobs=1)
    new_model_cache()
    assert model_bytes(train(DRAFT, 2, 0.001, jobs=3)) == model_bytes(first)
    assert not np.array_equal(
        train(DRAFT, 2, 0.001, seed=2).weights["to_query"], first.weights["to_query"]
    )


def test_an_interrupted_training_goes_on_to_the_same_model(new_model_cache):
    whole = train(DRAFT, 2, 0.001)
    new_model_cache()
    with pytest.raises(KeyboardInterrupt):
        train(DRAFT, 2, 0.001, progress=Listener(stop_at=0.45))
    heard = Listener()
    assert train(DRAFT, 2, 0.001, progress=heard).digest == whole.digest
    assert "Going on from checkpoint 4 of 10." in heard.notices
    assert min(heard.shares) == 0.4
    again = Listener()
    assert train(DRAFT, 2, 0.001, progress=again).digest == whole.digest
    assert not again.shares


def test_a_checkpoint_that_is_surely_worse_is_not_kept(new_model_cache, monkeypatch):
    stages, real = [], teaching.train_stage

    def spoiling_the_end(trainer, model, course, stage, tell):
        model, games = real(trainer, model, course, stage, tell)
        if stage == 9:
            model = replace(
                model, weights={**model.weights, "to_query": -model.weights["to_query"]}
            )
        stages.append(model)
        return model, games

    monkeypatch.setattr(teaching, "train_stage", spoiling_the_end)
    model = train(DRAFT, 2, 0.004, unadvised=True)
    assert [point.is_kept for point in model.training.curve[-2:]] == [True, False]
    assert np.array_equal(model.weights["to_query"], stages[8].weights["to_query"])


@pytest.mark.calibration
def test_without_advice_it_passes_the_scripted_bot_in_pig(new_model_cache):
    learned = learned_player(pig.GAME, train(pig.GAME, 2, 0.25, unadvised=True))
    first = play(pig.GAME, [learned, "planner"], 20_000).seats["win"][:, 0]
    second = play(pig.GAME, ["planner", learned], 20_000).seats["win"][:, 1]
    assert np.mean([first, second]) / WHOLE_WIN > 0.51


@pytest.mark.slow
def test_without_advice_it_nears_the_best_play_in_a_cooperative_game(new_model_cache):
    """A quarter of the usual training."""
    game = find_game("co-op")
    learned = learned_player(game, train(game, 4, 0.25, unadvised=True))
    own, best, aimless = (
        play(game, [bot] * 4, 100_000).seats["win"].mean() / WHOLE_WIN
        for bot in (learned, "fullest", "random")
    )
    assert own > aimless + (best - aimless) / 3


def test_one_model_adapts_to_each_cell(new_model_cache):
    """The sure points are worth taking above 3.5, and nothing but the rules shows them."""
    game = replace(urn.RANKED, outcome=urn.OUTCOMES["payoff"])
    model = train(game, 2, 0.3, cells=[{"sure": 2}, {"sure": 5}], unadvised=True)
    bots = [learned_player(game, model)] * 2
    poor, rich = (play(game, bots, 2000, sure=sure, traced=True) for sure in (2, 5))
    assert poor.moves == [urn.DIE] * 2
    assert rich.moves == [urn.SURE] * 2


def kuhn_policy(model):
    """By (card, bidding), the chance of a bet."""
    simulator, match = simulator_for(kuhn.GAME, ["learned"]), new_match(kuhn.GAME, 2)
    bot, policy = simulator.bot_record(learned_player(kuhn.GAME, model), match.rules), {}
    for card, (bidding, seat) in product(range(3), ((0b1, 0), (0b10, 1), (0b11, 1), (0b101, 0))):
        state, mind, piles = match.state, simulator.mind_layout(), np.roll(np.eye(3), -card, 0)
        state.seat, state.bidding = seat, bidding
        state.hand[seat], state.hand[1 - seat], state.deck = piles
        with np.errstate(over="ignore"):
            simulator.decide(state, match.rules, bot, mind, Stream(), np.zeros(2, int))
        policy[card, bidding] = mind.learner.odds[kuhn.BET] / mind.learner.all_odds
    return policy


def kuhn_value(policies, cards, bidding=1):
    """To the first seat."""
    higher = 1 if cards[0] > cards[1] else -1
    ends = {0b100: higher, 0b110: 1, 0b111: 2 * higher, 0b1010: -1, 0b1011: 2 * higher}
    if bidding in ends:
        return ends[bidding]
    seat = (bidding.bit_length() - 1) % 2
    bet = policies[seat][cards[seat], bidding]
    passed, raised = (kuhn_value(policies, cards, 2 * bidding + move) for move in (0, 1))
    return (1 - bet) * passed + bet * raised


def kuhn_exploitability(policy):
    """What the best of all pure strategies gains, summed over the seats."""
    total = 0.0
    for seat, biddings in ((0, (0b1, 0b101)), (1, (0b10, 0b11))):
        values = []
        for bets in product((0, 1), repeat=6):
            own = dict(zip(product(range(3), biddings), bets, strict=True))
            pair = (policy, own) if seat else (own, policy)
            value = np.mean([kuhn_value(pair, cards) for cards in permutations(range(3), 2)])
            values.append(-value if seat else value)
        total += max(values)
    return total


def test_the_best_response_finds_no_gain_against_kuhns_equilibrium():
    bets = {0b1: (0, 0, 0), 0b101: (0, 1 / 3, 1), 0b10: (1 / 3, 0, 1), 0b11: (0, 1 / 3, 1)}
    policy = {(card, bidding): bets[bidding][card] for card, bidding in product(range(3), bets)}
    assert kuhn_exploitability(policy) == pytest.approx(0, abs=1e-12)
    assert kuhn_exploitability(dict.fromkeys(policy, 0.5)) == pytest.approx(11 / 12)


@pytest.mark.parametrize("seed", [1, pytest.param(2, marks=pytest.mark.calibration)])
def test_in_kuhn_poker_it_mixes_its_choices_nearly_as_theory_says(new_model_cache, seed):
    assert kuhn_exploitability(kuhn_policy(train(kuhn.GAME, 2, 0.4, seed=seed))) < 0.05


@pytest.mark.slow
def test_another_processor_and_compiler_train_the_same_model(new_model_cache, tmp_path):
    """A generic processor has no wide vectors, and no fused multiply-add."""
    code = "from tests.learning.test_training import *; print(train(kuhn.GAME, 2, 0.02).digest)"
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "BALANCE_COMPILER": "stock"}
    done = python("-c", code, BALANCE_CACHE_DIR=str(tmp_path / "other"), **plain)
    assert done.stdout.strip() == train(kuhn.GAME, 2, 0.02).digest


@pytest.fixture(scope="module")
def content():
    return model_bytes(train(DRAFT, 2, 0.001))


def rewritten(content, change):
    with np.load(io.BytesIO(content)) as stored:
        arrays = dict(stored)
    about = json.loads(arrays["about"].tobytes())
    change(about, arrays)
    arrays["about"] = np.frombuffer(json.dumps(about).encode(), np.uint8)
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def test_a_model_is_read_back_whole(content):
    assert model_bytes(read_model(rewritten(content, lambda *_: None), DRAFT)) == content


@given(st.data())
def test_a_damaged_model_is_refused_or_unharmed(content, data):
    place = data.draw(
        st.integers(0, len(content) - 1) | st.integers(len(content) - 500, len(content) - 1)
    )
    rest = data.draw(st.sampled_from([b"", content[place + 1 :]]))
    damaged = content[:place] + bytes([content[place] ^ data.draw(st.integers(1, 255))]) + rest
    with suppress(InputError):  # a zip file has bytes that mean nothing
        assert read_model(damaged, DRAFT).digest == read_model(content, DRAFT).digest


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda about, arrays: arrays.update(moves=arrays["moves"] + 1), "damaged"),
        (lambda about, arrays: arrays.update(to_query=np.array([print], object)), "damaged"),
        (lambda about, arrays: arrays.pop("position"), "damaged"),
        (lambda about, arrays: about["inputs"]["position"].pop(), "damaged"),
        (lambda about, arrays: about.update(format=2), "later version of balance"),
    ],
)
def test_an_altered_model_is_refused(content, change, message):
    with pytest.raises(InputError, match=message):
        read_model(rewritten(content, change), DRAFT)


def test_a_model_with_a_fitting_digest_is_still_checked(content):
    model = read_model(content, DRAFT)
    for name, weights in (
        ("to_query", np.full_like(model.weights["to_query"], np.nan)),
        ("position", model.weights["position"][:-1]),
    ):
        with pytest.raises(InputError, match="damaged"):
            read_model(model_bytes(replace(model, weights={**model.weights, name: weights})), DRAFT)


def test_a_model_for_another_game_is_refused(content):
    with pytest.raises(InputError, match="a model for draft, not for duel"):
        read_model(content, find_game("duel"))
    with pytest.raises(InputError, match="version 1 of draft, and this is version 2"):
        read_model(content, replace(DRAFT, version=2))


def test_a_game_may_add_features_but_not_change_those_that_a_model_knows():
    def with_features(*names):
        return replace(DRAFT, features=replace(DRAFT.features, move=names))

    content = model_bytes(blank_model(with_features("price", "gain"), True, 1))
    assert read_model(content, with_features("price", "gain", "risk")).game == "draft"
    for names in (["price"], ["gain", "price"], ["price", "risk", "gain"], []):
        with pytest.raises(InputError, match="other features"):
            read_model(content, with_features(*names))
