"""Each key figure at each player count, against the count that is nearest to four."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from balance.analysis.estimates import figures, place
from balance.analysis.quantities import Quantity, named_quantities, quantities
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.views import CellView, Estimate, Fact, RunView

_COLUMNS = [
    *("variant", "players", "metric", "of", "estimate", "low", "high", "n"),
    *("against", "difference", "difference_low", "difference_high"),
]


@dataclass(frozen=True)
class AtCount:
    quantity: Quantity
    cell: CellView
    difference: Fact  # from the same rules at the main count


def at_each_count(
    manifest: Manifest, view: RunView, cells: Sequence[CellView]
) -> Iterator[AtCount]:
    """Give the focus, the targets' measures and the key measures, in each cell that has them."""
    named = [
        q for cell in view.baselines for some in named_quantities(manifest, cell) for q in some
    ]
    keys = [q for q in quantities(manifest.game, manifest.line_up) if q.key]
    usual = {cell.variant: cell for cell in view.cells if cell.players == view.main.players}
    for quantity in {q.name: q for q in (*named, *keys)}.values():
        for cell in (cell for cell in cells if quantity.level(cell).n):
            other = usual.get(cell.variant)
            found = _difference(quantity, cell, other) if other else Estimate()
            yield AtCount(quantity, cell, cell.fact(found, quantity.metric, quantity.of))


def _difference(quantity: Quantity, cell: CellView, other: CellView) -> Estimate:
    """Combine the two intervals, as for independent figures (the method of Zou and Donner)."""
    own, usual = quantity.level(cell), quantity.level(other)
    if cell is other:
        return Estimate(0, 0, 0, own.n, share=own.share, change=True)
    gap = own.estimate - usual.estimate
    low = gap - math.hypot(own.estimate - own.low, usual.high - usual.estimate)
    high = gap + math.hypot(own.high - own.estimate, usual.estimate - usual.low)
    return Estimate(gap, low, high, min(own.n, usual.n), share=own.share, change=True)


def by_players_table(store: Store, view: RunView) -> pd.DataFrame:
    """A row for each measure, variant and player count. It is empty with only one count."""
    found = at_each_count(store.manifest, view, view.cells) if len(view.baselines) > 1 else ()
    rows = [
        {
            **place(one.cell),
            "metric": one.quantity.metric,
            "of": one.quantity.of,
            **figures(one.quantity.level(one.cell)),
            "against": view.main.players,
            "difference": one.difference.estimate,
            "difference_low": one.difference.low,
            "difference_high": one.difference.high,
        }
        for one in found
    ]
    return pd.DataFrame(rows, columns=_COLUMNS)
