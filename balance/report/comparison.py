"""The report that compares two runs."""

from collections.abc import Iterator, Sequence

from balance.analysis.comparison import ComparedCell
from balance.analysis.effects import size_of
from balance.analysis.quantities import Quantity, in_words, quantities
from balance.charts import Axis, Chart, Dots
from balance.charts.common import (
    ranked_bars,
    series_of,
    tones_around,
)
from balance.report.document import Document
from balance.runs.manifest import Manifest
from balance.sections import Block, Bullets, Command, Entry, Finding, Picture, ReportTable, Section
from balance.views import Estimate, Fact, fact_of
from balance.words import counted, listed, sentence

_MOST_CELLS_DRAWN = 8
_MOST_CHANGES_TOLD = 3


def compose_comparison(
    manifest: Manifest,
    names: Sequence[str],
    differences: Sequence[str],
    cells: Sequence[ComparedCell],
) -> Document:
    measures = quantities(manifest.game, manifest.line_up)
    setup: Block = Bullets([sentence(text) for text in differences]) if differences else "Nothing."
    sections = [Section("What differs in the set-up", [setup])]
    sections += [
        Section(
            f"{cell.variant}, {counted(cell.players, 'player')}",
            list(_blocks(number, cell, measures)),
        )
        for number, cell in enumerate(cells)
    ]
    sections.append(
        Section("Repeat this comparison", [Command(f"balance compare {' '.join(names)}")])
    )
    findings = [_finding(cell, measures) for cell in cells]
    if not findings:
        findings = [Finding("The runs have no cell in common, so no measure can be compared.")]
    subtitle = f"{manifest.game.title} · old: {names[0]} · new: {names[1]}"
    return Document("What changed?", subtitle, findings, [], sections)


def _change(cell: ComparedCell, quantity: Quantity) -> Fact:
    change = cell.changes.get(quantity.metric, {}).get(quantity.of, Estimate())
    return fact_of(change, f"{quantity.metric}_change", quantity.of, cell.variant, cell.players)


def changes_of_cell(cell: ComparedCell, measures: Sequence[Quantity]) -> ReportTable:
    rows: list[list[Entry]] = []
    for q in (q for q in measures if q.of in cell.changes.get(q.metric, {})):
        place, change = (q.metric, q.of, cell.variant, cell.players), _change(cell, q)
        old, new = (q.entry(fact_of(run[q.metric][q.of], *place)) for run in (cell.old, cell.new))
        rows.append([q.title, old, new, change, "moved" if change.has_moved else ""])
    return ReportTable(["Measure", "Old", "New", "Change", ""], rows)


def _capped(cell: ComparedCell) -> str:
    old, new = cell.capped
    return f" ({old:,} and {new:,} games capped)" if old or new else ""


def _finding(cell: ComparedCell, measures: Sequence[Quantity]) -> Finding:
    moved = [quantity for quantity in measures if _change(cell, quantity).has_moved]
    moved.sort(key=lambda q: -size_of(q, cell.old[q.metric][q.of], cell.new[q.metric][q.of]))
    changes = [_change(cell, quantity) for quantity in measures]
    if moved:
        told = [f"{q.phrase} by {in_words(_change(cell, q))}" for q in moved[:_MOST_CHANGES_TOLD]]
        if more := len(moved) - len(told):
            told.append(counted(more, "other measure"))
        verdict, text = "moved", f"the new run changes {listed(told)}"
    elif cell.paired and all(change.estimate == 0 for change in changes if change.n):
        verdict, text = "same games", "every overall measure is exactly as it was"
    else:
        verdict, text = "not shown", "no overall measure is shown to have moved"
    text = f"with {counted(cell.players, 'player')} in {cell.variant} {text}{_capped(cell)}"
    return Finding(sentence(text), facts=[_change(cell, q) for q in moved], verdict=verdict)


def _blocks(number: int, cell: ComparedCell, measures: Sequence[Quantity]) -> Iterator[Block]:
    pairing = (
        "on the same deals" if cell.paired else "on different deals, so changes are not paired"
    )
    yield f"{cell.games[0]:,} old and {cell.games[1]:,} new games, {pairing}{_capped(cell)}."
    if number < _MOST_CELLS_DRAWN:
        caption = "Win share by seat in both runs, and its change with a 95% interval."
        yield Picture(f"compare-{number}", caption, _chart(cell))
    yield changes_of_cell(cell, measures)


def _chart(cell: ComparedCell) -> Chart:
    changes = {f"Seat {seat}": change for seat, change in cell.changes["seat_win"].items()}
    tones = tones_around(changes.values(), 0)
    bars = ranked_bars(changes, "Change (percentage points)", tones, in_points=True)
    runs = {"old": cell.old, "new": cell.new}
    series = [series_of(run["seat_win"].values(), name) for name, run in runs.items()]
    dots = Dots(series, bars.places, Axis("Win share", "percent", line=cell.fair), in_rows=True)
    return Chart([dots, bars], same_scale=False)
