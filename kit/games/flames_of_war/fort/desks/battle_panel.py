"""The Play tab during the siege."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.draw.charts import Bars
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.casualties import Casualty, Harm, Pin
from kit.games.flames_of_war.fort import moving, storming, views
from kit.games.flames_of_war.fort.deploying import Deploy
from kit.games.flames_of_war.fort.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.fort.drawing import post_in_words
from kit.games.flames_of_war.fort.firing import Shoot
from kit.games.flames_of_war.fort.going import Door
from kit.games.flames_of_war.fort.plan import Level
from kit.games.flames_of_war.fort.state import Melee, Speciality, Stage, State
from kit.games.flames_of_war.fort.turns import EndStep, EndTurn, StartTurn, rolls_due
from kit.games.flames_of_war.ratings import Arm, Side
from kit.games.flames_of_war.shelter import DigIn, digging_objections
from kit.games.flames_of_war.status import move_left
from kit.games.flames_of_war.troops import Stand
from kit.play.actions import Action
from kit.play.names import listed

if TYPE_CHECKING:
    from kit.games.flames_of_war.fort.desks.siege_desk import SiegeDesk

GRIPS = {"Single teams": False, "Platoons": True}


def _per_cent(chance: Fraction) -> str:
    return f"{float(chance):.0%}"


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
    else:
        orders, hint, next_step = STEPS[state.phase]
        if teams:
            fill_post(form, desk, teams)
        if teams and teams[0].side is state.side:
            orders(form, desk, state, teams)
        else:
            form.say(hint)
        with form.row():
            if next_step:
                desk.action_button(form, next_step, EndStep())
            desk.action_button(form, "End turn", EndTurn(), primary=not (teams and desk.chosen_target()))
        fill_grip(form, desk)
        if state.phase is not Phase.MOVEMENT:
            _casualties(form, desk, state, [*teams[:1], *filter(None, [desk.chosen_target()])])


def fill_grip(form: Form, desk: "SiegeDesk") -> None:
    """The choice of what the mouse picks up, on which level, and what the map shows."""

    def changed(grip: str) -> None:
        desk.together, desk.selected = GRIPS[grip], ""

    form.toggles("level", Level, desk.level, partial(setattr, desk, "level"))
    form.toggles("grip", GRIPS, list(GRIPS)[desk.together], changed)
    form.tick("Show fields of fire and dead ground", desk.fields, partial(setattr, desk, "fields"))


def fill_post(form: Form, desk: "SiegeDesk", teams: list[Stand]) -> None:
    """Who is selected, where it is, and what the fort does for it."""
    state, stand = desk.game.state, teams[0]
    form.say(desk.selected, "strong")
    _, section, level = state.post(stand)
    if teams[1:] or section is None:
        return
    facts = ["Concealed and in Bulletproof Cover from outside", "never Gone to Ground"]
    facts += ["lying low"] * (views.lying_low(state, stand) and state.turn > 0)
    facts += ["no bombardments"] * (stand.team.arm is not Arm.INFANTRY and not views.may_bombard(state, stand))
    form.say(f"{post_in_words(state, stand).capitalize()}. {'; '.join(facts)}.", "faint")
    other = Level.GROUND if level is Level.BATTLEMENTS else Level.BATTLEMENTS
    climb = Deploy(stand.name, level=other) if state.at(Stage.DEPLOYMENT) else moving.Move(stand.name, level=other)
    if not desk.game.objections(climb):
        desk.action_button(form, "Go up to the battlements" if level is Level.GROUND else "Go down to the ports", climb)


def _gamble(form: Form, desk: "SiegeDesk", label: str, action: Action[State], hoped: Callable[[State], bool]) -> None:
    """A button with its chance of success, or the reason why there is none."""
    if objections := desk.game.objections(action):
        form.say(f"{label}: no. {objections[0].message}", "faint")
    else:
        desk.action_button(form, f"{label} ({_per_cent(desk.game.odds(action, hoped).chance(bool))})", action)


def _movement(form: Form, desk: "SiegeDesk", state: State, teams: list[Stand]) -> None:
    free = [stand for stand in teams if not stand.hindrance]
    form.say(move_left(state, max(free or teams, key=lambda stand: stand.progress.distance), desk.double), "faint")
    if climbers := [stand for stand in teams if moving.walls_beside(state, stand) and stand.team.arm is Arm.INFANTRY]:
        scale = moving.ScaleWall(desk.selected)
        if climbers[1:] and not desk.game.objections(scale):
            desk.action_button(form, "Scale the wall, each that can", scale)
        else:
            _gamble(form, desk, "Scale the wall", scale, lambda after: climbers[0].name in after.aloft)
    with form.row():
        form.tick("At the Double", desk.double, partial(setattr, desk, "double"))
        if any(not any(digging_objections(state, stand)) for stand in teams):
            desk.action_button(form, "Dig in", DigIn(desk.selected))


def _shooting(form: Form, desk: "SiegeDesk", state: State, teams: list[Stand]) -> None:
    busters = [stand for stand in teams if state.has(stand, Speciality.BUNKER_BUSTER) and not stand.progress.fired]
    if busters and state.door is Door.SHUT and state.side is not state.holder:
        _gamble(form, desk, "Shoot at the door", ShootDoor(busters[0].name), lambda after: after.door_broken)
    if not (target := desk.chosen_target()):
        form.say("Now click an enemy team.")
        return
    shoot = Shoot(desk.selected, target.platoon if desk.together else target.name)
    if (line := views.sight_line(state, teams[0], target)).seen:
        held = {
            "Concealed": line.concealed,
            "in Bulletproof Cover": line.bulletproof,
            "Gone to Ground": views.gone_to_ground(state, target),
        }
        form.say(f"{target.name} is {listed(words for words in held if held[words]) or 'in the open'}.", "faint")
    if objections := desk.game.objections(shoot):
        form.say(objections[0].message)
        return
    hits, destroyed, pinned = shoot.odds(state)
    chances = (("a hit", hits.chance(bool)), ("a kill", destroyed.chance(bool)), ("pinning", pinned))
    form.say(f"Chance of {listed(f'{what} {_per_cent(chance)}' for what, chance in chances)}.")
    desk.action_button(form, f"Fire at {shoot.target}", shoot, primary=True)


def _assault(form: Form, desk: "SiegeDesk", state: State, teams: list[Stand]) -> None:
    nearest = min(teams, key=lambda stand: state.base(stand).distance(state.plan.door))
    at_the_door = state.base(nearest).distance(state.plan.door) <= state.inch
    if at_the_door and state.door is Door.SHUT and state.side is not state.holder:
        _gamble(form, desk, "Break down the door", BreakDoor(nearest.name), lambda after: after.door_broken)
    if not (target := desk.chosen_target()):
        form.say("To assault, click an enemy team.")
        return
    assault = storming.Assault(teams[0].platoon, target.platoon)
    if objections := desk.game.objections(assault):
        form.say(objections[0].message)
    else:
        form.say(f"Chance that defensive fire stops it: {_per_cent(assault.stopped(state))}.")
        desk.action_button(form, f"Assault {target.platoon}", assault, primary=True)


def _melee(form: Form, desk: "SiegeDesk", state: State, melee: Melee) -> None:
    if not melee.struck:
        odds = storming.Strike().odds(state)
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
            desk.action_button(form, label + f" (loses {lost})" * bool(lost), storming.BreakOff(leave))


def _casualties(form: Form, desk: "SiegeDesk", state: State, teams: list[Stand]) -> None:
    if not teams or not form.tick("Enter a result from the real table"):
        return
    stand = teams[-1]
    form.say(stand.name, "strong")
    with form.row():
        for harm in Harm if stand.team.arm is Arm.VEHICLE else [Harm.DESTROYED]:
            desk.action_button(form, harm.capitalize(), Casualty(stand.name, harm))
        desk.action_button(form, "Pinned", Pin(stand.platoon), enabled=not state.command(stand.platoon).pinned)


STEPS = {
    Phase.MOVEMENT: (
        _movement,
        "Drag teams to move them. From outside, a drop on a wall or the door pulls up at its foot.",
        "On to shooting",
    ),
    Phase.SHOOTING: (_shooting, "Click one of your teams, then an enemy.", "On to assaults"),
    Phase.ASSAULT: (_assault, "Click one of your teams, then an enemy; or a team at the door.", ""),
}
