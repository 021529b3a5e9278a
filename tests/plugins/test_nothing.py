"""The trial stops at an index of NOTHING, and counts what the set-up deals against the sheet."""

from dataclasses import replace
from pathlib import Path

import pytest

import balance
from balance.engine import NOTHING, Array, Record, Stream, draw, ints
from balance.engine.checking.checker import CheckingSimulator
from balance.engine.checking.conformance import ConformanceError, play_checked
from balance.engine.checking.nothing import NothingAsIndex, following_nothing
from balance.games.templates import draft

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")

PLUGIN = """
from balance import engine
from balance.engine import Array, ints, kernel, parameter

class Lottery(engine.Parameters):
    cards: int = parameter(99, "Cards in the deck", low=0, high=99)

class Rules(engine.BaseRules):
    cards: int

class State(engine.BaseState):
    deck: Array = ints(3)
    prizes: Array = ints(3)
    top: int

@kernel
def item(array, index):
    return array[index]

@kernel
def setup(state, rules, luck):
    state.deck[0], state.prizes[-1] = rules.cards, 5

@kernel
def legal_moves(state, rules, moves):
    return engine.add_move(moves, 0, 0, 0)

@kernel
def apply(state, rules, move, luck):
    state.score[0] += item(state.prizes, -1) + state.prizes[state.seat - 1]
    state.top = engine.draw(state.deck, luck[0])
    state.score[1] += state.prizes[state.top]
    if state.turns == 2 or engine.below(luck[1], 8):
        engine.end_game(state, 0)
    state.turns += 1

GAME = engine.Game(
    name="lottery", title="Lottery", players=(2, 2), parameters=Lottery, state=State,
    pack=engine.plain_pack(Rules), endings=("drawn",), move_kinds=("draw",), most_legal_moves=1,
    setup=setup, legal_moves=legal_moves, apply=apply, redeal=engine.nothing_hidden,
)
"""


@pytest.mark.slow
def test_the_trial_finds_a_rare_nothing_and_allows_counting_from_the_end(tmp_path):
    plugin = Path(tmp_path, "lottery.py")
    plugin.write_text(PLUGIN)
    assert balance.run(str(plugin), games=20).seats.score.max() >= 10
    with pytest.raises(balance.InputError, match=r"index is NOTHING \(.*lottery\.py, line 32"):
        balance.run(str(plugin), games=20, rules={"cards": 1})


class Table(Record):
    deck: Array = ints(3)
    hands: Array = ints(2, 3)
    market: Array = ints(4)
    top: int


def test_nothing_is_followed_through_records_and_no_other_minus_one_is():
    table = Table()
    with following_nothing():
        table.top = draw(table.deck, Stream())
        table.market[:] = NOTHING
        table.market[1], table.market[2] = -1, table.top
        for nothing in (table.top, table.market[0], table.market[2:][0], *table.market[3:]):
            with pytest.raises(NothingAsIndex):
                table.hands[0, nothing] += 1
            with pytest.raises(NothingAsIndex):
                table.hands[0][nothing] = 1
        table.top = -1
        for last in (-1, table.top, table.market[1]):
            table.hands[0, last] += 1
    assert table.hands.tolist() == [[0, 0, 3], [0, 0, 0]]


class Interpreted(CheckingSimulator):
    def play(self, batch, interpreted=True):
        return super().play(batch, interpreted=True)


def check_with_mills(added, decks=1):
    def setup(state, rules, luck):
        draft.GAME.setup(state, rules, luck)
        state.deck[:] += (decks - 1) * rules.cards.copies
        state.deck[1] += added

    game = replace(draft.GAME, setup=balance.engine.kernel(setup))
    prepared = game.prepare(game.parameters.resolve({"hands": 1, "hand_size": 1}), 2)
    return play_checked(Interpreted(game), prepared, [[game.player("random")] * 2], range(1))


def test_a_set_up_deals_no_more_than_the_sheet_has():
    with pytest.raises(
        ConformanceError, match="deals 11 of the cards 'Mill', but the sheet has 10"
    ):
        check_with_mills(1)
    assert len(check_with_mills(-3).games) == len(check_with_mills(0, decks=2).games) == 1
