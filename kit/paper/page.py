"""A page as data: marks and words, in millimetres from its bottom left corner."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

import shapely
from shapely import Geometry

from kit.draw.scene import Mark, Role
from kit.paper.lettering import Type
from kit.play.checked import Point
from kit.play.names import Name
from kit.play.objections import impossible
from kit.table.geometry import moved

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
