"""Megablitz: divisions and corps, with hidden orders, hidden strengths and an umpire."""

from typing import TYPE_CHECKING

from kit.games.megablitz.battle import Battle
from kit.games.megablitz.design import Design
from kit.games.megablitz.example_battle import example
from kit.games.megablitz.house_rules import HouseRules
from kit.games.megablitz.keeper import (
    AddFormation,
    AddStock,
    AirPhases,
    DropFormation,
    Keeper,
    NextPhase,
    RollRecce,
    SupplyRoute,
    scorekeeper,
)
from kit.games.megablitz.ratings import movement_rate
from kit.games.megablitz.sheet import read_formations, write_formations
from kit.games.megablitz.state.stands import Formation, Stand
from kit.games.megablitz.turn.air import AirCombat, Fly, Intercept, Land, Strike
from kit.games.megablitz.turn.combat import Fight, TakeHits, combat_odds
from kit.games.megablitz.turn.engineering import FinishWork, Task
from kit.games.megablitz.turn.movement import Intend, Move
from kit.games.megablitz.turn.mustering import Correct, Deploy, Disband, Enlist, Muster, ReplaceHQ, Weather
from kit.games.megablitz.turn.orders import PlaceOrder, allowed_orders
from kit.games.megablitz.turn.overnight import Recover, Resupply, Surrender
from kit.games.megablitz.turn.recce import CounterRecce, Recce, recce_odds
from kit.games.megablitz.turn.sequence import EndPhase
from kit.play.actions import AmendRules
from kit.table.table import Table

if TYPE_CHECKING:
    from kit.games.megablitz.desks.battle_desk import BattleDesk
    from kit.games.megablitz.desks.keeper_desk import KeeperDesk
    from kit.games.megablitz.desks.table_desk import TableDesk

__all__ = [
    "AddFormation", "AddStock", "AirCombat", "AirPhases", "AmendRules", "Battle", "Correct", "CounterRecce", "Deploy",
    "Design", "Disband", "DropFormation", "EndPhase", "Enlist", "Fight", "FinishWork", "Fly", "Formation", "HouseRules",
    "Intend", "Intercept", "Land", "Move", "Muster", "NextPhase", "PlaceOrder", "Recce", "Recover", "ReplaceHQ",
    "Resupply", "RollRecce", "Stand", "Strike", "SupplyRoute", "Surrender", "TakeHits", "Task", "Weather",
    "allowed_orders", "combat_odds", "designer", "desk", "example", "movement_rate", "read_formations", "recce_odds",
    "scorekeeper", "write_formations",
]  # fmt: skip


def desk(battle: Battle | Keeper | None = None, *, view: str | None = None) -> "BattleDesk | KeeperDesk":
    """A live map and controls for a battle, or a `scorekeeper`'s desk; by default the example, with fresh dice.

    It opens on the `view` of "umpire", "blue" or "red". By default it opens behind the curtain.
    """
    from kit.games.megablitz.desks.battle_desk import BattleDesk
    from kit.games.megablitz.desks.keeper_desk import KeeperDesk

    return KeeperDesk(battle) if isinstance(battle, Keeper) else BattleDesk(battle, view)


def designer(table: Table | Design | None = None) -> "TableDesk":
    """The table designer, with Megablitz's terrain; by default on the example's table."""
    from kit.games.megablitz.desks.table_desk import TableDesk

    return TableDesk(table)
