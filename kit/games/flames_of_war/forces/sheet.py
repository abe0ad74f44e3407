"""A force as a sheet: a row for each sort of team, with stat lines as unit cards write them; and an arsenal."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import PurePath
from typing import Any

from kit.files.disk import FilePath, file_name, write_bytes
from kit.files.problems import Problems, Unclear
from kit.files.quantities import plain, quantity
from kit.files.sheets.cells import Source, fetched, grids_of
from kit.files.sheets.columns import NOTHING, Column, Context, as_typed, count, switch, title, whole, word
from kit.files.sheets.reading import Row, Sheet, read_sheet
from kit.files.sheets.writing import records, sheet_bytes
from kit.games.flames_of_war.forces.teams import MOST_PLATOONS, MOST_TEAMS, Force, ForceType, Platoon, Team
from kit.games.flames_of_war.forces.weapons import STOCK_WEAPONS, UNARMED, Weapon, house_rule_for
from kit.games.flames_of_war.rules.house_rules import inch
from kit.games.flames_of_war.rules.ratings import ON_UNIT_CARDS, Base, Mobility, Motivation, Rank, Skill, WeaponType
from kit.play.checked import instance
from kit.play.names import choose, fold, listed
from kit.play.objections import BadFile, impossible
from kit.table.units import Unit

ARSENAL = "arsenal"
NO_WEAPON = (UNARMED, "none", "-")
STOCK_NAMES = {fold(name): name for name in STOCK_WEAPONS} | {"hmg": "heavy mg", "rifle mg": "rifle/mg"}
FLAGS = ("tows", "shield", "portee", "recce")
SPECIAL_WORDS = {word: word for word in (*FLAGS, *Rank)} | {
    "gun shield": "shield",
    "command team": "command",
    "tow": "tows",
}


def _range(cell: str | float, context: Context) -> float | None:
    """The rules' inches, from 24, 24", 60cm or 24"/60cm."""
    halves = re.split(r"(?<=[^\d\s])\s*[/(]", as_typed(cell).rstrip(")"), maxsplit=1)
    if plain(halves[0]) in NOTHING:
        return None
    inches = []
    for number, unit in (quantity(half.strip(), context.mark) for half in halves):
        if (unit := unit or context.stated or "in") not in ("in", "cm") or not 0 <= number <= 1000 * inch(Unit(unit)):
            raise Unclear('Type a range of up to 1,000 inches, such as 24, 24", 60cm or 24"/60cm.')
        inches.append(number / inch(Unit(unit)))
    if max(inches) - min(inches) > 0.5:
        raise Unclear('Its two figures differ, at 2.5 cm to the inch. Type one such as 24"/60cm.')
    return inches[0]


def _rate(cell: str | float, context: Context) -> int:
    """A dash is what a card gives a weapon that only bombards."""
    return 0 if plain(as_typed(cell)) in (*NOTHING, "bombardment") else int(whole(0, 12)(cell, context))


def _score(cell: str | float, context: Context) -> int | None:
    typed = plain(as_typed(cell)).removesuffix("+").strip()
    if typed not in (*NOTHING, *"1234567", "auto"):
        raise Unclear("Type a score from 1 to 7, such as 4+.")
    return None if typed in NOTHING else 1 if typed == "auto" else int(typed)


def _armour(cell: str | float, context: Context) -> dict[str, int | None] | None:
    """The front, or front/side/top."""
    if re.fullmatch(r"\d+/\d+/\d{4}", as_typed(cell)):
        raise Unclear("A spreadsheet program has taken it for a date. Type it with an apostrophe first, as '3/2/1.")
    figures = [whole(0, 30)(part.strip(), context) for part in as_typed(cell).split("/")]
    if len(figures) not in (1, 3):
        raise Unclear("Type the front armour, or front, side and top as 3/2/1.")
    return None if figures[0] is None else dict(zip(("armour", "side_armour", "top_armour"), figures, strict=False))


