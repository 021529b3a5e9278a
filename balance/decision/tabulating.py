"""Filling the table of options from the estimates of a run and of its follow-ups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from balance.analysis.labels import parameter_label
from balance.analysis.side_runs import by_skill, own_skill
from balance.decision.causes import cause_of
from balance.decision.goals import Gauge, gauges_of, length_gauge
from balance.decision.options import option_of
from balance.decision.readings import Reading
from balance.decision.strength import credible, skills_described
from balance.decision.table import Goal, Option, Row, Table, Trend
from balance.runs.layout import FRESH, PANEL, SIDE_RUNS
from balance.runs.manifest import Manifest
from balance.study.skills import SKILLS
from balance.views import CellView, Fact, RunView
from balance.words import listed

# A change for the worse that is smaller than this is no cost.
_SLIGHT_SHARE, _SLIGHT_MEAN = 0.01, 0.02

Place = tuple[str, int, str]  # a variant, a player count and a skill


@dataclass(frozen=True)
class _Source:
    """A cell, with the baseline that played the same deals with the same bots."""

    manifest: Manifest
    cell: CellView
    baseline: CellView | None  # None for the baseline itself
    variants: int  # that were played beside it


def table_of(manifest: Manifest, view: RunView) -> Table:
    """Build the table. `view` has the study's own cells, and the side runs that were played."""
    gauges, skill = gauges_of(manifest, view), own_skill(manifest)
    sources = _sources(manifest, view)
    rows = [row for place, own in sources.items() for row in _rows(place, own, gauges, len(gauges))]
    lengths: list[Row] = []
    has_rounds = "rounds" not in manifest.game.unused
    if has_rounds and all(gauge.goal.name not in ("rounds", "minutes") for gauge in gauges):
        for place in (place for place in sources if place[2] == skill):
            lengths += _rows(place, sources[place], [length_gauge(view)], len(gauges))
    main = view.main.variant, view.main.players
    played = by_skill(*view.sides[PANEL]).get(main, {}) if PANEL in view.sides else {}
    return Table(
        goals=[gauge.goal for gauge in gauges],
        options=list(_options(manifest, view)),
        tested=rows,
        own_skill=skill,
        skills=list(skills_described(manifest, played or {skill: view.main})),
        lengths=lengths,
        swept=listed([parameter_label(manifest, name) for name in manifest.swept], "or"),
        levers_tried=manifest.levers_tried,
        levers_tried_for=manifest.levers_tried_for,
        is_random=manifest.is_random_play,
    )


def _options(manifest: Manifest, view: RunView) -> Iterator[Option]:
    named = _by_variant(view.cells)
    fresh_manifest, fresh = view.sides.get(FRESH, (manifest, RunView([])))
    again = _by_variant(fresh.cells)
    for name, cells in named.items():
        option = option_of(manifest, view, cells, manifest.is_a_search)
        is_found = manifest.is_a_search and name != view.main.variant
        is_confirmed = manifest.is_a_search or name in again
        yield replace(
            option, is_confirmed=is_confirmed, is_remedy=is_found and bool(manifest.levers_tried)
        )
    for name in (name for name in again if name not in named):
        option = option_of(fresh_manifest, fresh, again[name], is_found=True)
        yield replace(option, is_confirmed=True, is_remedy=True)


def _by_variant(cells: Sequence[CellView]) -> dict[str, list[CellView]]:
    found: dict[str, list[CellView]] = {}
    for cell in cells:
        found.setdefault(cell.variant, []).append(cell)
    return found


def _sources(manifest: Manifest, view: RunView) -> dict[Place, list[_Source]]:
    """Return the cells that can speak of each place, with the one that counts first.

    That is the one with most games. But the deals that picked a variant flatter it, so fresh
    deals count first for a variant.
    """
    ranked: dict[Place, list[tuple[bool, int, _Source]]] = {}
    # The order breaks ties, so it must not depend on which side run was played or read first.
    runs = {"": (manifest, view)} | {n: view.sides[n] for n in SIDE_RUNS if n in view.sides}
    for name, (own_manifest, own_view) in runs.items():
        cells = {key: credible(some) for key, some in by_skill(own_manifest, own_view).items()}
        variants = len({variant for variant, _ in cells}) - 1
        for (variant, players), some in cells.items():
            usual = cells.get((view.main.variant, players), {})
            for skill, cell in some.items():
                baseline = None if some is usual else usual.get(skill)
                is_unpicked = name == FRESH and some is not usual and not manifest.is_a_search
                source = _Source(own_manifest, cell, baseline, variants)
                ranked.setdefault((variant, players, skill), []).append(
                    (is_unpicked, cell.games, source)
                )
    return {
        place: [source for *_, source in sorted(own, key=lambda one: one[:2], reverse=True)]
        for place, own in ranked.items()
    }


