"""When the game's own sheet is edited elsewhere, the page's edits are carried over to it."""

from balance.engine.authoring.description import BaseGame
from balance.study.paths import parameter_of
from balance.web import table_store as tables
from balance.web.history import History
from balance.web.table_store import PageTable


def follow_own_tables(history: History, game: BaseGame) -> None:
    """Add a step in which the named versions have each changed sheet, with their own edits.

    Without it, a version with one edited cell would differ from the baseline in others too.
    """
    for name in tables.table_names(game):
        new, known = tables.own_table(game, name), history.own_tables.get(name)
        if known != new.name:
            history.own_tables[name] = tables.store(new)
            if known and (old := tables.stored(known)).as_played() != new.as_played():
                _follow(history, game, name, old, new)


def _follow(history: History, game: BaseGame, name: str, old: PageTable, new: PageTable) -> None:
    step, layout, left = history.step, tables.layout_of(game, name), set[int]()
    naming = old.positions(layout).get("name") if layout else None

    def carried(number: int) -> int:
        version = history.version(number)
        for key, stored in version.tables.items():
            if parameter_of(key) == name and (own := tables.stored(stored)).file == old.file:
                if merged := _merged(old, own, new, naming):
                    version = tables.with_table(game, version, key, merged)
                else:
                    left.add(number)
        return history.number_of(version, f"Version {number} with the new {new.file}")

    changes = {"version": carried(step.version), "baseline": carried(step.baseline)}
    pins = {pin: carried(number) for pin, number in step.pins.items()}
    notes = [f"{new.file} has changed."]
    if (changes, pins) != ({"version": step.version, "baseline": step.baseline}, step.pins):
        notes.append("Your edits are carried over to it.")
    notes += [
        f"Version {number} keeps its own rows, without that change." for number in sorted(left)
    ]
    history.advance(
        f"Read {new.file} again",
        notes=notes,
        is_news=True,
        version=changes["version"],
        baseline=changes["baseline"],
        pins=pins,
    )


def _merged(old: PageTable, own: PageTable, new: PageTable, naming: int | None) -> PageTable | None:
    """Make the edits from `old` to `own` in `new`. Return None if rows cannot be told by name."""
    if naming is None or own.original != old.original or not old.header == own.header == new.header:
        return None
    before = dict(zip(old.lines, old.rows, strict=True))
    names = [[row[naming] for row in table.rows] for table in (old, new)]
    if any(len(set(some)) < len(some) for some in names):
        return None
    edited, added = dict[str, tuple[list[str], list[str]]](), list[list[str]]()
    for line, row in zip(own.lines, own.rows, strict=True):
        was = before.get(line)
        if was and was[naming] not in edited and (was[naming] in names[1] or row == was):
            edited[was[naming]] = was, row
        else:
            added.append(row)
    rows, lines = [], []
    for line, row in zip(new.lines, new.rows, strict=True):
        if row[naming] in edited or row[naming] not in names[0]:
            cells = zip(*edited.get(row[naming], (row, row)), row, strict=True)
            rows.append([theirs if mine == first else mine for first, mine, theirs in cells])
            lines.append(line)
    update = {"rows": rows + added, "lines": lines + [0] * len(added), "chosen": own.chosen}
    return new.model_copy(update=update)
