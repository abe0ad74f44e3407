"""Chart the Unknown, a Flames of War mission: raiders survey six desert hazards and get away."""

from typing import TYPE_CHECKING

from kit.games.flames_of_war.analysis.odds import light_odds, reserve_odds, survey_odds
from kit.games.flames_of_war.combat.assault import Assault, BreakOff, Counterattack, Strike
from kit.games.flames_of_war.combat.by_hand import Casualty, Pin
from kit.games.flames_of_war.combat.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.combat.shooting import Bombard, Shoot
from kit.games.flames_of_war.games.example_raid import example
from kit.games.flames_of_war.games.keeper import Keeper
from kit.games.flames_of_war.games.raid import Raid, check_hazard, score, scorekeeper
from kit.games.flames_of_war.movement.deployment import Deploy
from kit.games.flames_of_war.movement.move import DigIn, Escape, Move
from kit.games.flames_of_war.movement.transports import Dismount, Mount, SendToRear
from kit.games.flames_of_war.movement.walls import ScaleWall
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.scenarios.deployment import Garrison, RandomDeployment
from kit.games.flames_of_war.scenarios.forces import DeclarePoints, Muster, Rate, RollOff
from kit.games.flames_of_war.scenarios.hazards import Define, PlaceHazard, PlaceTerrain, Remove, Shift
from kit.games.flames_of_war.scenarios.markers import Chart, Enter
from kit.games.flames_of_war.simulator.raids import autoplay, compare, fair_layout, loss_map, simulate, verdict
from kit.games.flames_of_war.simulator.studies import fairness
from kit.games.flames_of_war.turn.light import light_changed
from kit.games.flames_of_war.turn.reserves import CallUp
from kit.games.flames_of_war.turn.set_up import ChooseEdge, ChooseTime
from kit.games.flames_of_war.turn.starting import StartTurn
from kit.games.flames_of_war.turn.steps import Concede, EndStep, EndTurn
from kit.play.actions import AmendRules
from kit.table.table import Table

if TYPE_CHECKING:
    from kit.games.flames_of_war.desks.keeper_desk import KeeperDesk
    from kit.games.flames_of_war.desks.mission_desk import RaidDesk
    from kit.games.flames_of_war.desks.planning_desk import PlanningDesk

__all__ = [
    "AmendRules", "Assault", "Bombard", "BreakDoor", "BreakOff", "CallUp", "Casualty", "Chart", "ChooseEdge",
    "ChooseTime", "Concede", "Counterattack", "DeclarePoints", "Define", "Deploy", "DigIn", "Dismount", "EndStep",
    "EndTurn", "Enter", "Escape", "Garrison", "HouseRules", "Mount", "Move", "Muster", "Pin", "PlaceHazard",
    "PlaceTerrain", "Raid", "RandomDeployment", "Rate", "Remove", "RollOff", "ScaleWall", "SendToRear", "Shift",
    "Shoot", "ShootDoor", "StartTurn", "Strike", "autoplay", "check_hazard", "compare", "desk", "example",
    "fair_layout", "fairness", "light_changed", "light_odds", "loss_map", "planner", "reserve_odds", "score",
    "scorekeeper", "simulate", "survey_odds", "verdict",
]  # fmt: skip


def desk(raid: Raid | Keeper | Table | None = None) -> "RaidDesk | KeeperDesk":
    """A live map and controls for a raid, or the example forces on a table; or a `scorekeeper`'s desk."""
    from kit.games.flames_of_war.desks.keeper_desk import KeeperDesk
    from kit.games.flames_of_war.desks.mission_desk import RaidDesk

    return KeeperDesk(raid) if isinstance(raid, Keeper) else RaidDesk.of(raid)


def planner(raid: Raid | None = None) -> "PlanningDesk":
    """A desk for the night before: odds, routes and simulated games; by default of the example."""
    from kit.games.flames_of_war.desks.planning_desk import PlanningDesk

    return PlanningDesk(raid)
