"""The bars, dots, curves, stacks and histograms inside a plot."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from balance.charts import Bars, Chart, Curves, Dots, Histogram, Plot, Point, Series, Stacks
from balance.charts.colors import INK
from balance.charts.files.style import label

_MARKERS = "osD^vP*X"
_SHAPES = {"circle": "o", "x": "X", "diamond": "D"}
_MOST_MARKERS = 25  # on a curve
_DOT_AREA = 36  # square points


@dataclass(frozen=True)
class _Drawn:
    """A series in the form that Matplotlib takes."""

    points: list[Point]
    places: np.ndarray
    values: np.ndarray
    reach: np.ndarray  # (2, point): how far each interval reaches below and above
    color: str
    marker: str

    @property
    def colors(self) -> list[str]:
        return [point.tone.color if point.tone else self.color for point in self.points]


def draw_marks(axes: Axes, chart: Chart, plot: Plot) -> dict[str, Any]:
    """Draw a plot's series, and return what stands for each one's name in a legend."""
    drawn = [_drawn(chart, one, plot.shift_of(number)) for number, one in enumerate(plot.series)]
    draw = {Bars: _bars, Dots: _dots, Curves: _curves, Stacks: _stacks, Histogram: _histograms}
    handles = list(draw[type(plot)](axes, plot, drawn))
    for series in drawn:
        _add_signs(axes, plot, series)
    if isinstance(plot, Bars | Stacks) and any((series.values < 0).any() for series in drawn):
        (axes.axvline if plot.in_rows else axes.axhline)(0, color=INK, linewidth=0.8)
    return {series.name: handle for series, handle in zip(plot.series, handles, strict=True)}


def _drawn(chart: Chart, series: Series, shift: float) -> _Drawn:
    figures = np.array([(p.place, p.value, p.low, p.high) for p in series.points], float)
    places, values, lows, highs = figures.reshape(-1, 4).T
    reach = np.nan_to_num([values - lows, highs - values], posinf=0, neginf=0).clip(min=0)
    marker = _MARKERS[chart.number_of(series) % len(_MARKERS)]
    return _Drawn([*series.points], places + shift, values, reach, chart.color_of(series), marker)


def _xy(plot: Plot, places: Any, values: Any) -> tuple[Any, Any]:
    return (values, places) if plot.in_rows else (places, values)


def _whiskers(axes: Axes, plot: Plot, series: _Drawn, colors: Any) -> None:
    lines = axes.hlines if plot.in_rows else axes.vlines
    below, above = series.reach
    lines(series.places, series.values - below, series.values + above, colors, linewidth=1.4)


def _labelled_bars(axes: Axes, plot: Plot, series: _Drawn, width: float, start: Any = 0) -> Any:
    bar: Any = axes.barh if plot.in_rows else axes.bar
    bars = bar(series.places, series.values, width, start, color=series.colors)
    if any(labels := [point.label for point in series.points]):
        axes.bar_label(bars, labels, label_type="center", color="white", size=9, weight="bold")
    return Line2D([], [], color=series.color, marker="s", markersize=9, linestyle="none")


def _bars(axes: Axes, plot: Plot, drawn: list[_Drawn]) -> Iterator[Any]:
    for series in drawn:
        yield _labelled_bars(axes, plot, series, 0.7 / len(drawn))
        _whiskers(axes, plot, series, INK)


def _stacks(axes: Axes, plot: Plot, drawn: list[_Drawn]) -> Iterator[Any]:
    gains = losses = np.zeros(1)
    for series in drawn:
        start = np.where(series.values < 0, losses, gains)
        yield _labelled_bars(axes, plot, series, 0.7 if plot.places.names else 0.9, start)
        gains, losses = gains + series.values.clip(min=0), losses + series.values.clip(max=0)


def _dots(axes: Axes, plot: Plot, drawn: list[_Drawn]) -> Iterator[Any]:
    for series in drawn:
        _whiskers(axes, plot, series, series.colors)
        shapes = [_SHAPES.get(p.tone.shape if p.tone else "", series.marker) for p in series.points]
        areas = _DOT_AREA * np.array([point.size for point in series.points])
        for shape in dict.fromkeys(shapes):
            own = np.array(shapes) == shape
            axes.scatter(
                *_xy(plot, series.places[own], series.values[own]),
                s=areas[own],
                c=np.array(series.colors)[own],
                marker=shape,
                alpha=1 if series.reach.any() or plot.places.names else 0.6,  # they may overlap
                linewidths=0,
                zorder=3,
            )
        _label_dots(axes, plot, series)
        yield Line2D([], [], color=series.color, marker=series.marker, linestyle="none")


def _curves(axes: Axes, plot: Plot, drawn: list[_Drawn]) -> Iterator[Any]:
    fill: Any = axes.fill_betweenx if plot.in_rows else axes.fill_between
    for series in drawn:
        (below, above), values = series.reach, series.values
        fill(series.places, values - below, values + above, color=series.color, alpha=0.22, lw=0)
        marker = series.marker if len(values) <= _MOST_MARKERS else ""
        xy = _xy(plot, series.places, values)
        yield axes.plot(*xy, color=series.color, marker=marker, markersize=3.5)[0]
        _label_dots(axes, plot, series)


def _histograms(axes: Axes, plot: Plot, drawn: list[_Drawn]) -> Iterator[Any]:
    for series in drawn:
        width = series.places[1] - series.places[0] if len(series.places) > 1 else 1
        yield axes.stairs(
            series.values,
            np.append(series.places, series.places[-1] + width) - width / 2,
            orientation="horizontal" if plot.in_rows else "vertical",
            fill=True,
            color=series.color,
            alpha=1 if len(drawn) == 1 else 0.65,
        )


def _label_dots(axes: Axes, plot: Plot, series: _Drawn) -> None:
    """Write each label inside its point's ring, or else on the side that faces the middle."""
    xs, ys = _xy(plot, series.places, series.values)
    for point, x, y in zip(series.points, xs, ys, strict=True):
        if point.label:
            side = 0 if point.sign == "ring" else -1 if x > (min(xs) + max(xs)) / 2 else 1
            axes.annotate(
                label(point.label, 24, 1),
                (x, y),
                (6 * side, -0.5),
                textcoords="offset points",
                ha={-1: "right", 0: "center", 1: "left"}[side],
                va="center",
                size=8,
                zorder=5,
            )


def _add_signs(axes: Axes, plot: Plot, series: _Drawn) -> None:
    for point, place in zip(series.points, series.places, strict=True):
        xy = _xy(plot, place, point.value)
        if point.sign == "cross":
            axes.plot(*xy, "x", color=INK, markersize=9, zorder=4)
        elif point.sign == "ring":
            face = "white" if point.label else "none"
            axes.plot(*xy, "o", color=series.color, markersize=13, markerfacecolor=face, zorder=4)
