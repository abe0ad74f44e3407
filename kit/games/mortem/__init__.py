"""Mortem et Gloriam: size, choose and place the terrain, then ask what it does."""

from typing import TYPE_CHECKING

from kit.games.mortem.allowance import catalogue
from kit.games.mortem.choosing import Choose, Pass
from kit.games.mortem.collection import Collection
from kit.games.mortem.ground import footing
from kit.games.mortem.house_rules import HouseRules
from kit.games.mortem.layout import Layout, generate
from kit.games.mortem.outlook import forecast
from kit.games.mortem.placing import Leave, Pivot, Place, Remove, Shift
from kit.games.mortem.preparing import Collect, Discard, LayWater, LayWaterway, Restock
from kit.games.mortem.scale import Scale
from kit.games.mortem.sight import encounter, hidden_from
from kit.games.mortem.sizing import outline, size_ok, size_up
from kit.play.actions import AmendRules

if TYPE_CHECKING:
    from kit.games.mortem.desks.layout_desk import LayoutDesk

__all__ = [
    "AmendRules", "Choose", "Collect", "Collection", "Discard", "HouseRules", "LayWater", "LayWaterway", "Layout",
    "Leave", "Pass", "Pivot", "Place", "Remove", "Restock", "Scale", "Shift",
    "catalogue", "desk", "encounter", "footing", "forecast", "generate", "hidden_from", "outline", "size_ok", "size_up",
]  # fmt: skip


def desk(layout: Layout | None = None) -> "LayoutDesk":
    """A live map and controls for laying a table; by default a bare one, with fresh dice."""
    from kit.games.mortem.desks.layout_desk import LayoutDesk

    return LayoutDesk(layout)
