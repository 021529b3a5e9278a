"""A study with other rules or weights, as the text of a file in another folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from balance.plain.openspiel import PREFIX
from balance.plugins.scripts import path_of
from balance.study.cells import Study
from balance.study.paths import moved_path, parameter_of, relative, with_paths
from balance.study.spec import dotted
from balance.study.targets import without_changes
from balance.tables import DataFile


def changed_study(
    study: Study,
    bot: str | None,
    settings: Mapping[str, Any],
    folder: Path,
    without: Sequence[str] = (),
) -> str:
    """Return the study with `settings` in its rules or in the bot's weights, for `folder`."""
    source, spec = study.source, study.source.spec()
    keys = spec.model_dump(exclude_unset=True, exclude={"search", "rules", *without})
    if settings and "targets" in keys:  # the new rules are its baseline, and cannot beat themselves
        keys["targets"] = without_changes(keys["targets"])
    if source.plugins and source.plugins[-1].name.startswith(PREFIX):
        keys["game"] = source.plugins[-1].name
    elif source.plugins:
        keys["plugins"] = [relative(path_of(plugin), folder) for plugin in source.plugins]
    if spec.playtests:
        keys["playtests"] = relative(source.folder("playtests") / spec.playtests, folder)
    own = source.file.parent if source.file else Path()
    rules = _moved(study, dotted(spec.rules), own, folder)
    layers = [_moved(study, dotted(source.overrides.get("rules", {})), Path(), folder)]
    if bot is None:
        layers.append(_moved(study, settings, source.folder("search"), folder))
    elif settings:
        keys["bot"] = spec.bot | {bot: {**spec.bot.get(bot, {}), **settings}}
    for name, table in keys.get("bot", {}).items():
        if name in study.bots and study.bots[name].model and "model" in table:
            table["model"] = relative(source.folder("bot", name) / table["model"], folder)
    for layer in layers:  # a later layer holds at every player count
        rules = {key: v for key, v in rules.items() if not _is_replaced(key, layer)} | layer
    for key, value in rules.items():
        is_part = study.game.parameters.part(parameter_of(key)) is not None
        *groups, last = [key] if is_part else key.split(".")
        table = keys.setdefault("rules", {})
        for group in groups:
            table = table.setdefault(group, {})
        table[last] = value
    return tomli_w.dumps(keys)


def _is_replaced(key: str, layer: Mapping[str, Any]) -> bool:
    return any(
        f"{own}.".startswith(f"{name}.") for name in layer for own in (key, parameter_of(key))
    )


def _moved(study: Study, rules: Mapping[str, Any], old: Path, new: Path) -> dict[str, Any]:
    """Return the rules with the paths of data files relative to `new` instead of `old`."""
    named = {key: v.name if isinstance(v, DataFile) else v for key, v in rules.items()}
    return with_paths(study.game, {"rules": named}, lambda name: moved_path(name, old, new))[
        "rules"
    ]
