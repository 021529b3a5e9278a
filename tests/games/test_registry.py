"""What holds for every game in the registry."""

import re
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest

import balance
from balance.engine.authoring.story import tell
from balance.games import find_game, game_names, template_names
from balance.study import load_study
from tests.helpers import ROOT, new_match, play

each_game = pytest.mark.parametrize("name", game_names())
each_game_and_template = pytest.mark.parametrize("name", [*game_names(), *template_names()])


@each_game_and_template
@pytest.mark.slow
def test_conformance_with_bounds_checks(name, cli):
    result = cli("verify", name, "--deals", 4)
    assert result.exit_code == 0, result.output
    games = int(re.search(r"passed: ([\d,]+) games", result.stdout)[1].replace(",", ""))
    assert games > (100 if name in game_names() else 40)


@each_game_and_template
def test_stored_playthrough(name, request):
    """Random play depends on the rules alone, so this changes only with them or their narration."""
    game = find_game(name)
    bots = ["random"] * min(max(3, game.players[0]), game.players[1])
    moves = play(game, bots, 1, traced=True).moves[:400]
    text = f"Rules version {game.version}\n{tell(new_match(game, len(bots)), moves, bots)}\n"
    stored = Path(__file__).parent / "playthroughs" / f"{name}.txt"
    if request.config.getoption("--update-playthroughs"):
        stored.write_text(text, encoding="utf-8")
    assert text == stored.read_text(encoding="utf-8")


@each_game
def test_a_game_depends_only_on_its_number(name):
    game = find_game(name)
    bots = ["planner", "greedy", "planner"]
    whole, later = play(game, bots, 30), play(game, bots, range(20, 30))
    assert np.array_equal(whole.seats[20:], later.seats)
    assert np.array_equal(whole.games[20:], later.games)
    assert not np.array_equal(whole.seats, play(game, bots, 30, seed=2).seats)


@each_game
@pytest.mark.pixels
@pytest.mark.parametrize(("bots", "games"), [("planner", 60), ("random", 10), ("planner", 1)])
def test_report_and_replay(name, bots, games, tmp_path):
    results = balance.run(name, bots=bots, games=games, out=tmp_path)
    page = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert not {"nan", "nan%", "inf", "None"} & set(
        page.replace("None of", "").replace("(", " ").split()
    )
    assert len(list((tmp_path / "figures").glob("*.png"))) >= 3
    replay = results.replay(games - 1)
    for seat in results.seats.query(f"game == {games - 1}").itertuples():
        assert f"Seat {seat.seat} ({bots}) scores {seat.score}" in str(replay)
    assert replay.picture().startswith(b"\x89PNG")
    if games == 1:
        halfway = len(replay.story.steps) // 2
        assert len({replay.picture(0), replay.picture(halfway), replay.picture()}) == 3


@each_game
def test_described(name, cli):
    game, text = find_game(name), cli("describe", name).stdout
    for word in (*game.parameters.described(), *game.strategies, *game.move_kinds, *game.endings):
        assert word in text
    assert {"random", "greedy", "planner"} <= game.strategies.keys()
    assert name in cli("games").stdout


def described(cli, name, title):
    """Return the second cell of each row of a table that `describe` prints, by the first."""
    lines = cli("describe", name).stdout.partition(f"\n{title} ")[2].partition("─ ")[2]
    rows = takewhile(str.strip, lines.splitlines()[1:])
    return dict(row.split()[:2] for row in rows if not row.startswith("  "))


def test_a_tally_is_described_by_the_singular_of_its_members(cli):
    assert described(cli, "ticket-to-ride-europe", "Measures")["city_station"] == "city"


@each_game
def test_weights_are_described_as_the_bots_own_and_not_as_its_styles(name, cli):
    owners, planner = described(cli, name, "Weights"), find_game(name).strategies["planner"]
    assert {owners[weight] for weight in owners.keys() & planner.declared} == {"all", "planner"}


@pytest.mark.parametrize(("name", "has"), [("ticket-to-ride", 0), ("ticket-to-ride-europe", 1)])
def test_what_the_default_rules_cannot_have_is_left_out_of_the_description(name, has, cli):
    measures = described(cli, name, "Measures")
    assert "route_points" in measures
    assert ("tunnels_tried" in measures, "stations_built" in measures) == (has, has)
    assert ("tunnel_failed" in measures, "city_station" in measures) == (has, has)
    assert ("station_price" in described(cli, name, "Weights")) == has
    moves = cli("describe", name).stdout.partition("Moves that a bot")[2].splitlines()[0]
    assert ("claim" in moves, "build-station" in moves) == (True, has)


@each_game
def test_only_its_folder_and_the_registry_name_a_game(name):
    package, title = name.replace("-", "_"), find_game(name).title
    for file in (ROOT / "balance").rglob("*.py"):
        if (
            not any(part.startswith(package) for part in file.parts)
            and file != ROOT / "balance/games/__init__.py"
        ):
            text = file.read_text(encoding="utf-8")
            assert not any(word in text for word in (name, package, title)), file


@pytest.mark.parametrize("file", sorted((ROOT / "configs").glob("*.toml")), ids=lambda f: f.stem)
def test_shipped_study_is_valid(file):
    study = load_study(file)
    assert study.cells
    assert study.title.endswith("?")
