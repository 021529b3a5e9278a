"""Rules in a designer's words, such as `river length 6` for the variant `river_length=6`."""

from typing import Any

from balance.runs.manifest import CellInfo, Manifest, shown
from balance.words import listed, spaced

PRESENT_RULES = "the present rules"


def parameter_label(manifest: Manifest, name: str) -> str:
    if place := manifest.set_cells.get(name):
        return f"{place.row}'s {spaced(place.column)}"
    labels = {parameter.name: parameter.label for parameter in manifest.game.parameters}
    whole, _, element = name.rpartition(".")
    if name not in labels and element.isdigit():
        return f"{parameter_label(manifest, whole)} (number {element})"
    return labels.get(name) or spaced(name)


def value_label(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return ", ".join(map(value_label, value)) or "none"
    if isinstance(value, int | float):
        return f"{value:g}".replace("-", "−")
    return "unset" if value is None else f"“{shown(value)}”"


def settings_label(manifest: Manifest, settings: dict[str, Any]) -> str:
    return listed([f"{parameter_label(manifest, n)} {value_label(v)}" for n, v in settings.items()])


def cell_label(manifest: Manifest, cell: CellInfo) -> str:
    if cell.purpose:
        return cell_label(manifest, manifest.cells[cell.purpose.parent])
    if cell.is_swept:
        point = settings_label(manifest, {name: cell.parameters[name] for name in manifest.swept})
        return point if cell.family == manifest.cells[0].family else f"{point} in “{cell.family}”"
    for finalist in manifest.tuning.finalists if manifest.tuning else ():
        if finalist.name == cell.variant:
            changed = {n: v for n, v in finalist.settings.items() if f"{n}=" in finalist.name}
            return settings_label(manifest, changed)
    return PRESENT_RULES if cell.variant == manifest.cells[0].variant else f"“{cell.variant}”"
