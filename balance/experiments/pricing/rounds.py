"""Playing one set of a column's values, to measure the effects of its rows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from balance.analysis.components import component_sets
from balance.analysis.estimates import analyse
from balance.analysis.verdicts import MOST_UNFINISHED, judge, shortfall
from balance.errors import InputError
from balance.experiments.components import add_experiments
from balance.experiments.main_run import keep_totals
from balance.experiments.pricing.column import PricedColumn
from balance.experiments.treatments import Chosen, components_of
from balance.runs.describing import describe_study
from balance.runs.manifest import Manifest
from balance.runs.options import RunOptions
from balance.runs.progress import Progress
from balance.runs.records import Round
from balance.runs.running import play_missing
from balance.runs.store import Store
from balance.stats import critical
from balance.study import Cell, Study
from balance.views import CellView

Effects = dict[str, tuple[float, float]]  # by row: beyond the typical one, and the standard error

_FEWEST_GAMES = 200  # of the plain ones that go with experiments


def play_round(column: PricedColumn, wanted: Round, games: int, options: RunOptions) -> Round:
    try:
        cells = column.cells_with(wanted.values)
    except InputError as error:
        return wanted.model_copy(update={"illegal": str(error)})
    plain = games if column.is_dealt or column.study.targets else _FEWEST_GAMES
    study = replace(column.study, cells=cells, seed=wanted.seed, games=plain)
    store = Store(describe_study(study))
    keep_totals(store, Progress())
    play_missing(study, store, options)
    add_effects(column, store, games, options, None)
    played = analyse(store).cells
    effects = effects_in(store.manifest, played, column.table)
    return wanted.model_copy(
        update={"effects": effects, "missed": missed_targets(store.manifest, played)}
    )


def rows_to_try(column: PricedColumn, study: Study, cell: Cell) -> Chosen:
    """The components that need experiments. Those that are dealt need none."""
    if column.is_dealt:
        return {}
    names = components_of(study, cell)[column.table]
    return {column.table: [name for name in names if name not in column.staples]}


def add_effects(
    column: PricedColumn, store: Store, games: int, options: RunOptions, folder: Path | None
) -> None:
    study = store.study
    assert study is not None
    for number, cell in enumerate(() if column.is_dealt else study.cells):
        rows = rows_to_try(column, study, cell)
        add_experiments(study, store, number, rows, rows, games, options, folder)


def effects_in(manifest: Manifest, cells: Sequence[CellView], table: str) -> Effects:
    """Averaged over the cells' player counts."""
    by_row: dict[str, list[tuple[float, float]]] = {}
    for found in (
        s for cell in cells for s in component_sets(manifest, cell) if s.table.table == table
    ):
        for name, effect in found.effects_to_judge.items():
            if math.isfinite(effect.low):
                error = (effect.high - effect.low) / 2 / critical.normal()
                by_row.setdefault(name, []).append((effect.estimate - found.typical, error))
    return {
        row: (
            fmean(effect for effect, _ in own),
            math.hypot(*(error for _, error in own)) / len(own),
        )
        for row, own in by_row.items()
    }


def missed_targets(manifest: Manifest, cells: Sequence[CellView]) -> dict[str, float]:
    """With their shortfalls. Games must also finish, and their scores must differ."""
    missed = {}
    for cell in cells:
        for verdict in (verdict for target in manifest.targets for verdict in judge(target, cell)):
            if verdict.outcome == "missed":
                missed[f"{verdict.name} {cell.with_players}"] = shortfall(
                    verdict.estimate.estimate, verdict.target
                )
        if cell.get("unfinished").low > MOST_UNFINISHED:
            missed[f"finishing {cell.with_players}"] = cell.capped / cell.games
        if cell.is_degenerate:
            missed[f"scoring {cell.with_players}"] = 1
    return missed
