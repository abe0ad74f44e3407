"""From a player's one gesture to a route for each team, stopping where the rules stop it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from math import dist

import shapely
from shapely import Geometry

from kit.games.flames_of_war import movement
from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.movement import Route, along, arrived
from kit.games.flames_of_war.ratings import Going
from kit.games.flames_of_war.reaching import way_to, way_towards
from kit.games.flames_of_war.troops import Stand
from kit.play.checked import Point
from kit.table import paths
from kit.table.geometry import Oblong, carried, middle, nearest_point, nearest_points, rectangles_overlap
from kit.table.paths import Path
from kit.table.units import TOLERANCE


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
        abreast = [carried(point, (stand.at[0] - centre[0], stand.at[1] - centre[1])) for point in via]
        facing = None if turn is None else stand.facing + turn
        route = _stopped(battle, stand, _path(stand, *abreast, end), facing, double, settled)
        if via and any(movement.route_objections(battle, stand, route, double)):
            route = _stopped(battle, stand, _path(stand, *via, end), facing, double, settled)
        elif not via and _wants_another_way(battle, stand, route, end, double):
            beyond = not battle.table.shape.covers(shapely.points(end))
            if way := way_to(battle, stand, _just_inside(battle, end) if beyond else end, double):
                route = _stopped(battle, stand, (*way, *[end] * beyond), facing, double, settled)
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
    for stand, end in sorted(zip(teams, ends, strict=True), key=lambda pair: dist(pair[0].at, pair[1])):
        path = _path(stand, *via, end)
        if not via and _is_hindered(battle, stand, path, goal) and (way := way_towards(battle, stand, goal)):
            path = _path(stand, *way[1:], nearest_point(goal, way[-1]))
        others = list(settled.values())
        route = _as_far_as(battle, stand, path, double, others, short)
        if routes and goal.geom_type == "Polygon" and _is_queuing(battle, stand, route, goal, double):
            tries = (
                _as_far_as(battle, stand, each, double, others, short) for each in _fanned(battle, stand, path, goal)
            )
            legal = (each for each in tries if not any(movement.route_objections(battle, stand, each, double)))
            route = next((each for each in legal if _alongside(battle, stand, each, goal)), route)
        routes.append(route)
        settled[stand.name] = arrived(stand, route)
        if route.leaves:
            del settled[stand.name]
    return tuple(routes)


def abreast(battle: Battle, teams: Sequence[Stand], by: Point, double: bool, wary: bool) -> tuple[Route, ...]:
    """Routes by which every team goes the same way; or none, if any would meet the table's edge, a barrier or mines.

    If `wary`, rough going rules it out too.
    """
    lines: list[tuple[Stand, Path]] = [(stand, (stand.at, carried(stand.at, by))) for stand in teams]
    rough = False
    for stand, path in lines:
        if battle.table.inset(path[-1]) < battle.elbow_room / 2:
            return ()
        for zone in battle.footing(stand.team).hindrances(path):
            if wary or zone.mines or zone.bars(stand.team):
                return ()
            rough = True
    settled, routes = {stand.name: stand for stand in battle.on_table()}, []
    for stand, path in sorted(lines, key=lambda line: -line[0].at[0] * by[0] - line[0].at[1] * by[1]):
        path = paths.cut(path, _range(battle, stand, path, double)[0]) if rough else path
        routes.append(route := _stopped(battle, stand, path, None, double, settled.values(), short=True))
        settled[stand.name] = arrived(stand, route)
    return tuple(routes)


def _as_far_as(battle: Battle, stand: Stand, path: Path, double: bool, settled: Sequence[Stand], short: bool) -> Route:
    if short:
        path = paths.cut(path, _range(battle, stand, path, double)[0])
    return _stopped(battle, stand, path, None, double, settled, short)


def _alongside(battle: Battle, stand: Stand, route: Route, goal: Geometry) -> bool:
    return bool(goal.distance(battle.base(arrived(stand, route))) < battle.inch / 20)


def _is_queuing(battle: Battle, stand: Stand, route: Route, goal: Geometry, double: bool) -> bool:
    """Whether a team has stopped behind a comrade, with the move to get further."""
    left = move_left(battle, stand, route.path, double)
    return left > battle.size(stand.team)[1] and not _alongside(battle, stand, route, goal)


def move_left(battle: Battle, stand: Stand, path: Path, double: bool) -> float:
    """What a path would leave of a move over the bare table."""
    full = movement.allowance(battle, stand.team.mobility, battle.rules.open_ground, double)
    return full - stand.progress.distance - paths.length(path)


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
    bases = movement.other_bases(battle, stand) + [(centre, 2 * width, 2 * depth, 0) for centre in centres]
    return movement.short_of(battle, stand, path, bases, battle.footing(stand.team).barriers_near(path))


def fleeing(battle: Battle, stand: Stand, direction: Point) -> Route:
    """A full move in a direction, given as a step of 1, or as much of it as there is room for."""
    full = movement.allowance(battle, stand.team.mobility, battle.rules.open_ground)
    path = _path(stand, carried(stand.at, (direction[0] * full, direction[1] * full)))
    return up_to(battle, stand, paths.cut(path, _range(battle, stand, path, double=False)[0])[-1])


def _just_inside(battle: Battle, point: Point) -> Point:
    return nearest_point(battle.table.shape.buffer(-10 * TOLERANCE), point)


def _is_hindered(battle: Battle, stand: Stand, path: Path, goal: Geometry) -> bool:
    """Whether anything but the goal itself slows or bars a path."""
    zones = battle.footing(stand.team).hindrances(path)
    return any(zone.piece.shape != goal for zone in zones)


def _wants_another_way(battle: Battle, stand: Stand, route: Route, end: Point, double: bool) -> bool:
    """Whether the straight route is illegal, or was stopped short of its end."""
    stopped = not route.leaves and dist(route.path[-1], end) > TOLERANCE
    return not stand.hindrance and (stopped or any(movement.route_objections(battle, stand, route, double)))


def _path(stand: Stand, *points: Point) -> Path:
    onward = [point for point in points if dist(point, stand.at) > TOLERANCE or len(points) > 1]
    return tuple(point for point, _ in groupby([stand.at, *onward]))


def _range(battle: Battle, stand: Stand, path: Path, double: bool) -> tuple[float, bool]:
    """How far along a path a team's move lasts, and whether it is the edge of rough going that ends it."""

    def left(going: Going) -> float:
        allowed = movement.allowance(battle, stand.team.mobility, going, double or stand.progress.doubled)
        return allowed - stand.progress.distance

    limit = left(stand.progress.going.or_worse(battle.ground.surface(path)))
    for distance, zone in movement.passage(battle, stand, paths.cut(path, limit)).crossings:
        going = zone.going(stand.team)
        if going.is_rough and distance <= limit:
            if distance > max(left(going), 0):
                nose = battle.size(stand.team)[1] / 2 - movement.radius(battle, stand)
                return distance - nose - 100 * TOLERANCE, True
            limit = min(limit, left(going))
    return limit, False


