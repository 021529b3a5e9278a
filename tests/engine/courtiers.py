"""The example with named parts and memory, and a measure of how a bot uses what it has seen."""

from balance.engine import NOTHING
from balance.plugins import game_with
from balance.plugins.folders import read_plugin
from tests.helpers import ROOT, new_match, play

GAME = game_with("courtiers", [read_plugin(ROOT / "examples/courtiers.py")])
PLAY = GAME.parts["play"]
GUARD, PRIEST, BARON, HANDMAID, PRINCE, KING, COUNTESS, PRINCESS = range(8)


def chances_taken(bots, deals):
    """For each turn at which a Guard could name a card that was seen: whether it did."""
    taken = []
    for deal in range(deals):
        match = new_match(GAME, len(bots), deal)
        for move in play(GAME, bots, range(deal, deal + 1), traced=True).moves:
            seen = match.state.seen[match.state.seat]
            guesses = ((one, *PLAY.of(one)[1:]) for one in match.legal_moves())
            sure = [one for one, seat, card in guesses if card != NOTHING and seen[seat, card]]
            taken += [move in sure] if sure else []
            match.play(move)
    return taken
