import tomllib
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance.questions.tuning.searching import Search
from balance.study import load_study
from tests.helpers import estimate

FAIR = {"seat_gap": {"max": 0.04}}
TWO = {"players": 2, "component_tolerance": 1}  # or the toy's first roll would be a problem
UNFAIR = TWO | {"games": 4000, "rules": {"head_start": [3, 0]}, "targets": FAIR}
SHORTER = {"rounds": {"change": "lower"}, "seat_gap": {"change": "no higher", "by": 0.05}}


@pytest.fixture(autouse=True)
def _no_pictures(monkeypatch):
    monkeypatch.setattr("balance.report.writing.report_files", lambda document: {})


@pytest.fixture
def levers(dice, change_dice):
    """The toy with one lever that does nothing, and one that changes the length."""
    change_dice(levers=("varnish", "length"))
    return dice


def test_a_known_best_parameter_is_found(dice, tmp_path):
    """The mean score is 3.5 a round, and a sixth of the bonus."""
    study = {"targets": {"score": {"min": 27.6, "max": 28.2}, "rounds": {"max": 7}}, "games": 1600}
    search = {"length": {"min": 5, "max": 8}, "bonus": {"six": {"min": 0, "max": 3}}}
    results = balance.tune(dice, **study, **TWO, search=search, out=tmp_path)
    assert results.tuned == {"length": 7, "bonus.six": 3}
    assert results.decision.changes == {"length": (1, 7), "bonus.six": (0, 3)}
    assert results.trials.games.min() < results.trials.games.max() == 1600
    assert (results.manifest.seed != 1, estimate(results, "rounds").n) == (True, 3200)
    assert next(iter(results.manifest.tuning.importances)) == "length"
    assert set(balance.check(tmp_path / "tuned.toml").verdict) == {"met"}
    assert balance.load(tmp_path).tuned == results.tuned


def test_a_finalist_is_named_by_what_it_changes(dice):
    search = {"length": [1, 7], "varnish": [0, 1]}
    study = {"targets": {"rounds": {"min": 7, "max": 7}}, "games": 200}
    assert balance.tune(dice, **study, search=search).decision.suggested == "length=7"


def test_the_smallest_change_of_a_per_seat_list_is_preferred(dice):
    study = UNFAIR | {"rules": {"head_start": [2, 1]}}
    results = balance.tune(dice, **study, search={"head_start": {"min": 0, "max": 2}})
    assert results.tuned["head_start"] in ([1, 1], [2, 2])
    assert results.manifest.tuning.stopped == "every candidate was tried"


def test_the_targets_must_hold_at_every_player_count(dice):
    search = {"head_start": [[3, 3, 0], [3, 3, 3]]}
    results = balance.tune(dice, **UNFAIR | {"players": [2, 3]}, search=search)
    assert results.tuned == {"head_start": [3, 3, 3]}


@pytest.mark.parametrize("limit", [0.1, 11 / 36], ids=["missed", "on the line"])
def test_many_equal_candidates_give_no_gain(dice, limit):
    study = TWO | {"games": 400, "rules": {"head_start": [1, 0]}}
    search = {"wasted_rolls": {"min": 0, "max": 19}}
    results = balance.tune(dice, **study, targets={"seat_gap": {"max": limit}}, search=search)
    assert (len(results.trials), results.trials.loss.nunique() > 10) == (20, True)
    assert results.tuned == {}


def test_a_value_that_surely_misses_is_named_as_the_closest_but_not_suggested(dice, tmp_path):
    search = {"head_start": [[3, 1], [3, 2], [4, 0]]}
    results = balance.tune(dice, **UNFAIR | {"games": 400}, search=search, out=tmp_path)
    assert (results.decision.verdict, results.tuned) == ("none works", {})
    assert "We tried head start, and found nothing that gives a seat gap" in results.answer
    assert "The closest is head start 3, 2" in results.answer
    assert not any("suggest" in text for text in (results.answer, *results.findings))
    assert load_study(tmp_path / "tuned.toml").cells[0].parameters.head_start == (3, 0)


def test_one_member_of_a_target_is_not_mended_by_breaking_another(dice):
    """The last seat is short of wins. Its gift takes them from the second, which has enough."""
    study = TWO | {"players": 3, "games": 1000, "rules": {"head_start": [2, 1, 0]}}
    study["targets"] = {"seat_win.*": {"min": 0.2}}
    results = balance.tune(dice, **study, search={"head_start": [[3, 0, 3]]})
    (weighed,) = results.decision.weighed
    assert ([row.goal.name for row in weighed.breaks], results.tuned) == (["seat_win.2"], {})
    assert "Its price is that the second seat's win share" in results.answer
    results = balance.tune(dice, **study, search={"head_start": [[3, 0, 3], [9, 9, 9]]})
    assert results.tuned == {"head_start": [9, 9, 9]}


