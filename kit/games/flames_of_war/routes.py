"""From a player's one gesture to a route for each team, stopping where the rules stop it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from math import dist

import shapely
from shapely import Geometry

from kit.games.flames_of_war import movement, standing
from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.movement import Route, arrived
from kit.games.flames_of_war.reaching import way_to, way_towards
from kit.games.flames_of_war.stopping import as_far_as, move_left, range_along, stopped
from kit.games.flames_of_war.troops import Stand
from kit.play.checked import Point
from kit.table import paths
from kit.table.geometry import carried, middle, nearest_point, nearest_points
from kit.table.paths import Path
from kit.table.units import TOLERANCE

MOST_LEADERS = 3


def in_formation(
    battle: Battle, teams: Sequence[Stand], to: Point | None, via: Path, turn: float | None, double: bool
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
        route = stopped(battle, stand, _path(stand, *beside, end), facing, double, settled)
        if via and any(movement.route_objections(battle, stand, route, double)):
            route = stopped(battle, stand, _path(stand, *via, end), facing, double, settled)
        elif not via and _wants_another_way(battle, stand, route, end, double):
            beyond = not battle.table.shape.covers(shapely.points(end))
            if way := way_to(battle, stand, _just_inside(battle, end) if beyond else end, double):
                route = stopped(battle, stand, (*way, *[end] * beyond), facing, double, settled)
        routes.append(route)
        settled += [] if route.leaves else [arrived(stand, route)]
    return tuple(routes)


def towards(
    battle: Battle, teams: Sequence[Stand], goal: Geometry, via: Path, double: bool, short: bool = True
) -> tuple[Route, ...]:
    """Routes by which each team makes for the nearest point of a goal; if `short`, as far as it can get."""
    settled = {stand.name: stand for stand in battle.on_table()}
    routes: list[Route] = []
    ends = nearest_points(goal, [via[-1] if via else stand.at for stand in teams])
    for stand, end in sorted(zip(teams, ends, strict=True), key=lambda pair: goal.distance(battle.base(pair[0]))):
        path = _path(stand, *via, end)
        if not via and _is_hindered(battle, stand, path, goal) and (way := way_towards(battle, stand, goal)):
            path = _path(stand, *way[1:], nearest_point(goal, way[-1]))
        others = list(settled.values())
        route = as_far_as(battle, stand, path, double, others, short)
        if routes and goal.geom_type == "Polygon" and _is_queuing(battle, stand, route, goal, double):
            tries = (
                as_far_as(battle, stand, each, double, others, short) for each in _fanned(battle, stand, path, goal)
            )
            legal = (each for each in tries if not any(movement.route_objections(battle, stand, each, double)))
            route = next((each for each in legal if _alongside(battle, stand, each, goal)), route)
        routes.append(route)
        settled[stand.name] = arrived(stand, route)
        if route.leaves:
            del settled[stand.name]
    return tuple(routes)


def in_file(battle: Battle, teams: Sequence[Stand], goal: Geometry, double: bool) -> Iterator[tuple[Route, ...]]:
    """Routes by which the teams all follow one of their number to a goal, with the nearest as leader first."""
    for leader in sorted(teams, key=lambda each: goal.distance(battle.base(each)))[:MOST_LEADERS]:
        if way := way_towards(battle, leader, goal):
            yield towards(battle, teams, goal, way, double)


def is_open(battle: Battle, teams: Sequence[Stand], by: Point, wary: bool) -> bool:
    """Whether every team can go the same way, clear of the table's edge, barriers, mines and if `wary` rough going."""
    for stand in teams:
        end = carried(stand.at, by)
        if battle.table.inset(end) < battle.elbow_room / 2:
            return False
        met = battle.footing(stand.team).hindrances((stand.at, end))
        if any(wary or zone.mines or zone.bars(stand.team) for zone in met):
            return False
    return True


