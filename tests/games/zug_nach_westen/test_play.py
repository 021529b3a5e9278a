"""The bots, the measures and the report."""

import numpy as np
import pytest

import balance
from balance.engine import MISSING, WHOLE_WIN, Stream, kind_of
from balance.engine.simulator import simulator_for
from balance.games.zug_nach_westen import GAME
from balance.games.zug_nach_westen import records as r
from balance.games.zug_nach_westen.bots.mind import FAR, PlannerMind
from balance.games.zug_nach_westen.bots.planner import planner
from tests.games.zug_nach_westen.positions import Position
from tests.helpers import estimate, new_match, play


def decide(match, name="planner", **weights):
    """One decision with a blank mind, which is returned with the move."""
    bot = simulator_for(GAME).bot_record(GAME.player(name, weights=weights), match.rules)
    mind, moves = PlannerMind(), np.zeros(GAME.most_legal_moves, np.int64)
    with np.errstate(over="ignore"):
        return int(planner(match.state, match.rules, bot, mind, Stream(), moves)), mind


def take_turn(position, name="planner"):
    kinds = []
    while position.state.seat == 0 and not position.state.over:
        move = decide(position.match, name)[0]
        position.match.play(move)
        kinds.append(kind_of(move))
    return kinds


@pytest.mark.parametrize(("players", "median"), [(2, 18), (3, 15), (4, 13)])
def test_planners_finish_in_good_time(players, median):
    games = play(GAME, ["planner"] * players, 1000).games
    assert games["finished"].mean() >= 0.995
    assert np.median(games["rounds"]) <= median


def test_the_planner_beats_greedy_from_the_worse_seat():
    assert play(GAME, ["greedy", "planner"], 400).seats["win"][:, 1].mean() > 0.7 * WHOLE_WIN


def test_saboteurs_turn_more_tiles_and_drag_the_race_out():
    calm, spiteful = (play(GAME, [bot] * 3, 150) for bot in ("planner", "saboteur"))
    assert spiteful.games["rounds"].mean() > 1.3 * calm.games["rounds"].mean()
    rates = [b.seats["tiles_turned"].sum() / b.games["turns"].sum() for b in (calm, spiteful)]
    assert rates[1] > 1.3 * rates[0]


@pytest.mark.parametrize("kind", ["swap", "turn", "ferry"])
def test_planners_cope_with_a_ban(kind):
    batch = play(GAME, [GAME.player("planner", banned=[kind])] * 3, 100)
    used = {
        "swap": batch.seats["swaps"],
        "turn": batch.seats["tiles_turned"],
        "ferry": batch.seats["crossing"] == r.BY_FERRY,
    }
    assert [name for name, column in used.items() if not column.any()] == [kind]
    assert batch.games["finished"].mean() > 0.7


def test_the_planner_turns_the_last_tile_and_wins():
    position = Position()
    position.lay("E4 E2", "03")
    position.lay("E3", "03", 1)
    position.park(0, "E4", "03")
    position.roll("D3", 1)
    assert take_turn(position) == [r.MOVE_CREW, r.TURN, r.DRIVE]
    assert position.state.over


def test_the_planner_swaps_a_bridge_into_open_water():
    position = Position()
    position.lay("D11 D10 D9 D8 D7 D5", "03")
    position.lay("A5 B5 C6 D6 E7 F7 G8 H8", "water")
    position.state.unseen[: r.FIRST_LAND] = 0
    position.stock("straight bridge")
    position.roll("D12", 6)
    assert take_turn(position) == [r.MOVE_CREW, r.SWAP, r.DRIVE]
    assert position.state.crossing[0] == r.BY_SWAPPED_BRIDGE


def test_the_planner_stops_a_rival_whose_line_is_open():
    position = Position()
    position.lay("E4 E3 E2", "03")
    position.park(1, "E4", "03")
    position.roll("D3", 1)
    take_turn(position)
    assert not any(stop.startswith("E1:") for stop in position.stops())


@pytest.mark.parametrize(("name", "breaks"), [("planner", False), ("saboteur", True)])
def test_only_the_saboteur_turns_a_tile_against_a_distant_leader(name, breaks):
    position = Position()
    position.lay("E6 E5 E4", "03")
    position.lay("D4", "03", 1)
    position.park(1, "E6", "03")
    position.land("E4")
    assert (kind_of(decide(position.match, name)[0]) == r.TURN) == breaks


