"""Oregon: the set-up and what each move does.

The rules follow the German summary and the full rules. `parameters.py` lists the readings where
these leave a choice.
"""

from balance.engine import (
    CAPPED,
    NOBODY,
    NOTHING,
    Luck,
    detail_of,
    draw,
    end_game,
    fast_kernel,
    kind_of,
    next_seat,
)
from balance.engine.bits import Word, count_bits
from balance.games.oregon.cards import (
    START_LUCK,
    can_draw_building,
    discard_building,
    discard_hand,
    discard_landscapes,
    draw_building,
    draw_landscape,
    refill,
    retire_useless_cards,
)
from balance.games.oregon.legal import can_play
from balance.games.oregon.pieces import put_building, put_farmer
from balance.games.oregon.records import (
    AFTER_LAST_FARMER,
    BUILDING,
    BUILDINGS,
    DRAW_BUILDING,
    DRAW_LANDSCAPE,
    DRAWING,
    EXTRA_TURN,
    FARMER,
    FRESH_MARKER,
    HARBOR,
    HEAD_START,
    JOKER,
    JOKER_TWICE,
    MAX_CELLS,
    MAX_VALUES,
    NEW_HAND,
    NO_LEGAL_PLAY,
    OFFERED_EXTRA,
    ORES,
    OUT_OF_BUILDINGS,
    OUT_OF_FARMERS,
    PLACE,
    PLACING,
    PLAYING,
    START_HARBOR,
    STARTING,
    SYMBOL_SETS,
    Rules,
    State,
)
from balance.games.oregon.scoring import score_building, score_farmer, score_group


@fast_kernel
def _deal_start_tiles(state: State, rules: Rules, luck: Luck) -> None:
    pile = state.stack  # borrowed as scratch space; the stacks are filled later
    for building in range(BUILDINGS):
        pile[building] = rules.start_tiles[building]
    for seat in range(rules.players):
        state.start_tile[seat] = draw(pile, luck[START_LUCK])
        state.arose[START_HARBOR] |= state.start_tile[seat] == HARBOR


@fast_kernel
def setup(state: State, rules: Rules, luck: Luck) -> None:
    state.rounds, state.ender = 1, NOBODY
    state.building[:] = NOTHING
    state.farmer[:] = NOBODY
    for word in range(rules.words):
        state.free[word] = rules.land[word]
    for cell in range(MAX_CELLS):
        state.open_to[cell] = rules.suits[cell]
    _deal_start_tiles(state, rules, luck)
    state.landscape_deck[:] = rules.landscape_cards
    for building in range(BUILDINGS):
        state.stack[building] = rules.stack[building]
        state.building_deck[building] = rules.building_cards[building]
    for ore in range(ORES):
        for kind in range(MAX_VALUES):
            state.ore_pile[ore, kind] = rules.ore_tiles[ore, kind]
    for seat in range(rules.players):
        state.has_joker[seat] = state.has_extra[seat] = True
        state.score[seat] = state.points[seat, HEAD_START] = rules.start_points[seat]
        has_building_card = can_draw_building(state)
        if has_building_card:
            draw_building(state, seat, luck)
        for _ in range(rules.hand_size - int(has_building_card)):
            draw_landscape(state, seat, luck)


@fast_kernel
def _trigger_end(state: State, ending: int) -> None:
    if state.ender == NOBODY:
        state.ender, state.ending = state.seat, ending


@fast_kernel
def _settle(state: State, rules: Rules, cell: int, luck: Luck) -> None:
    score_group(state, rules, cell)
    put_farmer(state, rules, cell)
    score_farmer(state, rules, cell, luck)
    if state.settled[state.seat] == rules.farmers:
        _trigger_end(state, OUT_OF_FARMERS)


@fast_kernel
def _build(state: State, rules: Rules, cell: int, luck: Luck) -> None:
    building = state.played_building
    put_building(state, rules, building, cell)
    score_building(state, rules, cell, luck)
    state.buildings_placed[state.seat] += 1
    state.arose[AFTER_LAST_FARMER] |= state.settled[state.seat] == rules.farmers
    state.stack[building] -= 1
    state.empty_stacks += state.stack[building] == 0
    if state.empty_stacks >= rules.end_stacks:
        _trigger_end(state, OUT_OF_BUILDINGS)