def test_a_baseline_that_meets_its_targets_stays(dice):
    results = balance.tune(dice, **TWO, games=4000, targets=FAIR, search={"length": [2, 3]})
    assert (results.tuned, results.decision.verdict) == ({}, "keep")


def test_a_candidate_that_breaks_a_goal_which_no_target_names_loses(dice):
    """A low cap shortens the game, but then no game finishes."""
    study = {"games": 400, "rules": {"length": 9}, "targets": {"rounds": {"max": 3}}}
    results = balance.tune(dice, **study, search={"cap": [60, 2], "length": [9, 5]})
    losses = results.trials.groupby("cap").loss
    assert (losses.min()[2] > losses.max()[60], results.tuned) == (True, {})


def test_a_trade_off_is_reported(dice):
    targets = {"score": {"min": 90}, "rounds": {"max": 1}}
    search = {"length": {"min": 1, "max": 12}}
    results = balance.tune(dice, games=100, targets=targets, search=search)
    assert "Among the candidates, coming nearer to score cost rounds." in results.findings


def test_without_targets_or_ranges_it_mends_the_scorecard_with_the_games_gift(levers):
    results = balance.tune(levers, **UNFAIR | {"targets": {}}, trials=4, most_changes=1)
    assert (list(results.tuned), len(set(results.tuned["head_start"]))) == (["head_start"], 1)
    assert "We suggest head start" in results.answer


@pytest.mark.panel
def test_a_goal_for_another_skill_is_searched_with_that_skill(levers):
    study = TWO | {"games": 2000, "panel_games": 2000, "skills": ["casual"]}
    results = balance.tune(
        levers, **study, rules={"head_start": [3, 0]}, targets={"seat_gap": {"max": 0.1}}, trials=3
    )
    assert len(set(results.tuned["head_start"])) == 1


def test_with_targets_alone_it_tries_the_levers(levers):
    study = {"games": 200, "rules": {"length": 10}, "targets": {"rounds": {"max": 6}}}
    assert balance.tune(levers, **study, trials=3).tuned == {"length": 6}  # the smallest change


def test_with_ranges_alone_it_mends_the_scorecard(dice):
    results = balance.tune(
        dice, **UNFAIR | {"targets": {}}, search={"head_start": [[3, 1], [3, 3]]}
    )
    assert results.tuned == {"head_start": [3, 3]}


def test_without_a_problem_nothing_is_searched(dice, cli):
    Path("s.toml").write_text('game = "dice"\nplayers = 2\ncomponent_tolerance = 1')
    said = " ".join(cli("tune", "s.toml", "--games", 4000).output.split())
    assert "Nothing was searched" in said
    assert "Keep the present rules, as we find no problem" in said
    assert balance.load("reports/s-tune").trials.empty


def test_unequal_roles_are_left_to_price():
    results = balance.tune("duel", games=6000, rules={"heroes.Monk.health": 5})
    assert "balance price searches for equal roles" in results.answer
    assert (results.trials.empty, results.tuned) == (True, {})


def test_no_candidate_makes_more_changes_than_were_allowed(dice, cli):
    """Two rounds with a bonus of 9 give 10 points, and so do three rounds without one."""
    Path("s.toml").write_text(
        'game = "dice"\ngames = 200\ntargets.score.min = 9\n'
        "[search]\nlength = { min = 1, max = 3 }\nbonus.six = [0, 9]"
    )
    cli("tune", "s.toml", "--most-changes", 1)
    results = balance.load("reports/s-tune")
    assert (results.tuned, len(results.trials)) == ({"length": 3}, 4)
    assert results.manifest.command == "balance tune s.toml --most-changes 1"
    other = cli("tune", "s.toml", "--most-changes", 2, "--out", "reports/s-tune")
    assert "holds another study" in other.stderr


def test_shorter_but_no_less_fair_takes_the_shortest_that_stays_fair(dice):
    """A head start of 1 gives a gap of 10 points in 10 rounds, 13 in 6, and 31 in 1."""
    study = TWO | {"games": 4000, "rules": {"length": 10, "head_start": [1, 0]}}
    results = balance.tune(dice, **study, targets=SHORTER, search={"length": [10, 1, 2, 8, 9]})
    assert results.tuned == {"length": 8}
    assert results.trials.sort_values("loss").length.tolist()[:3] == [8, 9, 10]


