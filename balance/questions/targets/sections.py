"""The section on targets."""

from collections.abc import Iterator, Sequence

from balance.analysis.quantities import quantity_of
from balance.analysis.verdicts import OWN_GAMES, caveat
from balance.charts import Axis, Chart, Dots, Point, Series
from balance.charts.colors import Tone
from balance.charts.common import (
    format_of,
)
from balance.questions.targets.analysis import Judged, judged, ranking, worth_telling
from balance.questions.targets.findings import by_urgency, present_rules
from balance.runs.store import Store
from balance.sections import Block, Picture, ReportTable, Section
from balance.views import RunView

_TONES = {"met": Tone.MET, "missed": Tone.MISSED, "undecided": Tone.UNDECIDED}
_ACROSS = 2
_MOST_CELLS_DRAWN = 36
_MOST_TARGETS_DRAWN = 12
_MOST_ROWS_SHOWN = 20


def sections(store: Store, view: RunView) -> Iterator[Section]:
    manifest = store.manifest
    if not manifest.targets:
        return
    verdicts = worth_telling(manifest, judged(manifest, view))
    standings = ranking(verdicts)
    titles = {v.name: quantity_of(manifest, v.target.metric, v.of).title for _, v in verdicts}
    names = list(titles)[:_MOST_TARGETS_DRAWN]
    order = {standing.variant: rank for rank, standing in enumerate(standings)}
    cells = sorted(view.cells, key=lambda cell: order.get(cell.variant, 0))[:_MOST_CELLS_DRAWN]
    if len(manifest.swept) == 1:  # in the order of the sweep
        cells.sort(key=lambda cell: cell.number)
    rows = {cell.number: view.name_of(cell) for cell in cells}
    blocks: list[Block] = [
        f"The targets are judged here {OWN_GAMES}. The first page may rest on more, and on other "
        "skills."
    ]
    for first in range(0, len(names), _ACROSS):
        panels = [_dots(verdicts, rows, n, titles[n]) for n in names[first : first + _ACROSS]]
        caption = (
            "Each target's limits in green. A dot is met, a cross missed, a diamond undecided."
        )
        blocks.append(
            Picture(f"targets-{first // _ACROSS + 1}", caption, Chart(panels, same_scale=False))
        )
    if len(standings) > 1:
        ranked = [
            [
                str(1 + sum(other.order < s.order for other in standings)),
                s.variant,
                *map(str, (s.met, s.undecided, s.missed)),
                f"{s.shortfall:.0%}",
            ]
            for s in standings
        ]
        blocks += [
            "Variants are ranked by targets missed, then undecided, then by how far their "
            "estimates lie beyond the limits in all. The best of many looks better than it is, so "
            "a variant is suggested only if it surely gains, and does so again on fresh deals.",
            ReportTable(
                ["Rank", "Variant", "Met", "Undecided", "Missed", "Beyond limits"],
                ranked,
                2,
                "The ranking" if len(ranked) > _MOST_ROWS_SHOWN else "",
            ),
        ]
    blocks.append(verdicts_table(verdicts, folded=len(verdicts) > _MOST_ROWS_SHOWN))
    yield Section("Targets", blocks, list(present_rules(manifest, view)))


def verdicts_table(verdicts: Sequence[Judged], folded: bool = False) -> ReportTable:
    rows = [
        [
            verdict.outcome,
            verdict.name,
            cell.variant,
            str(cell.players),
            verdict.limits,
            verdict.estimate.in_unit("pp") if verdict.name == "seat_gap" else verdict.estimate,
            "; ".join(filter(None, (verdict.outlook, caveat(verdict, cell), cell.capped_note))),
        ]
        for cell, verdict in by_urgency(verdicts)
    ]
    columns = ["Verdict", "Target", "Variant", "Players", "Limits", "Estimate", "Remark"]
    return ReportTable(columns, rows, len(columns), "Every verdict" if folded else "")


def _dots(verdicts: Sequence[Judged], rows: dict[int, str], name: str, title: str) -> Dots:
    """Chart the verdicts on one target. `rows` names the cells to show, by their numbers."""
    own = [(cell, verdict) for cell, verdict in verdicts if verdict.name == name]
    points = [
        Point.of(list(rows).index(cell.number), verdict.estimate, tone=_TONES[verdict.outcome])
        for cell, verdict in own
        if cell.number in rows
    ]
    first = own[0][1]
    values = Axis(format=format_of(first.estimate), target=(first.target.min, first.target.max))
    return Dots([Series(points)], Axis(names=list(rows.values())), values, title, in_rows=True)
