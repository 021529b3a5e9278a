"""How Oregon's bots choose, and how well they do."""

import numpy as np
import pytest

from balance.engine import WHOLE_WIN, detail_of, kind_of
from balance.games.oregon import GAME
from balance.games.oregon.bots.mind import PlannerMind
from balance.games.oregon.bots.planner import planner
from balance.games.oregon.records import (
    BUILDING,
    EXTRA_TURN,
    FARMER,
    JOKER,
    MOVE_KINDS,
    NEW_HAND,
    PLACE,
    PLACING,
    PLAYING,
)
from tests.games.oregon.positions import (
    buildings,
    cards,
    farmers,
    give,
    place,
    position,
    stream,
)
from tests.helpers import new_match, own_record, play


def choose(match, name="planner", mind=None, whim=0, **weights):
    bot = own_record(GAME, GAME.player(name, weights=weights), match.rules)
    moves = np.zeros(GAME.most_legal_moves, "i4")
    with np.errstate(over="ignore"):
        return planner(match.state, match.rules, bot, mind or PlannerMind(), stream(whim), moves)


def placement(match, name="planner", **options):
    """Play up to the next placement, and name its cell."""
    mind = PlannerMind()
    while kind_of(move := choose(match, name, mind, **options)) != PLACE:
        match.play(move)
    return match.setup.members["cells"][detail_of(move)]


def share_of_wins(bot, others, players, deals=300):
    tables = ([bot if at == seat else others for at in range(players)] for seat in range(players))
    wins = [play(GAME, table, deals).seats["win"][:, seat] for seat, table in enumerate(tables)]
    return np.mean(wins) / WHOLE_WIN


@pytest.mark.parametrize("players", [2, 3, 4])
def test_planners_finish_every_game(players):
    assert play(GAME, ["planner"] * players, 3000).games["finished"].all()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_planner_beats_greedy_and_greedy_beats_random(players):
    assert share_of_wins("planner", "greedy", players) > 1 / players + 0.2
    assert share_of_wins("greedy", "random", players) > 0.95


@pytest.mark.parametrize(
    ("style", "measure"),
    [("miner", "gold_tiles"), ("settler", "groups"), ("builder", "buildings_placed")],
)
def test_a_style_shows(style, measure):
    styled, plain = (
        play(GAME, [bot, "planner", "planner"], 600).seats[measure][:, 0].mean()
        for bot in (style, "planner")
    )
    assert styled > 1.1 * plain


@pytest.mark.parametrize("kind", ["joker", "extra-turn", "building", "farmer"])
def test_a_ban_is_kept_and_hurts(kind):
    banned = GAME.player("planner", banned=[kind])
    moves = play(GAME, [banned] * 2, 1, traced=True).moves
    assert MOVE_KINDS.index(kind) not in map(kind_of, moves)
    assert share_of_wins(banned, "planner", 2) < 0.45


def most_points(match):
    """The best gain of any legal way to place, by trying them all."""
    state, seat, best = match.state, match.state.seat, 0
    for move in match.legal_moves():
        match.state = state.copy()
        with np.errstate(over="ignore"):
            GAME.apply(match.state, match.rules, move, match.luck)
        gain = match.state.points[seat].sum() - state.points[seat].sum()
        best = max(best, gain if kind_of(move) in (PLACE, NEW_HAND) else most_points(match))
    match.state = state
    return best


def test_greedy_finds_the_most_points():
    settings = {"coal": [2], "gold": [4], "tiles_per_value": 100}
    match, best, gains = new_match(GAME, 2, **settings), None, []
    for move in play(GAME, ["greedy"] * 2, 1, traced=True, **settings).moves:
        state, luck = match.state.copy(), match.luck.raw.copy()
        if state.stage == PLAYING and not state.joker_played:
            best = most_points(match)
            match.luck.raw[:] = luck
        match.play(move)
        if state.stage == PLACING:
            gains.append(match.state.points[state.seat].sum() - state.points[state.seat].sum())
            assert gains[-1] == best
    assert len(set(gains)) > 5


