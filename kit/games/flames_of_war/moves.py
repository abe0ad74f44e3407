"""The Move action, for a team or a whole platoon."""

from collections.abc import Iterator
from dataclasses import field, replace
from math import dist
from typing import Annotated

from pydantic import Discriminator, Field, Tag
from shapely import Geometry

from kit.games.flames_of_war import movement, routes, standing
from kit.games.flames_of_war.battle import B, Battle, Phase
from kit.games.flames_of_war.command_distance import keeps_together
from kit.games.flames_of_war.movement import Route
from kit.games.flames_of_war.troops import Fate, Stand
from kit.play.actions import Action, changed
from kit.play.checked import Number, Point, checked
from kit.play.dice import Dice
from kit.play.names import choose, listed
from kit.play.objections import Objection, impossible
from kit.table import paths
from kit.table.table import Edge
from kit.table.units import TOLERANCE

MOST_WAYPOINTS = 100

Destination = Annotated[
    Annotated[Point, Tag("[point]")] | Annotated[str, Tag("[name]")],
    Discriminator(lambda to: "[name]" if isinstance(to, str) else "[point]"),
]


def movers(battle: Battle, who: str) -> list[Stand]:
    """The teams that a move carries: those that can go or, so that the refusal says why, all of them."""
    battle.require("Moving", Phase.MOVEMENT)
    teams = battle.own_teams(who)
    return [stand for stand in teams if not stand.hindrance] or teams


@checked
class Move(Action[Battle]):
    """Move a team, or a platoon in formation, `via` any waypoints. Several moves in a turn add up.

    `to` is where its centre goes, or the name of a piece or a table edge to get as near to as it can.
    Teams end facing the way they went, unless going to a point with a `turn` in degrees.
    """

    who: str
    to: Destination | None = None
    via: Annotated[tuple[Point, ...], Field(max_length=MOST_WAYPOINTS)] = ()
    turn: Number | None = None
    double: bool = False
    routes: tuple[Route, ...] = field(default=(), kw_only=True, repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.to, str) and self.turn:
            raise impossible("Movement", f"Teams face the way they went to {self.to}. Turn them with a second Move.")

    def resolved(self, state: Battle) -> "Move":
        if self.routes:
            return self
        teams, to = movers(state, self.who), self.to
        if isinstance(to, str):
            to = choose(to, [*(piece.name for piece in state.table), *Edge], "piece or edge")
            found = self._towards(
                state, teams, state.table[to].shape if to in state.table else state.table.edge(Edge(to))
            )
        else:
            found = routes.in_formation(state, teams, to, self.via, self.turn, self.double)
        return replace(self, who=state.spelling(self.who), to=to, routes=found)

    def _towards(self, state: Battle, teams: list[Stand], goal: Geometry) -> tuple[Route, ...]:
        """Each by its own way or, if that would part them round an obstacle, all by the way of one."""
        found = routes.towards(state, teams, goal, self.via, self.double)
        if self.via or len(teams) == 1 or keeps_together(state, found):
            return found
        files = (each for each in routes.in_file(state, teams, goal, self.double) if keeps_together(state, each))
        return next((each for each in files if not any(changed(self, routes=each).objections(state))), found)

    def _underway(self, state: Battle) -> list[tuple[Stand, Route]]:
        """Each team that really goes somewhere or turns, with its route."""
        teams = {stand.name: stand for stand in movers(state, self.who)}
        pairs = [(teams.pop(choose(route.team, teams, "moving team")), route) for route in self.routes]
        if any(not route.path or dist(route.path[0], stand.at) > TOLERANCE for stand, route in pairs):
            raise impossible("Movement", "These routes don't start where the teams are. Leave `routes` out.")
        return [(stand, route) for stand, route in pairs if len(route.path) > 1 or route.facing != stand.facing]

    def objections(self, state: Battle) -> Iterator[Objection]:
        if not (underway := self._underway(state)):
            first = movers(state, self.who)[0]
            why = first.hindrance or "is there already, has no move left, or is stopped by what is in the way"
            raise impossible("Movement", f"{self.who} {why}.", state.base(first))
        ends = {stand.name: movement.arrived(stand, route) for stand, route in underway}
        present = [each for each in state.on_table() if each.name not in ends]
        present += [ends[stand.name] for stand, route in underway if not route.leaves]
        for stand, route in underway:
            found = list(movement.route_objections(state, stand, route, self.double))
            if not route.leaves:
                found += standing.standing_objections(state, ends[stand.name], present)
            yield from _off_table(state, ends[stand.name], route)
            yield from dict.fromkeys(found)

    def apply(self, state: B, dice: Dice) -> B:
        stuck: list[Stand] = []  # teams that stopped where nobody planned for them to be
        for stand, planned in self._underway(state):
            route = _behind(state, stand, planned, stuck) if stuck else planned
            state = movement.travel(state, stand, route, self.double, dice)
            if (now := state.stand(stand.name)).at != planned.path[-1] and now.on_table:
                stuck.append(now)
        return state

    def describe(self, before: Battle, after: Battle) -> str:
        pairs = [(stand, after.stand(stand.name)) for stand, _ in self._underway(before)]
        furthest = max(now.progress.distance - was.progress.distance for was, now in pairs)
        set_off = any(len(route.path) > 1 for route in self.routes)
        deed = f"moves {before.show(furthest)}" if furthest else "tries to move" if set_off else "turns"
        goal = self.to if self.to in before.table else f"the {self.to} edge"
        sentences = [
            f"{self.who} {deed}{' At the Double' * self.double}{f' towards {goal}' * isinstance(self.to, str)}."
        ]
        outcomes: dict[str, list[str]] = {}
        for _, now in pairs:
            outcomes.setdefault(_outcome(after, now), []).append(now.name)
        whole = {stand.name for stand in before.teams(self.who)}
        sentences += [
            f"{what}." if set(names) == whole else f"{what}: {listed(sorted(names))}."
            for what, names in outcomes.items()
            if what
        ]
        if after.command(pairs[0][0].platoon).pinned > before.command(pairs[0][0].platoon).pinned:
            sentences.append(f"{pairs[0][0].platoon} is pinned down.")
        return " ".join(sentences)


