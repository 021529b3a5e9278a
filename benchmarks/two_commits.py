"""Time two commits of this project in alternation, and say whether the second is slower.

python benchmarks/two_commits.py OLD [NEW] [--rounds 5] [--game NAME] [--bots A,B]

Without NEW it times the working tree. Both sides use the packages of the Python that runs this.
The exit status is that of `balance bench --against`: 1 if slower, 3 if there is no verdict.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from balance.benchmarking.figures import Measurement, as_json, from_json, merged
from balance.benchmarking.gate import MAX_SLOWDOWN

ROOT = Path(__file__).resolve().parents[1]
BENCH = (sys.executable, "-m", "balance", "bench")  # -m takes the package from the current folder


def output_of(*command: str | Path, folder: Path) -> bytes:
    done = subprocess.run(command, cwd=folder, capture_output=True)
    if done.returncode:
        raise click.UsageError(f"{' '.join(map(str, command))}:\n{done.stderr.decode().strip()}")
    return done.stdout


def checked_out(commit: str, folder: Path) -> Path:
    name = output_of("git", "rev-parse", "--verify", f"{commit}^{{commit}}", folder=ROOT)
    output_of("git", "clone", "--shared", "--no-checkout", ROOT, folder, folder=ROOT)
    output_of("git", "checkout", "--detach", name.decode().strip(), folder=folder)
    return folder


@click.command(help=__doc__)
@click.argument("old")
@click.argument("new", required=False)
@click.option("--game", "games", multiple=True, help="Time only this game.")
@click.option("--bots", help="Time only these bots.")
@click.option("--rounds", type=click.IntRange(2), default=5, help="Quick benchmarks of each.  [5]")
@click.option("--max-slowdown", type=float, default=MAX_SLOWDOWN, help="Extra time.  [0.15]")
@click.option("--out", type=Path, help="Keep old.json and new.json in this folder.")
def main(
    old: str,
    new: str | None,
    games: tuple[str, ...],
    bots: str | None,
    rounds: int,
    max_slowdown: float,
    out: Path | None,
) -> None:
    work = [*games, "--bots", bots] if bots else games
    with tempfile.TemporaryDirectory() as scratch:
        trees = {"old": checked_out(old, Path(scratch, "old"))}
        trees["new"] = checked_out(new, Path(scratch, "new")) if new else ROOT
        runs: dict[str, list[list[Measurement]]] = {side: [] for side in trees}
        for number in range(rounds):
            for side in sorted(trees, reverse=number % 2 == 0):  # so that a drift hits both alike
                click.echo(f"Round {number + 1} of {rounds}: {side}", err=True)
                printed = output_of(*BENCH, "--quick", "--json", *work, folder=trees[side])
                runs[side].append(from_json(json.loads(printed)))
        out = (out or Path(scratch)).resolve()
        out.mkdir(parents=True, exist_ok=True)
        for side, own in runs.items():
            (out / f"{side}.json").write_text(as_json(merged(own)))
        verdict = ("--load", out / "new.json", "--against", out / "old.json")
        done = subprocess.run([*BENCH, *verdict, "--max-slowdown", str(max_slowdown)], cwd=ROOT)
    sys.exit(done.returncode)


if __name__ == "__main__":
    main()
