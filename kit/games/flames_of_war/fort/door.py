"""These now live in `walls.door`."""

from kit.games.flames_of_war.walls.door import SHELL_RANGE

__all__ = ["SHELL_RANGE"]
