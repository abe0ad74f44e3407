"""The Move action, which also takes teams in, out of and along a fort."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, field, replace
from math import dist
from typing import Annotated, cast

import shapely
from pydantic import Field
from shapely import Geometry
from shapely.ops import substring

from kit.games.flames_of_war import movement, moves, routes
from kit.games.flames_of_war.battle import B, Battle
from kit.games.flames_of_war.movement import Route, along, arrived
from kit.games.flames_of_war.reaching import team_reach, way_to
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls import garrison
from kit.games.flames_of_war.walls.plan import Face, Level, Plan
from kit.games.flames_of_war.walls.state import Walled, holding_news
from kit.play.checked import Number, Point, checked
from kit.play.dice import Dice
from kit.play.names import choose
from kit.play.objections import Objection
from kit.table import paths
from kit.table.paths import Path
from kit.table.table import Edge
from kit.table.units import TOLERANCE

DOOR = "door"


def _walled(battle: Battle) -> Walled:
    return cast(Walled, battle)


@checked
class Move(moves.Move):
    """Move a team, or a platoon in formation, `via` any waypoints; several moves in a turn add up.

    `to` is where its centre goes, or the name of a piece or a table edge to get as near to as it can.
    Teams end facing the way they went, unless going to a point with a `turn` in degrees.
    `to` may also name a fort's door, wall or tower. From inside that puts teams in it, `near` a point, on the
    `level` given or else their present one; from outside it brings them to its foot.
    """

    _: KW_ONLY
    via: Annotated[tuple[Point, ...], Field(max_length=moves.MOST_WAYPOINTS)] = ()
    turn: Number | None = None
    double: bool = False
    level: Level | None = None
    near: Point | None = field(default=None, repr=False)

    def resolved(self, state: Battle) -> "Move":
        if (walled := _walled(state)).fort is None and self.level is None:
            return cast(Move, super().resolved(state))
        teams, to = moves.movers(state, self.who), self.to
        if self.routes:
            return self
        level, parts = self.level or walled.level(teams[0]), _parts(walled)
        if isinstance(to, str):
            to = choose(to, [*parts, *(piece.name for piece in state.table), *Edge], "wall, tower, piece or edge")
        if isinstance(to, str) and to in parts:
            found = self._to_the_fort(walled, teams, to, level)
        else:
            plain = moves.Move(self.who, to, via=self.via, turn=self.turn, double=self.double).resolved(state)
            found = self._squared_up(walled, plain.routes, level)
        real = tuple(route for route in found if _changes(walled, route, level))
        return replace(self, who=state.spelling(self.who), to=to, level=level, routes=real)

    def _squared_up(self, state: Walled, plain: Sequence[Route], level: Level) -> list[Route]:
        ends = [arrived(state.stand(route.team), route) for route in plain]
        pairs = zip(plain, ends, garrison.settled(state, ends, level), strict=True)
        return [route if goal is end else self._route(state, goal) for route, end, goal in pairs]

    def _to_the_fort(self, state: Walled, teams: list[Stand], part: str, level: Level) -> list[Route]:
        plan, section = state.plan, None if part == DOOR else state.plan.section(part)
        inside = [stand for stand in teams if section and plan.holds(stand.at)]
        manned = garrison.manning(state, inside, section, level, self.near) if section else []
        found = [self._route(state, goal) for goal in manned]
        faces, shape = (section.faces, section.masonry) if section else ((plan.threshold,), plan.door)
        for stand in sorted(
            (each for each in teams if each not in inside), key=lambda s: shape.distance(state.base(s))
        ):
            found.append(route := self._to_the_foot(state, stand, faces, shape))
            state = state.posting([arrived(stand, route)], Level.GROUND)
        return found

    def _to_the_foot(self, state: Walled, stand: Stand, faces: tuple[Face, ...], shape: Geometry) -> Route:
        """A route to the outside of some faces, or as far towards them as the move goes."""
        battle, half = state.met_by(stand), state.size(stand.team)[0] / 2
        if shape is not state.plan.door:  # squarely in front of this wall or tower, not astride the next
            faces = tuple(face._replace(line=substring(face.line, half, face.line.length - half)) for face in faces)
        for near in dict.fromkeys([self.near or stand.at, stand.at]) if not state.plan.holds(stand.at) else ():
            if goal := next(garrison.footholds(state, stand, faces, near), None):
                route = self._route(state, goal)
                if not any(movement.route_objections(battle, stand, route, self.double)):
                    return route
        return routes.towards(battle, [stand], shape, self.via, self.double)[0]

    def _route(self, state: Walled, goal: Stand) -> Route:
        """The first legal way to a place, keeping to the walls if it can; or a straight one, for the refusal."""
        stand = state.stand(goal.name)
        battle, straight = state.met_by(stand), (stand.at, *self.via, goal.at)
        if not self.via and dist(stand.at, goal.at) <= TOLERANCE:
            return along(stand, (stand.at,), goal.facing)
        for path in [] if self.via else [_along_the_walls(state.plan, stand.at, goal.at), straight]:
            if path and not any(movement.route_objections(battle, stand, along(stand, path), self.double)):
                return along(stand, path, goal.facing)
        found = None if self.via else way_to(battle, stand, goal.at, self.double)
        return along(stand, found or straight, goal.facing)

    def _underway(self, state: Battle) -> list[tuple[Stand, Route]]:
        """A team that only changes level is under way too."""
        underway = super()._underway(state)
        return [(state.stand(route.team), route) for route in self.routes] if self.level else underway

    def objections(self, state: Battle) -> Iterator[Objection]:
        return self._among_walls(_walled(state)) if _walled(state).fort else super().objections(state)

    def _among_walls(self, state: Walled) -> Iterator[Objection]:
        teams = moves.movers(state, self.who)
        # The shared rule knows of one level only, so who stands on whom is judged below.
        shared = [each for each in super().objections(state) if each.rule != "Bases"]
        ends = [arrived(stand, route) for stand, route in self._underway(state)]
        after = state.posting(ends, self.level or Level.GROUND)
        found = [*shared, *(each for stand in ends for each in garrison.post_objections(after, stand))]
        mend = "Teams leave only by the door or a ruined wall."
        if not state.plan.holds(teams[0].at):
            mend = "Use the door or a ruined wall, or stop infantry at the foot to scale it next turn."
        for each in dict.fromkeys(found):
            yield replace(each, message=f"{each.message} {mend}") if each.where is state.plan.outside else each

    def apply(self, state: B, dice: Dice) -> B:
        walled = super().apply(_walled(state), dice)
        if walled.fort is None:
            return cast(B, walled)
        walled = walled.posting((walled.stand(route.team) for route in self.routes), self.level or Level.GROUND)
        exposed = (route.team for route in self.routes if not walled.plan.ramparts.covers(paths.line_of(route.path)))
        return cast(B, walled.stirring(map(walled.stand, exposed)))

    def describe(self, before: Battle, after: Battle) -> str:
        was, now = _walled(before), _walled(after)
        if was.fort is None:
            return super().describe(before, after)
        part = self.to if self.to in _parts(was) else None
        line = moves.Move.describe(replace(self, to=None) if part else self, before, after)
        moved = [(was.stand(route.team), now.stand(route.team)) for route in self.routes]
        if posts := dict.fromkeys(str(now.post(new)) for old, new in moved if was.post(old) != now.post(new)):
            line = line.replace(f"{self.who} turns.", f"{self.who} changes level.") + f" Now: {'; '.join(posts)}."
        elif part and not now.post(moved[0][1]).inside:
            there = all(now.base(new).distance(now.plan.square) <= now.touch for _, new in moved)
            line = line.removesuffix(f" At the edge of {now.plan.piece.name}.")
            line += f" {'At' if there else 'Making for'} the {part}."
        return line + holding_news(was, now)


def _parts(state: Walled) -> list[str]:
    return [DOOR, *(section.name for section in state.plan.sections)]


def _changes(state: Walled, route: Route, level: Level) -> bool:
    stand = state.stand(route.team)
    climbs = state.post(stand).section is not None and level is not state.level(stand)
    return len(route.path) > 1 or abs(route.facing - stand.facing) > TOLERANCE or climbs


def _along_the_walls(plan: Plan, start: Point, end: Point) -> Path | None:
    """The shortest way between two places that never leaves the walls and towers, if there is one."""
    corners = [(x, y) for x, y in plan.walk.coords[:-1]]
    turns = [(), *((corner,) for corner in corners), *zip(corners, corners[1:] + corners[:1], strict=True)]
    ways = [(start, *via[::way], end) for via in turns for way in (1, -1)]
    return min((way for way in ways if plan.ramparts.covers(paths.line_of(way))), key=paths.length, default=None)


def reach(state: Walled, stand: Stand, level: Level, double: bool = False) -> Geometry:
    """Where a team's centre can still get to, if it is to end on a level."""
    if state.fort is None:
        return team_reach(state, stand, double)
    battle = state.met_by(stand)
    apart = {each.name for each in state.on_table(stand.side) if state.level(each) is not level} - {stand.name}
    region = team_reach(replace(battle, stands=tuple(s for s in battle.stands if s.name not in apart)), stand, double)
    barred = [each.on(level) for each in state.plan.sections if not garrison.may_occupy(stand.team.arm, each, level)]
    return region.difference(shapely.union_all(barred)) if barred else region
