"""Designing a Flames of War table from Python. `flames_of_war.designer` does the same by mouse."""

from kit.games.flames_of_war.design.plan import AddKind, Design, HouseRules, SetMission, example
from kit.play.actions import AmendRules
from kit.table.design.collection import Collect, Disown, LayOut, Own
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

__all__ = [
    "Add", "AddKind", "AmendRules", "Collect", "Design", "Disown", "Draw", "Duplicate", "HouseRules", "LayOut", "Lock",
    "Mirror", "Move", "Own", "Place", "Pull", "Remove", "Rename", "Resize", "ResizeTable", "SetMission", "SetSide",
    "Shift", "Snap", "example",
]  # fmt: skip
