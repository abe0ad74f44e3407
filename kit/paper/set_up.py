"""The set-up sheet: a map of numbered pieces, and where a tape measure finds each."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice, product
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.draw.labels import Options, best_spots
from kit.draw.marks import Layer, Role
from kit.draw.scene import Scene
from kit.draw.terrain import piece_and_part
from kit.paper.layout.flow import Flow, Strip, stacked, strips_of
from kit.paper.layout.maps import MAP_HEIGHT, SMALL_MAP, Map, map_strips
from kit.paper.layout.page import Item, Page, Paper, Type, Words, backed, disc, dotted, line, require_few_pieces
from kit.paper.papers import Papers, Section
from kit.play.checked import Point
from kit.play.names import counted
from kit.table.table import MARKERS, Edge, Piece, Table
from kit.table.units import Unit

SHARP = np.radians(50)  # the least turn that looks like a corner
SLENDER = 18  # a rim of so many widths is a road's or the like
MOST_BENDS = 24

_ANGLES = np.radians(np.arange(0.5, 360, 2))
_COMPASS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


class Reading(NamedTuple):
    edge: Edge
    distance: float


def marked_points(shape: Geometry) -> dict[str, Point]:
    """A and B, from west to east: the two corners furthest apart or, if there are none far enough, the two tips.

    >>> marked_points(shapely.Polygon([(0, 0), (9, 1), (4, 3)]))
    {'A': (0.0, 0.0), 'B': (9.0, 1.0)}
    """
    tips = _furthest(shapely.get_coordinates(shape))
    corners = np.vstack([_corners(part.exterior) for part in shapely.get_parts(shape)])
    pair = _furthest(corners) if len(corners) else tips
    best = pair if np.linalg.norm(pair[0] - pair[1]) > 0.75 * np.linalg.norm(tips[0] - tips[1]) else tips
    a, b = sorted((float(x), float(y)) for x, y in best)
    return {"A": a, "B": b}


def details(piece: Piece) -> list[tuple[str, str, list[Point]]]:
    """Each building, gap and bend of a piece: its letter, what it is, and the one or two points that fix it."""
    found = [("building", list(marked_points(shape).values())) for shape in piece.shapes_of("building") if shape.area]
    for gap in piece.shapes_of("gap"):
        found.append(("gap", sorted((x, y) for x, y in _furthest(shapely.get_coordinates(gap)).tolist())))
    found += [("bend", [point]) for point in ([] if piece.parts or piece.kind in MARKERS else _bends(piece.shape))]
    letters = ("".join(each) for size in (1, 2) for each in product(ascii_uppercase, repeat=size))
    return [(letter, *each) for letter, each in zip(islice(letters, 2, None), found, strict=False)]


def _bends(shape: Geometry) -> list[Point]:
    """A point on the rim wherever a long, thin piece turns or branches, away from its points A and B."""
    width = 2 * shape.area / shape.length
    if shape.length < SLENDER * width:
        return []
    kept = list(marked_points(shape).values())
    rim = shape.simplify(max(width / 3, shape.length / 400))
    for x, y in shapely.get_coordinates(rim).tolist():
        if all(math.dist((x, y), other) > 2.5 * width for other in kept):
            kept.append((x, y))
    return sorted(kept[2 : 2 + MOST_BENDS])


def readings(table: Table, point: Point) -> tuple[Reading, Reading]:
    """How far a point is from the nearer of the west and east edges, and of the south and north."""
    margins = table.margins(shapely.Point(point))
    across, up = (min(pair, key=margins.__getitem__) for pair in ((Edge.WEST, Edge.EAST), (Edge.SOUTH, Edge.NORTH)))
    return Reading(across, margins[across]), Reading(up, margins[up])


def on_tape(length: float, unit: Unit) -> str:
    """A length to the nearest eighth of an inch, or millimetre.

    >>> on_tape(12.4, Unit.INCH), on_tape(0.5, Unit.INCH), on_tape(7.97, Unit.INCH), on_tape(12.44, Unit.CM)
    ('12 3/8"', '1/2"', '8"', '12.4 cm')
    """
    if unit is Unit.CM:
        return unit.show(abs(length))
    whole, eighths = divmod(round(length * 8), 8)
    return (" ".join(str(each) for each in (whole, Fraction(eighths, 8)) if each) or "0") + unit.sign


def in_words(reading: Reading, unit: Unit) -> str:
    length = on_tape(reading.distance, unit)
    return f"on {reading.edge} edge" if length == on_tape(0, unit) else f"{length} from {reading.edge}"


def _corners(ring: Geometry) -> np.ndarray:
    points = shapely.get_coordinates(ring.simplify(ring.length / 2000))
    sides = np.diff(points, axis=0) @ [1, 1j]
    return np.asarray(points[:-1][abs(np.angle(sides * np.roll(sides, 1).conj())) > SHARP])


def _furthest(points: np.ndarray) -> np.ndarray:
    """The two points furthest apart, of those that stand out in some direction; the first such pair, in a tie."""
    outer = points[np.unique((points @ _COMPASS).argmax(axis=0))]
    apart = np.linalg.norm(outer[:, None] - outer[None], axis=-1).round(6)
    return np.asarray(outer[list(np.unravel_index(apart.argmax(), apart.shape))])


NUMBER = Type(7.5, bold=True, ink="paper")
LETTER = Type(6, bold=True)
PIN = Role(fill="ink", line="paper", width=0.7)
TINY = 50.0  # square millimetres of map, which a number would all but hide
STEP_COST = 0.002  # the square millimetres of another label that it is as bad to hide as to go one step further

# Where a label may go, in steps from its point, and what each step costs.
_STEPS, _BEARINGS = np.repeat([1, 1.6, 2.4, 3.4], 12), np.tile(np.arange(12) * np.pi / 6, 4)
_AROUND = np.column_stack([np.cos(_BEARINGS), np.sin(_BEARINGS)]) * _STEPS[:, None]

Numbered = Sequence[tuple[int, Piece]]


def callouts(drawn: Map, numbered: Numbered, lettering: list[Item]) -> Iterator[Item]:
    """Each piece's number and its two points, clear of some `lettering`."""
    shapes = {number: drawn.shape(piece.shape) for number, piece in numbered}
    points = {
        f"{number}{letter}": drawn.at(point)
        for number, piece in numbered
        for letter, point in marked_points(piece.shape).items()
    }
    more = {f"{number}{letter}": ends for number, piece in numbered for letter, _, ends in details(piece)}
    pins = [disc(point, 0.8, PIN) for point in points.values()]
    pins += [disc(drawn.at(point), 0.5, PIN) for ends in more.values() for point in ends]
    points |= {text: drawn.at(ends[0]) for text, ends in more.items()}
    taken = [*(pin.shape for pin in pins), *(each.box for each in lettering if isinstance(each, Words))]
    options = partial(_options, shapely.box(0, -drawn.height, drawn.width, 0), shapely.STRtree(list(shapes.values())))
    middles = [label_point(shape, [o for o in shapes.values() if not o.covers(shape)], 3) for shape in shapes.values()]
    halves = [np.array([LETTER.width(text) + 0.6, 1.45 * LETTER.capital + 0.6]) / 2 for text in points]
    wanted = [
        options(middle, np.full(2, 1.2 * NUMBER.capital), 2.6, on_it=shape.area > TINY)
        for middle, shape in zip(middles, shapes.values(), strict=True)
    ]
    wanted += [options(point, half, 1.1) for point, half in zip(points.values(), halves, strict=True)]
    spots = best_spots(wanted, [(each.bounds, 1) for each in taken]) if wanted else []
    leaders: list[Item] = []
    labels: list[Item] = []
    for number, middle, spot in zip(shapes, middles, spots, strict=False):
        if math.dist(spot, middle) > 1:
            leaders.append(line(spot, middle))
        labels += badge(spot, number)
    for (text, point), half, spot in zip(points.items(), halves, spots[len(shapes) :], strict=True):
        if math.dist(spot, point) > half[0] + 1.2:
            leaders.append(line(spot, point))
        labels += backed(Words.around(spot, text, LETTER))
    yield from (*leaders, *pins, *labels)


