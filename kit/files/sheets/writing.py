"""Writing rows to CSV and xlsx, so that text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from kit.files.disk import FilePath, ending_of, write_bytes
from kit.files.sheets.cells import GUARDED
from kit.play.objections import BadFile, impossible

if TYPE_CHECKING:
    import pandas as pd

ENDINGS = (".csv", ".xlsx")
LONGEST_CELL = 32_767  # Excel's own limits
MOST_WORKSHEET_ROWS = 1_048_576

Rows = Iterable[Sequence[object]]
"""A header, and the rows below it."""

_UNWRITABLE = re.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\ud800-\\udfff\\ufffe\\uffff]")

# A row that a spreadsheet with another separator would cut up, or would take for one sum: -1,5+1.
_MISREAD = re.compile(r"^-|[;|\t]")


def write_sheet(frame: "pd.DataFrame", path: FilePath) -> None:
    """Write a DataFrame, such as a game's log, to a .csv or .xlsx file."""
    write_bytes(path, sheet_bytes(frame_rows(frame), path))


def frame_rows(frame: "pd.DataFrame") -> Rows:
    """Its index comes too, unless it only counts the rows."""
    import pandas as pd

    if not isinstance(frame, pd.DataFrame | pd.Series):
        raise impossible("Sheets", f"A sheet is written from a DataFrame, such as game.log, not {frame!r:.40}.")
    frame = pd.DataFrame(frame)
    if frame.index.names != [None] or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    header = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame.columns]
    rows = frame.itertuples(index=False, name=None)
    return [header, *([None if pd.isna(value) is True else value for value in row] for row in rows)]


def records(rows: Sequence[dict[str, object]], headers: dict[str, str]) -> Rows:
    """Rows given by column, under the `headers` of those columns."""
    return [list(headers.values()), *([row.get(column) for column in headers] for row in rows)]


def sheet_bytes(rows: Rows, path: FilePath) -> bytes:
    """The content of a file of this name."""
    cells = [list(map(_plain, row)) for row in rows]
    return _csv(cells) if ending_of(path, ENDINGS) == ".csv" else _xlsx(cells, path)


def _plain(value: Any) -> Any:
    """A value as one of the few sorts that a cell can hold."""
    if value is None or isinstance(value, bool | np.bool_):
        return value if value is None else bool(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real) and math.isfinite(value):
        return int(number) if (number := float(value)).is_integer() and abs(number) < 1e15 else number
    if isinstance(value, date) and not (isinstance(value, datetime) and value.tzinfo):
        return value
    return _UNWRITABLE.sub(" ", str(value))


def _csv(rows: list[list[Any]]) -> bytes:
    text = io.StringIO()
    plain, quoting = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer = quoting if _MISREAD.search(",".join(map(str, row))) else plain
        writer.writerow([GUARDED.sub("'", each) if isinstance(each, str) else each for each in row])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _xlsx(rows: list[list[Any]], path: FilePath) -> bytes:
    import openpyxl
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if len(rows) > MOST_WORKSHEET_ROWS:
        raise BadFile(f"{path}: a worksheet holds only {MOST_WORKSHEET_ROWS:,} rows. Write a .csv file instead.")
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for number, row in enumerate(rows, 1):
        for position, value in enumerate(row, 1):
            if isinstance(value, str) and len(value) > LONGEST_CELL:
                cause = f"a workbook's cell holds {LONGEST_CELL:,} letters, and this one needs {len(value):,}"
                raise BadFile(f"{path}, row {number}, column {rows[0][position - 1]}: {cause}. Write .csv instead.")
            # Left to itself, openpyxl runs text that starts with = and drops a number's seventeenth figure.
            cell = sheet.cell(number, position, repr(value) if isinstance(value, float) else value)
            if isinstance(value, str | float):
                cell.data_type = "s" if isinstance(value, str) else "n"
            if isinstance(value, str) and GUARDED.match(value):
                cell.quotePrefix = True  # and it stays text when it is edited
    for position, column in enumerate(zip(*rows[:200], strict=True), 1):
        sheet.cell(1, position).font = Font(bold=True)
        widest = max(len(str(value or "")) for value in column)
        sheet.column_dimensions[get_column_letter(position)].width = min(max(widest + 2, 7), 60)
    sheet.freeze_panes = "A2"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
