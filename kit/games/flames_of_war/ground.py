"""The table as the rules see it: zones, each with its going, shelter and mines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

import shapely
from shapely import Geometry

from kit.games.flames_of_war.core_rules import TERRAIN, CoreRules, key_for
from kit.games.flames_of_war.features import furnished, openings, steeps
from kit.games.flames_of_war.forces import Team
from kit.games.flames_of_war.fortress import FORT
from kit.games.flames_of_war.hazards import EFFECTS, HAZARDS, Finding, Hazard, Lie
from kit.games.flames_of_war.ratings import ON_FOOT, Arm, Going, Sheltered
from kit.play.checked import Point
from kit.play.names import choose
from kit.table.boxes import Boxes
from kit.table.geometry import Oblong, carried, rectangle
from kit.table.markers import terrain_of
from kit.table.paths import HAIR, Path, line_of
from kit.table.table import Piece, Table
from kit.table.units import TOLERANCE

KINDS = (*Hazard, *TERRAIN, FORT)

Findings = tuple[tuple[str, Finding], ...]
"""What is known of each hazard, by its name."""

GRAZE = 10 * TOLERANCE
"""How far a team may lean into a zone. A way along a barrier uses most of it, so a base is allowed it too."""

_EASY = (Going.ROAD, Going.CROSS_COUNTRY)


@dataclass(frozen=True, eq=False)
class Zone:
    """An area or a line with one effect. Only the arms in `open_to` may touch it, if it names any."""

    piece: Piece
    name: str
    shape: Geometry
    lie: Lie
    open_to: frozenset[Arm] | None = None
    mines: bool = False
    uncharted: bool = False
    note: str = ""
    tanks_only: bool = False
    _grown: dict[float, Geometry] = field(default_factory=dict, init=False, repr=False)

    def grown(self, radius: float) -> Geometry:
        """Where a disc's centre would be if it overlapped the zone."""
        if radius not in self._grown:
            self._grown[radius] = _grow(self.shape, radius)
        return self._grown[radius]

    def going(self, team: Team) -> Going:
        if self.open_to is None:
            return self.lie.going
        if team.arm not in self.open_to or (self.tanks_only and not team.is_tank):
            return Going.IMPASSABLE
        return Going.CROSS_COUNTRY if self.lie.going is Going.IMPASSABLE else self.lie.going

    def bars(self, team: Team) -> bool:
        return self.going(team) is Going.IMPASSABLE

    def slows(self, team: Team) -> bool:
        """Whether it is rough going to a team, or worse."""
        return self.going(team) not in _EASY

    def lies_under(self, base: Oblong) -> bool:
        """Whether a base more than touches it."""
        return bool(self.shape.intersects(_footprint(base)))

    def overrun(self, base: Oblong, course: float) -> float:
        """How far a base on a course must go back to be clear of the part that it is on."""
        if not self.lies_under(base):
            return 0
        (at, depth, width, facing), (east, north) = base, carried((1, 0), turn=course)
        shared = self.shape.intersection(shape := _footprint(base))
        front = (shapely.get_coordinates(shape) @ (east, north)).max()
        near, far = 0.0, front - (shapely.get_coordinates(shared) @ (east, north)).min(initial=front)
        while facing != course and far - near > HAIR:  # going crabwise, it may be clear before its front is past
            back = (near + far) / 2
            there = (at[0] - back * east, at[1] - back * north), depth, width, facing
            near, far = (back, far) if shared.intersects(_footprint(there)) else (near, back)
        return float(far) + GRAZE


class Paving(NamedTuple):
    going: Going
    shape: Geometry


class Ground:
    """An index of a table's zones."""

    def __init__(self, table: Table, findings: Findings, rules: CoreRules) -> None:
        known = dict(findings)
        pieces = terrain_of(table)
        zones = (zone for piece in pieces for zone in _zones_of(piece, known.get(piece.name), table, rules))
        self.zones = tuple(zone for zone in zones if not zone.shape.is_empty)
        self.bare = rules.open_ground

    @cached_property
    def boxes(self) -> Boxes[Zone]:
        return Boxes(self.zones)

    def paved(self, going: Going) -> Geometry:
        """The roads, and whatever else is laid down as this going or better, whatever the bare table is."""
        return _joined(tuple(zone for zone in self.zones if going.or_worse(zone.lie.going) is going))

    @cached_property
    def _pavings(self) -> Boxes[Paving]:
        """Best first, and only those that are better than the bare table."""
        return Boxes(Paving(going, self.paved(going)) for going in takewhile(lambda each: each is not self.bare, _EASY))

    def surface(self, path: Path) -> Going:
        """The best going that carries a team's centre all the way: a road's, or else the bare table's."""
        for going, shape in self._pavings.near(path[:1]):
            if shape.covers(line_of(path)):
                return going
        return self.bare

    def near(self, points: Sequence[Point], reach: float = 0) -> list[Zone]:
        """The zones that something within reach of a path through some points might touch."""
        return self.boxes.near(points, reach)

    def shelter(self, point: Point, arm: Arm, stationary: bool) -> tuple[bool, bool]:
        """Whether the ground at a point gives a team Concealment, and whether Bulletproof Cover."""
        return _shelter(self, point, arm, stationary)

    def under(self, shape: Geometry) -> list[Zone]:
        """The zones that a shape touches."""
        west, south, east, north = shape.bounds
        return [zone for zone in self.near([(west, south), (east, north)]) if zone.shape.intersects(shape)]


