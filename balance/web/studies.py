"""The ordinary studies that follow from versions: to play them, and to save them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError
from balance.plugins import files_read_by
from balance.questions import by_verb
from balance.study import Study
from balance.study.cells import resolve
from balance.study.paths import relative, with_paths
from balance.study.spec import Source
from balance.study.toml import check_size
from balance.system.disk import checksum, checksum_of_file
from balance.tables import DataFile
from balance.web import table_store as tables
from balance.web.versions import Version
from balance.web.workspace import inside, keep_file

CHANGED = "Your version"  # the present version's name as a variant
MOST_GAMES = 2_000_000  # the page keeps its games in memory
SAVED_TABLES = "tables"

FileOf = Callable[[str, tables.PageTable], str]  # gives the path of a table, by its name


def source_of(
    start: Source,
    baseline: Version,
    variants: Mapping[str, Version],
    file_of: FileOf = tables.played_file,
    **more_keys: Any,
) -> Source:
    """Return the study of these versions, which all play with the baseline's players and bots."""
    game = start.game
    keys = {key: value for key, value in baseline.keys.items() if key != "sweep"} | more_keys
    if isinstance(keys["games"], int) and keys["games"] > MOST_GAMES:
        raise InputError(f"games: the page plays {MOST_GAMES:,} at most; balance run has more")
    for switch in ("panel", "remedy"):
        if keys[switch] is True:
            del keys[switch]
    rules = _settings(game, baseline, file_of)
    layers = {
        name: _layer(game, rules, _settings(game, version.seated_like(baseline), file_of), file_of)
        for name, version in variants.items()
    }
    keys |= {key: table for key, table in (("rules", rules), ("variants", layers)) if table}
    check_size(keys)
    return replace(start, keys=with_paths(game, keys, inside))


def study_of(source: Source, verb: str = "run") -> Study:
    return resolve(source, verb, by_verb()[verb].title)


def code_of(start: Source) -> str:
    """Return a checksum of the plugins and the files that they read. No version holds those."""
    files = map(checksum_of_file, sorted(files_read_by(start.plugins)))
    return checksum(repr([*(plugin.digest for plugin in start.plugins), *files]).encode())


def _settings(game: BaseGame, version: Version, file_of: FileOf) -> dict[str, Any]:
    given = tables.tables_to_give(game, version)
    return {name: file_of(name, table) for name, table in given.items()} | version.rules_in_play


def _layer(
    game: BaseGame, baseline: Mapping[str, Any], own: Mapping[str, Any], file_of: FileOf
) -> dict[str, Any]:
    """Return the variant that leads from the baseline's settings to these."""
    known = game.parameters.described()
    layer = {key: value for key, value in own.items() if baseline.get(key) != value}
    for key in (key for key in baseline if key not in own):
        info = part.whole if (part := game.parameters.part(key)) else known[key]
        is_table = info.is_file and info.name not in own
        usual = file_of(info.name, tables.own_table(game, info.name)) if is_table else info.default
        layer[info.name] = own.get(info.name, usual)
    return layer | {key: value for key, value in own.items() if key not in known}


def saved_table(game: BaseGame, name: str, table: tables.PageTable, prefix: str = "") -> str:
    """Return a path for a saved study: the user's own file if it has this table, or a new one."""
    if table.reference:
        with suppress(InputError):
            today, _ = tables.table_from(game, name, DataFile.read(inside(table.reference)))
            if today.as_played() == table.as_played():
                return table.reference
    file = prefix + Path(tables.played_name(name, table)).name
    return keep_file(Path(SAVED_TABLES, file), table.as_played())


def study_text(source: Source) -> bytes:
    keys = dict(source.keys)
    if source.plugins:
        keys["plugins"] = [relative(Path(plugin.name), Path()) for plugin in source.plugins]
    for layer in keys.get("variants", {}).values():
        for name in (name for name, value in layer.items() if value is None):
            raise InputError(
                f"a study's variant cannot unset {name}, which the baseline sets. "
                "Give it a value, or choose another baseline"
            )
    return f"# Saved by balance serve.\n{tomli_w.dumps(keys)}".encode()
