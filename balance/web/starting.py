"""A history's first step: from a game, from a study, or from a draft that balance 0.1 stored."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import pydantic

from balance.engine.authoring.bots import LEARNED
from balance.engine.authoring.description import BaseGame
from balance.errors import InputError
from balance.study.spec import Source
from balance.system.disk import checksum
from balance.tables import read_bytes
from balance.web.history import History, Step
from balance.web.settings import with_settings
from balance.web.studies import CHANGED, MOST_GAMES
from balance.web.versions import Version
from balance.web.workspace import FOLDER, inside

# A study's keys that become versions, or that would keep the page from a planned number of games
_LEFT_OUT = ("rules", "variants", "precision", "max_games", "robust")

Settings = dict[str, Any]


class OldDraft(pydantic.BaseModel):
    """A draft of balance 0.1, which held changes to its study."""

    start: str
    name: str
    players: int
    bots: list[str]
    games: Any
    seed: Any
    panel: bool = True
    model: str = ""
    rules: Settings = {}  # the changes that had joined the baseline
    changes: Settings = {}
    pins: dict[str, Settings] = {}
    completed: list[str] = []


def old_draft(name: str) -> OldDraft | None:
    with suppress(InputError, pydantic.ValidationError):
        return OldDraft.model_validate_json(read_bytes(Path(inside(f"{FOLDER}/{name}.json"))))
    return None


def new_history(start: Source) -> History:
    history = History(start=start.given, name=f"my-{start_stem(start)}")
    read_again(history, start)
    return history


def start_stem(start: Source) -> str:
    stem = Path(start.given).stem.removeprefix("my-")
    return start.game.name if stem == "study" else stem


def read_again(history: History, start: Source) -> None:
    """Add the study's rules and variants as a step, if they have changed since it was read."""
    baseline, present, pins = _versions_of(start)
    if (mark := _checksum_of(baseline, present, pins)) != history.start_checksum:
        what = f"Read {start.given} again" if history.steps else f"Open {start.given}"
        _add_step(history, what, baseline, present, pins)
        history.start_checksum = mark


def note_as_read(history: History, start: Source) -> None:
    """Remember the study as it is now, since the page itself has written it."""
    history.start_checksum = _checksum_of(*_versions_of(start))


def history_of_old(draft: OldDraft, start: Source) -> History:
    game, (first, *variants) = start.game, _versions_of(start)
    seated = first.with_keys(
        **draft.model_dump(include={"players", "bots", "games", "seed", "panel"})
    )
    baseline = with_settings(game, with_model(seated, draft.model), draft.rules)
    pins = {name: with_settings(game, baseline, changes) for name, changes in draft.pins.items()}
    completed = {key: baseline.rules.get(key) for key in draft.completed}
    present = with_settings(game, baseline, draft.changes)
    present = present.model_copy(update={"completed": completed})
    mark = _checksum_of(first, *variants)
    history = History(start=draft.start, name=draft.name, start_checksum=mark)
    history.number_of(first, f"Open {start.given}")
    _add_step(history, "Open your earlier edits", baseline, present, pins)
    return history


def with_model(version: Version, model: str) -> Version:
    if not model:
        return version
    return version.with_keys(bot=version.keys.get("bot", {}) | {LEARNED: {"model": model}})


def _versions_of(start: Source) -> tuple[Version, Version, dict[str, Version]]:
    """Return a study's baseline, the variant that the page saved as yours, and the others."""
    spec, game = start.spec(), start.game
    keys = {key: value for key, value in start.keys.items() if key not in _LEFT_OUT} | {
        "players": _players(game, spec.players),
        "bots": spec.bots or [game.default_bot],
        "games": min(spec.games, MOST_GAMES),
        "seed": spec.seed,
        "panel": spec.panel is not False,
        "remedy": spec.remedy,
    }
    baseline = with_settings(game, Version(keys=keys), spec.rules)
    pins = {name: with_settings(game, baseline, table) for name, table in spec.variants.items()}
    return baseline, pins.pop(CHANGED, baseline), pins


def _players(game: BaseGame, counts: list[int]) -> int:
    usual = game.default_players or game.players[1]
    return usual if usual in counts or not counts else counts[0]


def _checksum_of(*versions: object) -> str:
    return checksum(repr(versions).encode())


def _add_step(
    history: History, what: str, baseline: Version, present: Version, pins: dict[str, Version]
) -> None:
    first = history.number_of(baseline, what)
    pinned = {name: history.number_of(version, name) for name, version in pins.items()}
    number = history.number_of(present, "Your changes")
    if history.steps:
        pinned = history.step.pins | pinned
        notes = [f"{history.start} has changed, so it was read again. Undo brings back your edits."]
        history.advance(what, version=number, baseline=first, pins=pinned, notes=notes)
    else:
        history.steps.append(Step(what=what, version=number, baseline=first, pins=pinned))
