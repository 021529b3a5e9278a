"""Writing one file outside any result folder, by the same rule as within one.

There is no ledger here, so the file carries its own checksum, in a comment of its format. It is
replaced only while that checksum fits, which means that balance wrote it and nobody changed it.
"""

import os
import struct
import zlib
from contextlib import suppress
from pathlib import Path

from balance.errors import InputError
from balance.system.disk import checksum, write_atomically

_LABEL = b"balance checksum "
_MARK_BYTES = len(_LABEL) + len(checksum(b""))
_PNG_START, _ZIP_START = b"\x89PNG", b"PK\x03\x04"
_PNG_END_BYTES = 12  # a PNG file's last chunk, which holds nothing


def write_single_file(path: Path, content: bytes) -> None:
    """Write a file with its checksum, unless that would lose someone's work.

    `content` is a PNG picture, a workbook, or text in which # starts a comment.
    """
    if not is_replaceable(path):
        raise InputError(
            f"{path} was not written by balance, or was changed since, so it is left as it is; "
            "move it away, or choose another name"
        )
    write_atomically(path, _marked(content))


def is_replaceable(path: Path) -> bool:
    """Return whether nothing would be lost: the file is absent, empty, or as balance wrote it."""
    with suppress(OSError):
        content = path.read_bytes()
        return not content or _marked(_unmarked(content)) == content
    return not os.path.lexists(path)


def _marked(content: bytes) -> bytes:
    mark = _LABEL + checksum(content).encode()
    if content.startswith(_PNG_START):
        return content[:-_PNG_END_BYTES] + _png_comment(mark) + content[-_PNG_END_BYTES:]
    if content.startswith(_ZIP_START):  # an archive ends with the length of its comment
        return content[:-2] + struct.pack("<H", len(mark)) + mark
    return content + b"# " + mark + b"\n"


def _unmarked(content: bytes) -> bytes:
    """Remove the checksum that `_marked` added."""
    if content.startswith(_PNG_START):
        comment = len(_png_comment(bytes(_MARK_BYTES)))
        return content[: -_PNG_END_BYTES - comment] + content[-_PNG_END_BYTES:]
    if content.startswith(_ZIP_START):
        return content[: -_MARK_BYTES - 2] + bytes(2)
    return content[: -_MARK_BYTES - len(b"# \n")]


def _png_comment(text: bytes) -> bytes:
    chunk = b"tEXtComment\0" + text
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
