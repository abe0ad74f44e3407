"""The one Move, for a team or a whole platoon, in the open or about a fort; taking it back; and digging in."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, field, replace
from math import dist
from typing import Annotated, Any, NamedTuple

import shapely
from pydantic import Discriminator, Field, Tag
from shapely import Geometry

from kit.games.flames_of_war.battle.casualties import passengers_news
from kit.games.flames_of_war.battle.state import Phase, State, holding_news
from kit.games.flames_of_war.battle.troops import Fate, Stand
from kit.games.flames_of_war.movement import garrison, routes
from kit.games.flames_of_war.movement.command import keeps_together
from kit.games.flames_of_war.movement.limits import (
    Route,
    arrived,
    bases_under,
    other_bases,
    route_objections,
    short_of,
    travel,
    travelled,
    why_still,
)
from kit.games.flames_of_war.movement.transports import wrecks_left
from kit.games.flames_of_war.movement.walls import FortRouting, fort_parts
from kit.games.flames_of_war.rules.ratings import Arm, Topic
from kit.games.flames_of_war.terrain.fort import Level
from kit.games.flames_of_war.terrain.ground import Passage
from kit.play.actions import Action
from kit.play.checked import Number, Point, checked
from kit.play.dice import Dice
from kit.play.frozen import changed, remembered
from kit.play.names import choose, listed
from kit.play.objections import Objection, impossible
from kit.table.geometry import paths
from kit.table.geometry.shapes import carried, middle
from kit.table.table import Edge, Piece
from kit.table.units import TOLERANCE

MOST_WAYPOINTS = 100

Destination = Annotated[
    Annotated[Point, Tag("[point]")] | Annotated[str, Tag("[name]")],
    Discriminator(lambda to: "[name]" if isinstance(to, str) else "[point]"),
]


def movers(state: State, who: str) -> list[Stand]:
    """The teams that a move carries: those that can go or, so that the refusal says why, all of them."""
    state.require("Moving", Phase.MOVEMENT)
    teams = state.own_teams(who)
    return [stand for stand in teams if not why_still(state, stand)] or teams


class Trip(NamedTuple):
    """One team's part in a move: what it will meet, and how it will stand if nothing befalls it."""

    stand: Stand
    route: Route
    met: Passage
    end: Stand


