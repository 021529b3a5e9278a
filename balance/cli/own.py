"""The commands for bringing your own map, bot or game."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from balance.cli.options import plugin_flag
from balance.words import command_line

if TYPE_CHECKING:
    pass


@click.command()
@click.argument("game")
@click.argument("folder", type=Path, metavar="DIR")
@click.option("--from", "sources", metavar="FILE", multiple=True, help="Your map or workbook.")
@click.option("--code", is_flag=True, help="Add the game's folder as a plugin, to change a rule.")
@plugin_flag
def init(
    game: str, folder: Path, sources: tuple[str, ...], code: bool, plugins: tuple[str, ...]
) -> None:
    """Write a commented study and the game's data files to edit.

    GAME may be a template, whose code is then written too, as the start of a game of your own:
    python for a plain function, or draft, deck-builder, duel or co-op for a compiled game.

    Repeat --from for several files, such as routes and tickets, in any order. Where a file could
    be either, write --from routes=FILE.
    """
    from balance import starters
    from balance.plugins import blamed_on_plugins
    from balance.study.spec import game_in, read_plugins

    with blamed_on_plugins():
        name, files = game_in(game, read_plugins(plugins))
        written, messages = starters.init(name, folder, sources, code, files)
    click.echo("".join(f"{message}\n" for message in messages), nl=False)
    for name in dict.fromkeys(path.relative_to(folder).parts[0] for path in written):
        click.echo(f"Wrote {folder / name}")
    click.echo(f"Next: {command_line(['balance', 'run', written[0].as_posix()])}")
