"""The Desert Fort of Flames of War: where it may go, how it is manned, and how it is taken."""

from typing import TYPE_CHECKING

from kit.games.flames_of_war.casualties import Casualty, Pin
from kit.games.flames_of_war.fort.deploying import Deploy, Muster
from kit.games.flames_of_war.fort.fortified import side_odds
from kit.games.flames_of_war.fort.house_rules import HouseRules
from kit.games.flames_of_war.fort.objectives import PlaceObjective, RemoveObjective, check_objectives
from kit.games.flames_of_war.fort.placing import AttackFrom, ClearSite, MarkOut, PlaceFort
from kit.games.flames_of_war.fort.ranking import best_sites
from kit.games.flames_of_war.fort.sample import example
from kit.games.flames_of_war.fort.siege import Siege
from kit.games.flames_of_war.fort.siting import clear, sites, slides
from kit.games.flames_of_war.fort.story import example_siege
from kit.games.flames_of_war.fort.turns import EndStep, EndTurn, StartTurn
from kit.games.flames_of_war.fortress import fort_piece
from kit.games.flames_of_war.shelter import DigIn
from kit.games.flames_of_war.shooting import Shoot
from kit.games.flames_of_war.walls.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.walls.moving import Move
from kit.games.flames_of_war.walls.scaling import ScaleWall
from kit.games.flames_of_war.walls.specialists import Rate
from kit.games.flames_of_war.walls.storming import Assault, BreakOff, Counterattack, Strike
from kit.play.actions import AmendRules

if TYPE_CHECKING:
    from kit.games.flames_of_war.fort.desks.siege_desk import SiegeDesk
    from kit.table.table import Table

__all__ = [
    "AmendRules", "Assault", "AttackFrom", "BreakDoor", "BreakOff", "Casualty", "ClearSite", "Counterattack",
    "Deploy", "DigIn", "EndStep", "EndTurn", "HouseRules", "MarkOut", "Move", "Muster", "Pin", "PlaceFort",
    "PlaceObjective", "Rate", "RemoveObjective", "ScaleWall", "Shoot", "ShootDoor", "Siege", "StartTurn", "Strike",
    "best_sites", "check_objectives", "clear", "desk", "example", "example_siege", "fort_piece",
    "side_odds", "sites", "slides",
]  # fmt: skip


def desk(siege: "Siege | Table | None" = None) -> "SiegeDesk":
    """A live map and controls for a siege, or for the example forces on a table; by default, the example."""
    from kit.games.flames_of_war.fort.desks.siege_desk import SiegeDesk

    return SiegeDesk(siege)
