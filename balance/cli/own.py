"""The commands for bringing your own map, bot or game."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from balance.cli.options import plugin_flag
from balance.errors import InputError
from balance.words import command_line, listed

if TYPE_CHECKING:
    from balance.engine.authoring.description import BaseGame
    from balance.learning.network.model import Model
    from balance.tables import DataFile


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

    GAME may be a template: draft, deck-builder, duel or co-op. Then its code is written too, as
    the start of a game of your own.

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


@click.command()
@click.argument("game")
@click.option("--deals", type=click.IntRange(1, 100_000), default=20, help="For each table.  [20]")
@click.option("--bots", metavar="NAMES", help="Check gifts with these.  [default bot and plugins']")
@plugin_flag
def verify(game: str, deals: int, bots: str | None, plugins: tuple[str, ...]) -> None:
    """Check that a game and its bots keep the engine's contract, and that no gift hurts.

    GAME is a name or a plugin. Every move is checked, with bounds checks on. Then each seat
    gets more and more of each of the game's gifts, and its win share must not fall. The exit
    status is 1 if a check fails.
    """
    from balance.engine.authoring.bots import LEARNED
    from balance.engine.authoring.contract import ALL_PUBLIC
    from balance.engine.checking.conformance import ConformanceError
    from balance.plugins import added_bots, game_with
    from balance.runs import trial
    from balance.study.spec import game_in, read_plugins

    name, files = game_in(game, read_plugins(plugins))
    checked = game_with(name, files)
    names = bots.split(",") if bots else [checked.default_bot, *added_bots(name, files)]
    names = [checked.player(bot.strip()).name for bot in names]
    click.echo(f"Checking {checked.title}. New code is compiled for that first.", err=True)
    try:
        model = _model_to_verify(checked, files, deals) if LEARNED in names else None
        counts = trial.verify(name, files, deals, model, lambda: _compile_for_gifts(checked, names))
        click.echo(f"{checked.title} passed: {counts} were checked.")
        if not checked.says_what_is_hidden:
            click.echo(f"Note: {ALL_PUBLIC}")
        click.echo(_verify_gifts(checked, deals * checked.bench_games, names, model))
    except ConformanceError as error:
        click.echo(f"Failed: {error}")
        raise SystemExit(1) from None


def _model_to_verify(game: "BaseGame", plugins: Sequence["DataFile"], deals: int) -> "Model | None":
    """Train a model with every gift, after a plugin has passed the check with the untrained bot."""
    from balance.cli.terminal import progress_display
    from balance.experiments.models import is_learner, model_for
    from balance.experiments.monotonicity import gift_rules
    from balance.learning.curriculum import self_play
    from balance.learning.settings import LearnSpec
    from balance.learning.training.growing import blank_model
    from balance.runs import trial
    from balance.runs.options import RunOptions

    if not is_learner(game, game.player("learned")):
        return None
    usual = game.parameters.resolve({})
    rules = [game.prepare(usual, players).rules for players in game.player_counts]
    curriculum = self_play(game, [*rules, *gift_rules(game)], LearnSpec())

    def check_untrained() -> None:
        if plugins:
            trial.verify(game.name, plugins, deals, blank_model(game, curriculum.is_advised, 1))

    return model_for(curriculum, RunOptions(progress=progress_display(False)), check_untrained)


def _compile_for_gifts(game: "BaseGame", bots: list[str]) -> None:
    from balance.engine.playing.base import simulator_for
    from balance.experiments.monotonicity import gift_rules
    from balance.plugins import blamed_on_plugins

    with suppress(InputError), blamed_on_plugins():  # one of the checks will name the mistake
        if rules := gift_rules(game):
            simulator_for(game, bots).compile(rules[0])


def _verify_gifts(game: "BaseGame", games: int, bots: list[str], model: "Model | None") -> str:
    from balance.cli.terminal import progress_display
    from balance.experiments.monotonicity import check_gifts
    from balance.plugins import blamed_on_plugins
    from balance.runs.options import RunOptions

    if not game.gifts:
        return "The game names no gifts, so its bots were not checked with any."
    gifts = listed([gift.parameter for gift in game.gifts])
    click.echo(f"Giving each seat more of {gifts}.", err=True)
    with blamed_on_plugins():
        curves = check_gifts(game, games, bots, model, RunOptions(progress=progress_display(False)))
    played = sum(len(wins) for curve in curves for wins in curve.wins.values())
    return f"No gift is shown to hurt {listed(bots, 'or')}, in {played:,} games."
