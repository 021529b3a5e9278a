"""No test here depends on how long anything takes: clocks are faked, or figures are given."""

import json
from pathlib import Path

import numpy as np
import pytest

from balance.benchmarking import editing, gate, speed
from balance.benchmarking.calibration import STEPS, calibration_loop
from balance.benchmarking.figures import (
    CALIBRATED,
    PER_GAME,
    Measurement,
    as_json,
    median_interval,
    merged,
)
from balance.benchmarking.startup import startup_costs
from balance.benchmarking.tables import figure_sections
from balance.benchmarking.work import checksum, chosen_work
from balance.engine.compiler.cache import KERNELS_ELSEWHERE, cache_folder
from balance.games import find_game, game_names, template_names
from balance.runs.progress import Progress
from balance.starters import init
from balance.study import load_study
from tests.helpers import ROOT

NAME = "dice, 4 players, planner, 1 thread: calibrated"


def figure(value, spread=1.0, proof="c0ffee", name=NAME):
    return Measurement(name, CALIBRATED, value, spread, {"checksum": proof})


def store(file, *figures, encoding="utf-8"):
    Path(file).write_text(as_json(figures), encoding)


def test_the_calibration_loop_never_changes():
    assert (STEPS, calibration_loop()) == (100_000, 83_221_259)


@pytest.mark.parametrize("count", [6, 9, 31])
def test_the_interval_covers_a_skewed_median(count):
    draws = np.random.default_rng(count).lognormal(0, 1, (2000, count))
    covered = np.mean([low < 1 < high for low, high in map(median_interval, draws)])
    assert 0.945 < covered < 0.985


@pytest.mark.parametrize(("factor", "outcome"), [(1.0, "within"), (1.3, "slower")])
def test_the_gate_sees_through_noise_and_an_outlier(factor, outcome):
    rng = np.random.default_rng(1)

    def timed(scale):
        samples = scale * rng.lognormal(0, 0.03, 9)
        return [Measurement.of(NAME, CALIBRATED, [2 * samples[0], *samples[1:]], {"checksum": "1"})]

    found = [gate.overall(gate.changes(timed(1), timed(factor), 0.15)) for _ in range(300)]
    assert set(found) <= {outcome, "undecided"}
    assert found.count(outcome) > 280


def test_figures_follow_from_the_clock(dice, monkeypatch):
    """A calibration takes 0.01 s here, and the work 0.2 s on one thread and 0.25 s on two."""

    def timed(pool, tasks):
        for task in tasks:
            task()
        return 0.01 if tasks[0] is calibration_loop else {1: 0.2, 2: 0.25}[len(tasks)]

    monkeypatch.setattr(speed, "_timed", timed)
    figures = speed.speeds(chosen_work([dice], ["planner"], None, []), 2, range(2, 9), Progress())
    assert {f.name.removeprefix("dice, 4 players, planner, "): f.value for f in figures} == (
        pytest.approx(
            {
                "1 thread: game": 200,
                "1 thread: decision": 50_000,
                "1 thread: calibrated": 2000,
                "2 threads: game": 125,
                "2 threads: decision": 31_250,
                "2 threads: calibrated": 2500,
            }
        )
    )
    assert (figures[3].details["games/s"], figures[3].details["decisions/s"]) == ("8000", "32000")


@pytest.mark.parametrize(("noise", "samples"), [(0.001, 9), (0.5, 20)])
def test_only_unsteady_work_gets_more_samples(dice, monkeypatch, noise, samples):
    rng = np.random.default_rng(1)

    def timed(pool, tasks):
        tasks[0]()
        return 0.01 if tasks[0] is calibration_loop else rng.lognormal(0, noise)

    monkeypatch.setattr(speed, "_timed", timed)
    figures = speed.speeds(chosen_work([dice], ["planner"], None, []), 1, range(9, 20), Progress())
    assert figures[0].details["samples"] == str(samples)


