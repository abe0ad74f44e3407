"""Editing one platoon's ratings and teams."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from kit.desk.form import Form
from kit.games.flames_of_war.forces import MOST_TEAMS, Platoon, Team
from kit.games.flames_of_war.ratings import Arm, Base, Mobility, Motivation, Skill, Weapon
from kit.games.flames_of_war.walls.specialists import Rate
from kit.games.flames_of_war.walls.state import Speciality, Walled
from kit.play.checked import whole_number
from kit.play.names import unused

Change = Callable[..., object]

RIFLES = Team("Rifle team", Mobility.INFANTRY)


def setter(change: Change, name: str) -> Callable[[Any], object]:
    return lambda value: change(**{name: value})


def _sorts(platoon: Platoon) -> list[tuple[Team, int]]:
    return [(team, len(list(run))) for team, run in groupby(platoon.teams)]


def summary(platoon: Platoon) -> str:
    teams = ", ".join(f"{count} × {team.name}" for team, count in _sorts(platoon))
    return f"{teams}; {platoon.motivation} {platoon.skill}{', Independent' * platoon.independent}"


def edit_platoon(form: Form, platoon: Platoon, change: Change) -> None:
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


def fill_ratings(form: Form, state: Walled, platoon: Platoon, do: Callable[[Rate], object]) -> None:
    def rate(speciality: Speciality, rated: bool) -> object:
        return do(Rate(platoon.name, speciality, rated=rated))

    form.say(f"{platoon.name} is rated as:")
    for speciality in Speciality:
        form.tick(speciality.title(), (platoon.name, speciality) in state.specialists, partial(rate, speciality))
