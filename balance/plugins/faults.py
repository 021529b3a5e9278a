"""Reports a mistake in a plugin by its place and its cause, instead of a long traceback."""

import linecache
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from balance.engine.compiler import KernelError
from balance.engine.compiler.interface import Flaw
from balance.engine.linting.advice import NO_LISTS, NO_SORTING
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
    _NO_MATCH + r"\S*sort": NO_SORTING,
    _NO_MATCH + r"_update at": "it assigns more axes than the row has; pick one row with an index",
    r".*(NRT required|reflected list|NumbaRuntime|_array_allocate).*": NO_LISTS,
    r"'NoneType' object has no attribute 'args'": (
        "the row cannot hold the result, such as a fraction among whole numbers; write a loop"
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
        text = error.msg if isinstance(error, SyntaxError) else str(error)
        if isinstance(error, AssertionError) and not text:
            return "an assertion fails"
        return f"{type(error).__name__}: {text}"
    if isinstance(error.cause, KeyError):
        return f"the record has no field {error.cause}"
    lines = _PREAMBLE.sub("", _COLOURS.sub("", str(error.cause))).strip().splitlines()
    if not lines:
        return "the compiler fails here and gives no reason; split the line into simpler steps"
    text = lines[0].strip()
    for pattern, plain in _PLAIN_CAUSES.items():
        if match := re.match(pattern, text):
            return match.expand(plain)
    return f"it does not compile: {_RECORD.sub('record', text)[:300].rstrip(':')}"


def _all_that_fails(error: KernelError) -> str:
    """List each line that cannot be compiled, with its text and the way to write it."""
    first, flaws = Flaw(error.file, error.line, cause_of(error)), list(error.flaws)
    if not any(_is_the_same(first, flaw) for flaw in flaws):
        flaws = sorted([first, *flaws])
    told = [
        f"{PLUGIN_FILES.get(flaw.file, flaw.file)}, line {flaw.line}: {flaw.cause}\n"
        f"    {linecache.getline(flaw.file, flaw.line).strip()}"
        for flaw in flaws
    ]
    heading = [f"{len(told)} places in the kernels cannot be compiled."] if len(told) > 1 else []
    return "\n".join([*heading, *told])


def _is_the_same(compilers: Flaw, found: Flaw) -> bool:
    """Return whether the linter has found the compiler's error, whose line may be its kernel's."""
    if compilers.file != found.file:
        return False
    is_decorator = linecache.getline(compilers.file, compilers.line).lstrip().startswith("@")
    return compilers.line == found.line or (is_decorator and found.line > compilers.line)


@contextmanager
def blamed_on_plugins() -> Iterator[None]:
    """Turn an error that came through a plugin's code into an InputError."""
    try:
        yield
    except InputError:
        raise
    except SystemExit as error:
        if place := place_of(error):
            way_out = 'Put what runs the script under if __name__ == "__main__":'
            raise InputError(f"{place}: it ends the program as it is imported. {way_out}") from None
        raise
    except Exception as error:
        if isinstance(error, KernelError) and (error.flaws or error.file in PLUGIN_FILES):
            raise InputError(_all_that_fails(error)) from None
        if place := place_of(error):
            raise InputError(f"{place}: {cause_of(error)}") from None
        raise
