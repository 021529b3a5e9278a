"""What the panel and the confirming run say, as views beside the study's own."""

from dataclasses import replace

import pandas as pd

from balance.analysis.estimates import SUMMARY_COLUMNS, analyse, summary_table
from balance.analysis.minutes import minutes_per_turn, with_minutes
from balance.engine.authoring.bots import SEARCH
from balance.runs.layout import FRESH, PANEL
from balance.runs.manifest import Manifest
from balance.runs.store import Store
from balance.study.skills import EXPERT, REGULAR, SKILL
from balance.views import CellView, RunView


def own_skill(manifest: Manifest) -> str:
    """Return the skill for which the study's own bots stand."""
    bots = (manifest.bots[name] for name in manifest.line_up)
    return EXPERT if all(bot.model or bot.base == SEARCH for bot in bots) else REGULAR


def by_skill(manifest: Manifest, view: RunView) -> dict[tuple[str, int], dict[str, CellView]]:
    """Return a run's cells by variant and player count, and then by skill."""
    own = own_skill(manifest)
    found = {(cell.variant, cell.players): {own: cell} for cell in view.cells}
    for cell, others in view.with_added(SKILL):
        found[cell.variant, cell.players] |= {other.purpose.detail: other for other in others}
    return found


def with_side_runs(store: Store, view: RunView) -> RunView:
    """Add the side runs to the view, and sort all cells by the skill or bot that played them."""
    pace, sides = minutes_per_turn(store.manifest, view), {}
    for name, side in store.side_runs.items():
        known = view.sides.get(name)
        if known and known[0] is side.manifest:
            sides[name] = known
        else:
            with side.reading():
                sides[name] = side.manifest, with_minutes(analyse(side), pace)
    others: dict[str, dict[tuple[str, int], CellView]] = {}
    for run in (view, *(sides[name][1] for name in (PANEL, FRESH) if name in sides)):
        for cell, added in run.with_added(SKILL, "robust"):
            for other in added:
                kind = other.purpose.detail or other.purpose.bots[0]
                renamed = replace(other, variant=cell.variant)
                others.setdefault(kind, {}).setdefault((cell.variant, cell.players), renamed)
    panel = {}
    if others or PANEL in sides:
        played = sides[PANEL][1] if PANEL in sides else None
        panel[own_skill(store.manifest)] = RunView([_with_rollouts(c, played) for c in view.cells])
        panel |= {kind: RunView(list(cells.values())) for kind, cells in others.items()}
    return replace(view, panel=panel, sides=sides)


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
    """Return the summary's rows, for each skill or bot."""
    tables = [summary_table(cells).assign(table=name) for name, cells in view.panel.items()]
    if not tables:
        return pd.DataFrame(columns=[*SUMMARY_COLUMNS, "table"])
    return pd.concat(tables, ignore_index=True)