@pytest.mark.parametrize("deal", range(3))
def test_the_searches_agree_with_repeated_relaxation(deal):
    moves = play(GAME, ["planner"] * 3, range(deal, deal + 1), traced=True).moves
    match = new_match(GAME, 3, deal)
    for number, move in enumerate(moves):
        if number > 60 and match.state.stage == r.WALKING:
            break
        match.play(move)
    rules, (_, mind) = match.rules, decide(match, breadth=4)
    price = np.array(mind.price[: rules.cells, :, :6], int)  # [cell, exit, entry]
    price[[rules.chicago, rules.kansas_city]] = FAR
    across = np.array(rules.across).reshape(-1, r.SLOTS)[: rules.cells, :6]
    onward = np.full((r.MAX_CELLS, r.SLOTS), FAR)
    for _ in range(rules.cells):
        onward[rules.kansas_city, [5, 0, 1]] = 0
        through = (price + onward.ravel()[across][:, :, None]).min(axis=1)
        onward[: rules.cells, :6] = np.minimum(onward[: rules.cells, :6], through)
    found, within = np.array(mind.onward, int), onward.ravel() <= mind.limit
    assert within.sum() > 200
    assert np.array_equal(found[within], onward.ravel()[within])
    both_ends = (found + np.array(mind.so_far))[: rules.cells * r.SLOTS]
    assert both_ends.min() == mind.best


def test_the_measures_fit_together():
    batch = play(GAME, ["planner"] * 3, 300)
    games, seats = batch.games, batch.seats
    assert seats["crossed"][seats["win"] > 0].all()
    assert np.array_equal(seats["crossing_round"] == MISSING, ~seats["crossed"])
    rounds = np.where(seats["crossed"], seats["crossing_round"], 10_000)
    assert np.array_equal(games["first_crossing_round"], rounds.min(axis=1))
    assert set(games["first_crossing"]) == {r.BY_BRIDGE, r.BY_SWAPPED_BRIDGE, r.BY_FERRY}
    bridge, _, peninsula = batch.tallies["pattern_on_way"].sum(axis=0)[:3]
    assert bridge[1] == games["finished"].sum() <= bridge[0] + peninsula[0]
    assert batch.tallies["tile_on_way"].sum(axis=0)[0, 1] == 2 * bridge[1]


def test_a_higher_cap_that_no_game_reaches_changes_nothing():
    results = balance.run(GAME.name, games=50, variants={"higher": {"max_rounds": 300}}, jobs=1)
    change = estimate(results, "rounds_change", variant="higher")
    assert (change.estimate, change.n) == (0, 50)


def test_an_unwinnable_game_runs_and_is_reported_as_such(tmp_path):
    rules = {"straight_bridges": 0, "peninsulas": 0, "max_rounds": 30}
    results = balance.run(GAME.name, games=20, rules=rules, out=tmp_path, jobs=1)
    page = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert not results.games.finished.any()
    assert "unwinnable" in page
    assert "no winner's way" in page.replace("\\", "")
    assert "nan" not in page.replace("(", " ").split()


def test_the_report_names_the_reading_and_the_real_counts(tmp_path):
    variants = {"box": {"board": "same-box", "river_length": 12, "tile_groups.switch": 50}}
    balance.run(GAME.name, games=20, variants=variants, out=tmp_path, jobs=1)
    page = (tmp_path / "report.md").read_text(encoding="utf-8").replace("\\", "")
    assert "board = same-box the board keeps its land tiles" in page
    assert "board = same-width the board keeps its columns" in page
    assert "| box | same-box | 12 | 9 |" in page
    assert "| box | 13 | 42 | 22 | 8 | 3 | 2 | 90 | 2/1/1/10 |" in page


def test_the_planner_prefers_a_far_bridge_to_near_water():
    position = Position(river=" ".join(f"{row}6" for row in "ABCDEFGHIJKLMN"), river_length=14)
    position.lay(" ".join(f"{row}6" for row in "ABCDEFGHIJKLM"), "water")
    position.lay("N6", "straight bridge")
    position.state.unseen[: r.FIRST_LAND] = 0
    position.lay("A7", "03")
    position.park(0, "A7", "03")
    _, mind = decide(position.match)
    bridge = r.port_of(position.cell("N6"), r.EAST)
    assert mind.so_far[bridge] + mind.onward[bridge] == mind.best
