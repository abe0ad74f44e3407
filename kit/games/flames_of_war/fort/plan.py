"""These now live in `walls.plan`."""

from kit.games.flames_of_war.walls.plan import Level, bearing

__all__ = ["Level", "bearing"]
