"""The first page's words and picture, on tables of options that are set up by hand."""

import pytest

import balance
from balance.decision.choosing import decide
from balance.decision.phrases import movement
from balance.decision.table import Goal, Option, Row, Table
from balance.report.first_page import goal_picture
from balance.runs.manifest import Matchup
from balance.views import Fact

OPTIONS = [Option("baseline", "the present rules"), Option("new", "new rules", {"x": (0, 1)})]


def row(variant, goal, skill, share, reach, of=""):
    figure = Fact(share, share - reach, share + reach, 1000, share=True, metric=goal.name, of=of)
    verdict = "missed" if figure.low > goal.max else "undecided"
    return Row(variant, 4, goal, skill, verdict, figure)


@pytest.mark.parametrize(("reach", "skills"), [(0.2, ["regular"]), (0.1, ["regular", "expert"])])
def test_a_skill_is_drawn_for_all_rules_or_for_none(reach, skills):
    goal = Goal("seat_gap", "the seat gap", "fair seats", None, 0.04, (4,))
    rows = [row(option.name, goal, "regular", 0.3, 0.01) for option in OPTIONS]
    rows += [row("baseline", goal, "expert", 0.2, reach), row("new", goal, "expert", 0.2, 0.1)]
    plot = goal_picture(decide(Table([goal], OPTIONS, rows, "regular"))).draw.panels[0]
    assert {series.name: len(series.points) for series in plot.series} == dict.fromkeys(skills, 2)


@pytest.mark.parametrize(
    ("card", "end"), [("Dragon", ""), ("Coin", " (“Coin” then stands out most)")]
)
def test_an_edge_that_passes_to_another_card_names_it(card, end):
    goal = Goal("largest_effect", "the largest edge", "even cards", None, 0.03, (4,))
    old = row("baseline", goal, "regular", 0.56, 0.01, "Dragon")
    new = row("new", goal, "regular", 0.46, 0.01, card)
    told = movement(Table([goal], OPTIONS, [old, new], "regular"), new)
    assert told == f"the largest edge falls from 56 to 46 percentage points{end}"


def test_one_round_is_not_plural_and_one_game_promises_nothing(dice):
    results = balance.run(dice, players=2, games=1, rules={"length": 1})
    assert "1,000 more games may tell" in results.answer
    longer = balance.run(dice, players=2, games=1000, rules={"length": 1})
    assert "A game lasts 1 round." in longer.scorecard.to_string()


def test_the_work_for_a_cell_does_not_grow_with_the_sweep(dice, monkeypatch):
    asked, bots = [], Matchup.bots.fget
    monkeypatch.setattr(Matchup, "bots", property(lambda one: asked.append(1) or bots(one)))

    def work(cells):
        asked.clear()
        sweep = {"length": list(range(1, cells + 1))}
        assert balance.run(dice, players=2, games=20, sweep=sweep, report=False).answer
        return len(asked) / cells

    assert work(40) < 1.5 * work(10)
