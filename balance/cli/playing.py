"""The command `balance play`."""

from pathlib import Path
from typing import Any

import click

from balance.cli.options import plugin_flag
from balance.errors import InputError


@click.command()
@click.argument("study")
@click.option("--seat", metavar="1,3", help="Your seat, or the seats of several people.  [1]")
@click.option("--players", type=int, metavar="N", help="The player count.")
@click.option("--bots", metavar="NAMES", help="The bots for the other seats, in order.")
@click.option("--set", "rules", metavar="NAME=VALUE", multiple=True, help="Change a rule.")
@click.option("--variant", metavar="NAME", help="One of the study's variants.  [baseline]")
@click.option("--seed", type=int, metavar="N", help="Picks the deal.  [a new deal each time]")
@click.option("--game", type=click.IntRange(0, 10**9), metavar="N", help="The game's number.")
@click.option("--move", type=int, metavar="N", help="Take over before this move.")
@click.option("--round", "in_round", type=int, metavar="N", help="Or at the start of this round.")
@click.option("--picture", type=Path, metavar="FILE.png", help="Keep the position drawn here.")
@click.option("--log", type=Path, metavar="FILE.csv", help="Add the game, for --playtests.")
@click.option("--no-review", is_flag=True, help="Do not review your moves afterwards.")
@plugin_flag
def play(study: str, **flags: Any) -> None:
    """Take a seat, and play against the bots.

    STUDY is a game or a study file. It may also be a result folder, to play one of its games, or
    a saved game, to take it up again.
    """
    from balance.cli.keyboard import Keyboard
    from balance.cli.terminal import progress_display
    from balance.plugins import blamed_on_plugins
    from balance.sitting.log import check_log
    from balance.sitting.saving import Request
    from balance.sitting.starting import start

    request = Request(
        source=study,
        overrides=_overrides(flags),
        variant=flags["variant"],
        game=flags["game"],
        seats=_seats(flags["seat"]),
    )
    with blamed_on_plugins():
        started = start(request, progress_display(quiet=False), flags["move"], flags["in_round"])
        if flags["log"]:
            check_log(flags["log"], started.sitting.lineup.game)
        Keyboard(started, flags["picture"]).run(flags["log"], not flags["no_review"])


def _overrides(flags: dict[str, Any]) -> dict[str, Any]:
    from balance.study.flags import parse_assignment, parse_value

    rules = (parse_assignment(text, "--set") for text in flags["rules"])
    overrides = {
        "players": None if flags["players"] is None else [flags["players"]],
        "bots": flags["bots"] and [name.strip() for name in flags["bots"].split(",")],
        "rules": {name: parse_value(text) for name, text in rules} or None,
        "seed": flags["seed"],
        "plugins": list(flags["plugins"]) or None,
    }
    return {key: value for key, value in overrides.items() if value is not None}


def _seats(text: str | None) -> tuple[int, ...]:
    try:
        return tuple(map(int, text.split(","))) if text else ()
    except ValueError:
        raise InputError(f"--seat takes numbers, as in 1 or 1,3, not '{text}'") from None
