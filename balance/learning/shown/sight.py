"""From what `choose` shows to the network's rows. Each thing is worked out only once."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from balance.engine.authoring.features import MOST_NOTES
from balance.learning.network.inputs import Inputs
from balance.learning.network.layers import BLANK_ROW, KIND_ROWS
from balance.learning.network.numbers import OWN_SEAT
from balance.learning.shown.things import OPAQUE, Number, Reader, frozen
from balance.plain.playing.orders import Settings
from balance.plain.playing.questions import NO_KIND, Kinds

QUESTION, RULES, PLAYERS = "\0question", "rules:", "rules: players"

_MOST_RECALLED = 100_000


def shown_items(sees: Any) -> Iterable[tuple[Any, Any]]:
    return sees.items() if isinstance(sees, Mapping) else [("sees", sees)]


def frozen_option(option: Any, place: int) -> Any:
    """Return an option as it can be known. One that shows nothing is known by its place."""
    thing = frozen(option)
    return place if thing == OPAQUE else thing


def numbers_seen(reader: Reader, settings: Settings, key: Any, thing: Any) -> Iterator[Number]:
    """Read one item of `sees`, or with the key QUESTION, the question and the rules."""
    if key != QUESTION:
        yield from reader.numbers(str(key), thing)
        return
    yield Number(f"question is {thing}", 1)
    yield Number(PLAYERS, settings.players, False)
    yield from Reader(0, 0, {}).numbers(RULES, frozen(settings.keywords))


class Sight:
    """One seat's rows under one set of rules, as the bytes that the kernel reads."""

    def __init__(self, inputs: Mapping[str, Inputs], settings: Settings, seat: int) -> None:
        self._inputs, self._settings = inputs, settings
        names = (name for table in inputs.values() for name in table.by_name if "[" in name)
        placed = {name[:at] for name in names for at, sign in enumerate(name) if sign == "["}
        self._reader = Reader(seat, settings.players, settings.sheets, placed)
        self._own_seat = array("h", [inputs["position"].row_of(OWN_SEAT, seat)]).tobytes()
        self._seen: dict[Any, bytes] = {}
        self._options: dict[str, dict[Any, bytes]] = {}

    def position(self, question: str, sees: Any) -> bytes:
        seen = self._seen
        parts = [self._own_seat, seen.get((QUESTION, question)) or self._new(QUESTION, question)]
        for key, thing in shown_items(sees):
            try:
                rows = seen.get((key, tuple(thing) if type(thing) is list else thing))
            except TypeError:
                rows = None
            parts.append(self._new(key, thing) if rows is None else rows)
        return b"".join(parts)

    def _new(self, key: Any, thing: Any) -> bytes:
        item = key, frozen(thing)
        if item not in self._seen:
            if len(self._seen) > _MOST_RECALLED:
                self._seen.clear()
            numbers = numbers_seen(self._reader, self._settings, *item)
            self._seen[item] = _rows(self._inputs["position"], numbers).tobytes()
        return self._seen[item]

    def options(self, question: str, options: Sequence[Any], kinds: Kinds) -> bytes:
        """Return a `Notes` record for each option."""
        known = self._options.get(question) or self._options.setdefault(question, {})
        try:
            return b"".join(map(known.__getitem__, options))
        except (KeyError, TypeError):
            pass
        if len(known) > _MOST_RECALLED:
            known.clear()
        parts = []
        for place, option in enumerate(options):
            if (thing := frozen_option(option, place)) not in known:
                rows = _rows(self._inputs["moves"], self._reader.of_option(question, thing))
                kind = min(kinds.of(option), NO_KIND - 1)  # the last kind is kept for ANY_OTHER
                notes = [KIND_ROWS + kind, *rows][:MOST_NOTES]
                padding = [BLANK_ROW] * (MOST_NOTES - len(notes))
                known[thing] = array("h", [len(notes), *notes, *padding]).tobytes()
            parts.append(known[thing])
        return b"".join(parts)


def _rows(inputs: Inputs, numbers: Iterable[Number]) -> "array[int]":
    rows = (inputs.row_of(name, value) for name, value, _ in numbers)
    return array("h", [row for row in rows if row != BLANK_ROW])
