"""A whole table under some house rules, and what a moving team meets on it. Each part keeps its own answers."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, pairwise, takewhile
from math import dist, hypot
from operator import attrgetter
from typing import NamedTuple

import shapely
from shapely import Geometry

from kit.games.flames_of_war.forces.teams import Team
from kit.games.flames_of_war.forces.weapons import Armament, armament_under
from kit.games.flames_of_war.rules.hazards import Finding, findings_of
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules, inch, key_for
from kit.games.flames_of_war.rules.ratings import Arm, Base, Going, Mobility, Screening, Sheltered
from kit.games.flames_of_war.terrain.features import with_features
from kit.games.flames_of_war.terrain.fort import FORT, Door, FortPlan, built, plan_of
from kit.games.flames_of_war.terrain.zones import EASY, Screen, Zone, screens_of, zones_of
from kit.play.checked import Point, checked, instance
from kit.play.frozen import cached_method, recent
from kit.play.names import choose
from kit.play.objections import Illegal, impossible
from kit.table.geometry.paths import Path, Ways, line_of
from kit.table.geometry.shapes import Boxes
from kit.table.table import Piece, Table, terrain_of
from kit.table.units import TOLERANCE

HazardResults = tuple[tuple[str, Finding], ...]
"""What is known of each hazard, by its name."""


class Scenery:
    """All that follows from a table and its house rules, whatever happens in a battle."""

    def __init__(self, table: Table, rules: HouseRules) -> None:
        self.table, self.rules, self.inch = table, rules, inch(table.unit)
        self.fort = next((built(piece, table.unit, rules) for piece in table if piece.kind == FORT), None)
        footprints = {base: getattr(rules, key_for("base", base)) for base in Base}
        self.sizes = {
            base: (width / table.unit.mm, depth / table.unit.mm) for base, (width, depth) in footprints.items()
        }
        self.swings = {base: hypot(*size) / 2 for base, size in self.sizes.items()}  # the room to turn in
        self.widest_base = 2 * max(self.swings.values())

    @cached_property
    def plan(self) -> FortPlan:
        if self.fort is None:
            raise impossible("The fort", "There is no fort on the table. Place one first.")
        return plan_of(self.fort)

    @cached_property
    def without_fort(self) -> "Scenery":
        return scenery_of(self.table.without(self.fort.name), self.rules) if self.fort else self

    @cached_property
    def pieces(self) -> list[Piece]:
        """The terrain with its features, and any fort last."""
        pieces = (with_features(piece, self.table.unit, self.rules) for piece in terrain_of(self.table))
        return sorted(pieces, key=lambda piece: piece.kind == FORT)

    @cached_method(256)
    def armament(self, team: Team) -> Armament:
        return armament_under(self.rules, team.direct_weapons)

    @cached_method(1024)
    def ground(self, findings: HazardResults, door: Door) -> "Ground":
        """The ground once some hazards are known, with the fort's door as a team finds it."""
        known = dict(findings)
        pieces = enumerate(self.pieces)
        return Ground(self, [self._patch(n, known.get(each.name), self._door_of(each, door)) for n, each in pieces])

    @cached_method(None)
    def screens(self, door: Door) -> Boxes[Screen]:
        found = (screens_of(piece, self._door_of(piece, door), self.table, self.rules) for piece in self.pieces)
        return Boxes.of(screen for screen in chain.from_iterable(found) if screen.effect is not Screening.CLEAR)

    @cached_method(64)
    def joined(self, zones: tuple[Zone, ...]) -> Geometry:
        shapes = [shapely.Polygon(), *(zone.shape for zone in zones)]
        joined = shapely.union_all(shapes).buffer(TOLERANCE, join_style="mitre")
        shapely.prepare(joined)
        return joined

    @cached_method(64)
    def pavings(self, layers: tuple[tuple[Going, tuple[Zone, ...]], ...]) -> Boxes["Paving"]:
        return Boxes.of(Paving(going, self.joined(zones)) for going, zones in layers)

    @cached_method(256)
    def ways_round(self, zones: tuple[Zone, ...], radius: float, roughly: float) -> Ways:
        """Grounds that differ only in what a team can cross share its ways."""
        grown = [zone.grown(radius) for zone in zones]
        return ways_within(self.table.shape, tuple(shapely.simplify(grown, roughly) if roughly else grown))

    @cached_method(None)
    def _patch(self, number: int, finding: Finding | None, door: Door) -> "Patch":
        zones = zones_of(self.pieces[number], finding, door, self.table, self.rules)
        return Patch(zone for zone in zones if not zone.shape.is_empty)

    def _door_of(self, piece: Piece, door: Door) -> Door:
        """Only the first fort is ever held."""
        return door if self.fort and piece.name == self.fort.name else Door.OPEN


