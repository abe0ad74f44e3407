"""What edges hide from an eye and what they leave in view, as exact polygons.

The fans of many eyes are worked out together, with each point a complex number, x + iy, in one flat array.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Point
from kit.table.units import TOLERANCE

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


SIDES_TO_A_CHAIN = 6


class _Chain(NamedTuple):
    """A few sides of an outline, within a circle that most lines miss."""

    centre: complex
    radius: float
    corners: list[complex]
    encloses: bool


class Outline:
    """A shape made ready to have lines laid across it, which takes shapely several times as long."""

    def __init__(self, shape: Geometry) -> None:
        parts, self._chains = shapely.get_parts(shape), list[_Chain]()
        for encloses, lines in (True, shapely.get_rings(parts)), (False, parts[shapely.get_dimensions(parts) < 2]):
            for line in (shapely.get_coordinates(each) @ [1, 1j] for each in lines):
                for first in range(0, len(line) - 1, SIDES_TO_A_CHAIN):
                    corners = line[first : first + SIDES_TO_A_CHAIN + 1].tolist()
                    centre = sum(corners) / len(corners)
                    radius = max(abs(corner - centre) for corner in corners) + TOLERANCE
                    self._chains.append(_Chain(centre, radius, corners, encloses))

    def stretches(self, start: Point, end: Point) -> list[tuple[float, float]]:
        """How far along a line each stretch that touches the shape begins and ends. The line must have some length.

        >>> Outline(shapely.box(4, -1, 5, 1) | shapely.box(7, 0, 12, 3)).stretches((0, 0), (10, 0))
        [(4.0, 5.0), (7.0, 10.0)]
        """
        origin = complex(*start)
        turn = (complex(*end) - origin).conjugate()  # a point times this is along and aside, each times the length
        length, crossings, touches = abs(turn), [], []
        for centre, radius, corners, encloses in self._chains:
            if abs(((centre - origin) * turn).imag) > radius * length:
                continue
            for one, other in pairwise([(corner - origin) * turn for corner in corners]):
                if one.imag * other.imag > 0:
                    continue
                if one.imag == other.imag:  # it lies along the line
                    touches.append((min(one.real, other.real) / length, max(one.real, other.real) / length))
                    continue
                gone = (one.real + (other.real - one.real) * one.imag / (one.imag - other.imag)) / length
                if encloses and (one.imag < 0 or other.imag < 0):  # so that a corner on the line counts once
                    crossings.append(gone)
                else:
                    touches.append((gone, gone))
        crossings.sort()
        return _joined([*zip(crossings[::2], crossings[1::2], strict=True), *touches], length)


def _joined(spans: list[tuple[float, float]], length: float) -> list[tuple[float, float]]:
    """So much of some spans as lies within a length, in order, with those that meet made one."""
    joined: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if joined and start - joined[-1][1] <= TOLERANCE:
            start, so_far = joined.pop()
            end = max(end, so_far)
        if start <= length + TOLERANCE and end >= -TOLERANCE:
            joined.append((max(start, 0), min(end, length)))
    return joined


ARC_STEP = np.radians(2)
RAY_GAP = 1e-8  # the angle by which rays pass on either side of a corner
TURN = 2 * np.pi
LANE = 8  # more than a turn, so that LANE * sector + angle sorts rays by sector and then by angle


class Sectors(NamedTuple):
    """For each: its eye, how far that sees, and the angle that it sweeps anticlockwise from its first."""

    eye: np.ndarray
    reach: np.ndarray
    first: np.ndarray
    sweep: np.ndarray


class _Edges(NamedTuple):
    """Edges, each as seen from one sector's eye, with the angles from its first at which they come and go."""

    sector: np.ndarray
    start: np.ndarray
    leg: np.ndarray
    comes: np.ndarray
    goes: np.ndarray


def cross(one: Any, other: Any) -> Any:
    return (one.conjugate() * other).imag


def as_xy(points: np.ndarray) -> np.ndarray:
    """Complex points as shapely takes them."""
    return points[..., None].view(float)


