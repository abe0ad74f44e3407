"""Reserves: how many the dice bring, in what order, and where."""

from collections.abc import Iterator

from kit.games.flames_of_war.battle.mission import ReserveEdge, Reserves
from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.battle.troops import Fate, Progress
from kit.games.flames_of_war.forces.teams import Platoon
from kit.games.flames_of_war.movement.areas import area_of
from kit.games.flames_of_war.movement.deployment import set_down
from kit.games.flames_of_war.rules.house_rules import SURE_DICE, HouseRules
from kit.games.flames_of_war.rules.ratings import Topic
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.frozen import changed
from kit.play.names import choose, listed
from kit.play.objections import Objection, impossible
from kit.table.table import Edge, Side

MOST_DICE = 100


def in_reserve(state: State, independent: bool = False) -> list[Platoon]:
    """The platoons, or Independent teams, that have yet to arrive for the side whose turn it is."""
    if state.mission.orders(state.side).reserves is None:
        return []
    mine = [each.platoon for each in state.commands if each.side is state.side and not each.in_ambush]
    return [each for each in mine if each.independent == independent and Fate.WAITING in state.fates(each.name)]


def terms(state: State) -> Reserves:
    return state.mission.orders(state.side).reserves or Reserves()


def armour_rank(platoon: Platoon) -> int:
    """0 with no armour, 1 with armoured vehicles, 2 with tanks: the order of arrival."""
    return max((team.armour is not None) + team.is_tank for team in platoon.teams)


def next_up(state: State) -> list[Platoon]:
    """The platoons that may be the next to arrive."""
    waiting = in_reserve(state)
    if not terms(state).armour_last:
        return waiting
    least = min(map(armour_rank, waiting), default=0)
    return [platoon for platoon in waiting if armour_rank(platoon) == least]


def reserve_dice(state: State) -> int:
    """One in the first turn that reserves may come, and one more in each turn after."""
    return min(max(state.turn - terms(state).from_turn + 1, 0), MOST_DICE) if in_reserve(state) else 0


def arrivals(rules: HouseRules, count: int, actor: str, dice: Dice) -> int:
    """How many platoons so many reserve dice bring, if there are enough."""
    rolled = dice.tally("reserves", actor, rules.test("reserve_roll"), count, Topic.RESERVES)[True]
    return max(rolled, int(rules.sure_reserves and count >= SURE_DICE))


def roll_reserves(state: State, dice: Dice) -> int:
    count = reserve_dice(state)
    return count and min(arrivals(state.rules, count, state.force(state.side).name, dice), len(in_reserve(state)))


@checked
class CallUp(Action[State]):
    """Bring a platoon from reserve, with any Independent teams, and roll for where it enters if they are scattered."""

    platoon: str
    independents: tuple[str, ...] = ()

    def resolved(self, state: State) -> "CallUp":
        state.require("Calling up a platoon", Phase.RESERVES)
        platoon = choose(self.platoon, [each.name for each in in_reserve(state)], "platoon in reserve")
        waiting = [each.name for each in in_reserve(state, independent=True)]
        independents = (choose(name, waiting, "Independent team in reserve") for name in self.independents)
        return changed(self, platoon=platoon, independents=tuple(dict.fromkeys(independents)))

    def objections(self, state: State) -> Iterator[Objection]:
        if not state.arrivals:
            yield Objection("Reserves", "Every platoon that the dice brought in this turn has arrived.")
        if self.platoon not in (first := [each.name for each in next_up(state)]):
            order = "unarmoured platoons come first, then other armour, then tanks"
            yield Objection("Careful Planning", f"{self.platoon} must wait for {listed(first)}: {order}.")

    def apply(self, state: State, dice: Dice) -> State:
        if (edge := terms(state).edge) is ReserveEdge.SCATTERED:
            entry = dice.roll("Scattered Reserves", self.platoon, state.rules.die("faces_entry"))
        else:
            entry = Edge(edge)
        state = set_down(state, self.platoon, entry)
        for name in self.independents:
            state = set_down(state, name, entry, beside=state.members(self.platoon))
        return state.but(arrivals=max(0, state.arrivals - 1) if in_reserve(state) else 0)

    def describe(self, before: State, after: State) -> str:
        entry = area_of(after, after.command(self.platoon).area or Side.DEFENDER).name
        company = f", with {listed(self.independents)}" if self.independents else ""
        return f"{self.platoon} arrives at {entry}{company}."


def require_all_called(state: State) -> None:
    if state.arrivals:
        raise impossible(
            "Reserves",
            f"{state.arrivals} more to arrive: call up {listed((p.name for p in next_up(state)), 'or')}.",
        )


def entered(state: State) -> State:
    """The state with each arrival charged for the distance that it has come on from the edge."""
    arrived = [s for s in state.on_table(state.side) if state.positions and state.command(s.platoon).area]
    gaps = (state.table.inset(stand.at) for stand in arrived)
    return state.with_stands(
        changed(stand, progress=Progress(origin=stand.at, distance=gap))
        for stand, gap in zip(arrived, gaps, strict=True)
    )
