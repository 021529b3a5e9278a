"""Looking for a remedy for the worst problem among the game's own levers.

The search plays few games, on deals of its own. What it finds counts only once fresh deals agree.
"""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from balance.analysis.estimates import analyse
from balance.analysis.labels import parameter_label, value_label
from balance.decision.choosing import decide
from balance.decision.goals import COMPONENTS, ROLES, SUSPENSE
from balance.decision.table import Row
from balance.decision.tabulating import table_of
from balance.engine import Array
from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.measures import WHOLE_WIN
from balance.engine.authoring.parameter_info import ParameterInfo, for_seats
from balance.engine.playing.base import BaseBatch
from balance.engine.playing.deals import Deals
from balance.errors import InputError
from balance.experiments.pricing.remedy import mended_values, priceable_column
from balance.runs.describing import describe_study
from balance.runs.manifest import Manifest
from balance.runs.options import RunOptions
from balance.runs.probes import Arrays, Probe, Sample, measure
from balance.runs.progress import Progress
from balance.runs.running import play_missing
from balance.runs.store import Store
from balance.runs.trial import try_plugins
from balance.study import Cell, Study

REMEDY = "remedy"  # the name of the variant

Settings = Mapping[str, Any]

_SHARE_OF_THE_GAMES = 1 / 4  # of a cell's own, for each try of a gift
_FEWEST_GAMES, _MOST_GAMES = 500, 30_000
_TRIES_OF_A_GIFT = 6
_MOST_IN_A_RUN_OFF, _TIMES_THE_DEALS = 3, 4
_USUAL_GIFT = 6  # the most of a per-seat number that the game does not declare as a gift
_MOST_LEVERS = 4  # where the game names none
_MOST_RANGES_TOLD = 2  # more would not fit into a sentence
_STEPS = (-0.5, -0.25, -0.1, 0.1, 0.25, 0.5)  # of a number's present value
_SHARE_FOR_A_VALUE = 1 / 4  # of a gift's games


@dataclass(frozen=True)
class Remedy:
    cells: Sequence[Cell]  # one for each player count, or none if nothing helped
    tried: Sequence[str]  # the levers in words


def search_remedy(
    study: Study, manifest: Manifest, problems: Sequence[Row], games: int, options: RunOptions
) -> Remedy:
    """Try to mend one goal. `study` has the baselines, seated by the skill that misses it.

    `problems` are that skill's missed rows, and `games` are those of the cell that showed them.
    """
    goal, study = problems[0].goal, replace(study, seed=Deals.REMEDY_SEARCH.seed(study.seed))
    if goal.topic in (COMPONENTS, ROLES):
        return _by_prices(study, manifest, goal.name.removesuffix("_effect"), games, options)
    if goal.topic == SUSPENSE:  # its figure takes too many games to be searched in passing
        return Remedy([], [])
    each = min(max(round(_SHARE_OF_THE_GAMES * games), _FEWEST_GAMES), _MOST_GAMES)
    if goal.name.startswith(("seat_gap", "seat_win")) and (gift := gift_of(study.game)):
        counts = {row.players for row in problems}
        cells = [
            _with_gifts(study, cell, *gift, each, options) if cell.players in counts else cell
            for cell in study.cells
        ]
        return _named(study, cells, [parameter_label(manifest, gift[0])])
    return _by_levers(study, manifest, problems[0], round(_SHARE_FOR_A_VALUE * each), options)


def gift_of(game: BaseGame) -> tuple[str, int] | None:
    """Return a parameter that can help a single seat, and the most that may be added to it."""
    if game.gifts:
        return game.gifts[0].parameter, max(game.gifts[0].amounts)
    for name, info in game.parameters.described().items():
        holds_numbers = not {bool, str} & set(get_args(info.annotation))
        if info.about.per_seat and holds_numbers:
            return name, _USUAL_GIFT
    return None


def levers_of(game: BaseGame) -> list[str]:
    """Return the plain parameters to try first: the game's own choice, or else its first few."""
    plain = [
        n for n, info in game.parameters.described().items() if not (info.is_file or info.is_list)
    ]
    return [name for name in game.levers if name in plain] or plain[:_MOST_LEVERS]


def _named(study: Study, cells: Sequence[Cell], tried: Sequence[str]) -> Remedy:
    if all(new.parameters == old.parameters for new, old in zip(cells, study.cells, strict=True)):
        return Remedy([], tried)
    return Remedy([replace(cell, variant=REMEDY, family=REMEDY) for cell in cells], tried)


