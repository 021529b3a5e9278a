"""`ask` and `replay --pick`, against pandas on the stored rows."""

import json

import pytest

import balance
from tests.helpers import estimate


@pytest.fixture
def results(dice, cli):
    return balance.run(dice, players=3, games=3000, rules={"length": 4}, out="out", report=False)


def test_without_a_condition_it_agrees_with_the_summary(results):
    for row in results.estimate("win", by="seat").itertuples():
        usual = estimate(results, "seat_win", str(row.seat))
        assert (row.estimate, row.low, row.high, row.n) == pytest.approx(
            (usual.estimate, usual.low, usual.high, usual.n)
        )


@pytest.mark.parametrize(
    ("where", "query"),
    [
        ("margin > 2", "margin > 2"),
        ("margin>=2 and first_six = 1", "margin >= 2 and first_six == 1"),
        ("margin < 1 or seat = 2 and rank != 1", "margin < 1 or seat == 2 and rank != 1"),
        ("first_six != 2", "first_six != 2 and first_six.notna()"),
        ("comeback = From-Last", "comeback == 'from-last'"),
        ("margin > first_six", "margin > first_six"),
    ],
)
def test_conditions_and_groups(results, where, query):
    rows = results.seats.merge(results.games).astype({"first_six": float}).query(query)
    right = rows.groupby("first_roll", observed=True).score.agg(["mean", "size"])
    found = results.estimate("score", by="first_roll", where=where)
    assert found.estimate.tolist() == pytest.approx(right["mean"].tolist())
    assert found.n.tolist() == right["size"].tolist()
    assert (found.low < found.estimate).all()


def test_by_the_components_that_a_seat_was_dealt():
    results = balance.run("ticket-to-ride", players=2, games=500)
    found = results.estimate("win", by="dealt_tickets").set_index("dealt_tickets")
    assert found.n.sum() == 3 * 2 * 500
    name = found.index[0]
    assert found.estimate[name] == pytest.approx(
        estimate(results, "ticket_dealt_win", name).estimate
    )
    one = results.estimate("win", where=f"dealt_tickets has {name.lower().replace('–', '-')}")
    assert one.estimate.item() == found.estimate[name]


def test_the_command_tells_a_cause_from_a_correlation(results, cli):
    assert "correlation" not in cli("ask", "out", "win", "--by", "first_roll").stdout
    assert "correlation" in cli("ask", "out", "win", "--where", "score > 15").stdout
    assert "No game like that" in cli("ask", "out", "win", "--where", "score > 99").stdout
    assert len(json.loads(cli("ask", "out", "win", "--by", "seat", "--json").stdout)) == 3


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["scor"], "'score'"),
        (["win", "--by", "sat"], "'seat'"),
        (["win", "--where", "rounds >"], "cannot read the condition"),
        (["win", "--where", "rounds > many"], "rounds is a number"),
        (["win", "--where", "end > time"], "takes = or !="),
        (["win", "--where", "end = tim"], "'time'"),
        (["win", "--by", "win"], "grouped by itself"),
    ],
)
def test_bad_questions(results, cli, words, said):
    done = cli("ask", "out", *words)
    assert done.exit_code == 2
    assert said in done.stderr


def test_picked_games(results, cli):
    games = results.games.set_index("game")
    assert games.margin[results.replay(pick="closest").game] == 0
    assert games.margin[results.replay(pick="closest", where="margin > 3").game] == 4
    assert games.comeback[results.replay(pick="comeback").game] == "from-last"
    assert cli("replay", "out", "--pick", "closest").stdout.startswith("Game ")
    assert "no stored game" in cli("replay", "out", "--pick", "capped").stderr
    assert "'longest'" in cli("replay", "out", "--pick", "longst").stderr


def test_a_reports_links_replay_games_that_show_its_findings(cli):
    results = balance.run("ticket-to-ride", players=2, games=200, out="out")
    rounds = results.games.set_index("game").rounds
    assert rounds[results.replay(pick="shortest").game] == rounds.min()
    long = next(game for game in results.document.games if game.example.pick == "longest")
    assert rounds[long.number] == rounds.max()
    assert cli(*long.command.split()[1:]).exit_code == 0
