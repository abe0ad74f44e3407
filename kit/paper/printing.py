"""Printing a table or a game: which sheets it has, their pages, and the files that they make."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from kit.draw.marks import Mark, Role
from kit.draw.scene import Scene
from kit.draw.terrain import table_scene
from kit.files.disk import FilePath, ending_of, path_of, write_bytes
from kit.paper.layout.flow import Flow
from kit.paper.layout.maps import SMALL_MAP, map_strips
from kit.paper.layout.page import BODY, Page, Paper, dotted, one_line, require_few_pages
from kit.paper.markers import marker_pages
from kit.paper.papers import Papers, Section, papers_of
from kit.paper.set_up import set_up_pages
from kit.paper.templates import template_pages
from kit.play.game import Game
from kit.play.names import Name, choose, listed
from kit.play.objections import BadFile, impossible
from kit.table.table import Piece, Table, terrain_of

FORMS = ("pdf", "svg", "png")

CARD_TYPE = 7.5
RECORD_TYPE = 10  # large enough to tick and write beside
PART = Role(fill="stone", line="ink")


class Sheet(Name):
    SET_UP = "set-up"
    TEMPLATES = "templates"
    BRIEFING = "briefing"
    REFERENCE = "reference"
    MARKERS = "markers"
    RECORD = "record"
    PACK = "pack"
    ALL = "all"

    @classmethod
    def _missing_(cls, value: object) -> "Sheet":
        return super()._missing_("set-up" if str(value).strip().lower() == "setup" else value)


class _TablePapers(Papers[Any]):
    """The papers of a table that belongs to no game."""

    has_map = True
    title = "The table"

    def __init__(self, table: Table) -> None:
        self._table = table

    @property
    def table(self) -> Table:
        return self._table

    def scene(self, side: str | None = None) -> Scene:
        parts = (part for piece in self._table for part in piece.parts if part.kind not in ("bank", "gap", "building"))
        return table_scene(self._table).plus(Mark(part.shape, PART) for part in parts)

    def reference(self) -> list[Section]:
        return []


def print_out(
    table_or_game: Table | Game[Any],
    path: FilePath,
    *,
    sheet: str = "set-up",
    side: str | None = None,
    pieces: Iterable[str | Piece] | str | None = None,
    paper: str = "A4",
    title: str | None = None,
) -> list[Path]:
    """Write a sheet as a PDF, SVG or PNG, by the path's ending, and return the paths written.

    The `sheet` is "set-up", "templates" of some `pieces`, a "briefing" for a `side`, "reference", "markers" or "all";
    or a "record" sheet, or the whole club-night "pack".
    The `paper` is "A4" or "Letter". An SVG or PNG holds one page, so the second goes in `name-2.png`, and so on.
    If one of those names is taken by a different file, nothing is written.
    """
    files = printed(table_or_game, path, sheet=sheet, side=side, pieces=pieces, paper=paper, title=title)
    _, *unnamed = files
    if taken := [str(target) for target in unnamed if _holds_something_else(target, files[target])]:
        cause = f"its later pages would replace {listed(taken)}, so nothing was printed"
        raise BadFile(f"{path}: {cause}. Choose another name, or move or delete what is in the way.")
    for target, content in files.items():
        write_bytes(target, content)
    return list(files)


def write_map(table_or_game: Table | Game[Any], path: FilePath, *, side: str | None = None) -> None:
    """Write the map alone, with its title and legend, as a PNG or SVG. It shows what both sides know, or one `side`."""
    write_bytes(path, map_bytes(table_or_game, path, side))


def map_bytes(table_or_game: Table | Game[Any], path: FilePath, side: str | None = None) -> bytes:
    papers, form = papers_for(table_or_game), ending_of(path, (".png", ".svg")).removeprefix(".")
    if not papers.has_map:
        raise impossible("Printing", "A scorekeeper has no map. Its report has the log and the score.")
    scene = papers.scene(None if side is None else papers.reader(side))
    return scene.picture(form, papers.table.title if papers.table else "", dpi=200)


def _holds_something_else(path: Path, content: bytes) -> bool:
    with suppress(OSError):
        if path.stat().st_size == len(content) and path.read_bytes() == content:
            return False
    return os.path.lexists(path)


def printed(table_or_game: Table | Game[Any], path: FilePath, **options: Any) -> dict[Path, bytes]:
    """The files that `print_out` writes."""
    papers = papers_for(table_or_game)
    first, form = path_of(path), ending_of(path, [f".{each}" for each in FORMS]).removeprefix(".")
    title = one_line(str(options.pop("title", None) or papers.title))[:200]
    pages = pages_of(papers, title, **options)
    from kit.paper.layout.render import rendered

    contents = enumerate(rendered(pages, form, title), 1)
    return {first.with_stem(f"{first.stem}-{n}") if n > 1 else first: content for n, content in contents}


def papers_for(table_or_game: object) -> Papers[Any]:
    if isinstance(table_or_game, Table):
        return _TablePapers(table_or_game)
    if isinstance(table_or_game, Game):
        return papers_of(table_or_game)
    mend = "The path goes second, and kit.load opens a save."
    raise impossible("Printing", f"Only a table or a game can be printed, not {table_or_game!r:.40}. {mend}")


def sheets_of(papers: Papers[Any]) -> list[Sheet]:
    """The sheets that have something on them."""
    has = {
        Sheet.SET_UP: papers.has_map,
        Sheet.TEMPLATES: papers.table and papers.table.pieces,
        Sheet.BRIEFING: papers.sides,
        Sheet.REFERENCE: papers.reference(),
        Sheet.MARKERS: papers.markers(),
        Sheet.RECORD: papers.record_sheet(),
    }
    return [sheet for sheet, content in has.items() if content]


def pages_of(
    papers: Papers[Any],
    title: str,
    sheet: str = "set-up",
    side: str | None = None,
    pieces: Iterable[str | Piece] | str | None = None,
    paper: str = "A4",
) -> list[Page]:
    """A sheet's pages, numbered."""
    pages: list[Page] = []
    size = Paper(paper)
    if Sheet(sheet) is Sheet.PACK:
        if side is not None or pieces is not None:
            raise impossible(
                "Printing", "The pack is for both sides, and has no templates. Leave out the side and pieces."
            )
        pages = _pack(papers, title, size)
    else:
        for each in _wanted(papers, Sheet(sheet), side is not None, pieces is not None):
            pages += _pages(papers, each, title, side, pieces, size)
            require_few_pages(len(pages))
    for number, page in enumerate(pages, 1):
        page.sign(number, len(pages))
    return pages