def _changed(study: Study, cell: Cell, settings: Settings) -> Cell:
    """Return the cell with these settings. It raises InputError if the game refuses them."""
    parameters = study.game.parameters.resolve({**cell.parameters.flat(), **settings})
    return replace(cell, parameters=parameters, setup=study.game.prepare(parameters, cell.players))


def _by_prices(
    study: Study, manifest: Manifest, table: str, games: int, options: RunOptions
) -> Remedy:
    roles = (t.table for t in manifest.component_tables if set(t.rows) == set(manifest.game.roles))
    if table.startswith("role_"):
        table = next(roles, "")
    if not (column := priceable_column(study, manifest, table)):
        return Remedy([], [])
    values, tried = mended_values(column, min(max(games, _FEWEST_GAMES), _MOST_GAMES), options)
    return _named(study, column.cells_with(values), [tried])


@dataclass(frozen=True)
class _SeatWins(Probe):
    def arrays(self, batch: BaseBatch) -> Arrays:
        return {"wins": batch.seats["win"][batch.games["finished"]].sum(axis=0, keepdims=True)}


def _with_gifts(
    study: Study, cell: Cell, name: str, most: int, games: int, options: RunOptions
) -> Cell:
    """Find what to give each seat, by fitting a line to what a gift does to a seat's win share.

    A seat that already has more than another may also lose that lead.
    """
    usual = np.array(for_seats(cell.parameters.value_of(name), cell.players))
    least = (usual.min() - usual).astype(int)
    deals = range(-(-games // len(cell.seatings)))
    tried: dict[tuple[int, ...], tuple[Cell, Array]] = {}

    def play(amounts: Array) -> None:
        with suppress(InputError):
            given = (
                _changed(study, cell, {name: (usual + amounts).tolist()}) if amounts.any() else cell
            )
            sample = Sample(given, study.seed, deals, _SeatWins())
            wins = measure(study.simulator, [sample], options)[sample]["wins"].sum(axis=0)
            shares = wins / WHOLE_WIN / (len(deals) * len(cell.seatings))
            tried[tuple(amounts.tolist())] = given, shares

    def best() -> tuple[int, ...]:
        return min(tried, key=lambda amounts: (np.ptp(tried[amounts][1]), sum(map(abs, amounts))))

    seats = np.eye(cell.players, dtype=int)
    play(0 * usual)
    play(seats[tried[best()][1].argmin()] * max(1, most // 3))
    if least.any():
        play(least)
    for _ in range(_TRIES_OF_A_GIFT):
        wins = {key: shares for key, (_, shares) in tried.items()}
        amounts = _next_gifts(wins, best(), least, most)
        if amounts is None:
            break
        play(amounts)
    # Few games can put the wrong one of two neighbours first, so the close ones play more.
    noise, smallest_gap = 2 / np.sqrt(games), np.ptp(tried[best()][1])
    close = [key for key, (_, shares) in tried.items() if np.ptp(shares) < smallest_gap + noise]
    close = sorted(close, key=lambda key: np.ptp(tried[key][1]))[:_MOST_IN_A_RUN_OFF]
    if len(close) > 1 and games < _MOST_GAMES:
        deals = range(len(deals), len(deals) * _TIMES_THE_DEALS)
        tried.clear()
        for key in close:
            play(np.array(key))
    return tried[best()][0]


def _next_gifts(
    wins: Mapping[tuple[int, ...], Array], best: tuple[int, ...], least: Array, most: int
) -> Array | None:
    """Return the amounts that should level the seats, or else an untried step from the best."""
    given, shares = np.array(list(wins)), np.array(list(wins.values()))
    steps, gains = given - given.mean(axis=1, keepdims=True), shares - shares[0]
    slope = (steps * gains).sum() / max((steps**2).sum(), 1e-9)
    if not slope:
        return None
    now, seats = np.array(best), np.eye(len(best), dtype=int)
    level = now - wins[best] / slope
    weakest, strongest = wins[best].argmin(), wins[best].argmax()
    up, down = (weakest, strongest) if slope > 0 else (strongest, weakest)
    for amounts in (np.round(level - (level - least).min()), now - seats[down], now + seats[up]):
        legal = amounts.clip(least, most).astype(int)
        if tuple(legal.tolist()) not in wins:
            return legal
    return None


def _by_levers(
    study: Study, manifest: Manifest, problem: Row, games: int, options: RunOptions
) -> Remedy:
    """Move each lever alone, and take the value that comes closest to the goal without harm."""
    names, cells = levers_of(study.game), list(study.cells)
    described = study.game.parameters.described()
    for name in names:
        for value in other_values(described[name], study.cells[0].parameters.value_of(name)):
            with suppress(InputError):
                variant = f"{name}={value}"
                cells += [
                    replace(_changed(study, cell, {name: value}), variant=variant)
                    for cell in study.cells
                ]
    targets = tuple(replace(target, skills=()) for target in study.targets)
    search = replace(study, cells=tuple(cells), games=games, targets=targets, skills=())
    search = _without_failures(search, options)
    tried = [parameter_label(manifest, name) for name in names]
    if len(names) <= _MOST_RANGES_TOLD:
        tried = [label + _range_tried(search, n) for label, n in zip(tried, names, strict=True)]
    better = _nearest_first(search, problem, options)
    if len(better) > 1:  # few games can put the wrong value first, so the best ones play more
        kept = {search.cells[0].variant, *better[:_MOST_IN_A_RUN_OFF]}
        run_off = tuple(cell for cell in search.cells if cell.variant in kept)
        better = _nearest_first(
            replace(search, cells=run_off, games=games * _TIMES_THE_DEALS), problem, options
        )
    if not better:
        return Remedy([], tried)
    return _named(study, [cell for cell in search.cells if cell.variant == better[0]], tried)


def _nearest_first(search: Study, problem: Row, options: RunOptions) -> list[str]:
    """Play the variants, and name those that come nearer to the problem's goal, the best first."""
    store = Store(describe_study(search))
    play_missing(search, store, options)
    decision = decide(table_of(store.manifest, analyse(store)))
    table, goals = decision.table, [g for g in decision.table.goals if g.name == problem.goal.name]

    def shortfall(name: str) -> tuple[float, float]:
        """The far ends of the intervals count too, so that a value with room to spare wins."""
        rows = [row for row in table.counted(name, goals) if table.is_required(row)]
        ends = (max(map(row.goal.shortfall, (row.figure.low, row.figure.high))) for row in rows)
        return sum(row.shortfall for row in rows), sum(ends)

    better = [
        w for w in decision.weighed if shortfall(w.option.name) < shortfall(table.baseline.name)
    ]
    better.sort(key=lambda w: (bool(w.breaks), shortfall(w.option.name), w.option.distance))
    if better:  # of the values within the best one's interval, one without a cost wins
        close = max(shortfall(better[0].option.name))
        better.sort(key=lambda w: bool(w.costs) or shortfall(w.option.name)[0] > close)
    return [one.option.name for one in better]


def _range_tried(search: Study, name: str) -> str:
    values = {cell.parameters.value_of(name) for cell in search.cells}
    is_a_range = len(values) > 1 and all(type(value) in (int, float) for value in values)
    return f" from {value_label(min(values))} to {value_label(max(values))}" if is_a_range else ""


def _without_failures(search: Study, options: RunOptions) -> Study:
    """Leave out each value under which a plugin fails its trial, as with more cards than it has."""
    with suppress(InputError):
        try_plugins(search, options.progress)
        return search
    kept: list[Cell] = []
    for variant in dict.fromkeys(cell.variant for cell in search.cells):
        own = tuple(cell for cell in search.cells if cell.variant == variant)
        with suppress(InputError) if kept else nullcontext():  # the baseline must pass
            try_plugins(replace(search, cells=own), options.progress)
            kept += own
    return replace(search, cells=tuple(kept))


def can_be_played(study: Study, settings: Settings) -> bool:
    """Whether the game takes these settings, and a plugin passes its trial under them."""
    try:
        cells = tuple(_changed(study, cell, settings) for cell in study.cells)
        try_plugins(replace(study, cells=cells), Progress())
    except InputError:
        return False
    return True


def other_values(info: ParameterInfo, now: Any) -> list[Any]:
    if isinstance(now, bool):
        return [not now]
    if info.about.choices:
        return [choice for choice in info.about.choices if choice != now]
    if not isinstance(now, int | float):
        return []
    scale = abs(now) or min(10, (info.about.high or 10) - (info.about.low or 0))
    if isinstance(now, float):
        return [float(f"{now + step * scale:.3g}") for step in _STEPS]
    moves = (
        int(np.sign(step)) * max(rank, round(abs(step) * scale))
        for step, rank in zip(_STEPS, (3, 2, 1, 1, 2, 3), strict=True)
    )
    values = [now + move for move in dict.fromkeys(moves)]
    is_a_count = info.about.low is None and now >= 0  # with no range given, it keeps its sign
    return [value for value in values if not is_a_count or value >= 0]