scenery_of = lru_cache(maxsize=32)(Scenery)


@lru_cache(maxsize=128)
def ways_within(area: Geometry, obstacles: tuple[Geometry, ...]) -> Ways:
    """Kept, as a team's reach is shaded and then moved through."""
    blocked = shapely.union_all(obstacles).buffer(TOLERANCE / 100, join_style="mitre")
    return Ways(area.difference(blocked))


class Paving(NamedTuple):
    going: Going
    shape: Geometry


class Patch:
    """One piece's zones. A newly charted hazard makes new ground, which is put together from patches that are kept."""

    def __init__(self, zones: Iterable[Zone]) -> None:
        self.boxes = Boxes.of(zones)
        self.shelters = self.boxes.only(
            lambda zone: {zone.effect.conceals, zone.effect.bulletproof} != {Sheltered.NOBODY}
        )
        self._sorted: dict[tuple[Mobility, Base, bool], tuple[Boxes[Zone], Boxes[Zone]]] = {}

    def against(self, team: Team) -> tuple[Boxes[Zone], Boxes[Zone]]:
        """Those that hinder a team, and those of them that bar it."""
        if team.build not in self._sorted:
            hindrances = self.boxes.only(lambda zone: zone.mines or zone.wire or zone.slows(team))
            self._sorted[team.build] = hindrances, hindrances.only(lambda zone: zone.bars(team))
        return self._sorted[team.build]


class Ground:
    """A table's zones, as far as its hazards are known."""

    def __init__(self, scenery: Scenery, patches: list[Patch]) -> None:
        self.scenery, self.patches, self.boxes = scenery, patches, Boxes.joined([each.boxes for each in patches])
        self._footings: dict[tuple[Mobility, Base, bool], Footing] = {}

    @cached_property
    def zones(self) -> tuple[Zone, ...]:
        return tuple(self.boxes)

    def footing(self, team: Team) -> "Footing":
        return self._footings.get(team.build) or self._footings.setdefault(team.build, Footing(self, team))

    def paved(self, going: Going) -> Geometry:
        """The roads, and whatever else is laid down as this going or better, whatever the bare table is."""
        return self.scenery.joined(self._as_good_as(going))

    @cached_property
    def _pavings(self) -> Boxes[Paving]:
        """Best first, and only those that are better than the bare table."""
        better = takewhile(lambda going: going is not self.scenery.rules.open_ground, EASY)
        return self.scenery.pavings(tuple([(going, self._as_good_as(going)) for going in better]))

    def _as_good_as(self, going: Going) -> tuple[Zone, ...]:
        return tuple([zone for zone in self.zones if going.or_worse(zone.effect.going) is going])

    def surface(self, path: Path) -> Going:
        """The best going that carries a team's centre all the way: a road's, or else the bare table's."""
        for going, shape in self._pavings.near(path[:1]):
            if shape.covers(line_of(path)):
                return going
        return self.scenery.rules.open_ground

    def near(self, points: Sequence[Point], reach: float = 0) -> list[Zone]:
        """The zones that something within reach of a path through some points might touch."""
        return self.boxes.near(points, reach)

    def under(self, shape: Geometry) -> list[Zone]:
        """The zones that a shape touches."""
        west, south, east, north = shape.bounds
        return [zone for zone in self.near([(west, south), (east, north)]) if zone.shape.intersects(shape)]

    @cached_property
    def _shelters(self) -> Boxes[Zone]:
        return Boxes.joined(each.shelters for each in self.patches)

    @recent
    def shelter(self, point: Point, arm: Arm, stationary: bool) -> tuple[bool, bool]:
        """Whether the ground at a point gives a team Concealment, and whether Bulletproof Cover."""
        effects = [zone.effect for zone in self._shelters.near([point]) if shapely.intersects_xy(zone.shape, *point)]
        if not effects:
            return False, False
        counts = {
            Sheltered.NOBODY: False,
            Sheltered.STATIONARY_INFANTRY: arm is Arm.INFANTRY and stationary,
            Sheltered.INFANTRY: arm is Arm.INFANTRY,
            Sheltered.ALL_TEAMS: True,
        }
        return any(counts[each.conceals] for each in effects), any(counts[each.bulletproof] for each in effects)


class Crossing(NamedTuple):
    """A zone, and how far along a path a team first touches it."""

    distance: float
    zone: Zone


