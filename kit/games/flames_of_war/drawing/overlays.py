"""Sight and reach, as marks to lay over a map."""

from collections.abc import Iterator
from functools import reduce
from math import dist

import shapely
from shapely import Geometry

from kit.draw.marks import Layer, Mark, Role
from kit.games.flames_of_war.battle.sight import eyes, seen_outside, team_line
from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.movement.limits import why_still
from kit.games.flames_of_war.movement.reach import team_reach
from kit.games.flames_of_war.terrain.fort import Level
from kit.games.flames_of_war.terrain.sight import SightLine, Viewpoint
from kit.play.checked import Point
from kit.table.geometry.shapes import middle, moved
from kit.table.table import Table

HIDDEN = Role("out of sight", fill="slate", opacity=0.42, layer=Layer.OVERLAY)
CONCEALED = Role(
    "seen as Concealed", fill="violet", line="violet", width=0.8, opacity=0.2, dashed=True, layer=Layer.OVERLAY
)
REACH = Role("in reach", fill="green", line="green", opacity=0.14, layer=Layer.OVERLAY)
TEMPLATE = Role("bombardment", fill="alert", line="alert", width=1.6, opacity=0.15, dashed=True, layer=Layer.OVERLAY)
CLEAR_LINE = Role(line="ink", width=1.6, layer=Layer.ALERT)
BLOCKED_LINE = Role("blocked", line="alert", width=1.6, dashed=True, layer=Layer.ALERT, text="alert")


def sight_marks(table: Table, seen: Geometry, concealed: Geometry) -> list[Mark]:
    """Shade what is not seen, so that what is seen stays easy to read."""
    return [Mark(table.shape.difference(seen), HIDDEN), Mark(concealed, CONCEALED)]


def reach_marks(region: Geometry) -> list[Mark]:
    return [] if region.is_empty else [Mark(region.simplify(region.length / 20_000), REACH)]


def line_marks(start: Point, end: Point, line: SightLine) -> list[Mark]:
    """A line of sight, which goes on dashed from where it is blocked."""
    if line.blocked_at is None:
        return [Mark(shapely.LineString([start, end]), CLEAR_LINE)]
    return [
        Mark(shapely.LineString([start, line.blocked_at]), CLEAR_LINE),
        Mark(shapely.LineString([line.blocked_at, end]), BLOCKED_LINE),
        Mark(shapely.Point(line.blocked_at), BLOCKED_LINE, f"blocked by {line.by}"),
    ]


def reach_of(state: State, teams: list[Stand], level: Level, double: bool) -> list[Mark]:
    """Where the teams' centre may be dropped, so that every one of them gets to its place."""
    free = [stand for stand in teams if not why_still(state, stand)]
    if not free or state.phase is not Phase.MOVEMENT or free[0].side is not state.side:
        return []
    x, y = middle(stand.at for stand in free)
    regions = (
        moved(team_reach(state, each, double, level), (x - each.at[0], y - each.at[1])).buffer(0) for each in free
    )
    return reach_marks(reduce(shapely.intersection, regions))


def sight_of(state: State, stand: Stand) -> list[Mark]:
    """What a team sees of the sort of enemy that is nearest to it."""
    if state.post(stand).inside:
        seen = seen_outside(state, eyes(state, stand), stand.team.arm)
        return sight_marks(state.table, seen | state.plan.square, shapely.Polygon())
    enemy = min(state.on_table(stand.side.enemy), key=lambda each: dist(each.at, stand.at), default=stand)
    view = Viewpoint(state.scenery, stand.at, stand.team.arm, enemy.team.arm, state.door)
    return sight_marks(state.table, view.seen(), view.seen() if state.night else view.concealed(state.ground))


def nearest_enemies(state: State, teams: list[Stand]) -> list[Stand]:
    """The nearest team of each enemy platoon, nearest first."""
    nearest: dict[str, Stand] = {}
    for enemy in sorted(state.on_table(teams[0].side.enemy), key=lambda e: min(dist(e.at, s.at) for s in teams)):
        nearest.setdefault(enemy.platoon, enemy)
    return list(nearest.values())


def lines_from(state: State, stand: Stand, targets: list[Stand]) -> Iterator[Mark]:
    for target in targets:
        yield from line_marks(stand.at, target.at, team_line(state, stand, target, to_shoot=True))
