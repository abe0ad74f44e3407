"""What can be seen across a table: the rule for one line, and the same rule as regions."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import dist, hypot
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.rules.ratings import Arm, Mobility, Screening, Sheltered
from kit.games.flames_of_war.terrain.fort import Door
from kit.games.flames_of_war.terrain.ground import Ground, Scenery, bare_ground, spot_on
from kit.games.flames_of_war.terrain.zones import Screen
from kit.play.checked import Point
from kit.play.objections import impossible
from kit.table.geometry.paths import cut
from kit.table.geometry.shadows import Outline, shadows
from kit.table.geometry.shapes import sound
from kit.table.table import Table
from kit.table.units import TOLERANCE

EXPOSURE_CELLS = 72  # along the table's longer side
EXPOSURE_EYES = 5  # along each side of the area


class SightLine(NamedTuple):
    """Whether one point is seen from another; if not, where the line is blocked, and `by` what."""

    seen: bool
    concealed: bool = False
    bulletproof: bool = False
    blocked_at: Point | None = None
    by: str = ""


CLEAR = SightLine(True)


class Viewpoint(NamedTuple):
    """One sort of team looking for another. Each is a point, and the target is taken to be stationary."""

    scenery: Scenery
    eye: Point
    viewer: Arm = Arm.INFANTRY
    target: Arm = Arm.INFANTRY
    door: Door = Door.OPEN

    def at(self, point: Point) -> SightLine:
        """The rule. It gives only the shelter that depends on the line, not that of the ground underfoot."""
        if (length := dist(self.eye, point)) <= TOLERANCE:
            return CLEAR
        near_by = self.scenery.screens(self.door).near((self.eye, point))
        if not (crossed := {each: met for each in near_by if (met := _outline(each).stretches(self.eye, point))}):
            return CLEAR
        if blocks := [(gone, each.name) for each, met in crossed.items() for gone in self._blocks(each, met, length)]:
            gone, name = min(blocks)
            return SightLine(False, blocked_at=cut((self.eye, point), gone)[-1], by=name)
        between = [each for each, met in crossed.items() if met[-1][0] > TOLERANCE]  # not just what the eye is in
        near = self.scenery.rules.wall_reach * self.scenery.inch
        walled = any(s.effect is Screening.WALL and s.shape.distance(shapely.points(point)) <= near for s in between)
        return SightLine(True, walled or any(screen.effect is Screening.VEIL for screen in between), walled)

    def _blocks(self, screen: Screen, stretches: list[tuple[float, float]], length: float) -> Iterator[float]:
        """How far along a line a screen stops it, if it does, given the stretches of the line that touch the screen."""
        match screen.effect:
            case Screening.SOLID:
                yield from (start for start, end in stretches if end - start > TOLERANCE)
            case Screening.CLIFF if Arm.VEHICLE in (self.viewer, self.target):
                yield from (start for start, _ in stretches)
            case Screening.HOLLOW:
                from_inside, inwards = stretches[0][0] <= TOLERANCE, length - stretches[-1][1] <= TOLERANCE
                if from_inside != inwards and (self.viewer if from_inside else self.target) is Arm.VEHICLE:
                    yield stretches[0][1] if from_inside else stretches[-1][0]
            case Screening.CREST:  # but not by the stretch that either end stands on
                yield from (end for start, end in stretches if min(start, end - start, length - end) > TOLERANCE)
            case Screening.THICKET:
                depth = self.scenery.rules.wood_depth * self.scenery.inch
                for start, end in stretches:
                    if end - start > depth + TOLERANCE:
                        yield start + depth
                    elif min(start, end - start, length - end) > TOLERANCE:
                        yield end

    def seen(self) -> Geometry:
        """Every point that the rule lets the eye see."""
        screens = self.scenery.screens(self.door)
        simple: dict[tuple[str, float], list[Geometry]] = {}
        hidden = [shadow for screen in screens for shadow in self._hides(screen, simple)]
        for (side, setback), shapes in simple.items():
            hidden += shadows(self.eye, shapes, self._far, "near" if side == "near" else "far", setback)
        return _areas(self.scenery.table.shape.difference(shapely.union_all([shapely.Polygon(), *hidden])))

    def _hides(self, screen: Screen, simple: dict[tuple[str, float], list[Geometry]]) -> Iterator[Geometry]:
        """A screen's shadows. Those that need no trimming go into `simple`, to be cast together."""
        shape, inside, eye = screen.shape, screen.holds(self.eye), self.eye
        match screen.effect:
            case Screening.SOLID if inside:
                yield self.scenery.table.shape
            case Screening.SOLID:
                simple.setdefault(("near", 0), []).append(shape)
            case Screening.CLIFF if Arm.VEHICLE in (self.viewer, self.target):
                simple.setdefault(("near", 0), []).append(shape)
            case Screening.HOLLOW if (self.viewer if inside else self.target) is Arm.VEHICLE:
                yield self.scenery.table.shape.difference(shape) if inside else shape
            case Screening.CREST:
                simple.setdefault(("far", 0), []).append(self._beyond(screen))
            case Screening.THICKET:
                depth = self.scenery.rules.wood_depth * self.scenery.inch
                if inside:  # the eye sees out wherever the edge is near enough
                    rim = shapely.points(eye).buffer(depth, quad_segs=45).exterior.intersection(shape)
                    simple.setdefault(("near", 0), []).append(shapely.line_merge(rim.difference(self._behind(shape))))
                simple.setdefault(("far", 0), []).append(self._beyond(screen))
                if screen.span > depth:
                    simple.setdefault(("near", depth), []).append(shape)

    def _behind(self, shape: Geometry) -> Geometry:
        """All that lies past an edge of a shape that faces the eye."""
        return shapely.union_all([shapely.Polygon(), *shadows(self.eye, [shape], self._far)])

    def _beyond(self, screen: Screen) -> Geometry:
        """As much of a screen as the eye looks at from outside: all of it, unless the eye is in it."""
        return _areas(screen.shape & self._behind(screen.shape)) if screen.holds(self.eye) else screen.shape

    def concealed(self, ground: Ground) -> Geometry:
        """The part of what is seen in which the target is Concealed by day."""
        infantry, near = self.target is Arm.INFANTRY, self.scenery.rules.wall_reach * self.scenery.inch
        zones = (zone for zone in ground.zones if zone.effect.conceals is not Sheltered.NOBODY)
        areas = [zone.shape for zone in zones if infantry or zone.effect.conceals is Sheltered.ALL_TEAMS]
        for screen in self.scenery.screens(self.door):
            if screen.effect is Screening.VEIL:
                areas.append(self._behind(screen.shape))
            elif screen.effect is Screening.WALL:
                areas.append(self._behind(screen.shape) & screen.shape.buffer(near))
        return _areas(self.seen().intersection(shapely.union_all([shapely.Polygon(), *areas])))

    @property
    def _far(self) -> float:
        return hypot(self.scenery.table.width, self.scenery.table.depth)


