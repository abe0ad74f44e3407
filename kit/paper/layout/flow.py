"""Sections set as strips of type, each of which stays whole, and poured down columns and over pages."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import NamedTuple

import numpy as np
import shapely

from kit.draw.marks import Mark, Role
from kit.paper.layout.page import BODY, Item, Page, Paper, Type, Words, line, require_few_pages, shifted, words_of
from kit.paper.papers import Section
from kit.play.house_rules import Standing

PAD = 1.2  # on each side of a cell
TALLEST_ROW = 20  # lines; a taller one may run on to the next page
SMALLEST = 5.0

STRIPE = Role(fill="grid", opacity=0.35)
CLOSING = Role(line="pencil", width=0.4)

Cell = list[tuple[str, Type]]
"""Paragraphs, or the lines that they wrap to."""


class Strip(NamedTuple):
    """Items that hang below their origin. One that `leads` is never parted from the next."""

    height: float
    items: Sequence[Item] = ()
    leads: bool = False
    header: "Strip | None" = None  # goes above it at the top of a column


def strips_of(section: Section, width: float, body: Type) -> list[Strip]:
    """A section set to a width, with a gap after it."""
    heading = Type(body.size + 1.5, bold=True, serif=True)
    strips = [_text(text, heading, 0.5, leads=True) for text in heading.wrap(section.heading, width)]
    for paragraph in section.paragraphs:
        lines = body.wrap(paragraph, width)
        strips += [
            _text(text, body, 1.2 * (n == len(lines)), leads=n < len(lines) and n in (1, len(lines) - 1))
            for n, text in enumerate(lines, 1)
        ]
    if section.rows:
        strips[-1:] = [strip._replace(leads=True) for strip in strips[-1:]]
        strips += _table(section, width, body)
    return [*strips, Strip(3)] if strips else []


def is_cramped(section: Section, width: float, body: Type) -> bool:
    """Whether a section's table is too wide for a width: its words won't fit, or its usual row wraps a good deal."""
    least, whole = _extents(_cells(section, body))
    return bool(least.sum() > width or whole.mean(axis=0).sum() > 1.3 * width)


def _text(text: str, kind: Type, gap: float, leads: bool) -> Strip:
    return Strip(kind.leading + gap, [Words(0, -0.78 * kind.leading, text, kind)], leads)


def _table(section: Section, width: float, body: Type) -> Iterator[Strip]:
    while _extents(_cells(section, body))[0].sum() > width and body.size > SMALLEST:
        body = body.sized(body.size - 0.5)
    cells = _cells(section, body)
    widths, header = _widths(cells, width), None
    if section.header:
        header = _row(_wrapped(cells.pop(0), widths), widths)
        under = line((0, -header.height), (width, -header.height))
        header = header._replace(items=[*header.items, under], leads=True)
        yield header
    for number, row in enumerate(cells, 1):
        lines = _wrapped(row, widths)
        for first in range(0, max(1, *map(len, lines)), TALLEST_ROW):
            height, items, *_ = _row([cell[first : first + TALLEST_ROW] for cell in lines], widths)
            stripe = [Mark(shapely.box(0, -height, width, 0), STRIPE)] if number % 2 == 0 else []
            closing = [line((0, -height), (width, -height), role=CLOSING)] if number == len(cells) else []
            yield Strip(height, [*stripe, *items, *closing], number in (1, len(cells) - 1), header)


def _cells(section: Section, body: Type) -> list[list[Cell]]:
    """The header, if any, and the rows, all of one length."""
    title = replace(body, size=body.size - 0.5, bold=True)
    rows = [[[(str(name), title)] for name in section.header]] if section.header else []
    rows += [[_cell(value, body) for value in row] for row in section.rows]
    count = max(1, *map(len, rows))
    return [row + [[]] * (count - len(row)) for row in rows]


def _cell(value: object, body: Type) -> Cell:
    """As on the desk, anything after a line break is small print. A standing that calls for care stands out."""
    first, *rest = ("" if value is None else str(value)).split("\n")
    kind = replace(body, italic=True, bold=True) if first in (Standing.ASSUMED, Standing.HOUSE_RULE) else body
    return [(first, kind), *((text, replace(body, size=body.size - 1.5, ink="pencil")) for text in rest)]


def _extents(rows: list[list[Cell]]) -> tuple[np.ndarray, np.ndarray]:
    """The widths of each column's longest word, and of each cell unwrapped."""
    words = [
        [max((kind.width(word) for text, kind in cell for word in words_of(text)), default=0) for cell in row]
        for row in rows
    ]
    whole = [[max((kind.width(text) for text, kind in cell), default=0) for cell in row] for row in rows]
    return np.max(words, axis=0).clip(max=45) + 2 * PAD, np.array(whole) + 2 * PAD


def _widths(rows: list[list[Cell]], width: float) -> list[float]:
    """Columns that fill a width, sharing it by how much each has to say."""
    least, whole = _extents(rows)
    most = whole.max(axis=0)
    if most.sum() <= width:
        return list(most + (width - most.sum()) / len(most))
    if least.sum() >= width:
        return list(least * width / least.sum())
    wish = np.sqrt((whole**2).mean(axis=0)) ** 0.7
    trials = (np.geomspace(0.01, width, 400)[:, None] * wish).clip(least, most)
    fitting = np.vstack([least, trials[trials.sum(axis=1) <= width]])[-1]
    return list(fitting * width / fitting.sum())


