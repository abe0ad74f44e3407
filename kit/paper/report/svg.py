"""A scene as SVG elements, one a mark, in the page's inks, so that the steps of a report can share them."""

from functools import lru_cache
from html import escape

import numpy as np

from kit.draw.labels import pixel_of, place_labels
from kit.draw.scene import Mark, Role, Scene
from kit.draw.strokes import take_apart

FINE = 10  # SVG units to a pixel, so that whole numbers are precise enough


def extent(scene: Scene) -> tuple[int, int]:
    """The width and depth of a scene's drawing, with its margins."""
    width, depth = (round((side + 2 * scene.margin) * _scale(scene)) for side in (scene.width, scene.depth))
    return width, depth


def elements(scene: Scene) -> list[str]:
    """Every mark from the bottom up, and then every label."""
    scale, west, north = _scale(scene), -scene.margin, scene.depth + scene.margin
    paths = [path for mark in scene.marks for path in _paths(mark, scale, west, north)]
    labels = [
        f'<text x="{(x - west) * scale:.0f}" y="{(north - y) * scale:.0f}" font-size="{size * FINE:g}" '
        f'style="fill:var(--{ink})"{" class=tag" * tag}>{escape(text)}</text>'
        for x, y, text, ink, size, tag in place_labels(scene)
    ]
    return [markup for _, markup in sorted(paths, key=lambda path: path[0])] + labels


def swatch(role: Role) -> str:
    """A role's entry in the legend."""
    shape = "M15 15h150v90h-150z" if role.fill else "M0 60h180"
    return f'<li><svg viewBox="0 0 180 120"><path d="{shape}" {_style(role, True)}/></svg>{escape(role.name)}</li>'


def _scale(scene: Scene) -> float:
    return FINE / pixel_of(scene)


@lru_cache(maxsize=4096)
def _paths(mark: Mark, scale: float, west: float, north: float) -> list[tuple[tuple[int, bool], str]]:
    """A mark's areas and its lines, each with its place in the order of drawing."""

    def stroke(corners: np.ndarray) -> str:
        points = np.rint((corners - (west, north)) * (scale, -scale)).astype(int)
        steps = " ".join(map(str, np.diff(points, axis=0).ravel().tolist()))
        return f"M{points[0, 0]} {points[0, 1]}l{steps}".replace(" -", "-")

    areas, lines = take_apart(mark.shape)
    drawn = {True: "".join(f"{stroke(ring)}z" for area in areas for ring in area), False: "".join(map(stroke, lines))}
    tip = f"<title>{escape(mark.tip)}</title>" * bool(mark.tip)
    return [
        ((mark.role.layer, not filled), f'<path d="{path}" {_style(mark.role, filled)}>{tip}</path>')
        for filled, path in drawn.items()
        if path
    ]


def _style(role: Role, filled: bool) -> str:
    rules = {
        f"fill:var(--{role.fill})": filled and role.fill,
        f"fill-opacity:{role.opacity:.2g}": filled and role.opacity < 1,
        f"stroke:var(--{role.line});stroke-width:{role.width * FINE:g}": role.line,
        f"stroke-dasharray:{5 * FINE} {4 * FINE}": role.dashed,
    }
    return f'style="{";".join(rule for rule, holds in rules.items() if holds)}"'
