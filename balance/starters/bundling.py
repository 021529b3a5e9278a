"""A built-in game's modules joined into one file, which a designer can edit as a plugin.

Comments and layout stay as they are. Where two modules use one name for different things, the
later one gets another.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from balance.engine import Game
from balance.errors import InputError
from balance.games import find_game, is_game

Origin = tuple[str, str]  # a module, and a name in it; the name is empty for the module itself
Edit = tuple[int, int, int, str]  # line, first byte, last byte + 1, new text

_HEADER = '''"""{title}, as a plugin to change. Each part comes after those it needs.

A plugin is code that runs. After a change, check it with: balance verify {file}
"""
'''


@dataclass
class _Bundle:
    package: str
    names: dict[Origin, str] = field(default_factory=dict)  # what each thing is called here
    imports: list[Origin] = field(default_factory=list)
    parts: dict[str, str] = field(default_factory=dict)
    scopes: dict[str, dict[str, Origin]] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)  # every name in any module, however local

    def add(self, module: str) -> None:
        if module in self.scopes:
            return
        source = _source(module)
        tree, scope = ast.parse(source), self.scopes.setdefault(module, {})
        for node in tree.body:
            scope |= self._imported(node) | {name: (module, name) for name in _defined(node)}
        for name, origin in scope.items():
            self._christen(origin, name, module)
        lines = [line.encode() for line in source.splitlines()]
        for line, start, stop, text in sorted(self._edits(tree, scope), reverse=True):
            lines[line - 1] = lines[line - 1][:start] + text.encode() + lines[line - 1][stop:]
        imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        first = max(node.end_lineno or 0 for node in (tree.body[0], *imports))
        about = "\n".join(
            f"# {line}".rstrip() for line in (ast.get_docstring(tree) or "").split("\n")
        )
        body = b"\n".join(lines[first:]).decode().strip()
        self.parts[module] = f"# {'-' * 98}\n{about}\n\n{body}\n"

    def _imported(self, node: ast.stmt) -> dict[str, Origin]:
        if isinstance(node, ast.Import):
            return {alias.asname or alias.name: (alias.name, "") for alias in node.names}
        if not isinstance(node, ast.ImportFrom) or not node.module:
            return {}
        return {a.asname or a.name: self._origin(node.module, a.name) for a in node.names}

    def _origin(self, module: str, name: str) -> Origin:
        if not module.startswith(self.package):
            return module, name
        if hasattr(import_module(module), "__path__") and find_spec(f"{module}.{name}"):
            self.add(f"{module}.{name}")
            return f"{module}.{name}", ""
        self.add(module)
        return self.scopes[module][name]

    def _christen(self, origin: Origin, name: str, module: str) -> None:
        is_own = origin[0].startswith(self.package)
        if origin in self.names or (is_own and not origin[1]):
            return
        same = (o for o in self.imports if not is_own and _value(o) is _value(origin))
        if twin := next(same, None):
            self.names[origin] = self.names[twin]
            return
        if name in self.names.values():
            stem = (origin[0] if is_own else module).rpartition(".")[2]
            name += f"_{stem.upper() if name.isupper() else stem}"
            while name in self.taken or name in self.names.values():
                name += "_"
        self.names[origin] = name
        self.imports += [origin] * (not is_own)

    def _edits(self, node: ast.AST, scope: dict[str, Origin]) -> Iterator[Edit]:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.col_offset == 0:
            start = len("def " if isinstance(node, ast.FunctionDef) else "class ")
            yield node.lineno, start, start + len(node.name), self.names[scope[node.name]]
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            scope = {name: origin for name, origin in scope.items() if name not in _locals(node)}
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            module, name = scope.get(node.value.id, ("", "-"))
            if module in self.scopes and not name:
                yield _over(node, self.names[self.scopes[module][node.attr]])
                return
        if isinstance(node, ast.Name) and node.id == "__file__":
            yield _over(node, "built_in.__file__")
        elif isinstance(node, ast.Name) and node.id == "__name__":
            yield _over(node, "built_in.__name__")
        elif isinstance(node, ast.Name) and node.id in scope:
            name = self.names[scope[node.id]]
            yield from [_over(node, name)] * (name != node.id)
        for child in ast.iter_child_nodes(node):
            if isinstance(node, ast.ClassDef) and isinstance(child, ast.AnnAssign):
                for part in filter(None, (child.annotation, child.value)):  # not the field's name
                    yield from self._edits(part, scope)
            else:
                yield from self._edits(child, scope)

    def header(self) -> Iterator[str]:
        for module, name in sorted(origin for origin in self.imports if not origin[1]):
            alias = self.names[module, name]
            yield f"import {module}" + f" as {alias}" * (alias != module)
        by_module: dict[str, list[str]] = {}
        for module, name in sorted(origin for origin in self.imports if origin[1]):
            alias = self.names[module, name]
            by_module.setdefault(module, []).append(name + f" as {alias}" * (alias != name))
        for module in sorted(by_module, key=lambda module: module.startswith("balance")):
            listing = "".join(f"    {name},\n" for name in by_module[module])
            short = ", ".join(by_module[module])
            yield f"from {module} import " + (short if len(short) < 60 else f"(\n{listing})")
        yield f"import {self.package} as built_in  # for its data files and pictures"


def bundled(game: Game, name: str) -> str:
    """The source of a plugin that defines the same game under `name`."""
    package = game.parameters.__module__.rpartition(".")[0]
    if not is_game(game.name) or game.parameters is not find_game(game.name).parameters:
        raise InputError(f"{game.title} is a plugin already, so --code has nothing to add")
    bundle = _Bundle(package)
    folder = Path(import_module(package).__file__ or "").parent
    for file in folder.rglob("*.py"):
        bundle.taken |= set(re.findall(r"\w+", file.read_text(encoding="utf-8")))
    bundle.add(package)
    header = _HEADER.format(title=game.title, file=f"{name.replace('-', '_')}.py")
    text = "\n\n".join([header + "\n" + "\n".join(bundle.header()) + "\n", *bundle.parts.values()])
    return text.replace(f'name="{game.name}"', f'name="{name}"')


def _source(module: str) -> str:
    return Path(import_module(module).__file__ or "").read_text(encoding="utf-8")


def _value(origin: Origin) -> object:
    """Of a class or a function. Equal numbers are one object, but not one thing."""
    value = getattr(import_module(origin[0]), origin[1], None)
    return value if callable(value) else origin


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    targets = node.targets if isinstance(node, ast.Assign) else []
    targets = [node.target] if isinstance(node, ast.AnnAssign) else targets
    return [
        name.id for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)
    ]


def _locals(function: ast.FunctionDef | ast.Lambda) -> set[str]:
    inside = list(ast.walk(function))
    stored = {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    inner = {n.name for n in inside[1:] if isinstance(n, ast.FunctionDef)}
    return stored | inner | {node.arg for node in inside if isinstance(node, ast.arg)}


def _over(node: ast.expr, text: str) -> Edit:
    return node.lineno, node.col_offset, node.end_col_offset or 0, text
