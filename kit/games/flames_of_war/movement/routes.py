"""From a player's one gesture to a route for each team, stopping where the rules stop it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from math import dist

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.movement.limits import (
    Route,
    along,
    arrived,
    barriers_under,
    facing_after,
    move_left,
    passed,
    route_objections,
    short_of,
)
from kit.games.flames_of_war.movement.reach import way_to, way_towards
from kit.play.checked import Point
from kit.table.geometry import paths
from kit.table.geometry.paths import STOP_SHORT, Path
from kit.table.geometry.shapes import Oblong, carried, middle, nearest_point, nearest_points, rectangles_overlap
from kit.table.units import TOLERANCE

MOST_LEADERS = 3


def in_formation(
    state: State, teams: Sequence[Stand], to: Point | None, via: Path, turn: float | None, double: bool
) -> tuple[Route, ...]:
    """Routes that carry the teams' centre to a point: abreast through any waypoints or, if need be, in file."""
    centre = middle(stand.at for stand in teams)
    by = (to[0] - centre[0], to[1] - centre[1]) if to else (0, 0)
    routes: list[Route] = []
    settled: list[Stand] = []
    for stand in sorted(teams, key=lambda each: -each.at[0] * by[0] - each.at[1] * by[1]):
        end = carried(stand.at, by, turn or 0, centre)
        beside = [carried(point, (stand.at[0] - centre[0], stand.at[1] - centre[1])) for point in via]
        facing = None if turn is None else stand.facing + turn
        route = stopped(state, stand, _path(stand, *beside, end), facing, double, settled)
        if via and any(route_objections(state, stand, route, double)):
            route = stopped(state, stand, _path(stand, *via, end), facing, double, settled)
        elif not via and _wants_another_way(state, stand, route, end, double):
            beyond = not state.table.shape.covers(shapely.points(end))
            if way := way_to(state, stand, _just_inside(state, end) if beyond else end, double):
                route = stopped(state, stand, (*way, end) if beyond else way, facing, double, settled)
        routes.append(route)
        settled += [] if route.leaves else [arrived(stand, route)]
    return tuple(routes)


def towards(
    state: State, teams: Sequence[Stand], goal: Geometry, via: Path, double: bool, short: bool = True
) -> tuple[Route, ...]:
    """Routes by which each team makes for the nearest point of a goal; if `short`, as far as it can get."""
    settled = {stand.name: stand for stand in state.on_table()}
    routes: list[Route] = []
    ends = nearest_points(goal, [via[-1] if via else stand.at for stand in teams])
    for stand, end in sorted(zip(teams, ends, strict=True), key=lambda pair: goal.distance(state.base(pair[0]))):
        path = _path(stand, *via, end)
        if not via and _is_hindered(state, stand, path, goal) and (way := way_towards(state, stand, goal)):
            path = _path(stand, *way[1:], nearest_point(goal, way[-1]))
        others = list(settled.values())
        route = as_far_as(state, stand, path, double, others, short)
        if routes and goal.geom_type == "Polygon" and _is_queuing(state, stand, route, goal, double):
            tries = (as_far_as(state, stand, each, double, others, short) for each in _fanned(state, stand, path, goal))
            legal = (each for each in tries if not any(route_objections(state, stand, each, double)))
            route = next((each for each in legal if _alongside(state, stand, each, goal)), route)
        routes.append(route)
        settled[stand.name] = arrived(stand, route)
        if route.leaves:
            del settled[stand.name]
    return tuple(routes)


def in_file(state: State, teams: Sequence[Stand], goal: Geometry, double: bool) -> Iterator[tuple[Route, ...]]:
    """Routes by which the teams all follow one of their number to a goal, with the nearest as leader first."""
    for leader in sorted(teams, key=lambda each: goal.distance(state.base(each)))[:MOST_LEADERS]:
        if way := way_towards(state, leader, goal):
            yield towards(state, teams, goal, way, double)


def _alongside(state: State, stand: Stand, route: Route, goal: Geometry) -> bool:
    return bool(goal.distance(state.base(arrived(stand, route))) < state.inch / 20)


def _is_queuing(state: State, stand: Stand, route: Route, goal: Geometry, double: bool) -> bool:
    """Whether a team has stopped behind a comrade, with the move to get further."""
    left = move_left(state, stand, state.rules.open_ground, double) - paths.length(route.path)
    return left > state.size(stand.team)[1] and not _alongside(state, stand, route, goal)


