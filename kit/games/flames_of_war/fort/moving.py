"""Moving in, out of and along the fort, and scaling its walls."""

from collections.abc import Iterator, Sequence
from dataclasses import field, replace
from math import dist
from typing import cast

import shapely
from shapely import Geometry
from shapely.ops import substring

from kit.games.flames_of_war import movement, moves, routes
from kit.games.flames_of_war.battle import B, Battle, Phase
from kit.games.flames_of_war.fort import garrison
from kit.games.flames_of_war.fort.plan import Face, Level, Plan, Section
from kit.games.flames_of_war.fort.state import Speciality, State
from kit.games.flames_of_war.movement import Route, along, arrived
from kit.games.flames_of_war.ratings import Arm, Going
from kit.games.flames_of_war.reaching import team_reach, way_to
from kit.games.flames_of_war.troops import Stand
from kit.play.actions import Action
from kit.play.checked import Point, checked
from kit.play.dice import Dice
from kit.play.names import choose, listed
from kit.play.objections import Objection
from kit.table import paths
from kit.table.paths import Path
from kit.table.table import Edge
from kit.table.units import TOLERANCE

DOOR = "door"
SCALING = "Scaling walls"
WATCHED = 2  # inches: nobody climbs with an enemy this near


def _siege(battle: Battle) -> State:
    return cast(State, battle)


@checked
class Move(moves.Move):
    """Move a team or a platoon as in any battle, or `to` the door, or a wall or tower by name, `near` a point.

    From inside that puts it in the wall, on the `level` given or else its present one; from outside, at the foot.
    """

    level: Level | None = field(default=None, kw_only=True)
    near: Point | None = field(default=None, kw_only=True, repr=False)

    def resolved(self, state: Battle) -> "Move":
        siege, teams, to = _siege(state), moves.movers(state, self.who), self.to
        if self.routes:
            return self
        level, parts = self.level or siege.level(teams[0]), _parts(siege)
        if isinstance(to, str):
            to = choose(to, [*parts, *(piece.name for piece in state.table), *Edge], "wall, tower, piece or edge")
        if isinstance(to, str) and to in parts:
            found = self._to_the_fort(siege, teams, to, level)
        else:
            plain = moves.Move(self.who, to, self.via, self.turn, self.double).resolved(state)
            found = self._squared_up(siege, plain.routes, level)
        real = tuple(route for route in found if _changes(siege, route, level))
        return replace(self, who=state.spelling(self.who), to=to, level=level, routes=real)

    def _squared_up(self, state: State, plain: Sequence[Route], level: Level) -> list[Route]:
        ends = [arrived(state.stand(route.team), route) for route in plain]
        pairs = zip(plain, ends, garrison.settled(state, ends, level), strict=True)
        return [route if goal is end else self._route(state, goal) for route, end, goal in pairs]

    def _to_the_fort(self, state: State, teams: list[Stand], part: str, level: Level) -> list[Route]:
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

    def _to_the_foot(self, state: State, stand: Stand, faces: tuple[Face, ...], shape: Geometry) -> Route:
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

    def _route(self, state: State, goal: Stand) -> Route:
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
        super()._underway(state)
        return [(state.stand(route.team), route) for route in self.routes]

    def objections(self, state: Battle) -> Iterator[Objection]:
        siege, teams = _siege(state), moves.movers(state, self.who)
        # The shared rule knows of one level only, so who stands on whom is judged below.
        shared = [each for each in super().objections(state) if each.rule != "Bases"]
        ends = [arrived(stand, route) for stand, route in self._underway(state)]
        after = siege.posting(ends, self.level or Level.GROUND)
        found = [*shared, *(each for stand in ends for each in garrison.post_objections(after, stand))]
        mend = "Teams leave only by the door or a ruined wall."
        if not siege.plan.holds(teams[0].at):
            mend = "Use the door or a ruined wall, or stop infantry at the foot to scale it next turn."
        for each in dict.fromkeys(found):
            yield replace(each, message=f"{each.message} {mend}") if each.where is siege.plan.outside else each

    def apply(self, state: B, dice: Dice) -> B:
        siege = super().apply(_siege(state), dice)
        siege = siege.posting((siege.stand(route.team) for route in self.routes), self.level or Level.GROUND)
        exposed = (route.team for route in self.routes if not siege.plan.ramparts.covers(paths.line_of(route.path)))
        return cast(B, siege.stirring(map(siege.stand, exposed)))

    def describe(self, before: Battle, after: Battle) -> str:
        was, now = _siege(before), _siege(after)
        part = self.to if self.to in _parts(was) else None
        line = moves.Move.describe(replace(self, to=None) if part else self, before, after)
        moved = [(was.stand(route.team), now.stand(route.team)) for route in self.routes]
        if posts := dict.fromkeys(str(now.post(new)) for old, new in moved if was.post(old) != now.post(new)):
            line = line.replace(f"{self.who} turns.", f"{self.who} changes level.") + f" Now: {'; '.join(posts)}."
        elif part and not now.post(moved[0][1]).inside:
            there = all(now.base(new).distance(now.plan.square) <= now.touch for _, new in moved)
            line += f" {'At' if there else 'Making for'} the {part}."
        return line + holding_news(was, now)


