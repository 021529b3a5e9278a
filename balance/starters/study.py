"""Writes a study file with a comment on each setting."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.parameter_info import ParameterInfo, show_value
from balance.study.spec import DEFAULT_GAMES
from balance.study.toml import toml_text


def commented_study(
    game: BaseGame, name: str, plugins: Sequence[str], settings: Mapping[str, Any]
) -> str:
    described = game.parameters.described()
    counts = f"any of {list(game.player_counts)}"
    lines = [
        "# Run this with: balance run study.toml",
        "# Remove a line's # to use it. Paths are relative to this file.",
        "",
        f"title = {_toml(f'Is my {game.title} balanced?')}",
        f"game = {_toml(name)}",
    ]
    if plugins:
        lines.append(f"plugins = [{', '.join(map(_toml, plugins))}]  # code that runs")
    lines += [
        f"players = [{game.default_players or game.players[1]}]  # {counts}",
        f'bots = ["{game.default_bot}"]  # or a mix of {", ".join(game.strategies)}',
        f"games = {DEFAULT_GAMES}  # for each variant and player count",
        "seed = 1",
        "",
        "[rules]",
    ]
    for info in sorted(described.values(), key=lambda info: info.name not in settings):
        lines += _rule(info, settings)
    lines += _examples(game, described)
    return "\n".join(lines) + "\n"


def _toml(value: Any) -> str:
    return toml_text(value) if isinstance(value, str) else show_value(value)


def _rule(info: ParameterInfo, settings: Mapping[str, Any]) -> Iterator[str]:
    about = f"{info.description} ({info.allowed}; {info.about.provenance})"
    yield from textwrap.wrap(about, 98, initial_indent="## ", subsequent_indent="## ")
    if info.name in settings:
        yield f"{info.name} = {_toml(settings[info.name])}"
    elif info.is_file:
        yield f'## {info.name} = "my-{info.name}.csv"'
    elif info.default is None:
        yield f"## {info.name} = {info.about.low or 0}"
    else:
        yield f"# {info.name} = {_toml(info.default)}"
    yield ""


def _examples(game: BaseGame, described: Mapping[str, ParameterInfo]) -> Iterator[str]:
    numbers = (info for info in described.values() if type(info.default) is int)
    if info := next((i for i in numbers if i.default < (i.about.high or i.default + 1)), None):
        yield "## A named change, compared with the rules above on the same deals:"
        yield from ("# [variants.more]", f"# {info.name} = {info.default + 1}", "")
        yield "## Or every value of a list:"
        yield from ("# [sweep]", f"# {info.name} = [{info.default}, {info.default + 1}]", "")
    yield '## A bot with other weights, to name in bots = ["careless", …]:'
    yield from ("# [bot.careless]", f'# base = "{game.default_bot}"', "# noise = 0.05", "")
    yield "## For balance check, and for balance tune:"
    yield from ("# [targets]", "# seat_gap = { max = 0.04 }")
