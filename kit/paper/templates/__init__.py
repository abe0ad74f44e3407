"""Full-size templates: large pieces tiled over pages, and small ones packed together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely
from shapely import Geometry

from kit.draw.scene import Mark, Role
from kit.paper.lettering import Type
from kit.paper.page import (
    FINE,
    HEAD,
    MARGIN,
    SMALL,
    Item,
    Page,
    Paper,
    Words,
    disc,
    extent,
    line,
    require_few_pages,
    require_few_pieces,
    shifted,
)
from kit.paper.templates.patterns import Pattern
from kit.paper.templates.tiling import CLEAR, FEWER, OVERLAP, Cell, Tiling, tiled, turns
from kit.play.checked import Point
from kit.table.geometry import moved
from kit.table.table import Piece, Table
from kit.table.units import Unit

RULER = 13.0  # the height of the foot of the page
INDEX = 44.0  # the width of the tile index
CAPTION_WIDTH = 56.0
GAP = 3.0  # between small pieces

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
class _Cutting:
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
        if cutting := _cutting(pattern, window):
            small.append(cutting)
            count += cutting.width * cutting.height / window[0] / window[1]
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


def _cutting(pattern: Pattern, window: Point) -> _Cutting | None:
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
    return _Cutting(width, height, items)


def _packed(cuttings: list[_Cutting], window: Point) -> list[list[Item]]:
    """The items of each page. The tallest go first, each into the first free box that takes it."""
    pages: list[list[Item]] = []
    free: list[tuple[int, float, float, float, float]] = []  # page, down, across, width, height
    for each in sorted(cuttings, key=lambda each: -each.height):
        box = min((box for box in free if each.width <= box[3] and each.height <= box[4]), default=None)
        if box is None:
            free.append(box := (len(pages), 0, 0, *window))
            pages.append([])
        free.remove(box)
        page, down, across, width, height = box
        pages[page] += shifted(each.items, across, -down)
        free.append((page, down, across + each.width + GAP, width - each.width - GAP, each.height))
        free.append((page, down + each.height + GAP, across, width, height - each.height - GAP))
    return pages


def _tiles(pattern: Pattern, tiling: Tiling, paper: Paper) -> Iterator[Page]:
    marks, count = [*pattern.marks(tiling.angle), *pattern.targets(tiling.angle)], len(tiling.cells)
    for number, cell in enumerate(tiling.cells, 1):
        title = pattern.name + f" · tile {number} of {count}" * (count > 1)
        page = Page.headed(paper.size, title, " · ".join(pattern.directions), INDEX * (count > 1))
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
    west, south, east, north = shapely.total_bounds([*boxes, outline])
    low, corner = np.reshape(room.bounds, (2, 2))
    scale = min((corner - low) / (east - west, north - south))
    *boxes, outline = shapely.transform([*boxes, outline], lambda xy: (xy - (east, north)) * scale + corner)
    yield from (Mark(box, HERE if cell == here else TILE) for cell, box in zip(tiling.cells, boxes, strict=True))
    yield Mark(outline, Role(line="earth", width=0.6))
    figures = Type(min(6, 1.7 * scale * tiling.window[0]), bold=True)
    for number, box in enumerate(boxes if figures.size > 3.5 else (), 1):
        yield Words.around(box.centroid.coords[0], str(number), figures)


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
