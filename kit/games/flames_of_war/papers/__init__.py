"""Flames of War on paper. Importing it makes each game's papers known."""

from kit.games.flames_of_war.papers import design, raid, siege

__all__ = ["design", "raid", "siege"]
