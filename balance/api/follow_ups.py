"""The follow-ups of a main run: the further games on which its decision turns.

Each is counted in games, in proportion to the study's own, so a seed always gives the same report.
"""

from collections.abc import Sequence
from dataclasses import replace

from balance.analysis.decided import DECIDED
from balance.analysis.estimates import analyse
from balance.analysis.side_runs import with_side_runs
from balance.decision.choosing import Decision, decide, favourites
from balance.decision.tabulating import table_of
from balance.errors import InputError
from balance.experiments.components import can_experiment, experiment_for_a_report
from balance.experiments.levers import REMEDY, search_remedy
from balance.experiments.rollouts import add_rollouts
from balance.experiments.side_runs import drop_stale_side_runs, play_fresh, play_panel
from balance.experiments.skills import experts_for, games_for_a_skill, with_skills
from balance.plugins import blamed_on_plugins
from balance.questions import by_verb
from balance.runs.claiming import drop_side_run
from balance.runs.layout import FRESH
from balance.runs.options import RunOptions
from balance.runs.store import Store
from balance.study import Cell, Study
from balance.study.skills import EXPERT, MIXED
from balance.views import RunView

_MOST_PANEL_CELLS = 4  # a larger study's variants meet the other skills only as favourites
_MOST_FAVOURITES = 2
_MOST_FRESH_GAMES = 200_000  # in a cell, unless a close figure needs more
_SHARE_FOR_CLOSE_CELLS = 1 / 4  # of all the study's games
_TIMES_A_CELL = 3  # its own games, which a close cell of a small study may get


def follow_up(store: Store, options: RunOptions) -> RunView | None:
    """Play the follow-ups, and return the run's estimates if they needed them."""
    study = store.study
    assert study is not None
    drop_stale_side_runs(study, store)
    if _needs_rollouts(study):
        add_rollouts(study, store, options)
    if options.report and not by_verb()[study.verb].play and can_experiment(study):
        experiment_for_a_report(study, store, options)
    view = analyse(store) if options.report or study.panel else None
    if view and study.panel is not False:
        missed = _missed_goals(_decided(store, view))
        play_panel(store, _panel_cells(study, view), view.main.games, missed, options)
    if view:
        earlier = store.side_runs.pop(FRESH, None)  # it must not steer the choice of favourites
        view = with_side_runs(store, view)
        store.side_runs |= {FRESH: earlier} if earlier else {}
    if not (view and _look_closer(study, store, view, options)) and FRESH in store.side_runs:
        drop_side_run(store, FRESH)
    return with_side_runs(store, view) if view else None


def _needs_rollouts(study: Study) -> bool:
    named = {measure.metric.removesuffix("_change") for measure in (*study.focus, *study.targets)}
    return by_verb()[study.verb].needs_rollouts or DECIDED in named


def _decided(store: Store, view: RunView) -> Decision:
    return decide(table_of(store.manifest, view))


def _missed_goals(decision: Decision) -> set[str]:
    return {row.goal.name for row in decision.problems}


def _panel_cells(study: Study, view: RunView) -> list[Cell]:
    is_wanted = study.verb == "check" or bool(study.panel_games)
    cells = view.cells if is_wanted or len(view.cells) <= _MOST_PANEL_CELLS else view.baselines
    return [study.cells[number] for number in sorted(cell.number for cell in cells)]


