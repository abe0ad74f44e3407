"""Strips poured down columns and over pages."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import chain, groupby, islice

from kit.paper.lettering import Type
from kit.paper.page import BODY, Item, Page, Paper, require_few_pages, shifted
from kit.paper.papers import Section
from kit.paper.strips import Strip, is_cramped, strips_of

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
