"""A game's length in minutes, from the ways in which people write it."""

import re
import unicodedata

from balance.errors import InputError

_HOUR, _SECOND = 60.0, 1 / 60
# The minutes in each unit
UNITS = {
    **dict.fromkeys(("minutes", "minute", "minuten", "mins", "min", "m"), 1.0),
    **dict.fromkeys(("hours", "hour", "hrs", "hr", "h", "stunden", "stunde", "std"), _HOUR),
    **dict.fromkeys(("seconds", "second", "sekunden", "secs", "sec", "sek", "s"), _SECOND),
    "ms": _SECOND / 1000,
    **dict.fromkeys(("days", "tage"), 24 * _HOUR),
}

_LONGEST_HOURS = 8  # a longer `19:30` or `45:10` may be a time of day, or minutes and seconds
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([a-z]*)\.?")
_AMOUNT = re.compile(r"((?:\d{1,9}(?:[.,]\d+)?|[.,]\d+)(?:e[+-]\d\d?)?)(?![\d.,]) ?([a-z]*)\.?,? ?")
_MINUTE_MARK, _SECOND_MARK = re.compile("['’′]"), re.compile("['’′]{2}|[\"”]")  # as in 45'30"
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # 4,500 seconds could be 4.5 or 4500
_MINUTES_AND_SECONDS = re.compile(r"(?<![a-z:])m[a-z]*:s")
_HOURS_AND_MINUTES = re.compile(r"(?<![a-z])h[a-z]*:m")


def minutes_in(text: str, heading: str) -> float:
    """Read `75`, `1.25 h`, `1h 15m`, `75'` or `1:15`. A plain number has the heading's unit."""
    cell = unicodedata.normalize("NFKC", text).casefold().removeprefix("'")
    cell = _MINUTE_MARK.sub("min", _SECOND_MARK.sub("s", cell))
    if clock := _CLOCK.fullmatch(cell):
        return _from_clock(clock, heading)
    amounts = list(_AMOUNT.finditer(cell))
    if "".join(amount[0] for amount in amounts) != cell:
        raise _no_length(text, heading)
    minutes, unit = 0.0, None
    for number, word in (amount.groups() for amount in amounts):
        if word in UNITS:
            unit = UNITS[word]
        elif not word and len(amounts) == 1:
            unit = _unit_of(heading)
        elif not word and unit == _HOUR:  # as in 1h15
            unit = 1.0
        else:
            raise _no_length(text, heading)
        if unit < 1 and _THOUSANDS.fullmatch(number):
            raise InputError(
                f"'{text}' under '{heading}' could have a decimal mark or a thousands separator. "
                "Write a whole number with digits alone"
            )
        minutes += float(number.replace(",", ".")) * unit
    return minutes


def _from_clock(clock: re.Match[str], heading: str) -> float:
    first, second, third, word = clock.groups()
    if word and word not in UNITS:
        raise _no_length(clock[0], heading)
    unit, form = UNITS.get(word), heading.casefold()
    if not third and (unit == 1 or _MINUTES_AND_SECONDS.search(form)):
        return int(first) + int(second) * _SECOND
    says_hours = _HOUR in (unit, _unit_of(heading)) or _HOURS_AND_MINUTES.search(form)
    if int(first) >= _LONGEST_HOURS and not says_hours:
        raise InputError(
            f"'{clock[0]}' under '{heading}' would be over {_LONGEST_HOURS} hours. Add (h:mm) or "
            "(mm:ss) to the heading. If it is a time of day, head the column 'start'"
        )
    return int(first) * _HOUR + int(second) + float(third or 0) * _SECOND


def _unit_of(heading: str) -> float:
    """Give the minutes in the heading's unit, as in `Time (h)`, `time_h` or `timeHours`."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())
    if _HOURS_AND_MINUTES.search(heading.casefold()):
        return 1.0  # a plain 45 among values such as 1:15
    return next((UNITS[word] for word in reversed(words) if word in UNITS), 1.0)


def _no_length(text: str, heading: str) -> InputError:
    return InputError(f"'{heading}' must be a length such as 75, 1:15 or 1.25 h, not '{text}'")