def badge(centre: Point, number: int, kind: Type = NUMBER) -> list[Item]:
    """A piece's number on a black disc."""
    small = kind.sized(kind.size * min(1, 2.1 * kind.capital / kind.width(str(number))))
    return [disc(centre, 1.25 * kind.capital, PIN), Words.around(centre, str(number), small)]


def label_point(shape: Geometry, others: list[Geometry], gap: float) -> Point:
    """The best place for a label on a shape, away from any others that lie on it."""
    bare = shape.difference(shapely.union_all([each for each in others if each.intersects(shape)]).buffer(gap))
    bare = max(shapely.get_parts(bare if bare.area > shape.area / 10 else shape), key=shapely.area)
    # A road is as wide all along, and its label looks best half way.
    spine = bare.buffer(-0.7 * shapely.maximum_inscribed_circle(bare).length)
    x, y = shapely.shortest_line(spine or bare, bare.centroid).coords[0]
    return x, y


def _options(
    frame: Geometry, pieces: shapely.STRtree, point: Point, half: np.ndarray, gap: float, on_it: bool = False
) -> Options:
    """The boxes by a point, or on it. The best are in the frame, near, and off the pieces."""
    spots = np.vstack([point, point + _AROUND * (half + gap)])
    bounds = np.hstack([spots - half, spots + half]).T
    boxes = shapely.box(*bounds)
    astray = np.bincount(pieces.query(boxes, "intersects")[0], minlength=len(boxes)).clip(max=2)
    away = np.append(-1 if on_it else np.inf, _STEPS)
    return Options(bounds, STEP_COST * (10_000 * ~shapely.covers(frame, boxes) + away + astray / 2.5))


