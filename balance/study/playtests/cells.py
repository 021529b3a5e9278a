"""The values in a log's cells."""

import re
from collections.abc import Mapping, Sequence

from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.parameters import checked_keys
from balance.errors import located
from balance.study.playtests.columns import Known, measures_of
from balance.study.playtests.durations import minutes_in
from balance.study.playtests.likeness import RULES_KEY, Likeness
from balance.study.playtests.plays import NOBODY_WINS, SHARED, Value
from balance.tables import Column, Row, Table, find_row
from balance.tables.columns import NO_WORDS, UNKNOWN, YES_WORDS, number_in, value_of
from balance.words import listed, noun_forms, spaced

# The marks in a player's own row
WON = {*YES_WORDS, "1", "1.0", "x", "y", "j", "w", "win", "won", "winner", "tie", "✓", "✔"}
LOST = {*NO_WORDS, "", "0", "0.0", "n", "l", "loss", "lost"}

_LENGTHS = ("minutes", "rounds", "turns")  # apps write 0 for one that was not noted
_SEAT = r"(?:seats?|players?|spieler|p)? ?(\d{1,9})(?:st|nd|rd|th|\.0*)?(?: player)?"
_BETWEEN_NAMES = re.compile(r" ?(?:[,;/&+|]|\band\b|\bund\b) ?", re.IGNORECASE)
_WINNER_WORDS = dict.fromkeys(("tie", "tied", "draw", SHARED, "unentschieden"), SHARED)
_WINNER_WORDS |= dict.fromkeys(("none", NOBODY_WINS, "keiner", "niemand"), NOBODY_WINS)
_PLAYERS = Known("players", "whole", unit="p")


class Cells:
    """Reads cells by their column, and remembers which columns were of use."""

    def __init__(self, table: Table, game: BaseGame) -> None:
        assert table.reading
        header, positions = table.reading.header, table.reading.positions
        self.game, self.measures = game, measures_of(game)
        # The headings keep the sheet's own spelling.
        self.headings = {name: header[at] for name, at in positions.items()}
        self.header = header
        self.used: set[str] = set()

    def text(self, row: Row, column: str) -> str:
        """Give a cell's text, which is empty if the value is unknown."""
        text = row[column] or ""
        return "" if UNKNOWN.fullmatch(text) else text

    def value(self, row: Row, column: str, known: Known) -> Value | None:
        self.used.add(column)
        if not (text := self.text(row, column)):
            return None
        heading = self.headings[column]
        with located(row.place):
            if known.labels:
                return find_row(text, known.labels, spaced(known.name))
            if known.name == "minutes":
                return minutes_in(text, heading) or None
        number = float(value_of(_without_unit(text, known), Column(heading, kind=known.kind), row))
        if known.name in _LENGTHS and number < 0:
            raise row.error(f"'{heading}' must be above 0, not {text}")
        return None if known.name in _LENGTHS and not number else number

    def players(self, row: Row) -> int:
        """Give the row's number of players, from a number or a list of names, or 0 if unknown."""
        self.used.add("players")
        text = self.text(row, "players")
        names = names_in(text)
        if len(names) > 1 and not any(name[0].isdigit() for name in names):
            return self.checked_count(row, len(names))
        return self.checked_count(row, int(self.value(row, "players", _PLAYERS) or 0))

    def checked_count(self, row: Row, players: int) -> int:
        if players and players not in self.game.player_counts:
            counts = listed([str(count) for count in self.game.player_counts], "or")
            raise row.error(
                f"the number of players is {players}, but {self.game.title} takes {counts}"
            )
        return players

    def winner(self, row: Row, players: int, seats: Mapping[str, int]) -> str | None:
        """Read a seat, several, a word such as `tie`, or names, whose `seats` are by lower case."""
        self.used.add("winner")
        text = self.text(row, "winner").casefold()
        if not text or text in _WINNER_WORDS:
            return _WINNER_WORDS.get(text)
        names = [text] if text in seats else names_in(text)
        found = set[int]()
        for name in names:
            found |= {seats[name]} if name in seats else set(seats_in(name) or [0])
        if not found or not found <= set(range(1, (players or self.game.players[1]) + 1)):
            others = f", or one of {listed(list(seats), 'or')}" if seats else ""
            raise row.error(
                f"'{self.headings['winner']}' must be a seat from 1 to "
                f"{players or self.game.players[1]}, or several as in '1 and 3'{others}, not "
                f"'{row['winner']}'"
            )
        return str(found.pop()) if len(found) == 1 else SHARED

    def starter(self, row: Row, seats: Mapping[str, int]) -> int | None:
        """Return the start player's seat, or None if unknown. `seats` has lower-case names."""
        self.used.add("start_player")
        text = self.text(row, "start_player").casefold()
        found = [seats[text]] if text in seats else seats_in(text)
        if len(found) == 1 and found[0] > 0:
            return found[0]
        if found or (text and seats):
            others = f", or one of {listed(list(seats), 'or')}" if seats else ""
            raise row.error(
                f"'{self.headings['start_player']}' must be one seat, counted from 1{others}, "
                f"not '{row['start_player']}'"
            )
        return None

    def rules_key(self, row: Row) -> str:
        self.used.add(RULES_KEY)
        return self.text(row, RULES_KEY)

    def likeness(self, row: Row) -> Likeness | None:
        """Read how the game's people chose, if `balance play` has noted that."""
        values = {
            name: self.value(row, name, Known(name, "real")) for name in Likeness.model_fields
        }
        if not any(values.values()):
            return None
        with located(row.place):
            return checked_keys(Likeness, {n: v for n, v in values.items() if v is not None})

    def winners_are_names(self, rows: Sequence[Row]) -> bool:
        """Whether the column `winner` names people or colours, and never a seat."""
        texts = {self.text(row, "winner").casefold() for row in rows} - {"", *_WINNER_WORDS}
        return bool(texts) and not any(seats_in(name) for text in texts for name in names_in(text))


def names_in(text: str) -> list[str]:
    return [name for name in _BETWEEN_NAMES.split(text) if name]


def seats_in(text: str) -> list[int]:
    """Read `2`, `P2`, `seat 2` or `1 3`. Any other text gives no seat."""
    if (number := number_in(text)) is not None:
        return [int(number)] if number.is_integer() else []
    text = text.casefold().removeprefix("'")
    is_seats = re.fullmatch(rf"{_SEAT}(?:[ -]{_SEAT})*", text)
    return [int(seat) for seat in re.findall(_SEAT, text)] if is_seats else []


def _without_unit(text: str, known: Known) -> str:
    """Turn `41 rounds` into `41`, if the word is the measure's own."""
    found = re.fullmatch(r"(.*\d) ?([^\W\d]+)\.?", text)
    words = {form for name in (*known.names, known.unit) if name for form in noun_forms(name)}
    return found[1] if found and words.intersection(noun_forms(found[2].casefold())) else text