def fans(sectors: Sectors, starts: np.ndarray, ends: np.ndarray) -> list[shapely.Geometry]:
    """What is seen of each sector, among edges that have the open ground on their left."""
    edges = _facing(sectors, starts, ends)
    rays = _rays(sectors, edges)
    sector, angle = (rays // LANE).astype(int), rays % LANE
    headings = np.exp(1j * (sectors.first[sector] + angle))
    ray, edge, distance = _hits(edges, rays, headings)
    ranges, struck = sectors.reach[sector], np.full(len(rays), -1)
    np.minimum.at(ranges, ray, distance)
    nearest = distance == ranges[ray]
    struck[ray[nearest]] = edge[nearest]
    # Of the rays that end on one edge, the first and last are enough.
    needed = (struck < 0) | (np.diff(struck, prepend=-1) != 0) | (np.diff(struck, append=-1) != 0)
    wedges = np.flatnonzero(sectors.sweep < TURN)
    owner = np.concatenate([wedges, sector[needed]])
    corners = np.concatenate([sectors.eye[wedges], (sectors.eye[sector] + headings * ranges)[needed]])
    order = owner.argsort(kind="stable")
    shapes = shapely.polygons(shapely.linearrings(as_xy(corners[order]), indices=owner[order]))
    return [each if sound else each.buffer(0) for each, sound in zip(shapes, shapely.is_valid(shapes), strict=True)]


def _facing(sectors: Sectors, starts: np.ndarray, ends: np.ndarray) -> _Edges:
    """The edges that face each eye within its reach."""
    legs = ends - starts
    sector, edge = np.nonzero(abs(starts - sectors.eye[:, None]) < sectors.reach[:, None] + abs(legs))
    start, leg = starts[edge] - sectors.eye[sector], legs[edge]
    # The shares of each edge at which it enters and leaves the circle, or else its ends.
    foot = -(start / leg).real
    spread = np.sqrt((foot**2 - (abs(start) ** 2 - sectors.reach[sector] ** 2) / abs(leg) ** 2).clip(0))
    shares = np.clip([foot - spread, foot + spread], 0, 1)
    kept = (cross(start, leg) >= 0) & (shares[0] < shares[1])
    sector, start, leg = sector[kept], start[kept], leg[kept]
    comes, goes = (np.angle(start + leg * shares[:, kept]) - sectors.first[sector]) % TURN
    return _Edges(sector, start, leg, comes, goes)


def _rays(sectors: Sectors, edges: _Edges) -> np.ndarray:
    """A ray wherever an outline may bend, in order."""
    along_arc, steps = _counting(np.ceil(sectors.sweep / ARC_STEP - RAY_GAP).astype(int) + 1)
    on_arcs = np.minimum(steps * ARC_STEP, sectors.sweep[along_arc])
    bends = [bend + side for bend in (edges.comes, edges.goes) for side in (-RAY_GAP, RAY_GAP)]
    sector, angle = np.concatenate([along_arc, *[edges.sector] * len(bends)]), np.concatenate([on_arcs, *bends])
    within = (angle >= 0) & (angle <= sectors.sweep[sector]) & (angle < TURN - RAY_GAP / 2)
    return np.unique((LANE * sector + angle)[within].round(10))


def _hits(edges: _Edges, rays: np.ndarray, headings: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each ray and edge that meet, and how far from the eye. An edge is tried only on the rays between its ends."""
    # One that lies across a sector's first ray, or in line with the eye, is tried on them all.
    whole = (edges.goes <= edges.comes) | (cross(edges.start, edges.leg) < RAY_GAP**2)
    first = rays.searchsorted(LANE * edges.sector + np.where(whole, 0, edges.comes) - RAY_GAP / 2)
    last = rays.searchsorted(LANE * edges.sector + np.where(whole, TURN, edges.goes) + RAY_GAP / 2)
    edge, later = _counting(last - first)
    ray, start, leg = first[edge] + later, edges.start[edge], edges.leg[edge]
    slant, aside = cross(headings[ray], leg), cross(start, headings[ray])
    met = (slant > 0) & (aside >= 0) & (aside <= slant)
    return ray[met], edge[met], cross(start[met], leg[met]) / slant[met]


def _counting(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each index with each number below its count.

    >>> _counting(np.array([2, 0, 3]))
    (array([0, 0, 2, 2, 2]), array([0, 1, 0, 1, 2]))
    """
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) - (counts.cumsum() - counts)[index]
