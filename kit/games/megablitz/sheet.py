"""An order of battle as a sheet: a row for each stand."""

from collections.abc import Iterable
from dataclasses import replace

from kit.files.disk import FilePath, write_bytes
from kit.files.problems import Problems
from kit.files.sheets.cells import Source
from kit.files.sheets.columns import Column, distance, switch, title, whole, word
from kit.files.sheets.reading import Row, read_sheet
from kit.files.sheets.writing import records, sheet_bytes
from kit.games.megablitz.battle import Battle
from kit.games.megablitz.ratings import Mobility, Order, Quality, Role, Side
from kit.games.megablitz.state.stands import MOST_STANDS, Formation, Stand
from kit.games.megablitz.state.state import State
from kit.games.megablitz.turn.mustering import footing_faults
from kit.games.megablitz.views.view import View
from kit.play.checked import instance
from kit.play.names import choose, fold
from kit.play.objections import BadFile, Illegal, impossible
from kit.table.units import Unit

RATINGS = (
    Column("role", word(Role, {"logistics": Role.LOGISTIC}), also=("type", "kind"), needed=True),
    Column("sp", whole(1, 99), also=("strength", "strength points"), needed=True),
    Column("mobility", word(Mobility)),
    Column("quality", word(Quality)),
)
DETAILS = (
    Column("log", whole(0, 99)),
    Column("pol", whole(0, 99)),
    Column("depot", title),
    Column("amphibious", switch),
    Column("heavy", switch),
    Column("vision aids", switch),
    Column("order", word(Order)),
    Column("lost", whole(0, 99)),
    Column("nights", whole(0, 1_000_000)),
)
COLUMNS = (
    Column("side", word(Side), needed=True, carried=True),
    Column("formation", title, needed=True, carried=True),
    Column("stand", title, also=("name", "stand name", "unit"), needed=True),
    *RATINGS,
    Column("x", distance),
    Column("y", distance),
    *DETAILS,
)

_PLAIN = Stand("A plain stand")


def read_formations(path: Source, unit: str = "cm", *, sheet: str | None = None) -> list[Formation]:
    """The formations in a CSV or xlsx file or a DataFrame, with their places in `unit`, as its bare numbers are."""
    formations, problems = formations_in(path, Unit(unit), sheet)
    problems.warn()
    return formations


def write_formations(
    formations: Battle | View | Iterable[Formation], path: FilePath, *, side: str | None = None, unit: str = "cm"
) -> None:
    """Write the stands still fighting to a .csv or .xlsx file: all that the viewer commands, or just one `side`.

    `unit` is what loose formations are measured in; a battle knows its own.
    """
    write_bytes(path, formations_bytes(formations, path, side, unit))


def formations_in(
    source: Source, unit: Unit, worksheet: str | None = None, joining: State | None = None
) -> tuple[list[Formation], Problems]:
    """Stands that are `joining` a battle are held against its table and the stands that it has."""
    sheet = read_sheet(source, "order of battle", COLUMNS, unit, worksheet)
    problems = sheet.problems
    if len(sheet.rows) > MOST_STANDS:
        raise BadFile(f"{problems.name}: it has {len(sheet.rows):,} stands; the limit is {MOST_STANDS:,}. Split it.")
    members: dict[tuple[Side, str], list[Row]] = {}
    for row in (row for row in sheet.rows if row["side"] and row["formation"]):
        members.setdefault((row["side"], fold(row["formation"])), []).append(row)
    for side in Side:
        _check_names([row for row in sheet.rows if row["side"] is side], side, joining)
    formations = []
    for (side, _), rows in members.items():
        if stands := [stand for row in rows if (stand := _stand(row, joining))]:
            with problems.checking(rows[0].number, rows[0].place("formation")):
                formations.append(Formation(rows[0]["formation"], side, tuple(stands)))
    problems.raise_faults()
    return formations, problems


def _check_names(rows: list[Row], side: Side, joining: State | None) -> None:
    """No two things of a side share a name, and each depot is one of its logistic stands."""
    present = [stand for stand in (joining.stands if joining else ()) if stand.side is side]
    taken = {fold(name): "in the battle" for stand in present for name in (stand.name, stand.formation)}
    taken |= {fold(row["formation"]): "a formation's" for row in rows if row["formation"]}
    roles = [(row["stand"], row["role"]) for row in rows] + [(stand.name, stand.role) for stand in present]
    depots = [name for name, role in roles if name and role is Role.LOGISTIC]
    for row in (row for row in rows if row["stand"]):
        if (where := taken.setdefault(fold(row["stand"]), here := f"in row {row.number}")) != here:
            row.fault("stand", f"That name is already {where}. Rename one of them.")
        if row["depot"]:
            with row.problems.checking(row.number, row.place("depot")):
                row.values["depot"] = choose(row["depot"], depots, f"{side} logistic stand")


def _stand(row: Row, joining: State | None) -> Stand | None:
    if row.given("x", "y"):
        row.require("x", "y", mend="Give both x and y, or neither for a stand that is off the table.")
    if not row.sound:
        return None
    with row.problems.checking(row.number, row.place()):
        at = (row["x"], row["y"]) if row.given("x") else None
        stand = Stand(row["stand"], at=at, **row.given(*(column.name for column in (*RATINGS, *DETAILS))))
        Formation(_PLAIN.name, Side.BLUE, (stand,))  # which has objections of its own to a stand
        if joining and at and (faults := list(footing_faults(joining, stand, at))):
            raise Illegal(*faults)
        return stand
    return None


def formations_bytes(
    formations: Battle | View | Iterable[Formation], path: FilePath, side: str | None = None, unit: str = "cm"
) -> bytes:
    """The content of a file of this name."""
    if isinstance(formations, Battle):
        formations = formations.view(Side(side) if side else "umpire")
    if isinstance(formations, View):
        stands, unit = _commanded(formations.state), formations.state.table.unit
    elif isinstance(formations, Iterable):
        stands = [stand for each in formations for stand in instance(each, Formation, "each formation").mustered()]
    else:
        raise impossible("Stands", f"Give a battle, a view or a list of formations, not {formations!r:.40}.")
    rows = [_cells(stand) for stand in stands if side is None or stand.side is Side(side)]
    if not rows:
        raise impossible("Stands", "There are no stands to write, of those that this viewer commands.")
    used = [column for column in COLUMNS if any(column.name in row for row in rows)]
    return sheet_bytes(
        records(rows, {c.name: c.name + (f" ({Unit(unit)})" if c.read is distance else "") for c in used}), path
    )


def _commanded(state: State) -> list[Stand]:
    """The viewer's own stands. One whose depot is lost falls back on its formation's, so that the sheet reads."""
    own = {stand.name: stand for stand in state.stands if state.viewer.knows(stand.side) and stand.fighting}
    return [replace(stand, depot=stand.depot if stand.depot in own else "") for stand in own.values()]


def _cells(stand: Stand) -> dict[str, object]:
    x, y = stand.at or (None, None)
    cells: dict[str, object] = {"side": stand.side, "formation": stand.formation, "stand": stand.name, "x": x, "y": y}
    for column in (*RATINGS, *DETAILS):
        value = getattr(stand, key := column.name.replace(" ", "_"))
        if column in RATINGS or value != getattr(_PLAIN, key):
            cells[column.name] = "yes" if value is True else value
    return cells
