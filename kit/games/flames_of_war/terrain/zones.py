"""Each piece as the rules see it: zones with their going, shelter and mines, and screens that affect sight."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import shapely
from shapely import Geometry

from kit.games.flames_of_war.forces.teams import Team
from kit.games.flames_of_war.rules.hazards import HAZARD_ROWS, HAZARDS, Finding, GroundEffect, Hazard
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.rules.kinds import Access, Danger
from kit.games.flames_of_war.rules.ratings import GARRISON_ARMS, ON_FOOT, Arm, Going, Screening
from kit.games.flames_of_war.terrain.features import openings, steeps
from kit.games.flames_of_war.terrain.fort import FORT, Door, FortPlan, plan_of
from kit.games.flames_of_war.terrain.kinds import kind_names, kind_note, terrain_kinds
from kit.play.checked import Point
from kit.play.frozen import cached_method, recent
from kit.play.names import choose
from kit.table.geometry.paths import STOP_SHORT
from kit.table.geometry.shadows import Outline
from kit.table.geometry.shapes import Oblong, carried, rectangle
from kit.table.table import Piece, Table
from kit.table.units import TOLERANCE

GRAZE = 10 * TOLERANCE
"""How far a team may lean into a zone. A way along a barrier uses most of it, so a base is allowed it too."""

EASY = (Going.ROAD, Going.CROSS_COUNTRY)


@dataclass(frozen=True, eq=False)
class Zone:
    """An area or a line with one effect. Only the arms in `open_to` may touch it, if it names any."""

    piece: Piece
    name: str
    shape: Geometry
    effect: GroundEffect
    open_to: frozenset[Arm] | None = None
    mines: bool = False
    uncharted: bool = False
    note: str = ""
    tanks_only: bool = False
    wire: bool = False
    rims: tuple[Geometry, ...] = ()  # an uncharted hazard's banks, so that ways round it stay good when it is known

    @cached_method(16)
    def grown(self, radius: float) -> Geometry:
        """Where a disc's centre would be if it overlapped the zone."""
        grown = shapely.union_all(shapely.buffer([self.shape, *self.rims], max(radius - GRAZE, TOLERANCE), quad_segs=4))
        shapely.prepare(grown)
        return grown

    def going(self, team: Team) -> Going:
        if self.open_to is None:
            return self.effect.going
        if team.arm not in self.open_to or (self.tanks_only and not team.is_tank):
            return Going.IMPASSABLE
        return Going.CROSS_COUNTRY if self.effect.going is Going.IMPASSABLE else self.effect.going

    def bars(self, team: Team) -> bool:
        return self.going(team) is Going.IMPASSABLE

    def slows(self, team: Team) -> bool:
        """Whether it is rough going to a team, or worse."""
        return self.going(team) not in EASY

    @recent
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
        while facing != course and far - near > STOP_SHORT:  # going crabwise, it may be clear before its front is past
            back = (near + far) / 2
            there = (at[0] - back * east, at[1] - back * north), depth, width, facing
            near, far = (back, far) if shared.intersects(_footprint(there)) else (near, back)
        return float(far) + GRAZE


def _footprint(base: Oblong) -> Geometry:
    (at, depth, width, facing), lean = base, GRAZE - TOLERANCE
    return rectangle(at, depth - 2 * lean, width - 2 * lean, facing)


def zones_of(piece: Piece, finding: Finding | None, door: Door, table: Table, rules: HouseRules) -> Iterator[Zone]:
    """The zones of a piece that has its features. A hazard with no `finding` is uncharted."""
    kind = choose(piece.kind, kind_names(rules, table.kinds), "kind of terrain")
    if kind == FORT:
        yield from _fort_zones(plan_of(piece), door)
    elif kind not in HAZARDS:
        yield _plain_zone(piece, kind, table, rules)
    elif finding is None:
        rims = tuple(steep for bank in piece.shapes_of("bank") for steep in steeps(piece, bank, table.unit))
        yield Zone(piece, piece.name, piece.shape, GroundEffect(Going.IMPASSABLE), uncharted=True, rims=rims)
    else:
        yield from _hazard_zones(piece, finding, table, rules)


def _plain_zone(piece: Piece, name: str, table: Table, rules: HouseRules) -> Zone:
    """A road carries teams over a river or through a wood, but not through a building, mines or wire."""
    kinds = terrain_kinds(rules, table.kinds)
    kind, shape = kinds[name], piece.shape
    if not kind.bridges and kind.open_to is Access.ALL_TEAMS and kind.danger is Danger.NONE:
        shape -= shapely.union_all([each.shape for each in table if each.kind in kinds and kinds[each.kind].bridges])
    open_to, note = ON_FOOT if kind.open_to is Access.ON_FOOT else None, kind_note(name, rules, table.kinds)
    mines, wire = kind.danger is Danger.MINES, kind.danger is Danger.WIRE
    return Zone(piece, piece.name, shape, kind.effect, open_to, mines, note=note, wire=wire)


