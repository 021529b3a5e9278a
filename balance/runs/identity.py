"""The identity of games: a hash of all that decides them. It keys whatever is stored or cached.

It is made of what the compiled loop is given, not of where that came from: the loaded code with
its constants, the packed rules, and each bot's record after its `prepare`. So a table, a weight, a
model, a local module or a file that a plugin reads by itself all count, whenever they matter.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from balance.engine.authoring.bots import Player
from balance.engine.compiler.fingerprint import digest
from balance.engine.playing.base import BaseBatch
from balance.engine.playing.digests import bots_digest, rules_digest
from balance.runs.manifest import Manifest, Matchup
from balance.study import Cell, Study
from balance.version import __version__

# The parts of a game's description that say how its stored tables are to be read
_LAYOUT: dict[str, Any] = {
    **dict.fromkeys(("name", "endings", "outcome", "roles", "payoffs", "holdings"), True),
    "measures": {"__all__": {"name", "table", "kind", "labels"}},
    "tallies": {"__all__": {"name", "of", "scale"}},
}


def seated_in(cell: Cell) -> list[Player]:
    """Return each of the cell's bots once, in the order of `Matchup.bots`."""
    return list({bot.name: bot for seating in cell.seatings for bot in seating}.values())


def cells_digest(study: Study, cells: Iterable[Cell]) -> str:
    """A hash of the rules and bots of cells that a search tries, and that no manifest describes."""
    parts = [
        (
            rules_digest(cell.setup.rules),
            bots_digest(study.simulator, cell.setup.rules, seated_in(cell)),
            cell.setup.members,
        )
        for cell in cells
    ]
    return _digest_of(parts)


def matchup_identities(manifest: Manifest) -> list[str]:
    """Return each matchup's identity. Two with the same one have the same game on each deal."""
    layout = _LAYOUT
    if manifest.game.has_open_measures:  # each of its parts names its own measures and endings
        layout = {key: parts for key, parts in layout.items() if key not in ("measures", "endings")}
    of_the_run = (
        manifest.versions.get("balance"),
        manifest.model_dump_json(include={"seed": True, "fingerprint": True, "game": layout}),
    )
    return [_digest_of([of_the_run, _without_its_size(matchup)]) for matchup in manifest.matchups]


def run_identity(manifest: Manifest) -> str:
    """Return the identity of a run. It stays the same when the run is extended by more games."""
    cells = [(cell.variant, cell.players, cell.matchup) for cell in manifest.cells]
    return _digest_of([matchup_identities(manifest), cells])


def batch_identity(code: Mapping[str, str], batch: BaseBatch, probe: str) -> str:
    """Return the identity of a probe's games, from a batch of them that has no deals yet."""
    return _digest_of([__version__, code, probe, batch.digests()])


def _without_its_size(matchup: Matchup) -> str:
    return matchup.model_dump_json(exclude={"deals"})


def _digest_of(parts: list[Any]) -> str:
    return digest(repr(parts).encode())
