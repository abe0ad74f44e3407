"""Mortem et Gloriam: size, choose and place the terrain, then ask what it does."""

from typing import TYPE_CHECKING

from kit.games.mortem.actions import (
    Choose,
    Collect,
    Discard,
    LayWater,
    LayWaterway,
    Leave,
    Pass,
    Pivot,
    Place,
    Remove,
    Restock,
    RollSector,
    Shift,
)
from kit.games.mortem.collection import Collection
from kit.games.mortem.house_rules import HouseRules, Scale
from kit.games.mortem.layout import Layout, example, forecast, generate
from kit.games.mortem.sight import encounter, footing, hidden_from
from kit.games.mortem.sizing import outline, size_ok, size_up
from kit.games.mortem.terrain import catalogue
from kit.play.actions import AmendRules

if TYPE_CHECKING:
    from kit.games.mortem.desks.layout_desk import LayoutDesk

__all__ = [
    "AmendRules", "Choose", "Collect", "Collection", "Discard", "HouseRules", "LayWater", "LayWaterway", "Layout",
    "Leave", "Pass", "Pivot", "Place", "Remove", "Restock", "RollSector", "Scale", "Shift", "catalogue", "desk",
    "encounter", "example", "footing", "forecast", "generate", "hidden_from", "outline", "size_ok", "size_up",
]  # fmt: skip


def desk(layout: Layout | None = None) -> "LayoutDesk":
    """A live map and controls for laying a table; by default a bare one, with fresh dice."""
    from kit.games.mortem.desks.layout_desk import LayoutDesk

    return LayoutDesk(layout)
