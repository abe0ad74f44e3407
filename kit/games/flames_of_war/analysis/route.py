"""A plan for the rest of a raid, drawn turn by turn with the movement rules."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import comb, prod
from typing import TYPE_CHECKING, NamedTuple

import shapely

from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Pictured, Scene
from kit.games.flames_of_war.battle.state import IN_PLAY, Phase, State
from kit.games.flames_of_war.battle.troops import Progress, Stand
from kit.games.flames_of_war.bots.tasking import MOST_PLANNED, can_be_planned, out_of_reach, pace, patrols, tasking
from kit.games.flames_of_war.drawing.scenes import battle_scene
from kit.games.flames_of_war.movement import routes
from kit.games.flames_of_war.movement.limits import arrived, route_objections
from kit.games.flames_of_war.rules.hazards import Hazard
from kit.games.flames_of_war.scenarios.markers import adjacent, one_attempt
from kit.games.flames_of_war.scenarios.scoring import goals
from kit.play.checked import whole_number
from kit.play.names import in_letters, listed
from kit.play.objections import impossible
from kit.play.odds import Odds, per_cent
from kit.table.geometry import paths
from kit.table.geometry.paths import Path
from kit.table.table import Edge, Side

if TYPE_CHECKING:
    import pandas as pd

MOST_MOVES = 60
INKS = ("blue", "violet", "green", "red", "earth")


class Leg(NamedTuple):
    """One platoon's turn, if all its surveys succeed at once."""

    platoon: str
    turn: int
    order: str
    path: Path


@dataclass(frozen=True)
class Plan(Pictured):
    """Each platoon's hazards and turns, if nobody opposes it, nothing bogs and the light stays as it is."""

    state: State
    orders: dict[str, tuple[str, ...]]
    legs: tuple[Leg, ...]
    count: Odds[int]
    expected_turns: float
    unreachable: tuple[str, ...]
    wanted: int

    @property
    def chance(self) -> Fraction:
        """Of bringing home enough to win."""
        return self.count.chance(lambda count: count >= goals(self.state.mission, Side.ATTACKER)[0])

    @property
    def prospect(self) -> str:
        """The chance of bringing home as many as were wanted, in words."""
        return (
            f"{per_cent(self.count.chance(lambda count: count >= self.wanted))} for {in_letters(self.wanted)} or more"
        )

    def to_frame(self) -> "pd.DataFrame":
        """Each platoon's order in each turn."""
        import pandas as pd

        orders = pd.DataFrame(self.legs, columns=list(Leg._fields))
        return orders.pivot(index="turn", columns="platoon", values="order").fillna("")

    def marks(self) -> Iterator[Mark]:
        radius = self.state.table.shape.length / 330
        for number, platoon in enumerate(self.orders):
            ink = INKS[number % len(INKS)]
            track = Role(platoon, line=ink, width=2, dashed=bool(number % 2), layer=Layer.OVERLAY)
            halt = Role(fill="paper", line=ink, width=1.5, layer=Layer.ALERT, text=ink, size=9, inline=True)
            for leg in (leg for leg in self.legs if leg.platoon == platoon and len(leg.path) > 1):
                yield Mark(paths.line_of(leg.path), track)
                stop = shapely.points(leg.path[-1]).buffer(radius, quad_segs=4)
                yield Mark(stop, halt, str(leg.turn), f"{platoon}, turn {leg.turn}\n{leg.order}")

    def scene(self) -> Scene:
        return battle_scene(self.state).plus(self.marks())

    def __repr__(self) -> str:
        lines = [f"{name}: {', '.join([*hazards, 'escape'])}" for name, hazards in self.orders.items()]
        if self.unreachable:
            lines.append(f"Can't be reached: {listed(self.unreachable)}")
        odds = f"Unopposed: over in turn {self.expected_turns:.1f} on average; {self.prospect}"
        return "\n".join([*lines, odds])


def plan_route(state: State, wanted: int, confidence: float) -> Plan:
    state.require("Planning a route", *IN_PLAY)
    if not (can_be_planned(state) and (sort := state.mission.hazards)):
        needs = f"up to {in_letters(MOST_PLANNED)} hazards with the printed tables, to bring home with no turn limit"
        raise impossible("Planning a route", f"The planner takes a mission whose only markers are {needs}.")
    whole_number(wanted, "hazards wanted", 0, goals(state.mission, Side.ATTACKER)[-1])
    (orders, count), unreachable = tasking(state, wanted, confidence), out_of_reach(state)
    legs, finishes = [], []
    for name, teams in patrols(state, Side.ATTACKER).items():
        journey, stranded = _journey(state, teams, orders[name])
        legs += journey
        unreachable += stranded
        failure = one_attempt(state.rules, sort, Hazard.WADI, state.command(name).platoon).get(None, 0) ** len(teams)
        finishes.append((journey[-1].turn if journey else state.turn, len(orders[name]), float(failure)))
    return Plan(state, orders, tuple(legs), count, _last_away(finishes), unreachable, wanted)


def _journey(state: State, teams: list[Stand], hazards: tuple[str, ...]) -> tuple[list[Leg], tuple[str, ...]]:
    """The turns of a platoon's slowest team, with the table to itself; and any goal that it finds no way to."""
    stand = min(teams, key=lambda each: pace(state, [each]))
    beside = {name for name in hazards[:1] if adjacent(state, teams, name)}
    begun = (
        state.side is Side.DEFENDER
        or state.phase in (Phase.SHOOTING, Phase.ASSAULT)
        or any(each.moved or each.progress.spent for each in teams)
    )
    stand = replace(stand, progress=Progress(), bogged=False, bailed_out=False)
    legs: list[Leg] = []

    def note(order: str, path: Path) -> None:
        legs.append(Leg(stand.platoon, state.turn + begun + len(legs), order, path))

    alone = replace(state, stands=(), aloft=(), side=Side.ATTACKER)
    for goal in (*hazards, None):
        shape = state.table[goal].shape if goal else state.table.edge(state.way_out(Side.ATTACKER) or Edge.EAST)
        for _ in range(MOST_MOVES):
            if goal and (goal in beside or adjacent(state, [stand], goal)):
                note(f"chart {goal}", (stand.at,))
                break
            (route,) = routes.towards(alone, [stand], shape, (), double=False)
            if len(route.path) == 1 or any(route_objections(alone, stand, route, double=False)):
                return legs, (goal or f"the {state.way_out(Side.ATTACKER)} edge, for {stand.platoon}",)
            note("escape" if route.leaves else f"make for {goal or 'the edge'}", route.path)
            stand = arrived(stand, route)
            if route.leaves:
                break
    return legs, ()


def _last_away(finishes: list[tuple[int, int, float]]) -> float:
    """The mean of the last platoon's turn, given each one's best turn, its surveys, and its chance to fail one."""

    def away_by(turn: int, best: int, surveys: int, failure: float) -> float:
        delays = range(turn - best + 1)
        if not surveys:
            return float(bool(delays))
        return sum(comb(n + surveys - 1, n) * failure**n * (1 - failure) ** surveys for n in delays)

    horizon = max(best for best, _, _ in finishes) + 100
    return sum(1 - prod(away_by(turn, *finish) for finish in finishes) for turn in range(horizon))
