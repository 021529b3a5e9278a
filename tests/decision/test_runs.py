"""Whole runs of toy games whose right decisions are known."""

import json
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest

import balance
from balance.decision.choosing import decide
from balance.decision.readings import Reading
from balance.decision.table import Goal
from balance.decision.tabulating import _trend
from balance.decision.wording import statements
from balance.engine import parameter
from balance.runs import executor
from balance.views import Fact
from tests import toys
from tests.stall import cards

pytestmark = pytest.mark.panel

SEATS_ONLY = {"component_tolerance": 1}  # the first roll is dealt, and would always be a problem
UNFAIR = SEATS_ONLY | {"players": 2, "games": 4000, "rules": {"head_start": [2, 0], "length": 6}}
FAIR_CARDS = [("A", 3, 3), ("B", 4, 4), ("C", 5, 5), ("D", 6, 6)]


def verdicts(results, goal, variant="baseline"):
    rows = results.options.query("goal == @goal and variant == @variant")
    return dict(zip(rows.skill, rows.verdict, strict=True))


def test_an_unfair_seat_gets_a_remedy_that_runs(dice, cli):
    results = balance.run(dice, **UNFAIR, out="R")
    assert (results.decision.verdict, results.decision.suggested) == ("change", "remedy")
    assert results.decision.changes == {"head_start": ([2, 0], [2, 2])}
    assert "We suggest head start 2, 2 by seat" in results.answer
    assert balance.load("R").answer == results.answer
    stored = json.loads(Path("R/findings.json").read_text("utf-8"))["decision"]
    assert stored["changes"] == {"head_start": {"old": [2, 0], "new": [2, 2]}}
    mended = balance.run("R/suggested/study.toml", games=20_000, report=False)
    assert verdicts(mended, "seat_gap")["regular"] == "met"
    assert mended.manifest.name == "R-suggested"

    sheet = openpyxl.load_workbook(results.to_excel()).worksheets[0]
    gap = next(row for row in sheet.iter_rows() if row[3].value == "seat_gap")
    assert (sheet.title, gap[6].number_format) == ("Options", "0.0%")


def test_a_problem_that_is_sure_only_on_fresh_deals_gets_a_remedy_too(dice, cli):
    rules = {"head_start": [2, 0], "length": 45}
    study = SEATS_ONLY | {"players": 2, "games": 1000, "seed": 6, "rules": rules, "panel": False}
    at_first = balance.run(dice, **study, report=False)
    assert verdicts(at_first, "seat_gap")["regular"] == "undecided"
    results = balance.run(dice, **study, out="R")
    assert results.decision.changes == {"head_start": ([2, 0], [2, 2])}
    assert balance.run(dice, **study, out="R").answer == results.answer


def test_of_two_levers_that_mend_as_well_the_one_without_a_cost_is_taken(cli):
    """One more round cancels the bonus too, and is the smaller change."""
    Path("bonus.py").write_text("""
import balance

@balance.game(players=2)
def bonus(game, rounds=4, extra=3):
    score = [extra * (rounds < 5), 0]
    for _ in range(rounds):
        for seat in game.seats:
            score[seat] += game.choose(seat, "take", [0, game.rng.randint(1, 6)])
        game.end_round(score)
    return score

@bonus.bot
def most(question, options, sees, rng):
    return max(options)
""")
    results = balance.run("bonus.py", games=8000, out="R")
    assert results.decision.changes == {"extra": (3, 0)}
    assert "No expert played; balance learn trains one." in results.document.skills
    assert "Nine in ten" not in Path("R/report.md").read_text("utf-8")


def test_a_remedy_touches_only_the_player_count_that_needs_it(dice, cli):
    rules = {"length": 6, "players": {"3": {"head_start": [2, 0, 0]}}}
    results = balance.run(dice, players=[2, 3], games=4000, rules=rules, out="R")
    assert results.decision.changes == {"players.3.head_start": ([2, 0, 0], [0, 0, 0])}
    assert results.answer.startswith("With three players the first seat wins")
    suggested = tomllib.loads(Path("R/suggested/study.toml").read_text())
    assert suggested["rules"] == {"length": 6, "players": {"3": {"head_start": [0, 0, 0]}}}