@checked
class Move(Action[State]):
    """Move a team, or a platoon in formation, `via` any waypoints; several moves in a turn add up.

    `to` is where its centre goes, or the name of a piece or a table edge to get as near to as it can.
    Teams end facing the way they went, unless going to a point with a `turn` in degrees. With a `turn` and no `to`, a
    platoon wheels about its centre, or `about` one of its teams.
    `to` may also name a fort's door, wall or tower. From inside that puts teams in it, `near` a point, on the
    `level` given or else their present one; from outside it brings them to its foot.
    """

    who: str
    to: Destination | None = None
    _: KW_ONLY
    via: Annotated[tuple[Point, ...], Field(max_length=MOST_WAYPOINTS)] = ()
    turn: Number | None = None
    double: bool = False
    routes: tuple[Route, ...] = field(default=(), repr=False)
    level: Level | None = None
    near: Point | None = field(default=None, repr=False)
    about: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.to, str) and self.turn:
            raise impossible("Movement", f"Teams face the way they went to {self.to}. Turn them with a second Move.")
        if self.about and (self.to or self.via or not self.turn):
            raise impossible("Movement", "A wheel about a team takes a `turn`, and neither `to` nor `via`.")

    def resolved(self, state: State) -> "Move":
        if self.routes:
            return self
        teams, to, parts = movers(state, self.who), self.to, fort_parts(state)
        if isinstance(to, str):
            names = [*parts, *(piece.name for piece in state.table), *Edge]
            to = choose(to, names, "wall, tower, piece or edge" if parts else "piece or edge")
        move = changed(self, who=state.spelling(self.who, state.side), to=to)
        if state.fort is None and self.level is None:
            return replace(move, routes=move._in_the_open(state, teams))
        routing = FortRouting(self.level or state.level(teams[0]), self.near, self.via, self.double)
        if to in parts:
            found = routing.to_part(state, teams, str(to))
        else:
            found = routing.squared_up(state, move._in_the_open(state, teams))
        return replace(move, level=routing.level, routes=tuple(each for each in found if routing.changes(state, each)))

    def _in_the_open(self, state: State, teams: list[Stand]) -> tuple[Route, ...]:
        if not isinstance(to := self.to, str):
            if self.about:
                pivots = {stand.name: stand.at for stand in state.members(teams[0].platoon)}
                pivot = pivots[choose(self.about, pivots, "team of the platoon")]
                to = carried(middle(stand.at for stand in teams), turn=self.turn or 0, about=pivot)
            return routes.in_formation(state, teams, to, self.via, self.turn, self.double)
        return self._towards(
            state, teams, state.table[to].shape if _names_a_piece(state, to) else state.table.edge(Edge(to))
        )

    def _towards(self, state: State, teams: list[Stand], goal: Geometry) -> tuple[Route, ...]:
        """Each by its own way or, if that would part them round an obstacle, all by the way of one."""
        found = routes.towards(state, teams, goal, self.via, self.double)
        if self.via or len(teams) == 1 or keeps_together(state, found):
            return found
        files = (each for each in routes.in_file(state, teams, goal, self.double) if keeps_together(state, each))
        return next(
            (each for each in files if not any(changed(self, routes=each, level=None).objections(state))), found
        )

    def _underway(self, state: State) -> list[tuple[Stand, Route]]:
        """Each team that really goes somewhere, turns or changes level, with its route."""
        teams, pairs = {stand.name: stand for stand in movers(state, self.who)}, []
        for route in self.routes:
            stand = teams.pop(choose(route.team, teams, "moving team"))
            if not route.path or dist(route.path[0], stand.at) > TOLERANCE:
                raise impossible("Movement", "These routes don't start where the teams are. Leave `routes` out.")
            if self.level or route.path[1:] or route.facing != stand.facing:
                pairs.append((stand, route))
        return pairs

    @remembered
    def _planned(self, state: State) -> tuple[list[Trip], State]:
        """Each team's part in the move, and the state if nothing befalls any of them."""
        trips = []
        for stand, route in self._underway(state):
            met = state.footing(stand).passage(route.path)
            trips.append(Trip(stand, route, met, travelled(stand, route, met, self.double)))
        return trips, state.posting([trip.end for trip in trips], self.level or Level.GROUND)

    def objections(self, state: State) -> Iterator[Objection]:
        trips, after = self._planned(state)
        if not trips:
            first = movers(state, self.who)[0]
            why = why_still(state, first) or "is there already, has no move left, or is stopped by what is in the way"
            raise impossible("Movement", f"{self.who} {why}.", state.base(first))
        for stand, route, _, end in trips:
            found = list(route_objections(state, stand, route, self.double))
            if not route.leaves:
                found += garrison.post_objections(after, end)
            yield from _off_table(state, end, route)
            for each in dict.fromkeys(found):
                yield _with_the_way_through(state, stand, each)

    def apply(self, state: State, dice: Dice) -> State:
        trips, after = self._planned(state)
        eventful = state.fort or any(trip.met.crossings for trip in trips)
        return self._one_by_one(state, trips, dice) if eventful else after

    def _one_by_one(self, state: State, trips: list[Trip], dice: Dice) -> State:
        stuck: list[Stand] = []  # teams that stopped where nobody planned for them to be
        for stand, planned, *_ in trips:
            route = _behind(state, stand, planned, stuck) if stuck else planned
            state = travel(state, stand, route, self.double, dice)
            if (now := state.stand(stand.name)).at != planned.path[-1] and now.on_table:
                stuck.append(now)
        if state.fort:
            state = state.posting((state.stand(route.team) for route in self.routes), self.level or Level.GROUND)
            off_the_walls = (each for each in self.routes if not state.plan.ramparts.covers(paths.line_of(each.path)))
            seen = (state.stand(route.team) for route in off_the_walls)
            state = state.stirring(each for each in seen if not each.team.recce or state.post(each).section)
        return wrecks_left(state, dice)

    def describe(self, before: State, after: State) -> str:
        pairs = [(stand, after.stand(stand.name)) for stand, _ in self._underway(before)]
        posts = dict.fromkeys(str(after.post(now)) for was, now in pairs if before.post(was) != after.post(now))
        at_a_wall = self.to in fort_parts(before) and not posts and not after.inside(pairs[0][1])
        outcomes: dict[str, list[str]] = {}
        for _, now in pairs:
            outcomes.setdefault(_outcome(after, now, beside=after.fort if at_a_wall else None), []).append(now.name)
        whole, platoon = {stand.name for stand in before.teams(self.who)}, pairs[0][0].platoon
        sentences = [self._headline(before, pairs, bool(posts))]
        for what, names in outcomes.items():
            if what:
                sentences.append(f"{what}." if set(names) == whole else f"{what}: {listed(sorted(names))}.")
        if after.command(platoon).pinned and not before.command(platoon).pinned:
            sentences.append(f"{platoon} is pinned down.")
        if posts:
            sentences.append(f"Now: {'; '.join(posts)}.")
        elif at_a_wall:
            there = all(after.base(now).distance(after.plan.square) <= after.touch for _, now in pairs)
            sentences.append(f"{'At' if there else 'Making for'} the {self.to}.")
        return " ".join(sentences) + passengers_news(before, after) + holding_news(before, after)

    def _headline(self, state: State, pairs: list[tuple[Stand, Stand]], new_post: bool) -> str:
        if furthest := max(now.progress.distance - was.progress.distance for was, now in pairs):
            words = [self.who, f"moves {state.show(furthest)}"]
        elif any(route.path[1:] for route in self.routes):
            words = [self.who, "tries to move"]
        else:
            words = [self.who, "changes level" if new_post else "turns"]
        if self.double:
            words.append("At the Double")
        if isinstance(self.to, str) and self.to not in fort_parts(state):
            words.append(f"towards {self.to}" if _names_a_piece(state, self.to) else f"towards the {self.to} edge")
        return f"{' '.join(words)}."


