"""One real game, whichever kind of log it came from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from balance.errors import InputError
from balance.study.playtests.likeness import Likeness
from balance.words import counted, spaced

SHARED, NOBODY_WINS = "shared", "nobody"  # the values of `winner` that are no seat

Value = float | str


@dataclass
class Play:
    place: str  # the file and the row, for messages
    players: int = 0  # 0 if the log does not say
    # What is known, by measure and seat. Seats count from 1, and 0 stands for the whole game.
    values: dict[tuple[str, int], Value] = field(default_factory=dict)
    starter: int = 1  # the log's seat that made the first move
    # Only a game that `balance play` logged has these two.
    rules_key: str = ""
    likeness: Likeness | None = None

    def note(self, measure: str, value: Value | None, seat: int = 0) -> None:
        if value is not None:
            self.values[measure, seat] = value

    def note_winners(self, seats: Collection[int]) -> None:
        """Note the seats that are marked as winners. Without any, the winner is unknown."""
        if seats:
            self.note("winner", str(min(seats)) if len(seats) == 1 else SHARED)

    def note_scores_without_seats(self, scores: Sequence[Value | None]) -> None:
        """Note only the top score, since it does not depend on the order of play."""
        known = [float(score) for score in scores if score is not None]
        if known and len(known) == len(scores) == self.players:
            self.values.setdefault(("top_score", 0), max(known))

    @property
    def has_seats(self) -> bool:
        return any(seat or measure == "winner" for measure, seat in self.values)

    def note_starter(self, seat: int | None) -> None:
        """Note who started. If that is unknown, drop every value that depends on the seats."""
        if seat:
            self.starter = seat
            return
        scores = [value for (measure, _), value in self.values.items() if measure == "score"]
        self.values = {
            (measure, seat): value
            for (measure, seat), value in self.values.items()
            if not seat and measure != "winner"
        }
        self.note_scores_without_seats(scores)

    def from_the_starter(self) -> "Play":
        """Return the play with its seats rotated, so that seat 1 made the first move."""

        def rotated(seat: int) -> int:
            return (seat - self.starter) % self.players + 1 if seat else 0

        values = {(name, rotated(seat)): value for (name, seat), value in self.values.items()}
        if (winner := str(values.get(("winner", 0)))).isdigit():
            values["winner", 0] = str(rotated(int(winner)))
        return replace(self, values=values, starter=1)

    def check_seats(self) -> None:
        """Refuse a value or a winner in a seat that the game did not have."""
        if 0 < self.players < self.starter:
            raise InputError(
                f"{self.place}: the start player must be a seat from 1 to {self.players}, "
                f"not {self.starter}"
            )
        for (measure, seat), value in self.values.items() if self.players else ():
            if seat > self.players:
                raise InputError(
                    f"{self.place}: seat {seat} has a value for {spaced(measure)}, but the game "
                    f"had {counted(self.players, 'player')}"
                )
            if measure == "winner" and str(value).isdigit() and int(value) > self.players:
                raise InputError(
                    f"{self.place}: the winner must be a seat from 1 to {self.players}, not {value}"
                )
