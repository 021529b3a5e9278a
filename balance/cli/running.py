"""The commands that play a study."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from balance.cli.options import options_from, overrides_from, run_flags, study_flags

if TYPE_CHECKING:
    from balance.results import Results

EXIT_STATUS = {"met": 0, "missed": 1, "undecided": 3}


def _study_command(function: Any) -> click.Command:
    return click.command()(click.argument("study")(study_flags(run_flags(function))))


def _play(verb: str, study: str, flags: dict[str, Any]) -> "Results":
    from balance.api import run_study, study_for

    options = options_from(flags)
    return run_study(study_for(verb, study, overrides_from(flags)), options)


def _show(results: "Results", flags: dict[str, Any], *titles: str) -> None:
    """The main table of each section whose title starts with one of `titles`, then the findings."""
    from balance.cli.terminal import show_results, show_sections

    if titles and not (flags["as_json"] or flags["quiet"]):
        show_sections([s for s in results.document.sections if s.title.startswith(titles)])
    report = results.path / "report.html" if results.path and not flags["no_report"] else None
    show_results(results, flags["as_json"], flags["quiet"], report)


@_study_command
def run(study: str, **flags: Any) -> None:
    """Play a study and write its report.

    STUDY is a study file, or just a game's name. The flags override the study. The same study
    again continues or extends its folder.
    """
    _show(_play("run", study, flags), flags)


@_study_command
@click.option("--markdown", type=Path, metavar="FILE", help="Append the verdicts to this file too.")
def check(study: str, markdown: Path | None, **flags: Any) -> None:
    """Check that a study still meets its targets.

    The exit status is 0 if all are met, 1 if any is missed, and otherwise 3. Without targets, the
    seat gap must be at most 0.04. The verdicts are written to check.md in the result folder.
    """
    from balance.analysis.targets import judged, overall
    from balance.cli.terminal import show_sections
    from balance.report.targets import check_document
    from balance.report.writing import as_markdown
    from balance.runs.disk import writing

    if markdown:
        with writing(markdown):
            markdown.touch()
    results = _play("check", study, flags)
    verdicts = judged(results.manifest, results.view)
    document = check_document(results.manifest, verdicts)
    text = as_markdown(document).encode()
    results.write("check.md", text)
    if markdown:
        with writing(markdown), markdown.open("ab") as file:
            file.write(text)
    if flags["as_json"]:
        _show(results, flags)
    elif not flags["quiet"] and results.path:
        show_sections(document.sections)
        click.echo(f"{document.findings[0]}\nSummary: {results.path / 'check.md'}")
    raise SystemExit(EXIT_STATUS[overall(verdicts)])


@_study_command
def tournament(study: str, **flags: Any) -> None:
    """Play every bot against every other.

    With three or more players, each also plays alone among each other. Name several bots to limit
    the entrants; --games is per match.
    """
    _show(_play("tournament", study, flags), flags, "Tournament")


@_study_command
def ablate(study: str, **flags: Any) -> None:
    """Find which moves and dealt components matter.

    One seat is banned from one kind of move at a time, and what is dealt at random is ranked by
    its true effect.
    """
    _show(_play("ablate", study, flags), flags, "Bans")


@_study_command
@click.option("--budgets", metavar="100,400", help="Of the search bot in the ladder, or 'none'.")
def luck(study: str, **flags: Any) -> None:
    """Weigh luck against skill.

    Plays a ladder from the search bot down to ever noisier ones, and repeats deals to find how
    much they decide.
    """
    _show(_play("luck", study, flags), flags, "Luck")


@_study_command
def drama(study: str, **flags: Any) -> None:
    """Show leads, comebacks and winning margins."""
    _show(_play("drama", study, flags), flags, "Drama")


@_study_command
@click.option("--bot", metavar="NAME", help="Fit this bot's weights instead of the rules.")
@click.option("--trials", type=int, metavar="N", help="Candidates to try.  [60; 240 for a bot]")
@click.option("--seconds", type=float, metavar="S", help="Time to search for.")
def tune(
    study: str, bot: str | None, trials: int | None, seconds: float | None, **flags: Any
) -> None:
    """Search for rules that meet the targets, or fit a bot.

    Tries the study's [search] ranges, confirms the best few on fresh deals, and writes the winner
    to tuned.toml. The same command goes on after an interruption, or with a larger budget.
    """
    from balance.api import study_for, tune_study

    options = options_from(flags)
    results = tune_study(
        study_for("tune", study, overrides_from(flags)), bot, trials, seconds, options
    )
    _show(results, flags, "Tuning")
    if results.path and not (flags["as_json"] or flags["quiet"]):
        click.echo(f"Tuned study: {results.path / 'tuned.toml'}")
