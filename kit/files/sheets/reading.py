"""The one sheet reader: some columns are declared, and rows of values come back, or every fault at once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import chain, islice, product
from typing import Any, NamedTuple

from pydantic import ValidationError

from kit.files.problems import Problems, Unclear, first_few
from kit.files.quantities import MILLIMETRES, decimal_mark, plain, unit_named
from kit.files.sheets.cells import Cell, File, Grid, Line, Source, fetched, grids_of
from kit.files.sheets.columns import NOTHING, UNIT, Column, Context, angle, as_typed, distance, size
from kit.files.sheets.workbooks import Spoilt, Worksheet
from kit.play.names import choose, fold, listed
from kit.play.objections import BadFile, Illegal
from kit.table.units import Unit

MOST_ABOVE = 50  # rows of titles and notes


class Heading(NamedTuple):
    """A column as a sheet has it. `aside` is whatever follows its name: a unit, with luck."""

    column: Column
    position: int
    typed: str
    aside: str

    @property
    def unit(self) -> str | None:
        return unit_named(self.aside) or unit_named(self.aside.removeprefix("in "))


class Header(NamedTuple):
    """A row that names some columns, with the rows above it and those already read from below it."""

    grid: Grid
    number: int
    cells: list[Cell]
    headings: list[Heading]
    above: list[Line]
    below: list[Line]

    @property
    def names(self) -> set[str]:
        return {heading.column.name for heading in self.headings}

    def lookalike(self, column: Column) -> str | None:
        """A header that is not understood, and may be this one misspelt or in other words."""
        known = {heading.position for heading in self.headings}
        others = {_split(str(cell))[0]: str(cell) for n, cell in enumerate(self.cells) if n not in known}
        hint = rf"\b({'|'.join((column.name, *column.like))})\b"
        near = get_close_matches(column.name, others, 1, 0.75) or [each for each in others if re.search(hint, each)]
        return others[near[0]] if near else None


def find_header(grids: list[Grid], columns: Sequence[Column], name: str, what: str, sheet: str | None) -> Header:
    """The row that names the most columns. `what` the sheet lists may be a worksheet's name, and so pick it out."""
    if sheet is not None and any(grid.worksheet for grid in grids):
        try:
            chosen = choose(sheet, [grid.worksheet for grid in grids], "worksheet")
        except Illegal as refusal:
            raise BadFile(f"{name}: {refusal.objections[0].message}") from None
        grids = [grid for grid in grids if grid.worksheet == chosen]
    found = [header for grid in grids if (header := _best_row(grid, columns))]
    needed = [column.name for column in columns if column.needed]
    if not found:
        examples = ", ".join(column.name for column in columns[:6])
        mend = f"Above the {what}, put a header like the template's: {examples} and so on."
        raise BadFile(f"{name}: no row names the columns. {mend}")
    fitting = [header for header in found if header.grid.worksheet and header.names >= set(needed) and header.below]
    fitting = [header for header in fitting if fold(header.grid.worksheet) == what] or fitting
    if len(fitting) > 1:
        titles = [repr(header.grid.worksheet) for header in fitting]
        mend = f"Rename the one that you want {what!r}, or pass sheet={titles[0]}."
        raise BadFile(f"{name}: the worksheets {listed(titles)} could each be the {what}. {mend}")
    return max(fitting or found, key=lambda header: len(header.names))


def _best_row(grid: Grid, columns: Sequence[Column]) -> Header | None:
    top = list(islice(grid.lines, MOST_ABOVE + 2))
    rows = (Header(grid, *line, _headings(line[1], columns), top[:n], top[n + 1 :]) for n, line in enumerate(top))
    hidden = grid.layout.hidden_rows if grid.layout else ()
    best = max((row for row in rows if row.number not in hidden), key=lambda header: len(header.names), default=None)
    return _with_units_row(best) if best and len(best.names) > 1 else None


def _with_units_row(header: Header) -> Header:
    """The header with the units in the row below it, if that row holds nothing else."""
    cells = header.below[0][1] if header.below else []
    words = {
        n: plain(str(cell)[:80]).strip("()[]")
        for n, cell in enumerate(cells)
        if cell not in ("", *header.cells[n : n + 1])
    }
    if not words or not all(word in NOTHING or unit_named(word) for word in words.values()):
        return header
    units = {n: word for n, word in words.items() if word not in NOTHING}
    headings = [each._replace(aside=each.aside or units.get(each.position, "")) for each in header.headings]
    return header._replace(headings=headings, below=header.below[1:])


