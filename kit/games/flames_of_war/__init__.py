"""Flames of War: the forces and core rules that its missions share."""

from kit.games.flames_of_war.forces import Force, Platoon, Team

__all__ = ["Force", "Platoon", "Team"]
