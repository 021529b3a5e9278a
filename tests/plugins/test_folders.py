"""Plugins that are folders."""

import json
from pathlib import Path

import pytest

import balance
from balance.plugins import game_with
from balance.plugins.folders import read_plugin
from tests.helpers import python, write_pig_folder


def edit(file, old, new):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new))


def test_its_pictures_need_it_to_be_named(cli):
    write_pig_folder()
    assert cli("run", "race", "--games", 50, "--out", "o").exit_code == 0
    assert "A seat loses" in Path("o/report.md").read_text("utf-8")
    assert {"seats.png", "game-seats.png"} <= {file.name for file in Path("o/figures").iterdir()}
    assert "Seat 1 plays roll" in cli("replay", "o", "--plugin", "race").stdout

    assert cli("report", "o", "--plugin", "race", "--out", "named").exit_code == 0
    assert Path("named/figures/game-seats.png").exists()
    assert any("A seat loses" in text for text in balance.load("o", plugins=["race"]).findings)

    Path("race/__init__.py").write_text("open('ran', 'w')")
    python("-m", "balance", "report", "o", cwd=Path.cwd())
    assert not Path("ran").exists()
    assert "add --plugin race to balance report" in Path("o/report.md").read_text("utf-8")


def test_an_edit_to_any_of_its_files_takes_effect(cli):
    write_pig_folder(target=20)
    assert balance.run("race", games=50, out="race/results", report=False).seats.score.max() < 60
    Path("race/.notes").write_text("Hidden files and results are not the plugin's.")
    assert balance.run("race", games=60, out="race/results", report=False).complete
    Path("race/data/unread.txt").write_text("Any other file could be read.")
    with pytest.raises(balance.InputError, match="the plugin's folder has changed"):
        balance.run("race", games=60, out="race/results")
    write_pig_folder(target=200)
    assert balance.run("race", games=50).seats.score.max() >= 200


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("rules.py", "state.busts[seat] +=", "state.bust[seat] +=", "has no field 'bust'"),
        ("rules.py", "state.busts[seat] +=", "state.busts[seat + 9] +=", "IndexError"),
        ("rules.py", "MOST_PLAYERS = 4", "MOST_PLAYERS = = 4", "SyntaxError"),
        ("__init__.py", ".rules", ".rule", "ModuleNotFoundError"),
    ],
)
def test_a_mistake_is_named_in_the_users_file(cli, file, old, new, message):
    write_pig_folder()
    line = Path("race", file).read_text().partition(old)[0].count("\n") + 1
    edit(Path("race", file), old, new)
    result = cli("run", "race", "--quiet")
    assert result.exit_code == 2
    assert f"{Path('race', file)}, line {line}: " in result.stderr
    assert message in result.stderr


def test_a_mistake_in_its_pictures_costs_only_them(cli):
    write_pig_folder()
    edit("race/pictures.py", "busts.estimate", "busts.guess")
    assert cli("run", "race", "--games", 50, "--out", "o").exit_code == 0
    assert "pictures.py, line 6: AttributeError" in Path("o/report.md").read_text("utf-8")
    assert json.loads(Path("o/findings.json").read_bytes())["findings"]


def test_init_copies_it_and_a_bare_folder_is_refused(cli):
    write_pig_folder()
    assert cli("init", "race", "new").exit_code == 0
    assert Path("new/race/data/target.txt").read_text() == "50"
    assert cli("run", "new/study.toml", "--games", 5, "--no-report").exit_code == 0
    assert "without __init__.py" in cli("run", "oregon", "--plugin", "race/data").stderr


def test_a_function_imports_its_own_plugins_neighbour_as_it_is_now(tmp_path):
    source = (
        "from dataclasses import replace\nfrom balance.games import find_game\n"
        "def more():\n    from tweaks.deep import MORE\n    return MORE\n"
        "GAME = replace(find_game('duel'), name='mine', complete=more)\n"
    )

    def more(folder, value=None):
        if value:
            (tmp_path / folder / "tweaks").mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / "tweaks/deep.py").write_text(f"MORE = {value}")
            (tmp_path / folder / "game.py").write_text(source)
        return game_with("mine", [read_plugin(tmp_path / folder / "game.py")]).complete()

    assert [more("a", 1), more("b", 2), more("a"), more("a", 3), more("b")] == [1, 2, 1, 3, 2]
    assert not list(tmp_path.rglob("*.pyc"))
