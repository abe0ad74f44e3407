"""Where a square fits among some shapes, and the shortest slide that takes a shape clear of others."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Point
from kit.table.geometry.shapes import moved, rectangle
from kit.table.units import TOLERANCE

GRAIN = 2.0**-26  # corners snap to this, so that edges which are square but for dust become exactly so
FACINGS = 90
MOST_ALIGNED = 24
MOST_DOUBTS = 12
FINENESS = 0.01  # of the side: no site at any facing lies further than this from those that are found
MOST_EXACT = 520  # corners: a shape with more is simplified for slides, and for the search of all facings
BATCH = 128

# The corner of a square that leads along an edge heading into each quadrant, with the inside on its left.
_LEADING = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)])


def sites(width: float, depth: float, obstacles: Sequence[Geometry], side: float, angle: float = 0) -> Geometry:
    """The centres at which a square lies on a table and overlaps no obstacle. It may touch them.

    An exact fit gives a speck or a sliver, one `TOLERANCE` across.

    >>> [round(edge, 3) for edge in sites(30, 20, [shapely.box(0, 0, 8, 20)], side=14).bounds]
    [15.0, 7.0, 23.0, 13.0]
    """
    half = (side - TOLERANCE) / 2
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    margin = half * (abs(cos) + abs(sin))
    if 2 * margin >= min(width, depth):
        return shapely.Polygon()
    room = shapely.box(margin, margin, width - margin, depth - margin)
    if not len(obstacles):
        return room
    if not angle % 90:
        return room.difference(_grown(obstacles, half, np.eye(2)))
    turn = np.array([[cos, -sin], [sin, cos]])
    free = shapely.transform(room, lambda corners: corners @ turn).difference(_grown(obstacles, half, turn))
    free = shapely.transform(free, lambda corners: corners @ turn.T)
    return free if free.is_valid else shapely.make_valid(free, method="structure", keep_collapsed=False)


def _grown(obstacles: Sequence[Geometry], half: float, turn: np.ndarray) -> Geometry:
    """The Minkowski sum of the obstacles, turned, with an upright square.

    Carry the square round an outline, and its centre traces a loop that winds once round a point for each
    separate overlap that a square there has. A buffer of nothing keeps whatever is wound round, for all at once.
    """
    areas = shapely.orient_polygons(shapely.get_parts(obstacles))
    holed = shapely.get_num_interior_rings(areas) > 0
    loops = () if holed.all() else _loops(shapely.get_exterior_ring(areas[~holed]), half, turn)
    rims = [_swept(shapely.transform(area, lambda corners: corners @ turn), half) for area in areas[holed]]
    return shapely.multipolygons([*loops, *rims]).buffer(0)


def _loops(rings: np.ndarray, half: float, turn: np.ndarray) -> np.ndarray:
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    corners = np.round(corners @ turn / GRAIN) * GRAIN
    edges = np.diff(corners, axis=0)
    real = (ring[:-1] == ring[1:]) & edges.any(axis=1)
    corners, edges, ring = corners[:-1][real], edges[real], ring[:-1][real]
    before = np.arange(len(ring)) - 1
    firsts = np.flatnonzero(np.diff(ring, prepend=-1))
    before[firsts] = np.append(firsts[1:], len(ring)) - 1
    x, y = edges.T
    quadrant = np.where(y >= 0, x < 0, 2 + (x >= 0))
    sense = np.where(x[before] * y >= y[before] * x, 1, -1)
    steps = (quadrant - quadrant[before]) * sense % 4
    # At each corner the square pivots through so many of its own.
    corner = np.repeat(np.arange(len(ring)), steps + 1)
    step = np.arange(len(corner)) - (np.cumsum(steps + 1) - steps - 1)[corner]
    leading = _LEADING[(quadrant[before][corner] + sense[corner] * step) % 4]
    owner = np.searchsorted(firsts, corner, side="right") - 1
    traced = corners[corner] + leading * round(half / GRAIN) * GRAIN
    return np.asarray(shapely.polygons(shapely.linearrings(traced, indices=owner)))


def _swept(area: Geometry, half: float) -> Geometry:
    """The same sum the slow way, since a hole upsets the count of windings."""
    ends = np.stack(_corners(area)[1:], axis=1)
    strokes = shapely.multipoints((ends[:, :, None] + half * _LEADING).reshape(-1, 8, 2))
    return shapely.union_all([area.buffer(0), *shapely.convex_hull(strokes)])


def sites_by_facing(width: float, depth: float, obstacles: Sequence[Geometry], side: float) -> dict[float, Geometry]:
    """The sites at every whole degree, along the longest edges, and at any other facing that adds to them.

    A square a little smaller fits inside all those of a span of facings, so its sites hold all of theirs.
    A span is halved for as long as those show room that has not been found, down to an exact fit.
    """

    def at(angle: float, spread: float = 0) -> Geometry:
        shrunk = side / (math.cos(math.radians(spread)) + math.sin(math.radians(spread)))
        return sites(width, depth, obstacles, shrunk, angle)

    def around(regions: Iterable[Geometry]) -> Geometry:
        slack = FINENESS * side / 10
        return shapely.union_all([region.buffer(9 * slack, quad_segs=2).simplify(slack) for region in regions])

    obstacles, spread = [_wrapped(each) for each in obstacles], 45 / FACINGS
    hopes = {angle: hope for angle in np.arange(0, 90, 2 * spread).tolist() if not (hope := at(angle, spread)).is_empty}
    found = {angle: at(angle) for angle in [*hopes, *_aligned(obstacles, side)] if hopes}
    near = around(found.values())
    while hopes and math.radians(spread) * side > TOLERANCE / 4:
        shapely.prepare(near)
        doubts = {angle: hope.difference(near).area for angle, hope in hopes.items() if not near.covers(hope)}
        spread /= 2
        worst = sorted(doubts, key=doubts.__getitem__, reverse=True)[:MOST_DOUBTS]
        halves = [(angle + hand * spread) % 90 for angle in worst for hand in (-1, 1)]
        hopes = {angle: hope for angle in halves if not (hope := at(angle, spread)).is_empty}
        found |= (fresh := {angle: at(angle) for angle in hopes})
        near = near.union(around(fresh.values()))
    return {angle: region for angle, region in found.items() if not region.is_empty}


def _aligned(obstacles: Sequence[Geometry], side: float) -> list[float]:
    """The facings that lay a square flat against the longest edges, where the tightest fits are."""
    if not len(obstacles):
        return []
    _, starts, ends = _corners(obstacles)
    lengths = np.hypot(*(ends - starts).T)
    longest = np.argsort(-lengths, kind="stable")[: (lengths > side / 4).sum()]
    angles = np.degrees(np.arctan2(*(ends - starts)[longest].T[::-1])).round(9) % 90
    return list(dict.fromkeys(angles.round(9).tolist()))[:MOST_ALIGNED]


def square(centre: Point, side: float, angle: float = 0) -> Geometry:
    return rectangle(centre, side, side, angle)


def core(shape: Geometry) -> Geometry:
    """A shape without its outermost `TOLERANCE`: it meets what the shape overlaps, but not what it only touches."""
    inside = shape.buffer(-TOLERANCE, join_style="mitre", mitre_limit=1.5)
    return shape if inside.is_empty else inside


def slide(shape: Geometry, obstacles: Sequence[Geometry], width: float, depth: float) -> Point | None:
    """The shortest slide that leaves a shape on a table and on no obstacle, or None if there is none.

    The shape is lifted, so it may pass over things on its way.

    >>> slide(shapely.box(8, 8, 12, 12), [shapely.box(9, 0, 30, 20)], 30, 20)
    (-3.0, 0.0)
    """
    west, south, east, north = shape.bounds
    low, high = np.array([-west, -south]), np.array([width - east, depth - north])
    limits = np.array([low, (high[0], low[1]), high, (low[0], high[1]), low])
    contacts, inside = [np.stack([limits[:-1], limits[1:]], axis=1)], core(shape)
    tree, by = shapely.STRtree(obstacles), np.zeros(2)
    heeded: list[Geometry] = []
    # Most obstacles are nowhere near, so each is heeded only once the best slide so far lands on it.
    while len(met := tree.geometries[tree.query(moved(inside, (by[0], by[1])), "intersects")]):
        heeded += list(met)
        for other in map(_wrapped, met):
            contacts += [_contacts(other, _wrapped(shape)), -_contacts(_wrapped(shape), other)]
        tries = _nearest_points(np.concatenate(contacts))
        tries = tries[((tries >= low - TOLERANCE / 2) & (tries <= high + TOLERANCE / 2)).all(axis=1)]
        if (first := _first_clear(inside, tries, heeded)) is None:
            return None
        by = first
    return float(by[0]) + 0.0, float(by[1]) + 0.0


@lru_cache(maxsize=256)
def _wrapped(shape: Geometry) -> Geometry:
    """A shape itself or, if it is too intricate to be quick, a simpler one drawn closely round it."""
    wrapping, slack = shape, shape.area**0.5 / 4000
    while shapely.get_num_coordinates(wrapping) > MOST_EXACT and slack < shape.length:
        wrapping, slack = shape.simplify(slack).buffer(slack, join_style="mitre"), 2 * slack
    return wrapping


def _corners(shapes: Geometry | Sequence[Geometry]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every corner of some areas, between those before and after it, with the inside on the left."""
    areas = shapely.orient_polygons(shapely.remove_repeated_points(shapely.get_parts(shapes)))
    rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(areas)]
    before, here, after = (np.concatenate([np.roll(ring, by, axis=0) for ring in rings]) for by in (1, 0, -1))
    return before, here, after


