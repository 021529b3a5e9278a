"""A program that compares compiled work on whole rows with NumPy's, on this process's back end."""

import numpy as np
import pytest

from balance.engine import Array, Record, field, ints, kernel
from balance.engine.compiler import back_end


class Board(Record):
    row: Array = ints(4)
    small: Array = field("i2", 4)
    grid: Array = ints(4, 4)
    found: Array = ints(4)
    step: int
    length: int


@kernel
def change(board):
    row, grid, step = board.row, board.grid, board.step
    if step == 0:
        grid[step] = board.small
        grid[1] += row[: board.length]
        grid[2] -= 1
    elif step == 1:  # in each of these, the two sides overlap
        row[1:] = row[:-1]
        row[1:] += row[:-1]
        grid[0] = grid[::-1, 1]
        board.grid -= grid[1]
    elif step == 2:
        board.row = grid[:, step]
        board.small = 7
    else:
        either = board.row if step == 3 else grid[1]
        either[0] = 99
    board.found[0], board.found[1] = row.max(), grid[step % 4].min()
    board.found[2], board.found[3] = np.max(grid), min(board.small)


def play(boards):
    change(boards[0])


if __name__ == "__main__":
    random, board = np.random.default_rng(1), Board()
    with back_end().compiling(None, True):
        compiled = back_end().loop(play, None)
        board.length = 4
        compiled(board.raw)
    for board.step in list(range(5)) * 4:
        for name in ("row", "small", "grid"):
            board[name][...] = random.integers(-50, 50, board[name].shape)
        twin = board.copy()
        change(twin)
        compiled(board.raw)
        assert board == twin, board.step
    board.step, board.length = 0, 3
    with pytest.raises(ValueError, match="different lengths"):
        compiled(board.raw)
