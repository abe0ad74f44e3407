"""Designing a Flames of War table from Python. `flames_of_war.designer` does the same by mouse."""

from kit.games.flames_of_war.design.plan import AddKind, Design, HouseRules, SetForces, SetMission, example
from kit.play.actions import AmendRules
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
from kit.table.design.tracing import Trace, Underlay
from kit.table.design.words import Arrow, Describe, Erase, Label, Relabel

__all__ = [
    "Add", "AddCorner", "AddKind", "AmendRules", "Arrow", "Collect", "Describe", "Design", "Disown", "Draw",
    "Duplicate", "Erase", "FindBends", "HouseRules", "Label", "LayOut", "Lock", "Mirror", "Move", "MoveCorner", "Own",
    "Place", "Pull", "Relabel", "Remove", "RemoveCorner", "Rename", "Resize", "ResizeTable", "SetForces",
    "SetMission", "SetSide", "Shift", "Snap", "Trace", "Underlay", "example",
]  # fmt: skip
