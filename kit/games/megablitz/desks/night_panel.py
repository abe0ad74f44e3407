"""The umpire's books: the Overnight phase, and lost HQs."""

from functools import partial
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.megablitz.desks.aim import Aim
from kit.games.megablitz.mustering import ReplaceHQ
from kit.games.megablitz.ordering import lost_hqs
from kit.games.megablitz.overnight import Recover, Resupply, Surrender, idle_healers, patients
from kit.games.megablitz.ratings import Role
from kit.games.megablitz.supply import reaches_rear
from kit.play.names import counted, listed

if TYPE_CHECKING:
    from kit.games.megablitz.desks.battle_desk import BattleDesk


def fill_resupply(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    depots = [stand for stand in state.on_table() if stand.role is Role.LOGISTIC]
    if state.arrears:
        form.say(f"Short tonight: {listed(f'{each.formation} ({each.stock.upper()})' for each in state.arrears)}.")
    if not depots:
        form.say("There is no logistic stand to resupply.")
        return
    empty = {ration.depot for ration in state.arrears}
    name = desk.choose_stand(
        form, "Bring to", sorted((each.name for each in depots), key=lambda name: name not in empty)
    )
    with form.row():
        log, pol = form.number("LOG", 1), form.number("POL", 0)
        form.button("Resupply", lambda: desk.do(Resupply(name, log=log, pol=pol)))
    rows = ((each.name, each.log, each.pol, "open" if reaches_rear(state, each) else "cut") for each in depots)
    form.table(rows, ("Logistic stand", "LOG", "POL", "Way back"))


def fill_shortages(form: Form, desk: "BattleDesk") -> None:
    hopeless = desk.view.may_surrender
    form.say("Stands that are Cut Off or Spent surrender if you rule that they have no prospect of resupply.")
    for formation, members in desk.known.formations.items():
        if short := [stand for stand in members if stand.on_table and stand.nights]:
            trapped = [stand.name for stand in short if stand.name in hopeless]
            form.say(f"{formation}: {counted(max(each.nights for each in short), 'night')} without supply", "strong")
            form.say(
                f"No open route for {listed(trapped)}." if trapped else "Supplies could still get through.", "faint"
            )
            who = form.choice("Who", [formation, *(stand.name for stand in short)])
            desk.action_button(form, f"{who} surrenders", Surrender(who))


def fill_recovery(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    form.say("Choose who is tended, or end the phase to tend the worst hurt.")
    for healer in idle_healers(state):
        hurt = {f"{each.name}, {each.lost} SP down": each.name for each in patients(state, healer)}
        form.say(healer.name, "strong")
        desk.action_button(form, "Tend", Recover(healer.name, hurt[form.choice("", hurt)]))


def fill_new_hq(form: Form, desk: "BattleDesk") -> None:
    form.say("A formation keeps its order until its HQ is replaced (assumed).")
    for hq in lost_hqs(desk.known):
        aim = Aim(f"Click where {hq.name} sets up.", partial(ReplaceHQ, hq.formation))
        desk.aim_button(form, f"Replace {hq.name}", aim, primary=True)
