import pytest

from balance.games.zug_nach_westen import GAME
from tests.helpers import play


@pytest.mark.parametrize("bot", ["planner", "greedy"])
@pytest.mark.parametrize("kind", ["move-crew", "reveal"])
def test_a_ban_that_leaves_no_other_move_changes_no_game(bot, kind):
    """Otherwise `ablate` would say that a seat does as well without a move that it still makes."""
    usual = play(GAME, [bot] * 3, 100)
    banned = play(GAME, [GAME.player(bot, banned=[kind])] * 3, 100)
    assert banned.seats.tobytes() == usual.seats.tobytes()
