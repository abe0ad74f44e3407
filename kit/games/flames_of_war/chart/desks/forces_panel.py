"""Listing the two forces."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kit.desk.form import Form
from kit.games.flames_of_war.chart.planning import Muster, points_allowed
from kit.games.flames_of_war.chart.sample import GARRISON, RAIDERS
from kit.games.flames_of_war.chart.state import State
from kit.games.flames_of_war.desks.force_buttons import fill_force_downloads, fill_force_upload
from kit.games.flames_of_war.desks.platoon_editor import RIFLES, Change, edit_platoon, setter, summary
from kit.games.flames_of_war.forces import Force, ForceType, Platoon, names_in
from kit.games.flames_of_war.ratings import Side
from kit.play.names import unused

Do = Callable[[Muster], object]


def _muster(state: State, old: Force, do: Do, new: Force) -> object:
    return do(Muster(1 if old is state.forces[0] else 2, new))


def _mustering(state: State, force: Force, do: Do) -> Change:
    return lambda **changes: _muster(state, force, do, replace(force, **changes))


def fill_types(form: Form, state: State, do: Do) -> None:
    for number, force in enumerate(state.forces, 1):
        change = _mustering(state, force, do)
        form.entry(f"Player {number}", force.name, setter(change, "name"))
        form.toggles("type", ForceType, force.type, setter(change, "type"))
        fill_force_upload(form, force, partial(_muster, state, force, do))


def fill_forces(form: Form, state: State, do: Do) -> None:
    side = form.toggles("side", Side)
    force = state.force(side)
    change = _mustering(state, force, do)
    form.say(f"{force.name}: {force.points} of {points_allowed(state, side)} points", "strong")
    fresh = Platoon(unused("New Platoon", names_in(state.forces)), (RIFLES,))
    with form.row():
        form.button("Add a platoon", lambda: change(platoons=(*force.platoons, fresh)))
        editing = form.tick("Edit platoons")
    form.table((f"{each.name}\n{summary(each)}", each.points) for each in force.platoons if not editing)
    if not (editing and force.platoons):
        # Its type has already decided who attacks, so that stays.
        fill_force_upload(form, force, lambda new: change(name=new.name, platoons=new.platoons))
        fill_force_downloads(form, force)
        if force.platoons in (RAIDERS.platoons, GARRISON.platoons):
            form.say("The example's points are invented. Enter your own from your army list.", "faint")
        return
    # By number, so that renaming a platoon doesn't lose it.
    index = form.toggles("platoon", range(1, len(force.platoons) + 1), len(force.platoons)) - 1

    def put(*platoons: Platoon) -> object:
        return change(platoons=(*force.platoons[:index], *platoons, *force.platoons[index + 1 :]))

    platoon = force.platoons[index]
    edit_platoon(form, platoon, lambda **changes: put(replace(platoon, **changes)))
    form.button(f"Remove {platoon.name}", put)
