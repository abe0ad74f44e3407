"""Full-size templates, in millimetres: large pieces tiled over pages, and small ones packed together."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import shapely
from shapely import Geometry

from kit.draw.marks import Mark, Role
from kit.draw.terrain import GAP, SLOPE, Look, piece_marks
from kit.paper.layout.maps import north_arrow
from kit.paper.layout.page import (
    FINE,
    HEAD,
    MARGIN,
    MOST_PAGES,
    SMALL,
    Item,
    Page,
    Paper,
    Type,
    Words,
    disc,
    extent,
    line,
    require_few_pages,
    require_few_pieces,
    shifted,
)
from kit.paper.set_up import NUMBER, badge, in_words, label_point, marked_points, readings
from kit.play.checked import Point
from kit.table.geometry.shapes import carried, fitting, heading, moved
from kit.table.table import Piece, Table
from kit.table.units import Unit

OVERLAP = 10.0
CLEAR = 3.0  # from an outline to the edge of the paper's window, for the marks on it
FEWER = "Name fewer or smaller pieces."

Cell = tuple[int, int]
"""A column from the left, and a row from the top."""


@dataclass(frozen=True)
class Tiling:
    """Overlapping windows on a shape that has been turned about the origin; `corner` is the first one's top left."""

    angle: float
    corner: Point
    window: Point
    cells: tuple[Cell, ...]

    def bounds(self, cell: Cell) -> tuple[float, float, float, float]:
        (width, height), (column, row) = self.window, cell
        left, top = self.corner[0] + column * (width - OVERLAP), self.corner[1] - row * (height - OVERLAP)
        return left, top - height, left + width, top


def tiled(ink: Geometry, window: Point) -> Tiling:
    """The fewest windows found that show all of some ink; of equals, the one with north up or most nearly square."""
    west, south, east, north = ink.bounds
    require_few_pages(int(max(east - west, north - south) / np.hypot(*window)), FEWER)
    tilings = _tilings(ink, window)
    upright = next(tilings)
    if not 1 < len(upright.cells) <= MOST_PAGES:
        return upright
    return min(upright, *tilings, key=lambda tiling: len(tiling.cells))


def turns(shape: Geometry) -> list[float]:
    """Angles to try: north up or sideways, the shape square to the page, and then any."""
    first, second = shapely.get_coordinates(shapely.oriented_envelope(shape))[:2]
    square = -heading(first, second) % 90
    return [0, 90, square, square - 90, *(angle for angle in range(-75, 90, 15) if angle)]


def _tilings(ink: Geometry, window: Point) -> Iterator[Tiling]:
    step = np.array(window) - OVERLAP
    for angle in turns(ink):
        turned = moved(ink, turn=angle)
        shapely.prepare(turned)
        west, south, east, north = turned.bounds
        needed = np.array([east - west, north - south]) + 2 * CLEAR - OVERLAP
        counts = np.ceil(needed / step).clip(min=1).astype(int)
        rows, columns = np.indices(counts[::-1]).reshape(2, -1)
        for shares in product((0.5, 0, 1), repeat=2):
            x, y = (counts * step - needed) * shares + CLEAR
            # Each window answers for what lies within its seams, which run down the middle of the overlaps.
            xs = west - x + OVERLAP / 2 + step[0] * np.arange(counts[0] + 1)
            ys = north + y - OVERLAP / 2 - step[1] * np.arange(counts[1] + 1)
            xs[[0, -1]] += (-OVERLAP, OVERLAP)
            ys[[0, -1]] += (OVERLAP, -OVERLAP)
            used = shapely.intersects(turned, shapely.box(xs[columns], ys[rows + 1], xs[columns + 1], ys[rows]))
            cells = tuple(zip(columns[used].tolist(), rows[used].tolist(), strict=True))
            yield Tiling(angle, (west - x, north + y), window, cells)


OUTLINE = Role(line="ink", width=2)
PART = Role(fill="stone", opacity=0.4)
SPINE = Role(line="earth", width=2, dashed=True)

