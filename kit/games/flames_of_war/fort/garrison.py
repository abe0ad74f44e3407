"""These now live in `walls.garrison`."""

from kit.games.flames_of_war.walls.garrison import OCCUPANTS, room

__all__ = ["OCCUPANTS", "room"]
