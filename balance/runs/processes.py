"""Running one of this package's modules in a new process."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path


def run_module(
    name: str, order: bytes, environment: Mapping[str, str]
) -> subprocess.CompletedProcess[bytes]:
    """It imports the same code as this process does, and reads `order` from standard input."""
    paths = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
    return subprocess.run(
        [sys.executable, "-P", "-m", name],
        input=order,
        env={**os.environ, "PYTHONPATH": paths, "PYTHONUTF8": "1", **environment},
        capture_output=True,
    )
