import tomllib
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance.questions.tuning.searching import Search
from balance.study import load_study
from tests.helpers import estimate

FAIR = {"seat_gap": {"max": 0.04}}
UNFAIR = {"players": 2, "games": 8000, "rules": {"head_start": [3, 0]}, "targets": FAIR}


def test_a_known_best_parameter_is_found(dice, tmp_path):
    """The mean score is 3.5 a round, and a sixth of the bonus."""
    study = {"targets": {"score": {"min": 27.6, "max": 28.2}, "rounds": {"max": 7}}, "games": 4000}
    search = {"length": {"min": 1, "max": 12}, "bonus": {"six": {"min": 0, "max": 4}}}
    results = balance.tune(dice, **study, search=search, out=tmp_path)
    assert results.tuned == {"length": 7, "bonus.six": 3}
    assert results.findings[0].startswith("We suggest length 7 and")
    assert results.trials.games.min() < results.trials.games.max() == 4000
    assert (results.manifest.seed != 1, estimate(results, "rounds").n) == (True, 8000)
    assert next(iter(results.manifest.tuning.importances)) == "length"
    assert set(balance.check(tmp_path / "tuned.toml").verdict) == {"met"}
    assert balance.load(tmp_path).tuned == results.tuned


def test_a_finalist_is_named_by_what_it_changes(dice):
    search = {"length": {"min": 1, "max": 12}, "bonus": {"six": {"min": 0, "max": 4}}}
    study = {"targets": {"rounds": {"min": 7, "max": 7}}, "games": 200}
    assert "We suggest length 7: " in balance.tune(dice, **study, search=search).findings[0]


def test_the_smallest_change_of_a_per_seat_list_is_preferred(dice):
    results = balance.tune(dice, **UNFAIR, search={"head_start": {"min": 0, "max": 5}})
    assert (
        sum(abs(now - then) for now, then in zip(results.tuned["head_start"], (3, 0), strict=True))
        == 3
    )
    assert len(set(results.tuned["head_start"])) == 1
    assert results.manifest.tuning.stopped == "every candidate was tried"


def test_the_targets_must_hold_at_every_player_count(dice):
    search = {"head_start": [[3, 3, 0], [3, 3, 3]]}
    assert balance.tune(dice, **UNFAIR | {"players": [2, 3]}, search=search).tuned == {
        "head_start": [3, 3, 3]
    }


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("limit", [0.1, 11 / 36], ids=["missed", "on the line"])
def test_fifty_equal_candidates_give_no_gain(dice, seed, limit):
    study = {
        **UNFAIR,
        "games": 800,
        "targets": {"seat_gap": {"max": limit}},
        "rules": {"head_start": [1, 0]},
    }
    results = balance.tune(dice, **study, seed=seed, search={"wasted_rolls": {"min": 0, "max": 49}})
    assert (len(results.trials), results.trials.loss.nunique() > 20) == (50, True)
    assert results.tuned == {}
    assert "smallest" not in results.findings[0]


def test_when_nothing_meets_the_targets_the_nearest_is_shown(dice):
    results = balance.tune(dice, **UNFAIR, search={"head_start": [[3, 1], [3, 2], [4, 0]]})
    assert results.tuned == {"head_start": [3, 2]}
    assert "We suggest head start 3, 2" in results.answer
    assert "still misses the target" in results.answer
    assert any(text.startswith("Targets: 1 missed.") for text in results.findings)


def test_a_baseline_that_meets_its_targets_stays(dice):
    results = balance.tune(dice, games=20_000, targets=FAIR, search={"length": [2, 3]})
    assert (results.tuned, "already meet" in results.findings[0]) == ({}, True)


def test_a_game_that_nobody_wins_is_no_way_out(dice):
    study = {
        **UNFAIR,
        "rules": {"length": 5, "head_start": [9, 0]},
        "targets": FAIR | {"rounds": {"max": 3}},
    }
    assert balance.tune(dice, **study, search={"cap": [2, 60]}).tuned == {}


def test_a_trade_off_is_reported(dice, tmp_path):
    targets = {"score": {"min": 90}, "rounds": {"max": 5}}
    results = balance.tune(
        dice, games=400, targets=targets, search={"length": {"min": 1, "max": 30}}, out=tmp_path
    )
    assert "Among the candidates, coming nearer to score cost rounds." in results.findings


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
    study = {**UNFAIR, "games": 1000, "trials": 16, "search": {"head_start": {"min": 0, "max": 9}}}
    whole, played, play = balance.tune(dice, **study), [], Search._play

    def interrupted(self, point):
        played.append(point)
        if len(played) == 13:
            raise KeyboardInterrupt
        return play(self, point)

    monkeypatch.setattr(Search, "_play", interrupted)
    with pytest.raises(KeyboardInterrupt):
        balance.tune(dice, **study, out=tmp_path, report=False)
    with pytest.raises(balance.InputError, match="holds other results"):
        balance.run(dice, out=tmp_path)
    pd.testing.assert_frame_equal(
        balance.tune(dice, **study, out=tmp_path, report=False).trials, whole.trials
    )
    assert len(played) == 17
    assert (
        len(balance.tune(dice, **study | {"trials": 30}, out=tmp_path, report=False).trials) == 30
    )
    assert len(played) == 31
    with pytest.raises(balance.InputError, match="holds another study"):
        balance.tune(dice, **study, seed=2, out=tmp_path)


def test_a_budget_of_time(dice):
    results = balance.tune(
        dice, **UNFAIR, seconds=1e-6, search={"head_start": {"min": 0, "max": 9}}
    )
    assert len(results.trials) == 1


def test_a_bot_is_fitted_to_the_studys_rules(dice, cli):
    """A bot that values a roll at 5 is right to take 9 sure points, and wrong to refuse 4."""
    Path("s.toml").write_text(
        'game = "dice"\nplayers = 2\ngames = 1000\n[bot.greedy]\nroll_worth = 5'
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
        ("[search]\nlength = [1, 2]", "has no [targets]"),
        ("[targets]\nrounds.max = 2", "has no [search]"),
        ("[sweep]\ncap = [3]", "without variants, sweep"),
    ],
)
def test_refusals(dice, cli, text, message):
    Path("s.toml").write_text(f'game = "dice"\n{text}')
    result = cli("tune", "s.toml")
    assert (result.exit_code, Path("reports").exists()) == (2, False)
    assert message in result.stderr
