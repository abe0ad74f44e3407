"""Flames of War on paper. Importing it makes each game's papers known."""

from kit.games.flames_of_war.papers import battle, card

__all__ = ["battle", "card"]
