"""Targets on a change from the baseline, such as "shorter, but no less fair"."""

from pathlib import Path

import pytest

import balance

# A head start of 1 counts for more in a short game.
STUDY = {"players": 2, "games": 8000, "rules": {"length": 10, "head_start": [1, 0]}}
SHORTER = {"rounds": {"change": "lower"}, "seat_gap": {"change": "no higher", "by": 0.05}}


def verdicts(results, goal):
    rows = results.options.query("goal == @goal and skill == 'regular'")
    return list(rows.drop_duplicates("variant").verdict)


def test_the_shortest_variant_that_is_no_less_fair_is_suggested(dice):
    variants = {f"{n} rounds": {"length": n} for n in (9, 8, 1, 12)}
    results = balance.run(dice, **STUDY, targets=SHORTER, variants=variants)
    assert verdicts(results, "rounds_change") == ["missed", "met", "met", "met", "missed"]
    assert verdicts(results, "seat_gap_change") == ["met", "met", "met", "missed", "met"]
    assert results.decision.suggested == "8 rounds"


def test_a_gap_that_is_too_wide_already_may_grow_by_what_the_target_allows(dice):
    targets = SHORTER | {"seat_gap": {"change": "no higher", "by": 0.15}}
    study = STUDY | {"component_tolerance": 1, "variants": {"short": {"length": 3}}}
    decision = balance.run(dice, **study, targets=targets).decision
    assert decision.suggested == "short"
    assert "seat_gap" in [cost.metric for cost in decision.costs]


@pytest.mark.parametrize(
    ("wish", "met"),
    [
        ({"change": "lower", "by": 2}, [3]),
        ({"change": "higher"}, [6, 7]),
        ({"change": "no lower"}, [5, 6, 7]),
        ({"change": "no lower", "by": 1}, [5, 4, 6, 7]),
        ({"change": "no higher", "by": 1}, [5, 3, 4, 6]),
    ],
)
def test_check_judges_each_kind_of_change(dice, wish, met):
    lengths = {"baseline": 5} | {f"{n} rounds": n for n in (3, 4, 6, 7)}
    variants = {name: {"length": n} for name, n in lengths.items() if name != "baseline"}
    study = {"games": 100, "rules": {"length": 5}, "variants": variants}
    table = balance.check(dice, **study, targets={"rounds": wish})
    assert [lengths[name] for name in table[table.verdict == "met"].variant] == met


@pytest.mark.parametrize(("length", "status"), [(4, 0), (6, 1)])
def test_the_exit_status_of_check_follows_the_variant(dice, cli, length, status):
    Path("s.toml").write_text(
        'game = "dice"\ngames = 100\nrules.length = 5\n'
        f'targets.rounds.change = "lower"\nvariants.new.length = {length}'
    )
    assert cli("check", "s.toml", "--no-report").exit_code == status


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('rounds = { change = "lowr" }', "unknown change 'lowr'. Did you mean 'lower'?"),
        ("rounds = { change = 2 }", "unknown change"),
        ('rounds = { change = ["lower"] }', "unknown change"),
        ("rounds = { by = 2 }", "needs min, max, or a change"),
        ('rounds = { change = "lower", by = -1 }', "by must not be negative"),
        ('rounds = { change = "lower", by = "2" }', "by must be a number"),
        ('rounds = { change = "lower", by = inf }', "by must be finite"),
        ('seat_gap = { change = "no higher", by = 2 }', "is a share"),
        ('"rounds.p90" = { change = "lower" }', "a quantile has no paired change"),
        ('minutes = { change = "lower" }', "needs minutes_per_turn"),
    ],
)
def test_refusals(dice, cli, text, message):
    Path("s.toml").write_text(f'game = "dice"\n[targets]\n{text}')
    result = cli("check", "s.toml")
    assert (result.exit_code, Path("reports").exists()) == (2, False)
    assert message in result.stderr
