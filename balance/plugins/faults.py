"""Reports a mistake in a plugin as one line with its place, instead of a long traceback."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from balance.engine.compiler import KernelError
from balance.errors import InputError

PLUGIN_FILES: dict[str, str] = {}  # maps the path in a plugin's code objects to the user's path

_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_PREAMBLE = re.compile(r"Failed in \w+ mode pipeline \(step: [^)]*\)\n|- Resolution failure .*:\n")
_RECORD = re.compile(r"Record\(.*;\d+;True\)")
_NO_MATCH = r"No implementation of function Function\(<(?:built-in )?(?:function|class) '?"
_PLAIN_CAUSES = {
    r"NameError: (name '\w+' is not defined)": r"\1",
    r"Untyped global name '(\w+)'.*function": r"\1 is no kernel; put @kernel above it",
    r"Untyped global name '(\w+)'": r"a kernel cannot use \1; it takes numbers, tuples and arrays",
    _NO_MATCH + r"(?:npy_|a)?(max|min) at": (
        r"a kernel cannot use .\1() or np.\1; write \1(array), or a loop"
    ),
    _NO_MATCH + r"\S*sort": (
        "a kernel cannot sort an array; write a loop that swaps its items, or use argmax"
    ),
    r".*(NRT required|reflected list|NumbaRuntime|_array_allocate).*": (
        "a kernel cannot make lists or arrays; loop over the items, and keep them in a field"
    ),
    _NO_MATCH + r"([\w.]+).*": r"\1 cannot take these arguments in a kernel",
}


def place_of(error: BaseException) -> str | None:
    """The innermost line of a plugin that `error` came through."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    if isinstance(error, KernelError):
        places.append((error.file, error.line))
    own = [(PLUGIN_FILES[file], line) for file, line in places if file in PLUGIN_FILES]
    return "{}, line {}".format(*own[-1]) if own else None


def cause_of(error: BaseException) -> str:
    if not isinstance(error, KernelError):
        return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
    if isinstance(error.cause, KeyError):
        return f"the record has no field {error.cause}"
    lines = _PREAMBLE.sub("", _COLOURS.sub("", str(error.cause))).strip().splitlines()
    text = lines[0].strip() if lines else type(error.cause).__name__
    for pattern, plain in _PLAIN_CAUSES.items():
        if match := re.match(pattern, text):
            return match.expand(plain)
    return f"it does not compile: {_RECORD.sub('record', text)[:300].rstrip(':')}"


@contextmanager
def blamed_on_plugins() -> Iterator[None]:
    """Turn an error that came through a plugin's code into an InputError."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if place := place_of(error):
            raise InputError(f"{place}: {cause_of(error)}") from None
        raise
