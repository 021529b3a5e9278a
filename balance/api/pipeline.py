"""A command from start to end: plan, execute, analyse, follow up, and write the results."""

from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from balance.experiments.compiling import compiling_on_two_cores
from balance.experiments.main_run import play
from balance.plugins import blamed_on_plugins
from balance.questions import Question, all_questions, by_verb
from balance.runs.layout import SUGGESTED, VERDICTS
from balance.runs.options import RunOptions
from balance.runs.probes import discard_checkpoints
from balance.runs.store import Folder
from balance.study import Study, load_study
from balance.study.designs import extended
from balance.study.spec import Given
from balance.system.cores import using_at_most
from balance.system.waiting import needing_later

if TYPE_CHECKING:
    from balance.results import Results

_AFTER_PLAY = ("balance.api.follow_ups", "balance.results")
_FOR_A_REPORT = ("balance.report.composing", "balance.report.writing")


def answer(
    question: Question, source: Given, keywords: dict[str, Any], options: RunOptions
) -> "Results":
    """Load a study, play it for this question, and return the results.

    `keywords` override the study's keys, apart from those that the question's `play` takes.
    """
    own = [flag.name for flag in question.flags] if question.play else []
    overrides = {key: value for key, value in keywords.items() if key not in own}
    flags = {name: keywords.get(name) for name in own}
    is_drawn = options.report and (options.out or options.default_out)
    with needing_later([*_AFTER_PLAY, *(_FOR_A_REPORT if is_drawn else ())]):
        return run_study(study_for(question.verb, source, overrides), options, **flags)


@blamed_on_plugins()
def study_for(verb: str, source: Given, overrides: dict[str, Any]) -> Study:
    """The study with the cells that the command adds, and those that its keys ask for."""
    question = by_verb()[verb]
    study = load_study(source, overrides, verb, question.title)
    if question.has_own_games:
        study = replace(study, name=f"{study.name}-{verb}")
    by_key = [q for q in all_questions() if q.study_key and getattr(study, q.study_key)]
    for asked in (question, *by_key):
        if asked.cells:
            study = extended(study, asked.cells)
    return study


@blamed_on_plugins()
def run_study(study: Study, options: RunOptions, **flags: Any) -> "Results":
    """Play the study and all its follow-ups. The results never play another game."""
    question = by_verb()[study.verb]
    with ExitStack() as stack:
        stack.enter_context(using_at_most(options.jobs))
        helped = stack.enter_context(compiling_on_two_cores(study, options))
        store = stack.enter_context((question.play or play)(study, helped, **flags))
        options.progress.played(store)
        # These are imported late, since pandas is not needed to start playing.
        from balance.api.follow_ups import follow_up
        from balance.results import Results

        results = Results(store, study.source.plugins, follow_up(store, options))
        if isinstance(store, Folder):
            discard_checkpoints(store.path)
            _write_results(question, study, results, store, options.report)
        return results


def _write_results(
    question: Question, study: Study, results: "Results", folder: Folder, has_report: bool
) -> None:
    """Write the report and the question's own files. None of an earlier run's are left."""
    if has_report:
        study.simulator.rest()  # so that all cores can draw
        results.report()
    else:
        results.save_summary()
    from balance.results.suggestion import suggested_files

    files, outdated = suggested_files(folder, results.decision), [VERDICTS, SUGGESTED]
    if extra := question.extra_file:
        content = extra.content(study, folder, results.view)
        files |= {extra.name: content} if isinstance(content, bytes) else content
        outdated.append(extra.name.split("/")[0])
    folder.write(files, outdated)
