"""Flames of War: the forces and core rules that its missions share."""

from kit.games.flames_of_war.forces import Force, Platoon, Team
from kit.games.flames_of_war.reaching import reach
from kit.games.flames_of_war.seeing import exposure, sight, sight_line

__all__ = ["Force", "Platoon", "Team", "exposure", "reach", "sight", "sight_line"]
