"""One look for every picture, and the helpers that pictures share."""

import io
import textwrap
import threading
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize, to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from balance.fonts import USUAL_FONT, fonts_for, lacking_notice
from balance.sections import Picture
from balance.views import CellView, Estimate
from balance.words import counted

# Okabe and Ito's colours and two of Tol's, which colour-blind readers can tell apart.
PALETTE = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#B8A800",
    "#333333",
    "#882255",
    "#999999",
)
BLUE, ORANGE, GREEN, PINK, SKY, RED = PALETTE[:6]
INK, MUTED, GRAY, FAINT = "#1d2430", "#69727f", "#aab1bb", "#dde1e6"
MARKERS = "osD^vP*X"
# From little (pale) to much (dark), without the end that vanishes on white.
AMOUNT = ListedColormap(mpl.colormaps["YlGnBu"](np.linspace(0.14, 1, 256)))
CHANGE = mpl.colormaps["PuOr"]

WIDTH = 7.2  # inches, of a board
_NARROW = 5.4  # of any other picture, so that its words can be read on a phone
_DPI = 170
_STYLE: Any = {
    "text.parse_math": False,  # users' text stays text
    "text.usetex": False,
    "font.size": 10.5,
    "text.color": INK,
    "axes.titlesize": 10.5,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
    "axes.formatter.useoffset": False,
    "grid.color": FAINT,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
}


_drawing = threading.Lock()  # Matplotlib's settings hold for the whole process


def render(picture: Picture) -> bytes:
    """As a PNG. It warns of letters that no installed font has."""
    png, lacking = render_checked(picture)
    if lacking:
        warnings.warn(lacking_notice(lacking), stacklevel=2)
    return png


def render_checked(picture: Picture) -> tuple[bytes, set[str]]:
    """As a PNG, and the letters that it shows as boxes."""
    png, letters = _drawn(picture, [USUAL_FONT])
    families, lacking = fonts_for(letters)
    return (_drawn(picture, families)[0] if len(families) > 1 else png), lacking


def _drawn(picture: Picture, families: list[str]) -> tuple[bytes, set[str]]:
    """The PNG, and the letters in it."""
    with _drawing, mpl.rc_context(_STYLE | {"font.family": families}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        warnings.filterwarnings("ignore", "Matplotlib currently does not support")
        width = WIDTH if picture.is_wide else _NARROW
        figure = Figure(figsize=(width, picture.height), dpi=_DPI, layout="constrained")
        picture.draw(figure)
        png = io.BytesIO()
        FigureCanvasAgg(figure).print_png(png, metadata={"Software": None})  # savefig draws twice
        return png.getvalue(), set("".join(text.get_text() for text in figure.findobj(Text)))


def color(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def ink_on(shade: Any) -> str:
    """The colour in which text on `shade` can be read."""
    return "white" if np.dot(to_rgb(shade), (0.3, 0.6, 0.1)) < 0.55 else INK


def label(text: str, width: int = 28, lines: int = 2) -> str:
    """A name wrapped so that it cannot crowd a picture out."""
    return "\n".join(
        textwrap.wrap(text, width, max_lines=lines, placeholder="…", break_on_hyphens=False)
    )


def cell_title(cell: CellView) -> str:
    capped = f"\n{cell.capped:,} capped" if cell.capped else ""
    return f"{counted(cell.players, 'player')}{capped}"


def panels(figure: Figure, cells: Sequence[CellView], **options: Any) -> list[Axes]:
    """A row of axes, one for each cell's player count."""
    row = figure.subplots(1, len(cells), squeeze=False, **{"sharey": True, **options})[0]
    for axes, cell in zip(row, cells, strict=True):
        axes.set_title(cell_title(cell))
    return list(row)


def as_percent(axis: Any, unit: str = "%") -> None:
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):g}{unit}".replace("-", "−"))


def values_of(estimates: Iterable[Estimate]) -> np.ndarray[Any, Any]:
    return np.array([estimate.estimate for estimate in estimates], float)


def whiskers(estimates: Iterable[Estimate]) -> np.ndarray[Any, Any]:
    """How far each interval reaches below and above its estimate, as Matplotlib takes it."""
    reach = np.array([(e.estimate - e.low, e.high - e.estimate) for e in estimates], float)
    return np.nan_to_num(reach.reshape(-1, 2).T).clip(min=0)


def fair_line(axes: Axes, share: float, upright: bool = False) -> None:
    (axes.axvline if upright else axes.axhline)(
        share, color=INK, linewidth=1, linestyle=(0, (4, 3))
    )


def target_band(axes: Axes, least: float | None, most: float | None, upright: bool = False) -> None:
    """Green between the limits. Call it once the figures are drawn."""
    line, band = (axes.axvline, axes.axvspan) if upright else (axes.axhline, axes.axhspan)
    for limit in (limit for limit in (least, most) if limit is not None):
        line(limit, color=GREEN, linewidth=1)
    (axes.set_xmargin if upright else axes.set_ymargin)(0.1)
    start, stop = axes.get_xlim() if upright else axes.get_ylim()
    ends = start if least is None else least, stop if most is None else most
    band(*ends, color=GREEN, alpha=0.12, linewidth=0)
    (axes.set_xlim if upright else axes.set_ylim)(start, stop)


