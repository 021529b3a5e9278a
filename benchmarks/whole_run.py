"""Time, peak memory and disk space of `balance run`, from its start to its report. Needs Unix.

python benchmarks/whole_run.py configs/demo.toml [FLAGS ...]

The time in the compiled loop is the mean over all cores. All the rest counts as outside it:
starting Python, loading or compiling the loop, writing parts, analysis, the report, and leaving.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WATCHED_RUN = """
import atexit, joblib, time
from balance.cli import main

def watch():
    from balance.engine.playing.simulator import Simulator
    play, seconds = Simulator.play, []

    def timed(*arguments):
        began = time.perf_counter()
        batch = play(*arguments)
        seconds.append(time.perf_counter() - began)
        return batch

    Simulator.play = timed
    atexit.register(lambda: print(sum(seconds) / joblib.cpu_count()))

usual, main.callback = main.callback, lambda: (usual(), watch())
main()
"""


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile("w+", encoding="utf-8") as output,
    ):
        command = [sys.executable, "-c", WATCHED_RUN, "run", "--out", folder, *sys.argv[1:]]
        began = time.perf_counter()
        run = subprocess.Popen(command, stdout=output, stderr=subprocess.PIPE, text=True)
        for line in run.stderr:
            if not line[0].isdigit():
                print(f"{time.perf_counter() - began:6.1f} s  {line}", end="")
        _, status, usage = os.wait4(run.pid, 0)
        seconds = time.perf_counter() - began
        if status:
            sys.exit(os.waitstatus_to_exitcode(status))
        stored = sum(file.stat().st_size for file in Path(folder).rglob("*.parquet"))
        output.seek(0)
        outside = seconds - float(output.read().split()[-1])
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{seconds:6.1f} s  in all, {outside:.1f} s ({outside / seconds:.1%}) outside the loop")
    print(f"{'':10}{peak / 1e6:.0f} MB of memory, {stored / 1e6:.1f} MB of parts")


if __name__ == "__main__":
    main()
