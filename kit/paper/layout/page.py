"""A page as data: marks and measured type, in millimetres from its bottom left corner. Type is sized in points."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

import shapely
from shapely import Geometry

from kit.draw.labels import MISSING_GLYPH
from kit.draw.marks import Mark, Role
from kit.play.checked import Point
from kit.play.names import Name
from kit.play.objections import impossible
from kit.table.geometry.shapes import moved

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


def font(text: str, size: float, bold: bool, italic: bool, serif: bool) -> "FontProperties":
    from matplotlib.font_manager import FontProperties

    from kit.draw.picture import spare_families

    own = ["DejaVu Serif", "DejaVu Sans"] if serif else ["DejaVu Sans"]
    family = [*own, *spare_families(text), "serif" if serif else "sans-serif"]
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
            text_to_path.get_text_width_height_descent(f"|{each}|", font(text, 100, *style), False)[0]
            for each in (text, "")
        )
    return max(0, full - bare) / 100


MOST_PAGES = 200
MOST_PRINTED = 500  # pieces
MARGIN = 12.0  # which home printers can reach on every side
HEAD = 15.0
FOOT = 5.0

TITLE = Type(15, bold=True, serif=True)
BODY = Type(8.5)
SMALL = Type(6.5, ink="pencil")

HEAVY = Role(line="ink", width=1.5)
FINE = Role(line="ink", width=0.6)
BLANK = Role(fill="paper", opacity=0.85)
SOLID = Role(fill="ink")


class Paper(Name):
    A4 = "a4"
    LETTER = "letter"

    @property
    def size(self) -> tuple[float, float]:
        return (210, 297) if self is Paper.A4 else (215.9, 279.4)


class Words(NamedTuple):
    """A line of text, whose baseline starts, centres or ends at a point and is turned about it."""

    x: float
    y: float
    text: str
    type: Type
    align: Literal["left", "center", "right"] = "left"
    angle: float = 0

    @classmethod
    def around(cls, centre: Point, text: str, type: Type) -> Self:
        return cls(centre[0], centre[1] - type.capital / 2, text, type, "center")

    @property
    def box(self) -> Geometry:
        width, high = self.type.width(self.text), self.type.capital
        left = self.x - width * {"left": 0, "center": 0.5, "right": 1}[self.align]
        box = shapely.box(left, self.y - 0.3 * high, left + width, self.y + 1.15 * high)
        return moved(box, turn=self.angle, about=(self.x, self.y)) if self.angle else box


Item = Mark | Words


@dataclass
class Page:
    """Its items are drawn in order, whatever their layers."""

    width: float
    height: float
    items: list[Item] = field(default_factory=list)

    @classmethod
    def headed(cls, size: tuple[float, float], title: str, about: str, reserved: float = 0) -> Self:
        """A page with a title, a line about it and a rule, leaving some room `reserved` on their right."""
        width, height = size
        room, top = width - 2 * MARGIN - reserved, height - MARGIN
        large = TITLE.sized(max(10, TITLE.size * min(1, room / max(TITLE.width(title), 1))))
        items: list[Item] = [
            Words(MARGIN, top - 5, large.shortened(title, room), large),
            Words(MARGIN, top - 9.8, BODY.shortened(about, room), BODY),
            line((MARGIN, top - 12), (MARGIN + room, top - 12), role=HEAVY),
        ]
        return cls(width, height, items)

    @property
    def body(self) -> tuple[float, float, float, float]:
        """The left, bottom, right and top of the room between its head and its foot."""
        return MARGIN, MARGIN + FOOT, self.width - MARGIN, self.height - MARGIN - HEAD

    def sign(self, number: int, count: int) -> None:
        self.items.append(Words(self.width - MARGIN, MARGIN + 0.6, f"Zerzura · {number} of {count}", SMALL, "right"))


def dotted(*phrases: str) -> str:
    return " · ".join(filter(None, phrases))


def line(*points: Point, role: Role = FINE) -> Mark:
    return Mark(shapely.LineString(points), role)


def disc(centre: Point, radius: float, role: Role = SOLID) -> Mark:
    return Mark(shapely.Point(centre).buffer(radius, quad_segs=6), role)


def backed(words: Words) -> list[Item]:
    """Words on a patch of bare paper."""
    return [Mark(words.box.buffer(0.3, quad_segs=2), BLANK), words]


def extent(items: Iterable[Item]) -> Geometry:
    """The paper that some items cover."""
    return shapely.union_all([item.box if isinstance(item, Words) else item.shape for item in items])


def shifted(items: Iterable[Item], dx: float, dy: float) -> list[Item]:
    return [
        item._replace(x=item.x + dx, y=item.y + dy)
        if isinstance(item, Words)
        else Mark(moved(item.shape, (dx, dy)), item.role)
        for item in items
    ]


def require_few_pieces(pieces: int, mend: str) -> None:
    if pieces > MOST_PRINTED:
        raise impossible("Printing", f"{pieces:,} pieces are over the limit of {MOST_PRINTED} for one sheet. {mend}")


def require_few_pages(pages: int, mend: str = "Print one sheet at a time.") -> None:
    if pages > MOST_PAGES:
        raise impossible("Printing", f"That would take more than the limit of {MOST_PAGES} pages. {mend}")
