"""Walks through the source of kernels, following their calls, and notes each flaw."""

import ast
import builtins
import inspect
import random
import textwrap
from collections.abc import Mapping, Sequence
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from balance.engine.authoring.visibility import declared, seat_axis_advice
from balance.engine.compiler.interface import Flaw
from balance.engine.compiler.libraries import is_from_library
from balance.engine.kernel import is_kernel
from balance.engine.linting import advice
from balance.engine.linting.values import NUMBER, Instance, Outside, Row, value_of_field
from balance.errors import nearest
from balance.words import counted

_ENGINE = "balance.engine."
_GIVE_NUMBERS = (len, int, float, bool, round)
_SCALAR_METHODS = ("argmax", "argmin", "sum", "min", "max", "any", "all")


class Linter:
    """The flaws that were found so far, and the calls that were followed."""

    def __init__(self) -> None:
        self.flaws: set[Flaw] = set()
        self.open_calls: list[Any] = []
        self._results: dict[Any, Any] = {}

    def call(self, kernel: Any, arguments: Sequence[Any], named: Mapping[str, Any]) -> Any:
        """Read a kernel as it is called with these values, and return what it gives."""
        function = getattr(kernel, "compiled_twin", None) or getattr(kernel, "py_func", kernel)
        key = function, *arguments, *named.items()
        if key not in self._results and function not in self.open_calls:
            self.open_calls.append(function)
            self._results[key] = self._read(function, arguments, named)
            self.open_calls.pop()
        return self._results.get(key)

    def _read(self, function: Any, arguments: Sequence[Any], named: Mapping[str, Any]) -> Any:
        if not isinstance(function, FunctionType) or not (tree := _tree_of(function)):
            return None
        names = {**dict(zip((a.arg for a in tree.args.args), arguments, strict=False)), **named}
        reader = _Reader(self, function, names)
        for statement in tree.body:
            reader.visit(statement)
        return reader.results.pop() if len(reader.results) == 1 else None


@cache
def _tree_of(function: FunctionType) -> ast.FunctionDef | None:
    """Return a function's syntax tree with its true line numbers, if its source can be read."""
    try:
        lines, first = inspect.getsourcelines(function.__code__)
        module = ast.parse(textwrap.dedent("".join(lines)))
    except (OSError, SyntaxError):
        return None
    tree = ast.increment_lineno(module, first - 1).body[0] if module.body else None
    is_it = isinstance(tree, ast.FunctionDef) and tree.name == function.__code__.co_name
    return tree if is_it and isinstance(tree, ast.FunctionDef) else None


