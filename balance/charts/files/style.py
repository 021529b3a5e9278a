"""The look that charts and games' boards share in Matplotlib."""

import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgb
from matplotlib.figure import Figure

from balance.charts.colors import FAINT, INK, MUTED, PALETTE

WIDTH = 7.2  # inches, of a board
# These colours run from little (pale) to much (dark), without the end that vanishes on white.
AMOUNT = ListedColormap(mpl.colormaps["YlGnBu"](np.linspace(0.14, 1, 256)))
CHANGE = mpl.colormaps["PuOr"]

STYLE: Any = {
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


def ink_on(shade: Any) -> str:
    """Return the colour in which text on `shade` can be read."""
    return "white" if np.dot(to_rgb(shade), (0.3, 0.6, 0.1)) < 0.55 else INK


def label(text: str, width: int = 28, lines: int = 2) -> str:
    """Wrap a name, so that it cannot crowd a picture out."""
    return "\n".join(
        textwrap.wrap(text, width, max_lines=lines, placeholder="…", break_on_hyphens=False)
    )


def as_percent(axis: Any, unit: str = "%") -> None:
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):g}{unit}".replace("-", "−"))


def fair_line(axes: Axes, share: float, upright: bool = False) -> None:
    (axes.axvline if upright else axes.axhline)(
        share, color=INK, linewidth=1, linestyle=(0, (4, 3))
    )


def legend_above(
    figure: Figure, handles: Sequence[Any], names: Sequence[str], title: str = ""
) -> None:
    texts = [label(name) for name in names]
    longest = max(len(line) for text in texts for line in text.split("\n"))
    columns = max(1, min(len(texts), int(12 * figure.get_figwidth()) // (longest + 7)))
    figure.legend(handles, texts, loc="outside upper center", ncols=columns, title=title or None)