@lru_cache(maxsize=1024)
def _outline(screen: Screen) -> Outline:
    return Outline(screen.shape)


def _areas(shape: Geometry) -> Geometry:
    """A shape without the lines and hairline slivers that overlays leave."""
    parts = [part for part in shapely.get_parts(shape) if part.area > TOLERANCE * part.length]
    return shapely.multipolygons(parts) if len(parts) > 1 else parts[0] if parts else shapely.Polygon()


def sheltered(line: SightLine, concealed: bool, bulletproof: bool) -> SightLine:
    """A line with the shelter that its target has of its own."""
    if line.seen and (concealed or bulletproof):
        return SightLine(True, line.concealed or concealed, line.bulletproof or bulletproof)
    return line


def sight(
    table: Table,
    point: Point,
    *,
    concealed: bool | None = None,
    viewer: str = "infantry",
    target: str = "infantry",
    findings: Mapping[str, str] | None = None,
    rules: HouseRules | None = None,
) -> Geometry:
    """The region seen from a point; or, given `concealed`, just the part where a target is Concealed, or is not.

    `viewer` and `target` are mobilities, which matter because wadis and escarpments hide only vehicles.
    """
    ground = bare_ground(table, findings, rules)
    view = Viewpoint(ground.scenery, spot_on(table, point), Mobility(viewer).arm, Mobility(target).arm)
    if concealed is None:
        return view.seen()
    return view.concealed(ground) if concealed else _areas(view.seen().difference(view.concealed(ground)))


def sight_line(
    table: Table,
    start: Point,
    end: Point,
    *,
    viewer: str = "infantry",
    target: str = "infantry",
    findings: Mapping[str, str] | None = None,
    rules: HouseRules | None = None,
) -> SightLine:
    """Whether a stationary target at `end` is seen from `start`, and in what shelter."""
    ground = bare_ground(table, findings, rules)
    view = Viewpoint(ground.scenery, spot_on(table, start), Mobility(viewer).arm, Mobility(target).arm)
    end = spot_on(table, end)
    return sheltered(view.at(end), *ground.shelter(end, view.target, stationary=True))


def exposure(table: Table, area: Geometry, *, target: str = "infantry", rules: HouseRules | None = None) -> np.ndarray:
    """For a grid of cells, southernmost row first, the share of some evenly spread spots in an area that see each."""
    area = sound(area).intersection(table.shape)
    if area.is_empty:
        raise impossible("Exposure", "The area is off the table. Move it on.")
    eyes = _lattice(area.bounds, EXPOSURE_EYES, EXPOSURE_EYES).reshape(2, -1).T
    spots = eyes[shapely.contains_xy(area, *eyes.T)].tolist() or area.point_on_surface().coords
    cell = max(table.width, table.depth) / EXPOSURE_CELLS
    cells = _lattice(table.shape.bounds, max(round(table.width / cell), 1), max(round(table.depth / cell), 1))
    views = (sight(table, (x, y), target=target, rules=rules) for x, y in spots)
    return np.asarray(np.mean([shapely.contains_xy(view, *cells) for view in views], axis=0))


def _lattice(bounds: tuple[float, ...], columns: int, rows: int) -> np.ndarray:
    west, south, east, north = bounds
    xs, ys = (np.linspace(low, high, 2 * n + 1)[1::2] for low, high, n in ((west, east, columns), (south, north, rows)))
    return np.array(np.meshgrid(xs, ys))
