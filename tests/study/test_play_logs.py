"""Logs of real games, as people keep them. No game is played."""

import datetime
import io
import json

import openpyxl
import pytest

from balance import InputError
from balance.games import find_game
from balance.study.playtests import read_playtests
from balance.study.playtests.durations import minutes_in
from balance.tables import DataFile


def read(content, suffix="", counts=(2,), game="ticket-to-ride"):
    content = content.encode() if isinstance(content, str) else content
    return read_playtests(DataFile(f"log{suffix}", content), find_game(game), counts)


def values(*arguments, **named):
    log = read(*arguments, **named)
    found = {f"{c.measure} {c.seat}" if c.seat else c.measure: c.values for c in log.columns}
    return {"players": log.players, **found}


SCORES = {"players": [2, 2], "score 1": [70, 55], "score 2": [61, 83]}
WITH_WINNERS = SCORES | {"winner": ["1", "2"]}


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        *(("minutes", c) for c in ("75", "75 min", "1:15", "01:15:00", "1,25 h", "1h15", "1:15 h")),
        *(("Duration", c) for c in ("1h 15m", "1 hour, 15 minutes", "1 Std. 15 Min.", "75:00 min")),
        *((h, "1.25") for h in ("Duration (hours)", "duration_h", "Hours", "playTimeHours")),
        *(("Duration", c) for c in ("75'", "75′", "1h15’", "74'60''")),
        ("Dauer [Std.]", "1.25"),
        ("Duration (hours)", "1:15"),
        ("Duration (hours)", "75 min"),
        ("Duration (hh:mm:ss)", "1:15:00"),
        ("Duration (h:mm)", "75"),
        ("Duration (mm:ss)", "75:00"),
        ("Duration (mm:ss)", "75"),
        ("Time in seconds", "4500"),
        ("Time in seconds", "4.50E+03"),
        ("Hours", "1.250"),
        ("Hours", "１．２５"),
        ("durationMin", "75"),
        ("Duration (approx.)", "75"),
    ],
)
def test_a_length_in_any_unit(heading, cell):
    assert values(f'rounds;{heading}\n30;"{cell}"\n')["minutes"] == [pytest.approx(75)]


@pytest.mark.parametrize("cell", ["long", "-5", "7:30 pm", "1 2", "60-90", "1.2.3", "5 turns"])
def test_what_is_no_length_is_refused(cell):
    with pytest.raises(InputError, match="must be a length"):
        minutes_in(cell, "Time")


@pytest.mark.parametrize("cell", ["4,500", "4.500"])
def test_seconds_that_could_be_thousands_are_refused(cell):
    with pytest.raises(InputError, match=f"row 2: '{cell}' .* thousands separator"):
        read(f"rounds;Time (s)\n30;{cell}\n")


def test_a_workbooks_times_are_lengths():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for cell in ("Duration", datetime.time(1, 15), datetime.timedelta(minutes=50)):
        book.active.append([cell])
    book.save(file)
    assert values(file.getvalue())["minutes"] == [75, 50]


def test_zero_is_an_unknown_length_but_a_real_score():
    found = values("minutes,rounds,score 1\n0,31 rounds,0\n40,0,12 pts\n")
    assert found == {
        "players": [2, 2],
        "minutes": [None, 40],
        "rounds": [31, None],
        "score 1": [0, 12],
    }


@pytest.mark.parametrize(
    "form",
    ["Score {}", "P{} Score", "Player {}", "P{}", "Seat {}", "player{}_points", "Score (P{})"],
)
def test_seat_columns_by_their_usual_headings(form):
    assert values(f"{form.format(2)},{form.format(1)}\n61,70\n83,55\n", counts=(2, 3)) == SCORES