def abreast(battle: Battle, teams: Sequence[Stand], by: Point, double: bool) -> tuple[Route, ...]:
    """Routes by which every team goes the same way, which `is_open`."""
    lines: list[tuple[Stand, Path]] = [(stand, (stand.at, carried(stand.at, by))) for stand in teams]
    rough = any(battle.footing(stand.team).hindrances(path) for stand, path in lines)
    settled, routes = {stand.name: stand for stand in battle.on_table()}, []
    for stand, path in sorted(lines, key=lambda line: -line[0].at[0] * by[0] - line[0].at[1] * by[1]):
        path = paths.cut(path, range_along(battle, stand, path, double)[0]) if rough else path
        routes.append(route := stopped(battle, stand, path, None, double, settled.values(), short=True))
        settled[stand.name] = arrived(stand, route)
    return tuple(routes)


def _alongside(battle: Battle, stand: Stand, route: Route, goal: Geometry) -> bool:
    return bool(goal.distance(battle.base(arrived(stand, route))) < battle.inch / 20)


def _is_queuing(battle: Battle, stand: Stand, route: Route, goal: Geometry, double: bool) -> bool:
    """Whether a team has stopped behind a comrade, with the move to get further."""
    left = move_left(battle, stand, route.path, double)
    return left > battle.size(stand.team)[1] and not _alongside(battle, stand, route, goal)


def _fanned(battle: Battle, stand: Stand, path: Path, goal: Geometry) -> Iterator[Path]:
    """The path with its end swung to either side along the goal's edge, to come in beside the others."""
    width, depth = battle.size(stand.team)
    ring = _ring(goal, depth)
    turning = paths.cut(path, paths.length(path) - 3 * depth)
    along_it = ring.project(shapely.points(path[-1]))
    for places in (1, -1, 2, -2):
        aside = ring.interpolate((along_it + places * (width + depth)) % ring.length).coords[0]
        yield _path(stand, *turning[1:], aside, nearest_point(goal, aside))


@lru_cache(maxsize=64)
def _ring(goal: Geometry, gap: float) -> Geometry:
    return goal.buffer(gap, quad_segs=3).exterior


def up_to(battle: Battle, stand: Stand, point: Point) -> Route:
    """Straight for a point, until the team's base meets another or a barrier."""
    path, width, depth = _path(stand, point), battle.table.width, battle.table.depth
    # What lies beyond each edge stops it as a base would.
    centres = ((-width, depth / 2), (2 * width, depth / 2), (width / 2, -depth), (width / 2, 2 * depth))
    bases = standing.other_bases(battle, stand) + [(centre, 2 * width, 2 * depth, 0) for centre in centres]
    return movement.short_of(battle, stand, path, bases, battle.footing(stand.team).barriers_near(path))


def fleeing(battle: Battle, stand: Stand, direction: Point) -> Route:
    """A full move in a direction, given as a step of 1, or as much of it as there is room for."""
    full = movement.allowance(battle, stand.team.mobility, battle.rules.open_ground)
    path = _path(stand, carried(stand.at, (direction[0] * full, direction[1] * full)))
    return up_to(battle, stand, paths.cut(path, range_along(battle, stand, path, double=False)[0])[-1])


def _just_inside(battle: Battle, point: Point) -> Point:
    return nearest_point(battle.table.shape.buffer(-10 * TOLERANCE), point)


def _is_hindered(battle: Battle, stand: Stand, path: Path, goal: Geometry) -> bool:
    """Whether anything but the goal itself slows or bars a path."""
    zones = battle.footing(stand.team).hindrances(path)
    return any(zone.piece.shape != goal for zone in zones)


def _wants_another_way(battle: Battle, stand: Stand, route: Route, end: Point, double: bool) -> bool:
    """Whether the straight route is illegal, or was stopped short of its end."""
    short = not route.leaves and dist(route.path[-1], end) > TOLERANCE
    return not stand.hindrance and (short or any(movement.route_objections(battle, stand, route, double)))


def _path(stand: Stand, *points: Point) -> Path:
    onward = [point for point in points if dist(point, stand.at) > TOLERANCE or len(points) > 1]
    return tuple(point for point, _ in groupby([stand.at, *onward]))