def test_a_bad_card_gets_a_new_cost_in_a_copy_of_its_table(stall, cli):
    Path("cards.csv").write_bytes(cards(*FAIR_CARDS, ("Dragon", 6, 2)).content)
    results = balance.run(
        stall, games=6000, rules={"cards": "cards.csv"}, skills="regular", out="R"
    )
    assert results.decision.changes == {"cards.Dragon.cost": (2, 6)}
    assert "Dragon,6,6" in Path("R/suggested/cards.csv").read_text()
    assert "Dragon,6,2" in Path("cards.csv").read_text()


def test_a_variant_that_meets_the_target_but_breaks_a_goal_is_only_a_trade(dice):
    variants = {"long and unfair": {"length": 9, "head_start": [4, 0]}}
    study = SEATS_ONLY | {"players": 2, "games": 12_000, "targets": {"rounds": {"min": 8}}}
    results = balance.run(dice, **study, rules={"length": 6}, variants=variants)
    assert (results.decision.verdict, results.decision.suggested) == ("none works", None)
    assert "The closest is “long and unfair”, where games grow from 6 to 9 rounds" in results.answer
    assert "Its price is that the seat gap rises from 0.2 to 42 percentage points" in results.answer


def test_a_suggested_study_need_not_beat_its_own_rules(dice, cli):
    targets = {"rounds": {"change": "lower", "max": 5}, "tie": {"change": "no higher", "by": 0.1}}
    study = SEATS_ONLY | {"players": 2, "games": 8000, "targets": targets, "panel": False}
    variants = {"short": {"length": 4}}
    results = balance.run(dice, **study, rules={"length": 6}, variants=variants, out="R")
    assert results.decision.suggested == "short"
    suggested = tomllib.loads(Path("R/suggested/study.toml").read_text())
    assert suggested["targets"] == {"rounds": {"max": 5}}
    assert balance.run("R/suggested/study.toml").decision.verdict == "keep"


def test_levers_are_said_to_fail_only_for_the_goal_that_they_were_tried_for(dice):
    table = balance.run(dice, **UNFAIR, remedy=False, panel=False).decision.table

    def answer(tried_for):
        tried = replace(table, levers_tried=["length"], levers_tried_for=tried_for)
        return " ".join(statement.text for statement in statements(decide(tried)))

    assert "We tried length, and found nothing that gives fair seats" in answer("fair seats")
    assert "We tried no remedy; balance tune searches for fair seats" in answer("even cards")


def test_the_price_of_a_suggestion_is_named(dice):
    variants = {"fair but long": {"length": 9, "head_start": [0, 0]}}
    results = balance.run(dice, **UNFAIR, variants=variants)
    assert results.decision.suggested == "fair but long"
    assert [(cost.metric, cost.estimate) for cost in results.decision.costs] == [("rounds", 9)]
    assert "The price is that games grow from 6 to 9 rounds." in results.answer


def test_a_longer_tail_that_is_still_fine_is_no_price():
    """The longest games stay at 39 rounds, while the usual one shrinks from 37 to 36."""
    goal = Goal("long_games", "", "", None, 2, (4,))

    def trend(ratio):
        old, new = (
            Reading(Fact(x, x, x, 1000, x, x), "met" if x <= 2 else "missed", "")
            for x in (39 / 37, ratio)
        )
        return _trend(goal, old, new, SimpleNamespace(get=lambda *_: Fact()), 1)

    assert (trend(39 / 36), trend(2.5)) == ("", "worse")


def test_a_variant_that_changes_nothing_is_said_to(dice):
    study = SEATS_ONLY | {"players": 2, "games": 12_000, "rules": {"length": 6}}
    results = balance.run(dice, **study, variants={"shiny": {"varnish": 5}})
    assert results.answer.startswith("Nothing changes with “shiny”. Keep the present rules")


