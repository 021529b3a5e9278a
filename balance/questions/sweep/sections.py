"""The section about variants and sweeps."""

import re
from collections.abc import Iterator, Sequence

from balance.analysis.quantities import Quantity, quantities
from balance.analysis.verdicts import SEAT_OUTCOMES
from balance.engine.authoring.parameter_info import show_value
from balance.questions.sweep.findings import seat_verdict, variant_findings
from balance.questions.sweep.pictures import sweep_pictures
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import Block, Entry, ReportTable, Section
from balance.views import CellView, RunView
from balance.words import NO_VALUE, counted, listed

_MOST_PICTURED = 9
_MOST_ROWS_SHOWN = 16


def sections(store: Store, view: RunView) -> Iterator[Section]:
    if not view.variants:
        return
    manifest = store.manifest
    measures = quantities(manifest.game, manifest.line_up)
    moved = {q: [cell for cell in view.variants if q.change(cell).has_moved] for q in measures}
    always = ("success", "team_win", "rounds", "seat_gap", "seat_win")
    pictured = [q for q in measures if q.metric in always or (q.key and moved[q])]
    pictured.sort(key=lambda q: q.metric != "rounds")
    blocks = [
        "Every variant plays the same deals as the baseline, so each change is measured deal by "
        "deal. A measure has moved only if that is beyond doubt, allowing for the number of "
        "measures and variants.",
        *sweep_pictures(view, manifest.swept, pictured[:_MOST_PICTURED]),
        *_what_moved(manifest, view, moved),
        _shared_table(view)
        if manifest.game.outcome == "cooperative"
        else _cells_table(manifest, view),
        *_definitions(view),
    ]
    yield Section("Variants", blocks, list(variant_findings(manifest, view)))


def _what_moved(
    manifest: Manifest, view: RunView, moved: dict[Quantity, list[CellView]]
) -> Iterator[Block]:
    def largest(quantity: Quantity, cells: Sequence[CellView], sign: int) -> str:
        cell = max(cells, key=lambda cell: sign * quantity.change(cell).estimate)
        if sign * quantity.change(cell).estimate <= 0:
            return NO_VALUE
        players = f", {counted(cell.players, 'player')}" if len(view.baselines) > 1 else ""
        return f"{quantity.change(cell)}: {cell.variant}{players}{cell.aside}"

    total = len(view.variants)
    rows = [
        [q.title, f"{len(cells)} of {total}", largest(q, cells, -1), largest(q, cells, 1)]
        for q, cells in moved.items()
        if cells
    ]
    if rows:
        yield ReportTable(["What moved", "In cells", "Largest fall", "Largest rise"], rows, 4)
    if still := [quantity.phrase for quantity, cells in moved.items() if not cells]:
        yield f"Not shown to move in any variant: {'; '.join(still)}."
    counts = []
    for tally in manifest.game.tallies:
        changes = [cell.all(f"{tally.name}_change") for cell in view.variants]
        members = {of for row in changes for of in row}
        shifted = {of for row in changes for of, change in row.items() if change.has_moved}
        if members:
            counts.append(f"{tally.name} for {len(shifted)} of {len(members)}")
    if counts:
        yield f"By component, these moved in some variant (see summary.csv): {listed(counts)}."


def _cells_table(manifest: Manifest, view: RunView) -> ReportTable:
    rows: list[list[Entry]] = []
    for cell in sorted(view.cells, key=lambda cell: cell.players):
        outcome = SEAT_OUTCOMES[seat_verdict(manifest, cell).outcome]
        rows.append(
            [
                cell.variant,
                str(cell.players),
                cell.get("rounds"),
                cell.get("rounds_change"),
                cell.get("seat_gap").in_unit("pp"),
                cell.get("seat_gap_change"),
                outcome if cell.seats_are_comparable else NO_VALUE,
                cell.capped,
            ]
        )
    columns = [
        "Variant",
        "Players",
        "Rounds",
        "Change",
        "Seat gap",
        "Change",
        "Tolerance",
        "Capped",
    ]
    return ReportTable(columns, rows, folded="Every cell" if len(rows) > _MOST_ROWS_SHOWN else "")


def _shared_table(view: RunView) -> ReportTable:
    """For a game that the seats win together."""
    metrics = ("rounds", "rounds_change", "success", "success_change")
    rows = [
        [cell.variant, cell.players, *map(cell.get, metrics), cell.capped]
        for cell in sorted(view.cells, key=lambda cell: cell.players)
    ]
    columns = ["Variant", "Players", "Rounds", "Change", "Games won", "Change", "Capped"]
    return ReportTable(columns, rows, folded="Every cell" if len(rows) > _MOST_ROWS_SHOWN else "")


def _definitions(view: RunView) -> Iterator[Block]:
    """What each named variant changes. A sweep's point has that in its name."""
    changes: dict[str, dict[str, None]] = {}
    for cell in view.variants:
        usual = view.baseline_of(cell).parameters
        if cell.family != view.baseline_of(cell).family:
            changes.setdefault(cell.family, {}).update(
                (f"{name} = {show_value(value)}", None)
                for name, value in cell.parameters.items()
                if value != usual[name] and not _is_in_name(name, cell)
            )
    if changes:
        rows = [[name, ", ".join(settings) or "nothing"] for name, settings in changes.items()]
        yield ReportTable(["Variant", "What it changes"], rows, 2)


def _is_in_name(parameter: str, cell: CellView) -> bool:
    """Whether the sweep has set this parameter, or an element of it."""
    return cell.is_swept and bool(re.search(rf"{re.escape(parameter)}(\.\d+)?=", cell.variant))
