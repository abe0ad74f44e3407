"""Markers to cut out, all of one size, sharing their cuts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import shapely

from kit.draw.marks import PRINTED, Mark, Role
from kit.paper.layout.flow import Flow, Strip
from kit.paper.layout.page import Item, Page, Paper, Type, Words
from kit.paper.papers import Marker

SIDES = (30, 36, 45, 60, 90)  # in millimetres; each goes evenly into the 180 that a page has room for
INSET = 1.6

CUT = Role(line="pencil", width=0.5, dashed=True)
FACE = Role(fill="table", line="ink", width=1)

NAME = Type(9, bold=True, serif=True)
LINE = Type(8)


def marker_pages(markers: Sequence[Marker], title: str, paper: Paper) -> list[Page]:
    side = next((side for side in SIDES if all(_fits(marker, side) for marker in markers)), SIDES[-1])
    flow = Flow(paper, title, f"Markers · {side} mm square · Glue to card, and cut along the dashed lines")
    across = int(flow.width // side)
    left = (flow.width - across * side) / 2
    for first in range(0, len(markers), across):
        row = enumerate(markers[first : first + across])
        flow.add(Strip(side, [item for n, marker in row for item in _marker(marker, left + n * side, side)]))
    return flow.pages


def _lines(marker: Marker, side: float) -> tuple[list[str], list[str]]:
    room = _room(side)
    return NAME.wrap(marker.title, room), [text for each in marker.lines for text in LINE.wrap(each, room)]


def _room(side: float) -> float:
    return side - 2 * INSET - 2.4


def _fits(marker: Marker, side: float) -> bool:
    name, lines = _lines(marker, side)
    whole = all(NAME.width(word) <= _room(side) for word in marker.title.split())
    return whole and len(name) * NAME.leading + len(lines) * LINE.leading + 2 <= _room(side)


def _legible_on(colour: str) -> Type:
    red, green, blue = bytes.fromhex(PRINTED.get(colour, colour).removeprefix("#"))
    return NAME if 0.3 * red + 0.59 * green + 0.11 * blue > 128 else replace(NAME, ink="paper")


def _marker(marker: Marker, left: float, side: float) -> Iterator[Item]:
    name, lines = _lines(marker, side)
    cut = shapely.box(left, -side, left + side, 0)
    west, south, east, north = (face := cut.buffer(-INSET, join_style="mitre")).bounds
    band = north - len(name) * NAME.leading - 2.4 if lines else south
    # Each cut is drawn the same way from both its sides, so that its dashes fall together.
    corners = [(left, 0), (left + side, 0), (left, -side), (left + side, -side)]
    yield Mark(shapely.MultiLineString([[corners[a], corners[b]] for a, b in ((0, 1), (2, 3), (0, 2), (1, 3))]), CUT)
    yield from (Mark(face, FACE), Mark(shapely.box(west, band, east, north), replace(FACE, fill=marker.colour)))
    for texts, kind, top, bottom in ((name, _legible_on(marker.colour), north, band), (lines, LINE, band, south)):
        kind = kind.sized(kind.size * min(1, (top - bottom) / (len(texts) * kind.leading or 1)))
        first = (top + bottom + (len(texts) - 1) * kind.leading) / 2
        yield from (Words.around((left + side / 2, first - n * kind.leading), t, kind) for n, t in enumerate(texts))