def _with_the_way_through(state: State, stand: Stand, objection: Objection) -> Objection:
    """An objection to crossing a fort's outer wall also says how to get past it."""
    if state.fort is None or objection.where is not state.plan.outside:
        return objection
    mend = "Use the door or a ruined wall, or stop infantry at the foot to scale it next turn."
    if state.inside(stand):
        mend = "Teams leave only by the door or a ruined wall."
    return replace(objection, message=f"{objection.message} {mend}")


def _behind(state: State, stand: Stand, route: Route, stuck: list[Stand]) -> Route:
    """A route, cut short if it would end on a comrade who is stuck."""
    if route.leaves or not bases_under(state, arrived(stand, route), stuck):
        return route
    barriers = state.footing(stand).barriers_near(route.path)
    return short_of(state, stand, route.path, other_bases(state, stand), barriers)


def _off_table(state: State, stand: Stand, route: Route) -> Iterator[Objection]:
    """A path stays on the table, and so does a base, except over its side's way out."""
    inset = min(map(state.table.inset, route.path[1:] or route.path))
    if not route.leaves and inset > state.widest_base / 2:  # nowhere near an edge
        return
    way_out, line = state.way_out(stand.side), paths.line_of(route.path)
    on_the_way = state.table.margins(line)
    if route.leaves and (way_out is None or on_the_way[way_out] > TOLERANCE):
        raise impossible("Escape", f"{stand.name} has not reached an edge that it may leave by.")
    for edge, margin in (on_the_way if route.leaves else state.table.margins(state.base(stand))).items():
        over = -on_the_way[edge] if edge == way_out else -min(margin, on_the_way[edge])
        if over > TOLERANCE:
            mend = f"it may leave only by the {way_out} edge" if way_out else "it must stay on the table"
            message = f"{stand.name} would be {state.show(over, 0)} past the {edge} edge; {mend}."
            yield Objection("On the table", message, line, firm=True)


def _outcome(state: State, stand: Stand, beside: Piece | None) -> str:
    """What became of a team that moved, if anything did; that it has stopped `beside` a piece goes without saying."""
    if stand.fate is Fate.ESCAPED:
        return "Escaped"
    if stand.fate is Fate.DESTROYED or stand.progress.spent:
        harm = "Destroyed" if stand.fate is Fate.DESTROYED else "Bailed out" if stand.bailed_out else "Stopped"
        return f"{harm} by a mine"
    if stand.bogged:
        return "Bogged down"
    for zone in state.ground.under(state.base(stand).buffer(state.inch / 10, quad_segs=2)):
        if zone.uncharted or (zone.going(stand.team).is_rough and not stand.progress.going.is_rough):
            return "" if zone.piece == beside else f"At the edge of {zone.piece.name}"
    return ""


