"""The files that the page hands out: a version's report and workbook, and its tables."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError, unknown
from balance.report.document import Document
from balance.report.workbook import workbook_bytes
from balance.report.writing import report_files
from balance.results import Results
from balance.runs.layout import PAGE
from balance.sections import Block, Bullets, Command, ReportTable, Section
from balance.study.variants import BASELINE
from balance.tables.writing import Rewritten
from balance.tables.writing.rows import written_back
from balance.web import figures
from balance.web import table_store as tables
from balance.web.live import LiveRun
from balance.web.problems import in_words
from balance.web.studies import CHANGED, saved_table, study_text
from balance.web.versions import Version
from balance.web.workspace import keep_file, plain_name
from balance.words import command_line


def table_file(game: BaseGame, version: Version, name: str) -> Rewritten:
    """Return a table in the form in which it came, with any others that came in the same file."""
    if name not in (names := tables.table_names(game)):
        raise unknown("table", name, names)
    table = tables.table_in(game, version, name)
    others = (tables.table_in(game, version, other) for other in names)
    beside = [one for one in others if one.original == table.original and one.sheet != table.sheet]
    return written_back(tables.original_of(table), [table, *beside])


def folder_file(results: Results, what: str) -> bytes:
    """Write a folder's report or workbook afresh, since a file in it could hold anything."""
    return results.workbook() if what == "workbook" else report_files(results.document)[PAGE]


def version_file(run: LiveRun, name: str, what: str) -> tuple[str, bytes]:
    """Return the name and the content of a version's report or workbook.

    The version's study is saved too, so that the commands in the report work.
    """
    if not run.results:
        raise InputError("wait for the decision first")
    plan, stem = run.plan, plain_name(f"{name}-v{run.plan.number}")
    source = plan.own_source(partial(saved_table, plan.start.game))
    study = keep_file(Path(f"{stem}.toml"), study_text(source))
    document = _with_commands(run.results.document, study, [p.name for p in source.plugins])
    notices = [in_words(plan.start.game, notice) for notice in document.notices]
    document, frames = replace(document, notices=notices), run.results.tables()
    if len(plan.numbers) > 1:
        compared = _comparison(run)
        frames = {"versions": pd.DataFrame(compared.rows, columns=compared.columns)} | frames
        blocks: list[Block] = [
            "These versions played the same deals. A change is from the baseline.",
            *([Bullets(run.against_the_baseline)] if run.against_the_baseline else []),
            compared,
        ]
        document = replace(document, sections=[Section("Versions", blocks), *document.sections])
    if what == "workbook":
        return f"{stem}.xlsx", workbook_bytes([(document, frames)])
    return f"{stem}.html", report_files(document)[PAGE]


def _comparison(run: LiveRun) -> ReportTable:
    assert run.store
    key = figures.key_figures(run.store.manifest, run.cells())

    def heading(variant: str) -> str:
        called = {BASELINE: "The baseline", CHANGED: "This report"}.get(variant, variant)
        return f"{called} (version {run.plan.numbers[variant]})"

    def text(entry: dict[str, str]) -> str:
        return entry["level"] + (f"; change {entry['change']}" if entry["change"] else "")

    columns = ["Figure", *(heading(column["name"]) for column in key["columns"])]
    return ReportTable(columns, [[row["title"], *map(text, row["entries"])] for row in key["rows"]])


def _with_commands(document: Document, study: str, plugins: list[str]) -> Document:
    """Give the report the commands that repeat its run from the saved study, and tell its games."""
    folder = f"reports/{Path(study).stem}"
    repeat = Command(command_line(["balance", "run", study, "--out", folder]))
    sections = [
        replace(section, blocks=[repeat, *section.blocks[1:]])
        if section.title == "Repeat this run"
        else section
        for section in document.sections
    ]
    flags = [word for plugin in plugins for word in ("--plugin", plugin)]
    games = [
        replace(
            game,
            command=f"{repeat.text}\n"
            + command_line(["balance", "replay", folder, "--game", str(game.number), *flags]),
        )
        for game in document.games
    ]
    return replace(document, sections=sections, games=games)