def _look_closer(study: Study, store: Store, view: RunView, options: RunOptions) -> bool:
    """Play the favourites, any remedy and the close cells on fresh deals. Say if there were any."""
    decision, manifest = _decided(store, view), store.manifest
    names = [option.name for option in favourites(decision)[:_MOST_FAVOURITES]]
    baselines = [
        study.cells[cell.number] for cell in view.cells if cell.variant == view.main.variant
    ]
    others = [study.cells[cell.number] for cell in view.cells if cell.variant in names]
    if has_searched := _wants_a_remedy(study, decision):
        others += _remedy(study, store, baselines, decision, view.main.games, options)
    usual_skill_games = 0 if study.panel is False else games_for_a_skill(study, view.main.games)
    skill_games = usual_skill_games if others else 0
    if manifest.is_a_search:  # its own games are on fresh deals, so only the skills are missing
        games = skill_games if len(view.cells) > _MOST_PANEL_CELLS else 0
    else:
        least = min(view.main.games, _MOST_FRESH_GAMES) if others else 0
        games = max(least, _games_for_close_cells(study, store, decision, names, view))
    if not games:
        return False
    cells = [*baselines, *others]
    play_fresh(store, cells, games, skill_games, _missed_goals(decision), options)
    if not has_searched:  # a problem may have become sure only now
        decision = _decided(store, with_side_runs(store, view))
        if _wants_a_remedy(study, decision) and (
            remedy := _remedy(study, store, baselines, decision, games, options)
        ):
            missed = _missed_goals(decision)
            play_fresh(store, [*cells, *remedy], games, usual_skill_games, missed, options)
    return True


def _wants_a_remedy(study: Study, decision: Decision) -> bool:
    """A study whose own variants head for its targets has asked about those, and no others."""
    if not (study.remedy and study.verb == "run" and decision.problems):
        return False
    worst = decision.problems[0]
    is_answered = any(one.works for one in decision.weighed) or (
        worst.goal.is_target and decision.chosen
    )
    is_free = all(cell.variant != REMEDY for cell in study.cells)
    return worst.verdict == "missed" and is_free and not is_answered


def _remedy(
    study: Study,
    store: Store,
    baselines: Sequence[Cell],
    decision: Decision,
    games: int,
    options: RunOptions,
) -> list[Cell]:
    """Search with the skill that has the problem, and return the remedy with the study's bots."""
    worst = decision.problems[0]
    rows = [row for row in decision.problems if (row.goal, row.skill) == (worst.goal, worst.skill)]
    search = replace(study, cells=tuple(baselines), swept=(), playtests=None)
    if worst.skill != decision.table.own_skill:
        experts = experts_for(study)
        if experts and worst.skill in (EXPERT, MIXED):  # the other skills play fast enough
            games = games_for_a_skill(study, games)
        added = with_skills(search, experts, games).cells
        seated = {
            c.players: c.seatings for c in added if c.purpose and c.purpose["detail"] == worst.skill
        }
        cells = (
            replace(cell, seatings=seated.get(cell.players, cell.seatings)) for cell in baselines
        )
        search = replace(search, cells=tuple(cells))
    options.progress.notice(f"Trying the game's levers, for {worst.goal.wish}.")
    try:
        with blamed_on_plugins():
            remedy = search_remedy(search, store.manifest, rows, games, options.muted)
    except InputError as error:  # a plugin may fail under rules that its author never meant
        options.progress.notice(f"Note: No remedy is tried. {error}")
        return []
    store.manifest.levers_tried = list(remedy.tried)
    store.manifest.levers_tried_for = worst.goal.wish
    store.save_manifest()
    return [
        replace(new, seatings=old.seatings)
        for new, old in zip(remedy.cells, baselines, strict=False)
    ]


def _games_for_close_cells(
    study: Study, store: Store, decision: Decision, names: Sequence[str], view: RunView
) -> int:
    """Return the games that would settle the figures in doubt, if the study can afford them.

    They are planned once, and judged alone, so no interval comes from looking again and again.
    """
    table, own = decision.table, view.main.games
    if study.verb != "run" or study.precision:
        return 0
    share = round(_SHARE_FOR_CLOSE_CELLS * store.games / (1 + len(names)) / len(view.baselines))
    most = max(share, min(_TIMES_A_CELL * own, _MOST_FRESH_GAMES))
    rows = (row for name in (table.baseline.name, *names) for row in table.counted(name))
    needs = [
        own + row.games_needed
        for row in rows
        if row.verdict == "undecided"
        and row.games_needed
        and row.skill == table.own_skill
        and row.figure.metric != DECIDED
    ]
    # The plan has twice the games that would just do, so half of it still has an even chance.
    # In a large study the budget is many times a cell's games, and is worth trying in any case.
    worthwhile = (need for need in needs if need <= 2 * most or share > _TIMES_A_CELL * own)
    games = min(most, max(worthwhile, default=0))
    return games if games > own else 0
