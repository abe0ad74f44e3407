"""The automatic players' quick routes, on which a team has room to turn wherever it stops.

That makes a team a disc, so nothing depends on its facing. The lanes to a goal mind no other team, and every journey
to a marker ends at one of a few berths, so the same lanes come up in game after game and are kept.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from math import dist, sqrt

from shapely import Geometry

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.movement.limits import (
    Route,
    barriers_under,
    clear_part,
    facing_after,
    move_left,
    pinned_by,
    stride,
)
from kit.games.flames_of_war.movement.reach import approaches, detour_for, quickest_way
from kit.games.flames_of_war.movement.routes import range_along
from kit.games.flames_of_war.rules.ratings import Going
from kit.games.flames_of_war.terrain.ground import Footing
from kit.play.checked import Point
from kit.play.frozen import changed, remembered
from kit.table.geometry import paths
from kit.table.geometry.paths import STOP_SHORT, Path
from kit.table.geometry.shapes import carried, heading, nearest_point
from kit.table.units import TOLERANCE

MOST_BERTHS = 20  # tried by a team whose own is taken
SQUEEZE = 6  # times its room to turn: the distance that a team must save, to leave its lane for a narrow way

Discs = dict[str, tuple[Point, float]]
"""Each team's centre, and its room to turn."""


@remembered
def lane(state: State, stand: Stand, goal: Geometry) -> Path | None:
    """A team's whole way to a goal, however many turns it takes; None if the ground is too tight for one.

    It goes round every hazard. Most are bad going, so little is lost, and the lanes are then the same in every game.
    """
    footing, (x, y) = state.uncharted_ground.footing(stand.team), stand.at
    step = sqrt(2) * (footing.swing - footing.radius)  # a lane is still clear from the corners of so large a cell
    way = _lane(footing, (round(x / step) * step, round(y / step) * step), goal, detour_for(state, stand.team))
    return way and _tidied(stand.at, *way[1:])


@lru_cache(maxsize=8192)
def _lane(footing: Footing, at: Point, goal: Geometry, detour: float) -> Path | None:
    start = _backed_out(footing, at)
    if (way := quickest_way(footing.roomy, start, goal, detour)) is None:
        return None
    if (worth_it := paths.length(way) - detour - SQUEEZE * footing.swing) > dist(start, way[-1]):
        narrow = quickest_way(footing, at, goal, detour)
        if narrow and paths.length(narrow) < worth_it:
            return None
    return _tidied(at, *way, *_berth(footing, way[-1], goal))


def _backed_out(footing: Footing, at: Point) -> Point:
    """Where a team has room to turn, if it is at a berth or has stopped as near to something."""
    ways = footing.roomy.ways(Going.CROSS_COUNTRY, True)
    edge = at if ways.allows(at) or ways.free.is_empty else nearest_point(ways.free, at)
    return carried((gap + STOP_SHORT, 0), at, heading(at, edge)) if 0 < (gap := dist(at, edge)) < footing.swing else at


@lru_cache(maxsize=2048)
def _berth(footing: Footing, approach: Point, goal: Geometry) -> Path:
    """The last step, from a point near a goal until the team's nose is at it."""
    step = _tidied(approach, nearest_point(goal, approach))
    if goal.area:
        step = paths.cut(step, paths.length(step) - footing.size[1] / 2 + STOP_SHORT)
    return clear_part(step, footing.size, (), footing.barriers_near(step))


def by_lanes(state: State, teams: Sequence[Stand], goal: Geometry, double: bool) -> Iterator[tuple[Route, ...]]:
    """Routes to a goal: in formation over open ground, then each team by its own lane, and then all in file."""
    first, *rest = teams
    if not (way := lane(state, first, goal)):
        return
    if rest and paths.length(way) > (far := stride(state, teams, double)) + 2 * state.widest_base:
        x, y = paths.cut(way, far)[-1]
        if is_open(state, teams, by := (x - first.at[0], y - first.at[1]), wary=True):
            yield abreast(state, teams, by, double)
    lanes = [(first, way), *((stand, own) for stand in rest if (own := lane(state, stand, goal)))]
    if len(lanes) == len(teams):
        lanes.sort(key=lambda pair: paths.length(pair[1]))
        yield _following(state, lanes, goal, double)
        (_, lead), *others = lanes
        if others:
            yield _following(state, [lanes[0], *((each, (each.at, *lead)) for each, _ in others)], goal, double)


