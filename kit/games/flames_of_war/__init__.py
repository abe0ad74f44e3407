"""Flames of War: the forces and core rules that its missions share."""

from typing import TYPE_CHECKING

from kit.games.flames_of_war.analysis.calculator import fire_matrix, fire_odds
from kit.games.flames_of_war.forces.sheet import read_arsenal, read_force, write_arsenal, write_force
from kit.games.flames_of_war.forces.teams import Force, Platoon, Team
from kit.games.flames_of_war.forces.weapons import Weapon
from kit.games.flames_of_war.movement.reach import reach
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules
from kit.games.flames_of_war.rules.kinds import TerrainKind
from kit.games.flames_of_war.terrain.kinds import read_kinds, write_kinds
from kit.games.flames_of_war.terrain.sight import exposure, sight, sight_line

if TYPE_CHECKING:
    from kit.games.flames_of_war.design.plan import Design
    from kit.games.flames_of_war.desks.calculator import Calculator
    from kit.games.flames_of_war.desks.table_desk import TableDesk
    from kit.table.table import Table

__all__ = [
    "Force", "Platoon", "Team", "TerrainKind", "Weapon", "calculator", "designer", "exposure", "fire_matrix",
    "fire_odds", "reach", "read_arsenal", "read_force", "read_kinds", "sight", "sight_line", "write_arsenal",
    "write_force", "write_kinds",
]  # fmt: skip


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
