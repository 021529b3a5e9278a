"""Oregon's turn, rule by rule."""

import pytest

from balance.engine import CAPPED, NOBODY
from balance.games.oregon import GAME, records
from balance.games.oregon.records import (
    BUILDING_KEYS,
    DRAW_BUILDING,
    DRAW_LANDSCAPE,
    EXTRA_TURN,
    GOLD,
    JOKER,
    NEW_HAND,
    NO_EXTRA_TURN,
    POST,
)
from tests.games.oregon.positions import (
    at,
    block,
    buildings,
    cards,
    farmers,
    finish_turn,
    give,
    hand,
    open_cells,
    place,
    position,
)
from tests.helpers import new_match

MOUNTAINS = "A1 B1 C1 M1 N1 O1 A2 B2 N2 O2 A3 K3 K4 L4 B8 C8 B9 C9 D9 C10 G10 H10 M10 N10"
SHORE = "C2 D2 E2 F2 C3 F3 C4 F4 C5 D5 F5 K5 L5 M5 N5 K6 N6 O6 K7 O7 K8 L8 M8 N8 O8"


def test_the_deal():
    state = new_match(GAME, 4, start_points=[0, 2]).state
    assert state.landscape_hand.sum(axis=1).tolist() == [3] * 4
    assert state.building_hand.sum(axis=1).tolist() == [1] * 4
    assert (state.landscape_deck.sum(), state.building_deck.sum()) == (38, 17)
    assert state.stack.tolist() == [4] * 7
    assert state.ore_pile.sum(axis=1).tolist() == [21, 21]
    assert state.has_joker.all()
    assert state.has_extra.all()
    assert state.score[:4].tolist() == [0, 2, 2, 2]


def test_start_tiles_differ_and_any_can_come():
    deals = [new_match(GAME, 4, deal).state.start_tile.tolist() for deal in range(80)]
    assert all(len(set(tiles)) == 4 for tiles in deals)
    assert {tiles[0] for tiles in deals} == set(range(7))


@pytest.mark.parametrize(
    ("tile", "sites"),
    [
        ("coal", set(MOUNTAINS.split())),
        ("gold", set(MOUNTAINS.split())),
        ("harbor", set(SHORE.split())),
        (
            "station",
            block("H", range(1, 8)) | block("ABCDEFG", [6]) | block("IJKLMNO", [9]) | {"I7", "I8"},
        ),
    ],
)
def test_a_start_tile_goes_anywhere_on_its_ground(tile, sites):
    assert open_cells(new_match(GAME, 2, start_tiles=[tile] * 2)) == sites


@pytest.mark.parametrize("tile", ["post", "church", "store"])
def test_the_first_round_is_for_start_tiles_alone(tile):
    match = new_match(GAME, 2, start_tiles=[tile] * 2)
    dealt = hand(match)
    assert len(open_cells(match)) == 93
    match.play(at("E8"))
    assert len(open_cells(match)) == 92
    match.play(at("F8"))
    state = match.state
    assert (state.rounds, state.seat, state.stage) == (2, 0, records.PLAYING)
    assert (hand(match), state.stack.tolist()) == (dealt, [4] * 7)


def test_the_plays_of_a_hand():
    match = position()
    give(match, "wagon wagon eagle post")
    plays = "wagon wagon", "wagon eagle", "wagon post", "eagle post"
    assert sorted(match.legal_moves()) == sorted(map(cards, plays))


def test_two_landscapes_name_two_areas():
    match = position()
    give(match, "wagon settler eagle post")
    match.play(cards("wagon eagle"))
    assert open_cells(match) == block("JKL", (1, 2)) | block("ABC", (7, 8))
    assert hand(match) == "settler post"
    assert match.state.landscape_discards.tolist() == [1, 0, 0, 1, 0]


def test_a_farmer_needs_free_land():
    match = position()
    give(match, "settler settler eagle post")
    farmers(match, 1, "G5")
    buildings(match, post="I6")
    match.play(cards("settler settler"))
    assert open_cells(match) == {"H5", "I5", "G6", "H6"}
    assert hand(match) == "eagle post"
    match = position()
    give(match, "buffalo buffalo eagle post")
    match.play(cards("buffalo buffalo"))
    assert open_cells(match) == {"F3", "F4"}


def test_a_full_area_cannot_be_played():
    match = position()
    give(match, "buffalo buffalo buffalo post")
    farmers(match, 1, "F3 F4")
    assert match.legal_moves() == [cards("buffalo post")]


