"""The one force editor: platoons, their teams and their stat lines, with an arsenal that is kept between games."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from kit.desk.form import Fields, Form, Put
from kit.desk.uploads import fill_downloads, fill_upload
from kit.files.disk import saves_folder
from kit.files.sheets.cells import File
from kit.games.flames_of_war.forces.sheet import force_bytes, force_in, name_after, read_arsenal, write_arsenal
from kit.games.flames_of_war.forces.teams import MOST_TEAMS, Force, Platoon, Team, card_lines, names_in
from kit.games.flames_of_war.forces.weapons import STOCK_WEAPONS, Weapon, under, usual_type
from kit.games.flames_of_war.games.examples import FORCES
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.rules.ratings import Arm, Base, Mobility, Motivation, Rank, Skill, WeaponType
from kit.play.checked import whole_number
from kit.play.names import unused
from kit.play.objections import BadFile

RIFLES = Team("Rifle team", Mobility.INFANTRY)
INCHES = '{:g}"'.format
AN_ARMY = "an army from the calculator…"

Mustering = Callable[[Force], object]


def own_arsenal() -> dict[str, Weapon]:
    return read_arsenal(_arsenal_file()) if _arsenal_file().exists() else {}


def _arsenal_file() -> Path:
    return saves_folder() / "arsenal.csv"


def own_armies() -> dict[str, Force]:
    """The armies that the shooting calculator has kept, by name, the latest first."""
    armies: dict[str, Force] = {}
    written = {path: path.stat().st_mtime_ns for path in saves_folder().glob("calculator *.csv")}
    for path in sorted(written, key=written.__getitem__, reverse=True):
        with suppress(BadFile):
            army = _army_in(path.name, path.read_bytes())
            armies[unused(army.name, armies)] = army
    return armies


@lru_cache(maxsize=64)
def _army_in(name: str, content: bytes) -> Force:
    return force_in(File(content, name))[0]


def _summary(platoon: Platoon) -> str:
    teams = ", ".join(f"{count} × {team.name}" for team, count in platoon.sorts)
    return f"{teams}; {platoon.motivation} {platoon.skill}{', Independent' if platoon.independent else ''}"


class ForceEditor:
    """It remembers by number which platoon, sort of team and weapon are open, so that renaming one doesn't lose it."""

    def __init__(self) -> None:
        self.editing, self.page = False, "platoon"
        self._open = {"Platoon": 0, "Team": 0, "Edit": 0}
        self._remarks: tuple[Force, str] | None = None  # what the reader said of an uploaded force

    def fill(
        self,
        form: Form,
        force: Force,
        rules: HouseRules,
        muster: Mustering | None,
        more: Callable[[int], None] | None = None,
    ) -> None:
        """`muster` takes the changed force, and with none it can only be read. `more` adds to a platoon's page."""

        def add(platoon: Platoon, name: str) -> None:
            if muster:
                named = replace(platoon, name=unused(name, names_in([force])))
                self.editing, self._open["Platoon"] = True, len(force.platoons)
                muster(replace(force, platoons=(*force.platoons, named)))

        with form.row():
            if muster:
                form.button("Add a platoon", partial(add, Platoon("New", (RIFLES,)), "New Platoon"))
            form.tick("Edit platoons" if muster else "Show cards", self.editing, partial(setattr, self, "editing"))
        if not (self.editing and force.platoons):
            form.table((f"{each.name}\n{_summary(each)}", each.points or "") for each in force.platoons)
            if muster:
                with form.row():
                    form.entry("Force", force.name, lambda name: muster(replace(force, name=name)))
                    form.button("Empty it", lambda: muster(replace(force, platoons=())), enabled=bool(force.platoons))
                self.fill_upload(form, force, muster)
            if force.platoons:
                fill_downloads(form, "This force", force.name, partial(force_bytes, force))
            return
        number = self._pick(form, "Platoon", [each.name for each in force.platoons])
        platoon = force.platoons[number]

        def put(*platoons: Platoon) -> object:
            others = force.platoons[:number], force.platoons[number + 1 :]
            return muster and muster(replace(force, platoons=(*others[0], *platoons, *others[1])))

        if muster:
            fields = Fields(form, platoon, put)
            form.toggles("page", ["platoon", "teams", "weapons"], self.page, partial(setattr, self, "page"))
            if self.page != "platoon":
                self._fill_teams(form, force, platoon, rules, fields.setter("teams"))
                return
            _fill_platoon(form, fields)
            with form.row():
                form.button("Copy", partial(add, platoon, f"{platoon.name[:70]} copy"))
                form.button(f"Remove {platoon.name}", put)
        if more:
            more(number)
        form.table(
            [f"{count} × {team.name}\n{'. '.join(card_lines(team, rules, INCHES))}"] for team, count in platoon.sorts
        )

    def fill_upload(self, form: Form, force: Force, muster: Mustering) -> None:
        """The ways to bring a whole force: from the calculator, or from a sheet.

        A nameless sheet keeps any name that the player gave. The reader's notes show until the force changes.
        """

        def take(file: File) -> None:
            is_example = force.name in (each.name for each in FORCES)
            usual = replace(force, name=name_after(file.name)) if is_example else force
            new, problems = force_in(file, usual=usual, arsenal=own_arsenal().values())
            self._remarks = new, problems.remarks
            muster(new)

        if armies := {name: each for name, each in own_armies().items() if replace(each, type=force.type) != force}:
            form.choice("Use", [AN_ARMY, *armies], AN_ARMY, lambda name: muster(armies[name]))
        fill_upload(form, "Upload a force", take, "force.csv")
        if self._remarks and self._remarks[1] and self._remarks[0].platoons == force.platoons:
            form.say(self._remarks[1], "faint")

    def _pick(self, form: Form, label: str, names: list[str]) -> int:
        """Which of some things is open. Any that share a name are told apart by number."""
        shown = names if len(set(names)) == len(names) else [f"{n}. {name}" for n, name in enumerate(names, 1)]
        number = min(self._open[label], len(names) - 1)
        if names[1:] or label == "Platoon":
            form.choice(label, shown, shown[number], lambda name: self._open.update({label: shown.index(name)}))
        return number

    def _fill_teams(self, form: Form, force: Force, platoon: Platoon, rules: HouseRules, put_teams: Put) -> None:
        sorts = platoon.sorts
        number = self._pick(form, "Team", [f"{count} × {team.name}" for team, count in sorts])
        team, count = sorts[number]

        def put(new: Team, many: int, at: int = number) -> object:
            whole_number(many, "teams", 0, MOST_TEAMS)
            self._open["Team"] = at
            sorts_now = [*sorts[:at], (new, many), *sorts[at + 1 :]]
            return put_teams(tuple(each for sort, n in sorts_now for each in [sort] * n))

        fields = Fields(form, team, lambda new: put(new, count))
        if self.page == "weapons":
            self._fill_weapons(form, force, team, rules, fields.setter("weapons"))
            return
        with form.row():
            form.number("Teams", count, partial(put, team))
            fields.entry("", "name")
        _fill_team(form, team, fields)
        another = replace(RIFLES, name=unused(RIFLES.name, (each.name for each in platoon.teams)))
        form.button("Add another sort of team", partial(put, another, 1, len(sorts)))

    def _fill_weapons(self, form: Form, force: Force, team: Team, rules: HouseRules, arm: Put) -> None:
        kept = own_arsenal()
        used = (weapon for each in force.platoons for sort in each.teams for weapon in sort.weapons)
        known = {weapon.name: weapon for weapon in (*STOCK_WEAPONS.values(), *used, *kept.values())}

        def add(name: str) -> object:
            self._open["Edit"] = len(team.weapons)
            fresh = replace(STOCK_WEAPONS["gun"], name=unused("New weapon", known))
            return arm((*team.weapons, known.get(name, fresh)))

        form.choice("Add", ["a weapon…", "a new stat line", *known], "a weapon…", add)
        if not team.weapons:
            form.say(f"{team.name} is unarmed.", "faint")
            return
        number = self._pick(form, "Edit", [each.name for each in team.weapons])
        weapon = under(rules, team.weapons[number])

        def put(*weapons: Weapon) -> object:
            return arm((*team.weapons[:number], *weapons, *team.weapons[number + 1 :]))

        _fill_stat_line(form, weapon, Fields(form, weapon, put, _restated))
        with form.row():
            form.button("Take it off", put)
            keep = partial(write_arsenal, (kept | {weapon.name: weapon}).values(), _arsenal_file())
            is_kept = kept.get(weapon.name) == weapon
            form.button("In my arsenal" if is_kept else "Keep in my arsenal", keep, enabled=not is_kept)


