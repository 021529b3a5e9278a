"""A chart is data, from which a file and the page get the same figures."""

import json
import math
import subprocess
import sys
from dataclasses import replace

import pytest

from balance.charts import (
    Axis,
    Bars,
    Chart,
    Curves,
    Dots,
    Histogram,
    Picture,
    Point,
    Series,
    Stacks,
)
from balance.charts.colors import BLUE, ORANGE, Tone
from balance.charts.files import figure_of, render
from balance.charts.page import chart_json
from balance.questions.baseline.pictures import length_chart
from balance.views import CellView

OPTIONS = Axis(names=["Today", "Six tiles"])
GAP = Axis("Seat gap", "points", target=(None, 0.04))
CASUAL = Series([Point(0, 0.10, 0.08, 0.12), Point(1, 0.03, 0.02, 0.05)], "Casual")
EXPERT = Series([Point(0, -0.02), Point(1, math.nan, tone=Tone.UNDECIDED)], "Expert")


def axes_of(*panels):
    return figure_of(Picture("p", "", Chart(panels))).axes


@pytest.mark.parametrize("kind", [Bars, Dots])
def test_rows_can_carry_a_target_band_and_a_highlight(kind):
    (axes,) = axes_of(kind([CASUAL, EXPERT], OPTIONS, GAP, in_rows=True, highlighted=[1]))
    assert [text.get_fontweight() for text in axes.get_yticklabels()] == ["normal", "bold"]
    band = next(patch for patch in axes.patches if patch.get_alpha() == 0.12)
    assert (band.get_x(), band.get_x() + band.get_width()) == pytest.approx(
        (axes.get_xlim()[0], 0.04)
    )
    assert axes.xaxis.get_major_formatter()(0.04, 0) == "4"


def test_stacks_grow_away_from_zero_on_both_sides():
    series = [Series([Point(0, value)], str(value)) for value in (5, -2, 3, -1)]
    (axes,) = axes_of(Stacks(series, Axis(names=["A"]), Axis(), in_rows=True))
    assert [bar.get_x() for bar in axes.patches] == [0, 0, 5, -2]


@pytest.mark.parametrize("in_rows", [False, True])
@pytest.mark.parametrize("kind", [Bars, Dots, Curves, Stacks, Histogram])
def test_both_renderers_take_unknown_values(kind, in_rows):
    chart = Chart([kind([CASUAL, EXPERT], OPTIONS, replace(GAP, line=math.nan), in_rows=in_rows)])
    assert render(Picture("p", "", chart)).startswith(b"\x89PNG")
    (panel,) = json.loads(json.dumps(chart_json(chart), allow_nan=False))["panels"]
    assert panel["kind"] == kind.__name__
    assert [point["value"] for point in panel["series"][1]["points"]] == [-0.02, None]


def test_a_series_keeps_its_colour_in_every_panel():
    chart = Chart([Dots([CASUAL, EXPERT], OPTIONS, GAP), Dots([EXPERT], OPTIONS, GAP)])
    colors = [[one["color"] for one in panel["series"]] for panel in chart_json(chart)["panels"]]
    assert colors == [[BLUE, ORANGE], [ORANGE]]


def test_a_wide_histogram_is_binned_without_losing_games():
    rounds = {"rounds": {1: 1, 2: 2, 3: 3, 100: 4}}
    cell = CellView("baseline", 2, "baseline", False, 0, {}, {}, {}, [], 10, 0, {}, rounds)
    (panel,) = length_chart([cell]).panels
    filled = {point.place: point.value for point in panel.series[0].points if point.value}
    assert (filled, panel.values.title) == (
        {1.5: 0.3, 3.5: 0.3, 99.5: 0.4},
        "Share of games, per 2",
    )


def test_describing_charts_loads_no_matplotlib():
    code = "import sys, balance.web.figures; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
