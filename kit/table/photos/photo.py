"""A photograph as the kit keeps it, upright, reduced and with nothing but its pixels; and undoing its perspective."""

import io
import warnings
from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Annotated, Self

import numpy as np
import shapely
from numpy.typing import ArrayLike
from pydantic import Field
from shapely import Geometry

from kit.play.checked import Point, checked, instance
from kit.play.names import choose
from kit.play.objections import BadFile, impossible
from kit.table.geometry.shapes import moved, scaled
from kit.table.photos.tracing import Match, Tracer
from kit.table.table import Edge, Table
from kit.table.units import Unit

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF")
MOST_PIXELS = 65_000_000
KEPT = 2000  # pixels along the longer side
STRAIGHTENED = 1600
NEAR_EDGES = (Edge.SOUTH, Edge.EAST, Edge.NORTH, Edge.WEST)


PAPERS = {"A4": (29.7, 21.0), "Letter": (27.94, 21.59)}  # in centimetres

Pixels = Annotated[int, Field(ge=1, le=MOST_PIXELS)]


@checked
class Photo:
    """A picture. A point in it is given in pixels of the original, whose `size` it keeps, from the top left."""

    jpeg: Annotated[str, Field(pattern=r"^[A-Za-z0-9+/=]+$", max_length=20_000_000)]  # in base 64
    size: tuple[Pixels, Pixels]

    @classmethod
    def from_bytes(cls, content: bytes, name: str) -> Self:
        image, size = _decoded(content, name)
        return cls(_encoded(image, quality=92), size)

    def near_edge(self, corners: Sequence[Point], table: Table) -> Edge:
        """The edge of a table that is at the bottom of the picture: the south, unless it is seen from its end."""
        broadside = is_broadside(in_order(corners, self.size), self.size)
        return Edge.SOUTH if table.width == table.depth or broadside == (table.width > table.depth) else Edge.WEST

    def straightened(self, corners: Sequence[Point], table: Table, near: str | None = None) -> "Photo":
        """The table as if from straight above, given its four corners in any order, and the edge `near` the camera."""
        from PIL import Image

        scale = STRAIGHTENED / max(instance(table, Table, "the table").width, table.depth)
        width, depth = (max(round(side * scale), 1) for side in (table.width, table.depth))
        turns = NEAR_EDGES.index(Edge(near or self.near_edge(corners, table)))
        seen = np.roll(in_order(corners, self.size), turns, axis=0) * self._reduction
        matrix = homography(upright(width, depth)[::-1], seen)
        eight = (matrix / matrix[2, 2]).ravel()[:8].tolist()
        flat = self._image.transform((width, depth), Image.Transform.PERSPECTIVE, eight, Image.Resampling.BICUBIC)
        return Photo(_encoded(flat, quality=80), (width, depth))

    def outline_at(self, at: Point, match: str = Match.COLOUR) -> Geometry:
        """The outline of what lies at a point, in pixels."""
        return self._traced(at, match, None)

    def sheet(self) -> list[Point]:
        """The corners of the sheet of white paper."""
        if (corners := self._tracer.sheet()) is None:
            raise impossible("Tracing", "No sheet of white paper was found in the picture. Give its four corners.")
        return [(x, y) for x, y in (corners / self._reduction).tolist()]

    def measure(
        self,
        paper: str = "A4",
        unit: str = "cm",
        *,
        at: Point | None = None,
        sheet: Sequence[Point] | None = None,
        match: str = Match.ANYTHING,
    ) -> Geometry:
        """The true outline of a piece that lies beside a sheet of "A4" or "Letter" paper, centred on the origin.

        If the wrong things are found, give a point `at` the piece, or the corners of the `sheet`.
        """
        corners = self.sheet() if sheet is None else sheet
        return self.true_shape(self.piece_beside(corners, at, match), corners, paper, unit)

    def piece_beside(self, sheet: Sequence[Point], at: Point | None = None, match: str = Match.ANYTHING) -> Geometry:
        """The outline in pixels of the piece at a point, or else of the largest."""
        paper = shapely.Polygon(in_order(sheet, self.size) * self._reduction)
        if at is None:
            x, y = self._tracer.largest_piece(paper) / self._reduction
            at = x, y
        return self._traced(at, match, paper)

    def true_shape(self, outline: Geometry, sheet: Sequence[Point], paper: str, unit: str) -> Geometry:
        """An outline in pixels as it really is, centred on the origin, given the corners of the sheet of paper."""
        corners, sides = in_order(sheet, self.size), PAPERS[choose(paper, PAPERS, "paper")]
        matrix = homography(corners, upright(*(sides if is_broadside(corners, self.size) else sides[::-1])))
        nearness = np.vstack([corners, shapely.get_coordinates(outline)]) @ matrix[2, :2] + matrix[2, 2]
        if not (nearness / nearness[0] > 0.1).all():  # it is at the horizon, or beyond
            raise impossible("Tracing", "The piece can't lie flat beside a sheet with those corners. Put them right.")
        flat = scaled(projected(outline, matrix), Unit.CM.mm / Unit(unit).mm)
        return moved(flat, (-flat.centroid.x, -flat.centroid.y))

    @cached_property
    def address(self) -> str:
        """The picture as a browser takes it."""
        return f"data:image/jpeg;base64,{self.jpeg}"

    def _traced(self, at: Point, match: str, without: Geometry | None) -> Geometry:
        x, y = self._reduction * _Spot(at).at
        found = self._tracer.outline_at((x, y), Match(match), without)
        return shapely.transform(found, lambda corners: corners / self._reduction)

    @cached_property
    def _image(self) -> "Image":
        return _decoded(self._repr_jpeg_(), "The photograph")[0]

    @property
    def _reduction(self) -> np.ndarray:
        return np.asarray(np.divide(self._image.size, self.size))

    @property
    def _tracer(self) -> Tracer:
        return _tracer_of(self)

    def __repr__(self) -> str:
        return f"<Photo {self.size[0]} × {self.size[1]}>"

    def _repr_jpeg_(self) -> bytes:
        return b64decode(self.jpeg + "==")