POINT_NAME = Type(11, bold=True)
PART_NAME = Type(7.5, italic=True)
NORTH = Type(8, bold=True)

Motif = tuple[Point, list[Item]]
"""Items about their origin, and where on the piece that goes. A seam never cuts one."""


@dataclass(frozen=True)
class Pattern:
    table: Table
    piece: Piece
    number: int

    @property
    def name(self) -> str:
        return f"{self.number}. {self.piece.name}"

    @cached_property
    def directions(self) -> list[str]:
        """Where each of its points goes."""
        unit = self.table.unit
        return [
            f"{letter}: {', '.join(in_words(reading, unit) for reading in readings(self.table, point))}"
            for letter, point in self._marked.items()
        ]

    @cached_property
    def ink(self) -> Geometry:
        """What its tiles must show. The inside of a plain outline needs none."""
        shape, parts = self.full(self.piece.shape), [self.full(part.shape) for part in self.piece.parts]
        hollow = not parts and shape.boundary.geom_type == "LineString"
        letters = [shapely.Point(spot) for spot in self._letters.values() if not shapely.contains_xy(shape, *spot)]
        return shapely.union_all([shape.boundary if hollow else shape, *parts, *letters])

    def full(self, shape: Geometry, angle: float = 0) -> Geometry:
        """One of the piece's shapes at full size, turned about the piece's centre, which is at the origin."""
        scale, centre = self.table.unit.mm, self.piece.centre
        return moved(shapely.transform(shape, lambda corners: (corners - centre) * scale), turn=angle)

    def marks(self, angle: float) -> Iterator[Mark]:
        """Its parts and outline. Every stroke is a line, so that a window's edge adds none."""
        for part in self.piece.parts:
            shape = self.full(part.shape, angle)
            if shape.area:
                if part.shape.area < self.piece.shape.area / 5:  # but not a floor
                    yield Mark(shape, PART)
                yield Mark(shape.boundary, FINE)
            elif part.kind != "bank":
                yield Mark(shape, Role(line=GAP.line, width=7) if part.kind == "gap" else SPINE)
        banks = piece_marks(self.piece, 8 / self.table.unit.mm, Look("", ""))
        yield from (Mark(self.full(mark.shape, angle), SLOPE) for mark in banks if mark.role is SLOPE)
        yield Mark(self.full(self.piece.shape, angle).boundary, OUTLINE)

    def targets(self, angle: float) -> Iterator[Mark]:
        """A cross in a ring at A and at B."""
        for x, y in self._points(angle).values():
            yield from (line((x - 2.8, y), (x + 2.8, y)), line((x, y - 2.8), (x, y + 2.8)))
            yield Mark(disc((x, y), 1.8).shape.boundary, FINE)

    def motifs(self, angle: float, shown: Geometry | None = None) -> Iterator[Motif]:
        """The letters of its points, its number with north, and the names of its parts, where there is room."""
        shape, points = self.full(self.piece.shape, angle), self._points(angle)
        parts = [(part.kind, self.full(part.shape, angle)) for part in self.piece.parts]
        taken = [shapely.Point(point).buffer(3) for point in points.values()]
        for letter, upright in self._letters.items():
            spot = carried(upright, turn=angle)
            taken.append(shapely.Point(spot).buffer(3))
            yield spot, [Words.around((0, 0), letter, POINT_NAME)]
        inside = shape.intersection(shown or shape)
        wanted: list[Motif] = [
            (_naming(kind, part.intersection(inside.buffer(0.01)), inside), [Words.around((0, 0), kind, PART_NAME)])
            for kind, part in sorted(parts, key=lambda each: each[1].length)
            if part.dwithin(inside, 0.005)
        ]
        if inside.area:
            small = [part for _, part in parts if part.area < shape.area / 5]
            wanted.insert(0, (label_point(inside, small, 3), self._rose(angle)))
        for spot, items in wanted:
            box = moved(extent(items).convex_hull, spot)
            if inside.covers(box) and not shapely.intersects(box, taken).any():
                taken.append(box)
                yield spot, items

    @cached_property
    def _marked(self) -> dict[str, Point]:
        return marked_points(self.piece.shape)

    @cached_property
    def _letters(self) -> dict[str, Point]:
        return {letter: _beside(point, self.full(self.piece.shape)) for letter, point in self._points(0).items()}

    def _points(self, angle: float) -> dict[str, Point]:
        return {letter: self.full(shapely.Point(point), angle).coords[0] for letter, point in self._marked.items()}

    def _rose(self, angle: float) -> list[Item]:
        needle = [Mark(moved(moved(mark.shape, (0, 2)), turn=angle), mark.role) for mark in north_arrow(8)]
        north = Words.around(carried((0, 8), turn=angle), "N", NORTH)
        return [*needle, north, *shifted(badge((0, 0), self.number, NUMBER.sized(10)), *carried((0, -6), turn=angle))]


