"""Flames of War: forces, missions and the core rules, with a game, a desk and a simulator for any mission."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from kit.files.disk import FilePath
from kit.games.flames_of_war.analysis.calculator import fire_matrix, fire_odds
from kit.games.flames_of_war.battle.mission import Mission
from kit.games.flames_of_war.forces.sheet import read_arsenal, read_force, write_arsenal, write_force
from kit.games.flames_of_war.forces.teams import Force, Platoon, Team
from kit.games.flames_of_war.forces.weapons import Weapon
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.games.examples import example
from kit.games.flames_of_war.games.keeper import CheckMorale, Hold, Keeper, NameHazards, scorekeeper
from kit.games.flames_of_war.movement.reach import reach
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules
from kit.games.flames_of_war.rules.kinds import TerrainKind
from kit.games.flames_of_war.scenarios.deployment import Ambush, Assign
from kit.games.flames_of_war.scenarios.files import mission, missions, read_mission, write_mission
from kit.games.flames_of_war.scenarios.markers import Attempt
from kit.games.flames_of_war.scenarios.vocabulary import Count, Effect, Task
from kit.games.flames_of_war.simulator.simulation import autoplay, simulate
from kit.games.flames_of_war.simulator.studies import compare, fairness
from kit.games.flames_of_war.simulator.verdicts import verdict
from kit.games.flames_of_war.terrain.kinds import read_kinds, write_kinds
from kit.games.flames_of_war.terrain.sight import exposure, sight, sight_line

if TYPE_CHECKING:
    from kit.games.flames_of_war.design.plan import Design
    from kit.games.flames_of_war.desks.calculator import Calculator
    from kit.games.flames_of_war.desks.keeper_desk import KeeperDesk
    from kit.games.flames_of_war.desks.mission_desk import MissionDesk
    from kit.games.flames_of_war.desks.table_desk import TableDesk
    from kit.table.table import Table

__all__ = [
    "Ambush", "Assign", "Attempt", "Battle", "CheckMorale", "Count", "Effect", "Force", "Hold", "HouseRules", "Mission",
    "NameHazards", "Platoon", "Task", "Team", "TerrainKind", "Weapon", "autoplay", "calculator", "compare", "designer",
    "desk", "example", "exposure", "fairness", "fire_matrix", "fire_odds", "mission", "missions", "reach",
    "read_arsenal", "read_force", "read_kinds", "read_mission", "scorekeeper", "sight", "sight_line", "simulate",
    "verdict", "write_arsenal", "write_force", "write_kinds", "write_mission",
]  # fmt: skip


def __getattr__(name: str) -> ModuleType:
    """`chart`, `fort` and `design` are imported at first use."""
    if name not in ("chart", "fort", "design"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")


def desk(game: Battle | Mission | FilePath | None = None) -> "MissionDesk[Battle] | KeeperDesk":
    """A desk for a game, a `scorekeeper`, or a mission with an example table and forces; by default Free-for-All."""
    from kit.games.flames_of_war.desks.keeper_desk import KeeperDesk
    from kit.games.flames_of_war.desks.mission_desk import MissionDesk

    return KeeperDesk(game) if isinstance(game, Keeper) else MissionDesk.of(game)


def calculator(
    ours: Force | None = None, theirs: Force | None = None, *, rules: HouseRules | None = None
) -> "Calculator":
    """A desk for the exact odds of one army's fire at another, with no table; by default the example raid's."""
    from kit.games.flames_of_war.desks.calculator import Calculator
    from kit.games.flames_of_war.games.example_raid import GARRISON, RAIDERS

    return Calculator(ours or RAIDERS, theirs or GARRISON, rules or USUAL)


def designer(table: "Table | Design | None" = None) -> "TableDesk":
    """A live map for designing a table, starting from a table or a design; by default, the example."""
    from kit.games.flames_of_war.desks.table_desk import TableDesk

    return TableDesk(table)
