"""The goals: the study's targets, and those that every game has unless a target replaces them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from balance.analysis.components import ComponentSet, component_sets
from balance.analysis.decided import DECIDED, HALFWAY, TOO_EARLY
from balance.analysis.quantities import quantity_of
from balance.analysis.verdicts import MOST_UNFINISHED, SEAT_TOLERANCE, judge, seat_tolerance
from balance.decision import readings
from balance.decision.phrases import amount, limits_of
from balance.decision.readings import Reading
from balance.decision.table import Goal
from balance.engine.authoring.description import ROLLOUTS
from balance.runs.manifest import Manifest, TargetInfo
from balance.study.skills import SKILLS
from balance.views import CellView, Fact, RunView
from balance.words import spaced

TOPICS = ("Fair seats", "Difficulty", "Length", "Endings", "Roles", "Components", "Suspense")
SEATS, DIFFICULTY, LENGTH, ENDINGS, ROLES, COMPONENTS, SUSPENSE = TOPICS

LONG_TAIL = 2  # times the median, which nine games in ten should not pass
NEARLY_ALL = 0.99  # an ending with this share crowds the others out
WORTH_PLAYING = 0.05, 0.95  # the share of a co-operative game's games that are won

_MOST_PRICED_ROWS = 3
_TOPIC_OF = {
    **dict.fromkeys(("seat_gap", "seat_win"), SEATS),
    **dict.fromkeys(("rounds", "turns", "minutes", "unfinished"), LENGTH),
    **dict.fromkeys(("decided", "lead_changes", "leader_win", "comeback"), SUSPENSE),
    "success": DIFFICULTY,
    "end": ENDINGS,
    "role_win": ROLES,
}
_NEED_CHOICES = (SEATS, DIFFICULTY, ROLES, COMPONENTS, SUSPENSE)  # random play says nothing of them


@dataclass(frozen=True)
class Gauge:
    """A goal, and how to read it off a cell."""

    goal: Goal
    read: Callable[[Manifest, CellView], Reading | None]  # None if the cell's games cannot tell


def gauges_of(manifest: Manifest, view: RunView) -> list[Gauge]:
    """Return the goals by falling urgency: targets, then the focus, then the others."""
    targets = [gauge for target in manifest.targets for gauge in _of_target(manifest, view, target)]
    usual = list(_of_every_game(manifest, view))
    asked = [*(one.metric for one in manifest.focus), *_priced(manifest, usual)]
    usual.sort(key=lambda gauge: _urgency(manifest, gauge.goal, asked))
    if manifest.is_random_play:
        usual = [replace(g, read=_unread) if g.goal.topic in _NEED_CHOICES else g for g in usual]
    skills = tuple(manifest.skills) or SKILLS
    usual = [replace(gauge, goal=replace(gauge.goal, skills=skills)) for gauge in usual]
    if manifest.pricing:  # its question is the table, and new values only must not break a target
        usual += [replace(gauge, goal=replace(gauge.goal, is_target=False)) for gauge in targets]
        targets = []
    return list({gauge.goal.name: gauge for gauge in (*targets, *usual)}.values())


def length_gauge(view: RunView) -> Gauge:
    """Return the mean rounds as a goal that is always met, so that longer games count as a cost."""
    players = tuple(cell.players for cell in view.baselines)
    goal = Goal("rounds", "the mean number of rounds", "short games", None, float("inf"), players)
    return Gauge(goal, lambda _, cell: Reading(cell.get("rounds"), "met", readings.length(cell)))


def _unread(manifest: Manifest, cell: CellView) -> None:
    return None


def _priced(manifest: Manifest, usual: Sequence[Gauge]) -> list[str]:
    if not manifest.pricing:
        return []
    name = f"{manifest.pricing.table}_effect"
    return [name if any(gauge.goal.name == name for gauge in usual) else "role_win"]


def _urgency(manifest: Manifest, goal: Goal, asked: Sequence[str]) -> int:
    """Return a goal's place in the order of urgency, where the lowest comes first.

    Goals on how games end come first, as games that do not end spoil the other figures. Then come
    the goals on the study's focus.
    """
    if goal.name in ("equal_scores", "unfinished") or goal.name.startswith("end."):
        return -1
    for place, metric in enumerate(asked):
        about_a_table = goal.topic == COMPONENTS and goal.name.startswith(metric.split("_")[0])
        if about_a_table or (goal.topic and goal.topic == _TOPIC_OF.get(metric)):
            return place
    return len(asked)


def _of_target(manifest: Manifest, view: RunView, target: TargetInfo) -> Iterator[Gauge]:
    """A target with `*` is a goal for each member."""
    verdicts = [(cell, verdict) for cell in view.baselines for verdict in judge(target, cell)]
    metric = target.metric.removesuffix("_change") if target.change else target.metric
    for of, first in {verdict.of: verdict for _, verdict in verdicts}.items():
        phrase = quantity_of(manifest, metric, of).phrase
        goal = Goal(
            first.name,
            phrase,
            _wish(target, metric, phrase, first.estimate),
            target.min,
            target.max,
            tuple(cell.players for cell, verdict in verdicts if verdict.of == of),
            "" if target.change else _TOPIC_OF.get(metric.partition(".")[0], ""),
            is_target=True,
            is_relative=bool(target.change),
            wants_a_change=target.change in ("lower", "higher"),
            skills=tuple(target.skills or manifest.skills) or SKILLS,
        )
        yield Gauge(goal, partial(readings.of_target, target, of))


def _wish(target: TargetInfo, metric: str, phrase: str, like: Fact) -> str:
    figure = f"every “{spaced(metric)}” figure" if target.of == "*" else phrase
    figure = "every ending's share" if (metric, target.of) == ("end", "*") else figure
    if target.change:
        usual = {("rounds", "lower"): "shorter games", ("rounds", "higher"): "longer games"}
        usual[("seat_gap", "no higher")] = "seats that are no less fair"
        text = usual.get((metric, target.change)) or f"{target.change} values of {figure}"
        by = amount(
            replace(like, estimate=abs(target.max or target.min or 0), change=False, metric=metric)
        )
        how = "to within" if target.change.startswith("no") else "by at least"
        return f"{text} ({how} {by})" if target.max or target.min else text
    limits = limits_of(target.min, target.max, like)
    if metric in ("rounds", "turns", "minutes"):
        return f"{limits} {metric}"
    if metric == "seat_gap":
        return f"a seat gap of {limits}"
    return f"{limits} for {figure}"


def _of_priced_rows(manifest: Manifest, found: ComponentSet, whole: Goal) -> Iterator[Gauge]:
    """Give the worst repriced rows goals of their own, as another row may be beyond mending."""
    pricing = manifest.pricing
    if not pricing or pricing.table != found.table.table:
        return
    changed = [c for c in found.judged if pricing.new.get(c.name) != pricing.old.get(c.name)]
    changed.sort(key=lambda component: -abs(component.effect.estimate - found.typical))
    for name in (component.name for component in changed[:_MOST_PRICED_ROWS]):
        goal = replace(whole, name=f"{whole.name}.{name}", phrase=f"the edge of “{name}”")
        yield Gauge(goal, partial(readings.largest_effect, pricing.table, name))


def _of_every_game(manifest: Manifest, view: RunView) -> Iterator[Gauge]:
    game, cells = manifest.game, view.baselines
    counts = tuple(cell.players for cell in cells)
    rivals = tuple(n for n in counts if n > 1 and game.outcome != "cooperative")
    limited = {(t.metric.partition(".")[0], t.of) for t in manifest.targets if not t.change}
    metrics = {metric for metric, _ in limited}

    def plain(
        name: str, wish: str, low: float | None, high: float, players: tuple[int, ...]
    ) -> Gauge:
        metric, _, of = name.partition(".")
        target = TargetInfo(name=name, metric=metric, of=of, min=low, max=high)
        phrase = quantity_of(manifest, metric, of).phrase
        goal = Goal(name, phrase, wish, low, high, players, _TOPIC_OF[metric])
        return Gauge(goal, partial(readings.of_target, target, of))

    if any(cell.is_degenerate for cell in view.cells):
        wish = "scores that tell the seats apart"
        goal = Goal("equal_scores", "the share of ties", wish, None, 0.95, rivals, ENDINGS)
        yield Gauge(goal, readings.equal_scores)
    if "unfinished" not in metrics:
        yield plain("unfinished", "few unfinished games", None, MOST_UNFINISHED, counts)
    for ending in game.last_resorts or ():
        if ("end", ending) not in limited and ending in game.endings:
            yield plain(f"end.{ending}", "few stalled games", None, MOST_UNFINISHED, counts)
    if rivals and not metrics & {"seat_gap", "seat_win"}:
        yield plain("seat_gap", "fair seats", None, SEAT_TOLERANCE.max or 0, rivals)
    if game.outcome == "cooperative" and "success" not in metrics:
        yield plain("success", "a game that can be won and lost", *WORTH_PLAYING, counts)
    if rivals and game.roles and "role_win" not in metrics:
        most = seat_tolerance(manifest.targets).max
        goal = Goal(
            "role_gap", "the gap between the roles", "equal roles", None, most, rivals, ROLES
        )
        yield Gauge(goal, readings.role_gap)
    for found in component_sets(manifest, view.main):
        if len(found.components) > 1 and not found.are_roles:
            goal = Goal(
                f"{found.table.table}_effect",
                f"the largest edge of any {found.noun}",
                f"even {found.title}",
                None,
                manifest.component_tolerance,
                counts if found.method != "dealt" else tuple(n for n in counts if n > 1),
                COMPONENTS,
            )
            yield Gauge(goal, partial(readings.largest_effect, found.table.table, ""))
            yield from _of_priced_rows(manifest, found, goal)
    planned = set(game.endings) - set(game.last_resorts or ())
    if game.last_resorts is not None and len(planned) > 1 and "end" not in metrics:
        phrase, wish = "the share of the commonest ending", "varied endings"
        goal = Goal("commonest_ending", phrase, wish, None, NEARLY_ALL, counts, ENDINGS)
        yield Gauge(goal, partial(readings.commonest_ending, NEARLY_ALL))
    if not metrics & {"rounds", "turns", "minutes"} and view.main.get("rounds").n:
        phrase, wish = "the length of the longest games", "games of an even length"
        goal = Goal("long_games", phrase, wish, None, LONG_TAIL, counts, LENGTH)
        yield Gauge(goal, partial(readings.long_games, LONG_TAIL))
    if DECIDED not in metrics and ROLLOUTS not in game.lacks:
        yield plain(f"{DECIDED}.{HALFWAY}", "games that stay open", None, TOO_EARLY, counts)