def _hazard_zones(piece: Piece, finding: Finding, table: Table, rules: HouseRules) -> Iterator[Zone]:
    hazard, effect, _, mines = HAZARD_ROWS[finding]
    if hazard in (Hazard.WADI, Hazard.ESCARPMENT):
        face, access = ("bank", GroundEffect(Going.DIFFICULT)) if hazard is Hazard.WADI else ("cliff", effect)
        for bank in piece.shapes_of("bank"):
            for steep in steeps(piece, bank, table.unit):
                yield Zone(piece, f"the {face} of {piece.name}", steep, GroundEffect(Going.IMPASSABLE), ON_FOOT)
            for span in openings(piece, bank, table.unit):
                open_to = ON_FOOT if access.going is Going.IMPASSABLE else None
                yield Zone(piece, f"the gap in {piece.name}", shapely.ops.substring(bank, *span), access, open_to)
        if hazard is Hazard.WADI:
            yield Zone(piece, f"the floor of {piece.name}", piece.shape, effect)
    elif hazard is Hazard.VILLAGE:
        note = rules.note("terrain_building")
        for house in piece.shapes_of("building"):
            yield Zone(piece, f"a building of {piece.name}", house, rules.terrain_building, ON_FOOT, note=note)
    else:
        # The sheet bars vehicles and all guns from a watering hole; horses wade in with the infantry.
        open_to = frozenset({Arm.INFANTRY, Arm.CAVALRY}) if hazard is Hazard.OASIS else None
        yield Zone(piece, piece.name, piece.shape, effect, open_to, mines)


def _fort_zones(plan: FortPlan, door: Door) -> Iterator[Zone]:
    """Troops walk into a wall from the floor, so only its outer face is a barrier."""
    piece, name = plan.piece, plan.piece.name
    yield Zone(piece, f"the stone floor of {name}", plan.square, GroundEffect(foxholes=False))
    yield Zone(piece, f"the outer wall of {name}", plan.outside, GroundEffect(Going.IMPASSABLE))
    inside = plan.masonry.buffer(-plan.square.length * 1e-7, join_style="mitre")
    yield Zone(piece, f"a wall or tower of {name}", inside, GroundEffect(), GARRISON_ARMS)
    yield from (Zone(piece, f"the ruined wall of {name}", gap, GroundEffect(Going.DIFFICULT)) for gap in plan.breaches)
    threshold = plan.threshold.line
    if door is Door.BROKEN:
        yield Zone(piece, f"the broken door of {name}", threshold, GroundEffect(Going.VERY_DIFFICULT))
    elif door is Door.SHUT:
        rammed = GroundEffect(Going.VERY_DIFFICULT)
        yield Zone(piece, f"the shut door of {name}", threshold, rammed, frozenset({Arm.VEHICLE}), tanks_only=True)


@dataclass(frozen=True, eq=False)
class Screen:
    """A shape that affects a line of sight."""

    name: str
    shape: Geometry
    effect: Screening

    def holds(self, point: Point) -> bool:
        return bool(shapely.intersects_xy(self.shape, *point))

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.shape)

    @cached_property
    def span(self) -> float:
        """No line within it is longer than this."""
        return 2 * float(shapely.minimum_bounding_radius(self.shape))


def screens_of(piece: Piece, door: Door, table: Table, rules: HouseRules) -> Iterator[Screen]:
    """The screens of a piece that has its features. A hazard's form is plain to see, so charting changes none."""
    if kind := terrain_kinds(rules, table.kinds).get(piece.kind):
        yield Screen(piece.name, piece.shape, kind.sight)
    elif piece.kind == Hazard.WADI:
        yield Screen(piece.name, piece.shape, Screening.HOLLOW)
    elif piece.kind == Hazard.ESCARPMENT:
        cliffs = (steep for bank in piece.shapes_of("bank") for steep in steeps(piece, bank, table.unit))
        yield from (Screen(piece.name, cliff, Screening.CLIFF) for cliff in cliffs)
    elif piece.kind == Hazard.VILLAGE:
        yield from (Screen(piece.name, house, rules.terrain_building.sight) for house in piece.shapes_of("building"))
    elif piece.kind == FORT:
        yield from (Screen(piece.name, part, Screening.SOLID) for part in plan_of(piece).solid(door).geoms)
