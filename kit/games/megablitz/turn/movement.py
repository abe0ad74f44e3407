"""Movement: plotting moves, stating intentions where they meet, and making them all at once."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, field, replace
from itertools import pairwise
from math import dist, inf, sqrt
from typing import Annotated, NamedTuple

import numpy as np
import shapely
from pydantic import Field

from kit.games.megablitz.map.ground import NEAR_MISS, Pace, pace_of
from kit.games.megablitz.ratings import Intention, Mobility, Order, Phase, Role, Side, Supply, movement_rate
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import Plot, State, place, require_on_table, within
from kit.games.megablitz.state.supply import trace
from kit.games.megablitz.turn.action import PhaseAction, called, too_far
from kit.play.checked import Point, Title, checked
from kit.play.dice import Dice
from kit.play.names import counted, listed
from kit.play.objections import Objection, impossible
from kit.table.geometry.paths import Path, cut, length, line_of
from kit.table.geometry.shapes import carried, middle
from kit.table.units import TOLERANCE

_WAYS = {Mobility.BOAT: "A boat keeps to the water", Mobility.TRAIN: "A train keeps to the railway"}


def pace(stand: Stand) -> Pace:
    return pace_of(stand.mobility, Order.STATIC if stand.halted else stand.order, stand.amphibious)


@checked
class Move(PhaseAction):
    """Plot a stand's move by its quickest route, or a formation's in its present shape, to be made as the phase ends.

    With `stop_short`, a stand that can't get there goes as far as it can. One on foot may ride `aboard` a transport.
    """

    who: Title
    to: Point
    _: KW_ONLY
    via: Annotated[tuple[Point, ...], Field(max_length=30)] = ()
    stop_short: bool = False
    aboard: str = ""
    plots: tuple[Plot, ...] = field(default=(), repr=False)

    phases = (Phase.MOVEMENT,)

    def resolved(self, state: State) -> "Move":
        self._require_turn(state)
        stands = state.group(self.who)
        for point in (*self.via, self.to):
            require_on_table(state, point)
        if self.aboard:
            if stands[1:]:
                raise impossible("Transport", "A transport carries one stand. Name the stand, not its formation.")
            return replace(self, plots=self._ride(state, stands[0], state.own(self.aboard)))
        centre = middle(stand.spot for stand in stands)
        movers = [stand for stand in stands if pace(stand).fastest] or stands[:1]
        return replace(self, plots=tuple(self._plot(state, stand, centre) for stand in movers))

    def _faults(self, state: State) -> Iterator[Objection]:
        for plot in self.plots:
            yield from (
                _riding_faults(state, plot)
                if plot.aboard
                else _marching_faults(state, state.own(plot.stand), plot.path)
            )

    def apply(self, state: State, dice: Dice) -> State:
        movers = {plot.stand for plot in self.plots}
        kept = [plot for plot in state.plots if not movers & {plot.stand, plot.aboard}]
        going = [plot for plot in self.plots if length(plot.path) > TOLERANCE]
        stands = state.group(self.who)
        line = f"{called(stands)} will "
        if going:
            line += f"move {state.show(max(length(plot.path) for plot in going))} towards {place(self.to)}"
            line += f", aboard {state.stand(self.aboard).name}." if self.aboard else "."
        else:
            line += "stay put."
        return replace(state, plots=(*kept, *going)).told(line, stands[0].side)

    def _ride(self, state: State, rider: Stand, carrier: Stand) -> tuple[Plot, Plot]:
        """The rider goes with its transport, and steps off at the end if the place is near."""
        ride = self._plot(state, carrier, carrier.spot)
        alighting = [self.to] if within(state, ride.path[-1], self.to, "contact") else []
        return Plot(rider.marker, (rider.spot, *ride.path[1:], *alighting), carrier.marker), ride

    def _plot(self, state: State, stand: Stand, centre: Point) -> Plot:
        """One stand's path, which keeps its place in the formation. With no route, it is straight."""
        offset, size = np.subtract(stand.spot, centre), (state.table.width, state.table.depth)
        aims = (tuple(np.clip(offset + point, 0, size).tolist()) for point in (*self.via, self.to))
        stops = [stand.spot, *(state.ground.landings(pace(stand), aim, NEAR_MISS * state.km)[0] for aim in aims)]
        legs = list(pairwise(stops))
        routes = state.router.mesh().routes(pace(stand), legs)
        onward = ((route.path if route else leg)[1:] for route, leg in zip(routes, legs, strict=True))
        path = (stand.spot, *(point for leg in onward for point in leg))
        return Plot(stand.marker, one_turn_of(state, stand, path) if self.stop_short and pace(stand).fastest else path)


