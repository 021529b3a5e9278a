"""The network's kernels against slow, obvious twins."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from balance.engine import (
    Array,
    BaseRules,
    BaseState,
    Features,
    Game,
    Notes,
    Parameters,
    Record,
    Rows,
    below,
    end_game,
    feature,
    field,
    ints,
    kernel,
    nothing_hidden,
    per_seat,
    plain_pack,
    seat_number,
)
from balance.engine.bits import add_member, bit_set
from balance.engine.checking.conformance import ConformanceError, check_game
from balance.games import find_game
from balance.learning.network.choosing import learner_layouts
from balance.learning.network.layers import LOOK, MARGIN, ROW_TABLES, ROW_UNIT, Net
from balance.learning.network.numbers import FLOAT_UNIT, OWN_SEAT
from balance.learning.network.seeing import look
from balance.learning.training.compiled import CompiledTrainer
from balance.learning.training.growing import blank_model
from balance.learning.training.slopes import SLOPE_UNIT
from balance.learning.training.stages import Course, survey
from balance.learning.training.trainer import Lesson, fixtures_for
from tests.helpers import new_match, play


class Corner(Record):
    depth: int = field("i2")


class Odds(BaseState):
    """One field of every sort."""

    debt: int
    fortune: int = field("i8")
    small: Array = field("i1", 3)
    is_raining: bool
    luck: float
    tide: Array = field("f4", 2)
    visited: Array = bit_set(70)
    owner: Array = seat_number(ints(2))
    purse: Array = per_seat(field("u2", 3))
    corners: Rows[Corner] = field(Corner, 2)


@kernel
def deal_odds(state, rules, luck):
    state.rounds, state.owner[:] = 1, -1


@kernel
def three_moves(state, rules, moves):
    moves[0], moves[1], moves[2] = 0, 1, 1 | 5 << 5
    return 3


@kernel
def stir(state, rules, move, luck):
    state.debt -= below(luck[0], 700)
    state.fortune += below(luck[0], 5) << 34
    state.small[below(luck[0], 3)] = below(luck[0], 9) - 4
    state.is_raining = below(luck[0], 2) == 1
    state.luck, state.tide[move & 1] = below(luck[0], 20) / 8 - 1, below(luck[0], 9) / -4
    add_member(state.visited, 60 + below(luck[0], 8))
    state.owner[move & 1] = state.seat
    state.purse[state.seat] += 300 * (move & 1)
    state.corners[move & 1].depth -= 1
    state.score[state.seat] += below(luck[0], 3) + (move >> 5)
    state.turns += 1
    state.seat = state.turns % rules.players
    if state.turns == 12:
        end_game(state, 0)


@kernel
def note_detail(state, rules, bot, mind, move, notes):
    feature(notes, 0, (move >> 5) - state.turns)


ODDS = Game(
    name="odds",
    title="Odds",
    players=(2, 3),
    parameters=Parameters,
    pack=plain_pack(BaseRules),
    state=Odds,
    endings=("time",),
    move_kinds=("rest", "work"),
    most_legal_moves=3,
    setup=deal_odds,
    legal_moves=three_moves,
    apply=stir,
    redeal=nothing_hidden,
    features=Features(move=("detail",), of_move=note_detail),
)


def random_model(game, players, is_advised=True):
    """A trainer, and a model with an input for all that varies, and random weights."""
    rules = new_match(game, players).rules
    lesson = Lesson(rules, [game.player(game.default_bot)] * players)
    trainer = CompiledTrainer(game, [lesson], ThreadPoolExecutor(1), 1)
    model = survey(trainer, blank_model(game, is_advised, 1), Course(1, 0, False), 0).model
    rng, weights = np.random.default_rng(3), dict(model.weights)
    for name in sorted(weights.keys() - ROW_TABLES):
        weights[name] = rng.normal(0, 0.12, weights[name].shape).astype(np.float32)
    return trainer, replace(model, weights=weights)


def rows_by_hand(match, inputs):
    seat = match.state.seat
    rows = [inputs.row_of(OWN_SEAT, seat)]
    for name, values in match.seen_by(seat).items():
        if values.dtype.kind == "f":
            values = np.trunc(values * FLOAT_UNIT)
        if name == "visited":
            values = np.array([[int(word) >> bit & 1 for bit in range(64)] for word in values])
        for index in np.ndindex(values.shape):
            label = f"{name}{list(index)}" if index else name
            if one := inputs.by_name.get(label):
                rows.append(inputs.first_row[label] + one.level_of(int(values[index])))
    return rows


@pytest.mark.parametrize(
    ("game", "players"), [(ODDS, 3), (find_game("draft"), 3)], ids=["odds", "draft"]
)
def test_the_running_sum_is_that_of_the_seats_observation(game, players):
    _, model = random_model(game, players)
    match, net, (layout, mind) = new_match(game, players, 7), Net(), learner_layouts(game)
    learner, minds, rng = layout(), Rows(mind, players), np.random.default_rng(1)
    model.fill_net(net)
    model.fill_learner(learner, game, match.rules)
    while not match.state.over:
        seat = match.state.seat
        seen = look(match.state, players, seat, learner.viewpoint, net, minds[seat].memory)
        rows = rows_by_hand(match, model.inputs["position"])
        assert seen.tolist() == model.weights["position"][rows].sum(axis=0).tolist()
        match.play(int(rng.choice(match.legal_moves())))


def test_every_sort_of_field_becomes_an_input():
    inputs = random_model(ODDS, 3)[1].inputs["position"].by_name
    names = "debt fortune small[2] is_raining luck tide[1] owner[0] purse[2] corners.depth[1]"
    assert {*names.split(), "visited[0, 63]", "visited[1, 0]"} <= inputs.keys()
    assert inputs["debt"].marks[0] < -3000
    assert inputs["fortune"].marks[-1] > 2**37
    assert not inputs["owner[0]"].ordered
    assert "visited[0, 3]" not in inputs


def test_the_check_passes_with_every_sort_of_field():
    """It compares compiled with interpreted play too."""
    assert check_game(ODDS, 2, search=False, model=random_model(ODDS, 3)[1]).games


def objective(weights, tape, targets, teaching, gains=None):
    """In floats, from the tape's rows alone: what the slopes should be the gradient of."""
    held, total, found = {}, 0.0, []
    for number in range(1, tape.count + 1):
        decision, last = tape.decisions[number], tape.decisions[number - 1]
        seen = held.setdefault(decision.seat, np.zeros(weights["position"].shape[1]))
        for old, new in tape.changes[last.changes_end : decision.changes_end].tolist():
            seen += weights["position"][new] - weights["position"][old]

        def summed(table, notes):
            return weights[table][np.array(notes.rows[: notes.count])].sum(axis=0)

        wide = np.maximum(seen + summed("position", decision.thought.position_notes), 0)
        advice = np.maximum(summed("moves", decision.thought.advice_notes), 0)
        middle = np.append(wide, 1) @ weights["to_middle"] + advice @ weights["from_advice"]
        middle = np.append(np.maximum(middle, 0), 1)
        options = tape.options[last.options_end : decision.options_end]
        looks = sum(
            (o.surprise * np.maximum(summed("moves", o.notes), 0) for o in options), np.zeros(LOOK)
        )
        errors = targets[decision.seat] - middle @ weights["to_values"]
        found.append((errors[0] + teaching.margin_weight * errors[MARGIN]) / teaching.typical_gain)
        gain = found[-1] if gains is None else gains[number - 1]
        total += gain * looks @ (middle @ weights["to_query"])
        total -= teaching.value_weight / 2 * errors @ errors
    return total, found


