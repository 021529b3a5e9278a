"""A sitting in the terminal: it prints what the seat sees, and reads what the person types."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from balance.engine.playing.position import Option
from balance.errors import InputError
from balance.questions.playtests.choices import nearest_skill
from balance.runs.single_files import write_single_file
from balance.sections import Picture
from balance.sitting.log import add_to_log
from balance.sitting.menu import MOST_LISTED, Entry, entries, matching
from balance.sitting.review import review
from balance.sitting.starting import Started
from balance.study.playtests import read_playtests
from balance.tables import DataFile
from balance.words import capital, command_line

_HELP = (
    "Type a move's number, or some of its words. Or type hint, undo, back (to all moves), "
    "look (at the position again), help or quit."
)
_WIDEST = 120


def _draw_the_curtain(figure: Any) -> None:
    figure.text(0.5, 0.5, "Pass the keyboard.", ha="center", va="center")


_CURTAIN = Picture("curtain", "It hides the last person's view.", _draw_the_curtain, 2)


class _QuitError(Exception):
    """The person has quit, or the input has ended."""


class Keyboard:
    def __init__(self, started: Started, picture: Path | None) -> None:
        self._started, self._sitting, self._picture = started, started.sitting, picture
        self._is_live = sys.stdin.isatty()
        self._at_the_keyboard: int | None = None
        self._can_save = True

    def run(self, log: Path | None, is_reviewed: bool) -> None:
        sitting, lineup = self._sitting, self._sitting.lineup
        was_over = sitting.position.is_over
        seats = [f"seat {seat}: {name}" for seat, name in enumerate(lineup.names, 1)]
        number = self._started.request.game
        _say([f"{lineup.game.title}, game {number} of seed {lineup.seed}."])
        _say([f"{capital(', '.join(seats))}.", _HELP])
        try:
            sitting.play_on()
            while not sitting.position.is_over:
                self._take_turn()
                self._save()
        except (_QuitError, KeyboardInterrupt):
            self._stop()
            return
        self._show_position("The end")
        _say(["", *sitting.ending().lines])
        if not sitting.chosen:
            _say(["There was no choice for you to make in this game."])
        if log and (was_over or self._started.is_retry):
            _say(["", f"This game had ended before, so it is not added to {log}."])
        elif log:
            self._log(log)
        if is_reviewed and sitting.adviser and sitting.chosen:
            click.echo()
            click.echo("Reviewing your choices. Ctrl-C skips this.", err=True)
            with suppress(KeyboardInterrupt):
                _say(found.lines() if (found := review(sitting)) else [])
        if self._started.file:
            _say([f"To try a move again: {self._command('--move', 'N')}"], wrap=False)

    def _take_turn(self) -> None:
        """Read until the position has changed."""
        sitting, position = self._sitting, self._sitting.position
        self._hand_over()
        stage = f"Round {position.round}" if position.round else "Set-up"
        title = f"{stage}, move {len(position.moves) + 1}: seat {position.seat + 1}"
        self._show_position(title)
        options = sitting.options()
        menu = _shown(options)
        while sitting.position is position:
            typed = self._read(f"Seat {position.seat + 1}> ")
            command = typed.casefold()
            if command in ("back", "look"):
                if command == "look":
                    _say(["", f"== {title} ==", *sitting.lines()])
                menu = _shown(options := sitting.options())
            elif command in ("hint", "undo", "help", "?", ""):
                self._obey(command)
            elif not (found := _meant(typed, menu, options)):
                _say([f"No move here fits '{typed}'. Type 1 to {len(menu)}, back or help."])
            elif len(found) > 1:
                menu = _shown(options := found)
            else:
                sitting.choose(found[0].move)

    def _obey(self, command: str) -> None:
        sitting = self._sitting
        if command == "hint":
            hint = sitting.hint()
            who = capital(sitting.adviser_name)
            _say([f"{who} would choose “{hint}”." if hint else "This game has no bot to ask."])
        elif command == "undo":
            viewer, words = sitting.viewer, sitting.undo()
            what = f"“{words}”" if sitting.viewer == viewer else f"seat {sitting.viewer + 1}'s move"
            _say([f"Took back {what}." if words else "There is no move to take back."])
        else:
            _say([_HELP])

    def _hand_over(self) -> None:
        """Clear the screen between two people, so that neither sees the other's cards."""
        seat = self._sitting.viewer
        if self._is_live and self._at_the_keyboard not in (None, seat):
            click.clear()
            self._draw(_CURTAIN)
            click.echo("\x1b[3J", nl=False)  # this clears what has scrolled off the screen too
            self._read(f"Pass the keyboard to seat {seat + 1}, and press Enter. ")
        self._at_the_keyboard = seat

    def _read(self, prompt: str) -> str:
        try:
            typed = input(prompt).strip().removeprefix("\ufeff")
        except EOFError:
            raise _QuitError from None
        if not self._is_live:
            click.echo(typed)
        if typed.casefold() in ("quit", "exit"):
            raise _QuitError
        return typed

    def _show_position(self, title: str) -> None:
        if news := list(self._sitting.news()):
            _say(["", *news])
        _say(["", f"== {title} ==", *self._sitting.lines()])
        if self._picture and (picture := self._sitting.picture()):
            self._draw(picture)
        elif self._picture:
            click.echo(f"Note: This game has no picture for {self._picture}.", err=True)
            self._picture = None

    def _draw(self, picture: Picture) -> None:
        if self._picture:
            from balance.charts.files import render

            write_single_file(self._picture, render(picture))

    def _save(self) -> None:
        try:
            if self._can_save:
                self._started.save()
        except InputError as error:
            self._can_save = False
            click.echo(f"Note: The game is not saved: {error}.", err=True)

    def _stop(self) -> None:
        if self._sitting.chosen:
            self._save()
        if self._started.file and self._can_save:
            _say(["", f"The game is saved. To go on: {self._command()}"], wrap=False)

    def _command(self, *flags: str) -> str:
        return command_line(["balance", "play", str(self._started.file), *flags])

    def _log(self, log: Path) -> None:
        game = self._sitting.lineup.game
        add_to_log(log, self._sitting)
        sheet = read_playtests(DataFile.read(str(log), Path()), game, game.player_counts)
        nearest = nearest_skill(sheet.likenesses)
        said = str(nearest or "")
        if nearest and (nearest.games < 2 or len(nearest.skills) != 1):
            said = "Its games do not yet tell which skill chooses most like you."
        _say(["", f"The game is added to {log}. {said}".strip()])


