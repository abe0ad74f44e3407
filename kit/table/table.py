"""A table, the pieces on it, and how much of it they cover."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, field, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Self

import numpy as np
import shapely
from pydantic import AfterValidator, BeforeValidator, Field
from shapely import Geometry

from kit.play.checked import Caption, Notes, Point, Title, checked
from kit.play.names import Name, choose, fold, require_unique
from kit.play.objections import Illegal, Objection, impossible
from kit.table.geometry.shapes import Shape, centre_of, mended, moved, scaled
from kit.table.units import TOLERANCE, Unit

if TYPE_CHECKING:
    import pandas as pd

MOST_PIECES = 2_000
MOST_PARTS = 200
MOST_KINDS = 40
MOST_ANNOTATIONS = 200
ROUNDING = 0.002  # an overhang of no more than this is trimmed, and not refused
MOST_OWNED = 200  # pieces in a collection
DEPLOYMENT_AREA = "deployment area"
OBJECTIVE = "objective"
MARKERS = frozenset({DEPLOYMENT_AREA, OBJECTIVE})  # pieces that are not terrain

Word = Annotated[Title, AfterValidator(lambda kind: kind.lower().replace("_", " "))]
Length = Annotated[float, Field(gt=0, le=10_000)]


class Edge(Name):
    NORTH = "north"
    EAST = "east"
    SOUTH = "south"
    WEST = "west"


class Side(Name):
    ATTACKER = "attacker"
    DEFENDER = "defender"

    @property
    def enemy(self) -> "Side":
        return Side.DEFENDER if self is Side.ATTACKER else Side.ATTACKER


def side_named(name: str) -> Side:
    return Side.ATTACKER if any(word in fold(name) for word in ("attack", "opponent", "enemy")) else Side.DEFENDER


@checked
class Part:
    """A feature that moves with its piece, such as a wadi's bank or a village's building."""

    kind: Word
    shape: Shape


@checked
class Piece:
    """One piece of terrain, of any kind, in table coordinates.

    A deployment area belongs to a `side`, "attacker" or "defender". If none is given it is the defender's, unless
    its name has "attack", "opponent" or "enemy" in it.
    """

    name: Title
    kind: Word
    shape: Shape
    parts: Annotated[tuple[Part, ...], Field(max_length=MOST_PARTS)] = field(default=(), kw_only=True)
    side: Side | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "side", (self.side or side_named(self.name)) if self.kind == DEPLOYMENT_AREA else None)
        if self.shape.geom_type not in ("Polygon", "MultiPolygon"):
            mend = "Give it an outline, or a width with shape.buffer(1)."
            raise impossible("Shapes", f"{self.name} is a {self.shape.geom_type}, which has no area. {mend}")

    @cached_property
    def centre(self) -> Point:
        """The centre of its area."""
        return centre_of(self.shape)

    @cached_property
    def radius(self) -> float:
        """How far its furthest corner is from its centre."""
        return float(np.hypot(*(shapely.get_coordinates(self.shape) - self.centre).T).max())

    def shapes_of(self, kind: str) -> list[Geometry]:
        """The shapes of its parts of one kind."""
        return [part.shape for part in self.parts if part.kind == kind]

    def moved(self, by: Point = (0, 0), turn: float = 0) -> Self:
        """The piece turned anticlockwise about its centre, then slid."""
        return self.reshaped(lambda shape: moved(shape, by, turn, self.centre))

    def reshaped(self, change: Callable[[Geometry], Geometry]) -> Self:
        """The piece with the same change made to its outline and to each of its parts."""
        parts = tuple(Part(part.kind, change(part.shape)) for part in self.parts)
        return replace(self, shape=change(self.shape), parts=parts)

    @cached_property
    def _hash(self) -> int:
        return hash((self.shape.bounds, self.shape.area, len(self.parts)))

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"<Piece {self.name!r}: {self.kind} at ({self.centre[0]:.1f}, {self.centre[1]:.1f})>"


def scaled_piece(piece: Piece, factor: float) -> Piece:
    """A piece and its parts enlarged about the origin, as by a change of unit."""
    return piece if factor == 1 else piece.reshaped(lambda shape: scaled(shape, factor))


def owned(name: str, collection: Iterable[Piece]) -> Piece:
    """The piece of a collection that a player has named."""
    named = {piece.name: piece for piece in collection}
    return named[choose(name, named, "piece in the collection")]


@checked
class Kind:
    """A kind of terrain of a player's own. It is drawn in the `look` of another, and its game reads its `traits`."""

    name: Word
    look: str = ""
    colour: str = ""
    traits: tuple[tuple[str, bool | float | str], ...] = ()


