"""Playing games of which only a few numbers are kept, such as an experiment's.

Until a command ends, each finished chunk also lies in the result folder's `checkpoints/`. So after
a kill, the same command goes on where it stopped.
"""

import io
import threading
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from balance.engine import Array
from balance.engine.compiler.fingerprint import digest
from balance.engine.playing.base import AnySimulator, BaseBatch
from balance.plugins.fingerprint import fingerprint
from balance.runs.executor import execute
from balance.runs.identity import batch_identity
from balance.runs.jobs import Job, Recorded, Recording, gaps_in
from balance.runs.layout import CHECKPOINTS, checkpoint_files
from balance.runs.options import RunOptions
from balance.runs.output import OutputFolder
from balance.study import Cell
from balance.system.disk import remove_file, write_atomically

Arrays = dict[str, Array]
_FILE = "arrays"


class Probe(Recording):
    """A recording that gives arrays. Those of consecutive batches are joined on the first axis."""

    def arrays(self, batch: BaseBatch) -> Arrays:
        raise NotImplementedError

    def encode(self, batch: BaseBatch) -> Recorded:
        content = io.BytesIO()
        np.savez(content, **self.arrays(batch))  # type: ignore[arg-type]
        return {_FILE: content.getvalue()}


@dataclass(frozen=True, eq=False)
class Sample:
    """Some deals of a cell, and the probe that measures them."""

    cell: Cell
    seed: int
    deals: range
    probe: Probe


def measure(
    simulator: AnySimulator,
    samples: Iterable[Sample],
    options: RunOptions,
    folder: Path | None = None,
) -> dict[Sample, Arrays]:
    """Play the samples, and return each one's arrays. Checkpoints go into the result `folder`."""
    chunks = {sample: _Chunks(sample) for sample in samples}
    if folder:
        earlier = _checkpoints_by_identity(folder)
        for own, identity in zip(chunks.values(), _identities(simulator, chunks), strict=True):
            own.resume(folder, identity, earlier.get(identity, []))
    jobs = [own.job() for own in chunks.values()]
    execute(simulator, jobs, replace(options, chunk_size=None))
    return {sample: own.joined(simulator) for sample, own in chunks.items()}


def discard_checkpoints(folder: Path | None) -> None:
    """Remove the checkpoints, once the folder has the results that they were for."""
    if folder:
        for file in checkpoint_files(folder):
            remove_file(file)
        with suppress(OSError):
            (folder / CHECKPOINTS).rmdir()


def _identities(simulator: AnySimulator, samples: Iterable[Sample]) -> Iterator[str]:
    """Yield each sample's identity. Those that differ in their deals alone are hashed once."""
    code, known = fingerprint(simulator), {}
    for sample in samples:
        bots = tuple(tuple(map(id, seating)) for seating in sample.cell.seatings)
        kind = id(sample.cell.setup), bots, sample.seed, repr(sample.probe)
        if kind not in known:
            batch = _empty_batch(simulator, replace(sample, deals=range(0)))
            known[kind] = batch_identity(code, batch, repr(sample.probe))
        yield digest(f"{known[kind]} {sample.deals.start}".encode())


def _checkpoints_by_identity(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for file in sorted(checkpoint_files(folder)):
        if file.suffix == ".npz":
            found.setdefault(file.name.partition("-")[0], []).append(file)
    return found


def _empty_batch(simulator: AnySimulator, sample: Sample) -> BaseBatch:
    rules, seatings, deals = sample.cell.setup.rules, sample.cell.seatings, sample.deals[:0]
    return sample.probe.batch(simulator, rules, seatings, sample.seed, deals)


class _Chunks:
    """The arrays of one sample, chunk by chunk."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._played: dict[range, Arrays] = {}
        self._place: tuple[Path, str] | None = None  # the result folder, and the sample's identity

    def resume(self, folder: Path, identity: str, files: Sequence[Path]) -> None:
        """Take in the sample's checkpoints, and write more of them. A damaged one is left out."""
        self._place, reached = (folder, identity), self._sample.deals.start
        for file in files:
            deals = range(*map(int, file.stem.split("-")[1:]))
            if reached <= deals.start < deals.stop <= self._sample.deals.stop:
                with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile):
                    self._played[deals], reached = _decoded(file.read_bytes()), deals.stop

    def job(self) -> Job:
        sample, cell = self._sample, self._sample.cell
        bots = frozenset(bot.strategy.name for seating in cell.seatings for bot in seating)
        missing = gaps_in(sample.deals, list(self._played))
        pace_group = id(cell.setup), bots, type(sample.probe).__name__
        return Job(
            cell, sample.seed, len(sample.deals), missing, sample.probe, self._keep, pace_group
        )

    def joined(self, simulator: AnySimulator) -> Arrays:
        pieces = [self._played[deals] for deals in sorted(self._played, key=lambda d: d.start)]
        pieces = pieces or [self._sample.probe.arrays(_empty_batch(simulator, self._sample))]
        return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}

    def _keep(self, deals: range, recorded: Recorded) -> None:
        self._played[deals] = _decoded(recorded[_FILE])
        if self._place:
            folder, identity = self._place
            name = f"{CHECKPOINTS}/{identity}-{deals.start:012}-{deals.stop:012}.npz"
            OutputFolder(folder).refuse_links(name)
            write_atomically(folder / name, recorded[_FILE])


# NumPy parses a header with `ast`, which in Python 3.11 can fail in two threads at once.
_decoding = threading.Lock()


def _decoded(content: bytes) -> Arrays:
    with _decoding, np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        return dict(arrays)
