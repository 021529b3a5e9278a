"""The scores on a replay's board are points by the rules, at every step."""

import random

import pytest

from balance.engine.authoring.story import tell
from balance.games import find_game
from tests.helpers import new_match


def story_of(game, moves):
    """Of random moves, played in Python."""
    match, rng, played = new_match(game, 3), random.Random(1), []
    while len(played) < moves and not match.state.over:
        played.append(rng.choice(match.legal_moves()))
        match.play(played[-1])
    return tell(new_match(game, 3), played, ["random"] * 3)


@pytest.mark.parametrize("name", ["taschkent", "zug-nach-westen", "oregon", "ticket-to-ride"])
def test_a_board_has_the_scores_of_a_game_that_stops_there(name):
    game = find_game(name)
    whole = story_of(game, 60)
    for step in (0, 30, 60):
        shown, stopped = whole.match_after(step), story_of(game, step).match
        assert shown.state.score.tolist() == stopped.state.score.tolist()
        assert (shown.state.over, shown.remarks()) == (False, [""] * 3)


@pytest.mark.parametrize(("name", "points"), [("taschkent", 0), ("zug-nach-westen", -11)])
def test_the_scores_at_the_deal(name, points):
    """Nobody has a card yet in Taschkent. Eleven tiles lie between Chicago and Kansas City."""
    assert story_of(find_game(name), 5).match_after(0).state.score[:3].tolist() == [points] * 3
