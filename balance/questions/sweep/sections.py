"""The section about variants and sweeps."""

import re
from collections.abc import Iterator, Sequence

from balance.analysis.columns import moved
from balance.analysis.effects import NOTABLE, Effect, effect_on
from balance.analysis.quantities import Quantity, named_quantities, quantities
from balance.analysis.verdicts import SEAT_OUTCOMES, seat_verdict
from balance.engine.authoring.parameter_info import show_value
from balance.questions.sweep.findings import (
    may_have_moved,
    ranked_effects,
    variant_findings,
)
from balance.questions.sweep.pictures import sweep_pictures
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.sections import Block, Entry, ReportTable, Section
from balance.views import CellView, RunView
from balance.words import NO_VALUE, listed, spaced

_MOST_PICTURED, _MOST_EFFECTS = 8, 4
_MOST_ROWS_SHOWN = 16


def sections(store: Store, view: RunView) -> Iterator[Section]:
    if not view.variants:
        return
    manifest = store.manifest
    measures, effects = quantities(manifest.game, manifest.line_up), ranked_effects(manifest, view)
    named = [some[0] for some in named_quantities(manifest, view.main) if len(some) == 1]
    named = [q for q in named if q.metric != "unfinished" and q.change(view.variants[0]).n]
    usual = [q for q in measures if q.metric in ("success", "team_win", "rounds", "seat_gap")]
    leading = [effect.quantity for effect in effects if effect.size >= NOTABLE][:_MOST_EFFECTS]
    first = [effect.quantity for effect in effects[:1]]
    pictured = list({q.name: q for q in (*first, *named, *leading, *usual)}.values())
    pictures, names = sweep_pictures(manifest, view, pictured[:_MOST_PICTURED])
    blocks: list[Block] = [
        "Every variant plays the same deals as the baseline, so each change is measured deal by "
        "deal. A measure has moved only if that is beyond doubt, allowing for the number of "
        "measures and variants.",
        *pictures,
        *_what_moved(manifest, view, effects),
        *(
            [_shared_table(view)]
            if manifest.game.outcome == "cooperative"
            else _seat_tables(manifest, view)
        ),
        *_definitions(view),
    ]
    yield Section("Variants", blocks, list(variant_findings(manifest, view, effects, names)))


def _what_moved(manifest: Manifest, view: RunView, effects: Sequence[Effect]) -> Iterator[Block]:
    def end(quantity: Quantity, cell: CellView) -> str:
        return f"{quantity.entry(quantity.level(cell))}: {view.name_of(cell)}{cell.aside}"

    rows = [[e.quantity.title, end(e.quantity, e.least), end(e.quantity, e.most)] for e in effects]
    if rows:
        folded = "All that moved" if len(rows) > _MOST_ROWS_SHOWN else ""
        yield ReportTable(["What moved, the most first", "Lowest", "Highest"], rows, 3, folded)
    counts_of = [[c for c in view.variants if c.players == b.players] for b in view.baselines]
    listed_above = {effect.quantity.name for effect in effects}
    still = [
        quantity
        for quantity in quantities(manifest.game, manifest.line_up)
        if quantity.name not in listed_above
        and not any(map(effect_on, [quantity] * len(counts_of), view.baselines, counts_of))
    ]
    if doubtful := [q.phrase for q in still if may_have_moved(q, view.variants)]:
        yield f"These may have moved, but among so many that can be chance: {'; '.join(doubtful)}."
    if unmoved := [q.phrase for q in still if not may_have_moved(q, view.variants)]:
        yield f"Not shown to move in any variant: {'; '.join(unmoved)}."
    counts = []
    for tally in manifest.game.tallies:
        changes = [cell.estimates.get(f"{tally.name}_change", {}) for cell in view.variants]
        members = {of for row in changes for of in row}
        shifted = {of for row in changes for of in moved(row)}
        if members:
            counts.append(f"{spaced(tally.name)} for {len(shifted)} of {len(members)}")
    if counts:
        yield f"By component, these moved in some variant (see summary.csv): {listed(counts)}."


def _seat_tables(manifest: Manifest, view: RunView) -> Iterator[Block]:
    """Give a table of the cells, and then for each player count one of the seats' win shares."""
    yield (
        "The column “Tolerance” allows for the number of variants too. So it can call a seat gap "
        "undecided although the interval beside it lies on one side of the limit."
    )
    yield _cells_table(manifest, view)
    for baseline in (cell for cell in view.baselines if cell.players > 1):
        cells = [cell for cell in view.cells if cell.players == baseline.players]
        rows = [[cell.variant, *cell.all("seat_win").values()] for cell in cells]
        columns = [
            f"Wins {baseline.with_players}",
            *(f"Seat {s}" for s in baseline.all("seat_win")),
        ]
        folded = f"The seats {baseline.with_players}" if len(rows) > _MOST_ROWS_SHOWN else ""
        yield ReportTable(columns, rows, folded=folded)


def _cells_table(manifest: Manifest, view: RunView) -> ReportTable:
    rows: list[list[Entry]] = []
    for cell in sorted(view.cells, key=lambda cell: cell.players):
        outcome = SEAT_OUTCOMES[seat_verdict(manifest, cell, together=True).outcome]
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
    """Tabulate the cells of a game that the seats win together."""
    metrics = ("rounds", "rounds_change", "success", "success_change")
    rows = [
        [cell.variant, cell.players, *map(cell.get, metrics), cell.capped]
        for cell in sorted(view.cells, key=lambda cell: cell.players)
    ]
    columns = ["Variant", "Players", "Rounds", "Change", "Games won", "Change", "Capped"]
    return ReportTable(columns, rows, folded="Every cell" if len(rows) > _MOST_ROWS_SHOWN else "")


def _definitions(view: RunView) -> Iterator[Block]:
    """Tabulate what each named variant changes. A sweep's point says that in its name."""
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
