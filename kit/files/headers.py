"""Finding the row that names a sheet's columns, among titles, separators and worksheets."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from kit.files.columns import NOTHING, Column
from kit.files.figures import plain, unit_named
from kit.files.grids import Cell, Grid, Line
from kit.play.names import choose, fold, listed
from kit.play.objections import BadFile, Illegal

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
    best = max(rows, key=lambda header: len(header.names), default=None)
    return _with_units_row(best) if best and len(best.names) > 1 else None


def _with_units_row(header: Header) -> Header:
    """The header with the units in the row below it, if that row holds nothing else."""
    cells = header.below[0][1] if header.below else []
    words = {n: plain(str(cell)[:80]).strip("()[]") for n, cell in enumerate(cells) if cell != ""}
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
