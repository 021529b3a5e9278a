"""Whether two programs are the same game, such as a plain function and its compiled port.

They draw their luck in different ways, so no game of one can be laid beside a game of the other.
Instead both play many games under the same rules, and their results' frequencies are compared.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from balance.engine import MISSING, WHOLE_WIN, Array
from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.measures import Measure
from balance.engine.authoring.parameter_info import show_value
from balance.engine.playing.base import BaseBatch
from balance.experiments.main_run import get_ready
from balance.runs.options import RunOptions
from balance.runs.probes import Arrays, Probe, Sample, measure
from balance.stats import critical
from balance.study import Cell, Study
from balance.words import counted, percent, spaced

FALSE_ALARMS = 0.001  # the chance that two programs of one game are said to differ

_MOST_CLASSES = 24  # of a number's values
_FEWEST_IN_A_CLASS = 50  # games of both programs together; the normal test needs so many
_MOST_RULES_VARIED = 8
_OF_THE_ENGINE = ("lead_changes", "comeback", "score")  # `score` is compared as the best one


@dataclass(frozen=True)
class Sameness:
    differences: Sequence[str]  # the surest first, and one at most for each set of rules
    games: int  # of each program
    figures: int
    compared: Sequence[str]
    left_out: Sequence[str]
    closeness: float  # the seats' win shares under the usual rules differ by no more than this


@dataclass(frozen=True)
class _Results(Probe):
    """Records some columns of each game. A label is kept as its text."""

    labels: tuple[tuple[str, tuple[str, ...]], ...]  # each column, with its labels if it has any

    def arrays(self, batch: BaseBatch) -> Arrays:
        wider = _columns(batch.wider_game) if batch.wider_game else {}
        found = {"win": batch.seats["win"] / WHOLE_WIN, "finished": batch.games["finished"]}
        for name, labels in self.labels:
            is_of_games = name in (batch.games.dtype.names or ())
            values = (batch.games if is_of_games else batch.seats)[
                "score" if name == "top_score" else name
            ]
            if name == "top_score":
                values = np.where(batch.seats["rank"] == 1, values, -np.inf).max(
                    axis=1, initial=-np.inf
                )
            if labels:
                found[name] = np.array([*wider.get(name, labels), "none"])[np.maximum(values, -1)]
            else:
                found[name] = np.where(values == MISSING, np.nan, values)
        return found


def _columns(game: BaseGame) -> dict[str, tuple[str, ...]]:
    """Return the columns that a game's own code decides, each with its labels."""
    fields = {**game.game_row.fields, **game.seat_row.fields}.items()
    found = {name: spec.about.labels for name, spec in fields if isinstance(spec.about, Measure)}
    found |= {"end": game.endings, "top_score": (), "rank": ()}
    return {n: found[n] for n in found if n not in (*_OF_THE_ENGINE, *game.guessed_measures)}


def shared_variants(one: BaseGame, other: BaseGame) -> dict[str, dict[str, Any]]:
    """Plan a variant for each rule that both games have: a switch flipped, or a number raised."""
    theirs, variants = other.parameters.described(), {}
    for name, info in one.parameters.described().items():
        usual = info.default
        if (
            name in theirs
            and type(usual) in (bool, int)
            and type(theirs[name].default) is type(usual)
        ):
            value = (not usual) if isinstance(usual, bool) else usual + 1
            if all(
                own.about.high is None or value <= own.about.high for own in (info, theirs[name])
            ):
                variants[f"{name} = {show_value(value)}"] = {name: value}
    return dict(list(variants.items())[:_MOST_RULES_VARIED])


def compare_games(one: Study, other: Study, names: Sequence[str], options: RunOptions) -> Sameness:
    """Compare two studies that have the same cells. `names` are the programs' own."""
    ours, theirs = _columns(one.game), _columns(other.game)
    shared = [name for name in ours if name in theirs and {*ours[name]} == {*theirs[name]}]
    most = max(cell.players for cell in one.cells)
    other = replace(other, seed=one.seed + 1)
    played = []
    for study, columns in ((one, ours), (other, theirs)):
        cells = [cell for cell in study.cells if cell.variant == "baseline" or cell.players == most]
        study = get_ready(replace(study, cells=tuple(cells)), options)
        probe = _Results(tuple((name, columns[name]) for name in shared))
        samples = [
            Sample(cell, study.seed, range(study.deals(cell)), probe) for cell in study.cells
        ]
        played.append(measure(study.simulator, samples, options))
    pairs = [
        (sample.cell, *both)
        for sample, *both in zip(played[0], *(p.values() for p in played), strict=True)
    ]
    figures = [(cell, list(_figures(first, second))) for cell, first, second in pairs]
    count = sum(len(own) for _, own in figures)
    limit = critical.one_sided(2 * count, FALSE_ALARMS)
    worst = [(cell, max(own, key=lambda figure: figure.score)) for cell, own in figures if own]
    worst.sort(key=lambda pair: -pair[1].score)
    usual = (
        f for cell, own in figures if cell.variant == "baseline" for f in own if f.is_a_win_share
    )
    return Sameness(
        [_told(cell, figure, names) for cell, figure in worst if figure.score > limit],
        games=sum(len(first["win"]) for _, first, _ in pairs),
        figures=count,
        compared=[_in_words(name) for name in ("win", *shared)],
        left_out=[_in_words(name) for name in {**ours, **theirs} if name not in shared],
        closeness=max(
            (abs(f.first - f.second) + critical.normal() * f.error for f in usual), default=0
        ),
    )


