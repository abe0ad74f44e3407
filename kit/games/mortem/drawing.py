"""How the terrain, the sectors and the legal positions look."""

from collections.abc import Iterator
from dataclasses import replace

import shapely

from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Scene
from kit.draw.terrain import LOOKS, bare_scene, pen_for, piece_marks
from kit.games.mortem.actions import shifts
from kit.games.mortem.house_rules import Sector
from kit.games.mortem.positions import moving_constraints, placing_constraints, room, sector
from kit.games.mortem.state import Adjustment, State
from kit.games.mortem.terrain import WATERWAYS, Terrain, is_hill, ridge_of, slope_of, summary
from kit.table.geometry.shapes import moved
from kit.table.table import Piece

RIDGE = Role("ridge", line="earth", width=3)
SECTORS = Role("sector", line="pencil", dashed=True, layer=Layer.GROUND)
SEAT = Role(layer=Layer.GROUND, text="pencil", size=10.5, inline=True)
FREE = Role("the piece may lie here", fill="green", opacity=0.1, layer=Layer.GROUND)
PIN = Role(fill="ink", line="paper", layer=Layer.ALERT)
CENTRES = Role("its centre may go here", fill="green", line="green", opacity=0.3, layer=Layer.ALERT)


def terrain_marks(piece: Piece, pen: float, sign: str, movable: bool = False) -> tuple[Mark, ...]:
    """A piece with its ridge. One that is `movable` rides above the others."""
    kind, slope = Terrain(piece.kind), slope_of(piece)
    look = replace(LOOKS[kind], texture=LOOKS[slope].texture) if slope else LOOKS[kind]
    layer = Layer.TOKENS if movable else Layer.TERRAIN
    tip = f"{piece.name}\n{kind}{f' with {slope}' if slope else ''}\n{summary(kind, slope, sign)}"
    is_long = piece.shape.length > 100 * pen and kind in (*WATERWAYS, Terrain.DEEP_WATER)
    label = "" if is_long else None  # its name would land on a neighbour
    marks = piece_marks(piece, pen, replace(look, layer=layer), label, tip, movable)
    return (*marks, Mark(ridge_of(piece), replace(RIDGE, layer=layer))) if is_hill(piece) else marks


def sectored_scene(state: State) -> Scene:
    """The table with its sectors and the players' edges, and a ruler that reads in base widths too."""
    table, scene = state.table, bare_scene(state.table)
    flank = sector(state, Sector.LEFT).bounds[2]
    marks = [Mark(shapely.MultiLineString([[(x, 0), (x, table.depth)] for x in (flank, table.width - flank)]), SECTORS)]
    x = (table.width // 60 + 0.5) * 30  # between two of the edge's numbers
    seats = {"Defender": -scene.margin / 2, "Invader": table.depth + scene.margin / 2}
    marks += [Mark(shapely.Point(x, y), SEAT, player) for player, y in seats.items()]
    return replace(scene, scales=((1 / state.bw, state.scale.sign), *scene.scales)).plus(marks)


def layout_scene(state: State, held: Piece | None = None, angle: float = 0) -> Scene:
    """The table, with the legal positions for the piece in play. `held` is that piece, where it hovers."""
    pen, sign, active = pen_for(state.table), state.scale.sign, held or (state.latest if state.options else None)
    resting = state.table.without(state.latest.name) if state.options else state.table
    others = [mark for piece in resting for mark in terrain_marks(piece, pen, sign)]
    pin = [Mark(shapely.Point(active.centre).buffer(pen / 3), PIN)] if active else []
    lifted = [*terrain_marks(active, pen, sign, movable=True), *pin] if active else []
    if state.options and Adjustment.PIVOT not in state.options:
        lifted = [replace(mark, turnable=False) for mark in lifted]
    return sectored_scene(state).plus([*others, *_guides(state, angle), *lifted])


def _guides(state: State, angle: float) -> Iterator[Mark]:
    if state.hand:
        constraints = placing_constraints(state)
        yield Mark(constraints.free, FREE)
        centres = room(constraints, state.hand.moved(turn=angle).shape)
    elif Adjustment.SHIFT in state.options:
        centres = moved(shifts(state, moving_constraints(state)), state.latest.centre)
    else:
        return
    # Lines and slivers are thickened, to be seen.
    yield Mark(centres.buffer(state.bw / 10, quad_segs=2), CENTRES)
