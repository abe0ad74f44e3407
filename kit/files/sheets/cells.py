"""The cells of a CSV file, a workbook or a DataFrame, before anything is made of them."""

import csv
import re
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from itertools import groupby
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, cast

import chardet

from kit.files.disk import MEGABYTE, FilePath, decode, encoding_of, read_bytes, too_large
from kit.files.quantities import A_DATE
from kit.files.sheets.workbooks import (
    MOST_CELLS,
    MOST_COLUMNS,
    OLD_EXCEL,
    SAVE_AS,
    ZIPPED,
    Spoilt,
    Worksheet,
    worksheets,
)
from kit.play.objections import BadFile

if TYPE_CHECKING:
    import pandas as pd

LARGEST = 10 * MEGABYTE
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


class File(NamedTuple):
    """A file that has been read or uploaded."""

    content: bytes
    name: str


Source: TypeAlias = "FilePath | File | pd.DataFrame"


Cell = str | float | Spoilt
Line = tuple[int, list[Cell]]
"""A row's number, as its owner sees it, and its cells."""


class Grid(NamedTuple):
    """One way to see a file as rows: a worksheet, or text split at one separator. Blank rows are left out."""

    lines: Iterator[Line]
    worksheet: str = ""
    separator: str = ""
    garbled: str = ""  # a word that suggests that its encoding was guessed wrongly
    layout: Worksheet | None = None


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
    if content.startswith((ZIPPED, OLD_EXCEL)):
        return [Grid(_filled(_worksheet_lines(each)), each.title, layout=each) for each in worksheets(content, name)]
    if str(chardet.detect(content[:400])["mime_type"]).startswith("image/") or b"<svg" in content[:400]:
        raise BadFile(f"{name}: this is a picture, not a sheet. Type what it shows into the template, and use that.")
    if content.startswith((b"%PDF", b"{\\rtf")):
        raise BadFile(f"{name}: this is a document, not a sheet. Copy its rows into the template, and use that.")
    text = decode(content).lstrip("\ufeff").rstrip("\x1a")
    if not text.strip():
        raise BadFile(f"{name}: the file is empty. Start from a template in the examples folder.")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise BadFile(f"{name}, line {line}: a zero byte shows that this is not text, or is damaged. {SAVE_AS}")
    if text.lstrip().startswith(("<?xml", "<html", "<!DOCTYPE")):
        raise BadFile(f"{name}: this is neither CSV nor a workbook. {SAVE_AS}")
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


def _worksheet_lines(sheet: Worksheet) -> Iterator[Line]:
    for number, places in groupby(sorted(sheet.values), lambda place: place[0]):
        filled = {column: _cell(sheet.values[number, column]) for _, column in places}
        yield number, [filled.get(column, "") for column in range(max(filled) + 1)]


def _cell(value: object) -> Cell:
    if isinstance(value, Spoilt):
        return value
    if isinstance(value, date | time | timedelta):
        return Spoilt(str(value).removesuffix(" 00:00:00"), A_DATE)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, Real) and abs(cast(float, value)) < 1e15:
        return float(value)
    return "" if value is None else _trimmed(str(value))