@fast_kernel
def _use_joker(state: State) -> None:
    state.joker_played, state.has_joker[state.seat] = True, False
    state.jokers_used[state.seat] += 1
    state.arose[JOKER_TWICE] |= state.joker_in_first
    state.arose[FRESH_MARKER] |= state.joker_in_first or not state.began_with_joker
    state.joker_in_first = not state.in_extra_turn


@fast_kernel
def _play_cards(state: State, kind: int, detail: int) -> None:
    building, symbols = divmod(detail, SYMBOL_SETS)
    if kind == FARMER:
        is_pair = count_bits(Word(symbols)) == 1 and not state.joker_played
        discard_landscapes(state, symbols, 2 if is_pair else 1)
    else:
        discard_landscapes(state, symbols, 1)
        discard_building(state, building)
    state.played_symbols = symbols
    state.played_building = NOTHING if kind == FARMER else building
    state.stage = PLACING


@fast_kernel
def _place(state: State, rules: Rules, cell: int, luck: Luck) -> bool:
    """Place and score the piece, and say whether an extra turn is on offer."""
    seat = state.seat
    if state.played_building == NOTHING:
        _settle(state, rules, cell, luck)
    else:
        _build(state, rules, cell, luck)
    state.joker_played = False
    if state.in_extra_turn:
        state.has_extra[seat] &= not rules.flip_after
        return False
    return state.has_extra[seat] != 0 and can_play(state, rules, state.has_joker[seat] != 0)


@fast_kernel
def _take_extra_turn(state: State, rules: Rules) -> None:
    state.in_extra_turn, state.stage = True, PLAYING
    state.has_extra[state.seat] = rules.flip_after
    state.extra_turns[state.seat] += 1
    state.arose[FRESH_MARKER] |= not state.began_with_extra


@fast_kernel
def _end_turn(state: State, rules: Rules) -> None:
    state.turns += 1
    state.seat = next_seat(state.seat, rules)
    if state.seat == 0:
        if state.ender != NOBODY:
            end_game(state, state.ending)
        elif state.rounds == rules.max_rounds:
            end_game(state, CAPPED)
        else:
            state.rounds += 1
    state.stage = STARTING if state.rounds == 1 else PLAYING
    state.in_extra_turn = state.joker_in_first = False
    state.began_with_joker = state.has_joker[state.seat] != 0
    state.began_with_extra = state.has_extra[state.seat] != 0


@fast_kernel
def _refill_and_end_turn(state: State, rules: Rules, luck: Luck) -> None:
    """Refill the hand and end the turn.

    Once the end is triggered the seat will not play again, so it draws nothing.
    """
    if state.ender == NOBODY:
        retire_useless_cards(state)
        if not refill(state, rules, luck):
            state.stage = DRAWING
            return
    _end_turn(state, rules)


@fast_kernel
def apply(state: State, rules: Rules, move: int, luck: Luck) -> None:
    kind, detail = kind_of(move), detail_of(move)
    if kind in (FARMER, BUILDING):
        _play_cards(state, kind, detail)
    elif kind == JOKER:
        _use_joker(state)
    elif kind == EXTRA_TURN:
        _take_extra_turn(state, rules)
    elif state.stage == STARTING:
        put_building(state, rules, state.start_tile[state.seat], detail)
        _end_turn(state, rules)
    elif kind == PLACE and _place(state, rules, detail, luck):
        state.stage = OFFERED_EXTRA
    else:
        if kind == DRAW_LANDSCAPE:
            draw_landscape(state, state.seat, luck)
        elif kind == DRAW_BUILDING:
            draw_building(state, state.seat, luck)
        elif kind == NEW_HAND:
            discard_hand(state)
            state.arose[NO_LEGAL_PLAY] = True
        _refill_and_end_turn(state, rules, luck)
