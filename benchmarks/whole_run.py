"""Time, peak memory and disk space of `balance run`, from its start to its report. Needs Unix.

python benchmarks/whole_run.py configs/demo.toml [FLAGS ...]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "balance", "run", "--out", folder, *sys.argv[1:]]
        began = time.perf_counter()
        run = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        for line in run.stderr:
            if not line[0].isdigit():
                print(f"{time.perf_counter() - began:6.1f} s  {line}", end="")
        _, status, usage = os.wait4(run.pid, 0)
        seconds = time.perf_counter() - began
        stored = sum(file.stat().st_size for file in Path(folder).rglob("*.parquet"))
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{seconds:6.1f} s  in all, {peak / 1e6:.0f} MB of memory, {stored / 1e6:.1f} MB of parts"
    )
    sys.exit(os.waitstatus_to_exitcode(status))


if __name__ == "__main__":
    main()
