"""Nothing that a seat is told depends on what it cannot see."""

import random
from dataclasses import replace

import numpy as np
import pytest

from balance.charts.files import render
from balance.engine import Narrator, Stream
from balance.engine.authoring.chance import start
from balance.engine.authoring.default_narrator import narrator_for
from balance.games import find_game, game_names, template_names
from balance.games.position_pictures import draw_position
from tests.helpers import new_match

pytestmark = pytest.mark.filterwarnings("ignore:overflow")


class Onlooker(Narrator):
    """A plugin's narrator that knows nothing of seats."""

    def move(self, before, move, after):
        return [f"makes the state {hash(after.raw.tobytes())}"]


GAMES = {name: find_game(name) for name in (*game_names(), *template_names())}
GAMES["without a narrator"] = replace(find_game("ticket-to-ride"), narrator=None)
GAMES["with an onlooker's narrator"] = replace(find_game("draft"), narrator=Onlooker)


def redealt(match, viewer, number):
    twin, stream = match.copy(), Stream()
    start(stream, 7, number, 0)
    match.game.redeal(twin.state, match.rules, viewer, stream)
    return twin


def random_game(game, moves, seed=1):
    """Yield the match before each move, and that move. Each kind of move is as likely."""
    match, rng = new_match(game, min(3, game.players[1])), random.Random(seed)
    while moves and not match.state.over:
        legal = match.legal_moves()
        kind = rng.choice(sorted({move % 32 for move in legal}))
        move = rng.choice([move for move in legal if move % 32 == kind])
        yield match.copy(), move
        match.play(move)
        moves -= 1


def is_alike(one, other, viewer):
    """Whether the state's declarations show the viewer the same."""
    seen = other.seen_by(viewer)
    return all(np.array_equal(values, seen[name]) for name, values in one.seen_by(viewer).items())


@pytest.mark.parametrize("name", GAMES)
def test_the_words_are_the_same_after_a_redeal(name):
    game, compared = GAMES[name], 0
    narrator = narrator_for(game, new_match(game, min(3, game.players[1])).setup)
    for number, (match, move) in enumerate(random_game(game, 70 if game.narrator else 12)):
        state, mover = match.state, match.state.seat
        for viewer in {mover, (mover + 1) % match.rules.players}:
            twin = redealt(match, viewer, number)
            assert narrator.position(twin.state, viewer) == narrator.position(state, viewer)
            if viewer == mover:
                words = [
                    [
                        (*narrator.option(s, m), narrator.remark(s, m))
                        for m in one.legal_moves()[:30]
                    ]
                    for one, s in ((match, state), (twin, twin.state))
                ]
                assert words[0] == words[1]
                assert len(set(words[0])) == len(words[0]), "two moves have the same words"
            elif move in twin.legal_moves():
                after, twin_after = match.copy(), twin.copy()
                after.play(move)
                twin_after.play(move)
                if is_alike(after, twin_after, viewer):
                    compared += 1
                    told = narrator.move_seen_by(viewer, state, move, after.state)
                    assert told == narrator.move_seen_by(viewer, twin.state, move, twin_after.state)
    assert compared


@pytest.mark.pixels
@pytest.mark.parametrize("name", ["oregon", "taschkent", "ticket-to-ride", "deck-builder"])
def test_the_picture_is_the_same_after_a_redeal(name):
    pairs = [(match, redealt(match, 0, 0)) for match, _ in random_game(GAMES[name], 60, seed=2)]
    match, twin = next(pair for pair in reversed(pairs) if pair[0].state != pair[1].state)
    names = ["a", "b", "c"]
    assert render(draw_position(twin, names, 0)) == render(draw_position(match, names, 0))


def test_a_secret_that_only_the_redeal_knows_of_is_not_shown():
    ticket_to_ride = GAMES["without a narrator"]
    fields = {name: replace(spec, about=None) for name, spec in ticket_to_ride.state.fields.items()}
    undeclared = type(
        "State",
        ticket_to_ride.state.__bases__,
        {**fields, "__annotations__": dict.fromkeys(fields, int)},
    )
    game = replace(ticket_to_ride, state=undeclared, takes={})
    match = new_match(game, 2)
    told = " ".join(narrator_for(game, match.setup).position(match.state, 0))
    assert "trains [45" in told
    assert "ticket stack" not in told
    assert "; offer [" not in told
