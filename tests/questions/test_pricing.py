from pathlib import Path

import pytest

import balance
from balance.questions.pricing import flow
from balance.questions.pricing.analysis import is_worth_a_change
from tests.stall import cards

WRONG = [("A", 2, 5), ("B", 4, 4), ("C", 5, 5), ("D", 7, 3), ("E", 3, 4), ("F", 6, 6)]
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
    assert "We suggest changing the cost of 3 of the 6 cards, with the same total" in done.stdout
    assert "Round 2" in done.stderr
    folder = Path("reports/s-price")
    results = balance.load(folder)
    assert new_values(results) == WORTH
    assert results.prices.before.abs().max() > 0.2 > 0.03 > results.prices.after.abs().max()
    assert list(results.manifest.pricing.panel) == ["planner with mistakes"]
    rows = "".join(f'"{name}"; {worth} ;{worth};x\r\n' for name, worth, _ in WRONG)
    written = (folder / "priced/mine.csv").read_bytes().decode("utf-16")
    assert written == f"My cards\r\nCard;Cost;Worth;Note\r\n{rows}"
    assert set(balance.run(folder / "priced/study.toml").components.verdict) == {"fine"}


def test_fixed_rows_stay_and_a_free_total_changes_least(stall):
    rows = [*WRONG[1:4], WRONG[5], ("G", 1, 1)]
    assert new_values(priced(stall, rows, free_total=True)) == {
        "B": 4,
        "C": 5,
        "D": 7,
        "F": 6,
        "G": 1,
    }
    kept = new_values(priced(stall, fixed=["d"]))
    assert (kept["D"], sum(kept.values())) == (3, sum(WORTH.values()))


def test_it_says_what_no_cost_can_mend(stall):
    results = priced(stall, [*WRONG, ("God", 30, 12)])
    assert "no cost that we tried mends “God”" in results.answer
    assert new_values(results)["God"] == 12


def test_it_keeps_to_the_targets(stall):
    """Only the bargain brings the mean score up to 11."""
    results = priced(stall, targets={"score": {"min": 9.9}})
    values = new_values(results)
    assert max(WORTH[name] - values[name] for name in WORTH) >= 3


@pytest.mark.parametrize(("error", "is_worth_it"), [(0.005, False), (0.001, True)])
def test_a_gain_on_fresh_deals_must_be_more_than_noise(error, is_worth_it):
    """Beyond the tolerance they lie 4 points in all, and then 3."""
    before = {"A": (0.04, error), "B": (-0.04, error), "C": (-0.05, error)}
    after = {"A": (-0.05, error), "B": (0.04, error), "C": (-0.02, error)}
    assert is_worth_a_change(before, after, 0.03) == is_worth_it


def test_a_column_that_moves_nothing_stays(stall):
    results = priced(stall, column="weight")
    assert "that column is not shown to move their effects" in results.answer
    assert set(results.prices.new) == {1}


def test_it_goes_on_after_an_interruption(stall, tmp_path, monkeypatch):
    whole, played, usual = priced(stall), [], flow._Rounds._played

    def counting(self, *arguments):
        played.append(1)
        if len(played) == 3:
            raise KeyboardInterrupt
        return usual(self, *arguments)

    monkeypatch.setattr(flow._Rounds, "_played", counting)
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
        ("stall --column cost --fixed A,B", "too few rows"),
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
    assert table.new.sum() == table.old.sum()
    again = balance.run(tmp_path / "priced/study.toml", games=1).components.query(
        "table == 'tickets'"
    )
    assert all(table.new[row.name] == row.cost for row in again.itertuples())
