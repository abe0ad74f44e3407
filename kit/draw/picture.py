"""Scenes drawn with matplotlib, for pictures that need neither a browser nor a kernel."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from kit.draw.labels import MISSING_GLYPH, Label
from kit.draw.marks import LIGHT, Mark, Role, span_of, take_apart

POINTS = 0.75  # to a pixel


def picture(
    marks: Sequence[Mark],
    labels: Sequence[Label],
    roles: Sequence[Role],
    width: float,
    depth: float,
    margin: float,
    form: str,
    title: str,
    dpi: int,
) -> bytes:
    """The marks on a surface, over a legend of some roles."""
    longest = span_of(width, depth)
    figure = Figure(figsize=(8, 8 * depth / longest + 1), facecolor=_ink("paper"), layout="constrained")
    axes = figure.add_subplot(xlim=(-margin, width + margin), ylim=(-margin, depth + margin), aspect="equal")
    _paint(axes, marks, labels)
    if title:
        figure.set_layout_engine("constrained", h_pad=0.12)
        families = ["DejaVu Sans", *spare_families(title)]
        axes.set_title(title, size=min(14, 800 / len(title)), color=_ink("ink"), parse_math=False, family=families)
    if roles:
        keys = [Patch(**_style(role)) if role.fill else Line2D([], [], color=_ink(role.line)) for role in roles]
        names = [role.name.replace("$", r"\$") for role in roles]
        figure.legend(keys, names, loc="outside lower center", ncols=7, fontsize=7.5, frameon=False)
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", MISSING_GLYPH)
        figure.savefig(file, format=form, dpi=dpi)
    return file.getvalue()


def _paint(axes: Axes, marks: Sequence[Mark], labels: Sequence[Label]) -> None:
    axes.set_axis_off()
    for mark in marks:
        for patch in patches(mark):
            axes.add_artist(patch)
    tag = {"boxstyle": "round,pad=0.2", "facecolor": _ink("paper", 0.8), "linewidth": 0}
    for label in labels:
        axes.text(
            *label[:3],
            color=_ink(label.ink),
            size=label.size * POINTS * 0.92,
            bbox=tag if label.tag else None,
            ha="center",
            va="center",
            zorder=100,
            parse_math=False,
            family=["DejaVu Sans", *spare_families(label.text)],
        )


def spare_families(text: str) -> list[str]:
    """The machine's own fonts that it takes to print the letters which DejaVu lacks, such as Chinese ones."""
    usual = font_manager.get_font(font_manager.findfont("DejaVu Sans")) if not text.isascii() else None
    missing = {
        ord(letter) for letter in text if usual and letter.isprintable() and not usual.get_char_index(ord(letter))
    }
    families = []
    while missing and _installed():
        family, letters = max(_installed().items(), key=lambda font: len(missing & font[1]))
        if missing.isdisjoint(letters):
            break
        families.append(family)
        missing -= letters
    return families


@cache
def _installed() -> dict[str, set[int]]:
    """The letters of each family on the machine, sans-serif ones first. Matplotlib's own list may be out of date."""
    found: dict[str, set[int]] = {}
    for path in sorted(font_manager.findSystemFonts(), key=lambda path: ("serif" in path.lower(), path)):
        with suppress(OSError, RuntimeError, NotImplementedError):  # a font that is damaged, or made of pictures
            font_manager.fontManager.addfont(path)
            font = FT2Font(path)
            if font.family_name not in found and "lastresort" not in font.family_name.lower().replace(" ", ""):
                found[font.family_name] = set(font.get_charmap())
    return found


def patches(mark: Mark, inks: Mapping[str, str] = LIGHT) -> Iterator[PathPatch]:
    """A mark's areas, and then its lines."""
    (areas, lines), style = take_apart(mark.shape), _style(mark.role, inks)
    if areas:
        rings = Path.make_compound_path(*(Path(ring, closed=True) for area in areas for ring in area))
        yield PathPatch(rings, zorder=2 * mark.role.layer, **style)
    if lines:
        strokes = Path.make_compound_path(*map(Path, lines))
        yield PathPatch(strokes, zorder=2 * mark.role.layer + 1, fill=False, **style)


def _ink(name: str, opacity: float = 1, inks: Mapping[str, str] = LIGHT) -> tuple[float, float, float, float]:
    return to_rgba(inks.get(name, name), opacity) if name else (0, 0, 0, 0)


def _style(role: Role, inks: Mapping[str, str] = LIGHT) -> dict[str, Any]:
    return {
        "facecolor": _ink(role.fill, role.opacity, inks),
        "edgecolor": _ink(role.line, 1, inks),
        "linewidth": role.width * POINTS,
        "linestyle": "--" if role.dashed else "-",
        "joinstyle": "round",
    }
