"""A data file as a value: its name and its bytes, which travel with a study."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from os.path import exists, expanduser
from pathlib import Path
from typing import Any, Self

import chardet

from balance.errors import InputError, nearest

MAX_FILE_BYTES = 5_000_000

# The encodings that spreadsheets and editors save. A longer list would mean more wrong guesses.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1257", "mac-roman"),
    *("cp932", "gb18030", "big5", "cp949"),
)
# A file's name, then perhaps `#worksheet`, then any number of `#column=heading`
_REFERENCE = re.compile(
    r"(?:(?P<book>.+?\.(?:xls[xm]?|ods|json))#(?P<sheet>(?!\w+=).+?)|(?P<plain>.+?))"
    r"(?P<headings>#\w+=.+)?",
    re.IGNORECASE | re.DOTALL,
)
_NAMED_HEADING = re.compile(r"#(\w+)=(.+?)(?=#\w+=|\Z)", re.DOTALL)
# What TOML makes of the backslash in a path such as "maps\routes.csv"
_ESCAPES = str.maketrans({"\b": r"\b", "\t": r"\t", "\n": r"\n", "\f": r"\f", "\r": r"\r"})


def read_bytes(path: Path) -> bytes:
    as_typed = str(path).translate(_ESCAPES)
    if (as_typed != str(path) or "\\" in path.name) and not exists(path):  # noqa: PTH110 (never raises)
        raise InputError(f"there is no file {as_typed}. Write a path with / instead of \\")
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder, not a file")
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        others = path.parent.glob("*")
        siblings = [other.name for other in others if other.suffix == path.suffix]
        hint = f" {nearest(path.name, siblings)}" if siblings and path.suffix else ""
        raise InputError(f"there is no file {path}.{hint}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return content


def encoding_of(content: bytes) -> str | None:
    found = chardet.detect(
        content, include_encodings=_ENCODINGS, max_bytes=MAX_FILE_BYTES, prefer_superset=False
    )
    return found["encoding"]


def guessed_encoding(content: bytes) -> str:
    """The encoding's name if it had to be guessed, or "" for Unicode and ASCII, which are sure."""
    encoding = encoding_of(content) or ""
    return "" if encoding.casefold().startswith(("utf", "ascii")) else encoding


def decode(content: bytes) -> str:
    """The bytes as text, with every line ending turned into a line feed."""
    encoding = encoding_of(content)
    text = content.decode(encoding, errors="replace") if encoding else "\0"
    if "\0" in text or "\ufffd" in text:
        raise InputError("this is not text, or some of its letters are lost; save it as UTF-8")
    return re.sub(r"\r{1,2}\n|\r", "\n", text)


@dataclass(frozen=True)
class DataFile:
    name: str  # as the user wrote it, with any `#worksheet` and `#column=heading`
    content: bytes = field(repr=False)
    sheet: str = ""
    built_in: bool = False
    edits: tuple[tuple[str, str, Any], ...] = ()  # (row, column, value): cells that a study sets

    @classmethod
    def read(cls, name: str, folder: Path = Path()) -> Self:
        """Read a file, relative to `folder`. `map.xlsx#Tickets` names a worksheet, and
        `map.csv#length=Size` says which heading a column has."""
        path, sheet, _ = _parts_of(name)
        return cls(name, read_bytes(folder / expanduser(path)), sheet)  # noqa: PTH111 (never raises)

    @classmethod
    def shipped(cls, module_file: str, name: str) -> Self:
        """A file in the `data` folder beside a game's module."""
        return cls(name, (Path(module_file).parent / "data" / name).read_bytes(), built_in=True)

    @property
    def path(self) -> str:
        """The file's name without a worksheet or headings."""
        return _parts_of(self.name)[0]

    @property
    def headings(self) -> dict[str, str]:
        """The headings that the name assigns with `#column=heading`, by column."""
        pairs = _NAMED_HEADING.findall(_parts_of(self.name)[2])
        return {column.casefold(): heading for column, heading in pairs}

    def with_sheet(self, sheet: str) -> Self:
        return replace(self, name=f"{self.path}#{sheet}{_parts_of(self.name)[2]}", sheet=sheet)

    @property
    def unedited(self) -> Self:
        return replace(self, edits=())

    def with_edit(self, row: str, column: str, value: Any) -> Self:
        others = (edit for edit in self.edits if edit[:2] != (row, column))
        return replace(self, edits=(*others, (row, column, value)))

    def edits_of(self, row: str) -> dict[str, Any]:
        """The values that a study gives this row, by column."""
        return {column: value for name, column, value in self.edits if name == row}

    def read_as(self, role: str, contents: str) -> list[str]:
        """Say what the file held, for `Setup.contents`. A built-in file gets no sentence."""
        return [] if self.built_in else [f"Read {self.name} as the {role}: {contents}."]

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:24]

    def __str__(self) -> str:
        return f"{self.name} (built in)" if self.built_in else self.name


def _parts_of(name: str) -> tuple[str, str, str]:
    """Split a file's name into (path, worksheet, headings)."""
    parts = _REFERENCE.fullmatch(name)
    if not parts:
        return name, "", ""
    return parts["book"] or parts["plain"], parts["sheet"] or "", parts["headings"] or ""