def test_the_slopes_are_the_gradient_of_a_plain_objective():
    game = find_game("draft")
    trainer, model = random_model(game, 2)
    trainer.seat(model, 5)
    desk, fixtures = trainer._desks[0], fixtures_for(1)
    teaching = desk.teaching
    teaching.patience, teaching.value_weight, teaching.margin_weight = 1.0, 2.0, 0.5
    teaching.typical_gain, teaching.typical_margin, fixtures["learners"] = 5.0, 3.0, 0b11
    trainer.play(fixtures, teaching)
    targets = np.array(desk.scratch.targets)  # with a patience of 1 they stay the result
    assert targets[:2, 0].round(4).tolist() == fixtures["wins"][0, :2].tolist()
    weights = {
        n: w / ROW_UNIT if n in ROW_TABLES else w.astype(float) for n, w in model.weights.items()
    }
    for name in ROW_TABLES:  # a sum of exactly 0 lies on the kink, and counts as silent
        weights[name][1:] -= 1e-7
    _, gains = objective(weights, desk.tape, targets, teaching)
    rng = np.random.default_rng(2)
    for name, values in weights.items():
        step = 1e-11 * rng.normal(size=values.shape)
        step[0] *= name not in ROW_TABLES
        up, down = (
            objective({**weights, name: values + sign * step}, desk.tape, targets, teaching, gains)[
                0
            ]
            for sign in (1, -1)
        )
        slopes = np.array(desk.slopes[name])[: len(values)] / SLOPE_UNIT
        assert (slopes * step).sum() * 1e11 == pytest.approx((up - down) / 2e-11, rel=0.02), name


