"""What edges hide from an eye, as exact polygons."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Point

QUARTER = np.pi / 2


def shadows(
    eye: Point,
    shapes: Sequence[Geometry],
    far: float,
    side: Literal["near", "far"] = "near",
    setback: float = 0,
) -> list[Geometry]:
    """The ground hidden behind some shapes, out to at least `far` from the eye, as polygons that may overlap.

    An area's shadow starts at its "near" side, hiding the area too, or at its "far" side, leaving it in view.
    A line's starts at the line. With a `setback`, it starts that much further along each ray.

    >>> hidden = shapely.union_all(shadows((0, 0), [shapely.box(4, -1, 5, 1)], far=20))
    >>> hidden.covers(shapely.Point(12, 2.9)), hidden.covers(shapely.Point(12, 3.1))
    (True, False)
    """
    parts = shapely.get_parts(shapely.orient_polygons(shapely.get_parts(shapes)))
    is_area = shapely.get_dimensions(parts) == 2
    # Seen from the eye, an anticlockwise ring's near edges run clockwise.
    rings = _runs(eye, shapely.get_rings(parts[is_area]), -1 if side == "near" else 1, setback)
    runs = [*rings, *_runs(eye, parts[~is_area], 0, setback)]
    outlines = [_behind(run, 2 * (far + setback), setback) + eye for run in runs]
    if not outlines:
        return []
    owner = np.repeat(np.arange(len(outlines)), [len(outline) for outline in outlines])
    polygons = shapely.polygons(shapely.linearrings(np.concatenate(outlines), indices=owner))
    return [each if sound else each.buffer(0) for each, sound in zip(polygons, shapely.is_valid(polygons), strict=True)]


def _runs(eye: Point, lines: np.ndarray, sense: int, setback: float) -> Iterator[np.ndarray]:
    """Runs of edges that sweep one way round the eye (any one way, for a sense of 0), relative to the eye."""
    if setback:  # set back along the rays, a straight edge becomes a curve
        lines = shapely.segmentize(lines, setback / 24)
    corners, line = shapely.get_coordinates(lines, return_index=True)
    corners = corners - eye
    starts, ends = corners[:-1], corners[1:]
    cross = starts[:, 0] * ends[:, 1] - starts[:, 1] * ends[:, 0]
    way = np.sign(cross) * (abs(cross) > 1e-9) * (line[:-1] == line[1:])
    way = np.where(way == -sense, 0, way) if sense else way
    # A run is cut at each quarter turn, so that none wraps right round the eye.
    swept = np.cumsum(abs(np.arctan2(cross, (starts * ends).sum(axis=1))) * abs(way)) // QUARTER
    breaks = np.flatnonzero((np.diff(way) != 0) | (np.diff(swept) != 0)) + 1
    for first, last in zip(np.r_[0, breaks], np.r_[breaks, len(way)], strict=True):
        if first < last and way[first]:
            yield corners[first : last + 1] if way[first] > 0 else corners[first : last + 1][::-1]


def _behind(run: np.ndarray, far: float, setback: float) -> np.ndarray:
    """The outline from an anticlockwise run out to a distant arc."""
    ranges = np.hypot(*run.T)[:, None]
    far = max(far, 2 * (ranges.max() + setback))
    first, last = np.arctan2(run[[0, -1], 1], run[[0, -1], 0])
    arc = first + (last - first) % (2 * np.pi) * np.array([0.8, 0.6, 0.4, 0.2])
    rays = run / ranges
    distant = np.vstack([rays[-1], np.column_stack([np.cos(arc), np.sin(arc)]), rays[0]]) * far
    return np.vstack([run + rays * setback, distant])