def _stopped(
    battle: Battle,
    stand: Stand,
    path: Path,
    facing: float | None,
    double: bool,
    settled: Iterable[Stand],
    short: bool = False,
) -> Route:
    """A path cut at the way out, at rough going met too late, at an uncharted hazard or behind a comrade."""
    path, leaves = _to_the_edge(battle, stand, path)
    distance, at_rough = (0, False) if short else _range(battle, stand, path, double)
    if at_rough and move_left(battle, stand, path, double) >= -TOLERANCE:
        path, leaves = paths.cut(path, distance), False
    if leaves:
        return replace(along(stand, path, facing), leaves=True)

    comrades = [battle.oblong(each) for each in movement.passed(stand, path, settled, battle.elbow_room)]
    barriers = [zone for zone in battle.footing(stand.team).barriers_near(path) if short or zone.uncharted]
    if facing is None and not short and len(path) > 1:
        # With no room to face the way it went, it takes the nearest facing that leaves it where it was put.
        ahead = movement.facing_after(stand, path)
        for each in (ahead, stand.facing, *(ahead + side * turn for turn in range(10, 91, 10) for side in (1, -1))):
            if _fits(battle, arrived(stand, route := along(stand, path, each)), comrades):
                return route
    return movement.short_of(battle, stand, path, comrades, barriers, facing)


def _fits(battle: Battle, stand: Stand, bases: Sequence[Oblong]) -> bool:
    return not (
        any(rectangles_overlap(battle.oblong(stand), each) for each in bases)
        or movement.barriers_under(battle, stand)
        or any(battle.table.overhangs(stand.name, battle.base(stand)))
    )


def _to_the_edge(battle: Battle, stand: Stand, path: Path) -> tuple[Path, bool]:
    """The path up to the side's way out, if it ends on or beyond it. A team is off once its centre is."""
    edge = battle.way_out(stand.side)
    if edge is None or len(path) == 1 or battle.table.inset(path[-1]) > TOLERANCE:
        return path, False
    before, after = (battle.table.margins(shapely.points(point))[edge] for point in path[-2:])
    if after > TOLERANCE or before <= after:
        return path, False
    return paths.cut(path, paths.length(path) + dist(*path[-2:]) * after / (before - after)), True