def test_an_untrained_bot_follows_the_advice_and_keeps_its_bans():
    game = find_game("deck-builder")
    model = blank_model(game, True, 1)
    learned = replace(game.player("learned"), model=model)
    banned = replace(game.player("learned", "shy", ["cards.Smith"]), model=model)
    smith = list(new_match(game, 2).setup.members["cards"]).index("Smith")
    taken = [
        play(game, [bot] * 2, 200).tallies["cards_taken"][:, smith, 0].sum()
        for bot in (learned, banned)
    ]
    assert taken[0] > 50
    assert taken[1] == 0
    against = play(game, [learned, "curious"], 4000).seats["win"][:, 0].mean()
    assert against == pytest.approx(
        play(game, ["curious"] * 2, 4000).seats["win"][:, 0].mean(), rel=0.08
    )


class Secret(BaseState):
    coin: int


@kernel
def toss(state, rules, luck):
    state.rounds, state.coin = 1, below(luck[0], 2)


@kernel
def heads_or_tails(state, rules, moves):
    moves[0], moves[1] = 0, 1
    return 2


@kernel
def guess(state, rules, move, luck):
    state.score[state.seat] = move == state.coin
    state.turns += 1
    state.seat = state.turns % 2
    state.coin = below(luck[0], 2)
    if state.turns == 2:
        end_game(state, 0)


@kernel
def toss_again(state, rules, seat, stream):
    state.coin = below(stream, 2)


@kernel
def peek(state, rules, bot, mind, move, notes):
    feature(notes, 0, 20 * (move == state.coin))


GUESSING = replace(
    ODDS,
    players=(2, 2),
    state=Secret,
    setup=toss,
    legal_moves=heads_or_tails,
    apply=guess,
    redeal=toss_again,
    features=Features(),
)


def test_a_secret_that_only_the_redeal_knows_stays_unseen():
    _, model = random_model(GUESSING, 2)
    assert "coin" in model.inputs["position"].by_name
    assert check_game(GUESSING, 200, search=False, model=model).games


def test_a_feature_that_peeks_fails_the_check():
    game = replace(GUESSING, features=Features(move=("is right",), of_move=peek))
    with pytest.raises(ConformanceError, match="reads something hidden"):
        check_game(game, 200, search=False, model=random_model(game, 2)[1])


def test_a_feature_is_cut_to_its_range_and_needs_a_known_number():
    notes = Notes()
    for value in (-99, -16, 2.9, 2, 31, 1e30):
        feature(notes, 1, value)
    rows = notes.rows[: notes.count].tolist()
    assert rows[::2] == rows[1::2]
    assert np.diff(rows[::2]).tolist() == [18, 29]
    with pytest.raises(IndexError, match="feature's number"):
        feature(notes, -1, 0)