def _fill_platoon(form: Form, fields: Fields) -> None:
    fields.entry("Name", "name")
    with form.row():
        fields.number("Points", "points", step=5)
        fields.tick("Independent", "independent")
    fields.toggles("motivation", Motivation)
    fields.toggles("skill", Skill)


def _fill_team(form: Form, team: Team, fields: Fields) -> None:
    unarmoured = {"armour": None, "side_armour": None, "top_armour": 0}

    def moving_as(mobility: Mobility) -> object:
        only_a_vehicles = unarmoured | {"carries": 0, "tows": False, "portee": False}
        was_usual, usual = (Team(team.name, each).weapons for each in (team.mobility, mobility))
        weapons = usual if team.weapons == was_usual else team.weapons  # or a new tank would keep a rifle
        return fields.change(
            mobility=mobility, weapons=weapons, **{} if mobility.arm is Arm.VEHICLE else only_a_vehicles
        )

    form.choice("Mobility", Mobility, team.mobility, moving_as)
    form.choice("Base", Base, team.footprint, fields.setter("base"))
    fields.choice("Rank", "rank", Rank, "none")
    with form.row():
        fields.tick("Recce", "recce")
        fields.tick("Gun shield", "shield")
        if team.arm is Arm.VEHICLE:
            fields.tick("Portee", "portee")
    if team.arm is not Arm.VEHICLE:
        return
    with form.row():
        fields.number("Carries", "carries")
        fields.tick("Tows", "tows")
        armoured = team.armour is not None
        form.tick("Armour", armoured, lambda has: fields.change(armour=1) if has else fields.change(**unarmoured))
    if armoured:
        with form.row():
            fields.number("Front", "armour")
            form.number("Side", team.armour_from(front=False) or 0, fields.setter("side_armour"))
            fields.number("Top", "top_armour")


def _restated(weapon: Weapon, **changes: Any) -> Weapon:
    """A type that only followed from the figures goes on following from them."""
    new = asdict(weapon) | changes
    if "type" not in changes and weapon.type is usual_type(weapon.range, weapon.rof, weapon.anti_tank):
        del new["type"]
    return Weapon(**new)


def _fill_stat_line(form: Form, weapon: Weapon, fields: Fields) -> None:
    fields.entry("Name", "name")
    with form.row():
        form.number('Range "', float(weapon.range), fields.setter("range"))
        fields.number("ROF", "rof")
    with form.row():
        fields.number("Anti-tank", "anti_tank")
        fields.number("Firepower", "firepower")
    form.choice("Type", WeaponType, weapon.type, lambda sort: fields.change(type=sort, rof=weapon.rof or 1))
