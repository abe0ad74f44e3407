"""The Day Cycle, a Memoir '44 variant: the light comes and goes, and sets every unit's range."""

from typing import TYPE_CHECKING

from kit.games.memoir.actions import AirCheck, EndTurn, Losses, Medal, Move, Place, Remove, Rotate, SetTime
from kit.games.memoir.battle import Battle, Dial, example, scorekeeper
from kit.games.memoir.board import Board, read_scenario, write_scenario
from kit.games.memoir.day import visibility
from kit.games.memoir.house_rules import HouseRules
from kit.play.actions import AmendRules

if TYPE_CHECKING:
    from kit.games.memoir.desks import BattleDesk, DialDesk

__all__ = [
    "AirCheck", "AmendRules", "Battle", "Board", "EndTurn", "HouseRules", "Losses", "Medal", "Move", "Place", "Remove",
    "Rotate", "SetTime", "desk", "example", "read_scenario", "scorekeeper", "visibility", "write_scenario",
]  # fmt: skip


def desk(battle: Battle | Dial | None = None) -> "BattleDesk | DialDesk":
    """A live board, tracker and forecast for a battle, or a `scorekeeper`'s dial; by default the example."""
    from kit.games.memoir.desks import BattleDesk, DialDesk

    return DialDesk(battle) if isinstance(battle, Dial) else BattleDesk(battle)
