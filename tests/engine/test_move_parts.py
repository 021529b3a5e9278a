"""Moves with named parts."""

import re
from dataclasses import replace
from itertools import product

import pytest

from balance import engine
from balance.engine import NOTHING, SEAT, Notes, Parts, make_move
from balance.engine.authoring.move_parts import parts_in_words
from balance.engine.authoring.story import tell
from balance.engine.checking.conformance import check_game
from balance.learning.network.choosing import learner_layouts
from balance.learning.network.inputs import Input, Inputs
from balance.learning.network.noting import fill_glossary, note_move_kernel
from balance.learning.network.numbers import EXACT_MOVE
from balance.learning.network.parts import part_inputs
from tests.engine.courtiers import GAME, GUARD, KING, PLAY, PRIEST
from tests.helpers import ROOT, new_match

CARDS = GAME.takes["play"]
BID = Parts(coins=range(1, 17), side=("left", "right"), target=SEAT, card=CARDS)


def test_every_value_is_packed_and_comes_back():
    for values in product((NOTHING, 1, 16), (NOTHING, 0, 1), (NOTHING, 0, 7), (NOTHING, 0, 7)):
        assert BID.of(make_move(29, BID.detail(*values))) == values
    assert BID.of(make_move(0, BID.detail(3, card=2))) == (3, NOTHING, NOTHING, 2)
    for values in ((17,), (-2,), (1, 2), (1, 1, 1, 1, 0)):
        with pytest.raises(IndexError, match="outside the values"):
            BID.detail(*values)


def test_words_and_components_follow_from_the_parts():
    game = replace(GAME, move_kinds=("play", "bid", "pass"), parts={"play": PLAY, "bid": BID})
    game, rules = replace(game, details={"bid": CARDS}), new_match(GAME, 3).rules
    bid = make_move(1, BID.detail(16, 1, card=KING))
    words = [parts_in_words(game, None, rules, move) for move in (bid, 2)]
    assert words == [[("coins", "16"), ("side", "right"), ("card", "King")], []]
    guess = make_move(0, PLAY.detail(GUARD, 1, KING))
    assert parts_in_words(game, None, rules, guess)[1] == ("target", "seat 2")
    found = [game.component_of(None, rules, move, n) for move in (bid, guess) for n in (0, 1)]
    assert found == [KING, NOTHING, GUARD, NOTHING]


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: Parts(coins=5), "the part coins must be a class of Components, SEAT, a range"),
        (lambda: Parts(coins=range(-1, 3)), "without negative numbers"),
        (lambda: Parts(x=range(9000), y=range(9000)), "need 28 bits, and a move has 26"),
        (lambda: replace(GAME, parts={"pay": PLAY}), "Did you mean 'play'"),
        (lambda: replace(GAME, parts={"play": Parts(to=SEAT)}), "needs a part from Cards"),
        (lambda: engine.seen_in(engine.pile(CARDS)), 'per_seat=True, seen_by="owner"'),
    ],
)
def test_a_wrong_declaration_is_named(declare, message):
    with pytest.raises(ValueError, match=message):
        declare()


@pytest.mark.filterwarnings("ignore:overflow encountered")
def test_the_learned_bot_has_a_row_for_each_part_and_counts_seats_from_its_own():
    match, bot = new_match(GAME, 3), learner_layouts(GAME)[0]()
    on_the_left = make_move(0, PLAY.detail(PRIEST, 1))
    inputs = Inputs([*part_inputs(GAME), Input(EXACT_MOVE, (on_the_left,), None, ordered=False)])
    fill_glossary(bot.glossary, GAME, match.rules, inputs)
    wanted = [("play: card part", PRIEST), ("play: target part", 1), (EXACT_MOVE, on_the_left)]
    for seat in range(3):
        match.state.seat, notes = seat, Notes()
        move = make_move(0, PLAY.detail(PRIEST, (seat + 1) % 3))
        note_move_kernel(GAME)(match.state, match.rules, bot, None, move, notes)
        assert list(notes.rows[1 : notes.count]) == [inputs.row_of(*one) for one in wanted]


def test_the_example_is_short_and_keeps_the_contract():
    assert len((ROOT / "examples/courtiers.py").read_text().splitlines()) < 130
    assert check_game(GAME, deals=20).games > 200


def test_the_replay_names_card_target_and_guess():
    match = new_match(GAME, 2)
    match.state.hand[0] = 0
    match.state.hand[0, GUARD] = 2
    lines = tell(match, [make_move(0, PLAY.detail(GUARD, 1, KING))], ["a", "b"]).lines
    assert any(re.search("Seat 1 plays Guard.*seat 2.*King", line) for line in lines)
