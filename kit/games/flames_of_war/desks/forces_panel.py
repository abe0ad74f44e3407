"""Listing the two forces, and editing their platoons."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any
from weakref import WeakKeyDictionary

from kit.desk.form import Form
from kit.desk.uploads import fill_downloads, fill_upload
from kit.files.sheets.cells import File
from kit.games.flames_of_war.battle.mission import Stage
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.desks.battle_desk import BattleDesk
from kit.games.flames_of_war.forces.sheet import force_bytes, force_in
from kit.games.flames_of_war.forces.teams import MOST_TEAMS, Force, Platoon, Team, names_in
from kit.games.flames_of_war.games.example_raid import GARRISON, RAIDERS
from kit.games.flames_of_war.missions.forces import Rate
from kit.games.flames_of_war.rules.ratings import Arm, Base, Mobility, Motivation, Skill, Speciality, Weapon
from kit.play.checked import whole_number
from kit.play.names import unused
from kit.table.table import Side

_remarks: WeakKeyDictionary[Platoon, str] = WeakKeyDictionary()
"""What the reader said of an uploaded force, by its first platoon."""
Change = Callable[..., object]

RIFLES = Team("Rifle team", Mobility.INFANTRY)


def fill_forces(form: Form, desk: BattleDesk[Any], editable: bool = True) -> None:
    """One side's platoons. Once they are no longer `editable`, they can still be rated as specialists."""
    state, side = desk.game.state, form.toggles("side", Side)
    force = state.forces[state.player(side)]

    def muster(*platoons: Platoon) -> object:
        return desk.muster(side, replace(force, platoons=platoons))

    form.say(desk.force_heading(side), "strong")
    with form.row():
        if editable:
            fresh = Platoon(unused("New Platoon", names_in(state.forces)), (RIFLES,))
            form.button("Add a platoon", partial(muster, *force.platoons, fresh))
        editing = form.tick("Edit platoons")
    if not (editing and force.platoons):
        form.table((f"{each.name}\n{_summary(state, each)}", each.points or "") for each in state.force(side).platoons)
        if editable:
            fill_force_upload(form, force, partial(desk.muster, side))
        if force.platoons:
            fill_downloads(form, "This force", force.name, partial(force_bytes, force))
        if force.platoons in (RAIDERS.platoons, GARRISON.platoons):
            form.say("The example's points are invented. Enter your own from your army list.", "faint")
        return
    # By number, so that renaming a platoon doesn't lose it.
    index = form.toggles("platoon", range(1, len(force.platoons) + 1), len(force.platoons)) - 1
    before, platoon, after = force.platoons[:index], force.platoons[index], force.platoons[index + 1 :]
    if state.fort or Stage.SITE in state.mission.stages:
        fill_ratings(form, state, state.force(side).platoons[index], desk.do)
    if editable:
        _edit_platoon(form, platoon, lambda **changes: muster(*before, replace(platoon, **changes), *after))
        form.button(f"Remove {platoon.name}", partial(muster, *before, *after))


def fill_force_upload(form: Form, force: Force, muster: Callable[[Force], object]) -> None:
    """`muster` puts the new force in the place of this one. The reader's notes show for as long as it stays there."""

    def take(file: File) -> None:
        new, findings = force_in(file, usual=force)
        _remarks[new.platoons[0]] = findings.remarks
        muster(new)

    fill_upload(form, "Upload a force", take, "force.csv")
    if force.platoons and (remarks := _remarks.get(force.platoons[0])):
        form.say(remarks, "faint")


def setter(change: Change, name: str) -> Callable[[Any], object]:
    return lambda value: change(**{name: value})


def _sorts(platoon: Platoon) -> list[tuple[Team, int]]:
    return [(team, len(list(run))) for team, run in groupby(platoon.teams)]


def _summary(state: State, platoon: Platoon) -> str:
    teams = ", ".join(f"{count} × {team.name}" for team, count in _sorts(platoon))
    ratings = [
        f"{platoon.motivation} {platoon.skill}",
        *(what for who, what in state.specialists if who == platoon.name),
    ]
    return f"{teams}; {', '.join([*ratings, 'Independent'] if platoon.independent else ratings)}"


def _edit_platoon(form: Form, platoon: Platoon, change: Change) -> None:
    form.entry("Name", platoon.name, setter(change, "name"))
    with form.row():
        form.number("Points", platoon.points, setter(change, "points"), step=5)
        form.tick("Independent", platoon.independent, setter(change, "independent"))
    form.toggles("motivation", Motivation, platoon.motivation, setter(change, "motivation"))
    form.toggles("skill", Skill, platoon.skill, setter(change, "skill"))
    sorts = _sorts(platoon)

    def put(index: int, team: Team, count: int) -> object:
        whole_number(count, "teams", 0, MOST_TEAMS)
        changed = [*sorts[:index], (team, count), *sorts[index + 1 :]]
        return change(teams=tuple(each for sort, many in changed for each in [sort] * many))

    for index, (team, count) in enumerate(sorts):
        _edit_teams(form, team, count, partial(put, index))
    another = replace(RIFLES, name=unused(RIFLES.name, (team.name for team in platoon.teams)))
    form.button("Add another sort of team", lambda: put(len(sorts), another, 1))


def _edit_teams(form: Form, team: Team, count: int, put: Callable[[Team, int], object]) -> None:
    def change(**changes: Any) -> object:
        return put(replace(team, **changes), count)

    with form.row():
        form.number("Teams", count, partial(put, team))
        form.entry("", team.name, setter(change, "name"))
    with form.row():
        form.choice(
            "",
            Mobility,
            team.mobility,
            lambda new: change(mobility=new, armour=team.armour if new.arm is Arm.VEHICLE else None),
        )
        form.choice("Base", Base, team.footprint, setter(change, "base"))
    form.choice("Weapon", Weapon, team.armament, setter(change, "weapon"))
    if team.arm is Arm.VEHICLE:
        with form.row():
            if form.tick("Armour", team.armour is not None, lambda has: change(armour=1 if has else None)):
                form.number("Front", team.armour or 0, setter(change, "armour"))
                form.number("Top", team.top_armour, setter(change, "top_armour"))


def fill_ratings(form: Form, state: State, platoon: Platoon, do: Callable[[Rate], object]) -> None:
    def rate(speciality: Speciality, rated: bool) -> object:
        return do(Rate(platoon.name, speciality, rated=rated))

    form.say(f"{platoon.name} is rated as:")
    for speciality in Speciality:
        form.tick(speciality.title(), (platoon.name, speciality) in state.specialists, partial(rate, speciality))
