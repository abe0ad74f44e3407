"""The one sheet reader: some columns are declared, and rows of values come back, or every fault at once."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, product
from typing import Any

from pydantic import ValidationError

from kit.files import columns as holding
from kit.files.columns import UNIT, Column, Context, as_typed
from kit.files.figures import MILLIMETRES, Unclear, decimal_mark
from kit.files.findings import Findings
from kit.files.furniture import note_other_unit, parted
from kit.files.grids import Cell, File, Line, Source, Spoilt, fetched, grids_of
from kit.files.headers import Header, Heading, find_header
from kit.play.names import fold, listed
from kit.play.objections import BadFile, Illegal
from kit.table.units import Unit

MOST_ROWS = 20_000

_LENGTHS = (holding.distance, holding.size)
_ASIDES = ("", "centre", "center", "optional", "east", "north")  # that a header may have in place of a unit


@dataclass
class Row:
    """The `values` of a row's filled cells, by column. It is `sound` if all could be read."""

    findings: Findings
    number: int
    cells: dict[str, Cell]
    values: dict[str, Any] = field(default_factory=dict)
    sound: bool = True

    def place(self, column: str = "") -> str:
        cell = self.cells.get(column, "")
        shown = cell.shown if isinstance(cell, Spoilt) else as_typed(cell)
        value = f", {shown[:40] + '...' * (len(shown) > 40)!r}" * bool(shown)
        return f"row {self.number}" + f", column {column}{value}" * bool(column)

    def fault(self, column: str, message: str) -> None:
        self.sound = False
        self.findings.fault(self.number, self.place(column), message)

    def require(self, *columns: str, mend: str = "Fill it in.") -> None:
        """A fault for each column that has no value, unless its cell is at fault already."""
        for column in columns:
            if self.values.get(column, "" if self.cells.get(column, "") != "" else None) is None:
                self.fault(column, f"It has no value. {mend}")

    def given(self, *columns: str) -> dict[str, Any]:
        """The values that it has in some columns, as keyword arguments."""
        return {name.replace(" ", "_"): self.values[name] for name in columns if self.values.get(name) is not None}

    def __getitem__(self, column: str) -> Any:
        return self.values.get(column)


@dataclass
class Sheet:
    """The rows below a header. `units` are those of its lengths, with None for bare numbers."""

    findings: Findings
    header: Header
    file: str  # its name, or nothing for a DataFrame
    rows: list[Row] = field(default_factory=list)
    units: set[str | None] = field(default_factory=set)

    def require(self, columns: Iterable[Column]) -> None:
        """Stop here, with every fault so far, if any of these columns is missing."""
        if missing := [column for column in columns if column.name not in self.header.names]:
            for column in missing:
                near = self.header.lookalike(column)
                mend = f"If {near!r} is meant for it, rename that." if near else "Add it, as in the template."
                self.fault(f"There is no column called {column.name}. {mend}")
            self.findings.settle()

    def agreed(self, rows: Sequence[Row], whose: str, *columns: str) -> dict[str, Any]:
        """The values that some rows share, which may be given in any one of them, as keyword arguments."""
        first: dict[str, Row] = {}
        for row, column in product(rows, columns):
            if row[column] is not None and first.setdefault(column, row)[column] != row[column]:
                other = first[column]
                row.fault(column, f"Row {other.number} gives {other[column]!r} for {whose}. Give it once, or the same.")
        return {key: value for column, row in first.items() for key, value in row.given(column).items()}

    def grouped(self, column: str) -> list[list[Row]]:
        """The rows that have a name in a column, by that name."""
        groups: dict[str, list[Row]] = {}
        for row in self.rows:
            if row[column]:
                groups.setdefault(fold(row[column]), []).append(row)
        return list(groups.values())

    def fault(self, message: str) -> None:
        number = self.header.number
        self.findings.fault(number, f"row {number}" if number >= 0 else "its columns", message)


def read_sheet(source: Source, what: str, columns: Sequence[Column], unit: Unit, worksheet: str | None) -> Sheet:
    """The rows of a sheet of `what`, with lengths in `unit`. The caller adds its own faults, then settles them."""
    file = fetched(source)
    name = file.name if isinstance(file, File) else "The DataFrame"
    grids = grids_of(file)
    header = find_header(grids, columns, name, what, worksheet)
    within = f", worksheet {header.grid.worksheet}" * bool(header.grid.worksheet and grids[1:])
    sheet = Sheet(Findings(name + within), header, name * isinstance(file, File))
    _check_header(sheet, columns)
    lines = list(islice(chain(header.below, header.grid.lines), MOST_ROWS + 1))
    if len(lines) > MOST_ROWS:
        raise BadFile(f"{name}: it has over the limit of {MOST_ROWS:,} rows. Is it the right file?")
    data, remarks = parted(lines, header, sheet.findings)
    if not data:
        raise BadFile(f"{name}: the sheet is empty below its header. Add some rows.")
    sheet.rows = list(_rows(sheet, data))
    _read_cells(sheet, unit)
    if None in sheet.units:
        note_other_unit(remarks, unit, sheet.findings)
    if garbled := header.grid.garbled:
        doubt = f"Its letters are read as Western Windows ones. If {garbled!r} looks wrong, save it as CSV UTF-8."
        sheet.findings.notes.append(doubt)
    return sheet


