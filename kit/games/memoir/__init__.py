"""The Day Cycle, a Memoir '44 variant: the light comes and goes, and sets every unit's range."""

from typing import TYPE_CHECKING

from kit.games.memoir.air import AirCheck
from kit.games.memoir.battle import Battle, example
from kit.games.memoir.board import Board
from kit.games.memoir.day import visibility
from kit.games.memoir.house_rules import HouseRules
from kit.games.memoir.placing import Losses, Move, Place, Remove, Rotate
from kit.games.memoir.scenarios import read_scenario, write_scenario
from kit.games.memoir.turns import EndTurn, SetTime
from kit.play.actions import AmendRules

if TYPE_CHECKING:
    from kit.games.memoir.desks.battle_desk import BattleDesk

__all__ = [
    "AirCheck", "AmendRules", "Battle", "Board", "EndTurn", "HouseRules", "Losses", "Move", "Place", "Remove",
    "Rotate", "SetTime", "desk", "example", "read_scenario", "visibility", "write_scenario",
]  # fmt: skip


def desk(battle: Battle | None = None) -> "BattleDesk":
    """A live board, tracker and forecast for a battle; by default the example, with fresh dice."""
    from kit.games.memoir.desks.battle_desk import BattleDesk

    return BattleDesk(battle)
