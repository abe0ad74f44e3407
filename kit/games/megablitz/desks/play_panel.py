"""The Play tab: the present phase, and what the viewer can do in it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.megablitz import air
from kit.games.megablitz.desks import air_panel, combat_panel, night_panel, orders_panel, recce_panel
from kit.games.megablitz.ordering import lost_hqs
from kit.games.megablitz.phases import Phase
from kit.games.megablitz.ratings import Mission
from kit.games.megablitz.turns import EndPhase

if TYPE_CHECKING:
    from kit.games.megablitz.desks.battle_desk import BattleDesk

Panel = Callable[[Form, "BattleDesk"], None]

FOR_THE_SIDES: dict[Phase, Panel] = {
    Phase.SET_UP: orders_panel.fill_set_up,
    Phase.ORDERS: orders_panel.fill_orders,
    Phase.DISCOVERED: orders_panel.fill_orders,
    Phase.MOVEMENT: orders_panel.fill_movement,
    Phase.INTENTIONS: orders_panel.fill_intentions,
    Phase.MISSIONS: air_panel.fill_missions,
    Phase.COUNTER_AIR: air_panel.fill_counter_air,
    Phase.COMBAT: combat_panel.fill_combat,
    Phase.RECCE: recce_panel.fill_recce,
    Phase.COUNTER_RECCE: recce_panel.fill_counter_recce,
}
FOR_THE_UMPIRE: dict[Phase, Panel] = {
    Phase.AIR_COMBAT: air_panel.fill_air_combat,
    Phase.LANDINGS: air_panel.fill_landings,
    Phase.ENGINEERING: combat_panel.fill_engineering,
    Phase.RESUPPLY: night_panel.fill_resupply,
    Phase.SHORTAGES: night_panel.fill_shortages,
    Phase.MEDICAL: night_panel.fill_recovery,
    Phase.REPAIR: night_panel.fill_recovery,
    Phase.NEW_HQ: night_panel.fill_new_hq,
}
ENDINGS = {
    Phase.SET_UP: "Start the battle",
    Phase.ORDERS: "Reveal the orders",
    Phase.MOVEMENT: "Make the moves",
    Phase.INTENTIONS: "Make the moves",
    Phase.COUNTER_RECCE: "Roll for recce",
}


def fill_play(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    form.heading(state.caption)
    form.say(f"{desk.viewer.title()}'s view · {state.date}" + " · poor weather" * state.poor_weather, "faint")
    if desk.one_sided:
        form.say("This save holds only what that view knows. Step through it with the slider under the map.")
        form.say("Play goes on in the umpire's game.", "faint")
        return
    if desk.trusted:
        with form.row():
            if state.phase in FOR_THE_SIDES:
                only_hits = bool(state.tolls) and not desk.view.combats
                form.button(
                    "Pass the laptop", desk.draw_curtain, primary=only_hits, tip="Let each side do this in secret"
                )
            ending = ENDINGS.get(state.phase, "End the phase")
            desk.action_button(form, ending, EndPhase(), primary=not _unsettled(desk))
    else:
        form.button("Done: draw the curtain", desk.draw_curtain, primary=True)
    if panel := (FOR_THE_SIDES | FOR_THE_UMPIRE if desk.trusted else FOR_THE_SIDES).get(state.phase):
        panel(form, desk)
    else:
        form.say("This phase is the umpire's.")


def _unsettled(desk: "BattleDesk") -> bool:
    """Whether the umpire has a result to enter, so that ending the phase is not the next step."""
    state = desk.known
    left: dict[Phase, Callable[[], object]] = {
        Phase.AIR_COMBAT: lambda: air.dogfights(state),
        Phase.LANDINGS: lambda: air.pending(state, Mission.TRANSPORT),
        Phase.COMBAT: lambda: desk.view.combats or air.dogfights(state) or air.strikes(state) or state.tolls,
        Phase.NEW_HQ: lambda: lost_hqs(state),
    }
    return bool(left.get(state.phase, bool)())
