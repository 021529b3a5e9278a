"""The planner's maps and card arithmetic, against slow and obvious twins."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from balance.engine import NOTHING, detail_of, kind_of
from balance.games.oregon import GAME
from balance.games.oregon.bots import hand, maps, shortlist
from balance.games.oregon.bots.mind import PlannerMind
from balance.games.oregon.bots.values import map_worths
from balance.games.oregon.records import (
    CHURCH,
    FARMER,
    OFF_BOARD,
    POST,
    SCORED,
    SIDES,
    SYMBOL_SETS,
    SYMBOLS,
)
from tests.games.oregon.positions import buildings, farmers, position, stream
from tests.helpers import new_match, own_record, play


def around(rules, cell, count=None):
    return [other for other in rules.neighbors[cell][:count] if other != OFF_BOARD]


def record(match, **weights):
    return own_record(GAME, GAME.player("planner", weights=weights), match.rules)


@pytest.mark.parametrize("group_size", [3, 5])
def test_offers_and_links_are_what_a_look_around_finds(group_size):
    settings = {"group_size": group_size, "church_cap": 5}
    state = play(GAME, ["settler", "builder", "planner"], 1, **settings).work.state
    rules, seen = new_match(GAME, 3, **settings).rules, set()
    for cell in range(rules.cells):
        sites = [site for site in around(rules, cell) if state.building[site] != NOTHING]
        churches = [site for site in sites if state.building[site] == CHURCH]
        offer = sum(rules.points[state.building[site]] for site in sites)
        assert state.offer[cell] == offer + sum(min(state.crowd[site] + 1, 5) for site in churches)
        if not state.open_to[cell]:
            continue
        groups = [{side} for side in around(rules, cell, SIDES) if state.farmer[side] == 0]
        for group, _ in product(groups, range(rules.farmers)):
            sides = {side for member in group for side in around(rules, member, SIDES)}
            group |= {side for side in sides if state.farmer[side] == 0}
        has_scored = any(len(group) >= group_size for group in groups)
        assert state.links[0, cell] == (SCORED if has_scored else len(set().union(*groups)))
        seen.add(state.links[0, cell])
    assert len(seen) >= 3


@pytest.mark.parametrize("settings", [{}, GAME.extremes[1], GAME.extremes[2]])
def test_sums_and_maxima_over_neighbours_stop_at_the_edges(settings):
    rules, values = new_match(GAME, 2, **settings).rules, PlannerMind().hope
    cells = values[maps.MARGIN :]
    cells[: rules.cells] = np.random.default_rng(1).integers(1, 999, rules.cells)
    for cell in range(rules.cells):
        found = [cells[other] for other in around(rules, cell)]
        assert maps.sum_around(values, rules, cell, maps.stride(rules)) == sum(found)
        assert maps.most_around(values, rules, cell, maps.stride(rules)) == max(found)


@pytest.mark.parametrize("end", ["low", "default", "high"])
@pytest.mark.parametrize("settings", [{}, {"points.post": 100, "group_points": 100}])
def test_values_stay_within_their_bound(end, settings):
    match, mind = position(**settings), PlannerMind()
    buildings(match, post="A4 B4 C4 A5 C5 A6 B6 C6")
    farmers(match, 1, "E7 F7 G7 E8 G8 E9 F9 G9")
    farmers(match, 0, "I2 J2 K2 I3 K3 I4 J4 K4")
    match.state.building_hand[0] = [building in (POST, CHURCH) for building in range(7)]
    declared = GAME.strategies["planner"].declared
    bot = record(match, **{name: getattr(spec, end) for name, spec in declared.items()})
    with np.errstate(over="raise"):
        map_worths(match.state, match.rules, bot, mind)
    worths = np.asarray(mind.worth, int)
    assert maps.MOST_VALUE / 20 < abs(worths[worths != maps.NO_VALUE]).max() < maps.MOST_VALUE


def test_entries_come_best_first_and_equals_by_lot():
    match, mind, winners = position(board=GAME.extremes[1]["board"]), PlannerMind(), Counter()
    bot, rules = record(match), match.rules
    mind.value[:] = maps.NO_VALUE
    mind.value[[3, 4, 5, 20, 9, 0]] = [7, 7, 7, 7, 0, -30]
    for number in range(400):
        with np.errstate(over="ignore"):
            lots = shortlist.draw_lots(stream(number))
            entries = [shortlist.enter(rules, bot, mind, 0, lots)]
        winners[shortlist.cell_of(entries[0], lots)] += 1
    assert sorted(winners) == [3, 4, 5, 20]
    assert min(winners.values()) > 75
    for _ in range(6):
        entries.append(shortlist.next_best(rules, mind, 0, entries[-1]))
    assert list(map(shortlist.value_of, entries)) == [7, 7, 7, 7, 0, -30, maps.NO_VALUE]
    assert [shortlist.cell_of(entry, lots) for entry in entries[4:6]] == [9, 0]


@pytest.mark.parametrize("held", [(1, 1, 1, 0, 0), (0, 2, 0, 0, 1), (0, 0, 4, 1, 0)])
@pytest.mark.parametrize("joker", [False, True])
def test_ways_to_pay_are_the_legal_plays_and_leave_the_right_hand(held, joker):
    match, legal = position(board=GAME.extremes[1]["board"]), {}
    match.state.landscape_hand[0], match.state.building_hand[0] = held, np.arange(7) == POST
    match.state.joker_played = joker
    state, cards = match.state.copy(), hand.hand_of(match.state)
    for move in match.legal_moves():
        match.state = state.copy()
        match.play(move)
        for place in match.legal_moves():
            key = NOTHING if kind_of(move) == FARMER else POST, detail_of(place)
            left = hand.hand_of(match.state)
            legal.setdefault(key, set()).add((detail_of(move) % SYMBOL_SETS, left))
    assert len(legal) > SYMBOLS
    for (piece, cell), plays in legal.items():
        first, second, takes_joker = hand.ways_to_pay(state, match.rules, cards, piece, cell)
        ways = {first, second or first}
        assert {(hand.symbols_in(way), hand.without(cards, way)) for way in ways} == plays
        assert takes_joker == joker