def one_turn_of(state: State, stand: Stand, path: Path) -> Path:
    """As much of a path as a stand can cover in a turn."""

    def covers(part: Path) -> bool:
        return bool(state.ground.timetable(pace(stand), part)[-1] <= 1)

    if covers(path):
        return path
    can, cannot = 0.0, length(path)
    while cannot - can > 100 * TOLERANCE:
        halfway = (can + cannot) / 2
        can, cannot = (halfway, cannot) if covers(cut(path, halfway)) else (can, halfway)
    return cut(path, can - 10 * TOLERANCE)  # so that it stops on the bank, not just in the water


def _marching_faults(state: State, stand: Stand, path: Path) -> Iterator[Objection]:
    if length(path) <= TOLERANCE:
        return
    turns, order = state.ground.timetable(pace(stand), path)[-1], stand.order.title()
    if stand.halted:
        yield Objection("Orders", f"{stand.name} was left with no legal order, so it stands still (assumed).")
    elif not pace(stand).fastest:
        yield Objection("Movement rates", f"{stand.name} can't move under {order}.", line_of(path))
    elif np.isinf(turns):
        water = "An amphibian swims only under Attack or Retreat" if stand.amphibious else "Water needs a bridge"
        message = f"{stand.name} has no way to {place(path[-1])}. {_WAYS.get(stand.mobility, water)}."
        yield Objection("Terrain", message, line_of(path))
    elif turns > 1 + TOLERANCE:
        allowed = length(one_turn_of(state, stand, path))
        route = f"The route is {state.show(length(path), allowed / state.km)}"
        rate = f"under {order} it makes {movement_rate(stand.mobility, stand.order)}"
        message = f"{route}, and {stand.name} can cover {state.show(allowed, length(path) / state.km)} of it: {rate}."
        yield Objection("Movement rates", message, line_of(path))


def _riding_faults(state: State, plot: Plot) -> Iterator[Objection]:
    rider, carrier = state.own(plot.stand), state.own(plot.aboard)
    if carrier.role is not Role.TRANSPORT or carrier.side is not rider.side or carrier is rider:
        raise impossible("Transport", f"{carrier.name} is no transport stand for {rider.name} to board.")
    if rider.mobility is not Mobility.FOOT or rider.order is not carrier.order:
        yield Objection(
            "Transport", f"To ride, {rider.name} must be on foot and under its transport's order (assumed)."
        )
    yield from too_far(
        state, "Transport", f"{rider.name} is {{}} from {carrier.name}", rider.spot, carrier.spot, "contact"
    )


def supply_warnings(state: State, side: Side) -> list[Objection]:
    """The stands that a side's plotted moves would leave Low or Isolated, if the enemy stayed put."""
    plots = tuple(plot for plot in state.plots if state.stand(plot.stand).side is side)
    if not plots:
        return []
    ends = _marched(replace(state, plots=plots))[0]
    moved = state.with_stands(replace(stand, at=ends[stand.marker]) for stand in state.on_table(side))
    now = trace(state, side)
    return [
        Objection("Supply", f"{name} would be {line}.", shapely.Point(moved.stand(name).spot).buffer(state.km))
        for name, line in trace(moved, side).items()
        if line.state in (Supply.LOW, Supply.ISOLATED) and line.state is not now[name].state
    ]


