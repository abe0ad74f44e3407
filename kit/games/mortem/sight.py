"""What the ground does to the troops at one spot, and who sees whom between two."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import dist, hypot
from typing import NamedTuple

import shapely
from shapely import Geometry

from kit.games.mortem.house_rules import USUAL, HouseRules, Scale, scale_of
from kit.games.mortem.terrain import Cover, Going, Screen, Terrain, is_hill, kinds_of, ridge_of, worst
from kit.play.checked import Point, checked
from kit.play.house_rules import rules_or
from kit.play.names import Name, listed
from kit.play.objections import impossible
from kit.table.geometry.shadows import shadows
from kit.table.table import Piece, Table
from kit.table.units import TOLERANCE, Unit


class Troop(Name):
    INFANTRY = "infantry"
    SKIRMISHERS = "skirmishers"  # on foot: the sheet's infantry SuGs
    CAVALRY = "cavalry"
    CAMELS = "camels"
    CHARIOTS = "chariots"
    ELEPHANTS = "elephants"

    @property
    def on_foot(self) -> bool:
        return self in (Troop.INFANTRY, Troop.SKIRMISHERS)


@checked
class Spot:
    """Troops at a point of a table."""

    table: Table
    at: Point
    troop: Troop

    def __post_init__(self) -> None:
        table = self.table
        if not shapely.intersects_xy(table.shape, *self.at):
            size = f"{table.width:g} × {table.depth:g} {table.unit}"
            raise impossible("On the table", f"({self.at[0]:g}, {self.at[1]:g}) is off the {size} table. Move it in.")

    def is_in(self, piece: Piece) -> bool:
        return bool(shapely.intersects_xy(piece.shape, *self.at))


@dataclass(frozen=True)
class Footing:
    """The effects at a spot, whose `speed_loss` is on top of the going, in BW, or in HBW for Pacto."""

    troop: Troop
    pieces: tuple[str, ...]
    going: Going
    speed_loss: float
    cover: bool
    on_slope: bool
    kill_a_base: bool
    may_shoot: bool
    barricades: bool
    scale: Scale

    @property
    def effects(self) -> list[str]:
        """The going, and then whatever else applies, in a few words each."""
        slower = f", and {self.speed_loss:g}{self.scale.sign} slower still" if self.speed_loss else ""
        effects = {
            "may not enter" if self.going is Going.IMPASSABLE else f"{self.going} going{slower}": True,
            "in cover": self.cover,
            "on a slope, for an uphill claim": self.on_slope,
            "Kill-a-Base if any base moves": self.kill_a_base,
            "may not shoot": not self.may_shoot,
            "behind barricades": self.barricades,
        }
        return [words for words, applies in effects.items() if applies]

    def __repr__(self) -> str:
        where = listed(self.pieces) or "the open"
        return f"{self.troop.capitalize()} in {where}: {'; '.join(self.effects)}."


def footing(table: Table, point: Point, troop: str = "infantry", *, scale: Scale | str = "maximus") -> Footing:
    """The going, speed effect, cover and slope for some troops at a point.

    >>> footing(Table(180, 120, "cm", [Piece("Erg", "sand dunes", shapely.box(0, 0, 30, 30))]), (9, 9), "camels")
    Camels in Erg: rough going.
    """
    spot = Spot(table, point, Troop(troop))
    pieces = [piece for piece in table if spot.is_in(piece)]
    if bare := [piece.name for piece in pieces if kinds_of(piece) == (Terrain.TERRAINED_HILLS,)]:
        mend = "Give it one, such as parts=[kit.Part('brush', shape)]."
        raise impossible("Terrained Hills", f"{bare[0]} has no slope, so its going is unknown. {mend}")
    rows = [kind.row for piece in pieces for kind in kinds_of(piece)]
    camels, skirmishers = spot.troop is Troop.CAMELS, spot.troop is Troop.SKIRMISHERS
    return Footing(
        spot.troop,
        tuple(piece.name for piece in pieces),
        worst([row.camels if camels and row.camels else row.going for row in rows]),
        speed_loss=max((row.speed_loss for row in rows), default=0),
        cover=any(row.cover is Cover.ALL or (skirmishers and row.cover is Cover.SKIRMISHERS) for row in rows),
        on_slope=any(map(is_hill, pieces)),
        kill_a_base=any(row.kill_a_base for row in rows),
        may_shoot=skirmishers or not any(row.only_skirmishers_shoot for row in rows),
        barricades=any(row.barricades for row in rows),
        scale=scale_of(scale),
    )


class SightLimit(NamedTuple):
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


def _sight_limits(eye: Spot, target: Troop, bw: float, rules: HouseRules) -> Iterator[SightLimit]:
    """The sheet's visibility rules, for one watcher."""
    depth = rules.edge_depth * bw
    for piece in eye.table:
        shape, within = piece.shape, eye.is_in(piece)
        for row in (kind.row for kind in kinds_of(piece)):
            if row.screen is None or (row.screen is Screen.CROPS and not target.on_foot):
                continue
            limit = SightLimit(piece, row.screen, shape, row.visible * bw)
            match row.screen:
                case Screen.EDGE:
                    # From outside, the floor is hidden but not the ground beyond it.
                    beyond = None if within else eye.table.shape.difference(shape)
                    yield limit._replace(shape=shape.boundary, spared=beyond)
                case Screen.RIDGE:
                    yield limit._replace(shape=ridge_of(piece))
                    if rules.hills_mask and not within:
                        yield limit._replace(spared=shape)
                case Screen.WALLS:
                    yield limit._replace(shape=shape.buffer(-depth, join_style="mitre"))
                    if not within:
                        yield limit._replace(spared=shape)
                case Screen.THICKET | Screen.CROPS if within:
                    yield limit._replace(shape=shape.difference(shapely.Point(eye.at).buffer(depth, quad_segs=16)))
                case _:
                    yield limit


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
            claims = (" They have cover." if view.cover else "") + (" They are uphill." if view.uphill else "")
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
    scale, rules = scale_of(scale), rules_or(rules, USUAL)
    one, other = (Spot(table, at, Troop(troop)) for at, troop in zip((first, second), troops, strict=True))
    distance = dist(one.at, other.at) / _bw(table, scale)
    return Encounter(_view(one, other, scale, rules), _view(other, one, scale, rules), distance)