def _behind(battle: Battle, stand: Stand, route: Route, stuck: list[Stand]) -> Route:
    """A route, cut short if it would end on a comrade who is stuck."""
    if route.leaves or not standing.bases_under(battle, movement.arrived(stand, route), stuck):
        return route
    barriers = battle.footing(stand.team).barriers_near(route.path)
    return movement.short_of(battle, stand, route.path, standing.other_bases(battle, stand), barriers)


def _off_table(battle: Battle, stand: Stand, route: Route) -> Iterator[Objection]:
    """A path stays on the table, and so does a base, except over its side's way out."""
    if not route.leaves and min(map(battle.table.inset, route.path)) > battle.elbow_room / 2:  # nowhere near an edge
        return
    way_out, line = battle.way_out(stand.side), paths.line_of(route.path)
    on_the_way = battle.table.margins(line)
    if route.leaves and (way_out is None or on_the_way[way_out] > TOLERANCE):
        raise impossible("Escape", f"{stand.name} has not reached an edge that it may leave by.")
    for edge, margin in battle.table.margins(battle.base(stand)).items():
        over = -on_the_way[edge] if edge == way_out or route.leaves else -min(margin, on_the_way[edge])
        if over > TOLERANCE:
            mend = f"it may leave only by the {way_out} edge" if way_out else "it must stay on the table"
            message = f"{stand.name} would be {battle.show(over, 0)} past the {edge} edge; {mend}."
            yield Objection("On the table", message, line, firm=True)


def _outcome(battle: Battle, stand: Stand) -> str:
    """What became of a team that moved, if anything did."""
    if stand.fate is Fate.ESCAPED:
        return "Escaped"
    if stand.fate is Fate.DESTROYED or stand.progress.spent:
        harm = "Destroyed" if stand.fate is Fate.DESTROYED else "Bailed out" if stand.bailed_out else "Stopped"
        return f"{harm} by a mine"
    if stand.bogged:
        return "Bogged down"
    for zone in battle.ground.under(battle.base(stand).buffer(battle.inch / 10, quad_segs=2)):
        if zone.uncharted or (zone.going(stand.team).is_rough and not stand.progress.going.is_rough):
            return f"At the edge of {zone.piece.name}"
    return ""
