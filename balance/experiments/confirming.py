"""Confirming a favourite on fresh deals, because the best of many looks better than it is."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from balance.engine.playing.deals import Deals
from balance.experiments.main_run import keep_totals
from balance.runs.describing import describe_study
from balance.runs.manifest import Manifest
from balance.runs.options import RunOptions
from balance.runs.running import play_missing
from balance.runs.store import Store
from balance.study import Cell, Study


def confirm(
    study: Study,
    cells: Sequence[Cell],
    games: int,
    deals: Deals,
    store_for: Callable[[Manifest], Store],
    options: RunOptions,
) -> Store:
    """Play these cells on deals that no search has seen. `store_for` opens the store for them."""
    fresh = replace(study, cells=tuple(cells), games=games, seed=deals.seed(study.seed))
    store = store_for(describe_study(fresh))
    if not store.is_complete:
        options.progress.notice("Confirming on fresh deals.")
    if store.manifest.is_a_search:  # then this is the main run, whose estimates may be watched
        keep_totals(store, options.progress)
    play_missing(fresh, store, options)
    return store
