"""The edits that the page sends. Each adds a step to the history, or moves in it."""

from typing import Annotated, Any, Literal

import pydantic

from balance.engine.authoring.bots import LEARNED
from balance.engine.authoring.description import BaseGame
from balance.errors import InputError, unknown
from balance.plain.definition import PlainGame
from balance.study.variants import BASELINE
from balance.tables import tidy
from balance.web import table_store as tables
from balance.web.drops import completed, without_completion
from balance.web.forms import label_of, shown_value, value_in_words
from balance.web.history import History
from balance.web.settings import with_rule, with_settings
from balance.web.starting import with_model
from balance.web.studies import CHANGED
from balance.web.versions import Version
from balance.words import capital, spaced

_OTHER_DEALS = (
    "This game gets the rows in their order, so the new order deals other games. "
    "If it shuffles them, any change in the figures is luck. Undo brings back the old order."
)


class BaseEdit(pydantic.BaseModel, extra="forbid"):
    id: str
    gesture: str = ""

    def apply(self, history: History, game: BaseGame) -> None:
        raise NotImplementedError

    def make_present(
        self, history: History, game: BaseGame, version: Version, what: str, *more: str
    ) -> None:
        version, notes = completed(game, version)
        notes += more
        history.advance(what, self.gesture, notes, version=history.number_of(version, what))


class SetRule(BaseEdit):
    kind: Literal["rule"]
    name: str
    value: Any

    def apply(self, history: History, game: BaseGame) -> None:
        rules = {n: info for n, info in game.parameters.described().items() if not info.is_file}
        if not (info := rules.get(self.name)):
            raise unknown("rule", self.name, rules)
        present, value = history.present, self.value
        usual = history.baseline.seated_like(present)
        if value == shown_value(info, usual):  # the baseline may have written it more briefly
            value = usual.rules_in_play.get(self.name, info.default)
        version = with_rule(game, present, present.key_of(self.name), value)
        self.make_present(history, game, version, f"{label_of(info)} {value_in_words(self.value)}")


class SetSeating(BaseEdit):
    kind: Literal["seating"]
    name: Literal["players", "bots", "games", "seed", "panel", "remedy"]
    value: Any

    def apply(self, history: History, game: BaseGame) -> None:
        if self.name == "players" and not (
            type(self.value) is int and self.value in game.player_counts
        ):
            raise InputError(f"{game.title} takes {game.players[0]} to {game.players[1]} players")
        label = {"panel": "other skills"}.get(self.name, self.name)
        version = history.present.with_keys(**{self.name: self.value})
        self.make_present(history, game, version, f"{capital(label)} {value_in_words(self.value)}")


class SetTable(BaseEdit):
    """The page sends the whole table, so that what is played is what it shows."""

    kind: Literal["table"]
    name: str
    table: tables.PageTable
    what: str = pydantic.Field(max_length=300)

    def apply(self, history: History, game: BaseGame) -> None:
        if self.name not in (names := tables.table_names(game)):
            raise unknown("table", self.name, names)
        present = history.present
        version = tables.with_table(game, present, present.key_of(self.name), self.table)
        before, rows = tables.table_in(game, present, self.name).rows, self.table.rows
        is_reshuffled = isinstance(game, PlainGame) and sorted(before) == sorted(rows)
        what = f"{capital(spaced(self.name))}: {self.what}"
        notes = [_OTHER_DEALS] * (is_reshuffled and before != rows)
        self.make_present(history, game, version, what, *notes)


class Revert(BaseEdit):
    """This takes a table back to the baseline's, or removes a setting that has no control."""

    kind: Literal["revert"]
    name: str

    def apply(self, history: History, game: BaseGame) -> None:
        version, usual = history.present, history.baseline.seated_like(history.present)
        if self.name not in tables.table_names(game) or self.name in version.rules_in_play:
            version = version.without(version.key_of(self.name))
            return self.make_present(history, game, version, f"Remove {self.name}")
        if self.name == tables.table_names(game)[0]:
            version = without_completion(version).model_copy(update={"awaits_completion": False})
        for name in (self.name, *tables.dependents(game, self.name)):
            key, table = version.key_of(name), tables.table_in(game, usual, name)
            version = tables.with_table(game, version, key, table)
        return self.make_present(history, game, version, f"The baseline's {spaced(self.name)}")


class ForgetModel(BaseEdit):
    kind: Literal["forget model"]

    def apply(self, history: History, game: BaseGame) -> None:
        bots = {n: bot for n, bot in history.present.keys.get("bot", {}).items() if n != LEARNED}
        self.make_present(history, game, history.present.with_keys(bot=bots), "Forget the model")


class Suggestion(BaseEdit):
    """A suggestion is applied to the version for which it was found, and to no other."""

    kind: Literal["suggestion"]
    version: int
    what: str
    changes: dict[str, Any] = {}
    model: str = ""

    def apply(self, history: History, game: BaseGame) -> None:
        version = history.version(self.version)
        changes = {version.key_of(name): value for name, value in self.changes.items()}
        version = with_settings(game, version, changes)
        if self.model:
            version = with_model(version, self.model).with_keys(bots=[LEARNED])
        self.make_present(history, game, version, self.what)


class Reset(BaseEdit):
    """This goes back to the baseline's rules, with the present players and bots."""

    kind: Literal["reset"]

    def apply(self, history: History, game: BaseGame) -> None:
        version = history.baseline.seated_like(history.present)
        self.make_present(history, game, version, "Back to the baseline's rules")


class Name(BaseEdit):
    """This makes an earlier version the present one, or the baseline."""

    kind: Literal["go to", "baseline"]
    version: int

    def apply(self, history: History, game: BaseGame) -> None:
        history.version(self.version)
        if self.kind == "go to":
            history.advance(f"Go to version {self.version}", version=self.version)
        else:
            history.advance(f"Make version {self.version} the baseline", baseline=self.version)


class Pin(BaseEdit):
    kind: Literal["pin", "unpin"]
    name: str = pydantic.Field("", max_length=200)

    def apply(self, history: History, game: BaseGame) -> None:
        number, pins = history.step.version, history.step.pins
        if self.kind == "unpin":
            others = {name: own for name, own in pins.items() if name != self.name}
            return history.advance(f"Remove the pin “{self.name}”", pins=others)
        wanted = "".join(filter(str.isprintable, tidy(self.name))) or f"Version {number}"
        name = f"{wanted} (pin)" if wanted in (BASELINE, CHANGED) else wanted
        is_moved = pins.get(name, number) != number
        notes = [f"The pin “{name}” has moved here from version {pins[name]}."] if is_moved else []
        return history.advance(f"Pin “{name}”", notes=notes, pins=pins | {name: number})


class Move(BaseEdit):
    kind: Literal["undo", "redo"]

    def apply(self, history: History, game: BaseGame) -> None:
        (history.undo if self.kind == "undo" else history.redo)()


class Edit(pydantic.RootModel[Any]):
    root: Annotated[
        SetRule
        | SetSeating
        | SetTable
        | Revert
        | ForgetModel
        | Suggestion
        | Reset
        | Name
        | Pin
        | Move,
        pydantic.Field(discriminator="kind"),
    ]
