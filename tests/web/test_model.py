"""Random work on the page, against a model that keeps a copy of every state."""

import random
from copy import deepcopy
from pathlib import Path

import pytest

from balance.study import load_study
from tests.web.desk import ring

RULES = {"trains": [2, 30, 45, "many"], "start_cards": [3, 4], "extra_cards": [[0, 1, 2, 3, 4]]}


def contents(desk):
    """All that the page shows of the present version."""
    tables = {view["name"]: view["table"]["rows"] for view in desk.shown["tables"]}
    return {"values": desk.shown["values"], "tables": tables}


def assert_plays(cell, shown):
    """The rows are read here without any of the product's readers."""
    facts, values = cell.setup.facts, cell.parameters.flat()
    for name in ("routes", "tickets"):
        played = [({facts["cities"][a], facts["cities"][b]}, n) for a, b, n, *_ in facts[name]]
        rows = [({a, b}, int(n)) for a, b, n, *_ in shown["tables"][name]]
        assert sorted((sorted(e), n) for e, n in played) == sorted((sorted(e), n) for e, n in rows)
    for name, value in shown["values"]["rules"].items():
        if name == "extra_cards":  # the last seat's value holds for any further seats
            value, values[name] = value[:2], (values[name] * 2)[:2]
        assert values[name] == value, name


class Model:
    def __init__(self, desk, rng):
        self.desk, self.rng = desk, rng
        self.versions = {1: contents(desk)}
        self.now, self.past, self.future = {"version": 1, "baseline": 1, "pins": {}}, [], []
        self.files = {}

    def advance(self, **changes):
        if (new := self.now | changes) != self.now:
            self.past, self.now, self.future = [*self.past, self.now], new, []

    def edited(self, expected=None):
        shown = contents(self.desk)
        assert expected in (None, shown)
        self.versions.setdefault(self.desk.shown["version"], shown)
        self.advance(version=self.desk.shown["version"])

    def expected(self):
        """A copy of the present version, unless the game has yet to complete a dropped file."""
        waits = self.desk.tabs.get(self.desk.shown["tab"]).history.present.awaits_completion
        return deepcopy(self.versions[self.now["version"]]), waits

    def set_a_rule(self):
        (expected, waits), name = self.expected(), self.rng.choice([*RULES])
        value = self.rng.choice(RULES[name])
        value = (
            value[: expected["values"]["seating"]["players"]] if name == "extra_cards" else value
        )
        expected["values"]["rules"][name] = value
        self.desk.set(name, value)
        self.edited(None if waits else expected)

    def set_the_players(self):
        players = self.rng.choice([2, 3, 4])
        assert self.desk.set("players", players)["values"]["seating"]["players"] == players
        self.edited()

    def edit_a_table(self):
        (expected, waits), name = self.expected(), self.rng.choice(["routes", "tickets"])
        old = expected["tables"][name]
        order = self.rng.sample(range(len(old)), len(old))  # a sorting, then a copy or a deletion
        order = self.rng.choice([order, order[1:], order + order[:1]])
        rows = expected["tables"][name] = [list(old[at]) for at in order]
        if rows:
            rows[0][2] = self.rng.choice(["1", "3", "5", "6", "", "two"])
        lines = [self.desk.view(name)["table"]["lines"][at] for at in order]
        self.desk.change(name, rows=rows, lines=lines)
        self.edited(None if waits else expected)

    def drop(self):
        city = self.rng.choice("CD")
        routes = ring(city).replace(",4\n", self.rng.choice([",4\n", ",4\n", ",four\n"]), 1)
        files = {"map.csv": routes, "goals.csv": ring(city, header="from,to,points")}
        dropped = dict(self.rng.sample(sorted(files.items()), self.rng.choice([1, 2])))
        self.desk.drop(dropped)
        for file, text in dropped.items():
            rows = [line.split(",") for line in text.splitlines()[1:]]
            assert self.desk.rows("routes" if file == "map.csv" else "tickets") == rows
        self.edited()

    def pin(self):
        pins = dict(self.desk.edit("pin", name=self.rng.choice(["", "a", "baseline"]))["pins"])
        assert self.now["version"] in pins.values()
        assert self.now["pins"].keys() <= pins.keys()
        assert len(pins.items() - self.now["pins"].items()) <= 1
        self.advance(pins=pins)

    def unpin(self):
        for name in list(self.now["pins"])[:1]:
            self.desk.edit("unpin", name=name)
            self.advance(pins={n: v for n, v in self.now["pins"].items() if n != name})

    def name_a_version(self):
        kind, version = self.rng.choice(["go to", "baseline"]), self.rng.choice([*self.versions])
        self.desk.edit(kind, version=version)
        self.advance(**{"version" if kind == "go to" else "baseline": version})

    def undo(self):
        self.desk.edit("undo")
        if self.past:
            self.future.append(self.now)
            self.now = self.past.pop()

    def redo(self):
        self.desk.edit("redo")
        if self.future:
            self.past.append(self.now)
            self.now = self.future.pop()

    def reload(self):
        self.desk.open(resumed=self.desk.shown["tab"])

    def restart(self):
        self.desk.restart()
        self.desk.open(resumed=self.desk.ask("GET", "latest")["draft"])

    def save(self):
        name = self.rng.choice(["one", "two", "three"])
        if self.desk.send("POST", "~/study", json={"name": name}).status_code == 200:
            cells = {cell.variant: cell for cell in load_study(f"{name}.toml").cells}
            assert_plays(cells.get("Your version", cells["baseline"]), contents(self.desk))
        files = {path: path.read_bytes() for path in Path().glob("[!.]*/*.csv")}
        files |= {path: path.read_bytes() for path in Path().glob("*.toml")}
        assert self.files.items() <= files.items()
        self.files = files

    def check(self):
        desk, shown = self.desk, self.desk.shown
        state = {"version": shown["version"], "baseline": shown["baseline"]}
        assert state | {"pins": dict(shown["pins"])} == self.now
        assert contents(desk) == self.versions[self.now["version"]]
        assert (bool(shown["undo"]), bool(shown["redo"])) == (bool(self.past), bool(self.future))
        assert len(shown["titles"]) == len(self.versions)
        if not shown["problem"]:
            assert desk.played.players == shown["values"]["seating"]["players"]
            assert_plays(desk.played, contents(desk))
            for cell in desk.plan.comparison.cells:
                assert_plays(cell, self.versions[desk.plan.numbers[cell.variant]])


STEPS = [Model.set_a_rule, Model.edit_a_table, Model.undo, Model.name_a_version] * 2
STEPS += [Model.set_the_players, Model.drop, Model.pin, Model.unpin, Model.redo, Model.save]
STEPS += [Model.reload, Model.restart]


@pytest.mark.parametrize("seed", range(3))
def test_what_is_shown_is_played_and_every_version_can_be_reached(desk_for, seed):
    model = Model(desk_for("ticket-to-ride"), random.Random(seed))
    for step in model.rng.choices(STEPS, k=50):
        step(model)
        model.check()
    model.restart()
    for version in model.versions:
        model.desk.edit("go to", version=version)
        model.advance(version=version)
        model.check()
    while model.past:
        model.undo()
        model.check()