class _Reader(ast.NodeVisitor):
    """Reads one kernel. Visiting an expression returns what is known of its value."""

    def __init__(self, linter: Linter, function: FunctionType, names: dict[str, Any]) -> None:
        self.linter, self.function, code = linter, function, function.__code__
        self.names = dict.fromkeys((*code.co_varnames, *code.co_cellvars)) | names
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        closed = {name: cell.cell_contents for name, cell in cells}
        self.outside = {**vars(builtins), **function.__globals__, **closed}
        self.results: set[Any] = set()

    def flag(self, node: Any, cause: str) -> None:
        if not (self.function.__module__ or "").startswith(_ENGINE):
            self.linter.flaws.add(Flaw(self.function.__code__.co_filename, node.lineno, cause))

    def bind(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            fits = isinstance(value, tuple) and len(value) == len(target.elts)
            for index, inner in enumerate(target.elts):
                self.bind(inner, value[index] if fits else None)
        else:
            self.visit(target)

    def visit_Assign(self, node: ast.Assign) -> None:
        value = self.visit(node.value)
        for target in node.targets:
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                self._refuse_swap(target, node.value, value)
            self.bind(target, value)

    def _refuse_swap(self, targets: ast.Tuple, sources: ast.Tuple, values: Any) -> None:
        written = [None if isinstance(t, ast.Name) else ast.unparse(t) for t in targets.elts]
        for index, (source, value) in enumerate(zip(sources.elts, values or (), strict=False)):
            if isinstance(value, Row) and ast.unparse(source) in written[:index]:
                self.flag(targets, advice.SWAPPED_ROWS)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self.bind(node.target, node.value and self.visit(node.value))

    def visit_For(self, node: ast.For) -> None:
        items = self._container(node.iter)
        self.bind(node.target, items.without(1) if isinstance(items, Row) else None)
        for statement in (*node.body, *node.orelse):
            self.visit(statement)

    def _container(self, node: ast.expr) -> Any:
        """Visit what follows `in`, where Python makes a tuple of a list."""
        return self.generic_visit(node) if isinstance(node, ast.List) else self.visit(node)

    def visit_Return(self, node: ast.Return) -> None:
        self.results.add(node.value and self.visit(node.value))

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.Lambda) -> None:
        """Leave an inner function to the compiler."""

    visit_Lambda = visit_FunctionDef

    def visit_Constant(self, node: ast.Constant) -> Any:
        return NUMBER if isinstance(node.value, int | float) else None

    def visit_Tuple(self, node: ast.Tuple) -> Any:
        values = tuple(map(self.visit, node.elts))
        return None if any(isinstance(item, ast.Starred) for item in node.elts) else values

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        _, one, other = map(self.visit, (node.test, node.body, node.orelse))
        if isinstance(one, Row) and isinstance(other, Row):
            return one.without(0)
        return one if one == other else None

    def visit_List(self, node: ast.List) -> None:
        self.flag(node, advice.NO_LISTS)

    def visit_Dict(self, node: ast.Dict | ast.Set) -> None:
        self.flag(node, advice.NO_MAPS)

    def visit_ListComp(self, node: ast.expr) -> None:
        self.flag(node, advice.NO_COMPREHENSIONS)

    visit_Set = visit_Dict
    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_JoinedStr(self, node: ast.JoinedStr) -> None:
        self.flag(node, advice.NO_TEXT)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        return self._calculated(node, [self.visit(node.left), self.visit(node.right)])

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        operand = self.visit(node.operand)
        return NUMBER if isinstance(node.op, ast.Not) else self._calculated(node, [operand])

    def visit_Compare(self, node: ast.Compare) -> Any:
        operands = [self.visit(node.left), *map(self._container, node.comparators)]
        is_search = any(isinstance(op, ast.In | ast.NotIn | ast.Is | ast.IsNot) for op in node.ops)
        return NUMBER if is_search else self._calculated(node, operands)

    def _calculated(self, node: ast.expr, operands: list[Any]) -> Any:
        if any(isinstance(operand, Row) for operand in operands):
            self.flag(node, advice.NO_ARITHMETIC)
        return NUMBER if all(operand == NUMBER for operand in operands) else None

    def visit_Name(self, node: ast.Name) -> Any:
        if node.id in self.names:
            return self.names[node.id]
        if node.id in self.outside:
            return self._from_outside(node, self.outside[node.id])
        return self.flag(node, f"name '{node.id}' is not defined")

    def _from_outside(self, node: ast.expr, value: Any) -> Any:
        if isinstance(value, list | dict | set):
            name = ast.unparse(node)
            return self.flag(node, f"a kernel cannot use {name}; make it a tuple or a NumPy array")
        if value is random or value is np.random:
            return self.flag(node, advice.NO_RANDOM)
        if isinstance(value, np.ndarray) and value.ndim and not value.dtype.names:
            return Row(value.ndim, NUMBER)
        return NUMBER if isinstance(value, int | float | np.number) else Outside(value)

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        return self._attribute(node, self.visit(node.value))

    def _attribute(self, node: ast.Attribute, owner: Any) -> Any:
        name = node.attr
        if isinstance(owner, Instance):
            if spec := owner.layout.fields.get(name):
                return value_of_field(spec)
            self.flag(
                node, f"the record has no field '{name}'. {nearest(name, owner.layout.fields)}"
            )
        elif isinstance(owner, Outside) and isinstance(owner.value, ModuleType):
            if hasattr(owner.value, name):
                return self._from_outside(node, getattr(owner.value, name))
            known = [known for known in vars(owner.value) if not known.startswith("_")]
            self.flag(node, f"{ast.unparse(node.value)} has no '{name}'. {nearest(name, known)}")
        elif isinstance(owner, Row) and name in advice.ROW_METHODS:
            self.flag(node, advice.ROW_METHODS[name])
        return None

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        row, text = self.visit(node.value), ast.unparse(node.value)
        places = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        indexes = [self.visit(place) for place in places]
        slices = sum(isinstance(place, ast.Slice) for place in places)
        if row == NUMBER:
            self.flag(node, f"{text} is one number, so it takes no index")
        elif not isinstance(row, Row):
            return None
        elif any(isinstance(index, Row) for index in indexes):
            self.flag(node, advice.NO_PICKING)
        elif indexes.count(NUMBER) + slices == len(places) <= row.axes:
            return row.without(len(places) - slices)
        elif sum(ast.unparse(place) not in ("...", "None") for place in places) > row.axes:
            self.flag(node, _too_many_indexes(text, row))
        return None

    def visit_Call(self, node: ast.Call) -> Any:
        owner = None
        if isinstance(node.func, ast.Attribute):
            owner = self.visit(node.func.value)
            callee = self._attribute(node.func, owner)
        else:
            callee = self.visit(node.func)
        arguments = [self.visit(argument) for argument in node.args]
        named = {keyword.arg or "": self.visit(keyword.value) for keyword in node.keywords}
        if isinstance(owner, Row) and not node.args and not named:
            return NUMBER if getattr(node.func, "attr", "") in _SCALAR_METHODS else None
        if not isinstance(callee, Outside):
            return None
        if not is_kernel(callee.value):
            return self._call_other(node, callee.value, arguments)
        if "" in named or any(isinstance(argument, ast.Starred) for argument in node.args):
            return None
        return self._call_kernel(node, callee.value, arguments, named)

    def _call_kernel(self, node: ast.Call, kernel: Any, arguments: Any, named: Any) -> Any:
        signature = inspect.signature(kernel)
        try:
            signature.bind(*arguments, **named)
        except TypeError:
            wanted = ", ".join(signature.parameters)
            return self.flag(node, f"{ast.unparse(node.func)} takes ({wanted})")
        if kernel in self.linter.open_calls:
            self.flag(node, advice.NO_RECURSION)
        return self.linter.call(kernel, arguments, named)

    def _call_other(self, node: ast.Call, function: Any, arguments: list[Any]) -> Any:
        module = getattr(function, "__module__", None) or ""
        if cause := advice.advice_on(function):
            self.flag(node, cause)
        elif module.startswith(f"{_ENGINE}authoring"):
            self.flag(node, f"a kernel cannot call {ast.unparse(node.func)}, which is for Python")
        elif isinstance(function, FunctionType):
            if not (is_from_library(module) or module.startswith(_ENGINE)):
                self.flag(node, f"{function.__name__} is no kernel; put @kernel above it")
                return self.linter.call(function, arguments, {})
        elif function is range:
            return Row(1, NUMBER)
        elif function in (min, max, abs):
            return NUMBER if set(arguments) == {NUMBER} else None
        return NUMBER if function in _GIVE_NUMBERS else None


def _too_many_indexes(text: str, row: Row) -> str:
    cause = f"{text} takes only {counted(row.axes, 'index', 'indexes')}"
    about = row.field and declared(row.field)
    if row.field and about and about.per_seat and not about.is_pile:
        return f"{cause}. {seat_axis_advice(row.field.shape)}"
    return cause
