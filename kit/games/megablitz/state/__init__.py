"""Stands, the one state of a battle, and the supply that it implies. It uses `map`."""
