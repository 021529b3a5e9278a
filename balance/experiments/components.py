"""The experiments on components: which of them a run plays, and with how many games.

A seat that must take a component does so once, at its first chance from a random round in the first
60% of a usual game. Its bot chooses how, and otherwise plays freely. Only the games that offer the
component count.

A report's experiments take at most 60 times the game's `bench_games`, or a twentieth of a longer
run. The other skills repeat them on a table that has a problem.
"""

from collections.abc import Collection
from itertools import chain
from pathlib import Path

from balance.analysis.components import dealt_metric_of
from balance.engine.authoring.bots import SEARCH
from balance.experiments.draws import acquired_by, draw_samples, wins_after_draws
from balance.experiments.offers import offer_samples, offers_in
from balance.experiments.treatments import (
    USUAL,
    Chosen,
    Lab,
    Outcomes,
    Treatment,
    components_of,
    treatments_digest,
)
from balance.plugins import blamed_on_plugins
from balance.runs.manifest import Manifest
from balance.runs.options import RunOptions
from balance.runs.records import Experiments, Tried
from balance.runs.store import Store
from balance.study import Cell, Study
from balance.study.designs import line_up

_FEWEST_GAMES = 50  # in an experiment
_MOST_CELLS_IN_A_REPORT = 6
_MOST_ROWS_IN_A_REPORT = 64  # `ablate` tries larger tables
_TIMES_THE_GAMES, _BENCH_SAMPLES, _SHARE_OF_A_LONG_RUN = 3, 60, 0.05


def can_experiment(study: Study) -> bool:
    """Whether the study has components to try. The search bot is too slow for so many games."""
    is_searching = any(bot.strategy.name == SEARCH for bot in line_up(study))
    return bool(study.game.takes) and study.experiments and not is_searching


def chosen_tables(study: Study, manifest: Manifest, cell: Cell) -> Chosen:
    """Return the tables that need an experiment, because chance does not deal their components."""
    dealt = {t.table for t in manifest.component_tables if dealt_metric_of(manifest.game, t)}
    return {t: names for t, names in components_of(study, cell).items() if t not in dealt}


def experiment_for_a_report(study: Study, store: Store, options: RunOptions) -> None:
    """Experiment in each cell of a small study, and in the baselines of a larger one."""
    manifest = store.manifest
    is_small = len(manifest.own_cells) <= _MOST_CELLS_IN_A_REPORT
    for number, info in enumerate(manifest.own_cells):
        if is_small or info.variant == study.cells[0].variant:
            matchup = manifest.matchups[info.matchup]
            experiment_in(study, store, number, matchup.deals * len(matchup.seatings), options)


@blamed_on_plugins()
def experiment_in(
    study: Study,
    store: Store,
    number: int,
    games: int,
    options: RunOptions,
    only: Collection[str] | None = None,
) -> None:
    """Experiment in a cell with three times its `games`, or fewer if those are very many.

    `only` names the tables, if not all are wanted.
    """
    most = max(_BENCH_SAMPLES * study.game.bench_games, _SHARE_OF_A_LONG_RUN * games)
    tables = chosen_tables(study, store.manifest, study.cells[number]).items()
    small = {table: names for table, names in tables if len(names) <= _MOST_ROWS_IN_A_REPORT}
    if only is not None and not (small := {t: small[t] for t in small if t in only}):
        return
    each = min(
        games,
        min(_TIMES_THE_GAMES * games, most) / (treatment_count(small, small) if small else 20),
    )
    if each >= _FEWEST_GAMES and (small or not study.game.tallies_takes):
        add_experiments(study, store, number, small, small, int(each), options)


def treatment_count(banned: Chosen, judged: Chosen) -> int:
    """Return how many times a lab's games the experiments take, with the untreated games."""
    return 1 + sum(len(names) for chosen in (banned, judged) for names in chosen.values())


def add_experiments(
    study: Study,
    store: Store,
    number: int,
    banned: Chosen,
    judged: Chosen,
    games: int,
    options: RunOptions,
    folder: Path | None = None,
) -> Experiments:
    """Add the experiments on a cell to the manifest, unless it has them or larger ones.

    A store in memory can name a result `folder` for the checkpoints.
    """
    manifest, matchup = store.manifest, store.manifest.cells[number].matchup
    lab = Lab.with_games(study, study.cells[number], games, options, store.path or folder)
    for earlier in (found for found in manifest.experiments if found.matchup == matchup):
        if earlier.deals >= lab.deals and earlier.tried.keys() >= {*banned}:
            return earlier
    options.progress.notice(
        "Forcing, forbidding or watching each component, to see what it does for a seat."
        if banned
        else "Counting how often each component is offered and taken."
    )
    found = experiment(lab, matchup, banned, judged, counts_offers=not study.game.tallies_takes)
    manifest.experiments = [
        *(other for other in manifest.experiments if other.matchup != matchup),
        found,
    ]
    store.save_manifest()
    return found


def experiment(
    lab: Lab, matchup: int, banned: Chosen, judged: Chosen, counts_offers: bool = False
) -> Experiments:
    """Ban each of `banned`, and measure what each of `judged` is worth to a seat that gets it.

    One that seats choose to get is forced on a seat. For one that they draw, the draws of as many
    games are watched. Whatever is judged must also be banned.
    """
    kinds = {table: acquired_by(lab, table) for table in judged}
    drawn = {table: lab.games * len(judged[table]) for table in judged if not kinds[table]}
    usual = lab.treated(USUAL)
    bans = {row: lab.treated(Treatment((row,))) for _, row in _rows(banned)}
    forces = {
        row: lab.treated(Treatment(forced=row, forced_by=kinds[table]))
        for table, row in _rows(judged)
        if kinds[table]
    }
    draws = {table: draw_samples(lab, table, games) for table, games in drawn.items()}
    offers = offer_samples(lab) if counts_offers else []

    treated = [usual, *bans.values(), *forces.values()]
    played = lab.measure([*treated, *chain.from_iterable(draws.values()), *offers])

    outcomes = {sample: Outcomes(**played[sample]) for sample in treated}
    tried = {row: Tried(banned=outcomes[sample].summed()) for row, sample in bans.items()}
    for row, sample in forces.items():
        taking, lacking = outcomes[sample], outcomes[bans[row]]
        offered = taking.was_offered & taking.finished & lacking.finished
        tried[row].with_it, tried[row].without_it = taking.summed(offered), lacking.summed(offered)
    for table, samples in draws.items():
        names = components_of(lab.study, lab.cell)[table]
        wins = wins_after_draws([played[sample] for sample in samples], names) if samples else {}
        for name in wins.keys() & set(judged[table]):
            own = tried[f"{table}.{name}"]
            own.with_it, own.without_it = wins[name]
    return Experiments(
        matchup=matchup,
        treatments_digest=treatments_digest(lab.study, lab.cell, banned),
        deals=lab.deals,
        capped=sum(int((~own.finished).sum()) for own in outcomes.values()),
        usual=outcomes[usual].summed(),
        drawn=drawn,
        tried={t: {name: tried[f"{t}.{name}"] for name in names} for t, names in banned.items()},
        offers=offers_in(lab, [played[sample] for sample in offers]) if offers else {},
    )


def _rows(chosen: Chosen) -> list[tuple[str, str]]:
    """Return each component's table, and its name as `TABLE.ROW`."""
    return [(table, f"{table}.{name}") for table, names in chosen.items() for name in names]
