"""Co-operative games, teams and payoffs, against exact answers."""

from itertools import product
from pathlib import Path

import pytest

import balance
from balance import InputError
from tests.helpers import estimate

URN = Path(__file__).with_name("urn.py").read_text()
DICE = list(product(range(1, 7), repeat=3))


@pytest.fixture
def write_urn(tmp_path, monkeypatch):
    """Writes the plugin with one of its outcomes."""
    monkeypatch.chdir(tmp_path)

    def write(outcome):
        Path("urn.py").write_text(URN.replace('OUTCOMES["teams"]', OUTCOMES.get(outcome, outcome)))
        return "urn.py"

    return write


@pytest.fixture
def urn(write_urn, _no_trial):
    """The same for a plugin that needs no trial, since the last test verifies each outcome."""
    return write_urn


OUTCOMES = {name: f'OUTCOMES["{name}"]' for name in ("teams", "dealt", "payoff")}


def near(row, exact):
    """Within twice the 95% interval's reach."""
    return abs(row.estimate - exact) < row.high - row.low


def share_of_one(times):
    """Of the wins, for one die against the sum of two."""
    leads = [times * one - second - third for one, second, third in DICE]
    return sum(1 if lead > 0 else 0.5 if lead == 0 else 0 for lead in leads) / len(DICE)


def test_orchard_has_its_six_exact_answers():
    fruit = {f"trees.{tree}.fruit": 10 for tree in ("Apple", "Pear", "Cherry", "Plum")}
    long = {**fruit, "ravens": 9, "basket": 2}
    tables = balance.tournament("co-op", games=200_000, variants={"long": long})
    exact = {"baseline": (0.6314, 0.5966, 0.5549), "long": (0.6840, 0.6320, 0.5324)}
    for variant, shares in exact.items():
        rows = tables.matrix[tables.matrix.variant == variant]
        assert list(rows.bot) == ["fullest", "random", "emptiest"]
        assert all(map(near, rows.itertuples(), shares))
    assert list(tables.verdicts.dominant) == ["fullest", "fullest"]


def test_a_cooperative_report_opens_with_success(cli):
    results = balance.run(
        "co-op", players=[1, 4], games=20_000, variants={"hard": {"ravens": 3}}, out="o"
    )
    assert "“hard” moves the share of games won from 63% to 2" in results.answer
    first, second = (found for found in results.document.ranked if found.question == "outcome")
    assert first.text.startswith("The table wins 6")
    assert [(fact.metric, fact.players) for fact in first.facts] == [("success", 1), ("success", 4)]
    assert second.text.startswith("Under “hard” the table wins 2")
    assert "seat gap" not in Path("o/report.md").read_text("utf-8").lower()
    assert near(estimate(results, "success", players=4), 0.6314)
    won = results.games.end == "harvest"
    assert list(results.seats.query("seat == 1").win) == list(won.astype(float))
    assert set(results.seats["rank"]) == {1}
    lost = results.games[~won].game.iloc[0]
    assert "The table loses." in str(results.replay(lost, players=1))
    assert "give a target for success" in results.verdicts.reason[0]


def test_a_cooperative_game_is_tuned_to_its_target():
    results = balance.tune(
        "co-op",
        games=8000,
        trials=8,
        targets={"success": {"min": 0.7, "max": 0.82}},
        search={"ravens": {"min": 2, "max": 9}},
    )
    assert results.tuned == {"ravens": 6}


@pytest.mark.usefixtures("_no_trial")  # the template is verified with search
def test_search_plays_for_the_table(cli):
    """It overrules an adviser that picks badly, though no pick scores more for the seat."""
    cli("init", "co-op", "mine")
    definition = next(Path("mine").glob("*/__init__.py"))
    source = definition.read_text().replace("    bots=", '    default_bot="emptiest",\n    bots=')
    definition.write_text(source)
    results = balance.run("mine/study.toml", bots="search", players=2, games=3000, variants={})
    assert estimate(results, "success").low > 0.5549


