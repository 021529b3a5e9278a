"""A log with a row for each game."""

from collections.abc import Iterator, Sequence

from balance.study.playtests.cells import LOST, WON, Cells
from balance.study.playtests.columns import COLOURS, SEATS, of_seat
from balance.study.playtests.plays import Play
from balance.tables import Row
from balance.tables.columns import UNKNOWN
from balance.tables.entries import NUMBER


def read_game_rows(rows: Sequence[Row], cells: Cells) -> Iterator[Play]:
    score = next(measure for measure in cells.measures if measure.name == "score")
    scores = _score_columns(rows, cells)
    colours = [] if scores else _colour_columns(rows, cells)
    are_names = "winner" in cells.headings and cells.winners_are_names(rows)
    has_winners = "winner" in cells.headings and not _marks_own_wins(rows, cells)
    _refuse_counts_as_names(rows, cells)
    for row in rows:
        play = Play(row.place, cells.players(row) or _players_seen(row, cells, scores, colours))
        for measure in cells.measures:
            if not measure.is_of_seats and measure.name != "winner":
                play.note(measure.name, cells.value(row, measure.name, measure))
            elif measure.is_of_seats and measure is not score:
                for seat in SEATS:
                    value = cells.value(row, of_seat(measure.name, seat), measure)
                    play.note(measure.name, value, seat)
        for seat, column in scores.items():
            play.note("score", cells.value(row, column, score), seat)
        play.note_scores_without_seats(
            [cells.value(row, colour, score) for colour in colours if _is_player(row[colour])]
        )
        seats = _seats_by_name(row, cells, scores) if are_names else {}
        if has_winners and (seats or not are_names):
            play.note("winner", cells.winner(row, play.players, seats))
        if "start_player" in cells.headings and play.has_seats:
            play.note_starter(cells.starter(row, _seats_by_name(row, cells, scores)))
        play.rules_key, play.likeness = cells.rules_key(row), cells.likeness(row)
        yield play


def _marks_own_wins(rows: Sequence[Row], cells: Cells) -> bool:
    """Whether each row is about one player, so that a 1 under `winner` is a yes, not a seat."""
    marks = {cells.text(row, "winner").casefold() for row in rows}
    return bool(cells.headings.keys() & {"seat", "player", "score"}) and marks <= WON | LOST


def _refuse_counts_as_names(rows: Sequence[Row], cells: Cells) -> None:
    if "players" not in cells.headings and _has_a_number(rows, "player"):
        heading = cells.headings["player"]
        raise rows[0].error(
            f"'{heading}' holds numbers. If they count the players, head it 'players'. If they are "
            "seats, head it 'seat'"
        )


def _score_columns(rows: Sequence[Row], cells: Cells) -> dict[int, str]:
    """Find each seat's column of scores. One that is headed `Player 1` holds scores or names."""
    found = {seat: of_seat("score", seat) for seat in SEATS}
    if not any(column in cells.headings for column in found.values()):
        found = {seat: of_seat("player", seat) for seat in SEATS}
        if not any(_has_a_number(rows, column) for column in found.values()):
            return {}
    return {seat: column for seat, column in found.items() if column in cells.headings}


def _colour_columns(rows: Sequence[Row], cells: Cells) -> list[str]:
    """Find the scores by colour. A colour says nothing about the order of play."""
    taken = {measure.name for measure in cells.measures}
    found = [colour for colour in COLOURS if colour not in taken and _has_a_number(rows, colour)]
    return found if len(found) > 1 else []


def _has_a_number(rows: Sequence[Row], column: str) -> bool:
    return any(NUMBER.match(row[column] or "") for row in rows)


def _is_player(cell: str | None) -> bool:
    """A `?` is a player whose score is unknown. An empty cell, a dash or `n/a` is an empty seat."""
    return bool(cell and ("?" in cell or not UNKNOWN.fullmatch(cell)))


def _players_seen(row: Row, cells: Cells, scores: dict[int, str], colours: Sequence[str]) -> int:
    """Count the players by the row's scores or names, or give 0 if it has too few."""
    if "players" in cells.headings:
        return 0
    count = sum(_is_player(row[colour]) for colour in colours)
    for seat in SEATS:
        own = cells.headings.keys() & {of_seat("player", seat), scores.get(seat)}
        if not own:
            break
        if any(_is_player(row[column]) for column in own):
            count = seat
    return cells.checked_count(row, count) if count >= max(2, cells.game.players[0]) else 0


def _seats_by_name(row: Row, cells: Cells, scores: dict[int, str]) -> dict[str, int]:
    """Give each player's seat, by the names in the row, or by the headings that the user chose."""
    seats = {}
    for seat in SEATS:
        column = of_seat("player", seat)
        if column not in scores.values() and (name := cells.text(row, column)):
            cells.used.add(column)
            seats[name.casefold()] = seat
        elif seat in scores and not any(map(str.isdigit, cells.headings[scores[seat]])):
            seats[cells.headings[scores[seat]].casefold()] = seat
    return seats