MOST_ON_A_MAP = 64
CROWD = 24  # more pieces than this, and the map has a page to itself

HEADER = ("No.", "Piece", "Kind", "Point A", "", "Point B", "")
HOW = (
    "Find a piece's points A and B on the map. Measure square from the two edges named and put A there, "
    "then swing the piece about A until B is in place."
)


DETAILS = (
    "A lettered row gives two opposite corners of a building, the two ends of a gap, or a point on the edge at a bend. "
    "Its letter is by the first of them."
)


def set_up_pages(papers: Papers[Any], title: str, paper: Paper) -> list[Page]:
    table = papers.table
    if table is None:
        flow = Flow(paper, title, dotted("Set-up sheet", papers.subtitle))
        flow.add(*map_strips(papers.scene(), flow.width, measured=False))
        flow.write(papers.set_up())
        return flow.pages
    require_few_pieces(len(table.pieces), "Take some off, or print templates of those that you need.")
    size = f"{table.width:g} × {table.depth:g}{table.unit.sign}"
    about = dotted("Set-up sheet", size, counted(len(table.pieces), "piece"), papers.subtitle)
    scene, numbered = _cleared(papers.scene(), table).plus(papers.areas()), list(enumerate(table, 1))
    maps = []
    if len(numbered) > CROWD:
        count = math.ceil(len(numbered) / MOST_ON_A_MAP)
        for first in range(count):
            # Neighbours tend to have consecutive numbers, so they are dealt to the maps in turn.
            some = numbered[first::count]
            heading = dotted(f"Numbers {', '.join(str(n) for n, _ in some[:3])} and so on" if count > 1 else "", about)
            page = Page.headed(paper.size[::-1] if table.width > table.depth else paper.size, title, heading)
            maps.append(_map_page(page, scene, table, some))
    rows = [row for each in numbered for row in _rows(table, *each)]
    how = [HOW, DETAILS] if len(rows) > len(numbered) else [HOW]

    def written(map_height: float) -> list[Page]:
        flow = Flow(paper, title, about)
        if not maps:
            flow.add(*_numbered_map(Map.fitted(scene, flow.width, map_height, True), table, numbered))
        if numbered:
            flow.add(*strips_of(Section("Where each piece goes", how, HEADER, rows), flow.width, Type(8)))
        flow.write([*papers.notes(), *papers.set_up()])
        return flow.pages

    pages = written(MAP_HEIGHT)
    return [*maps, *(min(pages, written(SMALL_MAP), key=len) if pages[1:] and not maps else pages)]


def _rows(table: Table, number: int, piece: Piece) -> Iterator[list[str]]:
    def measured(points: Iterable[Point]) -> list[str]:
        return [in_words(reading, table.unit) for point in points for reading in readings(table, point)]

    yield [str(number), piece.name, piece.kind, *measured(marked_points(piece.shape).values())]
    yield from ([f"{number}{letter}", "", what, *measured(points)] for letter, what, points in details(piece))


def _cleared(scene: Scene, table: Table) -> Scene:
    """The ground and its pieces, unnamed, with no troops, shading or snapping grid."""
    marks, frame = [], None
    for mark in scene.marks:
        name, _ = piece_and_part(mark.key)
        if name in table:
            frame = table[name].shape.envelope
            marks.append(replace(mark, label="", role=replace(mark.role, line=mark.role.line or "earth")))
        elif mark.role.layer <= Layer.TERRAIN:
            if not name and mark.role.opacity == 1 and mark.role.line != "grid":
                marks.append(mark)
        elif frame and not mark.label and mark.role.layer == marks[-1].role.layer and frame.covers(mark.shape):
            marks.append(mark)  # the texture of a piece that rides above the others
        else:
            frame = None
    return replace(scene, marks=tuple(marks))


def _map_page(page: Page, scene: Scene, table: Table, numbered: Numbered) -> Page:
    left, bottom, right, top = page.body
    _, *key = _numbered_map(Map.fitted(scene, right - left, top - bottom, True), table, ())
    drawn = Map.fitted(scene, right - left, top - bottom - sum(strip.height for strip in key[:-1]), True)
    page.items += stacked(_numbered_map(drawn, table, numbered), left, top)
    return page


def _numbered_map(drawn: Map, table: Table, numbered: Numbered) -> list[Strip]:
    """The map, over a legend of whatever the list of pieces doesn't explain."""
    lettering, kinds = list(drawn.labels()), {piece.kind for piece in table}
    items = [*drawn.ground(), *lettering, *callouts(drawn, numbered, lettering)]
    return [Strip(drawn.height, items), *drawn.key([role for role in drawn.scene.legend if role.name not in kinds])]
