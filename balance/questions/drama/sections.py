"""The section on drama: leads, comebacks and margins."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from balance import drawing
from balance.questions.baseline.pictures import draw_histograms
from balance.runs.store import Store
from balance.sections import (
    EFFECT,
    OVERVIEW,
    VERDICT,
    Block,
    Finding,
    Picture,
    ReportTable,
    Section,
)
from balance.views import CellView, RunView, capped_caveat
from balance.words import counted, round_percent, sentence

_EARLY, _HALFWAY = "30%", "50%"


def sections(store: Store, view: RunView) -> Iterator[Section]:
    asked = store.manifest.verb == "drama"
    cells = [cell for cell in view.baselines if cell.get("lead_changes").n and cell.players > 1]
    if not cells:
        return
    caveat = capped_caveat(cells, "Left out")
    blocks: list[Block] = []
    if any(win.n for cell in cells for win in cell.all("leader_win").values()):
        caption = (
            "How often a seat that is alone in the lead goes on to win, by the share of the game's "
            f"rounds that are over. The dashed line is a fair share.{caveat}"
        )
        blocks.append(Picture("leader", caption, partial(_draw_leader, cells=cells), 2.9))
    if any(cell.histograms.get("margin") for cell in cells):
        draw = partial(
            draw_histograms, cells=cells, name="margin", across="Margin (points)", up="games"
        )
        blocks.append(
            Picture("margins", f"The winner's lead over the next seat.{caveat}", draw, 2.4)
        )
    shown = {
        "Changes of the lead in a game": ("lead_changes", ""),
        "The winner led at halfway, alone or not": ("comeback", "none"),
        "The winner came from behind": ("comeback", "from-behind"),
        "The winner came from last place": ("comeback", "from-last"),
        "Winning margin, in points": ("margin", ""),
    }
    rows = [[title, *(cell.get(*which) for cell in cells)] for title, which in shown.items()]
    blocks.append(
        ReportTable(["Measure", *(counted(cell.players, "player") for cell in cells)], rows)
    )
    yield Section("Drama", blocks, list(_findings(cells, view.main, asked)))


def runaway_line(sides: int) -> float:
    """Halfway from a fair share to certainty."""
    return (1 + 1 / sides) / 2


def _findings(cells: Sequence[CellView], main: CellView, asked: bool) -> Iterator[Finding]:
    for cell in cells:
        early, halfway = cell.get("leader_win", _EARLY), cell.get("leader_win", _HALFWAY)
        against = f"against a fair {round_percent(cell.fair_for_a_side)}{cell.aside}"
        line = runaway_line(cell.sides)
        runs_away = early.is_above(line)
        if runs_away or (asked and early.n):
            verdict = "does not run away" if early.is_below(line) else "is not shown to run away"
            verdict = "runs away" if runs_away else verdict
            text = f"an early leader {verdict}: after {_EARLY} of the rounds it wins {early}"
            text = sentence(f"{cell.with_players} {text}, {against}")
            yield Finding(text, VERDICT + 7 if asked else EFFECT + 10, [early], verdict)
        if cell is main and halfway.n > 1 and (asked or not runs_away):
            changes = cell.get("lead_changes").in_unit("times")
            text = (
                f"{cell.with_players} the leader at halfway wins {halfway}, {against}, and the "
                f"lead changes {changes} in a game"
            )
            importance = VERDICT + 6 if asked else OVERVIEW - 2
            yield Finding(sentence(text), importance, [halfway, changes])


def _draw_leader(figure: Figure, cells: Sequence[CellView]) -> None:
    row = drawing.panels(figure, cells)
    for axes, cell in zip(row, cells, strict=True):
        wins = cell.all("leader_win")
        stages = np.arange(1, len(wins) + 1) / (len(wins) + 1)
        drawing.curve(axes, stages, list(wins.values()))
        drawing.fair_line(axes, cell.fair_for_a_side)
        axes.set(xlabel="Rounds played", xlim=(0, 1), ylim=(0, 1), xticks=[0.1, 0.5, 0.9])
        drawing.as_percent(axes.xaxis)
    row[0].set_ylabel("Leader's win share")
    drawing.as_percent(row[0].yaxis)
