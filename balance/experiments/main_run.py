"""The main run: a study's own cells, and the steps that come before any game."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from balance.analysis.running_totals import RunningTotals
from balance.engine import BaseRules
from balance.engine.authoring.bots import RANDOM
from balance.experiments.models import with_models
from balance.experiments.precision import pilot_of, play_to_precision
from balance.experiments.treatments import stale_experiments
from balance.runs.manifest import Manifest
from balance.runs.options import RunOptions
from balance.runs.progress import Progress
from balance.runs.running import open_store, play_missing
from balance.runs.store import Store
from balance.runs.trial import try_plugins
from balance.study import Study

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def play(study: Study, options: RunOptions) -> Iterator[Store]:
    """Play the study, and give its store. A folder is held until the block is left."""
    with play_ready(get_ready(study, options), options) as store:
        yield store


@contextmanager
def play_ready(study: Study, options: RunOptions) -> Iterator[Store]:
    with open_store(pilot_of(study) if study.precision else study, options) as store:
        drop_stale_experiments(study, store.manifest)
        keep_totals(store, options.progress)
        if study.precision:
            play_to_precision(study, study.precision, store, options)
        else:
            play_missing(study, store, options)
        yield store


def drop_stale_experiments(study: Study, manifest: Manifest) -> None:
    stale = {found.matchup for found in stale_experiments(study, manifest)}
    manifest.experiments = [found for found in manifest.experiments if found.matchup not in stale]
    manifest.pairs = [pairs for pairs in manifest.pairs if pairs.matchup not in stale]


def get_ready(study: Study, options: RunOptions, more_rules: Sequence[BaseRules] = ()) -> Study:
    """Try any plugins, and give learned bots a model, which also covers `more_rules`."""
    introduce(study, options.progress)
    study = with_models(study, options, more_rules)
    try_plugins(study, options.progress)
    return study


def introduce(study: Study, progress: Progress) -> None:
    """Say what was read from the user's files, and what else they should know."""
    setups = [cell.setup for cell in study.cells]
    for text in dict.fromkeys(text for setup in setups for text in setup.contents):
        progress.notice(text)
    for text in dict.fromkeys(text for setup in setups for text in setup.notices):
        progress.notice(f"Note: {text}")
    for text in study.playtests.notices if study.playtests else ():
        progress.notice(f"Note: {text}")
    if not study.game.bots and list(study.bots) == [RANDOM.name]:
        progress.notice(
            f"Note: {study.game.title} has no bot of its own, so every seat moves at random. "
            "With --bots learned, a bot teaches itself the game first."
        )


def keep_totals(store: Store, progress: Progress) -> None:
    """Add up each part as it is finished, and let `progress` watch the estimates."""

    def summary_so_far() -> "pd.DataFrame":
        from balance.analysis.estimates import analyse, summary_table

        return summary_table(analyse(store))

    store.totals = store.totals or RunningTotals(store.manifest)
    progress.opened(store)
    progress.watch(summary_so_far)
