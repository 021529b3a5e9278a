"""Positions set up by hand. Cells are named as in replays: Chicago is D12 and Kansas City E1."""

from balance.engine import detail_of, kind_of, make_move
from balance.games.zug_nach_westen import GAME
from balance.games.zug_nach_westen import records as r
from balance.games.zug_nach_westen.laying import place
from balance.games.zug_nach_westen.position import cell_names
from balance.games.zug_nach_westen.rules import begin_drive
from tests.helpers import new_match

RIVER = "A5 B5 C6 D6 E7 F7 G8 H8"


def mask(edges):
    return sum(1 << int(edge) for edge in set(edges) - {" "})


class Position:
    """The first seat's turn in the race, with only the stations face up."""

    def __init__(self, players=2, river=RIVER, **settings):
        settings.setdefault("isolated_tile", "stays-hidden")  # so that a crew can go anywhere
        self.match = new_match(GAME, players, opening_radius=0, **settings)
        self.state, self.rules = self.match.state, self.match.rules
        self.names = cell_names(self.match.setup.facts["places"])
        self.patterns = [pattern["name"] for pattern in self.match.setup.facts["patterns"]]
        course = [self.cell(name) for name in river.split()]
        self.state.river[: len(course)] = course
        for cell in range(self.rules.cells):
            water = course[self.rules.row[cell]]
            bank = r.RIVER if cell == water else r.WEST_BANK if cell < water else r.EAST_BANK
            self.state.bank[cell] = bank
            if self.state.face[cell] == r.HIDDEN:
                self.hide(self.names[cell], "water" if cell == water else "03")
        self.state.reserve[:] = 0

    def cell(self, name):
        return self.names.index(name)

    def hide(self, name, pattern):
        self.state.face_down[self.cell(name)] = self.patterns.index(pattern)

    def stock(self, *patterns):
        for pattern in patterns:
            self.state.reserve[self.patterns.index(pattern)] += 1

    def lay(self, names, pattern, rotation=0):
        for cell in map(self.cell, names.split()):
            self.state.face_down[cell] = r.HIDDEN
            place(self.state, self.rules, cell, r.face_of(self.patterns.index(pattern), rotation))

    def park(self, seat, name, track):
        self.state.locomotive[seat], self.state.track[seat] = self.cell(name), mask(track)

    def post(self, seat, name):
        self.state.crew[seat] = self.cell(name)

    def details(self, kind):
        return [detail_of(move) for move in self.match.legal_moves() if kind_of(move) == kind]

    def play(self, kind, detail=0):
        self.match.play(make_move(kind, detail))

    def roll(self, start, pips):
        self.post(self.state.seat, start)
        self.state.stage, self.state.roll = r.WALKING, pips

    def landings(self, start, pips):
        self.roll(start, pips)
        return {self.names[cell] for cell in self.details(r.MOVE_CREW)}

    def land(self, name, pips=1):
        """From wherever that roll leads there."""
        cell = self.cell(name)
        self.roll(self.names[self.rules.landings[cell, pips, 0]], pips)
        self.play(r.MOVE_CREW, cell)

    def tracks(self, face):
        pairs = [(a, b) for a in range(6) for b in range(a, 6)]
        return " ".join(f"{a}{b}" for a, b in pairs if r.has(self.rules.exits[face, a], b))

    def faces(self, kind):
        return sorted(self.tracks(face) for face in self.details(kind))

    def work(self, kind, tracks):
        self.play(kind, next(face for face in self.details(kind) if self.tracks(face) == tracks))

    def stops(self):
        begin_drive(self.state, self.rules)
        return sorted(
            f"{self.names[r.stop_cell(stop)]}:"
            + "".join(str(edge) for edge in range(6) if r.has(r.stop_track(stop), edge))
            for stop in self.details(r.DRIVE)
        )

    def drive(self, name, track):
        begin_drive(self.state, self.rules)
        self.play(r.DRIVE, r.stop_of(self.cell(name), mask(track)))

    def idle(self):
        """A turn in which the crew goes to Chicago and the locomotive waits."""
        self.land("D12")
        self.play(r.WAIT)
