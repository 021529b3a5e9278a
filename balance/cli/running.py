"""The command that plays a study."""

from typing import Any

import click

from balance.cli.options import options_from, overrides_from, run_flags, study_flags


@click.command()
@click.argument("study")
@study_flags
@run_flags
def run(study: str, **flags: Any) -> None:
    """Play a study and write its report.

    STUDY is a study file, or just a game's name. The flags override the study. The same study
    again continues or extends its folder.
    """
    from balance.api import run_study
    from balance.cli.terminal import show_results
    from balance.study import load_study

    options = options_from(flags)
    results = run_study(load_study(study, overrides_from(flags)), options, not flags["no_report"])
    report = results.path / "report.html" if results.path and not flags["no_report"] else None
    show_results(results, flags["as_json"], flags["quiet"], report)
