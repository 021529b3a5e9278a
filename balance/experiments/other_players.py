"""Playing cells again with another bot."""

from collections.abc import Sequence
from dataclasses import replace

from balance.engine.authoring.bots import Player
from balance.study import Cell


def played_by(bot: Player, cells: Sequence[Cell]) -> tuple[Cell, ...]:
    """Return the cells with this bot in every seat."""
    return tuple(replace(cell, seatings=((bot,) * cell.players,)) for cell in cells)