def _special(cell: str | float, _: Context) -> dict[str, object]:
    typed = (part.strip() for part in re.split("[,;.]", as_typed(cell)))
    words = [
        SPECIAL_WORDS[choose(each, SPECIAL_WORDS, "special rule")]
        for each in typed
        if each and plain(each) not in NOTHING
    ]
    return dict((word, True) if word in FLAGS else ("rank", word) for word in words)


WEAPON_COLUMNS = (
    Column("weapon", title, also=("weapon name", "armament")),
    Column("range", _range),
    Column("rof", _rate, also=("rate of fire",)),
    Column("anti-tank", whole(0, 30), also=("anti tank", "at", "a/t")),
    Column("firepower", _score, also=("fp",)),
    Column("weapon type", word(WeaponType, {"hmg": WeaponType.HEAVY_MG, "mortar": WeaponType.BOMBARDMENT})),
)
STATS = ("range", "rof", "anti-tank", "firepower")
COLUMNS = (
    Column("force", title, also=("force name", "company")),
    Column("force type", word(ForceType)),
    Column("platoon", title, also=("platoon name", "unit"), needed=True, carried=True),
    Column("points", whole(0, 100_000), also=("pts", "cost")),
    Column("motivation", word(Motivation)),
    Column("skill", word(Skill), also=("training",)),
    Column("independent", switch),
    count(1, MOST_TEAMS, "teams"),
    Column("team", title, also=("team name", "name")),
    Column("mobility", word(Mobility, ON_UNIT_CARDS)),
    Column("base", word(Base)),
    Column("armour", _armour, also=("armor", "front armour", "front armor", "front")),
    Column("side armour", whole(0, 30), also=("side armor", "side")),
    Column("top armour", whole(0, 30), also=("top armor", "top")),
    Column("carries", whole(0, 20), also=("passengers", "seats")),
    Column("special", _special, also=("special rules",)),
    *WEAPON_COLUMNS,
)
TEAM_COLUMNS = ("count", "team", "mobility", "base", "armour", "side armour", "top armour", "carries", "special")


def read_arsenal(path: Source) -> dict[str, Weapon]:
    """The weapons in a sheet with a row for each, by name."""
    weapons, problems = _arsenal_in(fetched(path), None)
    problems.warn()
    return {weapon.name: weapon for weapon in weapons}


def write_arsenal(weapons: Iterable[Weapon], path: FilePath) -> None:
    """Write some weapons to a .csv or .xlsx file."""
    rows = [{"weapon": weapon.name} | _stats(instance(weapon, Weapon, "each weapon")) for weapon in weapons]
    write_bytes(path, sheet_bytes(records(rows, {column.name: column.name for column in WEAPON_COLUMNS}), path))


def read_force(path: Source, *, sheet: str | None = None, arsenal: Iterable[Weapon] = ()) -> Force:
    """The force in a CSV or xlsx file or a DataFrame. `sheet` names one of several worksheets.

    A team may name a weapon of the `arsenal`, or of a worksheet called Arsenal, without giving its figures.
    """
    force, problems = force_in(path, sheet, arsenal=arsenal)
    problems.warn()
    return force


def write_force(force: Force, path: FilePath) -> None:
    """Write a force to a .csv or .xlsx file."""
    write_bytes(path, force_bytes(force, path))


def name_after(file: str) -> str:
    """What a force is called for want of any name but its file's."""
    return file_name(PurePath(file).stem or "Force")


