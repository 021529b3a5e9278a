"""`balance play` on games that are plain functions."""

import re
from pathlib import Path

import pytest

import balance
from balance.plain.playing.showing import lines_of, offers_of
from balance.runs.progress import Progress
from balance.sitting.saving import Request
from balance.sitting.starting import start
from balance.study import load_study
from tests.helpers import ROOT
from tests.sitting.helpers import ALWAYS_THE_FIRST, drawn_log, ending

MARKET = ROOT / "balance/games/templates/python/market.py"
AUCTION = """
import random
import balance

@balance.game(players=3)
def auction(game, secret=1):
    points = [0, 0, 0]
    for _ in range(3):
        prize = game.rng.randint(1, 1000)
        game.tell(f"The prize is {prize}.")
        game.tell(f"The secret is {secret}.", to=[1, 2])
        game.tell("You are lucky.", to=0)
        print("secret", secret)
        sees = [{"points": points, "_secret": secret}, {"secret": secret}, {}]
        bids = [game.choose(seat, "bid", range(9), sees[seat], secret=True) for seat in (1, 0)]
        game.choose(2, "nod", ["yes", "no"][:secret], sees[2])
        points[0] += prize + bids[1]
        game.end_round()
    return points

@auction.bot
def careless(question, options, sees, rng):
    if question == "nod":
        return "yes"
    return random.choice(options[sees.get("secret", 0) :])  # this moves the game's luck
"""


@pytest.mark.parametrize(
    "name",
    [
        ROOT / "examples/plain_pig.py",
        ROOT / "examples/no_thanks.py",
        MARKET,
        "openspiel:kuhn_poker",
    ],
    ids=lambda name: Path(name).stem,
)
def test_scripted_input_plays_to_the_end_and_into_a_log(name, play):
    result = play(f"hint\n{ALWAYS_THE_FIRST}", name, "--seed", 3, "--log", "log.csv")
    assert result.exit_code == 0, result.stderr
    score = re.search(r"Seat 1 \(you\) scores (-?\d+)", result.stdout)[1]
    sheet = load_study(str(name), {"playtests": "log.csv"}).playtests
    assert (sheet.values_of("score")[0], sheet.notices) == (int(score), [])
    if name == "openspiel:kuhn_poker":
        assert "shared" not in Path("log.csv").read_text()
        assert "Seat 2, move" not in result.stdout
    else:
        assert "would have gained is not measured" in result.stdout


def test_nothing_printed_depends_on_a_secret(play):
    Path("auction.py").write_text(AUCTION.replace("random.choice", "rng.choice"))
    one, other = (
        play("hint\nbid 7\n" * 3, "auction.py", "--seed", 1, "--set", f"secret={n}").stdout
        for n in (1, 2)
    )
    assert one.split("To try")[0] == other.split("To try")[0]
    assert all(text in one for text in ("You are lucky.", "Seat 1, bid: 7.", "Seat 3, nod: yes."))
    assert "secret" not in one.casefold().replace("another seat chooses in secret", "")
    assert "Seat 2, bid" not in one


def test_undo_and_going_on_keep_the_luck_even_if_a_bot_draws_from_it(play):
    Path("auction.py").write_text(AUCTION)
    study, saved = ("auction.py", "--seed", 1), "reports/saved-games/auction.json"
    play("3\nhint\n4\nundo\n2\nquit\n", *study)
    resumed = play("1\n", saved)
    assert ending(resumed).splitlines()[:6] == ending(play("3\n2\n1\n", *study)).splitlines()[:6]
    Path("auction.py").write_text(AUCTION.replace("range(9)", "range(9, 18)"))
    assert "under the new ones, for 0 of its 9 moves" in play("", saved).stderr


@pytest.mark.parametrize("game", ["auction.py", str(MARKET)])
def test_a_stored_game_is_played_again_as_it_went(game, play):
    Path("auction.py").write_text(AUCTION)
    bots = ["random", "careless" if game == "auction.py" else "investor"]
    results = balance.run(game, bots=bots, games=30, out="run", report=False)
    request = Request(source="run", game=17, overrides={"plugins": [game]})
    sitting = start(request, Progress(), move=5).sitting
    story, last = results.replay(17).story, sitting.game_of_the_bots()[-1]
    assert last.ending(results.replay(17).bots).lines == story.steps[-1].lines
    assert sitting.position.moves == last.moves[:4]


def test_a_fault_that_only_a_person_meets_names_its_line_and_is_kept(play):
    rare = '1 // (game.choose(0, "say", range(10**4)) != 77)'
    Path("auction.py").write_text(AUCTION.replace("return points", f"return [{rare}, 0, 0]"))
    said = play("1\n1\n1\nsay 77\n", "auction.py", "--seed", 1).stderr
    assert "ZeroDivisionError" in said
    assert rare in said
    assert "balance debug" in said


def test_the_regular_bot_is_like_itself_and_random_moves_are_slips():
    lineup = start(Request(source=str(MARKET), seats=(1, 2, 3, 4)), Progress()).sitting.lineup
    (own,) = drawn_log(lineup, lineup.regular, 1)
    (aimless,) = drawn_log(lineup, lineup.game.player("random"), 1)
    assert (own.like_regular, own.slip_rate) == (pytest.approx(1), 0)
    assert aimless.like_regular < 0.4 < 0.6 < aimless.slip_rate


def test_options_and_views_are_put_into_words():
    class Card:
        name = "Ace"

    class Player:
        seat, hand = 1, "hidden"

    ace = Card()
    options = [ace, Card(), ace, ("Guard", Player(), None), None]
    assert [(offer.places, " ".join(offer.steps)) for offer in offers_of("play", options)] == [
        ([0, 2], "Ace (no. 1)"),
        ([1], "Ace (no. 2)"),
        ([3], "Guard, seat 2"),
        ([4], "nothing"),
    ]
    sees = {"my_hand": [ace], "board": [[1, 0], [0, 2]], "knows": {Player(): ace}, "odds": 1 / 3}
    assert lines_of(sees, options) == [
        *("My hand: Ace", "Board:", "  1, 0", "  0, 2", "Knows: seat 2: Ace", "Odds: 0.333333")
    ]
