"""Megablitz: divisions and corps, with hidden orders, hidden strengths and an umpire's books."""

from typing import TYPE_CHECKING

from kit.games.megablitz.air import AirCombat, Fly, Intercept, Land, Strike
from kit.games.megablitz.battle import Battle
from kit.games.megablitz.casualties import TakeHits
from kit.games.megablitz.combat import Fight, combat_odds
from kit.games.megablitz.design import Design
from kit.games.megablitz.engineering import FinishWork, Task
from kit.games.megablitz.house_rules import HouseRules
from kit.games.megablitz.marching import Intend
from kit.games.megablitz.moves import Move
from kit.games.megablitz.mustering import Correct, Deploy, Disband, Enlist, Muster, ReplaceHQ, Weather
from kit.games.megablitz.ordering import PlaceOrder
from kit.games.megablitz.orders import allowed_orders
from kit.games.megablitz.overnight import Recover, Resupply, Surrender
from kit.games.megablitz.rates import movement_rate
from kit.games.megablitz.recce import CounterRecce, Recce, recce_odds
from kit.games.megablitz.rosters import read_formations, write_formations
from kit.games.megablitz.sample import example
from kit.games.megablitz.stands import Formation, Stand
from kit.games.megablitz.turns import EndPhase
from kit.play.actions import AmendRules
from kit.table.table import Table

if TYPE_CHECKING:
    from kit.games.megablitz.desks.battle_desk import BattleDesk
    from kit.games.megablitz.desks.table_desk import TableDesk

__all__ = [
    "AirCombat", "AmendRules", "Battle", "Correct", "CounterRecce", "Deploy", "Design", "Disband", "EndPhase", "Enlist",
    "Fight", "FinishWork", "Fly", "Formation", "HouseRules", "Intend", "Intercept", "Land", "Move", "Muster",
    "PlaceOrder", "Recce", "Recover", "ReplaceHQ", "Resupply", "Stand", "Strike", "Surrender", "TakeHits", "Task",
    "Weather",
    "allowed_orders", "combat_odds", "designer", "desk", "example", "movement_rate", "read_formations", "recce_odds",
    "write_formations",
]  # fmt: skip


def desk(battle: Battle | None = None, *, view: str | None = None) -> "BattleDesk":
    """A live map and controls for a battle; by default the example, with fresh dice.

    It opens on the `view` of "umpire", "blue" or "red". By default a battle under way opens behind the curtain.
    """
    from kit.games.megablitz.desks.battle_desk import BattleDesk

    return BattleDesk(battle, view)


def designer(table: Table | Design | None = None) -> "TableDesk":
    """The table designer, with Megablitz's terrain; by default on the example's table."""
    from kit.games.megablitz.desks.table_desk import TableDesk

    return TableDesk(table)
