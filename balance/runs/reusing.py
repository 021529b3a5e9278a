"""Games that an earlier run has played, and a new one would play again."""

from dataclasses import replace
from typing import Any

from balance.runs.manifest import Manifest, Play
from balance.runs.parts import TABLES
from balance.runs.store import Store


def take_over(earlier: Store, store: Store) -> None:
    """Add the parts of each play that both have, such as a baseline's."""
    old = {_identity(earlier.manifest, play): n for n, play in enumerate(earlier.manifest.plays)}
    new = {n: _identity(store.manifest, play) for n, play in enumerate(store.manifest.plays)}
    shared = {number: old[identity] for number, identity in new.items() if identity in old}
    if earlier.totals:
        store.totals = earlier.totals.continued(store.manifest, shared)
    for number, earlier_number in shared.items():
        for part in earlier.parts_of(earlier_number):
            if part.span.stop <= store.manifest.plays[number].deals:
                tables = {table: earlier.content(part.file(table)) for table in TABLES}
                store.add(replace(part, play=number), tables)


def _identity(manifest: Manifest, play: Play) -> str:
    """All that decides its games."""
    of_run: Any = {"seed": True, "fingerprint": True, "bots": set(play.bots), "game": {"name"}}
    return manifest.model_dump_json(include=of_run) + play.model_dump_json(exclude={"deals"})
