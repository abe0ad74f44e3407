"""Type that is measured before it is set. Lengths are in millimetres, and sizes of type in points."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Self

from kit.draw.labels import MISSING_GLYPH

if TYPE_CHECKING:
    from matplotlib.font_manager import FontProperties

POINT = 25.4 / 72


@dataclass(frozen=True)
class Type:
    """A size and style of DejaVu, which comes with matplotlib and so is the same on every machine."""

    size: float
    bold: bool = False
    italic: bool = False
    serif: bool = False
    ink: str = "ink"

    @property
    def leading(self) -> float:
        """From one line to the next."""
        return 1.27 * self.size * POINT

    @property
    def capital(self) -> float:
        """The height of a capital letter."""
        return 0.73 * self.size * POINT

    def sized(self, size: float) -> Self:
        return replace(self, size=size)

    def width(self, text: str) -> float:
        return self.size * POINT * _ems(text, self.bold, self.italic, self.serif)

    def wrap(self, text: str, width: float) -> list[str]:
        """Lines of at most a width. A word is broken only if it is wider than that by itself."""
        lines: list[str] = []
        room, space = 0.0, self.width(" ")
        for word in (part for whole in words_of(text) for part in self._broken(whole, width)):
            if lines and space + self.width(word) <= room + 1e-9:
                lines[-1] += f" {word}"
                room -= space + self.width(word)
            else:
                lines.append(word)
                room = width - self.width(word)
        return lines

    def shortened(self, text: str, width: float) -> str:
        """One line, which ends in an ellipsis if there was no room for it all."""
        text = one_line(text)
        if self.width(text) <= width + 1e-9:
            return text
        return next(self._broken(text, width - self.width("…"))).rstrip() + "…"

    def _broken(self, word: str, width: float) -> Iterator[str]:
        start, used = 0, 0.0
        for end, letter in enumerate(word if self.width(word) > width + 1e-9 else ""):
            if used + self.width(letter) > width and end > start:
                yield word[start:end]
                start, used = end, 0
            used += self.width(letter)
        yield word[start:]


def words_of(text: str) -> list[str]:
    """The words of some text, where a pair of coordinates or a length counts as one.

    >>> words_of('at (4, 12), 3 1/2" or 9 cm')
    ['at', '(4, 12),', '3 1/2"', 'or', '9 cm']
    """
    return re.findall(r"\([\d.]+, [\d.]+\)\S*|\d+ \d/\d\S*|[\d.]+ (?:[ckm]m|H?BW)\b\S*|\S+", one_line(text))


def one_line(text: str) -> str:
    """Text on one line, without the control characters that SVG forbids."""
    return " ".join("".join(letter for letter in text if letter.isprintable() or letter.isspace()).split())


@cache
def font(size: float, bold: bool, italic: bool, serif: bool) -> "FontProperties":
    from matplotlib.font_manager import FontProperties

    family = ["DejaVu Serif", "DejaVu Sans", "serif"] if serif else ["DejaVu Sans", "sans-serif"]
    return FontProperties(family=family, style="italic" if italic else "normal", weight=700 if bold else 400, size=size)


@lru_cache(maxsize=20_000)
def _ems(text: str, *style: bool) -> float:
    """The width of some text in units of its size. Kerning is left out, as it only draws letters closer."""
    if len(text) != 1:
        return sum(_ems(letter, *style) for letter in text)
    from matplotlib.textpath import text_to_path

    # Only ink is measured, so the letter's own spacing is caught between two bars.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", MISSING_GLYPH)
        full, bare = (
            text_to_path.get_text_width_height_descent(f"|{each}|", font(100, *style), False)[0] for each in (text, "")
        )
    return max(0, full - bare) / 100
