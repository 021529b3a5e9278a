"""The one executor. It plays every batch of games, on this machine's threads or on a cluster."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from joblib import cpu_count

from balance.engine.playing.base import AnySimulator
from balance.runs.cluster import connected, play_on_cluster, threads_of
from balance.runs.jobs import Job
from balance.runs.options import RunOptions
from balance.runs.schedule import Schedule, games_to_play
from balance.runs.threads import ThreadedRun


def execute(
    simulator: AnySimulator,
    jobs: Sequence[Job],
    options: RunOptions,
    also_tell: Callable[[int], None] = lambda games: None,
) -> None:
    """Play the jobs' missing deals, and show the progress. `also_tell` gets the games done too."""
    progress, games = options.progress, games_to_play(jobs)
    stored = sum(job.deals * job.games_per_deal for job in jobs) - games

    def advance(done: int) -> None:
        progress.advance(done)
        also_tell(done)

    def on_compile() -> None:
        progress.compiling(simulator.game.title)
        options.before_compiling()

    with ExitStack() as stack:
        address = options.cluster if games else None
        client = stack.enter_context(connected(address)) if address else None
        workers = threads_of(client) if client else options.jobs or cpu_count()
        schedule = Schedule(jobs, workers, options.chunk_size, options.part_seconds)
        if games and not client:
            simulator.compile(jobs[0].cell.setup.rules, on_compile)
        progress.start(games, stored, workers)
        stack.callback(progress.stop)
        if client:
            play_on_cluster(client, simulator, schedule, advance)
        else:
            ThreadedRun(simulator, schedule).play(workers, advance)
