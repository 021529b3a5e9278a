"""Playing one stored game again, move by move."""

import platform
from collections.abc import Sequence

from balance.engine import WHOLE_WIN
from balance.engine.authoring.bots import Player
from balance.engine.authoring.description import BaseGame
from balance.engine.authoring.measures import MISSING
from balance.engine.authoring.story import BaseStory
from balance.engine.playing.base import BaseBatch, simulator_for
from balance.engine.playing.digests import bots_digest, rules_digest
from balance.errors import InputError, located
from balance.plugins import game_with
from balance.plugins.fingerprint import fingerprint
from balance.runs.describing import restore_player, restore_setup
from balance.runs.differences import code_differences
from balance.runs.manifest import CellInfo, StoredFile, model_file
from balance.runs.parts import Part
from balance.runs.progress import Progress
from balance.runs.store import Store
from balance.tables import DataFile, read_bytes


def replay(
    store: Store, cell: CellInfo, number: int, progress: Progress, plugins: Sequence[DataFile]
) -> BaseStory:
    manifest, matchup = store.manifest, store.manifest.matchups[cell.matchup]
    deal, seating = divmod(number, len(matchup.seatings))
    part = next((part for part in store.parts_of(cell.matchup) if deal in part.span), None)
    if part is None:
        last = matchup.deals * len(matchup.seatings) - 1
        cause = "was not played yet" if 0 <= number <= last else f"is out of range (0 to {last:,})"
        raise InputError(f"game {number} {cause}")
    if (function := manifest.game_object) and not plugins:
        raise InputError(
            f"this run played a function; name it, as in balance.load(DIR, [{function}])"
        )
    if manifest.plugins and not plugins:
        flags = " ".join(f"--plugin {path}" for path in manifest.plugins)
        raise InputError(f"this run was played with a plugin. To run that code again, add {flags}")
    game = game_with(manifest.game.name, plugins)
    simulator = simulator_for(game, [bot.base for bot in manifest.bots.values()])
    code = fingerprint(simulator)
    changes = list(code_differences(manifest, code, platform.python_version()))
    if changes:
        raise _not_the_same(store, "; ".join(changes))
    setup = restore_setup(game, manifest, cell)
    if rules_digest(setup.rules) != matchup.rules_digest:
        raise _not_the_same(store, "the same parameters now give other rules")
    bots = matchup.seatings[seating]
    seated = {name: stored_player(store, game, name) for name in matchup.bots}
    if matchup.bots_digest not in ("", bots_digest(simulator, setup.rules, seated.values())):
        raise _not_the_same(store, "a bot's prepare now gives other values")
    players = [seated[name] for name in bots]
    simulator.compile(setup.rules, lambda: progress.compiling(game.title))
    batch, story = simulator.narrate(setup, players, manifest.seed, deal, seating)
    if not _matches(batch, store, part, number - part.first_deal * len(matchup.seatings)):
        raise _not_the_same(store, f"game {number} now ends otherwise than the stored one")
    return story


def stored_player(store: Store, game: BaseGame, name: str) -> Player:
    """Restore a stored bot with its model, which a folder keeps in a file."""
    manifest, digest = store.manifest, store.manifest.bots[name].model
    if not digest or digest in manifest.models or not store.path:
        return restore_player(game, manifest, name)
    file = store.path / model_file(digest)
    with_model = manifest.model_copy(update={"models": {digest: StoredFile.of(read_bytes(file))}})
    with located(str(file)):
        player = restore_player(game, with_model, name)
        if player.model.digest != digest:
            raise InputError("it is not the model that played these games")
    return player


def _matches(batch: BaseBatch, store: Store, part: Part, row: int) -> bool:
    game, seats, players = batch.games[0], batch.seats[0], batch.seats.shape[1]
    lengths = store.read(part, "games", ["turns", "rounds"]).slice(row, 1).to_pylist()[0]
    stored = store.read(part, "seats", ["score", "win"]).slice(row * players, players).to_pydict()
    outcome = {"score": seats["score"].tolist(), "win": (seats["win"] / WHOLE_WIN).tolist()}
    return stored == outcome and all(
        game[name] == (MISSING if value is None else value) for name, value in lengths.items()
    )


def _not_the_same(store: Store, cause: str) -> InputError:
    version = store.manifest.versions.get("balance", "unknown")
    return InputError(
        f"cannot replay: {cause}. Use the code that played it (balance {version}), "
        "or run the study again"
    )
