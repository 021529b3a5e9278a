"""Bad input gets one message and exit status 2, before any game is played."""

from pathlib import Path

import pytest

from balance.engine.playing.simulator import Simulator
from tests.helpers import python

TTR = "ticket-to-ride"


@pytest.fixture
def refusal(cli, monkeypatch):
    def refuse(*words):
        monkeypatch.setattr(Simulator, "compile", lambda *_: pytest.fail("it began to play"))
        result = cli(*words)
        assert (result.exit_code, result.stdout) == (2, "")
        assert len(result.stderr.splitlines()) == 1
        assert not Path("reports").exists()
        return result.stderr

    return refuse


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run ticket-to-rid", "unknown game 'ticket-to-rid'. Did you mean 'ticket-to-ride'?"),
        ("describe chess", "unknown game 'chess'"),
        ("rnu x", "unknown command 'rnu'. Did you mean 'run'?"),
        ("run missing.toml", "there is no file missing.toml"),
        ("run .", "is a folder"),
        ("report nowhere", "nowhere holds no results"),
        (f"run {TTR} --bots planer", "unknown bot 'planer'. Did you mean 'planner'?"),
        (f"run {TTR} --players 6", "takes 2 to 5 players, not 6"),
        (f"run {TTR} --players two", 'players: must be a whole number, not "two"'),
        (f"run {TTR} --games 0", "games: 0 is out of range"),
        (f"run {TTR} --games 1.5", "games: must be a whole number"),
        (f"run {TTR} --games 1e12", "games: 1000000000000.0 is out of range"),
        (f"run {TTR} --seed -1", "seed: -1 is out of range"),
        (f"run {TTR} --jobs 0", "jobs: 0 is out of range"),
        (f"run {TTR} --gmes 3", "--games"),
        (f"run {TTR} --set trans=3", "unknown parameter 'trans'. Did you mean 'trains'?"),
        (f"run {TTR} --set trains", "--set takes NAME=VALUE"),
        (f"run {TTR} --set trains=0", "trains: 0 is out of range (1 to 250)"),
        (f"run {TTR} --set trains=nan", "trains: nan is out of range"),
        (f"run {TTR} --set trains=true", "trains: true is not allowed"),
        (f"run {TTR} --set trains=4.5", "trains: must be a whole number, not 4.5"),
        (f"run {TTR} --set trains=4,5", "trains: must be a whole number, not [4, 5]"),
        (f"run {TTR} --set trains=4 --set trains=5", "names 'trains' twice"),
        (f"run {TTR} --set trains=2", "end_trains (2) must be below trains (2)"),
        (f"run {TTR} --set extra_cards=0,99", "extra_cards: 99 is out of range"),
        (f"run {TTR} --set locomotive_rule=sumary", "Did you mean 'summary'?"),
        (f"run {TTR} --set routes=no.csv", "routes: there is no file no.csv"),
        (f"run {TTR} --sweep start_cards=4,30", "start_cards=30 with 4 players: the deal"),
        (f"run {TTR} --sweep trains=9..5", "not a rising range"),
        (f"run {TTR} --sweep trains=9,9", "trains=9 is listed twice"),
        (f"run {TTR} --sweep extra_cards=0,1", "a list of lists"),
        (f"run {TTR} --sweep trains=3..250 --sweep locomotives=0..99", "the limit is 2,000"),
        (f"run {TTR} --games 1e9 --sweep trains=30..45", "the limit is 10,000,000,000"),
        (f"run {TTR} --out /dev/null/results", "cannot write to /dev/null/results"),
    ],
)
def test_flags(refusal, words, message):
    assert message in refusal(*words.split())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("games = ", "not valid TOML: Invalid value (at line 2"),
        pytest.param("x = " + "[" * 5000, "nested more than 20 deep", id="deep lists"),
        pytest.param("rules" + ".a" * 5000 + " = 1", "nested more than 20 deep", id="deep keys"),
        pytest.param("seed = " + "9" * 5000, "more than 19 digits", id="long number"),
        pytest.param("seed = 0x" + "f" * 5000, "more than 19 digits", id="long hex number"),
        ('[rules]\nroutes = "C:\\maps\\my.csv"', "Write a path with / instead of"),
        ("gmaes = 3", "unknown key 'gmaes'. Did you mean 'games'?"),
        ("players = []", "players: the list is empty"),
        ("rules = 3", "rules: must be a table, not 3"),
        ("[rules]\ntrians = 3", "rules: unknown parameter 'trians'"),
        ("[rules]\ngames = 3", "rules: games is a key of the study, not a rule"),
        ("[rules.players.9]\ntrains = 3", "rules: players.9: Ticket to Ride takes 2 to 5"),
        ("[rules.players.2]\ntrians = 3", "players.2: unknown parameter 'trians'"),
        ("[variants.a]\ntrains = 999", "variants.a: trains: 999 is out of range"),
        ("[variants.baseline]", "other than 'baseline'"),
        ("[sweep]\ntrains = []", "needs a list of at least one value"),
        ("[bot.a]\nbase = 'gredy'", "bot.a: unknown bot 'gredy'. Did you mean 'greedy'?"),
        ("[bot.a]\nnoise = 2", "bot.a: noise: 2 is out of range (0 to 1)"),
        ("[bot.a]\nnoize = 0", "unknown weight 'noize'. Did you mean 'noise'?"),
        ("[bot.a]\nbanned = ['draw-ticket']", "Did you mean 'draw-tickets'?"),
        ("[targets]\nround = { max = 3 }", "targets: unknown measure 'round'"),
        ("[targets]\n'end.train' = { max = 1 }", "Did you mean 'end.trains'?"),
        ("[targets]\nrounds = 3", "needs limits"),
        ("[targets]\nrounds = { min = 3, max = 2 }", "min is above max"),
        ("[targets]\nseat_gap = { max = 4 }", "4% is 0.04"),
    ],
)
def test_study_files(refusal, text, message):
    Path("s.toml").write_text(f'game = "{TTR}"\n{text}\n')
    said = refusal("run", "s.toml")
    assert said.startswith("Error: s.toml: ")
    assert message in said


def test_too_many_variants_are_refused_before_any_is_read(refusal):
    variants = "".join(f"[variants.v{number}]\ntrians = 3\n" for number in range(3000))
    Path("s.toml").write_text(f'game = "{TTR}"\n{variants}')
    assert "3,001 cells, and the limit is 2,000" in refusal("run", "s.toml")


def test_a_study_needs_its_game(refusal):
    Path("s.toml").write_text("games = 3")
    assert "s.toml: game: this key is required" in refusal("run", "s.toml")


def test_help_imports_no_heavy_library():
    imported = python("-X", "importtime", "-m", "balance", "--help").stderr
    modules = {line.split("|")[-1].strip() for line in imported.splitlines()}
    assert "click" in modules
    assert not modules & {"numba", "numpy", "pandas", "matplotlib", "pyarrow", "pydantic", "rich"}
