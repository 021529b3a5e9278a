"""A log with a row for each player of each game."""

from collections.abc import Iterator, Sequence

from balance.study.playtests.cells import LOST, WON, Cells, seats_in
from balance.study.playtests.columns import Known
from balance.study.playtests.plays import Play, Value
from balance.tables import Row
from balance.words import counted

_ADVICE = "Give every player a row, and each game its own number in a column 'play'"


def rows_by_play(rows: Sequence[Row], cells: Cells) -> list[list[Row]]:
    """Group the rows by game. In a log with a row for each game, every group is one row.

    Rows belong together if their title, date and play agree, where an empty cell repeats the one
    above. If the plays are not numbered, a new one starts where a seat comes again.
    """
    has = cells.headings.keys()
    has_results = any(measure.is_of_seats and measure.name in has for measure in cells.measures)
    if "seat" not in has and ("play" in has) + ("player" in has) + has_results < 2:
        return [[row] for row in rows]
    groups: dict[object, list[Row]] = {}
    above, starts = dict[str, str](), 0
    group: list[Row] = []
    for row in rows:
        above |= {column: row[column] for column in ("title", "date", "play") if row[column]}
        if "play" not in has and row["seat"] and row["seat"] in (one["seat"] for one in group):
            starts += 1
        group = groups.setdefault((starts, *sorted(above.items())), [])
        group.append(row)
    return list(groups.values())


def read_player_rows(groups: Sequence[Sequence[Row]], cells: Cells) -> Iterator[Play]:
    marks = _column_of_marks(groups, cells)
    cells.used |= {"seat", "player"}
    has_starters = "start_player" in cells.headings
    marks_starters = has_starters and _holds_marks(groups, "start_player", cells)
    for rows in groups:
        play = Play(rows[0].place, _players(rows, cells))
        seats = _seats(rows, play.players, cells)
        is_unseated_pair = not seats and len(rows) == play.players == 2
        if has_starters and is_unseated_pair and _names_a_row(rows, marks_starters, cells):
            seats = [1, 2]  # with two players, the start player settles the order
        for measure in cells.measures:
            if measure.name != "winner":
                _note_measure(play, measure, rows, seats, cells)
        if seats and marks:
            cells.used.add(marks)
            won = [cells.text(row, marks).casefold() in WON for row in rows]
            play.note_winners([seat for seat, has_won in zip(seats, won, strict=True) if has_won])
        elif seats and "winner" in cells.headings:
            names = _seats_by_name(rows, seats)
            winners = [cells.winner(row, play.players, names) for row in rows]
            play.note("winner", _agreed(rows, winners, "winner", cells))
        if has_starters and seats:
            play.note_starter(_starter(rows, seats, marks_starters, cells))
        yield play


def _seats_by_name(rows: Sequence[Row], seats: Sequence[int]) -> dict[str, int]:
    pairs = zip(rows, seats, strict=True)
    return {row["player"].casefold(): seat for row, seat in pairs if row["player"]}


def _names_a_row(rows: Sequence[Row], by_marks: bool, cells: Cells) -> bool:
    """Whether the start player is given by a mark or a name, which need no column of seats."""
    texts = {cells.text(row, "start_player").casefold() for row in rows}
    return bool(texts & (WON if by_marks else _seats_by_name(rows, [1, 2]).keys()))


def _starter(rows: Sequence[Row], seats: Sequence[int], by_marks: bool, cells: Cells) -> int | None:
    """Return the seat of the player who started this game, or None if it is unknown."""
    cells.used.add("start_player")
    if by_marks:
        pairs = zip(rows, seats, strict=True)
        found = {seat for row, seat in pairs if cells.text(row, "start_player").casefold() in WON}
    else:
        names = _seats_by_name(rows, seats)
        found = {seat for row in rows if (seat := cells.starter(row, names))}
    if len(found) > 1:
        raise rows[0].error(f"this game has {len(found)} start players. {_ADVICE}")
    return min(found, default=None)


def _players(rows: Sequence[Row], cells: Cells) -> int:
    counts = [cells.players(row) or None for row in rows]
    players = int(_agreed(rows, counts, "players", cells) or len(rows))
    if len(rows) > players or players not in cells.game.player_counts:
        found = f"this game has {counted(len(rows), 'row')}, which cannot be one for each player"
        raise rows[0].error(f"{found}. {_ADVICE}")
    names = [row["player"] for row in rows if row["player"]]
    if not cells.headings.keys() & {"play", "seat"} and len(set(names)) < len(names):
        raise rows[0].error(f"a player has two rows in this game. {_ADVICE}")
    return players


def _note_measure(
    play: Play, measure: Known, rows: Sequence[Row], seats: Sequence[int], cells: Cells
) -> None:
    if measure.is_of_seats and not seats and measure.name != "score":
        return
    values = [cells.value(row, measure.name, measure) for row in rows]
    if not measure.is_of_seats:
        play.note(measure.name, _agreed(rows, values, measure.name, cells))
    elif seats:
        for seat, value in zip(seats, values, strict=True):
            play.note(measure.name, value, seat)
    else:
        play.note_scores_without_seats(values)


def _agreed(
    rows: Sequence[Row], values: Sequence[Value | None], column: str, cells: Cells
) -> Value | None:
    """Give the value of the whole game, which may stand in one of its rows or in all."""
    given = [(row, value) for row, value in zip(rows, values, strict=True) if value is not None]
    for row, value in given:
        if value != given[0][1]:
            raise row.error(
                f"'{cells.headings[column]}' is {row[column]}, but {given[0][0][column]} in row "
                f"{given[0][0].number} of the same game. {_ADVICE}"
            )
    return given[0][1] if given else None


def _seats(rows: Sequence[Row], players: int, cells: Cells) -> list[int]:
    """Give each row's seat from 1, or no seats if the log does not have them all."""
    texts = [cells.text(row, "seat") for row in rows]
    if not all(texts) or set(texts) == {"0"}:
        return []
    seats = [seat for text in texts for seat in seats_in(text)[:1]]
    if sorted(seats) == list(range(players)):
        return [seat + 1 for seat in seats]
    if len(set(seats)) < len(rows) or not set(seats) <= set(range(1, players + 1)):
        raise rows[0].error(
            f"this game's seats are {', '.join(texts)}, but must be 1 to {players}. {_ADVICE}"
        )
    return seats


def _column_of_marks(groups: Sequence[Sequence[Row]], cells: Cells) -> str:
    """Find the column that marks the winners' rows. `winner` may name the winner instead."""
    if any(measure.name == "success" for measure in cells.measures):
        return ""
    columns = (column for column in ("winner", "won") if column in cells.headings)
    return next((column for column in columns if _holds_marks(groups, column, cells)), "")


def _holds_marks(groups: Sequence[Sequence[Row]], column: str, cells: Cells) -> bool:
    """Whether a column says yes or no for each row. A 1 in all of a game's rows is a seat."""
    texts = [{cells.text(row, column).casefold() for row in rows} for rows in groups]
    is_seat_one = column != "won" and all(own in ({"1"}, {""}) for own in texts)
    return set().union(*texts) <= WON | LOST and not is_seat_one
