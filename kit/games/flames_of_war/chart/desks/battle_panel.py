"""The Play tab during the battle."""

from math import prod
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.chart import reserves
from kit.games.flames_of_war.chart.charting import Chart, Enter, charts_for, surveyors
from kit.games.flames_of_war.chart.desks.odds_lines import table_line
from kit.games.flames_of_war.chart.plans.chances import one_attempt
from kit.games.flames_of_war.chart.scoring import charted, score
from kit.games.flames_of_war.chart.state import State
from kit.games.flames_of_war.chart.turns import EndStep, StartTurn
from kit.games.flames_of_war.core_rules import key_for
from kit.games.flames_of_war.desks.fire_panel import fill_fire
from kit.games.flames_of_war.desks.orders_panel import fill_endings, fill_grip, fill_moves, fill_post
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.troops import Stand
from kit.play.names import counted
from kit.play.odds import per_cent

if TYPE_CHECKING:
    from kit.games.flames_of_war.chart.desks.raid_desk import RaidDesk


def fill_battle(form: Form, desk: "RaidDesk") -> None:
    state, teams = desk.game.state, desk.chosen_teams()
    form.heading(f"Turn {state.turn}: {state.force(state.side).name}")
    count = charted(state, if_escaped=True)
    light = "night" if state.night else "daylight"
    form.say(
        f"{state.phase.capitalize()}, {light}. If they escaped now: {count} charted, {score(count).result}.",
        "faint",
    )
    if state.phase is Phase.STARTING:
        desk.action_button(form, "Roll and start the turn", StartTurn(), primary=True)
        desk.fill_odds(form, StartTurn())
    elif state.phase is Phase.RESERVES:
        _reserves(form, desk, state)
    elif state.phase is Phase.MOVEMENT:
        _movement(form, desk, state, teams)
    else:
        fill_fire(form, desk)
    desk.solo.fill(form, desk.do)


def _reserves(form: Form, desk: "RaidDesk", state: State) -> None:
    if not state.arrivals:
        form.say("Drag the arrivals along their entry area, if you like. Then they move on from there.")
        fill_grip(form, desk)
        desk.action_button(form, "On to movement", EndStep(), primary=True)
        return
    form.say(f"{counted(state.arrivals, 'platoon')} to arrive. Unarmoured platoons come first and tanks last.")
    waiting = [each.name for each in reserves.in_reserve(state, independent=True)]
    company = tuple(name for name in waiting if form.tick(f"With {name}", True))
    for platoon in reserves.next_up(state):
        desk.action_button(form, f"Call up {platoon.name}", reserves.CallUp(platoon.name, company), primary=True)
    form.say(f"Entry: {table_line(state.rules.die('faces_entry'))}", "faint")


def _charting(form: Form, desk: "RaidDesk", state: State) -> bool:
    """A button for each platoon that can chart each hazard; whether there is any."""
    crews: dict[tuple[str, str | None], list[Stand]] = {}
    for name in state.uncharted:
        for stand in surveyors(state, name):
            crews.setdefault((name, charts_for(state, stand)), []).append(stand)
    for (name, platoon), crew in crews.items():
        kind, rivals = state.table[name].kind, sum(hazard == name for hazard, _ in crews) > 1
        failure = prod(one_attempt(kind, state.platoon_of(each).skill, state.rules).get(None, 0) for each in crew)
        label, table = f"Chart {name}{f' with {platoon}' * rivals}", state.rules.die(key_for("faces", kind))
        chart = Chart(name, platoon)
        desk.action_button(form, f"{label}, {per_cent(1 - failure)}", chart, primary=True, tip=table_line(table))
        if len(crews) == 1:
            form.say(f"Then {table_line(table)}", "faint")
    return bool(crews)


def _movement(form: Form, desk: "RaidDesk", state: State, teams: list[Stand]) -> None:
    raiding = state.side is Side.ATTACKER
    ready = _charting(form, desk, state) if raiding else False
    if teams and teams[0].side is state.side:
        _orders(form, desk, state, teams)
    elif not state.on_table(state.side):
        form.say("The defender has nothing on the table yet.")
    elif raiding and state.uncharted:
        form.say("Drag a platoon to move it. Drop it on a hazard to pull up at the edge, and chart it next turn.")
    else:
        form.say(f"Drag a platoon to move it{f', and off the {state.escape_edge} edge to escape' * raiding}.")
    fill_endings(form, desk, primary=not ready)


def _orders(form: Form, desk: "RaidDesk", state: State, teams: list[Stand]) -> None:
    who = desk.selected
    fill_post(form, desk, teams)
    if state.command(teams[0].platoon).area:
        form.say("Drag them where you want them, near the buildings.", "faint")
        return
    fill_moves(form, desk, teams)
    for name in state.uncharted if state.rules.enter_uncharted else ():
        if not desk.game.objections(Enter(name, who)):
            desk.action_button(form, f"Drive into {name} uncharted", Enter(name, who))