@pytest.mark.parametrize("name", [*game_names(), *template_names()])
def test_the_timed_edit_changes_the_code_of_the_rules(name, tmp_path):
    def rules_code():
        return load_study(tmp_path / "study.toml").simulator.fingerprint()["rules"]

    init(name, tmp_path, (), True, ())
    before = rules_code()
    editing.edit_rules(tmp_path, 1)
    assert rules_code() != before


@pytest.mark.slow
def test_the_waiting_times_of_a_template(monkeypatch):
    """The copy's first run is not timed, so it may take the kernels that other tests have kept."""
    monkeypatch.setenv(KERNELS_ELSEWHERE, str(cache_folder().parent / "kernels"))
    figures = editing.waiting_times(find_game("duel"), "duel", 1, Progress())
    assert [figure.name for figure in figures] == ["duel: run to report", "duel: edit to report"]
    (section,) = figure_sections(figures)
    assert list(section.blocks[0].columns) == ["A copy of", "Run to report", "Edit to report"]


def test_the_checksum_covers_games_seats_and_tallies(dice):
    (work,) = chosen_work([dice], ["planner"], 2, [])
    batch = work.study.simulator.play(work.batch())
    seen = {checksum(batch), checksum(work.study.simulator.play(work.batch()))}
    assert len(seen) == 1
    for cells in (batch.games["first_six"], batch.seats["score"], batch.tallies["opened_with"]):
        cells[-1] += 1
        seen.add(checksum(batch))
    assert len(seen) == 4


def test_the_usual_work_is_every_games_main_bots():
    work = chosen_work([], [], None, [])
    expected = [
        f"{game}, 4 players, {bot}"
        for game in game_names()
        for bot in ("random", "greedy", "planner", "learned", "training")
    ]
    assert [one.name for one in work[: len(expected)]] == expected
    assert {one.study.game.name for one in work[len(expected) :]} == {*template_names(), "market"}
    assert [one.name.split(", ")[-1] for one in work[-3:]] == [
        "random",
        "bare function",
        "investor",
    ]


def test_the_bare_function_does_the_work_of_random_play():
    ours, bare = chosen_work(["python"], ["random"], None, [])
    decisions = []
    for work in (ours, bare):
        sample = work.sample(1, None)
        sample.tasks[0]()
        decisions.append(sample.outcomes().pop()[1])
    assert decisions == [4 * 8 * ours.study.games] * 2


@pytest.mark.slow
def test_a_timed_compile_takes_no_kept_kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("BALANCE_CACHE_DIR", str(tmp_path))
    costs = startup_costs(chosen_work(["duel"], ["random"], None, [])[0], 0, 1, Progress())
    assert "duel: compile" in [cost.name for cost in costs]
    assert [folder.name for folder in tmp_path.iterdir()] == ["loops"]


def test_a_whole_benchmark_in_the_trackers_format(cli):
    result = cli(
        "bench", ROOT / "examples/pig.py", "--quick", "--json", "--jobs", 2, "--bots", "planner"
    )
    entries = {entry["name"]: entry for entry in json.loads(result.stdout)}
    assert {"pig: warm start", "pig, 4 players, planner, 2 threads: decision"} <= entries.keys()
    for entry in entries.values():
        assert entry.keys() - {"range"} == {"name", "unit", "value", "extra"}
        assert entry["value"] > 0
    own = entries["pig, 4 players, planner, 1 thread: game"]
    assert entries["pig: warm start"]["extra"].split("\n")[0] in own["extra"]  # the checksum
    Path("old.json").write_text(result.stdout)
    shown = cli("bench", "--load", "old.json").stdout
    assert all(word in shown for word in ("Games/s", "Decisions/s", "Peak memory", "±"))


