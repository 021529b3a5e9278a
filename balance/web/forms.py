"""What the page's controls need to know of a study: its parameters, tables and bots."""

from collections.abc import Iterator
from typing import Any, get_args

from balance.analysis.quantities import quantities
from balance.engine import Parameters
from balance.engine.authoring.components import number_columns
from balance.engine.authoring.parameter_info import ParameterInfo, as_list, for_seats
from balance.runs.describing import describe_game
from balance.study import Cell, Study
from balance.study.spec import Source, dotted
from balance.tables import DataFile
from balance.words import capital, spaced

_LEVERS = 4  # how many parameters to show first, if the game names none
_MOST_LEVERS = 6
_WHOLE_RANGE = 20  # a slider spans a range up to this wide, and else the part around its value
_KINDS = {bool: "switch", int: "whole", float: "real", str: "text"}
_SHARES = {
    "success",
    "team_win",
    "seat_gap",
    "seat_win",
    "role_win",
    "bot_win",
    "end",
    "unfinished",
}


def form_of(study: Study, start: Source, present: Cell) -> dict[str, Any]:
    """Describe the page's controls.

    `present` is the cell with the user's changes, but the values that are returned are those
    without them.
    """
    game, baseline = study.game, study.cells[0]
    described, values = game.parameters.described(), baseline.parameters.flat()
    files = [info for info in described.values() if info.is_file]
    return {
        "title": game.title,
        "players": list(game.player_counts),
        "bots": {name: bot.description for name, bot in game.strategies.items()}
        | {name: bot.strategy.description for name, bot in study.bots.items()},
        "levers": _levers(study, start),
        "controls": [
            _control(info, values[name], baseline.players)
            for name, info in described.items()
            if not info.is_file
        ],
        "files": [_file(info, baseline.parameters, present.parameters) for info in files],
        "measures": [
            {"name": q.name, "title": q.title, "share": q.metric in _SHARES}
            for q in quantities(describe_game(game), list(study.bots))
            if q.key and q.metric != "unfinished"
        ],
        "has_targets": bool(study.targets),
        "has_search": bool(study.space),
        "sweep": start.keys.get("sweep", {}),
    }


def _levers(study: Study, start: Source) -> list[str]:
    """Pick the parameters to show first: those that the study varies, then the game's own
    choice.
    """
    described = study.game.parameters.described()
    named = [*start.keys.get("sweep", {}), *(dimension.parameter for dimension in study.space)]
    named += [key for table in start.keys.get("variants", {}).values() for key in dotted(table)]
    plain = [name for name, info in described.items() if not info.is_file]
    named += study.game.levers or plain[:_LEVERS]
    return [name for name in dict.fromkeys(named) if name in plain][:_MOST_LEVERS]


def _about(info: ParameterInfo) -> dict[str, Any]:
    element = next(iter(get_args(info.annotation)), info.annotation)
    return {
        "description": info.description,
        "allowed": info.allowed,
        "kind": "choice" if info.choices else _KINDS.get(element, "text"),
        "choices": list(info.choices),
        "low": info.about.low,
        "high": info.about.high,
    }


def _control(info: ParameterInfo, value: Any, players: int) -> dict[str, Any]:
    control = _about(info) | {
        "name": info.name,
        "label": capital(info.about.label or spaced(info.name.replace(".", ": "))),
        "provenance": info.about.provenance,
        "shape": "seats" if info.about.per_seat else "list" if info.is_list else "one",
        "value": for_seats(value, players) if info.about.per_seat and not info.choices else value,
    }
    if control["kind"] in ("whole", "real") and control["shape"] != "list":
        control["span"] = _span(info, max(as_list(value or 0)))
    return control


def _span(info: ParameterInfo, value: float) -> tuple[float, float]:
    low, high = info.about.low, info.about.high
    if low is not None and high is not None and high - low <= _WHOLE_RANGE:
        return low, high
    reach = max(abs(value), _WHOLE_RANGE // 2)
    first, last = value - reach, value + reach
    return first if low is None else max(first, low), last if high is None else min(last, high)


def _file(info: ParameterInfo, baseline: Parameters, present: Parameters) -> dict[str, Any]:
    file: DataFile | None = present.flat()[info.name]
    about = {
        "name": info.name,
        "label": capital(spaced(info.name)),
        "description": info.description,
        "file": str(file or "none"),
    }
    if not (table := info.about.table) or not file:
        return about | {"columns": [], "rows": [], "numbers": []}
    usual = getattr(baseline, info.name)
    without_changes = usual if usual and usual.unedited == file.unedited else file.unedited
    rows = table.rows(present.model_copy(update={info.name: without_changes}))
    return about | {
        "columns": [{"name": name, **_about(column)} for name, column in table.columns.items()],
        "rows": [{"name": name, "cells": dict(cells)} for name, cells in rows.items()],
        "numbers": number_columns(table.components),
    }


def notices_of(cell: Cell) -> Iterator[str]:
    yield from cell.setup.contents
    yield from cell.setup.notices
