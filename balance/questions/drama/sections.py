"""The section on drama: how early games are decided, and their leads, comebacks and margins."""

from collections.abc import Iterator, Sequence

from balance.analysis.decided import HALFWAY
from balance.analysis.side_runs import own_players
from balance.charts import Axis, Chart, Curves, Point, Series
from balance.charts.common import (
    cell_title,
)
from balance.questions.baseline.pictures import histogram_chart
from balance.questions.drama.suspense import suspense
from balance.runs.store import Store
from balance.sections import (
    Block,
    Entry,
    Example,
    Finding,
    Kind,
    Picture,
    ReportTable,
    Section,
)
from balance.views import CellView, RunView, capped_caveat
from balance.words import counted, plain_percent, round_percent, sentence

_EARLY = "30%"
_TELLING = 0.1  # above a fair share, which a leader at halfway should win


def sections(store: Store, view: RunView) -> Iterator[Section]:
    asked = store.manifest.verb == "drama"
    cells = [cell for cell in view.baselines if cell.get("lead_changes").n and cell.players > 1]
    blocks, findings = suspense(own_players(view), asked)
    if cells:
        blocks += _leads_and_margins(cells)
        findings += _findings(cells, view, asked)
    if store.manifest.is_random_play and not asked:  # the scorecard passes no verdict on it either
        findings = []
    if blocks:
        yield Section("Drama", blocks, findings)


def _leads_and_margins(cells: Sequence[CellView]) -> list[Block]:
    caveat = capped_caveat(cells, "Left out")
    blocks: list[Block] = []
    if any(win.n for cell in cells for win in cell.all("leader_win").values()):
        caption = (
            "How often a seat that is alone in the lead goes on to win, by the share of the game's "
            "rounds that are over. The dashed line is a fair share. A flat curve may only mean "
            f"that the game's standing is a poor guide.{caveat}"
        )
        blocks.append(Picture("leader", caption, Chart([*map(_leader_curve, cells)])))
    if any(cell.histograms.get("margin") for cell in cells):
        margins = histogram_chart(cells, "margin", "Margin (points)", "games")
        blocks.append(Picture("margins", f"The winner's lead over the next seat.{caveat}", margins))
    shown = {
        "Changes of the lead in a game": ("lead_changes", ""),
        "The winner led at halfway, alone or not": ("comeback", "none"),
        "The winner came from behind": ("comeback", "from-behind"),
        "The winner came from last place": ("comeback", "from-last"),
        "Winning margin, in points": ("margin", ""),
    }
    rows: list[list[Entry]] = [
        [title, *(cell.get(*which) for cell in cells)] for title, which in shown.items()
    ]
    if any(cell.get("margin").n < cell.games - cell.capped for cell in cells):
        have = (cell.get("margin").n / max(1, cell.games - cell.capped) for cell in cells)
        rows.append(["Finished games that have a margin", *map(plain_percent, have)])
    return [*blocks, ReportTable(["Measure", *(counted(c.players, "player") for c in cells)], rows)]


def runaway_line(sides: int) -> float:
    """Return the win share that lies halfway from a fair one to certainty."""
    return (1 + 1 / sides) / 2


def _findings(cells: Sequence[CellView], view: RunView, asked: bool) -> Iterator[Finding]:
    """Tell of runaway leaders. One who often loses says little, as the standing may mislead."""
    for cell in cells:
        early, line = cell.get("leader_win", _EARLY), runaway_line(cell.sides)
        fair = f"against a fair {round_percent(cell.fair_for_a_side)}"
        if early.is_above(line):
            text = f"an early leader runs away: after {_EARLY} of the rounds it wins"
            yield Finding(
                sentence(f"{cell.with_players} {text} {early}, {fair}{cell.aside}"),
                Kind.SECOND_ANSWER if asked else Kind.PROBLEM,
                [early],
                "runs away",
                brief=f"{view.at_count(cell)}{text} {early.plain}",
                picture="leader",
            )
        halfway = cell.get("leader_win", HALFWAY)
        changes = cell.get("lead_changes").in_unit("times")
        if cell is view.main and halfway.n > 1:
            text = (
                f"{cell.with_players} the seat that stands best at halfway wins {halfway}, "
                f"{fair}{cell.aside}, and the lead changes {changes} in a game"
            )
            if halfway.is_below(cell.fair_for_a_side - _TELLING / 2):
                text += ". So the early leader tends to be overtaken"
            elif halfway.estimate < cell.fair_for_a_side + _TELLING:
                text += ". So the standing predicts little, which is no evidence of an open game"
            has_one = cell.get("comeback", "from-last").estimate > 0
            example = Example(cell, "A comeback", pick="comeback") if has_one else None
            kind = Kind.NO_PROBLEM if asked else Kind.NOTABLE_DETAIL
            yield Finding(sentence(text), kind, [halfway, changes], example=example)


def _leader_curve(cell: CellView) -> Curves:
    wins = cell.all("leader_win").values()
    points = [Point.of(stage / (len(wins) + 1), win) for stage, win in enumerate(wins, 1)]
    places = Axis("Rounds played", "percent", limits=(0.02, 0.98))
    values = Axis("Leader's win share", "percent", limits=(0, 1), line=cell.fair_for_a_side)
    return Curves([Series(points)], places, values, cell_title(cell))
