"""Tunnels and ferries in the routes' file, however it marks them.

A ferry without a number needs one locomotive. One with more locomotives than spaces is refused, and
so are columns that contradict each other.
"""

import re
from collections.abc import Iterator

from balance.tables import Column, Row, Table
from balance.words import counted, few_of

HAZARD_COLUMNS = (
    Column("tunnel", "is tunnel,tunnels", "flag", required=False, yes_and_no=("tunnel", "")),
    Column("ferry", "is ferry,ferries,fähre,faehre", "count", required=False),
    Column("locomotives", "locos,loks,lokomotiven", "count", required=False),
    # These columns may say "tunnel" or "ferry".
    Column("type", "route type,kind,typ,art", required=False, is_remark=True),
    Column("style", "wagon style,route style", required=False, is_remark=True),
)

_TUNNEL = re.compile("tunnel", re.IGNORECASE)
_FERRY = re.compile(r"(?:ferry|fähre|faehre)(?:\W*(\d{1,3})\W*(?:lo[ck]\w*)?\W*)?", re.IGNORECASE)


def hazards_of(row: Row) -> tuple[bool, int]:
    """Return whether a row is a tunnel, and how many locomotives it needs.

    A ferry that does not say needs one.
    """
    is_tunnel = row["tunnel"] or any(map(_TUNNEL.fullmatch, _labels(row)))
    marks = _ferry_marks(row)
    numbers = {mark for mark in marks if mark is not True}
    for column, is_one in (("tunnel", is_tunnel), ("ferry", bool(marks))):
        if is_one and not row[column] and column not in row.empty:
            raise row.error(f"'{column}' says that it is none, but another column that it is one")
    if len(numbers) > 1:
        raise row.error(
            f"the ferry has two numbers of locomotives, {min(numbers)} and {max(numbers)}"
        )
    locomotives = max(numbers, default=1 if marks else 0)
    if problem := ferry_problem(locomotives, row["length"]):
        raise row.error(problem)
    return is_tunnel, locomotives


def ferry_problem(locomotives: int, length: int) -> str:
    if locomotives <= length:
        return ""
    return f"the ferry needs {locomotives} locomotives, but has only {counted(length, 'space')}"


def hazard_notices(table: Table) -> Iterator[str]:
    labels = {label for row in table for label in _labels(row)}
    if plain := sorted(x for x in labels if not (_TUNNEL.fullmatch(x) or _FERRY.fullmatch(x))):
        yield f"These kinds of route have no rule of their own: {few_of(plain)}."
    marked = filter(None, map(_ferry_marks, table))
    if unsure := sum(all(mark is True for mark in marks) for marks in marked):
        yield f"Ferries without a number of locomotives ({unsure}) need one each."


def _labels(row: Row) -> list[str]:
    return [row[column] for column in ("type", "style") if row[column]]


def _ferry_marks(row: Row) -> list[int]:
    """List the marks that make a row a ferry: each is a number of locomotives, or just True."""
    named = filter(None, map(_FERRY.fullmatch, _labels(row)))
    marks = [row["ferry"], row["locomotives"], *(int(m[1]) if m[1] else True for m in named)]
    if marks[0] == 1 and any(marks[1:]):  # beside a number, a 1 under `ferry` is a yes
        marks[0] = True
    return [mark for mark in marks if mark]
