"""The worksheets of an .xlsx, .xls or .ods workbook, with what a person sees in them besides the values."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from xml.etree import ElementTree

from kit.files.disk import MEGABYTE
from kit.files.quantities import A_DATE, A_FORMULA, unit_named
from kit.play.objections import BadFile

ZIPPED, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
LARGEST_UNPACKED = 30 * MEGABYTE
MOST_WORKSHEETS = 100
MOST_COLUMNS = 1_000
MOST_CELLS = 2_000_000  # of one sheet, blank ones included
SAVE_AS = "Open it in your spreadsheet program, and save it as .xlsx or CSV."
AN_ERROR = "It is a formula's error. Mend the formula, or type the value."


class Spoilt(NamedTuple):
    """A cell that no longer holds what was typed, and what to do about it."""

    shown: str
    mend: str


@dataclass
class Worksheet:
    """Rows are numbered from 1, and columns from 0. Each of the `merged` blocks is its rows and its columns."""

    title: str
    values: dict[tuple[int, int], object] = field(default_factory=dict)
    merged: list[tuple[range, range]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    crossed_out: set[tuple[int, int]] = field(default_factory=set)

    def put(self, row: int, column: int, value: object, number_format: str, crossed_out: bool) -> None:
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        self.values[row, column] = _as_shown(value, number_format) if is_number else value
        if crossed_out:
            self.crossed_out.add((row, column))


def worksheets(content: bytes, name: str) -> list[Worksheet]:
    """Those that are not hidden, with the value of each merged block repeated down its rows."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which don't matter here
            found = list(_xls(content, name) if content.startswith(OLD_EXCEL) else _zipped(content, name))
    except BadFile:
        raise
    except Exception:  # zipfile, zlib, the XML parser, openpyxl and xlrd each raise their own sorts
        cause = "this workbook is damaged or cut off, or has a password"
        raise BadFile(f"{name}: {cause}. Save it again without one, or use an earlier copy.") from None
    for sheet in found:
        last = max((row for row, _ in sheet.values), default=0)
        sheet.merged = [
            (range(rows.start, min(rows.stop, last + 1)), columns)
            for rows, columns in sheet.merged
            if (rows.start, columns.start) in sheet.values
        ]
        _require_few(sum(len(rows) * min(len(columns), MOST_COLUMNS) for rows, columns in sheet.merged), name)
        for rows, columns in sheet.merged:
            for row in rows:
                sheet.values[row, columns.start] = sheet.values[rows.start, columns.start]
    return found


def _require_few(cells: int, name: str, worksheets: int = 1) -> None:
    if worksheets > MOST_WORKSHEETS:
        raise BadFile(f"{name}: it has over {MOST_WORKSHEETS} worksheets. Save just the one that you need.")
    if cells > MOST_CELLS:
        raise BadFile(f"{name}: a worksheet has over {MOST_CELLS:,} cells. Copy your rows to a new workbook.")


def _as_shown(value: Any, number_format: str) -> object:
    """A number, or text if its format shows what it lacks: a unit, a per cent sign, or the zeros of 007."""
    figure, suffix = re.findall(r"([#0?.,/ ]*)([^;#0]*)", re.sub("(?i)general", "#", number_format))[0]
    if unit := unit_named(suffix.replace('\\"', "in").replace('"', "").replace("\\", "")):
        return f"{value:.15f} {unit}"
    if suffix.strip() == "%":
        return f"{100 * value:g}%"
    return f"{value:0{len(figure)}.0f}" if re.fullmatch("00+", figure) and not value % 1 else value


def _zipped(content: bytes, name: str) -> Iterator[Worksheet]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            limit = f"{LARGEST_UNPACKED // MEGABYTE} MB"
            raise BadFile(f"{name}: it unpacks to over the limit of {limit}. Save just the one worksheet.")
        if "xl/workbook.xml" in archive.namelist():
            return _xlsx(content, name)
        if "mimetype" in archive.namelist() and b"opendocument.spreadsheet" in archive.read("mimetype"):
            return _ods(ElementTree.fromstring(archive.read("content.xml")), name)
    raise BadFile(f"{name}: this is not an .xlsx, .xls or .ods workbook. If it holds a sheet, export that as one.")


def _xlsx(content: bytes, name: str) -> Iterator[Worksheet]:
    import openpyxl

    book: Any = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    _require_few(0, name, len(book.worksheets))
    for source in (each for each in book.worksheets if each.sheet_state == "visible"):
        sheet, seen = Worksheet(source.title), 0
        source.reset_dimensions()  # some programs state them wrongly
        for number, row in enumerate(source.iter_rows(), 1):
            _require_few(seen := seen + (len(row) or 1), name)
            for column, cell in enumerate(row[:MOST_COLUMNS]):
                if cell.value is not None:
                    value = cell.value.replace("_x000D_", "") if isinstance(cell.value, str) else cell.value
                    value = Spoilt(value, AN_ERROR) if cell.data_type == "e" else value
                    sheet.put(number, column, value, cell.number_format, cell.font.strike)
        _add_xlsx_layout(sheet, source._get_source())
        yield sheet


def _unworked(formula: str) -> object:
    """A script that writes the name =1+1 makes a formula of it. One with no letters refers to nothing."""
    return Spoilt(formula, A_FORMULA) if re.search("[A-Za-z]|^=$", formula) else formula


