"""Listing the two forces."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from kit.desk.form import Form
from kit.games.flames_of_war.chart.planning import Muster, points_allowed
from kit.games.flames_of_war.chart.state import State
from kit.games.flames_of_war.forces import MOST_TEAMS, Force, ForceType, Platoon, Team
from kit.games.flames_of_war.ratings import Arm, Base, Mobility, Motivation, Side, Skill, Weapon
from kit.play.checked import whole_number
from kit.play.names import unused

Do = Callable[[Muster], object]
Change = Callable[..., object]

RIFLES = Team("Rifle team", Mobility.INFANTRY)


def _setter(change: Change, name: str) -> Callable[[Any], object]:
    return lambda value: change(**{name: value})


def _mustering(state: State, force: Force, do: Do) -> Change:
    return lambda **changes: do(Muster(1 if force is state.forces[0] else 2, replace(force, **changes)))


def fill_types(form: Form, state: State, do: Do) -> None:
    for number, force in enumerate(state.forces, 1):
        change = _mustering(state, force, do)
        form.entry(f"Player {number}", force.name, _setter(change, "name"))
        form.toggles("type", ForceType, force.type, _setter(change, "type"))


def fill_forces(form: Form, state: State, do: Do) -> None:
    side = form.toggles("side", Side)
    force = state.force(side)
    change = _mustering(state, force, do)
    form.say(f"{force.name}: {force.points} of {points_allowed(state, side)} points", "strong")
    taken = [name for each in state.forces for platoon in each.platoons for name in platoon.names]
    fresh = Platoon(unused("New Platoon", taken), (RIFLES,))
    with form.row():
        form.button("Add a platoon", lambda: change(platoons=(*force.platoons, fresh)))
        editing = form.tick("Edit platoons")
    form.table((f"{each.name}\n{_summary(each)}", each.points) for each in force.platoons if not editing)
    if not (editing and force.platoons):
        form.say("The example's points are invented. Enter your own from your army list.", "faint")
        return
    # By number, so that renaming a platoon doesn't lose it.
    index = form.toggles("platoon", range(1, len(force.platoons) + 1), len(force.platoons)) - 1

    def put(*platoons: Platoon) -> object:
        return change(platoons=(*force.platoons[:index], *platoons, *force.platoons[index + 1 :]))

    platoon = force.platoons[index]
    _edit_platoon(form, platoon, lambda **changes: put(replace(platoon, **changes)))
    form.button(f"Remove {platoon.name}", put)


def _sorts(platoon: Platoon) -> list[tuple[Team, int]]:
    return [(team, len(list(run))) for team, run in groupby(platoon.teams)]


def _summary(platoon: Platoon) -> str:
    teams = ", ".join(f"{count} × {team.name}" for team, count in _sorts(platoon))
    return f"{teams}; {platoon.motivation} {platoon.skill}{', Independent' * platoon.independent}"


def _edit_platoon(form: Form, platoon: Platoon, change: Change) -> None:
    form.entry("Name", platoon.name, _setter(change, "name"))
    with form.row():
        form.number("Points", platoon.points, _setter(change, "points"), step=5)
        form.tick("Independent", platoon.independent, _setter(change, "independent"))
    form.toggles("motivation", Motivation, platoon.motivation, _setter(change, "motivation"))
    form.toggles("skill", Skill, platoon.skill, _setter(change, "skill"))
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
        form.entry("", team.name, _setter(change, "name"))
    with form.row():
        form.choice("", Mobility, team.mobility, lambda mobility: put(Team(team.name, mobility), count))
        form.choice("Base", Base, team.footprint, _setter(change, "base"))
    form.choice("Weapon", Weapon, team.armament, _setter(change, "weapon"))
    if team.arm is Arm.VEHICLE:
        with form.row():
            if form.tick("Armour", team.armour is not None, lambda has: change(armour=1 if has else None)):
                form.number("Front", team.armour or 0, _setter(change, "armour"))
                form.number("Top", team.top_armour, _setter(change, "top_armour"))