def _wrapped(row: list[Cell], widths: list[float]) -> list[Cell]:
    return [
        [(each, kind) for text, kind in cell for each in kind.wrap(text, width - 2 * PAD + 1e-6)]
        for cell, width in zip(row, widths, strict=True)
    ]


def _row(lines: list[Cell], widths: list[float]) -> Strip:
    items: list[Item] = []
    left, height = PAD, 2.0
    for cell, width in zip(lines, widths, strict=True):
        down = 0.5
        for text, kind in cell:
            items.append(Words(left, -down - 0.78 * kind.leading, text, kind))
            down += kind.leading
        left, height = left + width, max(height, down + 0.5)
    return Strip(height, items)


GUTTER = 6.0
UNEVEN = 25  # how much longer a column may grow to finish its section
SHORT = 45.0  # a section of no more than this height is kept whole


class Flow:
    """Pages under one title, filled from the top down."""

    def __init__(self, paper: Paper, title: str, about: str) -> None:
        self._head = paper.size, title, about
        self.pages: list[Page] = []
        self._turn()

    @property
    def width(self) -> float:
        return self._right - self._left

    def add(self, *strips: Strip) -> None:
        self._pour(list(strips), 1)

    def write(self, sections: Sequence[Section], largest: float = BODY.size) -> None:
        """Set sections in order, in type up to a point smaller than the `largest` if that saves a page."""
        counts = {}
        for size in (largest, largest - 0.5, largest - 1):
            trial = copy(self)
            trial.pages = [replace(page, items=[]) for page in self.pages]
            trial._write(sections, Type(size))
            counts[size] = len(trial.pages)
            if len(trial.pages) == len(self.pages):
                break
        self._write(sections, Type(min(counts, key=counts.__getitem__)))

    def _write(self, sections: Sequence[Section], body: Type) -> None:
        """Use two columns wherever that saves room."""
        half = (self.width - GUTTER) / 2
        settings = [(_set(each, self.width, body), _set(each, half, body), each) for each in sections]

        def suits_a_column(setting: tuple[list[Strip], list[Strip], Section]) -> bool:
            wide, narrow, section = setting
            return not section.rows or (_height(narrow) < 1.7 * _height(wide) and not is_cramped(section, half, body))

        for suited, run in groupby(settings, suits_a_column):
            wides, narrows, _ = zip(*run, strict=True)
            wide, narrow = ([strip for strips in each for strip in strips] for each in (wides, narrows))
            self._pour(*((narrow, 2) if suited and (len(narrows) > 1 or _height(wide) > SHORT) else (wide, 1)))

    def _turn(self) -> None:
        require_few_pages(len(self.pages) + 1)
        self.pages.append(Page.headed(*self._head))
        self._left, self._bottom, self._right, self._top = self.pages[-1].body
        self._down_to = self._top

    def _pour(self, strips: list[Strip], count: int) -> None:
        blocks = list(_blocks(strips, (self._top - self._bottom) / 2))
        while blocks:
            room = self._down_to - self._bottom
            columns, left_over = _filled(blocks, count, room, self._down_to == self._top)
            if not left_over and count > 1:
                columns = _levelled(blocks, count, room) or columns
            for number, column in enumerate(columns):
                self.pages[-1].items += stacked(column, self._left + number * (self.width + GUTTER) / 2, self._down_to)
            self._down_to -= max(map(_height, columns))
            if blocks := left_over:
                self._turn()


def _set(section: Section, width: float, body: Type) -> list[Strip]:
    strips = strips_of(section, width, body)
    last = len(strips) - 1
    short = _height(strips) <= SHORT
    return [
        strip._replace(leads=n < last and (short or strip.leads or n == last - 1)) for n, strip in enumerate(strips)
    ]


def _blocks(strips: list[Strip], tallest: float) -> Iterator[list[Strip]]:
    """The runs of strips that stay together."""
    block: list[Strip] = []
    for strip in strips:
        if block and (not block[-1].leads or _height(block) + strip.height > tallest):
            yield block
            block = []
        block.append(strip)
    if block:
        yield block


def _filled(
    blocks: list[list[Strip]], count: int, room: float, fresh: bool
) -> tuple[list[list[Strip]], list[list[Strip]]]:
    """Columns of a height, and the blocks left over. On a `fresh` page, each column takes at least one."""
    columns: list[list[Strip]] = [[] for _ in range(count)]
    taken = 0
    for column in columns:
        used = 0.0
        while taken < len(blocks):
            block = blocks[taken]
            if block[0].header and not column:
                block = [block[0].header, *block]
            used += _height(block)
            gap = 0 if block[-1].items else block[-1].height  # which may hang into the foot
            if used - gap > room and (column or not fresh):
                break
            column += block
            taken += 1
    return columns, blocks[taken:]


def _levelled(blocks: list[list[Strip]], count: int, room: float) -> list[list[Strip]] | None:
    """The shortest columns that hold some blocks, parted between two sections if that costs little."""
    least = int(sum(map(_height, blocks)) / count)
    trials = (_filled(blocks, count, height, False) for height in range(least, int(room)))
    fitting = (columns for columns, left_over in trials if not left_over)
    nearly = list(islice(fitting, UNEVEN))
    tidy = (columns for columns in nearly if columns[-1] and not columns[0][-1].items)
    return next(chain(tidy, nearly), None)


def stacked(column: list[Strip], left: float, top: float) -> Iterator[Item]:
    for strip in column:
        yield from shifted(strip.items, left, top)
        top -= strip.height


def _height(strips: list[Strip]) -> float:
    return sum(strip.height for strip in strips)
