"""The appendix's section on the decision: the rows of the table behind the first page."""

from balance.analysis.decided import DECIDED, HALFWAY
from balance.decision.choosing import Decision
from balance.decision.table import Row
from balance.sections import Entry, ReportTable, Section
from balance.views import Fact
from balance.words import capital

_MOST_OPTIONS = 6  # beyond these, only the present rules and the chosen option are shown
_MOST_ROWS_SHOWN = 24


def options_section(decision: Decision) -> Section:
    table = decision.table
    options = table.options
    if len(options) > _MOST_OPTIONS:
        options = [table.baseline, *([decision.chosen.option] if decision.chosen else [])]
    rows: list[list[Entry]] = [
        [
            option.name,
            _goal_of(row),
            str(row.players),
            row.skill,
            row.verdict,
            _with_unit(row.figure),
        ]
        for option in options
        for row in table.rows(option.name)
        if row.verdict != "not tested"
    ]
    text = (
        "A goal is met if the study's own bots meet it and no other skill surely misses it. A "
        "suggestion or a close call is played again on fresh deals, beside the present rules. The "
        "first page and this table may then rest on those deals, and differ a little from the "
        "other sections. The workbook has every variant."
    )
    columns = ["Rules", "Goal", "Players", "Skill", "Verdict", "Figure"]
    folded = "Every goal" if len(rows) > _MOST_ROWS_SHOWN else ""
    return Section("Goals", [text, ReportTable(columns, rows, 5, folded)], question="decision")


def _goal_of(row: Row) -> str:
    """Name the goal, and say what its figure is of where the name does not."""
    figure = row.figure
    of = "the share of ties" if figure.metric == "tie" else figure.of
    of = "the share settled at halfway" if (figure.metric, of) == (DECIDED, HALFWAY) else of
    return capital(row.goal.wish) + (f" ({of})" if of else "")


def _with_unit(figure: Fact) -> Fact:
    if figure.metric == "long_games":
        return figure.in_unit("times the median")
    return figure.in_unit("pp") if figure.share and figure.is_in_points else figure
