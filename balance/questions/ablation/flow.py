"""`ablate` from start to end: the bans on kinds of move, then on each component and on pairs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from balance.experiments import main_run
from balance.experiments.components import (
    add_experiments,
    can_experiment,
    chosen_tables,
    treatment_count,
)
from balance.experiments.pairs import confirmed_pairs
from balance.experiments.treatments import Lab, Treatment, components_of
from balance.learning.curriculum import Curriculum
from balance.learning.network.model import Model
from balance.learning.settings import LearnSpec
from balance.learning.teaching import trained_model
from balance.learning.training.trainer import Lesson
from balance.questions.ablation.analysis import losses
from balance.runs.options import RunOptions
from balance.runs.progress import Progress
from balance.runs.records import Experiments
from balance.runs.store import Store
from balance.study import Study

# Times the study's games, for all experiments on a cell together
_FOR_SINGLES, _FOR_PAIRS, _FOR_DEALT_PAIRS = 20, 10, 5
_MOST_PAIRED = 12  # of a table's chosen components: those that are missed most
_MOST_ADAPTED = 12
_WORTH_ADAPTING = 0.01  # of win share
_EFFORT_FOR_ALL = 6.0  # adaptations take 15% of a training each, so this is about one in all


@contextmanager
def play(study: Study, options: RunOptions) -> Iterator[Store]:
    study = main_run.get_ready(study, options)
    with main_run.play_ready(study, options) as store:
        for number in range(len(store.manifest.own_cells) if can_experiment(study) else 0):
            _experiment_in_cell(study, store, number, options)
        yield store


def _experiment_in_cell(study: Study, store: Store, number: int, options: RunOptions) -> None:
    manifest, cell = store.manifest, study.cells[number]
    banned, forced = components_of(study, cell), chosen_tables(study, manifest, cell)
    games = min(study.games, _FOR_SINGLES * study.games // treatment_count(banned, forced))
    earlier = list(manifest.experiments)
    found = add_experiments(study, store, number, banned, forced, games, options)
    if found not in earlier:
        manifest.pairs = [pairs for pairs in manifest.pairs if pairs.matchup != found.matchup]
    if cell.seatings[0][0].model and not found.usual_adapted:
        _adapt(
            replace(Lab.with_games(study, cell, games, options, store.path), deals=found.deals),
            found,
            options,
        )
    done = {pairs.table for pairs in manifest.pairs if pairs.matchup == found.matchup}
    for table in (table for table in banned if table not in done and len(banned[table]) > 1):
        names: Sequence[str] = banned[table]
        if table in forced:
            holding, names = "", list(losses(found, table))[:_MOST_PAIRED]
            each = _FOR_PAIRS * study.games // (len(names) * (len(names) + 1) // 2 + 1)
            counts = min(study.games, each), study.games
        else:
            members = next(t.members for t in manifest.component_tables if t.table == table)
            holding = next(
                (h.name for h in manifest.game.holdings if h.dealt and h.of == members), ""
            )
            counts = (_FOR_DEALT_PAIRS * study.games,) * 2
            if not holding:
                continue
        options.progress.notice(f"Looking for pairs of {table} that help or hinder each other.")
        lab, again = (Lab.with_games(study, cell, count, options, store.path) for count in counts)
        manifest.pairs.append(confirmed_pairs(lab, again, found.matchup, table, names, holding))
    store.save_manifest()


def _adapt(lab: Lab, found: Experiments, options: RunOptions) -> None:
    """A learned bot has never met a ban, so where one costs it wins, it first trains under that.

    Training against a fixed table helps by itself, so a bot without a ban trains as long.
    """
    costly = [
        (loss.estimate, table, name)
        for table in found.tried
        for name, loss in losses(found, table).items()
        if loss.high < -_WORTH_ADAPTING
    ]
    chosen = [(table, name) for _, table, name in sorted(costly)[:_MOST_ADAPTED]]
    if not chosen:
        return
    bans = [(), *((f"{table}.{name}",) for table, name in chosen)]
    treatments = []
    for number, ban in enumerate(bans, 1):
        how = f"without {ban[0]}" if ban else "with no ban"
        options.progress.notice(f"Training the learned bot {how} ({number} of {len(bans)}).")
        model = _trained_under(ban, lab, min(1, _EFFORT_FOR_ALL / len(bans)), options)
        treatments.append(Treatment(ban, model=model))
    usual, *others = lab.play(treatments)
    found.usual_adapted = usual.summed()
    for (table, name), outcomes in zip(chosen, others, strict=True):
        found.tried[table][name].adapted = outcomes.summed()


def _trained_under(ban: tuple[str, ...], lab: Lab, share: float, options: RunOptions) -> Model:
    study, table = lab.study, lab.cell.seatings[0]
    start = table[0].model
    lesson = Lesson(lab.cell.setup.rules, table, (*table[0].banned, *ban))
    settings = LearnSpec(effort=share * study.learn.effort, unadvised=not start.is_advised)
    curriculum = Curriculum(study.game, [lesson], settings, is_alone=True, start=start)
    return trained_model(curriculum, options.jobs, Progress())
