"""A document as files: one self-contained HTML page, and Markdown with its figures."""

import base64
import html
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from balance.charts.files import inches_high, render_checked
from balance.charts.files.fonts import lacking_notice
from balance.report.document import Document
from balance.runs.layout import FIGURES, MARKDOWN, PAGE
from balance.sections import Picture
from balance.system.cores import on_all_cores
from balance.words import sentence

_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?=\s|$)|(?<=:)//")
_MARKDOWN_NUMBERING = re.compile(r"^(\d+)([.)])(?=\s)")
_INTERVAL = re.compile(r"\([−+\d.,]+(–| to )[−+\d.,]+\)")


def markdown_text(text: str) -> str:
    """Escape a text, so that Markdown shows it as it is."""
    text = _MARKDOWN_MARKS.sub(r"\\\g<0>", html.escape(" ".join(text.split()), quote=False))
    return _MARKDOWN_NUMBERING.sub(r"\1\\\2", text)


def report_files(document: Document) -> dict[str, bytes]:
    """Return the report's files, by their paths within a result folder."""
    return _files([document])


def combined_files(documents: Sequence[Document]) -> dict[str, bytes]:
    """Return the files of one report that starts with every run's answer."""
    return _files([_numbered(one, number) for number, one in enumerate(documents, 1)])


def _numbered(document: Document, number: int) -> Document:
    """Return the document with its pictures named apart from those of other runs."""

    def own(block: Any) -> Any:
        return (
            replace(block, name=f"{number}-{block.name}") if isinstance(block, Picture) else block
        )

    sections = [replace(s, blocks=[*map(own, s.blocks)]) for s in document.sections]
    return replace(document, sections=sections, picture=own(document.picture))


def _files(documents: Sequence[Document]) -> dict[str, bytes]:
    figures: dict[str, bytes] = {}
    noted = []
    for document in documents:
        pictures = sorted(document.pictures, key=inches_high, reverse=True)  # slowest first
        names = [picture.name for picture in pictures]
        drawn = dict(zip(names, on_all_cores(render_checked, pictures), strict=True))
        figures |= {name: png for name, (png, _) in drawn.items()}
        if lacking := {letter for _, letters in drawn.values() for letter in letters}:
            document = replace(document, notices=[*document.notices, lacking_notice(lacking)])
        noted.append(document)
    return {
        **{f"{FIGURES}/{name}.png": png for name, png in figures.items()},
        MARKDOWN: as_markdown(*noted).encode(),
        PAGE: _page(noted, figures).encode(),
    }


def as_markdown(document: Document, *more: Document) -> str:
    return _template("report.md.j2").render(documents=[document, *more], figures=FIGURES)


def _page(documents: Sequence[Document], figures: dict[str, bytes]) -> str:
    encoded = {name: base64.b64encode(png).decode() for name, png in figures.items()}
    return _template("report.html.j2").render(documents=documents, figures=encoded)


def _with_whole_intervals(cell: str) -> Markup:
    """Keep each interval on one line."""
    return Markup(_INTERVAL.sub(r'<span class="interval">\g<0></span>', html.escape(cell)))


@cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("balance.report"),
        autoescape=jinja2.select_autoescape(["html.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["sentence"] = sentence
    environment.filters["md"] = markdown_text
    environment.filters["unbroken"] = _with_whole_intervals
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["fence"] = lambda text: (
        "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
    )
    return environment.get_template(name)
