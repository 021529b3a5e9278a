"""The two side runs of a report: the panel of other skills, and the favourites on fresh deals."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from balance.analysis.decided import DECIDED, HALFWAY
from balance.engine.authoring.description import ROLLOUTS
from balance.engine.playing.deals import Deals
from balance.errors import InputError
from balance.experiments.components import can_experiment, experiment_in
from balance.experiments.confirming import confirm
from balance.experiments.rollouts import play_rollouts
from balance.experiments.skills import experts_for, games_for_a_skill, with_skills
from balance.experiments.treatments import stale_experiments
from balance.runs.claiming import drop_side_run, side_run
from balance.runs.describing import describe_study
from balance.runs.differences import differences
from balance.runs.layout import FRESH, PANEL
from balance.runs.manifest import Manifest
from balance.runs.options import RunOptions
from balance.runs.probes import discard_checkpoints
from balance.runs.running import play_missing
from balance.runs.store import Store
from balance.runs.trial import try_plugins
from balance.study import Cell, Study

_OWN_STAGES, _OTHER_STAGES = (0, 30, 50, 70, 90), (50,)
_FEWEST_ROLLOUTS, _MOST_ROLLOUTS = 30, 2_500  # deals
_GAMES_FOR_A_ROLLOUT = 2  # of a skill's games in a cell


def play_panel(
    store: Store,
    cells: Sequence[Cell],
    own_games: int,
    problems: Collection[str],
    options: RunOptions,
) -> None:
    """Play some of the study's cells with every skill.

    `problems` names the goals that are missed so far. The other skills play the experiments
    and rollouts that those need, and no others.
    """
    study = store.study
    assert study is not None
    games = games_for_a_skill(study, own_games)
    side = _side_study(study, cells, "The panel")
    side = _with_skills(
        replace(side, games=games, seed=Deals.OTHER_PLAYERS.seed(study.seed)), study, games, options
    )
    panel = _open(store, PANEL, side, describe_study(side))
    if not panel.is_complete:
        options.progress.notice("Playing with other skills.")
    play_missing(side, panel, options if not panel.is_complete else options.muted)
    _add_rollouts(store, panel, _OWN_STAGES, games, problems, options.muted)
    _add_experiments(panel, games, problems, options.muted)


def play_fresh(
    store: Store,
    cells: Sequence[Cell],
    games: int,
    skill_games: int,
    problems: Collection[str],
    options: RunOptions,
) -> None:
    """Play the baseline and the favourites on fresh deals, and measure every goal in them.

    With `skill_games`, the other skills play them too.
    """
    study = store.study
    assert study is not None
    side = _side_study(study, cells, "On fresh deals")
    side = _with_skills(side, study, skill_games, options) if skill_games else side

    def open_fresh(manifest: Manifest) -> Store:
        return _open(store, FRESH, side, manifest)

    fresh = confirm(side, side.cells, games, Deals.CONFIRM_VARIANT, open_fresh, options)
    if len({cell.variant for cell in cells}) == 1:
        return  # the baseline alone was played for its close figures
    if skill_games or DECIDED in {target.metric for target in study.targets}:
        own_games = skill_games or games_for_a_skill(study, games)
        _add_rollouts(store, fresh, _OTHER_STAGES, own_games, problems, options.muted)
    if can_experiment(study) and not store.manifest.pricing:
        assert fresh.study is not None
        for number in range(len(cells)):
            experiment_in(fresh.study, fresh, number, games, options.muted)
    _add_experiments(fresh, skill_games, problems, options.muted)


def drop_stale_side_runs(study: Study, store: Store) -> None:
    """Keep a stored panel only if it would be played alike today. Fresh deals are checked later."""
    if not (earlier := store.side_runs.get(PANEL)):
        return
    places = {(cell.variant, cell.players) for cell in earlier.manifest.own_cells}
    if own := [cell for cell in study.cells if (cell.variant, cell.players) in places]:
        side = replace(_side_study(study, own, ""), seed=Deals.OTHER_PLAYERS.seed(study.seed))
        side = with_skills(side, experts_for(study), 1)
        is_other = differences(earlier.manifest, describe_study(side))
        if not (is_other or stale_experiments(side, earlier.manifest)):
            return
    drop_side_run(store, PANEL)


def _side_study(study: Study, cells: Sequence[Cell], title: str) -> Study:
    title = f"{study.title} {title}"
    return replace(study, cells=tuple(cells), title=title, verb="run", playtests=None)


def _with_skills(side: Study, study: Study, games: int, options: RunOptions) -> Study:
    """Add the other skills, unless a plugin fails its trial with them."""
    larger = with_skills(side, experts_for(study), games)
    try:
        try_plugins(larger, options.progress)
    except InputError as error:
        options.progress.notice(f"Note: The other skills are left out. {error}")
        return side
    return larger


def _open(store: Store, name: str, side: Study, manifest: Manifest) -> Store:
    """Open a side run. An earlier one of another size is replaced, so that no history shows."""
    earlier = store.side_runs.get(name)
    is_other = bool(earlier and earlier.manifest.matchups != manifest.matchups)
    if earlier and not is_other and len(earlier.manifest.cells) == len(side.cells):
        is_other = bool(stale_experiments(side, earlier.manifest))
    return side_run(store, name, manifest, overwrite=is_other)


def _add_rollouts(
    store: Store,
    side: Store,
    own_stages: Sequence[int],
    games: int,
    problems: Collection[str],
    options: RunOptions,
) -> None:
    study, manifest = side.study, side.manifest
    assert study is not None
    deals = min(games // _GAMES_FOR_A_ROLLOUT, _MOST_ROLLOUTS)
    if deals < _FEWEST_ROLLOUTS or manifest.is_random_play or study.game.lacks(ROLLOUTS):
        return
    cells = {info.matchup: cell for info, cell in zip(manifest.cells, study.cells, strict=True)}
    own = {matchup: cell for matchup, cell in cells.items() if not cell.purpose}
    others = {
        m: cell for m, cell in cells.items() if cell.purpose and f"{DECIDED}.{HALFWAY}" in problems
    }
    manifest.rollouts = [found for found in manifest.rollouts if found.matchup in own | others]
    for some, stages in ((own, own_stages), (others, _OTHER_STAGES)):
        done = {found.matchup for found in manifest.rollouts}
        if missing := {matchup: cell for matchup, cell in some.items() if matchup not in done}:
            manifest.rollouts += play_rollouts(study, missing, deals, stages, options, store.path)
    side.save_manifest()


def _add_experiments(
    side: Store, games: int, problems: Collection[str], options: RunOptions
) -> None:
    """Let the other skills repeat the experiments on the tables that have a problem."""
    study = side.study
    assert study is not None
    tables = [goal.removesuffix("_effect") for goal in problems if goal.endswith("_effect")]
    for number, cell in enumerate(study.cells if tables and can_experiment(study) else ()):
        if cell.purpose:
            experiment_in(study, side, number, cell.games or games, options, tables)
    discard_checkpoints(side.path)
