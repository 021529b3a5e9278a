import shlex
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from balance.study import load_study
from balance.study.flags import command_for, flag_value, parse_assignment, parse_value, parse_values
from balance.study.lineups import seatings


@pytest.fixture
def study(tmp_path, dice):
    def load(text, encoding="utf-8", **overrides):
        (tmp_path / "study.toml").write_bytes(f'game = "dice"\n{text}'.encode(encoding))
        return load_study(tmp_path / "study.toml", overrides)

    return load


def values(study, name):
    return {(cell.variant, cell.players): cell.parameters.flat()[name] for cell in study.cells}


@pytest.mark.parametrize(
    ("names", "players", "expected"),
    [
        ("a", 3, "aaa"),
        ("ab", 2, "ab ba"),
        ("aab", 3, "aab aba baa"),
        ("ab", 3, "aab aba baa abb bab bba"),
        ("abc", 2, "ab ba bc cb ca ac"),
    ],
)
def test_seatings(names, players, expected):
    assert sorted(map("".join, seatings(names, players))) == sorted(expected.split())


@given(st.lists(st.sampled_from("abcde"), min_size=1, max_size=6), st.integers(2, 5))
def test_each_bot_sits_equally_often_in_every_seat(names, players):
    by_seat = [Counter(bots) for bots in zip(*seatings(names, players), strict=True)]
    assert all(counts == by_seat[0] for counts in by_seat)
    assert by_seat[0].keys() == set(names)


def test_fixed_seats_keep_the_order():
    assert seatings("ab", 3, fixed=True) == [("a", "b", "a")]


def test_games_are_rounded_up_to_whole_deals(study):
    loaded = study('players = [2, 3]\nbots = ["planner", "random"]\ngames = 7')
    assert [loaded.deals(cell) * len(cell.seatings) for cell in loaded.cells] == [8, 12]


def test_layers_of_rules(study):
    text = """
        players = [2, 3]
        [rules]
        length = 2
        [rules.players.2]
        length = 3
        [variants.long]
        length = 9
        players.3.length = 8
        [variants.other]
        bonus.six = 1
    """
    assert values(study(text), "length") == {
        ("baseline", 2): 3,
        ("baseline", 3): 2,
        ("long", 2): 9,
        ("long", 3): 8,
        ("other", 2): 3,
        ("other", 3): 2,
    }
    overridden = values(study(text, rules={"length": 5}), "length")
    assert [overridden["baseline", 2], overridden["other", 3], overridden["long", 2]] == [5, 5, 9]


def test_a_sweep_is_every_combination_on_every_variant(study):
    text = (
        "players = 2\n[sweep]\nbonus.six = [1, 2]\nhead_start = [[0, 1]]\n[variants.v]\nlength = 4"
    )
    loaded = study(text)
    assert [cell.variant for cell in loaded.cells] == [
        "baseline",
        "bonus.six=1, head_start=[0,1]",
        "bonus.six=2, head_start=[0,1]",
        "v, bonus.six=1, head_start=[0,1]",
        "v, bonus.six=2, head_start=[0,1]",
    ]
    assert list(values(loaded, "length").values()) == [1, 1, 1, 4, 4]
    assert list(values(study(text, sweep={"bonus.six": [7]}), "bonus.six").values()) == [0, 7, 7]


@pytest.mark.parametrize(
    ("listed", "seats"), [([1, 2], [1, 2, 2]), ([1, 2, 3, 4], [1, 2, 3]), (5, [5] * 3)]
)
def test_a_per_seat_list_is_cut_or_padded(study, listed, seats):
    (cell,) = study("players = 3", rules={"head_start": listed}).cells
    assert cell.setup.rules.head_start.tolist() == [*seats, 0]


def test_bots_of_a_study(study):
    text = 'bots = ["b"]\n[bot.a]\nbase = "greedy"\nnoise = 0.5\n'
    text += '[bot.b]\nbase = "a"\nbanned = ["roll"]'
    bot = study(text).cells[0].seatings[0][0]
    assert (bot.strategy.name, bot.weights, bot.banned) == (
        "greedy",
        {"noise": 0.5, "roll_worth": 1},
        ("roll",),
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_study_files_however_saved(study, encoding, line_end):
    loaded = study(f'title = "Größe – ?"{line_end}games =\xa05{line_end}', encoding)
    assert (loaded.title, loaded.games) == ("Größe – ?", 5)


def test_paths_are_relative_to_the_study_file(tmp_path, monkeypatch):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/map.csv").write_text("from,to,length\nA,B,3\n")
    (tmp_path / "sub/s.toml").write_text('game = "zug-um-zug"\nrules.routes = "map.csv"')
    (tmp_path / "map.csv").write_text("from,to,length\nC,D,3\n")
    monkeypatch.chdir(tmp_path)
    assert load_study("sub/s.toml").cells[0].setup.facts["cities"] == ["A", "B"]
    overridden = load_study("sub/s.toml", {"rules": {"routes": "map.csv"}})
    assert overridden.cells[0].setup.facts["cities"] == ["C", "D"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("6,8,10", [6, 8, 10]),
        ("6..8,12", [6, 7, 8, 12]),
        ("30..40:5", [30, 35, 40]),
        ("true,False", [True, False]),
        ("same-box, a.csv", ["same-box", "a.csv"]),
        ("[0,1],[0, 2],[iron],[]", [[0, 1], [0, 2], ["iron"], []]),
        ('0.5,"a,b"', [0.5, "a,b"]),
    ],
)
def test_values_on_the_command_line(text, expected):
    assert parse_values(text) == expected


@given(
    st.recursive(
        st.integers(-(2**63), 2**63) | st.booleans() | st.just("a-b"), st.lists, max_leaves=6
    )
)
def test_values_survive_the_command_line(value):
    assert parse_value(flag_value(value)) == value


TEXTS = st.text("ab1 .,#'\"[]\\$=-é", min_size=1, max_size=8) | st.sampled_from(["true", "1..3"])


@given(st.recursive(TEXTS | st.integers(0, 9), st.lists, max_leaves=4), st.lists(TEXTS, min_size=1))
def test_the_repeat_command_gives_the_same_values_again(value, values):
    words = shlex.split(
        command_for("my study.toml", {"rules": {"x": value}, "sweep": {"y": values}})
    )
    assert words[:4] == ["balance", "run", "my study.toml", "--set"]
    assert parse_value(parse_assignment(words[4], "--set")[1]) == value
    assert parse_values(parse_assignment(words[6], "--sweep")[1]) == values


def test_the_repeat_command_is_quoted_for_every_shell():
    command = command_for("a.toml", {"rules": {"routes": "map, final.csv", "extra_cards": [0, 1]}})
    quoted = """--set "routes='map, final.csv'" --set "extra_cards=[0,1]\""""
    assert command == f"balance run a.toml {quoted}"


def test_a_sweep_that_replaces_a_variants_rule_says_so(study):
    cells = study("sweep.length = [2]\nvariants.v.length = 5\nvariants.w.cap = 5").cells
    notices = [list(cell.setup.notices) for cell in cells]
    assert notices == [[], [], ["The variant v sets length, but the sweep replaces that."], []]


def test_a_rule_given_as_a_keyword_gets_a_hint(study):
    with pytest.raises(ValueError, match="length is a rule; write rules="):
        study("", length=3)
