"""What the engine derives from a state's declarations."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from balance.engine import (
    Array,
    BaseState,
    Components,
    Stream,
    kernel,
    make_move,
    pile,
    seat_number,
)
from balance.engine.authoring.chance import start
from balance.engine.authoring.contract import nothing_hidden
from balance.engine.authoring.observation import observation
from balance.engine.authoring.piles import with_piles_redealt
from balance.engine.authoring.story import tell
from balance.engine.checking.conformance import ConformanceError, check_game
from balance.games.templates import deck_builder, draft
from balance.games.templates.draft.rules import BUY, SELL
from tests.helpers import new_match, play

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")


class Suits(Components, names=("red", "green", "blue")):
    pass


class Hands(BaseState):
    hand: Array = pile(Suits, per_seat=True, seen_by="owner")
    dealer: int = seat_number()


class HandsAndDeck(Hands):
    deck: Array = pile(Suits, seen_by="nobody")


def redeals(redeal, state, rules, seat, count):
    for number in range(count):
        twin, stream = state.copy(), Stream()
        start(stream, 1, number, 0)
        redeal(twin, rules, seat, stream)
        yield twin


@pytest.mark.parametrize("seat", range(3))
@pytest.mark.parametrize("layout", [Hands, HandsAndDeck])
def test_a_redeal_makes_every_unseen_arrangement_equally_likely(layout, seat):
    state, rules = layout(), new_match(draft.GAME, 3).rules
    state.hand[:3] = np.eye(3)
    if layout is HandsAndDeck:
        state.deck[seat] = 1
    found = Counter()
    for twin in redeals(with_piles_redealt(layout, nothing_hidden), state, rules, seat, 900):
        assert list(twin.hand[seat]) == list(state.hand[seat])
        assert list(twin.hand.sum(axis=1)[:3]) == [1, 1, 1]
        found[twin.hand.tobytes()] += 1
    arrangements = 6 if layout is HandsAndDeck else 2
    assert len(found) == arrangements
    assert max(found.values()) < 1.3 * 900 / arrangements


def test_personal_cards_stay_with_their_seat():
    match = new_match(deck_builder.GAME, 2)
    state = match.state
    state.deck[1, 2] = 3  # only the second seat owns gold
    twins = list(redeals(deck_builder.GAME.redeal, state, match.rules, 0, 30))
    for twin in twins:
        assert np.array_equal(twin.deck + twin.hand, state.deck + state.hand)
        assert np.array_equal(twin.hand[0], state.hand[0])
    assert len({twin.hand[1, 2] for twin in twins}) > 1


def test_a_seat_sees_its_own_cards_and_counts_seats_from_itself():
    state = HandsAndDeck()
    state.hand[:3] = [[2, 0, 0], [0, 1, 0], [1, 1, 1]]
    state.deck[:], state.score[:3], state.dealer, state.turns = [0, 0, 4], [5, 6, 7], 0, 9
    seen = {name: values.tolist() for name, values in observation(state, 3, 1).items()}
    assert seen == {
        "seat": 2,
        "rounds": 0,
        "score": [6, 7, 5],
        "out": [0, 0, 0],
        "hand": [0, 1, 0],
        "hand.size": [1, 3, 2],
        "dealer": 2,
        "deck.size": 4,
        "unseen suits": [3, 1, 5],
    }


def test_only_a_pile_for_each_seat_has_an_owner():
    with pytest.raises(ValueError, match="has no owner"):
        pile(Suits, seen_by="owner")


apply_draft = draft.GAME.apply


@kernel
def loses_a_card(state, rules, move, luck):
    apply_draft(state, rules, move, luck)
    state.sold[1] = 0


@kernel
def overdraws(state, rules, move, luck):
    apply_draft(state, rules, move, luck)
    state.sold[0] -= 1
    state.town[0, 0] += 1


@pytest.mark.parametrize(
    ("apply", "message"),
    [(loses_a_card, "began with 10 of the cards 'Mill', and now has 9"), (overdraws, "negative")],
)
def test_a_card_that_is_lost_is_named(apply, message):
    with pytest.raises(ConformanceError, match=message):
        check_game(replace(draft.GAME, apply=apply), deals=1, search=False)


def test_the_narration_names_cards_and_says_what_changed():
    match = new_match(draft.GAME, 2, hand_size=1, hands=1)
    match.state.hand[:2] = 0
    match.state.hand[0, 1] = match.state.hand[1, 3] = 1
    lines = tell(match, [make_move(BUY, 1), make_move(SELL, 3)], ["a", "b"]).lines
    assert [line.strip() for line in lines[lines.index("Round 1") + 1 :][:5]] == [
        "Seat 1 buys Mill.",
        "Seat 2 sells Palace.",
        "Table: sold gains 1 Palace.",
        "Seat 1: score 0 → 6; hand is empty; town gains 1 Mill; coins 7 → 5.",
        "Seat 2: score 0 → 4; hand is empty; coins 7 → 9.",
    ]


def test_the_tallies_equal_a_count_by_hand():
    offered, taken, takers, wins = Counter(), Counter(), Counter(), Counter()
    bots = ["planner", "random", "greedy"]
    for deal in range(12):
        batch = play(draft.GAME, bots, range(deal, deal + 1), traced=True)
        match = new_match(draft.GAME, 3, deal)
        for move in batch.moves:
            legal = match.legal_moves()
            offered.update(card for card in range(11) if make_move(BUY, card) in legal)
            taken.update(card for card in range(11) if make_move(BUY, card) == move)
            match.play(move)
        for seat, card in np.argwhere(match.state.town):
            takers[card] += 1
            wins[card] += batch.seats["win"][0, seat]
    tallies = play(draft.GAME, bots, 12).tallies
    for card in range(11):
        assert list(tallies["cards_offered"].sum(axis=0)[card]) == [offered[card], 36]
        assert list(tallies["cards_taken"].sum(axis=0)[card]) == [taken[card], offered[card]]
        assert list(tallies["cards_win"].sum(axis=0)[card]) == [wins[card], takers[card]]
