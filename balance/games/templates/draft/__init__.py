"""A drafting game with costs, sets and majorities. Its cards are in cards.csv."""

from balance.engine import Game, Setup, plain_pack
from balance.errors import InputError

from . import rules
from .bots import BOTS
from .narration import DraftNarrator
from .parts import Cards, Draft, Rules

USUAL_PLAYERS = 4


def pack(parameters: Draft, players: int) -> Setup:
    setup = plain_pack(Rules)(parameters, players)
    needed = players * parameters.hands * parameters.hand_size
    cards = sum(setup.rules["cards"].copies)
    if cards < needed:
        raise InputError(f"{players} players need {needed} cards, but the deck has {cards}")
    return setup


def fit_the_deck(parameters: Draft) -> tuple[dict[str, int], list[str]]:
    """Give `balance init --from` fewer or smaller hands, if the deck is too small for them."""
    cards = sum(plain_pack(Rules)(parameters, USUAL_PLAYERS).rules["cards"].copies)
    each = max(1, cards // USUAL_PLAYERS)
    if each >= parameters.hands * parameters.hand_size:
        return {}, []
    hand_size = min(parameters.hand_size, each)
    hands = each // hand_size
    notice = f"The deck has only {cards} cards, so the study sets {hands = } and {hand_size = }."
    return {"hands": hands, "hand_size": hand_size}, [notice]


GAME = Game(
    name="draft",
    title="Draft",
    players=(2, 5),
    default_players=USUAL_PLAYERS,
    parameters=Draft,
    pack=pack,
    complete=fit_the_deck,
    state=rules.State,
    endings=("last card",),
    move_kinds=("buy", "sell"),
    takes={"buy": Cards},
    acquires=("buy",),
    details={"sell": Cards},
    most_legal_moves=2 * Cards.room,
    setup=rules.setup,
    legal_moves=rules.legal_moves,
    apply=rules.apply,
    narrator=DraftNarrator,
    bots=BOTS,
    training_decisions=60_000_000,  # four times as many add three points of win share
)
