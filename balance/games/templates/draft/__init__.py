"""A drafting game with costs, sets and majorities. Its cards are in cards.csv."""

from balance.engine import Game, Setup, plain_pack
from balance.errors import InputError

from . import rules
from .bots import BOTS
from .parts import Cards, Draft, Rules


def pack(parameters: Draft, players: int) -> Setup:
    setup = plain_pack(Rules)(parameters, players)
    needed = players * parameters.hands * parameters.hand_size
    cards = sum(setup.rules["cards"].copies)
    if cards < needed:
        raise InputError(f"{players} players need {needed} cards, but the deck has {cards}")
    return setup


GAME = Game(
    name="draft",
    title="Draft",
    players=(2, 5),
    default_players=4,
    parameters=Draft,
    pack=pack,
    state=rules.State,
    endings=("last card",),
    move_kinds=("buy", "sell"),
    takes={"buy": Cards},
    details={"sell": Cards},
    most_legal_moves=2 * Cards.room,
    setup=rules.setup,
    legal_moves=rules.legal_moves,
    apply=rules.apply,
    bots=BOTS,
    training_decisions=60_000_000,  # four times as many add three points of win share
)
