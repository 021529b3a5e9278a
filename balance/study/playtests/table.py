"""A log that is a table, with a row for each game or for each player."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError, NoSuchTable, located
from balance.study.playtests.cells import Cells
from balance.study.playtests.columns import COLOURS, columns_of, for_reading, with_headings
from balance.study.playtests.game_rows import read_game_rows
from balance.study.playtests.player_rows import read_player_rows, rows_by_play
from balance.study.playtests.plays import Play
from balance.study.playtests.titles import ONLY, are_numbered, is_title_of, own_plays
from balance.tables import DataFile, Row, Table, read_table
from balance.tables.columns import heading_key
from balance.tables.formats import sheets_of
from balance.words import counted, listed

_NAME_THE_SEATS = "#score_1=HEADING#score_2=HEADING"


def read_log_table(file: DataFile, game: BaseGame) -> tuple[list[Play], list[str]]:
    """Give this game's plays, and notices of what was not used."""
    table = _read(file, game)
    cells = Cells(table, game)
    table.refuse_misspelled(["players", *(m.name for m in cells.measures if not m.is_of_seats)])
    if "minutes" in cells.headings and "hours" in map(heading_key, table.unused_headings):
        raise InputError(f"{table.header_place}: write hours and minutes in one column, as 1:15")
    groups = rows_by_play(_with_roles_settled(file, table.rows, cells), cells)
    if_no_titles = f". If these only name the plays, add #play={cells.headings.get('title')}"
    is_own, notices = own_plays(file, game, _titles(groups), if_no_titles)
    if "title" in table.columns and "title" not in cells.headings:
        notices.append(
            f"{file.name}: '{cells.headings['play']}' is taken to number the plays. If it tells "
            f"different games apart, add #{ONLY}=TITLE to the file's name."
        )
    groups = [rows for rows, own in zip(groups, is_own, strict=True) if own]
    if any(len(rows) > 1 for rows in groups):
        plays = list(read_player_rows(groups, cells))
    else:
        plays = list(read_game_rows([row for (row,) in groups], cells))
    if plays and not any(play.values for play in plays):
        raise _nothing_to_compare(file, cells.header)
    notices += [f"{file.name}: {notice}" for notice in _unused(cells, plays)]
    return plays, [*table.notices, *notices]


def _read(file: DataFile, game: BaseGame) -> Table:
    """Read the table. Whichever column holds this game's title is the column of titles."""
    columns = columns_of(game)
    with located(file.name):
        file = for_reading(file, columns)
    try:
        table = read_table(file, columns)
    except NoSuchTable:
        rows = [cells for sheet in sheets_of(file) for _, cells in sheet.grid]
        if file.headings or not rows:
            raise
        raise _nothing_to_compare(file, max(rows, key=len)) from None
    assert table.reading
    if not any(is_title_of(game, row["title"] or "") for row in table):
        for _, cells in table.reading.body:
            for heading, cell in zip(table.reading.header, cells, strict=False):
                if heading and heading not in file.headings.values() and is_title_of(game, cell):
                    return read_table(
                        with_headings(file, {"title": heading} | file.headings), columns
                    )
    return table


def _with_roles_settled(file: DataFile, rows: Sequence[Row], cells: Cells) -> list[Row]:
    """Tell by their values what the columns headed `game`, `id` and `players` hold."""
    titles = [row["title"] or "" for row in rows]
    is_named = file.headings.keys() & {ONLY, "title"} or any(
        is_title_of(cells.game, title) for title in titles
    )
    if are_numbered(titles) and not is_named:
        rows = _moved(rows, cells, "title", "play")
    ids = [row["id"] for row in rows]
    if "play" not in cells.headings and any(ids) and (None in ids or len(set(ids)) < len(ids)):
        rows = _moved(rows, cells, "id", "play")  # otherwise it may just number the rows
    counts = [cells.text(row, "players") for row in rows]
    if any(counts) and all(text.isalpha() for text in counts if text):  # as `Spieler` may be
        rows = _moved(rows, cells, "players", "player")
    return list(rows)


def _moved(rows: Sequence[Row], cells: Cells, old: str, new: str) -> list[Row]:
    cells.headings[new] = cells.headings.pop(old)
    return [replace(row, values=row.values | {old: None, new: row[old]}) for row in rows]


def _titles(groups: Sequence[Sequence[Row]]) -> list[str]:
    return [next((row["title"] for row in rows if row["title"]), "") for rows in groups]


def _unused(cells: Cells, plays: Sequence[Play]) -> Iterator[str]:
    """Say which known columns are not compared, and why seats are not."""
    idle = [
        name
        for name in cells.headings
        if name not in {*cells.used, "title", "play", "id", "date", "seated"}
    ]
    if idle:
        yield f"Not compared: {listed([repr(cells.headings[name]) for name in idle])}."
    if rotated := sum(play.starter > 1 for play in plays):
        yield (
            f"Seats are counted from '{cells.headings['start_player']}', which moves them round "
            f"in {counted(rotated, 'game')}."
        )
    seated = sum(play.has_seats for play in plays)
    if "start_player" in cells.used and seated < len(plays):
        yield (
            f"Seats are not compared in {counted(len(plays) - seated, 'game')} in which "
            f"'{cells.headings['start_player']}' does not tell which seat started."
        )
    elif seated:
        if seated < len(plays):
            yield f"Seats are not compared in {counted(len(plays) - seated, 'game')} without them."
    elif cells.used & cells.headings.keys() & {*COLOURS}:
        yield (
            "Colours do not tell the order of play, so only the top score is compared. If it was "
            f"always the same, add {_NAME_THE_SEATS} to the file's name."
        )
    elif {"winner", "won", "score"} & cells.headings.keys():
        yield (
            "It does not say who had which seat, so seats are not compared. In a row for each "
            "player, that takes a column 'seat' (or #seat=HEADING after the file's name). In a row "
            "for each game, it takes the columns 'player 1', 'player 2' and so on."
        )


def _nothing_to_compare(file: DataFile, header: Sequence[str]) -> InputError:
    return InputError(
        f"{file.name}: no column has values of the game's measures, such as rounds, minutes, the "
        f"winner's seat or a seat's score. The headings are: {', '.join(header)}. "
        f"To use one, add #rounds=HEADING, #minutes=HEADING or {_NAME_THE_SEATS} to the file's name"
    )