@pytest.mark.parametrize(
    ("new", "status", "said"),
    [
        (figure(110), 0, "Nothing takes over 15% longer."),
        (figure(50), 0, "−50.0%"),
        (figure(130), 1, "Slower by over 15%: dice, 4 players, planner, 1 thread."),
        (figure(130, spread=30), 3, "too noisy"),
        (figure(100, spread=None), 3, "too noisy"),
        (figure(115), 3, "too noisy"),
        (figure(200, proof="decade"), 3, "other games were played"),
        (figure(100, name="other: calibrated"), 3, "not judged: other."),
    ],
)
def test_exit_status(cli, new, status, said):
    store("old.json", figure(100), encoding="utf-16")  # as PowerShell redirects it
    store("new.json", new)
    result = cli("bench", "--load", "new.json", "--against", "old.json")
    assert (result.exit_code, said in result.stdout) == (status, True)
    result = cli("bench", "--load", "new.json", "--against", "old.json", "--json")
    assert (result.exit_code, json.loads(result.stdout)) == (status, [new.as_json()])


def test_a_sure_slowdown_counts_before_a_doubt_and_the_limit_can_be_set(cli):
    store("old.json", figure(100), figure(100, name="other: calibrated"))
    store("new.json", figure(130), figure(100, 25, name="other: calibrated"))
    flags = ("bench", "--load", "new.json", "--against", "old.json")
    assert [cli(*flags, "--max-slowdown", most).exit_code for most in (0.15, 0.4)] == [1, 0]


def test_merged_runs_keep_every_checksum():
    (one,) = merged([[figure(100)], [figure(104)], [figure(110, proof="decade")]])
    assert (one.value, one.spread, one.checksum) == (104, 6, "c0ffee/decade")


def test_a_history_grows_and_is_drawn(cli):
    pictures = set()
    for label, value in (("$v1^$", 100), ("v2", 80)):
        store("new.json", figure(value, proof=label))
        cli("bench", "--load", "new.json", "--history", "kept/speed.jsonl", "--label", label)
        pictures.add(Path("kept/speed.png").read_bytes())
    lines = [json.loads(line) for line in Path("kept/speed.jsonl").read_text().splitlines()]
    assert [(e["label"], e["figures"][0]["value"]) for e in lines] == [("$v1^$", 100), ("v2", 80)]
    assert len(pictures) == 2


@pytest.mark.parametrize(
    ("flags", "content", "message"),
    [
        ("orgon", "", "unknown game 'orgon'. Did you mean 'oregon'?"),
        ("--game oregon --bots planer", "", "Did you mean 'planner'?"),
        ("oregon --players 9", "", "takes 2 to 4 players, not 9"),
        ("--jobs 0", "", "jobs: 0 is out of range"),
        ("--max-slowdown 0.1", "", "--max-slowdown needs --against"),
        ("--against f.json --max-slowdown 15", "", "0.15 means 15%"),
        ("--against g.json", "", "there is no file g.json"),
        ("--against f.json", "[\n{]", "f.json: this is not JSON in line 2"),
        ("--against f.json", "{}", "f.json: this is not a list of figures"),
        ("--against f.json", '[{"name": "a", "unit": "s", "value": 0}]', "figure 1: its value"),
        ("--load f.json --quick", "", "--load times nothing"),
        ("--history f.json", "[1]", "f.json, line 1: this is no line of a benchmark's history"),
        ("--history f.json/h.jsonl", "", "cannot read"),
        ("--history f.png", "", "the plot gets that name"),
    ],
)
def test_bad_input_is_refused_before_any_timing(cli, flags, content, message):
    Path("f.json").write_text(content)
    result = cli("bench", *flags.split())
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert (Path("f.json").read_text(), result.stderr.count("\n")) == (content, 1)


@pytest.mark.parametrize(("micros", "outcome"), [(500 * 1.4 * 1.38, "undecided"), (690, "slower")])
def test_shared_cores_are_not_taken_for_slower_threads(micros, outcome):
    def side(micros, steps):
        costs = {"1 thread": (1000, 13_000), "2 threads": (micros, steps)}
        return [
            Measurement(f"race, {threads}: {what}", unit, value, value / 100, {"checksum": "a"})
            for threads, values in costs.items()
            for what, unit, value in zip(
                ("game", "calibrated"), (PER_GAME, CALIBRATED), values, strict=True
            )
        ]

    found = gate.changes(side(500, 13_000), side(micros, 13_000 * 1.38), 0.15)
    assert [change.outcome for change in found] == ["within", outcome]
