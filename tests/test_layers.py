"""Imports never point back up the data's path."""

import ast

from tests.helpers import ROOT

LAYERS = [
    {"version", "errors", "words"},
    {"exhibits", "fonts", "tables"},
    {"drawing", "engine"},
    {"games"},
    {"plugins"},
    {"study"},
    {"runs"},
    {"analysis", "starters", "benchmarking"},
    {"experiments", "report"},
    {"results", "comparing"},
    {"api"},
    {"cli", "__init__"},
    {"__main__"},
]


def imported(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [f"{prefix}{alias.name}".split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "balance")


def test_every_import_points_down():
    height = {name: number for number, layer in enumerate(LAYERS) for name in layer}
    for file in (ROOT / "balance").rglob("*.py"):
        own = file.relative_to(ROOT / "balance").parts[0].removesuffix(".py")
        assert [x for x in imported(file) if x != own and height[x] >= height[own]] == [], file
