"""A deck-building game. Its cards are in cards.csv, and its bots in buy-lists.csv.

The treasures, the estates and the smith follow the money game of Dominion, by Donald X. Vaccarino.
"""

from dataclasses import replace

from balance.engine import Game, Setup, plain_pack
from balance.errors import InputError

from . import rules
from .buy_lists import read_bots, read_wishes
from .narration import DeckNarrator
from .parts import Cards, DeckBuilder, Rules

BOTS = read_bots(DeckBuilder.described()["buy_lists"].default)


def pack(parameters: DeckBuilder, players: int) -> Setup:
    setup = plain_pack(Rules)(parameters, players)
    if not any(setup.rules["cards"].start):
        raise InputError("the starting deck is empty; give some cards copies in a column 'start'")
    wishes = read_wishes(parameters.buy_lists, BOTS)
    return replace(setup, members={**setup.members, "wishes": wishes})


def fit_the_supply(parameters: DeckBuilder) -> tuple[dict[str, int], list[str]]:
    """Give `balance init --from` an end that the bots can reach. They buy no free card."""
    cards = plain_pack(Rules)(parameters, 2).rules["cards"]
    piles = max(1, int(sum((cards.pile > 0) & (cards.cost > 0))))
    if piles >= parameters.empty_piles:
        return {}, []
    return {"empty_piles": piles}, [
        f"The supply is small, so the study sets empty_piles = {piles}."
    ]


GAME = Game(
    name="deck-builder",
    title="Deck-builder",
    players=(2, 4),
    default_players=2,
    parameters=DeckBuilder,
    pack=pack,
    complete=fit_the_supply,
    state=rules.State,
    endings=rules.ENDINGS,
    move_kinds=rules.MOVE_KINDS,
    takes={"buy": Cards},
    acquires=("buy",),
    details={"play": Cards},
    most_legal_moves=Cards.room + 1,
    bench_games=10_000,
    setup=rules.setup,
    legal_moves=rules.legal_moves,
    apply=rules.apply,
    narrator=DeckNarrator,
    bots=BOTS,
    default_bot="curious",
)
