"""The further games that a report rests on: forks, a confirming run, and the panel."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from joblib import cpu_count

from balance.analysis.decided import DECIDED
from balance.engine.authoring.measures import FORK_STAGES
from balance.engine.authoring.taking import taken_tables
from balance.panel.playing import LEAST_SECONDS, SHARE_OF_THE_RUN, play_panel
from balance.plugins import blamed_on_plugins
from balance.questions import by_verb
from balance.questions.sweep.choice import choice_of
from balance.report.composing import headlines
from balance.runs.claiming import side_run
from balance.runs.describing import describe_study
from balance.runs.experimenting import Chosen
from balance.runs.forking import games_for_a_deal, play_forks
from balance.runs.layout import FRESH
from balance.runs.running import RunOptions, play_missing
from balance.runs.store import Store
from balance.sections import Finding
from balance.study import Study
from balance.views import CellView, RunView

_FRESH_DEALS = 0xC0FF1A  # xor-ed into the seed
_FEWEST_FORKED, _MOST_FORKED = 250, 50_000  # deals
_GAMES_FOR_A_FORKED_DEAL = 4  # of the study's


def measure_decided(study: Study, store: Store, options: RunOptions) -> None:
    """In each of the study's own cells, if its question, its focus or a target needs that."""
    named = {measure.metric for measure in (*study.focus, *study.targets)}
    if not by_verb()[study.verb].needs_forks and DECIDED not in named:
        return
    manifest, progress, threads = store.manifest, options.progress, options.jobs or cpu_count()
    cells = {info.play: cell for info, cell in zip(manifest.own_cells, study.cells, strict=False)}
    games = min(manifest.plays[p].deals * len(manifest.plays[p].seatings) for p in cells)
    deals = min(games, max(_FEWEST_FORKED, games // _GAMES_FOR_A_FORKED_DEAL), _MOST_FORKED)
    manifest.forks = [forks for forks in manifest.forks if forks.deals == deals]
    missing = [play for play in cells if all(forks.play != play for forks in manifest.forks)]
    if not missing:
        return
    progress.notice("Playing on twice from each stage of some games, to see what is decided when.")
    study.simulator.compile(
        study.cells[0].setup.rules, lambda: progress.compiling(study.game.title)
    )
    progress.start(len(missing) * deals * games_for_a_deal(FORK_STAGES), 0, threads)
    done = 0

    def advance(games: int) -> None:
        nonlocal done
        done += games
        progress.advance(done)

    try:
        for play in missing:
            manifest.forks.append(
                play_forks(study, cells[play], play, deals, FORK_STAGES, threads, advance)
            )
            store.save_manifest()
    finally:
        progress.stop()


def confirm(study: Study, store: Store, view: RunView, options: RunOptions) -> bool:
    """Play the baseline and the suggested variant on fresh deals. False if none is suggested."""
    if not view.variants or store.manifest.is_a_search:
        return False
    if suggested := choice_of(store.manifest, view).suggested:
        chosen = [cell for cell in view.cells if cell.variant in (view.main.variant, suggested)]
        fresh = replace(
            study,
            cells=tuple(study.cells[cell.number] for cell in chosen),
            title=f"{study.title} On fresh deals",
            verb="run",
            seed=study.seed ^ _FRESH_DEALS,
            games=view.main.games,
            playtests=None,
        )
        side = side_run(store, FRESH, describe_study(fresh))
        if not side.is_complete:
            options.progress.notice(f"Confirming {chosen[-1].label} on fresh deals.")
            play_missing(fresh, side, options)
        measure_decided(fresh, side, options)
    return bool(suggested)


@blamed_on_plugins()
def ask_the_panel(study: Study, store: Store, view: RunView, options: RunOptions) -> None:
    """Play the headlines again with other kinds of player."""
    found = headlines(store, view)
    wanted = {cell.number: cell for cell in _cells_that_matter(store, view, found)}
    seconds = study.panel_seconds or max(LEAST_SECONDS, SHARE_OF_THE_RUN * store.seconds_played)
    play_panel(
        store, list(wanted.values()), _components_named(study, view, found), seconds, options
    )


def _components_named(study: Study, view: RunView, found: Sequence[Finding]) -> Chosen:
    """Those whose effect in the main cell a headline claims."""
    facts = [c.fact for f in found for c in f.claims if c.fact.players == view.main.players]
    named = {
        table: sorted({fact.of for fact in facts if fact.metric == f"{table}_effect"})
        for table in taken_tables(study.game)
    }
    return {table: names for table, names in named.items() if names}


def _cells_that_matter(store: Store, view: RunView, found: Sequence[Finding]) -> Iterator[CellView]:
    """The most first. Each comes after its baseline."""
    yield view.main
    places = [(c.fact.variant, c.fact.players) for f in found for c in f.claims[:1]]
    if playtests := store.manifest.playtests:
        places[1:1] = [(view.main.variant, players) for players in playtests.players]
    for cell in (*(view.cell(*place) for place in dict.fromkeys(places)), *view.baselines):
        if cell:
            yield from (view.baseline_of(cell), cell)
    if store.manifest.verb == "check":
        yield from view.cells
