"""The panel: the cells that matter most, played again by other kinds of player."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from balance.engine.playing.deals import Deals
from balance.errors import InputError
from balance.experiments.components import experiment, treatment_count
from balance.experiments.other_players import can_play, in_self_play, other_players
from balance.experiments.rollouts import play_rollouts
from balance.experiments.treatments import Chosen, Lab, stale_experiments
from balance.runs.claiming import drop_side_run, side_run
from balance.runs.describing import describe_study
from balance.runs.differences import differences
from balance.runs.layout import PANEL
from balance.runs.options import RunOptions
from balance.runs.running import play_missing
from balance.runs.store import Store
from balance.runs.trial import try_plugins
from balance.study import Cell, Study
from balance.study.designs import extended
from balance.views import CellView

_SHARE_OF_THE_GAMES = 1 / 20  # of the main cell's, for each kind of player in each cell
_FEWEST_GAMES, _MOST_GAMES = 200, 10_000
_OWN_STAGES, _OTHER_STAGES = (0, 30, 50, 70, 90), (50,)
_FEWEST_ROLLOUTS, _MOST_ROLLOUTS = 30, 5_000  # deals


def play_panel(
    store: Store, wanted: Sequence[CellView], components: Chosen, options: RunOptions
) -> None:
    """Play the `wanted` cells, of which the first is the main one, with each other kind of player.

    In the main cell, each kind also plays rollouts, and repeats the experiments on `components`.
    """
    study = store.study
    assert study is not None
    usual = min(max(round(_SHARE_OF_THE_GAMES * wanted[0].games), _FEWEST_GAMES), _MOST_GAMES)
    games = study.panel_games or min(usual, wanted[0].games)
    own = [study.cells[cell.number] for cell in sorted(wanted, key=lambda cell: cell.number)]
    try:
        panel = replace(_panel_study(study, own), games=games)
        try_plugins(panel, options.progress)
    except InputError as error:
        options.progress.notice(f"Note: The panel of other players is left out. {error}")
        return
    if _is_stored(store, panel, components):
        return
    earlier = store.side_runs.get(PANEL)
    is_resized = bool(earlier and earlier.manifest.matchups != describe_study(panel).matchups)
    side = side_run(store, PANEL, describe_study(panel), overwrite=is_resized)
    options.progress.notice("Checking with other kinds of player.")
    play_missing(panel, side, options)
    main = study.cells[wanted[0].number]
    matchups = {
        info.matchup: cell
        for info, cell in zip(side.manifest.cells, panel.cells, strict=True)
        if cell.setup is main.setup
    }
    _add_rollouts(store, side, panel, matchups, options.muted)
    deals = max(1, games // treatment_count(components, components))
    labs = {
        matchup: Lab(panel, cell, panel.seed, deals, options.muted, store.path)
        for matchup, cell in matchups.items()
        if cell.purpose and components
    }
    side.manifest.experiments = [
        experiment(lab, matchup, components, components) for matchup, lab in labs.items()
    ]
    side.save_manifest()


def _add_rollouts(
    store: Store, side: Store, panel: Study, cells: dict[int, Cell], options: RunOptions
) -> None:
    """The study's own bots get rollouts here only if the main run has none."""
    own = {
        matchup: cell
        for matchup, cell in cells.items()
        if not (cell.purpose or store.manifest.rollouts)
    }
    others = {matchup: cell for matchup, cell in cells.items() if cell.purpose}
    side.manifest.rollouts = []
    for some, stages, deals in (
        (own, _OWN_STAGES, panel.games),
        (others, _OTHER_STAGES, panel.games // 4),
    ):
        if some and deals >= _FEWEST_ROLLOUTS:
            count = min(deals, _MOST_ROLLOUTS)
            side.manifest.rollouts += play_rollouts(panel, some, count, stages, options, store.path)


def _panel_study(study: Study, own: Sequence[Cell]) -> Study:
    """Return these cells on other deals, and each of them again with each other kind of player."""
    bots = other_players(study)
    moved = replace(study, cells=tuple(own), seed=Deals.OTHER_PLAYERS.seed(study.seed))
    panel = extended(moved, lambda _, players: in_self_play(bots, players))
    cells = [c for c in panel.cells if not c.purpose or can_play(study, c.seatings[0][0], c)]
    title = f"{study.title} The panel"
    return replace(panel, cells=tuple(cells), title=title, verb="run", playtests=None)


def _is_stored(store: Store, panel: Study, components: Chosen) -> bool:
    earlier = store.side_runs.get(PANEL)
    if (
        not earlier
        or not earlier.is_complete
        or earlier.manifest.matchups != describe_study(panel).matchups
    ):
        return False
    tried = next((found.tried for found in earlier.manifest.experiments), {})
    has_components = {table: sorted(names) for table, names in tried.items()} == components
    return has_components and bool(earlier.manifest.rollouts)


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
