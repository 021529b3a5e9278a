"""A picture of any game's position: its board or its piles, and beneath them its words."""

import inspect
import textwrap
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from balance import drawing
from balance.engine import Match
from balance.engine.authoring.components import names_of
from balance.engine.authoring.default_narrator import has_secrets, narrator_for
from balance.engine.authoring.field_words import Shown, in_words, shown_to
from balance.sections import Picture
from balance.words import spaced

_LETTERS_IN_A_LINE = 116
_LINE_HEIGHT = 0.155  # inches
_LEGEND_HEIGHT = 0.55  # inches, kept free above and below a board
_CARDS_ABREAST = 8
_ROW_HEIGHT = 0.55  # inches, of a row of cards
_MOST_ROWS = 40  # of cards. The words name any further ones

Row = tuple[str, Any, Sequence[str]]  # its title, its colour, and the text on each card


def draw_position(
    match: Match, bots: Sequence[str], viewer: int | None = None, with_words: bool = True
) -> Picture | None:
    """Draw what the viewer sees, or all if that is None. An undeclared game has no picture."""
    board = _own_board(match, bots, viewer)
    if board is None and match.game.declares_state:
        board = _piles(match, viewer)
    if board is None or not callable(drawn := board.draw):  # a chart lays itself out
        return board
    lines = [
        part
        for line in narrator_for(match.game, match.setup).position(match.state, viewer)
        if with_words and not line.startswith(" ")  # the board replaces a drawing in letters
        for part in textwrap.wrap(line, _LETTERS_IN_A_LINE, subsequent_indent="    ")
    ]
    below = 0.15 + _LINE_HEIGHT * len(lines)
    height = below + board.height

    def draw(figure: Figure) -> None:
        drawn(figure)
        edge, text = below / height, "\n".join(lines)
        figure.text(0.015, edge - 0.05 / height, text, va="top", size=8, linespacing=1.3)
        room = _LEGEND_HEIGHT / height if figure.legends else 0
        figure.set_layout_engine("constrained", rect=(0, edge + room, 1, 1 - edge - 2 * room))
        for legend in figure.legends:
            legend.set_bbox_to_anchor((0, edge, 1, 1 - edge), figure.transFigure)

    return Picture("board", "The position.", draw, height, is_wide=True)


def _own_board(match: Match, bots: Sequence[str], viewer: int | None) -> Picture | None:
    """Let the game draw its board. If it has secrets, it must take the viewer to draw for one."""
    module = import_module(match.game.pictures) if match.game.pictures else None
    if not (draw_game := getattr(module, "draw_game", None)):
        return None
    if "viewer" in inspect.signature(draw_game).parameters:
        return draw_game(match, bots, viewer=viewer)
    return draw_game(match, bots) if viewer is None or not has_secrets(match.game) else None


def _piles(match: Match, viewer: int | None) -> Picture | None:
    """Draw a row of cards for each pile that holds any, and one of counters for each seat."""
    rows: list[Row] = []
    for seat, name, cards in _groups(match, viewer):
        title = name if seat is None else f"Seat {seat + 1}\n{name}".strip()
        shade = drawing.MUTED if seat is None else drawing.color(seat)
        for first in range(0, len(cards), _CARDS_ABREAST):
            rows.append(("" if first else title, shade, cards[first : first + _CARDS_ABREAST]))
    del rows[_MOST_ROWS:]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-1, _CARDS_ABREAST), ylim=(len(rows), 0))
        axes.set_axis_off()
        for y, (title, shade, cards) in enumerate(rows):
            axes.text(-0.1, y + 0.5, title, ha="right", va="center", size=8, color=shade)
            for x, text in enumerate(cards):
                box = (x + 0.08, y + 0.12), 0.84, 0.76, "round,pad=0.03"
                axes.add_patch(FancyBboxPatch(*box, fc=(shade, 0.12), ec=shade))
                axes.text(x + 0.5, y + 0.5, text, ha="center", va="center", size=7)

    return Picture("piles", "The piles.", draw, 0.1 + _ROW_HEIGHT * len(rows)) if rows else None


def _groups(match: Match, viewer: int | None) -> Iterator[tuple[int | None, str, list[str]]]:
    """Yield the table's and each seat's single numbers, and then the cards of each of its piles."""
    shown = shown_to(viewer, match.game, match.state, match.rules)
    for seat in (None, *range(match.rules.players)):
        own = {spaced(name): one for (name, at), one in shown.items() if at == seat}
        numbers = [
            f"{drawing.label(name, 13)}\n{in_words(one, match.rules)}"
            for name, one in own.items()
            if not (one.about.is_pile or np.ndim(one.value) or name == "out")
        ]
        yield seat, "table" if seat is None else "", numbers
        yield from ((seat, n, _cards(match, one)) for n, one in own.items() if one.about.is_pile)


def _cards(match: Match, pile: Shown) -> list[str]:
    if pile.is_face_down:
        return [f"face down\n×{pile.value}"] if pile.value else []
    counts = zip(names_of(pile.about.components, match.rules), pile.value, strict=False)
    return [f"{drawing.label(name, 13)}\n×{count}" for name, count in counts if count]
