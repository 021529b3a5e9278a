"""A script with its modules and data files. Workers play a copy of it, here or on a cluster.

So an edit during a run changes none of its games, and every file that counts is in its identity.
"""

import ast
import os
import re
import tempfile
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from balance.engine.compiler.fingerprint import digest
from balance.errors import InputError
from balance.plain.playing.orders import Script
from balance.plain.playing.surveying import Survey
from balance.system.libraries import is_local

MAX_PARCEL_BYTES = 50_000_000

_MAY_USE_NUMPY = re.compile(rb"numpy|scipy|pandas|sklearn")  # these draw from NumPy's global luck
_FILE_NAME = re.compile(r"[^\n\0]{1,200}\.\w{1,8}")


@dataclass(frozen=True, eq=False)
class Parcel:
    original: Script
    root: str  # the folder that holds all its files, and the working folder
    files: Mapping[str, bytes]  # by their paths from there
    fingerprint: str  # a hash that ignores comments, docstrings and where the script lies

    @cached_property
    def key(self) -> str:
        contents = [(path, digest(content)) for path, content in self.files.items()]
        return digest(repr((self.original, contents)).encode())

    @property
    def script(self) -> Script:
        """The copy, which lasts as long as this process."""
        with _lock:
            if self.key not in _copies:
                _copies[self.key] = self._unpacked()
        return _copies[self.key]

    def _unpacked(self) -> Script:
        original, root = self.original, Path(tempfile.mkdtemp(dir=scratch_folder())).resolve()

        def moved(path: str) -> str:
            return str(root / Path(path).relative_to(self.root))

        Path(moved(original.folder)).mkdir(parents=True, exist_ok=True)
        for path, content in self.files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content)
        return replace(
            original,
            entry=moved(original.entry),
            folder=moved(original.folder),
            paths=tuple(map(moved, original.paths)),
            key=self.key,
            copy_of=(f"{root}{os.sep}", os.path.join(self.root, "")),  # noqa: PTH118
        )


_copies: dict[str, Script] = {}
_lock = threading.RLock()


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="balance-games-", ignore_cleanup_errors=True)


def scratch_folder() -> Path:
    with _lock:  # a second folder would be deleted as soon as it was made
        return Path(_scratch().name)


def parcel_of(
    script: Script, survey: Survey, patterns: Iterable[str], sheets: Collection[Path], identity: str
) -> Parcel:
    """Pack all that the script was seen to read, and all that its source or `patterns` name.

    `identity` stands for the entry if that is a pickled game. Sheets travel with the rules.
    """
    entry, folder = Path(script.entry), Path(script.folder)
    home = folder if identity else entry.parent
    sources = _with_their_imports({*map(Path, survey.modules.values()), entry}, home)
    named = {file for source in sources for file in _files_named_in(source, folder)} - {*sheets}
    for pattern in patterns:
        if not (found := [file for file in home.glob(pattern) if file.is_file()]):
            raise InputError(f"files: no file in {home} fits {pattern}")
        named |= {Path(os.path.normpath(file)) for file in found}
    read = (file for file in map(Path, survey.read) if _is_data(file, home, folder))
    files = sorted({*sources, *named, *read} - set(map(Path, survey.written)))
    if sum(file.stat().st_size for file in files) > MAX_PARCEL_BYTES:
        largest = max(files, key=lambda file: file.stat().st_size)
        limit = f"{MAX_PARCEL_BYTES // 10**6} MB"
        raise InputError(f"the game's files, with {largest}, are larger than the limit of {limit}")
    contents = {file: file.read_bytes() for file in files}
    hashes = {
        "" if file == entry else Path(os.path.relpath(file, home)).as_posix(): (
            identity if identity and file == entry else _digest_of(file, content)
        )
        for file, content in contents.items()
    }
    if identity:  # the pickle lies in a scratch folder, which may be on another drive
        script = replace(script, entry=str(folder / entry.name))
        contents[Path(script.entry)] = contents.pop(entry)
    paths = tuple(dict.fromkeys([*script.paths, *_import_folders(survey.modules)]))
    root = os.path.commonpath([folder, *paths, *(file.parent for file in contents)])
    code = (content for file, content in contents.items() if file.suffix in (".py", entry.suffix))
    return Parcel(
        replace(script, paths=paths, uses_numpy=any(map(_MAY_USE_NUMPY.search, code))),
        root,
        {file.relative_to(root).as_posix(): content for file, content in contents.items()},
        digest(repr(sorted(hashes.items())).encode()),
    )


