"""Each experiment, on small games with exact answers."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import balance
from balance import InputError, games
from balance.engine import Game, Match, Strategy, end_game, kernel
from balance.games import find_game, game_names
from balance.sections import ReportTable
from tests import toys
from tests.helpers import new_match


def covers(row, truth):
    return row.low <= truth <= row.high


def only(table, **values):
    (row,) = table[(table[list(values)] == list(values.values())).all(axis=1)].itertuples()
    return row


@kernel
def throw(state, rules, move, luck):
    state.first_roll[state.seat] = move + 1
    state.turns += 1
    if state.seat == 1:
        state.score[0] = (state.first_roll[0] - state.first_roll[1]) % 3 == 1
        state.score[1] = (state.first_roll[1] - state.first_roll[0]) % 3 == 1
        end_game(state, 0)
    state.seat = 1


def always(name, move):
    return Strategy(name, name, kernel(lambda state, rules, bot, mind, whim, moves: move))


HANDS = tuple(always(name, move) for move, name in enumerate(["rock", "paper", "scissors"]))


def test_a_planted_cycle_is_reported(monkeypatch, tmp_path):
    changes = {
        "name": "hands",
        "players": (2, 2),
        "apply": throw,
        "bots": HANDS,
        "default_bot": "rock",
    }
    monkeypatch.setitem(games._PACKAGES, "hands", "hands")
    monkeypatch.setitem(
        sys.modules, "balance.games.hands", SimpleNamespace(GAME=Game(**toys.DICE_GAME | changes))
    )
    matrix, ratings, verdicts = balance.tournament("hands", games=2000, out=tmp_path)
    assert only(matrix, bot="paper", against="rock").estimate == 1
    assert covers(only(matrix, bot="random", against="rock"), 0.5)
    assert ratings.rating.abs().max() < 10
    assert (verdicts.verdict[0], verdicts.cycle[0]) == (
        "none dominates",
        "paper > rock > scissors > paper",
    )
    assert (
        "cycle: paper beats rock, rock beats scissors and scissors beats paper"
        in (tmp_path / "report.md").read_text()
    )


def test_a_tournament_with_a_dominant_bot(dice, tmp_path):
    matrix, ratings, verdicts = balance.tournament(
        dice, players=[2, 3], games=6000, out=tmp_path, report=False
    )
    assert covers(only(matrix, players=2, bot="planner", against="greedy"), 3.5 / 6)
    # Alone against two sure threes, a roll wins with 4 to 6 and shares a 3 three ways.
    assert covers(only(matrix, players=3, match="field", bot="planner", against="greedy"), 10 / 18)
    assert len(matrix) == 6 + 6 + 6
    assert ratings.query("players == 2").bot.tolist() == ["planner", "greedy", "random"]
    assert only(verdicts, players=2).dominant == "planner"
    assert "planner dominates" in balance.load(tmp_path).findings[0]


def test_ratings_have_honest_intervals(dice):
    truth = 200 * np.log10(3.5 / 2.5)
    runs = (
        balance.tournament(dice, players=2, bots=["planner", "greedy"], games=400, seed=s)
        for s in range(25)
    )
    assert sum(covers(only(run.ratings, bot="planner"), truth) for run in runs) >= 21


def test_twins_and_few_games_give_no_winner(dice):
    twins = balance.tournament(
        dice, players=2, bots=["planner", "twin"], bot={"twin": {}}, games=2000
    )
    assert twins.verdicts.verdict[0] == "none dominates"
    assert balance.tournament(dice, players=2, games=4).verdicts.verdict[0] == "undecided"


def test_ablation(dice, tmp_path):
    bans, dealt = balance.ablate(dice, players=2, games=20_000, out=tmp_path, report=False)
    roll = only(bans, move="roll")
    assert covers(roll, 2.5 / 6 - 0.5)  # it adapts by taking three, not at random
    assert roll.verdict == "matters"
    unused = only(bans, move="take-nothing")
    assert (unused.change, unused.low, unused.high, unused.verdict) == (
        0,
        0,
        0,
        "never applied",
    )
    assert dealt.of.tolist() == list("654321")
    assert all(abs(row.effect - (int(row.of) - 3.5) / 6) < 0.015 for row in dealt.itertuples())
    assert "Without “roll” a seat wins less (−8" in balance.load(tmp_path).answer


def test_a_ban_yields_only_when_nothing_else_is_legal(dice):
    def scores(base, banned):
        bots = {"b": {"base": base, "banned": banned}}
        return set(balance.run(dice, bots="b", bot=bots, games=100).seats.score)

    assert scores("random", ["roll"]) == {0, 3}
    assert scores("planner", ["roll", "take-three"]) == {0}
    assert scores("random", list(toys.MOVES)) == set(range(7))


def test_luck_against_skill(dice, tmp_path):
    ladder, variance = balance.luck(
        dice, players=2, games=20_000, budgets=[], out=tmp_path, report=False
    )
    assert only(variance, outcome="win").share == 1  # it always rolls
    assert covers(only(ladder, step="noise=1"), (0.5 + 2.5 / 6) / 3)
    assert ladder.win.is_monotonic_decreasing
    assert "the shuffles and dice decide 100% of who wins" in balance.load(tmp_path).answer
    # At random a score is the roll, 3 or 0, and the deal fixes a third of the roll.
    by_lot = balance.luck(dice, players=2, bots="random", games=40_000, budgets=[]).variance
    assert covers(
        only(by_lot, outcome="score"), (35 / 12 / 9) / ((91 / 6 + 9) / 3 - (6.5 / 3) ** 2)
    )


def test_luck_without_a_bot_says_what_it_cannot_know(dice, tmp_path):
    study = {"players": 2, "bots": "random", "games": 200, "budgets": []}
    assert balance.luck(dice, **study, out=tmp_path, report=False).ladder.empty
    answer = balance.load(tmp_path).answer
    assert answer.startswith("Without a bot that tries to win, these games cannot tell luck from")


def test_a_figure_is_compared_between_player_counts(dice):
    """The best of two dice is 161/36 on average, and the best of four 6797/1296."""
    results = balance.run(dice, players=[2, 4], games=4000, focus=["top_score"], report=False)
    two, four = (only(results.by_players, metric="top_score", players=n) for n in (2, 4))
    assert two.difference_low < 161 / 36 - 6797 / 1296 < two.difference_high
    reach = np.hypot(two.high - two.estimate, four.high - four.estimate)
    assert two.difference_high - two.difference == pytest.approx(reach)
    assert (two.against, four.difference) == (4, 0)
    assert {"seat_gap", "rounds"} < set(results.by_players.metric)
    assert "Player counts" in [section.title for section in results.document.sections]
    assert balance.run(dice, games=10, report=False).by_players.empty


def test_drama_against_its_definitions(dice):
    results = balance.run(dice, players=3, games=300, rules={"length": 7})
    setup = toys.GAME.prepare(toys.GAME.parameters.resolve({"length": 7}), 3)
    led = {stage: [] for stage in range(1, 10)}
    for game in results.games.itertuples():
        match, scores = Match(toys.GAME, setup, 1, game.deal), [np.zeros(3)]
        for _ in range(7):
            match.play(*[toys.ROLL] * 3)
            scores.append(np.array(match.state.score[:3]))
        leaders = [set(np.flatnonzero(row == row.max())) for row in scores]
        sole = [min(seats) for seats in leaders if len(seats) == 1]
        assert game.lead_changes == np.count_nonzero(np.diff(sole))
        assert game.margin == np.diff(np.sort(scores[7]))[-1]
        last = set(np.flatnonzero(scores[3] == scores[3].min()))
        trailing = "from-last" if len(last) == 1 and last <= leaders[7] else "from-behind"
        assert game.comeback == ("none" if leaders[3] & leaders[7] else trailing)
        for stage, wins in led.items():
            if len(seats := leaders[7 * stage // 10]) == 1:
                wins.append((seats <= leaders[7]) / len(leaders[7]))
    for stage in range(2, 10):
        row = only(results.drama, metric="leader_win", of=f"{stage}0%")
        assert (row.estimate, row.n) == (pytest.approx(np.mean(led[stage])), len(led[stage]))
    assert "10%" not in set(results.drama.of)


@pytest.mark.parametrize(("head_start", "runs_away"), [([15, 0], True), ([0], False)])
def test_a_runaway_leader_is_a_finding(dice, head_start, runs_away):
    results = balance.run(
        dice, players=2, games=3000, rules={"length": 10, "head_start": head_start}
    )
    assert any("an early leader runs away" in text for text in results.findings) == runs_away


@pytest.mark.parametrize(
    ("text", "status", "verdict"),
    [
        (
            "games = 20000\n[targets]\nscore = { min = 3, max = 4 }\nseat_gap.max = 0.04",
            0,
            "passed: 2 met",
        ),
        (
            "games = 2000\nrules.head_start = [2, 0]\n[targets]\n"
            "seat_gap.max = 0.04\nrounds.p90.max = 1",
            1,
            "failed: 1 missed and 1 met",
        ),
        ("games = 100", 3, "is undecided: 1 undecided"),
        (
            "games = 20000\nrules = { length = 2, cap = 1 }\n[targets]\nseat_gap.max = 0.5",
            3,
            "over 1% of games are capped",
        ),
        ("games = 2000\n[targets]\n'first_roll.*' = { max = 0.25 }", 0, "passed: 6 met"),
    ],
)
def test_check(dice, cli, text, status, verdict):
    Path("s.toml").write_text(f'game = "dice"\nplayers = 2\n{text}')
    result = cli("check", "s.toml", "--markdown", "summary.md")
    assert result.exit_code == status
    assert verdict in result.stdout
    assert verdict in Path("summary.md").read_text()
    assert Path("summary.md").read_text() == Path("reports/s/check.md").read_text()


def test_seats_are_not_judged_through_unequal_bots(dice, cli):
    words = [
        "check",
        dice,
        "--players",
        2,
        "--bots",
        "planner,random",
        "--games",
        20_000,
        "--no-report",
    ]
    assert "unequal bots hide a seat's effect" in cli(*words).stdout
    fixed = cli(*words, "--fixed-seats")
    assert (fixed.exit_code, "cannot be told from its bot" in fixed.stdout) == (3, True)


def test_drama_answers_its_question(dice, cli):
    said = cli("drama", dice, "--games", 2000, "--set", "length=10", "--no-report").stdout
    assert "Dice?\nGames stay open" in said
    assert "stands best at halfway wins 6" in " ".join(balance.load("reports/dice").findings)


def test_the_games_still_needed_do_decide(dice):
    targets, decided = {"score": {"max": 3.54}}, []
    for seed in range(12):
        first = only(balance.check(dice, games=400, seed=seed, targets=targets), target="score")
        if first.verdict == "undecided" and 0.02 < 3.54 - first.estimate < 0.06:
            again = balance.check(dice, games=400 + first.games_needed, seed=seed, targets=targets)
            decided.append(again.verdict[0] == "met")
    assert len(decided) >= 3
    assert np.mean(decided) >= 0.6


def test_variants_are_ranked_against_the_targets(dice):
    study = {
        "players": 2,
        "games": 20_000,
        "rules": {"head_start": [2, 0]},
        "targets": {"seat_gap": {"max": 0.04}},
        "component_tolerance": 0.9,  # or else the dealt first roll would be a problem too
    }
    results = balance.run(dice, **study, sweep={"head_start": [[1, 0], [0], [4, 0]]})
    assert results.ranking.variant.tolist() == [
        "head_start=[0]",
        "head_start=[1,0]",
        "baseline",
        "head_start=[4,0]",
    ]
    assert "We suggest head start 0: the " in results.answer


def test_precision(dice, tmp_path):
    study = {"players": [2, 4], "precision": 0.01, "out": tmp_path, "report": False}
    results = balance.run(dice, **study)
    wins = results.summary.query("metric == 'seat_win'")
    assert 0.008 < ((wins.high - wins.low) / 2).max() <= 0.01
    assert any("by a pilot of 1,000, ±1 takes" in text for text in results.findings)
    assert len(balance.run(dice, **study).games) == len(results.games)
    for cap in ({"max_games": 1500}, {"games": 1500}):
        capped = balance.run(dice, players=2, precision=0.001, **cap)
        assert len(capped.games) == 1500
        assert "stopped at its cap of 1,500 games" in capped.findings[0]
    unwinnable = balance.run(dice, precision=0.001, rules={"length": 2, "cap": 1})
    assert "The run stopped after its pilot, because no game finished." in unwinnable.findings


def test_robustness(dice):
    """Sixes matter to a bot that rolls, and a head start matters to any."""
    study = {"players": 2, "games": 3000, "rules": {"head_start": [1, 0], "sure_points": 3}}
    study |= {"variants": {"sixes": {"bonus.six": 9}}, "targets": {"score": {"min": 3.8}}}
    results = balance.run(dice, **study, robust=True, report=False)
    table = results.robustness
    assert set(table.bot) == {"greedy", "planner"}
    assert (
        only(table, variant="baseline", finding="the first seat is favoured", bot="greedy").with_all
        == "holds"
    )
    assert only(table, finding="the mean score rises", bot="greedy").status == "fails"
    assert (
        only(table, variant="baseline", finding="the target for score is met", bot="greedy").status
        == "fails"
    )
    assert (
        "That the target for score is met with two players does not hold with greedy."
        in results.findings
    )


@pytest.mark.parametrize(("sure", "status"), [(0, "not counted"), (2, "fails")])
def test_a_bot_that_hardly_ever_wins_casts_no_doubt(dice, sure, status):
    """Against a roll, no points never win, and two points win a quarter of the games."""
    study = {"players": 2, "games": 2000, "rules": {"sure_points": sure}, "robust": True}
    study |= {"bot": {"greedy": {"roll_worth": 0, "banned": ["roll"]}}}
    results = balance.run(dice, **study, targets={"score": {"min": 3}}, report=False)
    row = only(results.robustness, finding="the target for score is met", bot="greedy")
    assert (row.status, row.with_all) == (status, "fails" if sure else "holds")
    assert ("not counted" in set(results.findings_table.verdict)) is (sure == 0)
    (section,) = (s for s in results.document.sections if s.title == "Robustness")
    ((bot, _, _, wins, _),) = section.blocks[-1].rows
    assert (bot, wins.estimate) == ("greedy", pytest.approx(sure / 8, abs=0.03))


def test_compare(dice, cli):
    balance.run(dice, players=[2, 3], games=3000, out="old", report=False)
    balance.run(dice, players=2, games=2000, rules={"bonus.six": 3}, out="new", report=False)
    comparison = balance.compare("old", balance.load("new"))
    assert "bonus.six was 0 and is 3" in set(comparison.differences.difference)
    score, same = (
        only(comparison.changes, metric="score"),
        only(comparison.changes, metric="first_roll", of="6"),
    )
    assert covers(score, 0.5)
    assert (score.paired, score.moved, score.change) == (
        True,
        True,
        pytest.approx(score.new - score.old),
    )
    assert (same.change, same.low, same.high) == (0, 0, 0)
    text = cli("compare", "old", "new").stdout
    assert text.index("the player counts were 2 and 3 and are 2") < text.index(
        "the mean score by +0."
    )
    assert Path("reports/old-vs-new/figures/compare-0.png").exists()
    assert len(json.loads(cli("compare", "old", "new", "--json").stdout)) == len(comparison.changes)
    assert "holds a run" in cli("compare", "old", "new", "--out", "new").stderr
    other_deals = balance.compare("old", balance.run(dice, players=2, games=3000, seed=2))
    assert not other_deals.changes.paired.any()
    assert not other_deals.changes.moved.any()
    with pytest.raises(InputError, match="different games"):
        balance.compare("old", balance.run("ticket-to-ride", games=1))


@pytest.mark.parametrize("command", ["tournament", "ablate", "luck", "check"])
@pytest.mark.parametrize(
    "flags",
    ["--games 1 --players 2", "--games 50 --set length=3 --set cap=2", "--games 50 --bots greedy"],
    ids=["one game", "none finished", "all tied"],
)
def test_thin_data_gives_a_truthful_report(dice, cli, command, flags):
    words = [*flags.split(), "--robust", "--out", "o", "--no-report"]
    result = cli(command, dice, "--players", 3, *words)
    assert result.exit_code == (3 if command == "check" else 0)
    document = balance.load("o").document
    blocks = [block for section in document.sections for block in section.blocks]
    rows = [row for block in blocks if isinstance(block, ReportTable) for row in block.text_rows]
    page = " ".join([*document.answer, *document.findings, *map(" ".join, rows)])
    assert not {"nan", "nan%", "inf", "None"} & set(
        (page + result.stdout).replace("None of", "").replace("(", " ").split()
    )
    if "greedy" not in flags:
        assert not any(
            claim in page for claim in ("dominates:", "a cycle:", "runs away", "is outside the tol")
        )


@pytest.mark.parametrize("name", game_names())
def test_every_game_answers(name):
    game, few = find_game(name), {"players": 2, "games": 40}
    kinds = set(game.move_kinds) - set(new_match(game, 2).setup.unused)
    assert set(balance.ablate(name, **few).bans.move) == kinds
    assert set(balance.tournament(name, **few).ratings.bot) == set(game.own_strategies)
    assert balance.luck(name, **few, budgets=[]).ladder.win.iloc[-1] < 0.3
    assert only(balance.drama(name, **few), metric="leader_win", of="90%").estimate > 0.4
