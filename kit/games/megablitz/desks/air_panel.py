"""Air missions, counter air and landings."""

from functools import partial
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.megablitz import air
from kit.games.megablitz.desks.aim import Aim
from kit.games.megablitz.ratings import Mission, Role

if TYPE_CHECKING:
    from kit.games.megablitz.desks.battle_desk import BattleDesk


def fill_missions(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    if not (ready := [stand.name for stand in air.at_base(state)]):
        form.say("There are no aircraft at base.")
        return
    form.say("Send out any aircraft that are to fly this turn.")
    aircraft = state.stand(form.choice("Aircraft", ready))
    mission = form.choice("Mission", (each for each in air.MISSIONS[aircraft.role] if each is not Mission.COUNTER_AIR))
    cargoes = [stand.name for stand in air.cargoes(state, aircraft) if mission is Mission.TRANSPORT]
    cargo = form.choice("For", cargoes) if cargoes else ""
    fly = partial(air.Fly, aircraft.name, mission, cargo=cargo)
    desk.aim_button(form, "Choose the place", Aim(f"Click where {aircraft.name} flies {mission}.", fly))
    if cargo:
        form.say(f"It will {'fly LOG to' if state.stand(cargo).at else 'land'} {cargo}.", "faint")
    if aircraft.role is Role.FIGHTER:
        form.say("Keep fighters at base to fly counter air in 3.2.", "faint")


def fill_counter_air(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    intercepts = [
        (air.Intercept(fighter.name, target.name), sortie.mission)
        for fighter in air.at_base(state)
        for sortie in air.pending(state)
        if fighter.role is Role.FIGHTER and (target := state.stand(sortie.aircraft)).side is not fighter.side
    ]
    form.say("Send fighters against the enemy's missions." if intercepts else "No fighter at base has a target.")
    for action, mission in intercepts:
        desk.action_button(form, f"{action.fighter} against {action.target} ({mission})", action)


def fill_air_combat(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    if not (due := air.dogfights(state)):
        form.say("All the counter air is settled.")
        return
    fighter, target = state.stand(due[0].aircraft), state.stand(due[0].against)
    form.say(f"{fighter.name} ({fighter.sp} SP) against {target.name} ({target.sp} SP)", "strong")
    form.say("The sheet gives no dice for this. Enter the SP that each loses.", "faint")
    ours, theirs = form.number(fighter.name, 0), form.number(target.name, 0)
    result = partial(
        air.AirCombat, fighter_losses=ours, target_losses=theirs, driven_off=form.tick(f"{target.name} turns back")
    )
    form.button("Enter the air combat", lambda: desk.do(result(fighter.name)), primary=True)


def fill_landings(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    if not (due := air.pending(state, Mission.TRANSPORT)):
        form.say("All the landings are made.")
        return
    aircraft, cargo = state.stand(due[0].aircraft).name, state.stand(due[0].cargo)
    form.say(f"{aircraft}, with {'LOG for ' * bool(cargo.at)}{cargo.name}", "strong")
    land = partial(air.Land, aircraft, losses=form.number("LOG lost" if cargo.at else "SP lost", 0))
    with form.row():
        form.button("Land on the marker", lambda: desk.do(land()), primary=True)
        if not cargo.at:
            desk.aim_button(form, "Scatter", Aim(f"Click where {cargo.name} comes down.", land))


def fill_strikes(form: Form, desk: "BattleDesk") -> None:
    """The first bombing or interdiction mission that has something to hit."""
    state = desk.known
    if strikes := air.strikes(state):
        sortie = strikes[0][0]
        targets = [enemy.name for each, enemy in strikes if each == sortie]
        aircraft = state.stand(sortie.aircraft)
        form.say(f"{aircraft.name} ({aircraft.sp} SP): {sortie.mission}", "strong")
        target, losses = form.choice("Target", targets), form.number("SP lost", 0)
        form.button("Enter the strike", lambda: desk.do(air.Strike(aircraft.name, target, losses=losses)), primary=True)
