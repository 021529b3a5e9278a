"""Who has seen what."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from balance import engine
from balance.engine import Stream, kernel, make_move
from balance.engine.authoring.chance import start
from balance.engine.authoring.default_narrator import narrator_for
from balance.engine.checking.conformance import ConformanceError, check_game
from balance.games.templates import draft
from balance.learning.network.numbers import seen_numbers, values_of
from tests.engine.courtiers import BARON, GAME, GUARD, KING, PLAY, PRIEST, PRINCE, chances_taken
from tests.helpers import new_match

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")


def after_a_priest():
    """The first seat has seen that the second holds the King. The third holds a Baron."""
    match = new_match(GAME, 3)
    state = match.state
    state.hand, state.deck, state.spare = 0, 0, 0
    state.hand[0, [GUARD, PRIEST]] = state.hand[1, KING] = state.hand[2, BARON] = 1
    state.deck[GUARD], state.spare[PRINCE] = 2, 1
    match.play(make_move(0, PLAY.detail(PRIEST, 1)))
    return match


def known(state):
    return [tuple(place) for place in np.argwhere(state.seen).tolist()]


def redeals(match, seat, count):
    for number in range(count):
        twin, stream = match.state.copy(), Stream()
        start(stream, 1, number, 0)
        match.game.redeal(twin, match.rules, seat, stream)
        yield twin


def test_a_redeal_keeps_the_card_that_was_seen_and_draws_the_rest_fairly():
    match, beside_it = after_a_priest(), Counter()
    for twin in redeals(match, 0, 400):
        assert (twin.hand[1, KING], twin.hand[1].sum(), known(twin)) == (1, 2, [(0, 1, KING)])
        beside_it[twin.hand[1].argmax()] += 1
    assert beside_it == pytest.approx({GUARD: 200, BARON: 100, PRINCE: 100}, abs=30)
    others = list(redeals(match, 2, 30))
    assert {twin.hand[1, KING] for twin in others} == {0, 1}
    assert not any(twin.seen.any() for twin in others)


def test_a_person_is_shown_the_card_that_their_seat_has_seen():
    match = after_a_priest()
    views = [narrator_for(GAME, match.setup).position(match.state, seat) for seat in (0, 2)]
    assert "Seat 2: score 0; hand 2 cards face down (you have seen 1 King)" in " ".join(views[0])
    assert "King" not in " ".join(views[1])


def test_memory_follows_the_cards():
    state = after_a_priest().state
    engine.play_card(state.hand, state.seen, 1, GUARD)
    engine.swap_hands(state.hand, state.seen, 1, 2)
    assert known(state) == [(0, 2, KING), (1, 2, KING), (2, 1, BARON)]
    state.hand[2, KING] += 1
    engine.show_card(state.seen, 2, 0, KING)  # perhaps the same one
    engine.play_card(state.hand, state.seen, 2, KING)  # perhaps that one too
    assert known(state) == [(2, 1, BARON)]
    engine.forget_hand(state.seen, 1)
    assert known(state) == []


def test_a_seat_and_its_learned_bot_see_its_own_memory_with_seats_counted_from_it():
    state = (match := new_match(GAME, 3)).state
    engine.show_hand(state.hand, state.seen, 0, 2)
    assert not match.seen_by(1)["seen"].any()
    assert match.seen_by(2)["seen"].tolist() == [[0] * 8, list(state.hand[0]), [0] * 8]
    number = seen_numbers(GAME, 3, 2)[f"seen[1, {state.hand[0].argmax()}]"]
    assert values_of(number, state.raw.view(np.uint64)[np.newaxis], 3, 2) == state.hand[0].max()


def test_a_drafter_knows_each_hand_that_it_has_passed_on():
    match = new_match(draft.GAME, 4)
    for passes in (1, 2, 3, 3, 3, 0):
        for _ in range(4):
            match.play(match.legal_moves()[-1])
        for seat, step in np.ndindex(4, 4):
            owner = (seat + step) % 4
            wanted = match.state.hand[owner] * (0 < step <= passes)
            assert np.array_equal(match.state.seen[seat, owner], wanted)


apply_properly = GAME.apply


@kernel
def keeps_a_false_memory(state, rules, move, luck):
    apply_properly(state, rules, move, luck)
    engine.show_card(state.seen, 0, 1, KING)


def test_the_checks_refuse_a_false_memory():
    with pytest.raises(ConformanceError, match="remembers a card that is not in that hand"):
        check_game(replace(GAME, apply=keeps_a_false_memory), deals=1, search=False)


def test_search_names_a_card_that_it_has_seen():
    taken = chances_taken(["search"] * 2, 300)
    assert len(taken) > 30
    assert np.mean(taken) > 0.95