def test_the_seats_that_are_filled_in_count_the_players():
    log = "rounds,P1,P2,P3\n30,5,6,\n31,5,6,?\n32,5,6,-\n33,5,6,7\n34,,,\n"
    assert values(log, counts=(2, 3))["players"] == [2, 3, 2, 3]
    notices = " ".join(read(log).notices)
    assert "1 game whose number of players is not known" in notices
    assert "2 games of 3 players, a count that this study does not play. Use --players 3" in notices
    assert values("rounds,P1,P2\n30,5,6\n31,,\n")["rounds"] == [30, 31]
    assert values('players,rounds\n"red, blue",30\n2p,31\n', counts=(2, 3))["players"] == [2, 2]


def test_a_winners_name_counts_if_its_seat_is_known():
    log = "Player 1,Score 1,Player 2,Score 2,Winner\nred,70,blue,61,Red\nblue,55,red,83,red\n"
    assert values(log) == WITH_WINNERS


def test_colours_are_seats_only_if_the_user_says_so():
    log = "Red,Blue,Winner\n70,61,Red\n55,83,Blue\n"
    assert values(log, counts=(2, 3)) == {"players": [2, 2], "top_score": [70, 83]}
    assert "#score_1=HEADING#score_2=HEADING" in " ".join(read(log).notices)
    assert values(log, "#score_1=Red#score_2=Blue") == WITH_WINNERS


@pytest.mark.parametrize(
    "log",
    [
        "game,seat,points,winner\n1,1,70,1\n1,2,61,\n2,1,55,\n2,2,83,1\n",
        "game,seat,score,won\nG1,1,70,yes\nG2,1,55,no\nG1,2,61,no\nG2,2,83,yes\n",
        "play,seat,score,winner\na,1,70,1\na,2,61,1\nb,2,83,2\nb,1,55,2\n",
        "play,seat,score,winner\na,1,70,1\n,2,61,\nb,1,55,2\n,2,83,\n",
        "id,seat,score,winner\n1,1,70,1\n2,2,61,0\n3,1,55,0\n4,2,83,1\n",
        "play,seat,score,winner\n1,1E+00,70,x\n1,2E+00,61,\n2,1.0,55,\n2,2.0,83,x\n",
        "id,seat,score,winner\n1,0,70,x\n1,1,61,\n2,0,55,\n2,1,83,x\n",
        "date,seat,name,vp,winner\nMon,1,red,70,red\nMon,2,blue,61,red\n"
        "Mon,1,blue,55,red\nMon,2,red,83,red\n",
        "game,play,seat,score,win\nTicket to Ride,1,1,70,1\n,,2,61,0\nOther,1,9,1.5,maybe\n"
        "Ticket to Ride,2,1,55,0\n,,2,83,1\n",
    ],
)
def test_a_row_for_each_player(log):
    assert values(log, counts=(2, 3)) == WITH_WINNERS


def test_players_rows_share_wins_and_the_whole_games_values():
    log = "play,seat,winner,minutes\n1,1,x,1:15\n1,2,x,\n2,1,,40\n2,2,,40\n"
    assert values(log) == {"players": [2, 2], "minutes": [75, 40], "winner": ["shared", None]}


def test_the_order_of_rows_is_not_taken_for_seats():
    log = "game,player,score,winner\n1,red,70,1\n1,blue,61,\n2,blue,83,1\n2,red,55,\n"
    assert values(log) == {"players": [2, 2], "top_score": [70, 83]}


def test_a_game_with_an_unknown_seat_is_told_of():
    log = "play,seat,score\n1,?,70\n1,2,61\n2,1,55\n2,2,83\n"
    assert values(log)["score 2"] == [None, 83]
    assert read(log).notices == ["log: Seats are not compared in 1 game without them."]


def test_titles_that_are_numbers_are_not_pooled_in_silence():
    log = "game,minutes\n1830,300\n1846,200\n"
    assert "'game' is taken to number the plays" in read(log).notices[0]
    assert values(log, "#only=1846")["minutes"] == [200]


def test_ones_own_wins_are_not_the_first_seats():
    log = "play,seat,winner,rounds\n1,2,1,30\n2,1,,31\n"
    assert values(log) == {"players": [2, 2], "rounds": [30, 31]}


