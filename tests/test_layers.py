"""Imports never point back up the data's path, and no modules import each other in a circle."""

import ast
from graphlib import TopologicalSorter

import pytest

from tests.helpers import ROOT

LAYERS = [
    {"version", "errors", "words", "stats"},
    {"system", "tables", "views"},
    {"engine", "charts"},
    {"sections", "drawing"},
    {"games", "plain"},
    {"plugins"},
    {"learning"},
    {"study"},
    {"runs", "starters"},
    {"analysis"},
    {"decision"},
    {"experiments"},
    {"questions", "benchmarking"},
    {"report"},
    {"results"},
    {"api", "sitting"},
    {"web"},
    {"cli", "__init__"},
    {"__main__"},
]
ENGINE_ROOMS = [
    {"compiler"},
    {"kernel", "vectors"},
    {"authoring"},
    {"bits", "linting"},
    {"playing"},
    {"search", "checking"},
    {"__init__"},
]


def imported(file):
    """Full names, whether at the top, in a function or for types alone."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (f"{prefix}{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("package", "layers"), [("balance", LAYERS), ("balance.engine", ENGINE_ROOMS)]
)
def test_every_import_points_down(package, layers):
    height = {name: number for number, layer in enumerate(layers) for name in layer}
    folder = ROOT / package.replace(".", "/")
    for file in folder.rglob("*.py"):
        own = file.relative_to(folder).parts[0].removesuffix(".py")
        inside = [name for name in imported(file) if name.startswith(f"{package}.")]
        rooms = {name.removeprefix(f"{package}.").split(".")[0] for name in inside} - {own}
        assert [room for room in rooms if height[room] >= height[own]] == [], file


def test_the_engine_has_no_import_circle():
    files = {
        ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
        for file in (ROOT / "balance/engine").rglob("*.py")
    }
    needs = {
        module: {name if name in files else name.rpartition(".")[0] for name in imported(file)}
        for module, file in files.items()
    }
    assert files.keys() <= set(TopologicalSorter(needs).static_order())  # it raises on a circle


def test_only_the_compiler_touches_numbas_internals():
    for file in (ROOT / "balance").rglob("*.py"):
        if file.parent.name != "compiler":
            assert [n for n in imported(file) if n.startswith(("numba.", "llvmlite"))] == [], file


def test_only_the_file_renderer_and_games_pictures_use_matplotlib():
    allowed = [
        ROOT / "balance" / place
        for place in ("charts/__init__.py", "charts/files", "drawing.py", "games")
    ]
    for file in (ROOT / "balance").rglob("*.py"):
        if not any(map(file.is_relative_to, allowed)):
            names = imported(file)
            assert [n for n in names if n.startswith(("matplotlib", "balance.drawing"))] == [], file