def _check_header(sheet: Sheet, columns: Sequence[Column]) -> None:
    header, seen = sheet.header, dict[str, Heading]()
    for heading in header.headings:
        if (first := seen.setdefault(heading.column.name, heading)) is not heading:
            sheet.fault(f"{first.typed!r} and {heading.typed!r} are the same column. Delete or rename one.")
        elif heading.column.read in _LENGTHS and heading.unit not in MILLIMETRES and heading.aside not in _ASIDES:
            sheet.fault(f"{heading.typed!r} names no unit of length that is known here. Use in, ft, mm, cm or m.")
        elif heading.column.read is holding.angle and re.search(r"(?<![-\w])(clockwise|cw)|compass", heading.aside):
            sheet.fault(f"{heading.typed!r} turns the wrong way. Give angles anticlockwise from east, and say so.")
    sheet.require(column for column in columns if column.needed)
    sheet.findings.settle()
    for column in columns:
        if column.name not in seen and (near := header.lookalike(column)):
            sheet.findings.notes.append(
                f"The column {near!r} is not read. If it is meant for {column.name}, rename it."
            )


def _rows(sheet: Sheet, lines: list[Line]) -> Iterator[Row]:
    header = sheet.header
    width, separator = len(header.cells), header.grid.separator
    # One spare comma among rows that have none is how 12,5 looks once it has pushed a blank cell off the end.
    strict = separator == "," and any(len(cells) <= width for _, cells in lines)
    for number, cells in lines:
        row = Row(
            sheet.findings,
            number,
            {h.column.name: cells[h.position] for h in header.headings if h.position < len(cells)},
        )
        if separator and isinstance(cells[0], Spoilt):
            row.fault("", f"{cells[0].shown[:40]!r}: {cells[0].mend}")
        elif separator and len(cells) > width and (strict or any(cells[width:])):
            mend = (
                f'Put quotation marks round any value with {separator!r} in it, as in "12,5", or delete the spare cell.'
            )
            row.fault("", f"It has {len(cells)} cells, and the header has {width}. {mend}")
        elif any(cell != "" for cell in row.cells.values()):
            yield row


def _read_cells(sheet: Sheet, unit: Unit) -> None:
    headings = sorted(sheet.header.headings, key=lambda heading: heading.column is not UNIT)
    measured = [heading.column.name for heading in headings if heading.column.read in (*_LENGTHS, holding.angle)]
    typed = [cell for row in sheet.rows for name in measured if isinstance(cell := row.cells.get(name), str)]
    mark, units = decimal_mark(typed), {heading.column.name: heading.unit for heading in headings}
    above: Row | None = None
    for row in sheet.rows:
        for column in (heading.column for heading in headings):
            stated = units[column.name] or (row[UNIT.name] if column.read is not holding.angle else None)
            if column.name == "shape":  # its corners are table coordinates, like x and y
                stated = stated or units.get("x") or units.get("width")
            _read_cell(row, column, Context(unit, stated, mark, sheet.units), above)
        above = row
    if None in sheet.units and (others := {units[name] for name in measured} & (MILLIMETRES.keys() - {unit})):
        some = f"Some columns are in {listed(sorted(map(str, others)))}"
        sheet.findings.notes.append(f"{some}; bare numbers in the rest are read as {unit.plural}.")


def _read_cell(row: Row, column: Column, context: Context, above: Row | None) -> None:
    cell = row.cells.get(column.name, "")
    if isinstance(cell, Spoilt):
        row.fault(column.name, cell.mend)
    elif cell != "":
        try:
            row.values[column.name] = column.read(cell, context)
        except (Unclear, Illegal, ValidationError) as error:
            row.sound = False
            row.findings.refusal(row.number, row.place(column.name), error)
    elif column.carried and above and above.cells.get(column.name, "") != "":
        row.cells[column.name], row.values[column.name] = above.cells[column.name], above[column.name]
        row.sound &= row[column.name] is not None
        return
    if column.needed:
        row.require(column.name)
