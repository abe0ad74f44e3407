"""How far along a path a team gets before the rules stop it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import dist

import shapely

from kit.games.flames_of_war import movement, standing
from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.movement import Route, along, arrived
from kit.games.flames_of_war.ratings import Going
from kit.games.flames_of_war.troops import Stand
from kit.table import paths
from kit.table.geometry import Oblong, rectangles_overlap
from kit.table.paths import HAIR, Path
from kit.table.units import TOLERANCE


def move_left(battle: Battle, stand: Stand, path: Path, double: bool) -> float:
    """What a path would leave of a move over the bare table."""
    full = movement.allowance(battle, stand.team.mobility, battle.rules.open_ground, double)
    return full - stand.progress.distance - paths.length(path)


def range_along(battle: Battle, stand: Stand, path: Path, double: bool) -> tuple[float, bool]:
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
                return distance - nose - HAIR, True
            limit = min(limit, left(going))
    return limit, False


def as_far_as(battle: Battle, stand: Stand, path: Path, double: bool, settled: Sequence[Stand], short: bool) -> Route:
    if short:
        path = paths.cut(path, range_along(battle, stand, path, double)[0])
    return stopped(battle, stand, path, None, double, settled, short)


def stopped(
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
    distance, at_rough = (0, False) if short else range_along(battle, stand, path, double)
    if at_rough and move_left(battle, stand, path, double) >= -TOLERANCE:
        path, leaves = paths.cut(path, distance), False
    if leaves:
        return replace(along(stand, path, facing), leaves=True)

    comrades = [battle.oblong(each) for each in standing.passed(stand, path, settled, battle.elbow_room)]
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
        or standing.barriers_under(battle, stand)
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
