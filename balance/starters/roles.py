"""Works out which of a user's files holds the routes, which the tickets, and so on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError, NoSuchTable
from balance.tables import DataFile, worksheet_names

Roles = dict[str, DataFile]  # by parameter

_MOST_TABLES = 30


@dataclass(frozen=True)
class Misfit:
    role: str
    table: DataFile
    error: InputError


def assign_roles(
    game: BaseGame, sources: Sequence[str], read: Callable[[Roles], object], only: str = ""
) -> tuple[Roles, list[str]]:
    """Match the files to the game's parameters, in any order. Return the match, and notices.

    A source is a file's name, or `ROLE=FILE`. A workbook may hold other sheets too, but each file
    must be of some use. `read` raises InputError for files that do not fit their roles.
    If `only` names a role, the game's other files are left as they are.
    """
    roles = [name for name, info in game.parameters.described().items() if info.is_file]
    roles = [only] if only else roles
    if not roles:
        raise InputError(f"{game.title} has no data file that --from could replace")
    given, tables = Roles(), list[DataFile]()
    for source in dict.fromkeys(sources):
        role, _, name = source.partition("=")
        if role not in roles:
            tables += _tables(DataFile.read(source))
        elif given.setdefault(role, DataFile.read(name)).name != name:
            raise InputError(f"--from names two files as the {role}")
    if len(tables) > _MOST_TABLES:
        raise InputError(f"there are over {_MOST_TABLES} tables; name them, as in FILE.xlsx#Sheet")
    tables.sort(key=lambda table: table.name)
    search = _Search(game, roles, given, tables, read)
    found = search.best()
    unused = [table for table in tables if table not in found.values()]
    for table in unused:
        search.refuse_unless_idle(table, found)
    return found, [f"{table.name} is not used." for table in unused]


def _tables(source: DataFile) -> list[DataFile]:
    sheets = [] if source.sheet else worksheet_names(source)
    return [source.with_sheet(sheet) for sheet in sheets] if len(sheets) > 1 else [source]


class _Search:
    """Tries tables in roles.

    The first role must be filled; each later one is read with those before.
    """

    def __init__(
        self,
        game: BaseGame,
        roles: list[str],
        given: Roles,
        tables: list[DataFile],
        read: Callable[[Roles], object],
    ) -> None:
        self._game, self._roles, self._given, self._tables = game, roles, given, tables
        self._read = read
        self._misfits: list[Misfit] = []

    def best(self) -> Roles:
        ways = sorted(self._ways({}, self._roles), key=len, reverse=True)
        if not ways:
            raise self._likeliest(self._misfits)
        if len(ways) > 1 and len(ways[1]) == len(ways[0]):
            role = next(role for role in self._roles if ways[0].get(role) != ways[1].get(role))
            one, other = (way[role].name if role in way else "neither" for way in ways[:2])
            raise InputError(
                f"{one} or {other} could be the {role}. Give them headers, or say which is which, "
                f"as in --from {role}={one}"
            )
        return ways[0]

    def refuse_unless_idle(self, table: DataFile, found: Roles) -> None:
        """Refuse an unused table, unless it is a spare worksheet that is not meant for an
        open role.
        """
        open_roles = [role for role in self._roles if role not in found]
        misfits = [m for m in self._misfits if m.table == table and m.role in open_roles]
        is_spare_sheet = any(other.path == table.path for other in found.values())
        if is_spare_sheet and all(isinstance(m.error, NoSuchTable) for m in misfits):
            return
        if misfits:
            raise self._likeliest(misfits)
        raise InputError(f"{table.name}: {self._game.title} takes no more files")

    def _ways(self, found: Roles, roles: Sequence[str]) -> Iterator[Roles]:
        if not roles:
            yield found
            return
        role, fitting = roles[0], self._fitting(roles[0], found)
        for table in fitting:
            yield from self._ways(found | {role: table}, roles[1:])
        if found and role not in self._given:
            yield from self._ways(found, roles[1:])

    def _fitting(self, role: str, found: Roles) -> list[DataFile]:
        """Return the tables that fit a role.

        If some of those are named after it, return only them.
        """
        if role in self._given:
            self._read(found | {role: self._given[role]})
            return [self._given[role]]
        fitting = []
        free = [table for table in self._tables if table not in found.values()]
        for table in sorted(free, key=lambda table: not _is_named(table, role)):
            try:
                self._read(found | {role: table})
            except InputError as error:
                self._misfits.append(Misfit(role, table, error))
                if _is_named(table, role) and not isinstance(error, NoSuchTable):
                    raise
            else:
                fitting.append(table)
        return [table for table in fitting if _is_named(table, role)] or fitting

    def _likeliest(self, misfits: Sequence[Misfit]) -> InputError:
        """Pick the error of a table named after its role, or else of one with the role's
        columns.
        """

        def unlikeliness(misfit: Misfit) -> tuple[bool, bool, bool]:
            is_named_otherwise = any(_is_named(misfit.table, role) for role in self._roles)
            is_named = _is_named(misfit.table, misfit.role)
            return not is_named, is_named_otherwise, isinstance(misfit.error, NoSuchTable)

        if not misfits:
            return InputError(f"--from needs a file with the {self._roles[0]}")
        return min(misfits, key=unlikeliness).error


def _is_named(table: DataFile, role: str) -> bool:
    return role in (table.sheet or Path(table.path).name).casefold()
