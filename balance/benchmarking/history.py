"""A file with a line of JSON for each benchmark, and its trend as a picture."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from balance.benchmarking.figures import CALIBRATED, Measurement, from_json, parsed
from balance.charts import Axis, Chart, Curves, Point, Series
from balance.charts.files import render
from balance.errors import InputError, located
from balance.runs.single_files import is_replaceable, write_single_file
from balance.sections import Picture
from balance.system.disk import numbered_names, write_atomically, writing
from balance.tables import decode

_ONE_THREAD = ", 1 thread: calibrated"


@dataclass(frozen=True)
class Entry:
    label: str
    figures: Sequence[Measurement]


def check_history(path: Path) -> None:
    """Refuse a file that could not be read or extended."""
    if path.suffix == ".png":
        raise InputError(f"{path}: the plot gets that name; call the history something.jsonl")
    _entries(path)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()


def extend_history(path: Path, figures: Sequence[Measurement], label: str | None) -> Path:
    """Add the figures, and draw the plot beside the file again. Returns the plot's path.

    The plot takes a numbered name if a picture of the user's has its usual one.
    """
    now = datetime.now(UTC)
    entry = {
        "time": now.isoformat(timespec="seconds"),
        "label": label or f"{now:%Y-%m-%d %H:%M}",
        "figures": [figure.as_json() for figure in figures],
    }
    write_atomically(path, "\n".join([*_lines(path), json.dumps(entry), ""]).lstrip().encode())
    plot = next(filter(is_replaceable, numbered_names(path.with_suffix(".png"))))
    write_single_file(plot, render(trend(_entries(path))))
    return plot


def trend(entries: Sequence[Entry]) -> Picture:
    tables: dict[str, dict[str, dict[int, Measurement]]] = {}  # by game and players, bot, and run
    for run, entry in enumerate(entries):
        for figure in entry.figures:
            if figure.unit == CALIBRATED and figure.name.endswith(_ONE_THREAD):
                table, _, bot = figure.name.removesuffix(_ONE_THREAD).rpartition(", ")
                tables.setdefault(table, {}).setdefault(bot, {})[run] = figure
    places = Axis(names=[entry.label for entry in entries])
    values = Axis("% of the first run", "percent")
    panels = [
        Curves([_speeds(runs, bot) for bot, runs in table.items()], places, values, title)
        for title, table in tables.items()
    ] or [Curves([], places, values)]
    caption = "Calibrated speed on one thread. A ring marks a changed checksum."
    return Picture("trend", caption, Chart(panels, title=caption, columns=1, same_scale=False))


def _speeds(runs: dict[int, Measurement], bot: str) -> Series:
    first = before = next(iter(runs.values()))
    points = []
    for run, figure in runs.items():
        speed = first.value / figure.value
        reach = (figure.spread or 0) / figure.value * speed
        point = Point(run, speed, speed - reach, speed + reach)
        points.append(point if figure.checksum == before.checksum else replace(point, sign="ring"))
        before = figure
    return Series(points, bot)


def _lines(path: Path) -> list[str]:
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    with located(str(path)):
        return decode(content).rstrip().split("\n")


def _entries(path: Path) -> list[Entry]:
    entries = []
    for number, line in enumerate(_lines(path), 1):
        if line.strip():
            with located(f"{path}, line {number}"):
                entry = parsed(line)
                if not isinstance(entry, dict) or "figures" not in entry:
                    raise InputError("this is no line of a benchmark's history")
                entries.append(Entry(str(entry.get("label", "")), from_json(entry["figures"])))
    return entries
