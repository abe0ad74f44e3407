"""Plotting moves, on a stand's own legs or aboard a transport."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, field, replace
from itertools import pairwise
from typing import Annotated

import numpy as np
from pydantic import Field

from kit.games.megablitz.books import Plot
from kit.games.megablitz.deeds import Deed, called, place, require_on_table, too_far, within
from kit.games.megablitz.ground import Pace, pace_of
from kit.games.megablitz.phases import Phase
from kit.games.megablitz.rates import movement_rate
from kit.games.megablitz.ratings import Mobility, Order, Role
from kit.games.megablitz.routes import mesh_of
from kit.games.megablitz.stands import Stand
from kit.games.megablitz.state import State
from kit.play.checked import Point, Title, checked
from kit.play.dice import Dice
from kit.play.objections import Objection, impossible
from kit.table.geometry.paths import Path, cut, length, line_of
from kit.table.geometry.shapes import middle
from kit.table.units import TOLERANCE

AIM = 0.5  # km by which a move may miss a bank, a river or a railway

_WAYS = {Mobility.BOAT: "A boat keeps to the water", Mobility.TRAIN: "A train keeps to the railway"}


def pace(stand: Stand) -> Pace:
    return pace_of(stand.mobility, Order.STATIC if stand.halted else stand.order, stand.amphibious)


@checked
class Move(Deed):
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
        alighting = [self.to] * within(state, ride.path[-1], self.to, "contact")
        return Plot(rider.marker, (rider.spot, *ride.path[1:], *alighting), carrier.marker), ride

    def _plot(self, state: State, stand: Stand, centre: Point) -> Plot:
        """One stand's path, which keeps its place in the formation. With no route, it is straight."""
        offset, size = np.subtract(stand.spot, centre), (state.table.width, state.table.depth)
        aims = (tuple(np.clip(offset + point, 0, size).tolist()) for point in (*self.via, self.to))
        stops = [stand.spot, *(state.ground.landings(pace(stand), aim, AIM * state.km)[0] for aim in aims)]
        legs = list(pairwise(stops))
        routes = mesh_of(state.ground).routes(pace(stand), legs)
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
    return cut(path, can - 10 * TOLERANCE)  # so that it stops on the bank, not a hair into the water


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
