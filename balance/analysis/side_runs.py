"""What the panel and the confirming run say, as views beside the study's own."""

from dataclasses import replace

import pandas as pd

from balance.analysis.components import chosen_estimates, experiments_on
from balance.analysis.estimates import SUMMARY_COLUMNS, analyse, summary_table
from balance.analysis.minutes import minutes_per_turn, with_minutes
from balance.runs.layout import FRESH, PANEL
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.views import CellView, RunView
from balance.words import listed


def own_table(manifest: Manifest) -> str:
    """Return the name of the study's own kind of player."""
    return listed(manifest.line_up)


def with_side_runs(store: Store, view: RunView) -> RunView:
    """Add the panel and the confirming run to the study's view.

    The cells of `--robust` join the panel, and count first since they have more games.
    """
    pace, own = minutes_per_turn(store.manifest, view), own_table(store.manifest)
    views = {}
    for name, side in store.side_runs.items():
        with side.reading():
            views[name] = _with_effects(side.manifest, with_minutes(analyse(side), pace))
    tables = _by_kind_of_player(view)
    if played := views.get(PANEL):
        tables = {own: list(played.cells)} | _by_kind_of_player(played) | tables
    if tables:
        tables[own] = [_with_rollouts(cell, played) for cell in view.cells]
    panel = {name: RunView(tables[name]) for name in sorted(tables, key=lambda name: name != own)}
    return replace(view, panel=panel, fresh=views.get(FRESH))


def _with_effects(manifest: Manifest, view: RunView) -> RunView:
    def with_own(cell: CellView) -> CellView:
        estimates = dict(cell.estimates)
        if experiments := experiments_on(manifest, cell):
            for table in experiments.tried:
                estimates |= chosen_estimates(experiments, table)
        return replace(cell, estimates=estimates)

    return replace(view, added=[*map(with_own, view.added)])


def _by_kind_of_player(view: RunView) -> dict[str, list[CellView]]:
    tables: dict[str, list[CellView]] = {}
    for cell, others in view.with_added("robust"):
        for other in others:
            tables.setdefault(other.purpose.bots[0], []).append(
                replace(other, variant=cell.variant)
            )
    return tables


def _with_rollouts(cell: CellView, played: RunView | None) -> CellView:
    """Add the panel's `decided` to a cell, since it may have been measured only for the panel.

    Where the study's own games have it, those count, as they say most.
    """
    twin = played.cell(cell.variant, cell.players) if played else None
    if twin and "decided" in twin.estimates:
        return replace(cell, estimates={"decided": twin.estimates["decided"], **cell.estimates})
    return cell


def own_players(view: RunView) -> RunView:
    """Return the view of the study's own cells, with all that the panel adds to them."""
    return next(iter(view.panel.values()), view)


def panel_table(view: RunView) -> pd.DataFrame:
    """Return the summary's rows, for each kind of player."""
    tables = [summary_table(cells).assign(table=name) for name, cells in view.panel.items()]
    if not tables:
        return pd.DataFrame(columns=[*SUMMARY_COLUMNS, "table"])
    return pd.concat(tables, ignore_index=True)
