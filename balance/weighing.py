"""Deciding which experiments on components a run plays, and how many games each gets."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from joblib import cpu_count

from balance.analysis.components import dealt_metric_of
from balance.engine.authoring.bots import SEARCH
from balance.plugins import blamed_on_plugins
from balance.runs.component_records import Experiments
from balance.runs.experimenting import Chosen, Lab, components_of, experiment, treatments_for
from balance.runs.manifest import Manifest
from balance.runs.running import RunOptions
from balance.runs.store import Store
from balance.study import Cell, Study
from balance.study.designs import line_up
from balance.views import USUAL_PLAYERS

_OTHER_DEALS = 0xCA4D5  # xor-ed into the seed
_FEWEST_GAMES = 50  # in an experiment
_MOST_ROWS_IN_A_REPORT = 64  # `ablate` tries larger tables
_TIMES_THE_GAMES, _BENCH_SAMPLES, _SHARE_OF_A_LONG_RUN = 3, 60, 0.05


def can_experiment(study: Study) -> bool:
    """The search bot is too slow for so many games."""
    is_searching = any(bot.strategy.name == SEARCH for bot in line_up(study))
    return bool(study.game.takes) and study.experiments and not is_searching


def chosen_tables(study: Study, manifest: Manifest, cell: Cell) -> Chosen:
    """Those for which the deal is no experiment."""
    dealt = {t.table for t in manifest.component_tables if dealt_metric_of(manifest.game, t)}
    return {t: names for t, names in components_of(study, cell).items() if t not in dealt}


@blamed_on_plugins()
def weigh_for_a_report(study: Study, store: Store, options: RunOptions) -> None:
    """In the main cell. It takes three times that cell's games, but only some seconds."""
    manifest = store.manifest
    baselines = [n for n, c in enumerate(manifest.own_cells) if c.variant == study.cells[0].variant]
    number = min(baselines, key=lambda n: abs(study.cells[n].players - USUAL_PLAYERS))
    play = manifest.plays[manifest.cells[number].play]
    games = play.deals * len(play.seatings)
    most = max(_BENCH_SAMPLES * study.game.bench_games, _SHARE_OF_A_LONG_RUN * games)
    tables = chosen_tables(study, manifest, study.cells[number]).items()
    small = {table: names for table, names in tables if len(names) <= _MOST_ROWS_IN_A_REPORT}
    in_all = min(_TIMES_THE_GAMES * games, most)
    each = (
        min(games, in_all / len(treatments_for(small, small))) if small else min(games, in_all / 20)
    )
    if each >= _FEWEST_GAMES and (small or not study.game.tallies_takes):
        weigh(study, store, number, small, small, int(each), options)


def weigh(
    study: Study,
    store: Store,
    number: int,
    banned: Chosen,
    forced: Chosen,
    games: int,
    options: RunOptions,
) -> Experiments:
    """Add the experiments on a cell to the manifest, unless it has them or larger ones."""
    manifest, lab = store.manifest, lab_for(study, study.cells[number], games, options)
    play, counts_offers = manifest.cells[number].play, not study.game.tallies_takes
    for earlier in manifest.experiments:
        if (
            earlier.play == play
            and earlier.deals >= lab.deals
            and earlier.tried.keys() >= {*banned}
        ):
            return earlier
    options.progress.notice(
        "Forcing, forbidding or watching each component, to see what it does for a seat."
        if banned
        else "Counting how often each component is offered and taken."
    )
    with shown(lab, len(treatments_for(banned, forced)) + counts_offers, options) as lab:
        found = experiment(lab, play, banned, forced)
        found.offers = lab.offers() if counts_offers else {}
    manifest.experiments = [*(other for other in manifest.experiments if other.play != play), found]
    store.save_manifest()
    return found


def lab_for(study: Study, cell: Cell, games: int, options: RunOptions) -> Lab:
    deals = max(1, -(-games // cell.players))
    return Lab(study, cell, study.seed ^ _OTHER_DEALS, deals, options.jobs or cpu_count())


@contextmanager
def shown(lab: Lab, treatments: int, options: RunOptions) -> Iterator[Lab]:
    """The same lab, with its progress on display."""
    progress, done = options.progress, 0

    def advance(games: int) -> None:
        nonlocal done
        done += games
        progress.advance(done)

    title = lab.study.game.title
    lab.study.simulator.compile(lab.cell.setup.rules, lambda: progress.compiling(title))
    progress.start(treatments * lab.games, 0, lab.threads)
    try:
        yield replace(lab, on_games=advance)
    finally:
        progress.stop()
