"""A damaged folder goes on or names its damage, and nothing is written that is not ours."""

import errno
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import balance
from tests.helpers import estimate, python

pytestmark = pytest.mark.usefixtures("_no_pictures")


@pytest.fixture
def run(dice, cli):
    return lambda *flags: cli("run", dice, "--games", 40, "--out", "o", *flags)


@pytest.mark.parametrize("cut", [5, 60, 400, 10**6])
@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_a_ledger_that_is_cut_short_blocks_nothing(run, cut, flags):
    run()
    Path("o/figures/mine.png").write_text("mine")
    ledger = Path("o/ledger.jsonl")
    ledger.write_bytes(ledger.read_bytes()[:-cut])
    assert run(*flags).exit_code == 0
    assert balance.load("o").complete
    assert Path("o/figures/mine.png").read_text() == "mine"


@pytest.mark.parametrize(
    "line",
    [
        '{"files":null}',
        '{"files":[1,"\\u0000"]}',
        '{"part":{"play":7,"first_deal":0,"deals":1},"crc32":{"games":1,"seats":1,"tallies":1}}',
        '{"part":{"play":0,"first_deal":0,"deals":1},"crc32":{}}',
        "[" * 5000,
    ],
    ids=lambda line: line[:25],
)
def test_a_senseless_line_in_the_ledger_is_passed_over(run, line):
    run("--no-report")
    with Path("o/ledger.jsonl").open("a") as ledger:
        ledger.write(f"{line}\n")
    assert (run("--no-report").exit_code, balance.load("o").store.games) == (0, 40)


def test_a_damaged_line_is_named_where_it_may_have_listed_a_file(dice, cli):
    words = ["check", dice, "--games", 40, "--out", "o", "--no-report"]
    cli(*words)
    ledger = Path("o/ledger.jsonl")
    ledger.write_bytes(ledger.read_bytes()[:-5])
    assert "ledger.jsonl, which is damaged, listed it; move it away" in cli(*words).stderr


def test_a_cut_journal_is_named(dice, cli):
    Path("s.toml").write_text(
        f'game = "{dice}"\ngames = 400\ntargets.seat_gap.max = 0.5\nsearch.length = [1, 2]'
    )
    words = ["tune", "s.toml", "--out", "o", "--no-report"]
    cli(*words)
    Path("o/trials.json").write_bytes(Path("o/trials.json").read_bytes()[:-9])
    assert "trials.json is damaged" in cli(*words).stderr
    assert cli(*words, "--overwrite").exit_code == 0


@pytest.mark.parametrize(
    "name", ["summary.csv.unfinished", "summary.csv", "ledger.jsonl", "figures", "parts", ".lock"]
)
def test_nothing_is_written_through_a_link(run, cli, name):
    run("--no-report")
    outside, link = Path("outside").absolute(), Path("o", name)
    if name == "figures":
        outside.mkdir()
    elif link.exists():
        shutil.move(link, outside)
    else:
        outside.write_text("mine")
    link.symlink_to(outside)

    def contents():
        return {
            file: file.read_bytes() for file in (outside, *outside.rglob("*")) if file.is_file()
        }

    before = contents()
    assert cli("report", "o").exit_code in (0, 2)
    assert run("--games", 80, "--overwrite").exit_code in (0, 2)
    assert contents() == before


@pytest.mark.parametrize("name", ["manifest.json", "ledger.jsonl"])
def test_another_programs_file_is_left_alone(run, dice, name):
    Path("o").mkdir()
    theirs = json.dumps({"format_version": 2, "header": {"name": "a resource pack"}})
    Path("o", name).write_text(theirs)
    assert f"{name} was not written by balance" in run("--overwrite").stderr
    if name == "ledger.jsonl":
        with pytest.raises(balance.InputError, match="was not written by balance"):
            balance.run(dice, games=5).report("o")
    assert Path("o", name).read_text() == theirs


def test_a_file_that_is_held_open_is_named(run, monkeypatch):
    run("--no-report")
    replace = Path.replace

    def as_on_windows(self, target):
        if target.name == "summary.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    said = run("--no-report").stderr
    assert "summary.csv: Access is denied. If another program has it open" in said
    assert not list(Path("o").glob("*.unfinished"))


def test_the_summary_tells_excel_its_encoding(run):
    run("--no-report")
    assert Path("o/summary.csv").read_bytes().startswith(b"\xef\xbb\xbfvariant,")
    assert pd.read_csv("o/summary.csv").columns[0] == "variant"


def test_an_output_without_a_minus_sign_gets_a_hyphen(tmp_path):
    words = ["run", "ticket-to-ride", "--games", 200, "--sweep", "trains=20", "--no-report"]
    python("-m", "balance", *words, "--out", "a", cwd=tmp_path)
    python("-m", "balance", *words, "--out", "b", "--set", "trains=30", cwd=tmp_path)
    compare = ["-m", "balance", "compare", "a", "b", "--no-report"]
    usual = python(*compare, cwd=tmp_path, PYTHONIOENCODING="utf-8").stdout
    plain = python(*compare, cwd=tmp_path, PYTHONIOENCODING="ascii").stdout
    assert "(−" in usual
    assert ("(-" in plain, plain.count("?")) == (True, usual.count("?"))


def test_compare_pairs_only_the_deals_that_both_runs_still_have(dice, tmp_path):
    for name, chunk in (("a", 100), ("b", 70)):
        balance.run(dice, games=400, chunk_size=chunk, out=tmp_path / name, report=False)
    (tmp_path / "a/parts/seats/0000-0000000100.parquet").unlink()
    comparison = balance.compare(tmp_path / "a", tmp_path / "b")
    assert comparison.cells[0].games == (300, 300)
    wins = comparison.changes.query("metric in ('seat_win', 'score')")
    assert (wins[["change", "low", "high"]] == 0).all(axis=None)


def test_intervals_and_rows_keep_to_what_is_possible(dice):
    results = balance.run("zug-nach-westen", games=2)
    rounds, score = estimate(results, "rounds"), estimate(results, "score")
    assert (rounds.low >= 1, score.high <= 0, estimate(results, "swaps").low >= 0) == (True,) * 3
    means = results.summary.query("metric in ('seat_swaps', 'blocked_turns', 'lead_changes')")
    assert means.low.min() == 0
    fixed = balance.run(dice, players=2, bots=["greedy", "planner"], fixed_seats=True, games=9)
    assert fixed.summary.query("metric == 'bot_seat_win'").of.tolist() == ["greedy@1", "planner@2"]
