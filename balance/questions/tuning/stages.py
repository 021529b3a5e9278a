"""Playing a candidate in growing stages, so that a poor one can be dropped early."""

from collections.abc import Iterator

from balance.runs.describing import describe_study
from balance.runs.options import RunOptions
from balance.runs.reusing import take_over
from balance.runs.running import play_missing
from balance.runs.store import Store
from balance.study import Study

_STAGES = (1 / 16, 1 / 4, 1)  # of the study's games
_FEWEST_GAMES = 400


def in_stages(
    study: Study, options: RunOptions, baseline: tuple[Study, Store] | None = None
) -> Iterator[tuple[int, Store]]:
    """Give the games of a cell and the store, after each stage.

    `baseline` keeps the games that many candidates share, so that those are played only once.
    """
    store = Store(describe_study(study))
    for games, share in {_games_of(study.games, share): share for share in _STAGES}.items():
        _plan(study, store, share)
        if baseline:
            _plan(*baseline, share)
            play_missing(*baseline, options)
            take_over(baseline[1], store)
        play_missing(study, store, options)
        yield games, store


def _games_of(full: int, share: float) -> int:
    return min(full, max(_FEWEST_GAMES, round(full * share)))


def _plan(study: Study, store: Store, share: float) -> None:
    deals = {
        info.matchup: -(-_games_of(cell.games or study.games, share) // len(cell.seatings))
        for info, cell in zip(store.manifest.cells, study.cells, strict=True)
    }
    store.plan([deals[number] for number in sorted(deals)])
