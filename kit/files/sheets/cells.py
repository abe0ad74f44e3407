"""The cells of a CSV file, a workbook or a DataFrame, before anything is made of them."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, cast

from kit.files.disk import MEGABYTE, FilePath, decode, encoding_of, read_bytes, too_large
from kit.files.quantities import A_DATE, A_FORMULA, unit_named
from kit.play.objections import BadFile

if TYPE_CHECKING:
    import pandas as pd

LARGEST = 10 * MEGABYTE
LARGEST_UNPACKED = 30 * MEGABYTE
MOST_WORKSHEETS = 100
MOST_COLUMNS = 1_000
MOST_CELLS = 2_000_000  # of one sheet, blank ones included
MOST_LINES = 200_000  # of a CSV file, blank ones included
SEPARATORS = ",;\t|"

# A spreadsheet that expects another separator ignores the quotation marks, and starts a cell at any of these places.
_CELL_START = r"(?:^|(?<=[;|\t\r\n]))"
_FORMULA = r"""(?=['" ]*[-=+@])"""

GUARDED = re.compile(_CELL_START + _FORMULA)
"""Each place in a text where a spreadsheet might start a formula, which a CSV file guards with an apostrophe."""

_GUARD = re.compile(f"{_CELL_START}'{_FORMULA}")

# What the accents of a Mac, of DOS, of eastern Europe and of UTF-8 look like when they are taken for Western ones.
_GARBLED = re.compile(
    r"\ufffd|[À-ÿ]{4}|Ã[€-™\xa0-¿]|[a-z][\u02c6‰Ž™žŸ¹]|[ƒ†‡\u02c6‰ŠŽ™šžŸ£¹][a-z]|[A-Za-z][\u201a„“”¿³][a-z]"
)

_SAVE_AS = "Open it in your spreadsheet program, and save it as .xlsx or CSV."


class File(NamedTuple):
    """A file that has been read or uploaded."""

    content: bytes
    name: str


Source: TypeAlias = "FilePath | File | pd.DataFrame"


class Spoilt(NamedTuple):
    """A cell that no longer holds what was typed, and what to do about it."""

    shown: str
    mend: str


Cell = str | float | Spoilt
Line = tuple[int, list[Cell]]
"""A row's number, as its owner sees it, and its cells."""


class Grid(NamedTuple):
    """One way to see a file as rows: a worksheet, or text split at one separator. Blank rows are left out."""

    lines: Iterator[Line]
    worksheet: str = ""
    separator: str = ""
    garbled: str = ""  # a word that suggests that its encoding was guessed wrongly


def fetched(source: Source) -> "File | pd.DataFrame":
    if isinstance(source, File):
        if len(source.content) > LARGEST:
            raise too_large(source.name, LARGEST)
        return source
    if hasattr(source, "itertuples"):
        return source  # type: ignore[return-value]
    return File(read_bytes(source, LARGEST), str(source))


def grids_of(source: "File | pd.DataFrame") -> list[Grid]:
    if not isinstance(source, File):
        return [Grid(_filled(_frame_lines(source)))]
    content, name = source
    if content.startswith(b"PK\x03\x04"):
        return _worksheets(source)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadFile(f"{name}: this is an old .xls workbook, or one with a password. {_SAVE_AS}")
    text = decode(content).lstrip("\ufeff").rstrip("\x1a")
    if not text.strip():
        raise BadFile(f"{name}: the file is empty. Start from a template in the examples folder.")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise BadFile(f"{name}, line {line}: a zero byte shows that this is not text, or is damaged. {_SAVE_AS}")
    if text.lstrip().startswith(("<?xml", "<html", "<!DOCTYPE", "%PDF", "{\\rtf")):
        raise BadFile(f"{name}: this is neither CSV nor an .xlsx workbook. {_SAVE_AS}")
    declared = re.match(r'"?sep=([^\n"])', text, re.IGNORECASE)
    separators = declared[1] if declared else SEPARATORS
    garbled = _garbled(text) if encoding_of(content) == "Windows-1252" else ""
    return [Grid(_filled(_text_lines(text, each, name)), "", each, garbled) for each in separators]


def _garbled(text: str) -> str:
    words = (word[0] for word in re.finditer(rf"[^\s{SEPARATORS}]+", text[:MEGABYTE]))
    return next((word[:40] for word in words if _GARBLED.search(word)), "")


def _filled(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if any(cell != "" for cell in line[1]))


def _trimmed(text: str) -> str:
    return text.strip().strip("\u200b\ufeff").strip()


def _unguarded(text: str) -> str:
    return _trimmed(_GUARD.sub("", _trimmed(text)))


def _text_lines(text: str, separator: str, name: str) -> Iterator[Line]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST))
    # A spreadsheet whose whole columns are formatted may write a million blank rows at the foot.
    lines = text.split("\n")[: text.rstrip(f" \n{separator}").count("\n") + 1]
    rows, read = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True), 0
    seen = 0
    for number, row in enumerate(rows, 1):
        seen += len(row)
        if len(row) > MOST_COLUMNS or number > MOST_LINES or seen > MOST_CELLS:
            limits = f"{MOST_COLUMNS:,} columns, {MOST_LINES:,} lines and {MOST_CELLS:,} cells"
            raise BadFile(f"{name}, row {number}: the file runs on too far. The limits are {limits}.")
        cells: list[Cell] = list(map(_unguarded, row))
        # A quotation mark that is left open swallows the rows below it.
        if any("\n" in cell for cell in row) and not _well_quoted(lines[read : rows.line_num], separator):
            mend = "A quotation mark opens here and is not closed. Close it, or delete it."
            cells = [Spoilt(next(cell for cell in row if "\n" in cell), mend)]
        read = rows.line_num
        yield number, cells


