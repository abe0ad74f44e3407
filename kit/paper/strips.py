"""Sections set as strips of type, each of which stays whole on a page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from kit.draw.scene import Mark, Role
from kit.paper.lettering import Type, words_of
from kit.paper.page import Item, Words, line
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
            stripe = [Mark(shapely.box(0, -height, width, 0), STRIPE)] * (number % 2 == 0)
            closing = [line((0, -height), (width, -height), role=CLOSING)] * (number == len(cells))
            yield Strip(height, [*stripe, *items, *closing], number in (1, len(cells) - 1), header)


def _cells(section: Section, body: Type) -> list[list[Cell]]:
    """The header, if any, and the rows, all of one length."""
    title = replace(body, size=body.size - 0.5, bold=True)
    rows = [[[(str(name), title)] for name in section.header]] * bool(section.header)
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