@dataclass(frozen=True)
class _Figure:
    """A mean in both programs' games."""

    what: str
    first: float
    second: float
    error: float  # the standard error of their difference
    is_share: bool
    is_a_win_share: bool = False

    @property
    def score(self) -> float:
        """How many standard errors the two lie apart."""
        return abs(self.first - self.second) / max(self.error, 1e-9)


def _figure(what: str, first: Array, second: Array, is_a_win_share: bool = False) -> _Figure:
    both = np.concatenate([first, second])
    error = float(both.std() * (1 / len(first) + 1 / len(second)) ** 0.5)
    is_share = first.dtype == bool or is_a_win_share
    return _Figure(what, float(first.mean()), float(second.mean()), error, is_share, is_a_win_share)


def _figures(one: Arrays, other: Arrays) -> Iterator[_Figure]:
    for name in one:
        for seat in range(one[name].shape[1]) if one[name].ndim == 2 else [None]:
            first, second = (
                own[name] if seat is None else own[name][:, seat] for own in (one, other)
            )
            what = _in_words(name) if seat is None else f"seat {seat + 1}'s {spaced(name)}"
            if name == "win":
                yield _figure(f"{what} share is", first, second, is_a_win_share=True)
            if first.dtype.kind == "f" and name != "win":
                known = [own[np.isfinite(own)] for own in (first, second)]
                if min(map(len, known)) >= _FEWEST_IN_A_CLASS:
                    yield _figure(f"the mean of {what} is", *known)  # type: ignore[arg-type]
            for words, in_first, in_second in _classes(first, second):
                count = in_first.sum() + in_second.sum()
                if _FEWEST_IN_A_CLASS <= count <= len(first) + len(second) - _FEWEST_IN_A_CLASS:
                    yield _figure(f"{what} is {words} in", in_first, in_second)


def _classes(first: Array, second: Array) -> Iterator[tuple[str, Array, Array]]:
    """Yield each value with the games that have it. Many values give ranges instead."""
    both = np.concatenate([first, second])
    if both.dtype.kind == "f":
        yield "missing", np.isnan(first), np.isnan(second)
        both = both[np.isfinite(both)]
    if len(values := np.unique(both)) <= _MOST_CLASSES or both.dtype.kind != "f":
        for value in values.tolist():
            yield (
                f"{value:g}" if isinstance(value, float) else show_value(value),
                first == value,
                second == value,
            )
        return
    for value in np.unique(np.quantile(both, np.linspace(0, 1, _MOST_CLASSES), method="lower")):
        yield f"at most {value:g}", first <= value, second <= value


def _in_words(name: str) -> str:
    usual = {
        "win": "who wins",
        "top_score": "the winner's score",
        "end": "the ending",
        "rank": "the ranks",
    }
    return usual.get(name) or (
        f"the {name}" if name in ("rounds", "turns", "margin") else f"“{spaced(name)}”"
    )


def _told(cell: Cell, figure: _Figure, names: Sequence[str]) -> str:
    where = f"With {counted(cell.players, 'player')}"
    where += "" if cell.variant == "baseline" else f" and {cell.variant}"
    values = [
        percent(v, 2) if figure.is_share else f"{v:.4g}" for v in (figure.first, figure.second)
    ]
    of = "of the games of" if figure.what.endswith(" in") else "in"
    return f"{where}, {figure.what} {values[0]} {of} {names[0]}, and {values[1]} {of} {names[1]}."


def unlike_rules(one: Cell, other: Cell) -> Iterator[str]:
    """Say which rules and cells have other usual values in the two games."""
    ours, theirs = _values(one), _values(other)
    for name in (name for name in ours if name in theirs and ours[name] != theirs[name]):
        yield f"{name} is {show_value(ours[name])} and {show_value(theirs[name])}"


def _values(cell: Cell) -> Mapping[str, Any]:
    found: dict[str, Any] = {}
    for name, info in cell.parameters.described().items():
        if info.about.table:
            rows = info.about.table.rows(cell.parameters).items()
            found |= {
                f"{name}.{row}.{c}": value for row, cells in rows for c, value in cells.items()
            }
        elif not (info.is_file or info.is_list):
            found[name] = cell.parameters.value_of(name)
    return found
