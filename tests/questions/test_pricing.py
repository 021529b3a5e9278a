from pathlib import Path

import pytest

import balance
from balance.experiments.pricing.remedy import mended_values, priceable_column
from balance.questions.pricing import flow
from balance.runs.describing import describe_study
from balance.runs.options import RunOptions
from balance.runs.progress import Muted
from balance.runs.records import Round
from balance.study import load_study
from tests.stall import cards

WRONG = [("A", 2, 5), ("B", 4, 4), ("C", 5, 5), ("D", 7, 3), ("E", 3, 4), ("F", 6, 6)]
SOUND = [("A", 2, 2), ("B", 4, 4), ("C", 5, 5), ("D", 7, 7), ("E", 3, 3)]
WORTH = {name: worth for name, worth, _ in WRONG}


def priced(game, rows=WRONG, **more):
    usual = {"games": 4000, "column": "cost", "panel": False}
    return balance.price(game, rules={"cards": cards(*rows)}, **usual | more)


def new_values(results):
    return dict(zip(results.prices.name, results.prices.new, strict=True))


def test_it_finds_the_fair_prices_and_writes_them_in_the_users_layout(stall, cli):
    rows = "".join(f'"{name}"; {cost} ;{worth};x\r\n' for name, worth, cost in WRONG)
    Path("mine.csv").write_bytes(f"My cards\r\nCard;Cost;Worth;Note\r\n{rows}".encode("utf-16"))
    Path("s.toml").write_text('game = "stall"\ngames = 4000\nrules.cards = "mine.csv"')
    done = cli("price", "s.toml", "--table", "Cards", "--column", "COST")
    assert "Round 2" in done.stderr
    folder = Path("reports/s-price")
    results = balance.load(folder)
    assert new_values(results) == WORTH
    assert results.prices.before.abs().max() > 0.2 > 0.03 > results.prices.after.abs().max()
    assert "the cost of 3 of the 6 cards: “D” 3 → 7" in str(results.findings)
    rows = "".join(f'"{name}"; {worth} ;{worth};x\r\n' for name, worth, _ in WRONG)
    written = (folder / "priced/mine.csv").read_bytes().decode("utf-16")
    assert written == f"My cards\r\nCard;Cost;Worth;Note\r\n{rows}"
    assert set(balance.run(folder / "priced/study.toml").components.verdict) == {"fine"}


def changes(results):
    return {row.name: row.new for row in results.prices.itertuples() if row.new != row.old}


def test_one_bad_card_gets_one_change(stall):
    assert changes(priced(stall, [*SOUND, ("Mill", 9, 0)])) == {"Mill": 9}


def test_a_kept_total_is_shared_out(stall):
    results = priced(stall, [*SOUND, ("Mill", 9, 3)], keep_total=True)
    assert new_values(results) == {name: cost - 1 for name, _, cost in SOUND} | {"Mill": 8}


def test_fixed_rows_stay_and_only_the_named_ones_change(stall, cli):
    rows = [*SOUND, ("Mill", 7, 5), ("Hut", 2, 6)]
    assert changes(priced(stall, rows, fixed=["hut"])) == {"Mill": 7}
    Path("c.csv").write_bytes(cards(*rows).content)
    Path("s.toml").write_text('game = "stall"\ngames = 4000\nrules.cards = "c.csv"')
    cli("price", "s.toml", "--column", "cost", "--only", "mill", "--no-panel", "--out", "R")
    results = balance.load("R")
    assert changes(results) == {"Mill": 7}
    assert "--only mill" in results.manifest.command
    assert "The new values leave “Hut” outside the tolerance" in str(results.findings)


@pytest.mark.parametrize("seed", range(4))
def test_a_reports_remedy_mends_a_planted_card_within_its_games(stall, seed, monkeypatch):
    rules = {"cards": cards(*SOUND, ("Mill", 9, (0, 5, 8, 12)[seed]))}
    study = load_study(stall, {"rules": rules, "seed": seed})
    played = []
    monkeypatch.setattr(Muted, "start", lambda self, games, *_: played.append(games))
    column = priceable_column(study, describe_study(study), "cards")
    values, tried = mended_values(column, 6000, RunOptions())
    assert values == {"Mill": 9}
    assert tried.startswith("the cost of Mill from ")
    assert 6000 < sum(played) <= 8 * 6000


