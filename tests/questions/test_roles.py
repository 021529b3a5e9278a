"""Roles, and choices that are made at once."""

from collections import Counter
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest

import balance
from balance import InputError
from balance.engine import ChoosingState, Match, choose
from tests import toys
from tests.helpers import estimate, new_match

SKIRMISH = Path(__file__).with_name("skirmish.py")


def line_ups(roles, players, deals):
    game = replace(toys.GAME, players=(players, players), roles=tuple("abcdefghijkl"[:roles]))
    setup = new_match(game, players).setup
    return [tuple(Match(game, setup, deal=deal).state.role[:players]) for deal in range(deals)]


@pytest.mark.parametrize(("roles", "players"), [(2, 2), (3, 2), (4, 4), (5, 3)])
def test_a_round_of_deals_has_every_line_up_once(roles, players):
    every = list(permutations(range(roles), players))
    assert Counter(line_ups(roles, players, 2 * len(every))) == dict.fromkeys(every, 2)


def test_many_roles_are_even_long_before_a_round_is_over():
    dealt = line_ups(12, 4, 1200)  # of 11,880 line-ups
    for seat in range(4):
        assert set(Counter(roles[seat] for roles in dealt).values()) == {100}
    meetings = Counter(pair for roles in dealt for pair in permutations(roles, 2))
    assert len(meetings) == 12 * 11
    assert max(meetings.values()) < 1.3 * min(meetings.values())


def test_a_planted_strong_role_is_named_and_leaves_the_seats_equal(cli):
    results = balance.run(SKIRMISH, games=30_000, rules={"might": 5}, out="o")
    first = results.document.ranked[0]
    assert "the strongest role is knight" in first.text
    assert (first.verdict, first.facts[0].metric) == ("missed", "role_win")
    seat = estimate(results, "seat_win", "1")
    assert list(results.verdicts.verdict) == ["met"]
    assert seat.high - seat.low < 0.013  # as for 30,000 independent games
    assert Path("o/figures/matchups-0.png").exists()
    role = results.seats.query("game == 7 and seat == 2").role.item()
    assert f"Seat 2: planner, as {role}" in str(results.replay(7))


def test_a_planted_cycle_is_named_and_none_is_found_without_one():
    results = balance.run(SKIRMISH, games=30_000)
    (cycle,) = (finding for finding in results.document.ranked if finding.verdict == "cycle")
    assert [fact.of for fact in cycle.facts] == ["knight v rogue", "rogue v monk", "monk v knight"]
    assert any("no role is shown to be stronger" in text for text in results.findings)
    one, other = (estimate(results, "matchup_win", of) for of in ("knight v monk", "monk v knight"))
    assert one.estimate + other.estimate == pytest.approx(1)
    aimless = balance.run(SKIRMISH, games=30_000, bot={"planner": {"noise": 0.99}})
    assert not any("cycle" in text for text in aimless.findings)


def test_a_study_can_fix_the_roles():
    results = balance.run(SKIRMISH, games=100, rules={"roles": ["monk", "knight"]})
    assert list(results.seats.role) == ["monk", "knight"] * 100
    assert any("the roles keep their seats" in text for text in results.findings)
    for roles, message in ((["monk"], "2 seats need one each"), (["munk", "monk"], "'monk'")):
        with pytest.raises(InputError, match=message):
            balance.run(SKIRMISH, games=1, rules={"roles": roles})


def test_too_few_roles_are_refused():
    with pytest.raises(ValueError, match="enough for a full table"):
        replace(toys.GAME, players=(2, 3), roles=("a", "b"))


def test_seats_that_are_out_do_not_choose():
    state, rules = ChoosingState(), new_match(toys.GAME, 4).rules
    state.out[0] = state.out[2] = state.seat = 1
    assert (choose(state, rules, 7), state.seat) == (False, 3)
    assert (choose(state, rules, 9), state.seat) == (True, 1)
    assert (state.choice[1], state.choice[3], sum(state.has_chosen)) == (7, 9, 0)


def test_search_against_itself_favours_no_seat():
    study = {"bot": {"search": {"budget": 60}}, "rules": {"rounds": 3}}
    first = estimate(balance.run(SKIRMISH, bots="search", games=6000, **study), "seat_win", "1")
    assert abs(first.estimate - 0.5) < first.high - first.low < 0.03


def test_a_bot_that_reads_a_secret_order_is_caught(cli):
    honest = "state.role[state.seat] if uniform"
    Path("cheat.py").write_text(
        SKIRMISH.read_text().replace(honest, "(state.choice[0] + 2) % 3 if uniform")
    )
    assert "it reads something hidden" in cli("run", "cheat.py").stderr
    assert "Skirmish passed" in cli("verify", SKIRMISH, "--deals", 2).stdout
