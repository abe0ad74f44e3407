"""What the map shades round the selected teams."""

from collections.abc import Iterator
from functools import reduce
from math import dist

import shapely

from kit.draw.scene import Mark
from kit.games.flames_of_war.battle import Battle, Phase
from kit.games.flames_of_war.chart.plans.tactics import platoons
from kit.games.flames_of_war.overlays import line_marks, reach_marks, sight_marks
from kit.games.flames_of_war.reaching import team_reach
from kit.games.flames_of_war.seeing import Look, team_line
from kit.games.flames_of_war.troops import Stand
from kit.table.geometry import middle, moved


def reach_of(battle: Battle, teams: list[Stand], double: bool) -> list[Mark]:
    """Where the teams' centre may be dropped, so that every one of them gets to its place."""
    free = [stand for stand in teams if not stand.hindrance]
    if not free or battle.phase is not Phase.MOVEMENT or free[0].side is not battle.side:
        return []
    x, y = middle(stand.at for stand in free)
    regions = (moved(team_reach(battle, each, double), (x - each.at[0], y - each.at[1])).buffer(0) for each in free)
    return reach_marks(reduce(shapely.intersection, regions))


def sight_of(battle: Battle, stand: Stand) -> list[Mark]:
    """What a team sees of the sort of enemy that is nearest to it."""
    enemy = min(battle.on_table(stand.side.enemy), key=lambda each: dist(each.at, stand.at), default=stand)
    look = Look(battle, stand.at, stand.team.arm, enemy.team.arm)
    return sight_marks(battle.table, look.seen(), look.concealed())


def lines_from(battle: Battle, stand: Stand) -> Iterator[Mark]:
    """A line of sight to the nearest team of each enemy platoon."""
    for teams in platoons(battle, enemy=stand.side is battle.side).values():
        target = min(teams, key=lambda each: dist(each.at, stand.at))
        yield from line_marks(stand.at, target.at, team_line(battle, stand, target))
