"""What each component does to a seat's chance to win, and whether that is too much or too little.

What is dealt or drawn is an experiment already. What is chosen is forced on one seat, and
forbidden to it. Without the experiment that fits, a component gets no verdict.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal

import numpy as np

from balance.analysis.estimates import changes_of, estimates_of
from balance.analysis.medians import with_doubt_of_the_median
from balance.analysis.verdicts import is_often_capped
from balance.engine import WHOLE_WIN
from balance.runs.manifest import GameInfo, Manifest
from balance.runs.records import Experiments, Offers, TableOfComponents, Wins
from balance.stats.intervals import Ratios
from balance.views import CellView, Estimate, Fact
from balance.words import singular, spaced

Grade = Literal["too strong", "too weak", "fine", "undecided", "not tested", "staple"]
Method = Literal["", "dealt", "drawn", "chosen"]

ROLES = "role_win"
_FEWEST_GAMES = 30  # a component must be offered in this many games to get an effect
_ENOUGH_OFFERS = 100  # offers needed to say that a component is never or always taken
_HARDLY_EVER, _NEARLY_ALWAYS = 0.001, 0.95
# Takes by a seat in a game. A route is on offer all game, and is taken only once
_FEW_TAKES = 0.005


@dataclass(frozen=True)
class Component:
    name: str
    effect: Fact  # the win share with it less that without it, or less a fair share if it is dealt
    with_it: Fact
    without_it: Fact
    offered: Fact
    taken: Fact
    holders_win: Fact  # only a correlation, not an effect
    cost: float | None
    verdict: Grade = "not tested"

    @property
    def use(self) -> str:
        if self.offered.n >= _ENOUGH_OFFERS and not self.offered.estimate:
            return "never offered"
        is_rare = self.taken.estimate * self.offered.estimate < _FEW_TAKES
        if self.taken.n >= _ENOUGH_OFFERS and self.taken.estimate < _HARDLY_EVER and is_rare:
            return "never taken"
        if self.taken.n >= _ENOUGH_OFFERS and self.taken.low > _NEARLY_ALWAYS:
            return "always taken"
        return ""


@dataclass(frozen=True)
class ComponentSet:
    """One table's components in one cell, the strongest first."""

    table: TableOfComponents
    cell: CellView
    method: Method  # empty if no effect was measured
    components: Sequence[Component]
    typical: float  # the effect against which they are judged
    tolerance: float
    games: int = 0  # games in each experiment on a chosen component, or in which draws were watched
    capped: int = 0  # capped games, in all those experiments together
    are_only_played: bool = False  # seats play them from their hands, and no draw could be seen

    @property
    def title(self) -> str:
        """The table's name. A dealt measure, such as a start tile, is put into the plural."""
        name = spaced(self.table.table)
        return name if self.table.rows or singular(name) != name else f"{name}s"

    @property
    def noun(self) -> str:
        return singular(self.title)

    @property
    def judged(self) -> list[Component]:
        return [c for c in self.components if c.effect.n and c.verdict != "staple"]

    @property
    def untested(self) -> list[Component]:
        return self.called("not tested")

    @property
    def effects_to_judge(self) -> dict[str, Estimate]:
        """Return the effects by name, with intervals fit to hold against the typical effect."""
        effects: Sequence[Estimate] = [component.effect for component in self.judged]
        if self.method != "dealt" and effects:
            effects = with_doubt_of_the_median(effects)
        return {c.name: effect for c, effect in zip(self.judged, effects, strict=True)}

    @property
    def are_roles(self) -> bool:
        return self.components[0].with_it.metric == ROLES

    def called(self, verdict: Grade) -> list[Component]:
        return [component for component in self.components if component.verdict == verdict]


def dealt_metrics(game: GameInfo) -> dict[str, str]:
    """Return the things that chance deals, keyed by the metric of their win shares."""
    metrics = {f"{m.name}_win": m.name for m in game.measures if m.dealt}
    return metrics | {tally.name: tally.of for tally in game.tallies if tally.dealt}


def dealt_effects(cell: CellView, metric: str) -> dict[str, Fact]:
    """Return each member's win share less a fair one, the best first."""
    wins = sorted((win for win in cell.all(metric).values() if win.n), key=lambda w: -w.estimate)
    effects = (win.mapped(lambda share: share - cell.fair) for win in wins)
    return {e.of: replace(e, metric=f"{metric}_effect", change=True) for e in effects}


def dealt_metric_of(game: GameInfo, table: TableOfComponents) -> str:
    """Return the metric of a table's win shares if the game says that chance deals its rows.

    An opening hand that the engine notes does not count, as its cards may be passed on or wasted.
    """
    if game.roles and set(game.roles) == set(table.rows):
        return ROLES
    own = (m for m, of in dealt_metrics(game).items() if of == table.members)
    return next((metric for metric in own if metric != f"{table.table}_dealt_win"), "")


def ratios_of(wins: Mapping[str, Wins], deals: int) -> Ratios:
    amounts = np.array([own.wins for own in wins.values()]).T
    counts = np.array([own.games for own in wins.values()]).T
    return Ratios(list(wins), amounts, counts, deals, share=True, scale=WHOLE_WIN)


