"""The flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from balance.errors import InputError

if TYPE_CHECKING:
    from balance.runs.options import RunOptions

F = TypeVar("F", bound=Callable[..., Any])


def _all_of(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


plugin_flag = click.option(
    "--plugin",
    "plugins",
    metavar="PATH",
    multiple=True,
    help="Run the games and bots of this file or folder.",
)

study_flags = _all_of(
    plugin_flag,
    click.option("--players", metavar="2,3,4", help="Player counts."),
    click.option("--bots", metavar="NAMES", help="One bot for self-play, or several to mix."),
    click.option("--fixed-seats", is_flag=True, default=None, help="Seat the bots as listed."),
    click.option("--games", metavar="N", help="Games in each cell."),
    click.option("--seed", metavar="N", help="Picks the deals."),
    click.option("--set", "rules", metavar="NAME=VALUE", multiple=True, help="Change a rule."),
    click.option("--sweep", metavar="NAME=6,8,10", multiple=True, help="Try each value; or 6..10."),
    click.option("--precision", metavar="0.005", help="Play until win shares are within ± this."),
    click.option("--max-games", metavar="N", help="The cap for --precision.  [2,000,000]"),
    click.option("--robust", is_flag=True, default=None, help="Repeat with each sensible bot."),
    click.option(
        "--panel/--no-panel",
        default=None,
        help="Play with other skills too.  [with a report]",
    ),
    click.option("--panel-games", metavar="N", help="Its games in a cell.  [a tenth of --games]"),
    click.option(
        "--experiments/--no-experiments",
        default=None,
        help="Force and forbid each component.  [with a report]",
    ),
    click.option("--skills", metavar="NAMES", help="Those that the goals are for.  [all]"),
    click.option("--remedy/--no-remedy", default=None, help="Try levers on the worst problem."),
    click.option("--focus", metavar="MEASURES", help="What the report should lead with."),
    click.option("--playtests", metavar="FILE", help="A log of real games to compare with."),
    click.option("--minutes-per-turn", metavar="0.5", help="Give lengths in minutes too."),
)

output_flags = _all_of(
    click.option("--json", "as_json", is_flag=True, help="Print only the summary, as JSON."),
    click.option("--quiet", is_flag=True, help="Print nothing but errors."),
)

run_flags = _all_of(
    click.option("--out", type=Path, metavar="DIR", help="Result folder.  [reports/<study>]"),
    click.option("--overwrite", is_flag=True, help="Replace the results in that folder."),
    click.option("--jobs", type=int, metavar="N", help="Threads.  [all cores]"),
    click.option("--chunk-size", type=int, metavar="N", help="Games in a part.  [by speed]"),
    click.option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers."),
    click.option("--no-report", is_flag=True, help="Store games and summary, but draw nothing."),
    output_flags,
)


def overrides_from(flags: dict[str, Any]) -> dict[str, Any]:
    """Return the study's keys that `study_flags` set."""
    from balance.study.flags import parse_assignment, parse_value, parse_values

    overrides = {
        key: flags[key]
        for key in ("fixed_seats", "robust", "panel", "experiments", "playtests", "remedy")
    }
    for key in (
        "players",
        "games",
        "seed",
        "precision",
        "max_games",
        "panel_games",
        "minutes_per_turn",
    ):
        parse = parse_values if key == "players" else parse_value
        overrides[key] = None if flags[key] is None else parse(flags[key])
    overrides["plugins"] = list(flags["plugins"]) or None
    for key in (key for key in ("bots", "focus", "skills") if flags[key] is not None):
        overrides[key] = [name.strip() for name in flags[key].split(",")]
    for key, flag, parse in (("rules", "--set", parse_value), ("sweep", "--sweep", parse_values)):
        for name, text in (parse_assignment(text, flag) for text in flags[key]):
            if name in overrides.setdefault(key, {}):
                raise InputError(f"{flag} names '{name}' twice")
            overrides[key][name] = parse(text)
    return overrides


def options_from(flags: dict[str, Any]) -> "RunOptions":
    """Return the run options that `run_flags` set."""
    from balance.cli.terminal import progress_display
    from balance.runs.options import RunOptions

    return RunOptions(
        out=flags["out"],
        default_out=True,
        overwrite=flags["overwrite"],
        jobs=flags["jobs"],
        chunk_size=flags["chunk_size"],
        cluster=flags["cluster"],
        report=not flags["no_report"],
        progress=progress_display(flags["quiet"]),
    )
