"""The commands that read a result folder."""

from pathlib import Path

import click

from balance.cli.options import output_flags, plugin_flag
from balance.errors import InputError

_overwrite_flag = click.option(
    "--overwrite", is_flag=True, help="Replace the report on other runs that --out holds."
)


@click.command()
@click.argument("folders", type=Path, metavar="DIR...", nargs=-1, required=True)
@click.option("--out", type=Path, metavar="DIR", help="Write the report here instead.")
@_overwrite_flag
@click.option("--xlsx", is_flag=True, help="Write a workbook of the tables too.")
@plugin_flag
@output_flags
def report(
    folders: tuple[Path, ...],
    out: Path | None,
    overwrite: bool,
    xlsx: bool,
    plugins: tuple[str, ...],
    as_json: bool,
    quiet: bool,
) -> None:
    """Draw the report again from stored results.

    Several folders make one document, by default in reports/combined. A plugin's own pictures are
    drawn only if --plugin names it.
    """
    import pandas as pd

    from balance.cli.terminal import show_findings, show_json, show_results
    from balance.results import Results
    from balance.results.combining import write_combined
    from balance.runs.layout import WORKBOOK
    from balance.runs.store import Folder
    from balance.study.spec import read_plugins

    runs = [Results(Folder.open(folder), read_plugins(plugins)) for folder in folders]
    if len(runs) == 1:
        page = runs[0].report(out, xlsx=xlsx, overwrite=overwrite)
        show_results(runs[0], as_json, quiet, page)
    else:
        page = write_combined(runs, out, xlsx, overwrite)
        if as_json:
            show_json(pd.concat([run.summary.assign(study=str(run.path)) for run in runs]))
        elif not quiet:
            show_findings("Answers", [f"{run.manifest.title} {run.answer}" for run in runs])
            click.echo(f"Report: {page}")
    if xlsx and not (as_json or quiet):
        click.echo(f"Workbook: {page.with_name(WORKBOOK)}")


_where_flag = click.option(
    "--where", metavar="CONDITION", multiple=True, help='As in "rounds > 30 and end = trains".'
)


@click.command()
@click.argument("folder", type=Path, metavar="DIR")
@click.argument("measure")
@click.option("--by", metavar="MEASURES", multiple=True, help="Group by these, as in seat or end.")
@_where_flag
@click.option("--json", "as_json", is_flag=True, help="Print the rows as JSON.")
def ask(
    folder: Path, measure: str, by: tuple[str, ...], where: tuple[str, ...], as_json: bool
) -> None:
    """Estimate a measure in the stored games, with its 95% interval.

    MEASURE is any that `balance describe` lists, a swept rule, or one of win, rank, seat, bot, end,
    winner, success, finished, top_score and minutes. dealt_T and held_T are the components of a
    table T that a seat was dealt or took. To group by one gives a row for each component.

    A condition has =, !=, <, <=, >, >= or `has`, joined by `and` and `or`. A missing value meets
    no condition.
    """
    from balance.cli.asking import show_estimates
    from balance.cli.terminal import show_json
    from balance.results import Results
    from balance.runs.store import Folder

    results = Results(Folder.open(folder))
    groups = [name.strip() for text in by for name in text.split(",")]
    table = results.estimate(measure, groups, where)
    if as_json:
        show_json(table)
    else:
        show_estimates(results, table, measure, groups, where)


@click.command()
@click.argument("folder", type=Path, metavar="DIR")
@click.option("--game", type=int, metavar="N", help="The game's number, from 0.  [0]")
@click.option("--pick", metavar="KIND", help="Or: closest, longest, shortest, comeback, capped.")
@_where_flag
@click.option("--variant", metavar="NAME", help="Its variant.  [baseline]")
@click.option("--players", type=int, metavar="N", help="Its player count, if the run has several.")
@click.option("--picture", type=Path, metavar="FILE.png", help="[DIR/replays/...]")
@plugin_flag
def replay(
    folder: Path,
    game: int | None,
    pick: str | None,
    where: tuple[str, ...],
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
    from balance.runs.layout import REPLAYS
    from balance.runs.single_files import write_single_file
    from balance.runs.store import Folder

    store = Folder.open(folder)
    progress = progress_display(quiet=False)
    replayed = Results(store).replay(
        game, variant, players, progress, plugins, pick=pick, where=where
    )
    if pick or where:
        click.echo(f"Game {replayed.game}")
    click.echo(str(replayed))

    def save(png: bytes, ending: str) -> Path:
        """Save a picture where --picture says, or else in the result folder."""
        if picture:
            path = picture.with_stem(picture.stem + ending) if ending else picture
            write_single_file(path, png)
            return path
        name = f"{REPLAYS}/cell-{replayed.cell}-game-{replayed.game}{ending}.png"
        store.write({name: png})
        return folder / name

    if chances := replayed.chances_picture():
        click.echo("\n".join(["", *replayed.turning_points]))
        click.echo(f"Chances to win: {save(chances, '-chances')}")
    if board := replayed.picture():
        click.echo(f"\nFinal board: {save(board, '')}")
    elif picture:
        no_board = f"{replayed.story.game.title} draws no board, so {picture} was not written"
        if not chances:
            raise InputError(no_board)
        click.echo(f"Note: {no_board}.")


@click.command()
@click.argument("old", type=Path)
@click.argument("new", type=Path)
@click.option("--out", type=Path, metavar="DIR", help="For the report.  [reports/<old>-vs-<new>]")
@_overwrite_flag
@click.option("--no-report", is_flag=True, help="Write no files.")
@output_flags
def compare(
    old: Path,
    new: Path,
    out: Path | None,
    overwrite: bool,
    no_report: bool,
    as_json: bool,
    quiet: bool,
) -> None:
    """Show what differs between two result folders.

    The set-ups are compared first, and then every measure, paired where the deals match.
    """
    from balance import api
    from balance.cli.terminal import show_findings, show_json, show_sections

    comparison = api.compare(old, new)
    report = None if no_report else comparison.report(out, overwrite)
    if as_json:
        show_json(comparison.changes)
    elif not quiet:
        differences = list(comparison.differences["difference"]) or ["nothing"]
        show_findings("What differs in the set-up", differences)
        show_sections(comparison.document.sections)
        show_findings(comparison.document.title, comparison.findings)
        if report:
            click.echo(f"Report: {report}")
