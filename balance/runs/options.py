"""The options of a run: where it is stored, and what plays it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from balance.errors import InputError
from balance.runs.claiming import Request
from balance.runs.progress import Muted, Progress
from balance.runs.schedule import USUAL_PART_SECONDS
from balance.runs.store import Store
from balance.study import Study

MAX_JOBS = 1024


MAX_CHUNK_GAMES = 1_000_000

_INTERNAL = {"default_out", "part_seconds", "earlier", "before_compiling"}


@dataclass(frozen=True)
class RunOptions:
    """How to run. Nothing here changes any game."""

    out: Path | None = None
    default_out: bool = False  # without `out`, use reports/<study> instead of memory
    overwrite: bool = False
    jobs: int | None = None
    chunk_size: int | None = None
    cluster: str | None = None  # the address of a Dask scheduler
    report: bool = True
    progress: Progress = field(default_factory=Progress)
    # A caller who watches the figures come in asks for shorter parts
    part_seconds: float = USUAL_PART_SECONDS
    earlier: Store | None = None  # a run in memory, whose games need not be played again
    before_compiling: Callable[[], None] = lambda: None  # it is called if a loop is not cached

    @classmethod
    def split(cls, keywords: Mapping[str, Any]) -> tuple[Self, dict[str, Any]]:
        """Split a Python caller's keywords into options and the rest, which override the study."""
        names = {spec.name for spec in fields(cls)} - _INTERNAL
        given = {key: v for key, v in keywords.items() if key in names and v is not None}
        given |= {"out": Path(given["out"])} if "out" in given else {}
        return cls(**given), {key: v for key, v in keywords.items() if key not in names}

    @property
    def muted(self) -> Self:
        """Return the options for a small run inside a larger one, which shows its own progress."""
        return replace(self, progress=Muted(self.progress))

    def request(self, study: Study, *more_files: str) -> Request | None:
        """Return what the run asks of its folder. None if it stays in memory."""
        if self.out is None and not self.default_out:
            return None
        return Request(study, self.out, self.overwrite, more_files)

    def __post_init__(self) -> None:
        for name, most in (("jobs", MAX_JOBS), ("chunk_size", MAX_CHUNK_GAMES)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and 1 <= value <= most):
                raise InputError(f"{name}: {value} is out of range (1 to {most:,})")
