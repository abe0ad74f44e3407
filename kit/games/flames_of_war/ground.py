"""The table as the rules see it: zones, each with its going, shelter and mines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from math import dist
from typing import Any, NamedTuple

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
from kit.table.markers import terrain_of
from kit.table.paths import Path, line_of
from kit.table.table import Piece, Table
from kit.table.units import TOLERANCE

KINDS = (*Hazard, *TERRAIN, FORT)

Findings = tuple[tuple[str, Finding], ...]
"""What is known of each hazard, by its name."""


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


class Crossing(NamedTuple):
    """A zone, and how far along a path a team first touches it."""

    distance: float
    zone: Zone


class Ground:
    """An index of a table's zones. A moving team is a disc as wide as the narrow side of its base."""

    def __init__(self, table: Table, findings: Findings, rules: CoreRules, shut: tuple[str, ...] = ()) -> None:
        known = dict(findings)
        pieces = terrain_of(table)
        zones = (zone for piece in pieces for zone in _zones_of(piece, known.get(piece.name), table, rules))
        doors = (_shut_door(furnished(table[name], table.unit, rules)) for name in shut)
        self.zones = tuple(zone for zone in (*zones, *doors) if not zone.shape.is_empty)
        self._paved: dict[Going, Geometry] = {}

    @cached_property
    def _boxes(self) -> list[tuple[Any, ...]]:
        shapely.prepare([zone.shape for zone in self.zones])
        return [(*zone.shape.bounds, zone) for zone in self.zones]

    def paved(self, going: Going) -> Geometry:
        """The roads, and whatever else is laid down as this going or better, whatever the bare table is."""
        if going not in self._paved:
            good = [zone.shape for zone in self.zones if going.or_worse(zone.lie.going) is going]
            self._paved[going] = shapely.union_all([shapely.Polygon(), *good]).buffer(TOLERANCE, join_style="mitre")
            shapely.prepare(self._paved[going])
        return self._paved[going]

    def carries(self, path: Path, going: Going) -> bool:
        """Whether a path keeps to what is paved for a going."""
        paved = self.paved(going)
        return bool(shapely.intersects_xy(paved, *path[0]) and paved.covers(line_of(path)))

    def near(self, points: Sequence[Point], reach: float = 0) -> list[Zone]:
        """The zones whose boxes come near that of some points. On a table's few dozen, this beats an STRtree."""
        xs, ys = zip(*points, strict=True)
        west, south, east, north = min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach
        return [zone for w, s, e, n, zone in self._boxes if w <= east and e >= west and s <= north and n >= south]

    def crossings(self, path: Path, radius: float) -> tuple[Crossing, ...]:
        """Each zone that a disc touches along a path, in order."""
        return _crossings(self, path, radius)

    def shelter(self, point: Point, arm: Arm, stationary: bool) -> tuple[bool, bool]:
        """Whether the ground at a point gives a team Concealment, and whether Bulletproof Cover."""
        counts = {
            Sheltered.NOBODY: False,
            Sheltered.STATIONARY_INFANTRY: arm is Arm.INFANTRY and stationary,
            Sheltered.INFANTRY: arm is Arm.INFANTRY,
            Sheltered.ALL_TEAMS: True,
        }
        lies = [zone.lie for zone in self.near([point]) if shapely.intersects_xy(zone.shape, *point)]
        return any(counts[lie.conceals] for lie in lies), any(counts[lie.bulletproof] for lie in lies)

    def under(self, shape: Geometry) -> list[Zone]:
        """The zones that a shape touches."""
        west, south, east, north = shape.bounds
        return [zone for zone in self.near([(west, south), (east, north)]) if zone.shape.intersects(shape)]


@lru_cache(maxsize=256)
def ground_of(table: Table, findings: Findings, rules: CoreRules, shut: tuple[str, ...] = ()) -> Ground:
    """The ground for a side against which the doors of some forts are `shut`."""
    return Ground(table, findings, rules, shut)


@lru_cache(maxsize=256)
def _crossings(ground: Ground, path: Path, radius: float) -> tuple[Crossing, ...]:
    """Kept for a while, as a move asks of the same path when it is planned, checked and made."""
    found: dict[Zone, float] = {}
    gone = 0.0
    for start, end in pairwise(path):
        if zones := [zone for zone in ground.near([start, end], radius) if zone not in found]:
            leg = line_of([start, end])
            for zone in zones:
                if (area := zone.grown(radius)).intersects(leg):
                    touched = shapely.get_coordinates(leg.intersection(area)).tolist()
                    found[zone] = gone + min((dist(start, point) for point in touched), default=0)
        gone += dist(start, end)
    return tuple(Crossing(found[zone], zone) for zone in sorted(found, key=found.__getitem__))


@lru_cache(maxsize=4096)
def _grow(shape: Geometry, radius: float) -> Geometry:
    grown = shape.buffer(max(radius - 10 * TOLERANCE, TOLERANCE), quad_segs=4)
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


def _shut_door(fort: Piece) -> Zone:
    doorway, name = shapely.union_all(fort.shapes_of("door")), f"the shut door of {fort.name}"
    return Zone(fort, name, doorway, Lie(Going.VERY_DIFFICULT), frozenset({Arm.VEHICLE}), tanks_only=True)
