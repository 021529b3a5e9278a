"""The follow-ups of a main run: the further games that its report rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from balance.analysis.decided import DECIDED
from balance.analysis.estimates import analyse
from balance.analysis.side_runs import with_side_runs
from balance.engine.authoring.taking import taken_tables
from balance.engine.playing.deals import Deals
from balance.experiments.components import can_experiment, experiment_for_a_report
from balance.experiments.confirming import confirm
from balance.experiments.panel import drop_stale_panel, play_panel
from balance.experiments.rollouts import add_rollouts
from balance.experiments.treatments import Chosen
from balance.plugins import blamed_on_plugins
from balance.questions import by_verb
from balance.questions.sweep.choice import choice_of
from balance.report.composing import headlines
from balance.runs.claiming import side_run
from balance.runs.layout import FRESH
from balance.runs.options import RunOptions
from balance.runs.probes import discard_checkpoints
from balance.runs.store import Store
from balance.sections import Finding
from balance.study import Study
from balance.views import CellView, RunView

_MOST_PANEL_CELLS = 4  # unless the study sets the panel's games, or is checked


def follow_up(store: Store, options: RunOptions) -> RunView | None:
    """Play the follow-ups, and return the run's estimates if they needed them."""
    study = store.study
    assert study is not None
    drop_stale_panel(study, store)
    if _needs_rollouts(study):
        add_rollouts(study, store, options)
    if options.report and not by_verb()[study.verb].play and can_experiment(study):
        experiment_for_a_report(study, store, options)
    if not (options.report or study.panel):
        return None
    view = analyse(store)
    _confirm_the_suggestion(study, store, view, options)
    view = with_side_runs(store, view)
    return view if study.panel is False else with_panel(store, view, options)


@blamed_on_plugins()
def with_panel(store: Store, view: RunView, options: RunOptions) -> RunView:
    """Play the headlines again with other kinds of player, and return the view with their games."""
    study, found = store.study, headlines(store, view)
    assert study is not None
    wanted = list({cell.number: cell for cell in _cells_that_matter(store, view, found)}.values())
    if not study.panel_games and study.verb != "check":
        wanted = wanted[:_MOST_PANEL_CELLS]
    play_panel(store, wanted, _components_named(study, view, found), options)
    return with_side_runs(store, view)


def _needs_rollouts(study: Study) -> bool:
    named = {measure.metric for measure in (*study.focus, *study.targets)}
    return by_verb()[study.verb].needs_rollouts or DECIDED in named


def _confirm_the_suggestion(study: Study, store: Store, view: RunView, options: RunOptions) -> None:
    """Play the baseline and any suggested variant again. A search has confirmed its own."""
    if not view.variants or store.manifest.is_a_search:
        return
    if suggested := choice_of(store.manifest, view).suggested:
        names = view.main.variant, suggested
        cells = [study.cells[cell.number] for cell in view.cells if cell.variant in names]
        side = replace(study, title=f"{study.title} On fresh deals", verb="run", playtests=None)
        store_for = partial(side_run, store, FRESH)
        fresh = confirm(side, cells, view.main.games, Deals.CONFIRM_VARIANT, store_for, options)
        if fresh.study and _needs_rollouts(fresh.study):
            add_rollouts(fresh.study, fresh, options)
            discard_checkpoints(fresh.path)


def _components_named(study: Study, view: RunView, found: Sequence[Finding]) -> Chosen:
    """Return the components whose effect in the main cell a headline claims."""
    facts = [c.fact for f in found for c in f.claims if c.fact.players == view.main.players]
    named = {
        table: sorted({fact.of for fact in facts if fact.metric == f"{table}_effect"})
        for table in taken_tables(study.game)
    }
    return {table: names for table, names in named.items() if names}


def _cells_that_matter(store: Store, view: RunView, found: Sequence[Finding]) -> Iterator[CellView]:
    """Give the cells by falling importance, each after its baseline."""
    yield view.main
    places = [(c.fact.variant, c.fact.players) for f in found for c in f.claims[:1]]
    if playtests := store.manifest.playtests:
        places[1:1] = [(view.main.variant, players) for players in playtests.players]
    for cell in (*(view.cell(*place) for place in dict.fromkeys(places)), *view.baselines):
        if cell:
            yield from (view.baseline_of(cell), cell)
    if store.manifest.verb == "check":
        yield from view.cells
