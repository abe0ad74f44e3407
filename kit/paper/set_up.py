"""The set-up sheet: a map of numbered pieces, and where a tape measure finds each."""

import math
from dataclasses import replace
from typing import Any

from kit.draw.scene import Layer, Scene
from kit.draw.terrain import piece_and_part
from kit.paper import tape
from kit.paper.callouts import Numbered, callouts
from kit.paper.flow import Flow, stacked
from kit.paper.lettering import Type
from kit.paper.maps import MAP_HEIGHT, Map, map_strips
from kit.paper.page import Page, Paper, dotted, require_few_pieces
from kit.paper.papers import Papers, Section
from kit.paper.strips import Strip, strips_of
from kit.play.names import counted
from kit.table.table import Piece, Table

MOST_ON_A_MAP = 64
CROWD = 24  # more pieces than this, and the map has a page to itself

HEADER = ("No.", "Piece", "Kind", "Point A", "", "Point B", "")
HOW = (
    "Find a piece's points A and B on the map. Measure square from the two edges named and put A there, "
    "then swing the piece about A until B is in place."
)


def set_up_pages(papers: Papers[Any], title: str, paper: Paper) -> list[Page]:
    table = papers.table
    if table is None:
        flow = Flow(paper, title, dotted("Set-up sheet", papers.subtitle))
        flow.add(*map_strips(papers.scene(), flow.width, measured=False))
        flow.write(papers.set_up())
        return flow.pages
    require_few_pieces(len(table.pieces), "Take some off, or print templates of those that you need.")
    size = f"{table.width:g} × {table.depth:g}{table.unit.sign}"
    about = dotted("Set-up sheet", size, counted(len(table.pieces), "piece"), papers.subtitle)
    flow, scene, numbered = Flow(paper, title, about), _cleared(papers.scene(), table), list(enumerate(table, 1))
    maps = []
    if len(numbered) > CROWD:
        count = math.ceil(len(numbered) / MOST_ON_A_MAP)
        for first in range(count):
            # Neighbours tend to have consecutive numbers, so they are dealt to the maps in turn.
            some = numbered[first::count]
            heading = dotted(f"Numbers {', '.join(str(n) for n, _ in some[:3])} and so on" * (count > 1), about)
            page = Page.headed(paper.size[::-1] if table.width > table.depth else paper.size, title, heading)
            maps.append(_map_page(page, scene, table, some))
    else:
        flow.add(*_numbered_map(Map.fitted(scene, flow.width, MAP_HEIGHT, True), table, numbered))
    if numbered:
        rows = [_row(table, *each) for each in numbered]
        flow.add(*strips_of(Section("Where each piece goes", [HOW], HEADER, rows), flow.width, Type(8)))
    flow.write(papers.set_up())
    return [*maps, *flow.pages]


def _row(table: Table, number: int, piece: Piece) -> list[str]:
    points = tape.marked_points(piece.shape).values()
    distances = [tape.in_words(reading, table.unit) for point in points for reading in tape.readings(table, point)]
    return [str(number), piece.name, piece.kind, *distances]


def _cleared(scene: Scene, table: Table) -> Scene:
    """The ground and its pieces, unnamed, with no troops, shading or snapping grid."""
    marks, frame = [], None
    for mark in scene.marks:
        name, _ = piece_and_part(mark.key)
        if name in table:
            frame = table[name].shape.envelope
            marks.append(replace(mark, label="", role=replace(mark.role, line=mark.role.line or "earth")))
        elif mark.role.layer <= Layer.TERRAIN:
            if not name and mark.role.opacity == 1 and mark.role.line != "grid":
                marks.append(mark)
        elif frame and not mark.label and mark.role.layer == marks[-1].role.layer and frame.covers(mark.shape):
            marks.append(mark)  # the texture of a piece that rides above the others
        else:
            frame = None
    return replace(scene, marks=tuple(marks))


def _map_page(page: Page, scene: Scene, table: Table, numbered: Numbered) -> Page:
    left, bottom, right, top = page.body
    _, *key = _numbered_map(Map.fitted(scene, right - left, top - bottom, True), table, ())
    drawn = Map.fitted(scene, right - left, top - bottom - sum(strip.height for strip in key[:-1]), True)
    page.items += stacked(_numbered_map(drawn, table, numbered), left, top)
    return page


def _numbered_map(drawn: Map, table: Table, numbered: Numbered) -> list[Strip]:
    """The map, over a legend of whatever the list of pieces doesn't explain."""
    lettering, kinds = list(drawn.labels()), {piece.kind for piece in table}
    items = [*drawn.ground(), *lettering, *callouts(drawn, numbered, lettering)]
    return [Strip(drawn.height, items), *drawn.key([role for role in drawn.scene.legend if role.name not in kinds])]