MANY = "{},players,duration\nOther,9,all day\nticket to ride,2,60\nTicket to Ride: Europe,2,80\n"


@pytest.mark.parametrize("heading", ["Game", "Spiel", "Name", "What we played"])
def test_only_this_games_rows_are_read(heading):
    log = MANY.format(heading)
    assert values(log)["minutes"] == [60]
    assert "Left out: 2 plays of other games" in read(log).notices[-1]
    assert values(log, game="ticket-to-ride-europe")["minutes"] == [80]
    assert values(log, "#only=Ticket to Ride Europe")["minutes"] == [80]


@pytest.mark.parametrize("names", [("1", "2"), ("Test 1", "Test 2"), ("Prototype", "Prototype")])
def test_numbered_plays_and_a_single_title_are_all_read(names):
    assert values("game,rounds\n{},30\n{},31\n".format(*names))["rounds"] == [30, 31]


@pytest.mark.parametrize(
    ("log", "hint", "mended", "suffix"),
    [
        ("game,rounds\nA,30\nB,9\n", "#only=TITLE'. Its titles are 'A' and 'B'", None, "#only=A"),
        ("game,rounds\nfirst,30\nnext,\n", "add #play=game", None, "#play=game"),
        (
            "date,Laps\nMon,30\n",
            "date, Laps. To use one, add #rounds=HEADING",
            None,
            "#rounds=Laps",
        ),
        ("A,B\n30,9\n", "A, B. To use one, add #rounds=HEADING", None, "#rounds=A"),
        ("rounds,time\n30,45:10\n", r"Add \(h:mm\) or \(mm:ss\)", ("time", "time (mm:ss)"), ""),
        ("rounds,time\n30,19:30\n", "head the column 'start'", ("time", "start"), ""),
        ("rounds,player\n30,2\n", "head it 'players'", ("player", "players"), ""),
        ("rounds,player\n30,2\n", "head it 'seat'", ("player", "seat"), ""),
        ("rounds,hours,minutes\n30,1,15\n", "in one column", ("hours,", "x,"), ""),
    ],
)
def test_following_a_hint_leads_to_a_reading(log, hint, mended, suffix):
    with pytest.raises(InputError, match=hint):
        read(log)
    assert values(log.replace(*mended) if mended else log, suffix)["rounds"][0] == 30


@pytest.mark.parametrize(
    ("log", "said"),
    [
        (
            "play,seat,score\n1,1,5\n1,1,6\n",
            "row 2: this game's seats are 1, 1, but must be 1 to 2",
        ),
        ("play,seat,score\n1,1,5\n1,2,6\n2,1,5\n", "row 4: this game has 1 row"),
        ("play,seat,rounds\n1,1,30\n1,2,31\n", "row 3: 'rounds' is 31, but 30 in row 2"),
        ("player,score\nred,5\nblue,6\nred,7\nblue,8\n", "row 2: a player has two rows"),
        ("P1,P2,winner\nred,blue,green\n", "row 2: 'winner' must be .* one of red or blue"),
        ("play,seat,score\n1,#REF!,5\n1,2,6\n", "row 2: 'seat' holds the spreadsheet error"),
        ("P1 Score,P2 Score\n5,many\n", "row 2: 'P2 Score' must be a number"),
    ],
)
def test_a_log_that_contradicts_itself_is_refused(log, said):
    with pytest.raises(InputError, match=f"log, {said}"):
        read(log)


def export(*plays, title="Ticket to Ride"):
    games = [{"id": 1, "name": title}, {"id": 2, "name": "Other"}]
    return json.dumps({"games": games, "plays": [{"gameRefId": 1} | play for play in plays]})


def seated(*players):
    keys = ("score", "winner", "seatOrder", "startPlayer")
    return {"playerScores": [dict(zip(keys, player, strict=True)) for player in players]}