def _headings(cells: list[Cell], columns: Sequence[Column]) -> list[Heading]:
    """A column's own name beats another for it, so that "height" can stand beside "depth" as an extra."""
    split = [(n, cell, *_split(cell)) for n, cell in enumerate(cells) if isinstance(cell, str) and 0 < len(cell) < 80]
    headings: list[Heading] = []
    for column in columns:
        for name in (column.name, *column.also):
            if found := [Heading(column, n, cell, aside) for n, cell, words, aside in split if _same(words, name)]:
                headings += found
                break
    return sorted(headings, key=lambda heading: heading.position)


def _same(words: str, name: str) -> bool:
    return words.replace(" ", "") == name.replace(" ", "")


def _split(header: str) -> tuple[str, str]:
    """A header's name, and the unit or the remark after it.

    >>> _split("Width (cm)"), _split("X_mm"), _split("depth in inches"), _split("Top armour:")
    (('width', 'cm'), ('x', 'mm'), ('depth', 'inches'), ('top armour', ''))
    """
    typed = plain(header[:80]).strip("#*:? ")
    if quoted := re.fullmatch(r"([\"'])(.+)\1", typed):
        typed = quoted[2]
    if bracketed := re.fullmatch(r"(.+?)[(\[](.*)[)\]]", typed):
        return fold(bracketed[1]), bracketed[2].strip()
    suffixed = re.fullmatch(r"(.+?)(?:[ _]in)?(?:[ _,/-]+|(?=[\"'°]))([a-z]+\.?|[\"'°]+)", typed)
    if suffixed and unit_named(suffixed[2]) not in (None, "points"):
        return fold(suffixed[1]), suffixed[2]
    return fold(typed), ""


# A figure before mm is the scale of the miniatures, and says nothing of the sheet.
_UNIT = re.compile(r"(?<![a-z])(cm|centimet(?:re|er)s|inches|(?<!\d)(?<!\d )mm|millimet(?:re|er)s)\b")


def data_and_remarks(lines: list[Line], header: Header, problems: Problems) -> tuple[list[Line], list[Line]]:
    """The rows of data, and all the others. Lone cells at the foot, after a blank row, are noted as footnotes."""
    data, remarks = list[Line](), list(header.above)
    for line in lines:
        (remarks if _is_remark(line[1], header) else data).append(line)
    end = next((n for n in range(len(data), 0, -1) if not _lone(data[n - 1][1])), len(data))
    if (footnotes := data[end:]) and footnotes[0][0] > data[end - 1][0] + 1:
        problems.notes.append(f"From row {footnotes[0][0]} on, it is taken for a footnote and not read.")
        return data[:end], remarks + footnotes
    return data, remarks


def note_other_unit(remarks: list[Line], unit: Unit, problems: Problems) -> None:
    """Note the first title or remark to speak of a unit, but not of the one that bare numbers are read in."""
    for number, cells in remarks:
        said = {str(unit_named(word)) for cell in cells for word in _UNIT.findall(plain(str(cell)[:200]))}
        if said and unit not in said:
            doubt = f"Row {number} speaks of {min(said)}, but bare numbers are read as {unit.plural}."
            problems.notes.append(f"{doubt} If that is wrong, put ({min(said)}) in the header of each length.")
            return


def _is_remark(cells: list[Cell], header: Header) -> bool:
    """Whether a row is a comment, a ruled line, a total or the header again."""
    filled = [cell for cell in cells if cell != ""]
    words = [cell for cell in filled if isinstance(cell, str) and not re.fullmatch(r"[-\d.,\s]+|=.*", cell)]
    return (
        cells == header.cells
        or _lone(cells).startswith("#")
        or all(re.fullmatch(r"[-=:+]{3,}|```\w*", str(cell)) for cell in filled)
        or (words == filled[:1] and bool(re.fullmatch(r"(?i)(grand |sub-?)?(totals?|sum):?", str(filled[0]))))
    )


