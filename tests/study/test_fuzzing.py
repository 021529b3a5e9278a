"""Whatever a reader is given, it reads it or raises InputError.

`pytest tests/study/test_fuzzing.py --hypothesis-profile long` tries far more.
"""

import io
import json
import shutil
import tempfile
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

import balance
from balance import InputError
from balance.cli.options import overrides_from
from balance.games import find_game
from balance.study import load_study
from balance.study.playtests import read_playtests
from balance.tables import DataFile
from tests.helpers import ROOT
from tests.study.test_tables import workbook

STORED = ROOT / "tests/runs/format-1"
PIECES = [*"\"',;\t|\n\r #[]{}=.:-0\0\\", "1e999", "NaN", "none", "9" * 5000, "ß", "\ufeff", "²"]
FILES = [
    ("ticket-to-ride", "routes"),
    ("ticket-to-ride", "tickets"),
    ("ticket-to-ride", "cities"),
    ("taschkent", "regions"),
    ("zug-nach-westen", "tiles"),
    ("oregon", "board"),
]
STUDY = {
    "title": "A study",
    "game": "ticket-to-ride",
    "players": [2, 3],
    "bots": ["mine", "greedy"],
    "games": 10,
    "budgets": [5],
    "plugins": [],
    "rules": {"trains": 40, "players": {"2": {"extra_cards": [0, 1]}}},
    "variants": {"a": {"locomotive_rule": "summary", "route_points": [1, 2]}},
    "sweep": {"start_cards": [3, 4]},
    "bot": {"mine": {"base": "planner", "noise": 0.1, "banned": ["pass"]}},
    "targets": {"rounds": {"min": 1, "max": 50}, "end.*": {"max": 1}},
    "search": {"trains": {"min": 30, "max": 40, "step": 2}, "display_size": [4, 5]},
}

texts = st.lists(st.sampled_from([*PIECES, "a", "3", "..", "true", "trains"]), max_size=6).map(
    "".join
)
plain_values = st.booleans() | st.integers() | st.integers(-1, 9) | st.floats() | texts
values = st.recursive(
    plain_values,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)


@st.composite
def damaged(draw, content):
    """With a few stretches cut out, doubled or replaced."""
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        stop = start + draw(st.sampled_from([0, 1, 3, 20, 10**6]))
        doubled = st.just(2 * content[start:stop])
        new = draw(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3) | doubled)
        content = content[:start] + new + content[stop:]
    return content


@st.composite
def altered(draw, tree):
    """A copy with one value replaced or removed, at any depth."""
    if not (isinstance(tree, dict | list) and tree) or draw(st.integers(0, 9)) == 0:
        return draw(values)
    copy = tree.copy()
    key = draw(st.sampled_from(list(tree) if isinstance(tree, dict) else range(len(tree))))
    if draw(st.integers(0, 7)) == 0:
        del copy[key]
    else:
        copy[key] = draw(altered(tree[key]))
    return copy


def prepare(name, parameter, content):
    game = find_game(name)
    with suppress(InputError):
        game.prepare(game.parameters.resolve({parameter: DataFile("mine", content)}), 2)


@pytest.mark.parametrize(("name", "parameter"), FILES)
@given(data=st.data())
def test_data_files(name, parameter, data):
    built_in = find_game(name).parameters.described()[parameter].default.content
    lines = built_in.splitlines(keepends=True)[data.draw(st.integers(0, 1)) : 12]
    prepare(name, parameter, data.draw(damaged(b"".join(lines))))


LOGS = [
    b"players,rounds,winner,end,score 1\n2,40,1,trains,99\n2,38,tie,,\n",
    b"game,P1,P2,winner,time (h)\nTicket to Ride,red,blue,red,1:15\nOther,a,b,b,0.5\n",
    b"game,seat,name,points,winner,minutes\n1,1,red,70,1,1h 5m\n1,2,blue,61,,\n",
    b'{"games": [{"id": 1, "name": "A"}], "plays": [{"gameRefId": 1, "durationMin": 50, '
    b'"playerScores": [{"score": "4+1", "startPlayer": true}, {"score": 7, "winner": true}]}]}',
]


