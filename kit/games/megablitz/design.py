"""What Megablitz brings to the table designer: its terrain, sized in kilometres, and its objections."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import shapely

from kit.draw.plans import plan_scene
from kit.draw.scene import Pictured, Scene
from kit.games.megablitz.house_rules import USUAL, HouseRules
from kit.games.megablitz.map.ground import Ground, Surface, Terrain, terrain_of
from kit.games.megablitz.views.drawing import in_kilometres, terrain_marks
from kit.play.checked import checked
from kit.play.objections import Objection
from kit.table.design import design
from kit.table.design.corners import AddCorner, FindBends, MoveCorner, RemoveCorner
from kit.table.design.edits import (
    Add,
    Draw,
    Duplicate,
    Lock,
    Mirror,
    Move,
    Place,
    Pull,
    Remove,
    Rename,
    Resize,
    ResizeTable,
    SetSide,
    Shift,
    Snap,
)
from kit.table.design.layout import Collect, Disown, LayOut, Own
from kit.table.design.plan import Cut, Fault, Plan, ReadyMade
from kit.table.design.tracing import Trace, Underlay
from kit.table.design.words import Arrow, Describe, Erase, Label, Relabel
from kit.table.geometry.shapes import overlap
from kit.table.table import Piece

__all__ = [
    "Add", "AddCorner", "Arrow", "Collect", "Describe", "Design", "Disown", "Draw", "Duplicate", "Erase", "FindBends",
    "Label", "LayOut", "Lock", "Mirror", "Move", "MoveCorner", "Own", "Place", "Pull", "Relabel", "Remove",
    "RemoveCorner", "Rename", "Resize", "ResizeTable", "SetSide", "Shift", "Snap", "Trace", "Underlay",
]  # fmt: skip

# In kilometres.
PALETTE = {
    Terrain.ROAD: ReadyMade(Cut.STRIP, 12, 0.3, line=True, through=True),
    Terrain.RAILWAY: ReadyMade(Cut.BLOCK, 12, 0.25, line=True, through=True),
    Terrain.RIVER: ReadyMade(Cut.STRIP, 12, 0.55, line=True, through=True),
    Terrain.BRIDGE: ReadyMade(Cut.BLOCK, 1.4, 0.7),
    Terrain.WATER: ReadyMade(Cut.PATCH, 4, 2.5),
    Terrain.WOOD: ReadyMade(Cut.PATCH, 4, 3),
    Terrain.BUILT_UP: ReadyMade(Cut.PATCH, 2.5, 2.2),
    Terrain.HILL: ReadyMade(Cut.PATCH, 5, 3),
    Terrain.CROPS: ReadyMade(Cut.BLOCK, 3, 2),
    Terrain.SOFT_SAND: ReadyMade(Cut.PATCH, 4, 3),
    Terrain.WALL: ReadyMade(Cut.BLOCK, 4, 0.1, line=True),
    Terrain.SCENERY: ReadyMade(Cut.PATCH, 2, 2),
    Terrain.OBJECTIVE: ReadyMade(Cut.BLOCK, 0.8, 0.8),
    Terrain.DEPLOYMENT_AREA: ReadyMade(Cut.BLOCK, 5, 5),
}


@checked
class MegablitzPlan(Plan):
    rules: HouseRules = USUAL

    @property
    def km(self) -> float:
        return self.rules.kilometre(self.unit)

    @cached_property
    def palette(self) -> Mapping[str, ReadyMade]:
        return {kind.value: piece.scaled(self.km) for kind, piece in PALETTE.items()}

    def readied(self, piece: Piece) -> Piece:
        return replace(piece, kind=terrain_of(piece).value)

    def find_faults(self) -> Iterator[Fault]:
        ground = Ground(self.table, self.km)
        for piece in self.table:
            if piece.kind in (Terrain.ROAD, Terrain.RAILWAY):
                wet = ground.surfaces[Surface.WET].shape
                dry = shapely.get_num_geometries(piece.shape.difference(wet))
                if dry > shapely.get_num_geometries(piece.shape):
                    message = f"{piece.name} is cut by water. Put a bridge where it crosses."
                    yield Fault(Objection("Bridges", message, overlap(piece.shape, wet)), (piece.name,))
            elif piece.kind == Terrain.BRIDGE and not piece.shape.intersects(ground.surfaces[Surface.WATER].shape):
                yield Fault(Objection("Bridges", f"{piece.name} crosses no water.", piece.shape), (piece.name,))


class Design(design.Design[MegablitzPlan], Pictured):
    """A Megablitz table being designed."""

    kind = "megablitz.design"
    state_type = MegablitzPlan

    def scene(self) -> Scene:
        """A picture of the table, with its objections and a scale in kilometres."""
        return in_kilometres(plan_scene(self.state, terrain_marks), self.state.unit, self.state.km)
