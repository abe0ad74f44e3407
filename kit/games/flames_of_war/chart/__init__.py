"""Chart the Unknown, a Flames of War mission: raiders survey six desert hazards and get away."""

from typing import TYPE_CHECKING

from kit.games.flames_of_war.assault import Assault
from kit.games.flames_of_war.casualties import Casualty, Pin
from kit.games.flames_of_war.chart.charting import Chart, Enter, Escape
from kit.games.flames_of_war.chart.deploying import ChooseEdge, Deploy, Garrison, RandomDeployment
from kit.games.flames_of_war.chart.house_rules import HouseRules
from kit.games.flames_of_war.chart.light import light_changed
from kit.games.flames_of_war.chart.placing import (
    Define,
    PlaceHazard,
    PlaceTerrain,
    Remove,
    Shift,
    check_hazard,
)
from kit.games.flames_of_war.chart.planning import DeclarePoints, Muster, RollOff
from kit.games.flames_of_war.chart.plans.chances import light_odds, reserve_odds, survey_odds
from kit.games.flames_of_war.chart.plans.simulation import autoplay, simulate
from kit.games.flames_of_war.chart.plans.studies import compare, fair_layout, fairness, loss_map
from kit.games.flames_of_war.chart.raid import Raid
from kit.games.flames_of_war.chart.reserves import CallUp
from kit.games.flames_of_war.chart.sample import example
from kit.games.flames_of_war.chart.scoring import score
from kit.games.flames_of_war.chart.turns import ChooseTime, EndStep, EndTurn, StartTurn
from kit.games.flames_of_war.shelter import DigIn
from kit.games.flames_of_war.shooting import Shoot
from kit.games.flames_of_war.walls.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.walls.moving import Move
from kit.games.flames_of_war.walls.scaling import ScaleWall
from kit.games.flames_of_war.walls.specialists import Rate
from kit.play.actions import AmendRules

if TYPE_CHECKING:
    from kit.games.flames_of_war.chart.desks.planning_desk import PlanningDesk
    from kit.games.flames_of_war.chart.desks.raid_desk import RaidDesk

__all__ = [
    "AmendRules", "Assault", "BreakDoor", "CallUp", "Casualty", "Chart", "ChooseEdge", "ChooseTime", "DeclarePoints",
    "Define", "Deploy", "DigIn", "EndStep", "EndTurn", "Enter", "Escape", "Garrison", "HouseRules", "Move", "Muster",
    "Pin", "PlaceHazard", "PlaceTerrain", "Raid", "RandomDeployment", "Rate", "Remove", "RollOff", "ScaleWall",
    "Shift", "Shoot", "ShootDoor", "StartTurn",
    "autoplay", "check_hazard", "compare", "desk", "example", "fair_layout", "fairness", "light_changed", "light_odds",
    "loss_map", "planner", "reserve_odds", "score", "simulate", "survey_odds",
]  # fmt: skip


def desk(raid: Raid | None = None) -> "RaidDesk":
    """A live map and controls for a raid; by default the example, with fresh dice."""
    from kit.games.flames_of_war.chart.desks.raid_desk import RaidDesk

    return RaidDesk(raid)


def planner(raid: Raid | None = None) -> "PlanningDesk":
    """A desk for the night before: odds, routes and simulated games; by default of the example."""
    from kit.games.flames_of_war.chart.desks.planning_desk import PlanningDesk

    return PlanningDesk(raid)
