"""The panel's games. Each kind of player gets an equal part of a fixed time."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from joblib import cpu_count

from balance.errors import InputError
from balance.panel.players import can_play, other_players
from balance.runs.claiming import drop_side_run, side_run
from balance.runs.describing import describe_study
from balance.runs.differences import differences
from balance.runs.experimenting import Chosen, Lab, experiment, stale_experiments, treatments_for
from balance.runs.forking import games_for_a_deal, play_forks
from balance.runs.layout import PANEL
from balance.runs.progress import Muted
from balance.runs.running import RunOptions, play_missing
from balance.runs.store import Store
from balance.runs.trial import try_plugins
from balance.study import Cell, Study
from balance.study.designs import Added, extended
from balance.views import CellView
from balance.words import duration

LEAST_SECONDS, SHARE_OF_THE_RUN = 3.0, 0.2

_OTHER_DEALS = 0x9A2E1  # xor-ed into the seed
_SECONDS_FOR_A_CELL = 0.03  # to store and analyse it, however few its games
_SECONDS_TO_REPORT = 0.5
_SHARE_FOR_CELLS = 0.3  # of the time, at most, for that fixed cost
_SHARE_FOR_OWN_FORKS, _SHARE_FOR_OTHER_FORKS = 0.22, 0.13  # of the time for games
_SHARE_FOR_EXPERIMENTS = 0.25
_OWN_STAGES, _OTHER_STAGES = (0, 30, 50, 70, 90), (50,)
_FEWEST_FORKED, _MOST_FORKED = 30, 5_000  # deals
_SECONDS_TO_TIME = 0.004


def play_panel(
    store: Store,
    wanted: Sequence[CellView],
    components: Chosen,
    seconds: float,
    options: RunOptions,
) -> None:
    """`wanted` are the study's cells that matter, the most first. The main baseline leads.

    Each other kind also repeats the experiments on `components` in that one. The
    time that it takes to compile, or to try a plugin, does not count. A run that added no games
    keeps a panel that covers all this, unless the study sets the panel's time.
    """
    study, progress, began = store.study, options.progress, time.perf_counter()
    assert study is not None
    room = int(_SHARE_FOR_CELLS * seconds / _SECONDS_FOR_A_CELL) // (1 + len(other_players(study)))
    wanted = wanted[: max(2, room)]
    if not (store.seconds_played or study.panel_seconds) and _is_stored(store, wanted, components):
        return
    own = [study.cells[cell.number] for cell in sorted(wanted, key=lambda cell: cell.number)]
    paused = time.perf_counter()
    try:
        panel = _panel_study(study, own)
        try_plugins(panel, progress)
    except InputError as error:
        progress.notice(f"Note: The panel of other players is left out. {error}")
        return
    title = f"{study.game.title} for the panel"
    panel.simulator.compile(own[0].setup.rules, lambda: progress.compiling(title))
    _seconds_for_a_game(panel, own[0])  # the first call is slow, as it loads the code
    began += time.perf_counter() - paused
    progress.notice(f"Checking with other kinds of player, for up to {duration(seconds)}.")
    _play(store, panel, wanted, components, began + seconds, options)


def _panel_study(study: Study, own: Sequence[Cell]) -> Study:
    """These cells on other deals, and each of them again with each other kind of player."""
    bots = other_players(study)

    def tables(_: Study, players: int) -> Iterator[Added]:
        return (Added(f"all {bot.name}", [[bot] * players], "robust", (bot,)) for bot in bots)

    panel = extended(replace(study, cells=tuple(own), seed=study.seed ^ _OTHER_DEALS), tables)
    cells = [c for c in panel.cells if not c.role or can_play(study, c.seatings[0][0], c)]
    title = f"{study.title} The panel"
    return replace(panel, cells=tuple(cells), title=title, verb="run", playtests=None)


def _is_stored(store: Store, wanted: Sequence[CellView], components: Chosen) -> bool:
    earlier = store.side_runs.get(PANEL)
    if not earlier or not earlier.is_complete:
        return False
    cells = {(cell.variant, cell.players) for cell in earlier.manifest.own_cells}
    has_others = len(earlier.manifest.cells) > len(cells)
    tried = next((found.tried for found in earlier.manifest.experiments), {})
    has_components = all(tried.get(t, {}).keys() >= set(names) for t, names in components.items())
    has_cells = cells >= {(cell.variant, cell.players) for cell in wanted}
    return has_cells and (has_components or not has_others)


def drop_stale_panel(study: Study, store: Store) -> None:
    """Remove a stored panel whose kinds of player would now play other games."""
    if not (earlier := store.side_runs.get(PANEL)):
        return
    places = {(cell.variant, cell.players) for cell in earlier.manifest.own_cells}
    own = [cell for cell in study.cells if (cell.variant, cell.players) in places]
    with suppress(InputError):
        if own:
            panel = _panel_study(study, own)
            is_other = differences(earlier.manifest, describe_study(panel))
            if not (is_other or stale_experiments(panel, earlier.manifest)):
                return
    drop_side_run(store, PANEL)


def _play(
    store: Store,
    panel: Study,
    wanted: Sequence[CellView],
    components: Chosen,
    deadline: float,
    options: RunOptions,
) -> None:
    views = {(cell.variant, cell.players): cell for cell in wanted}
    threads, muted = options.jobs or cpu_count(), Muted(options.progress)

    def view_of(cell: Cell) -> CellView:
        rules = panel.cells[cell.role["parent"]] if cell.role else cell
        return views[rules.variant, rules.players]

    kinds: dict[str, list[Cell]] = {}
    for cell in panel.cells:
        kinds.setdefault(cell.role["bots"][0] if cell.role else "", []).append(cell)
    # Seconds for a game: a kind's own pace in one cell, and the study's lengths for its others
    costs: dict[int, float] = {}
    for cells in kinds.values():
        pace = _seconds_for_a_game(panel, cells[0]) / _turns(view_of(cells[0]))
        costs |= {id(cell): pace * _turns(view_of(cell)) for cell in cells}
    fixed = _SECONDS_TO_REPORT + _SECONDS_FOR_A_CELL * len(panel.cells)
    left = threads * max(deadline - time.perf_counter() - fixed, _SECONDS_TO_REPORT)
    for_experiments = _SHARE_FOR_EXPERIMENTS * left if components else 0
    left -= for_experiments
    for_a_kind = left * (1 - _SHARE_FOR_OWN_FORKS - _SHARE_FOR_OTHER_FORKS) / len(kinds)
    games: dict[int, int] = {}
    for cells in kinds.values():  # a kind's cells get the same number, so that they stay paired
        count = _round_number(for_a_kind / sum(costs[id(cell)] for cell in cells))
        games |= {id(cell): min(count, wanted[0].games) for cell in cells}
    planned = replace(panel, cells=tuple(replace(c, games=games[id(c)]) for c in panel.cells))
    side = side_run(store, PANEL, describe_study(planned), overwrite=True)
    play_missing(
        planned, side, RunOptions(jobs=threads, chunk_size=max(games.values()), progress=muted)
    )
    for cell, info in zip(panel.cells, side.manifest.cells, strict=True):
        if view_of(cell) is wanted[0] and (cell.role or not store.manifest.forks):
            stages = _OTHER_STAGES if cell.role else _OWN_STAGES
            share = _SHARE_FOR_OTHER_FORKS / (len(kinds) - 1) if cell.role else _SHARE_FOR_OWN_FORKS
            deals = _round_number(left * share / costs[id(cell)] / games_for_a_deal(stages))
            if (deals := min(deals, wanted[0].games, _MOST_FORKED)) >= _FEWEST_FORKED:
                side.manifest.forks.append(
                    play_forks(panel, cell, info.play, deals, stages, threads, muted.advance)
                )
        if view_of(cell) is wanted[0] and cell.role and components:
            each = for_experiments / (len(kinds) - 1) / len(treatments_for(components, components))
            deals = _round_number(min(each / costs[id(cell)], wanted[0].games) / cell.players)
            lab = Lab(panel, cell, panel.seed, deals, threads, muted.advance)
            side.manifest.experiments.append(experiment(lab, info.play, components, components))
    side.save_manifest()


def _turns(cell: CellView) -> float:
    return max(1.0, cell.get("turns").estimate)


def _seconds_for_a_game(study: Study, cell: Cell) -> float:
    simulator, games = study.simulator, 1
    while True:
        batch = simulator.batch(cell.setup.rules, cell.seatings[:1], study.seed, range(games))
        began = time.perf_counter()
        simulator.play_with_traceback(batch)
        seconds = time.perf_counter() - began
        if seconds >= _SECONDS_TO_TIME:
            return seconds / games
        games = max(2 * games, min(50 * games, int(1.5 * games * _SECONDS_TO_TIME / seconds)))


def _round_number(count: float) -> int:
    """Down to two digits."""
    step = 10 ** max(0, len(str(int(count))) - 2)
    return max(1, int(count) // step * step)
