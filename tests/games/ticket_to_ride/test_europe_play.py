"""The bots on the Europe map, and users' maps with tunnels, ferries and long tickets."""

from pathlib import Path

import pytest
from matplotlib.figure import Figure
from scipy import stats

import balance
from balance import InputError
from balance.engine import WHOLE_WIN
from balance.engine.playing.base import simulator_for
from balance.games.ticket_to_ride import GAME as CLASSIC
from balance.games.ticket_to_ride_europe import GAME
from balance.study.designs import alone
from tests.helpers import estimate, new_match, play

ROUTES = "from,to,length,color,{}\nAda,Bec,3,red,{}\nBec,Cyr,4,gray,{}\n"
TICKETS = "from,to,points,long\nAda,Bec,3,\nBec,Cyr,4,no\nAda,Cyr,7,yes\n"
NO_DEAL = {"start_tickets": 0, "start_tickets_kept": 0}


def prepared(routes, tickets=None, **settings):
    files = {"routes": routes, "tickets": tickets} if tickets else {"routes": routes}
    for name, text in files.items():
        Path(f"{name}.csv").write_text(text, encoding="utf-8")
    settings = {name: f"{name}.csv" for name in files} | {"trains": 3} | NO_DEAL | settings
    return CLASSIC.prepare(CLASSIC.parameters.resolve(settings), 2)


@pytest.mark.parametrize("players", GAME.player_counts)
def test_planners_finish_and_complete_their_tickets(players):
    batch = play(GAME, ["planner"] * players, 1000)
    seats = batch.seats
    assert batch.games["finished"].all()
    assert not batch.games["end"].any()
    assert seats["tickets_completed"].sum() > 0.85 * seats["tickets_held"].sum()
    assert 0 < seats["tunnels_failed"].sum() < 0.2 * seats["tunnels_tried"].sum()
    assert seats["ferries_claimed"].mean() > 0.8
    assert seats["tickets_by_station"].sum() > 0.9 * seats["stations_built"].sum() > 0


@pytest.mark.parametrize(
    ("banned", "weights"), [(["build-station"], {}), ([], {"tunnel_spares": 0, "tunnel_nerve": 0})]
)
def test_a_planner_loses_without_stations_or_without_spare_cards(banned, weights):
    seatings = alone(GAME.player("planner", "other", banned, weights), GAME.player("planner"), 4)
    simulator = simulator_for(GAME, ["planner"])
    batch = simulator.play(simulator.batch(new_match(GAME, 4).rules, seatings, 1, range(4000)))
    assert batch.seats["win"].reshape(-1, 16)[:, ::5].mean() / WHOLE_WIN < 0.243


def test_in_play_the_surcharges_follow_the_odds_of_a_deck_that_never_runs_out():
    batch = play(GAME, ["greedy"] * 3, 3000, cards_per_color=96, locomotives=100)
    asked = batch.tallies["tunnel_surcharge"].sum(axis=0)[:4]
    exact = stats.hypergeom(868, 196, 3).pmf(range(4))
    assert asked[:, 0] / asked[:, 1] == pytest.approx(exact, abs=0.012)


@pytest.mark.parametrize("bot", ["planner", "greedy"])
def test_no_bot_tries_a_hopeless_tunnel_for_ever(bot, cli):
    """With so few cards, those that are turned are always the same."""
    Path("r.csv").write_text("from,to,length,tunnel\nA,B,1,yes\nB,C,1,yes\nC,D,2,yes\n")
    few = {"cards_per_color": 1, "locomotives": 4, "display_size": 0, "start_cards": 4}
    batch = play(GAME, [bot] * 2, 300, routes="r.csv", trains=3, end_trains=0, **few)
    assert batch.games["finished"].all()


def test_the_measures_fit_together_and_the_report_shows_them(tmp_path):
    results = balance.run(GAME.name, games=1500, out=tmp_path)
    seats = results.seats
    sources = ["route", "ticket", "failed_ticket", "longest_path", "station"]
    assert (seats[[f"{source}_points" for source in sources]].sum(axis=1) == seats.score).all()
    assert (seats.station_points == 4 * (3 - seats.stations_built)).all()
    rows = results.summary
    stations, asked = (
        rows[rows.metric == m].estimate for m in ("city_station", "tunnel_surcharge")
    )
    assert stations.sum() == pytest.approx(4 * seats.stations_built.mean())
    assert asked.sum() == pytest.approx(1)
    tunnels = rows[(rows.metric == "tunnel_failed") & (rows.n > 0)]
    assert (len(tunnels), tunnels.n.sum()) == (18, seats.tunnels_tried.sum())
    assert (tunnels.estimate * tunnels.n).sum() == pytest.approx(seats.tunnels_failed.sum())
    for metric, trouble in (("city_failed", "fail"), ("city_by_station", "need a station")):
        worst = rows[rows.metric == metric].nlargest(1, "estimate").of.item()
        told = f"most often {trouble} are those to {worst} in"
        assert any(told in finding for finding in results.document.findings)
    assert not any("hardly ever take" in finding for finding in results.document.findings)
    saved = seats.query("tickets_by_station > 0 and tunnels_failed > 0").game.iloc[0]
    story = str(results.replay(int(saved)))
    for words in ("for the tunnel", "takes the cards back", "builds a station in", " lends "):
        assert words in story