def force_in(
    source: Source, worksheet: str | None = None, usual: Force | None = None, arsenal: Iterable[Weapon] = ()
) -> tuple[Force, Problems]:
    """A force that gives no name or type has those of the `usual` one, or else is named after its file."""
    file = fetched(source)
    sheet = read_sheet(file, "force", COLUMNS, Unit.INCH, worksheet)
    sheet.require(column for column in COLUMNS if column.name == "mobility")
    known = {fold(weapon.name): weapon for weapon in (arsenal.values() if isinstance(arsenal, Mapping) else arsenal)}
    if sheet.header.grid.worksheet and any(fold(grid.worksheet) == ARSENAL for grid in grids_of(file)):
        weapons, problems = _arsenal_in(file, ARSENAL)
        known |= {fold(weapon.name): weapon for weapon in weapons}
        sheet.problems.notes += problems.notes
    lines = {row.number: weapon for row in sheet.rows if (weapon := _stat_line(sheet, row))}
    known |= {fold(weapon.name): weapon for weapon in reversed(lines.values())}
    spoilt = {fold(row["weapon"] or "") for row in sheet.rows if not row.sound}  # each is reported once, where it is

    def weapon_in(row: Row) -> Weapon | str | None:
        return lines.get(row.number) or (None if fold(row["weapon"] or "") in spoilt else _named(row, known))

    groups, problems = sheet.grouped("platoon"), sheet.problems
    if len(groups) > MOST_PLATOONS:
        raise BadFile(f"{problems.name}: it has {len(groups)} platoons; the limit is {MOST_PLATOONS}. Leave some out.")
    usual = usual or Force(name_after(sheet.file))
    own = sheet.agreed(sheet.rows, "the force, and a sheet holds one", "force", "force type")
    force = Force(own.get("force", usual.name), (), own.get("force_type", usual.type))
    for rows in groups:
        with problems.checking(rows[0].number, rows[0].place("platoon")):
            if platoon := _platoon(sheet, rows, weapon_in):
                force = Force(force.name, (*force.platoons, platoon), force.type)
    problems.raise_faults()
    if repeated := [rows[0]["platoon"] for rows in groups if sum(bool(row["points"]) for row in rows) > 1]:
        problems.notes.append(f"Points are a whole platoon's, so they count once for {listed(repeated)}.")
    free = [rows[0]["platoon"] for rows in groups if all(row["points"] is None for row in rows)]
    if free and force.points:
        problems.notes.append(f"No points are given for {listed(free)}, so they count as 0.")
    return force, problems


def _arsenal_in(source: Source, worksheet: str | None) -> tuple[list[Weapon], Problems]:
    sheet = read_sheet(
        source, ARSENAL, (replace(WEAPON_COLUMNS[0], also=("name",)), *WEAPON_COLUMNS[1:]), Unit.INCH, worksheet
    )
    for row in sheet.rows:
        row.require("weapon", "range")
    for first, *others in sheet.grouped("weapon"):
        for row in others:
            row.fault("weapon", f"Row {first.number} has that name too. Rename one.")
    weapons = [weapon for row in sheet.rows if (weapon := _stat_line(sheet, row))]
    sheet.problems.raise_faults()
    return weapons, sheet.problems


def _stat_line(sheet: Sheet, row: Row) -> Weapon | None:
    """The weapon whose figures a row gives, if it gives any. With no name of its own, it has its team's."""
    if not any(row[column] for column in (*STATS, "weapon type")):
        return None
    row.require(*STATS, mend="A stat line needs range, ROF, Anti-tank and Firepower.")
    with sheet.problems.checking(row.number, row.place("rof")):
        if row.sound:
            name = row["weapon"] or row["team"] or "Weapon"
            return Weapon(name, row["range"], row["rof"], row["anti-tank"], row["firepower"], **_type_in(row))
    return None


def _type_in(row: Row) -> dict[str, Any]:
    return {"type": row["weapon type"]} if row["weapon type"] else {}


def _named(row: Row, known: Mapping[str, Weapon]) -> Weapon | str | None:
    """The weapon that a row only names: a stock one, or one whose figures are given elsewhere."""
    if (name := row["weapon"]) is None or not row.sound:
        return None
    if fold(name) in NO_WEAPON or plain(name) in NOTHING:
        return UNARMED
    if name in STOCK_WEAPONS:
        return STOCK_WEAPONS[name]
    if found := known.get(fold(name)) or STOCK_NAMES.get(fold(name)):
        return found
    near = get_close_matches(fold(name), [*known, *STOCK_WEAPONS], 1)
    mend = f"Did you mean {near[0]!r}?" if near else f"The stock ones are {listed(STOCK_WEAPONS)}."
    row.fault(
        "weapon", f"It has no figures. Give its range, ROF, Anti-tank and Firepower, here or in an arsenal. {mend}"
    )
    return None


