"""Getting about a fort: routes along its walls and to their foot, and scaling them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist
from typing import NamedTuple

import shapely
from shapely import Geometry
from shapely.ops import substring

from kit.games.flames_of_war.battle.state import Phase, State, holding_news
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.movement import garrison, routes
from kit.games.flames_of_war.movement.limits import Route, allowance, along, arrived, route_objections
from kit.games.flames_of_war.movement.reach import way_to
from kit.games.flames_of_war.rules.ratings import Arm, Going, Speciality, Topic
from kit.games.flames_of_war.terrain.fort import Face, FortPlan, Level, Section
from kit.play.actions import Action
from kit.play.checked import Point, checked
from kit.play.dice import Dice
from kit.play.names import listed
from kit.play.objections import Objection
from kit.table.geometry import paths
from kit.table.geometry.paths import Path
from kit.table.units import TOLERANCE

DOOR = "door"


def fort_parts(state: State) -> list[str]:
    """What a move may name, of any fort."""
    return [DOOR, *(section.name for section in state.plan.sections)] if state.fort else []


class FortRouting(NamedTuple):
    """How a player has asked for teams to go, on a table with a fort."""

    level: Level
    near: Point | None
    via: Path
    double: bool

    def squared_up(self, state: State, plain: Sequence[Route]) -> list[Route]:
        """Some routes, but any that ends in a wall or tower leads to a proper place in it."""
        ends = [arrived(state.stand(route.team), route) for route in plain]
        pairs = zip(plain, ends, garrison.settled(state, ends, self.level), strict=True)
        return [route if goal is end else self._route(state, goal) for route, end, goal in pairs]

    def to_part(self, state: State, teams: list[Stand], part: str) -> list[Route]:
        """Routes into a wall or tower for the teams inside, and to its foot or the door for the rest."""
        plan, section = state.plan, None if part == DOOR else state.plan.section(part)
        inside = [stand for stand in teams if section and state.inside(stand)]
        manned = garrison.manning(state, inside, section, self.level, self.near) if section else []
        found = [self._route(state, goal) for goal in manned]
        faces, shape = (section.faces, section.masonry) if section else ((plan.threshold,), plan.door)
        rest = (stand for stand in teams if stand not in inside)
        for stand in sorted(rest, key=lambda each: shape.distance(state.base(each))):
            found.append(route := self._to_the_foot(state, stand, faces, shape))
            state = state.posting([arrived(stand, route)], Level.GROUND)
        return found

    def changes(self, state: State, route: Route) -> bool:
        """Whether a route takes its team anywhere, turns it, or puts it on another level."""
        stand = state.stand(route.team)
        climbs = state.post(stand).section is not None and self.level is not state.level(stand)
        return len(route.path) > 1 or abs(route.facing - stand.facing) > TOLERANCE or climbs

    def _to_the_foot(self, state: State, stand: Stand, faces: tuple[Face, ...], shape: Geometry) -> Route:
        """A route to the outside of some faces, or as far towards them as the move goes."""
        half = state.size(stand.team)[0] / 2
        if shape is not state.plan.door:  # squarely in front of this wall or tower, not astride the next
            faces = tuple(face._replace(line=substring(face.line, half, face.line.length - half)) for face in faces)
        for near in () if state.inside(stand) else dict.fromkeys([self.near or stand.at, stand.at]):
            if goal := next(garrison.footholds(state, stand, faces, near), None):
                route = self._route(state, goal)
                if not any(route_objections(state, stand, route, self.double)):
                    return route
        return routes.towards(state, [stand], shape, self.via, self.double)[0]

    def _route(self, state: State, goal: Stand) -> Route:
        """The first legal way to a place, keeping to the walls if it can; or a straight one, for the refusal."""
        stand = state.stand(goal.name)
        straight = (stand.at, *self.via, goal.at)
        if self.via:
            return along(stand, straight, goal.facing)
        if dist(stand.at, goal.at) <= TOLERANCE:
            return along(stand, (stand.at,), goal.facing)
        for path in (_along_the_walls(state.plan, stand.at, goal.at), straight):
            if path and not any(route_objections(state, stand, along(stand, path), self.double)):
                return along(stand, path, goal.facing)
        return along(stand, way_to(state, stand, goal.at, self.double) or straight, goal.facing)


def _along_the_walls(plan: FortPlan, start: Point, end: Point) -> Path | None:
    """The shortest way between two places that never leaves the walls and towers, if there is one."""
    corners = [(x, y) for x, y in plan.walk.coords[:-1]]
    turns = [(), *((corner,) for corner in corners), *zip(corners, corners[1:] + corners[:1], strict=True)]
    ways = [(start, *via[::way], end) for via in turns for way in (1, -1)]
    return min((way for way in ways if plan.ramparts.covers(paths.line_of(way))), key=paths.length, default=None)


SCALING = "Scaling walls"
WATCHED = 2  # inches: nobody climbs with an enemy this near


def walls_beside(state: State, stand: Stand) -> list[Section]:
    """The walls and towers that a team outside is adjacent to, the one most squarely in front of it first."""
    base, centre = state.base(stand), shapely.Point(stand.at)
    beside = [each for each in state.plan.sections if each.battlements.distance(base) <= state.touch + TOLERANCE]
    return [] if state.plan.holds(stand.at) else sorted(beside, key=lambda each: each.battlements.distance(centre))


def _summit(state: State, stand: Stand) -> Stand | None:
    """The team on the battlements above it, if there is room."""
    above = state.base(stand).buffer(2 * state.touch)
    found = (
        garrison.free_place(state, stand, s, Level.BATTLEMENTS, stand.at, above) for s in walls_beside(state, stand)
    )
    return next(filter(None, found), None)


def scaling_objections(state: State, stand: Stand) -> Iterator[Objection]:
    base, limit = state.base(stand), WATCHED * state.inch
    if stand.team.arm is not Arm.INFANTRY:
        yield Objection(SCALING, f"Only infantry may scale a wall, and {stand.name} is not infantry.", base)
    if not walls_beside(state, stand):
        gap = f"{state.show(base.distance(state.plan.square), state.touch)} from the nearest"
        where = "inside the fort" if state.plan.holds(stand.at) else gap
        yield Objection(
            SCALING, f"{stand.name} must start its turn at the foot of a wall, and is {where}.", base, firm=True
        )
        return
    if reason := stand.hindrance or ("has moved this turn" if stand.moved else ""):
        yield Objection(SCALING, f"{stand.name} {reason}; it may try next turn.", base)
    enemy = min(state.on_table(stand.side.enemy), key=lambda each: base.distance(state.base(each)), default=None)
    if enemy and (apart := base.distance(state.base(enemy))) <= limit + TOLERANCE:
        measured = f"{enemy.name} is {state.show(apart)} from {stand.name}"
        yield Objection(
            SCALING, f"{measured}; nobody climbs with an enemy within {state.show(limit)}.", state.base(enemy)
        )
    elif not _summit(state, stand):
        yield Objection(SCALING, f"The battlements above {stand.name} have no room for it.", base)


@checked
class ScaleWall(Action[State]):
    """Instead of moving, a team at the foot of a wall or tower tries to climb it; or each of a platoon that can."""

    who: str

    def _climbers(self, state: State) -> list[Stand]:
        teams = state.own_teams(self.who)
        able = [stand for stand in teams if not any(scaling_objections(state, stand))]
        return able or [stand for stand in teams if walls_beside(state, stand)] or teams

    def objections(self, state: State) -> Iterator[Objection]:
        state.require("Scaling a wall", Phase.MOVEMENT)
        for stand in self._climbers(state):
            yield from scaling_objections(state, stand)

    def apply(self, state: State, dice: Dice) -> State:
        for stand in self._climbers(state):
            top = _summit(state, stand)
            up = top and (
                state.has(stand, Speciality.MOUNTAINEERS)
                or state.skill_test(stand, "scale the wall", Topic.WALLS, dice)
            )
            # Either way the attempt is its whole move, but it may still shoot and assault.
            used = allowance(state, stand.team.mobility, Going.ROAD)
            progress = replace(stand.progress, origin=stand.at, distance=used, going=Going.DIFFICULT)
            now = replace(top if top and up else stand, progress=progress, dug_in=False)
            state = state.posting([now], Level.BATTLEMENTS if up else Level.GROUND)
            state = state.stirring([stand])
        return state

    def describe(self, before: State, after: State) -> str:
        names = [stand.name for stand in self._climbers(before)]
        up, down = ([name for name in names if (name in after.aloft) == made_it] for made_it in (True, False))
        outcomes = {"On the battlements": up, "No foothold": down}
        news = (f"{what}: {listed(teams)}." for what, teams in outcomes.items() if teams)
        return f"{before.spelling(self.who, before.side)} climbs. {' '.join(news)}{holding_news(before, after)}"
