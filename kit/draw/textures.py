"""A staff map's textures and heat maps, as plain lines and areas, so that both renderers draw them alike."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from contourpy import contour_generator
from shapely import Geometry

from kit.draw.marks import Layer, Mark, Role
from kit.table.geometry.outlines import midline

Symbol = Sequence[Sequence[tuple[float, float]]]
"""Strokes within the square from -1 to 1."""

MOST_SYMBOLS = 60
MOST_STROKES = 120

_ROUND = [(float(np.cos(a)), float(np.sin(a))) for a in np.linspace(0, 2 * np.pi, 9)]
TREE: Symbol = [[(0.8 * x, 0.2 + 0.8 * y) for x, y in _ROUND], [(0, -0.6), (0, -1.1)]]
PALM: Symbol = [[(0, -1), (0, 0.4)], [(-1, 0.1), (-0.5, 0.6), (0, 0.4), (0.5, 0.6), (1, 0.1)],
                [(-0.5, 1.1), (0, 0.4), (0.5, 1.1)]]  # fmt: skip
TUFT: Symbol = [[(-1, -0.4), (1, -0.4)], [(-0.7, 0.4), (0, -0.4), (0.7, 0.4)], [(0, -0.4), (0, 0.7)]]
ROCK: Symbol = [[(-0.9, -0.5), (-0.5, 0.4), (0.2, 0.7), (0.9, -0.5), (-0.9, -0.5)]]
DUNE: Symbol = [[(-1, -0.2), (-0.5, 0.2), (0, 0.3), (0.5, 0.2), (1, -0.2)]]
WAVE: Symbol = [[(-1, 0), (-0.5, 0.3), (0, 0), (0.5, 0.3), (1, 0)]]
DASH: Symbol = [[(-0.6, 0), (0.6, 0)]]
SPECK: Symbol = [[(-0.2, -0.1), (0.2, 0.1)]]
HULK: Symbol = [[(-1.2, -0.2), (0.8, -0.9), (1.2, 0.2), (-0.8, 0.9), (-1.2, -0.2), (1.2, 0.2)]]
BARB: Symbol = [[(-0.8, -0.8), (0.8, 0.8)], [(-0.8, 0.8), (0.8, -0.8)]]
MINE: Symbol = [[(0.5 * x, 0.5 * y) for x, y in _ROUND], [(-0.9, 1), (-0.3, 0.4)], [(0.9, 1), (0.3, 0.4)]]


def scatter(area: Geometry, symbols: Sequence[Symbol], size: float, spacing: float) -> Geometry:
    """Symbols in turn on a jittered lattice, which slides with the area."""
    spacing = max(spacing, (area.area / MOST_SYMBOLS) ** 0.5, area.length / MOST_STROKES / 4)
    west, south, east, north = area.bounds
    columns, rows = np.meshgrid(_centred(west, east, spacing), _centred(south, north, spacing * 0.85))
    columns[1::2] += spacing / 2
    spots = np.column_stack([columns.ravel(), rows.ravel()])
    spots = spots[shapely.contains_xy(area.buffer(-size * 1.2, quad_segs=2), *spots.T)]
    luck = random.Random(len(spots))
    jitter = np.reshape([luck.uniform(-0.14, 0.14) * spacing for _ in range(spots.size)], spots.shape)
    strokes = [
        spot + size * np.array(stroke)
        for number, spot in enumerate(spots + jitter)
        for stroke in symbols[number % len(symbols)]
    ]
    return shapely.MultiLineString(strokes)


def strung(area: Geometry, symbol: Symbol, size: float, spacing: float) -> Geometry:
    """A symbol at even steps down the middle of a strip."""
    spines = [midline(part) for part in shapely.get_parts(area)]
    spacing = max(spacing, area.length / MOST_STROKES)
    stations = (spine.interpolate(np.arange(spacing / 2, spine.length, spacing)) for spine in spines)
    spots = shapely.get_coordinates(np.concatenate(list(stations)))
    return shapely.MultiLineString([spot + size * np.array(stroke) for spot in spots for stroke in symbol])


def hatch(area: Geometry, spacing: float, angle: float = 45) -> Geometry:
    """Parallel lines across an area."""
    centre, reach = area.centroid, shapely.minimum_bounding_radius(area) * 2
    offsets = _centred(-reach, reach, max(spacing, reach / MOST_STROKES))
    rules = shapely.MultiLineString([[(-reach, y), (reach, y)] for y in offsets])
    placed = shapely.affinity.translate(shapely.affinity.rotate(rules, angle, (0, 0)), centre.x, centre.y)
    return placed.intersection(area)


def hachures(lines: Geometry, length: float, spacing: float) -> Geometry:
    """Ticks, long and short in turn, on the left of some lines: the mark of a slope."""
    spacing = max(spacing, lines.length / MOST_STROKES)
    ticks = []
    for line in shapely.get_parts(lines):
        stations = np.arange(spacing / 3, line.length, spacing)
        here, ahead = (
            shapely.get_coordinates(shapely.line_interpolate_point(line, stations - back))
            for back in (spacing / 100, 0)
        )
        left = (ahead - here) @ [[0, 1], [-1, 0]] * 100 / spacing
        ticks += list(np.stack([here, here + left * length * np.resize([1, 0.55], (len(here), 1))], axis=1))
    return shapely.MultiLineString(ticks)


def _centred(low: float, high: float, step: float) -> np.ndarray:
    reach = int((high - low) / step / 2) + 1
    return (low + high) / 2 + step * np.arange(-reach, reach + 1)


BANDS = 4


def heat_marks(
    values: np.ndarray,
    width: float,
    depth: float,
    name: str,
    top: float = 1,
    ink: str = "violet",
    bands: Sequence[str] = (),
) -> list[Mark]:
    """Shading for shares from 0 to `top`, given for a grid of cells whose first row is the southernmost.

    The legend gives per cents, unless `bands` has a word for each.
    """
    rows, columns = values.shape
    xs, ys = (np.r_[0, (np.arange(n) + 0.5) * side / n, side] for n, side in ((columns, width), (rows, depth)))
    contours = contour_generator(xs, ys, np.pad(values.astype(float), 1, mode="edge"), fill_type="OuterOffset")
    marks = []
    for band in range(BANDS):
        low, high = top * band / BANDS, top * (band + 1) / BANDS
        filled: Any = contours.filled(max(low, top / 50), high if band < BANDS - 1 else np.inf)
        ringed = (np.split(points, breaks[1:-1]) for points, breaks in zip(*filled, strict=True))
        shape = shapely.MultiPolygon([(rings[0], rings[1:]) for rings in ringed])
        words = (f"{name} " if band == 0 else "") + (bands[band] if bands else f"{100 * low:.0f}–{high:.0%}")
        marks.append(Mark(shape, Role(words, fill=ink, opacity=0.14 + 0.15 * band, layer=Layer.OVERLAY)))
    return marks
