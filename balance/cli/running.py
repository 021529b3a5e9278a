"""The commands that play a study: one for each question."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from balance.cli.options import options_from, overrides_from, run_flags, study_flags
from balance.questions import Question, by_verb

if TYPE_CHECKING:
    from balance.results import Results

EXIT_STATUS = {"met": 0, "missed": 1, "undecided": 3}

_ABOUT_CHECK = """The exit status is 0 if all are met, 1 if any is missed, and otherwise 3. The
    verdicts are written to check.md in the result folder.
    """


def question_commands() -> list[click.Command]:
    """Build a command for each question, `run` first.

    `check` has its own exit status and summary.
    """
    questions = by_verb()
    run, check = questions.pop("run"), questions.pop("check")
    checking = _command(check, _check, f"{check.help}\n    {_ABOUT_CHECK}")
    about = "Append the verdicts to this file too."
    checking.params.append(click.Option(["--markdown"], type=Path, metavar="FILE", help=about))
    return [_command(run, _ask), checking, *(_command(q, _ask) for q in questions.values())]


def _command(question: Question, action: Callable[..., None], text: str = "") -> click.Command:
    callback = click.argument("study")(study_flags(run_flags(partial(action, question))))
    command = click.command(question.verb, help=text or question.help)(callback)
    command.params.append(click.Option(["--details"], is_flag=True, help="Print the findings too."))
    for flag in question.flags:
        kind = str if flag.kind is list else flag.kind
        name = f"--{flag.name.replace('_', '-')}"
        how: Any = {"is_flag": True} if kind is bool else {"type": kind, "metavar": flag.metavar}
        command.params.append(click.Option([name], default=None, help=flag.help, **how))
    return command


def _play(question: Question, study: str, flags: dict[str, Any]) -> "Results":
    from balance.api.pipeline import answer
    from balance.runs.trial import keeping_the_process
    from balance.study.flags import parse_values

    options, keywords = options_from(flags), overrides_from(flags)
    for flag in question.flags:
        value = flags[flag.name]
        if flag.kind is list and value is not None:
            value = [] if value == "none" else parse_values(value)
        keywords[flag.name] = value
    with keeping_the_process():  # the panel needs a trial too
        return answer(question, study, keywords, options)


def _ask(question: Question, study: str, **flags: Any) -> None:
    from balance.cli.terminal import show_results, show_sections
    from balance.runs.layout import SUGGESTED_STUDY

    results = _play(question, study, flags)
    is_for_people = not (flags["as_json"] or flags["quiet"])
    if is_for_people and question.shows_tables:
        show_sections([s for s in results.document.sections if s.question == question.name])
    report = results.path / "report.html" if results.path and not flags["no_report"] else None
    show_results(results, flags["as_json"], flags["quiet"], report, flags["details"])
    if is_for_people and results.path and (results.path / SUGGESTED_STUDY).exists():
        click.echo(f"Suggested study: {results.path / SUGGESTED_STUDY}")
    if is_for_people and results.path and (extra := question.extra_file):
        click.echo(f"{extra.label}: {results.path / extra.name}")


def _check(question: Question, study: str, markdown: Path | None, **flags: Any) -> None:
    from balance.cli.terminal import show_json, show_sections
    from balance.report.check import check_document, check_verdict
    from balance.report.writing import as_markdown
    from balance.runs.layout import VERDICTS
    from balance.runs.store import Folder
    from balance.system.disk import writing

    if markdown:
        with writing(markdown):
            markdown.touch()
    results = _play(question, study, flags)
    document = check_document(results.manifest, results.decision, list(results.document.answer))
    text = as_markdown(document).encode()
    assert isinstance(results.store, Folder)
    results.store.write({VERDICTS: text})
    if markdown:
        with writing(markdown), markdown.open("ab") as file:
            file.write(text)
    if flags["as_json"]:
        show_json(results.summary)
    elif not flags["quiet"] and results.path:
        show_sections(document.sections)
        lines = [results.answer, *document.findings, f"Summary: {results.path / VERDICTS}"]
        click.echo("\n".join(lines))
    raise SystemExit(
        EXIT_STATUS.get(check_verdict(results.decision.table), EXIT_STATUS["undecided"])
    )
