"""A run on a map from a workbook, a report, a replay, both kinds of tuning, the live page
and a plain game.

It needs only the installed package with its extra `web`, and runs on any system.
"""

import json
import re
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

import openpyxl

TUNING = """
game = "ticket-to-ride"
players = 2
games = 400
targets.rounds = { max = 30 }
search.trains = { min = 20, max = 45 }
search.start_cards = { min = 2, max = 8 }
"""


def balance(folder: Path, *words: str) -> str:
    command = [sys.executable, "-P", "-m", "balance", *words]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    output = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == 0, f"balance {' '.join(words)}:\n{output}"
    assert "Warning" not in output, output
    return output


def write_map(path: Path) -> None:
    book = openpyxl.Workbook()
    book.active.append(["Von", "Nach", "Länge"])
    for city in range(16):
        for step in (1, 3):
            book.active.append([f"Köln {city}", f"Köln {(city + step) % 16}", step + city % 3])
    book.save(path)


def open_the_page(folder: Path) -> None:
    command = [sys.executable, "-P", "-m", "balance", "serve", "mine/study.toml", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            origin, token = re.search(r"(http\S+)/\?token=(\S+)", server.stdout.readline()).groups()
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            opener.addheaders = [("X-Token", token)]
            for path in ("/", "/static/page.js", "/library/plotly.js", "/library/report.css"):
                assert opener.open(origin + path).read()
            assert json.load(opener.open(f"{origin}/api/tabs", b"{}"))["run"] == 1
        finally:
            server.kill()


def main(folder: Path) -> None:
    write_map(folder / "my map, final.xlsx")
    told = balance(folder, "init", "ticket-to-ride", "mine", "--from", "my map, final.xlsx")
    assert "16 cities, 32 routes" in told, told
    run = ["run", "mine/study.toml", "--sweep", "trains=15,20", "--out", "run"]
    balance(folder, *run, "--games", "200")
    assert "already stored" in balance(folder, *run, "--games", "400")
    balance(folder, "report", "run")
    assert "Köln" in (folder / "run/report.html").read_text(encoding="utf-8")
    assert "The game ends" in balance(folder, "replay", "run", "--game", "3")
    open_the_page(folder)

    (folder / "tune.toml").write_text(TUNING, encoding="utf-8")
    balance(folder, "tune", "tune.toml", "--trials", "20", "--out", "rules")
    assert "trains = " in (folder / "rules/tuned.toml").read_text(encoding="utf-8")
    fit = ["--bot", "planner", "--trials", "20", "--no-report"]
    balance(folder, "tune", "tune.toml", *fit, "--out", "bot")
    assert (folder / "bot/tuned.toml").exists()

    balance(folder, "init", "python", "plain")
    told = balance(folder, "run", "plain/study.toml", "--games", "200", "--no-panel")
    assert "Scorecard" in told, told


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