def _is_data(file: Path, home: Path, folder: Path) -> bool:
    """Whether a file that was read is the author's, and not a library's setting or cache."""
    for base in (folder, home.parent):
        if file.is_relative_to(base) and file.suffix != ".pyc" and is_local(file):
            parts = file.relative_to(base).parts
            if not any(part.startswith(".") or part == "__pycache__" for part in parts):
                return file.is_file() and file.stat().st_size > 0
    return False


def _import_folders(modules: Mapping[str, str]) -> Iterator[str]:
    for name, file in modules.items():
        path = Path(file).parent if Path(file).stem == "__init__" else Path(file).with_suffix("")
        if path.name == name:
            yield os.path.normpath(path.parent)


def syntax_of(content: bytes) -> ast.Module:
    """Return a source's syntax tree. A file that is no Python has an empty one."""
    with suppress(SyntaxError, ValueError):
        return ast.parse(content)
    return ast.parse("")


def _with_their_imports(files: set[Path], home: Path) -> set[Path]:
    """Add the neighbouring modules that these files import, even in a function that seldom runs."""
    found, waiting = set[Path](), [Path(os.path.normpath(file)) for file in files]
    while waiting:
        if (file := waiting.pop()) in found or not file.is_file():
            continue
        found.add(file)
        for node in ast.walk(syntax_of(file.read_bytes())) if file.suffix == ".py" else ():
            if isinstance(node, ast.Import | ast.ImportFrom):
                level = getattr(node, "level", 0)
                base = file.parents[min(level, len(file.parents)) - 1] if level else home
                for alias in node.names:
                    parts = f"{getattr(node, 'module', '') or ''}.{alias.name}".strip(".").split(
                        "."
                    )
                    for path in (base.joinpath(*parts[:n]) for n in range(1, len(parts) + 1)):
                        waiting += [path / "__init__.py", path.with_name(f"{path.name}.py")]
    return found


def _files_named_in(source: Path, folder: Path) -> Iterator[Path]:
    """Yield the files whose names stand in a source, outside its `if __name__ == "__main__"`."""
    tree = syntax_of(source.read_bytes() if source.suffix == ".py" else b"")
    for statement in (s for s in tree.body if not _is_main_block(s)):
        for node in ast.walk(statement):
            text = node.value if isinstance(node, ast.Constant) else None
            if isinstance(text, str) and _FILE_NAME.fullmatch(text):
                files = (Path(os.path.normpath(base / text)) for base in (source.parent, folder))
                yield from filter(os.path.isfile, files)


def _is_main_block(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'"


def _digest_of(file: Path, content: bytes) -> str:
    if file.suffix != ".py":
        return digest(content)
    tree = syntax_of(content)
    tree.body = [statement for statement in tree.body if not _is_main_block(statement)]
    for node in ast.walk(tree):
        has_a_body = isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef)
        if has_a_body and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return digest(ast.dump(tree).encode())


def endings_in(sources: Iterable[bytes]) -> Iterator[str]:
    """Yield the texts in calls such as `game.note(end="deck")`, since an ending may be rare."""
    for node in (node for source in sources for node in ast.walk(syntax_of(source))):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "note":
            waiting = [keyword.value for keyword in node.keywords if keyword.arg == "end"]
            while waiting:
                value = waiting.pop()
                if isinstance(value, ast.IfExp):
                    waiting += [value.body, value.orelse]
                elif isinstance(value, ast.Constant) and isinstance(value.value, str):
                    yield value.value