def test_illegal_candidates_are_counted_and_files_are_found_from_the_tuned_study(cli):
    Path("sub").mkdir()
    Path("sub/map.csv").write_text("from,to,length\n" + "".join(f"A,B{n},3\n" for n in range(12)))
    Path("sub/s.toml").write_text(
        'game = "ticket-to-ride"\nplayers = 2\ngames = 200\nrules.routes = "map.csv"\n'
        "rules.players.2.trains = 16\n[targets]\nrounds.max = 6\n[search]\ntrains = [1, 2, 6, 12]"
    )
    said = cli("tune", "sub/s.toml").stdout
    skipped = "2 of 4 candidates were illegal rules and were skipped; the first: end_trains"
    assert skipped in " ".join(balance.load("reports/s-tune").findings)
    parameters = load_study(said.split()[-1]).cells[0].parameters
    assert (parameters.trains, parameters.routes.name) == (6, "../../sub/map.csv")


def test_an_interrupted_search_goes_on_and_ends_alike(dice, tmp_path, monkeypatch):
    study = {**UNFAIR, "games": 400, "trials": 13, "search": {"head_start": {"min": 0, "max": 9}}}
    whole, played, play = balance.tune(dice, **study), [], Search._play

    def interrupted(self, point, is_raced=True):
        played.extend([point] * is_raced)
        if len(played) == 12:
            raise KeyboardInterrupt
        return play(self, point, is_raced)

    monkeypatch.setattr(Search, "_play", interrupted)
    with pytest.raises(KeyboardInterrupt):
        balance.tune(dice, **study, out=tmp_path, report=False)
    with pytest.raises(balance.InputError, match="holds other results"):
        balance.run(dice, out=tmp_path)
    pd.testing.assert_frame_equal(
        balance.tune(dice, **study, out=tmp_path, report=False).trials, whole.trials
    )
    assert len(played) == 14
    assert (
        len(balance.tune(dice, **study | {"trials": 18}, out=tmp_path, report=False).trials) == 18
    )
    assert len(played) == 19
    with pytest.raises(balance.InputError, match="holds another study"):
        balance.tune(dice, **study, seed=2, out=tmp_path)


def test_a_budget_of_time(dice):
    results = balance.tune(
        dice, **UNFAIR | {"games": 100}, seconds=1e-6, search={"head_start": {"min": 0, "max": 9}}
    )
    assert len(results.trials) == 1


def test_a_bot_is_fitted_to_the_studys_rules(dice, cli):
    """A bot that values a roll at 5 is right to take 9 sure points, and wrong to refuse 4."""
    Path("s.toml").write_text(
        'game = "dice"\nplayers = 2\ngames = 400\n[bot.greedy]\nroll_worth = 5'
    )
    for points, gains in ((9, False), (4, True)):
        result = cli(
            "tune", "s.toml", "--bot", "greedy", "--trials", 12, "--set", f"sure_points={points}"
        )
        tuned = tomllib.loads(Path(result.stdout.split()[-1]).read_text())
        assert ("the fitted greedy wins" in result.stdout) == gains
        assert (tuned["bot"]["greedy"]["roll_worth"] < 4) == gains
        assert tuned["rules"] == {"sure_points": points}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[search]\nlenght = [1]", "search: unknown parameter 'lenght'. Did you mean 'length'?"),
        ("[search]\nlength = { min = 5, max = 2 }", "the range from 5 to 2 is empty"),
        ("[search]\nlength = { min = 5 }", "the range has no max"),
        ("[search]\nlength = { min = 1, max = 99 }", "99 is out of range"),
        ("[search]\nlength = { min = 1.5, max = 9 }", "min must be a whole number"),
        ("[search]\nlength = []", "the list of choices is empty"),
        ("[search]\nlength = 3", "needs a list of choices, or a range"),
        ("[sweep]\ncap = [3]", "without variants, sweep"),
    ],
)
def test_refusals(dice, cli, text, message):
    Path("s.toml").write_text(f'game = "dice"\n{text}')
    result = cli("tune", "s.toml")
    assert (result.exit_code, Path("reports").exists()) == (2, False)
    assert message in result.stderr


@pytest.mark.parametrize("keys", [{"most_changes": 0}, {"most_changes": 1.5}, {"bot": "greedy"}])
def test_a_wrong_limit_on_changes_is_refused(dice, keys):
    with pytest.raises(balance.InputError, match="most_changes"):
        balance.tune(dice, **{"most_changes": 1} | keys)
