"""Finding each label a spot where it hides no token and no other label."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from kit.draw.scene import Layer, Mark, Scene

MAP_PIXELS = 700  # the width that labels are laid out for; zooming in only spreads them
LETTER = 0.56  # a letter's width, as a share of its height
LONGEST = 30

# Where a tag may go, in steps of its own size from the mark's centre or rim, best first.
SPOTS = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, 0)])


class Label(NamedTuple):
    x: float
    y: float
    text: str
    ink: str
    size: float
    tag: bool


def place_labels(scene: Scene) -> list[Label]:
    """Every label, with lettering where it belongs and tags on the surface, where they overlap least."""
    pixel = pixel_of(scene)
    labelled = [mark for mark in scene.marks if mark.label and not mark.shape.is_empty]
    lettering = [_label(mark, *_centre(mark)) for mark in labelled if mark.role.inline]
    tagged = sorted((mark for mark in labelled if not mark.role.inline), key=lambda mark: mark.role.layer)
    tokens = [mark.bounds for mark in scene.marks if mark.role.layer == Layer.TOKENS and mark.key]
    taken = np.zeros((len(tokens) + len(tagged), 4))
    taken[: len(tokens)] = np.reshape(tokens, (-1, 4))
    features = np.reshape([mark.bounds for mark in tagged if _is_compact(mark)], (-1, 4))
    surface = np.array([scene.width, scene.depth])
    tags = []
    for number, mark in enumerate(tagged, len(tokens)):
        letters = min(len(mark.label), LONGEST)
        half = pixel * np.array([LETTER * mark.role.size * letters + 8, mark.role.size + 6]) / 2
        wanted = _spots(mark, *half)
        spots = wanted.clip(np.minimum(half, surface / 2), np.maximum(surface - half, surface / 2))
        boxes = np.hstack([spots - half, spots + half])
        hidden = _shared(boxes[:, None], taken[None, :number]).sum(axis=1)
        own = _shared(boxes, np.array(mark.bounds))
        # A tag that slides in from an edge may land on its own mark, and none should lie on its own token.
        hidden += own * ((spots != wanted).any(axis=1) | (mark.role.layer == Layer.TOKENS))
        astray = _shared(boxes[:, None], features[None]).sum(axis=1) - own * _is_compact(mark)
        best = (hidden + astray / 4).round(6).argmin()
        taken[number] = boxes[best]
        tags.append(_label(mark, *spots[best]))
    return lettering + tags


def pixel_of(scene: Scene) -> float:
    """The length that stands for a pixel when a scene's labels are laid out."""
    return max(scene.width, 1.5 * scene.depth) / MAP_PIXELS


@lru_cache(maxsize=4096)
def _spots(mark: Mark, across: float, high: float) -> np.ndarray:
    """Where the middle of a mark's tag may go, best first."""
    (west, south, east, north), half = mark.bounds, np.array([across, high])
    reach = np.array([east - west, north - south]) / 2
    around = _centre(mark) + SPOTS * (reach + half)
    if mark.role.layer < Layer.TOKENS and not _is_compact(mark):
        # A winding or slanting shape leaves most of its box empty, so step out from its middle until clear.
        steps = np.reshape(np.meshgrid(np.linspace(-1, 1, 5), np.linspace(-5, 5, 21)), (2, -1)).T * half
        spots = mark.shape.point_on_surface().coords[0] + steps[np.hypot(*steps.T).argsort(kind="stable")]
        clear = ~shapely.intersects(shapely.box(*(spots - half).T, *(spots + half).T), mark.shape)
        around = np.vstack([spots[clear][:8], around])
    return np.asarray(around)


@lru_cache(maxsize=4096)
def _is_compact(mark: Mark) -> bool:
    """Whether a mark fills enough of its box for the box to stand for it."""
    west, south, east, north = mark.bounds
    return bool(mark.shape.area > 0.55 * (east - west) * (north - south))


def _shared(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    sides = np.minimum(boxes[..., 2:], others[..., 2:]) - np.maximum(boxes[..., :2], others[..., :2])
    return np.asarray(sides.clip(0).prod(axis=-1))


def _centre(mark: Mark) -> tuple[float, float]:
    west, south, east, north = mark.bounds
    return (west + east) / 2, (south + north) / 2


def _label(mark: Mark, x: float, y: float) -> Label:
    text = mark.label if len(mark.label) <= LONGEST else mark.label[: LONGEST - 1] + "…"
    return Label(round(float(x), 3), round(float(y), 3), text, mark.role.text, mark.role.size, not mark.role.inline)
