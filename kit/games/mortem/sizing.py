"""Is the hill I made legal? The two size squares, and ready-made outlines that lie between them."""

import random
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Pictured, Scene
from kit.draw.terrain import SURFACE
from kit.games.mortem.house_rules import USUAL, HouseRules, Scale, scale_of
from kit.games.mortem.squares import Square, largest_within, smallest_around
from kit.games.mortem.terrain import Terrain
from kit.play.checked import checked
from kit.play.house_rules import rules_or
from kit.play.names import Name, listed
from kit.play.objections import Objection, impossible
from kit.table.geometry.shapes import centre_of, moved, rectangle, scaled, sound
from kit.table.table import Edge, Length, Table
from kit.table.units import TOLERANCE, Unit


class Limits(NamedTuple):
    """The sides of the minimum and maximum squares, in BW."""

    name: str
    least: float
    most: float


COMPULSORY, OPTIONAL = Limits("compulsory", 6, 10), Limits("optional", 4, 8)

MAT = (21, 14)  # BW
RULING = Role("squares of one base width", line="grid", layer=Layer.GROUND)
OUTLINE = Role("the piece", fill="ochre", line="earth", width=1.5, opacity=0.85)
WITHIN = Role(
    "largest square that it covers",
    fill="blue",
    line="blue",
    width=2,
    opacity=0.15,
    layer=Layer.OVERLAY,
    text="blue",
    inline=True,
)
AROUND = Role("smallest square that holds it", line="red", width=2, dashed=True, layer=Layer.OVERLAY, text="red")


class Figure(Name):
    RECTANGLE = "rectangle"
    OVAL = "oval"


@checked
class Measurements:
    width: Length
    depth: Length
    figure: Figure


def outline(width: float, depth: float, figure: str = "rectangle") -> Geometry:
    """A rectangle or an oval of a typed size, in any unit."""
    typed = Measurements(width, depth, Figure(figure))
    if typed.figure is Figure.RECTANGLE:
        return shapely.box(0, 0, typed.width, typed.depth)
    circle = shapely.Point(0.5, 0.5).buffer(0.5, quad_segs=12)
    return shapely.transform(circle, lambda corners: corners * (typed.width, typed.depth))


def polygon(shape: object) -> Geometry:
    """One sound outline, which may have holes."""
    parts = shapely.get_parts(area := sound(shape))
    if len(parts) > 1 or parts[0].geom_type != "Polygon":
        mend = "Give one closed outline, such as mortem.outline(30, 22)."
        raise impossible("Shapes", f"A piece of terrain is one patch, and this is a {area.geom_type}. {mend}")
    return parts[0]


def size_ok(shape: Geometry, compulsory: bool = False, *, rules: HouseRules | None = None) -> bool:
    """Whether an outline, measured in BW, is a legal size.

    >>> size_ok(shapely.box(0, 0, 5, 8)), size_ok(shapely.box(0, 0, 5, 8), compulsory=True)
    (True, False)
    """
    if compulsory not in (True, False):
        raise impossible("Size", f"compulsory is {compulsory!r:.40}; give True, or False for optional terrain.")
    return within_limits(polygon(shape), COMPULSORY if compulsory else OPTIONAL, 1, rules_or(rules, USUAL))


def within_limits(shape: Geometry, limits: Limits, bw: float, rules: HouseRules) -> bool:
    """Whether an outline is within some limits, given the length of a BW."""
    least, most = _lengths(limits, bw, rules)
    if shape.area < least**2 or _around(shape, rules.any_angle).side > most:
        return False
    # Most legal pieces show it at a glance, which spares the search.
    return (
        bool(shape.covers(rectangle(centre_of(shape), least, least))) or _within(shape, rules.any_angle).side >= least
    )


def _lengths(limits: Limits, bw: float, rules: HouseRules) -> tuple[float, float]:
    slack = TOLERANCE if rules.limit_is_legal else -TOLERANCE
    return limits.least * bw - slack, limits.most * bw + slack


_within, _around = lru_cache(maxsize=512)(largest_within), lru_cache(maxsize=512)(smallest_around)


def in_cm(shape: Geometry, unit: Unit) -> Geometry:
    return scaled(shape, unit.mm / Unit.CM.mm)


