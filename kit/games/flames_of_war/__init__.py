"""Flames of War: the forces and core rules that its missions share."""

from typing import TYPE_CHECKING

from kit.games.flames_of_war.forces.sheet import read_force, write_force
from kit.games.flames_of_war.forces.teams import Force, Platoon, Team
from kit.games.flames_of_war.movement.reach import reach
from kit.games.flames_of_war.terrain.sight import exposure, sight, sight_line

if TYPE_CHECKING:
    from kit.games.flames_of_war.design.plan import Design
    from kit.games.flames_of_war.desks.table_desk import TableDesk
    from kit.table.table import Table

__all__ = [
    "Force",
    "Platoon",
    "Team",
    "designer",
    "exposure",
    "reach",
    "read_force",
    "sight",
    "sight_line",
    "write_force",
]


def designer(table: "Table | Design | None" = None) -> "TableDesk":
    """A live map for designing a table, starting from a table or a design; by default, the example."""
    from kit.games.flames_of_war.desks.table_desk import TableDesk

    return TableDesk(table)