def _contacts(still: Geometry, moving: Geometry) -> np.ndarray:
    """The slides, as segments, in which a corner of one shape runs along the outside of an edge of another."""
    _, starts, ends = _corners(still)
    before, corners, after = _corners(moving)
    outwards = (ends - starts) @ [[0, -1], [1, 0]]
    outwards /= np.hypot(*outwards.T)[:, None]
    dust = -TOLERANCE / 100
    edge, corner = np.nonzero((outwards @ (before - corners).T >= dust) & (outwards @ (after - corners).T >= dust))
    return np.stack([starts[edge] - corners[corner], ends[edge] - corners[corner]], axis=1)


def _nearest_points(segments: np.ndarray) -> np.ndarray:
    """With the segments cut wherever they cross, the point of each that is nearest the origin, nearest first."""
    lines = shapely.union_all(shapely.linestrings(segments[(segments[:, 0] != segments[:, 1]).any(axis=1)]))
    points, line = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    runs = np.diff(points, axis=0)
    real = (line[:-1] == line[1:]) & runs.any(axis=1)
    starts, runs = points[:-1][real], runs[real]
    share = (-(starts * runs).sum(axis=1) / (runs**2).sum(axis=1)).clip(0, 1)
    nearest = np.unique((starts + share[:, None] * runs).round(9), axis=0)
    return np.asarray(nearest[np.hypot(*nearest.T).round(8).argsort(kind="stable")])


def _first_clear(shape: Geometry, slides: np.ndarray, obstacles: Sequence[Geometry]) -> np.ndarray | None:
    corners = shapely.get_coordinates(shape)
    shapely.prepare(obstacles)
    for start in range(0, len(slides), BATCH):
        batch = slides[start : start + BATCH]
        copies = shapely.set_coordinates(np.full(len(batch), shape), (batch[:, None] + corners).reshape(-1, 2))
        clear = np.arange(len(batch))
        for obstacle in obstacles:
            clear = clear[~shapely.intersects(obstacle, copies[clear])]
        if len(clear):
            return np.asarray(batch[clear[0]])
    return None
