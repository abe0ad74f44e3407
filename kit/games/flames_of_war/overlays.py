"""Sight and reach, as marks to lay over a map."""

import shapely
from shapely import Geometry

from kit.draw.scene import Layer, Mark, Role
from kit.games.flames_of_war.seeing import SightLine
from kit.play.checked import Point
from kit.table.table import Table

HIDDEN = Role("out of sight", fill="slate", opacity=0.42, layer=Layer.OVERLAY)
CONCEALED = Role(
    "seen as Concealed", fill="violet", line="violet", width=0.8, opacity=0.2, dashed=True, layer=Layer.OVERLAY
)
REACH = Role("in reach", fill="green", line="green", opacity=0.14, layer=Layer.OVERLAY)
CLEAR_LINE = Role(line="ink", width=1.6, layer=Layer.ALERT)
BLOCKED_LINE = Role("blocked", line="alert", width=1.6, dashed=True, layer=Layer.ALERT, text="alert")


def sight_marks(table: Table, seen: Geometry, concealed: Geometry) -> list[Mark]:
    """Shade what is not seen, so that what is seen stays easy to read."""
    return [Mark(table.shape.difference(seen), HIDDEN), Mark(concealed, CONCEALED)]


def reach_marks(region: Geometry) -> list[Mark]:
    return [] if region.is_empty else [Mark(region.simplify(region.length / 20_000), REACH)]


def line_marks(start: Point, end: Point, line: SightLine) -> list[Mark]:
    """A line of sight, which goes on dashed from where it is blocked."""
    if line.blocked_at is None:
        return [Mark(shapely.LineString([start, end]), CLEAR_LINE)]
    return [
        Mark(shapely.LineString([start, line.blocked_at]), CLEAR_LINE),
        Mark(shapely.LineString([line.blocked_at, end]), BLOCKED_LINE),
        Mark(shapely.Point(line.blocked_at), BLOCKED_LINE, f"blocked by {line.by}"),
    ]
