"""A force as a sheet: a row for each sort of team in each platoon."""

from itertools import groupby
from pathlib import PurePath

from kit.files.disk import FilePath, file_name, write_bytes
from kit.files.problems import Problems
from kit.files.sheets.cells import Source
from kit.files.sheets.columns import Column, count, switch, title, whole, word
from kit.files.sheets.reading import Row, Sheet, read_sheet
from kit.files.sheets.writing import records, sheet_bytes
from kit.games.flames_of_war.forces.teams import MOST_PLATOONS, MOST_TEAMS, Force, ForceType, Platoon, Team
from kit.games.flames_of_war.rules.ratings import Base, Mobility, Motivation, Skill, Weapon
from kit.play.checked import instance
from kit.play.names import listed
from kit.play.objections import BadFile, impossible
from kit.table.units import Unit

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
    Column("mobility", word(Mobility), needed=True),
    Column("base", word(Base)),
    Column("weapon", word(Weapon, {"none": Weapon.NONE, "hmg": Weapon.HEAVY_MG})),
    Column("armour", whole(0, 30), also=("armor", "front armour", "front armor", "front")),
    Column("top armour", whole(0, 30), also=("top armor", "top")),
)


def read_force(path: Source, *, sheet: str | None = None) -> Force:
    """The force in a CSV or xlsx file or a DataFrame. `sheet` names one of several worksheets."""
    force, findings = force_in(path, sheet)
    findings.warn()
    return force


def write_force(force: Force, path: FilePath) -> None:
    """Write a force to a .csv or .xlsx file."""
    write_bytes(path, force_bytes(force, path))


def force_in(source: Source, worksheet: str | None = None, usual: Force | None = None) -> tuple[Force, Problems]:
    """A force that gives no name or type has those of the `usual` one, or else is named after its file."""
    sheet = read_sheet(source, "force", COLUMNS, Unit.INCH, worksheet)
    groups, findings = sheet.grouped("platoon"), sheet.problems
    if len(groups) > MOST_PLATOONS:
        raise BadFile(f"{findings.name}: it has {len(groups)} platoons; the limit is {MOST_PLATOONS}. Leave some out.")
    usual = usual or Force(file_name(PurePath(sheet.file).stem or "Force"))
    own = sheet.agreed(sheet.rows, "the force, and a sheet holds one", "force", "force type")
    force = Force(own.get("force", usual.name), (), own.get("force_type", usual.type))
    for rows in groups:
        with findings.checking(rows[0].number, rows[0].place("platoon")):
            if platoon := _platoon(sheet, rows):
                force = Force(force.name, (*force.platoons, platoon), force.type)
    findings.raise_faults()
    if repeated := [rows[0]["platoon"] for rows in groups if sum(bool(row["points"]) for row in rows) > 1]:
        findings.notes.append(f"Points are a whole platoon's, so they count once for {listed(repeated)}.")
    free = [rows[0]["platoon"] for rows in groups if all(row["points"] is None for row in rows)]
    if free and force.points:
        findings.notes.append(f"No points are given for {listed(free)}, so they count as 0.")
    return force, findings


def _platoon(sheet: Sheet, rows: list[Row]) -> Platoon | None:
    name = rows[0]["platoon"]
    ratings = sheet.agreed(rows, f"the whole of {name}", "points", "motivation", "skill", "independent")
    teams: list[Team] = []
    for row in (row for row in rows if row.sound):
        with sheet.problems.checking(row.number, row.place("armour")):
            details = row.given("mobility", "base", "weapon", "armour", "top armour")
            teams += [Team(row["team"] or row["mobility"].capitalize(), **details)] * (row["count"] or 1)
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
        for team, run in groupby(platoon.teams):
            rows.append({"platoon": platoon.name, "count": len(list(run)), "team": team.name})
            rows[-1] |= {"mobility": team.mobility, "base": team.base, "weapon": team.weapon}
            rows[-1] |= {"armour": team.armour, "top armour": team.top_armour or None}
        rows[first] |= {"points": platoon.points, "motivation": platoon.motivation, "skill": platoon.skill}
        rows[first]["independent"] = "yes" if platoon.independent else None
    rows[0] |= {"force": force.name, "force type": force.type}
    return sheet_bytes(records(rows, {column.name: column.name for column in COLUMNS}), path)