@dataclass(frozen=True)
class Sizing(Pictured):
    """An outline in centimetres, held against the size squares, which a notebook draws."""

    shape: Geometry
    scale: Scale
    rules: HouseRules

    @property
    def compulsory(self) -> bool:
        """Whether it serves as compulsory or secure-flank terrain."""
        return within_limits(self.shape, COMPULSORY, self.scale.bw, self.rules)

    @property
    def optional(self) -> bool:
        """Whether it serves as optional terrain."""
        return within_limits(self.shape, OPTIONAL, self.scale.bw, self.rules)

    @property
    def covers(self) -> Square:
        """The largest square that it covers, in centimetres."""
        return _within(self.shape, self.rules.any_angle)

    @property
    def fits(self) -> Square:
        """The smallest square that holds it, in centimetres."""
        return _around(self.shape, self.rules.any_angle)

    def scaling(self, *, compulsory: bool = False) -> tuple[float, float] | None:
        """The least and greatest factors that would make it legal, or None if no copy of this shape is."""
        _, least, most = COMPULSORY if compulsory else OPTIONAL
        low, high = least * self.scale.bw / self.covers.side, most * self.scale.bw / self.fits.side
        return (low, high) if low <= high + TOLERANCE else None

    @property
    def verdict(self) -> str:
        """What it is legal as, in a sentence."""
        uses = listed(each.name for each in (COMPULSORY, OPTIONAL) if getattr(self, each.name))
        return f"Legal as {uses} terrain." if uses else "Not a legal size."

    def advice(self, limits: Limits) -> str:
        """The range of scale, in whole per cent that lie inside it where any do."""
        if (scaling := self.scaling(compulsory=limits is COMPULSORY)) is None:
            return "too narrow or hollow at any scale"
        low, high = (round(100 * factor, 4) for factor in scaling)
        low, high = (-(-low // 1), high // 1) if -(-low // 1) <= high else (low, high)
        return f"legal from {low:g}% to {high:g}% scale"

    def show(self, side: float) -> str:
        """A square's side in base widths, never rounded onto a limit that it misses."""
        marks = (limit * self.scale.bw for limits in (COMPULSORY, OPTIONAL) for limit in limits[1:])
        return self.scale.show(side, unlike=min(marks, key=lambda mark: abs(mark - side)))

    def __repr__(self) -> str:
        show = self.show
        squares = f"It covers a square of {show(self.covers.side)} and fits one of {show(self.fits.side)}."
        ranges = (f"{each.name.capitalize()}: {self.advice(each)}." for each in (COMPULSORY, OPTIONAL))
        return "\n".join([f"{self.verdict} {squares}", *ranges])

    def scene(self) -> Scene:
        """The outline and its two squares, in the middle of a cutting mat."""
        mat = cutting_mat(self.scale, self.fits.side * 1.5)
        x, y = self.fits.centre
        return mat.plus(self.marks((mat.width / 2 - x, mat.depth / 2 - y)))

    def marks(self, by: tuple[float, float] = (0, 0)) -> list[Mark]:
        """The outline and its two squares, for a scene."""
        return [
            Mark(moved(self.shape, by), OUTLINE),
            Mark(moved(self.covers.shape, by), WITHIN, f"covers {self.show(self.covers.side)}"),
            Mark(moved(self.fits.shape.exterior, by), AROUND, f"fits {self.show(self.fits.side)}"),
        ]


def size_up(
    shape: Geometry, unit: str = "cm", *, scale: Scale | str = "maximus", rules: HouseRules | None = None
) -> Sizing:
    """What an outline, measured in cm or inches, can serve as."""
    return Sizing(in_cm(polygon(shape), Unit(unit)), scale_of(scale), rules_or(rules, USUAL))


def size_objections(sizing: Sizing, limits: Limits) -> list[Objection]:
    if getattr(sizing, limits.name):
        return []
    bw, show, covers, fits = sizing.scale.bw, sizing.scale.show, sizing.covers.side, sizing.fits.side
    (least, most), low, high = _lengths(limits, bw, sizing.rules), limits.least * bw, limits.most * bw
    faults = {
        f"covers a square of {show(covers, low)}, and must cover {show(low)}": covers < least,
        f"needs a square of {show(fits, high)}, and must fit {show(high)}": fits > most,
    }
    return [Objection("Size", f"As {limits.name} terrain it {fault}.") for fault, found in faults.items() if found]


def cutting_mat(scale: Scale, least_depth: float = 0) -> Scene:
    """A surface ruled in base widths, unless they would be too fine to see."""
    bw, growth = scale.bw, max(1, least_depth / (MAT[1] * scale.bw))
    width, depth = (side * bw * growth for side in MAT)
    scales = ((1 / bw, scale.sign), (1, Unit.CM.sign), (Unit.CM.mm / Unit.INCH.mm, Unit.INCH.sign))
    mat = Scene(width, depth, (Mark(shapely.box(0, 0, width, depth), SURFACE),), scales)
    if growth > 5:
        return mat
    upright = [[(n * bw, 0), (n * bw, depth)] for n in range(1, int(width / bw + 0.99))]
    level = [[(0, n * bw), (width, n * bw)] for n in range(1, int(depth / bw + 0.99))]
    return mat.plus([Mark(shapely.MultiLineString(upright + level), RULING)])


CORNERS = 32
SQUARENESS = {Terrain.SETTLEMENTS: 6.0, Terrain.OPEN_AREA: 4.0}


def ready_made_outline(kind: Terrain, limits: Limits, bw: float, seed: int | str = 0) -> Geometry:
    """A patch that lies between the two size squares, centred on the origin."""
    rng = random.Random(f"{kind}/{seed}")
    if kind is Terrain.FORT:
        return _fort(round(limits.least * bw / 2 * rng.uniform(1.02, 1.1), 2))
    angles = np.linspace(0, 2 * np.pi, CORNERS, endpoint=False)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    leeway = limits.most / limits.least - 1  # the nearer the two squares, the plainer the patch
    stretch = rng.uniform(1, 1 + leeway**2 / 4) ** rng.choice((-1, 1))
    radii = 1 / np.linalg.norm(rays * (stretch, 1), ord=SQUARENESS.get(kind, 2.7 / leeway**0.5), axis=1)
    waves = {2: 0.04, 3: 0.06, 5: 0.035, 6: 0.015} if kind not in SQUARENESS else {2: 0.03, 3: 0.02}
    radii *= 1 + leeway * sum(height * np.sin(n * angles + rng.uniform(0, 2 * np.pi)) for n, height in waves.items())
    patch = shapely.Polygon(rays * radii[:, None])
    corners = shapely.get_coordinates(patch) - centre_of(patch)
    within = abs(shapely.get_coordinates(shapely.Polygon(corners).segmentize(0.01))).max(axis=1).min()
    corners *= rng.uniform(1.01, 1 + leeway**3 / 5) * limits.least * bw / 2 / within
    reach = 0.97 * limits.most * bw / 2
    return shapely.Polygon(corners.round(3)).intersection(shapely.box(-reach, -reach, reach, reach))


def _fort(half: float) -> Geometry:
    """Square walls with a tower at each corner."""
    towers = [shapely.Point(x, y).buffer(half / 5, cap_style="square") for x in (-half, half) for y in (-half, half)]
    return shapely.union_all([shapely.box(-half, -half, half, half), *towers])


def coast(table: Table, flank: Edge, width: float, seed: int | str = 0) -> Geometry:
    """Water down the whole of a short edge, `width` across at its widest."""
    ys = np.linspace(0, table.depth, 25)
    bays = _meander(ys / table.depth, seed)
    xs = np.r_[0, width * (1 - 0.12 * (bays - bays.min())), 0]
    return shapely.Polygon(np.column_stack([xs if flank is Edge.WEST else table.width - xs, np.r_[0, ys, table.depth]]))


def winding_course(table: Table, x: float, sway: float, seed: int | str = 0) -> tuple[tuple[float, float], ...]:
    """A line that winds from the south edge to the north, within `sway` of an easting."""
    ys = np.linspace(0, table.depth, 25)
    xs = (x + sway * _meander(ys / table.depth, seed)).round(2)
    return tuple(zip(xs.tolist(), ys.tolist(), strict=True))


def _meander(along: np.ndarray, seed: int | str) -> np.ndarray:
    """A gentle wave, between -1 and 1."""
    rng = random.Random(seed)
    waves = [height * np.sin(2 * np.pi * (n * along + rng.random())) for n, height in ((1.1, 0.7), (2.6, 0.3))]
    return np.asarray(sum(waves))
