"""Programs and plugins written against a release keep working.

released_names.txt lists what the latest release offered, and all that the copies made by its
`init --code` import. A parameter is `name`, `name=` with a default, or `:name` if keyword-only.
"""

import inspect
from functools import reduce
from importlib import import_module
from pathlib import Path

from balance.cli import main

LINES = Path(__file__).with_name("released_names.txt").read_text().splitlines()


def refuses(function, parameters):
    """Why a call that the release took would now fail, or None."""
    names = [name.strip(":=") for name in parameters if name[0] != "*"]
    in_order = [name.rstrip("=") for name in parameters if name[0] not in ":*"]
    needed = [name.strip(":") for name in parameters if name[0] != "*" and name[-1] != "="]
    signature = inspect.signature(function)
    if list(signature.parameters)[: len(in_order)] != in_order:
        return f"the order is {signature}"
    kinds = {parameter.kind for parameter in signature.parameters.values()}
    if any(name[:2] == "**" for name in parameters) and inspect.Parameter.VAR_KEYWORD not in kinds:
        return "it takes no further keywords"
    try:
        for given in (names, needed):
            signature.bind(**dict.fromkeys(given))
    except TypeError as error:
        return str(error)
    return None


def test_every_released_name_takes_what_it_took():
    broken = {}
    for line in (line for line in LINES if line[0] != "$"):
        place, _, parameters = line.removesuffix(")").partition("(")
        module, path = place.split(":")
        thing = reduce(getattr, path.split("."), import_module(module))
        if parameters and (cause := refuses(thing, parameters.split(", "))):
            broken[place] = cause
    assert broken == {}


def test_every_released_command_has_its_flags():
    for _, name, *flags in (line.split() for line in LINES if line[0] == "$"):
        assert set(flags) <= {flag for p in main.commands[name].params for flag in p.opts}, name