@checked
class Intend(PhaseAction):
    """Say whether a stand in a dispute will advance as plotted, stand where it is, or fall back."""

    stand: Title
    intention: Intention

    phases = (Phase.INTENTIONS,)

    def _faults(self, state: State) -> Iterator[Objection]:
        stand = state.own(self.stand)
        if not opponents(state, stand):
            yield Objection("Movement", f"{stand.name} meets nobody, so it has no intention to state.", firm=True)

    def apply(self, state: State, dice: Dice) -> State:
        stand = state.stand(self.stand)
        plots = {plot.stand: plot for plot in state.plots}
        plot = plots.get(stand.marker, Plot(stand.marker, (stand.spot,)))
        plots[stand.marker] = replace(plot, intention=self.intention)
        return replace(state, plots=tuple(plots.values())).told(f"{stand.name} will {self.intention}.", stand.side)


def opponents(state: State, stand: Stand) -> list[Stand]:
    """The enemies whose moves are in dispute with a stand's."""
    return [state.stand(pair[pair[0] == stand.marker]) for pair in state.disputes if stand.marker in pair]


def find_disputes(state: State, dice: Dice) -> State:
    """Note the stands whose moves would meet. Running into a Static stand is no dispute."""
    met = [pair for pair in _marched(state)[1] if all(state.stand(each).order is not Order.STATIC for each in pair)]
    state = replace(state, disputes=tuple(met))
    pairs = [tuple(map(state.stand, pair)) for pair in met]
    return state.told(lambda name: f"{'; '.join(name(*pair) for pair in pairs)} would meet.") if met else state


def make_moves(state: State, dice: Dice) -> State:
    """Move every stand at once."""
    ends, met = _marched(state)
    moved = [replace(stand, at=ends[stand.marker]) for stand in state.on_table() if ends[stand.marker] != stand.at]
    state = replace(state.with_stands(moved), plots=(), disputes=())
    if moved:
        sides = [stand.side for stand in moved]
        state = state.told(listed(f"{side.title()} moves {counted(sides.count(side), 'stand')}" for side in Side) + ".")
    pairs = [tuple(map(state.stand, pair)) for pair in met]
    return state.told(lambda name: f"In contact: {'; '.join(name(*pair) for pair in pairs)}.") if met else state


def _marched(state: State) -> tuple[dict[str, Point], list[tuple[str, str]]]:
    plots = {plot.stand: plot for plot in state.plots}
    rides = {name: plot for name, plot in plots.items() if plot.aboard in plots}

    def march_of(stand: Stand) -> March:
        plot = plots.get(stand.marker)
        path = _intended(state, plots, plot) if plot else (stand.spot,)
        if not plot or length(path) <= TOLERANCE:
            return March(np.array([stand.spot]), np.zeros(1))
        times = state.ground.timetable(pace(stand), path)
        if times[-1] > 1:  # the umpire has allowed it
            times = np.r_[0, np.cumsum([dist(*leg) for leg in pairwise(path)])] / length(path)
        return March(np.array(path), times)

    blue, red = (
        {stand.marker: march_of(stand) for stand in state.on_table(side) if stand.marker not in rides} for side in Side
    )
    ends, met = march(blue, red, state.rules.contact * state.km)
    return ends | {name: _set_down(state, ride, ends) for name, ride in rides.items()}, met


def _set_down(state: State, ride: Plot, ends: dict[str, Point]) -> Point:
    """A rider ends where its transport does, and steps off as plotted if that is near and clear of the enemy."""
    stop, goal = ends[ride.aboard], ride.path[-1]
    enemies = (ends.get(each.marker) for each in state.on_table(state.stand(ride.stand).side.enemy))
    clear = not any(at and within(state, goal, at, "contact") for at in enemies)
    return goal if clear and within(state, stop, goal, "contact") else stop


