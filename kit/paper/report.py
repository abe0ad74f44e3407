"""The battle report: one web page that steps through a game with no kernel and no network."""

import json
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from html import escape
from importlib.resources import files
from itertools import accumulate, groupby
from string import Template
from typing import Any

import numpy as np

from kit.draw.marks import PALETTE, Mark, Role, take_apart
from kit.draw.scene import Scene
from kit.files.disk import FilePath, ending_of, write_bytes
from kit.paper.layout.page import dotted
from kit.paper.papers import Line, Papers, Section, papers_of
from kit.play.dice import Throw
from kit.play.game import Game
from kit.play.objections import impossible

# The page itself forbids the browser to fetch anything.
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def static(name: str) -> str:
    return (files("kit.paper") / "static" / name).read_text(encoding="utf-8")


def webpage(title: str, body: str, *styles: str) -> str:
    """A page round some markup, with the map's inks as CSS variables and any more style sheets by name."""
    light, dark = ("".join(f"--{name}:{inks[theme]};" for name, inks in PALETTE.items()) for theme in (0, 1))
    inks = f":root{{{light}}}\n@media screen and (prefers-color-scheme:dark){{:root{{{dark}}}}}\n"
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="data:,">\n<title>{escape(title)}</title>\n'
        f"<style>\n{inks}{''.join(map(static, ('webpage.css', *styles)))}</style>\n{body}\n</html>\n"
    )


def sections_html(sections: Iterable[Section]) -> str:
    return "\n".join(map(_section, sections))


def _section(section: Section) -> str:
    heading = f"<h2>{escape(section.heading)}</h2>" if section.heading else ""
    words = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in section.paragraphs)
    header = _row("th", section.header) if section.header else ""
    table = f"<table>{header}{''.join(_row('td', cells) for cells in section.rows)}</table>" if section.rows else ""
    return f"<section>{heading}{words}{table}</section>"


