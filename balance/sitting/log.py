"""The log of finished games, a CSV file that `--playtests` reads."""

import csv
import io
from datetime import date
from pathlib import Path

from balance.engine import Cooperative, Payoff
from balance.engine.authoring.description import BaseGame
from balance.errors import InputError
from balance.sitting.likeness import likeness_of
from balance.sitting.session import Sitting
from balance.study.playtests import NOBODY_WINS, SHARED, Likeness
from balance.study.playtests.likeness import RULES_KEY
from balance.system.disk import writing
from balance.tables import decode, read_bytes

_SEPARATORS = ",;\t"  # a spreadsheet may have saved the log with any of these


def check_log(path: Path, game: BaseGame) -> None:
    """Refuse a file to which this game's rows cannot be added, before anyone plays."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()
    _layout(path, game)


def add_to_log(path: Path, sitting: Sitting) -> None:
    header, separator, is_new = _layout(path, sitting.lineup.game)
    text = io.StringIO()
    writer = csv.DictWriter(text, header, delimiter=separator, lineterminator="\n")
    if is_new:
        writer.writeheader()
    elif not path.read_bytes().endswith((b"\n", b"\r")):
        text.write("\n")
    writer.writerow(_row(sitting))
    with writing(path), path.open("ab") as file:
        file.write(text.getvalue().encode())


def _columns(game: BaseGame) -> list[str]:
    outcome = "success" if isinstance(game.outcome, Cooperative) else "winner"
    scores = [f"score {seat + 1}" for seat in range(game.players[1])]
    about = ["game", "date", "players", "seated", RULES_KEY]
    return [*about, "rounds", "turns", "end", outcome, *scores, *Likeness.model_fields]


def _layout(path: Path, game: BaseGame) -> tuple[list[str], str, bool]:
    """Return the log's headings and separator, and whether it is still empty."""
    content, needed = read_bytes(path) if path.exists() else b"", _columns(game)
    if path.suffix.casefold() != ".csv":
        raise InputError(f"{path}: the log's name must end in .csv")
    if not content:
        return needed, ",", True
    text = decode(content)
    if text.encode() != content.removeprefix(b"\xef\xbb\xbf"):
        raise InputError(f"{path}: to add games to it, save it as CSV in UTF-8")
    first = text.splitlines()[:1]
    headers = {sign: next(csv.reader(first, delimiter=sign), []) for sign in _SEPARATORS}
    separator = max(headers, key=lambda sign: len(headers[sign]))
    rows = csv.DictReader(text.splitlines(), delimiter=separator)
    games = {row.get("game") for row in rows if row.get(RULES_KEY)}
    if not set(needed) <= set(headers[separator]) and (others := games - {game.name, None, ""}):
        raise InputError(f"{path} is a log of {min(map(str, others))}. Choose another name")
    if lacking := [name for name in needed if name not in headers[separator]]:
        raise InputError(
            f"{path} has no column '{lacking[0]}', so it is no log that balance play keeps of "
            f"{game.title}. Choose another name"
        )
    return headers[separator], separator, False


def _row(sitting: Sitting) -> dict[str, object]:
    lineup, ending, likeness = sitting.lineup, sitting.ending(), likeness_of(sitting)
    winners = [seat + 1 for seat, win in enumerate(ending.wins) if win]
    row: dict[str, object] = {
        "game": lineup.game.name,
        "date": date.today().isoformat(),
        "players": len(lineup.bots),
        "seated": " / ".join(f"{seat} {name}" for seat, name in enumerate(lineup.names, 1)),
        RULES_KEY: lineup.rules_key,
        "rounds": ending.rounds,
        "turns": ending.turns,
        "end": ending.end,
        **{f"score {seat}": score for seat, score in enumerate(ending.scores, 1)},
    }
    if isinstance(lineup.game.outcome, Cooperative):
        row["success"] = "yes" if winners else "no"
    elif not isinstance(lineup.game.outcome, Payoff):
        row["winner"] = SHARED if len(winners) > 1 else winners[0] if winners else NOBODY_WINS
    for name, value in likeness.model_dump(exclude_none=True).items() if likeness else ():
        row[name] = f"{value:.4f}" if isinstance(value, float) else value
    return row