def test_bg_stats_zeros_are_unknown_and_other_plays_are_left_out():
    log = export(
        {"durationMin": 50, "rounds": 0},
        {"durationMin": 0, "rounds": 33},
        {"durationMin": 7, "gameRefId": 2},
        {"durationMin": 8, "ignored": True},
        {"durationMin": 9, "expansionPlays": [{"gameRefId": 2}]},
    )
    assert values(log) == {"players": [2, 2], "minutes": [50, None], "rounds": [None, 33]}
    assert values(log, "#only=Ticket to Ride + Other")["minutes"] == [9]
    with pytest.raises(InputError, match="none is called Oregon"):
        read(log, game="oregon")


def test_bg_stats_seats_count_from_the_start_player():
    log = export(
        seated(("10", False, 1, False), ("20+5", True, 2, True), (15, False, 3, False)),
        seated(("30", True, 0, False), ("", False, 0, True)),
        seated(("40", True, 0, True), ("41", False, 0, False), ("-2", False, 0, False)),
    )
    assert values(log, counts=(2, 3)) == {
        "players": [3, 2, 3],
        "winner": ["1", "2", None],
        "top_score": [None, None, 41],
        "score 1": [25, None, None],
        "score 2": [15, 30, None],
        "score 3": [10, None, None],
    }


def test_bg_stats_in_a_co_operative_game():
    plays = (seated(("", won, 0, False), ("", won, 0, False)) for won in (True, False))
    assert values(export(*plays, title="Orchard"), game="co-op")["success"] == [1, 0]


def test_a_damaged_export_is_refused_with_its_place():
    with pytest.raises(InputError, match="log, plays, entry 2, durationMin: "):
        read(export({}, {"durationMin": "long"}))


@pytest.mark.parametrize("label", ["Average", "Median", "Total games", "Max", "Mean of March", "Ø"])
def test_a_summary_is_no_game(label):
    log = f"Date,score 1,score 2\n1 Jan,70,61\n2 Jan,55,83\n{label},62,72\n"
    assert values(log) == SCORES
    assert "Skipped: row 4" in read(log).notices[0]


def test_max_may_be_a_player():
    assert values("player 1,player 2,score 1,score 2\nAnn,Bob,70,61\nMax,Bob,55,83\n") == SCORES


@pytest.mark.parametrize(
    "log",
    [
        "Player 1,Player 2,Start player,Winner,Score 1,Score 2\nAnn,Bob,Bob,Bob,61,70\n"
        "Ann,Bob,Ann,Bob,55,83",
        "First player,Winner,Score 1,Score 2\nP2,2,61,70\n1,2,55,83",
        "play,seat,starter,score,won\n1,1,,61,\n1,2,x,70,x\n2,1,x,55,\n2,2,,83,x",
        "play,seat,starter,score,won\n1,1,2,61,\n1,2,2,70,x\n2,1,1,55,\n2,2,1,83,x",
        "play,name,starter,score,won\n1,A,B,61,\n1,B,B,70,x\n2,A,A,55,\n2,B,A,83,x",
    ],
)
def test_seats_count_from_the_start_player(log):
    assert values(log) == WITH_WINNERS


def test_three_seats_keep_their_order_round_the_table():
    found = values("start player,winner,score 1,score 2,score 3\n2,1,30,10,20", counts=(3,))
    scores = {"score 1": [10], "score 2": [20], "score 3": [30]}
    assert found == {"players": [3], "winner": ["3"], **scores}


@pytest.mark.parametrize("starter", ["", "Bob"])
def test_no_seats_are_compared_if_the_starters_seat_is_unknown(starter):
    log = f"start player,winner,score 1,score 2\n{starter},1,70,61"
    assert values(log) == {"players": [2], "top_score": [70]}
    assert "does not tell which seat started" in read(log).notices[0]


@pytest.mark.parametrize("starter", ["Bop", "3", "0"])
def test_a_start_player_who_did_not_play_is_refused(starter):
    with pytest.raises(InputError, match=r"row 2: .*start player.* must be"):
        read(f"player 1,player 2,start player,score 1,score 2\nAnn,Bob,{starter},70,61")
