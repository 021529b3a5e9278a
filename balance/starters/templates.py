"""A template's folder as a plugin of one's own, with its study beside it.

The copy is fitted to a user's list. Its `room` is raised if the list is longer. With too few cards,
the study sets fewer or smaller hands in `draft`, and a lower `empty_piles` in `deck-builder`.
Examples and buy lists that name a missing row are dropped.
"""

import json
import math
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from balance.engine import Components, Game
from balance.engine.authoring.component_sheets import read_sheet
from balance.engine.authoring.components import MOST_ROOM
from balance.engine.authoring.parameter_info import show_value
from balance.engine.authoring.roles import MAX_ROLES
from balance.errors import InputError, located
from balance.plugins import game_with
from balance.plugins.folders import read_plugin
from balance.starters.code import copied_code
from balance.starters.roles import assign_roles
from balance.system.disk import write_atomically
from balance.tables import DataFile, Table
from balance.tables.names import row_key

STUDY = "study.toml"

_PARTS = "parts.py"  # declares a template's table
_ANY_SHEET = "any-sheet/"  # files that name no row, to replace those that name the template's own
_SPARE_ROOM = 1.25  # times the rows of a long sheet, so that it can grow
_HEAD = """# Run this with: balance run study.toml
# Remove a line's # to use it. To see all that can be set: balance describe {plugin}

"""

Files = dict[str, bytes]  # by path


def template_files(game: Game, sources: Sequence[str]) -> tuple[Files, list[str]]:
    """Return a template's files by path, and messages. `sources` replace the template's table."""
    name = f"my-{game.name}"
    plugin, code = name.replace("-", "_"), copied_code(game, name)
    stand_ins = {
        path.removeprefix(_ANY_SHEET): code.pop(path)
        for path in list(code)
        if path.startswith(_ANY_SHEET)
    }
    messages = _adopt_sheet(game, name, sources, code, stand_ins) if sources else []
    lines = f'game = "{name}"\nplugins = ["{plugin}"]  # code that runs'
    study = code.pop(STUDY).decode().replace(f'game = "{game.name}"', lines)
    files = {STUDY: (_HEAD.format(plugin=plugin) + study).encode()}
    files |= {f"{plugin}/{path}": content for path, content in code.items()}
    sheets = [f"{plugin}/{path}" for path in code if not path.endswith(".py")]
    return files, [
        *messages,
        f"To make it your own, edit {', '.join(sheets)} and {plugin}/rules.py in that folder.",
    ]


def _adopt_sheet(
    game: Game, name: str, sources: Sequence[str], code: Files, stand_ins: Files
) -> list[str]:
    """Change `code` so that it plays the user's sheet, and return what to tell the user."""
    (table,) = (info for info in game.parameters.described().values() if info.about.table)
    assert table.about.table
    components = table.about.table.components
    given, notices = assign_roles(
        game, sources, lambda f: read_sheet(components, f[table.name]), only=table.name
    )
    file = given[table.name]
    sheet = read_sheet(components, file)
    notices += sheet.notices

    copy = f"{table.name}{Path(file.path).suffix}"
    reference = json.dumps(copy + file.name.removeprefix(file.path), ensure_ascii=False)
    del code[table.default.name]
    code[copy] = file.content
    own_file = f'Path(__file__).with_name("{table.default.name}")'
    parts = code[_PARTS].decode()
    parts = parts.replace(own_file, f"DataFile.read({reference}, Path(__file__).parent)")
    room = _room_for(game, components, file, len(sheet.cells))
    parts = parts.replace(f"room={components.room}", f"room={room}")
    keys = set(map(row_key, sheet.cells))
    if lacking := [row for row in components.row_order if row_key(row) not in keys]:
        parts = re.sub(r"(?m)^ORDER = \([^)]*\)", "ORDER = ()", parts)
        code[STUDY] = _without_mention(code[STUDY].decode(), lacking).encode()
        code |= stand_ins
        notices += [f"{path} was replaced by one that names no {table.name}." for path in stand_ins]
    code[_PARTS] = parts.encode()

    with located(file.name):
        settings, remarks = _settings_to_play(name, code)
    if settings:
        rules = "".join(f"{key} = {show_value(value)}\n" for key, value in settings.items())
        head, _, tables = code[STUDY].decode().partition("\n\n")
        code[STUDY] = f"{head.strip()}\n\n[rules]\n{rules}\n{tables}".encode()
    told = [f"Note: {notice}" for notice in (*notices, *remarks)]
    return [*file.read_as(table.name, sheet.contents), _columns_read(sheet.table), *told]


def _columns_read(table: Table) -> str:
    reading = table.reading
    assert reading

    def with_heading(column: str, at: int) -> str:
        heading = reading.header[at]
        return column if row_key(heading) == row_key(column) else f"{column} (from '{heading}')"

    columns = (with_heading(column, at) for column, at in reading.positions.items())
    return f"Its columns are {', '.join(columns)}."


def _room_for(game: Game, components: type[Components], file: DataFile, rows: int) -> int:
    """Choose how many rows the table can hold. Games slow down with more, so it is kept small."""
    fewest, most = (game.players[1], MAX_ROLES) if game.roles else (1, MOST_ROOM)
    if not fewest <= rows <= most:
        raise InputError(f"{file.name}: {game.title} needs {fewest} to {most:,} rows, not {rows:,}")
    return components.room if rows <= components.room else min(most, math.ceil(rows * _SPARE_ROOM))


def _without_mention(study: str, rows: Sequence[str]) -> str:
    """The study without its paragraphs that name one of these rows."""
    mention = re.compile("|".join(rf'[."]{re.escape(row)}[."]' for row in rows))
    kept = [part.strip() for part in study.split("\n\n") if not mention.search(part)]
    return "\n\n".join(kept) + "\n"


def _settings_to_play(name: str, code: Files) -> tuple[dict[str, Any], list[str]]:
    """Return the rules that the copy needs for its sheet, and notices.

    Refuse one that cannot play.
    """
    with tempfile.TemporaryDirectory() as folder:
        for path, content in code.items():
            write_atomically(Path(folder, path), content)
        game = game_with(name, [read_plugin(folder)])
    settings, notices = game.complete(game.parameters.resolve({})) if game.complete else ({}, [])
    game.prepare(game.parameters.resolve(settings), game.default_players or game.players[1])
    return settings, notices
