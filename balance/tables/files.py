"""A data file as a value: its name and its bytes, which travel with a study."""

import codecs
import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from balance.errors import InputError, nearest

MAX_FILE_BYTES = 5_000_000


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder, not a file")
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        siblings = [other.name for other in path.parent.glob(f"*{path.suffix}") if other.is_file()]
        hint = f" {nearest(path.name, siblings)}" if siblings and path.suffix else ""
        raise InputError(f"there is no file {path}.{hint}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return content


def decode(content: bytes) -> str:
    """Text from UTF-8, UTF-16 or Windows-1252, with every line end made a line feed."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", errors="replace")
    else:
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = content.decode("cp1252", errors="replace")
    if "\0" in text or "\ufffd" in text:
        raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return re.sub(r"\r+\n|\r", "\n", text)


@dataclass(frozen=True)
class DataFile:
    name: str  # as the user wrote it, with any `#worksheet`
    content: bytes = field(repr=False)
    sheet: str = ""
    built_in: bool = False

    @classmethod
    def read(cls, name: str, folder: Path = Path()) -> Self:
        """`name` is relative to `folder`, and `map.xlsx#Tickets` names a worksheet."""
        workbook = re.fullmatch(r"(.+?\.xls[xm])#(.+)", name, re.IGNORECASE)
        path, sheet = workbook.groups() if workbook else (name, "")
        return cls(name, read_bytes(folder / Path(path).expanduser()), sheet)

    @classmethod
    def shipped(cls, module_file: str, name: str) -> Self:
        """A file in the `data` folder beside a game's module."""
        return cls(name, (Path(module_file).parent / "data" / name).read_bytes(), built_in=True)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:24]

    def __str__(self) -> str:
        return f"{self.name} (built in)" if self.built_in else self.name
