"""The commands for bringing your own map, bot or game."""

from pathlib import Path

import click

from balance.cli.options import plugin_flag


@click.command()
@click.argument("game")
@click.argument("folder", type=Path, metavar="DIR")
@click.option("--from", "sources", metavar="FILE", multiple=True, help="Your map or workbook.")
@click.option("--code", is_flag=True, help="Add the game's source as a plugin, to change a rule.")
@plugin_flag
def init(
    game: str, folder: Path, sources: tuple[str, ...], code: bool, plugins: tuple[str, ...]
) -> None:
    """Write a commented study and the game's data files to edit.

    Repeat --from for several files, such as routes and tickets.
    """
    from balance import starters
    from balance.plugins import blamed_on_plugins
    from balance.study.spec import game_in, read_plugins

    with blamed_on_plugins():
        name, files = game_in(game, read_plugins(plugins))
        written, notices = starters.init(name, folder, sources, code, files)
    click.echo("".join(f"Note: {notice}\n" for notice in notices), nl=False)
    click.echo("".join(f"Wrote {path}\n" for path in written), nl=False)
    click.echo(f"Next: balance run {written[0]}")


@click.command()
@click.argument("game")
@click.option("--deals", type=click.IntRange(1, 100_000), default=20, help="For each table.  [20]")
@plugin_flag
def verify(game: str, deals: int, plugins: tuple[str, ...]) -> None:
    """Check that a game and its bots keep the engine's contract.

    GAME is a name or a plugin file. Every move is checked, with bounds checks on. The exit status
    is 1 if the check fails.
    """
    from balance.engine.conformance import ConformanceError
    from balance.plugins import game_with
    from balance.runs import trial
    from balance.study.spec import game_in, read_plugins

    name, files = game_in(game, read_plugins(plugins))
    title = game_with(name, files).title
    click.echo(f"Checking {title}. New code is compiled for that first.", err=True)
    try:
        click.echo(f"{title} passed: {trial.verify(name, files, deals)} were checked.")
    except ConformanceError as error:
        click.echo(f"Failed: {error}")
        raise SystemExit(1) from None
