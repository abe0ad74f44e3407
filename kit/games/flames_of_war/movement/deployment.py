"""Setting troops down in an area, and rearranging them there."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, field, replace
from functools import lru_cache
from math import dist

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import Stage
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Around, Fate, Placement, Stand
from kit.games.flames_of_war.forces.teams import Team
from kit.games.flames_of_war.movement.areas import Area, area_of
from kit.games.flames_of_war.movement.garrison import manning, post_objections, settled
from kit.games.flames_of_war.movement.move import Destination
from kit.games.flames_of_war.movement.transports import loaded
from kit.games.flames_of_war.rules.house_rules import Entry, Quarter
from kit.games.flames_of_war.terrain.fort import Level
from kit.games.flames_of_war.terrain.zones import Zone
from kit.play.actions import Action
from kit.play.checked import Number, Point, checked
from kit.play.dice import Dice
from kit.play.frozen import cached_method, changed, remembered
from kit.play.names import listed
from kit.play.objections import Objection, impossible
from kit.table.geometry import paths
from kit.table.geometry.shapes import Oblong, carried, middle, rectangle
from kit.table.table import Edge, Table
from kit.table.units import TOLERANCE

MOST_RANKS = 150
NEARBY = 5  # times a team's room to turn

Place = tuple[Point, Number]
"""Where a team stands, and its facing."""


def place_objections(state: State, stand: Stand, area: Area) -> Iterator[Objection]:
    """Why a team may not be deployed where it is."""
    yield from (replace(each, firm=True) for each in state.table.overhangs(stand.name, state.base(stand)))
    yield from area.objections(state, stand)
    yield from post_objections(state, stand)


@checked
class Deploy(Action[State]):
    """Put a team or platoon that is being set down at a point, or in a fort's wall or tower by name.

    A team that comes down in a wall or tower is squared up in it, on the `level` given or else its present one.
    """

    who: str
    to: Destination | None = None
    _: KW_ONLY
    turn: Number = 0
    level: Level | None = None
    near: Point | None = field(default=None, repr=False)  # in the wall or tower that is named
    places: tuple[Place, ...] = field(default=(), repr=False)  # instead of `to`, one for each team

    def _brought_on(self, state: State) -> State:
        """In the set-up, a platoon that is being held back comes onto the table to be put somewhere."""
        name = state.spelling(self.who)
        command = next(each for each in state.commands if name in each.platoon.names)
        orders = state.mission.orders(command.side)
        if (
            not state.at(Stage.DEPLOYMENT)
            or command.area
            or orders.all_in_reserve
            or (orders.deploy and orders.deploy.random)
        ):
            return state
        return set_down(state.with_commands([changed(command, in_ambush=False)]), command.name, command.side)

    @remembered
    def _deployed(self, state: State) -> State:
        state = self._brought_on(state)
        teams = state.teams(self.who)
        level = self.level or state.level(teams[0])
        if isinstance(self.to, str):
            return state.posting(manning(state, teams, state.plan.section(self.to), level, self.near), level)
        if self.places:
            if len(self.places) != len(teams) or self.to or self.turn:
                raise impossible("Deployment", "Give `places` alone, with one for each team, or leave it out.")
            put = [
                changed(each, at=at, facing=facing % 360) for each, (at, facing) in zip(teams, self.places, strict=True)
            ]
            return state.posting(put, level)
        centre = middle(stand.at for stand in teams)
        by = (self.to[0] - centre[0], self.to[1] - centre[1]) if self.to else (0, 0)
        put = [replace(s, at=carried(s.at, by, self.turn, centre), facing=(s.facing + self.turn) % 360) for s in teams]
        return state.posting(settled(state, put, level), level)

    def objections(self, state: State) -> Iterator[Objection]:
        if not state.stands:
            state.require_stage("Deploying", Stage.DEPLOYMENT)
        state = self._brought_on(state)
        if not (placement := state.command(state.teams(self.who)[0].platoon).area):
            raise impossible("Out of turn", f"{state.spelling(self.who)} is not being deployed now. Move it instead.")
        area, after = area_of(state, placement), self._deployed(state)
        for stand in after.teams(self.who):
            yield from place_objections(after, stand, area)

    def apply(self, state: State, dice: Dice) -> State:
        return self._deployed(state)

    def describe(self, before: State, after: State) -> str:
        who, teams = before.spelling(self.who), after.teams(self.who)
        if any(after.post(stand).inside for stand in teams):
            return f"{who} takes post {listed(dict.fromkeys(f'({after.post(stand)})' for stand in teams))}."
        x, y = middle(stand.at for stand in teams)
        return f"{who} forms up at ({x:.1f}, {y:.1f})."


class _Ranks:
    """Spots all over a table, with so much room round each."""

    def __init__(self, width: float, depth: float, room: float) -> None:
        counts = np.clip([width // (2 * room), depth // (2 * room)], 0, MOST_RANKS).astype(int)
        axes = np.linspace(room, width - room, counts[0]), np.linspace(room, depth - room, counts[1])
        self.spots, self._room = np.reshape(np.meshgrid(*axes), (2, -1)).T, room
        self._tree = shapely.STRtree(shapely.points(self.spots))

    def near(self, things: Iterable[Zone | Oblong]) -> np.ndarray:
        """Whether each spot lacks room, for some zones and bases."""
        covered = np.zeros(len(self.spots), bool)
        for thing in things:
            covered[self._near(thing)] = True
        return covered

    @cached_method(512)
    def _near(self, thing: Zone | Oblong) -> np.ndarray:
        shape = thing.shape if isinstance(thing, Zone) else rectangle(*thing)
        return np.asarray(self._tree.query(shape, "dwithin", self._room))

    @cached_method(32)
    def outside(self, shape: Geometry, wholly: bool) -> np.ndarray:
        """Whether each spot is outside a shape, or has any of its room outside if it must be `wholly` in."""
        inside = shape.buffer(100 * TOLERANCE - self._room, join_style="mitre") if wholly else shape
        return np.asarray(~shapely.contains_xy(inside, *self.spots.T))


_ranks = lru_cache(maxsize=32)(_Ranks)


def set_down(
    state: State, platoon: str, placement: Placement, beside: Sequence[Stand] = (), near: Point | None = None
) -> State:
    """The state with what is left of a platoon drawn up in an area, where its player may still rearrange it."""
    if not state.positions:
        arrivals = (changed(stand, fate=Fate.ON_TABLE) for stand in state.roll_call(platoon, Fate.WAITING))
        return state.with_stands(arrivals).with_commands([changed(state.command(platoon), area=placement)])
    area = area_of(state, placement)
    if near:
        area = area._replace(focus=near)
    if beside:
        area = area._replace(focus=middle(stand.at for stand in beside), facing=beside[0].facing)
    if state.fort and placement == Around(state.fort.name):  # the walls are manned first, and the rest wait below
        area = area._replace(shape=state.plan.floor)
    if isinstance(placement, Quarter | Entry | Edge):  # it has come a long way
        state = loaded(state, platoon)
    waiting = state.roll_call(platoon, Fate.WAITING)
    # Teams that join another platoon each keep as near to it as they can, rather than to one another.
    for group in filter(None, [[stand] for stand in waiting] if beside else [waiting]):
        state = state.with_stands(draw_up(state, group, area))
    return state.with_commands([changed(state.command(platoon), area=placement)])


def draw_up(state: State, teams: Sequence[Stand], area: Area) -> list[Stand]:
    """The teams in a close group on clear ground, each with room to turn. A full area overflows."""
    room = max(state.scenery.swings[stand.team.footprint] for stand in teams) + state.inch / 20
    sorts, nearby = tuple(stand.team for stand in teams), NEARBY * room

    def clear_of(zones: Iterable[Zone], others: Iterable[Stand]) -> list[Point]:
        return _gathered(state.table, tuple(zones), sorts, room, area, tuple(map(state.oblong, others)))

    # Leaving out all that is far off makes it a question that has often been answered before.
    others = (each for each in state.on_table() if dist(each.at, area.focus) < nearby + room + state.widest_base)
    ground = state.ground_for(teams[0].side)
    spots = clear_of(ground.near([area.focus], nearby + room), others)
    if not spots or any(dist(spot, area.focus) > nearby for spot in spots):
        spots = clear_of(ground.zones, state.on_table())
    if not spots:
        raise impossible("Deployment", f"The table has no clear room for {teams[0].platoon}. Take off some terrain.")
    pairs = zip(teams, spots, strict=True)
    return [changed(stand, fate=Fate.ON_TABLE, at=spot, facing=area.facing) for stand, spot in pairs]


@lru_cache(maxsize=512)
def _gathered(
    table: Table, zones: tuple[Zone, ...], teams: tuple[Team, ...], room: float, area: Area, bases: tuple[Oblong, ...]
) -> list[Point]:
    """A spot for each team, clear of some bases; or none, if they don't all fit."""
    ranks, sorts = _ranks(table.width, table.depth, room), set(teams)
    spots, free = ranks.spots, ~ranks.near([*bases, *(zone for zone in zones if any(map(zone.bars, sorts)))])
    if free.sum() < len(teams):
        return []
    rough = ranks.near(zone for zone in zones if any(zone.going(team).is_rough for team in sorts))
    shunned = np.where(free, 1e6 * ranks.outside(area.shape, area.wholly) + 6 * room * rough, np.inf)
    from_focus = np.hypot(*(spots - area.focus).T)

    def gathered(first: int) -> list[int]:
        cost = shunned + np.hypot(*(spots - spots[first]).T) + from_focus / 100
        return list(cost.round(6).argsort(kind="stable")[: len(teams)])

    # Of the spots nearest the focus, start from the first round which the whole group is close together.
    starts = (shunned + from_focus).round(6).argsort(kind="stable")[:20]
    groups = (gathered(first) for first in starts if free[first])
    close = (group for group in groups if paths.chained(spots[group].tolist(), 2.4 * room))
    return [(x, y) for x, y in spots[next(close, None) or gathered(starts[0])].round(6).tolist()]
