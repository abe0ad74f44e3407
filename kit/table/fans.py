"""What many eyes see of their sectors among the same edges, all worked out together.

A point here is a complex number, x + iy, so that a whole set of them is one flat array.
"""

from typing import Any, NamedTuple

import numpy as np
import shapely

ARC_STEP = np.radians(2)
HAIR = 1e-8  # the angle by which rays pass on either side of a corner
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
    along_arc, steps = _counting(np.ceil(sectors.sweep / ARC_STEP - HAIR).astype(int) + 1)
    on_arcs = np.minimum(steps * ARC_STEP, sectors.sweep[along_arc])
    bends = [bend + side for bend in (edges.comes, edges.goes) for side in (-HAIR, HAIR)]
    sector, angle = np.concatenate([along_arc, *[edges.sector] * len(bends)]), np.concatenate([on_arcs, *bends])
    within = (angle >= 0) & (angle <= sectors.sweep[sector]) & (angle < TURN - HAIR / 2)
    return np.unique((LANE * sector + angle)[within].round(10))


def _hits(edges: _Edges, rays: np.ndarray, headings: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each ray and edge that meet, and how far from the eye. An edge is tried only on the rays between its ends."""
    # One that lies across a sector's first ray, or in line with the eye, is tried on them all.
    whole = (edges.goes <= edges.comes) | (cross(edges.start, edges.leg) < HAIR**2)
    first = rays.searchsorted(LANE * edges.sector + np.where(whole, 0, edges.comes) - HAIR / 2)
    last = rays.searchsorted(LANE * edges.sector + np.where(whole, TURN, edges.goes) + HAIR / 2)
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
