"""What the linter knows of a value in a kernel. It is one of these, a tuple of them, or None."""

from dataclasses import dataclass
from typing import Any

from balance.engine.authoring.records import Field, Record

NUMBER = "number"


@dataclass(frozen=True)
class Instance:
    """A record."""

    layout: type[Record]


@dataclass(frozen=True)
class Row:
    """An array with so many axes."""

    axes: int
    item: Any
    field: Field | None = None  # its declaration, if it is a whole field of a record

    def without(self, axes: int) -> Any:
        return self.item if axes == self.axes else Row(self.axes - axes, self.item)


@dataclass(frozen=True, eq=False)
class Outside:
    """A module, a function or any other object from outside the kernel."""

    value: Any


def value_of_field(spec: Field) -> Any:
    item = Instance(spec.element) if spec.is_nested else NUMBER
    return Row(len(spec.shape), item, spec) if spec.shape else item
