"""A game in which every seat is out has no winner."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

import balance
from balance import games
from balance.engine import kernel
from balance.engine.checking.conformance import check_game
from tests import toys
from tests.helpers import estimate


@kernel
def sunk_by_a_low_first_roll(state, rules):
    for seat in range(rules.players):
        state.score[seat] = 0
        state.out[seat] = state.first_roll[0] <= 4


SINKING = replace(toys.GAME, name="sinking", players=(1, 4), score=sunk_by_a_low_first_roll)


@pytest.mark.parametrize("players", [1, 3])
def test_nobody_wins_when_every_seat_is_out(monkeypatch, players):
    monkeypatch.setitem(games._PACKAGES, "sinking", "sinking")
    monkeypatch.setitem(sys.modules, "balance.games.sinking", SimpleNamespace(GAME=SINKING))
    results = balance.run("sinking", players=players, games=3000)
    first_seat = results.seats.query("seat == 1")
    sunk = (first_seat.first_roll.astype(int) <= 4).to_numpy()
    assert results.seats.groupby("game").win.sum().tolist() == (1.0 - sunk).tolist()
    assert results.games.margin[sunk].isna().all()
    assert estimate(results, "no_winner").estimate == pytest.approx(sunk.mean())
    assert "nobody wins" in results.document.leading[0].text
    assert not any("wins only" in finding for finding in results.findings)
    assert "Every seat is out, so nobody wins" in str(results.replay(int(sunk.argmax())))


def test_such_a_game_keeps_the_contract():
    assert check_game(SINKING, deals=2, search=False).games > 0
