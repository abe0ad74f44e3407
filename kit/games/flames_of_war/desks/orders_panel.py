"""The orders for the selected teams, and the controls that every step of a turn has."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from kit.desk.form import Form
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.desks.battle_desk import BattleDesk
from kit.games.flames_of_war.movement import bog_die, bogs
from kit.games.flames_of_war.ratings import Arm, Going
from kit.games.flames_of_war.shelter import DigIn, digging_objections
from kit.games.flames_of_war.status import move_left
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls import views
from kit.games.flames_of_war.walls.garrison import post_in_words
from kit.games.flames_of_war.walls.moving import Move
from kit.games.flames_of_war.walls.plan import Level
from kit.games.flames_of_war.walls.scaling import ScaleWall, walls_beside
from kit.games.flames_of_war.walls.state import Walled
from kit.play.actions import Action
from kit.play.dice import Die
from kit.play.odds import per_cent

NEXT_STEPS = {Phase.MOVEMENT: "On to shooting", Phase.SHOOTING: "On to assaults"}


def _passing(die: Die[bool]) -> Fraction:
    return Fraction(sum(die.outcomes), len(die.outcomes))


def fill_gamble(form: Form, desk: BattleDesk[Any], label: str, action: Action[Any], won: Callable[[Any], bool]) -> None:
    """A button with its chance of success, or the reason why there is none."""
    if objections := desk.game.objections(action):
        form.say(f"{label}: no. {objections[0].message}", "faint")
    else:
        desk.action_button(form, f"{label}, {per_cent(desk.game.odds(action, won).chance(bool))}", action)


def fill_grip(form: Form, desk: BattleDesk[Any]) -> None:
    """The choices of what the mouse picks up, on which level of a fort, and what is shaded."""

    def changed(alone: bool) -> None:
        desk.together, desk.selected = not alone, ""

    if desk.game.state.fort:
        form.toggles("level", Level, desk.level, partial(setattr, desk, "level"))
    with form.row():
        form.tick("Single teams", not desk.together, changed)
        form.tick(desk.sight_label, desk.seeing, partial(setattr, desk, "seeing"))


def fill_endings(form: Form, desk: BattleDesk[Any], primary: bool, stepwise: bool = False) -> None:
    """If one is the `primary` button, it is the end of the turn or, `stepwise`, of this step."""
    if desk.game.state.on_table(desk.game.state.side):
        fill_grip(form, desk)
    with form.row():
        if label := NEXT_STEPS.get(desk.game.state.phase):
            desk.action_button(form, label, desk.end_step, primary=primary and stepwise)
        desk.action_button(form, "End turn", desk.end_turn, primary=primary and not stepwise)
    desk.fill_odds(form, desk.end_turn)


def fill_post(form: Form, desk: BattleDesk[Any], teams: list[Stand]) -> None:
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
    climb = (desk.deploy if desk.is_deploying(stand) else Move)(stand.name, level=other)
    if not desk.game.objections(climb):
        desk.action_button(form, "Go up to the battlements" if level is Level.GROUND else "Go down to the ports", climb)


def fill_moves(form: Form, desk: BattleDesk[Any], teams: list[Stand]) -> None:
    """What is left of the selected teams' move, and what they may do instead."""
    state, who, free = desk.game.state, desk.selected, [stand for stand in teams if not stand.hindrance]
    left = move_left(state, max(free or teams, key=lambda stand: stand.progress.distance), desk.double)
    form.say(left + _risks(state, teams[0]) * bool(free), "faint")
    if not free:
        return
    if climbers := [s for s in free if state.fort and s.team.arm is Arm.INFANTRY and walls_beside(state, s)]:
        if climbers[1:] and not desk.game.objections(ScaleWall(who)):
            desk.action_button(form, "Scale the wall, each that can", ScaleWall(who))
        else:
            fill_gamble(form, desk, "Scale the wall", ScaleWall(who), lambda after: climbers[0].name in after.aloft)
    with form.row():
        form.tick("At the Double", desk.double, partial(setattr, desk, "double"))
        if any(not any(digging_objections(state, stand)) for stand in teams):
            desk.action_button(form, f"Dig in, {per_cent(_passing(_skill_die(state, teams[0])))}", DigIn(who))
        if edge := state.way_out(state.side):
            desk.action_button(form, f"Run {edge}", Move(who, edge, double=desk.double), tip="Make for the escape edge")


def _skill_die(state: Walled, stand: Stand) -> Die[bool]:
    return state.rules.test("skill_test", state.platoon_of(stand).skill)


def _risks(state: Walled, stand: Stand) -> str:
    """What a drag may roll for."""
    risks = {f"bog in {each}": bog_die(state, stand, each) for each in Going if each.is_rough and bogs(state, stand)}
    if any(zone.mines for zone in state.ground.zones):
        risks["hit a mine"] = _skill_die(state, stand)
    chances = [f"{risk} {per_cent(1 - _passing(die))}" for risk, die in risks.items()]
    return f" Chance to {', '.join(chances)}." if chances else ""