def _beside(point: Point, shape: Geometry) -> Point:
    """A spot by a point of an outline for its letter, as far inside as can be, or else clear outside."""
    spots = point + 6.5 * np.array([(math.cos(a), math.sin(a)) for a in np.radians(np.arange(0, 360, 15))])
    clear, inside = shapely.distance(shape.boundary, shapely.points(spots)), shapely.contains_xy(shape, *spots.T)
    x, y = spots[(clear + 10 * (inside & (clear > 2.4))).argmax()]
    return float(x), float(y)


def _naming(kind: str, part: Geometry, shape: Geometry) -> Point:
    """Where a part's name goes: in it if it has room, or else just inside the piece from it."""
    reach = PART_NAME.width(kind) / 2 + 1
    middle = part.centroid
    free = part.buffer(-reach)
    free = shape.buffer(-reach - 4).difference(part.buffer(reach + 2)) if free.is_empty else free
    x, y = (middle if free.is_empty else shapely.shortest_line(free, middle)).coords[0]
    return x, y


RULER = 13.0  # the height of the foot of the page
INDEX = 44.0  # the width of the tile index
CAPTION_WIDTH = 56.0
SPACING = 3.0  # between small pieces

SEAM = Role(line="pencil", width=0.7, dashed=True)
LAP = Role(fill="grid", opacity=0.3)
HERE = Role(fill="ochre", line="ink", width=1)
TILE = Role(line="pencil", width=0.4)

CAPTION = Type(8, bold=True)
NOTE = Type(6.5)

CHECK = (
    "Print at actual size (100%), not to fit the page, and check this ruler against your tape. "
    "To join tiles, cut one along its dashed line and match the rings."
)


@dataclass
class _SmallTemplate:
    """A small piece under its caption, hanging from the origin at its top left."""

    width: float
    height: float
    items: list[Item]


def template_pages(table: Table, pieces: Sequence[Piece], title: str, paper: Paper) -> list[Page]:
    require_few_pieces(len(pieces), "Name fewer pieces.")
    width, height = paper.size
    window = width - 2 * MARGIN, height - 2 * MARGIN - HEAD - RULER
    numbers = {piece.name: number for number, piece in enumerate(table, 1)}
    large, small, count = [], [], 0.0
    for piece in pieces:
        pattern = Pattern(table, piece, numbers[piece.name])
        if template := _small_template(pattern, window):
            small.append(template)
            count += template.width * template.height / window[0] / window[1]
        else:
            large.append((pattern, tiled(pattern.ink, window)))
            count += len(large[-1][1].cells)
        require_few_pages(int(count), FEWER)
    pages = [page for pattern, tiling in large for page in _tiles(pattern, tiling, paper)]
    for items in _packed(small, window):
        pages.append(Page.headed(paper.size, title, "Full-size templates"))
        pages[-1].items += shifted(items, MARGIN, MARGIN + RULER + window[1])
    require_few_pages(len(pages), FEWER)
    for page in pages:
        page.items += _check_ruler(page)
    return pages