def _add_xlsx_layout(sheet: Worksheet, xml: Any) -> None:
    """What openpyxl tells only at great cost: what is hidden or merged, and the formulas that have no result."""
    from openpyxl.worksheet.cell_range import CellRange

    number = 0
    for _, element in ElementTree.iterparse(xml):
        tag, given = element.tag.rpartition("}")[2], element.attrib
        hidden = given.get("hidden") in ("1", "true") or float(given.get("ht", given.get("width", 1))) == 0
        if tag == "row":
            number = int(given.get("r", number + 1))
            if hidden:
                sheet.hidden_rows.add(number)
            for position, cell in enumerate(element):
                formula = cell.findtext("{*}f")
                if formula is not None and not cell.findtext("{*}v") and cell.get("t") not in ("str", "inlineStr"):
                    column = CellRange(cell.attrib["r"]).bounds[0] - 1 if cell.get("r") else position
                    sheet.values[number, min(column, MOST_COLUMNS)] = _unworked(f"={formula}")
            element.clear()
        elif tag == "col" and hidden:
            sheet.hidden_columns |= set(range(int(given["min"]) - 1, min(int(given["max"]), MOST_COLUMNS)))
        elif tag == "mergeCell":
            left, top, right, bottom = CellRange(given["ref"]).bounds
            sheet.merged.append((range(top, bottom + 1), range(left - 1, right)))


def _xls(content: bytes, name: str) -> Iterator[Worksheet]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    _require_few(0, name, book.nsheets)
    for source in (each for each in book.sheets() if not each.visibility):
        sheet = Worksheet(source.name)
        sheet.merged = [(range(top + 1, end + 1), range(*columns)) for top, end, *columns in source.merged_cells]
        sheet.hidden_rows = {row + 1 for row, info in source.rowinfo_map.items() if info.hidden or not info.height}
        sheet.hidden_columns = {column for column, info in source.colinfo_map.items() if info.hidden or not info.width}
        for number, row in enumerate(source.get_rows(), 1):
            for column, cell in enumerate(row):
                value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    value = Spoilt(xlrd.error_text_from_code[value], AN_ERROR)
                elif cell.ctype == xlrd.XL_CELL_DATE:
                    value = xlrd.xldate_as_datetime(value, book.datemode)
                if value != "":
                    style = book.xf_list[cell.xf_index]
                    number_format = book.format_map[style.format_key].format_str or ""
                    sheet.put(number, column, value, number_format, book.font_list[style.font_index].struck_out)
        yield sheet


def _ods(document: ElementTree.Element, name: str) -> Iterator[Worksheet]:
    for element in document.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    styles = {each.get("name"): {k: v for part in each for k, v in part.items()} for each in document.iter("style")}
    tables = document.findall("body/spreadsheet/table")
    _require_few(0, name, len(tables))
    for table in (each for each in tables if styles.get(each.get("style-name"), {}).get("display") != "false"):
        sheet = Worksheet(table.get("name", ""))
        for columns, element in _repeats(table.iter("table-column"), "columns", 0):
            sheet.hidden_columns |= set(
                columns[:MOST_COLUMNS] if element.get("visibility", "visible") != "visible" else ()
            )
        for rows, row in _repeats(table.iter("table-row"), "rows", 1):
            for columns, cell in _repeats(iter(row), "columns", 0):
                if cell.tag != "table-cell" or (value := _ods_value(cell)) is None or columns.start >= MOST_COLUMNS:
                    continue
                _require_few(len(sheet.values) + len(rows) * len(columns), name)
                crossed_out = styles.get(cell.get("style-name"), {}).get("text-line-through-style", "none") != "none"
                number_format = re.sub(r"\d", "0" if re.match(r"0\d", _text(cell)) else "#", _text(cell))
                for place in ((number, column) for number in rows for column in columns[:MOST_COLUMNS]):
                    sheet.put(*place, value, number_format.replace('"', '\\"'), crossed_out)
                sheet.hidden_rows |= set(rows if row.get("visibility", "visible") != "visible" else ())
                down, across = (int(cell.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns"))
                if down * across > 1:
                    sheet.merged.append((range(rows[0], rows[0] + down), range(columns[0], columns[0] + across)))
        yield sheet


def _repeats(elements: Iterator[ElementTree.Element], way: str, first: int) -> Iterator[tuple[range, Any]]:
    """Each element of an .ods file, with the rows or columns that it stands for."""
    for element in elements:
        count = int(element.get(f"number-{way}-repeated", 1))
        yield range(first, first + count), element
        first += count


def _ods_value(cell: ElementTree.Element) -> object:
    match cell.get("value-type"):
        case "float" | "percentage" | "currency":
            return float(cell.attrib["value"])
        case "date" | "time":
            return Spoilt(_text(cell), A_DATE)
        case "boolean":
            return cell.get("boolean-value") == "true"
        case "error":
            return Spoilt(_text(cell), AN_ERROR)
        case None if "formula" in cell.attrib and cell.find("p") is None:
            return _unworked(cell.attrib["formula"].removeprefix("of:"))
    return _text(cell) or cell.get("string-value") or None


def _text(cell: ElementTree.Element) -> str:
    """A cell's own paragraphs, without those of a comment on it."""
    for gap in cell.iterfind("p//*"):
        gap.text = " " if gap.tag in ("s", "tab", "line-break") else gap.text
    return "\n".join("".join(paragraph.itertext()) for paragraph in cell.findall("p"))