class Passage(NamedTuple):
    """The rough going, barriers and minefields on a path, in order, and the worst going apart from those."""

    crossings: tuple[Crossing, ...]
    going: Going

    def bars(self, team: Team) -> bool:
        """Whether it runs into a barrier. One that it starts in may be left."""
        return any(gone > 0 and zone.bars(team) for gone, zone in self.crossings)


class Footing:
    """The ground as one sort of team finds it. A moving team is a disc as wide as the narrow side of its base."""

    def __init__(self, ground: Ground, team: Team) -> None:
        self.size, self.swing = ground.scenery.sizes[team.footprint], ground.scenery.swings[team.footprint]
        self.radius, self._roughly = min(self.size) / 2, 0.0
        self._ground, self._team = ground, team
        against = [each.against(team) for each in ground.patches]
        self._hindrances = Boxes.joined(hindrances for hindrances, _ in against)
        self._barriers = Boxes.joined(barriers for _, barriers in against)

    @cached_property
    def roomy(self) -> "Footing":
        """The ground to a team that wants room to turn wherever it stops, and some more, for ways with few bends."""
        roomy = Footing(self._ground, self._team)
        roomy.radius, roomy._roughly = 1.15 * self.swing, 0.12 * self.swing  # a buffer's chords take the other 0.03
        return roomy

    @recent
    def hindrances(self, path: Path) -> list[Zone]:
        """The rough going, barriers and minefields on a path, in no order."""
        return self._touched(self._hindrances, path)

    def barriers_near(self, path: Path) -> list[Zone]:
        """The ground that the team may not overlap, and that its base might somewhere on a path."""
        return self._barriers.near(path, self.swing)

    @recent
    def passage(self, path: Path) -> Passage:
        """A move asks this of the same path when it is planned, checked and made."""
        if len(path) == 1:  # turning on the spot meets nothing
            return Passage((), Going.ROAD)
        crossings = [Crossing(_met_after(zone.grown(self.radius), path), zone) for zone in self.hindrances(path)]
        if (going := self._ground.surface(path)) is Going.ROAD:
            verges = (zone.going(self._team) for zone in self._touched(self._ground.boxes, path))
            going = Going.CROSS_COUNTRY if Going.CROSS_COUNTRY in verges else going
        return Passage(tuple(sorted(crossings, key=attrgetter("distance"))), going)

    def obstacles(self, going: Going, mines: bool) -> tuple[Zone, ...]:
        """What the team must go round, if it is to meet nothing worse than some going, or any `mines`."""
        zones = self._ground.zones
        return tuple(
            z for z in zones if going.or_worse(z.going(self._team)) is not going or (mines and (z.mines or z.wire))
        )

    @cached_method(None)
    def ways(self, going: Going, mines: bool) -> Ways:
        """The ways round those obstacles, over the whole table."""
        return self._ground.scenery.ways_round(self.obstacles(going, mines), self.radius, self._roughly)

    def _touched(self, zones: Boxes[Zone], path: Path) -> list[Zone]:
        return [zone for zone in zones.near(path, self.radius) if zone.grown(self.radius).intersects(line_of(path))]


def _met_after(area: Geometry, path: Path) -> float:
    """How far along a path it first touches an area."""
    gone = 0.0
    for start, end in pairwise(path):
        if area.intersects(leg := line_of([start, end])):
            touched = shapely.get_coordinates(leg.intersection(area)).tolist()
            return gone + min((dist(start, point) for point in touched), default=0)
        gone += dist(start, end)
    return gone


def checked_findings(table: Table, findings: Mapping[str, str] | None) -> HazardResults:
    """A function's arguments: a table, and the results of any of its hazards by name."""
    instance(table, Table, "the table")
    pieces = [(table[name], result) for name, result in (findings or {}).items()]
    return tuple((p.name, Finding(choose(result, findings_of(p.kind), f"{p.kind} result"))) for p, result in pieces)


def bare_ground(table: Table, findings: Mapping[str, str] | None, rules: HouseRules | None) -> Ground:
    """The ground of a table with no troops on it."""
    known = checked_findings(table, findings)
    return scenery_of(table, rules or USUAL).ground(known, Door.OPEN)


@checked
class Place:
    point: Point


def spot_on(table: Table, point: Point) -> Point:
    """A function's argument as a point on the table."""
    x, y = Place(point.coords[0] if isinstance(point, shapely.Point) and point else point).point
    if overhangs := list(table.overhangs(f"({x:g}, {y:g})", shapely.Point(x, y))):
        raise Illegal(*overhangs)
    return x, y
