"""The questions that a study can ask. Each module or folder in here is one, as its `QUESTION`.

Its command, its Python function, its tables in `Results` and its place in the report all follow
from that. `balance --help` reads every `QUESTION`, so the heavy parts are named with `later`.
"""

import pkgutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from balance.runs.manifest import Manifest
    from balance.runs.store import Store
    from balance.sections import Section
    from balance.study import Study
    from balance.study.designs import Design
    from balance.views import RunView


@dataclass(frozen=True)
class Flag:
    """An option of one question's command, and a keyword of its function."""

    name: str
    kind: type
    metavar: str
    help: str


@dataclass(frozen=True)
class ExtraFile:
    name: str
    label: str  # for the terminal
    # Gives the file's bytes, or the bytes of several files by name, with this file among them.
    content: Callable[["Study", "Store", "RunView"], bytes | Mapping[str, bytes]]


@dataclass(frozen=True, kw_only=True)
class Question:
    name: str
    # Gives the question's part of the report. Every run calls it, even one without its cells.
    sections: Callable[["Store", "RunView"], Iterable["Section"]]
    place: int = 45  # in the report and in the list of commands; the lowest is first
    # What `Results` gains, by attribute. The question's function returns the first.
    tables: Mapping[str, Callable[["Store", "RunView"], Any]] = field(default_factory=dict)
    returns_results: bool = False  # the function returns `Results` instead of the first table

    verb: str = ""  # its command and its function. Without one, only a study's keys ask it
    help: str = ""
    title: str = "Is {} balanced?"  # of the report, around the game's title
    flags: tuple[Flag, ...] = ()  # they go to `play` if it has one, and else override the study
    shows_tables: bool = True  # in the terminal
    has_headlines: bool = False  # the briefs of its first findings open the report

    cells: "Design | None" = None  # gives the cells to add to each of the study's own
    study_key: str = ""  # a study key that adds those cells under any command
    needs_rollouts: bool = False  # it measures `decided` in every cell, not only for the panel
    described_kinds: tuple[str, ...] = ()  # of cells whose first bot its sections describe
    entrants: Callable[["Manifest"], list[str]] | None = None  # who played, if not the study's bots
    # play(study, options, **flags) steers the run itself, and holds the folder until it is left
    play: Callable[..., AbstractContextManager["Store"]] | None = None
    extra_file: ExtraFile | None = None

    @property
    def has_own_games(self) -> bool:
        """Whether its results need another folder than those of a plain run."""
        return bool(self.cells or self.play)


def later(package: str, name: str) -> Callable[..., Any]:
    """The function `module.function` of a package, which is imported when it is first called."""
    module, _, function = name.rpartition(".")

    def call(*arguments: Any, **named: Any) -> Any:
        return getattr(import_module(f"{package}.{module}"), function)(*arguments, **named)

    return call


@cache
def all_questions() -> tuple[Question, ...]:
    modules = (import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__))
    return tuple(sorted((module.QUESTION for module in modules), key=lambda q: q.place))


def by_verb() -> dict[str, Question]:
    return {question.verb: question for question in all_questions() if question.verb}
