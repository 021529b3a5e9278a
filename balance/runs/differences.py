"""What differs between the set-ups of two runs."""

from collections.abc import Iterator
from typing import Any

from balance.engine.authoring.parameter_info import show_value
from balance.runs.identity import run_identity
from balance.runs.manifest import Manifest, shown
from balance.words import listed


def code_differences(old: Manifest, fingerprint: dict[str, str], python: str) -> Iterator[str]:
    """Say how the code differs from that of an earlier run.

    The fingerprint hashes bytecode, so another minor version of Python also changes it.
    """
    changed = [part for part, code in fingerprint.items() if old.fingerprint.get(part) != code]
    then = old.versions.get("python", python)
    if changed and then.split(".")[:2] != python.split(".")[:2]:
        yield f"Python was {then} and is {python}"
    elif changed:
        yield f"the code of the {listed(changed)} has changed"


def differences(old: Manifest, new: Manifest) -> list[str]:
    """List why the games of one run cannot join those of the other, if there is any reason."""
    if old.game.name != new.game.name:
        return [f"the game was {old.game.name} and is {new.game.name}"]
    found = list(code_differences(old, new.fingerprint, new.versions["python"]))
    if (then := old.versions.get("balance")) != (now := new.versions.get("balance")):
        found.append(f"balance was version {then} and is {now}")
    if old.seed != new.seed:
        found.append(f"the seed was {old.seed} and is {new.seed}")
    found += _cell_differences(old, new)
    found += _bot_differences(old, new)
    if not found and run_identity(old) != run_identity(new):
        found.append(_hidden_difference(old, new))
    return list(dict.fromkeys(found))


def _hidden_difference(old: Manifest, new: Manifest) -> str:
    """Return what differs between two runs whose studies and kernels look alike."""
    pairs = list(zip(old.matchups, new.matchups, strict=False))
    if any(then.rules_digest != now.rules_digest for then, now in pairs):
        return "the packed rules or the order of the cells have changed"
    if any(then.bots_digest != now.bots_digest for then, now in pairs):
        return "a bot's prepare now gives other values"
    return "the game's endings, measures or components have other names"


def _cell_differences(old: Manifest, new: Manifest) -> Iterator[str]:
    for what, key in (("player counts", "players"), ("variants", "variant")):
        then, now = ([*dict.fromkeys(str(getattr(c, key)) for c in m.cells)] for m in (old, new))
        if set(then) != set(now):
            yield f"the {what} were {listed(then)} and are {listed(now)}"
    earlier = {(cell.variant, cell.players): cell for cell in old.cells}
    for cell in new.cells:
        before = earlier.get((cell.variant, cell.players))
        if before is None:
            continue
        for name in dict.fromkeys([*before.parameters, *cell.parameters]):
            yield from _value_difference(
                name, before.parameters.get(name), cell.parameters.get(name)
            )
        if old.matchups[before.matchup].seatings != new.matchups[cell.matchup].seatings:
            then, now = old.matchups[before.matchup].bots, new.matchups[cell.matchup].bots
            same = set(then) == set(now)
            yield (
                "the seatings differ"
                if same
                else f"the bots were {listed(then)} and are {listed(now)}"
            )


def _value_difference(name: str, then: Any, now: Any) -> Iterator[str]:
    if isinstance(then, dict) and isinstance(now, dict):
        if (then["digest"], then["sheet"]) != (now["digest"], now["sheet"]):
            files = dict.fromkeys((shown(then), shown(now)))
            yield f"the contents of {name} differ: {' and now '.join(files)}"
    elif then != now:
        yield f"{name} was {show_value(shown(then))} and is {show_value(shown(now))}"


def _bot_differences(old: Manifest, new: Manifest) -> Iterator[str]:
    for name in (name for name in new.bots if name in old.bots):
        then, now = (
            {"base": bot.base, "banned": bot.banned, "the model": bot.model[:16], **bot.weights}
            for bot in (old.bots[name], new.bots[name])
        )
        for key in dict.fromkeys([*then, *now]):
            if then.get(key) != now.get(key):
                was, becomes = show_value(then.get(key)), show_value(now.get(key))
                yield f"{key} of bot {name} was {was} and is {becomes}"