def _parts(state: State) -> list[str]:
    return [DOOR, *(section.name for section in state.plan.sections)]


def _changes(state: State, route: Route, level: Level) -> bool:
    stand = state.stand(route.team)
    climbs = state.post(stand).section is not None and level is not state.level(stand)
    return len(route.path) > 1 or abs(route.facing - stand.facing) > TOLERANCE or climbs


def _along_the_walls(plan: Plan, start: Point, end: Point) -> Path | None:
    """The shortest way between two places that never leaves the walls and towers, if there is one."""
    corners = [(x, y) for x, y in plan.walk.coords[:-1]]
    turns = [(), *((corner,) for corner in corners), *zip(corners, corners[1:] + corners[:1], strict=True)]
    ways = [(start, *via[::way], end) for via in turns for way in (1, -1)]
    return min((way for way in ways if plan.ramparts.covers(paths.line_of(way))), key=paths.length, default=None)


def holding_news(before: State, after: State) -> str:
    if after.holder is before.holder:
        return ""
    if after.holder is None:
        return f" The fort is abandoned, and its door is {after.door}."
    return f" {after.force(after.holder).name} now holds the fort, and its door is {after.door}."


def reach(state: State, stand: Stand, level: Level, double: bool = False) -> Geometry:
    """Where a team's centre can still get to, if it is to end on a level."""
    battle = state.met_by(stand)
    apart = {each.name for each in state.on_table(stand.side) if state.level(each) is not level} - {stand.name}
    region = team_reach(replace(battle, stands=tuple(s for s in battle.stands if s.name not in apart)), stand, double)
    barred = [each.on(level) for each in state.plan.sections if not garrison.may_occupy(stand.team.arm, each, level)]
    return region.difference(shapely.union_all(barred)) if barred else region


def walls_beside(state: State, stand: Stand) -> list[Section]:
    """The walls and towers that a team outside is adjacent to, the one most squarely in front of it first."""
    base, centre = state.base(stand), shapely.Point(stand.at)
    beside = [each for each in state.plan.sections if each.battlements.distance(base) <= state.touch + TOLERANCE]
    return [] if state.plan.holds(stand.at) else sorted(beside, key=lambda each: each.battlements.distance(centre))


def _summit(state: State, stand: Stand) -> Stand | None:
    """The team on the battlements above it, if there is room."""
    above = state.base(stand).buffer(2 * state.touch)
    found = (garrison.berth(state, stand, s, Level.BATTLEMENTS, stand.at, above) for s in walls_beside(state, stand))
    return next(filter(None, found), None)


def scaling_objections(state: State, stand: Stand) -> Iterator[Objection]:
    base, limit = state.base(stand), WATCHED * state.inch
    if stand.team.arm is not Arm.INFANTRY:
        yield Objection(SCALING, f"Only infantry may scale a wall, and {stand.name} is not infantry.", base)
    if not walls_beside(state, stand):
        gap = f"{state.show(base.distance(state.plan.square), state.touch)} from the nearest"
        where = "inside the fort" if state.plan.holds(stand.at) else gap
        yield Objection(SCALING, f"{stand.name} must start its turn at the foot of a wall, and is {where}.", base, True)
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
            up = top and (state.has(stand, Speciality.MOUNTAINEERS) or state.skill_test(stand, "scale the wall", dice))
            # Either way the attempt is its whole move, but it may still shoot and assault.
            used = movement.allowance(state, stand.team.mobility, Going.ROAD)
            progress = replace(stand.progress, origin=stand.at, distance=used, going=Going.DIFFICULT)
            now = replace(top if top and up else stand, progress=progress, dug_in=False)
            state = state.posting([now], Level.BATTLEMENTS if up else Level.GROUND)
            state = state.stirring([stand])
        return state

    def describe(self, before: State, after: State) -> str:
        names = [stand.name for stand in self._climbers(before)]
        up, down = ([name for name in names if (name in after.aloft) == made_it] for made_it in (True, False))
        news = [f"On the battlements: {listed(up)}."] * bool(up) + [f"No foothold: {listed(down)}."] * bool(down)
        return f"{before.spelling(self.who)} climbs. {' '.join(news)}{holding_news(before, after)}"
