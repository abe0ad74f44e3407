"""Finding each label a spot where it hides no token, marker or other label, with a leader if its owner is in doubt."""

from collections.abc import Iterable, Sequence
from math import isnan
from typing import NamedTuple

import numpy as np
import shapely

from kit.draw.marks import Layer, Mark, Role
from kit.play.checked import Point
from kit.play.frozen import cached_method

MAP_PIXELS = 650  # the width that labels are usually laid out for; zooming in only spreads them
LETTER = 0.63  # most letters' width, as a share of their height, in a broad typeface
WIDTHS = dict.fromkeys("mwMW", 0.95) | dict.fromkeys("fijlrtI .,:'", 0.35)
LONGEST = 30
MISSING_GLYPH = "Glyph .* missing|Matplotlib currently does not support"  # its warnings of letters that a font lacks
NEAR = 5  # pixels within which a tag is next to something
MARKER = 30  # pixels across; anything smaller that has a name is never covered

# What a spot costs, beside 1 for each square pixel of a token, a marker or a tag that it hides.
ASTRAY = 0.005  # for each square pixel of other terrain
CROWDING = 0.04  # for each square pixel of a token's tag that is next to another's token
LEADER = 7  # for being too far from its owner to do without a leader
FURTHER = 0.1  # for each pixel of that leader

# Where a tag may go, in steps of its own size from the mark's centre or rim, best first.
SPOTS = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, 0)])
# Failing those, rings further out, in pixels.
RINGS = np.array(
    [(reach * np.sin(turn), -reach * np.cos(turn)) for reach in (14, 32, 56, 90) for turn in np.arange(16) * np.pi / 8]
)

LEADERS = Role(fill="ink", line="ink", width=0.9, layer=Layer.ALERT)

Obstacle = tuple[Sequence[float], float | np.ndarray]
"""Bounds, and the weight of covering them: one for all the labels, or one for each."""


class Options:
    """The boxes that a label may take, as rows of wests, souths, easts and norths, and the cost of each."""

    def __init__(self, boxes: np.ndarray, costs: np.ndarray) -> None:
        self._boxes, self._costs = boxes, costs
        self.bounds = *boxes[:2].min(axis=1), *boxes[2:].max(axis=1)

    @cached_method(4)
    def cheapest(self, obstacles: bytes) -> list[float]:
        """The best box among some bounds and their weights. It is kept, as a move disturbs few labels."""
        rows = np.frombuffer(obstacles).reshape(-1, 5).T
        costs = self._costs + rows[4] @ _shared(self._boxes, rows[:4, :, None])
        return list(self._boxes[:, costs.round(9).argmin()].tolist())


class Label(NamedTuple):
    x: float
    y: float
    text: str
    ink: str
    size: float
    tag: bool
    pin: Point  # the point of it that is nearest its owner, and stays put as the map is zoomed
    leader: Mark | None = None


def place_labels(marks: Sequence[Mark], width: float, depth: float, pixel: float) -> list[Label]:
    """Every label, with lettering where it belongs and tags on the surface, where they overlap least."""
    labelled = [mark for mark in marks if mark.label and not isnan(mark.bounds[0])]
    lettering = [_label(mark, _centre(mark), _centre(mark)) for mark in labelled if mark.role.inline]
    tagged = sorted((mark for mark in labelled if not mark.role.inline), key=lambda mark: -mark.role.layer)
    if not tagged:
        return lettering
    tokens = [mark.bounds for mark in marks if mark.role.layer == Layer.TOKENS and mark.key]
    options = [mark.remembered(_options, pixel, width, depth) for mark in tagged]
    of_tokens = np.array([mark.role.layer == Layer.TOKENS for mark in tagged])
    obstacles: list[Obstacle] = [
        *((bounds, 1.0) for bounds in tokens),
        *((_grown(bounds, NEAR * pixel), CROWDING * of_tokens) for bounds in tokens),
        *((mark.bounds, 1.0) for mark in labelled if _is_marker(mark, pixel)),
        *((mark.bounds, ASTRAY) for mark in tagged if mark.is_compact and mark.role.layer < Layer.TOKENS),
    ]
    spots = best_spots(options, obstacles)
    boxes = np.reshape(tokens, (-1, 4)).T
    crowds = (
        _count_near(boxes, mark, spot, pixel) if mark.role.layer == Layer.TOKENS else 0
        for mark, spot in zip(tagged, spots, strict=True)
    )
    return lettering + [
        mark.remembered(_tag, spot, crowd, pixel) for mark, spot, crowd in zip(tagged, spots, crowds, strict=True)
    ]


