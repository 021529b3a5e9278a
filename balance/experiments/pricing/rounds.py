"""Playing one set of a column's values, to measure the effects of its rows."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

from balance.analysis.components import component_sets
from balance.analysis.estimates import analyse
from balance.analysis.verdicts import MOST_UNFINISHED, judge, shortfall
from balance.engine import WHOLE_WIN
from balance.errors import InputError
from balance.experiments.components import add_experiments
from balance.experiments.main_run import keep_totals
from balance.experiments.pricing.column import PricedColumn
from balance.experiments.pricing.curves import Effect
from balance.experiments.treatments import Chosen
from balance.runs.describing import describe_study
from balance.runs.manifest import Manifest
from balance.runs.options import RunOptions
from balance.runs.progress import Progress
from balance.runs.records import Round, Wins
from balance.runs.running import play_missing
from balance.runs.store import Store
from balance.stats import critical
from balance.views import CellView

Effects = dict[str, Effect]  # by row

_PLAIN_GAMES = 200  # show whether games finish, where there are no targets to judge
_SPREAD_OF_A_WIN = 0.5  # the standard deviation of one game, at most
_HARDLY_EVER = 0.05  # of the games that offer a typical row


def experiment_count(rows: Collection[str]) -> int:
    """Count the sets of games that these rows need: two each, and three that serve them all."""
    return 2 * len(rows) + 3


def play_round(
    column: PricedColumn, wanted: Round, games: int, options: RunOptions, folder: Path | None = None
) -> Round:
    """Play about so many games in each cell, in memory. Checkpoints go into the result `folder`."""
    try:
        cells = column.cells_with(wanted.values)
    except InputError as error:
        return wanted.model_copy(update={"illegal": str(error)})
    each = max(1, games if column.is_dealt else games // experiment_count(wanted.rows))
    plain = each if column.is_dealt or column.study.targets else min(each, _PLAIN_GAMES)
    study = replace(column.study, cells=cells, seed=wanted.seed, games=plain)
    store = Store(describe_study(study))
    keep_totals(store, Progress())
    play_missing(study, store, options)
    add_effects(column, store, wanted.rows, each, options, folder)
    played = analyse(store).cells
    effects = effects_in(store.manifest, played, column.table)
    rough, unoffered = _rough_effects(store.manifest, column.table)
    unoffered = [row for row in unoffered if row not in effects]
    effects = rough | effects
    missed = missed_targets(store.manifest, played)
    return wanted.model_copy(update={"effects": effects, "unoffered": unoffered, "missed": missed})


def rows_to_try(column: PricedColumn, rows: Sequence[str]) -> Chosen:
    """Return the components that need experiments. Those that are dealt need none."""
    return {} if column.is_dealt else {column.table: rows}


def add_effects(
    column: PricedColumn,
    store: Store,
    rows: Sequence[str],
    games: int,
    options: RunOptions,
    folder: Path | None,
) -> None:
    """Experiment on these rows in each of the store's cells, with so many games for each."""
    study, chosen = store.study, rows_to_try(column, rows)
    assert study is not None
    for number in range(len(study.cells) if chosen else 0):
        add_experiments(study, store, number, chosen, chosen, games, options, folder)


def _rough_effects(manifest: Manifest, table: str) -> tuple[Effects, list[str]]:
    """Return each row's effect from however few games, and the rows that were hardly ever offered.

    A report gives no effect for so few games, but in a large table they show where more should go.
    """
    offers: Counter[str] = Counter()
    gains: dict[str, float] = defaultdict(float)
    for experiments in manifest.experiments:
        for row, tried in experiments.tried[table].items():
            if tried.with_it and tried.without_it:
                offers[row] += sum(tried.with_it.games)
                gains[row] += _win_share(tried.with_it) - _win_share(tried.without_it)
    few = _HARDLY_EVER * median(offers.values() or [0])
    raw = {row: gains[row] / len(manifest.experiments) for row, n in offers.items() if n > few}
    typical = median(raw.values() or [0])
    effects = {
        row: (e - typical, _SPREAD_OF_A_WIN / math.sqrt(offers[row])) for row, e in raw.items()
    }
    return effects, [row for row, count in offers.items() if count < few]


def _win_share(wins: Wins) -> float:
    return sum(wins.wins) / WHOLE_WIN / max(1, sum(wins.games))


def effects_in(manifest: Manifest, cells: Sequence[CellView], table: str) -> Effects:
    """Return each row's effect beyond the typical one, and its standard error.

    The effects are averaged over the cells' player counts.
    """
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
    """Return the shortfall on each target that these cells miss.

    Games that do not finish, and scores that never differ, also count as misses.
    """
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


def ranges_tried(rounds: Sequence[Round]) -> dict[str, tuple[float, float]]:
    """Return the least and the most value of each row that was changed, in the order of trying."""
    old = rounds[0].values
    rows = (row for played in rounds for row in old if played.values[row] != old[row])
    tried = {row: [played.values[row] for played in rounds] for row in dict.fromkeys(rows)}
    return {row: (min(values), max(values)) for row, values in tried.items()}