def _wanted(papers: Papers[Any], sheet: Sheet, side: bool, pieces: bool) -> Iterator[Sheet]:
    """The sheets asked for. "all" has a briefing only if a side is named, and templates only if pieces are."""
    offered, asked = sheets_of(papers), {Sheet.BRIEFING: side, Sheet.TEMPLATES: pieces}
    for each in (sheet, *(each for each in asked if asked[each])):
        if each not in (*offered, Sheet.ALL):
            what = "A table without a game" if isinstance(papers, _TablePapers) else "This game"
            what = "A table with no pieces" if each is Sheet.TEMPLATES and papers.table else what
            raise impossible("Printing", f"{what} has no {each} to print. Choose {listed(offered, 'or')}.")
        if sheet not in (each, Sheet.ALL):
            given = "a side" if each is Sheet.BRIEFING else "pieces"
            mend = f"Choose the sheet '{each}', or leave that out."
            raise impossible("Printing", f"The {sheet} sheet is the same whether or not you name {given}. {mend}")
    yield from (
        each for each in offered if each is sheet or (sheet is Sheet.ALL and asked.get(each, each is not Sheet.RECORD))
    )


def _pack(papers: Papers[Any], title: str, paper: Paper) -> list[Page]:
    """Every sheet for a game on a real table, in the order of use, behind a page that says what to bring."""
    offered = sheets_of(papers)

    def sheet(which: Sheet) -> list[Page]:
        return _pages(papers, which, title, None, None, paper) if which in offered else []

    def cards(side: str) -> list[Page]:
        return _written(papers.army_cards(side), paper, title, f"Army cards: {side.capitalize()}")

    parts = {"Set-up sheet": sheet(Sheet.SET_UP)}
    parts |= {
        f"Briefing: {side.capitalize()}": _briefing(papers, title, side, paper, cards=False) for side in papers.sides
    }
    parts |= {f"Army cards: {side.capitalize()}": cards(side) for side in papers.sides}
    parts |= {
        "Reference card": sheet(Sheet.REFERENCE),
        "Markers": sheet(Sheet.MARKERS),
        "Record sheet": sheet(Sheet.RECORD),
    }
    parts = {name: pages for name, pages in parts.items() if pages}
    secret = "Each briefing is for one side's eyes. " if papers.insiders else ""
    advice = [f"{secret}Print on one side of the paper, and at 100%."]

    def front(length: int) -> list[Page]:
        starts = accumulate(map(len, parts.values()), initial=length + 1)
        contents = Section("In this pack", advice, ("Sheet", "Page"), list(zip(parts, starts, strict=False)))
        flow = Flow(paper, title, dotted("Club-night pack", papers.subtitle))
        if papers.has_map:
            flow.add(*map_strips(papers.scene(), flow.width, papers.table is not None, SMALL_MAP))
        flow.write([*papers.notes(), contents, *papers.packing_list()])
        return flow.pages

    pages = [*front(len(front(1))), *chain.from_iterable(parts.values())]
    require_few_pages(len(pages))
    return pages


