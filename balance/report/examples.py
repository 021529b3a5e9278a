"""Games that show a report's findings, with the commands that tell them."""

import math
from collections.abc import Iterable

from balance.analysis.picks import picked
from balance.report.document import GameToRead
from balance.runs.store import Store
from balance.sections import Example, Finding
from balance.words import command_line, counted, spaced

_MOST_GAMES = 5
_GAMES_SEARCHED = 10_000


def games_to_read(store: Store, findings: Iterable[Finding]) -> list[GameToRead]:
    examples = {id(finding.example): finding.example for finding in findings if finding.example}
    found = (_game(store, example) for example in list(examples.values())[:_MOST_GAMES])
    return [game for game in found if game]


def _game(store: Store, example: Example) -> GameToRead | None:
    cell = store.manifest.cells[example.cell.number]
    row = picked(store, cell, example.pick, [example.where], _GAMES_SEARCHED)
    if row is None:
        return None
    about = f"{counted(cell.players, 'player')}, "
    about += "" if math.isnan(row["rounds"]) else f"{counted(int(row['rounds']), 'round')}, "
    about += "capped" if row["end"] == "capped" else f"ended by “{spaced(row['end'])}”"
    if not math.isnan(row["margin"]):
        margin = row["margin"]
        points = f"{margin:.3g} points" if margin % 1 else counted(int(margin), "point")
        about += f", won by {points}"
    return GameToRead(example, row["game"], about, _command(store, example, row["game"]))


def _command(store: Store, example: Example, game: int) -> str:
    manifest, choice = store.manifest, dict[str, object]()
    if example.cell.variant != manifest.cells[0].variant:
        choice["variant"] = example.cell.variant
    if len({cell.players for cell in manifest.cells}) > 1:
        choice["players"] = example.cell.players
    arguments = f"{game}{''.join(f', {key}={value!r}' for key, value in choice.items())}"
    if store.path is None:
        return f"results.replay({arguments})"
    if function := manifest.game_object:
        return f"balance.load({store.path.as_posix()!r}, [{function}]).replay({arguments})"
    words = ["balance", "replay", store.path.as_posix(), "--game", str(game)]
    words += [word for key, value in choice.items() for word in (f"--{key}", str(value))]
    return command_line(words + [word for path in manifest.plugins for word in ("--plugin", path)])