def _following(state: State, lanes: list[tuple[Stand, Path]], goal: Geometry, double: bool) -> tuple[Route, ...]:
    discs, routes = _discs(state), []
    for stand, way in lanes:
        route = _driven(state, stand, way, double, discs)
        if route.path[-1] != way[-1] and paths.length(way) < (far := stride(state, [stand], double)) and goal.area:
            route = _driven(state, stand, _to_a_free_berth(state, stand, way, goal, discs, far), double, discs)
        routes.append(route)
    return tuple(routes)


def _to_a_free_berth(state: State, stand: Stand, way: Path, goal: Geometry, discs: Discs, far: float) -> Path:
    """A lane with its end swung aside, to come in beside the others after going no further than so far."""
    footing = state.uncharted_ground.footing(stand.team)
    others = [disc for name, disc in discs.items() if name != stand.name]
    for berth in _berths_beside(footing, way[-1], goal):
        if all(dist(berth[-1], at) >= swing + footing.swing for at, swing in others):
            swung = _tidied(stand.at, *way[:-2], *berth)
            if paths.length(swung) <= far and not state.footing(stand).hindrances(swung):
                return swung
    return way


@lru_cache(maxsize=1024)
def _berths_beside(footing: Footing, taken: Point, goal: Geometry) -> list[Path]:
    return sorted(berths(footing, goal), key=lambda berth: dist(berth[0], taken))[1:MOST_BERTHS]


def berths(footing: Footing, goal: Geometry) -> list[Path]:
    """The last steps up to a goal, from all round it."""
    near = approaches(footing.roomy.ways(Going.CROSS_COUNTRY, True), goal, footing.roomy.radius)
    return [_berth(footing, each, goal) for each in near]


def is_open(state: State, teams: Sequence[Stand], by: Point, wary: bool) -> bool:
    """Whether every team may go the same way, clear of the table's edge, barriers, mines and if `wary` rough going."""
    for stand in teams:
        end = carried(stand.at, by)
        if state.table.inset(end) < state.widest_base / 2 or pinned_by(state, stand, end):
            return False
        met = state.footing(stand).hindrances((stand.at, end))
        if any(wary or zone.mines or zone.wire or zone.bars(stand.team) for zone in met):
            return False
        if barriers_under(state, changed(stand, at=end, facing=heading(stand.at, end))):
            return False
    return True


def abreast(state: State, teams: Sequence[Stand], by: Point, double: bool) -> tuple[Route, ...]:
    """Routes by which every team goes the same way, which `is_open`, the foremost first."""
    discs, teams = _discs(state), sorted(teams, key=lambda each: -each.at[0] * by[0] - each.at[1] * by[1])
    return tuple([_driven(state, each, _tidied(each.at, carried(each.at, by)), double, discs) for each in teams])


def _tidied(*points: Point) -> Path:
    return tuple(dict.fromkeys(points))


def _discs(state: State) -> Discs:
    swings = state.scenery.swings
    return {each.name: (each.at, swings[each.team.footprint]) for each in state.on_table()}


def _driven(state: State, stand: Stand, way: Path, double: bool, discs: Discs) -> Route:
    """As much of a way as a team's move, the going and the other teams allow. Its disc is moved there."""
    swing, far = discs.pop(stand.name)[1], move_left(state, stand, state.rules.open_ground, double)
    overrun = partial(_overrun, swing, discs)
    path = way if paths.length(way) <= far + TOLERANCE / 2 else paths.cut(way, far)
    leaves = path is way and state.table.inset(way[-1]) <= TOLERANCE and bool(state.way_out(stand.side))
    path = path if leaves else paths.furthest_clear(path, overrun)
    if state.footing(stand).hindrances(path):
        far, _ = range_along(state, stand, path, double)
        if far < paths.length(path):
            path, leaves = paths.furthest_clear(paths.cut(path, far), overrun), False
    if not leaves:
        discs[stand.name] = path[-1], swing
    return Route(stand.name, path, facing_after(stand, path), leaves)


def _overrun(swing: float, discs: Discs, path: Path) -> float:
    """How far a disc at the end of a path must go back along its last leg, to be clear of some others."""
    end, back = path[-1], 0.0
    for at, other in discs.values():
        if (apart := dist(end, at)) < swing + other:
            past, _ = carried((end[0] - at[0], end[1] - at[1]), turn=-heading(path[-2], end))
            back = max(back, past + sqrt((swing + other) ** 2 - apart**2 + past**2))
    return back
