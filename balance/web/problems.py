"""Why a version cannot be played: in the page's words, and with the controls that are at fault."""

import re
from contextlib import suppress
from typing import Any

from balance.engine.authoring.description import BaseGame
from balance.errors import InputError
from balance.study.spec import Source
from balance.tables.faults import without_advice
from balance.web.forms import SEATING, label_of, rules_of
from balance.web.studies import source_of, study_of
from balance.web.versions import Version
from balance.web.workspace import FOLDER
from balance.words import capital, spaced

PLAYED_FILE = re.compile(rf"{re.escape(FOLDER)}/played/\w+/([\w.]+)\.(?:csv|txt)")

_PLACE = re.compile(r"^(?:(?:[^:]*: )?rules: |baseline with \d+ players: )")
_QUOTED = r"'[^']*'|\"[^\"]*\""


def in_words(game: BaseGame, message: str) -> str:
    """Return a message as a sentence, with the names that the page gives to rules and tables."""
    labels = {info.name: label_of(info) for info in rules_of(game)}

    def named(word: re.Match[str]) -> str:
        is_a_key = "_" in word[0] or "." in word[0]
        return labels[word[0]].lower() if word[0] in labels and is_a_key else word[0]

    text = PLAYED_FILE.sub(lambda file: f"the {spaced(file[1])}", _PLACE.sub("", message))
    text = without_advice(text)
    text = re.sub(rf"{_QUOTED}|\w+(?:\.\w+)*", named, text)
    starts_with_a_file = re.match(r"\S+\.\w", text)
    return (text if starts_with_a_file else capital(text)) + "." * (not text.endswith((".", "?")))


def problem_of(start: Source, version: Version, baseline: Version, message: str) -> dict[str, Any]:
    game, text = start.game, _PLACE.sub("", message)
    if file := PLAYED_FILE.search(text):
        return {"text": in_words(game, message), "controls": [], "table": file[1]}
    own, usual = version.rules_in_play, baseline.seated_like(version).rules_in_play
    changed = [name for name in own | usual if own.get(name) != usual.get(name)]
    head = text.partition(": ")[0]
    if head in (*SEATING, *own):
        controls = [head]
    else:
        controls = [name for name in changed if _plays_without(start, version, name, usual)]
        controls = controls or [name for name in own if re.search(rf"\b{re.escape(name)}\b", text)]
    return {"text": in_words(game, message), "controls": controls, "table": None}


def _plays_without(start: Source, version: Version, name: str, usual: dict[str, Any]) -> bool:
    """Say whether the version could be played if this one rule were as in the baseline."""
    key = version.key_of(name)
    mended = version.with_rule(key, usual[name]) if name in usual else version.without(key)
    with suppress(InputError):
        return bool(study_of(source_of(start, mended, {})))
    return False