def test_a_building_goes_in_the_row_or_the_column():
    match = position()
    give(match, "wagon buffalo eagle gold")
    farmers(match, 1, "K3")
    match.play(cards("buffalo gold"))
    assert open_cells(match) == {"A3", "K4", "L4", "D9"}
    match.play(at("D9"))
    assert (match.state.stack[GOLD], match.state.building_discards[GOLD]) == (3, 1)


def test_a_harbour_touches_water_if_only_at_a_corner():
    match = position()
    give(match, "wagon buffalo eagle harbor")
    match.play(cards("wagon harbor"))
    assert open_cells(match) == {"C2", "D2", "E2", "F2", "C3", "C4", "C5"}


def test_only_buildings_in_stock():
    match = position()
    give(match, "wagon post church church")
    match.state.stack[POST] = 0
    assert match.legal_moves() == [cards("wagon church")]


def test_the_joker_replaces_one_of_a_farmers_cards():
    match = position(markers=True)
    give(match, "wagon wagon eagle post")
    match.play(JOKER)
    assert sorted(match.legal_moves()) == sorted(map(cards, ("wagon", "eagle", "post")))
    match.play(cards("wagon"))
    assert open_cells(match) == block("ABC", range(1, 11)) | block("DEFGHIJKLMNO", (1, 2))
    assert (hand(match), match.state.has_joker[0]) == ("wagon eagle post", False)


def test_the_joker_builds_anywhere():
    match = position(markers=True)
    give(match, "wagon wagon eagle coal")
    match.play(JOKER, cards("coal"))
    assert open_cells(match) == set(MOUNTAINS.split())
    assert hand(match) == "wagon wagon eagle"


def test_a_joker_regained_serves_in_the_extra_turn():
    match = position(markers=True)
    give(match, "wagon wagon eagle post")
    buildings(match, store="E1")
    match.play(JOKER, cards("wagon"), at("D1"), EXTRA_TURN, JOKER)
    assert match.state.jokers_used[0] == 2
    assert match.state.arose[records.JOKER_TWICE]


def test_the_extra_turn_comes_before_drawing_and_only_once():
    match = position(markers=True, hand_size=6)
    give(match, "wagon wagon wagon wagon eagle post")
    buildings(match, station="H1")
    match.play(cards("wagon wagon"), at("A1"))
    assert match.legal_moves() == [EXTRA_TURN, NO_EXTRA_TURN]
    match.play(EXTRA_TURN)
    assert hand(match) == "wagon wagon eagle post"
    match.play(JOKER, cards("wagon"), at("G1"))
    assert match.state.has_extra[0]
    assert match.legal_moves() == [DRAW_LANDSCAPE, DRAW_BUILDING]


@pytest.mark.parametrize(
    ("flip", "second", "active"), [("before", "G1", 1), ("after", "G1", 0), ("before", "D1", 0)]
)
def test_when_the_extra_turn_marker_is_flipped(flip, second, active):
    match = position(markers=True, extra_turn_flip=flip)
    buildings(match, station="H1")
    place(match, "A1")
    match.play(EXTRA_TURN)
    place(match, second)
    assert match.state.has_extra[0] == active
    assert match.state.arose[records.EXTRA_REGAINED] == (second == "G1")


def test_a_declined_extra_turn_is_kept():
    match = position(markers=True)
    place(match, "A1")
    finish_turn(match)
    assert (match.state.has_extra[0], match.state.extra_turns[0], match.state.seat) == (1, 0, 1)


def test_a_marker_can_be_used_at_once():
    match = position()
    buildings(match, station="H1")
    place(match, "G1")
    assert not match.state.arose[records.FRESH_MARKER]
    match.play(EXTRA_TURN)
    assert match.state.arose[records.FRESH_MARKER]


@pytest.mark.parametrize("joker", [False, True])
def test_an_extra_turn_needs_a_play(joker):
    match = position(markers=True)
    match.state.has_joker[0] = joker
    give(match, "wagon eagle post church")
    match.play(cards("wagon eagle"), at("A7"))
    assert (EXTRA_TURN in match.legal_moves()) == joker


