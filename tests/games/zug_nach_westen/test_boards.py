"""Boards, river courses, tile mixes and their files."""

from itertools import pairwise, product

import pytest

from balance.errors import InputError
from balance.games.zug_nach_westen import GAME
from balance.games.zug_nach_westen import records as r
from balance.games.zug_nach_westen.boards import distance, same_box, same_width, step
from balance.games.zug_nach_westen.laying import legal_rotations
from balance.games.zug_nach_westen.rules import lay_river
from tests.helpers import new_match

LENGTHS = range(4, 15)


def prepared(**settings):
    return GAME.prepare(GAME.parameters.resolve(settings), 2)


def with_file(folder, text, **settings):
    (folder / "mix.csv").write_text(text, encoding="utf-8")
    return prepared(tiles=folder / "mix.csv", **settings)


def counts(setup):
    return {p["name"]: p["count"] for p in setup.facts["patterns"][r.FIRST_LAND :]}


def test_the_two_readings_of_a_longer_river():
    assert [same_box(n, 86).race for n in LENGTHS] == [23, 19, 16, 14, 12, 11, 10, 9, 9, 8, 8]
    assert {same_box(n, 86).land_tiles for n in LENGTHS} == {86}
    assert {same_width(n, 12).race for n in LENGTHS} == {12}
    assert [same_width(n, 12).has_all_rays for n in LENGTHS] == [n >= 7 for n in LENGTHS]
    assert same_box(8, 86) == same_width(8, 12)


def test_each_legal_course_has_one_number():
    match, board = new_match(GAME, 2), same_width(8, 12)
    legal = set()
    for source, bends in product(board.places[:12], product((4, 5), repeat=7)):
        course = [source]
        for edge in bends:
            course.append(step(course[-1], edge))
        clear = min(distance(a, b) for a in course for b in (board.chicago, board.kansas_city))
        if clear >= 4 and all(step(a, edge) in board.cell for a in course for edge in (0, 3)):
            legal.add(tuple(board.cell[place] for place in course))
    laid = []
    for number in range(board.course_count):
        lay_river(match.state, match.rules, number)
        laid.append(tuple(match.state.river[:8]))
    assert sorted(laid) == sorted(legal)
    assert len(laid) == 576


@pytest.mark.parametrize(("reading", "length"), list(product(["same-width", "same-box"], LENGTHS)))
def test_every_deal_is_a_legal_board(reading, length):
    for deal in range(2):
        match = new_match(GAME, 2, deal, board=reading, river_length=length)
        state, rules, places = match.state, match.rules, match.setup.facts["places"]
        river = state.river[:length]
        assert GAME.audit(state, rules) == 0
        assert all(distance(places[a], places[b]) == 1 for a, b in pairwise(river))
        assert min(min(rules.to_goal[cell], rules.from_start[cell]) for cell in river) >= 4
        assert places[rules.chicago][1] == max(along for _, along in places)
        assert places[rules.kansas_city][1] == min(along for _, along in places)
        assert all(r.neighbour(rules, rules.kansas_city, e) != r.OUTSIDE for e in (5, 0, 1))
        assert sum(state.reserve[: r.FIRST_LAND]) == 2
        assert sum(state.reserve[r.FIRST_LAND :]) == 4
        for cell, pattern in product(river, range(r.WATER, r.FIRST_LAND)):
            assert legal_rotations(state, rules, cell, pattern)


def test_landings_agree_with_walking_step_by_step():
    board = same_box(11, 86)
    for start in board.places[::5]:
        walks = [(start, heading, False) for heading in range(6)]
        for roll in range(1, 7):
            walks = [(step(at, way), way, bent) for at, way, bent in walks]
            walks = [walk for walk in walks if walk[0] in board.cell]
            assert board.landings(start, roll) == sorted({board.cell[at] for at, *_ in walks})
            walks += [
                (at, (way + bend) % 6, True)
                for at, way, bent in walks
                for bend in (1, 2, 4, 5)
                if not bent
            ]


def test_the_box():
    setup = prepared()
    assert list(setup.facts["groups"].values()) == [15, 33, 26, 10, 3, 3]
    assert len(counts(setup)) == 30
    assert list(setup.rules.box[r.WATER : r.FIRST_LAND]) == [6, 2, 1, 1]
    assert [text[:32] for text in setup.notices] == ["The tiles are our reconstruction"]


def test_a_mix_is_scaled_to_the_board():
    more = prepared(**{"tile_groups.switch": 50})
    assert (more.facts["groups"]["switch"], sum(counts(more).values())) == (42, 90)
    assert sum(counts(prepared(river_length=12)).values()) == 12 * 12 - 12 - 2 + 4


def test_a_file_may_rotate_repeat_and_reorder_patterns(tmp_path):
    setup = with_file(tmp_path, "Count;Pattern\n1;Turntable\n2;3\n2;1-4\n4;35 03\n")
    assert counts(setup) == {"03": 40, "02 03": 40, "turntable": 10}
    assert setup.facts["groups"]["switch"] == 40


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("07,5", "row 2: track '07' uses edge 7"),
        ("33,5", "two different edges"),
        ("03 30,5", "twice"),
        ("134,5", "not a track"),
        ("turntabel,5", "Did you mean 'turntable'"),
        ("03,-1", "must be 0 to"),
        ("03,0", "no tiles"),
        ("", "no tiles"),
        ("03,1,swich", "Did you mean 'switch'"),
        ("03,1,single\n14,1,double", "already in the group 'single'"),
    ],
)
def test_a_bad_file_is_refused(rows, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        with_file(tmp_path, f"pattern,count,group\n{rows}\n")


def test_a_group_that_the_file_lacks_cannot_be_set(tmp_path):
    with pytest.raises(InputError, match="has no such tiles"):
        with_file(tmp_path, "pattern,count\n03,5\n", **{"tile_groups.switch": 4})


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"columns": 7}, "no legal river"),
        ({"board": "same-box", "land_tiles": 40}, "no legal river"),
        ({"river_length": 4, "straight_bridges": 5}, "room for 6"),
        ({f"tile_groups.{group}": 0 for group in prepared().facts["groups"]}, "no tiles"),
    ],
)
def test_impossible_rules_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        prepared(**settings)


def test_a_parameter_of_the_other_reading_gets_a_notice():
    assert "columns has no effect" in prepared(board="same-box", columns=10).notices[1]
