"""Playing a study's cells into its store, where every game is kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from balance.runs.claiming import claim
from balance.runs.describing import describe_game, describe_study
from balance.runs.executor import execute
from balance.runs.forecast import Forecast
from balance.runs.jobs import Job, Recorded
from balance.runs.manifest import GameInfo
from balance.runs.options import RunOptions
from balance.runs.parts import TABLES, WIDER, EveryGame, Part
from balance.runs.reusing import take_over
from balance.runs.schedule import games_to_play
from balance.runs.store import Folder, Store
from balance.study import Study


@contextmanager
def open_store(study: Study, options: RunOptions) -> Iterator[Store]:
    """Give the study's store, with any parts of earlier runs. A folder is held until the end."""
    manifest = describe_study(study)
    if request := options.request(study):
        with claim(request, manifest) as folder:
            yield folder
        return
    store = Store(manifest)
    if options.earlier:
        take_over(options.earlier, store)
    yield store


def play_missing(study: Study, store: Store, options: RunOptions) -> None:
    """Play the planned deals that the store lacks."""
    store.study = study
    if isinstance(store, Folder):
        for file in store.damaged:
            options.progress.notice(
                f"{store.path / file} is damaged or missing, and is played again."
            )
        store.drop_damaged()
    jobs = list(_jobs(study, store))
    forecast = Forecast(
        options.progress, store, games_to_play(jobs), study.simulator.advice_on_speed
    )
    execute(study.simulator, jobs, options, forecast.advance)
    store.save_manifest()


def _jobs(study: Study, store: Store) -> Iterator[Job]:
    manifest, game = store.manifest, describe_game(study.game)
    cells = {info.matchup: cell for info, cell in zip(manifest.cells, study.cells, strict=True)}

    def keep(matchup: int, deals: range, tables: Recorded) -> None:
        if WIDER in tables:
            store.widen(GameInfo.model_validate_json(tables[WIDER]))
        store.add(Part(matchup, deals.start, len(deals)), {name: tables[name] for name in TABLES})

    for number, matchup in enumerate(manifest.matchups):
        recording, missing = EveryGame(game, matchup), store.missing(number)
        yield Job(
            cells[number],
            manifest.seed,
            matchup.deals,
            missing,
            recording,
            partial(keep, number),
            number,
        )
