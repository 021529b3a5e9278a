"""The commands that read a result folder."""

from pathlib import Path

import click

from balance.cli.options import output_flags, plugin_flag


@click.command()
@click.argument("folder", type=Path, metavar="DIR")
@click.option("--out", type=Path, metavar="DIR", help="Write the report here instead.")
@plugin_flag
@output_flags
def report(
    folder: Path, out: Path | None, plugins: tuple[str, ...], as_json: bool, quiet: bool
) -> None:
    """Draw the report again from stored results.

    A plugin's own pictures are drawn only if --plugin names it.
    """
    from balance.cli.terminal import show_results
    from balance.results import Results
    from balance.runs.store import Folder
    from balance.study.spec import read_plugins

    results = Results(Folder.open(folder), read_plugins(plugins))
    show_results(results, as_json, quiet, results.report(out))


@click.command()
@click.argument("folder", type=Path, metavar="DIR")
@click.option("--game", type=int, default=0, metavar="N", help="The game's number, from 0.  [0]")
@click.option("--variant", metavar="NAME", help="Its variant.  [baseline]")
@click.option("--players", type=int, metavar="N", help="Its player count, if the run has several.")
@click.option("--picture", type=Path, metavar="FILE.png", help="[DIR/replays/...]")
@plugin_flag
def replay(
    folder: Path,
    game: int,
    variant: str | None,
    players: int | None,
    picture: Path | None,
    plugins: tuple[str, ...],
) -> None:
    """Tell one game move by move, and draw its final board.

    Where the learned bot has a model, it also draws each seat's chance to win.
    """
    from balance.cli.terminal import progress_display
    from balance.results import Results
    from balance.runs.disk import write_atomically
    from balance.runs.store import Folder

    store = Folder.open(folder)
    replayed = Results(store).replay(game, variant, players, progress_display(quiet=False), plugins)
    click.echo(str(replayed))

    def save(png: bytes, ending: str) -> Path:
        """Where --picture says, or else in the result folder."""
        if picture:
            path = picture.with_stem(picture.stem + ending) if ending else picture
            write_atomically(path, png)
            return path
        name = f"replays/cell-{replayed.cell}-game-{game}{ending}.png"
        store.write({name: png})
        return folder / name

    if png := replayed.chances_picture():
        click.echo("\n".join(["", *replayed.turning_points]))
        click.echo(f"Chances to win: {save(png, '-chances')}")
    if png := replayed.picture():
        click.echo(f"\nFinal board: {save(png, '')}")


@click.command()
@click.argument("old", type=Path)
@click.argument("new", type=Path)
@click.option("--out", type=Path, metavar="DIR", help="For the report.  [reports/<old>-vs-<new>]")
@click.option("--no-report", is_flag=True, help="Write no files.")
@output_flags
def compare(
    old: Path, new: Path, out: Path | None, no_report: bool, as_json: bool, quiet: bool
) -> None:
    """Show what differs between two result folders.

    First in their set-up, then in every measure, paired where the deals match.
    """
    from balance import api
    from balance.cli.terminal import show_findings, show_json, show_sections
    from balance.runs.claiming import REPORTS

    comparison = api.compare(old, new)
    folder = out or REPORTS / f"{old.resolve().name}-vs-{new.resolve().name}"
    report = None if no_report else comparison.report(folder)
    if as_json:
        show_json(comparison.changes)
    elif not quiet:
        differences = list(comparison.differences["difference"]) or ["nothing"]
        show_findings("What differs in the set-up", differences)
        show_sections(comparison.document.sections)
        show_findings(comparison.document.title, comparison.findings)
        if report:
            click.echo(f"Report: {report}")
