"""Sections as HTML, and the one self-contained page that holds them."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from kit.draw.palette import PALETTE
from kit.paper.papers import Section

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
    heading = f"<h2>{escape(section.heading)}</h2>" * bool(section.heading)
    words = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in section.paragraphs)
    rows = _row("th", section.header) * bool(section.header) + "".join(_row("td", cells) for cells in section.rows)
    return f"<section>{heading}{words}{f'<table>{rows}</table>' * bool(section.rows)}</section>"


def _row(tag: str, cells: Sequence[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"
