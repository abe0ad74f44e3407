"""Supply: each stand's route to its logistic stand, its state, and how long its formation can last."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import shapely

from kit.games.megablitz.map.ground import Pace, pace_of
from kit.games.megablitz.map.routes import Mesh, Route
from kit.games.megablitz.ratings import STARVED, Order, Role, Side, Supply
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import LogOrPol, Ration, State
from kit.play.checked import Point
from kit.table.units import TOLERANCE

NORMAL_TURNS = 2


class Line(NamedTuple):
    """A stand's supply: its state, its logistic stand if it has one, and the route from there if one is open."""

    state: Supply
    depot: str
    route: Route | None

    def __str__(self) -> str:
        if self.state in STARVED:
            nights = "a night" if self.state is Supply.CUT_OFF else "two nights or more"
            return f"{self.state}: {nights} short of LOG or POL"
        if self.route:
            return f"{self.state}: {self.route.turns:.2f} turns from {self.depot}"
        return f"{self.state}: no route to {self.depot}" if self.depot else f"{self.state}: no logistic stand"


def supply_state(route: Route | None, nights: int) -> Supply:
    """The printed table of causes."""
    if nights:
        return Supply.CUT_OFF if nights == 1 else Supply.SPENT
    if route is None:
        return Supply.ISOLATED
    return Supply.NORMAL if route.turns <= NORMAL_TURNS + TOLERANCE else Supply.LOW


def depot_of(state: State, stand: Stand) -> Stand | None:
    """The logistic stand that is named for a stand or, if that is gone, the first of its formation's."""
    candidates = (stand, state.named.get(stand.depot), *state.formations.get(stand.formation, ()))
    return next((each for each in candidates if each and each.role is Role.LOGISTIC and each.on_table), None)


def trace(state: State, side: Side) -> dict[str, Line]:
    """The supply of each of a side's stands on the table, by name."""
    stands, mesh = state.on_table(side), _mesh(state, side)
    depots = {stand.name: depot for stand in stands if (depot := depot_of(state, stand))}
    by_pace: dict[Pace, dict[str, tuple[Point, Point]]] = defaultdict(dict)
    for name, depot in depots.items():
        by_pace[_pace(depot)][name] = depot.spot, state.named[name].spot
    routes: dict[str, Route | None] = {}
    for pace, journeys in by_pace.items():
        quickest = mesh.deliveries(pace, tuple(journeys.values()), state.rules.handover * state.km)
        routes |= zip(journeys, quickest, strict=True)
    found = ((each, depots.get(each.name), routes.get(each.name)) for each in stands)
    return {
        s.name: Line(supply_state(route, s.nights), depot.name if depot else "", route) for s, depot, route in found
    }


def lines_known(state: State) -> dict[str, Line]:
    """The supply of every stand whose secrets the viewer knows."""
    return {name: line for side in Side if state.viewer.knows(side) for name, line in trace(state, side).items()}


def reaches_rear(state: State, depot: Stand) -> bool:
    """Whether a logistic stand has an open route to its side's table edge."""
    mesh, edge = _mesh(state, depot.side), state.table.edge(state.rules.edge(depot.side))
    open_edge = edge.intersection(state.ground.footing(_pace(depot))).segmentize(mesh.spacing)
    return any(
        mesh.deliveries(_pace(depot), tuple((depot.spot, (x, y)) for x, y in shapely.get_coordinates(open_edge)), 0)
    )


def hopeless(state: State) -> list[Stand]:
    """The candidates for surrender: Cut Off or Spent, with no open route by which supplies could come."""
    return [
        state.named[name]
        for name, line in lines_known(state).items()
        if line.state in STARVED and not (line.route and reaches_rear(state, state.named[line.depot]))
    ]


def rations(state: State, stock: LogOrPol) -> Iterator[Ration]:
    """What is drawn each night: LOG by every formation, and POL by one with motorised stands."""
    for formation, members in state.formations.items():
        fed: dict[str, list[str]] = defaultdict(list)
        whole = stock == "log" or (state.rules.pol_stops_all and any(s.on_table and s.motorised for s in members))
        for stand in members:
            if stand.on_table and (whole or stand.motorised):
                depot = depot_of(state, stand)
                fed[depot.name if depot else ""].append(stand.name)
        yield from (Ration(formation, depot, stock, tuple(stands)) for depot, stands in fed.items())


def nightly(state: State, stock: LogOrPol) -> int:
    return state.rules.night_log if stock == "log" else state.rules.night_pol


def endurance(state: State) -> dict[str, dict[LogOrPol, int]]:
    """For each formation, the nights for which each stock that it needs will last with no resupply."""
    nights: dict[str, dict[LogOrPol, int]] = defaultdict(dict)
    stocks: tuple[LogOrPol, ...] = ("log", "pol")
    for stock in (each for each in stocks if nightly(state, each)):
        queues: dict[str, list[str]] = defaultdict(list)
        for ration in rations(state, stock):
            queues[ration.depot].append(ration.formation)
        for depot, queue in queues.items():
            helpings = getattr(state.named[depot], stock) // nightly(state, stock) if depot else 0
            for number, formation in enumerate(queue):
                lasts = len(range(number, helpings, len(queue)))
                nights[formation][stock] = min(lasts, nights[formation].get(stock, lasts))
    return nights


def _mesh(state: State, side: Side) -> Mesh:
    return state.router.mesh(state.spots(side.enemy), state.rules.supply_block * state.km)


def _pace(depot: Stand) -> Pace:
    return pace_of(depot.mobility, Order.TRANSIT, depot.amphibious)
