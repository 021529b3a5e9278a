"""A chart as JSON, which `drawChart` in the page's `charts.js` draws with Plotly."""

import math
from dataclasses import is_dataclass
from typing import Any

from balance.charts import Chart, HeatMap, Plot
from balance.charts.colors import Tone


def chart_json(chart: Chart) -> dict[str, Any]:
    panels = [_panel(chart, panel) for panel in chart.panels]
    return vars(chart) | {"panels": panels}


def _panel(chart: Chart, panel: Plot | HeatMap) -> dict[str, Any]:
    """Return the panel's fields, with its kind and with the colour and shift of each series."""
    fields: dict[str, Any] = _plain(panel) | {"kind": type(panel).__name__}
    if isinstance(panel, Plot):
        for number, series in enumerate(panel.series):
            look = {"color": chart.color_of(series), "shift": panel.shift_of(number)}
            fields["series"][number] |= look
    return fields


def _plain(value: Any) -> Any:
    """Convert a value to JSON's types. JSON has no NaN, so what is not known becomes null."""
    if isinstance(value, Tone):
        return {"color": value.color, "shape": value.shape}
    if is_dataclass(value):
        return {name: _plain(field) for name, field in vars(value).items()}
    if isinstance(value, list | tuple | set | frozenset | range):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value
