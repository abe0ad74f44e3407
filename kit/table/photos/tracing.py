"""Finding outlines in a picture by colour, with no model. Points are pixels, from the top left corner."""

from typing import Any

import numpy as np
import scipy
import shapely
from contourpy import contour_generator
from shapely import Geometry

from kit.play.checked import Point
from kit.play.names import Name
from kit.play.objections import Illegal, impossible
from kit.table.geometry.shapes import nearest_points

BLUR = 1 / 700  # of the picture's longer side: enough to smooth out a cloth's weave
# A shadow darkens red, green and blue in much the same ratio, so hue counts for more than lightness.
TO_COLOUR = np.array([(1, -1, 0), (0.5, 0.5, -1), (0.1, 0.1, 0.1)], np.float32).T
BLACK = 12  # of 255: below this a colour is mostly noise
FAINTEST = 0.06  # the least difference from the cloth that can be a piece
INK = 0.65  # a drawn line is darker than this share of the ground beside it
SHEET_TRIES = 4


class Match(Name):
    """What counts as part of the piece that is clicked."""

    SHADE = "just this shade"
    COLOUR = "this colour"
    ANYTHING = "all but the cloth"


class Tracer:
    """A picture made ready for tracing. Its cloth is whatever colour is usual near its edges."""

    def __init__(self, pixels: np.ndarray) -> None:
        self._pixels, self._blur = pixels, BLUR * max(pixels.shape)
        logs = np.log(pixels.astype(np.float32) + BLACK)
        self._colours = scipy.ndimage.gaussian_filter(logs @ TO_COLOUR, self._blur, axes=(0, 1))
        rows, columns = pixels.shape[:2]
        rim = np.ones((rows, columns), bool)
        rim[rows // 6 : -rows // 6, columns // 6 : -columns // 6] = False
        self._cloth = np.median(self._colours[rim][::23], axis=0)

    def outline_at(self, at: Point, match: Match = Match.COLOUR, without: Geometry | None = None) -> Geometry:
        """The patch round a point, whose edge lies half way from its colour to the cloth's."""
        row, column = self._pixel(at)
        reach = int(2 * self._blur)
        patch = self._colours[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1]
        colour, allowed = np.median(patch, axis=(0, 1)), self._outside(without)
        for _ in range(2):  # the second time by the colour of the whole patch, wherever on it the click fell
            # The more that its hue tells a piece from the cloth, the less is left to lightness, and so to shadows.
            weights = np.array(
                [1, 1, FAINTEST * 2 / max(np.hypot(*(colour - self._cloth)[:2]), FAINTEST * 2)], np.float32
            )
            if (contrast := np.linalg.norm((colour - self._cloth) * weights)) < FAINTEST:
                return self._ringed(row, column)
            if match is Match.ANYTHING:
                likeness = _length((self._colours - self._cloth) * weights) - contrast / 2
                mask = scipy.ndimage.binary_fill_holes((likeness > 0) & allowed)
            else:
                likeness = contrast / (4 if match is Match.SHADE else 2) - _length((self._colours - colour) * weights)
                mask = (likeness > 0) & allowed
            region = self._region(mask, row, column)
            if match is not Match.COLOUR:
                break
            colour = np.median(self._colours[region], axis=0)
        return self._contour(region, likeness)

    def sheet(self) -> np.ndarray | None:
        """The corners of the whitest thing that has four straight sides, if anything has."""
        whiteness = scipy.ndimage.minimum_filter(
            scipy.ndimage.uniform_filter(self._pixels.min(axis=2), 5), int(20 * self._blur)
        )
        for _ in range(SHEET_TRIES):
            row, column = np.unravel_index(whiteness.argmax(), whiteness.shape)
            try:
                found = self.outline_at((float(column), float(row)))
            except Illegal:
                return None
            if (corners := _corners_of(found)) is not None:
                return corners
            whiteness *= self._outside(found)
        return None

    def largest_piece(self, without: Geometry) -> Point:
        """A point well inside the largest thing that isn't cloth, and is wholly in the picture."""
        allowed, contrast = self._outside(without), _length(self._colours - self._cloth)
        noise = np.median(contrast[allowed])
        labels, _ = scipy.ndimage.label((contrast > max(FAINTEST, 4 * noise)) & allowed)
        areas = np.bincount(labels.ravel())
        areas[[0, *labels[[0, -1]].ravel(), *labels[:, [0, -1]].ravel()]] = 0
        if areas.max() < labels.size / 1000:
            raise impossible(
                "Tracing", "No piece was found wholly in the picture. Click the piece, or try a plainer cloth."
            )
        region = labels == areas.argmax()
        # The piece's fainter colours set its edge.
        typical = np.percentile(contrast[region], 25, method="lower")
        depth = scipy.ndimage.distance_transform_cdt(region & (abs(contrast - typical) < 0.15 * typical))
        row, column = np.unravel_index(depth.argmax(), depth.shape)
        return float(column), float(row)

    def _ringed(self, row: int, column: int) -> Geometry:
        """The ground within an unbroken dark line, as on a map in black and white."""
        grey = self._pixels.mean(axis=2, dtype=np.float32)
        inked = grey < INK * scipy.ndimage.grey_closing(grey, int(6 * self._blur) + 1)
        region = scipy.ndimage.binary_fill_holes(self._region(~inked, row, column))
        if region.mean() > 1 / 4:  # it is the open table
            raise _nothing_there()
        return self._contour(region, region - 0.5).buffer(self._blur / 2, quad_segs=1, join_style="mitre")

    def _pixel(self, at: Point) -> tuple[int, int]:
        rows, columns = self._pixels.shape[:2]
        if not (0 <= at[0] <= columns and 0 <= at[1] <= rows):
            raise impossible("Tracing", "That point is off the picture. Click on a piece.")
        return min(int(at[1]), rows - 1), min(int(at[0]), columns - 1)

    def _outside(self, shape: Geometry | None) -> np.ndarray:
        """Which pixels are clear of a shape and its blurred edge."""
        from PIL import Image, ImageDraw

        mask = Image.new("1", self._pixels.shape[1::-1], 1)
        if shape:
            ImageDraw.Draw(mask).polygon(list(shape.buffer(2 * self._blur).exterior.coords), 0)
        return np.array(mask)

    def _region(self, mask: np.ndarray, row: int, column: int) -> np.ndarray:
        """The part of a mask that is at or by a pixel, without any threads that lead off it."""
        thread, reach = 2 * int(self._blur) + 1, int(4 * self._blur)
        labels, _ = scipy.ndimage.label(
            scipy.ndimage.maximum_filter(scipy.ndimage.minimum_filter(mask, thread), thread)
        )
        near = labels[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1]
        if not near.any():
            raise _nothing_there()
        return np.asarray(labels == np.bincount(near[near > 0]).argmax())

    def _contour(self, region: np.ndarray, likeness: np.ndarray) -> Geometry:
        """A region's outer edge, to a fraction of a pixel."""
        heights = np.pad(np.where(scipy.ndimage.maximum_filter(region, 3), likeness, -1), 1, constant_values=-1)
        rings: Any = contour_generator(z=heights).lines(0)
        patches = (shapely.Polygon(ring - 0.5) for ring in rings if len(ring) > 3)
        return max(patches, key=shapely.area).simplify(self._blur / 3)


def _length(differences: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(np.einsum("ijk,ijk->ij", differences, differences)))


def _nothing_there() -> Illegal:
    return impossible(
        "Tracing", "Nothing stands out from the cloth there. Click well inside a piece, or draw it by hand."
    )


def _corners_of(outline: Geometry) -> np.ndarray | None:
    """Where an outline's four sides meet, if it has four. They are fitted whole, as blurring rounds its corners."""
    rough = shapely.get_coordinates(outline.convex_hull)[:-1]
    while len(rough) > 4:
        triangles = shapely.polygons(np.stack([np.roll(rough, shift, axis=0) for shift in (-1, 0, 1)], axis=1))
        rough = np.delete(rough, shapely.area(triangles).argmin(), axis=0)
    if len(rough) < 4 or shapely.Polygon(rough).symmetric_difference(outline).area > 0.1 * outline.area:
        return None
    sides = []
    for start, end in zip(rough, np.roll(rough, -1, axis=0), strict=True):
        points = np.array(nearest_points(outline.exterior, np.linspace(start, end, 50)[5:-5].tolist()))
        normal = np.linalg.svd(points - points.mean(axis=0)).Vh[-1]
        sides.append([*normal, -np.median(points @ normal)])
    meetings = np.cross(sides, np.roll(sides, 1, axis=0))
    return np.asarray(meetings[:, :2] / meetings[:, 2:])