def test_a_team_of_any_size_gets_its_whole_win(urn):
    results = balance.run(urn("teams"), games=40_000, sweep={"times": [2]})
    for variant, times in (("baseline", 1), ("times=2", 2)):
        assert near(estimate(results, "team_win", "one", variant), share_of_one(times))
        assert near(estimate(results, "team_win", "rest", variant), 1 - share_of_one(times))
    opening = next(found for found in results.document.ranked if found.question == "outcome")
    assert (opening.verdict, opening.facts[0].of) == ("missed", "rest")
    assert "against a fair 50%" in opening.text
    seats = results.read("seats", variant="baseline")
    by_team = seats.pivot_table("score", "game", "team", aggfunc="sum", observed=True)
    assert list(results.read("games", variant="baseline").margin) == list(
        (by_team.one - by_team.rest).abs()
    )
    game = (by_team.rest - by_team.one).idxmax()
    assert "The win goes to rest (seats 2 and 3)." in str(results.replay(game))
    assert "  1. Seat 3 (bold)" in str(results.replay(game))


def test_dealt_teams_leave_the_seats_equal(urn):
    results = balance.run(urn("dealt"), games=40_000)
    assert near(estimate(results, "team_win", "one"), share_of_one(1))
    assert list(results.verdicts.verdict) == ["met"]
    assert any("no seat is shown to be favoured" in text for text in results.findings)


def test_a_tournament_gives_a_whole_team_to_one_bot(urn):
    study = {"bots": ["bold", "timid"], "games": 20_000, "rules": {"sure": 1, "times": 2}}
    assert list(balance.tournament(urn("teams"), **study, out="o").verdicts.dominant) == ["bold"]
    seats = balance.load("o").read("seats", variant="bold vs timid")
    assert set(seats.groupby(["game", "team"], observed=True).bot.nunique()) == {1}


def test_a_payoff_is_judged_by_its_mean(urn):
    results = balance.run(urn("payoff"), players=2, games=20_000, rules={"times": 2})
    opening = results.document.leading[0]
    assert opening.text.startswith("With two players the mean payoff is")
    assert all(map(near, opening.facts, (7, 3.5)))
    assert opening.verdict == "missed"
    assert estimate(results, "seat_win", "1").estimate == pytest.approx(
        opening.facts[0].estimate / 12
    )


def test_search_takes_the_higher_mean_where_rank_would_have_it_gamble(urn):
    """Behind a 6, only the die could still share the win, but a sure 5 pays more."""
    study = {"players": 2, "bots": ["bold", "search"], "fixed_seats": True, "games": 600}
    for outcome, least, most in (("payoff", 0.9, 1), ("RANKED.outcome", 0, 0.7)):
        seats = balance.run(urn(outcome), **study, rules={"sure": 5}).seats
        scores = seats.pivot_table("score", "game", "seat")
        assert least <= (scores[scores[1] == 6][2] == 5).mean() <= most


@pytest.mark.parametrize(("sure", "is_improved"), [(1, True), (6, False)])
def test_a_fit_is_measured_against_the_old_bot(urn, sure, is_improved):
    """Every seat of a payoff game can get far more or less than one in `players` of the scale."""
    study = {"players": 2, "bots": ["start"], "games": 4000, "rules": {"sure": sure}}
    Path("study.toml").write_text(
        f'game = "urn"\nplugins = ["{urn("Payoff(0, 6)")}"]\n'
        f'[bot.start]\nbase = "bold"\ndaring = {0.2 if is_improved else 0}\n'
    )
    tuned = balance.tune("study.toml", bot="start", trials=12, **study).tuned
    assert tuned.get("daring", 0) > 0.25 if is_improved else tuned == {}


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        ("Payoff(0, 5)", "a score lies outside the range that Payoff gives"),
        ("Payoff(3, 3)", "Payoff needs the least score"),
        ('Teams(("a", "a"), first_seat_alone)', "Teams needs 2 to 8 different names"),
        (
            'Teams(("a", "b"), kernel(lambda state, rules, seat: seat))',
            "team_of must give an index",
        ),
        ('Teams(("a", "b"), lambda state, rules, seat: 0)', "team_of is no kernel"),
        ('"teams"[:]', r"outcome must be Ranked\(\)"),
    ],
)
def test_a_wrong_outcome_is_refused(write_urn, outcome, message):
    with pytest.raises(InputError, match=message):
        balance.run(write_urn(outcome), games=100)


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_each_outcome_conforms_and_has_every_command(cli, urn, outcome):
    assert "Urn passed" in cli("verify", urn(outcome), "--deals", 2).stdout
    for command in ("ablate", "drama", "tournament"):
        assert cli(command, "urn.py", "--games", 300, "--no-report").exit_code == 0
    assert cli("luck", "urn.py", "--games", 300, "--budgets", "none", "--robust").exit_code == 0
