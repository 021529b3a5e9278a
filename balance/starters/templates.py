"""A template's folder as a plugin of one's own, with its study beside it."""

import json
from collections.abc import Sequence
from pathlib import Path

from balance.engine import Game
from balance.starters.code import copied_code
from balance.starters.roles import assign_roles

STUDY = "study.toml"

_HEAD = """# Run this with: balance run study.toml
# Remove a line's # to use it. To see all that can be set: balance describe {plugin}

"""


def template_files(game: Game, sources: Sequence[str]) -> tuple[dict[str, bytes], list[str]]:
    """The files by their paths, and what to tell the user. `sources` replace its own tables."""
    name = f"my-{game.name}"
    plugin, code = name.replace("-", "_"), copied_code(game, name)
    own = {n: info.default for n, info in game.parameters.described().items() if info.is_file}
    given, notices = assign_roles(game, sources) if sources else ({}, [])
    for role, file in given.items():
        copy = f"{role}{Path(file.path).suffix}"
        reference = json.dumps(copy + file.name.removeprefix(file.path), ensure_ascii=False)
        del code[own[role].name]
        code[copy] = file.content
        code["parts.py"] = code["parts.py"].replace(
            f'"{own[role].name}"'.encode(), reference.encode()
        )
    lines = f'game = "{name}"\nplugins = ["{plugin}"]  # code that runs'
    study = code.pop(STUDY).decode().replace(f'game = "{game.name}"', lines)
    files = {STUDY: (_HEAD.format(plugin=plugin) + study).encode()}
    files |= {f"{plugin}/{path}": content for path, content in code.items()}
    messages = [f"Read {file.name} as the {role}." for role, file in given.items()]
    messages += [f"Note: {notice}" for notice in notices]
    sheets = [f"{plugin}/{path}" for path in code if not path.endswith(".py")]
    return files, [
        *messages,
        f"To make it your own, edit {', '.join(sheets)} and {plugin}/rules.py in that folder.",
    ]
