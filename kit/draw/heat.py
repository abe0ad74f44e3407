"""Heat maps, as bands of one ink."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from contourpy import contour_generator

from kit.draw.scene import Layer, Mark, Role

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
        words = f"{name} " * (band == 0) + (bands[band] if bands else f"{100 * low:.0f}–{high:.0%}")
        marks.append(Mark(shape, Role(words, fill=ink, opacity=0.14 + 0.15 * band, layer=Layer.OVERLAY)))
    return marks