def _well_quoted(lines: list[str], separator: str) -> bool:
    try:
        [row] = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    except (csv.Error, ValueError):
        return False
    # Strictness can't tell the inch sign in 8" from a closing quote, but whole rows inside one cell give it away.
    return not any("\n" in cell and cell.count(separator) >= max(len(row) - 1, 3) and "(" not in cell for cell in row)


def _frame_lines(frame: "pd.DataFrame") -> Iterator[Line]:
    """Rows are numbered from 0, as `iloc` numbers them."""
    import pandas as pd

    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    yield -1, [str(name) for name in frame.columns]
    for number, row in enumerate(frame.itertuples(index=False, name=None)):
        values = (None if pd.isna(value) is True else value for value in row)
        yield number, [_unguarded(value) if isinstance(value, str) else _cell(value) for value in values]


def _cell(value: object) -> Cell:
    if isinstance(value, date | time | timedelta):
        return Spoilt(str(value).removesuffix(" 00:00:00"), A_DATE)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, Real) and abs(cast(float, value)) < 1e15:
        return float(value)
    return "" if value is None else _trimmed(str(value))


def _worksheets(file: File) -> list[Grid]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            members = {member.filename for member in archive.infolist()}
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
                limit = f"{LARGEST_UNPACKED // MEGABYTE} MB"
                raise BadFile(f"{file.name}: it unpacks to over the limit of {limit}. Save just the one worksheet.")
        if "xl/workbook.xml" not in members:
            raise BadFile(f"{file.name}: this is not an .xlsx workbook; .ods and .numbers can't be read. {_SAVE_AS}")
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which don't matter here
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(file.content), read_only=True, data_only=cached, keep_links=False)
                for cached in (True, False)
            )
        pairs = list(zip(values.worksheets, formulas.worksheets, strict=True))
    except BadFile:
        raise
    except Exception:  # zipfile, zlib, the XML parser and openpyxl each raise their own sorts
        raise _damaged(file.name) from None
    if len(pairs) > MOST_WORKSHEETS:
        raise BadFile(f"{file.name}: it has over {MOST_WORKSHEETS} worksheets. Save just the one that you need.")
    shown = [pair for pair in pairs if pair[0].sheet_state == "visible"]
    return [Grid(_filled(_worksheet_lines(*pair, file.name)), pair[0].title) for pair in shown]


def _damaged(name: str) -> BadFile:
    return BadFile(f"{name}: this workbook is damaged or cut off. Save it again, or use an earlier copy.")


def _worksheet_lines(values: Any, formulas: Any, name: str) -> Iterator[Line]:
    for worksheet in (values, formulas):
        worksheet.reset_dimensions()  # some programs state them wrongly
    seen = 0
    try:
        for number, (row, typed) in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
            if (seen := seen + (len(row) or 1)) > MOST_CELLS:
                raise BadFile(f"{name}: a worksheet has over {MOST_CELLS:,} cells. Copy your rows to a new workbook.")
            yield number, list(map(_worksheet_cell, row[:MOST_COLUMNS], typed))
    except BadFile:
        raise
    except Exception:
        raise _damaged(name) from None


def _worksheet_cell(cell: Any, typed: Any) -> Cell:
    if cell.value is None and typed.data_type == "f" and cell.data_type != "str":
        # A script that writes the name =1+1 makes a formula of it. One with no letters refers to nothing.
        formula = str(getattr(typed.value, "text", typed.value))
        return Spoilt(formula, A_FORMULA) if re.search("[A-Za-z]", formula) else formula
    if cell.data_type == "e":
        return Spoilt(str(cell.value), "It is a formula's error. Mend the formula, or type the value.")
    value = _cell(cell.value)
    if isinstance(value, float):
        # The cell's format may show what the value lacks: a unit, or the zeros of 007.
        figure, suffix = re.findall(r"([#0?.,/ ]*)([^;#0]*)", cell.number_format.replace("General", "#"))[0]
        if unit := unit_named(suffix.replace('\\"', "in").replace('"', "").replace("\\", "")):
            return f"{value:.15f} {unit}"
        if re.fullmatch("00+", figure) and value.is_integer():
            return f"{value:0{len(figure)}.0f}"
    return value
