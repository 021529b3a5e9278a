"""The command that times the simulation."""

from pathlib import Path
from typing import Any

import click

from balance.cli.options import plugin_flag
from balance.errors import InputError

EXIT_STATUS = {"within": 0, "slower": 1, "undecided": 3}

_ONLY_FOR_TIMING = ("games", "game", "bots", "players", "jobs", "quick", "plugins")


@click.command()
@click.argument("games", metavar="[GAME]...", nargs=-1)
@click.option("--game", metavar="NAMES", multiple=True, help="The same as naming games.")
@click.option("--bots", metavar="NAMES", help="Each plays itself.  [the main ones]")
@click.option("--players", type=click.IntRange(1), metavar="N", help="At each table.  [4]")
@click.option("--jobs", type=int, metavar="N", help="Threads to time beside one.  [all cores]")
@click.option("--quick", is_flag=True, help="Fewer samples, and no compiling just to time it.")
@plugin_flag
@click.option("--against", type=Path, metavar="OLD.json", help="Compare with these figures.")
@click.option("--max-slowdown", type=float, metavar="SHARE", help="Extra time allowed.  [0.15]")
@click.option("--load", type=Path, metavar="NEW.json", help="Time nothing; take these figures.")
@click.option("--history", type=Path, metavar="FILE", help="Add to this file, and plot its trend.")
@click.option("--label", metavar="TEXT", help="This run's name in the history.  [the time]")
@click.option("--json", "as_json", is_flag=True, help="Print only the figures, as JSON.")
@click.option("--quiet", is_flag=True, help="Print nothing but errors.")
def bench(against: Path | None, history: Path | None, **flags: Any) -> None:
    """Time the games, and check that they got no slower.

    With --against, the exit status is 1 if any work is surely slower than allowed, and 3 if noise
    or a changed checksum prevents a verdict.
    """
    from balance.benchmarking import figures, gate, tables
    from balance.benchmarking.history import check_history, extend_history
    from balance.cli.terminal import show_sections

    _refuse_idle_flags({"against": against, "history": history, **flags})
    limit = gate.MAX_SLOWDOWN if flags["max_slowdown"] is None else flags["max_slowdown"]
    gate.check_limit(limit)
    old = figures.read_figures(against) if against else None
    if history:
        check_history(history)
    new = figures.read_figures(flags["load"]) if flags["load"] else _measured(flags)
    aside, talks = flags["as_json"], not flags["quiet"]
    if aside:
        click.echo(figures.as_json(new))
    elif talks:
        show_sections(list(tables.figure_sections(new)))
    if history:
        plot = extend_history(history, new, flags["label"])
        if talks:
            click.echo(f"Trend: {plot}", err=aside)
    if old:
        changes = gate.changes(old, new, limit)
        if talks:
            show_sections([tables.change_section(changes)] if changes else [], stderr=aside)
            if unmatched := gate.unmatched(old, new):
                click.echo(f"Not in {against}, so not judged: {'; '.join(unmatched)}.", err=aside)
            click.echo(tables.conclusion(changes, limit), err=aside)
        raise SystemExit(EXIT_STATUS[gate.overall(changes)])


def _measured(flags: dict[str, Any]) -> Any:
    from balance.api import bench_figures
    from balance.cli.terminal import progress_display
    from balance.runs.options import RunOptions

    def names(*texts: str) -> list[str]:
        return [name.strip() for text in texts for name in text.split(",")]

    return bench_figures(
        [*flags["games"], *names(*flags["game"])],
        [] if flags["bots"] is None else names(flags["bots"]),
        flags["players"],
        flags["plugins"],
        flags["quick"],
        RunOptions(jobs=flags["jobs"], progress=progress_display(flags["quiet"])),
    )


def _refuse_idle_flags(flags: dict[str, Any]) -> None:
    for flag, needed in (("max_slowdown", "against"), ("label", "history")):
        if flags[flag] is not None and not flags[needed]:
            raise InputError(f"--{flag.replace('_', '-')} needs --{needed}")
    if flags["load"] and any(flags[flag] for flag in _ONLY_FOR_TIMING):
        raise InputError("--load times nothing, so it takes no game and no flag about timing")
