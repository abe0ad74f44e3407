"""The Play tab during the siege."""

from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.draw.charts import Bars
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.desks.fire_panel import fill_fire
from kit.games.flames_of_war.desks.orders_panel import fill_endings, fill_moves, fill_post
from kit.games.flames_of_war.fort.state import State
from kit.games.flames_of_war.fort.turns import StartTurn, rolls_due
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.walls import storming
from kit.games.flames_of_war.walls.state import Melee
from kit.play.names import listed

if TYPE_CHECKING:
    from kit.games.flames_of_war.fort.desks.siege_desk import SiegeDesk


def fill_battle(form: Form, desk: "SiegeDesk") -> None:
    state, teams = desk.game.state, desk.chosen_teams()
    held = f"{state.force(state.holder).name} holds the fort" if state.holder else "The fort is empty"
    if state.over:
        left = [state.force(side).name for side in Side if state.on_table(side)]
        form.heading(f"{listed(left) or 'Nobody'} is left in the field")
        form.say(f"{held}.")
        return
    form.heading(f"Turn {state.turn}: {state.force(state.side).name}")
    form.say(f"{state.phase.capitalize()}. {held}; the door is {state.door}.", "faint")
    if state.phase is Phase.STARTING:
        form.say(f"To roll: {listed(rolls_due(state))}.")
        desk.action_button(form, "Roll and start the turn", StartTurn(), primary=True)
    elif state.melee:
        _melee(form, desk, state, state.melee)
    elif state.phase is not Phase.MOVEMENT:
        fill_fire(form, desk)
    else:
        if teams:
            fill_post(form, desk, teams)
        if teams and teams[0].side is state.side:
            fill_moves(form, desk, teams)
        else:
            form.say("Drag teams to move them. From outside, a drop on a wall or the door pulls up at its foot.")
        fill_endings(form, desk, primary=True, stepwise=True)


def _melee(form: Form, desk: "SiegeDesk", state: State, melee: Melee) -> None:
    if not melee.struck:
        odds = storming.kill_odds(state)
        form.say(f"{melee.to_act} has charged home against {melee.against}.")
        form.chart(Bars.of("Teams destroyed", odds), height=130)
        desk.action_button(form, "Strike", storming.Strike(), primary=True)
        return
    test = state.rules.test("motivation_test", state.command(melee.to_act).platoon.motivation)
    form.say(f"{melee.to_act} must counterattack, on a Motivation test of {test.legend}, or break off.")
    desk.action_button(form, "Counterattack", storming.Counterattack(), primary=True)
    inside = any(state.post(stand).inside for stand in state.members(melee.to_act))
    for label, leave in {"Break off": False, "Break off through the walls": True}.items():
        if inside or not leave:
            lost = len(state.members(melee.to_act)) - len(storming.fled(state, melee, leave).members(melee.to_act))
            desk.action_button(form, label + f" (loses {lost})" * bool(lost), storming.BreakOff(leave=leave))
