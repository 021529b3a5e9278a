"""The skills by which a report says for whom a finding holds."""

from collections.abc import Sequence
from typing import Any

from balance.errors import InputError, unknown

SKILLS = CASUAL, REGULAR, EXPERT, MIXED = "casual", "regular", "expert", "mixed"
SKILL = "skill"  # the kind of a cell that plays the study's rules with another skill
MISTAKES = 0.05  # the share of a casual player's moves that are random


def read_skills(written: Any) -> tuple[str, ...]:
    """Check a list of skills, or a single one. An empty list means all."""
    names = [written] if isinstance(written, str) else written
    if not isinstance(names, Sequence):
        raise InputError('must be a list such as ["casual", "regular"]')
    for name in names:
        if name not in SKILLS:
            raise unknown("skill", name, SKILLS)
    return tuple(skill for skill in SKILLS if skill in names)