def test_a_goal_that_one_skill_misses_is_missed_unless_it_is_for_others(dice, cli):
    """A casual player sometimes takes nothing, so its mean is 3.5 − 0.05 × 4/3 a round."""
    study = f'game = "{dice}"\nplayers = 2\ngames = 8000\nrules.length = 30\n'
    Path("s.toml").write_text(study + "targets.score.min = 104.5")
    told = cli("check", "s.toml")
    assert told.exit_code == 1
    assert "Among casual players the mean score is 103" in told.stdout
    assert cli("check", "s.toml", "--skills", "regular").exit_code == 0
    Path("s.toml").write_text(study + 'targets.score = { min = 104.5, skills = ["regular"] }')
    assert cli("check", "s.toml").exit_code == 0
    assert "Did you mean 'expert'?" in cli("check", "s.toml", "--skills", "exprt").stderr


def test_random_play_gets_no_verdict_on_the_seats(dice):
    results = balance.run(dice, **UNFAIR, bots="random")
    assert set(verdicts(results, "seat_gap").values()) == {"not tested"}
    assert verdicts(results, "unfinished")["regular"] == "met"
    assert results.decision.verdict == "undecided"
    assert "we pass no verdict on seats or cards" in results.answer


def test_one_game_decides_nothing(dice):
    results = balance.run(dice, games=1)
    assert results.decision.verdict == "undecided"
    assert set(results.options.verdict) == {"undecided", "not tested"}


def test_a_close_figure_gets_more_games_and_the_other_cells_do_not(dice):
    study = SEATS_ONLY | {"players": 4, "games": 1500, "rules": {"length": 6}, "panel": False}
    results = balance.run(dice, **study, sweep={"wasted_rolls": list(range(1, 25))})
    rows = results.options.query("goal == 'seat_gap' and skill == 'regular'").set_index("variant")
    assert (rows.verdict["baseline"], set(rows.n[1:])) == ("met", {1500})
    assert 1500 < rows.n["baseline"] <= results.store.games / 4


def test_the_page_is_the_same_on_any_threads_idle_or_under_load(dice, cli):
    def page(**how):
        report = balance.run(dice, **UNFAIR, out="R", overwrite=True, **how).report()
        return report.with_suffix(".md").read_text("utf-8")

    idle = page(jobs=1)
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as load:
        try:
            assert page(jobs=2, chunk_size=700) == idle
        finally:
            load.kill()
    assert (
        balance.run(dice, **UNFAIR, out="R").report().with_suffix(".md").read_text("utf-8") == idle
    )


def test_a_stored_run_gives_the_same_options_where_two_follow_ups_played_one_cell(dice, cli):
    """Casual players miss the target, so they play the baseline again beside the remedy."""
    targets = {"score": {"min": 104.5}}
    results = balance.run(
        dice, players=2, games=8000, rules={"length": 30}, targets=targets, out="R"
    )
    assert set(results.store.side_runs) == {"fresh", "panel"}
    stored = balance.load("R")
    assert stored.options.equals(results.options)
    assert stored.answer == results.answer


def test_results_in_memory_are_whole_and_never_play(dice, monkeypatch):
    results = balance.run(dice, **UNFAIR)
    monkeypatch.setattr(executor, "Schedule", None)
    assert set(results.panel.table) == {"casual", "regular", "mixed"}
    assert results.findings
    assert results.answer == " ".join(results.document.answer)
    assert not results.components.empty


def test_a_lead_that_no_gift_can_match_is_taken_back(dice):
    study = UNFAIR | {"rules": {"head_start": [9, 0], "length": 6}, "panel": False}
    assert balance.run(dice, **study).decision.changes == {"head_start": ([9, 0], [0, 0])}


def test_a_switch_for_each_seat_is_not_handed_out_as_a_gift(dice, change_dice):
    class Switched(toys.DiceParameters):
        head_start: tuple[bool, ...] = parameter(
            (True, False), "Starts with a point", per_seat=True
        )

    change_dice(parameters=Switched)
    study = UNFAIR | {"rules": {}, "panel": False}
    results = balance.run(dice, **study)
    assert verdicts(results, "seat_gap")["regular"] == "missed"
    assert results.manifest.levers_tried == ["length", "cap", "sure points", "bonus six"]
