"""What a kernel cannot do, each with the way to write it."""

import builtins
from typing import Any

import numpy as np

NO_LISTS = (
    "a kernel cannot make lists or arrays; loop over the items, write fixed ones as a tuple "
    "(a, b), or keep them in a field such as ints(8)"
)
NO_MAPS = "a kernel cannot make a dict or a set; use a tuple, or a field with a place for each key"
NO_COMPREHENSIONS = (
    "a kernel cannot use a comprehension; write a for loop that counts, adds up or calls add_move"
)
NO_ARITHMETIC = (
    "a kernel cannot calculate or compare with whole rows, since that makes a new one; write a "
    "loop, as in `for i in range(len(a)): total += a[i] * b[i]`, or change a row with += or -="
)
NO_PICKING = "a kernel cannot use a row as an index; loop over its items"
NO_SORTING = "a kernel cannot sort an array; write a loop that swaps its items, or use argmax"
NO_COPIES = "a kernel cannot make a copy of a row; assign it to a spare field, as in `mind.b = a`"
NO_TEXT = "a kernel cannot make text; give print its values one by one, and raise a fixed message"
NO_RECURSION = "a kernel cannot call itself; write a while loop"
NO_RANDOM = "a kernel takes its luck from a stream; write below(luck[0], n), or below(whim, n)"
SWAPPED_ROWS = (
    "this would overwrite one row before it is read, and leave both the same; write swap_rows(a, b)"
)

_NEW_ARRAYS = "arange array bincount concatenate cumsum empty full nonzero ones unique where zeros"
_FUNCTIONS = {
    **{getattr(np, name): NO_LISTS for name in _NEW_ARRAYS.split()},
    **dict.fromkeys((np.zeros_like, np.ones_like, np.empty_like, list), NO_LISTS),
    **dict.fromkeys((np.sort, np.argsort, sorted), NO_SORTING),
    **dict.fromkeys((dict, set), NO_MAPS),
    builtins.str: NO_TEXT,
    builtins.reversed: "a kernel cannot use reversed; write row[::-1], or range(n - 1, -1, -1)",
    np.copy: NO_COPIES,
}

ROW_METHODS = {
    **dict.fromkeys(("sort", "argsort"), NO_SORTING),
    **dict.fromkeys(("copy", "astype", "flatten", "tolist"), NO_COPIES),
    **dict.fromkeys(("cumsum", "nonzero"), NO_LISTS),
    **dict.fromkeys(
        ("append", "remove", "pop", "extend", "insert", "index", "count", "clear"),
        "a row is no list, and keeps its length; in a pile, write pile[card] += 1 or -= 1",
    ),
}


def advice_on(function: Any) -> str:
    """Say what to write in place of a library's function, or return "" if it may compile."""
    return next((advice for known, advice in _FUNCTIONS.items() if known is function), "")
