"""The commands that say what can be simulated and changed."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from balance.cli.options import plugin_flag
from balance.games import aliases_of, game_names, template_names

if TYPE_CHECKING:
    from balance.engine.authoring.description import BaseGame


@click.command()
@plugin_flag
def games(plugins: tuple[str, ...]) -> None:
    """List the games."""
    from balance.cli.terminal import show_table
    from balance.plugins import game_with, games_of
    from balance.study.spec import read_plugins

    rows, files = [], read_plugins(plugins)
    for name in dict.fromkeys([*game_names(), *template_names(), *games_of(files)]):
        game = game_with(name, files)
        title = game.title + "".join(f" (also {alias})" for alias in aliases_of(game.name))
        title += " (a template for init)" if name in template_names() else ""
        rows.append([game.name, title, _players(game), ", ".join(game.strategies)])
    show_table("Games", ["Name", "Game", "Players", "Bots"], rows)


@click.command()
@click.argument("name", metavar="GAME")
@plugin_flag
def describe(name: str, plugins: tuple[str, ...]) -> None:
    """Show a game's parameters, bots, measures and moves."""
    from balance.cli.terminal import show_table
    from balance.engine.authoring.parameter_info import show_value
    from balance.plugins import game_with
    from balance.study.spec import game_in, read_plugins

    game = game_with(*game_in(name, read_plugins(plugins)))
    click.echo(f"{game.title}: {_players(game)} players, rules version {game.version}\n")
    parameters = [
        [name, show_value(info.default), info.allowed, info.about.provenance, info.description]
        for name, info in game.parameters.described().items()
    ]
    show_table("Parameters", ["Name", "Default", "Range", "Provenance", "Meaning"], parameters)
    click.echo(
        "Provenance: rules = in the game's rule text; sourced = from the publisher's full rules or "
        "another public description; assumed = our reconstruction.\n"
    )
    if columns := list(_columns(game)):
        show_table("Cells of tables", ["Name", "If empty", "Range", "Meaning"], columns)
    if game.readings:
        show_table("Further rules", ["Provenance", "Rule"], game.readings)
    show_table("Bots", ["Name", "Play"], list(_bots(game)))
    show_table("Weights", ["Name", "Of", "Default", "Range", "Meaning"], list(_weights(game)))
    show_table("Measures", ["Name", "Per", "Meaning"], list(_measures(game)))
    click.echo(f"Endings: {', '.join(game.endings)}")
    click.echo(f"Moves that a bot can be banned from: {', '.join(game.move_kinds)}")
    if tables := dict.fromkeys(components.table for components in game.takes.values()):
        click.echo(
            f"Components that it can be banned from: {', '.join(f'{t}.ROW' for t in tables)}"
        )


def _columns(game: "BaseGame") -> Iterator[list[str]]:
    from balance.engine.authoring.parameter_info import show_value

    for name, info in game.parameters.described().items():
        for column, cell in info.about.table.columns.items() if info.about.table else ():
            default = "required" if cell.default is None else show_value(cell.default)
            yield [f"{name}.ROW.{column}", default, cell.allowed, cell.description]


def _players(game: "BaseGame") -> str:
    return "–".join(map(str, dict.fromkeys(game.players)))


def _bots(game: "BaseGame") -> Iterator[list[str]]:
    for name, strategy in game.strategies.items():
        values = ", ".join(f"{weight} = {value:g}" for weight, value in strategy.values.items())
        remark = (
            " (the default)" if name == game.default_bot else (f" ({values})" if values else "")
        )
        yield [name, strategy.description + remark]


def _weights(game: "BaseGame") -> Iterator[list[str]]:
    listed = set()
    for bot, strategy in game.strategies.items():
        for name, weight in strategy.declared.items():
            if (name, weight) not in listed:
                listed.add((name, weight))
                owner = "all" if name == "noise" else bot
                span = f"{weight.low:g} to {weight.high:g}"
                yield [name, owner, f"{weight.default:g}", span, weight.description]


def _measures(game: "BaseGame") -> Iterator[list[str]]:
    from balance.runs.describing import describe_game

    info = describe_game(game)
    for measure in info.measures:
        detail = ", ".join(measure.labels) or measure.unit
        meaning = measure.description + (f" ({detail})" if detail else "")
        yield [measure.name, measure.table.removesuffix("s"), meaning]
    for tally in info.tallies:
        yield [tally.name, tally.of.removesuffix("s"), tally.description]
    for holding in info.holdings:
        how = "was dealt" if holding.dealt else "held"
        yield [holding.name, "seat", f"The {holding.of} that it {how}, for balance ask"]
