"""The Shooting and Assault steps: fire with its odds, and casualties entered by hand."""

from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.flames_of_war.assault import Assault
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.casualties import Casualty, Harm, Pin
from kit.games.flames_of_war.chart.desks.odds_lines import fill_odds, fire_line
from kit.games.flames_of_war.chart.plans.tactics import gap, platoons
from kit.games.flames_of_war.ratings import Arm
from kit.games.flames_of_war.shooting import Shoot
from kit.games.flames_of_war.troops import Stand

if TYPE_CHECKING:
    from kit.games.flames_of_war.chart.desks.raid_desk import RaidDesk


def fill_fire(form: Form, desk: "RaidDesk", teams: list[Stand]) -> None:
    state = desk.game.state
    if not teams:
        deed = "fire" if state.phase is Phase.SHOOTING else "charge"
        form.say(f"Click one of your teams to {deed}, or any team to enter a loss from the real table.")
        return
    if teams[0].side is state.side:
        _targets(form, desk, teams[0].platoon if desk.together else teams[0].name)
    stand = teams[0]
    form.say(f"On the real table, {stand.name} is:", "faint")
    with form.row():
        for harm in Harm if stand.team.arm is Arm.VEHICLE else [Harm.DESTROYED]:
            desk.action_button(form, harm.capitalize().split()[0], Casualty(stand.name, harm))
        desk.action_button(form, "Pinned", Pin(stand.platoon), enabled=not state.command(stand.platoon).pinned)


def _targets(form: Form, desk: "RaidDesk", who: str) -> None:
    """A button for each enemy that can be attacked or, if none can, why the nearest can't."""
    state, enemies = desk.game.state, platoons(desk.game.state, enemy=True)
    form.say(who, "strong")
    attack = Shoot if state.phase is Phase.SHOOTING else Assault
    attacks = [attack(who, name) for name in sorted(enemies, key=lambda name: gap(state.teams(who), enemies[name]))]
    objections = [desk.game.objections(each) for each in attacks]
    for action in (each for each, objected in zip(attacks, objections, strict=True) if not objected):
        if isinstance(action, Shoot):
            desk.action_button(form, f"Fire at {action.target}", action, primary=True)
            form.say(fire_line(action, state), "faint")
        else:
            desk.action_button(form, f"Assault {action.target}", action, primary=True)
            fill_odds(form, desk.game, action)
    if all(objections):
        form.say(objections[0][0].message if objections else "There is no enemy on the table.", "faint")
