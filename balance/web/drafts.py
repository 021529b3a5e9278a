"""What the user has set on the page, and the studies that follow from it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import pydantic

from balance.engine.authoring.bots import LEARNED
from balance.errors import InputError
from balance.study.paths import parameter_of, with_paths
from balance.study.spec import Source, dotted
from balance.study.toml import check_size
from balance.study.variants import layered
from balance.system.disk import write_atomically
from balance.tables import read_bytes
from balance.web.workspace import inside

CHANGED = "Your version"  # the variant that holds the user's changes
FOLDER = ".balance-page"
MOST_GAMES = 2_000_000  # the page keeps its games in memory

# A study's keys that the page sets itself, or that would keep it from a planned number of games
_LEFT_OUT = ("rules", "variants", "sweep", "precision", "max_games", "robust")

Changes = dict[str, Any]  # rule changes, in the form of a study's variant


class Draft(pydantic.BaseModel, extra="forbid"):
    """The user's settings on the page.

    They may be illegal, and then loading their study says why.
    """

    start: str  # a game's name or a study's path
    name: str
    players: int
    bots: list[str]
    games: Any
    seed: Any
    panel: bool = True
    model: str = ""  # the learned bot's model file
    rules: Changes = {}  # the changes that have joined the baseline
    changes: Changes = {}
    pins: dict[str, Changes] = {}
    completed: list[str] = []  # the changes that a dropped file needed in order to play

    @classmethod
    def of(cls, source: Source) -> Self:
        """Start a draft from a study, whose variants become pins."""
        spec, game = source.spec(), source.game
        usual = game.default_players or game.players[1]
        pins = {name: dotted(table) for name, table in spec.variants.items()}
        return cls(
            start=source.given,
            name=f"my-{Path(source.given).stem.removeprefix('my-')}",
            players=usual if usual in spec.players or not spec.players else spec.players[0],
            bots=spec.bots or [game.default_bot],
            games=min(spec.games, MOST_GAMES),
            seed=spec.seed,
            panel=spec.panel is not False,
            changes=pins.pop(CHANGED, {}),
            pins=pins,
        )

    def comparison(self, start: Source) -> Source:
        """Return the study that compares the baseline with the changes and with each pin."""
        if CHANGED in self.pins:
            raise InputError(f"a pin needs another name than '{CHANGED}'")
        variants = ({CHANGED: self.changes} if self.changes else {}) | self.pins
        layers = {name: self._flat(table) for name, table in variants.items()}
        return self._source(start, {}, {"variants": layers} if layers else {})

    def present(self, start: Source, **more_keys: Any) -> Source:
        """Return the study whose baseline includes the changes."""
        return self._source(start, self.changes, more_keys)

    def _source(self, start: Source, changes: Changes, more_keys: Mapping[str, Any]) -> Source:
        if isinstance(self.games, int) and self.games > MOST_GAMES:
            raise InputError(f"games: the page plays {MOST_GAMES:,} at most; balance run has more")
        keys = {key: value for key, value in start.keys.items() if key not in _LEFT_OUT}
        keys |= self.model_dump(include={"players", "bots", "games", "seed"}) | dict(more_keys)
        keys.pop("panel", None)
        if not self.panel:
            keys["panel"] = False
        layers = (start.keys.get("rules", {}), self.rules, changes)
        if rules := layered(map(self._flat, layers)):
            keys["rules"] = rules
        if self.model:
            keys["bot"] = keys.get("bot", {}) | {LEARNED: {"model": self.model}}
        check_size(keys)
        _refuse_blanks(keys)
        keys = with_paths(start.game, keys, inside)
        return replace(start, given=f"{self.name}.toml", keys=keys)

    def _flat(self, table: Changes) -> Changes:
        """Flatten the rules, keeping those for this number of players and dropping those for
        others.
        """
        flat, prefix = dotted(table), f"players.{self.players}."
        general = {key: value for key, value in flat.items() if not key.startswith("players.")}
        return layered([general, {parameter_of(k): flat[k] for k in flat if k.startswith(prefix)}])


def _refuse_blanks(value: Any, name: str = "") -> None:
    """Refuse a blank value, since a study file has no way to write one."""
    if value is None:
        raise InputError(f"{name}: needs a value")
    if isinstance(value, dict):
        for key, item in value.items():
            _refuse_blanks(item, key)
    elif isinstance(value, list):
        for item in value:
            _refuse_blanks(item, name)


def store_draft(tab: str, draft: Draft) -> None:
    write_atomically(Path(inside(FOLDER), f"{tab}.json"), draft.model_dump_json().encode())


def stored_drafts() -> dict[str, Draft]:
    """Read the stored drafts by their tabs, the newest first."""
    drafts = {}
    for file in sorted(Path(inside(FOLDER)).glob("*.json"), key=lambda f: -f.lstat().st_mtime_ns):
        with suppress(InputError, pydantic.ValidationError):
            drafts[file.stem] = Draft.model_validate_json(read_bytes(Path(inside(str(file)))))
    return drafts
