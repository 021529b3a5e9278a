"""What a training tells about itself while it goes."""

from typing import Protocol


class TrainingProgress(Protocol):
    """The methods of a run's `Progress` that a training calls."""

    def notice(self, text: str) -> None: ...

    def compiling(self, title: str) -> None: ...

    def trained(self, games: int, done: float) -> None: ...

    def stop(self) -> None: ...
