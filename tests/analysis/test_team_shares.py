"""A team's win share is a share of games, whatever its size in each."""

from types import SimpleNamespace

import pyarrow as pa
import pytest

from balance.analysis.totals import Totals

TEAMS = ["village", "traitors", "never seated"]
# Each game's traitors among four seats, the village's part of the win, and whether it finished
GAMES = [(0, 1, True), (1, 1, True), (2, 0, True), (2, 0, True), (1, 0.5, True), (1, 0, False)]


def test_a_team_counts_once_in_each_finished_game():
    team = SimpleNamespace(name="team", kind="label", labels=TEAMS, table="seats")
    game = SimpleNamespace(outcome="dealt teams", endings=["vote"], measures=[team], tallies=[])
    game.measures_of = lambda table: [team] if table == "seats" else []
    totals = Totals(game, SimpleNamespace(players=4, bots=["bot"], seatings=[["bot"] * 4]))
    seats = [
        ("traitors", (1 - won) * finished) if seat < traitors else ("village", float(won))
        for traitors, won, finished in GAMES
        for seat in range(4)
    ]
    teams, wins = zip(*seats, strict=True)
    ends = pa.array(["vote"] * 6).dictionary_encode()
    totals.add(
        pa.table({"deal": range(6), "finished": [one[2] for one in GAMES], "end": ends}),
        pa.table({"team": pa.array(teams).dictionary_encode(), "win": wins, "score": [0] * 24}),
    )
    shares = dict(totals.ratios())["team_win"]
    assert shares.counts.sum(axis=0).tolist() == [5, 5, 0]
    assert shares.amounts.sum(axis=0) / shares.scale == pytest.approx([2.5, 2.5, 0])
