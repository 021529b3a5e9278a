"""The figures that the terminal shows before the follow-ups are played."""

import json

import pytest

import balance
from balance.cli import terminal
from balance.report.first_figures import first_figures


def test_the_summarys_own_figures_come_before_any_follow_up(cli, dice):
    words = "--players", "2,3", "--games", 300, "--no-report", "--panel", "--out", "out"
    lines = cli("run", dice, *words).stderr.splitlines()
    shown = [line for line in lines if line.startswith("First figures")]
    assert lines.index(shown[-1]) < lines.index("Playing with other skills.")
    for line, cell in zip(shown, balance.load("out").view.cells, strict=True):
        wins = ", ".join(map(str, cell.all("seat_win").values()))
        assert f"300 games {cell.with_players}" in line
        assert line.endswith(f": wins by seat {wins}; rounds {cell.get('rounds')}.")


def test_unequal_bots_are_shown_by_name(dice):
    results = balance.run(dice, players=2, games=100, bots=["planner", "random"])
    (line,) = first_figures(results.store)
    assert f"wins of planner {results.view.main.get('bot_win', 'planner')}, random" in line


@pytest.mark.parametrize("flag", ["--json", "--quiet"])
def test_programs_get_no_first_figures(cli, dice, flag):
    done = cli("run", dice, "--games", 100, "--no-report", flag)
    assert json.loads(done.stdout) if flag == "--json" else done.output == ""


def test_a_long_run_shows_its_figures_once_while_it_plays(dice, monkeypatch, capsys):
    store, progress = balance.run(dice, games=100).store, terminal.ProgressLines()
    monkeypatch.setattr(terminal, "_SECONDS_BETWEEN_LINES", 0)
    progress.opened(store)
    progress.start(1000, 0, 1)
    for games in (100, 200):
        progress.advance(games)
    assert capsys.readouterr().err.count("First figures, from 100 games") == 1
