"""The Desert Fort of Flames of War: where it may go, how it is manned, and how it is taken."""

from typing import TYPE_CHECKING

from kit.games.flames_of_war.combat.assault import Assault, BreakOff, Counterattack, Strike
from kit.games.flames_of_war.combat.by_hand import Casualty, Pin
from kit.games.flames_of_war.combat.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.combat.shooting import Bombard, Shoot
from kit.games.flames_of_war.games.example_siege import example, example_siege
from kit.games.flames_of_war.games.siege import Muster, Siege
from kit.games.flames_of_war.movement.deployment import Deploy
from kit.games.flames_of_war.movement.move import DigIn, Move
from kit.games.flames_of_war.movement.transports import Dismount, Mount, SendToRear
from kit.games.flames_of_war.movement.walls import ScaleWall
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.scenarios.forces import Rate, side_odds
from kit.games.flames_of_war.scenarios.fort_placing import AttackFrom, ClearSite, MarkOut, PlaceFort
from kit.games.flames_of_war.scenarios.fort_sites import best_sites, clear, sites, slides
from kit.games.flames_of_war.scenarios.objectives import PlaceObjective, RemoveObjective, check_objectives
from kit.games.flames_of_war.terrain.fort import fort_piece
from kit.games.flames_of_war.turn.reserves import CallUp
from kit.games.flames_of_war.turn.starting import StartTurn
from kit.games.flames_of_war.turn.steps import Concede, EndStep, EndTurn
from kit.play.actions import AmendRules

if TYPE_CHECKING:
    from kit.games.flames_of_war.desks.mission_desk import SiegeDesk
    from kit.table.table import Table

__all__ = [
    "AmendRules", "Assault", "AttackFrom", "Bombard", "BreakDoor", "BreakOff", "CallUp", "Casualty", "ClearSite",
    "Concede", "Counterattack", "Deploy", "DigIn", "Dismount", "EndStep", "EndTurn", "HouseRules", "MarkOut", "Mount",
    "Move", "Muster", "Pin", "PlaceFort", "PlaceObjective", "Rate", "RemoveObjective", "ScaleWall", "SendToRear",
    "Shoot", "ShootDoor", "Siege", "StartTurn", "Strike", "best_sites", "check_objectives", "clear", "desk", "example",
    "example_siege", "fort_piece", "side_odds", "sites", "slides",
]  # fmt: skip


def desk(siege: "Siege | Table | None" = None) -> "SiegeDesk":
    """A live map and controls for a siege, or for the example forces on a table; by default, the example."""
    from kit.games.flames_of_war.desks.mission_desk import SiegeDesk

    return SiegeDesk.of(siege)
