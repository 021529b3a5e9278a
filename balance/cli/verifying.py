"""The commands that check a game: `verify` and `debug`."""

from bdb import BdbQuit
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from balance.cli.options import plugin_flag
from balance.errors import InputError
from balance.words import few_of, listed

if TYPE_CHECKING:
    from balance.engine.authoring.description import BaseGame
    from balance.learning.network.model import Model
    from balance.tables import DataFile


@click.command()
@click.argument("game")
@click.option("--deals", type=click.IntRange(1, 100_000), default=20, help="For each table.  [20]")
@click.option("--bots", metavar="NAMES", help="Check gifts with these.  [default bot and plugins']")
@click.option("--against", metavar="OTHER", help="Tell whether this program is the same game.")
@click.option(
    "--games",
    type=click.IntRange(1000, 2_000_000),
    default=50_000,
    help="With --against: for each set of rules.  [50000]",
)
@plugin_flag
def verify(
    game: str,
    deals: int,
    bots: str | None,
    against: str | None,
    games: int,
    plugins: tuple[str, ...],
) -> None:
    """Check that a game and its bots keep the engine's contract, and that no gift hurts.

    GAME is a name or a plugin. Every move is checked, with bounds checks on. Then each seat
    gets more and more of each of the game's gifts, and its win share must not fall. The exit
    status is 1 if a check fails.

    With --against, both programs play many games at random instead, or with --bots, and their
    results are compared.
    """
    from balance.engine import Game
    from balance.engine.authoring.bots import LEARNED
    from balance.engine.authoring.contract import ALL_PUBLIC
    from balance.engine.checking.conformance import ConformanceError
    from balance.plugins import added_bots, game_with
    from balance.runs import trial
    from balance.study.spec import game_in, read_plugins

    if against:
        _compare([game, against], games, bots.split(",") if bots else ["random"], plugins)
        return
    name, files = game_in(game, read_plugins(plugins))
    checked = game_with(name, files)
    if not isinstance(checked, Game):
        _verify_function(checked, deals)
        return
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


def _verify_function(game: "BaseGame", deals: int) -> None:
    from balance.plain.definition import PlainGame
    from balance.plain.failures import GameError
    from balance.plain.trial import try_game

    assert isinstance(game, PlainGame)
    usual = game.parameters.resolve({})
    matchups = [
        (game.prepare(usual, players).rules, [[game.player(bot)] * players])
        for players in game.player_counts
        for bot in game.own_strategies
    ]
    try:
        played = try_game(game, matchups, 1, is_thorough=True, effort=deals)
    except GameError as error:
        click.echo(f"Failed: {error}")
        raise SystemExit(1) from None
    click.echo(
        f"{game.title} passed: {played:,} games were played, and came out the same a second time, "
        "under another clock and under other hash seeds."
    )


def _compare(names: list[str], games: int, bots: list[str], plugins: Sequence[str]) -> None:
    from balance.cli.terminal import progress_display
    from balance.experiments.sameness import compare_games, shared_variants, unlike_rules
    from balance.plugins import blamed_on_plugins
    from balance.runs.options import RunOptions
    from balance.study import load_study

    with blamed_on_plugins():
        keys: dict[str, Any] = {"plugins": list(plugins), "games": games}
        one, other = (load_study(name, keys).game for name in names)
        if not (counts := sorted({*one.player_counts} & {*other.player_counts})):
            raise InputError(f"{listed(names)} have no number of players in common")
        keys |= {"players": counts, "variants": shared_variants(one, other)}
        first, second = (
            load_study(name, keys | ({} if game.lacks("random") else {"bots": bots}))
            for name, game in zip(names, (one, other), strict=True)
        )
        found = compare_games(first, second, names, RunOptions(progress=progress_display(False)))
    if found.differences:
        click.echo("\n".join([f"{listed(names)} are not the same game.", *found.differences[:3]]))
    else:
        click.echo(
            f"No difference was found in {found.games:,} games of each, among {found.figures:,} "
            f"figures on {listed(found.compared)}. Under the usual rules, each seat's win share "
            f"agrees to within {100 * found.closeness:.1f} percentage points. A rule that seldom "
            "matters can escape this test; --games plays more."
        )
    if unlike := list(unlike_rules(first.cells[0], second.cells[0])):
        click.echo(f"Their usual rules differ: {few_of(unlike)}.")
    if found.left_out:
        click.echo(
            f"Not compared, since they do not both record it alike: {listed(found.left_out)}."
        )
    if found.differences or unlike:
        raise SystemExit(1)


@click.command()
@click.argument("failure")
def debug(failure: str) -> None:
    """Play a plain game that has failed again, and stop in Python's debugger where it fails.

    FAILURE is the name that the error gave. The code runs as it is now, so you can edit it first,
    or add a breakpoint(). If the game never returns, press Ctrl-C.
    """
    import pdb
    import traceback

    from balance.plain import failures

    try:
        failures.debug(failure)
    except InputError:
        raise
    except BdbQuit:
        return
    except BaseException as error:
        frames = failures.authors_part(error.__traceback__)
        traceback.print_exception(type(error), error, frames)
        if frames:
            pdb.post_mortem(frames)
        raise SystemExit(1) from None
    click.echo("That game now ends without an error.")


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