def curve(axes: Axes, x: Any, estimates: Sequence[Estimate], index: int = 0) -> Any:
    """A line with its band, in the colour and marker of `index`. Returns the line."""
    y, (below, above) = values_of(estimates), whiskers(estimates)
    axes.fill_between(x, y - below, y + above, color=color(index), alpha=0.22, linewidth=0)
    axes.grid(True, axis="y")
    marker = MARKERS[index % len(MARKERS)]
    return axes.plot(x, y, color=color(index), marker=marker, markersize=3.5)[0]


def shades_around(estimates: Iterable[Estimate], line: float) -> list[str]:
    """Blue for what is surely above the line, orange for surely below, and gray for the rest."""
    return [BLUE if e.is_above(line) else ORANGE if e.is_below(line) else GRAY for e in estimates]


def ranked_bars(axes: Axes, estimates: Mapping[str, Estimate], shade: Any = BLUE) -> None:
    """A bar with its interval for each name, from the top down in the order given."""
    places, values = range(len(estimates)), values_of(estimates.values())
    axes.barh(places, values, 0.7, xerr=whiskers(estimates.values()), color=shade, ecolor=INK)
    axes.set_yticks(places, [label(name, 30) for name in estimates])
    axes.set_ylim(len(estimates) - 0.4, -0.6)
    axes.grid(axis="x")
    axes.tick_params(axis="y", length=0)
    if any(estimate.share for estimate in estimates.values()):
        as_percent(axes.xaxis)


def legend_above(
    figure: Figure, handles: Sequence[Any], names: Sequence[str], title: str = ""
) -> None:
    texts = [label(name) for name in names]
    longest = max(len(line) for text in texts for line in text.split("\n"))
    columns = max(1, min(len(texts), int(12 * figure.get_figwidth()) // (longest + 7)))
    figure.legend(handles, texts, loc="outside upper center", ncols=columns, title=title or None)


def color_scale(axes: Axes, most: float, title: str, share: bool = True) -> ScalarMappable:
    """A colour bar under a board. Its `to_rgba` colours values from 0 to `most`."""
    scale = ScalarMappable(Normalize(0, most if most > 0 else 1), AMOUNT)
    assert axes.figure is not None
    bar = axes.figure.colorbar(scale, ax=axes, location="bottom", shrink=0.5, aspect=30, pad=0.02)
    bar.set_label(title)
    bar.outline.set_visible(False)
    if share:
        as_percent(bar.ax.xaxis)
    return scale


def board_axes(figure: Figure) -> Axes:
    axes = figure.subplots()
    axes.set_aspect("equal")
    axes.set_axis_off()
    return axes


def seat_legend(
    figure: Figure,
    bots: Sequence[str],
    scores: Sequence[int],
    remarks: Sequence[str] = (),
    is_over: bool = True,
) -> None:
    """Name the seats above the picture of one game. `remarks` are those of `Match.remarks`."""
    results = [
        ", ".join(filter(None, [str(scores[seat]), *remarks[seat : seat + 1]]))
        for seat in range(len(bots))
    ]
    names = [f"{seat + 1}: {bot} ({results[seat]})" for seat, bot in enumerate(bots)]
    title = "Seat: bot (score)" if is_over else "Seat: bot (score if the game ended now)"
    legend_above(figure, [Patch(color=color(seat)) for seat in range(len(bots))], names, title)


def key_below(figure: Figure, signs: Mapping[str, tuple[str, Any]]) -> None:
    """What a board's signs mean: by name, a marker of Matplotlib's and its colour."""
    handles = [
        Line2D([], [], marker=marker, color=shade, linestyle="none", markersize=8)
        for marker, shade in signs.values()
    ]
    figure.legend(handles, signs, loc="outside lower center", ncols=min(5, len(signs)), fontsize=9)


def share_matrix(
    figure: Figure, names: Sequence[str], shares: Mapping[tuple[str, str], Estimate], fair: float
) -> None:
    """Each row's share against each column, shaded by how far it is from a fair one."""
    axes = figure.subplots()
    lean = np.full((len(names), len(names)), np.nan)  # from −1 (no win) over 0 (fair) to 1
    for (one, other), share in shares.items():
        if share.n and one in names and other in names:
            y, x = names.index(one), names.index(other)
            lean[y, x] = (share.estimate - fair) / (1 - fair if share.estimate > fair else fair)
            text = f"{100 * share.estimate:.1f}%\n{100 * share.low:.1f}–{100 * share.high:.1f}"
            ink = "white" if abs(lean[y, x]) > 0.75 else INK
            axes.text(x, y, text, ha="center", va="center", size=min(9, 44 / len(names)), color=ink)
    axes.imshow(lean, CHANGE, vmin=-1.25, vmax=1.25, aspect="auto")
    axes.set_xticks(range(len(names)), [label(name, 14) for name in names], size=8.5)
    axes.set_yticks(range(len(names)), [label(name, 20) for name in names])
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
