"""Who sees whom, who has cover and who is uphill, between two spots."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import dist, hypot
from typing import NamedTuple

import shapely
from shapely import Geometry

from kit.games.mortem.ground import Footing, Spot, Troop, footing
from kit.games.mortem.house_rules import HouseRules, rules_of
from kit.games.mortem.pieces import is_hill, kinds_of, ridge_of
from kit.games.mortem.scale import Scale, scale_of
from kit.games.mortem.terrain import Cover, Screen
from kit.play.checked import Point
from kit.play.objections import impossible
from kit.table.geometry.shadows import shadows
from kit.table.table import Piece, Table
from kit.table.units import TOLERANCE, Unit


class Veil(NamedTuple):
    """From one eye, a line that passes through `shape` is seen along only out to `reach`.

    That spares any target in `spared`.
    """

    piece: Piece
    screen: Screen
    shape: Geometry
    reach: float
    spared: Geometry | None = None

    def hides(self, eye: Point, target: Point) -> bool:
        if dist(eye, target) <= self.reach + TOLERANCE or (self.spared and shapely.intersects_xy(self.spared, *target)):
            return False
        return _passes_through(shapely.LineString([eye, target]), self.shape)

    def shadow(self, eye: Point, far: float) -> Geometry:
        here = shapely.Point(eye)
        hidden = here.buffer(2 * far) if self.shape.area and self.shape.contains(here) else None
        hidden = hidden or shapely.union_all(shadows(eye, [self.shape], far))
        return hidden.difference(shapely.union_all([here.buffer(self.reach, quad_segs=16), self.spared]))


def _passes_through(line: Geometry, shape: Geometry) -> bool:
    """Grazing an area, or only starting or ending on a line, is not passing through."""
    return bool(line.relate_pattern(shape, "T********"))


def _veils(eye: Spot, target: Troop, bw: float, rules: HouseRules) -> Iterator[Veil]:
    """The sheet's visibility rules, for one watcher."""
    depth = rules.edge_depth * bw
    for piece in eye.table:
        shape, within = piece.shape, eye.is_in(piece)
        for row in (kind.row for kind in kinds_of(piece)):
            if row.screen is None or (row.screen is Screen.CROPS and not target.on_foot):
                continue
            veil = Veil(piece, row.screen, shape, row.visible * bw)
            match row.screen:
                case Screen.EDGE:
                    # From outside, the floor is hidden but not the ground beyond it.
                    beyond = None if within else eye.table.shape.difference(shape)
                    yield veil._replace(shape=shape.boundary, spared=beyond)
                case Screen.RIDGE:
                    yield veil._replace(shape=ridge_of(piece))
                    if rules.hills_mask and not within:
                        yield veil._replace(spared=shape)
                case Screen.WALLS:
                    yield veil._replace(shape=shape.buffer(-depth, join_style="mitre"))
                    if not within:
                        yield veil._replace(spared=shape)
                case Screen.THICKET | Screen.CROPS if within:
                    yield veil._replace(shape=shape.difference(shapely.Point(eye.at).buffer(depth, quad_segs=16)))
                case _:
                    yield veil


@dataclass(frozen=True)
class View:
    """How things stand for one of two bodies of troops."""

    footing: Footing
    hindrance: str  # why it can't see the other, if it can't
    cover: bool  # from the other's shooting
    uphill: bool

    @property
    def sees(self) -> bool:
        """Whether it can see the other."""
        return not self.hindrance


@dataclass(frozen=True)
class Encounter:
    """Two bodies of troops, `distance` BW apart (HBW in Pacto)."""

    first: View
    second: View
    distance: float

    def __repr__(self) -> str:
        lines = [f"{self.distance:.1f}{self.first.footing.scale.sign} apart."]
        for view in (self.first, self.second):
            claims = " They have cover." * view.cover + " They are uphill." * view.uphill
            sight = "They see the others." if view.sees else f"They can't see the others: {view.hindrance}."
            lines += [repr(view.footing), f"  {sight}{claims}"]
        return "\n".join(lines)


def encounter(
    table: Table,
    first: Point,
    second: Point,
    *,
    troops: tuple[str, str] = ("infantry", "infantry"),
    scale: Scale | str = "maximus",
    rules: HouseRules | None = None,
) -> Encounter:
    """Sight, cover and the uphill claim between troops at two points."""
    if isinstance(troops, str) or len(troops) != 2:
        raise impossible("Troops", "Give the troops at each spot, such as troops=('camels', 'infantry').")
    scale, rules = scale_of(scale), rules_of(rules)
    one, other = (Spot(table, at, Troop(troop)) for at, troop in zip((first, second), troops, strict=True))
    distance = dist(one.at, other.at) / _bw(table, scale)
    return Encounter(_view(one, other, scale, rules), _view(other, one, scale, rules), distance)


def _view(us: Spot, them: Spot, scale: Scale, rules: HouseRules) -> View:
    table, line = us.table, shapely.LineString([us.at, them.at])
    ground = footing(table, us.at, us.troop, scale=scale)
    veils = [veil for veil in _veils(us, them.troop, _bw(table, scale), rules) if veil.hides(us.at, them.at)]
    hindrance = _hindrance(min(veils, key=lambda veil: veil.reach), table, scale) if veils else ""
    shelters = [piece.shape for piece in table if any(kind.row.cover is Cover.ALL for kind in kinds_of(piece))]
    cover = ground.cover or any(_passes_through(line, shelter) for shelter in shelters)
    return View(ground, hindrance, cover, any(_uphill(hill, us, them) for hill in table if is_hill(hill)))


def _hindrance(veil: Veil, table: Table, scale: Scale) -> str:
    if veil.screen is Screen.CLIFFS:
        return f"{veil.piece.name} blocks the line of sight"
    return f"{veil.piece.name} limits sight to {veil.reach / _bw(table, scale):g}{scale.sign} {veil.screen}"


def _uphill(hill: Piece, us: Spot, them: Spot) -> bool:
    ours, theirs = (ridge_of(hill).distance(shapely.Point(spot.at)) for spot in (us, them))
    return us.is_in(hill) and ours < theirs - TOLERANCE


def hidden_from(
    table: Table,
    point: Point,
    troop: str = "infantry",
    *,
    scale: Scale | str = "maximus",
    rules: HouseRules | None = None,
) -> Geometry:
    """The region in which troops of some type can't be seen from a point."""
    eye, far = Spot(table, point, Troop.INFANTRY), hypot(table.width, table.depth)
    veils = _veils(eye, Troop(troop), _bw(table, scale_of(scale)), rules_of(rules))
    return shapely.union_all([veil.shadow(eye.at, far) for veil in veils]).intersection(table.shape)


def _bw(table: Table, scale: Scale) -> float:
    return scale.bw * Unit.CM.mm / table.unit.mm
