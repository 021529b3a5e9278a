"""Charts as data. A `Chart` says what to show, and holds no code that draws.

`charts.files` draws one as a PNG, and `charts.page` turns one into JSON for the page.
`charts.common` builds the usual ones from estimates.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal, Self

from balance.charts.colors import Tone, color
from balance.views import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# How an axis writes numbers. The last two take shares: 0.25 becomes "25%" or "25".
Format = Literal["number", "whole", "percent", "points"]
Limits = tuple[float | None, float | None]  # None leaves that end open


@dataclass(frozen=True)
class Axis:
    title: str = ""
    format: Format = "number"
    _: KW_ONLY
    names: Sequence[str] = ()  # if given, the axis shows these at the places 0, 1, 2 and so on
    limits: Limits = (None, None)
    line: float | None = None  # a dashed line of reference, such as a fair share
    target: Limits | None = None  # a green band


@dataclass(frozen=True)
class Point:
    """A value at a place, with its interval. What is not known is NaN."""

    place: float
    value: float
    low: float = math.nan
    high: float = math.nan
    _: KW_ONLY
    tone: Tone | None = None  # overrides the colour of its series
    label: str = ""  # is written inside a bar, or beside a dot
    hover: str = ""  # is shown by the page under the pointer
    sign: Literal["", "cross", "ring"] = ""  # is drawn over the point; the caption explains it
    size: float = 1  # of a dot, as a multiple of the usual area

    @classmethod
    def of(cls, place: float, estimate: Estimate, **more: Any) -> Self:
        figures = estimate.estimate, estimate.low, estimate.high
        return cls(place, *figures, hover=str(estimate), **more)


@dataclass(frozen=True)
class Series:
    points: Sequence[Point]
    name: str = ""  # for the legend. Series of one name have one colour in all panels
    color: str = ""  # overrides that colour, with one from `charts.colors`


@dataclass(frozen=True)
class Plot:
    """A panel that shows values by place. Its subclass says how they are drawn."""

    series: Sequence[Series]
    places: Axis
    values: Axis
    title: str = ""
    _: KW_ONLY
    in_rows: bool = False  # the places run down the side, and the values across
    width: float = 1  # relative to the other panels of its row
    highlighted: Collection[int] = ()  # places among `places.names`, which get a shaded strip

    def shift_of(self, number: int) -> float:
        """Return how far a series stands beside its places, so that it hides no other."""
        if not (self.places.names and isinstance(self, Bars | Dots)):
            return 0
        room = 0.7 if isinstance(self, Bars) else 0.5
        return room * ((number + 0.5) / len(self.series) - 0.5)


class Bars(Plot):
    """Bars from zero, with whiskers for their intervals."""


class Dots(Plot):
    """Dots with whiskers for their intervals. Over numbers, they make a scatter plot."""


class Curves(Plot):
    """Lines with bands for their intervals."""


class Stacks(Plot):
    """Bars in which the series lie end to end. Negative values stack up away from zero too."""


class Histogram(Plot):
    """Bars that touch. Each place is the middle of a bin, and all bins are equally wide."""


@dataclass(frozen=True)
class Tile:
    row: int
    column: int
    value: float
    label: str = ""
    is_framed: bool = False


@dataclass(frozen=True)
class HeatMap:
    """A panel of tiles, whose colours span `values.limits`."""

    tiles: Sequence[Tile]
    rows: Axis
    columns: Axis
    values: Axis  # gets a colour bar if it has a title
    title: str = ""
    _: KW_ONLY
    is_matchups: bool = False  # it reads like a table, and its colours diverge from the middle


@dataclass(frozen=True)
class Chart:
    """Panels in a grid, under one legend."""

    panels: Sequence[Plot | HeatMap]  # all plots, or all heat maps
    _: KW_ONLY
    title: str = ""  # for a chart that is shown without a caption
    columns: int = 0  # 0 puts all panels in one row
    same_scale: bool = True  # whether the panels' values share one range

    @property
    def series_names(self) -> list[str]:
        plots = (panel for panel in self.panels if isinstance(panel, Plot))
        return list(dict.fromkeys(s.name for plot in plots for s in plot.series if s.name))

    def number_of(self, series: Series) -> int:
        """Return the series' place in the legend, which picks its colour and its marker."""
        return self.series_names.index(series.name) if series.name else 0

    def color_of(self, series: Series) -> str:
        return series.color or color(self.number_of(series))


@dataclass(frozen=True)
class Picture:
    """A chart or a drawing, with its caption."""

    name: str  # of its file: the program's own word, never a user's text
    caption: str
    draw: Chart | Callable[["Figure"], None]  # a game draws its board with a function
    height: float = 3.0  # of a drawing, in inches. A chart takes the height that it needs
    is_wide: bool = False  # a board, which a phone scrolls instead of shrinking it