def chosen_estimates(experiments: Experiments, table: str) -> dict[str, dict[str, Estimate]]:
    """Estimate the experiments on a table's chosen components, by metric and then by component."""
    with_it, without_it = {}, {}
    for name, tried in experiments.tried.get(table, {}).items():
        if tried.with_it and tried.without_it and sum(tried.with_it.games) >= _FEWEST_GAMES:
            with_it[name], without_it[name] = tried.with_it, tried.without_it
    if not with_it:
        return {}
    taking, lacking = (ratios_of(wins, experiments.deals) for wins in (with_it, without_it))
    return {
        f"{table}_effect": changes_of(taking, lacking, len(with_it)),
        f"{table}_forced_win": estimates_of(taking, len(with_it)),
        f"{table}_banned_win": estimates_of(lacking, len(with_it)),
    }


def experiments_on(manifest: Manifest, cell: CellView) -> Experiments | None:
    return next((found for found in manifest.experiments if found.matchup == cell.matchup), None)


def component_sets(manifest: Manifest, cell: CellView) -> Iterator[ComponentSet]:
    tables = {table.members: table for table in manifest.component_tables}
    for members in dealt_metrics(manifest.game).values():
        tables.setdefault(members, TableOfComponents(table=members, members=members))
    for table in tables.values():
        if (found := _set_of(manifest, cell, table)).components:
            yield found


def _known_or(figure: Estimate, otherwise: float) -> float:
    return otherwise if math.isnan(figure.estimate) else figure.estimate


def _set_of(manifest: Manifest, cell: CellView, table: TableOfComponents) -> ComponentSet:
    game, key, experiments = manifest.game, table.table, experiments_on(manifest, cell)
    added = _offer_estimates(experiments, key, cell.players) if experiments else {}
    dealt = dealt_metric_of(game, table)
    if experiments and not dealt:
        added |= chosen_estimates(experiments, key)
    known = replace(cell, estimates={**added, **cell.estimates})
    is_drawn = bool(experiments and key in experiments.drawn)
    method: Method = "drawn" if is_drawn else "chosen"
    effects = known.all(f"{key}_effect") if f"{key}_effect" in added else {}
    with_it = f"{key}_forced_win"
    if dealt:
        method, with_it = "dealt", dealt
        is_random = cell.players > 1 and not (dealt == ROLES and cell.parameters["roles"])
        effects = dealt_effects(cell, with_it) if is_random else {}
    method = method if effects else ""
    holders = (
        t.name for t in game.tallies if t.of == table.members and t.scale > 1 and not t.dealt
    )
    others = f"{key}_banned_win", f"{key}_offered", f"{key}_taken", next(holders, "")
    untested = () if dealt else cell.members.get(table.members, ())
    components = [
        Component(
            name,
            effects.get(name) or cell.fact(Estimate(), f"{key}_effect", name),
            *(known.get(metric, name) for metric in (with_it, *others)),  # type: ignore[arg-type,misc]
            cost=_cost(manifest, cell, table, name),
            verdict="staple" if name in table.staples else "not tested",
        )
        for name in dict.fromkeys([*effects, *known.all(f"{key}_offered"), *untested])
    ]
    components.sort(key=lambda c: (-_known_or(c.effect, -2), -_known_or(c.taken, 0)))
    found = ComponentSet(table, cell, method, components, 0.0, manifest.component_tolerance)
    if method in ("chosen", "drawn") and experiments:
        typical = median([component.effect.estimate for component in found.judged] or [0])
        games = experiments.drawn.get(key) or experiments.deals * cell.players
        capped = 0 if is_drawn else experiments.capped
        found = replace(found, typical=typical, games=games, capped=capped)
    found = replace(found, are_only_played=is_drawn and not effects)
    verdicts = {} if manifest.is_random_play else _verdicts(found)
    judged = [replace(c, verdict=verdicts.get(c.name, c.verdict)) for c in components]
    return replace(found, components=judged)


def _cost(manifest: Manifest, cell: CellView, table: TableOfComponents, row: str) -> float | None:
    for name, place in manifest.set_cells.items():
        if (place.table, place.row, place.column) == (table.table, row, table.cost_column):
            return cell.parameters[name]
    return table.costs.get(row)


def _offer_estimates(
    experiments: Experiments, table: str, players: int
) -> dict[str, dict[str, Estimate]]:
    offers: Mapping[str, Offers] = experiments.offers.get(table, {})
    if not offers:
        return {}
    offered = np.array([own.offered for own in offers.values()]).T
    taken = np.array([own.taken for own in offers.values()]).T
    deals = np.diff(experiments.deals * np.arange(len(offered) + 1) // len(offered))
    seats = np.broadcast_to(deals[:, None] * players * players, offered.shape)
    names, count = list(offers), experiments.deals
    return {
        f"{table}_offered": estimates_of(
            Ratios(names, offered, seats, count, share=False, limits=(0, np.inf)), len(names)
        ),
        f"{table}_taken": estimates_of(Ratios(names, taken, offered, count, True), len(names)),
    }


def _verdicts(found: ComponentSet) -> dict[str, Grade]:
    effects = found.effects_to_judge
    if found.cell.is_degenerate or is_often_capped(found.cell) or len(effects) < 2:
        return dict.fromkeys(effects, "undecided")
    return {name: _verdict(found, effect) for name, effect in effects.items()}


def _verdict(found: ComponentSet, effect: Estimate) -> Grade:
    least, most = found.typical - found.tolerance, found.typical + found.tolerance
    if effect.is_above(most):
        return "too strong"
    if effect.is_below(least):
        return "too weak"
    return "fine" if least <= effect.low and effect.high <= most else "undecided"
