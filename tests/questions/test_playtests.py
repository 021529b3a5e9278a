from pathlib import Path

import pytest

import balance

pytestmark = pytest.mark.usefixtures("cli")


def with_sheet(game, text, **study):
    Path("real.csv").write_text(text, "utf-8")
    usual = {"players": 2, "games": 2000, "rules": {"length": 3}, "playtests": "real.csv"}
    return balance.run(game, **usual | study)


def told(results):
    return " ".join(results.findings)


def test_cautious_people_are_unlike_the_rollers_and_nearest_to_casual_players(dice):
    sheet = "Score 1;Score 2;Winner\n" + "9;9;tie\n" * 39 + "9;8;1\n"
    results = with_sheet(dice, sheet, panel=True, panel_games=10_000)
    assert "could hardly have produced the 40 real games" in told(results)
    assert "Of three skills, casual play is nearest" in told(results)
    assert set(results.playtests.table) == {"regular", "casual", "mixed"}
    own = results.playtests.query("table == 'regular'").set_index(["metric", "of"])
    assert own.difference["winner", "shared"] == "higher"
    assert own.difference["score", "1"] == "lower"


def test_one_game_is_told_in_the_singular(dice):
    assert "hardly have produced the 1 real game:" in told(with_sheet(dice, "score 1\n9000\n"))


def test_games_can_differ_in_their_spread_alone(dice):
    results = with_sheet(dice, "score 1\n" + "10\n11\n" * 10)
    assert results.playtests.difference[0] == "less varied"


def test_a_few_games_are_said_to_show_little(dice):
    results = with_sheet(dice, "winner,score 1\n1,12\n2,n/a\n?,9\n")
    assert "could have produced the 3 real games. So few" in told(results)
    assert set(results.playtests.n) == {2}


def test_real_minutes_give_the_pace_and_other_counts_are_left_out(dice):
    results = with_sheet(dice, "Spieler,Runden,Dauer\n2,3,10\n2,6,26\n4,3,90\n")
    assert results.summary.set_index("metric").estimate["minutes"] == pytest.approx(12)
    assert "Left out: 1 game of 4 players" in " ".join(results.document.notices)


@pytest.mark.parametrize(
    ("sheet", "said"),
    [
        ("date,place\nMonday,home\n", "rounds"),
        ("rounds,winner\n3,3\n", "row 2.*a seat from 1 to 2"),
        ("rounds,end\n3,tme\n", "row 2.*'time'"),
        ("rounds,players\n3,9\n", "row 2.*takes 2, 3 or 4"),
        ("rounds,score 3\n3,9\n", "row 2.*had 2 players"),
        ("rounds,winner\n-1,1\n", "row 2.*above 0"),
        ("ronds,winner\n3,1\n", "rounds"),
        ("rounds,winner\n", "no game|no rows"),
    ],
)
def test_bad_sheets_are_refused_with_their_cause(dice, sheet, said):
    with pytest.raises(balance.InputError, match=f"real.csv.*({said})"):
        with_sheet(dice, sheet)


def test_a_log_without_a_game_at_the_studys_count_says_which_to_play(dice, tmp_path):
    results = with_sheet(dice, "P1,P2,P3\n9,8,7\n", out=tmp_path / "out", report=False)
    assert results.playtests.empty
    assert "Use --players 3" in " ".join(results.document.notices)


def test_the_command_says_which_real_games_it_left_out(dice, cli):
    Path("real.csv").write_text("P1,P2,P3\n9,8,7\n", "utf-8")
    said = cli("run", dice, "--players", 2, "--games", 20, "--playtests", "real.csv").stderr
    assert "Note: real.csv: Left out: 1 game of 3 players" in said