def _intended(state: State, plots: dict[str, Plot], plot: Plot) -> Path:
    """A stand that falls back goes straight away from its opponents, by as far as they meant to come."""
    stand = state.stand(plot.stand)
    if plot.intention is Intention.STAND or plot.aboard:  # a rider whose transport stays put
        return (stand.spot,)
    if plot.intention is Intention.ADVANCE:
        return plot.path
    enemies = opponents(state, stand)
    advances = (length(plots[each.marker].path) for each in enemies if each.marker in plots)
    ground = max([state.rules.fall_back * state.km, *advances])
    away = np.subtract(stand.spot, middle(each.spot for each in enemies))
    end = carried(stand.spot, tuple(away * ground / max(np.hypot(*away), TOLERANCE)))
    x, y = np.clip(end, 0, (state.table.width, state.table.depth)).tolist()
    return one_turn_of(state, stand, (stand.spot, (x, y)))


class March(NamedTuple):
    """The points that a stand passes and when, in turns. It waits at the last."""

    points: np.ndarray
    times: np.ndarray

    def at(self, time: float) -> Point:
        x, y = (float(np.interp(time, self.times, axis)) for axis in self.points.T)
        return x, y

    def until(self, time: float) -> "March":
        before = self.times < time
        return March(np.vstack([self.points[before], self.at(time)]), np.r_[self.times[before], time])


def march(
    blue: dict[str, March], red: dict[str, March], contact: float
) -> tuple[dict[str, Point], list[tuple[str, str]]]:
    """Where each stand ends, and the pairs that met and halted, in the order that they did.

    >>> east = March(np.array([(0, 0), (6, 0)]), np.array([0, 1]))
    >>> west = March(np.array([(7, 0), (4, 0)]), np.array([0, 1]))
    >>> march({"tanks": east}, {"foot": west}, contact=1)
    ({'tanks': (4.0, 0.0), 'foot': (5.0, 0.0)}, [('tanks', 'foot')])
    """
    marches, met = blue | red, []
    due = {pair: _meeting(blue[pair[0]], red[pair[1]], contact) for pair in _neighbours(blue, red, contact)}
    while due and due[first := min(due, key=due.__getitem__)] < inf:
        time = due.pop(first)
        met.append(first)
        marches |= {name: marches[name].until(time) for name in first}
        for one, other in (pair for pair in due if pair[0] == first[0] or pair[1] == first[1]):
            due[one, other] = _meeting(marches[one], marches[other], contact)
    return {name: each.at(1) for name, each in marches.items()}, met


def _neighbours(blue: dict[str, March], red: dict[str, March], contact: float) -> list[tuple[str, str]]:
    """The pairs whose paths come near enough to matter."""
    if not blue or not red:
        return []
    ones, others = ([shapely.multipoints(each.points).convex_hull for each in side.values()] for side in (blue, red))
    near = shapely.STRtree(others).query(ones, "dwithin", contact).T
    blues, reds = list(blue), list(red)
    return sorted((blues[one], reds[other]) for one, other in near)


def _meeting(one: March, other: March, contact: float) -> float:
    """When two stands are first in contact and still closing, if ever."""
    times = np.union1d(one.times, other.times)
    gaps = [np.subtract(other.at(time), one.at(time)) for time in times]
    for (start, gap), (end, next_gap) in pairwise(zip(times, gaps, strict=True)):
        change = next_gap - gap
        speed, closing, spare = change @ change, -(gap @ change), gap @ gap - contact**2
        if closing <= TOLERANCE:
            continue
        nearest = gap + change * min(closing / speed, 1)
        if sqrt(nearest @ nearest) < contact - TOLERANCE / 2:
            return float(start + (end - start) * max(closing - sqrt(closing**2 - speed * spare), 0) / speed)
    return inf
