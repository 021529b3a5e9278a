"""The winner of a tuning, written as a study file."""

from pathlib import Path

from balance.questions.tuning.analysis import tuned_settings
from balance.runs.store import Store
from balance.study import Study
from balance.study.writing import changed_study
from balance.views import RunView


def tuned_file(study: Study, store: Store, view: RunView) -> bytes:
    bot = store.manifest.tuning.bot if store.manifest.tuning else None
    return changed_study(study, bot, tuned_settings(store, view), store.path or Path()).encode()