def best_spots(options: Sequence[Options], obstacles: Iterable[Obstacle]) -> list[Point]:
    """The middle of each label's cheapest box, taken in turn.

    Besides its own cost, a box costs the area of earlier labels that it covers, and that of each obstacle's bounds
    times the obstacle's weight.
    """
    weighed = list(obstacles)
    first = len(weighed)  # the row of the first label
    taken = np.ones((first + len(options), 5))
    taken[:first, :4] = np.reshape([bounds for bounds, _ in weighed], (-1, 4))
    reaches = np.reshape([each.bounds for each in options], (-1, 4)).T
    near = np.zeros((len(options), len(taken)), bool)  # for each label, the rows that it might cover
    near[:, :first] = _shared(reaches, taken[:first].T[:, :, None]).T > 0
    weights = np.ones(near.shape)
    for number, (_, weight) in enumerate(weighed):
        weights[:, number] = weight
    spots = []
    for number, each in enumerate(options):
        taken[:, 4] = weights[number]
        west, south, east, north = taken[first + number, :4] = each.cheapest(taken[near[number]].tobytes())
        near[:, first + number] = _shared(reaches, (west, south, east, north)) > 0
        spots.append(((west + east) / 2, (south + north) / 2))
    return spots


def _options(mark: Mark, pixel: float, width: float, depth: float) -> Options:
    """The boxes that a mark's tag may take, best first, and what each costs for where it lies beside the mark."""
    half, surface = _half(mark, pixel), np.array([width, depth])
    wanted = _spots(mark, half, pixel)
    spots = wanted.clip(np.minimum(half, surface / 2), np.maximum(surface - half, surface / 2))
    boxes = np.vstack([(spots - half).T, (spots + half).T])
    gaps = shapely.distance(shapely.box(*boxes), mark.shape) / pixel
    cost = np.where(gaps > NEAR, LEADER + FURTHER * gaps, 0) * pixel**2
    if mark.role.layer == Layer.TOKENS:  # it should be next to its own tokens, but not on them
        for part in _parts(mark).T:
            cost += _shared(boxes, part) - CROWDING * _shared(boxes, _grown(part, NEAR * pixel))
        return Options(boxes, cost)
    slid = (spots != wanted).any(axis=1)  # in from an edge, and so perhaps onto its own mark
    return Options(boxes, cost + _shared(boxes, mark.bounds) * ASTRAY * (4 * slid - mark.is_compact))


def _spots(mark: Mark, half: np.ndarray, pixel: float) -> np.ndarray:
    """Where the middle of a mark's tag may go, best first."""
    west, south, east, north = mark.bounds
    reach = np.array([east - west, north - south]) / 2
    around = [_centre(mark) + SPOTS * (reach + half)]
    if mark.role.layer == Layer.TOKENS:
        corners = _parts(mark).T.reshape(-1, 2, 2)
        around += [(low + high) / 2 + SPOTS[:4] * ((high - low) / 2 + half) for low, high in corners]
    elif mark.role.layer < Layer.TOKENS and not mark.is_compact:
        # A winding or slanting shape leaves most of its box empty, so step out from its middle until clear.
        steps = np.reshape(np.meshgrid(np.linspace(-1, 1, 5), np.linspace(-5, 5, 21)), (2, -1)).T * half
        spots = mark.shape.point_on_surface().coords[0] + steps[np.hypot(*steps.T).argsort(kind="stable")]
        clear = ~shapely.intersects(shapely.box(*(spots - half).T, *(spots + half).T), mark.shape)
        around.insert(0, spots[clear][:8])
    outwards = RINGS / np.abs(RINGS).max(axis=1, keepdims=True)
    return np.vstack([*around, _centre(mark) + outwards * (reach + half) + RINGS * pixel])


