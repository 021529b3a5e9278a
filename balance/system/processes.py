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
    """Run a module in a new process, which imports the same code as this one and reads
    `order` from standard input.
    """
    command = [*_command(name), *words]
    return subprocess.run(command, input=order, env=_with(environment), capture_output=True)


def start_module(name: str, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """Start a module in a new process that takes many orders.

    Its errors are mixed into its output.
    """
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(_command(name), env=_with(environment), **pipes)


def _command(name: str) -> list[str]:
    return [sys.executable, "-P", "-m", name]


def _with(environment: Mapping[str, str]) -> dict[str, str]:
    paths = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
    return {**os.environ, "PYTHONPATH": paths, "PYTHONUTF8": "1", **environment}
