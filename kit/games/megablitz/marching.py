"""Stating intentions where plotted moves meet, and making them all at once."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import dist

import numpy as np
import shapely

from kit.games.megablitz.books import Plot
from kit.games.megablitz.deeds import Deed, within
from kit.games.megablitz.meetings import March, march
from kit.games.megablitz.moves import one_turn_of, pace
from kit.games.megablitz.phases import Phase
from kit.games.megablitz.ratings import Intention, Order, Side, Supply
from kit.games.megablitz.stands import Stand
from kit.games.megablitz.state import State
from kit.games.megablitz.supply import trace
from kit.play.checked import Point, Title, checked
from kit.play.dice import Dice
from kit.play.names import counted, listed
from kit.play.objections import Objection
from kit.table.geometry.paths import Path, length
from kit.table.geometry.shapes import carried, middle
from kit.table.units import TOLERANCE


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
class Intend(Deed):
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
