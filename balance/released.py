"""Modules that a release had in another place can still be imported from there."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_ENGINE_ROOMS = {
    "authoring": "bots chance contract measures moves parameters ranking records story validation",
    "checking": "conformance",
    "compiler": "cache stamp",
    "general_bots": "search",
    "playing": "deciding drama loop simulator",
}
# Each old module, and the modules that have its names now
_MOVED = {
    f"balance.engine.{module}": [f"balance.engine.{room}.{module}"]
    for room, modules in _ENGINE_ROOMS.items()
    for module in modules.split()
}
_MOVED |= {
    f"balance.analysis.{question}": [f"balance.questions.{question}.analysis"]
    for question in ("ablation", "luck", "tournament")
}
_MOVED["balance.engine.contract"].append("balance.engine.authoring.base")
_MOVED["balance.engine.parameters"].append("balance.engine.authoring.parameter_info")
_MOVED["balance.exhibits"] = ["balance.views", "balance.sections"]
_RENAMED = {"Table": "ReportTable"}


class _OldModules(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        for home in _MOVED[module.__name__]:
            names = vars(import_module(home))
            vars(module).update({n: v for n, v in names.items() if not n.startswith("_")})
            vars(module).update({old: names[new] for old, new in _RENAMED.items() if new in names})


def keep_old_imports() -> None:
    sys.meta_path.append(_OldModules())
