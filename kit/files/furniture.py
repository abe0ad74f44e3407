"""The rows of a sheet that hold no data: titles, comments, totals and footnotes."""

import re

from kit.files.figures import plain, unit_named
from kit.files.findings import Findings
from kit.files.grids import Cell, Line
from kit.files.headers import Header
from kit.table.units import Unit

# A figure before mm is the scale of the miniatures, and says nothing of the sheet.
_UNIT = re.compile(r"(?<![a-z])(cm|centimet(?:re|er)s|inches|(?<!\d)(?<!\d )mm|millimet(?:re|er)s)\b")


def parted(lines: list[Line], header: Header, findings: Findings) -> tuple[list[Line], list[Line]]:
    """The rows of data, and all the others. Lone cells at the foot, after a blank row, are noted as footnotes."""
    data, remarks = list[Line](), list(header.above)
    for line in lines:
        (remarks if _is_furniture(line[1], header) else data).append(line)
    end = next((n for n in range(len(data), 0, -1) if not _lone(data[n - 1][1])), len(data))
    if (footnotes := data[end:]) and footnotes[0][0] > data[end - 1][0] + 1:
        findings.notes.append(f"From row {footnotes[0][0]} on, it is taken for a footnote and not read.")
        return data[:end], remarks + footnotes
    return data, remarks


def note_other_unit(remarks: list[Line], unit: Unit, findings: Findings) -> None:
    """Note the first title or remark to speak of a unit, but not of the one that bare numbers are read in."""
    for number, cells in remarks:
        said = {str(unit_named(word)) for cell in cells for word in _UNIT.findall(plain(str(cell)[:200]))}
        if said and unit not in said:
            doubt = f"Row {number} speaks of {min(said)}, but bare numbers are read as {unit.plural}."
            findings.notes.append(f"{doubt} If that is wrong, put ({min(said)}) in the header of each length.")
            return


def _is_furniture(cells: list[Cell], header: Header) -> bool:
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
