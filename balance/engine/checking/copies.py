"""Counts what a game's set-up deals against the copies that its sheet lists.

A set-up may deal fewer, or several whole decks. A table that has `personal` piles is not counted.
"""

from typing import Any

import numpy as np

from balance.engine.authoring.components import Components, copies_column, names_of
from balance.engine.authoring.contract import Game
from balance.engine.authoring.piles import holders


def surplus_dealt(game: Game, work: Any, rules: Any) -> str:
    """Return a sentence on a component of which `setup` dealt more than its sheet has, or "".

    A set-up may leave cards out. Where seats have decks of their own, the sheet is not the box.
    """
    start = 0
    for components, fields in holders(game.state).items():
        dealt = np.asarray(work.most_dealt)[start : start + components.room]
        start += components.room
        is_shared = not any(about.personal for about in fields.values())
        packed = getattr(rules, components.table, None)
        is_listed = copies_column(components) and isinstance(packed, components) and packed.kinds
        if is_shared and is_listed and (sentence := _surplus(components, dealt, rules)):
            return sentence
    return ""


def _surplus(components: type[Components], dealt: Any, rules: Any) -> str:
    column, names = copies_column(components), names_of(components, rules)
    listed = np.asarray(rules[components.table][column])
    decks = dealt.sum() // max(1, listed.sum())
    if (dealt <= listed).all() or (dealt == decks * listed).all():  # whole decks, as one a seat
        return ""
    kind = int(np.argmax(dealt > listed))
    name = names[kind] if kind < len(names) else f"number {kind}"
    return (
        f"setup deals {dealt[kind]} of the {components.table} '{name}', but the sheet has "
        f"{listed[kind]}. If the game adds some of its own, declare the column '{column}' with "
        "counts_copies=False"
    )
