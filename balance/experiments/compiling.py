"""Compiling on two cores, when a study's loop is not in the cache.

This process takes the rules' kernels, and then the study's loop. A fork takes the bots' kernels,
and then the loop that seats the panel's experts. The cache hands each one's work to the other.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from balance.experiments.skills import experts_for, with_skills
from balance.runs.options import RunOptions
from balance.study import Study
from balance.system.cores import spare_core


@contextmanager
def compiling_on_two_cores(study: Study, options: RunOptions) -> Iterator[RunOptions]:
    """Give the options for the main run. The fork may work until the block is left."""
    rules = study.cells[0].setup.rules

    def compile_the_rest() -> None:
        has_panel = options.report if study.panel is None else study.panel
        widest = (with_skills(study, experts_for(study), 1) if has_panel else study).simulator
        widest.compile_bots(rules)
        if widest is not study.simulator:
            widest.compile(rules)

    with spare_core(compile_the_rest) as start:

        def share_the_work() -> None:
            if start():
                study.simulator.compile_rules(rules)

        yield replace(options, before_compiling=share_the_work)
