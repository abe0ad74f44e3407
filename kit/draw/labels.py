"""Finding each label a spot where it hides no token and no other label."""

from collections.abc import Iterable, Sequence
from math import isnan
from typing import NamedTuple

import numpy as np
import shapely

from kit.draw.marks import Layer, Mark, span_of
from kit.play.checked import Point

MAP_PIXELS = 650  # the width that labels are laid out for; zooming in only spreads them
LETTER = 0.63  # most letters' width, as a share of their height, in a broad typeface
WIDTHS = dict.fromkeys("mwMW", 0.95) | dict.fromkeys("fijlrtI .,:'", 0.35)
LONGEST = 30
MISSING_GLYPH = "Glyph .* missing|Matplotlib currently does not support"  # its warnings of letters that a font lacks
ASTRAY = 0.25  # how much lying on other terrain matters, beside hiding a token or a tag

# Where a tag may go, in steps of its own size from the mark's centre or rim, best first.
SPOTS = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, 0)])

Options = tuple[np.ndarray, np.ndarray]
"""The boxes that a label may take, as rows of wests, souths, easts and norths, and the cost of each."""


class Label(NamedTuple):
    x: float
    y: float
    text: str
    ink: str
    size: float
    tag: bool


def place_labels(marks: Sequence[Mark], width: float, depth: float) -> list[Label]:
    """Every label, with lettering where it belongs and tags on the surface, where they overlap least."""
    labelled = [mark for mark in marks if mark.label and not isnan(mark.bounds[0])]
    lettering = [_label(mark, *_centre(mark)) for mark in labelled if mark.role.inline]
    tagged = sorted((mark for mark in labelled if not mark.role.inline), key=lambda mark: mark.role.layer)
    if not tagged:
        return lettering
    tokens = [(mark.bounds, 1.0) for mark in marks if mark.role.layer == Layer.TOKENS and mark.key]
    terrain = [(mark.bounds, ASTRAY) for mark in tagged if mark.is_compact]
    options = [mark.remembered(_options, pixel_of(width, depth), width, depth) for mark in tagged]
    return lettering + [
        _label(mark, *spot) for mark, spot in zip(tagged, best_spots(options, tokens + terrain), strict=True)
    ]


def best_spots(options: Sequence[Options], obstacles: Iterable[tuple[Sequence[float], float]]) -> list[Point]:
    """The middle of each label's cheapest box, taken in turn.

    Besides its own cost, a box costs the area of earlier labels that it covers, and that of each obstacle's bounds
    times the obstacle's weight.
    """
    boxes, cost = (np.hstack(each) for each in zip(*options, strict=True))
    for bounds, weight in obstacles:
        cost += weight * _shared(boxes, bounds)
    spots, end = [], 0
    for _, own in options:
        start, end = end, end + len(own)
        west, south, east, north = box = boxes[:, start + cost[start:end].round(6).argmin()].tolist()
        cost[end:] += _shared(boxes[:, end:], box)
        spots.append(((west + east) / 2, (south + north) / 2))
    return spots


def pixel_of(width: float, depth: float) -> float:
    """The length that stands for a pixel when a scene's labels are laid out."""
    return span_of(width, depth) / MAP_PIXELS


def _options(mark: Mark, pixel: float, width: float, depth: float) -> Options:
    """The boxes that a mark's tag may take, best first, and what each costs for lying on the mark itself."""
    ems, surface = sum(WIDTHS.get(letter, LETTER) for letter in mark.label[:LONGEST]), np.array([width, depth])
    half = pixel * np.array([mark.role.size * ems + 8, mark.role.size + 6]) / 2
    wanted = _spots(mark, half)
    spots = wanted.clip(np.minimum(half, surface / 2), np.maximum(surface - half, surface / 2))
    boxes = np.vstack([(spots - half).T, (spots + half).T])
    # A tag that slides in from an edge may land on its own mark, and none should lie on its own token.
    hiding = (spots != wanted).any(axis=1) | (mark.role.layer == Layer.TOKENS)
    return boxes, _shared(boxes, mark.bounds) * (hiding - ASTRAY * mark.is_compact)


def _spots(mark: Mark, half: np.ndarray) -> np.ndarray:
    """Where the middle of a mark's tag may go, best first."""
    west, south, east, north = mark.bounds
    reach = np.array([east - west, north - south]) / 2
    around = _centre(mark) + SPOTS * (reach + half)
    if mark.role.layer < Layer.TOKENS and not mark.is_compact:
        # A winding or slanting shape leaves most of its box empty, so step out from its middle until clear.
        steps = np.reshape(np.meshgrid(np.linspace(-1, 1, 5), np.linspace(-5, 5, 21)), (2, -1)).T * half
        spots = mark.shape.point_on_surface().coords[0] + steps[np.hypot(*steps.T).argsort(kind="stable")]
        clear = ~shapely.intersects(shapely.box(*(spots - half).T, *(spots + half).T), mark.shape)
        around = np.vstack([spots[clear][:8], around])
    return np.asarray(around)


def _shared(boxes: np.ndarray, box: Sequence[float]) -> np.ndarray:
    """The area that each column of `boxes` has in common with one box."""
    across = np.minimum(boxes[2], box[2]) - np.maximum(boxes[0], box[0])
    high = np.minimum(boxes[3], box[3]) - np.maximum(boxes[1], box[1])
    return np.asarray(np.maximum(across, 0) * np.maximum(high, 0))


def _centre(mark: Mark) -> tuple[float, float]:
    west, south, east, north = mark.bounds
    return (west + east) / 2, (south + north) / 2


def _label(mark: Mark, x: float, y: float) -> Label:
    text = mark.label if len(mark.label) <= LONGEST else mark.label[: LONGEST - 1] + "…"
    return Label(round(float(x), 3), round(float(y), 3), text, mark.role.text, mark.role.size, not mark.role.inline)