@given(content=st.sampled_from(LOGS).flatmap(damaged))
def test_playtests(content):
    with suppress(InputError):
        read_playtests(DataFile("mine", content), find_game("ticket-to-ride"), [2])


@given(data=st.data())
def test_json_files(data):
    routes = {"routes": [{"from": "A", "to": "B", "length": 2, "color": "red"}]}
    prepare("ticket-to-ride", "routes", json.dumps(data.draw(altered(routes))).encode())
    cities = {"Miami": [1, 2], "Boston": [3, 4]}
    prepare("ticket-to-ride", "cities", json.dumps(data.draw(altered(cities))).encode())


BOOK = workbook(Map=[["from", "to", "length"], ["A", "B", 2], ["B", "C", "=1+1"]])


@given(data=st.data())
def test_workbooks(data):
    original, content = zipfile.ZipFile(io.BytesIO(BOOK)), io.BytesIO()
    chosen = data.draw(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml"]))
    with zipfile.ZipFile(content, "w") as archive:
        for name in original.namelist():
            part = original.read(name)
            archive.writestr(name, data.draw(damaged(part)) if name == chosen else part)
    for name, parameter in (FILES[0], FILES[-1]):
        prepare(name, parameter, content.getvalue())


@given(data=st.data())
def test_study_files(data):
    keys = data.draw(altered(STUDY))
    content = tomli_w.dumps(keys if isinstance(keys, dict) else STUDY).encode()
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        file = Path(folder, "study.toml")
        file.write_bytes(data.draw(st.just(content) | damaged(content)))
        load_study(file)


@given(
    study=st.just("ticket-to-ride") | st.just("ticket-to-ride") | texts,
    flag=st.sampled_from(
        [
            *(
                "players",
                "games",
                "seed",
                "precision",
                "bots",
                "budgets",
                "rules",
                "sweep",
                "plugins",
            ),
            *("panel_games", "focus", "playtests", "minutes_per_turn"),
        ]
    ),
    name=st.sampled_from(
        ["trains=", "routes=", "extra_cards=", "players.2.trains=", "players.", ""]
    ),
    text=texts,
)
def test_flags(study, flag, name, text):
    flags = dict.fromkeys(
        ["fixed_seats", "robust", "players", "games", "seed", "precision", "max_games", "bots"]
    )
    flags |= dict.fromkeys(
        ["panel", "experiments", "panel_games", "focus", "playtests", "minutes_per_turn"]
    )
    flags |= dict.fromkeys(["skills", "remedy"])
    flags |= {"rules": [], "sweep": [], "plugins": []}
    flags[flag] = [name + text] if flags.get(flag) == [] else text
    with suppress(InputError):
        load_study(study, overrides_from(flags))


def open_folder(name, content):
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        folder = shutil.copytree(STORED, Path(scratch, "old"))
        (folder / name).write_bytes(content)
        with suppress(InputError):
            results = balance.load(folder)
            assert len(results.games) <= 120
            results.save_summary()
            assert results.findings


@given(data=st.data())
def test_ledgers(data):
    lines = [json.loads(line) for line in (STORED / "ledger.jsonl").read_bytes().splitlines()]
    lines = data.draw(altered(lines))
    content = "\n".join(map(json.dumps, lines if isinstance(lines, list) else [lines])).encode()
    open_folder("ledger.jsonl", data.draw(st.just(content) | damaged(content)))


@given(data=st.data())
def test_manifests(data):
    content = (STORED / "manifest.json").read_bytes()
    changed = altered(json.loads(content)).map(lambda tree: json.dumps(tree).encode())
    open_folder("manifest.json", data.draw(changed | changed | damaged(content)))