@pytest.mark.parametrize(
    ("held", "played", "kinds"),
    [
        ("wagon eagle eagle post", "wagon post", (2, 1)),
        ("wagon eagle post post", "wagon eagle", (1, 2)),
    ],
)
@pytest.mark.parametrize("choice", [DRAW_LANDSCAPE, DRAW_BUILDING])
def test_a_hand_gets_one_of_each_kind_and_then_a_choice(held, played, kinds, choice):
    match = position()
    state = match.state
    give(match, held)
    match.play(cards(played), at("A7"))
    assert (state.landscape_hand[0].sum(), state.building_hand[0].sum()) == kinds
    match.play(choice)
    assert state.building_hand[0].sum() == kinds[1] + (choice == DRAW_BUILDING)
    assert (len(hand(match).split()), state.seat) == (4, 1)


def test_an_empty_deck_is_rebuilt_from_its_discards():
    match = position()
    match.state.landscape_deck[:] = match.state.building_deck[:] = 0
    give(match, "wagon eagle eagle post")
    match.play(cards("wagon post"), at("A7"))
    assert hand(match) == "wagon eagle eagle post"


def test_useless_building_cards_are_replaced_and_leave_the_game():
    match = position()
    state = match.state
    state.stack[POST], state.empty_stacks = 0, 1
    state.building_deck[:], state.building_discards[GOLD] = [2, 0, 0, 0, 0, 0, 0], 1
    give(match, "wagon eagle eagle post")
    match.play(cards("wagon eagle"), at("A7"))
    assert (state.building_hand[0, GOLD], state.building_hand[0, POST]) == (1, 0)
    assert state.retired[POST] == 3
    assert state.arose[records.CARD_RETIRED]


def test_without_building_cards_a_hand_takes_landscapes():
    match = position()
    match.state.building_deck[:], match.state.stack[POST] = 0, 1
    give(match, "wagon eagle eagle post")
    match.play(cards("wagon post"), at("A7"))
    assert (match.state.landscape_hand[0].sum(), match.state.seat) == (4, 1)
    assert match.state.arose[records.NO_BUILDING_CARD]


def test_with_no_legal_play_the_hand_is_changed():
    match = position()
    give(match, "buffalo buffalo buffalo gold")
    farmers(match, 1, "F3 F4 A3 K3 K4 L4 D9")
    match.state.has_joker[0] = True
    assert match.legal_moves() == [JOKER]
    match.state.has_joker[0] = False
    assert match.legal_moves() == [NEW_HAND]
    match.play(NEW_HAND)
    finish_turn(match)
    state = match.state
    assert (state.landscape_discards[1], state.building_discards[GOLD]) == (3, 1)
    assert (len(hand(match).split()), state.seat) == (4, 1)
    assert state.arose[records.NO_LEGAL_PLAY]


def test_the_last_farmer_ends_the_game_with_the_round():
    match = position(3, farmers=2)
    farmers(match, 1, "A1")
    for name, ender in (("D1", NOBODY), ("G1", 1), ("J1", 1)):
        assert not match.state.over
        seat = match.state.seat
        place(match, name)
        if match.state.seat == seat:
            finish_turn(match)
        assert match.state.ender == ender
    assert (match.state.over, GAME.endings[match.state.end]) == (True, "farmers")
    assert (match.state.rounds, match.state.turns) == (2, 6)


def test_after_the_last_farmer_an_extra_turn_can_only_build():
    match = position(markers=True, farmers=1)
    match.state.has_joker[0] = False
    place(match, "A1")
    match.play(EXTRA_TURN)
    assert match.legal_moves() == [cards("wagon post"), cards("buffalo post")]
    match.play(cards("wagon post"), at("D1"))
    assert match.state.arose[records.AFTER_LAST_FARMER]


@pytest.mark.parametrize(
    ("players", "setting", "needed"), [(2, 0, 2), (3, 0, 3), (4, 0, 4), (4, 1, 1)]
)
def test_empty_stacks_end_the_game_with_the_round(players, setting, needed):
    match = position(players, end_stacks=setting, **{f"buildings.{k}": 1 for k in BUILDING_KEYS})
    builds = [("D1", "post"), ("F1", "church"), ("J1", "store"), ("A1", "coal")]
    for seat, (name, building) in enumerate(builds[:players]):
        assert not match.state.over
        place(match, name, building)
        assert match.state.ender == (needed - 1 if seat + 1 >= needed else NOBODY)
        if match.state.seat == seat:
            finish_turn(match)
    assert (match.state.over, GAME.endings[match.state.end]) == (True, "buildings")


def test_a_long_game_is_capped():
    match = position(max_rounds=2)
    for name in ("A1", "O1"):
        place(match, name)
        finish_turn(match)
    assert (match.state.over, match.state.end, match.state.rounds) == (True, CAPPED, 2)
