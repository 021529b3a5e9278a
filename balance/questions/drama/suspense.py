"""How early games are decided."""

from collections.abc import Sequence

from balance.analysis.decided import DECIDED, HALFWAY, TOO_EARLY
from balance.charts import Axis, Chart, Curves, Point, Series
from balance.sections import Block, Finding, Kind, Picture, ReportTable
from balance.views import CellView, RunView
from balance.words import NO_VALUE, counted, sentence

_MEANINGS = {
    "decided early": "games are decided early",
    "open": "games stay open",
    "undecided": "it is not clear whether games stay open",
}


def suspense(view: RunView, asked: bool) -> tuple[list[Block], list[Finding]]:
    cells = [cell for cell in view.baselines if cell.get(DECIDED, HALFWAY).n]
    if not cells:
        return [], []
    caption = (
        "How much of who wins the position has settled. Each game is stopped at a stage and played "
        "on twice, with fresh luck. At 0% the two results are unrelated, and at 100% always alike."
    )
    stages = dict.fromkeys(stage for cell in cells for stage in cell.all(DECIDED))
    rows = [[s, *(cell.all(DECIDED).get(s, NO_VALUE) for cell in cells)] for s in stages]
    columns = ["Moves made", *(counted(cell.players, "player") for cell in cells)]
    blocks: list[Block] = [
        Picture("decided", caption, _chart(cells)),
        ReportTable(columns, rows, folded="The same as a table"),
    ]
    return blocks, [_finding(view, cell, asked) for cell in cells]


def _finding(view: RunView, cell: CellView, asked: bool) -> Finding:
    start, halfway = cell.get(DECIDED, "0%"), cell.get(DECIDED, HALFWAY)
    verdict = "undecided"
    if halfway.low > TOO_EARLY:
        verdict = "decided early"
    elif halfway.high < TOO_EARLY:
        verdict = "open"
    text = f"{_MEANINGS[verdict]}: the position at halfway settles {halfway} of who wins"
    if start.n:
        text += f", and the set-up {start}"
    settled = f"{halfway.plain} of the outcome settled at halfway"
    if verdict == "decided early":
        kind = Kind.MAIN_ANSWER if asked else Kind.PROBLEM
    else:
        kind = Kind.FURTHER_ANSWER if asked else Kind.DESCRIPTION
    return Finding(
        sentence(f"{cell.with_players} {text}{cell.aside}"),
        kind,
        [halfway, start],
        verdict,
        size=asked and cell is view.main,
        brief=f"{view.at_count(cell)}{_MEANINGS[verdict]}, with {settled}",
        picture="decided",
    )


def _chart(cells: Sequence[CellView]) -> Chart:
    def settled(cell: CellView) -> Series:
        stages = cell.all(DECIDED).items()
        points = [Point.of(int(stage.removesuffix("%")) / 100, share) for stage, share in stages]
        return Series(points, counted(cell.players, "player"))

    places = Axis("Moves made", "percent", limits=(-0.02, 1))
    return Chart(
        [Curves([*map(settled, cells)], places, Axis("Settled", "percent", limits=(0, 1)))]
    )
