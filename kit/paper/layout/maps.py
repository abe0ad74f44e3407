"""A scene drawn to scale on paper, with its edges named, its scale bars and its legend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import shapely
from shapely import Geometry

from kit.draw.labels import LETTER
from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Scene
from kit.draw.terrain import GRID
from kit.paper.layout.flow import Strip
from kit.paper.layout.page import FINE, POINT, SOLID, Item, Type, Words, backed, one_line, shifted
from kit.play.checked import Point
from kit.table.geometry.shapes import fitting

MAP_HEIGHT = 150.0  # of one that shares its page
SMALL_MAP = 88  # on a cover, or where that saves a page
RIM = 3.5  # beyond a scene's own margin, for the names of the edges
TOKEN = 10.0  # anything smaller is shown whole in the legend
SWATCH = shapely.box(-3.5, -2, 3.5, 2)

EDGE = Type(7, bold=True, ink="pencil")
KEY = Type(7)
HOLLOW = Role(fill="paper", line="ink", width=0.6)


@dataclass(frozen=True)
class Map:
    """A scene at so many millimetres to its unit, centred in a strip. One that is `measured` is of a real table."""

    scene: Scene
    scale: float
    width: float
    measured: bool

    @classmethod
    def fitted(cls, scene: Scene, width: float, height: float, measured: bool) -> Self:
        rim, margin = 2 * RIM * measured, 2 * scene.margin
        scale = min((width - rim) / (scene.width + margin), (height - rim) / (scene.depth + margin))
        return cls(scene, scale, width, measured)

    @property
    def border(self) -> float:
        return self.scene.margin * self.scale + RIM * self.measured

    @property
    def height(self) -> float:
        return self.scene.depth * self.scale + 2 * self.border

    def at(self, point: Point) -> Point:
        x, y = self._placed(np.array(point))
        return float(x), float(y)

    def shape(self, shape: Geometry) -> Geometry:
        return shapely.transform(shape, self._placed)

    def ground(self) -> list[Item]:
        """The marks, and the names of the edges."""
        marks = sorted(self.scene.drawn, key=lambda mark: (mark.role.layer, shapely.get_dimensions(mark.shape) < 2))
        drawn = [Mark(self.shape(mark.shape), mark.role) for mark in marks if mark.role.fill or mark.role.line]
        return [*drawn, *(self._edges() if self.measured else ())]

    def labels(self) -> Iterator[Item]:
        pixel = self.scene.pixel * self.scale / POINT
        for x, y, text, ink, size, tag, *_ in self.scene.labels:
            kind, text = Type(0.92 * size * pixel, ink=ink), one_line(text)
            # A tag was given room for letters of average width, and any label must stay in the strip.
            room = (LETTER * size * len(text) + 6) * pixel * POINT if tag else self.width
            middle, up = self.at((x, y))
            room = min(room, 2 * middle, 2 * (self.width - middle))
            kind = kind.sized(round(kind.size * min(1, room / max(kind.width(text), 1e-9)), 2))
            words = Words.around((middle, up), text, kind)
            yield from backed(words) if tag else [words]

    def key(self, roles: Sequence[Role]) -> list[Strip]:
        """Rows of the scale bars, and then a swatch of each role."""
        entries = [_scale_bar(self.scale / factor, sign) for factor, sign in self.scene.scales[:2] if self.measured]
        for role in roles:
            name = KEY.shortened(role.name, 45)
            entries.append((9 + KEY.width(name), [*shifted(self._swatch(role), 3.5, 0), Words(8.5, -0.9, name, KEY)]))
        rows: list[list[Item]] = []
        left = self.width
        for width, items in entries:
            if left + width > self.width:
                rows.append([])
                left = 0
            rows[-1] += shifted(items, left, -3.5)
            left += width + 4
        return [*(Strip(5.5, row) for row in rows), Strip(4)]

    def _placed(self, points: np.ndarray) -> np.ndarray:
        middle = np.array([self.scene.width, self.scene.depth]) / 2
        return np.asarray((points - middle) * self.scale + [self.width / 2, -self.height / 2])

    def _edges(self) -> Iterator[Item]:
        x, y, aside = self.width / 2, -self.height / 2, self.scene.width * self.scale / 2 + self.border - RIM
        yield Words(x, -RIM + 0.8, "NORTH", EDGE, "center")
        yield Words(x, -self.height + 0.8, "SOUTH", EDGE, "center")
        yield Words(x - aside - 0.9, y, "WEST", EDGE, "center", 90)
        yield Words(x + aside + 0.9, y, "EAST", EDGE, "center", -90)
        yield from shifted(north_arrow(3.4), x - 8, -RIM / 2)

    def _swatch(self, role: Role) -> list[Item]:
        """A sample of a role cut from the map, so that greyscale tells it apart by its shape or its texture."""
        parts = shapely.get_parts([mark.shape for mark in self.scene.marks if mark.role == role])
        area = max(parts, key=shapely.area, default=shapely.Point())
        if not role.fill or not area.area:
            return [Mark(shapely.LineString([(-3.5, 0), (3.5, 0)]), role)]
        low, high = np.reshape(area.bounds, (2, 2))
        if max(high - low) * self.scale < TOKEN:
            return [Mark(shapely.transform(area, fitting(area.bounds, (-3, -2, 3, 2))), role)]
        middle = np.array(shapely.maximum_inscribed_circle(area).coords[0])
        window = shapely.transform(SWATCH, lambda corners: middle + corners / self.scale).intersection(area)
        samples = [
            Mark(shapely.transform(mark.shape.intersection(window), lambda c: (c - middle) * self.scale), mark.role)
            for mark in self.scene.marks
            if _is_texture(mark.role) and mark.shape.intersects(window) and not mark.shape.covers(window)
        ]
        return [Mark(SWATCH, replace(role, line=role.line or "pencil")), *samples]


def _is_texture(role: Role) -> bool:
    return role.layer <= Layer.TERRAIN and not role.name and not role.dashed and role is not GRID


def map_strips(scene: Scene, width: float, measured: bool, height: float = MAP_HEIGHT) -> list[Strip]:
    """A scene just as it is, over its legend."""
    drawn = Map.fitted(scene, width, height, measured)
    return [Strip(drawn.height, [*drawn.ground(), *drawn.labels()]), *drawn.key(scene.legend)]


def north_arrow(length: float) -> list[Mark]:
    """A compass needle about the origin."""
    halves = (np.array([(0, 0.5), (side, -0.5), (0, -0.25)]) * length for side in (-0.3, 0.3))
    return [Mark(shapely.Polygon(half), role) for half, role in zip(halves, (SOLID, HOLLOW), strict=True)]


def _scale_bar(millimetres: float, sign: str) -> tuple[float, list[Item]]:
    """A bar of a round length, in a unit that is so many millimetres on the map, and the room that it takes."""
    power = 10 ** np.floor(np.log10(32 / millimetres))
    rounds = {12: 4, 6: 3, 2: 2, 1: 2} if sign == '"' and power in (1, 10) else {5: 5, 3: 3, 2: 2, 1: 2}
    power = 1 if 12 in rounds else power
    count = next((each for each in rounds if each * power * millimetres <= 32), 1)
    length, text = count * power * millimetres, f"{count * power:g}{sign}"
    stops = np.linspace(0, length, rounds[count] + 1)
    blocks = [Mark(shapely.box(stops[n], -0.6, stops[n + 1], 0.6), SOLID) for n in range(0, rounds[count], 2)]
    frame = Mark(shapely.box(0, -0.6, length, 0.6), FINE)
    return length + 2.5 + KEY.width(text), [*blocks, frame, Words(length + 1.5, -0.9, text, KEY)]
