"""The battle report: one web page that steps through a game with no kernel and no network."""

from collections.abc import Iterable
from html import escape
from itertools import accumulate, groupby
from string import Template
from typing import Any

from kit.files.disk import FilePath, ending_of, write_bytes
from kit.paper.page import dotted
from kit.paper.papers import Line, Papers, papers_of
from kit.paper.report import svg
from kit.paper.report.reels import Reel
from kit.paper.webpage import sections_html, static, webpage
from kit.play.dice import Throw
from kit.play.game import Game
from kit.play.objections import impossible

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
    marks, legend, moment, verdict, details = (Reel() for _ in range(5))
    width = depth = 0
    missing = [step for step in range(max(history)) if step not in history]
    stills = list(accumulate(range(1, max(history) + 1), lambda last, n: history.get(n, last), initial=history[0]))
    for still in reversed(stills):
        scene, score = still.scene(side), [sections_html([section]) for section in still.score(side)]
        width, depth = map(max, (width, depth), svg.extent(scene))
        marks.add(svg.elements(scene))
        legend.add(map(svg.swatch, scene.legend))
        moment.add([f"<span>{escape(still.moment(side))}</span>"])
        verdict.add(score[:1])
        details.add(score[1:])
    body = Template(static("report.html")).substitute(
        title=escape(papers.title),
        subtitle=escape(dotted(papers.subtitle, _readership(papers, side))),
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
    return webpage(f"{papers.title}: battle report", body, "report.css").encode(errors="replace")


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
    return f'<p data-step="{line.step}">{escape(line.what)}{"".join(map(_throw, line.throws))}{overruled}</p>'


def _throw(throw: Throw) -> str:
    """A roll's faces, with those that passed a test in bold, and what they came to."""
    tags = ("b" if throw.score and face >= throw.score else "i" for face in throw.faces)
    faces = "".join(f"<{tag}>{face}</{tag}>" for tag, face in zip(tags, throw.faces, strict=True))
    words = f"{throw.actor}, {throw.purpose}" + f" [{throw.needed}]: {throw.outcome}" * bool(throw.needed)
    return f'<small><span class="dice">{faces}</span> {escape(words)}</small>'
