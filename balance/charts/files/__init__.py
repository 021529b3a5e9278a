"""Pictures as PNG files, drawn with Matplotlib."""

import io
import threading
import warnings
import zlib
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from balance.charts import Chart, Picture
from balance.charts.files.fonts import USUAL_FONT, fonts_for, lacking_notice
from balance.charts.files.layout import draw_chart, height_of
from balance.charts.files.style import STYLE, WIDTH

_NARROW = 5.4  # inches, of any picture but a board, so that its words can be read on a phone
_DPI = 170
# Run lengths pack flat colours nearly as well as zlib's usual search, in half the time.
_PNG_OPTIONS: Any = {"metadata": {"Software": None}, "pil_kwargs": {"compress_type": zlib.Z_RLE}}

_drawing = threading.Lock()  # Matplotlib's settings hold for the whole process


def render(picture: Picture) -> bytes:
    """Return the picture as a PNG, and warn of letters that no installed font has."""
    png, lacking = render_checked(picture)
    if lacking:
        warnings.warn(lacking_notice(lacking), stacklevel=2)
    return png


def render_checked(picture: Picture) -> tuple[bytes, set[str]]:
    """Return the picture as a PNG, and the letters that it shows as boxes."""
    png, letters = _png(picture, [USUAL_FONT])
    families, lacking = fonts_for(letters)
    return (_png(picture, families)[0] if len(families) > 1 else png), lacking


def figure_of(picture: Picture) -> Figure:
    """Draw the picture on a new figure, which is not yet laid out or turned into pixels."""
    size = WIDTH if picture.is_wide else _NARROW, inches_high(picture)
    figure = Figure(figsize=size, dpi=_DPI, layout="constrained")
    if isinstance(picture.draw, Chart):
        draw_chart(figure, picture.draw)
    else:
        picture.draw(figure)
    return figure


def inches_high(picture: Picture) -> float:
    return height_of(picture.draw) if isinstance(picture.draw, Chart) else picture.height


def _png(picture: Picture, families: list[str]) -> tuple[bytes, set[str]]:
    """Return the PNG in these font families, and the letters in it."""
    with _drawing, mpl.rc_context(STYLE | {"font.family": families}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        warnings.filterwarnings("ignore", "Matplotlib currently does not support")
        figure, png = figure_of(picture), io.BytesIO()
        FigureCanvasAgg(figure).print_png(png, **_PNG_OPTIONS)  # savefig draws twice
        return png.getvalue(), set("".join(text.get_text() for text in figure.findobj(Text)))