@checked
class PutBack(Action[State]):
    """Return a platoon to how it began the Movement step, which the game's `put_back` looks up."""

    who: str
    stands: tuple[Stand, ...] = field(repr=False)
    aloft: tuple[str, ...] = field(repr=False)
    stirred: tuple[str, ...] = field(repr=False)

    @classmethod
    def to(cls, start: State, now: State, who: str) -> "PutBack":
        now.require("Putting back", Phase.MOVEMENT)
        platoon = now.own_teams(who)[0].platoon
        moved = tuple(stand for stand in start.roll_call(platoon) if stand != now.stand(stand.name))
        aloft, stirred = (tuple(s.name for s in moved if s.name in names) for names in (start.aloft, start.stirred))
        return cls(platoon, moved, aloft, stirred)

    def objections(self, state: State) -> Iterator[Objection]:
        state.require("Putting back", Phase.MOVEMENT)
        if not self.stands:
            raise impossible("Putting back", f"{self.who} is where it began.")
        for was in self.stands:
            now = state.stand(was.name)
            did = {(each.fate, each.progress.tested, each.progress.halted, each.hindrance) for each in (was, now)}
            if len(did) > 1 or not now.on_table:
                raise impossible("Putting back", f"{was.name} has rolled dice or done more than move. Use Undo.")
        after = self._restored(state)
        for stand in self.stands:
            yield from garrison.post_objections(after, stand)

    def _restored(self, state: State) -> State:
        def restored(now: tuple[str, ...], then: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(sorted(set(now) - {stand.name for stand in self.stands} | set(then)))

        aloft, stirred = restored(state.aloft, self.aloft), restored(state.stirred, self.stirred)
        return state.with_stands(self.stands).but(aloft=aloft, stirred=stirred)

    def apply(self, state: State, dice: Dice) -> State:
        return self._restored(state)

    def describe(self, before: State, after: State) -> str:
        return f"{self.who} is put back where it began.{holding_news(before, after)}"


def digging_objections(state: State, stand: Stand) -> Iterator[Objection]:
    base = state.base(stand)
    if stand.team.arm in (Arm.VEHICLE, Arm.CAVALRY):
        yield Objection("Digging in", f"Only infantry and guns dig in (assumed), and {stand.name} is neither.", base)
    elif reason := stand.hindrance or ("has moved" if stand.moved else "is dug in already" if stand.dug_in else ""):
        yield Objection("Digging in", f"{stand.name} {reason}, so it can't dig in.", base)
    for zone in state.ground.under(shapely.points(stand.at)):
        if not zone.effect.foxholes:
            yield Objection("Digging in", f"{stand.name} can't dig a foxhole in {zone.name}{zone.note}.", base)


@checked
class DigIn(Action[State]):
    """Instead of moving, a team, or each team of a platoon that can, tries to dig a foxhole."""

    who: str

    def _diggers(self, state: State) -> list[Stand]:
        teams = state.own_teams(self.who)
        return [stand for stand in teams if not any(digging_objections(state, stand))] or teams

    def objections(self, state: State) -> Iterator[Objection]:
        state.require("Digging in", Phase.MOVEMENT)
        for stand in self._diggers(state):
            yield from digging_objections(state, stand)

    def apply(self, state: State, dice: Dice) -> State:
        return state.with_stands(
            replace(
                stand.spending("dug"), dug_in=state.skill_test(stand, "dig in", Topic.DIGGING, dice) or stand.dug_in
            )
            for stand in self._diggers(state)
        )

    def describe(self, before: State, after: State) -> str:
        dug = [stand.name for stand in self._diggers(before) if after.stand(stand.name).dug_in]
        who = before.spelling(self.who, before.side)
        return f"{who} digs. Now in foxholes: {listed(dug)}." if dug else f"{who} fails to dig in."


def _names_a_piece(state: State, goal: str) -> bool:
    """An edge's own word means the edge, even beside an area called West."""
    return goal in state.table and goal not in tuple(Edge)


@checked
class Escape(Action[State]):
    """Drive a team or a platoon straight off its side's exit; the log keeps it as the Move that it is."""

    who: str

    def resolved(self, state: State) -> Action[Any]:
        teams, edge = movers(state, self.who), state.way_out(state.side)
        if edge is None:
            raise impossible("Escape", f"The {state.side}'s teams may not leave the table.")
        if not state.positions:
            if spent := next((stand for stand in state.own_teams(self.who) if stand.hindrance), None):
                raise impossible("Escape", f"{spent.name} {spent.hindrance}, so it can't leave until a later turn.")
            return Escape(state.spelling(self.who, state.side))
        found = routes.towards(state, teams, state.table.edge(edge), (), double=False, short=False)
        return Move(state.spelling(self.who, state.side), edge, routes=found)

    def apply(self, state: State, dice: Dice) -> State:
        if not state.positions:
            return state.with_stands(changed(stand, fate=Fate.ESCAPED) for stand in state.own_teams(self.who))
        after: State = self.resolved(state).apply(state, dice)
        return after

    def describe(self, before: State, after: State) -> str:
        return self.resolved(before).describe(before, after) if before.positions else f"{self.who} escapes."
