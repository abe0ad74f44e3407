"""The kinds of terrain in force on a table, and a sheet of a player's own."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from functools import lru_cache
from importlib.resources import files

from kit.files.disk import FilePath, write_bytes
from kit.files.problems import Problems
from kit.files.sheets.cells import Source
from kit.files.sheets.columns import UNIT, Column, size, switch, title, word
from kit.files.sheets.reading import read_sheet
from kit.files.sheets.writing import records, sheet_bytes
from kit.games.flames_of_war.rules.hazards import Hazard
from kit.games.flames_of_war.rules.house_rules import TERRAIN, HouseRules, key_for
from kit.games.flames_of_war.rules.kinds import Access, Danger, Outline, TerrainKind
from kit.games.flames_of_war.rules.ratings import Going, Screening, Sheltered
from kit.games.flames_of_war.terrain.fort import FORT
from kit.play.checked import instance
from kit.play.house_rules import Standing
from kit.table.table import MARKERS, Kind
from kit.table.units import Unit

_FILE = (files(__package__) / "kinds.toml").read_text(encoding="utf-8")
SHIPPED = {row["name"]: TerrainKind(**row) for row in tomllib.loads(_FILE)["own_terrain"]}


@lru_cache(maxsize=32)
def terrain_kinds(rules: HouseRules, stored: tuple[Kind, ...] = ()) -> Mapping[str, TerrainKind]:
    """Ordinary terrain by name: the kit's own, then those `stored` in a table, then the house rules'. The last wins."""
    ruled = (replace(SHIPPED[name], **getattr(rules, key_for("terrain", name))._asdict()) for name in TERRAIN)
    return SHIPPED | {kind.name: kind for kind in (*ruled, *map(TerrainKind.of, stored), *rules.own_terrain)}


def kind_names(rules: HouseRules, stored: tuple[Kind, ...] = ()) -> list[str]:
    """Every kind that a piece may be."""
    return [*Hazard, *terrain_kinds(rules, stored), FORT, *sorted(MARKERS)]


def kind_note(name: str, rules: HouseRules, stored: tuple[Kind, ...] = ()) -> str:
    """What to print after a sentence that leans on a kind: whether it is assumed, or the players' own."""
    if name in [kind.name for kind in stored] + [kind.name for kind in rules.own_terrain]:
        return f" ({Standing.HOUSE_RULE})"
    return rules.note(key_for("terrain", name)) if name in TERRAIN else f" ({Standing.ASSUMED})"


_WHO = {"no": Sheltered.NOBODY, "yes": Sheltered.ALL_TEAMS, "all": Sheltered.ALL_TEAMS}
COLUMNS = (
    Column("name", title, also=("kind", "terrain"), needed=True),
    Column("going", word(Going)),
    Column("conceals", word(Sheltered, _WHO), also=("concealment",)),
    Column("bulletproof", word(Sheltered, _WHO), also=("cover", "bulletproof cover")),
    Column("sight", word(Screening)),
    Column("foxholes", switch),
    Column("open to", word(Access)),
    Column("danger", word(Danger)),
    Column("bridges", switch),
    Column("look", title),
    Column("colour", title, also=("color",)),
    Column("outline", word(Outline)),
    Column("width", size),
    Column("depth", size),
)


def read_kinds(path: Source, *, sheet: str | None = None) -> list[TerrainKind]:
    """The kinds of terrain in a CSV file, a workbook or a DataFrame with a row for each. Bare sizes are inches."""
    kinds, problems = kinds_in(path, sheet)
    problems.warn()
    return kinds


def kinds_in(source: Source, worksheet: str | None = None) -> tuple[list[TerrainKind], Problems]:
    sheet = read_sheet(source, "kinds of terrain", (*COLUMNS, UNIT), Unit.INCH, worksheet)
    kinds: list[TerrainKind] = []
    for row in (row for row in sheet.rows if row.sound):
        with sheet.problems.checking(row.number, row.place()):
            given = row.given(*(column.name for column in COLUMNS))
            kind = TerrainKind(**{name.replace(" ", "_"): value for name, value in given.items()})
            kinds = list(HouseRules(own_terrain=(*kinds, kind)).own_terrain)  # which refuses a namesake
    sheet.problems.raise_faults()
    return kinds, sheet.problems


def write_kinds(kinds: Iterable[TerrainKind], path: FilePath) -> None:
    """Write some kinds of terrain to a .csv or .xlsx file."""
    write_bytes(path, kinds_bytes(kinds, path))


def kinds_bytes(kinds: Iterable[TerrainKind], path: FilePath) -> bytes:
    rows = [asdict(instance(kind, TerrainKind, "each kind")) for kind in kinds]
    headers = {each.name.replace(" ", "_"): each.name + (" (in)" if each.read is size else "") for each in COLUMNS}
    return sheet_bytes(records(rows, headers), path)