def _meant(typed: str, menu: Sequence[Entry], options: Sequence[Option]) -> Sequence[Option]:
    """Return the moves behind a number of the menu, or those with the typed words."""
    if not typed.isdecimal():
        return matching(options, typed)
    numbered = {str(number): entry.options for number, entry in enumerate(menu, 1)}
    return numbered.get(typed, [])


def _width() -> int:
    return min(shutil.get_terminal_size((_WIDEST, 24)).columns, _WIDEST) - 1


def _shown(options: Sequence[Option]) -> list[Entry]:
    """Print the menu of these moves, in columns if it is long, and return its entries."""
    menu = entries(options)
    texts = [f"{number:>3}. {entry.text}" for number, entry in enumerate(menu, 1)]
    room = max(map(len, texts)) + 1
    columns = max(1, _width() // room) if len(menu) > MOST_LISTED else 1
    rows = -(-len(texts) // columns)
    lines = ["".join(text.ljust(room) for text in texts[row::rows]).rstrip() for row in range(rows)]
    if bare := next((o for o in options[::-1] if o.steps[0].endswith(":")), None):
        lines.append(f"A number picks that line. You can also type “{bare.text}”.")
    _say(["", *lines], wrap=False)
    return menu


def _say(lines: Iterable[str], wrap: bool = True) -> None:
    """Print lines. Long ones are wrapped, unless they start with a space, as drawings do."""
    for line in lines:
        is_kept = not wrap or len(line) <= _width() or line.startswith(" ")
        click.echo(line if is_kept else textwrap.fill(line, _width(), subsequent_indent="    "))