def test_what_a_map_lacks_is_left_out_of_its_report_and_its_ablation(tmp_path):
    results = balance.run(CLASSIC.name, games=50, out=tmp_path, experiments=False)
    page = (tmp_path / "report.md").read_text(encoding="utf-8").split("Rules used")[0]
    assert not any(word in page.casefold() for word in ("tunnel", "station", "ferr"))
    figure = Figure()
    next(p for p in results.document.pictures if p.name == "map").draw(figure)
    assert figure.legends == []
    assert estimate(results, "stations_built").estimate == 0
    swept = balance.run(CLASSIC.name, games=50, sweep={"stations": [0, 2]}, report=False)
    assert "build-station" not in swept.manifest.game.unused
    assert "pay-surcharge" in swept.manifest.game.unused


@pytest.mark.parametrize(
    ("headings", "first", "second", "ferry", "notice"),
    [
        ("tunnel,ferry", "yes,0", "no,2", 2, ""),
        ("isTunnel,locos", "TRUE,0", "FALSE,2", 2, ""),
        ("tunnel,ferry,locomotives", "x,no,", ",yes,3", 3, ""),
        ("tunnel,ferry", "1,", "0,yes", 1, "without a number of locomotives (1) need one each"),
        ("tunnel,ferry,locomotives", "tunnel,,", ",2,yes", 2, ""),
        ("tunnel,ferry,locomotives", "1,0,0", "0,1,2", 2, ""),
        ("type,style", "tunnel,#N/A", "Ferry (2 locomotives),no tunnel", 2, "own: no tunnel."),
        ("type", "Tunnel", "Fähre", 1, "without a number of locomotives (1) need one each"),
        ("Type,Wagon style,Locomotives", "Rail,Tunnel,0", "Rail,,1", 1, "of their own: Rail."),
    ],
)
def test_ways_to_write_a_tunnel_and_a_ferry(headings, first, second, ferry, notice, cli):
    setup = prepared(ROUTES.format(headings, first, second), TICKETS.replace("yes", "no"))
    assert (setup.facts["tunnels"], setup.facts["ferries"]) == ([0], [[1, ferry]])
    assert [notice in text for text in setup.notices] == ([True] if notice else [])
    assert "1 tunnel and 1 ferry" in setup.contents[0]


@pytest.mark.parametrize(
    ("cells", "settings", "message"),
    [
        (",5", {}, "routes.csv, row 3: the ferry needs 5 locomotives, but has only 4 spaces"),
        ("2,3", {}, "row 3: the ferry has two numbers of locomotives, 2 and 3"),
        ("no,2", {}, "row 3: 'ferry' says that it is none, but another column that it is one"),
        ("-1,", {}, "row 3: 'ferry' must be yes, no or a number from 0, not '-1'"),
        ("2,", {"routes.Bec–Cyr.length": 1}, "Bec–Cyr: the ferry needs 2 locomotives, but has"),
        (",", {"start_tickets": 1}, "each of 2 players needs 2, but the tickets mark 1 as long"),
        (",", {"start_tickets": 6}, "long_tickets (1) together are over the limit of 6"),
        (",", {"start_tickets": 1, "start_tickets_kept": 3}, "start_tickets_kept (3) is more"),
    ],
)
def test_impossible_ferries_and_deals_are_refused(cells, settings, message, cli):
    with pytest.raises(InputError) as refusal:
        prepared(ROUTES.format("ferry,locomotives", ",", cells), TICKETS, **settings)
    assert message in str(refusal.value)


def test_long_tickets_that_are_not_dealt_lie_in_the_deck(cli):
    setup = prepared(ROUTES.format("ferry", 0, 0), TICKETS, start_tickets=1, long_tickets=0)
    assert setup.notices == ["No long tickets are dealt, so they lie in the deck with the others."]
    assert not setup.rules.ticket_long.any()


def test_a_tunnel_must_be_marked_in_both_directions(cli):
    rows = "from,to,length,tunnel\nA,B,3,yes\nB,A,3,{}\nB,C,3,\nC,B,3,\n"
    assert prepared(rows.format("yes")).facts["tunnels"] == [0]
    with pytest.raises(InputError, match="A–B is not the same tunnel or ferry in both"):
        prepared(rows.format(""))


@pytest.mark.parametrize(
    ("long", "added"), [(6, {}), (4, {"long_tickets": 0}), (26, {"long_tickets": 0})]
)
def test_a_new_study_deals_long_tickets_if_both_decks_suffice(long, added, cli):
    rows = (f"Denver,Omaha,{n},{'long' if n < long else 'short'}" for n in range(30))
    Path("t.csv").write_text("\n".join(["from,to,points,long", *rows]))
    assert CLASSIC.complete(CLASSIC.parameters.resolve({"tickets": "t.csv"}))[0] == added
