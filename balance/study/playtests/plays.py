"""One real game, whichever kind of log it came from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from balance.errors import InputError
from balance.words import counted, spaced

SHARED, NOBODY_WINS = "shared", "nobody"  # as the winner

Value = float | str


@dataclass
class Play:
    place: str  # the file and the row, for messages
    players: int = 0  # 0 if the log does not say
    # What is known, by measure and seat. Seats count from 1, and 0 stands for the whole game.
    values: dict[tuple[str, int], Value] = field(default_factory=dict)

    def note(self, measure: str, value: Value | None, seat: int = 0) -> None:
        if value is not None:
            self.values[measure, seat] = value

    def note_winners(self, seats: Collection[int]) -> None:
        """Note the seats that are marked as winners. Without any, the winner is unknown."""
        if seats:
            self.note("winner", str(min(seats)) if len(seats) == 1 else SHARED)

    def note_scores_without_seats(self, scores: Sequence[Value | None]) -> None:
        """Note the top score, which is all that holds whatever the order of play was."""
        known = [float(score) for score in scores if score is not None]
        if known and len(known) == len(scores) == self.players:
            self.values.setdefault(("top_score", 0), max(known))

    def check_seats(self) -> None:
        """Refuse a value or a winner in a seat that the game did not have."""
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