def _tag(mark: Mark, spot: Point, tokens_near: int, pixel: float) -> Label:
    """A placed tag, with a leader if it is far from its owner, or next to another's token."""
    box = shapely.box(*(spot - _half(mark, pixel)), *(spot + _half(mark, pixel)))
    line = shapely.shortest_line(box, mark.shape)
    pin, end = line.coords if line.length or box.touches(mark.shape) else (spot, spot)
    is_token = mark.role.layer == Layer.TOKENS
    doubtful = is_token and tokens_near > _count_near(_parts(mark), mark, spot, pixel)
    if line.length <= NEAR * pixel and not doubtful:
        return _label(mark, spot, pin)
    if is_token or _is_marker(mark, pixel):
        end = min(shapely.get_parts(mark.shape), key=box.distance).point_on_surface().coords[0]
    line = shapely.shortest_line(box, shapely.Point(end))
    dotted = shapely.GeometryCollection([line, shapely.Point(end).buffer(1.6 * pixel, quad_segs=2)])
    return _label(mark, spot, line.coords[0], Mark(dotted, LEADERS))


def _half(mark: Mark, pixel: float) -> np.ndarray:
    """Half the width and height of a mark's tag."""
    ems = sum(WIDTHS.get(letter, LETTER) for letter in mark.label[:LONGEST])
    return np.array([pixel * (mark.role.size * ems + 8) / 2, pixel * (mark.role.size + 6) / 2])


def _parts(mark: Mark) -> np.ndarray:
    """The bounds of each of a mark's parts, such as a platoon's bases, as columns."""
    return np.asarray(shapely.bounds(shapely.get_parts(mark.shape)).T)


def _is_marker(mark: Mark, pixel: float) -> bool:
    west, south, east, north = mark.bounds
    return bool(mark.role.fill) and max(east - west, north - south) < MARKER * pixel


def _count_near(boxes: np.ndarray, mark: Mark, spot: Point, pixel: float) -> int:
    """How many of some boxes are next to a mark's tag."""
    reach = _half(mark, pixel) + NEAR * pixel
    return int(np.count_nonzero(_shared(boxes, [*(spot - reach), *(spot + reach)])))


def _grown(bounds: Sequence[float], by: float) -> Sequence[float]:
    west, south, east, north = bounds
    return west - by, south - by, east + by, north + by


def _shared(boxes: np.ndarray, box: Sequence[float] | np.ndarray) -> np.ndarray:
    """The area that each column of `boxes` has in common with one box, or with each of a stack of them."""
    across = np.minimum(boxes[2], box[2]) - np.maximum(boxes[0], box[0])
    high = np.minimum(boxes[3], box[3]) - np.maximum(boxes[1], box[1])
    return np.asarray(np.maximum(across, 0) * np.maximum(high, 0))


def _centre(mark: Mark) -> tuple[float, float]:
    west, south, east, north = mark.bounds
    return (west + east) / 2, (south + north) / 2


def _label(mark: Mark, spot: Point, pin: Point, leader: Mark | None = None) -> Label:
    x, y = (round(float(each), 3) for each in spot)
    text = mark.label if len(mark.label) <= LONGEST else mark.label[: LONGEST - 1] + "…"
    return Label(x, y, text, mark.role.text, mark.role.size, not mark.role.inline, pin, leader)
