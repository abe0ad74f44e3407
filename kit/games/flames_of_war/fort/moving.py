"""These now live in `walls.scaling`."""

from kit.games.flames_of_war.walls.scaling import WATCHED

__all__ = ["WATCHED"]