def _small_template(pattern: Pattern, window: Point) -> _SmallTemplate | None:
    """A piece turned to take least of one page, if it fits on one."""
    fits = []
    for rank, angle in enumerate(turns(pattern.ink)):
        west, south, east, north = moved(pattern.ink, turn=angle).bounds
        width = max(east - west + 2 * CLEAR, CAPTION_WIDTH)
        lines = [(text, CAPTION) for text in CAPTION.wrap(pattern.name, width)]
        lines += [(text, NOTE) for each in pattern.directions for text in NOTE.wrap(each, width)]
        drop = sum(kind.leading for _, kind in lines) + CLEAR + 0.5
        height = drop + north - south + CLEAR
        if width <= window[0] and height <= window[1]:
            cost = height * window[0] / (window[0] // width) * (1 + 0.02 * rank) + (east - west) * (north - south)
            fits.append((cost, angle, width, height, lines, (width / 2 - (west + east) / 2, -drop - north)))
    if not fits:
        return None
    _, angle, width, height, lines, offset = min(fits, key=lambda fit: fit[0])
    lettering = (item for spot, items in pattern.motifs(angle) for item in shifted(items, *spot))
    items, down = shifted([*pattern.marks(angle), *pattern.targets(angle), *lettering], *offset), 0.0
    for text, kind in lines:
        items.append(Words(width / 2, down - 0.78 * kind.leading, text, kind, "center"))
        down -= kind.leading
    return _SmallTemplate(width, height, items)


def _packed(templates: list[_SmallTemplate], window: Point) -> list[list[Item]]:
    """The items of each page. The tallest go first, each into the first free box that takes it."""
    pages: list[list[Item]] = []
    free: list[tuple[int, float, float, float, float]] = []  # page, down, across, width, height
    for each in sorted(templates, key=lambda each: -each.height):
        box = min((box for box in free if each.width <= box[3] and each.height <= box[4]), default=None)
        if box is None:
            free.append(box := (len(pages), 0, 0, *window))
            pages.append([])
        free.remove(box)
        page, down, across, width, height = box
        pages[page] += shifted(each.items, across, -down)
        free.append((page, down, across + each.width + SPACING, width - each.width - SPACING, each.height))
        free.append((page, down + each.height + SPACING, across, width, height - each.height - SPACING))
    return pages


def _tiles(pattern: Pattern, tiling: Tiling, paper: Paper) -> Iterator[Page]:
    marks, count = [*pattern.marks(tiling.angle), *pattern.targets(tiling.angle)], len(tiling.cells)
    for number, cell in enumerate(tiling.cells, 1):
        title = pattern.name + (f" · tile {number} of {count}" if count > 1 else "")
        page = Page.headed(paper.size, title, " · ".join(pattern.directions), INDEX if count > 1 else 0)
        window = shapely.box(*(bounds := tiling.bounds(cell)))
        items: list[Item] = [Mark(mark.shape.intersection(window), mark.role) for mark in marks]
        for spot, motif in pattern.motifs(tiling.angle, window.buffer(-OVERLAP)):
            items += shifted(motif, *spot) if window.covers(moved(extent(motif), spot)) else ()
        items[:0] = _seams(tiling, cell, extent(items))
        drawn = shifted(items, MARGIN - bounds[0], MARGIN + RULER - bounds[1])
        page.items += [*drawn, *(_index(pattern, tiling, cell, _index_box(page, tiling, drawn)) if count > 1 else ())]
        yield page


def _seams(tiling: Tiling, cell: Cell, drawn: Geometry) -> Iterator[Item]:
    """The strip that a tile shares with each neighbour, with the line to cut and the rings to match."""
    window = shapely.box(*tiling.bounds(cell))
    for step, angle in {(1, 0): -90, (-1, 0): 90, (0, 1): 0, (0, -1): 0}.items():
        if (other := (cell[0] + step[0], cell[1] + step[1])) not in tiling.cells:
            continue
        lap = window.intersection(shapely.box(*tiling.bounds(other)))
        (west, south, east, north), (x, y) = lap.bounds, lap.centroid.coords[0]
        seam = line(*([(x, south), (x, north)] if angle else [(west, y), (east, y)]), role=SEAM)
        yield from (Mark(lap, LAP), seam)
        for share in (0.12, 0.5, 0.88):
            x, y = seam.shape.interpolate(share, normalized=True).coords[0]
            yield Mark(disc((x, y), 2.5).shape.boundary, FINE)
            yield from (line((x - 4, y), (x + 4, y)), line((x, y - 4), (x, y + 4)))
        # The neighbour is named on the side that is cut off or covered, where nothing is drawn.
        text, aside = (
            f"joins tile {tiling.cells.index(other) + 1}",
            (1.7 * step[0], -2.5 * step[1] - 0.8 * abs(step[1])),
        )
        spots = shapely.get_coordinates(seam.shape.interpolate([0.31, 0.69, 0.22, 0.78, 0.4, 0.6], normalized=True))
        names = [Words(x, y, text, SMALL, "center", angle) for x, y in spots + aside]
        yield min(names, key=lambda words: words.box.dwithin(drawn, 1))


def _index_box(page: Page, tiling: Tiling, drawn: list[Item]) -> Geometry:
    """Where the index goes: by the title or, if that is too shallow for its rows, in a bare corner of the tile."""
    right, top, rows = page.width - MARGIN, page.height - MARGIN, 1 + max(row for _, row in tiling.cells)
    inset, depth = OVERLAP + 2, min(7 * rows, 80)
    corners = product((right - inset - INDEX + 4, MARGIN + inset), (top - HEAD - inset - depth, MARGIN + RULER + inset))
    boxes = (shapely.box(x, y, x + INDEX - 4, y + depth) for x, y in corners if rows > 2)
    bare = (box for box in boxes if not any(box.intersects(extent([item])) for item in drawn))
    return next(bare, shapely.box(right - INDEX + 4, top - HEAD + 1, right, top))


def _index(pattern: Pattern, tiling: Tiling, here: Cell, room: Geometry) -> Iterator[Item]:
    """A plan of all a piece's tiles, with this one shaded."""
    boxes = shapely.box(*np.array([tiling.bounds(cell) for cell in tiling.cells]).T)
    boxes = shapely.buffer(boxes, -OVERLAP / 2, join_style="mitre")
    outline = pattern.full(pattern.piece.shape, tiling.angle).boundary
    *boxes, outline = shapely.transform(
        [*boxes, outline], fitting(shapely.total_bounds([*boxes, outline]), room.bounds)
    )
    yield from (Mark(box, HERE if cell == here else TILE) for cell, box in zip(tiling.cells, boxes, strict=True))
    yield Mark(outline, Role(line="earth", width=0.6))
    west, _, east, _ = boxes[0].bounds
    digits = Type(min(6, 1.8 * (east - west)), bold=True)
    for number, box in enumerate(boxes if digits.size > 3.5 else (), 1):
        yield Words.around(box.centroid.coords[0], str(number), digits)


def _check_ruler(page: Page) -> Iterator[Item]:
    """Four inches above a line and ten centimetres below it."""
    left, level = MARGIN + 1, MARGIN + 5.6
    for unit, count, parts, way in ((Unit.INCH, 4, 8, 1), (Unit.CM, 10, 10, -1)):
        steps = np.arange(count * parts + 1)
        xs = left + steps * unit.mm / parts
        ys = level + way * (1 + 0.7 * (steps % (parts // 2) == 0) + 0.9 * (steps % parts == 0))
        ticks = [[(x, level), (x, y)] for x, y in zip(xs, ys, strict=True)]
        yield Mark(shapely.MultiLineString([[(left, level), (xs[-1], level)], *ticks]), Role(line="ink", width=0.45))
        yield from (Words.around((x, level + 4 * way), str(n), NOTE) for n, x in enumerate(xs[::parts]))
        yield Words(xs[-1] + 2.2, level + 4 * way - NOTE.capital / 2, unit.value, NOTE)
    left += 112
    for number, text in enumerate(NOTE.wrap(CHECK, page.width - MARGIN - left)):
        yield Words(left, MARGIN + 9.6 - number * NOTE.leading, text, NOTE)
