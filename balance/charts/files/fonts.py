"""Fonts for the letters that the usual one lacks, such as those of Chinese or Japanese names."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from balance.words import few_of

USUAL_FONT = "DejaVu Sans"  # it comes with Matplotlib


def fonts_for(letters: set[str]) -> tuple[list[str], set[str]]:
    """Return the families that the letters need, the usual one first, and those that none has."""
    families = [USUAL_FONT]
    lacking = _lacking_in(font_manager.findfont(USUAL_FONT), letters)
    for path in _installed_fonts() if lacking else ():
        with suppress(OSError, RuntimeError, NotImplementedError):  # a font that cannot be drawn
            if (left := _lacking_in(path, lacking)) < lacking:
                families.append(_family_of(path))
                lacking = left
        if not lacking:
            break
    return families, lacking


def lacking_notice(letters: set[str]) -> str:
    return (
        f"No installed font has {few_of(sorted(letters))}, so pictures show boxes for them. "
        "Install one that does, such as a Noto font, and draw the report again."
    )


def _installed_fonts() -> Iterator[str]:
    """List the system's fonts, regular ones first. Matplotlib's cached list may miss new ones."""

    def is_special(path: str) -> bool:
        return any(word in path.casefold() for word in ("bold", "italic", "light", "serif", "last"))

    yield from sorted(font_manager.findSystemFonts(), key=lambda path: (is_special(path), path))


@cache
def _family_of(path: str) -> str:
    font_manager.fontManager.addfont(path)
    return FT2Font(path).family_name


def _lacking_in(path: str, letters: set[str]) -> set[str]:
    font = font_manager.get_font(path)
    return {x for x in letters if not x.isspace() and not font.get_char_index(ord(x))}
