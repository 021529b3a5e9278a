"""How long a designer waits for a report, with and without an edit to a copy of the game."""

import ast
import tempfile
import time
from pathlib import Path

from balance.benchmarking.figures import Measurement
from balance.engine.authoring.description import BaseGame
from balance.runs.progress import Progress
from balance.starters import init
from balance.starters.python import PYTHON_SCRIPT
from balance.system.processes import run_module

RUN_TO_REPORT, EDIT_TO_REPORT = "run to report", "edit to report"

_FLAGS = ("--games", "2000", "--no-panel", "--overwrite", "--quiet")


def waiting_times(
    game: BaseGame, starter: str, edits: int, progress: Progress
) -> list[Measurement]:
    """Time the reports of a copy of a built-in game or a template.

    The copy has a cache of its own, which one run fills.
    """
    progress.notice(f"Editing a copy of {game.title}. Its first run takes a while.")
    seconds: dict[str, list[float]] = {RUN_TO_REPORT: [], EDIT_TO_REPORT: []}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        init(starter, folder / "copy", sources=(), code=True, plugins=())
        _seconds_to_report(folder)
        for number in range(edits):
            seconds[RUN_TO_REPORT].append(_seconds_to_report(folder))
            edit_rules(folder / "copy", number)
            seconds[EDIT_TO_REPORT].append(_seconds_to_report(folder))
    return [
        Measurement.of(f"{game.name}: {what}", "s", samples, {})
        for what, samples in seconds.items()
    ]


def edit_rules(folder: Path, number: int) -> None:
    """Add a statement to `apply`, or to a plain game. It changes the code, and no game."""
    for file in (*folder.rglob("rules.py"), *folder.glob(PYTHON_SCRIPT.name)):
        module = ast.parse(file.read_bytes())
        for function in module.body:
            if isinstance(function, ast.FunctionDef) and function.name in ("apply", file.stem):
                function.body[:0] = ast.parse(f"edited = {number}").body
                file.write_text(ast.unparse(module), encoding="utf-8")
                return
    raise LookupError(f"{folder} has no rules.py with an apply")


def _seconds_to_report(folder: Path) -> float:
    words = ("run", str(folder / "copy/study.toml"), "--out", str(folder / "report"), *_FLAGS)
    began = time.perf_counter()
    done = run_module("balance", b"", {"BALANCE_CACHE_DIR": str(folder / "cache")}, words)
    if done.returncode:
        raise RuntimeError(f"the copy failed in a new process:\n{done.stderr.decode()}")
    return time.perf_counter() - began
