"""What the map shades round the selected teams."""

from collections.abc import Iterator
from functools import reduce
from math import dist

import shapely

from kit.draw.scene import Mark
from kit.games.flames_of_war.battle import Battle, Phase
from kit.games.flames_of_war.overlays import line_marks, reach_marks, sight_marks
from kit.games.flames_of_war.seeing import Look
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls import views
from kit.games.flames_of_war.walls.moving import reach
from kit.games.flames_of_war.walls.plan import Level
from kit.games.flames_of_war.walls.state import Walled
from kit.table.geometry import middle, moved


def reach_of(battle: Walled, teams: list[Stand], level: Level, double: bool) -> list[Mark]:
    """Where the teams' centre may be dropped, so that every one of them gets to its place."""
    free = [stand for stand in teams if not stand.hindrance]
    if not free or battle.phase is not Phase.MOVEMENT or free[0].side is not battle.side:
        return []
    x, y = middle(stand.at for stand in free)
    regions = (moved(reach(battle, each, level, double), (x - each.at[0], y - each.at[1])).buffer(0) for each in free)
    return reach_marks(reduce(shapely.intersection, regions))


def sight_of(battle: Walled, stand: Stand) -> list[Mark]:
    """What a team sees of the sort of enemy that is nearest to it."""
    if battle.post(stand).inside:
        seen = views.seen_outside(battle, views.eyes(battle, stand), stand.team.arm)
        return sight_marks(battle.table, seen | battle.plan.square, shapely.Polygon())
    enemy = min(battle.on_table(stand.side.enemy), key=lambda each: dist(each.at, stand.at), default=stand)
    look = Look(battle, stand.at, stand.team.arm, enemy.team.arm)
    return sight_marks(battle.table, look.seen(), look.concealed())


def nearest_enemies(battle: Battle, teams: list[Stand]) -> list[Stand]:
    """The nearest team of each enemy platoon, nearest first."""
    nearest: dict[str, Stand] = {}
    for enemy in sorted(battle.on_table(teams[0].side.enemy), key=lambda e: min(dist(e.at, s.at) for s in teams)):
        nearest.setdefault(enemy.platoon, enemy)
    return list(nearest.values())


def lines_from(battle: Walled, stand: Stand, targets: list[Stand]) -> Iterator[Mark]:
    for target in targets:
        yield from line_marks(stand.at, target.at, views.sight_line(battle, stand, target, to_shoot=True))