def _view(us: Spot, them: Spot, scale: Scale, rules: HouseRules) -> View:
    table, line = us.table, shapely.LineString([us.at, them.at])
    ground = footing(table, us.at, us.troop, scale=scale)
    limits = [limit for limit in _sight_limits(us, them.troop, _bw(table, scale), rules) if limit.hides(us.at, them.at)]
    hindrance = _hindrance(min(limits, key=lambda limit: limit.reach), table, scale) if limits else ""
    shelters = [piece.shape for piece in table if any(kind.row.cover is Cover.ALL for kind in kinds_of(piece))]
    cover = ground.cover or any(_passes_through(line, shelter) for shelter in shelters)
    return View(ground, hindrance, cover, any(_uphill(hill, us, them) for hill in table if is_hill(hill)))


def _hindrance(limit: SightLimit, table: Table, scale: Scale) -> str:
    if limit.screen is Screen.CLIFFS:
        return f"{limit.piece.name} blocks the line of sight"
    return f"{limit.piece.name} limits sight to {limit.reach / _bw(table, scale):g}{scale.sign} {limit.screen}"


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
    limits = _sight_limits(eye, Troop(troop), _bw(table, scale_of(scale)), rules_or(rules, USUAL))
    return shapely.union_all([limit.shadow(eye.at, far) for limit in limits]).intersection(table.shape)


def _bw(table: Table, scale: Scale) -> float:
    return scale.bw * Unit.CM.mm / table.unit.mm
