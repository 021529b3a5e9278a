"""A file with a line of JSON for each benchmark, and its trend as a picture."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from balance import drawing
from balance.benchmarking.figures import CALIBRATED, Measurement, from_json, parsed
from balance.errors import InputError, located
from balance.runs.single_files import is_replaceable, write_single_file
from balance.sections import Picture
from balance.system.disk import numbered_names, write_atomically, writing
from balance.tables import decode

_ONE_THREAD = ", 1 thread: calibrated"
_MOST_LABELS = 12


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
    write_single_file(plot, drawing.render(trend(_entries(path))))
    return plot


def trend(entries: Sequence[Entry]) -> Picture:
    tables: dict[str, dict[str, dict[int, Measurement]]] = {}  # by game and players, bot, and run
    for run, entry in enumerate(entries):
        for figure in entry.figures:
            if figure.unit == CALIBRATED and figure.name.endswith(_ONE_THREAD):
                table, _, bot = figure.name.removesuffix(_ONE_THREAD).rpartition(", ")
                tables.setdefault(table, {}).setdefault(bot, {})[run] = figure
    bots = list(dict.fromkeys(bot for table in tables.values() for bot in table))

    def draw(canvas: Any) -> None:
        column = canvas.subplots(max(1, len(tables)), sharex=True, squeeze=False)[:, 0]
        lines: dict[str, Any] = {}
        for axes, (title, table) in zip(column, tables.items(), strict=False):
            axes.set_title(title, loc="left")
            lines |= {bot: _line(axes, runs, bots.index(bot)) for bot, runs in table.items()}
        shown = range(len(entries) - 1, -1, -1 - (len(entries) - 1) // _MOST_LABELS)
        labels = [drawing.label(entries[run].label, 20) for run in shown]
        column[-1].set_xticks(shown, labels, rotation=30, ha="right")
        canvas.supylabel("Calibrated speed on one thread, % of the first run", fontsize="medium")
        if lines:
            title = "A ring marks a changed checksum"
            drawing.legend_above(canvas, list(lines.values()), list(lines), title)

    return Picture("trend", "Speed, run by run", draw, 1.6 + 1.5 * max(1, len(tables)))


def _line(axes: Any, runs: dict[int, Measurement], index: int) -> Any:
    figures, shade = list(runs.values()), drawing.color(index)
    speeds = [figures[0].value / figure.value for figure in figures]
    reach = [(f.spread or 0) / f.value * speed for f, speed in zip(figures, speeds, strict=True)]
    marker = drawing.MARKERS[index % len(drawing.MARKERS)]
    line = axes.errorbar(list(runs), speeds, reach, color=shade, marker=marker, markersize=3.5)
    for run, speed, before, now in zip(
        list(runs)[1:], speeds[1:], figures, figures[1:], strict=False
    ):
        if before.checksum != now.checksum:
            axes.plot(run, speed, "o", markersize=11, markerfacecolor="none", color=shade)
    axes.grid(True, axis="y")
    drawing.as_percent(axes.yaxis)
    return line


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
