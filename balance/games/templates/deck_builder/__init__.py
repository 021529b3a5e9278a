"""A deck-building game. Its cards are in cards.csv, and its bots in buy-lists.csv.

The treasures, the estates and the smith follow the money game of Dominion, by Donald X. Vaccarino.
"""

from pathlib import Path

from balance.engine import Game, plain_pack

from . import rules
from .buy_lists import read_bots
from .parts import Cards, DeckBuilder, Rules

GAME = Game(
    name="deck-builder",
    title="Deck-builder",
    players=(2, 4),
    default_players=2,
    parameters=DeckBuilder,
    pack=plain_pack(Rules),
    state=rules.State,
    endings=rules.ENDINGS,
    move_kinds=rules.MOVE_KINDS,
    takes={"buy": Cards},
    details={"play": Cards},
    most_legal_moves=Cards.room + 1,
    bench_games=10_000,
    setup=rules.setup,
    legal_moves=rules.legal_moves,
    apply=rules.apply,
    bots=read_bots(Path(__file__).with_name("buy-lists.csv")),
    default_bot="curious",
)