def _fanned(state: State, stand: Stand, path: Path, goal: Geometry) -> Iterator[Path]:
    """The path with its end swung to either side along the goal's edge, to come in beside the others."""
    width, depth = state.size(stand.team)
    ring = goal.buffer(depth, quad_segs=3).exterior
    turning = paths.cut(path, paths.length(path) - 3 * depth)
    along_it = ring.project(shapely.points(path[-1]))
    for places in (1, -1, 2, -2):
        aside = ring.interpolate((along_it + places * (width + depth)) % ring.length).coords[0]
        yield _path(stand, *turning[1:], aside, nearest_point(goal, aside))


def _just_inside(state: State, point: Point) -> Point:
    return nearest_point(state.table.shape.buffer(-10 * TOLERANCE), point)


def _is_hindered(state: State, stand: Stand, path: Path, goal: Geometry) -> bool:
    """Whether anything but the goal itself slows or bars a path."""
    zones = state.footing(stand).hindrances(path)
    return any(zone.piece.shape != goal for zone in zones)


def _wants_another_way(state: State, stand: Stand, route: Route, end: Point, double: bool) -> bool:
    """Whether the straight route is illegal, or was stopped short of its end."""
    short = not route.leaves and dist(route.path[-1], end) > TOLERANCE
    return not stand.hindrance and (short or any(route_objections(state, stand, route, double)))


def _path(stand: Stand, *points: Point) -> Path:
    onward = [point for point in points if dist(point, stand.at) > TOLERANCE or len(points) > 1]
    return tuple(point for point, _ in groupby([stand.at, *onward]))


def range_along(state: State, stand: Stand, path: Path, double: bool) -> tuple[float, bool]:
    """How far along a path a team's move lasts, and whether it is the edge of rough going that ends it."""

    limit = move_left(state, stand, state.ground.surface(path), double)
    for distance, zone in state.footing(stand).passage(paths.cut(path, limit)).crossings:
        going = zone.going(stand.team)
        if going.is_rough and distance <= limit:
            left = move_left(state, stand, going, double)
            if distance > max(left, 0):
                nose = state.size(stand.team)[1] / 2 - state.footing(stand).radius
                return distance - nose - STOP_SHORT, True
            limit = min(limit, left)
    return limit, False


def as_far_as(state: State, stand: Stand, path: Path, double: bool, settled: Sequence[Stand], short: bool) -> Route:
    if short:
        path = paths.cut(path, range_along(state, stand, path, double)[0])
    return stopped(state, stand, path, None, double, settled, short)


def stopped(
    state: State,
    stand: Stand,
    path: Path,
    facing: float | None,
    double: bool,
    settled: Iterable[Stand],
    short: bool = False,
) -> Route:
    """A path cut at the way out, at rough going met too late, at an uncharted hazard or behind a comrade."""
    path, leaves = _to_the_edge(state, stand, path)
    distance, at_rough = (0, False) if short else range_along(state, stand, path, double)
    if at_rough and paths.length(path) <= move_left(state, stand, state.rules.open_ground, double) + TOLERANCE:
        path, leaves = paths.cut(path, distance), False
    if leaves:
        return replace(along(stand, path, facing), leaves=True)

    comrades = [state.oblong(each) for each in passed(stand, path, settled, state.widest_base)]
    barriers = [zone for zone in state.footing(stand).barriers_near(path) if short or zone.uncharted]
    if facing is None and not short and len(path) > 1:
        # With no room to face the way it went, it takes the nearest facing that leaves it where it was put.
        ahead = facing_after(stand, path)
        for each in (ahead, stand.facing, *(ahead + side * turn for turn in range(10, 91, 10) for side in (1, -1))):
            if _fits(state, arrived(stand, route := along(stand, path, each)), comrades):
                return route
    return short_of(state, stand, path, comrades, barriers, facing)


def _fits(state: State, stand: Stand, bases: Sequence[Oblong]) -> bool:
    return not (
        any(rectangles_overlap(state.oblong(stand), each) for each in bases)
        or barriers_under(state, stand)
        or any(state.table.overhangs(stand.name, state.base(stand)))
    )


def _to_the_edge(state: State, stand: Stand, path: Path) -> tuple[Path, bool]:
    """The path up to the side's way out, if it ends on or beyond it. A team is off once its centre is."""
    edge = state.way_out(stand.side)
    if edge is None or len(path) == 1 or state.table.inset(path[-1]) > TOLERANCE:
        return path, False
    before, after = (state.table.margins(shapely.points(point))[edge] for point in path[-2:])
    if after > TOLERANCE or before <= after:
        return path, False
    return paths.cut(path, paths.length(path) + dist(*path[-2:]) * after / (before - after)), True