def _written(sections: list[Section], paper: Paper, title: str, about: str, size: float = BODY.size) -> list[Page]:
    flow = Flow(paper, title, about)
    flow.write(sections, size)
    return flow.pages if sections else []


def _pages(papers: Papers[Any], sheet: Sheet, title: str, side: str | None, pieces: Any, paper: Paper) -> list[Page]:
    if sheet is Sheet.SET_UP:
        return set_up_pages(papers, title, paper)
    if sheet is Sheet.TEMPLATES and papers.table:
        return template_pages(papers.table, _chosen(papers.table, pieces), title, paper)
    if sheet is Sheet.MARKERS:
        return marker_pages(papers.markers(), title, paper)
    if sheet is Sheet.BRIEFING:
        return _briefing(papers, title, side, paper)
    if sheet is Sheet.RECORD:
        return _written(papers.record_sheet(), paper, title, dotted("Record sheet", papers.subtitle), RECORD_TYPE)
    return _written(papers.reference(), paper, title, "Reference card, with the house rules in force", CARD_TYPE)


def _briefing(papers: Papers[Any], title: str, side: str | None, paper: Paper, cards: bool = True) -> list[Page]:
    if side is None:
        raise impossible("Printing", f"A briefing is for one side's eyes. Name the side: {listed(papers.sides, 'or')}.")
    side = choose(side, papers.sides, "side")
    flow = Flow(paper, title, dotted(f"Briefing: {side[:1].upper()}{side[1:]}", papers.subtitle, papers.moment(side)))
    if papers.has_map:
        flow.add(*map_strips(papers.scene(side), flow.width, measured=papers.table is not None))
    flow.write([*papers.notes(), *papers.briefing(side), *(papers.army_cards(side) if cards else ())])
    return flow.pages


def _chosen(table: Table, pieces: Any) -> list[Piece]:
    """The pieces named, once each; by default all the terrain."""
    if pieces is None:
        return terrain_of(table) or list(table)
    names = pieces if isinstance(pieces, Iterable) and not isinstance(pieces, str) else [pieces]
    chosen = list(dict.fromkeys(table[each.name if isinstance(each, Piece) else each] for each in names))
    if not chosen:
        raise impossible("Printing", "No piece is chosen. Choose one or more for their templates.")
    return chosen