def _rows(
    place: Place, sources: Sequence[_Source], gauges: Sequence[Gauge], goals: int
) -> Iterator[Row]:
    variant, players, skill = place
    for gauge in (gauge for gauge in gauges if players in gauge.goal.players):
        readings = ((source, gauge.read(source.manifest, source.cell)) for source in sources)
        source, reading = next(((s, found) for s, found in readings if found), (None, None))
        if not (source and reading):
            continue
        if source.cell.purpose:
            reading = _among_skills(gauge.goal, reading)
        figure, cause = replace(reading.figure, variant=variant), ""
        trend: Trend = ""
        if source.baseline and (old := gauge.read(source.manifest, source.baseline)):
            trend = _trend(gauge.goal, old, reading, source.cell, source.variants * goals)
        elif reading.verdict == "missed":
            cause = cause_of(source.manifest, source.cell, figure, gauge.goal.name)
        yield Row(
            variant,
            players,
            gauge.goal,
            skill,
            reading.verdict,
            figure,
            trend,
            reading.told,
            cause,
            reading.reason,
            reading.members,
            reading.games_needed,
        )


def _among_skills(goal: Goal, reading: Reading) -> Reading:
    """Widen a reading's interval to allow for the other skills, and judge it again.

    Any of the other skills can make a goal missed, so their intervals must hold all at once.
    """
    figure = reading.figure.among(len(SKILLS) - 1)
    low, high = figure.sure_low, figure.sure_high
    if figure.share:
        low, high = max(low, -1 if figure.change else 0), min(high, 1)
    elif reading.figure.low >= 0:
        low = max(low, 0)
    if not (low < reading.figure.low or high > reading.figure.high):
        return reading
    if reading.verdict == "missed":
        is_sure = min(goal.shortfall(low), goal.shortfall(high)) > 0 and not _spans(goal, low, high)
    else:
        is_sure = not (goal.shortfall(low) or goal.shortfall(high))
    is_sure |= goal.name == "equal_scores"
    figure = replace(figure, low=low, high=high)
    return replace(reading, figure=figure, verdict=reading.verdict if is_sure else "undecided")


def _spans(goal: Goal, low: float, high: float) -> bool:
    return goal.min is not None and goal.max is not None and low < goal.min and goal.max < high


def _trend(goal: Goal, old: Reading, new: Reading, cell: CellView, comparisons: int) -> Trend:
    """Say whether the figure surely moved toward the goal, or notably away from it."""
    before, after = old.figure, new.figure
    change = after if goal.is_relative else _paired_change(cell, before, after)
    change = change.among(comparisons)
    falls = change.is_below(0) or (after.high < before.low and not goal.is_relative)
    rises = change.is_above(0) or (after.low > before.high and not goal.is_relative)
    if not (falls or rises):
        return ""
    if goal.min is not None and goal.max is not None:
        nearer = goal.shortfall(before.estimate) - goal.shortfall(after.estimate)
    else:
        nearer = 1 if falls == (goal.min is None) else -1
    size = abs(after.estimate - before.estimate)
    is_slight = size < (_SLIGHT_SHARE if after.share else _SLIGHT_MEAN * abs(before.estimate))
    # The long games' ratio also rises when the usual game gets shorter, and jumps with one round.
    is_slight |= goal.name == "long_games" and new.verdict == "met"
    if nearer > 0:
        return "" if new.reason else "better"
    return "worse" if nearer < 0 and not is_slight else ""


def _paired_change(cell: CellView, before: Fact, after: Fact) -> Fact:
    """Return the change deal by deal. A figure that is derived from several others has none."""
    return cell.get(f"{after.metric}_change", after.of) if before.of == after.of else Fact()
