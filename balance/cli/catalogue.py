"""The commands that say what can be simulated and changed."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from balance.cli.options import plugin_flag
from balance.errors import InputError
from balance.games import aliases_of, game_names, template_names
from balance.words import singular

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
    unused = _unused(game)
    weights = [row for row in _weights(game) if row[0] not in unused]
    show_table("Weights", ["Name", "Of", "Default", "Range", "Meaning"], weights)
    measures = [row for row in _measures(game) if row[0] not in unused]
    show_table("Measures", ["Name", "Per", "Meaning"], measures)
    click.echo(f"Endings: {', '.join(game.endings)}")
    moves = [kind for kind in game.move_kinds if kind not in unused]
    click.echo(f"Moves that a bot can be banned from: {', '.join(moves)}")
    if tables := dict.fromkeys(components.table for components in game.takes.values()):
        click.echo(
            f"Components that it can be banned from: {', '.join(f'{t}.ROW' for t in tables)}"
        )
    if unused:
        click.echo(f"Left out, as they play no part under the default rules: {', '.join(unused)}")


def _unused(game: "BaseGame") -> list[str]:
    """Return the weights, measures and moves that the default rules use at no player count."""
    from balance.engine.authoring.description import unused_in_all

    setups = []
    for players in game.player_counts:
        with suppress(InputError):  # a game may need the user's files before it can be played
            setups.append(game.prepare(game.parameters.resolve({}), players))
    return unused_in_all(setups)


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
    # A style only changes another bot's weights, so that bot is named as their owner.
    for bot, strategy in sorted(game.strategies.items(), key=lambda item: bool(item[1].values)):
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
        yield [measure.name, singular(measure.table), meaning]
    for tally in info.tallies:
        yield [tally.name, singular(tally.of), tally.description]
    for holding in info.holdings:
        how = "was dealt" if holding.dealt else "held"
        yield [holding.name, "seat", f"The {holding.of} that it {how}, for balance ask"]