ground_of = lru_cache(maxsize=512)(Ground)


@lru_cache(maxsize=64)
def _footprint(base: Oblong) -> Geometry:
    (at, depth, width, facing), lean = base, GRAZE - TOLERANCE
    return rectangle(at, depth - 2 * lean, width - 2 * lean, facing)


@lru_cache(maxsize=256)
def _shelter(ground: Ground, point: Point, arm: Arm, stationary: bool) -> tuple[bool, bool]:
    """Kept for a while, as every team that aims at another asks it."""
    lies = [zone.lie for zone in ground.near([point]) if shapely.intersects_xy(zone.shape, *point)]
    if not lies:
        return False, False
    counts = {
        Sheltered.NOBODY: False,
        Sheltered.STATIONARY_INFANTRY: arm is Arm.INFANTRY and stationary,
        Sheltered.INFANTRY: arm is Arm.INFANTRY,
        Sheltered.ALL_TEAMS: True,
    }
    return any(counts[lie.conceals] for lie in lies), any(counts[lie.bulletproof] for lie in lies)


@lru_cache(maxsize=64)
def _joined(zones: tuple[Zone, ...]) -> Geometry:
    """Kept, as charting a hazard seldom changes the roads."""
    shapes = [shapely.Polygon(), *(zone.shape for zone in zones)]
    joined = shapely.union_all(shapes).buffer(TOLERANCE, join_style="mitre")
    shapely.prepare(joined)
    return joined


@lru_cache(maxsize=4096)
def _grow(shape: Geometry, radius: float) -> Geometry:
    grown = shape.buffer(max(radius - GRAZE, TOLERANCE), quad_segs=4)
    shapely.prepare(grown)
    return grown


@lru_cache(maxsize=4096)
def _zones_of(piece: Piece, finding: Finding | None, table: Table, rules: CoreRules) -> tuple[Zone, ...]:
    """Kept, so that charting one hazard doesn't redo the others."""
    return tuple(_zones(piece, finding, table, rules))


@lru_cache(maxsize=16)
def _roads(table: Table) -> Geometry:
    return shapely.union_all([piece.shape for piece in table if piece.kind == "road"])


def _zones(piece: Piece, finding: Finding | None, table: Table, rules: CoreRules) -> Iterator[Zone]:
    kind = choose(piece.kind, KINDS, "kind of terrain")
    if kind == FORT:
        yield from _fort_zones(furnished(piece, table.unit, rules))
    elif kind not in HAZARDS:
        key = key_for("terrain", kind)
        lie: Lie = getattr(rules, key)
        shape = piece.shape.difference(_roads(table)) if kind not in ("road", "building") else piece.shape
        yield Zone(piece, piece.name, shape, lie, ON_FOOT if kind == "building" else None, note=rules.note(key))
    elif finding is None:
        yield Zone(piece, piece.name, piece.shape, Lie(Going.IMPASSABLE), uncharted=True)
    else:
        yield from _hazard_zones(furnished(piece, table.unit, rules), finding, table, rules)


def _hazard_zones(piece: Piece, finding: Finding, table: Table, rules: CoreRules) -> Iterator[Zone]:
    hazard, lie, _, mines = EFFECTS[finding]
    if hazard in (Hazard.WADI, Hazard.ESCARPMENT):
        face, access = ("bank", Lie(Going.DIFFICULT)) if hazard is Hazard.WADI else ("cliff", lie)
        for bank in piece.shapes_of("bank"):
            for steep in steeps(piece, bank, table.unit):
                yield Zone(piece, f"the {face} of {piece.name}", steep, Lie(Going.IMPASSABLE), ON_FOOT)
            for span in openings(piece, bank, table.unit):
                open_to = ON_FOOT if access.going is Going.IMPASSABLE else None
                yield Zone(piece, f"the gap in {piece.name}", shapely.ops.substring(bank, *span), access, open_to)
        if hazard is Hazard.WADI:
            yield Zone(piece, f"the floor of {piece.name}", piece.shape, lie)
    elif hazard is Hazard.VILLAGE:
        note = rules.note("terrain_building")
        for house in piece.shapes_of("building"):
            yield Zone(piece, f"a building of {piece.name}", house, rules.terrain_building, ON_FOOT, note=note)
    else:
        # The sheet bars vehicles and all guns from a watering hole; horses wade in with the infantry.
        open_to = frozenset({Arm.INFANTRY, Arm.CAVALRY}) if hazard is Hazard.OASIS else None
        yield Zone(piece, piece.name, piece.shape, lie, open_to, mines)


def _fort_zones(fort: Piece) -> Iterator[Zone]:
    walls = shapely.union_all(fort.shapes_of("wall") + fort.shapes_of("tower"))
    yield Zone(fort, fort.name, fort.shape, Lie(foxholes=False))
    yield Zone(fort, f"the walls of {fort.name}", walls, Lie(Going.IMPASSABLE), frozenset())
    for gap in fort.shapes_of("ruined wall"):
        yield Zone(fort, f"the ruined wall of {fort.name}", gap, Lie(Going.DIFFICULT))