def _row(tag: str, cells: Sequence[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"


FINE = 10  # SVG units to a pixel, so that whole numbers are precise enough


def extent(scene: Scene) -> tuple[int, int]:
    """The width and depth of a scene's drawing, with its margins."""
    width, depth = (round((side + 2 * scene.margin) * _scale(scene)) for side in (scene.width, scene.depth))
    return width, depth


def elements(scene: Scene) -> list[str]:
    """Every mark from the bottom up, and then every label."""
    scale, west, north = _scale(scene), -scene.margin, scene.depth + scene.margin
    paths = [path for mark in scene.drawn for path in mark.remembered(_paths, scale, west, north)]
    labels = [
        f'<text x="{(x - west) * scale:.0f}" y="{(north - y) * scale:.0f}" font-size="{size * FINE:g}" '
        f'style="fill:{_colour(ink)}"{" class=tag" if tag else ""}>{escape(text)}</text>'
        for x, y, text, ink, size, tag, *_ in scene.labels
    ]
    return [markup for _, markup in sorted(paths, key=lambda path: path[0])] + labels


def swatch(role: Role) -> str:
    """A role's entry in the legend."""
    shape = "M15 15h150v90h-150z" if role.fill else "M0 60h180"
    return f'<li><svg viewBox="0 0 180 120"><path d="{shape}" {_style(role, True)}/></svg>{escape(role.name)}</li>'


def _scale(scene: Scene) -> float:
    return FINE / scene.pixel


def _paths(mark: Mark, scale: float, west: float, north: float) -> list[tuple[tuple[int, bool], str]]:
    """A mark's areas and its lines, each with its place in the order of drawing."""

    def stroke(corners: np.ndarray) -> str:
        points = np.rint((corners - (west, north)) * (scale, -scale)).astype(int)
        steps = " ".join(map(str, np.diff(points, axis=0).ravel().tolist()))
        return f"M{points[0, 0]} {points[0, 1]}l{steps}".replace(" -", "-")

    areas, lines = take_apart(mark.shape)
    drawn = {True: "".join(f"{stroke(ring)}z" for area in areas for ring in area), False: "".join(map(stroke, lines))}
    tip = f"<title>{escape(mark.tip)}</title>" if mark.tip else ""
    return [
        ((mark.role.layer, not filled), f'<path d="{path}" {_style(mark.role, filled)}>{tip}</path>')
        for filled, path in drawn.items()
        if path
    ]


def _colour(ink: str) -> str:
    return f"var(--{ink})" if ink in PALETTE else ink


def _style(role: Role, filled: bool) -> str:
    rules = {
        f"fill:{_colour(role.fill)}": filled and role.fill,
        f"fill-opacity:{role.opacity:.2g}": filled and role.opacity < 1,
        f"stroke:{_colour(role.line)};stroke-width:{role.width * FINE:g}": role.line,
        f"stroke-dasharray:{5 * FINE} {4 * FINE}": role.dashed,
    }
    return f'style="{";".join(rule for rule, holds in rules.items() if holds)}"'


class SteppedPart:
    """One part of the page, given from its last step back to its first.

    The last step is written out, so that it shows with no script. The elements that it lacks follow, hidden, and
    `report.js` makes each earlier step from the one after it by a few splices.

    >>> part = SteppedPart()
    >>> part.add(["<p>a</p>", "<p>c</p>"])
    >>> part.add(["<p>a</p>", "<p>b</p>"])
    >>> print(part.markup("div"))
    <div data-splices="[[[1,1,2]]]"><p>a</p><p>c</p></div><div hidden><p>b</p></div>
    """

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._frame: list[int] | None = None
        self._shown = 0
        self._splices: list[list[list[int]]] = []

    def add(self, elements: Iterable[str]) -> None:
        frame = [self._numbers.setdefault(each, len(self._numbers)) for each in dict.fromkeys(elements)]
        if self._frame is None:
            self._shown = len(frame)
        else:
            edits = SequenceMatcher(None, self._frame, frame, autojunk=False).get_opcodes()
            self._splices.append([[at, j - i, *frame[at:end]] for kind, i, j, at, end in edits if kind != "equal"])
        self._frame = frame

    def markup(self, tag: str, attributes: str = "") -> str:
        elements, splices = list(self._numbers), json.dumps(self._splices, separators=(",", ":"))
        shown, spare = "".join(elements[: self._shown]), "".join(elements[self._shown :])
        store = f"<defs>{spare}</defs>" if tag == "g" else f"<{tag} hidden>{spare}</{tag}>"
        return f'<{f"{tag} {attributes}".strip()} data-splices="{splices}">{shown}</{tag}>{store}'


ENDINGS = (".html", ".htm")


def write_report(game: Game[Any], path: FilePath, *, side: str | None = None) -> None:
    """Write a game so far as one HTML file: the map step by step, the log with its dice, and the score.

    It holds what both sides know. In a game with secrets, `side` names a side, or the "umpire", to be told more.
    """
    if not isinstance(game, Game):
        raise impossible("Reports", f"{game!r:.60} is not a game. Give one that you have played, or kit.load(path).")
    ending_of(path, ENDINGS)
    write_bytes(path, report(papers_of(game), side))


def report(papers: Papers[Any], side: str | None = None) -> bytes:
    side = None if side is None else papers.reader(side)
    history = papers.history(side)
    marks, legend, moment, verdict, details = (SteppedPart() for _ in range(5))
    width = depth = 0
    missing = [step for step in range(max(history)) if step not in history]
    stills = list(accumulate(range(1, max(history) + 1), lambda last, n: history.get(n, last), initial=history[0]))
    for still in reversed(stills):
        scene = still.scene(side) if papers.has_map else Scene(1, 1, ())
        score = [sections_html([section]) for section in still.score(side)]
        width, depth = map(max, (width, depth), extent(scene))
        marks.add(elements(scene))
        legend.add(map(swatch, scene.legend))
        moment.add([f"<span>{escape(still.moment(side))}</span>"])
        verdict.add(score[:1])
        details.add(score[1:])
    body = Template(static("report.html")).substitute(
        title=escape(papers.title),
        subtitle=escape(dotted(papers.subtitle, _readership(papers, side))),
        notes=sections_html(papers.notes()),
        warning=_warning(missing),
        size=f"{width} {depth}",
        marks=marks.markup("g"),
        legend=legend.markup("ul", 'id="legend"'),
        moment=moment.markup("span", 'id="moment"'),
        verdict=verdict.markup("div", 'id="verdict"'),
        details=details.markup("div", 'id="details"'),
        last=max(history),
        log=_log(papers.log(side)),
        script=static("report.js"),
    )
    styles = ["report.css"] if papers.has_map else ["report.css", "report_without_map.css"]
    return webpage(f"{papers.title}: battle report", body, *styles).encode(errors="replace")


def _warning(missing: list[int]) -> str:
    if not missing:
        return ""
    return (
        f'<p id="warning">This game was saved before a rule was corrected, so the map and the score stand still from '
        f"step {missing[0]} to step {missing[-1]}. The log is whole.</p>"
    )


def _readership(papers: Papers[Any], side: str | None) -> str:
    if not papers.insiders:
        return ""
    if side is None:
        return "As an onlooker saw it"
    return f"As {side.title()} knew it" if side in papers.sides else f"The {side}'s report, with every secret"


def _log(lines: Iterable[Line]) -> str:
    spells = groupby(lines, lambda line: line.when)
    return "\n".join(f"<h3>{escape(when)}</h3>{''.join(map(_line, spell))}" for when, spell in spells)


def _line(line: Line) -> str:
    overruled = "".join(f"<small><b>Umpire overruled</b> {escape(each)}</small>" for each in line.overruled)
    what = f"<b>Undone:</b> <s>{escape(line.what)}</s>" if line.undone else escape(line.what)
    return f'<p data-step="{line.step}">{what}{"".join(map(_throw, line.throws))}{overruled}</p>'


def _throw(throw: Throw) -> str:
    """A roll's faces, with those that passed a test in bold, and what they came to."""
    tags = ("b" if throw.score and face >= throw.score else "i" for face in throw.faces)
    faces = "".join(f"<{tag}>{face}</{tag}>" for tag, face in zip(tags, throw.faces, strict=True))
    words = f"{throw.actor}, {throw.purpose}" + (f" [{throw.needed}]: {throw.outcome}" if throw.needed else "")
    return f'<small><span class="dice">{faces}</span> {escape(words)}{throw.remark}</small>'
