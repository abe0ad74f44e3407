"""Stepping through the sequence of play."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kit.games.megablitz.ratings import Mission, Order, Phase, Side
from kit.games.megablitz.state.state import State
from kit.games.megablitz.turn import air, combat, engineering, movement, orders, overnight, recce
from kit.games.megablitz.turn.action import PhaseAction
from kit.games.megablitz.turn.mustering import marked
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.objections import Objection

Rule = Callable[[State, Dice], State]


def _nothing(state: State, dice: Dice) -> State:
    return state


class PhaseRules(NamedTuple):
    """What the kit does as a phase `opens` and `closes`, and when it `waits` in between for the players."""

    opens: Rule = _nothing
    waits: Callable[[State], object] = lambda state: False
    closes: Rule = _nothing


def _advance_clock(state: State, dice: Dice) -> State:
    state = replace(state, turns_today=state.turns_today + 1)
    return state.told(f"It is {state.clock}." + (" Night falls." if state.night else ""))


def _dawn(state: State, dice: Dice) -> State:
    return replace(state, day=state.day + 1, turns_today=0).told("A new day dawns.") if state.night else state


def _can_intercept(state: State) -> bool:
    """Whether any aircraft at base has an enemy aloft. To ask only of fighters would give them away."""
    flying = {state.stand(sortie.aircraft).side for sortie in state.sorties}
    return any(stand.side.enemy in flying for stand in air.at_base(state))


# By day, a phase waits on what both sides can see, so that the waiting gives nothing away.
PHASE_RULES = {
    Phase.SET_UP: PhaseRules(),
    Phase.REVEAL: PhaseRules(orders.reveal_orders),
    Phase.MOVEMENT: PhaseRules(waits=lambda state: any(each.order is not Order.STATIC for each in state.on_table())),
    Phase.INTENTIONS: PhaseRules(movement.find_disputes, lambda state: state.disputes, movement.make_moves),
    Phase.MISSIONS: PhaseRules(waits=air.at_base),
    Phase.COUNTER_AIR: PhaseRules(waits=_can_intercept),
    Phase.AIR_COMBAT: PhaseRules(waits=air.dogfights),
    Phase.LANDINGS: PhaseRules(waits=lambda state: air.pending(state, Mission.TRANSPORT)),
    Phase.COMBAT: PhaseRules(
        waits=lambda state: combat.melees(state) or air.strikes(state) or air.dogfights(state),
        closes=combat.take_the_rest,
    ),
    Phase.ENGINEERING: PhaseRules(waits=engineering.under_way),
    Phase.CLOCK: PhaseRules(_advance_clock),
    Phase.LOG: PhaseRules(partial(overnight.consume, "log")),
    Phase.POL: PhaseRules(partial(overnight.consume, "pol")),
    Phase.RESUPPLY: PhaseRules(waits=lambda state: True),
    Phase.SHORTAGES: PhaseRules(overnight.count_nights, lambda state: any(each.nights for each in state.on_table())),
    Phase.MEDICAL: PhaseRules(waits=overnight.idle_healers, closes=overnight.tend_the_rest),
    Phase.REPAIR: PhaseRules(waits=overnight.idle_healers, closes=overnight.tend_the_rest),
    Phase.RECCE: PhaseRules(_dawn, recce.worth_looking),
    Phase.COUNTER_RECCE: PhaseRules(waits=recce.worth_countering),
    Phase.RESOLVE_RECCE: PhaseRules(recce.resolve_recce),
    Phase.DISCOVERED: PhaseRules(
        waits=lambda state: any(each.discovered for each in state.on_table()), closes=orders.reveal_discovered
    ),
    Phase.NEW_HQ: PhaseRules(waits=orders.lost_hqs),
    Phase.AIR_RETURN: PhaseRules(air.return_to_base),
    Phase.ORDERS: PhaseRules(lambda state, dice: marked(state), lambda state: True),
}


def next_phase(state: State) -> Phase:
    """The overnight phases come only once night has fallen."""
    return Phase.RECCE if state.phase is Phase.CLOCK and not state.night else state.phase.following


@checked
class EndPhase(PhaseAction):
    """Finish this phase, and go on through every phase that has nothing for the players to do."""

    _umpire_only = True

    def _faults(self, state: State) -> Iterator[Objection]:
        if state.phase is Phase.SET_UP:
            for side in (side for side in Side if not state.on_table(side)):
                yield Objection("Set-up", f"{side.title()} has no stand on the table. Muster a formation for it.")
        for sortie in air.dogfights(state) if state.phase is Phase.AIR_COMBAT else ():
            yield Objection("Counter air", f"Enter the result for {state.stand(sortie.aircraft).name} first.")

    def apply(self, state: State, dice: Dice) -> State:
        while True:
            state = PHASE_RULES[state.phase].closes(state, dice)
            phase = next_phase(state)
            state = PHASE_RULES[phase].opens(replace(state, phase=phase, busy=()), dice)
            if PHASE_RULES[phase].waits(state):
                return state

    def describe(self, before: State, after: State) -> str:
        return f"{PhaseAction.describe(self, before, after)} On to {after.caption}.".strip()


def phases_between(before: State, after: State) -> Iterator[Phase]:
    """The phases that one `EndPhase` opened."""
    phase, dark = before.phase.following, after.night or after.day > before.day
    while phase is not after.phase:
        if dark or not phase.overnight:
            yield phase
        phase = phase.following
    yield phase