# A game's own class for a kind says how it is stored.
StoredKind = Annotated[Kind, BeforeValidator(lambda kind: getattr(kind, "stored", kind))]


@checked
class Annotation:
    """A player's words at one point of the map, or an arrow along several."""

    points: Annotated[tuple[Point, ...], Field(min_length=1, max_length=500)]
    text: Caption = ""

    def __post_init__(self) -> None:
        if len(self.points) == 1 and not self.text:
            raise impossible("Labels", "A label has no words. Type some first.")
        if len(self.points) > 1 and len(set(self.points)) == 1:
            raise impossible("Arrows", "An arrow ends where it starts. Give it two different points.")


Annotations = Annotated[tuple[Annotation, ...], Field(max_length=MOST_ANNOTATIONS)]


class Cover(NamedTuple):
    """Per cent of the whole table, and of each quarter."""

    table: float
    north_west: float
    north_east: float
    south_west: float
    south_east: float

    def __repr__(self) -> str:
        shares = (f"{name.replace('_', '-')} {share:.1f}%" for name, share in self._asdict().items())
        return f"<Cover: {', '.join(shares)}>"


@checked
class Table:
    """A table, with x running east and y north from its south-west corner. Its pieces may overlap.

    Its `title`, `notes` and `annotations` are a player's own words, and its `kinds` their own kinds of terrain.

    >>> table = Table(72, 48, pieces=[Piece("Hill 112", "hill", shapely.box(10, 10, 22, 18))])
    >>> table["hill 112"]
    <Piece 'Hill 112': hill at (16.0, 14.0)>
    """

    width: Length
    depth: Length
    unit: Unit = Unit.INCH
    pieces: Annotated[tuple[Piece, ...], Field(max_length=MOST_PIECES)] = ()
    _: KW_ONLY
    title: Caption = ""
    notes: Notes = ""
    annotations: Annotations = ()
    kinds: Annotated[tuple[StoredKind, ...], Field(max_length=MOST_KINDS)] = ()

    def __post_init__(self) -> None:
        require_unique((piece.name for piece in self.pieces), "pieces")
        require_unique((kind.name for kind in self.kinds), "kinds of terrain")
        boxes = shapely.bounds([piece.shape for piece in self.pieces]).reshape(-1, 4)
        overhangs = np.hstack([-boxes[:, :2], boxes[:, 2:] - (self.width, self.depth)]).max(axis=1)
        if off := list(compress(self.pieces, overhangs > ROUNDING)):
            raise Illegal(*(replace(each, firm=True) for p in off for each in self.overhangs(p.name, p.shape)))
        if (overhangs > TOLERANCE).any():
            trimmed = (
                self._trimmed(p) if over > TOLERANCE else p for p, over in zip(self.pieces, overhangs, strict=True)
            )
            object.__setattr__(self, "pieces", tuple(trimmed))

    def _trimmed(self, piece: Piece) -> Piece:
        corner = self.width, self.depth
        return piece.reshaped(lambda shape: mended(shapely.transform(shape, lambda points: points.clip(0, corner))))

    @cached_property
    def shape(self) -> Geometry:
        """The whole surface."""
        return shapely.box(0, 0, self.width, self.depth)

    @cached_property
    def _named(self) -> dict[str, Piece]:
        return {piece.name: piece for piece in self.pieces}

    def __getitem__(self, name: str) -> Piece:
        return self._named[choose(name, self._named, "piece")]

    def __iter__(self) -> Iterator[Piece]:
        return iter(self.pieces)

    def __contains__(self, name: object) -> bool:
        if isinstance(name, str):
            return name in self._named or fold(name) in map(fold, self._named)
        return name in self.pieces

    def __len__(self) -> int:
        return len(self.pieces)

    def __bool__(self) -> bool:
        """A bare table is still a table."""
        return True

    def to_frame(self) -> "pd.DataFrame":
        """A row for each piece, by name: its kind, side, centre, area and shapely outline."""
        import pandas as pd

        rows = [(each.name, each.kind, each.side, *each.centre, each.shape.area, each.shape) for each in self]
        return pd.DataFrame(rows, columns=["name", "kind", "side", "x", "y", "area", "geometry"]).set_index("name")

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The pieces as a GeoJSON FeatureCollection, in table coordinates."""
        features = [
            {
                "type": "Feature",
                "properties": {"name": each.name, "kind": each.kind, "side": each.side, "unit": self.unit},
                "geometry": each.shape.__geo_interface__,
            }
            for each in self
        ]
        return {"type": "FeatureCollection", "bbox": self.shape.bounds, "features": features}

    def edge(self, edge: Edge) -> Geometry:
        """One edge, as a line."""
        return self._edges[Edge(edge)]

    @cached_property
    def _edges(self) -> dict[Edge, Geometry]:
        w, d = self.width, self.depth
        north, east, south, west = [(0, d), (w, d)], [(w, 0), (w, d)], [(0, 0), (w, 0)], [(0, 0), (0, d)]
        return dict(zip(Edge, shapely.linestrings([north, east, south, west]), strict=True))

    def strip(self, edge: Edge, depth: float) -> Geometry:
        """The ground within so far of one edge."""
        return self.edge(edge).buffer(depth).intersection(self.shape)

    @property
    def short_edges(self) -> list[Edge]:
        """The two ends, or every edge of a square table."""
        ends = [Edge.WEST, Edge.EAST] if self.width >= self.depth else []
        return [*ends, Edge.SOUTH, Edge.NORTH] if self.width <= self.depth else ends

    def inset(self, point: Point) -> float:
        """How far a point lies inside the nearest edge; negative if it is off the table."""
        x, y = point
        return min(x, y, self.width - x, self.depth - y)

    def margins(self, shape: Geometry) -> dict[Edge, float]:
        """How far a shape lies inside each edge; negative where it hangs over."""
        west, south, east, north = shape.bounds
        return {
            Edge.NORTH: self.depth - north,
            Edge.EAST: self.width - east,
            Edge.SOUTH: south,
            Edge.WEST: west,
        }

    def overhangs(self, name: str, shape: Geometry) -> Iterator[Objection]:
        """An objection for each edge that a shape hangs over."""
        for edge, margin in self.margins(shape).items():
            if margin < -TOLERANCE:
                over = self.unit.show(-margin, unlike=0)
                message = f"{name} is off the table, {over} past the {edge} edge. Move it in."
                yield Objection("On the table", message, shape)

    @cached_property
    def cover(self) -> Cover:
        """The share of the ground under any terrain. Overlaps count once, and markers not at all."""
        terrain = shapely.union_all([piece.shape for piece in terrain_of(self)])
        across, up = self.width / 2, self.depth / 2
        quarters = [shapely.box(x, y, x + across, y + up) for y in (up, 0) for x in (0, across)]
        return Cover(*(100 * terrain.intersection(part).area / part.area for part in (self.shape, *quarters)))

    def with_piece(self, piece: Piece) -> Self:
        """The table with a piece added, or put in the place of its namesake."""
        return replace(self, pieces=tuple((self._named | {piece.name: piece}).values()))

    def without(self, name: str) -> Self:
        """The table with a piece taken off."""
        gone = self[name]
        return replace(self, pieces=tuple(piece for piece in self.pieces if piece is not gone))

    @cached_property
    def _hash(self) -> int:
        return hash((self.width, self.depth, self.pieces))

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"<Table {self.width:g} × {self.depth:g} {self.unit}, pieces: {len(self.pieces)}>"

    def _repr_png_(self) -> bytes:
        from kit.draw.terrain import table_scene

        return table_scene(self)._repr_png_()


def terrain_of(table: Table) -> list[Piece]:
    """Every piece but the markers."""
    return [piece for piece in table if piece.kind not in MARKERS]


CUSTOM = "custom"

SIZES = {
    "6 × 4 ft": Table(72, 48),
    "4 × 4 ft": Table(48, 48),
    "4 × 3 ft": Table(48, 36),
    "8 × 4 ft": Table(96, 48),
    "8 × 6 ft": Table(96, 72),
    "180 × 120 cm": Table(180, 120, Unit.CM),
    "120 × 120 cm": Table(120, 120, Unit.CM),
    "120 × 90 cm": Table(120, 90, Unit.CM),
    "240 × 120 cm": Table(240, 120, Unit.CM),
    "240 × 180 cm": Table(240, 180, Unit.CM),
}