def _lone(cells: list[Cell]) -> str:
    """The text of a row that has only one cell filled."""
    filled = [cell for cell in cells if cell != ""]
    return filled[0] if len(filled) == 1 and isinstance(filled[0], str) else ""


MOST_ROWS = 20_000

_LENGTHS = (distance, size)
_ASIDES = ("", "centre", "center", "optional", "east", "north")  # that a header may have in place of a unit


@dataclass
class Row:
    """The `values` of a row's filled cells, by column. It is `sound` if all could be read."""

    problems: Problems
    number: int
    cells: dict[str, Cell]
    values: dict[str, Any] = field(default_factory=dict)
    sound: bool = True

    def place(self, column: str = "") -> str:
        cell = self.cells.get(column, "")
        shown = cell.shown if isinstance(cell, Spoilt) else as_typed(cell)
        if not column:
            return f"row {self.number}"
        shown = f"{shown[:40]}..." if len(shown) > 40 else shown
        return f"row {self.number}, column {column}" + (f", {shown!r}" if shown else "")

    def fault(self, column: str, message: str) -> None:
        self.sound = False
        self.problems.fault(self.number, self.place(column), message)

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

    problems: Problems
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
            self.problems.raise_faults()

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
        self.problems.fault(number, f"row {number}" if number >= 0 else "its columns", message)


def read_sheet(source: Source, what: str, columns: Sequence[Column], unit: Unit, worksheet: str | None) -> Sheet:
    """The rows of a sheet of `what`, with lengths in `unit`. The caller adds its own faults, then settles them."""
    file = fetched(source)
    name = file.name if isinstance(file, File) else "The DataFrame"
    grids = grids_of(file)
    header = find_header(grids, columns, name, what, worksheet)
    within = f", worksheet {header.grid.worksheet}" if header.grid.worksheet and grids[1:] else ""
    sheet = Sheet(Problems(name + within), header, name if isinstance(file, File) else "")
    _check_header(sheet, columns)
    lines = list(islice(chain(header.below, header.grid.lines), MOST_ROWS + 1))
    if len(lines) > MOST_ROWS:
        raise BadFile(f"{name}: it has over the limit of {MOST_ROWS:,} rows. Is it the right file?")
    if header.grid.layout:
        lines = _as_seen(lines, header, header.grid.layout, sheet.problems)
    data, remarks = data_and_remarks(lines, header, sheet.problems)
    if not data:
        raise BadFile(f"{name}: the sheet is empty below its header. Add some rows. {sheet.problems.remarks}".strip())
    _note_unread_columns(sheet, columns, data)
    sheet.rows = list(_rows(sheet, data))
    _read_cells(sheet, unit)
    if None in sheet.units:
        note_other_unit(remarks, unit, sheet.problems)
    if garbled := header.grid.garbled:
        doubt = f"Its letters are read as Western Windows ones. If {garbled!r} looks wrong, save it as CSV UTF-8."
        sheet.problems.notes.append(doubt)
    return sheet


def _check_header(sheet: Sheet, columns: Sequence[Column]) -> None:
    header, seen = sheet.header, dict[str, Heading]()
    for heading in header.headings:
        if (first := seen.setdefault(heading.column.name, heading)) is not heading:
            sheet.fault(f"{first.typed!r} and {heading.typed!r} are the same column. Delete or rename one.")
        elif heading.column.read in _LENGTHS and heading.unit not in MILLIMETRES and heading.aside not in _ASIDES:
            sheet.fault(f"{heading.typed!r} names no unit of length that is known here. Use in, ft, mm, cm or m.")
        elif heading.column.read is angle and re.search(r"(?<![-\w])(clockwise|cw)|compass", heading.aside):
            sheet.fault(f"{heading.typed!r} turns the wrong way. Give angles anticlockwise from east, and say so.")
    sheet.require(column for column in columns if column.needed)
    sheet.problems.raise_faults()


