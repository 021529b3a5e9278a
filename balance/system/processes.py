"""Running one of this package's modules in a new process."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any


def run_module(
    name: str, order: bytes, environment: Mapping[str, str], words: Sequence[str] = ()
) -> subprocess.CompletedProcess[bytes]:
    """It imports the same code as this process does, and reads `order` from standard input."""
    command = [*_command(name), *words]
    return subprocess.run(command, input=order, env=_with(environment), capture_output=True)


def start_module(name: str, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """The same for one that takes order after order. Its errors come among its output."""
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(_command(name), env=_with(environment), **pipes)


def _command(name: str) -> list[str]:
    return [sys.executable, "-P", "-m", name]


def _with(environment: Mapping[str, str]) -> dict[str, str]:
    paths = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
    return {**os.environ, "PYTHONPATH": paths, "PYTHONUTF8": "1", **environment}