def test_a_card_that_few_games_offer_still_shows_where_games_should_go(stall):
    """Each experiment has 24 games, which is too few for an effect in a report."""
    study = load_study(stall, {"rules": {"cards": cards(*SOUND, ("Mill", 12, 0))}})
    column = priceable_column(study, describe_study(study), "cards")
    wanted = Round(values=column.old, seed=1, rows=column.judged)
    effects = flow.play_round(column, wanted, 15 * 24, RunOptions()).effects
    assert effects.pop("Mill")[0] > 0.7
    assert [effect for effect, _ in effects.values()] == [0] * len(SOUND)


def test_a_remedy_takes_the_first_column_of_roles_and_changes_few():
    study = load_study("duel", {})
    column = priceable_column(study, describe_study(study), "heroes")
    assert column.name == "health"
    assert mended_values(column, 48_000, RunOptions())[0] in (
        {"Rogue": 15, "Monk": 19},
        {"Rogue": 15, "Monk": 20},
    )
    assert priceable_column(study, describe_study(study), "cards") is None


def test_it_says_what_no_cost_can_mend(stall):
    results = priced(stall, [*WRONG, ("God", 30, 12)])
    assert "No cost that we tried mends “God”" in str(results.findings)
    assert "we tried 0 to 12" in str(results.findings)
    assert changes(results) == {}


def test_it_keeps_to_the_targets(stall):
    """Only the bargain brings the mean score up to 11."""
    results = priced(stall, targets={"score": {"min": 9.9}})
    values = new_values(results)
    assert max(WORTH[name] - values[name] for name in WORTH) >= 3


def test_a_column_that_moves_nothing_stays(stall):
    results = priced(stall, column="weight")
    assert "that column is not shown to move their effects" in str(results.findings)
    assert set(results.prices.new) == {1}


def test_it_goes_on_after_an_interruption(stall, tmp_path, monkeypatch):
    whole, played, usual = priced(stall), [], flow.play_round

    def counting(*arguments):
        played.append(1)
        if len(played) == 3:
            raise KeyboardInterrupt
        return usual(*arguments)

    monkeypatch.setattr(flow, "play_round", counting)
    with pytest.raises(KeyboardInterrupt):
        priced(stall, out=tmp_path, report=False)
    assert priced(stall, out=tmp_path, report=False).prices.equals(whole.prices)
    assert len(played) == len(whole.manifest.pricing.rounds) + 1


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("stall --column colour", "not a number; choose worth, cost or weight"),
        ("stall --table tickets --column cost", "cards"),
        ("stall", "--column: worth, cost or weight"),
        ("stall --column cots", "worth, cost or weight"),
        ("ticket-to-ride", "--table: routes or tickets"),
        ("oregon", "no table to price"),
        ("co-op --column fruit", "no effects to even out"),
        ("stall --column cost --fixed Z", "fixed: unknown row 'Z'"),
        ("stall --column cost --fixed A,B,C", "too few rows"),
        ("stall --column cost --only A --keep-total", "one row cannot change alone"),
        ("stall --column cost --only Z", "only: unknown row 'Z'"),
        ("stall --column cost --only A --fixed A", "'A' is also fixed"),
        ("stall --column cost --sweep length=1,2", "without variants"),
    ],
)
def test_what_cannot_be_priced_is_refused(stall, cli, words, said):
    done = cli("price", *words.split())
    assert done.exit_code == 2
    assert said in done.stderr
    assert not Path("reports").exists()


@pytest.mark.slow
def test_the_usa_tickets_come_nearer(tmp_path):
    results = balance.price(
        "ticket-to-ride", table="tickets", games=2500, panel=False, out=tmp_path
    )
    table = results.prices.set_index("name")
    assert table.after.max() - table.after.min() < 0.6 * (table.before.max() - table.before.min())
    again = balance.run(tmp_path / "priced/study.toml", games=1).components.query(
        "table == 'tickets'"
    )
    assert all(table.new[row.name] == row.cost for row in again.itertuples())