@checked
class _Spot:
    at: Point


@lru_cache(maxsize=2)
def _tracer_of(photo: Photo) -> Tracer:
    """Only the latest are kept, as each is tens of megabytes."""
    return Tracer(np.asarray(photo._image))


def _decoded(content: bytes, name: str) -> tuple["Image", tuple[int, int]]:
    """A picture's reduced pixels the right way up, and its full size. A huge one is refused from its header alone."""
    from PIL import Image, ImageOps

    too_large = BadFile(
        f"{name}: it has over {MOST_PIXELS // 10**6} million pixels. Take or save it at a smaller size."
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(content), formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            if min(sides := image.size) < 32 or max(sides) > 20 * min(sides):
                raise BadFile(
                    f"{name}: at {image.width} × {image.height} pixels it is too small or too narrow to trace."
                )
            image.draft("RGB", (KEPT, KEPT))
            turned = ImageOps.exif_transpose(image)
            if turned.mode.startswith("I;16"):
                turned = Image.fromarray((np.asarray(turned) >> 8).astype(np.uint8))
            clear = turned.convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except BadFile:
        raise
    except (OSError, SyntaxError, ValueError):
        mend = "Save it again as a JPEG or PNG; an iPhone's HEIC must be converted."
        raise BadFile(f"{name}: this is not a picture that can be read, or it is damaged. {mend}") from None
    clear.thumbnail((KEPT, KEPT))
    bare = Image.new("RGB", clear.size, "white")  # a new image has no metadata
    bare.paste(clear, mask=clear)
    width, height = sorted(sides, reverse=bare.width > bare.height)
    return bare, (width, height)


def _encoded(image: "Image", quality: int) -> str:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality, subsampling=0, optimize=True)
    return b64encode(file.getvalue()).decode()


FOCAL_LENGTH = 0.75  # of a phone's main camera, as a share of the picture's longer side
LEAST_SHARE = 0.001  # of the picture, that a rectangle may cover


@checked
class _Corners:
    corners: tuple[Point, ...]


def in_order(corners: Sequence[Point], size: Point) -> np.ndarray:
    """Four pixels of a picture as its bottom left, bottom right, top right and top left corners.

    >>> in_order([(90, 10), (0, 70), (10, 10), (100, 70)], (100, 75)).tolist()
    [[0.0, 70.0], [100.0, 70.0], [90.0, 10.0], [10.0, 10.0]]
    """
    points = _Corners(corners).corners  # type: ignore[arg-type]
    hull = shapely.multipoints(np.reshape(points, (-1, 2))).convex_hull
    if len(points) != 4 or shapely.get_num_coordinates(hull) != 5 or hull.area < LEAST_SHARE * size[0] * size[1]:
        raise impossible("Corners", "Those points are not the corners of a rectangle. Give its four corners.")
    ring = shapely.get_coordinates(shapely.orient_polygons(hull, exterior_cw=True))[:-1]
    lowest = (ring + np.roll(ring, -1, axis=0))[:, 1].argmax()
    return np.asarray(np.roll(ring, -lowest, axis=0))


def upright(width: float, depth: float) -> np.ndarray:
    """A rectangle's south-west, south-east, north-east and north-west corners."""
    return np.array([(0, 0), (width, 0), (width, depth), (0, depth)], float)


def homography(starts: ArrayLike, ends: ArrayLike) -> np.ndarray:
    """The matrix of the perspective that takes four points to four others."""
    rows = [
        row
        for (x, y), (u, v) in zip(np.asarray(starts), np.asarray(ends), strict=True)
        for row in ((x, y, 1, 0, 0, 0, -u * x, -u * y, -u), (0, 0, 0, x, y, 1, -v * x, -v * y, -v))
    ]
    return np.asarray(np.linalg.svd(rows).Vh[-1].reshape(3, 3))


def projected(shape: Geometry, matrix: np.ndarray) -> Geometry:
    def carry(points: np.ndarray) -> np.ndarray:
        images = np.c_[points, np.ones(len(points))] @ matrix.T
        return np.asarray(images[:, :2] / images[:, 2:])

    return shapely.transform(shape, carry)


def is_broadside(corners: np.ndarray, size: Point) -> bool:
    """Whether a rectangle's bottom edge is really one of its longer ones, as a phone's camera would foreshorten it."""
    rays = (corners - np.array(size) / 2) / (FOCAL_LENGTH * max(size))
    across, away, _ = np.linalg.norm(homography(upright(1, 1), rays), axis=0)
    return bool(across >= away)
