"""The Shooting and Assault steps: attacks with their odds, and casualties entered by hand."""

from typing import Any

from kit.desk.form import Form
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.casualties import Casualty, Harm, Pin
from kit.games.flames_of_war.desks.battle_desk import BattleDesk
from kit.games.flames_of_war.desks.orders_panel import fill_endings, fill_gamble, fill_post
from kit.games.flames_of_war.desks.shading import nearest_enemies
from kit.games.flames_of_war.ratings import Arm
from kit.games.flames_of_war.shooting import Shoot
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls import views
from kit.games.flames_of_war.walls.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.walls.going import Door
from kit.games.flames_of_war.walls.state import Speciality, Walled
from kit.play.names import listed
from kit.play.objections import Illegal
from kit.play.odds import per_cent


def fill_fire(form: Form, desk: BattleDesk[Any]) -> None:
    state, teams, target = desk.game.state, desk.chosen_teams(), desk.chosen_target()
    if attacking := bool(teams) and teams[0].side is state.side:
        fill_post(form, desk, teams)
        if state.door is Door.SHUT and state.side is not state.holder:
            _door(form, desk, teams)
        _attacks(form, desk, teams, target)
    elif not target:
        deed = "fire" if state.phase is Phase.SHOOTING else "charge"
        form.say(f"Click one of your teams to {deed}, or any team to enter a loss from the real table.")
    if stand := target or next(iter(teams), None):
        form.say(f"On the real table, {stand.name} is:", "faint")
        with form.row():
            for harm in Harm if stand.team.arm is Arm.VEHICLE else [Harm.DESTROYED]:
                desk.action_button(form, harm.capitalize().split()[0], Casualty(stand.name, harm))
            desk.action_button(form, "Pinned", Pin(stand.platoon), enabled=not state.command(stand.platoon).pinned)
    fill_endings(form, desk, primary=not attacking)


def _door(form: Form, desk: BattleDesk[Any], teams: list[Stand]) -> None:
    state = desk.game.state
    if state.phase is Phase.SHOOTING:
        busters = (stand for stand in teams if state.has(stand, Speciality.BUNKER_BUSTER) and not stand.progress.fired)
        if buster := next(busters, None):
            fill_gamble(form, desk, "Shoot at the door", ShootDoor(buster.name), lambda after: after.door_broken)
    else:
        gap, name = min((state.base(stand).distance(state.plan.door), stand.name) for stand in teams)
        if state.rules.door_draws_fire and not desk.game.objections(BreakDoor(name)):
            desk.action_button(form, "Break down the door, under fire", BreakDoor(name))  # too many ways to count
        elif gap <= state.inch:
            fill_gamble(form, desk, "Break down the door", BreakDoor(name), lambda after: after.door_broken)


def _attacks(form: Form, desk: BattleDesk[Any], teams: list[Stand], target: Stand | None) -> None:
    """A button for the target, or else for each enemy platoon that can be attacked; if none can, why not."""
    state = desk.game.state
    shooting = state.phase is Phase.SHOOTING
    names = [each.platoon for each in ([target] if target else nearest_enemies(state, teams))]
    if target and shooting:
        names = names if desk.together else [target.name]
        _shelter(form, state, teams[0], target)
    who = teams[0].platoon if desk.together else teams[0].name
    attacks = {name: (Shoot if shooting else desk.assault)(who, name) for name in names}
    objections = {name: desk.game.objections(action) for name, action in attacks.items()}
    for name in (name for name in names if not objections[name]):
        desk.action_button(form, f"{'Fire at' if shooting else 'Assault'} {name}", attacks[name], primary=True)
        if shooting:
            form.say(_fire_line(desk, who, name), "faint")
        else:
            desk.fill_odds(form, attacks[name])
    if all(objections.values()):
        form.say(objections[names[0]][0].message if names else "There is no enemy on the table.", "faint")


def _shelter(form: Form, state: Walled, viewer: Stand, target: Stand) -> None:
    if (line := views.sight_line(state, viewer, target)).seen:
        held = {
            "Concealed": line.concealed,
            "in Bulletproof Cover": line.bulletproof,
            "Gone to Ground": line.concealed and views.gone_to_ground(state, target),
        }
        form.say(f"{target.name} is {listed(words for words in held if held[words]) or 'in the open'}.", "faint")


def _fire_line(desk: BattleDesk[Any], who: str, target: str) -> str:
    try:
        odds = desk.game.fire_odds(who, target)
    except Illegal as too_many:
        return too_many.objections[0].message
    kill = per_cent(odds.destroyed.chance(bool))
    return f"{float(odds.hits.mean()):.1f} hits on average; {kill} to destroy a team, {per_cent(odds.pinned)} to pin."