def _team(row: Row, weapons: list[Weapon | str]) -> Team:
    details = row.given("mobility", "base", "side armour", "top armour", "carries")
    for key, figure in (row["armour"] or {}).items():
        if figure is not None and details.setdefault(key, figure) != figure:
            raise impossible("Forces", f"Its {key.replace('_', ' ')} is also given as {details[key]}. Give it once.")
    armed: dict[str, Any] = {"weapons": weapons} if weapons else {}
    return Team(row["team"] or row["mobility"].capitalize(), **details, **(row["special"] or {}), **armed)


def _platoon(sheet: Sheet, rows: list[Row], weapon_in: Callable[[Row], Weapon | str | None]) -> Platoon | None:
    name = rows[0]["platoon"]
    ratings = sheet.agreed(rows, f"the whole of {name}", "points", "motivation", "skill", "independent")
    sorts: list[tuple[Row, list[Weapon | str]]] = []
    for row in rows:
        # A row with nothing but a weapon gives the team above one more.
        if (
            not sorts
            or any(row.cells.get(column, "") != "" for column in TEAM_COLUMNS)
            or not row.cells.get("weapon", row["range"])
        ):
            row.require("mobility")
            sorts.append((row, []))
        if weapon := weapon_in(row):
            sorts[-1][1].append(weapon)
    teams: list[Team] = []
    for row, weapons in (sort for sort in sorts if sort[0].sound):
        with sheet.problems.checking(row.number, row.place("armour" if row["armour"] else "")):
            teams += [_team(row, weapons)] * (row["count"] or 1)
    if len(teams) > MOST_TEAMS:
        raise impossible("Forces", f"It has {len(teams)} teams, and the limit is {MOST_TEAMS}. Split it in two.")
    return Platoon(name, tuple(teams), **ratings) if teams else None


def force_bytes(force: Force, path: FilePath) -> bytes:
    """The content of a file of this name."""
    if not instance(force, Force, "the force").platoons:
        raise impossible("Forces", f"{force.name} has no platoons to write. Add one first.")
    rows: list[dict[str, object]] = []
    for platoon in force.platoons:
        first = len(rows)
        for team, many in platoon.sorts:
            weapons = [_weapon_cells(each) for each in team.weapons] or [{"weapon": UNARMED}]
            weapons[0] |= {"count": many} | _team_cells(team)
            rows += [{"platoon": platoon.name} | each for each in weapons]
        rows[first] |= {"points": platoon.points, "motivation": platoon.motivation, "skill": platoon.skill}
        rows[first]["independent"] = "yes" if platoon.independent else None
    rows[0] |= {"force": force.name, "force type": force.type}
    return sheet_bytes(records(rows, {column.name: column.name for column in COLUMNS}), path)


def _team_cells(team: Team) -> dict[str, object]:
    """Armour has three columns, as a spreadsheet program would take 3/2/1 for a date."""
    special = [*(flag for flag in FLAGS if getattr(team, flag)), *filter(None, [team.rank])]
    return {
        "team": team.name,
        "mobility": team.mobility,
        "base": team.base,
        "armour": team.armour,
        "side armour": team.side_armour,
        "top armour": team.top_armour or None,
        "carries": team.carries or None,
        "special": ", ".join(special) or None,
    }


def _weapon_cells(weapon: Weapon) -> dict[str, object]:
    return {"weapon": weapon.name} | ({} if house_rule_for(weapon) else _stats(weapon))


def _stats(weapon: Weapon) -> dict[str, object]:
    figures = weapon.range, weapon.rof, weapon.anti_tank, weapon.firepower
    return dict(zip(STATS, figures, strict=True)) | {"weapon type": weapon.type}
