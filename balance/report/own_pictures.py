"""The sections that a game draws for itself."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module

from balance.charts.files import figure_of
from balance.games import find_game, is_game
from balance.plugins.faults import cause_of, place_of
from balance.runs.manifest import Manifest
from balance.sections import Block, Picture, Section
from balance.views import RunView
from balance.words import command_line


def own_sections(manifest: Manifest, view: RunView, plugin_pictures: str | None) -> list[Section]:
    """Return the game's own sections. `plugin_pictures` is a module of a plugin the user named.

    Apart from that, only a built-in game's module is ever imported, whatever the manifest says.
    """
    owner = manifest.game.pictures_of
    if plugin_pictures:
        return _checked(plugin_pictures, view)
    if owner and is_game(owner) and (module := find_game(owner).pictures):
        if owner == manifest.game.name and not manifest.plugins:
            return list(import_module(module).sections(view))
        return _checked(module, view)
    if manifest.game.plugin_pictures:
        flags = command_line(word for path in manifest.plugins for word in ("--plugin", path))
        return _left_out(f"They are its plugin's code. To run that, add {flags} to balance report.")
    return []


def _checked(module: str, view: RunView) -> list[Section]:
    """Try a plugin's sections, and replace them by a note if they fail on the stored games."""
    try:
        pictures = import_module(module)
        sections: Sequence[Section] = list(getattr(pictures, "sections", lambda _: [])(view))
        return [replace(s, blocks=[_tried(block) for block in s.blocks]) for s in sections]
    except Exception as error:
        if place := place_of(error):
            return _left_out(f"They are left out. {place}: {cause_of(error)}")
        return _left_out(
            f"They do not fit what this plugin records, and are left out ({cause_of(error)})."
        )


def _tried(block: Block) -> Block:
    if not isinstance(block, Picture):
        return block
    figure_of(block)
    return replace(block, name=f"game-{block.name}")  # apart from the questions' pictures


def _left_out(why: str) -> list[Section]:
    return [Section("The game's own pictures", [why])]
