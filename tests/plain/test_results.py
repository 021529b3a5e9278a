"""What a function returns and notes, on results set up by hand and against the compiled engine."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import balance
from balance.engine import MISSING, WHOLE_WIN, BaseState, GameRow, Rows, SeatRow, Tallies
from balance.engine.authoring.ranking import record_outcome
from balance.engine.playing import loop
from balance.engine.playing.drama import Leads, lead_watcher, record_drama
from balance.plain.playing import orders
from balance.plain.playing.judging import Judge, WrongResult
from balance.plain.playing.leads import drama
from balance.plain.playing.notes import WrongNote, columns_of
from balance.plain.playing.questions import NO_KIND


def judged(result, players=3, notes=(), **declared):
    game = balance.game(players=players, **declared)(lambda game: None)
    return Judge(game.declaration, players, None).placing(result, notes)


def shares(placing):
    return [win / WHOLE_WIN for win in placing.wins]


def test_the_workers_constants_are_the_engines():
    assert (orders.WHOLE_WIN, orders.TALLY_GROUPS) == (WHOLE_WIN, loop.TALLY_GROUPS)
    assert Tallies.fields["moves_of_kind"].shape[0] == NO_KIND


@pytest.mark.parametrize(
    ("result", "wins", "ranks", "margin"),
    [
        ([3, 9, 4], [0, 1, 0], (3, 1, 2), 5),
        ((5, 5, 1), [0.5, 0.5, 0], (1, 1, 3), 0),
        ([(5, 1), (5, 2), (4, 9)], [0, 1, 0], (2, 1, 3), 0),
        ([-4, None, -7], [1, 0, 0], (1, 3, 2), 3),
        ({2: 1}, [0, 0, 1], (2, 2, 1), None),
        ({0, 2}, [0.5, 0, 0.5], (1, 3, 1), None),
        ([False, True, False], [0, 1, 0], (2, 1, 2), None),
        (np.array([0.5, 0.25, 0]), [1, 0, 0], (1, 2, 3), 0.25),
        (set(), [0, 0, 0], (1, 1, 1), None),
        (True, [1, 1, 1], (1, 1, 1), None),
        (np.False_, [0, 0, 0], (1, 1, 1), None),
    ],
)
def test_each_shape_of_result(result, wins, ranks, margin):
    placing = judged(result)
    assert (shares(placing), placing.ranks, placing.margin) == (wins, ranks, margin)


def test_a_seat_that_is_noted_as_out_keeps_its_score_and_cannot_win():
    placing = judged([9, 2, 1], notes=[(0, {"out": True})])
    assert (placing.scores, shares(placing), placing.margin) == ((9, 2, 1), [0, 1, 0], 1)


def test_teams_add_up_their_seats():
    by_seat = judged([1, 5, 5, 0], 4, teams=("red", "blue"))
    assert (shares(by_seat), by_seat.margin) == ([1, 0, 1, 0], 1)
    notes = [(seat, {"team": team}) for seat, team in enumerate(["wolves", "folk", "folk"])]
    assert shares(judged("folk", notes=notes, teams=("wolves", "folk"))) == [0, 1, 1]


def test_a_payoff_is_put_on_its_scale():
    assert shares(judged([-2, 1, 2], payoff=(-2, 2))) == [0, 0.75, 1]
    with pytest.raises(WrongResult, match="scored 3, but the payoff is from -2 to 2"):
        judged([3, 0, 0], payoff=(-2, 2))


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (None, "returned None, which is no result"),
        (1, "a set of the winning seats"),
        ([0], "but there are 3 seats"),
        ({1, 3}, "numbered from 0 to 2"),
        ({"Ann": 3}, "numbered from 0 to 2"),
        ([1, "2", 3], "'2' is no number"),
        ([1, float("nan"), 3], "nan is no number"),
        ([1, 10**30, 3], "too large"),
    ],
)
def test_a_wrong_shape_is_refused(result, cause):
    with pytest.raises(WrongResult, match=cause):
        judged(result)


_POINTS = st.lists(st.integers(0, 3), min_size=3, max_size=3)


@given(st.lists(_POINTS, min_size=1, max_size=14), _POINTS, st.sets(st.integers(0, 2), max_size=2))
def test_ranks_and_leads_are_those_of_the_compiled_engine(standings, tie_breaks, out):
    placing = judged(
        [(s, t) for s, t in zip(standings[-1], tie_breaks, strict=True)],
        notes=[(s, {"out": True}) for s in out],
    )
    changes, comeback, leaders = drama(standings, len(standings), placing)

    state, leads, row, seats, tallies = BaseState(), Leads(), GameRow(), Rows(SeatRow, 3), Tallies()
    game = SimpleNamespace(standing=lambda state, rules, seat: state.score[seat], outcome=None)
    note_leads = lead_watcher(game)
    for state.rounds, points in enumerate([[0, 0, 0], *standings[:-1]], 1):
        state.score[:3] = points
        note_leads(leads, state, SimpleNamespace(players=3))
    state.score[:3], state.tie_break[:3], state.out[[*out]] = standings[-1], tie_breaks, 1
    record_outcome(state, row, seats)
    record_drama(leads, state, row, seats, tallies)

    assert (placing.wins, placing.ranks) == tuple(
        zip(*((s.win, s.rank) for s in seats), strict=True)
    )
    own = [MISSING if value is None else value for value in (placing.margin, changes, comeback)]
    assert own == [row.margin, row.lead_changes, row.comeback]
    assert leaders == [(stage, win) for stage, (win, n) in enumerate(tallies.leader_win) if n]


def test_notes_get_their_types_from_their_values():
    games = [
        [(None, {"bank": 1, "end": "deck"}), (None, {"bank": np.int64(2)}), (1, {"rich": True})],
        [(None, {"bank": None, "share": 0.5}), (0, {"rich": np.False_})],
    ]
    columns = columns_of(games, 2, ())
    found = {name: (own.kind, own.rows, own.values) for name, own in columns.items()}
    assert found == {
        "bank": ("count", [0], [2]),
        "end": ("label", [0], ["deck"]),
        "rich": ("flag", [1, 2], [True, False]),
        "share": ("real", [1], [0.5]),
    }


@pytest.mark.parametrize(
    ("notes", "cause"),
    [
        ([(None, {"hand": [1]})], "a number, a switch or a name"),
        ([(None, {"win": 1})], "the name win is taken"),
        ([(2, {"coins": 1})], "a seat from 0 to 1"),
        ([(0, {"rounds": 1})], "note it without a seat"),
        ([(None, {"rounds": 1.5})], "must be a whole number"),
        ([(None, {"end": 3})], "must be a name"),
        ([(None, {"end": "capped"})], "is kept for"),
        ([(0, {"coins": 1}), (None, {"coins": 1})], "rename one"),
        ([(0, {"coins": 1}), (1, {"coins": "few"})], "is elsewhere a name"),
        ([(0, {"coins": float("inf")})], "too large"),
    ],
)
def test_a_wrong_note_is_refused_with_its_game(notes, cause):
    with pytest.raises(WrongNote, match=cause) as caught:
        columns_of([[], notes], 2, ())
    assert caught.value.row == 1
