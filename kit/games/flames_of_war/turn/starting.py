"""The Starting step of a side's turn."""

from collections.abc import Iterator

from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.scenarios.events import event_in_words, events_due, happened
from kit.games.flames_of_war.scenarios.scoring import decided
from kit.games.flames_of_war.turn import morale, reserves
from kit.games.flames_of_war.turn.light import light_changes, light_dice
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import counted
from kit.table.table import Side


def rolls_due(state: State) -> Iterator[str]:
    """What the Starting step has to roll for."""
    if events_due(state):
        yield "an event"
    if dice := light_dice(state):
        yield f"{state.time_of_day} ({counted(dice, 'die', 'dice')})"
    if morale.company_leader(state):
        yield "company morale"
    if dice := reserves.reserve_dice(state):
        yield f"reserves ({counted(dice, 'die', 'dice')})"
    yield from morale.recoveries_due(state)


def begun(state: State, turn: int, side: Side) -> State:
    """The start of a side's turn, which may win the battle. A Starting step with nothing to roll passes by itself."""
    state = decided(state.new_turn(turn, side))
    return state if state.over else state.in_phase(Phase.STARTING if any(rolls_due(state)) else Phase.MOVEMENT)


@checked
class StartTurn(Action[State]):
    """Play any events, and roll for the light, company morale, reserves, rallying and stuck vehicles, as due."""

    def objections(self, state: State) -> tuple[()]:
        state.require("Starting the turn", Phase.STARTING)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        force, state = state.force(state.side).name, happened(state, dice)
        if light_changes(light_dice(state), dice, force, state.time_of_day):
            state = state.but(night=not state.night)
        leader = morale.company_leader(state)
        if leader and not state.motivation_test(leader, force, "Company Morale Check", dice):
            state = morale.scattered(state, state.side)
        if state.over:
            return state
        arrivals = reserves.roll_reserves(state, dice)
        phase = Phase.RESERVES if arrivals else Phase.MOVEMENT
        return morale.recover(state, dice).but(arrivals=arrivals, phase=phase)

    def describe(self, before: State, after: State) -> str:
        return " ".join(self._news(before, after)) or "The turn starts."

    def _news(self, before: State, after: State) -> Iterator[str]:
        yield from map(event_in_words, events_due(before))
        if light_dice(before) and before.time_of_day is after.time_of_day:
            changes = {(True, False): "Morning breaks.", (False, True): "Night falls."}
            yield changes.get((before.night, after.night), f"It is still {'dark' if after.night else 'light'}.")
        if morale.company_leader(before):
            outcome = "holds together" if after.fights_on(before.side) else "fails its morale and gives up the fight"
            yield f"{before.force(before.side).name} {outcome}."
        if after.over or not after.fights_on(before.side):
            return
        if reserves.reserve_dice(before):
            yield f"Reserves: {counted(after.arrivals, 'platoon') if after.arrivals else 'none'}."
        yield from morale.recovery_news(before, after)
