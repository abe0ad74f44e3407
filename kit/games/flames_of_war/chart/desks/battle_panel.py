"""The Play tab during the battle."""

from functools import partial
from math import prod
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.chart import reserves
from kit.games.flames_of_war.chart.charting import Chart, Enter, charts_for, surveyors
from kit.games.flames_of_war.chart.desks.fire_panel import fill_fire
from kit.games.flames_of_war.chart.desks.odds_lines import fill_odds, per_cent, risks_line, table_line
from kit.games.flames_of_war.chart.plans.chances import at_best, one_attempt, roll_odds
from kit.games.flames_of_war.chart.scoring import charted, score
from kit.games.flames_of_war.chart.state import State
from kit.games.flames_of_war.chart.turns import EndStep, EndTurn, StartTurn
from kit.games.flames_of_war.core_rules import key_for
from kit.games.flames_of_war.moves import Move
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.shelter import DigIn, digging_objections
from kit.games.flames_of_war.status import move_left
from kit.games.flames_of_war.troops import Stand
from kit.play.names import counted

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
        fill_odds(form, desk.game, StartTurn())
    elif state.phase is Phase.RESERVES:
        _reserves(form, desk, state)
    elif state.phase is Phase.MOVEMENT:
        _movement(form, desk, state, teams)
    else:
        fill_fire(form, desk, teams)
        fill_grip(form, desk)
        _endings(form, desk, "On to assaults" * (state.phase is Phase.SHOOTING), primary=not teams)
    desk.solo.fill(form, desk.do)


def fill_grip(form: Form, desk: "RaidDesk") -> None:
    """The choices of what the mouse picks up, and what is shaded round it."""

    def changed(alone: bool) -> None:
        desk.together, desk.selected = not alone, ""

    with form.row():
        form.tick("Single teams", not desk.together, changed)
        form.tick("Show sight", desk.seeing, partial(setattr, desk, "seeing"))


def _endings(form: Form, desk: "RaidDesk", next_step: str, primary: bool = True) -> None:
    with form.row():
        if next_step:
            desk.action_button(form, next_step, EndStep())
        desk.action_button(form, "End turn", EndTurn(), primary=primary)
    fill_odds(form, desk.game, EndTurn())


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
    if state.on_table(state.side):
        fill_grip(form, desk)
    _endings(form, desk, "On to shooting", primary=not ready)


def _orders(form: Form, desk: "RaidDesk", state: State, teams: list[Stand]) -> None:
    who = desk.selected
    form.say(who, "strong")
    if state.command(teams[0].platoon).area:
        form.say("Drag them where you want them, near the buildings.", "faint")
        return
    free = [stand for stand in teams if not stand.hindrance]
    form.say(
        move_left(state, max(free or teams, key=lambda stand: stand.progress.distance), desk.double)
        + f" {risks_line(state, teams[0])}" * bool(free),
        "faint",
    )
    if not free:
        return
    with form.row():
        form.tick("At the Double", desk.double, partial(setattr, desk, "double"))
        if any(not any(digging_objections(state, stand)) for stand in teams):
            desk.action_button(
                form, f"Dig in, {per_cent(roll_odds(at_best(state, DigIn(who))[1][0])['pass'])}", DigIn(who)
            )
        if edge := state.way_out(state.side):
            desk.action_button(form, f"Run {edge}", Move(who, edge, double=desk.double), tip="Make for the escape edge")
    for name in state.uncharted if state.rules.enter_uncharted else ():
        if not desk.game.objections(Enter(name, who)):
            desk.action_button(form, f"Drive into {name} uncharted", Enter(name, who))