def _as_seen(lines: list[Line], header: Header, layout: Worksheet, problems: Problems) -> list[Line]:
    """The rows that a person takes for data, with each merged value under all the headings that it spans."""
    named, spans = {heading.position for heading in header.headings}, defaultdict(list)
    for rows, columns in layout.merged:
        for number in rows:
            spans[number].append((columns.start, [position for position in named if position in columns]))
    kept, noted = [], defaultdict(list)
    for number, cells in lines:
        filled = [n for n, cell in enumerate(cells) if cell != ""]
        crossed_out = [n for n in filled if (number, n) in layout.crossed_out]
        if number in layout.hidden_rows:
            noted["Hidden, and so left out"].append(number)
        elif crossed_out == filled:
            noted["Crossed out, and so left out"].append(number)
        elif _lone(cells) and any(start in filled and len(spanned) > 1 for start, spanned in spans[number]):
            noted["Merged into one cell, and so left out as a title"].append(number)
        else:
            if crossed_out:
                noted["Partly crossed out, but read whole"].append(number)
            copies = {n: cells[start] for start, spanned in spans[number] for n in spanned if cells != header.cells}
            row = dict(enumerate(cells)) | copies
            kept.append((number, [row.get(n, "") for n in range(max(row) + 1)]))
    for what, numbers in noted.items():
        problems.notes.append(f"{what}: {'rows' if numbers[1:] else 'row'} {first_few(numbers)}.")
    if hidden := [repr(heading.typed) for heading in header.headings if heading.position in layout.hidden_columns]:
        problems.notes.append(
            f"Hidden, but read all the same: the {'columns' if hidden[1:] else 'column'} {listed(hidden)}."
        )
    return kept


def _note_unread_columns(sheet: Sheet, columns: Sequence[Column], data: list[Line]) -> None:
    header, notes = sheet.header, sheet.problems.notes
    filled = {n for _, cells in data for n, cell in enumerate(cells) if cell != ""}
    titles = {n: as_typed(cell) for n, cell in enumerate(header.cells) if not isinstance(cell, Spoilt)}
    meant = {header.lookalike(column): column.name for column in columns if column.name not in header.names}
    others = []
    for position in sorted(filled - {heading.position for heading in header.headings}):
        if (typed := titles.get(position, "")) in meant:
            notes.append(f"The column {typed!r} is not read. If it is meant for {meant[typed]}, rename it.")
        else:
            others.append(f"{typed!r:.40}" if typed else f"number {position + 1} (with no header)")
    if others:
        notes.append(f"Nothing is read from the {'columns' if others[1:] else 'column'} {first_few(others)}.")


def _rows(sheet: Sheet, lines: list[Line]) -> Iterator[Row]:
    header = sheet.header
    width, separator = len(header.cells), header.grid.separator
    # One spare comma among rows that have none is how 12,5 looks once it has pushed a blank cell off the end.
    strict = separator == "," and any(len(cells) <= width for _, cells in lines)
    for number, cells in lines:
        row = Row(
            sheet.problems,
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
    measured = [heading.column.name for heading in headings if heading.column.read in (*_LENGTHS, angle)]
    typed = [cell for row in sheet.rows for name in measured if isinstance(cell := row.cells.get(name), str)]
    mark, units = decimal_mark(typed), {heading.column.name: heading.unit for heading in headings}
    above: Row | None = None
    for row in sheet.rows:
        for column in (heading.column for heading in headings):
            stated = units[column.name] or (row[UNIT.name] if column.read is not angle else None)
            if column.name == "shape":  # its corners are table coordinates, like x and y
                stated = stated or units.get("x") or units.get("width")
            _read_cell(row, column, Context(unit, stated, mark, sheet.units), above)
        above = row
    if None in sheet.units and (others := {units[name] for name in measured} & (MILLIMETRES.keys() - {unit})):
        some = f"Some columns are in {listed(sorted(map(str, others)))}"
        sheet.problems.notes.append(f"{some}; bare numbers in the rest are read as {unit.plural}.")


def _read_cell(row: Row, column: Column, context: Context, above: Row | None) -> None:
    cell = row.cells.get(column.name, "")
    if isinstance(cell, Spoilt):
        row.fault(column.name, cell.mend)
    elif cell != "":
        try:
            row.values[column.name] = column.read(cell, context)
        except (Unclear, Illegal, ValidationError) as error:
            row.sound = False
            row.problems.refusal(row.number, row.place(column.name), error)
    elif column.carried and above and above.cells.get(column.name, "") != "":
        row.cells[column.name], row.values[column.name] = above.cells[column.name], above[column.name]
        row.sound &= row[column.name] is not None
        return
    if column.needed:
        row.require(column.name)