def test_equal_cells_are_drawn_by_lot():
    match = position()
    give(match, "wagon eagle eagle post")
    match.play(cards("wagon eagle"))
    chosen = {choose(match, "greedy", whim=whim) for whim in range(12)}
    assert len(chosen) > 4
    assert chosen <= set(match.legal_moves())


def test_the_planner_counts_what_a_building_gives_to_others():
    def site(bot):
        match = position()
        farmers(match, 0, "E7 G7 K1")
        farmers(match, 1, "E8 G8 E9 F9")
        give(match, "eagle post post post")
        match.play(cards("eagle post"))
        return placement(match, bot)

    assert site("greedy") in ("F7", "F8")
    assert site("planner") not in ("F7", "F8")


def test_the_planner_builds_toward_a_group():
    match = position()
    farmers(match, 0, "F8")
    give(match, "buffalo eagle eagle coal")
    match.play(cards("buffalo eagle"))
    assert placement(match, "greedy", pair_appeal=0.5) in ("F7", "E8")


@pytest.mark.parametrize(("active", "cells"), [(False, ("G1", "G2")), (True, ("I1", "I2"))])
def test_the_planner_values_a_marker_that_it_lacks(active, cells):
    match = position()
    buildings(match, store="F1", post="J1")
    give(match, "wagon settler eagle coal")
    match.state.has_joker[0] = active
    match.play(cards("wagon settler"))
    assert placement(match, promise=0, foresight=0) in cells


@pytest.mark.parametrize(("posts", "is_used"), [("E1", False), ("D1 E1 F1", True)])
def test_the_joker_is_saved_for_a_good_cell(posts, is_used):
    match = position(markers=True)
    buildings(match, post=posts)
    give(match, "wagon wagon wagon coal")
    assert (choose(match, promise=0, foresight=0, breadth=0) == JOKER) == is_used
    while match.state.seat == 0:  # looking ahead, it may keep the joker for the extra turn
        match.play(choose(match, promise=0, foresight=0))
    assert match.state.jokers_used[0] == is_used


@pytest.mark.parametrize(("head_start", "piece"), [([9, 0], FARMER), ([0, 9], BUILDING)])
def test_the_planner_ends_the_game_only_when_ahead(head_start, piece):
    match = position(farmers=2, start_points=head_start)
    farmers(match, 0, "E1")
    buildings(match, harbor="C2")
    give(match, "wagon wagon wagon post")
    assert kind_of(choose(match)) == piece


def test_in_the_last_round_any_gain_is_worth_the_extra_turn():
    match = position(markers=True, farmers=1)
    place(match, "E1")
    assert choose(match, extra_least=15) == EXTRA_TURN


def test_a_plan_is_dropped_when_other_cards_were_played():
    match, mind = position(), PlannerMind()
    give(match, "wagon settler eagle post")
    planned = choose(match, mind=mind)
    for other in set(match.legal_moves()) - {planned}:
        twin = position()
        give(twin, "wagon settler eagle post")
        twin.play(other)
        assert choose(twin, mind=mind.copy()) in twin.legal_moves()


def test_a_blank_mind_can_take_over_at_any_decision():
    match = new_match(GAME, 2)
    seen = set()
    for move in play(GAME, ["planner"] * 2, 1, traced=True).moves:
        state = match.state
        kind = state.stage, state.joker_played, state.in_extra_turn, state.played_building < 0
        if kind not in seen:
            seen.add(kind)
            assert choose(match) in match.legal_moves()
        match.play(move)
    assert len(seen) > 10


def test_its_prices_rise_with_the_points_in_play_and_never_fall():
    def price(**rules):
        packed = new_match(GAME, 4, **rules).rules
        return own_record(GAME, GAME.player("planner"), packed).joker_price

    published = GAME.player("planner").weights["joker_price"]
    assert price() == pytest.approx(published)
    assert price(group_points=0) == published
    assert price(group_points=40) > 1.3 * published
